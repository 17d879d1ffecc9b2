"""Where the plain loop of gradient descent would end, found with far fewer calls to NumPy.

A step on a few rows is mostly Python's overhead. So many walks take each step together: those of
all the rates and folds in a search or, for a single long walk, all its stretches at once.
"""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from polylearn._numerics.descent import SMALL_TABLE, Descent
from polylearn._numerics.pieces import Piece, rows_by_label, without
from polylearn._support.arrays import Indices, Matrix, Vector, blocks
from polylearn._support.errors import trying
from polylearn._support.progress import progress

MANY_STEPS = 5_000  # fewer than this are over in a few hundredths of a second
STRETCH = 32  # rows
LARGEST_BATCH = 8  # beyond this, steps are quicker than stretches
LEAST_KEPT = 0.5  # of a weight, by one step's penalty, or its powers could underflow


@np.errstate(over="ignore", invalid="ignore")  # a runaway is reported afterwards, by name
def last_weights(walk: Callable[[Descent], Iterator[Vector]], descent: Descent) -> Vector:
    """Where ``walk(descent)`` ends. Only a long walk in tiny batches is not taken step by step."""
    kept = np.append(1 - 2 * descent.rates * descent.landscape.penalty, 1)
    is_long = descent.steps_per_epoch > 1 and descent.steps_per_epoch * descent.epochs > MANY_STEPS
    if is_long and descent.batch_size <= LARGEST_BATCH and kept.min() >= LEAST_KEPT:
        return _by_stretches(descent, kept)
    return deque(walk(descent), maxlen=1).pop()


@np.errstate(over="ignore", invalid="ignore")
def _every_end(descents: list[Descent]) -> list[Matrix]:
    """For descents that differ only in their rows: where each ends, in a row for each rate."""
    if all(descent.steps_per_epoch > 1 for descent in descents):
        return list(_side_by_side(descents))
    return [_full_batch(d) if d.steps_per_epoch == 1 else _side_by_side([d])[0] for d in descents]


def _full_batch(descent: Descent) -> Matrix:
    """The gradient comes from the Hessian, so all the rates take each step in one product."""
    landscape, rates = descent.landscape, descent.rates[:, None].copy()
    weights = np.tile(descent.start, (len(rates), 1))
    for _ in progress(range(descent.epochs), "Descending"):
        rates[descent.over(weights)] = 0  # a rate of 0 ends a walk
        if not np.count_nonzero(rates):
            break
        weights -= rates * (weights.dot(landscape.hessian) - landscape.downhill)
    return weights


def _pulls(batches: Matrix, rate: float) -> Matrix:
    """How far each row moves each weight, for an error of 1."""
    # The column of ones counts a batch's real rows.
    counts = batches[..., :1].sum(axis=-2, keepdims=True) if batches.shape[-2] > 1 else 1
    pulls: Matrix = batches * (2 * rate / np.maximum(counts, 1))
    pulls[..., -1] = 0
    return pulls


def _take_steps(state: Matrix, batches: Matrix, rates: Any, penalty: Matrix) -> None:
    """Move ``state`` (group, term, walk) by ``batches`` (step, group, row, term), in place.

    A last weight of -1, on y itself, makes one product give the errors.
    """
    pulls, real = _pulls(batches, 1).mT, batches[..., :1, :1]
    penalised, change = penalty.any(), np.empty_like(state)
    times = np.multiply if batches.shape[2] == 1 else np.matmul  # the same for one row, and quicker
    for step, (batch, pull) in enumerate(zip(batches, pulls, strict=True)):
        errors = batch @ state
        errors *= rates
        times(pull, errors, out=change)
        if penalised:
            change += 2 * rates * penalty * state * real[step]
        state -= change


def _shuffled(descent: Descent, random: "np.random.Generator", steps: int) -> Indices:
    """One epoch's rows, by step. Where they have run out, the row of zeros takes their place."""
    order = np.full(steps * descent.batch_size, -1)
    order[: len(descent.y)] = random.permutation(len(descent.y))
    return order.reshape(steps, -1)


def _side_by_side(descents: list[Descent]) -> Matrix:
    first, steps = descents[0], max(descent.steps_per_epoch for descent in descents)
    randoms = [np.random.default_rng(descent.seed) for descent in descents]
    rates = np.array([descent.rates for descent in descents])[:, None, :]
    penalty = np.array([np.append(d.landscape.penalty, 0) for d in descents])[:, :, None]
    state = np.tile(np.append(first.start, -1)[:, None], (len(descents), 1, len(first.rates)))
    weights = state[:, :-1].mT
    for _ in progress(range(first.epochs), "Descending"):
        for descent, walks, its_rates in zip(descents, weights, rates, strict=True):
            its_rates *= ~descent.over(walks)  # a rate of 0 ends a walk
        if not rates.any():
            break
        orders = [_shuffled(d, random, steps) for d, random in zip(descents, randoms, strict=True)]
        for part in progress(blocks(steps, first.batch_size * len(first.start)), "Descending"):
            tables = [d.table(order[part]) for d, order in zip(descents, orders, strict=True)]
            _take_steps(state, np.stack(tables, axis=1), rates, penalty)
    return weights


