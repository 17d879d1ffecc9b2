"""The numbers in each column, read with the decimal mark that the file bears out."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import numpy as np

from polylearn.arrays import Vector
from polylearn.datasets.reader.grid import Grid, Integers, Mask, plain_numbers, whole_lines
from polylearn.datasets.reader.spelling import OTHER_MARK, STORED, is_missing, is_word, read_number
from polylearn.progress import progress

# 1,200 and 1.200 fit either mark. What is left of a column after them is its evidence.
_EITHER_WAY = r"[1-9]\d{0,2}[.,]\d{3}(?![\d.,eE])"
_BEFORE = r"^[^\d\n.,]*+"
_DOUBTFUL = re.compile(_BEFORE + _EITHER_WAY, re.MULTILINE)
_TELLING = re.compile(
    rf"{_BEFORE}(?!{_EITHER_WAY})[\d' \xa0\u202f’]*+[.,].*(?<!{STORED})$", re.MULTILINE
)
_SWAP_MARKS = str.maketrans(".,", ",.")


@dataclass
class Column:
    name: str
    text: str  # a cell to a line
    values: Vector  # NaN where a cell has no number
    words: Mask  # where a cell has neither a number nor a sign that it is missing
    symbols: dict[str, int] = field(default_factory=dict)  # % or €, and a row that has it
    doubt: int | None = None  # a row whose number depends on a mark that nothing settles

    @property
    def numbers(self) -> Mask:
        return ~np.isnan(self.values)

    def is_numeric(self, rows: Mask) -> bool:
        return bool((self.numbers & rows).sum() >= max((self.words & rows).sum(), 1))

    def cells(self, rows: Iterable[int] | Integers) -> list[str]:
        cells = self.text.split("\n")
        return [cells[row].strip() for row in rows]

    def labels(self, missing: Collection[str]) -> np.ndarray:
        """Each cell as a label, which is empty where the cell says that it has no value."""
        cells = self.cells(range(len(self.values)))
        absent = {cell for cell in set(cells) if is_missing(cell) or cell in missing}
        return np.array(["" if cell in absent else cell for cell in cells], dtype=object)


def read_columns(
    grid: Grid,
    names: list[str],
    separator: str | None,
    decimal: str | None,
    missing: Collection[str],
) -> list[Column]:
    is_text = [_is_plainly_text(*both) for both in zip(grid.texts, grid.plain, strict=True)]
    marks = [None if is_text[i] else _proven_mark(text) for i, text in enumerate(grid.texts)]
    proven = set(marks) - {None}
    shared = decimal or (proven.pop() if len(proven) == 1 else None)
    columns = []
    for i, name in enumerate(progress(names, "Reading numbers")):
        column = Column(name, grid.texts[i], grid.plain[i], np.isnan(grid.plain[i]))
        if is_text[i]:
            column.words &= np.array([bool(cell.strip()) for cell in column.text.split("\n")])
        else:
            _read(column, marks[i] or shared or ".", missing)
            if not marks[i] and not decimal:
                column.doubt = _doubt(column.text, shared, separator, is_split=len(proven) > 1)
        columns.append(column)
    return columns


def _is_plainly_text(text: str, plain: Vector) -> bool:
    """Whether a long column is all words, judged by a sample, so as not to read every one."""
    if len(plain) < 2000 or np.isnan(plain).mean() < 0.9:
        return False
    sample = text.split("\n")[:: len(plain) // 500]
    return sum(map(is_word, sample)) > 0.9 * len(sample)


def _proven_mark(text: str) -> str | None:
    """The decimal mark of most of the first numbers that can be read in only one way."""
    votes: list[str] = []
    if "." in text or "," in text:
        enough = 21 if "." in text and "," in text else 1
        for match in _TELLING.finditer(text):
            fitting = [mark for mark in OTHER_MARK if read_number(match[0], mark)]
            if len(fitting) == 2:  # in 3.5e-1 either is read, and the one written is the mark
                fitting = [mark for mark in fitting if mark in match[0]]
            votes += fitting
            if len(votes) >= enough:
                break
    return max(OTHER_MARK, key=votes.count) if votes else None


def _doubt(text: str, shared: str | None, separator: str | None, is_split: bool) -> int | None:
    """The first row such as 1,200 or 1.200, unless something in the file says which it is."""
    if separator == ";" and shared == "." and "," in text:
        shared = None  # semicolons speak for decimal commas, against the other columns
    if shared or not ("." in text or "," in text):
        return None
    # A point is a decimal point, except where decimal commas are likely, in a workbook's text,
    # or where 1.200 stands beside 850: what pads one number with zeros would pad the other.
    is_suspect = separator in (";", None) or is_split or "," in text
    if not is_suspect and "0\n" in text + "\n" and re.search(r"(?m)^ *-?\d{1,3} *$", text):
        is_suspect = bool(re.search(r"(?m)\.\d\d0$", text))
    match = _DOUBTFUL.search(text) if is_suspect else None
    return text.count("\n", 0, match.start()) if match else None


def _read(column: Column, mark: str, missing: Collection[str]) -> None:
    """Fill in what is not spelled the plain way."""
    if mark == "," and ("," in column.text or "." in column.text):
        pieces = (piece.translate(_SWAP_MARKS) for piece in whole_lines(column.text + "\n"))
        column.values = np.concatenate([plain_numbers(p.split("\n")[:-1]) for p in pieces])
    rows = np.flatnonzero(np.isnan(column.values))
    cells = column.cells(rows.tolist()) if len(rows) else []
    distinct = dict(zip(reversed(cells), rows[::-1].tolist(), strict=True))
    values, words = {}, set()
    for cell, row in progress(distinct.items(), "Reading numbers"):
        if number := read_number(cell, mark):
            values[cell] = number.value
            if number.symbol:
                column.symbols[number.symbol] = row
        elif not is_missing(cell) and cell not in missing:
            words.add(cell)
    if "%" in column.symbols and len(bare := np.flatnonzero(np.abs(column.values) > 0)):
        column.symbols[""] = int(bare[0])  # beside 12%, a bare 0.5 may mean 50%
    column.values[rows] = [values.get(cell, np.nan) for cell in cells]
    column.words[:] = False
    column.words[rows] = [cell in words for cell in cells]
    for code in missing:
        if number := read_number(code, mark) or read_number(code, OTHER_MARK[mark]):
            column.values[column.values == number.value] = np.nan
