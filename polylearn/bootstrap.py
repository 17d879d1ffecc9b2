"""The bootstrap: how much would a number change, had we drawn other rows? (lesson 13)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from polylearn._support import checks
from polylearn._support.arrays import Data, Indices, Matrix
from polylearn._support.errors import one_warning
from polylearn._support.folding import rows_by_label
from polylearn._support.inputs import as_groups, check_same_rows
from polylearn._support.progress import progress
from polylearn._support.tables import as_table, count_rows, take_rows


def by_rows(random: "np.random.Generator", n: int) -> Indices:
    """As many row numbers as there are rows, n, drawn with replacement."""
    return random.integers(n, size=n)


def by_groups(random: "np.random.Generator", members: list[Indices]) -> Indices:
    """Whole groups, drawn with replacement. ``members`` has the row numbers in each group."""
    drawn = random.integers(len(members), size=len(members))
    return np.concatenate([members[group] for group in drawn])


def by_blocks(random: "np.random.Generator", n: int, block: int) -> Indices:
    """Runs of ``block`` neighbouring rows, each from a random start, until there are enough."""
    starts = random.integers(n, size=n // block + 1)
    runs = np.add.outer(starts, np.arange(block))  # a table whose rows are start, start + 1, ...
    # With % n, a run goes on from the last row to the first, so every row is equally likely.
    return np.asarray(runs.ravel()[:n] % n)


def bootstrap(
    statistic: Callable[..., Data],
    *data: Data,
    groups: Data = None,
    block: int | None = None,
    resamples: int = 2000,
    seed: int = 0,
) -> "Bootstrap":
    """Work out ``statistic(*data)`` again on many resamples of the rows.

    ``data`` is one or more columns or tables, such as ``X, y``, and the same rows are drawn from
    each. The statistic gives a number, or several. Rows that resemble each other must be drawn
    together: give ``groups``, a label for each row, or for rows in time order a ``block`` long
    enough that rows that far apart are unrelated.
    """
    tables, n = _checked(statistic, data, groups, block)
    members = None if groups is None else rows_by_label(as_groups(groups, n))  # each group's rows
    random = np.random.default_rng(checks.seed_number(seed))
    resamples = checks.whole_number(resamples, "resamples", least=2)

    values = []
    with one_warning():  # a warning that many refits give is shown once
        for _ in progress(range(resamples), "Resampling"):  # with a bar, if it is slow
            if members is not None:
                picks = by_groups(random, members)
            elif block is not None:
                picks = by_blocks(random, n, int(block))
            else:
                picks = by_rows(random, n)
            values.append(statistic(*[take_rows(table, picks) for table in tables]))
    return Bootstrap(_stacked(values))


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap:
    """A record of the statistic's ``values``: a number, or a row of numbers, for each resample."""

    values: Matrix

    @property
    def standard_error(self) -> Any:
        """The standard deviation of the values."""
        return self.values.std(axis=0, ddof=1)

    def interval(self, level: float = 0.9) -> tuple[Any, Any]:
        """A confidence interval: the two ends of the middle share ``level`` of the values."""
        tail = 100 * (1 - checks.share(level, "level")) / 2
        low, high = np.percentile(self.values, [tail, 100 - tail], axis=0)
        return low, high

    def __repr__(self) -> str:  # how it prints
        error = np.array2string(self.standard_error, formatter={"float": "{:.3g}".format})
        return f"Bootstrap({len(self.values):,} resamples, standard error {error})"


# The rest of this file checks what goes in and what comes out. You can stop reading here.


def _checked(statistic: Any, data: Data, groups: Data, block: int | None) -> tuple[list[Data], int]:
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
    if block is not None and 2 * checks.whole_number(block, "block", least=1) > lengths[0]:
        raise ValueError(f"{lengths[0]} rows do not fill 2 blocks of {block}. Use a shorter one.")
    return [as_table(table) for table in data], lengths[0]


def _stacked(values: list[Data]) -> Matrix:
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