def _by_stretches(descent: Descent, kept: Vector) -> Vector:
    """A stretch of steps is a linear map of the weights. Build many at once, then chain them."""
    random, w = np.random.default_rng(descent.seed), np.append(descent.start, -1)
    steps = 2 ** int(np.log2(STRETCH / descent.batch_size))
    stretches = -(-descent.steps_per_epoch // steps)
    for some in progress(blocks(descent.epochs, len(descent.y)), "Descending"):
        epochs = range(descent.epochs)[some]
        rows = np.array([_shuffled(descent, random, stretches * steps) for _ in epochs])
        rows, path = rows.reshape(-1, steps, descent.batch_size), [w]
        for part in progress(blocks(len(rows), 2 * len(w) * STRETCH, at_least=8), "Descending"):
            errors, pulls, fades = _stretches(descent.table(rows[part]), descent.rates.item(), kept)
            if len(w) < STRETCH:  # then the whole map is smaller than its two factors
                for each in (np.eye(len(w)) - pulls @ errors) * fades[..., None]:
                    path.append(w := each.dot(w))
            else:
                for error, pull, fade in zip(errors, pulls, fades, strict=True):
                    path.append(w := (w - pull.dot(error.dot(w))) * fade)
        after_epochs = np.array(path[::stretches])[:, :-1]
        if (over := descent.over(after_epochs)).any():
            first_over: Vector = after_epochs[over.argmax()]
            return first_over
    return w[:-1]


def _stretches(batches: Matrix, rate: float, kept: Vector) -> tuple[Matrix, Matrix, Matrix]:
    """Each stretch (step, row, term) takes w to (w - pulls @ errors @ w) * fade."""
    count, steps, size, width = batches.shape
    errors, pulls, fades = batches, _pulls(batches, rate), np.ones((count, width))
    if kept.min() < 1:
        # In units that shrink as the penalty shrinks them, the weights move as if there were none.
        taken = batches[..., :1, 0].cumsum(axis=1).astype(int)
        units = (kept ** np.arange(steps + 1)[:, None]).take(taken, axis=0)
        errors, pulls, fades = errors * units / kept, pulls / units, units[:, -1, 0]
    errors, pulls = errors.reshape(count, -1, width), pulls.reshape(count, -1, width)
    turned = pulls.mT.copy() if width < STRETCH else pulls.mT  # small products prefer a copy
    # A row's error is a linear function of the weights at the start of its stretch: the row
    # itself, less what the earlier steps have done. Join the steps in twos, then fours, and so on.
    for rows in size * 2 ** np.arange(int(np.log2(steps))):
        pairs = errors.reshape(count, -1, 2, rows, width)
        earlier, later = pairs[:, :, 0], pairs[:, :, 1]
        if rows == 1:  # the same, and quicker
            later -= np.vecdot(later, pulls[:, ::2, None])[..., None] * earlier
        else:
            pull = turned.reshape(count, width, -1, 2, rows)[:, :, :, 0].swapaxes(1, 2)
            later -= later @ pull @ earlier
    return errors, turned, fades


@dataclass(frozen=True)
class Walks:
    """Descents that differ only in their rate. ``plan`` poses them for some rows."""

    plan: Callable[[Matrix, Vector], Descent]
    rates: list[Any]
    terms: int

    def held_out(self, X: Matrix, y: Vector, labels: Indices) -> Iterator[Piece]:
        """Every rate's residuals on each fold, for as many folds at a time as fit in memory."""
        folds = rows_by_label(labels)
        numbers = (len(y) + len(self.rates) + self.terms) * (self.terms + 2)
        at_once = max(SMALL_TABLE // numbers, 1)
        for first in progress(range(0, len(folds), at_once), "Cross-validating"):
            some = folds[first : first + at_once]
            descents = [self.plan(*without(fold, X, y)) for fold in some]
            for fold, descent, weights in zip(some, descents, _every_end(descents), strict=True):
                with np.errstate(over="ignore", invalid="ignore"):
                    diverged = descent.diverged(weights)
                    short = descent.stopped_short(weights) & ~diverged
                    residuals = y[fold] - weights @ descent.landscape.terms(X[fold]).T
                for i in np.flatnonzero(short):
                    with trying({"learning_rate": self.rates[i]}):
                        descent.warn_stopped_short(descent.rates[i])
                residuals[diverged] = np.inf
                yield Piece(fold, residuals)
