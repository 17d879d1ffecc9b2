"""Rows that measure one thing again, and so would give each other away across folds."""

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


def repeats(X: Matrix, y: Vector, is_category: Flags) -> Indices:
    """A group for each row, which it shares with other measurements of it, or else with copies."""
    X = np.nan_to_num(X, nan=np.inf)
    values = [np.unique(x[np.isfinite(x)]) for x in X.T]
    measured = [j for j in np.flatnonzero(~is_category) if len(values[j]) >= MEASURED]
    if len(measured) > 1 or any(len(values[j]) >= MEASURED_ALONE for j in measured):
        # One number in common, such as a day, is too little. Then every input must agree.
        measured = measured if len(measured) > 1 else list(np.arange(X.shape[1]))
        same = as_labels(X[:, measured], len(y), "rows")
        # Rows also agree where a grid of settings is full, or a scale is coarse.
        settings = min(prod(_possible(values[j]) for j in measured), COUNTLESS)
        by_chance = -settings * np.expm1(-len(y) / settings)
        sizes = np.bincount(same)
        is_repeated = len(sizes) < REPEATED * by_chance and sizes.max() <= len(y) / FEWEST_GROUPS
        if is_repeated and share_left_within(same, y) < ALIKE:
            return same
    # Survey answers match by chance too, but there the same inputs often have different targets.
    if len(np.unique(y)) < len(y):
        same = as_labels(X, len(y), "rows")
        copies = as_labels(np.column_stack([same, y]), len(y), "rows")
        count = copies.max() + 1
        if FEWEST_COPIED <= count < len(y) and same.max() + 1 > MOSTLY * count:
            return copies
    return np.arange(len(y))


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
