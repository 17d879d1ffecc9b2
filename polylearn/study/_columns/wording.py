"""Numbers and lists as a study writes them."""

import math
from collections.abc import Iterable

from polylearn._support.printing import listed

Cells = list[list[str]]  # a table, headings first


def figure(value: float, digits: int = 3) -> str:
    """A result, rounded to the digits that deserve belief."""
    return exactly(float(f"{value:.{digits}g}"))


def placed(value: float, spread: float) -> str:
    """A value with enough digits to place it within a column of this spread."""
    return figure(value, 3 + int(math.log10(max(abs(value) / (spread or 1.0), 1))))


def exactly(value: float) -> str:
    """A value as a file would have it. Four digits, which may be a year, get no comma."""
    return f"{value + 0.0:{',' if abs(value) >= 1e4 else ''}.12g}".replace("-", "−")


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"


def quoted(names: Iterable[str], most: int = 5) -> str:
    return listed([f"“{clipped(name, 80)}”" for name in names], most)
