"""How many distinct values each column has, without sorting more of it than is needed."""

import numpy as np

from polylearn._support.arrays import Flags, Indices, Matrix, Vector

ROUNDING = 1e-15  # a difference this small, beside the values themselves, is only rounding
SLIVER = 1e-6  # of the column's range: timestamps a rounding apart may still be all that varies
FIRST_LOOK = 100  # rows


def distinct_rows(column: Vector, most: int) -> Indices:
    """Rows that all have different values: ``most`` of them, or as many as there are."""
    for values in (column[:FIRST_LOOK], column):
        order = values.argsort()
        rising = values[order]
        rounding = np.minimum(ROUNDING * np.abs(rising[1:]), SLIVER * (rising[-1] - rising[0]))
        rows: Indices = order[np.concatenate([[True], rising[1:] - rising[:-1] > rounding])]
        if len(rows) >= most:
            break
    return rows[:most]


def folds_that_lose_values(X: Matrix, labels: Indices, degree: int) -> Flags:
    """For each fold, whether without it some column has too few values for a power that it had."""
    losing = np.zeros(labels.max() + 1, dtype=bool)
    for column in X.T if degree > 1 else []:
        examples = distinct_rows(column, degree + 1)
        # Only a fold that holds one of the examples can make a difference.
        for fold in set(labels[examples].tolist()):
            losing[fold] |= len(distinct_rows(column[labels != fold], degree + 1)) < len(examples)
    return losing
