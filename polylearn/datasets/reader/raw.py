"""From a file to all of its columns, with no row dropped for a missing value."""

from collections import UserDict
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, Literal

import numpy as np

from polylearn._support.checks import several
from polylearn._support.printing import listed
from polylearn.datasets.reader.column import Column, Source, shown_names
from polylearn.datasets.reader.grid import gather
from polylearn.datasets.reader.header import Header, find_header, side_notes
from polylearn.datasets.reader.parsing import read_numbers
from polylearn.datasets.reader.rows import filled_rows, find_data, find_totals
from polylearn.datasets.reader.source import File, ReadError, read_bytes
from polylearn.datasets.reader.text import TextFile, decoded
from polylearn.datasets.reader.workbook import Sheet, is_workbook, open_sheet


class Columns(UserDict[str, Any]):
    """A dictionary of a file's columns, which also finds one by its position, or in any case.

    Numbers are floats, with NaN for a missing value. Text has ``""`` for one. True and false are
    booleans, or floats if any is missing. Asking for numbers in doubt raises a ``ReadError``.

    ``lines`` says where each row is in the file, and ``skipped`` what the other lines were.
    ``is_short`` marks the rows that stop before their last number, so that any value may have
    shifted. ``units`` has the unit, such as %, € or km, that a column's numbers were written with.
    """

    def __init__(self, source: Source, as_text: bool) -> None:
        self.source, self.names, self.lines = source, source.names, np.asarray(source.lines)
        self.skipped, self.is_short = source.skipped, source.is_short
        self.units = {c.name: unit for c in source.columns for unit in c.units if unit}
        self._read = Column.read_cells if as_text else Column.values
        # Each is read when it is first asked for.
        self.data = {column.name: column for column in source.columns if not column.is_blank}

    def __contains__(self, name: object) -> bool:
        try:
            return self._key(name) in self.data
        except KeyError:
            return False

    def __getitem__(self, name: str | int) -> Any:
        key = self._key(name)
        if isinstance(self.data[key], Column):
            self.data[key] = self._read(self.data[key])
        return self.data[key]

    def __delitem__(self, name: str) -> None:
        del self.data[self._key(name)]

    def __repr__(self) -> str:
        return f"Columns({len(self.lines):,} rows of {listed(list(map(repr, self)))})"

    def _key(self, name: object) -> str:
        try:
            return str(name) if name in self.data else self.source[name].name
        except ValueError as error:
            raise KeyError(str(error)) from None

    def text(self, name: str | int) -> np.ndarray:
        """Any column as it is written, so that 007 keeps its zeros."""
        return self.source[name].read_cells()

    def labels(self, name: str | int) -> np.ndarray:
        """Any column as text, with None for a missing value."""
        return self.source[name].labels.copy()


def read_columns(
    path: File,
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
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal is '.' or ',', not {decimal!r}.")
    if totals not in (None, "skip", "keep"):
        raise ValueError(f"totals is 'skip' or 'keep', not {totals!r}.")
    file, head, notes = _open(path, target, as_text, separator, encoding, sheet, header, skip_lines)
    width = notes[-1] + 1 if notes else len(head.names)
    lines, lengths, texts = gather(file.blocks(head.start, width), file.last_line, width)
    lengths = np.minimum(lengths, len(head.names)) if notes else lengths
    codes = {str(code).strip() for code in several(missing)}
    columns = [
        Column(shown, codes, text, lines=lines, has_name=bool(name))
        for name, shown, text in zip(head.names, shown_names(head.names), texts, strict=False)
    ]
    read_numbers(columns, file.separator, decimal)

    skipped: dict[int, str] = {}
    if as_text or not any(column.has_number.any() for column in columns):
        data = filled_rows(columns, lines, lengths)
    else:
        above = [row for row in file.top if row.line < head.start]
        data, skipped = find_data(columns, lines, lengths, above)
        skipped |= dict.fromkeys(head.subheadings, "units or descriptions")
        if totals != "keep":
            summaries = find_totals(columns, data, lines, skip=totals == "skip")
            data[summaries] = False
            skipped |= dict.fromkeys(lines[summaries].tolist(), "a summary of other rows")
    if not data.any():
        raise ReadError("The file has no rows of data.")

    if not data.all():
        lines = lines[data]
        columns = [column.only(data, lines) for column in columns]
    while columns[-1].is_blank:  # so that position -1 is the last with something in it
        columns.pop()
    beside = {f"column {position}": "a note beside the table" for position in notes}
    numeric = [p for p, column in enumerate(columns) if column.has_number.mean() > 0.5]
    is_short = lengths[data] <= max(numeric, default=-1)
    return Columns(Source(columns, "", any(head.names), lines, beside, skipped, is_short), as_text)


def list_columns(path: File, **reading: Any) -> list[str]:
    """The names of a file's columns, in order, judged from its first rows alone.

    It takes ``separator``, ``encoding``, ``sheet``, ``header`` and ``skip_lines``.
    """
    _, head, _ = _open(path, target=None, as_text=False, **reading)
    return shown_names(head.names)


def _open(
    path: File,
    target: object,
    as_text: bool,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    header: int | bool | None = None,
    skip_lines: Iterable[int] = (),
) -> tuple[TextFile | Sheet, Header, list[int]]:
    """A file's rows, its header, and the columns of any notes beside the table."""
    if separator is not None and (not isinstance(separator, str) or len(separator) != 1):
        raise ValueError(f"separator is one character, such as ';' or '\\t', not {separator!r}.")
    skip = set(skip_lines) if isinstance(skip_lines, Iterable) else {None}
    if not all(isinstance(line, Integral) and line > 0 for line in skip):
        raise ValueError(f"skip_lines lists lines from 1, such as [1, 2], not {skip_lines!r}.")
    content = read_bytes(path)
    file: TextFile | Sheet
    if is_workbook(content):
        file = open_sheet(content, sheet, target, skip, as_text)
    else:
        file = TextFile(decoded(content, encoding, skip), separator, as_text)
    if notes := [] if as_text else side_notes(file.top, target):
        file.top = [row._replace(cells=row.cells[: notes[0] - 1]) for row in file.top]
    return file, find_header(file.top, file.separator, header, target, as_text), notes
