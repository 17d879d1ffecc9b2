"""One problem for gradient descent: its rows, its batches, and how to tell how a walk ended."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from polylearn._numerics.landscape import TINY, Landscape
from polylearn._numerics.scaling import Basis
from polylearn._support import checks
from polylearn._support.arrays import Flags, Indices, Matrix, Vector, blocks
from polylearn._support.errors import DivergenceError, warn
from polylearn._support.inputs import as_vector

FULL_BATCH_EPOCHS = 100_000
BATCH_EPOCHS = 100
RUNAWAY = 1e6  # a loss this many times its starting size will not come back
THROWN_OUT = 10  # batches that end this far above the starting loss were unstable
SMALL_TABLE = 2**20  # numbers: terms that take no more room than this are made once, and kept


@dataclass(frozen=True, eq=False)
class Descent:
    """Walks down one landscape from one start: one walk for each of the ``rates``."""

    landscape: Landscape
    X: Matrix  # empty for a full batch, which needs only the landscape
    y: Vector
    start: Vector
    rates: Vector
    batch_size: int
    epochs: int
    tolerance: float
    seed: int

    @cached_property
    def steps_per_epoch(self) -> int:
        return max(-(-len(self.y) // self.batch_size), 1)

    def batches(self, random: "np.random.Generator") -> Iterator[tuple[Matrix, Vector]]:
        """One epoch's batches, each as its Z (with a column of ones first) and its y."""
        if self.steps_per_epoch == 1:
            yield self.landscape.Z, self.landscape.y
            return
        order, size = random.permutation(len(self.y)), self.batch_size
        for part in blocks(self.steps_per_epoch, size * len(self.start)):
            table = self.table(order[part.start * size : part.stop * size])
            for first in range(0, len(table), size):
                yield table[first : first + size, :-1], table[first : first + size, -1]

    def table(self, rows: Indices) -> Matrix:
        """[1, terms, y] for each row. Row -1 is all zeros, and so moves no weight."""
        if len(self.y) * len(self.start) <= SMALL_TABLE:
            return self._whole_table.take(rows, axis=0)
        return self._made(rows.ravel()).reshape(*rows.shape, -1)

    @cached_property
    def _whole_table(self) -> Matrix:
        return self._made(np.append(np.arange(len(self.y)), -1))

    def _made(self, rows: Indices) -> Matrix:
        table = np.column_stack([self.landscape.terms(self.X[rows]), self.y[rows]])
        table[rows < 0] = 0
        return table

    @cached_property
    def starting_size(self) -> float:
        """The loss that counts as normal, even for a start at the very bottom."""
        usual = self.landscape.y_spread**2 + self.landscape.flat(1e-8) ** 2 + TINY
        return max(float(self.landscape.loss(self.start)), usual)

    @cached_property
    def going_on(self) -> tuple[float, float]:
        """A walk goes on while its steepness is from the first of these to the second."""
        runaway = (RUNAWAY * len(self.start) * self.starting_size) ** 0.5
        return self.landscape.flat(self.tolerance), runaway

    def over(self, weights: Matrix) -> Flags:
        """For each walk, whether the ground is flat, or it has run away."""
        (flat, runaway), steepness = self.going_on, self.landscape.steepness(weights)
        return (steepness < flat) | ~(steepness <= runaway)  # NaN has run away too

    def diverged(self, weights: Matrix) -> Flags:
        """For each walk, whether its steps were too large."""
        stable = self.landscape.loss(weights) <= THROWN_OUT * self.starting_size
        return (self.rates > self.landscape.rate_limit * (1 + 1e-12)) | ~stable

    def converged(self, weights: Matrix) -> Flags:
        """For each walk, whether it is on flat ground at the bottom."""
        flat = self.going_on[0]
        on_flat: Flags = self.landscape.steepness(weights) < flat
        # The floor of a long, narrow valley is flat too, far above its lowest point.
        allowed = flat * (self.landscape.y_spread + 100 * flat)
        return on_flat & self._within(weights, allowed) if on_flat.any() else on_flat

    def stopped_short(self, weights: Matrix) -> Flags:
        """For each walk, whether it was asked to arrive and did not."""
        short: Flags = ~self.converged(weights) & (self.tolerance > 0)
        if short.any():
            # Batches never settle, so for them it is enough to end near the bottom.
            jitter = 0.05 * self.landscape.lowest_loss + 1e-6 * self.landscape.y_spread**2
            short &= ~self._within(weights, jitter if self.steps_per_epoch > 1 else 0)
        return short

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
        if self.steps_per_epoch > 1:
            safe = self.landscape.safe_rate(self.X)
            message += f"; smaller batches need less, and {safe:.3g} is safe"
        return DivergenceError(f"{message}. Lower the rate, or leave it out to have one chosen.")


def plan_descent(model: Any, basis: Basis, rates: list[Any], X: Matrix, y: Vector) -> Descent:
    """Check a ``GradientDescent``'s settings, and fill in those that were left open."""
    standardize = checks.switch(model.standardize, "standardize")
    landscape = Landscape(X, y, basis, standardize, checks.amount(model.lam, "lam"))
    size = len(y)
    if model.batch_size is not None:
        size = min(size, checks.whole_number(model.batch_size, "batch_size", least=1))
    full = size == len(y)
    epochs = FULL_BATCH_EPOCHS if full else BATCH_EPOCHS
    if model.epochs is not None:
        epochs = checks.whole_number(model.epochs, "epochs")
    count = len(basis) + 1
    start = np.zeros(count) if model.start is None else as_vector(model.start, "start").copy()
    if len(start) != count:
        raise ValueError(
            f"`start` has {len(start)} values but needs {count}: the intercept, then a "
            "weight for each term."
        )

    def checked(rate: Any) -> float:
        if rate is not None:
            return checks.amount(rate, "learning_rate", zero_allowed=False)
        if full:
            return landscape.rate_limit / 2
        # Batches jitter about the minimum. This rate keeps the jitter near 0.5% of the loss.
        return min(landscape.safe_rate(X), 0.02 * size / float(landscape.hessian.trace()))

    # The history may be asked for later, so it needs rows that nobody else can change.
    kept = slice(0 if full else None)
    return Descent(
        landscape,
        X[kept].copy(),
        y[kept].copy(),
        start,
        np.array([checked(rate) for rate in rates]),
        size,
        epochs,
        checks.amount(model.tolerance, "tolerance"),
        checks.seed_number(model.seed),
    )
