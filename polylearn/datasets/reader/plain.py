"""Read the plainly written numbers among many cells at once.

This only saves time: each cell that it leaves as NaN is looked at again by ``spelling``.
"""

from contextlib import suppress

import numpy as np

from polylearn._support.arrays import Indices, Matrix, Vector
from polylearn.datasets.reader.cells import Cells

_MAY_START = np.isin(np.arange(256), list(b" +-.,0123456789"))
_MAY_END = np.isin(np.arange(256), list(b" .0123456789"))
FEWEST_TRIED = 20  # cells: with fewer, a call of loadtxt saves nothing


def plain_numbers(cells: Cells) -> Matrix:
    """Each cell's number, taking a point or a comma as the decimal mark, or else NaN."""
    codes, ends = np.frombuffer(cells.content, np.uint8), cells.ends.ravel()
    starts = np.append(0, ends[:-1] + 1)
    likely = np.flatnonzero(_MAY_START[codes[starts]] & _MAY_END[codes[ends - 1]])
    values, width = np.full(len(ends), np.nan), cells.ends.shape[1]
    try:
        values[likely] = _loaded(cells, likely)
    except ValueError:  # there are dates or codes among them, which seldom share a column
        for position in range(width if len(cells.ends) >= FEWEST_TRIED else 0):
            column = likely[likely % width == position]
            with suppress(ValueError):
                values[column] = _loaded(cells, column)
    values[np.isinf(values)] = np.nan
    return values.reshape(cells.ends.shape)


def _loaded(cells: Cells, chosen: Indices) -> Vector:
    if not len(chosen):
        return np.empty(0)
    text = cells.content[:-1].decode() if len(chosen) == cells.ends.size else cells.text(chosen)
    return np.loadtxt([text.replace(",", ".").replace("\n", ",")], delimiter=",", comments=None)
