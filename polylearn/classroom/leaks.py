"""Whether the class's tables give away its hidden targets, as when all come from one real table."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from polylearn.classroom.tables import Columns

# Simulated rows with rounded values coincide too, but then they miss by one step about as often as
# they hit. Hits must exceed the misses on both sides together by this ratio and this count.
RATIO, COUNT = 1.2, 6

Drawn = tuple[Columns, Columns, list[float]]  # a student's data, new rows and hidden targets


def leaking_column(students: Iterable[Drawn]) -> str:
    """The column of ``data`` in which hidden targets can be looked up by their inputs, if any."""
    hidden: set[tuple[object, float]] = set()
    seen: dict[str, set[tuple[object, float]]] = {}
    for data, new, truth in students:
        inputs = [name for name in new if name in data]
        hidden.update(zip(_rows(new, inputs), truth, strict=False))
        for name, column in data.items():
            if name not in new and column.ndim == 1 and column.dtype.kind in "iuf":
                pairs = zip(_rows(data, inputs), column.tolist(), strict=False)
                seen.setdefault(name, set()).update(pairs)

    # The lowest and highest are left out: a floor or a cap is shared by honest rows.
    values = sorted({target for _, target in hidden})
    above, below = dict(pairwise(values)), dict(pairwise(reversed(values)))
    inner = [(row, target) for row, target in hidden if target in above and target in below]
    for name, rows in seen.items():
        hits = len(rows.intersection(inner))
        misses = sum((row, step[y]) in rows for row, y in inner for step in (above, below))
        if hits > RATIO * misses + COUNT:
            return name
    return ""


def _rows(table: Columns, names: list[str]) -> Iterator[object]:
    """Each row in a form that can be looked up, in which a missing value equals another."""
    columns = [
        map(str, column) if column.dtype.kind in "UO" else map(np.ndarray.tobytes, _floats(column))
        for column in (table[name] for name in names)
    ]
    return zip(*columns, strict=True)


def _floats(column: np.ndarray) -> np.ndarray:
    return column.astype(float).reshape(len(column), -1)
