"""Tell the rows of data from blank rows, comments, notes and repeated headers."""

import numpy as np

from polylearn._support.arrays import Flags
from polylearn.datasets.reader.columns import Column
from polylearn.datasets.reader.grid import Grid, Row
from polylearn.datasets.reader.spelling import is_word


def find_data(grid: Grid, columns: list[Column], above: list[Row]) -> tuple[Flags, dict[int, str]]:
    """Which rows are data and, by line number, what the others were, unless blank."""
    has_number = np.logical_or.reduce([column.numbers for column in columns])
    numeric = [column for column in columns if column.is_numeric(has_number)]
    has_number = np.logical_or.reduce([column.numbers for column in numeric or columns])
    has_word = np.logical_or.reduce([column.words for column in numeric or columns])
    is_odd = ~has_number | has_word
    is_odd |= columns[0].holding("#")
    odd = np.flatnonzero(is_odd).tolist()
    data, skipped = np.ones(len(grid.lines), dtype=bool), {}
    if not odd:
        return data, {}
    headings = {_filled(row.cells) for row in above}
    last = np.flatnonzero(has_number).max(initial=0)
    details = _start_of_details(grid, columns, has_number & ~has_word)
    for index, *cells in zip(odd, *(column.cells(odd) for column in columns), strict=True):
        row, filled = Row(int(grid.lines[index]), cells), _filled(cells)
        is_lone = len(filled) == 1 and (grid.lengths[index] < len(columns) or has_word[index])
        # Among labels, a full row that follows on is data: after the 10 of clubs comes the J.
        follows_on = len(filled) == len(columns) > len(numeric) and index < details
        is_below = has_word[index] and index > last and not follows_on
        is_ruled = is_lone and not any(map(str.isalnum, filled[0]))
        is_remark = not has_number[index] and (is_lone or is_below)
        if row.is_comment and has_number[index]:
            skipped[row.line] = "a comment"
        elif not filled or row.is_comment or is_ruled:
            data[index] = False
        elif filled in headings:
            skipped[row.line] = "a repeat of the header"
        elif (is_remark and any(map(is_word, filled))) or (index >= details and is_word(cells[0])):
            skipped[row.line] = "a note"
        data[index] &= row.line not in skipped
    return data, skipped


def _start_of_details(grid: Grid, columns: list[Column], is_clean: Flags) -> int:
    """The row from which lines such as "Slit,2" are settings: past the data and a blank line."""
    last = int(np.flatnonzero(is_clean).max(initial=0))
    is_filled = np.logical_or.reduce([(c.numbers | c.words)[last:] for c in columns])
    gaps = np.flatnonzero((np.diff(grid.lines[last:]) > 1) | ~is_filled[1:])
    return last + 1 + int(gaps[0]) if len(gaps) else len(grid.lines)


def _filled(cells: list[str]) -> tuple[str, ...]:
    return tuple(cell.strip().casefold() for cell in cells if cell.strip())
