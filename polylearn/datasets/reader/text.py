"""Rows of cells from a text file."""

import csv
import io
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, count, islice, takewhile

import numpy as np

from polylearn.datasets.reader.aligned import line_cutter
from polylearn.datasets.reader.grid import BLOCK_ROWS, TOP_ROWS, Block, Row, block_of, whole_lines
from polylearn.datasets.reader.separator import find_separator, parse
from polylearn.datasets.reader.source import check_cells
from polylearn.datasets.reader.spelling import is_number
from polylearn.progress import progress

# A table has too few letters to tell one code page from another, so Windows' Western one stands
# for them all. Digits and separators are the same in each.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


class TextFile:
    def __init__(
        self, content: bytes, encoding: str | None, separator: str | None, skip: Collection[int]
    ) -> None:
        self._text = _decode(content, encoding).replace("\0", "").strip("\ufeff\x1a")
        if "\r" in self._text:
            self._text = self._text.replace("\r\n", "\n").replace("\r", "\n")
        self._skip = skip
        top = list(islice(self._lines(), TOP_ROWS))
        self.separator = separator or find_separator(top)
        self._cut = line_cutter(top) if self.separator == " " else None
        rows = takewhile(lambda row: row.line <= len(top), self._rows(self._lines(), 1))
        self.top = [row._replace(is_quoted=top[row.line - 1][0] == '"') for row in rows]

    def blocks(self, start: int, width: int) -> Iterator[Block]:
        """The rows from line ``start`` on."""
        height = self._text.count("\n") - start + 1
        check_cells(height, width)
        lines = islice(self._lines(), start - 1, None)
        batches = iter(lambda: list(islice(lines, BLOCK_ROWS)), [])
        for batch in progress(batches, "Reading", height // BLOCK_ROWS + 1):
            if columns := self._regular_columns(batch, width):
                yield Block(start + np.arange(len(batch)), np.full(len(batch), width), columns)
                start += len(batch)
            else:
                # A quoted cell may run on past the batch, so this counts rows and not lines.
                rows = list(islice(self._rows(chain(batch, lines), start), len(batch)))
                yield block_of(rows, width)
                start = rows[-1].line + 1 + "".join(rows[-1].cells).count("\n")

    def _lines(self) -> Iterator[str]:
        """Every line, with its line end. Those to be skipped are blank."""
        lines = chain.from_iterable(map(io.StringIO, whole_lines(self._text)))
        if not self._skip:
            return lines
        return ("\n" if number in self._skip else line for number, line in enumerate(lines, 1))

    def _rows(self, lines: Iterator[str], start: int) -> Iterator[Row]:
        if self._cut:
            yield from map(Row, count(start), map(self._cut, lines))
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
            raise ValueError(
                f'Line {line} opens a quote (") that runs on, or has a cell far too long. '
                f"Mend it, or pass skip_lines=[{line}]."
            ) from None

    def _swallows_rows(self, cells: list[str]) -> bool:
        """Whether a cell of several lines holds what looks like a row of the table."""
        hidden = (line.split(self.separator) for cell in cells for line in cell.split("\n")[1:])
        return any(len(row) >= max(len(cells), 2) and any(map(is_number, row)) for row in hidden)

    def _regular_columns(self, lines: list[str], width: int) -> Sequence[Sequence[str]] | None:
        """The columns of lines that each hold one full row, cut without a loop over the rows."""
        text = self.separator.join(lines)
        if not self._cut and '"' not in text:
            cells = text.split(self.separator)
            last = "".join(cells[width - 1 :: width]).split("\n")[:-1]
            is_regular = len(cells) == width * len(lines) and len(last) == len(lines)
            return [*(cells[i::width] for i in range(width - 1)), last] if is_regular else None
        try:
            rows = list(map(self._cut, lines) if self._cut else parse(lines, self.separator))
        except csv.Error:
            return None
        is_regular = len(rows) == len(lines) and "\n" not in "".join(rows[-1])
        is_regular = is_regular and set(map(len, rows)) == {width}
        return list(zip(*rows, strict=True)) if is_regular else None


def _decode(content: bytes, encoding: str | None) -> str:
    import chardet

    try:
        found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
        return content.decode(encoding or found["encoding"] or "")
    except (UnicodeError, LookupError):
        raise ValueError(
            f"The file cannot be read as {encoding or 'plain'} text. Save it as CSV or XLSX, "
            "or name its encoding, as in encoding='utf-8' or encoding='cp1252'."
        ) from None
