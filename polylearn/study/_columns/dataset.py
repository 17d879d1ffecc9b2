"""From a request to inputs, a target and groups, in steps that each take and return data."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from polylearn._support.arrays import Indices, Matrix, Vector
from polylearn._support.inputs import as_labels
from polylearn._support.printing import counted, fact_sheet, listed, with_reasons
from polylearn.datasets.reader import names
from polylearn.datasets.reader.column import Column
from polylearn.datasets.reader.read import nothing_left
from polylearn.datasets.table import Table
from polylearn.study._columns import leaks
from polylearn.study._columns.inputs import MISSING, Inputs, category_key
from polylearn.study._columns.repeats import FEWEST_GROUPS, MOSTLY, repeats
from polylearn.study._columns.request import Request
from polylearn.study._columns.screening import FEWEST_SOURCES, Remarks, missing_codes, screen
from polylearn.study._columns.series import Clock, find_clock, read_clock

MOST_CATEGORIES = 12
SWEEP = np.linspace(0.025, 0.975, 25)  # quantiles: at the very ends, a model has little to go on


@dataclass(frozen=True, eq=False)
class Dataset:
    """``X`` has a column for each of the ``inputs``, and a row for each row that can be used."""

    name: str
    target: str
    units: Mapping[str, str]
    inputs: Inputs
    X: Matrix
    y: Vector
    lines: Indices | None  # of each row, in its file
    remarks: Remarks
    time: Vector  # of each row, in a series
    clock: Clock = field(default_factory=list)
    groups: Indices = field(default_factory=lambda: np.arange(0))
    groups_given: bool = False

    @property
    def is_series(self) -> bool:
        return bool(self.clock)

    def without(self, columns: Iterable[str]) -> "Dataset":
        kept = [j for j, each in enumerate(self.inputs.each) if each.column not in columns]
        inputs = replace(self.inputs, each=[self.inputs.each[j] for j in kept])
        return replace(self, inputs=inputs, X=self.X[:, kept])

    def time_of(self, X: Matrix) -> Vector:
        """The time of new rows, if their inputs tell it."""
        if not (self.clock and set(self.clock) <= set(self.inputs.each)):
            return np.full(len(X), np.nan)
        return read_clock(self.clock, self.inputs.each, X)

    def overreach(self, X: Matrix) -> Vector:
        """For new rows, the most that any input but the time lies outside its range, in ranges."""
        numbers = [not each.levels and each not in self.clock for each in self.inputs.each]
        seen, new = self.X[:, numbers], X[:, numbers]
        low, high = np.fmin.reduce(seen), np.fmax.reduce(seen)
        beyond = np.maximum(low - new, new - high) / np.where(high > low, high - low, np.inf)
        return np.asarray(np.fmax.reduce(beyond, axis=1, initial=0))

    def values_to_try(self, column: int) -> Vector:
        """For partial dependence: an input's commonest categories, or numbers across its range."""
        each, seen = self.inputs.each[column], self.X[~np.isnan(self.X[:, column]), column]
        values = np.unique(seen)  # categories are numbered from the commonest
        if each.levels:  # a cycle is shown whole
            return values if each.is_time else values[:MOST_CATEGORIES]
        is_long = len(values) > len(SWEEP)
        return np.unique(np.quantile(seen, SWEEP, method="nearest")) if is_long else values

    def as_table(self) -> Table:
        inputs, left_out = [each.name for each in self.inputs.each], self.remarks.left_out
        return Table(self.X, self.y, inputs, self.target, left_out=left_out, units=self.units)

    def summary(self, **more: str) -> str:
        """What a study prints."""
        remarks, count = self.remarks, self.groups.max() + 1
        is_repeated = count < MOSTLY * len(self.y) and not (self.groups_given or self.clock)
        why = f"by {remarks.specimen}" if remarks.specimen else "as some rows repeat others"
        facts = {
            "inputs": listed(self.inputs.columns),
            "left out": with_reasons(remarks.left_out),
            "dropped": listed([f"{len(rows):,} {why}" for why, rows in remarks.dropped.items()]),
            "groups": f"{count:,}, {why}" if is_repeated else "",
            "notes": "; ".join(f"{c}: {', '.join(notes)}" for c, notes in remarks.notes.items()),
            "check": " ".join(remarks.to_check()),
        }
        where = f" of {self.name}" if self.name else ""
        return fact_sheet(f"Study of {self.target} in {len(self.y):,} rows{where}", facts | more)


def read_dataset(request: Request, name: str) -> Dataset:
    data = _as_numbers(request, name)
    data = _with_time(data, request) if request.may_be_series else data
    data = _usable_rows(data, request)
    if not (data.clock or data.groups_given or len(data.y) < FEWEST_GROUPS):
        data = _with_repeats_together(data, request.categories)
    _refuse_the_hopeless(data)
    return data


def _as_numbers(request: Request, name: str) -> Dataset:
    """Every row, with a number or NaN for each input and for the target."""
    source, goal, guess = request.source, request.goal, request.guess_codes
    each, remarks = screen(source, request.offered, request.categories, request.named, guess)
    if not each:
        raise nothing_left(goal.name, remarks.left_out)
    remarks.left_out |= dict.fromkeys(request.unwanted, "as you asked")
    y = goal.checked_numbers() if goal.values().dtype == object else goal.values().astype(float)
    layouts = [source.names, [other for other in source.names if other != goal.name]]
    codes = () if request.missing is False else request.missing
    inputs = Inputs(each, [] if request.is_exact else layouts, source.has_names, codes)
    return Dataset(
        name=name or source.name,
        target=goal.name,
        units={c.name: c.units[0] for c in [*source.columns, goal] if len(c.units) == 1},
        inputs=inputs,
        X=inputs.read(source),
        y=np.where(np.isin(y, missing_codes(goal, guess, remarks)), np.nan, y),
        lines=source.lines,
        remarks=remarks,
        time=np.full(len(y), np.nan),
    )


