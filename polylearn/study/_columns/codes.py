"""Values such as -999, which lie far from the rest of their column and may mean "no value"."""

import re

import numpy as np

from polylearn._support.arrays import Flags, Vector

_CODE = re.compile(r"9+(\.9+)?|9+[5-8]|([5-8])\2\2+|3276[78]")
MOST_IN_A_CLUSTER = 4
HEAP = 5  # rows with one value: fewer may agree by chance
# Distances from the other values, in ranges of those: for a heap, a repeated value, a lone value,
# and one that is worth a question whatever it looks like.
APART, FAR, FAR_ALONE, WILD = 0.3, 1, 3, 5
# It takes this many other values to show a range, and this many to show that a heap is off it.
FEWEST_FOR_A_RANGE, FEWEST_BESIDE_A_HEAP = 9, 15


def find_outliers(present: Vector) -> tuple[list[float], list[float], Vector]:
    """The values that are surely codes, those that lie apart and may be, and the rest."""
    values, counts = np.unique(present, return_counts=True)
    codes: list[float] = []
    while len(values) > 2:
        is_out = _lying_apart(values)
        out, rest, rows = values[is_out], values[~is_out], counts[is_out].sum()
        # Another code at the other end must not hide these.
        ordinary = [v for v in rest[:2] if not is_long_code(v)] + list(rest[2:-2])
        ordinary += [v for v in rest[-2:] if not is_long_code(v)]
        reach = np.ptp(ordinary) if len(set(ordinary)) > 1 else np.ptp(rest)
        distance = max(rest[0] - out[-1], out[0] - rest[-1]) / reach
        is_negative = out[-1] < 0 <= rest[0] and (out[-1] <= -99 or rows > 1)
        is_far = is_negative or distance > (FAR if rows > 1 else FAR_ALONE)
        is_coded = is_far and all(_CODE.fullmatch(f"{abs(value):.15g}") for value in out)
        # A few rows of -9 may be real losses, and a 99 among small whole numbers a real count.
        is_long = out[-1] <= -99 or out[0] > (9 if len(rest) > MOST_IN_A_CLUSTER else 99)
        if is_coded and (is_long or (out[-1] < 0 and rows >= HEAP)):
            codes += out.tolist()
            values, counts = rest, counts[~is_out]
            continue
        is_heaped = counts[is_out].max() >= HEAP and len(rest) >= FEWEST_BESIDE_A_HEAP
        is_wild = distance > WILD and len(rest) >= FEWEST_FOR_A_RANGE
        if is_coded or is_wild or (is_heaped and distance > APART):
            return codes, out.tolist(), rest
        break
    return codes, [], values


def _lying_apart(values: Vector) -> Flags:
    """A few of the lowest or highest values. Negative codes come first, however near."""
    most = min(MOST_IN_A_CLUSTER, (len(values) - 1) // 2)
    if 0 < np.sum(values < 0) <= most and _CODE.fullmatch(f"{-values[0]:.15g}"):
        return np.asarray(values < values[0] / 10)
    steps = np.diff(values)
    steps[most : len(steps) - most] = 0
    below = np.arange(len(values)) <= steps.argmax()
    return below if steps.argmax() < most else ~below


def is_long_code(value: float) -> bool:
    return abs(value) > 99 and bool(_CODE.fullmatch(f"{abs(value):.15g}"))
