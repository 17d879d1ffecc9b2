"""Numbers that are written with a unit, such as 8GB, and durations, such as 1:02:03.

One such cell could as well be a code, so it is a number only in a column that ``has_units``.
"""

import re
from collections.abc import Iterable

from polylearn.datasets.reader.spelling import Number, is_missing, is_number, read_number

MOST_UNITS = 3  # with more endings than this, a column holds names, as "2 Oak" and "7 Elm"
MINUTES_IN = {"d": 1440, "h": 60, "m": 1, "s": 1 / 60}
# The same digits mean either, so a column in this form has a unit of its own.
TWO_PARTS = "hours or minutes"

_ORDINAL_OR_MONTH = r"(?i:st|nd|rd|th|am|pm|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b"
_WITH_UNIT = re.compile(
    rf"(.*\d) ?(?!{_ORDINAL_OR_MONTH})((?:°|[mgslLhtkKVAWNJ]\b|[^\W\d_]{{2}})[^\s\d]{{0,12}}[23]?)"
)
_CLOCK = re.compile(r"(?:(\d+) days?,? )?(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")
_SPAN = r"(\d+(?:\.\d+)?) ?(d(?:ays?)?|h(?:(?:ou)?rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)"
_SPANS = re.compile(rf"(?:{_SPAN},? ?)+", re.IGNORECASE)


def read_amount(cell: str, mark: str) -> Number | None:
    """The number in a cell and its unit. A duration is in minutes."""
    cell = " ".join(cell.split())
    if number := read_number(cell, mark):
        return number
    if clock := _CLOCK.fullmatch(cell):
        days, first, second, third = (float(part) for part in clock.groups("0"))
        if clock[4] is None:
            return Number(24 * days + first + second / 60, TWO_PARTS)
        return Number(1440 * days + 60 * first + second + third / 60, "min")
    spans = re.findall(_SPAN, cell.lower()) if _SPANS.fullmatch(cell) else []
    if len(spans) > 1:
        return Number(sum(float(size) * MINUTES_IN[unit[0]] for size, unit in spans), "min")
    if (match := _WITH_UNIT.fullmatch(cell)) and (number := read_number(match[1], mark)):
        return Number(number.value, number.symbol + _one_spelling(match[2]))
    return None


def has_units(cells: Iterable[str]) -> bool:
    """Whether at least half of these cells are durations, or numbers with one of a few units."""
    filled = [cell for cell in cells if not is_missing(cell)]
    spelled = (cell for cell in filled if not is_number(cell))
    amounts = (read_amount(cell, ".") or read_amount(cell, ",") for cell in spelled)
    units = [amount.symbol for amount in amounts if amount]
    return 2 * len(units) >= len(filled) and 0 < len(set(units)) <= MOST_UNITS


def _one_spelling(unit: str) -> str:
    """So that "1 year" and "2 Years" agree. In a short unit, as mW and MW, case can matter."""
    unit = unit.rstrip(".")
    return unit.lower().removesuffix("s") if len(unit) > 2 and "/" not in unit else unit
