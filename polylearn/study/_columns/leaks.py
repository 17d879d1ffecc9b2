"""Columns that give the target away, alone or together."""

import numpy as np

from polylearn._support.arrays import Matrix, Vector
from polylearn.datasets.reader import names
from polylearn.study._columns.inputs import Input
from polylearn.study._columns.repeats import ranked, share_left_within

FEWEST_VALUES = 10  # with fewer, agreement may be chance
IN_STEP = 0.97  # rank correlation
# The share of y's variance that is left by one column of categories, and by a sum of parts.
TOO_GOOD, ALL_BUT_EXACT = 0.01, 0.001
EXACT = 1e-7  # of a column's range
# The search for parts of the target stays quick, and has too many rows to each to fit noise.
MOST_PARTS, ROWS_TO_A_PART, MOST_ROWS = 12, 5, 2000
OF_A_STEP = 0.8  # rounding moves a value by half a step, and a fitted line is a little off too
SLIPS = 0.02  # of the rows, in which a total may have been added up wrongly
MOSTLY = 0.8  # of the rows, which a part must have a value in


def restates(each: Input, x: Vector, y: Vector, target: str) -> bool:
    """Whether the input is the target over again under a like name: in other units, or logged."""
    x, y = x[~np.isnan(x)], y[~np.isnan(x)]
    if each.levels or not names.related(each.name, target) or _rank_agreement(x, y) < IN_STEP:
        return False
    return _rounds_to(x, y, log=False) or _rounds_to(x, y, log=True) or _rounds_to(y, x, log=True)


def suspects(inputs: list[Input], X: Matrix, y: Vector, target: str) -> dict[str, str]:
    """Each column that may have been worked out from the target, or may be a law, and why."""
    found = {}
    for each, x in zip(inputs, X.T, strict=True):
        if why := _suspicion(each, x[~np.isnan(x)], y[~np.isnan(x)], target):
            found[each.column] = why
    numbers = [j for j, each in enumerate(inputs) if not (each.levels or each.is_time)]
    X, y = X[:: 1 + len(y) // MOST_ROWS], y[:: 1 + len(y) // MOST_ROWS]
    logs = [np.log(np.where(values > 0, values, np.nan)) for values in (X, y)]
    for is_product, (table, goal) in enumerate([(X, y), logs]):
        left = [j for j in numbers if np.isfinite(table[:, j]).mean() > MOSTLY]
        while parts := [left[i] for i in _parts(table[:, left], goal)]:
            # In price = area × price per foot, the name tells which was worked out.
            named = [j for j in parts if is_product and names.related(inputs[j].name, target)]
            for j in named or parts:
                found.setdefault(inputs[j].column, "helps to fix the target almost exactly")
            left = [j for j in left if j not in (named or parts)]
    return found


def _suspicion(each: Input, x: Vector, y: Vector, target: str) -> str | None:
    if not each.levels and _rank_agreement(x, y) > IN_STEP:
        return "follows the target very closely"
    if each.levels and share_left_within(x, y) < TOO_GOOD:
        return "all but fixes the target"
    count = len(np.unique(x))
    changes = (int(np.sum(np.diff(x[np.lexsort((side * x, y))]) != 0)) for side in (1, -1))
    if 2 <= count <= len(x) / FEWEST_VALUES and count - 1 in changes:
        return "sorts the target into ranges that never overlap"
    return "is named after the target" if names.related(each.name, target) else None


def _parts(X: Matrix, y: Vector) -> list[int]:
    """The few columns, if there are any, whose weighted sum is very nearly y."""
    complete = np.isfinite(X).all(axis=1) & np.isfinite(y)
    steps = min(MOST_PARTS, X.shape[1], complete.sum() // ROWS_TO_A_PART)
    if steps < 2 or not np.ptp(y[complete]):
        return []
    X, y = X[complete] - X[complete].mean(axis=0), y[complete] - y[complete].mean()
    X, y = X / (np.linalg.norm(X, axis=0) + 1e-100), y / np.linalg.norm(y)
    # Take the column that says most, take what it says out of the others, and go round again.
    rest, taken = X, []
    for _ in range(steps):
        lengths = np.linalg.norm(rest, axis=0)
        lengths[lengths < EXACT] = np.inf
        if np.isfinite(lengths[j := int(np.argmax(np.abs(y @ rest) / lengths))]):
            taken.append(j)
            rest = rest - np.outer(rest[:, j], rest[:, j] @ rest) / lengths[j] ** 2

    def misses(columns: list[int]) -> Vector:
        return np.asarray(np.abs(y - X[:, columns] @ np.linalg.lstsq(X[:, columns], y)[0]))

    def share_left(columns: list[int]) -> float:
        variance = np.sum(misses(columns) ** 2) / (len(y) - len(columns) - 1)
        return max(float(variance / (y.var() or 1)), EXACT**2)

    is_sound = misses(taken) <= np.quantile(misses(taken), 1 - SLIPS)
    X, y = (each[is_sound] - each[is_sound].mean(axis=0) for each in (X, y))
    if (share := share_left(taken)) > ALL_BUT_EXACT:
        return []
    return [j for j in taken if share_left([k for k in taken if k != j]) > 2 * share]


def _rounds_to(x: Vector, y: Vector, log: bool) -> bool:
    """Whether x is a straight line in y, or in its log, but for the last digit of each."""
    if log and y.min() <= 0:
        return False
    x_step, y_step = (
        next((10.0**-d for d in range(9) if np.allclose(v, v.round(d), 1e-12, 0)), 0)
        for v in (x, y)
    )
    y, y_steps = (np.log(y), y_step / y) if log else (y, np.full(len(y), y_step))
    x, y = x - x.mean(), y - y.mean()
    slope = x @ y / (y @ y)
    slack = OF_A_STEP * (x_step + abs(slope) * y_steps) + EXACT * np.ptp(x)
    return bool((np.abs(x - slope * y) <= slack).all())


def _rank_agreement(x: Vector, y: Vector) -> float:
    """The size of Spearman's correlation, or 0 if there are too few values to judge by."""
    if min(len(np.unique(x)), len(np.unique(y))) < FEWEST_VALUES:
        return 0.0
    return float(abs(np.corrcoef(ranked(x), ranked(y))[0, 1]))
