"""A table's cells and plain numbers, gathered a block of rows at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polylearn._support.arrays import Indices, Matrix
from polylearn.datasets.reader.cells import Cells, from_rows
from polylearn.datasets.reader.error import ReadError
from polylearn.datasets.reader.plain import plain_numbers
from polylearn.datasets.reader.source import check_cells
from polylearn.datasets.reader.spelling import is_number

TOP_ROWS = 1000  # the layout of a file is judged from this many rows
COMMENT_MARKS = ("#", "##", "//", "%")
BLOCK_CELLS = 50_000  # few enough to stay in the processor's cache


class Row(NamedTuple):
    line: int
    cells: list[str]
    is_quoted: bool = False  # whether its first cell was

    @property
    def is_comment(self) -> bool:
        return self.cells[0].lstrip().partition(" ")[0] in COMMENT_MARKS


class Block(NamedTuple):
    lines: Indices
    lengths: Indices  # how many cells each row had before it was padded
    cells: Cells


@dataclass
class Grid:
    lines: Indices
    lengths: Indices
    cells: Cells
    plain: Matrix  # column by column


def block_of(rows: Iterable[Row], width: int) -> Block:
    """Rows of any length, as ``width`` columns."""
    lines, lengths, table = [], [], []
    for row in rows:
        line, cells, _ = row
        if len(cells) != width and (not cells or row.is_comment):
            continue
        overflows = bool("".join(cells[width:]).strip())
        if overflows and any(map(is_number, cells)):
            raise too_long(line, len(cells), cells, width)
        lines.append(line)
        lengths.append(len(cells) if overflows else min(len(cells), width))
        table.append(cells if len(cells) == width else (cells + [""] * width)[:width])
    return Block(np.array(lines), np.array(lengths), from_rows(table, width))


def gather(blocks: Iterable[Block], most_rows: int, width: int) -> Grid:
    check_cells(most_rows, width)
    lines, lengths = np.empty((2, most_rows), np.intp)
    ends, plain = np.empty((most_rows, width), np.intp), np.empty((width, most_rows))
    content, height = bytearray(), 0
    for block in blocks:
        rows = slice(height, height + len(block.lines))
        if len(block.lines):
            lines[rows], lengths[rows] = block.lines, block.lengths
            ends[rows] = block.cells.ends + len(content)
            plain[:, rows] = plain_numbers(block.cells).T
            content += block.cells.content
        height = rows.stop
    if not height:
        raise ReadError("The file has no rows of data.")
    return Grid(lines[:height], lengths[:height], Cells(content, ends[:height]), plain[:, :height])


def too_long(line: int, length: int, cells: Sequence[str], width: int) -> ReadError:
    return ReadError(
        f"Line {line} has {length} values where the table has {width} columns: "
        f"{list(cells[:12])}. A value that holds the separator, such as 3,5 in a comma-separated "
        "file, needs double quotes around it.",
        f"Mend the line, pass skip_lines=[{line}], or, if it was cut in the wrong places, pass "
        "separator=';' or whichever the file uses.",
        "skip_lines",
        [line],
    )
