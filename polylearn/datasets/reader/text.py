"""Rows of cells from a text file."""

import csv
import io
import sys
from collections.abc import Collection, Iterator
from itertools import count, islice, takewhile

import numpy as np

from polylearn._support.progress import progress
from polylearn.datasets.reader.aligned import Aligned
from polylearn.datasets.reader.cells import LINE_END, Cells, from_regular_lines, from_words
from polylearn.datasets.reader.error import ReadError
from polylearn.datasets.reader.grid import BLOCK_CELLS, TOP_ROWS, Block, Row, block_of
from polylearn.datasets.reader.separator import find_separator, parse
from polylearn.datasets.reader.spelling import is_number

# A table has too few letters to tell one code page from another, so Windows' Western one stands
# for them all. Digits and separators are the same in each.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


class TextFile:
    def __init__(
        self,
        content: bytes,
        encoding: str | None,
        separator: str | None,
        skip: Collection[int],
        as_text: bool,
    ) -> None:
        text = _decode(content, encoding)
        text = (text.replace("\0", "") if "\0" in text else text).strip("\ufeff\x1a")
        text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
        if skip:
            lines = enumerate(text.split("\n"), 1)
            text = "\n".join("" if number in skip else line for number, line in lines)
        self._text = text if text.endswith("\n") else text + "\n"
        top = list(islice(self._lines(), TOP_ROWS))
        self.separator = separator or find_separator(top, as_text)
        self._aligned = Aligned(top) if self.separator == " " else None
        rows = takewhile(lambda row: row.line <= len(top), self._rows(self._lines(), 1))
        self.top = [Row(line, cells, top[line - 1][0] == '"') for line, cells, _ in rows]

    @property
    def last_line(self) -> int:
        # This is three times as fast as str.count.
        parts = (self._text[i : i + 2**16].encode() for i in range(0, len(self._text), 2**16))
        return sum(int(np.count_nonzero(np.frombuffer(p, np.uint8) == LINE_END)) for p in parts)

    def blocks(self, start: int, width: int) -> Iterator[Block]:
        """The rows from line ``start`` on."""
        size = 8 * BLOCK_CELLS  # a cell takes about eight characters
        place = self._after(0, start - 1)
        for end in progress(range(size, len(self._text) + size, size), "Reading"):
            piece = self._piece(place, end)
            if not piece:  # the rows before it ran on this far
                continue
            if cells := self._regular_cells(piece, width):
                height = len(cells.ends)
                yield Block(start + np.arange(height), np.full(height, width), cells)
                place += len(piece)
            else:
                # A quoted cell may run on past the piece, so this counts rows and not lines.
                rows = list(islice(self._rows(self._lines(place), start), piece.count("\n")))
                yield block_of(rows, width)
                height = rows[-1].line + 1 + "".join(rows[-1].cells).count("\n") - start
                place = self._after(place, height)
            start += height

    def _piece(self, place: int, end: int) -> str:
        """The text from ``place`` to the first line end at or after ``end``."""
        return self._text[place : self._text.find("\n", end) + 1 or None]

    def _lines(self, place: int = 0) -> Iterator[str]:
        """The lines from ``place`` on, with their ends, and without a copy of the whole text."""
        while piece := self._piece(place, place + 2**14):
            yield from io.StringIO(piece)
            place += len(piece)

    def _after(self, place: int, lines: int) -> int:
        return place + sum(map(len, islice(self._lines(place), lines)))

    def _rows(self, lines: Iterator[str], start: int) -> Iterator[Row]:
        if self._aligned:
            yield from map(Row, count(start), map(self._aligned.cut, lines))
            return
        reader = parse(lines, self.separator)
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

    def _regular_cells(self, piece: str, width: int) -> Cells | None:
        """The cells of lines that each hold one full row, cut without a loop over the rows."""
        if not self._aligned:
            return from_regular_lines(piece, self.separator, width)
        is_plain = piece.isascii() and not any(c in piece for c in '"([\t')
        if is_plain and self._aligned.takes_as_they_come(width):
            return from_words(piece, width)
        return None


def _decode(content: bytes, encoding: str | None) -> str:
    import chardet

    try:
        found = chardet.detect(content, max_bytes=sys.maxsize, include_encodings=ENCODINGS)
        return content.decode(encoding or found["encoding"] or "")
    except (UnicodeError, LookupError):
        raise ReadError(
            f"The file cannot be read as {encoding or 'plain'} text. Save it as CSV or XLSX.",
            "Or name its encoding, as in encoding='utf-8' or encoding='cp1252'.",
            "encoding",
        ) from None
