"""Gradient descent: find the best weights by walking downhill on the loss (lesson 8)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from polylearn._numerics.descent import RUNAWAY, Descent
from polylearn._numerics.scaling import Scaling
from polylearn._support.arrays import Data, Matrix, Vector
from polylearn._support.inputs import as_rows
from polylearn._support.progress import progress
from polylearn.model import Model

EVERY_STEP_UNTIL = 1_000  # after this, the history keeps steps that are 1% apart


def gradient(Z: Matrix, y: Vector, w: Vector) -> Vector:
    """The slope of the MSE along each weight. Z starts with a column of ones."""
    residuals = y - Z @ w
    return np.asarray(-2 / len(y) * (residuals @ Z))


def walk(descent: Descent) -> Iterator[Vector]:
    """The weights at the start, and after each step."""
    w, (learning_rate,) = descent.start, descent.rates.tolist()
    lam, penalty = descent.landscape.lam, descent.landscape.penalty
    yield w
    for _ in progress(range(descent.epochs), "Descending"):
        if descent.over(w):  # the ground is flat, or the steps have run away
            return
        for Z, y in descent.batches():
            slopes = gradient(Z, y, w)
            if lam:
                slopes += 2 * penalty * w
            w = w - learning_rate * slopes
            yield w


@dataclass(eq=False, repr=False)
class GradientDescent(Model):
    """Step downhill on the MSE, plus (``lam``/n) Σ w² if you want ridge's answer.

    Each step is ``learning_rate`` times the gradient on ``batch_size`` rows, reshuffled each
    epoch by ``seed``. Left as ``None``, the rate is a safe one for your data, the batch is all
    the rows, and ``epochs`` is 100,000 (100 for smaller batches).

    Descent begins at ``start`` (intercept first; zeros by default), and ends early once the
    gradient is below ``tolerance`` times the spread of y. It warns if it stops short;
    ``tolerance=0`` runs every epoch and never warns. ``history_`` records the way.
    """

    degree: int = 1
    learning_rate: float | None = None
    epochs: int | None = None
    batch_size: int | None = None
    standardize: bool = True
    seed: int = 0
    tolerance: float = 1e-10
    lam: float = 0.0
    start: Data = None

    _searched_together = ("learning_rate",)

    def trace(self, X: Data, y: Data) -> "History":
        """Descend and return the history, even if it diverges. The model is not changed."""
        return History(Descent(self, *as_rows(X, y), [self.learning_rate]))

    def _learn(self, X: Matrix, y: Vector) -> tuple[Scaling, Vector]:
        descent = Descent(self, X, y, [self.learning_rate])
        history = History(descent)
        if history.diverged:
            raise descent.divergence()
        w = history.weights[-1]
        if descent.stopped_short(w):
            descent.warn_stopped_short(history.learning_rate)
        self.history_ = history
        landscape, intercept, weights = descent.landscape, w[0], w[1:].copy()
        y_centre = intercept + landscape.term_means @ weights
        return replace(landscape.scaling, y_centre=y_centre), weights


class History:
    """Where a descent went: ``weights`` (intercept first) and ``loss`` at each of ``steps``.

    The first row is the start and the last is the end. The first 1,000 steps are all kept, and
    later ones more and more thinly. ``epochs`` gives the same moments in passes over the rows.
    ``rate_limit`` is the largest stable learning rate for a full batch.
    """

    @np.errstate(over="ignore", invalid="ignore")  # a runaway is reported by name
    def __init__(self, descent: Descent) -> None:
        kept, due = {}, 0
        for step, w in enumerate(walk(descent)):
            if step == due:
                kept[step] = w
                due += 1 if step < EVERY_STEP_UNTIL else step // 100
        kept[step] = w

        self.learning_rate, self.rate_limit = float(descent.rates[0]), descent.landscape.rate_limit
        self.diverged = bool(descent.diverged(w)[0])
        self.converged = not self.diverged and bool(descent.converged(w))
        path = np.array(list(kept.values()))
        loss, end = descent.landscape.loss(path), len(path)
        if self.diverged:  # keep the way out, as far as it can be drawn
            sane = np.logical_and.accumulate(loss <= RUNAWAY * descent.starting_size).sum()
            end = sane + np.isfinite(loss[sane : sane + 1]).sum()
        self.steps, self.weights, self.loss = np.array(list(kept))[:end], path[:end], loss[:end]
        self.epochs = self.steps / descent.steps_per_epoch

    def __repr__(self) -> str:
        end = "diverged" if self.diverged else "converged" if self.converged else "stopped"
        return (
            f"History({end} after {self.steps[-1]:,} steps, "
            f"loss from {self.loss[0]:.4g} to {self.loss[-1]:.4g})"
        )
