"""From rows of cells to the text of each column, a block of rows at a time."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from polylearn._support.arrays import Indices
from polylearn._support.progress import progress
from polylearn.datasets.reader.source import ReadError, check_cells
from polylearn.datasets.reader.spelling import STORED, is_number

TOP_ROWS = 1000  # the layout of a file is judged from this many rows
COMMENT_MARKS = ("#", "##", "//", "%")
BLOCK_CELLS = 50_000  # few enough to stay in the processor's cache

# Each row's line, how many cells it had before it was padded, and all the cells, row after row.
Block = tuple[Indices, Indices, list[str]]


class Row(NamedTuple):
    line: int
    cells: list[str]
    is_quoted: bool = False  # whether its first cell was

    @property
    def is_comment(self) -> bool:
        return self.cells[0].lstrip().partition(" ")[0] in COMMENT_MARKS

    def __str__(self) -> str:
        return str(self.cells[:12]).replace(STORED, "")


def block_of(rows: Iterable[Row], width: int) -> Block:
    """Rows of any length, as ``width`` columns."""
    lines, lengths, cells = [], [], []
    for row in rows:
        length = len(row.cells)
        if length != width and (not length or row.is_comment):
            continue
        overflows = bool("".join(row.cells[width:]).strip())
        if overflows and any(map(is_number, row.cells)):
            raise too_long(row, length, width)
        lines.append(row.line)
        lengths.append(length if overflows else min(length, width))
        cells += [cell.replace("\n", " ") for cell in row.cells[:width]] + [""] * (width - length)
    return np.array(lines), np.array(lengths), cells


def gather(blocks: Iterable[Block], rows: int, width: int) -> tuple[Indices, Indices, list[str]]:
    """Each row's line and length, and each column's text, with a cell to a line."""
    check_cells(rows, width)
    lines, lengths, pieces = [], [], []
    for where, sizes, cells in progress(blocks, "Reading", rows * width // BLOCK_CELLS + 1):
        if cells:
            lines.append(where)
            lengths.append(sizes)
            pieces.append(["\n".join(cells[position::width]) for position in range(width)])
    if not lines:
        raise ReadError("The file has no rows of data.")
    texts = ["\n".join(column) for column in zip(*pieces, strict=True)]
    return np.concatenate(lines), np.concatenate(lengths), texts


def too_long(row: Row, length: int, width: int) -> ReadError:
    return ReadError(
        f"Line {row.line} has {length} values where the table has {width} columns: {row}. A value "
        "that holds the separator, such as 3,5 in a comma-separated file, needs double quotes "
        "around it.",
        f"Mend the line, pass skip_lines=[{row.line}], or, if it was cut in the wrong places, pass "
        "separator=';' or whichever the file uses.",
        "skip_lines",
        [row.line],
    )
