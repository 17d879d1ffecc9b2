"""Whether a table is a series: about one row for each date, year or other step in time."""

from collections.abc import Sequence

import numpy as np

from polylearn._support.arrays import Matrix, Vector
from polylearn._support.dates import DAYS_IN_A_YEAR, read_dates
from polylearn.datasets.reader import ReadError, names
from polylearn.study._columns.inputs import Date, Input

DISTINCT_SHARE, FEWEST_DATES = 0.7, 5  # a series has about one row to a time
NEARLY_ALL = 0.9
RECENT, DECADE = (1700, 2100), 10  # a run of such numbers is years, whatever its name
UNEVEN = 0.12  # by as much as February is
SECONDS_SINCE_1970 = 1e8

Clock = list[Input]  # what tells the time of a series: a date, or a year followed by its parts


def read_clock(clock: Clock, inputs: Sequence[Input], X: Matrix) -> Vector:
    """The time of each row of X, which has a column for each of the ``inputs``."""
    whole, *parts = ((each, X[:, inputs.index(each)]) for each in clock)
    return np.asarray(whole[1] + sum(_share_of_year(*part) for part in parts))


def find_clock(inputs: Sequence[Input], X: Matrix, named: str | None = None) -> Clock:
    """The clock of the column ``named``, or else the first that gives each row its own time."""
    column = dict(zip(inputs, X.T, strict=True))
    parts = [each for each in inputs if _is_period(each, column[each])]
    for each in sorted(inputs, key=lambda each: not isinstance(each, Date)):
        values = column[each][~np.isnan(column[each])]
        if each.levels or len(values) <= (0 if named else NEARLY_ALL * len(X)):
            continue
        clocks = [[each]]
        if _is_year(each, values):
            clocks += [[each, *parts[:count]] for count in range(1, len(parts) + 1)]
        elif not named and not (isinstance(each, Date) or _is_steps(each, values)):
            continue
        times = [read_clock(clock, inputs, X) for clock in clocks]
        distinct = [len(np.unique(time[~np.isnan(time)])) for time in times]
        enough = max(distinct) >= max(DISTINCT_SHARE * len(X), FEWEST_DATES)
        is_origin = names.ORIGIN.intersection(names.words(each.name))
        if each.column == named or (not named and enough and not is_origin):
            return clocks[int(np.argmax(distinct))]
    if named:
        problem = f"{named!r} holds neither dates nor numbers, so it cannot be the time."
        raise ReadError(problem, "Name another column.", "time")
    return []


def is_about_time(each: Input) -> bool:
    """Whether someone might want to predict later values of this input."""
    said = set(names.words(each.name))
    is_time = isinstance(each, Date) or said <= {*names.YEAR, *names.DATE, "time"} - {"years"}
    return bool(said) and is_time and not each.levels and not said & names.ORIGIN


def _is_year(each: Input, values: Vector) -> bool:
    if isinstance(each, Date):
        return False
    steps = np.diff(np.unique(values))
    is_recent = RECENT[0] <= values.min() <= values.max() <= RECENT[1]
    is_a_run = len(steps) >= DECADE - 1 and np.median(steps) == 1 and steps.max() <= 2
    return each.is_time or bool(is_recent and is_a_run)


def evenly_spaced(values: Vector) -> bool:
    """Whether the distinct values come in equal steps, or as nearly equal as months are."""
    steps = np.diff(np.unique(values))
    return len(steps) > 1 and bool(np.mean(abs(steps / np.median(steps) - 1) < UNEVEN) > NEARLY_ALL)


def _is_steps(each: Input, values: Vector) -> bool:
    """Whether it is a date as a number, or counts days, weeks or months one by one."""
    said = names.words(each.name)
    is_stamp = {"time", "ts"} & {*said} and values.min() > SECONDS_SINCE_1970
    if is_stamp or names.DATE.intersection(said) - {"ts"}:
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
    return (values - 1) / names.PERIODS[names.period(each.name) or "month"]
