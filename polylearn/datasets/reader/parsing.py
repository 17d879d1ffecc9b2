"""The numbers in each column's text, read with the decimal mark that the file bears out."""

import re
from contextlib import suppress
from functools import partial
from itertools import compress

import numpy as np

from polylearn._support.arrays import Vector
from polylearn._support.progress import progress
from polylearn.datasets.reader import spelling
from polylearn.datasets.reader.column import Column
from polylearn.datasets.reader.grid import TOP_ROWS
from polylearn.datasets.reader.source import ReadError
from polylearn.datasets.reader.spelling import NO_LABEL, OTHER_MARK, STORED, read_number

CELLS_SAMPLED = 200  # enough to tell what kind of thing a column holds
LONG_COLUMN, NEARLY_ALL = 2000, 0.9  # with this many rows and this share of words, it is text
VOTES = 21  # numbers asked for their decimal mark, where a column has both marks
OVERLOAD = 9.89e37, 9.92e37  # instruments write 9.9E37 for off the scale, and 9.91E37 for none

_AS_ONE_ROW = bytes.maketrans(b",\n", b".,")  # which NumPy reads much faster than many rows
_PIECE = re.compile(rb",(?s:.{0,50000})[^,]*")  # whole cells, few enough to stay in the cache
_NOT_A_FIGURE = re.compile(rb",(?![-+. ]*+\d)[^,]*")
_OPEN_RANGES = re.compile(r"(?: *\d+- *(?:\n|$))+")  # ages 50- and 55- are not negative
# 1,200 and 1.200 fit either mark. What is left of a column after them is its evidence.
_EITHER_WAY = r"[1-9]\d{0,2}[.,]\d{3}(?![\d.,eE])"
_BEFORE = r"^[^\d\n.,]*+"
_DOUBTFUL = re.compile(_BEFORE + _EITHER_WAY, re.MULTILINE)
_TELLING = re.compile(
    rf"{_BEFORE}(?!{_EITHER_WAY})[\d' \xa0\u202f’]*+[.,].*(?<!{STORED})(?<!{STORED}%)$",
    re.MULTILINE,
)
_SMALL_WHOLE = re.compile(r"^ *-?[1-9]\d{0,2} *$", re.MULTILINE)
_PADDED = re.compile(r"[.,]\d\d0(?![\de])")
_THREE_PLACES = re.compile(r"[.,]\d\d[1-9](?![\d.,e])")
_load = partial(np.loadtxt, delimiter=",", comments=None, encoding="utf-8")


def read_numbers(columns: list[Column], separator: str | None, decimal: str | None) -> None:
    """Fill in the numbers and words of a file's columns."""
    columns = [column for column in progress(columns, "Reading numbers") if read_plain(column)]
    marks = list(map(_proven_mark, columns))
    proven = {mark for mark in marks if mark}
    shared = decimal or (min(proven) if len(proven) == 1 else None)
    # Semicolons, a workbook's text and columns that disagree all make decimal commas likely.
    trusts_points = separator != ";" and bool(shared or (separator and not proven))
    # Where other columns have three decimals, 1,200 is only being written to match.
    tops = (column.text.split("\n", TOP_ROWS)[:TOP_ROWS] for column in compress(columns, marks))
    has_three_places = any(_THREE_PLACES.search("\n".join(top)) for top in tops)
    for column, mark in progress(list(zip(columns, marks, strict=True)), "Reading numbers"):
        read_the_rest(column, mark or shared or ".")
        if not mark and not decimal and ("." in column.text or "," in column.text):
            # A unit is typed by hand, and whoever parts cells with commas writes 6,500 km.
            usual = "." if column.has_units and separator == "," else None
            _check_mark(column, shared or usual, trusts_points, has_three_places)


