"""From a file to all of its columns, with no row dropped for a missing value."""

import re
from collections.abc import Collection, Iterable, Iterator, MutableMapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Literal

import numpy as np

from polylearn._support.arrays import Flags, Indices
from polylearn._support.printing import listed
from polylearn.datasets.reader.choice import check_numbers, position_of, shown_names
from polylearn.datasets.reader.columns import Column, read_numbers
from polylearn.datasets.reader.grid import Grid, Row, gather, too_long
from polylearn.datasets.reader.header import find_header, side_notes
from polylearn.datasets.reader.rows import find_data
from polylearn.datasets.reader.source import Source, read_bytes
from polylearn.datasets.reader.spelling import NO_LABEL, STORED, TRUTHS
from polylearn.datasets.reader.text import TextFile
from polylearn.datasets.reader.totals import find_totals
from polylearn.datasets.reader.workbook import Sheet, is_workbook, open_sheet, sheet_names

_STORED = re.compile(rf"-?\d+\.\d+{STORED}%?")


@dataclass(eq=False, repr=False)
class Columns(MutableMapping[str, np.ndarray]):
    """A dictionary of a file's columns, which also finds one by its position, or in any case.

    Numbers are floats, with NaN for a missing value. Text has ``""`` for one. True and false are
    booleans, or floats if any is missing. Asking for numbers in doubt raises a ``ReadError``.
    """

    columns: list[Column]
    grid: Grid
    data: Flags  # which of the grid's rows are data
    skipped: dict[int, str]  # what the other lines were, unless blank
    has_header: bool
    missing: Collection[str]
    as_text: bool
    is_workbook: bool
    side_notes: list[str]  # the columns beside the table that were passed over

    def __post_init__(self) -> None:
        self.names = shown_names([column.name for column in self.columns])
        self._positions = {name: position for position, name in enumerate(self.names)}
        # Each is read when it is first asked for. A trailing separator makes a blank column.
        named = zip(self.names, self.columns, strict=True)
        self._held: dict[str, np.ndarray | None] = {n: None for n, c in named if not c.is_blank}

    def __iter__(self) -> Iterator[str]:
        return iter(self._held)

    def __len__(self) -> int:
        return len(self._held)

    def __contains__(self, name: object) -> bool:
        try:
            return self._key(name) in self._held
        except KeyError:
            return False

    def __getitem__(self, name: str | int) -> np.ndarray:
        key = self._key(name)
        if (values := self._held[key]) is None:
            values = self._held[key] = self._read(self.position(key))
        return values

    def __setitem__(self, name: str, values: np.ndarray) -> None:
        self._held[name] = values

    def __delitem__(self, name: str) -> None:
        del self._held[self._key(name)]

    def __repr__(self) -> str:
        return f"Columns({len(self.lines):,} rows of {listed(list(map(repr, self)))})"

    def _key(self, name: object) -> str:
        try:
            return str(name) if name in self._held else self.names[self.position(name)]
        except ValueError as error:
            raise KeyError(str(error)) from None

    def _read(self, position: int) -> np.ndarray:
        if self.as_text:
            return self.text(position)
        column = self.columns[position]
        # A few labels that repeat, such as 2WD, 4WD and FWD, are categories and no slip.
        is_label = column.is_mixed(self.data) and 2 * len(set(column.sample)) <= len(column.sample)
        if column.is_numeric(self.data) and not is_label:
            check_numbers(column, self.names[position], self.data, self.grid.lines)
            return column.values[self.data]
        labels = self.labels(position)
        distinct = {label.casefold() for label in set(labels) - {None}}
        if not distinct:
            return np.full(len(labels), np.nan)
        if distinct <= TRUTHS.keys():
            return np.array([TRUTHS[label.casefold()] if label else np.nan for label in labels])
        return np.array([label or "" for label in labels], dtype=object)

    def position(self, name: object) -> int:
        if isinstance(name, str) and name in self._positions:
            return self._positions[name]
        return position_of(name, self.columns)

    def text(self, name: str | int) -> np.ndarray:
        """Any column as it is written, so that 007 keeps its zeros."""
        cells = self.columns[self.position(name)].cells(np.flatnonzero(self.data))
        if self.is_workbook:
            cells = [c.replace(STORED, "") if _STORED.fullmatch(c) else c for c in cells]
        return np.array(cells, dtype=object)

    def labels(self, name: str | int) -> np.ndarray:
        """Any column as text, with None for a missing value."""
        codes = {*NO_LABEL, *self.missing}
        return np.array([None if cell in codes else cell for cell in self.text(name)], dtype=object)

    @property
    def lines(self) -> Indices:
        """Where each row is in the file, counted from 1."""
        return self.grid.lines[self.data]

    @property
    def units(self) -> dict[str, str]:
        """The unit, such as %, € or km, that a column's numbers were written with."""
        named = zip(self.names, self.columns, strict=True)
        return {name: symbol for name, column in named for symbol in column.symbols if symbol}

    @property
    def is_short(self) -> Flags:
        """The rows that stop before their last number, so that any value may have shifted."""
        numeric = (
            position
            for position, column in reversed(list(enumerate(self.columns)))
            if 2 * np.count_nonzero(column.numbers) > np.count_nonzero(self.data)
        )
        return self.grid.lengths[self.data] <= next(numeric, -1)