def _with_time(data: Dataset, request: Request) -> Dataset:
    """Look among the inputs, and among the other columns, for what puts the rows in order."""
    source, taken = request.source, [request.goal, *request.offered]
    others = [column for column in source.columns if column not in taken and not column.doubt]
    extra, _ = screen(source, others, [], request.named, request.guess_codes)
    inputs = data.inputs.each + extra
    X = np.column_stack([data.X, *(each.read(source[each.column]) for each in extra)])
    clock = find_clock(inputs, X[~np.isnan(data.y)], request.time)
    return replace(data, clock=clock, time=read_clock(clock, inputs, X)) if clock else data


def _usable_rows(data: Dataset, request: Request) -> Dataset:
    """The rows that can be used, in the groups that their dates or the user's labels make."""
    source, groups, each_row = request.source, request.groups, np.arange(len(data.y))
    unusable = {"with no target": np.isnan(data.y), "cut short": source.is_short}
    if data.clock:
        groups, unusable["with no date"] = data.time, np.isnan(data.time)
    elif isinstance(groups, Column):
        groups = np.array([category_key(label) for label in groups.labels])
        unusable["with no group"] = groups == MISSING
    else:
        groups = each_row if groups is None else as_labels(groups, len(source), "groups")
    usable, dropped = np.ones(len(source), bool), dict(data.remarks.dropped)
    places = each_row if data.lines is None else data.lines
    for why, rows in unusable.items():
        if (usable & rows).any():
            dropped[why] = places[usable & rows].tolist()
            usable &= ~rows
    sources = [] if data.clock or request.groups is not None else data.remarks.sources
    return replace(
        data,
        X=data.X[usable],
        y=data.y[usable],
        lines=None if data.lines is None else data.lines[usable],
        remarks=replace(data.remarks, dropped=dropped, sources=sources),
        time=data.time[usable],
        groups=np.unique(groups[usable], return_inverse=True)[1],
        groups_given=request.groups is not None,
    )


def _with_repeats_together(data: Dataset, categories: list[str]) -> Dataset:
    """Group by the coarsest plot, sample or patient, or else by what the numbers show."""
    table = data.as_table()
    labels = {n: np.unique(table[n], return_inverse=True)[1] for n in data.remarks.sources}
    specimens = [
        name
        for name, x in labels.items()
        if names.is_a_specimen(name) and name not in categories and x.max() + 1 >= FEWEST_SOURCES
    ]
    specimen = min(specimens, key=lambda name: labels[name].max(), default="")
    groups = labels[specimen] if specimen else repeats(data.X, data.y, data.inputs.is_category)
    # Another source is worth a question only if the folds will still divide it.
    divided = [n for n, x in labels.items() if len(set(zip(x, groups, strict=True))) > x.max() + 1]
    sources = [specimen, *divided] if specimen else divided
    remarks = replace(data.remarks, sources=sources, specimen=specimen)
    return replace(data, groups=groups, remarks=remarks)


def without_leaks(data: Dataset, rows: Indices, keep: list[str]) -> Dataset:
    """Drop each exact restatement of the target, and name the suspects, judging by these rows."""
    timing = [each.column for each in data.clock]
    copies = {
        each.column: "restates the target"
        for each, x in zip(data.inputs.each, data.X[rows].T, strict=True)
        if each.column not in keep + timing and leaks.restates(each, x, data.y[rows], data.target)
    }
    data, left_out = data.without(copies), data.remarks.left_out | copies
    if not data.inputs.each:
        raise nothing_left(data.target, left_out)
    others = data.without(timing)
    suspects = leaks.suspects(others.inputs.each, others.X[rows], data.y[rows], data.target)
    suspects |= {c: why for c, why in data.remarks.suspects.items() if c in others.inputs.columns}
    questions = {c: text for c, text in data.remarks.questions.items() if c not in copies}
    remarks = replace(data.remarks, left_out=left_out, suspects=suspects, questions=questions)
    return replace(data, remarks=remarks)


def _refuse_the_hopeless(data: Dataset) -> None:
    too_few = f"It takes at least {FEWEST_GROUPS} to choose a model and test it."
    if len(data.y) < FEWEST_GROUPS:
        rest = [f", and {len(rows):,} {why}" for why, rows in data.remarks.dropped.items()]
        raise ValueError(f"The table has {counted(len(data.y), 'row')}{''.join(rest)}. {too_few}")
    if (count := int(data.groups.max()) + 1) < FEWEST_GROUPS:
        noun = "date" if data.clock else "group"
        advice = f"If new rows will come from these same {noun}s, name none."
        raise ValueError(f"The table has {counted(count, noun)}. {too_few} {advice}")
    if np.ptp(data.y) == 0:
        raise ValueError(f"{data.target!r} is the same in every row: there is nothing to predict.")
    if not np.ptp(np.nan_to_num(data.X), axis=0).any():
        raise ValueError("Every input is the same in every row. Choose one that varies.")
