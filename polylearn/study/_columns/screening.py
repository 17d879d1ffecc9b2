"""Which columns are inputs, and of what kind, judged by their names and values alone."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from polylearn._support.dates import DAY_FIRST, MONTH_FIRST, date_forms
from polylearn._support.printing import counted, exactly, quoted
from polylearn.datasets.reader import names
from polylearn.datasets.reader.column import Column, Source
from polylearn.study._columns.codes import find_outliers
from polylearn.study._columns.inputs import Category, Date, Input, LoggedByHand, cycles_of

_MONTH_AND_YEAR = re.compile(r"\d\d?\.\d{4}|\d{4}\.\d\d")
FEWEST_TO_COUNT_ROWS = 30  # a shorter run of 1, 2, 3 is as likely to be a measurement
# Labels that few rows share teach nothing. A short table may have more of them by chance.
FEW_LABELS, MANY_LABELS, MOSTLY_UNIQUE, ALL_BUT_UNIQUE = 4, 20, 0.5, 0.9
# A panel follows this many firms or chicks, each through much of the time.
FEWEST_SOURCES, FEWEST_VISITS, OF_THE_TIMES = 8, 3, 0.4
BELIEVABLE = 10  # ranges beyond the values seen
IF_A_SERIES = "If these rows are a time series, shuffling them makes the score too good"


@dataclass
class Remarks:
    """What a study did with each column and row, and what its reader should know or check."""

    skipped: Mapping[int, str] = field(default_factory=dict)  # lines of the file
    dropped: dict[str, list[int]] = field(default_factory=dict)  # rows, by reason
    left_out: dict[str, str] = field(default_factory=dict)  # the rest are by column
    notes: dict[str, list[str]] = field(default_factory=dict)
    questions: dict[str, str] = field(default_factory=dict)
    suspects: dict[str, str] = field(default_factory=dict)  # inputs that may be leaks, and why
    sources: list[str] = field(default_factory=list)  # inputs that say who or what a row is about
    specimen: str = ""  # the one of those that makes the groups

    def note(self, column: str, text: str) -> None:
        self.notes.setdefault(column, []).append(text)

    def to_check(self) -> list[str]:
        """What only the table's owner can settle."""
        said = list(self.questions.values())
        said += [
            f"Several rows share each “{name}”. If you will predict for new ones, name it as the "
            "groups."
            if name != self.specimen
            else f"The score is for a new “{name}”. If you will predict only for these same ones, "
            "name it among the categories."
            for name in self.sources
        ]
        if self.suspects:
            reasons = "; ".join(f"“{name}” {why}" for name, why in self.suspects.items())
            said.append(
                f"A law or a leak? {reasons}. Leave out any input that was worked out from the "
                "target, or will not be known when you predict."
            )
        return said


def screen(
    source: Source, columns: list[Column], categories: list[str], named: list[str], guess: bool
) -> tuple[list[Input], Remarks]:
    """The inputs among these columns. Those ``named`` are inputs, whatever they look like."""
    inputs: list[Input] = []
    remarks = Remarks(source.skipped, left_out=dict(source.left_out))
    remarks.dropped |= {"with a missing value": source.dropped} if source.dropped else {}
    for name in filter(names.tells_time, source.left_out):
        remarks.questions[name] = f"The table came without “{name}”. {IF_A_SERIES}: give the file."
    times = [column for column in columns if names.tells_time(column.name)]
    for column in columns:
        name, is_named = column.name, column.name in named
        forms = [] if name in categories else _date_forms(column)
        why = _why_not(column, source, is_alone=len(columns) == 1)
        if len(column.units) > 1 and not forms and name not in categories:
            remarks.questions[name] = (
                f"“{name}” mixes the units {quoted(unit or 'none' for unit in column.units)}, so "
                "it was read as labels. If it holds amounts, write them all in one unit."
            )
        if forms and len(set(column.labels)) > 1:
            inputs += _date_inputs(column, forms, remarks)
        elif why and not is_named:
            remarks.left_out[name] = why
            if column in times and column.strays and why.startswith(("an identifier", "free text")):
                remarks.questions[name] = (
                    f"“{name}” has {quoted(column.strays[:1])}, which could not be read as a date. "
                    f"{IF_A_SERIES}: write it as 2024-03-01."
                )
        else:
            is_source = _shares_a_source(column, times)
            is_label = (is_source or names.is_a_code(name)) and not (column.present % 1).any()
            is_text = column.is_category or not column.is_numeric
            if name in categories or is_text or (is_label and not is_named):
                inputs.append(Category.of(column))
                remarks.sources += [name] if is_source else []
                continue
            if name in source.logs:
                inputs.append(LoggedByHand(name, source.logs[name]))
                continue
            inputs += _number_inputs(column, guess, remarks)
            counts_rows = len(source) >= FEWEST_TO_COUNT_ROWS and all(np.diff(column.numbers) == 1)
            if why in ("row numbers", "an identifier") or (counts_rows and len(columns) > 1):
                remarks.suspects[name] = f"looks like {why or 'row numbers'}"
    return inputs, remarks


