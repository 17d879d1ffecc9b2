"""Read the plainly written numbers among many cells at once.

This only saves time: each cell that it leaves as NaN is looked at again by ``spelling``.
"""

import re

import numpy as np

from polylearn._support.arrays import Matrix, Vector
from polylearn.datasets.reader.cells import SPACE, Cells, Integers
from polylearn.datasets.reader.decimals import LONGEST, Bytes, digits_of, nearest_floats

_PLAIN = re.compile(r" *+[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)? *+", re.ASCII)
_MAY_START = np.isin(np.arange(256), list(b" +-.,0123456789"))
_MAY_END = np.isin(np.arange(256), list(b" .0123456789"))


def plain_numbers(cells: Cells) -> Matrix:
    """Each cell's number, taking a point or a comma as the decimal mark, or else NaN."""
    content, ends = cells.content, cells.ends.ravel()
    codes, starts = np.frombuffer(content, np.uint8), np.append(-1, ends[:-1])
    starts += 1
    first = codes.take(starts)
    for _ in range(LONGEST):
        if not (is_padded := first == SPACE).any():
            break
        starts += is_padded
        first = codes.take(starts)
    is_negative = first == ord("-")
    has_exponents = b"e" in content or b"E" in content
    stops, exponents = _exponents(codes, ends) if has_exponents else (ends, np.uint8(0))
    sizes = np.subtract(stops, starts, out=starts)
    is_short = (sizes <= LONGEST) & (first <= ord("9"))  # letters come after digits
    whole, places, is_other = digits_of(
        content, stops, (sizes.astype(np.uint8) - is_negative) * is_short
    )
    # Places below 0 wrap around to far too many, and so give NaN, as the other cells do.
    values = nearest_floats(whole, (places - exponents) | np.uint8(255) * is_other)
    values *= 1 - np.int8(2) * is_negative

    rest = np.flatnonzero(np.isnan(values))
    rest = rest[_MAY_START[first[rest]] & _MAY_END[codes[ends[rest] - 1]]]
    if len(rest):
        values[rest] = _other_numbers(cells.text(rest).replace(",", "."))
    return values.reshape(cells.ends.shape)


def _exponents(codes: Bytes, ends: Integers) -> tuple[Integers, Bytes]:
    """Where each cell's digits stop, and the exponent after them, such as e-05, or else 0."""
    padded = np.append(np.zeros(4, np.uint8), codes)
    letter, sign, tens, units = (padded[step:].take(ends) for step in range(4))
    tens, units = tens - ord("0"), units - ord("0")
    found = ((letter == ord("e")) | (letter == ord("E"))) & (tens < 10) & (units < 10)
    found &= (sign == ord("+")) | (sign == ord("-"))
    exponents = (10 * tens + units) * found * (1 - np.uint8(2) * (sign == ord("-")))
    return ends - np.int8(4) * found, exponents


def _other_numbers(lines: str) -> Vector:
    """Numbers that are very long, large or small, or have spaces around them."""
    try:
        values = np.loadtxt([lines.replace("\n", ",")], delimiter=",", comments=None)
    except ValueError:  # there are dates or codes among them
        values = np.array([float(c) if _PLAIN.fullmatch(c) else np.nan for c in lines.split("\n")])
    return np.where(np.isinf(values), np.nan, values)
