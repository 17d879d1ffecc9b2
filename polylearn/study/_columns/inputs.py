"""Each input as one number for each row. Nothing here is learned from the target."""

import calendar
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from unicodedata import normalize

import numpy as np

from polylearn._support.arrays import Data, Flags, Matrix, Vector
from polylearn._support.dates import date_forms, days_or_words, read_dates
from polylearn._support.kinds import log_of
from polylearn._support.printing import placed, quoted
from polylearn._support.tables import tidy
from polylearn.datasets.reader import ReadError
from polylearn.datasets.reader.column import Column, Source
from polylearn.datasets.reader.spelling import is_number, read_amount
from polylearn.study._columns.codes import is_long_code
from polylearn.study._columns.request import open_source

MISSING, UNSEEN = "(missing)", -1
SAME_UNITS = "Write it as the study's own table does."
# For each cycle: its labels, and how many days it takes to come round.
CYCLES = {
    "month": ((*calendar.month_abbr[1:], MISSING), 365),
    "weekday": ((*calendar.day_abbr, MISSING), 7),
    "hour": ((*map(str, range(24)), MISSING), 1),
}
ROUNDS_OF_A_CYCLE = 1.5
_DECIMAL_ZEROS = re.compile(r"(?<=\d)\.0+$")
_GENOTYPE = re.compile(r"(([a-z])\2)+", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Input:
    """A column of numbers. A word, or one of the ``codes``, is a missing value."""

    name: str
    column: str
    levels: tuple[str, ...] = ()  # a category's labels: each row holds a position among them
    codes: tuple[float, ...] = ()
    unit: str = ""
    is_time: bool = False
    has_fractions: bool = False  # values between -1 and 1, other than 0
    believable: tuple[float, float] = (-np.inf, np.inf)  # beyond these, so is any code like 9999

    def read(self, column: Column) -> Vector:
        values, (low, high) = column.trusted_numbers(), self.believable
        codes = filter(is_long_code, np.unique(values[(values < low) | (values > high)]))
        values = np.where(np.isin(values, [*self.codes, *codes]), np.nan, values)
        for row in np.flatnonzero(column.words) if self.unit else []:  # too few to show a unit
            if (amount := read_amount(column.labels[row], ".")) and amount.symbol == self.unit:
                values[row] = amount.value
        if self.unit == "%" and not column.units and not self.has_fractions:
            if (np.abs(column.present) <= 1).all() and (column.present % 1).any():
                said = f"{column.name!r} was in per cent, and has {column.present.max():g} here."
                raise ReadError(said, "That may be a share or a percentage: write it with %.")
        elif column.units == ("%",) and not self.unit and self.has_fractions:
            raise ReadError(f"{column.name!r} is in per cent here, and was not.", SAME_UNITS)
        if self.unit and (others := set(column.units) - {self.unit}):
            said = f"{column.name!r} was in {self.unit}, and is in {min(others)} here."
            raise ReadError(said, SAME_UNITS)
        return values

    def raw(self, values: Vector) -> np.ndarray:
        """The column again, for a model that prepares its own."""
        return values

    def show(self, value: float, spread: float = 0) -> str:
        return self.levels[int(value)] if self.levels else placed(value, spread)


class LoggedByHand(Input):
    """The log that the user took of a column. New rows may hold either."""

    def read(self, column: Column) -> Vector:
        values = super().read(column)
        is_logged = column.name.casefold() == self.name.casefold()
        return values if is_logged else log_of(values, column.name)


@dataclass(frozen=True, eq=False)
class Category(Input):
    cells: tuple[Any, ...] = ()  # each level as the table had it

    @classmethod
    def of(cls, column: Column) -> "Category":
        """Its labels, commonest first, each in its commonest spelling."""
        labels = column.labels.tolist()
        spelling: dict[str, str | None] = {}
        counts: Counter[str] = Counter()
        for label, count in Counter(labels).most_common():
            counts[key := category_key(label)] += count
            spelling.setdefault(key, label)
        spelled = [spelling[key] for key, _ in counts.most_common()]
        cells = dict(zip(labels, column.read_cells(), strict=True)) | {None: None}
        levels = tuple(label or MISSING for label in spelled)
        return cls(column.name, column.name, levels, cells=tuple(cells[each] for each in spelled))

    def read(self, column: Column) -> Vector:
        known = {category_key(level): code for code, level in enumerate(self.levels)}
        labels = column.labels.tolist()
        codes = {label: known.get(category_key(label), UNSEEN) for label in set(labels)}
        return np.array([codes[label] for label in labels], dtype=float)

    def raw(self, values: Vector) -> np.ndarray:
        return np.array([*self.cells, None], dtype=object)[values.astype(np.intp)]


def category_key(label: str | None) -> str:
    """What north and NORTH share, or 1, 1.0 and true. Genotypes such as Aa and aa stay apart."""
    if label is None:
        return MISSING
    label = normalize("NFKC", label).removesuffix(".") or label
    label = label if _GENOTYPE.fullmatch(label) else label.casefold()
    return {"true": "1", "false": "0"}.get(label, _DECIMAL_ZEROS.sub("", " ".join(label.split())))


@dataclass(frozen=True, eq=False)
class Date(Input):
    """A date as a count of days."""

    form: str = ""

    def read(self, column: Column) -> Vector:
        labels = np.array([_DECIMAL_ZEROS.sub("", label or "") for label in column.labels], object)
        days = days_or_words(labels, column.name, self.form)[0]
        if column.is_numeric and np.isnan(days).all():
            said = f"{column.name!r} held dates, and has numbers such as {column.present[0]:g}."
            raise ReadError(f"{said} Write its dates as 2025-01-31.")
        for row in np.flatnonzero(np.isnan(days) & (labels != "")):  # spelled unlike the rest
            if len(forms := date_forms([labels[row]])) == 1:
                days[row] = read_dates([labels[row]], forms[0])[0]
        return days

    def raw(self, values: Vector) -> np.ndarray:
        return np.round(values * 86_400).astype("M8[s]").astype("M8[ms]")  # as frames take

    def show(self, value: float, spread: float = 0) -> str:
        days = np.floor(value) if spread > 30 else value  # across months, hours are noise
        return str(np.datetime64(round(days * 1440), "m")).replace("T", " ").removesuffix(" 00:00")


@dataclass(frozen=True, eq=False, kw_only=True)
class Cycle(Input):
    """The month, weekday or hour ``of`` a date. Or the month of a year such as 1959.5."""

    of: Input
    cycle: str
    is_time: bool = True

    def read(self, column: Column) -> Vector:
        return self.place(self.of.read(column))

    def place(self, times: Vector) -> Vector:
        """Each one's place in the cycle, from 0. A missing one comes after the last."""
        count, known = len(self.levels) - 1, np.nan_to_num(times)
        if not isinstance(self.of, Date):
            steps = np.floor(known * 12 + 0.25)  # 1959.083 is February, and so is 1959.125
        elif self.cycle == "month":
            steps = np.floor(known).astype("M8[D]").astype("M8[M]").astype(np.int64)
        else:  # 1970 began on a Thursday
            steps = np.floor(known + 3 if self.cycle == "weekday" else known * 24 + 1e-6)
        return np.where(np.isnan(times), count, steps % count).astype(float)


def cycles_of(time: Input, values: Vector) -> list[Cycle]:
    """The cycles that a date, or a year with fractions, goes round more than once in these rows."""
    cycles = {
        kind: Cycle(f"{kind} of {time.name}", time.column, levels, of=time, cycle=kind)
        for kind, (levels, _) in CYCLES.items()
    }
    if not isinstance(time, Date):
        has_months = time.is_time and (values % 1).any() and np.ptp(values) > ROUNDS_OF_A_CYCLE
        return [cycles["month"]] if has_months else []
    days = np.unique(values[~np.isnan(values)])
    step = np.median(np.diff(days)) if len(days) > 1 else np.inf
    return [
        cycles[kind]
        for kind, (_, length) in CYCLES.items()
        if ROUNDS_OF_A_CYCLE * step < length < np.ptp(days) / ROUNDS_OF_A_CYCLE
        and np.ptp(cycles[kind].place(days))
    ]


@dataclass(frozen=True, eq=False)
class Inputs:
    """A study's inputs, and how to find them in new rows."""

    each: list[Input]
    layouts: list[list[str]] = field(default_factory=list)  # that rows without names may have
    has_names: bool = True
    missing: Any = ()  # the user's own codes

    @cached_property
    def is_category(self) -> Flags:
        return np.array([bool(each.levels) for each in self.each])

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(each.column for each in self.each))

    def open(self, rows: Data, logged_already: bool = False, **reading: Any) -> Source:
        """New rows, with a name on each column. A file is read on its own evidence."""
        if isinstance(rows, Source):
            return rows
        if hasattr(rows, "iloc") and rows.ndim == 1 and self.columns[0] in rows.index:
            rows = rows.to_dict()  # one row of a frame
        source = open_source(rows, **{"missing": self.missing, **reading})
        is_lone = not self.has_names or getattr(rows, "ndim", 2) == 1
        if source.has_names and not (is_lone and self._absent(source)):
            return source
        texts = [e.column for e in self.each if e.levels and not is_number(e.levels[0])]
        if getattr(rows, "dtype", None) == np.float64 and texts:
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

    def raw(self, X: Matrix) -> dict[str, np.ndarray]:
        """The columns that X was read from."""
        pairs = zip(self.each, X.T, strict=True)
        return {each.name: each.raw(x) for each, x in pairs if not isinstance(each, Cycle)}

    def column(self, source: Source, each: Input) -> Column:
        is_logged = isinstance(each, LoggedByHand) and each.name in source.names
        return source[each.name if is_logged else each.column]

    def _absent(self, source: Source) -> list[str]:
        known = {tidy(name).casefold() for name in source.names}
        wanted = {e.column: None for e in self.each if e.name not in source.names}
        return [name for name in wanted if tidy(name).casefold() not in known]
