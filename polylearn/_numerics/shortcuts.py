"""Cross-validate many candidates at once, by the quickest route that equals refitting each.

One of the library's own models names the settings that can be ``_searched_together``. Its method
``_together`` gives an object whose ``held_out`` yields all those candidates' residuals.
"""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from polylearn._numerics.pieces import Piece
from polylearn._support.arrays import Data, Indices, Matrix, Vector
from polylearn._support.checks import check_size, count_terms, whole_number
from polylearn._support.estimator import Grid, is_unaltered
from polylearn._support.inputs import as_floats
from polylearn._support.tables import column_names

ROOM = 2**23  # numbers: the most that a batch's weights, or its scores, may take up


class Batch(NamedTuple):
    """The candidates at a ``place`` in a grid: all that combine the values in ``shared``."""

    place: tuple[int | slice, ...]
    fixed: dict[str, Any]
    shared: Grid


def residuals_by_shortcut(
    model: Any, X: Data, y: Vector, labels: Indices, training: list[Indices] | None
) -> Vector | None:
    """Each row's held-out residual, or None if it takes the loop that refits."""
    if training or not is_unaltered(model) or "degree" not in model._searched_together:
        return None
    residuals = np.empty(len(y))
    for piece in _held_out(model, {}, X, y, labels):
        residuals[piece.rows] = piece.residuals[0]
    return residuals


def batches(
    model: Any, grid: Grid, X: Data, labels: Indices, training: list[Indices] | None
) -> list[Batch]:
    """The grid, cut into batches that can share their work and still fit in memory."""
    shared, room = [], 1
    if is_unaltered(model) and not training:  # shortcuts train on all the rows outside a fold
        shared = [name for name in model._searched_together if name in grid]
        columns = len(column_names(X) or []) or prod(np.shape(X)[1:])
        degree = max(whole_number(d, "degree") for d in grid.get("degree", [model.degree]))
        check_size(columns, degree)  # now, rather than when that degree's turn comes
        k = int(labels.max()) + 1
        room = max(ROOM // max(count_terms(columns, degree) + 1, k if k < len(labels) else 0), 1)
    cuts: dict[str, Any] = {name: range(len(values)) for name, values in grid.items()}
    for name in shared:
        step = min(room, len(grid[name]))
        cuts[name] = [slice(start, start + step) for start in range(0, len(grid[name]), step)]
        room //= step
    found = []
    for place in product(*cuts.values()):
        fixed = {name: grid[name][at] for name, at in zip(grid, place, strict=True)}
        varied = {name: fixed.pop(name) for name in grid if name in shared}
        found.append(Batch(place, fixed, varied))
    return found


@np.errstate(over="ignore", invalid="ignore")  # a runaway's score is not finite, and is dropped
def scores_together(
    model: Any, shared: Grid, X: Data, y: Vector, labels: Indices
) -> tuple[Matrix, Matrix]:
    """Each candidate's MSE and the variance of its folds' MSEs, with an axis for each setting."""
    order = [name for name in model._searched_together if name in shared]
    shape, sizes = [len(shared[name]) for name in order], np.bincount(labels)
    k = len(sizes)
    pieces = _held_out(model, shared, X, y, labels)
    if k == len(y):
        # With a fold for each row there are too many to keep, so add up their squares as they come.
        sums = np.zeros((2, prod(shape)))
        for _, residuals in pieces:
            sums[0] += np.vecdot(residuals, residuals)
            squares = np.square(residuals, out=residuals)
            sums[1] += np.vecdot(squares, squares)
        mse = sums[0] / k
        variance = np.maximum(sums[1] - k * mse**2, 0) / (k - 1)
    else:
        sums = np.zeros((k, prod(shape)))
        for rows, residuals in pieces:
            sums[labels[rows][0]] += np.vecdot(residuals, residuals)
        mse, variance = sums.sum(axis=0) / len(y), (sums / sizes[:, None]).var(axis=0, ddof=1)
    axes = [order.index(name) for name in shared]
    return mse.reshape(shape).transpose(axes), variance.reshape(shape).transpose(axes)


def _held_out(model: Any, shared: Grid, X: Data, y: Vector, labels: Indices) -> Iterator[Piece]:
    columns = as_floats(X, "X").reshape(len(y), -1)
    pieces: Iterator[Piece] = model._together(shared, columns.shape[1]).held_out(columns, y, labels)
    return pieces
