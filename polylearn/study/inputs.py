"""Each input as one number for each row. Nothing here is learned from the target."""

import calendar
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from unicodedata import normalize

import numpy as np

from polylearn._support.arrays import Data, Flags, Matrix, Vector
from polylearn.datasets.reader import ReadError
from polylearn.datasets.reader.spelling import is_number
from polylearn.study.codes import is_long_code
from polylearn.study.dates import DAY_FIRST, MONTH_FIRST, date_form, read_dates, written
from polylearn.study.source import Column, Source, open_source
from polylearn.study.wording import placed, quoted

GAP = "(gap)"
UNSEEN = -1
_DECIMAL_ZEROS = re.compile(r"(?<=\d)\.0+$")


@dataclass(frozen=True, eq=False)
class Input:
    """A column of numbers. ``gaps`` are the codes, and ``strays`` the words, that mean no value."""

    name: str
    column: str
    levels: tuple[str, ...] = ()  # a category's labels: each row holds a position among them
    gaps: tuple[float, ...] = ()
    strays: tuple[str, ...] = ()
    # Beyond these, a code that the table never had is a gap too.
    believable: tuple[float, float] = field(default=(-np.inf, np.inf), kw_only=True)

    def read(self, column: Column) -> Vector:
        if unknown := [word for word in column.strays if word not in self.strays]:
            raise _unreadable(column, unknown[0], "number")
        values, (low, high) = column.trusted_numbers(), self.believable
        codes = filter(is_long_code, np.unique(values[(values < low) | (values > high)]))
        return np.where(np.isin(values, [*self.gaps, *codes]), np.nan, values)

    def show(self, value: float, spread: float = 0) -> str:
        return self.levels[int(value)] if self.levels else placed(value, spread)


class LoggedByHand(Input):
    """The log that the user took of a column. New rows may hold either."""

    def read(self, column: Column) -> Vector:
        values = super().read(column)
        if column.name.casefold() == self.name.casefold():
            return values
        if (values <= 0).any():
            lowest = np.nanmin(values)
            raise ValueError(f"The study uses {self.name}, but {column.name!r} has {lowest:g}.")
        return np.log(values)


class Category(Input):
    def read(self, column: Column) -> Vector:
        known = {category_key(level): code for code, level in enumerate(self.levels)}
        labels = column.labels.tolist()
        codes = {label: known.get(category_key(label), UNSEEN) for label in set(labels)}
        if known.keys() == {"true", "false"} or known.keys() == {"true", "false", GAP}:
            codes |= {x: known[str(float(x) == 1).lower()] for x in ("0", "1", "0.0", "1.0")}
        return np.array([codes[label] for label in labels], dtype=float)


def category_key(label: str | None) -> str:
    """What north and NORTH share, or 3 and 3.0. Genotypes such as Aa and aa stay apart."""
    if label is None:
        return GAP
    label = normalize("NFKC", label).removesuffix(".") or label
    is_word = len(label) > 2 and label in (label.upper(), label.title(), label.capitalize())
    label = label.casefold() if is_word or label.casefold() == "no" else label
    return _DECIMAL_ZEROS.sub("", " ".join(label.split()))


@dataclass(frozen=True, eq=False)
class Date(Input):
    """A date as a count of days, or its place in one of the ``CYCLES`` as a category."""

    form: str = ""
    cycle: str = ""

    def read(self, column: Column) -> Vector:
        labels = [label and _DECIMAL_ZEROS.sub("", label) for label in column.labels]
        days = read_dates(labels, self.form)
        failed = [
            i for i in np.flatnonzero(np.isnan(days)) if labels[i] not in (None, *self.strays)
        ]
        if failed:  # new rows may spell their dates in another way
            whole = date_form(labels)
            days = read_dates(labels, whole) if whole else days
            for i in (i for i in failed if np.isnan(days[i])):
                form = date_form([labels[i]])
                if form is None or form in DAY_FIRST + MONTH_FIRST:
                    raise _unreadable(column, labels[i], "date such as 2024-03-01")
                days[i] = read_dates([labels[i]], form)[0]
        return place_in_cycle(days, self.cycle) if self.cycle else days

    def show(self, value: float, spread: float = 0) -> str:
        if self.cycle:
            return super().show(value)
        return written(np.floor(value) if spread > 30 else value)


