"""What a user asks of a study, with each name looked up among the table's columns."""

from typing import Any

import numpy as np

from polylearn._support.arrays import Data
from polylearn._support.checks import several
from polylearn._support.inputs import check_same_rows
from polylearn._support.tables import column_names
from polylearn.datasets.reader import ReadError
from polylearn.datasets.table import Table
from polylearn.study._columns.source import Column, Source, is_file, open_source

MOST_INPUTS = 5000


class Request:
    """The ``goal`` is the target's column, and those ``offered`` may become inputs."""

    def __init__(
        self,
        data: Data,
        y: Data,
        target: Data,
        *,
        features: Data,
        without: Data,
        categories: Data,
        groups: Data,
        time: Data,
        missing: Any = (),
        **reading: Any,
    ) -> None:
        if target is None and (isinstance(y, str) or (is_file(data) and isinstance(y, int))):
            y, target = None, y
        if groups is None and isinstance(data, Table):
            groups = data.groups
        check_same_rows(X=data, y=y, groups=groups)
        self.is_exact = target is None  # X and y, or a Table, are meant as they stand
        self.missing = missing  # the user's codes, or False to guess at none
        self.guess_codes = missing is not False and not self.is_exact
        reading["missing"] = () if missing is False else missing
        source, goal, offered = _opened(data, y, target, reading)
        self.source, self.goal = source, goal

        # A column, a label for each row, or None.
        self.groups: Data = source[groups] if isinstance(groups, str | int) else groups
        clock = None if time is None or time is False else source[time]
        if clock and groups is not None:
            problem = "A study holds out either whole groups or the latest rows, not both."
            raise ReadError(problem, "Leave out `groups` or `time`.", "groups")
        self.time = clock.name if clock else None
        self.may_be_series = time is not False and groups is None

        wanted, unwanted, labels = (
            [] if keys is None else [source[key] for key in several(keys)]
            for keys in (features, without, categories)
        )
        if goal in wanted or goal is self.groups or goal is clock:
            raise ValueError(f"{goal.name!r} is the target, so it can play no other part.")
        others = [c for c in offered if c is not goal and (self.is_exact or c is not self.groups)]
        self.offered = [c for c in dict.fromkeys(wanted or others) if c not in unwanted]
        if (count := len(self.offered)) > MOST_INPUTS:
            problem = f"The table has {count:,} inputs, and the limit is {MOST_INPUTS:,}."
            raise ReadError(problem, "Name some in `features`.", "features")
        named = [*(self.offered if self.is_exact else wanted), *labels, *([clock] if clock else [])]
        self.named = [column.name for column in named]  # inputs whatever they look like
        self.unwanted = [column.name for column in unwanted if column is not goal]
        self.categories = [column.name for column in labels]


def _opened(
    data: Data, y: Data, target: Data, reading: dict[str, Any]
) -> tuple[Source, Column, list[Column]]:
    """The source, its target, and the columns on offer as inputs."""
    if [y is not None, target is not None, isinstance(data, Table)].count(True) != 1:
        raise TypeError(
            "Give a file or a frame and the name of its target, as in Study('houses.csv', "
            "target='price'), or inputs and a target, as in Study(X, y), or a Table alone."
        )
    source = open_source(data, target, **reading)
    if y is None:
        return source, source[-1 if target is None else target], source.columns
    values, [name, *_] = np.asarray(y), column_names(y) or ["y"]
    goal = open_source({name: values[:, 0] if values.shape[1:] == (1,) else y})[0]
    if len(goal.numbers) != len(source):
        raise ValueError(
            f"`X` has {len(source)} rows but `y` has {len(goal.numbers)} values. Each row needs "
            "its own y."
        )
    # A frame's index of dates tells the time, but is not among the inputs that were meant.
    count = int(np.prod(data.shape[1:])) if hasattr(data, "iloc") else None
    return source, goal, source.columns[:count]
