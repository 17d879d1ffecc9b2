"""Rows of cells from a text file."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from itertools import chain, count, islice, takewhile

from polylearn.datasets.reader.aligned import line_cutter
from polylearn.datasets.reader.grid import BLOCK_ROWS, TOP_ROWS, Block, Row, block_of
from polylearn.datasets.reader.spelling import is_number
from polylearn.progress import progress

SEPARATORS = "\t;|, "  # the first wins a tie
# A table has too few letters to tell one code page from another, so Windows' Western one stands
# for them all. Digits and separators are the same in each.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


class TextFile:
    def __init__(
        self, content: bytes, encoding: str | None, separator: str | None, skip: Collection[int]
    ) -> None:
        self._text = _decode(content, encoding).replace("\0", "").strip("\ufeff\x1a")
        self._text = self._text.replace("\r\n", "\n").replace("\r", "\n")
        self._skip = skip
        top = list(islice(self._lines(), TOP_ROWS))
        self.separator = separator or _separator(top)
        self._cut = line_cutter(top) if self.separator == " " else None
        rows = takewhile(lambda row: row.line <= len(top), self._rows(self._lines(), 1))
        self.top = [row._replace(is_quoted=top[row.line - 1][0] == '"') for row in rows]

    def blocks(self, start: int, width: int) -> Iterator[Block]:
        """The rows from line ``start`` on."""
        lines = islice(self._lines(), start - 1, None)
        batches = iter(lambda: list(islice(lines, BLOCK_ROWS)), [])
        for batch in progress(batches, "Reading", self._text.count("\n") // BLOCK_ROWS + 1):
            if columns := self._regular_columns(batch, width):
                yield Block(range(start, start + len(batch)), [width] * len(batch), columns)
                start += len(batch)
            else:
                # A quoted cell may run on past the batch, so this counts rows and not lines.
                rows = list(islice(self._rows(chain(batch, lines), start), len(batch)))
                yield block_of(rows, width)
                start = rows[-1].line + 1 + "".join(rows[-1].cells).count("\n")

    def _lines(self) -> Iterator[str]:
        """Every line, with its line end. Those to be skipped are blank."""
        lines = chain.from_iterable(map(io.StringIO, _whole_lines(self._text)))
        if not self._skip:
            return lines
        return ("\n" if number in self._skip else line for number, line in enumerate(lines, 1))

    def _rows(self, lines: Iterator[str], start: int) -> Iterator[Row]:
        if self._cut:
            yield from map(Row, count(start), map(self._cut, lines))
            return
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        line = start
        try:
            for cells in reader:
                if start + reader.line_num > line + 1 and self._swallows_rows(cells):
                    raise csv.Error
                yield Row(line, cells)
                line = start + reader.line_num
        except csv.Error:
            raise ValueError(
                f'Line {line} opens a quote (") that runs on through the rows below it. '
                f"Remove the quote, or pass skip_lines=[{line}]."
            ) from None

    def _swallows_rows(self, cells: list[str]) -> bool:
        """Whether a cell of several lines holds what looks like a row of the table."""
        hidden = (line.split(self.separator) for cell in cells for line in cell.split("\n")[1:])
        return any(len(row) >= max(len(cells), 2) and any(map(is_number, row)) for row in hidden)

    def _regular_columns(self, lines: list[str], width: int) -> list[list[str]] | None:
        """The columns of lines that are all full and unquoted: one split cuts them all."""
        text = self.separator.join(lines)
        if self._cut or '"' in text:
            return None
        cells = text.split(self.separator)
        last = "".join(cells[width - 1 :: width]).split("\n")[:-1]
        if len(cells) != width * len(lines) or len(last) != len(lines):
            return None
        return [*(cells[position::width] for position in range(width - 1)), last]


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


def _separator(lines: list[str]) -> str:
    """The separator that cuts out the most numbers and leaves the fewest buried in text.

    Counting fields, as dialect sniffers do, cannot tell 1,5;2,5 from three values.
    """
    if lines and (hint := re.match(r'"?sep=(.)', lines[0], re.IGNORECASE)):  # meant for Excel
        return hint[1]
    figures = [line for line in lines if re.search(r"\d", line) and line[0] != "#"][-50:]

    def score(separator: str) -> int:
        rows = (csv.reader([f[:1000]], delimiter=separator, skipinitialspace=True) for f in figures)
        cells = [cell.strip() for cell in chain(*chain(*rows)) if re.search(r"\d", cell)]
        return sum(
            1 if is_number(cell) and cell[-1] != "," else -2 * _buried(cell) for cell in cells
        )

    best = max([s for s in SEPARATORS if s in "".join(figures or lines)] or ",", key=score)
    # Tabs that were typed to line things up vary in number, while the values do not.
    tabbed = [line for line in figures if "\t" in line]
    tabs, words = {line.count("\t") for line in tabbed}, {len(line.split()) for line in tabbed}
    return " " if best == "\t" and len(tabs) > 1 and len(words) == 1 else best


def _buried(cell: str) -> int:
    """How many numbers another separator would cut out of a cell."""
    if all(map(is_number, words := cell.split())):
        return len(words)
    return sum(map(is_number, re.split(r"[\t;|,]", cell)))


def _whole_lines(text: str, size: int = 2**16) -> Iterator[str]:
    """The text in pieces that end where lines do, to spare a second copy of it all."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + size) + 1 or len(text)
        yield text[start:end]
        start = end
