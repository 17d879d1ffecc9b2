"""The loss that gradient descent walks down."""

from functools import cached_property

import numpy as np

from polylearn._numerics.design import make_design
from polylearn._numerics.linear_algebra import principal_axes
from polylearn._numerics.ridge_shortcuts import with_penalty_rows
from polylearn._numerics.scaling import Basis
from polylearn._support.arrays import Matrix, Vector, blocks

TINY = 1e-150
SETTLED = 1e-14  # a step this small, beside the mean of y, is lost in rounding


class Landscape:
    """The loss MSE + (λ/n) Σ w², as a function of the weights with the intercept first.

    It is a bowl, so its gradient is ``hessian @ weights - downhill``. The few rows of ``Z`` and
    ``y`` have the same MSE as all the rows together, whatever the weights.
    """

    def __init__(self, X: Matrix, y: Vector, basis: Basis, standardize: bool, lam: float) -> None:
        self.design = design = make_design(X, y, basis, standardize)
        self.scaling, self.lam, n = design.scaling, lam, len(y)
        # Without standardizing, the terms are not centred either.
        means = self.scaling.term_centre / self.scaling.term_scale
        self.term_means = np.zeros(len(means)) if standardize else means
        self.penalty = np.append(0, np.full(len(basis), lam / n))

        # One row for the means, and the rest for the spread about them.
        count = len(design.y) + 1
        self.Z, self.y = np.zeros((count, len(basis) + 1)), np.empty(count)
        self.Z[0, 0], self.Z[0, 1:], self.Z[1:, 1:] = 1, self.term_means, design.Z / n**0.5
        self.y[0], self.y[1:] = self.scaling.y_centre, design.y / n**0.5
        self.hessian = 2 * (self.Z.T @ self.Z + np.diag(self.penalty))
        self.downhill = 2 * self.Z.T @ self.y
        self.y_spread = float(np.linalg.norm(self.y[1:]))
        self.Z *= count**0.5
        self.y *= count**0.5
        self.rate_limit = 2 / self._largest_curvature()
        # Dividing a gradient by this puts it in the units of y, whatever those of X.
        self.gradient_unit = np.sqrt(2 * self.hessian.diagonal()) + TINY
        self._curving = self.hessian / self.gradient_unit
        self._slope_at_zero = self.downhill / self.gradient_unit

    def terms(self, X: Matrix) -> Matrix:
        """What the weights multiply: a 1 for the intercept, then the terms."""
        return np.column_stack([np.ones(len(X)), self.scaling.terms(X) + self.term_means])

    def loss(self, weights: Matrix) -> Vector:
        """The loss at each row of ``weights``."""
        errors = weights @ self.Z.T - self.y
        loss: Vector = np.vecdot(errors, errors) / len(self.y) + weights**2 @ self.penalty
        return loss

    @cached_property
    def lowest_loss(self) -> float:
        """The loss at the bottom of the bowl: what ridge leaves unexplained."""
        if self.design.lopsided:
            explained = with_penalty_rows(self.design, self.lam)[1] ** 2
        else:
            _, s, U = principal_axes(self.design.Z)
            explained = (self.design.y @ U) ** 2 * (s**2 / (s**2 + self.lam))
        return self.y_spread**2 - float(explained.sum()) / self.design.rows

    def _largest_curvature(self) -> float:
        """The Hessian's largest eigenvalue."""
        hessian = self.hessian
        if len(self.Z) + 1 < len(hessian):
            # With more terms than rows, it is among the directions of the rows and the intercept.
            span = np.linalg.qr(np.vstack([self.Z, np.eye(1, len(hessian))]).T).Q
            hessian = span.T @ hessian @ span
        return float(np.linalg.eigvalsh(hessian)[-1])

    def steepness(self, weights: Matrix) -> Vector:
        """The length of the gradient, in the units of y, at each row of ``weights``."""
        gradient = weights.dot(self._curving) - self._slope_at_zero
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
