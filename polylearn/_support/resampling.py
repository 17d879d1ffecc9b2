"""Check what goes into a bootstrap, and what comes out."""

from typing import Any

import numpy as np

from polylearn._support.arrays import Data, Matrix
from polylearn._support.checks import whole_number
from polylearn._support.inputs import check_same_rows
from polylearn._support.tables import as_table, count_rows


def checked_data(
    statistic: Any, data: Data, groups: Data, block: int | None
) -> tuple[list[Data], int]:
    """The tables to resample, and how many rows they have."""
    if not callable(statistic) or not data or not all(map(np.iterable, data)):
        raise TypeError(
            "Give a function, then the columns or tables to resample, and name any other setting: "
            "bootstrap(np.mean, y, resamples=500)."
        )
    check_same_rows(**{f"argument {i}": table for i, table in enumerate(data, 2)}, groups=groups)
    lengths = [count_rows(table) for table in data]
    if len(set(lengths)) > 1 or lengths[0] < 2:
        raise ValueError(f"All the data needs the same rows, 2 or more. It has {lengths} rows.")
    if block is not None and groups is not None:
        raise ValueError("Give `groups` or `block`, not both. A group is drawn whole, in order.")
    if block is not None and 2 * whole_number(block, "block", least=1) > lengths[0]:
        raise ValueError(f"{lengths[0]} rows do not fill 2 blocks of {block}. Use a shorter one.")
    return [as_table(table) for table in data], lengths[0]


def stacked(values: list[Data]) -> Matrix:
    """What a statistic gave, in a row for each resample."""
    try:
        if len({tuple(each.keys()) for each in values if hasattr(each, "keys")}) > 1:
            raise ValueError("Numbers with different names would share a column.")
        table = np.array([[*v.values()] if isinstance(v, dict) else v for v in values], dtype=float)
    except (TypeError, ValueError):
        raise ValueError(
            "The statistic must return a number, or the same count of numbers in the same order. "
            f"It first gave {values[0]!r:.60}. Can a resample lack a rare category?"
        ) from None
    if not np.isfinite(table).all():
        raise ValueError(
            "The statistic gave None, NaN or infinity. Does it end with `return`, and is the data "
            "free of missing values?"
        )
    return table
