"""Whether a table is a series: about one row for each date, year or other step in time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polylearn._support.arrays import Matrix, Vector
from polylearn._support.dates import DAYS_IN_A_YEAR, read_dates
from polylearn.datasets.reader import ReadError
from polylearn.datasets.reader.identifiers import DATE, PERIODS, YEAR, words
from polylearn.study._columns import names
from polylearn.study._columns.inputs import Date, Input

DISTINCT_SHARE, FEWEST_DATES = 0.7, 5  # a series has about one row to a time
NEARLY_ALL = 0.9
RECENT, DECADE = (1700, 2100), 10  # a run of such numbers is years, whatever its name
UNEVEN = 0.12  # by as much as February is
SECONDS_SINCE_1970 = 1e8


class Clock(NamedTuple):
    """The inputs that tell the time: a date, or a year followed by its parts."""

    inputs: list[Input]

    @property
    def name(self) -> str:
        return " and ".join(each.name for each in self.inputs)

    def read(self, inputs: Sequence[Input], X: Matrix) -> Vector:
        """The time of each row of X, which has a column for each of the ``inputs``."""
        whole, *parts = ((each, X[:, inputs.index(each)]) for each in self.inputs)
        time: Vector = whole[1] + sum(_share_of_year(*part) for part in parts)
        return time


def find_clock(inputs: Sequence[Input], X: Matrix, named: str | None = None) -> Clock | None:
    """The clock of the column ``named``, or else the first that gives each row its own time."""
    column = dict(zip(inputs, X.T, strict=True))
    parts = [each for each in inputs if _is_period(each, column[each])]
    for each in sorted(inputs, key=lambda each: not isinstance(each, Date)):
        values = column[each][~np.isnan(column[each])]
        if each.levels or len(values) <= (0 if named else NEARLY_ALL * len(X)):
            continue
        clocks = [Clock([each])]
        if _is_year(each, values):
            clocks += [Clock([each, *parts[:count]]) for count in range(1, len(parts) + 1)]
        elif not named and not (isinstance(each, Date) or _is_steps(each, values)):
            continue
        times = [clock.read(inputs, X) for clock in clocks]
        distinct = [len(np.unique(time[~np.isnan(time)])) for time in times]
        enough = max(distinct) >= max(DISTINCT_SHARE * len(X), FEWEST_DATES)
        is_origin = names.ORIGIN.intersection(words(each.name))
        if each.column == named or (not named and enough and not is_origin):
            return clocks[int(np.argmax(distinct))]
    if named:
        problem = f"{named!r} holds neither dates nor numbers, so it cannot be the time."
        raise ReadError(problem, "Name another column.", "time")
    return None


def is_about_time(each: Input) -> bool:
    """Whether someone might want to predict later values of this input."""
    said = set(words(each.name))
    is_time = isinstance(each, Date) or said <= {*YEAR, *DATE, "time"} - {"years"}
    return bool(said) and is_time and not each.levels and not said & names.ORIGIN


def _is_year(each: Input, values: Vector) -> bool:
    if isinstance(each, Date):
        return False
    steps, is_recent = (
        np.diff(np.unique(values)),
        RECENT[0] <= values.min() <= values.max() <= RECENT[1],
    )
    is_a_run = len(steps) >= DECADE - 1 and np.median(steps) == 1 and steps.max() <= 2
    return each.is_time or bool(is_recent and is_a_run)


def evenly_spaced(values: Vector) -> bool:
    """Whether the distinct values come in equal steps, or as nearly equal as months are."""
    steps = np.diff(np.unique(values))
    return bool(
        len(steps) > 1 and np.mean(np.abs(steps / np.median(steps) - 1) < UNEVEN) > NEARLY_ALL
    )


def _is_steps(each: Input, values: Vector) -> bool:
    """Whether it is a date as a number, or counts days, weeks or months one by one."""
    said = words(each.name)
    is_stamp = {"time", "ts"} & {*said} and values.min() > SECONDS_SINCE_1970
    if is_stamp or DATE.intersection(said) - {"ts"}:
        return True
    return bool(names.period(each.name) or said == ["year"]) and evenly_spaced(values)


def _is_period(each: Input, values: Vector) -> bool:
    is_named = names.period(each.name) and not isinstance(each, Date)
    return bool(is_named and np.isfinite(_share_of_year(each, values)).mean() > NEARLY_ALL)


def _share_of_year(each: Input, values: Vector) -> Vector:
    """How far through the year a month, day or other period begins."""
    if each.levels:  # Jan or Q1
        spelled = [f"1970 {level}" for level in each.levels]
        days = np.fmin(read_dates(spelled, "%Y %b"), read_dates(spelled, "%Y %m"))
        return days.take(values.astype(np.intp)) / DAYS_IN_A_YEAR
    return (values - 1) / PERIODS[names.period(each.name) or "month"]
