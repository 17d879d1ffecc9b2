"""A table's columns as they came, from a file, a frame, a dictionary or arrays."""

import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from inspect import signature
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np

from polylearn._support.arrays import Data, Flags, Indices, Vector
from polylearn._support.tables import column_names, columns_of, name_columns
from polylearn.datasets.reader import ReadError, read_columns
from polylearn.datasets.reader.choice import check_numbers, shown_names
from polylearn.datasets.reader.spelling import NO_LABEL, is_missing, read_number
from polylearn.datasets.reader.units import has_units, read_amount
from polylearn.datasets.table import Table, find_column

LARGEST = 1e70  # a number whose powers would overflow is no measurement
# Among numbers, this many words are slips. There may be more, if the numbers are far more varied.
STRAY_SHARE, VALUES_TO_A_WORD = 0.1, 3
CELLS_SAMPLED = 200


@dataclass(eq=False)
class Column:
    """``numbers`` has NaN where a cell holds none, and ``words`` marks the cells that hold text."""

    name: str
    numbers: Vector
    words: Flags
    read_cells: Callable[[], np.ndarray]  # as they were written
    missing: Collection[str] = ()
    units: tuple[str, ...] = ()  # that its numbers were written with
    is_category: bool = False  # by a frame's own account
    doubt: ReadError | None = None  # why the numbers cannot be trusted

    def __post_init__(self) -> None:
        self.words = self.words | (wild := np.abs(self.numbers) > LARGEST)
        self.numbers = np.where(wild, np.nan, self.numbers)

    @cached_property
    def labels(self) -> np.ndarray:
        """Each cell as text, with None for a missing value."""
        return _labels(self.read_cells(), self.missing)

    @cached_property
    def present(self) -> Vector:
        return self.numbers[~np.isnan(self.numbers)]

    @cached_property
    def strays(self) -> list[str]:
        """The different words in the column."""
        return list(dict.fromkeys(self.labels[self.words])) if self.words.any() else []

    @property
    def is_numeric(self) -> bool:
        """Whether it holds numbers, with at most a few words such as "lost" among them."""
        numbers, words = len(self.present), int(self.words.sum())
        if len(self.units) > 1:
            return False
        if words <= STRAY_SHARE * numbers:
            return numbers > 0
        return (
            numbers >= words
            and len(np.unique(self.present)) > VALUES_TO_A_WORD * len(self.strays) + 2
        )

    def trusted_numbers(self) -> Vector:
        if self.doubt:
            raise self.doubt
        if len(self.units) > 1:
            raise ReadError(
                f"{self.name!r} mixes {' and '.join(self.units)}. Write it in one unit."
            )
        return self.numbers


@dataclass(eq=False)
class Source:
    """Columns of equal length. ``lines`` places each row in its file, if there is one."""

    columns: list[Column]
    name: str = ""
    has_names: bool = True
    lines: Indices | None = None
    left_out: Mapping[str, str] = field(default_factory=dict)  # before the study saw them
    skipped: Mapping[int, str] = field(default_factory=dict)
    is_short: Flags | bool = False
    dropped: list[int] = field(default_factory=list)  # the lines that read_table found incomplete
    logs: Mapping[str, str] = field(default_factory=dict)  # for each log(name) made by hand

    def __len__(self) -> int:
        return len(self.columns[0].numbers)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def __getitem__(self, key: object) -> Column:
        """A column by its name, whatever the case, or by its position."""
        if isinstance(key, Integral) and not isinstance(key, bool):
            if not -len(self.columns) <= int(key) < len(self.columns):
                raise ValueError(f"There is no column at position {key}. They count from 0.")
            return self.columns[int(key)]
        for column in self.columns:
            if column.name == key:
                return column
        try:
            return self.columns[find_column(key, self.names)]  # type: ignore[arg-type]
        except ValueError as error:
            if self.lines is None or "".join(self.names).isascii():
                raise
            advice = "If the names look garbled, pass the encoding, as in encoding='cp1250'."
            raise ReadError(str(error), advice, "encoding") from None

    def place(self, row: int) -> str:
        return f"row {row} (counting from 0)" if self.lines is None else f"line {self.lines[row]}"


def is_file(data: Data) -> bool:
    return isinstance(data, str | os.PathLike | bytes | bytearray | memoryview) or (
        hasattr(data, "read") and not hasattr(data, "columns")
    )