def read_plain(column: Column) -> bool:
    """Read the plainly written numbers, all at once, and tell whether the rest is worth reading."""
    row = f"\n{column.text}".encode(errors="replace").translate(_AS_ONE_ROW)
    column.numbers = np.concatenate(list(map(_plain_numbers, _PIECE.findall(row))))
    column.numbers[np.isinf(column.numbers)] = np.nan
    column.words = ~column.has_number
    if column.words.mean() < 0.5:  # too few to be text, or amounts with a unit
        return True
    cells = column.text.split("\n")
    sample = cells[:: 1 + len(cells) // CELLS_SAMPLED]
    column.has_units = spelling.has_units(sample)
    # A long column is judged by the sample, so as not to read every one of its words.
    is_long = len(cells) >= LONG_COLUMN and column.words.mean() >= NEARLY_ALL
    is_text = is_long and np.mean(list(map(spelling.is_word, sample))) > NEARLY_ALL
    if column.has_units or not (is_text or _OPEN_RANGES.fullmatch(column.text)):
        return True
    is_no_label = (NO_LABEL | column.missing).__contains__
    column.words &= ~np.fromiter(map(is_no_label, map(str.strip, cells)), bool)
    return False


def _plain_numbers(piece: bytes) -> Vector:
    """The number after each comma. This only saves time: each NaN is looked at again."""
    with suppress(ValueError):
        return _load([b"0" + piece])[1:]
    with suppress(ValueError):  # there are gaps or words
        return _load([b"0" + _NOT_A_FIGURE.sub(b",nan", piece)])[1:]
    return np.full(piece.count(b","), np.nan)


def read_the_rest(column: Column, mark: str) -> None:
    """Read what is not spelled the plain way, one cell at a time."""
    numbers, read = column.numbers, spelling.read_amount if column.has_units else read_number
    numbers[column.holding(OTHER_MARK[mark])] = np.nan
    rows = np.flatnonzero(np.isnan(numbers))
    cells = column.cells(rows)
    found = {cell: read(cell, mark) for cell in progress(set(cells), "Reading numbers")}
    words = {cell for cell, number in found.items() if not (number or spelling.is_missing(cell))}
    column.words[rows] = [cell in words and cell not in column.missing for cell in cells]
    numbers[rows] = [number.value if (number := found[cell]) else np.nan for cell in cells]
    pairs = zip(rows.tolist(), map(found.get, cells), strict=True)
    symbols = {row: number.symbol for row, number in pairs if number and number.symbol}
    if "%" in symbols.values() or column.has_units:  # beside 12%, a bare 0.5 may mean 50%
        nonzero = np.flatnonzero(np.abs(numbers) > 0).tolist()
        symbols |= {row: "" for row in nonzero if row not in symbols}
    units = {symbol: row for row, symbol in reversed(symbols.items())}  # and the first row of each
    column.units = tuple(units)
    if len(units) > 1:
        first, second = map(column.quoted, sorted(units.values())[:2])
        problem = f"{column.name!r} has {first} but {second}. Write them all in one unit."
        column.doubt = ReadError(problem)
    numbers[(np.abs(numbers) > OVERLOAD[0]) & (np.abs(numbers) < OVERLOAD[1])] = np.nan
    drop_codes(column, mark)


def drop_codes(column: Column, mark: str) -> None:
    """Take out the numbers that stand for no value, however they are spelled."""
    for code in column.missing:
        if number := read_number(code, mark) or read_number(code, OTHER_MARK[mark]):
            column.numbers[column.numbers == number.value] = np.nan


def _proven_mark(column: Column) -> str | None:
    """The decimal mark of most of the first numbers that can be read in only one way."""
    read = spelling.read_amount if column.has_units else read_number
    votes: list[str] = []
    if written := [mark for mark in OTHER_MARK if mark in column.text]:
        for match in _TELLING.finditer(column.text):
            fitting = [mark for mark in OTHER_MARK if read(match[0], mark)]
            if len(fitting) == 2:  # in 3.5e-1 either is read, and the one written is the mark
                fitting = [mark for mark in fitting if mark in match[0]]
            votes += fitting
            if len(votes) >= (VOTES if len(written) == 2 else 1):
                break
    return max(OTHER_MARK, key=votes.count) if votes else None


def _check_mark(
    column: Column, shared: str | None, trusts_points: bool, has_three_places: bool
) -> None:
    """Doubt a number such as 1,200 or 1.200, unless something in the file says which it is.

    ``shared`` is the decimal mark of the other columns.
    """
    text = column.text
    if not (match := _DOUBTFUL.search(text)):
        return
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
    if not is_settled and column.has_number.any():
        row = text.count("\n", 0, match.start())
        column.doubt = ReadError(
            f"{column.name!r} has {column.quoted(row)}, and nothing in the file says whether that "
            "mark is decimal or parts the thousands.",
            "Pass decimal='.' if one and a half is written 1.5, or decimal=',' if it is 1,5.",
            "decimal",
            [".", ","],
        )
