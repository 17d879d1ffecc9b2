"""The loss that gradient descent walks down."""

import numpy as np

from polylearn._numerics.design import make_design
from polylearn._numerics.ridge_shortcuts import ridge_shortcut
from polylearn._numerics.scaling import Basis
from polylearn._support.arrays import Matrix, Vector, blocks

TINY = 1e-150
SETTLED = 1e-14  # a step this small, beside the mean of y, is lost in rounding


class Landscape:
    """The loss MSE + (λ/n) Σ w², as a function of the weights with the intercept first.

    The few rows of ``Z`` and ``y`` have the same MSE as all the rows, whatever the weights.
    """

    def __init__(self, X: Matrix, y: Vector, basis: Basis, standardize: bool, lam: float) -> None:
        design = make_design(X, y, basis, standardize)
        self.scaling, self.lam, n = design.scaling, lam, len(y)
        # Without standardizing, the terms are not centred either.
        means = self.scaling.term_centre / self.scaling.term_scale
        self.term_means = np.zeros(len(means)) if standardize else means
        self.penalty = np.append(0, np.full(len(basis), lam / n))

        # One row for the means, and the rest for the spread about them.
        about_means = np.column_stack([np.zeros(len(design.y)), design.Z, design.y]) / n**0.5
        rows = np.vstack([[1, *self.term_means, self.scaling.y_centre], about_means])
        self.condensed = rows * len(rows) ** 0.5
        self.Z, self.y = self.condensed[:, :-1], self.condensed[:, -1]
        self.y_spread = float(np.linalg.norm(about_means[:, -1]))

        # The loss is a bowl. Its gradient is hessian @ w - downhill, and its bottom is ridge's.
        self.hessian = 2 * (self.Z.T @ self.Z / len(rows) + np.diag(self.penalty))
        self._downhill = 2 * self.y @ self.Z / len(rows)
        (best,) = ridge_shortcut(design, np.array([lam]))
        self.lowest_loss = float(np.sum((design.y - design.Z @ best) ** 2) + lam * best @ best) / n
        self.rate_limit = 2 / self._largest_curvature()
        # Dividing a gradient by this puts it in the units of y, whatever those of X.
        self._gradient_unit = np.sqrt(2 * self.hessian.diagonal()) + TINY

    def terms(self, X: Matrix) -> Matrix:
        """What the weights multiply: a 1 for the intercept, then the terms."""
        return np.column_stack([np.ones(len(X)), self.scaling.terms(X) + self.term_means])

    def loss(self, weights: Matrix) -> Vector:
        """The loss at each row of ``weights``."""
        errors = weights @ self.Z.T - self.y
        loss: Vector = np.vecdot(errors, errors) / len(self.y) + weights**2 @ self.penalty
        return loss

    def steepness(self, weights: Matrix) -> Vector:
        """The length of the gradient, in the units of y, at each row of ``weights``."""
        gradient = (weights.dot(self.hessian) - self._downhill) / self._gradient_unit
        steepness: Vector = np.vecdot(gradient, gradient) ** 0.5
        return steepness

    def flat(self, tolerance: float) -> float:
        """The steepness below which descent stops. With no tolerance, it never does."""
        rounding = SETTLED * abs(self.scaling.y_centre) + TINY
        return tolerance * self.y_spread + rounding if tolerance else 0.0

    def safe_rate(self, X: Matrix) -> float:
        """A rate at which no step overshoots, even on the single steepest of these rows."""
        parts = blocks(len(X), len(self.penalty))
        longest = max(np.sum(self.terms(X[part]) ** 2, axis=1).max() for part in parts)
        return 1 / float(2 * (longest + self.penalty.max()))

    def _largest_curvature(self) -> float:
        """The Hessian's largest eigenvalue."""
        hessian = self.hessian
        if len(self.Z) + 1 < len(hessian):
            # With more terms than rows, it is among the directions of the rows and the intercept.
            span = np.linalg.qr(np.vstack([self.Z, np.eye(1, len(hessian))]).T).Q
            hessian = span.T @ hessian @ span
        return float(np.linalg.eigvalsh(hessian)[-1])