# For each: its labels, and how many days it takes to come round.
CYCLES = {
    "month": (tuple(calendar.month_abbr[1:]), 365),
    "weekday": (tuple(calendar.day_abbr), 7),
    "hour": (tuple(map(str, range(24))), 1),
}


class MonthOfYear(Input):
    """The month of a year written with decimals, as 1959.5 for July."""

    def read(self, column: Column) -> Vector:
        # The quarter mends rounding: 1959.083 is February, and so is mid-month 1959.125.
        month = np.floor(super().read(column) % 1 * 12 + 0.25) % 12
        return np.where(np.isnan(month), 12, month)


def place_in_cycle(days: Vector, cycle: str) -> Vector:
    """Each date's month, weekday or hour, from 0. A gap comes after the last."""
    count, whole = len(CYCLES[cycle][0]), np.floor(np.nan_to_num(days)).astype(np.int64)
    if cycle == "month":
        steps = whole.astype("M8[D]").astype("M8[M]").astype(np.int64)
    else:  # 1970 began on a Thursday
        steps = whole + 3 if cycle == "weekday" else np.floor(np.nan_to_num(days) * 24 + 1e-6)
    return np.where(np.isnan(days), count, steps % count).astype(float)


@dataclass(eq=False)
class Inputs:
    """A study's inputs, and how to find them in new rows."""

    each: list[Input]
    layouts: list[list[str]]  # the columns that rows without names may have
    has_names: bool
    reading: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def is_category(self) -> Flags:
        return np.array([bool(each.levels) for each in self.each])

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(each.column for each in self.each))

    def open(self, rows: Data, logged_already: bool = False, **reading: Any) -> Source:
        """New rows, with a name on each column."""
        if isinstance(rows, Source):
            return rows
        if hasattr(rows, "iloc") and rows.ndim == 1 and self.columns[0] in rows.index:
            rows = rows.to_dict()  # one row of a frame
        source = open_source(rows, **self.reading | reading)
        is_lone = not self.has_names or getattr(rows, "ndim", 2) == 1
        if source.has_names and not (is_lone and self._absent(source)):
            return source
        if getattr(rows, "dtype", None) == np.float64 and (texts := self._of_text()):
            raise ValueError(f"{quoted(texts)} must hold text, so give the rows by name.")
        by_hand = {e.column: e.name for e in self.each if isinstance(e, LoggedByHand)}
        for names in [self.columns, *self.layouts]:
            if len(names) == len(source.columns):
                for column, name in zip(source.columns, names, strict=True):
                    column.name = by_hand.get(name, name) if logged_already else name
                return source
        raise ValueError(
            f"The model takes {len(self.columns)} column(s), {quoted(self.columns, 20)}, but "
            f"these rows have {len(source.columns)}, and no names to match. Name them, or give "
            "the same columns in the same order. For a single row, write [[a, b, ...]]."
        )

    def read(self, source: Source) -> Matrix:
        """A column for each input."""
        if absent := self._absent(source):
            raise ValueError(
                f"The rows to predict have no column named {quoted(absent, 20)}, which the model "
                f"needs. They have {quoted(source.names, 20)}."
            )
        return np.column_stack([each.read(self.column(source, each)) for each in self.each])

    def column(self, source: Source, each: Input) -> Column:
        is_logged = isinstance(each, LoggedByHand) and each.name in source.names
        return source[each.name if is_logged else each.column]

    def _of_text(self) -> list[str]:
        return [e.column for e in self.each if e.levels and not is_number(e.levels[0])]

    def _absent(self, source: Source) -> list[str]:
        absent: dict[str, None] = {}
        for each in self.each:
            try:
                self.column(source, each)
            except ValueError:
                absent[each.column] = None
        return list(absent)


def _unreadable(column: Column, cell: str, kind: str) -> ReadError:
    return ReadError(
        f"{column.name!r} has {cell[:60]!r} where a {kind} is needed.",
        "Mend it, or leave the cell empty.",
    )
