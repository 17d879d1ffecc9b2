"""Rows that measure one thing again, and so would give each other away across folds."""

from collections.abc import Iterator
from math import prod

import numpy as np

from polylearn._support.arrays import Flags, Indices, Matrix, Vector
from polylearn._support.inputs import as_labels

FEWEST_GROUPS = 5  # to choose a model and test it
# A designed experiment sets each of several inputs at under 6 levels, or a lone one at under 10.
MEASURED, MEASURED_ALONE = 6, 10
REPEATED = 0.8  # of the different rows that chance would give
ALIKE = 0.5  # of y's variance. With more left within repeats, seeing one says little of another.
COUNTLESS = 1e20
FEWEST_COPIED = 10  # different rows: a handful of them match by chance
MOSTLY = 0.9  # of the rows: if so many differ, the repeats are a few stray copies
VERY_ALIKE = 0.3  # of what straight lines leave, where the inputs agree only in part or nearly
APART = 3  # times as far from clump to clump as within one
IN_FEW_STEPS = 0.75  # of an input's range
CUTS = 30  # numbers of clumps to try, from the fewest up
MOST_WALKED = 1000  # rows: the walk takes their square in time


def repeats(X: Matrix, y: Vector, is_category: Flags) -> Indices:
    """A group for each row, which it shares with other measurements of it, or else with copies."""
    X = np.nan_to_num(X, nan=np.inf)
    values = [np.unique(x[np.isfinite(x)]) for x in X.T]
    measured = [j for j in np.flatnonzero(~is_category).tolist() if len(values[j]) >= MEASURED]
    if len(measured) > 1 or any(len(values[j]) >= MEASURED_ALONE for j in measured):
        # One number in common, such as a day, is too little. Then every input must agree.
        measured = measured if len(measured) > 1 else list(range(X.shape[1]))
        same = as_labels(X[:, measured], len(y), "rows")
        sizes, by_chance = np.bincount(same), _by_chance([values[j] for j in measured], len(y))
        is_repeated = len(sizes) < REPEATED * by_chance and sizes.max() <= len(y) / FEWEST_GROUPS
        if is_repeated and share_left_within(same, y) < ALIKE:
            return same
        if (units := _units(X, y, [j for j in measured if not is_category[j]])) is not None:
            return units
    # Survey answers match by chance too, but there the same inputs often have different targets.
    if len(np.unique(y)) < len(y):
        same = as_labels(X, len(y), "rows")
        copies = as_labels(np.column_stack([same, y]), len(y), "rows")
        count = copies.max() + 1
        if FEWEST_COPIED <= count < len(y) and same.max() + 1 > MOSTLY * count:
            return copies
    return np.arange(len(y))


def _units(X: Matrix, y: Vector, measured: list[int]) -> Indices | None:
    """Clumps of rows that are alike in y, though the nearest other clump is not.

    That marks a sample or a plot. On a real curve, neighbouring clumps are alike too.
    """
    X = np.where(np.isfinite(X), X, 0)
    Z, residuals = (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-100), ranked(y) - len(y) / 2
    if X.shape[1] * FEWEST_GROUPS < len(y):
        residuals -= Z @ np.linalg.lstsq(Z, residuals)[0]
    for rows, nearest, is_new in _clumps(Z[:, measured]):
        units = np.cumsum(np.r_[0, is_new])[np.argsort(rows)]
        sizes = np.bincount(units)
        if len(sizes) >= MEASURED_ALONE and sizes.max() <= len(y) / FEWEST_GROUPS:
            steps = (residuals[rows[1:]] - residuals[nearest])[is_new]
            is_rough = np.mean(steps**2) > residuals.var()  # half of what unrelated rows give
            if is_rough and share_left_within(units, residuals) < VERY_ALIKE:
                return units
    return None


def _clumps(X: Matrix) -> Iterator[tuple[Indices, Indices, Flags]]:
    """The rows in some order; for all but the first, the nearest before, and whether it is far."""
    count, width = X.shape
    for x in X.T:  # rows that share one number, while others vary
        values, rows = np.unique(x), np.argsort(x)
        if len(values) <= count / 2 and len(values) < REPEATED * _by_chance([values], count):
            yield rows, rows[:-1], x[rows[1:]] != x[rows[:-1]]
    # Settings that are measured, and so wobble, still have only a few large steps between them.
    steps = np.sort(np.diff(np.sort(X, axis=0), axis=0), axis=0)
    is_designed = (steps[2 - MEASURED :].sum(axis=0) > IN_FEW_STEPS * np.ptp(X, axis=0)).all()
    if width > 1 and 2 * MEASURED_ALONE <= count <= MOST_WALKED and not is_designed:
        rows, nearest, lengths = _walk(X)  # rows that nearly share every number
        for clumps in np.geomspace(MEASURED_ALONE, count / 2, CUTS).round().astype(int):
            is_new = lengths > np.sort(lengths)[-clumps]
            if is_new.any() and np.median(lengths[is_new]) > APART * np.median(lengths[~is_new]):
                yield rows, nearest, is_new


def _walk(X: Matrix) -> tuple[Indices, Indices, Vector]:
    """Visit next the row nearest to any yet visited (Prim's method), so clumps come out whole."""
    rows, nearest, lengths = [0], np.zeros(len(X), np.intp), np.full(len(X), np.inf)
    is_left, squares = np.arange(len(X)) > 0, np.sum(X**2, axis=1)
    while is_left.any():
        distances = np.sqrt(np.abs(squares + squares[rows[-1]] - 2 * X @ X[rows[-1]]))
        closer = is_left & (distances < lengths)
        nearest[closer], lengths[closer] = rows[-1], distances[closer]
        rows.append(int(np.argmin(np.where(is_left, lengths, np.inf))))
        is_left[rows[-1]] = False
    return np.array(rows), nearest[rows[1:]], lengths[rows[1:]]


def ranked(values: Vector) -> Vector:
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - counts / 2)[level])


def _by_chance(values: list[Vector], rows: int) -> float:
    """How many different rows chance would give. They agree on a full grid, or a coarse scale."""
    settings = min(prod(map(_possible, values)), COUNTLESS)
    return float(-settings * np.expm1(-rows / settings))


def share_left_within(labels: Vector | Indices, y: Vector) -> float:
    """y's variance within the labels over its whole variance, or 1 if too few rows share one."""
    _, level, counts = np.unique(labels, return_inverse=True, return_counts=True)
    inside, spare = y - (np.bincount(level, y) / counts)[level], len(y) - len(counts)
    return float(inside @ inside / spare / y.var()) if spare >= FEWEST_GROUPS and y.var() else 1.0


def _possible(values: Vector) -> float:
    """How many values a column could take, in its finest steps."""
    if len(values) < MEASURED_ALONE:
        return float(max(len(values), 1))
    return float(np.ptp(values) / np.diff(values).min() + 1)
