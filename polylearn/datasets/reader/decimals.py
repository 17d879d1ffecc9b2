"""Many decimals at once, from their characters to the very floats that Python would read."""

from math import ceil
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from polylearn._support.arrays import Vector
from polylearn.datasets.reader.cells import Integers, Mask

Bytes: TypeAlias = NDArray[np.uint8]
Words: TypeAlias = NDArray[np.uint64]

LONGEST = 24  # characters
MOST_PLACES = 22  # a float holds 5**22 exactly, and so 10**22
_TENS = np.array([float(10**p) if p <= MOST_PLACES else np.nan for p in range(256)])
_FIVES = 5 ** np.arange(256, dtype=np.uint64)
_EIGHT_ZEROS = int.from_bytes(b"0" * 8)


def digits_of(
    content: bytes | bytearray, stops: Integers, sizes: Bytes
) -> tuple[Words, Bytes, Mask]:
    """12.34 or 12,34 as 1234 and 2 places, and which of the cells are no such number.

    Eight characters are handled at a time, as one integer with the first in its lowest byte.
    """
    width = 8 * max(ceil(sizes.max() / 8), 1)
    windows = np.ndarray(len(content) + 1, f"V{width}", bytes(width) + content, strides=[1])
    words = windows[stops].view("<u8").reshape(len(stops), -1).T
    whole, is_other = np.zeros(len(stops), np.uint64), np.zeros(len(stops), bool)
    marks, places = np.zeros((2, len(stops)), np.uint8)
    for back, characters in zip(range(width, 0, -8), words, strict=True):
        word = characters ^ _EIGHT_ZEROS  # "7" becomes 7
        word &= np.uint64(2**64 - 1) << 8 * (back - sizes) * (sizes < back)  # only this cell's
        digits = word.view(np.uint8)
        is_mark = digits | 2 == ord(".") ^ ord("0")  # "," differs in that one bit
        digits *= (~is_mark).view(np.uint8)
        is_other |= (digits > 9).view(np.uint64) != 0
        before = is_mark.view(np.uint64)
        before -= (count := np.bitwise_count(before))  # now a mask of the bytes before the mark
        places += 8 * marks + count * (7 - np.bitwise_count(before) // 8)
        marks += count
        before &= word
        before *= 255
        word += before  # moves them up a byte, to close the gap
        for size in (1, 2, 4):  # joins the digits in twos, then in fours, then all eight
            pairs = word.view(f"<u{2 * size}")
            pairs *= 10**size * 256**size + 1
            pairs >>= 8 * size
        if back < width:
            is_other |= whole >= 10**11  # eight more digits might overflow
            word += whole * (np.uint32(10**8) - np.uint32(10**8 - 10**7) * count)
        whole = word
    return whole, places, is_other | (marks > 1) | (sizes == marks)


def nearest_floats(whole: Words, places: Bytes) -> Vector:
    """The float nearest to whole / 10**places, or NaN where this cannot be sure of it."""
    if whole.max() <= 2**53:  # one division of two exact floats is rounded as it should be
        return np.asarray(whole.view(np.int64) / _TENS.take(places))
    # Otherwise the quotient's 53 bits may be a little out. What they leave over says how far,
    # and is small enough to be found exactly in integers that wrap around.
    fives = _FIVES.take(places)
    fraction, power = np.frexp(whole / fives)
    bits, shift = fraction * 2.0**53, 53 - power
    left_over = (whole << shift.astype(np.uint64)) - bits.astype(np.uint64) * fives
    values: Vector = np.ldexp(bits + left_over.view(np.int64) / fives, -shift - places)
    values[(shift < 0) | (places > MOST_PLACES)] = np.nan
    return values
