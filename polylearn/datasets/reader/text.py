"""Rows of cells from a text file."""

import csv
import io
from collections.abc import Collection, Iterator
from itertools import chain, count, islice, takewhile

import numpy as np

from polylearn._support.progress import progress
from polylearn.datasets.reader.aligned import Aligned
from polylearn.datasets.reader.cells import Cells, from_regular_lines, from_words
from polylearn.datasets.reader.error import ReadError
from polylearn.datasets.reader.grid import BLOCK_CELLS, TOP_ROWS, Block, Row, block_of
from polylearn.datasets.reader.lines import Lines
from polylearn.datasets.reader.separator import find_separator, parse
from polylearn.datasets.reader.spelling import is_number


class TextFile:
    def __init__(
        self,
        content: bytes,
        encoding: str | None,
        separator: str | None,
        skip: Collection[int],
        as_text: bool,
    ) -> None:
        self._lines, self._size = Lines(content, encoding, skip), len(content)
        self.last_line = self._lines.count
        self._lines.go_to(1)
        top = list(islice(self._lines.pieces(), TOP_ROWS))
        self.separator = separator or find_separator(top, as_text)
        self._aligned = Aligned(top) if self.separator == " " else None
        rows = self._rows(chain(top, self._lines.pieces()), 1)
        rows = takewhile(lambda row: row.line <= len(top), rows)
        self.top = [Row(line, cells, top[line - 1][0] == '"') for line, cells, _ in rows]

    def blocks(self, start: int, width: int) -> Iterator[Block]:
        """The rows from line ``start`` on."""
        size = 8 * BLOCK_CELLS  # a cell takes about eight characters
        self._lines.go_to(start)
        for piece in progress(self._lines.pieces(size), "Reading", self._size // size + 1):
            if cells := self._regular_cells(piece, width):
                height = len(cells.ends)
                yield Block(start + np.arange(height), np.full(height, width), cells)
            else:
                # A quoted cell may run on past the piece, so this counts rows and not lines.
                lines = chain(io.StringIO(piece), self._lines.pieces())
                rows = list(islice(self._rows(lines, start), piece.count("\n")))
                yield block_of(rows, width)
                height = rows[-1].line + 1 + "".join(rows[-1].cells).count("\n") - start
            start += height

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
