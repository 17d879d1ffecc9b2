"""Rows of cells from a text file, cut at the separator that the file bears out."""

import csv
import io
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, count, islice, takewhile

import numpy as np

from polylearn.datasets.reader.aligned import Aligned, words_of
from polylearn.datasets.reader.grid import BLOCK_CELLS, TOP_ROWS, Block, Row, block_of
from polylearn.datasets.reader.source import ReadError
from polylearn.datasets.reader.spelling import is_number

# A table has too few letters to tell one code page from another, so Windows' Western one stands
# for them all. Digits and separators are the same in each.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
STRAYS = "\0\ufeff\x1a"  # padding, byte order marks, and the end of a file in DOS
SEPARATORS = "\t;|, "  # the first wins a tie
ROW_END = "\0"  # being one of the strays, it is in no cell
_LINE, _DIGIT = re.compile(r".*\n"), re.compile(r"\d")
_parse = partial(csv.reader, skipinitialspace=True)


def decoded(content: bytes, encoding: str | None, skip: Collection[int]) -> str:
    """A file's text. Each line ends in a line feed, and those to ``skip`` are blank."""
    import chardet  # only now, as it is slow to load

    # Given the length as its limit, chardet would copy the content.
    detect = partial(chardet.detect, max_bytes=sys.maxsize, include_encodings=ENCODINGS)
    found = encoding or detect(content)["encoding"]
    try:
        text = io.TextIOWrapper(io.BytesIO(content), found or "").read()
    except (UnicodeError, LookupError):
        raise ReadError(
            f"The file cannot be read as {encoding or 'plain'} text.",
            "Save it as CSV or XLSX, or name its encoding, as in encoding='cp1252'.",
            "encoding",
        ) from None
    for stray in STRAYS:
        text = text.replace(stray, "")
    if skip:
        text = "\n".join("" if i in skip else line for i, line in enumerate(text.split("\n"), 1))
    return text if text.endswith("\n") else text + "\n"


class TextFile:
    def __init__(self, text: str, separator: str | None, as_text: bool) -> None:
        self._text, self.last_line = text, text.count("\n")
        top = _LINE.findall(self._lines(0, TOP_ROWS))
        self.separator = separator or _find_separator(top, as_text)
        self._aligned = Aligned(top) if self.separator == " " else None
        rows = takewhile(lambda row: row.line <= TOP_ROWS, self._rows(0, 1))
        self.top = [Row(line, cells, top[line - 1][0] == '"') for line, cells, _ in rows]

    def blocks(self, start: int, width: int) -> Iterator[Block]:
        """The rows from line ``start`` on."""
        offset, height = len(self._lines(0, start - 1)), BLOCK_CELLS // width + 1
        while piece := self._lines(offset, height):
            lines = start + np.arange(min(height, self.last_line + 1 - start))
            if cells := self._regular_cells(piece, len(lines), width):
                yield lines, np.full(len(lines), width), cells
                start += len(lines)
            else:
                # A quoted cell may run on past the piece, so this counts rows and not lines.
                rows = list(islice(self._rows(offset, start), height))
                yield block_of(rows, width)
                end = rows[-1].line + 1 + "".join(rows[-1].cells).count("\n")
                piece, start = self._lines(offset, end - start), end
            offset += len(piece)

    def _lines(self, offset: int, most: int) -> str:
        """The next lines, from this character on."""
        return next(re.compile(rf"(?:.*+\n){{0,{most}}}").finditer(self._text, offset))[0]

    def _regular_cells(self, piece: str, height: int, width: int) -> list[str]:
        """The cells of lines that each hold one full row, or none. This only saves time."""
        # The lines are cut as one, with a cell of its own to mark the end of each.
        line, cells = piece.replace("\n", self.separator + ROW_END + self.separator), []
        if self._aligned:
            cells = words_of(line) if self._aligned.takes_as_they_come(width) else []
        elif '"' not in line:
            cells = line.split(self.separator)
        else:
            with suppress(csv.Error):
                cells = next(_parse([line], delimiter=self.separator))
        if cells[width :: width + 1] != [ROW_END] * height:
            return []
        del cells[width :: width + 1]
        return cells[: height * width]

    def _rows(self, offset: int, start: int) -> Iterator[Row]:
        """The rows from line ``start``, which begins at this character."""
        lines = (match[0] for match in _LINE.finditer(self._text, offset))
        if self._aligned:
            yield from map(Row, count(start), map(self._aligned.cut, lines))
            return
        reader = _parse(lines, delimiter=self.separator)
        line = start
        try:
            for cells in reader:
                if start + reader.line_num > line + 1 and self._swallows_rows(cells):
                    raise csv.Error
                yield Row(line, cells)
                line = start + reader.line_num
        except csv.Error:
            raise ReadError(
                f'Line {line} opens a quote (") that runs on, or has a cell far too long.',
                f"Mend it, or pass skip_lines=[{line}].",
                "skip_lines",
                [line],
            ) from None

    def _swallows_rows(self, cells: list[str]) -> bool:
        """Whether a cell of several lines holds what looks like a row of the table."""
        hidden = (line.split(self.separator) for cell in cells for line in cell.split("\n")[1:])
        return any(len(row) >= max(len(cells), 2) and any(map(is_number, row)) for row in hidden)


def _find_separator(lines: list[str], as_text: bool) -> str:
    """The separator that cuts out the most numbers and leaves the fewest buried in text.

    Counting fields, as dialect sniffers do, cannot tell 1,5;2,5 from three values.
    """
    if lines and (hint := re.match(r'"?sep=(.)', lines[0], re.IGNORECASE)):  # meant for Excel
        return hint[1]
    figures = [line for line in filter(_DIGIT.search, lines) if line[0] != "#"][-50:]
    if as_text or not figures:
        return max(",\t;|", key=lambda separator: _rows_alike(lines, separator))

    def score(separator: str) -> int:
        rows = (row for line in figures for row in _parse([line[:1000]], delimiter=separator))
        return sum(_worth(cell.strip()) for cell in chain(*rows) if _DIGIT.search(cell))

    present = [s for s in SEPARATORS if s in "".join(figures)] or [","]
    best = max(present, key=score) if len(present) > 1 else present[0]
    # Tabs that were typed to line things up vary in number, while the values do not.
    tabbed = [line for line in figures if "\t" in line]
    tabs, words = {line.count("\t") for line in tabbed}, {len(line.split()) for line in tabbed}
    return " " if best == "\t" and len(tabs) > 1 and len(words) == 1 else best


def _rows_alike(lines: list[str], separator: str) -> tuple[int, int]:
    """The most lines that are cut into one number of cells, and that number."""
    rows = (row for line in lines for row in _parse([line[:1000]], delimiter=separator))
    widths = Counter(map(len, rows))
    return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))


def _worth(cell: str) -> int:
    """One for a number, less two for each number that another separator would cut out."""
    if is_number(cell) and not cell.endswith(","):
        return 1
    pieces = cell.split() if all(map(is_number, cell.split())) else re.split(r"[\t;|,]", cell)
    return -2 * sum(map(is_number, pieces))
