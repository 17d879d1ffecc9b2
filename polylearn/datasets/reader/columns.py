"""The numbers in each column, read with the decimal mark that the file bears out."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from polylearn._support.arrays import Flags, Indices, Vector
from polylearn._support.progress import progress
from polylearn.datasets.reader.cells import Cells
from polylearn.datasets.reader.grid import BLOCK_CELLS, TOP_ROWS, Grid
from polylearn.datasets.reader.spelling import (
    OTHER_MARK,
    STORED,
    Number,
    is_missing,
    is_word,
    read_number,
)
from polylearn.datasets.reader.units import has_units, read_amount

CELLS_SAMPLED = 200  # enough to tell what kind of thing a column holds

# 1,200 and 1.200 fit either mark. What is left of a column after them is its evidence.
_EITHER_WAY = r"[1-9]\d{0,2}[.,]\d{3}(?![\d.,eE])"
_BEFORE = r"^[^\d\n.,]*+"
_DOUBTFUL = re.compile(_BEFORE + _EITHER_WAY, re.MULTILINE)
_TELLING = re.compile(
    rf"{_BEFORE}(?!{_EITHER_WAY})[\d' \xa0\u202f’]*+[.,].*(?<!{STORED})(?<!{STORED}%)$",
    re.MULTILINE,
)
_SMALL_WHOLE = re.compile(r"^ *-?[1-9]\d{0,2} *$", re.MULTILINE)
_OPEN_RANGE = re.compile(r"\d+-")
_PADDED = re.compile(r"[.,]\d\d0(?![\de])")
_THREE_PLACES = re.compile(r"[.,]\d\d[1-9](?![\d.,e])")


@dataclass
class Column:
    name: str
    table: Cells
    position: int
    values: Vector  # NaN where a cell has no number
    words: Flags  # where a cell has neither a number nor a sign that it is missing
    symbols: dict[str, int] = field(default_factory=dict)  # %, € or km, and a row that has it
    doubt: int | None = None  # a row whose number depends on a mark that nothing settles

    @cached_property
    def numbers(self) -> Flags:
        return ~np.isnan(self.values)

    @cached_property
    def sample(self) -> list[str]:
        height = len(self.values)
        return self.cells(np.arange(0, height, 1 + height // CELLS_SAMPLED))

    @cached_property
    def has_units(self) -> bool:
        return bool(self.words.any()) and has_units(self.sample)

    @property
    def read(self) -> Callable[[str, str], Number | None]:
        """The way to read one of its cells, given the decimal mark."""
        return read_amount if self.has_units else read_number

    @property
    def is_blank(self) -> bool:
        return not (self.name or self.top.strip() or self.text.strip())

    def is_numeric(self, rows: Flags) -> bool:
        numbers, words = np.count_nonzero(self.numbers & rows), np.count_nonzero(self.words & rows)
        return bool(numbers and numbers >= words)

    def is_mixed(self, rows: Flags) -> bool:
        """Whether its numbers have units, but not all the same one, or words among them."""
        return self.has_units and (len(self.symbols) > 1 or bool((self.words & rows).any()))

    def cells(self, rows: Sequence[int] | Indices) -> list[str]:
        return list(map(str.strip, self._cut(rows).split("\n"))) if len(rows) else []

    @cached_property
    def top(self) -> str:
        """The first rows, with a cell to a line. They spare most columns from being cut out."""
        return self._cut(np.arange(min(len(self.values), TOP_ROWS)))

    @cached_property
    def text(self) -> str:
        """All of the rows, with a cell to a line."""
        return self._cut(np.arange(len(self.values)))

    def _cut(self, rows: Sequence[int] | Indices) -> str:
        cells = np.asarray(rows) * self.table.ends.shape[1] + self.position
        starts = range(0, len(cells), BLOCK_CELLS)
        return "\n".join(self.table.text(cells[i : i + BLOCK_CELLS]) for i in starts)

    def has(self, character: str) -> bool:
        return character in self.top or bool(self.holding(character).any())

    def holding(self, character: str) -> Flags:
        return self.table.holding(character)[:, self.position]

    def matches(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """The lines that match, in order."""
        yield from pattern.finditer(self.top)
        yield from pattern.finditer(self.text, len(self.top) + 1)


def read_numbers(
    grid: Grid,
    names: list[str],
    separator: str | None,
    decimal: str | None,
    missing: Collection[str],
) -> list[Column]:
    columns = [
        Column(name, grid.cells, position, plain, np.isnan(plain))
        for position, (name, plain) in enumerate(zip(names, grid.plain, strict=False))
    ]
    is_text = list(map(_is_plainly_text, columns))
    marks = [None if is_text[i] else _proven_mark(column) for i, column in enumerate(columns)]
    proven = {mark for mark in marks if mark}
    shared = decimal or (min(proven) if len(proven) == 1 else None)
    # Semicolons, a workbook's text and columns that disagree all make decimal commas likely.
    trusts_points = separator != ";" and bool(shared or (separator and not proven))
    # Where other columns have three decimals, 1,200 is only being written to match.
    samples = (column.top for mark, column in zip(marks, columns, strict=True) if mark)
    has_three_places = any(map(_THREE_PLACES.search, samples))
    for i, column in enumerate(progress(columns, "Reading numbers")):
        if is_text[i]:
            rows = grid.cells.may_be_blank(i)
            column.words[rows] &= np.fromiter(column.cells(rows), bool)
            continue
        _read(column, marks[i] or shared or ".", missing)
        if not marks[i] and not decimal and (column.has(".") or column.has(",")):
            # A unit is typed by hand, and whoever parts cells with commas writes 6,500 km.
            usual = "." if column.has_units and separator == "," else None
            column.doubt = _doubt(column.text, shared or usual, trusts_points, has_three_places)
    return columns


def _is_plainly_text(column: Column) -> bool:
    """Whether a long column is all words, judged by a sample, so as not to read every one."""
    if all(map(_OPEN_RANGE.fullmatch, column.sample)):  # ages 50- and 55- are not negative
        return True
    if len(column.values) < 2000 or column.words.mean() < 0.9:
        return False
    return not column.has_units and sum(map(is_word, column.sample)) > 0.9 * len(column.sample)


def _proven_mark(column: Column) -> str | None:
    """The decimal mark of most of the first numbers that can be read in only one way."""
    votes: list[str] = []
    if written := [mark for mark in OTHER_MARK if column.has(mark)]:
        for match in column.matches(_TELLING):
            fitting = [mark for mark in OTHER_MARK if column.read(match[0], mark)]
            if len(fitting) == 2:  # in 3.5e-1 either is read, and the one written is the mark
                fitting = [mark for mark in fitting if mark in match[0]]
            votes += fitting
            if len(votes) >= (21 if len(written) == 2 else 1):
                break
    return max(OTHER_MARK, key=votes.count) if votes else None


def _doubt(
    text: str, shared: str | None, trusts_points: bool, has_three_places: bool
) -> int | None:
    """The first row such as 1,200 or 1.200, unless something in the file says which it is.

    ``shared`` is the decimal mark of the other columns.
    """
    match = _DOUBTFUL.search(text)
    if not match:
        return None
    written = "," if "," in text else "."
    if shared == OTHER_MARK[written]:  # so it parts the thousands
        is_settled = trusts_points or shared == ","
    elif shared == "." and trusts_points:
        is_settled = True
    elif _PADDED.search(text) and _SMALL_WHOLE.search(text):
        is_settled = False  # what pads 1.2 with zeros would pad the 850 beside it
    elif written == "." and trusts_points:
        is_settled = True
    else:  # a third decimal that is always 0 is more like round thousands
        is_settled = bool(shared and (has_three_places or _THREE_PLACES.search(text)))
    return None if is_settled else text.count("\n", 0, match.start())


def _read(column: Column, mark: str, missing: Collection[str]) -> None:
    """Fill in what is not spelled the plain way."""
    column.values[column.holding(OTHER_MARK[mark])] = np.nan
    rows = np.flatnonzero(np.isnan(column.values))
    cells = column.cells(rows)
    distinct = dict(zip(reversed(cells), rows[::-1].tolist(), strict=True))
    values, words, bare = {}, set(), set()
    for cell, row in progress(distinct.items(), "Reading numbers"):
        if number := column.read(cell, mark):
            values[cell] = number.value
            if number.symbol:
                column.symbols[number.symbol] = row
            else:
                bare.add(cell)
        elif not is_missing(cell) and cell not in missing:
            words.add(cell)
    column.values[rows] = [values.get(cell, np.nan) for cell in cells]
    if "%" in column.symbols or column.has_units:  # beside 12%, a bare 0.5 may mean 50%
        is_bare = np.abs(column.values) > 0
        is_bare[rows] &= [cell in bare for cell in cells]
        if is_bare.any():
            column.symbols[""] = int(is_bare.argmax())
    column.words[:] = False
    column.words[rows] = [cell in words for cell in cells]
    # Lab instruments write 9.9E37 for a reading off the scale, and 9.91E37 for none.
    huge = np.flatnonzero((column.values > 9.89e37) | (column.values < -9.89e37))
    column.values[huge[np.abs(column.values[huge]) < 9.92e37]] = np.nan
    for code in missing:
        if number := read_number(code, mark) or read_number(code, OTHER_MARK[mark]):
            column.values[column.values == number.value] = np.nan
