"""One problem for gradient descent: its loss, its settings, and how a walk on it ended."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from polylearn._numerics.design import make_design
from polylearn._numerics.ridge_shortcuts import ridge_shortcut
from polylearn._numerics.scaling import Basis
from polylearn._support import checks
from polylearn._support.arrays import Flags, Matrix, Vector, blocks
from polylearn._support.errors import DivergenceError, warn
from polylearn._support.inputs import as_vector

TINY = 1e-150
SETTLED = 1e-14  # a step this small, beside the mean of y, is lost in rounding
FULL_BATCH_EPOCHS = 100_000
BATCH_EPOCHS = 100
RUNAWAY = 1e6  # a loss this many times its starting size will not come back
THROWN_OUT = 10  # batches that end this far above the starting loss were unstable
NEAR_ENOUGH = 0.05  # of the lowest loss: batches never settle, so need only end this near it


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
        self.rate_limit = 2 / float(np.linalg.eigvalsh(self.hessian)[-1])  # the largest curvature
        # Dividing a gradient by this puts it in the units of y, whatever those of X.
        self._gradient_unit = np.sqrt(2 * self.hessian.diagonal()) + TINY

    def terms(self, X: Matrix) -> Matrix:
        """What the weights multiply: a 1 for the intercept, then the terms."""
        return np.column_stack([np.ones(len(X)), self.scaling.terms(X) + self.term_means])

    def loss(self, weights: Matrix) -> Vector:
        """The loss at each row of ``weights``."""
        errors = weights @ self.Z.T - self.y
        return np.asarray(np.vecdot(errors, errors) / len(self.y) + weights**2 @ self.penalty)

    def steepness(self, weights: Matrix) -> Vector:
        """The length of the gradient, in the units of y, at each row of ``weights``."""
        gradient = (weights.dot(self.hessian) - self._downhill) / self._gradient_unit
        return np.asarray(np.vecdot(gradient, gradient) ** 0.5)

    def flat(self, tolerance: float) -> float:
        """The steepness below which descent stops. With no tolerance, it never does."""
        rounding = SETTLED * abs(self.scaling.y_centre) + TINY
        return tolerance * self.y_spread + rounding if tolerance else 0.0

    def safe_rate(self, X: Matrix) -> float:
        """A rate at which no step overshoots, even on the single steepest of these rows."""
        parts = blocks(len(X), len(self.penalty))
        longest = max(np.sum(self.terms(X[part]) ** 2, axis=1).max() for part in parts)
        return 1 / float(2 * (longest + self.penalty.max()))


class Descent:
    """A ``GradientDescent``'s settings, checked and filled in, for a walk at each rate."""

    def __init__(self, model: Any, X: Matrix, y: Vector, rates: list[Any]) -> None:
        basis = model._make_terms(X.shape[1], model.degree)
        standardize = checks.switch(model.standardize, "standardize")
        self.landscape = Landscape(X, y, basis, standardize, checks.amount(model.lam, "lam"))
        self.X, self.y, self.batch_size = X, y, len(y)
        if model.batch_size is not None:
            self.batch_size = checks.whole_number(model.batch_size, "batch_size", least=1)
        self.steps_per_epoch = -(-len(y) // self.batch_size)
        self.full = self.steps_per_epoch == 1
        if self.full:  # the condensed rows have the same gradient
            self.batch_size = len(self.landscape.y)
        self.epochs = FULL_BATCH_EPOCHS if self.full else BATCH_EPOCHS
        if model.epochs is not None:
            self.epochs = checks.whole_number(model.epochs, "epochs")

        count = len(basis) + 1
        self.start = np.zeros(count) if model.start is None else as_vector(model.start, "start")
        if len(self.start) != count:
            raise ValueError(
                f"`start` has {len(self.start)} values but needs {count}: the intercept, then a "
                "weight for each term."
            )
        self.rates = np.array([self._checked_rate(rate) for rate in rates])
        self._random = np.random.default_rng(checks.seed_number(model.seed))

        # The loss that counts as normal, even for a start at the very bottom.
        usual = self.landscape.y_spread**2 + self.landscape.flat(1e-8) ** 2 + TINY
        self.starting_size = max(float(self.landscape.loss(self.start)), usual)
        # A walk goes on while its steepness is between these two.
        self._flat = self.landscape.flat(checks.amount(model.tolerance, "tolerance"))
        self._runaway = (RUNAWAY * len(self.start) * self.starting_size) ** 0.5

    def _checked_rate(self, rate: Any) -> float:
        if rate is not None:
            return checks.amount(rate, "learning_rate", zero_allowed=False)
        if self.full:
            return self.landscape.rate_limit / 2
        # Batches jitter about the minimum. This rate keeps the jitter near 0.5% of the loss.
        calm = 0.02 * self.batch_size / float(self.landscape.hessian.trace())
        return min(self.landscape.safe_rate(self.X), calm)

    def shuffled(self) -> Iterator[Matrix]:
        """The next epoch's rows [1, terms, y], a block of whole batches at a time."""
        if self.full:
            yield self.landscape.condensed
            return
        order, size = self._random.permutation(len(self.y)), self.batch_size
        for steps in blocks(self.steps_per_epoch, size * len(self.start)):
            rows = order[steps.start * size : steps.stop * size]
            yield np.column_stack([self.landscape.terms(self.X[rows]), self.y[rows]])

    def batches(self) -> Iterator[tuple[Matrix, Vector]]:
        """The next epoch's batches, each as its Z (with a column of ones first) and its y."""
        for table in self.shuffled():
            for first in range(0, len(table), self.batch_size):
                batch = slice(first, first + self.batch_size)
                yield table[batch, :-1], table[batch, -1]

    def over(self, weights: Matrix) -> Flags:
        """For each walk, whether the ground is flat, or it has run away."""
        steepness = self.landscape.steepness(weights)
        going_on: Flags = (self._flat <= steepness) & (steepness <= self._runaway)
        return ~going_on  # as for NaN, which has run away too

    def diverged(self, weights: Matrix) -> Flags:
        """For each walk, whether its steps were too large."""
        stable = self.landscape.loss(weights) <= THROWN_OUT * self.starting_size
        return (self.rates > self.landscape.rate_limit * (1 + 1e-12)) | ~stable

    def converged(self, weights: Matrix) -> Flags:
        """For each walk, whether it is on flat ground at the bottom."""
        # The floor of a long, narrow valley is flat too, far above its lowest point.
        allowed = self._flat * (self.landscape.y_spread + 100 * self._flat)
        return (self.landscape.steepness(weights) < self._flat) & self._within(weights, allowed)

    def stopped_short(self, weights: Matrix) -> Flags:
        """For each walk, whether it was asked to arrive and did not."""
        jitter = NEAR_ENOUGH * self.landscape.lowest_loss + 1e-6 * self.landscape.y_spread**2
        arrived = self.converged(weights) | self._within(weights, 0 if self.full else jitter)
        return ~arrived & (self._flat > 0)

    def _within(self, weights: Matrix, allowed: float) -> Flags:
        excess = self.landscape.loss(weights) - self.landscape.lowest_loss
        return excess <= allowed + 1e-12 * self.landscape.y_spread**2

    def warn_stopped_short(self, rate: float) -> None:
        warn(
            f"Gradient descent stopped short of the minimum: it had not converged within "
            f"{self.epochs:,} epochs at learning_rate={rate:.3g}. Try more `epochs`, another "
            "rate, or standardize=True; LeastSquares and Ridge give the exact answer. To stop "
            "early on purpose, set tolerance=0."
        )

    def divergence(self) -> DivergenceError:
        message = (
            f"Gradient descent diverged: learning_rate={self.rates[0]:g} overshoots by more each "
            f"step. The largest stable rate for a full batch is {self.landscape.rate_limit:.4g}"
        )
        if not self.full:
            safe = self.landscape.safe_rate(self.X)
            message += f"; smaller batches need less, and {safe:.3g} is safe"
        return DivergenceError(f"{message}. Lower the rate, or leave it out to have one chosen.")