def open_source(data: Data, target: Any = None, **reading: Any) -> Source:
    """``reading`` holds the reader's arguments, of which only ``missing`` applies to a frame."""
    known = signature(read_columns).parameters if is_file(data) else ["missing"]
    if unknown := reading.keys() - {*known}:
        raise TypeError(f"There is no argument `{min(unknown)}` for this kind of table.")
    if is_file(data):
        return _from_file(data, target, reading)
    missing = np.atleast_1d(np.array(reading.get("missing", ()), dtype=object)).tolist()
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
        column_of(name, values if np.ndim(values) else [values] * rows, missing)
        for name, (_, values) in zip(names, named, strict=True)
    ]
    if not isinstance(data, Table):
        return Source(columns, has_names=has_names)
    for column in columns:
        column.units = (data.units[column.name],) if data.units.get(column.name) else ()
    logs = getattr(data, "logs", {})
    return Source(columns, left_out=data.left_out, dropped=data.dropped_rows, logs=logs)


def column_of(name: str, values: Data, missing: list[Any]) -> Column:
    """A list, an array, or a column of any library's frame."""
    is_category = str(getattr(values, "dtype", "")).lower().startswith(("categor", "enum"))
    array = np.asarray(values, dtype=object if isinstance(values, list | tuple) else None)
    if np.ma.isMaskedArray(values):
        array = np.ma.filled(values.astype(float), np.nan)
    if array.ndim != 1:
        raise ValueError(f"{name!r} must have one value for each row, not shape {array.shape}.")
    codes = set(map(str, missing))
    if array.dtype.kind == "m":
        array = array / np.timedelta64(1, "D")
    if array.dtype.kind in "iuf":
        numbers = np.where(
            np.isin(array, [float(m) for m in missing if isinstance(m, Real)]), np.nan, array
        )
        words = np.zeros(len(array), bool)
        return Column(name, numbers, words, array.copy, codes, is_category=is_category)
    cells = _labels(array, codes)
    reader = read_amount if has_units(filter(None, cells[:CELLS_SAMPLED])) else read_number
    read = {cell: cell and reader(cell, ".") for cell in set(cells)}
    stray = {cell for cell, number in read.items() if cell and not number and not is_missing(cell)}
    numbers = np.array([number.value if (number := read[cell]) else np.nan for cell in cells])
    words = np.array([cell in stray for cell in cells])
    units = tuple(sorted({number.symbol for number in read.values() if number} - {""}))
    return Column(name, numbers, words, array.copy, codes, units, is_category)


def _labels(array: np.ndarray, missing: Collection[str]) -> np.ndarray:
    no_label = {*NO_LABEL, *missing}
    cells = array.astype("M8[s]").astype(str) if array.dtype.kind == "M" else array
    texts = ["" if cell is None else str(cell).strip() for cell in cells.tolist()]
    return np.array([None if text in no_label else text for text in texts], dtype=object)


def _named_values(data: Data) -> tuple[list[tuple[str, Data]], bool]:
    """Each column's name and values, and whether the names are the user's own."""
    if isinstance(data, Table):
        return [*zip(data.feature_names, data.X.T, strict=True), (data.target_name, data.y)], True
    if isinstance(data, list | tuple) and data and isinstance(data[0], Mapping):
        data = {key: [row.get(key) for row in data] for key in {k: 0 for r in data for k in r}}
    if hasattr(data, "to_frame") and not hasattr(data, "columns"):
        data = data.to_frame(data.name or "x")
    if hasattr(data, "iloc"):
        named = [(str(name), values) for name, values in data.items()]
        if str(data.index.dtype).startswith(("datetime", "period")):
            index = str(data.index.name or "date")
            named += [] if index in dict(named) else [(index, data.index)]
        return named, not all(isinstance(name, Integral) for name in data.columns)
    if names := column_names(data):
        return list(zip(names, columns_of(data), strict=True)), True
    array = np.asanyarray(data, dtype=None if isinstance(data, np.ndarray) else object)
    if array.ndim not in (1, 2) or (array.size and np.ndim(array.flat[0])):
        raise TypeError(
            "Rows come as a file, a frame, a dictionary of columns, or an array with rows of "
            f"equal length, not as {data!r:.60}."
        )
    columns = array.T if array.ndim == 2 else array[None]
    return list(zip(name_columns(len(columns)), columns, strict=False)), False


def _from_file(file: Data, target: Any, reading: dict[str, Any]) -> Source:
    raw = read_columns(file, target, **reading)
    columns = []
    for name, column in zip(raw.names, raw.columns, strict=True):
        values, words = column.values[raw.data], column.words[raw.data]
        cells, units = partial(raw.text, name), tuple(column.symbols)
        found = Column(name, values, words, cells, raw.missing, units)
        if len(found.present):
            try:
                check_numbers(column, name, raw.data & ~column.words, raw.grid.lines)
            except ReadError as doubt:
                found.doubt = doubt
        if column.name or any(found.labels):  # a trailing separator makes a column with neither
            columns.append(found)
    name = Path(file).name if isinstance(file, str | os.PathLike) else ""
    notes = dict.fromkeys(raw.side_notes, "a note beside the table")
    return Source(columns, name, raw.has_header, raw.lines, notes, raw.skipped, raw.is_short)