def missing_codes(column: Column, guess: bool, remarks: Remarks) -> tuple[float, ...]:
    """The codes to take as missing, if we may ``guess``. What is in doubt becomes a question."""
    codes, doubtful, rest = find_outliers(column.present)

    def where(values: list[float]) -> str:
        rows = counted(int(np.isin(column.present, values).sum()), "row")
        return f"{' or '.join(map(exactly, values))} in {rows}"

    def ask(values: list[float], question: str) -> None:
        remarks.questions[column.name] = (
            f"“{column.name}” is {where(values)}, apart from all its other values "
            f"({exactly(rest[0])} to {exactly(rest[-1])}). {question}"
        )

    if not guess:
        codes, doubtful = [], codes + doubtful
    if codes:
        remarks.note(column.name, f"{where(codes)} taken as missing")
        if max(codes) > 0:
            ask(codes, "That was taken as a code for a missing value. Is it a real one?")
    if doubtful:
        ask(doubtful, "It was used as it stands. Is it a slip, or a code for a missing value?")
    return tuple(codes)


def _why_not(column: Column, source: Source, is_alone: bool) -> str | None:
    if column.is_numeric and not column.is_category:
        if np.ptp(column.present) == 0 and len(column.present) == len(source):
            return "the same in every row"
        is_first = column is source.columns[0] and source.has_names
        return names.why_a_label(column.name, column.present, is_first, is_alone)
    counts = Counter(column.labels.tolist())
    if len(counts) == 1:
        return "empty" if None in counts else "the same in every row"
    present = len(source) - counts.pop(None, 0)
    share = MOSTLY_UNIQUE if len(counts) > MANY_LABELS else ALL_BUT_UNIQUE
    if len(counts) > max(share * present, FEW_LABELS):
        is_prose = np.mean([len(label.split()) for label in counts]) >= FEW_LABELS
        return "free text" if is_prose else "an identifier: few rows share a value"
    return None


def _shares_a_source(column: Column, times: list[Column]) -> bool:
    """Whether rows that share its value come from one person, plot, firm or chick."""
    if names.is_a_source(column.name):
        return True
    if not (times or names.may_be_a_source(column.name)) or column in times or column.units:
        return False
    # Such things are numbered one by one, as amounts seldom are.
    steps, count = np.diff(np.unique(column.present)), len(set(column.labels))
    if "(" in column.name or (column.is_numeric and (not len(steps) or np.median(steps) != 1)):
        return False
    rows = len(column.labels)
    if names.may_be_a_source(column.name):
        return FEW_LABELS < count <= MOSTLY_UNIQUE * rows
    return FEWEST_SOURCES <= count <= rows / FEWEST_VISITS and any(
        OF_THE_TIMES * count * len(set(time.labels)) <= rows
        and len(set(zip(column.labels, time.labels, strict=True))) > 0.98 * rows  # seldom twice
        for time in times
    )


def _number_inputs(column: Column, guess: bool, remarks: Remarks) -> list[Input]:
    name, values = column.name, column.present
    if column.strays:
        remarks.note(name, f"{quoted(column.strays)} taken as missing")
    codes = missing_codes(column, guess, remarks)
    real = values[~np.isin(values, codes)]
    reach = BELIEVABLE * np.ptp(real) if guess else np.inf
    lowest = 0 if guess and real.min() >= 0 else real.min() - reach
    number = Input(
        name,
        name,
        codes=codes,
        unit=min(column.units, default=""),
        is_time=names.holds_years(name, values),
        has_fractions=bool(((np.abs(real) < 1) & (real != 0)).any()),
        believable=(lowest, real.max() + reach),
    )
    return [number, *cycles_of(number, values)]


def _date_forms(column: Column) -> list[str]:
    if column.is_numeric:  # 20240301 or 03.2024 is a date only if the name says so
        if not names.tells_time(column.name):
            return []
        if not (column.present % 1).any():
            is_long = column.present.min() >= 100_000
            return date_forms(str(int(value)) for value in column.present) if is_long else []
        if not all(_MONTH_AND_YEAR.fullmatch(label) for label in column.labels if label):
            return []
    return date_forms(column.labels)


def _date_inputs(column: Column, forms: list[str], remarks: Remarks) -> list[Input]:
    """The date itself, and its place in each cycle that the rows go round more than once."""
    name, date = column.name, Date(column.name, column.name, is_time=True, form=forms[0])
    days = date.read(column)
    if strays := dict.fromkeys(filter(None, column.labels[np.isnan(days)])):
        remarks.note(name, f"{quoted(strays)} taken as missing")
    if len(forms) > 1:
        said = f"“{name}” was read with the day first."
        remarks.questions[name] = f"{said} If the month is, write it as 2024-03-01."
    elif date.form in DAY_FIRST + MONTH_FIRST:
        remarks.note(name, f"read with the {'day' if date.form in DAY_FIRST else 'month'} first")
    return [date, *cycles_of(date, days)]