def read_columns(
    path: Source,
    target: str | int | None = None,
    *,
    as_text: bool = False,
    decimal: Literal[".", ","] | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    header: int | bool | None = None,
    missing: Sequence[str | float] = (),
    skip_lines: Iterable[int] = (),
    totals: Literal["skip", "keep"] | None = None,
) -> Columns:
    """Read every column of a file: numbers, text, dates as text, and true or false.

    ``target`` only helps to find the sheet and the row of names. ``as_text`` is for a list such as
    a class roster: every cell stays as written, and only blank rows are skipped. The other
    arguments are those of ``read_table``.
    """
    _check_option("decimal", decimal, [".", ","])
    _check_option("totals", totals, ["skip", "keep"])
    file = _open(path, target, separator, encoding, sheet, skip_lines, as_text)
    notes = [] if as_text else side_notes(file.top, target)
    head = find_header(_left_of(notes, file.top), file.separator, header, target, as_text)
    width = notes[-1] + 1 if notes else len(head.names)
    grid = gather(file.blocks(head.start, width), max(file.last_line - head.start + 1, 0), width)
    grid.lengths = np.minimum(grid.lengths, len(head.names)) if notes else grid.lengths
    codes = {str(code).strip() for code in np.atleast_1d(np.array(missing, dtype=object))}
    columns = read_numbers(grid, head.names, file.separator, decimal, codes)

    skipped: dict[int, str]
    if as_text or not any(column.numbers.any() for column in columns):
        data, skipped = _filled_rows(grid, columns), {}
    else:
        data, skipped = find_data(grid, columns, head.above)
        skipped |= dict.fromkeys(head.subheadings, "units or descriptions")
        if totals != "keep":
            summaries = find_totals(columns, data, grid.lines, skip=totals == "skip")
            data[summaries] = False
            skipped |= dict.fromkeys(grid.lines[summaries].tolist(), "a summary of other rows")
    is_sheet, beside = isinstance(file, Sheet), [f"column {position}" for position in notes]
    return Columns(columns, grid, data, skipped, head.exists, codes, as_text, is_sheet, beside)


def list_columns(
    path: Source,
    *,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    header: int | bool | None = None,
    skip_lines: Iterable[int] = (),
) -> list[str]:
    """The names of a file's columns, in order, judged from its first rows alone."""
    file = _open(path, None, separator, encoding, sheet, skip_lines, as_text=False)
    top = _left_of(side_notes(file.top, None), file.top)
    return shown_names(find_header(top, file.separator, header, None, as_text=False).names)


def list_sheets(path: Source) -> list[str]:
    """The names of a workbook's visible sheets. A text file has none."""
    content = read_bytes(path)
    return sheet_names(content) if is_workbook(content) else []


def _left_of(notes: list[int], top: list[Row]) -> list[Row]:
    return [row._replace(cells=row.cells[: notes[0] - 1]) for row in top] if notes else top


def _filled_rows(grid: Grid, columns: list[Column]) -> Flags:
    cells = (column.cells(range(len(grid.lines))) for column in columns)
    rows = list(zip(*cells, strict=True))
    for row in np.flatnonzero(grid.lengths > len(columns)):
        raise too_long(int(grid.lines[row]), int(grid.lengths[row]), rows[row], len(columns))
    return np.array(list(map(any, rows)))


def _open(
    path: Source,
    target: object,
    separator: str | None,
    encoding: str | None,
    sheet: str | int | None,
    skip_lines: Iterable[int],
    as_text: bool,
) -> TextFile | Sheet:
    if separator is not None and (not isinstance(separator, str) or len(separator) != 1):
        raise ValueError(f"separator is one character, such as ';' or '\\t', not {separator!r}.")
    skip = set(skip_lines) if isinstance(skip_lines, Iterable) else {None}
    if not all(isinstance(line, Integral) and line > 0 for line in skip):
        raise ValueError(f"skip_lines lists lines from 1, such as [1, 2], not {skip_lines!r}.")
    content = read_bytes(path)
    if is_workbook(content):
        return open_sheet(content, sheet, target, skip, as_text)
    return TextFile(content, encoding, separator, skip, as_text)


def _check_option(name: str, value: object, choices: list[str]) -> None:
    if value is not None and value not in choices:
        raise ValueError(f"{name} is {' or '.join(map(repr, choices))}, not {value!r}.")
