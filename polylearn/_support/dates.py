"""Dates as people write them. A column is read in one way throughout."""

import re
from collections.abc import Iterable
from datetime import datetime

import numpy as np

from polylearn._support.arrays import Vector

DAY_FIRST, MONTH_FIRST = ("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y")
NO_YEAR = "%Y %d %b"  # as a spreadsheet shows the 10th of January: 10-Jan
FORMS = [
    *("%Y %m %d", *DAY_FIRST, *MONTH_FIRST, "%Y %m", "%m %Y"),
    *("%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %Y", "%Y %b", "%b %y"),
    *("%y %m %d", NO_YEAR, "%y %b", "%G w %V %u", "%Y"),
]
SWAPPED = dict(zip(DAY_FIRST, MONTH_FIRST, strict=True))
CELLS_SAMPLED = 20  # enough to rule out most forms, each of which is slow to try
MOST_UNREAD = 0.1  # of a column's cells: a few may be notes, such as "unknown"
DAYS_IN_A_YEAR = 365.2425
_START = datetime(1970, 1, 1)
_CLOCK = re.compile(
    r"[ t]+(\d\d?)(?::(\d\d))(?::(\d\d(?:\.\d+)?))? *(?:([ap])\.?m\.?)? *(?:z|utc|gmt|[-+][\d:]+)?"
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_QUARTER = re.compile(r"(?:(\d{4})\W*q([1-4]))|(?:q([1-4])\W*(\d{4}))")
_SEASON = re.compile(r"(?:fy ?)?((?:1[89]|2[01])\d\d)(?:[-/–](?:\d\d){1,2})?")
_PACKED = re.compile(r"(\d{4})m?(\d\d)(\d\d)?")
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b")
_PIECES = re.compile(r"\d+|[^\W\d_年月日]+")
_FOREIGN = {"mär": "mar", "mai": "may", "okt": "oct", "dez": "dec"}
_FOREIGN |= {"ene": "jan", "abr": "apr", "ago": "aug", "dic": "dec"}


def read_dates(cells: Iterable[str | None], form: str) -> Vector:
    """Days since 1970 began. NaN for a cell that is empty, or not written in this form."""
    days: dict[str, float] = {}

    def read(cell: str | None) -> float:
        if not cell:
            return np.nan
        date, fraction = _without_clock(cell.lower())
        if date not in days:
            try:
                if _ISO.fullmatch(date):  # which has one meaning, whatever the form
                    days[date] = (datetime.fromisoformat(date) - _START).days
                else:
                    days[date] = (datetime.strptime(_plain(date, form), form) - _START).days
            except ValueError:
                days[date] = np.nan
        return days[date] + fraction

    return np.array([read(cell) for cell in cells], dtype=float)


def date_forms(cells: Iterable[str | None]) -> list[str]:
    """The forms that best read nearly all of these cells. Two mean that the dates are in doubt."""
    distinct = [cell for cell in dict.fromkeys(cells) if cell]
    sample = distinct[:: 1 + len(distinct) // CELLS_SAMPLED]
    if not sample or 2 * sum(bool(re.search(r"\d\d", cell)) for cell in sample) < len(sample):
        return []
    if all(map(_ISO.match, sample)):
        return FORMS[:1]
    likely = [form for form in FORMS if np.isnan(read_dates(sample, form)).mean() < 2 * MOST_UNREAD]
    days = {form: read_dates(distinct, form) for form in likely}

    def faults(form: str) -> tuple[float, float]:
        steps = np.diff(np.unique(days[form][np.isfinite(days[form])]))
        # If 01/02 and 01/03 fit both ways, a way that spaces the dates evenly is meant.
        uneven = not len(steps) or round(steps.max() / steps.min()) > 1
        return np.isnan(days[form]).mean(), uneven or len(steps) == 1

    best = min(likely, key=faults, default=None)
    if best is None or faults(best)[0] > MOST_UNREAD:
        return []
    swapped = SWAPPED.get(best, "")
    tied = swapped in days and faults(swapped) == faults(best)
    if tied and not np.array_equal(days[best], days[swapped], equal_nan=True):
        return [best, swapped]
    return [best]


def days_or_words(column: np.ndarray, name: str, form: str | None = None) -> tuple[np.ndarray, str]:
    """A column of text as days, with its form, if it holds dates. ``form`` settles any doubt."""
    if column.dtype == float:
        return column, ""
    distinct, places = np.unique(column, return_inverse=True)
    if form and np.isfinite(days := read_dates(distinct, form))[distinct != ""].all():
        return days[places], form
    forms = date_forms(distinct.tolist())
    forms = [form] if form and (not forms or form in forms) else forms
    if len(forms) > 1:
        raise ValueError(
            f"In {name!r}, dates such as {distinct[-1]} may have the day or the month first. "
            "Write them with the year first, as in 2025-01-31."
        )
    return (read_dates(distinct.tolist(), forms[0])[places], forms[0]) if forms else (column, "")


def _without_clock(cell: str) -> tuple[str, float]:
    """The date alone, and the time of day as a share of a day."""
    if not (clock := _CLOCK.search(cell)):
        return cell, 0.0
    hour = int(clock[1]) % 12 + 12 * (clock[4] == "p") if clock[4] else int(clock[1])
    seconds = 3600 * hour + 60 * int(clock[2]) + float(clock[3] or 0)
    return f"{cell[: clock.start()]} {cell[clock.end() :]}".strip(), seconds / 86400


def _plain(date: str, form: str) -> str:
    """The pieces of a date with spaces between, and a month's name in three letters."""
    if form == "%Y":
        return year[1] if (year := _SEASON.fullmatch(date)) else ""
    if form == NO_YEAR:
        date = f"2000 {date}"
    if form.endswith("%u"):
        date += " 1"  # a week starts on its Monday
    if quarter := _QUARTER.fullmatch(date):
        return f"{quarter[1] or quarter[4]} {3 * int(quarter[2] or quarter[3]) - 2}"
    if packed := _PACKED.fullmatch(date):
        return " ".join(filter(None, packed.groups()))
    pieces = _PIECES.findall(_WEEKDAY.sub("", date))
    return " ".join(p if p.isdigit() else _FOREIGN.get(p[:3], p[:3]) for p in pieces)
