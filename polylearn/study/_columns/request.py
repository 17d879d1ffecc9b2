"""What a user hands to a study: a table in any form, and the part that each column plays."""

import os
from collections.abc import Mapping
from inspect import signature
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from polylearn._support.arrays import Data
from polylearn._support.checks import several
from polylearn._support.inputs import check_same_rows
from polylearn._support.tables import column_names, columns_of, is_categorical, name_columns
from polylearn.datasets.reader import ReadError, read_columns
from polylearn.datasets.reader.column import Column, Source, shown_names
from polylearn.datasets.reader.parsing import drop_codes, read_plain, read_the_rest
from polylearn.datasets.table import Table

MOST_INPUTS = 5000
LARGEST = 1e70  # a number whose powers would overflow is no measurement


class Request:
    """The ``goal`` is the target's column, and those ``offered`` may become inputs."""

    def __init__(
        self, data: Data, y: Data, target: Data, roles: dict[str, Data], reading: dict[str, Any]
    ) -> None:
        groups, time, missing = roles["groups"], roles["time"], reading.get("missing", ())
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
            [] if roles[role] is None else [source[key] for key in several(roles[role])]
            for role in ("features", "without", "categories")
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


def is_file(data: Data) -> bool:
    is_open = hasattr(data, "read") and not hasattr(data, "columns")
    return is_open or isinstance(data, str | os.PathLike | bytes | bytearray | memoryview)


def open_source(data: Data, target: Any = None, **reading: Any) -> Source:
    """``reading`` holds the reader's arguments, of which only ``missing`` applies to a frame."""
    known = signature(read_columns).parameters if is_file(data) else ["missing"]
    if unknown := reading.keys() - {*known}:
        raise TypeError(f"There is no argument `{min(unknown)}` for this kind of table.")
    if is_file(data):
        source = read_columns(data, target, **reading).source
        source.name = Path(data).name if isinstance(data, str | os.PathLike) else ""
        source.columns = [column for column in source.columns if not column.is_blank]
    else:
        source = _from_memory(data, set(map(str, several(reading.get("missing", ())))))
    for column in source.columns:
        is_wild = np.abs(column.numbers) > LARGEST
        column.numbers[is_wild], column.words[is_wild] = np.nan, True
    return source


def _from_memory(data: Data, missing: set[str]) -> Source:
    named, has_names = _named_values(data)
    # One value stands for every row, so that {"area": [50, 80], "town": "North"} is two rows.
    lengths = {name: len(values) for name, values in named if np.ndim(values)}
    if len(set(lengths.values())) > 1:
        raise ValueError(f"The columns differ in length: {lengths}. Fill in every row.")
    rows = max(lengths.values(), default=1)
    if not named or not rows:
        raise ValueError("The table is empty. Check the step that selected its rows and columns.")
    names = shown_names([name for name, _ in named])
    columns = [
        _column_of(name, values if np.ndim(values) else [values] * rows, missing)
        for name, (_, values) in zip(names, named, strict=True)
    ]
    if not isinstance(data, Table):
        return Source(columns, has_names=has_names)
    for column in columns:
        column.units = (data.units[column.name],) if data.units.get(column.name) else ()
    return Source(columns, left_out=data.left_out, dropped=data.dropped_rows, logs=data.logs)


def _column_of(name: str, values: Data, missing: set[str]) -> Column:
    """A list, an array, or a column of any library's frame."""
    array = np.asarray(values, dtype=object if isinstance(values, list | tuple) else None)
    if np.ma.isMaskedArray(values):
        array = np.ma.filled(values.astype(float), np.nan)
    if array.ndim != 1:
        raise ValueError(f"{name!r} must have one value for each row, not shape {array.shape}.")
    if array.dtype.kind == "m":
        array = array / np.timedelta64(1, "D")
    column = Column(name, missing, given=array, is_category=is_categorical(values))
    if array.dtype.kind in "iuf":
        column.numbers, column.words = array.astype(float), np.zeros(len(array), bool)
        drop_codes(column, ".")
    else:
        column.text = "\n".join((label or "").replace("\n", " ") for label in column.labels)
        if read_plain(column):
            read_the_rest(column, ".")
    return column


def _named_values(data: Data) -> tuple[list[tuple[str, Data]], bool]:
    """Each column's name and values, and whether the names are the user's own."""
    if isinstance(data, Table):
        return [*zip(data.feature_names, data.X.T, strict=True), (data.target_name, data.y)], True
    if isinstance(data, list | tuple) and data and isinstance(data[0], Mapping):
        data = {key: [row.get(key) for row in data] for key in {k: 0 for r in data for k in r}}
    if hasattr(data, "to_frame") and not hasattr(data, "columns"):
        data = data.to_frame(data.name or "x")
    if (names := column_names(data)) is not None:
        named = list(zip(names, columns_of(data), strict=True))
        if not hasattr(data, "iloc"):
            return named, True
        index = str(data.index.name or "date")
        if str(data.index.dtype).startswith(("datetime", "period")) and index not in names:
            named.append((index, data.index))
        return named, not all(isinstance(name, Integral) for name in data.columns)
    array = np.asanyarray(data, dtype=None if isinstance(data, np.ndarray) else object)
    if array.ndim not in (1, 2) or (array.size and np.ndim(array.flat[0])):
        raise TypeError(
            "Rows come as a file, a frame, a dictionary of columns, or an array with rows of "
            f"equal length, not as {data!r:.60}."
        )
    columns = array.T if array.ndim == 2 else array[None]
    return list(zip(name_columns(len(columns)), columns, strict=False)), False
