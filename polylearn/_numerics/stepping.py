"""Cross-validate gradient descent, with the walks of all the rates and folds side by side.

A step on a few rows is mostly Python's overhead, so many walks take it for little more than one.
"""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

import numpy as np

from polylearn._numerics.descent import Descent
from polylearn._support.arrays import Matrix, Vector
from polylearn._support.errors import one_warning
from polylearn._support.estimator import Grid
from polylearn._support.folding import Folds, Piece, rows_by_label, without
from polylearn._support.progress import progress

ROOM = 2**20  # numbers: the most that the folds which walk together may take up


def walks_held_out(model: Any, grid: Grid, X: Matrix, y: Vector, folds: Folds) -> Iterator[Piece]:
    """Every rate's residuals on each fold. They are infinite where it diverged."""
    rates, held = grid.get("learning_rate", [model.learning_rate]), rows_by_label(folds.labels)
    width = len(model._make_terms(X.shape[1], model.degree)) + 2
    at_once = max(ROOM // ((len(y) + len(rates) + width) * width), 1)
    for first in progress(range(0, len(held), at_once), "Cross-validating"):
        some = held[first : first + at_once]
        descents = [Descent(model, *without(fold, X, y), rates) for fold in some]
        for fold, descent, weights in zip(some, descents, _ends(descents), strict=True):
            diverged = descent.diverged(weights)
            for i in np.flatnonzero(descent.stopped_short(weights) & ~diverged):
                with one_warning(about={name: values[i] for name, values in grid.items()}):
                    descent.warn_stopped_short(descent.rates[i])
            residuals = y[fold] - weights @ descent.landscape.terms(X[fold]).T
            residuals[diverged] = np.inf
            yield fold, residuals


def _ends(descents: list[Descent]) -> Matrix:
    """Where the walks end, by fold, rate and term."""
    rates = np.array([descent.rates for descent in descents])[:, None, :]
    penalty = np.array([np.append(d.landscape.penalty, 0) for d in descents])[:, :, None]
    # A last weight of -1, on y itself, makes one product give the errors.
    start, size = np.append(descents[0].start, -1), max(d.batch_size for d in descents)
    state = np.tile(start[:, None], rates.shape)
    weights = state[:, :-1].mT
    for epoch in progress(range(max(d.epochs for d in descents)), "Descending"):
        for descent, its_weights, its_rates in zip(descents, weights, rates, strict=True):
            its_rates *= ~descent.over(its_weights) if epoch < descent.epochs else 0
        if not rates.any():  # a rate of 0 ends a walk
            break
        no_rows = np.empty((0, len(start)))
        for tables in zip_longest(*[d.shuffled() for d in descents], fillvalue=no_rows):
            _take_steps(state, *_in_batches(tables, size), rates, penalty)
    return weights


def _in_batches(tables: tuple[Matrix, ...], size: int) -> tuple[Matrix, Matrix]:
    """The tables by step, fold, row and term, and how many rows each batch has.

    Where a fold's rows run out, rows of zeros take their place. They move no weight.
    """
    lengths = np.array([len(table) for table in tables])
    starts = np.arange(0, lengths.max(), size)
    padded = np.zeros((len(tables), len(starts) * size, tables[0].shape[1]))
    for rows, table in zip(padded, tables, strict=True):
        rows[: len(table)] = table
    counts = np.minimum(lengths - starts[:, None], size)[:, :, None, None]
    return padded.reshape(len(tables), len(starts), size, -1).swapaxes(0, 1), counts


def _take_steps(
    state: Matrix, batches: Matrix, counts: Matrix, rates: Matrix, penalty: Matrix
) -> None:
    """Move ``state`` (fold, term, rate) down each batch's gradient in turn."""
    pulls = batches.mT * (2 / np.maximum(counts, 1))  # on each weight, by a row's error of 1
    pulls[:, :, -1] = 0
    penalised, change = penalty.any(), np.empty_like(state)
    times = np.multiply if batches.shape[2] == 1 else np.matmul  # the same for one row, and quicker
    for step, (batch, pull) in enumerate(zip(batches, pulls, strict=True)):
        errors = batch @ state
        errors *= rates
        times(pull, errors, out=change)
        if penalised:
            change += 2 * rates * penalty * state * (counts[step] > 0)
        state -= change
