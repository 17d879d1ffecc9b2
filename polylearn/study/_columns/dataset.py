"""From what the user handed over to inputs, a target and groups, in steps that each return data."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np

from polylearn._support.arrays import Data, Indices, Matrix, Vector
from polylearn._support.inputs import as_labels, check_same_rows
from polylearn._support.tables import column_names
from polylearn.datasets.reader import ReadError
from polylearn.datasets.reader.report import with_reasons
from polylearn.datasets.table import Table, listed
from polylearn.study._columns import leaks, names
from polylearn.study._columns.inputs import MISSING, Inputs, LoggedByHand, category_key
from polylearn.study._columns.repeats import FEWEST_GROUPS, repeats
from polylearn.study._columns.screening import Remarks, missing_codes, screen
from polylearn.study._columns.series import Clock, find_clock
from polylearn.study._columns.source import Column, Source, column_of, is_file, open_source
from polylearn.study._columns.wording import counted, quoted

MOST_INPUTS = 5000


class Request(NamedTuple):
    """The arguments of ``Study`` that say what the columns are."""

    target: Data
    features: Data
    without: Data
    categories: Data
    groups: Data
    time: Data
    name: str
    reading: dict[str, Any]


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
    named: list[str]  # the columns that the user asked for
    clock: Clock | None
    time: Vector  # of each row, in a series
    groups: Indices
    groups_given: bool

    def without(self, columns: Iterable[str]) -> "Dataset":
        kept = [j for j, each in enumerate(self.inputs.each) if each.column not in columns]
        inputs = replace(self.inputs, each=[self.inputs.each[j] for j in kept])
        return replace(self, inputs=inputs, X=self.X[:, kept])

    def time_of(self, X: Matrix) -> Vector:
        """The time of new rows, if their inputs tell it."""
        if not (self.clock and set(self.clock.inputs) <= set(self.inputs.each)):
            return np.full(len(X), np.nan)
        return self.clock.read(self.inputs.each, X)

    def overreach(self, X: Matrix) -> Vector:
        """For new rows, the most that any input but the time lies outside its range, in ranges."""
        timing = self.clock.inputs if self.clock else []
        numbers = [not each.levels and each not in timing for each in self.inputs.each]
        seen, new = self.X[:, numbers], X[:, numbers]
        low, high = np.fmin.reduce(seen), np.fmax.reduce(seen)
        beyond = np.maximum(low - new, new - high) / np.where(high > low, high - low, np.inf)
        return np.asarray(np.fmax.reduce(beyond, axis=1, initial=0))

    def with_unit(self, name: str) -> str:
        return self.as_table().with_unit(name)

    def as_table(self) -> Table:
        inputs, left_out = [each.name for each in self.inputs.each], self.remarks.left_out
        return Table(self.X, self.y, inputs, self.target, left_out=left_out, units=self.units)

    def summary(self, **more: str) -> str:
        """What a study prints."""
        remarks, count = self.remarks, self.groups.max() + 1
        is_repeated = count < len(self.y) and not (self.groups_given or self.clock)
        facts = {
            "inputs": listed(self.inputs.columns),
            "left out": listed([f"{name} ({why})" for name, why in remarks.left_out.items()]),
            "dropped": listed([f"{len(rows):,} {why}" for why, rows in remarks.dropped.items()]),
            "groups": f"{count:,}, of rows that repeat one another" if is_repeated else "",
            "notes": "; ".join(f"{c}: {', '.join(notes)}" for c, notes in remarks.notes.items()),
            "check": " ".join(remarks.to_check()),
        }
        lines = [
            fill(fact, 88, initial_indent=f"  {label + ':':<10}", subsequent_indent=" " * 12)
            for label, fact in (facts | more).items()
            if fact
        ]
        where = f" of {self.name}" if self.name else ""
        return "\n".join([f"Study of {self.target} in {len(self.y):,} rows{where}", *lines])


def read(data: Data, y: Data, request: Request) -> Dataset:
    """Open the table, pick and read its inputs, find any time, and keep the rows that will do."""
    if request.target is None and (isinstance(y, str) or (is_file(data) and isinstance(y, int))):
        y, request = None, request._replace(target=y)
    if request.groups is None and isinstance(data, Table):
        request = request._replace(groups=data.groups)
    check_same_rows(X=data, y=y, groups=request.groups)
    is_exact = request.target is None  # X and y, or a Table, are meant as they stand
    reading = {k: v for k, v in request.reading.items() if k != "missing" or v is not False}
    guess_codes = reading.keys() == request.reading.keys() and not is_exact

    source, goal, offered = _opened(data, y, request.target, reading)
    offered, named, unwanted = _picked(source, goal, offered, request, is_exact)
    categories = [source[key].name for key in _several(request.categories)]
    inputs, remarks = screen(source, offered, categories, named, guess_codes)
    if not inputs:
        raise _nothing_to_predict_from(goal.name, remarks.left_out)
    remarks.left_out |= dict.fromkeys(unwanted, "as you asked")
    remarks.left_out |= dict.fromkeys(source.side_notes, "a note beside the table")
    y = _target_values(goal, source)
    y = np.where(np.isin(y, missing_codes(goal, guess_codes, remarks)), np.nan, y)
    X = np.column_stack([each.read(source[each.column]) for each in inputs])

    clock, time = None, np.full(len(y), np.nan)
    if request.time is not False and request.groups is None:
        asked = None if request.time is None else source[request.time].name
        others = [column for column in source.columns if column not in (goal, *offered)]
        extra, _ = screen(source, others, [], [asked or ""], guess_codes)
        extra = [each for each in extra if not source[each.column].doubt]
        every = np.column_stack([X, *(each.read(source[each.column]) for each in extra)])
        if clock := find_clock(inputs + extra, every[~np.isnan(y)], asked):
            time = clock.read(inputs + extra, every)

    rows, labels = _usable(source, y, time if clock else request.groups, bool(clock), remarks)
    X, y, logs = X[rows], y[rows], getattr(data, "logs", {}) if isinstance(data, Table) else {}
    found = Inputs(
        [LoggedByHand(e.name, logs[e.name]) if e.name in logs else e for e in inputs],
        [] if is_exact else [source.names, [n for n in source.names if n != goal.name]],
        source.has_names,
        reading.get("missing", ()),
    )
    groups = repeats(X, y, found.is_category) if labels is None else as_labels(labels, len(y), "")
    _refuse_the_hopeless(goal.name, X, y, groups, "date" if clock else "group")
    # A source matters only if the folds divide it.
    sources = {e.name: x for e, x in zip(inputs, X.T, strict=True) if e.name in remarks.sources}
    remarks.sources = [
        name
        for name, x in sources.items()
        if labels is None and len(set(zip(x, groups, strict=True))) > len(set(x))
    ]
    units = {c.name: c.units[0] for c in [*source.columns, goal] if len(c.units) == 1}
    if isinstance(data, Table):
        units |= data.units
        _recall_omissions(data, remarks, is_series=bool(clock))
    lines = None if source.lines is None else source.lines[rows]
    about = request.name or source.name, goal.name, units
    is_given = request.groups is not None
    return Dataset(*about, found, X, y, lines, remarks, named, clock, time[rows], groups, is_given)


def without_leaks(data: Dataset, rows: Indices) -> Dataset:
    """Drop each exact restatement of the target, and name the suspects, judging by these rows."""
    timing = [each.column for each in data.clock.inputs] if data.clock else []
    copies = {
        each.column: "restates the target"
        for each, x in zip(data.inputs.each, data.X[rows].T, strict=True)
        if each.column not in data.named + timing
        and leaks.restates(each, x, data.y[rows], data.target)
    }
    data, left_out = data.without(copies), data.remarks.left_out | copies
    if not data.inputs.each:
        raise _nothing_to_predict_from(data.target, left_out)
    others = data.without(timing)
    suspects = leaks.suspects(others.inputs.each, others.X[rows], data.y[rows], data.target)
    suspects |= {c: why for c, why in data.remarks.suspects.items() if c in others.inputs.columns}
    questions = {c: text for c, text in data.remarks.questions.items() if c not in copies}
    remarks = replace(data.remarks, left_out=left_out, suspects=suspects, questions=questions)
    return replace(data, remarks=remarks)


def _opened(
    data: Data, y: Data, target: Data, reading: dict[str, Any]
) -> tuple[Source, Column, list[Column]]:
    """The source, its target, and the columns on offer as inputs."""
    if [y is not None, target is not None, isinstance(data, Table)].count(True) != 1:
        raise TypeError(
            "Give a file or a frame and the name of its target, as in Study('houses.csv', "
            "target='price'), or inputs and a target, as in Study(X, y), or a Table alone."
        )
    source = open_source(data, target, **reading)
    if y is None:
        return source, source[-1 if target is None else target], source.columns
    values, [name, *_] = np.asarray(y), column_names(y) or ["y"]
    goal = column_of(name, values[:, 0] if values.shape[1:] == (1,) else y, [])
    if len(goal.numbers) != len(source):
        raise ValueError(
            f"`X` has {len(source)} rows but `y` has {len(goal.numbers)} values. Each row needs "
            "its own y."
        )
    # A frame's index of dates tells the time, but is not among the inputs that were meant.
    count = int(np.prod(data.shape[1:])) if hasattr(data, "iloc") else None
    return source, goal, source.columns[:count]


def _picked(
    source: Source, goal: Column, offered: list[Column], request: Request, is_exact: bool
) -> tuple[list[Column], list[str], list[str]]:
    """The columns to screen, and the names of those that the user does and does not want."""
    group = [source[request.groups]] if isinstance(request.groups, str | int) else []
    time = [] if request.time is None or request.time is False else [source[request.time]]
    if time and request.groups is not None:
        problem = "A study holds out either whole groups or the latest rows, not both."
        raise ReadError(problem, "Leave out `groups` or `time`.", "groups")
    features, unwanted, categories = (
        [source[key] for key in _several(keys)]
        for keys in (request.features, request.without, request.categories)
    )
    if goal in features + group + time:
        raise ValueError(f"{goal.name!r} is the target, so it can play no other part.")
    offered = [c for c in offered if c is not goal and (is_exact or c not in group)]
    offered = [c for c in dict.fromkeys(features or offered) if c not in unwanted]
    if len(offered) > MOST_INPUTS:
        problem = f"The table has {len(offered):,} inputs, and the limit is {MOST_INPUTS:,}."
        raise ReadError(problem, "Name some in `features`.", "features")
    named = (offered if features or is_exact else []) + categories + time
    return offered, [c.name for c in named], [c.name for c in unwanted if c is not goal]


def _target_values(goal: Column, source: Source) -> Vector:
    if goal.strays and {word.casefold() for word in goal.strays} <= {"true", "false"}:
        truths = [label.casefold() == "true" if label else np.nan for label in goal.labels]
        return np.array(truths, float)
    if goal.strays:
        found = f"{goal.strays[0][:60]!r} on {source.place(int(goal.words.argmax()))}"
        if not goal.is_numeric:
            problem = f"{goal.name!r} is not a column of numbers: it has {found}."
            raise ReadError(problem, "Choose another target.", "target")
        problem = f"{goal.name!r} has {found}, which is not a number like the rest."
        advice = f"Mend it, or pass missing={goal.strays[:3]} to drop such rows."
        raise ReadError(problem, advice, "missing", goal.strays)
    return goal.trusted_numbers()


def _usable(
    source: Source, y: Vector, groups: Data, is_series: bool, remarks: Remarks
) -> tuple[Indices, Data]:
    """The rows that can be used, and each one's group or time, if it has one."""
    unusable = {"with no target": np.isnan(y), "cut short": source.is_short}
    if is_series:
        unusable["with no date"] = np.isnan(groups)
    elif isinstance(groups, str | int):
        groups = np.array([category_key(label) for label in source[groups].labels])
        unusable["with no group"] = groups == MISSING
    elif groups is not None:
        groups = as_labels(groups, len(source), "groups")
    usable = np.ones(len(source), bool)
    places = np.arange(len(source)) if source.lines is None else source.lines
    for why, rows in unusable.items():
        if (usable & rows).any():
            remarks.dropped[why] = places[usable & rows].tolist()
            usable &= ~rows
    if (count := int(usable.sum())) < FEWEST_GROUPS:
        besides = "".join(f", and {len(rows):,} {why}" for why, rows in remarks.dropped.items())
        raise ValueError(
            f"The table has {counted(count, 'row')}{besides}. It takes at least {FEWEST_GROUPS} "
            "to choose a model and test it."
        )
    return np.flatnonzero(usable), None if groups is None else groups[usable]


def _refuse_the_hopeless(target: str, X: Matrix, y: Vector, groups: Indices, noun: str) -> None:
    if (count := int(groups.max()) + 1) < FEWEST_GROUPS:
        raise ValueError(
            f"The table has {counted(count, noun)}, and it takes at least {FEWEST_GROUPS} to "
            f"choose a model and test it. If new rows will come from these same {noun}s, name none."
        )
    if np.ptp(y) == 0:
        raise ValueError(f"{target!r} is the same in every row, so there is nothing to predict.")
    if not np.ptp(np.nan_to_num(X), axis=0).any():
        raise ValueError("Every input is the same in every row. Choose one that varies.")


def _recall_omissions(table: Table, remarks: Remarks, is_series: bool) -> None:
    """What ``read_table`` left out belongs in the report too."""
    remarks.left_out |= table.left_out
    if table.dropped_rows:
        remarks.dropped["with a missing value"] = table.dropped_rows
    for name in filter(names.tells_time, [] if is_series else table.left_out):
        remarks.questions[name] = (
            f"The table came without {quoted([name])}, so its rows were shuffled. If they are a "
            "series, the score is too good: give Study the file itself."
        )


def _several(keys: Data) -> list[Any]:
    if keys is None:
        return []
    return list(keys) if isinstance(keys, Iterable) and not isinstance(keys, str) else [keys]


def _nothing_to_predict_from(target: str, left_out: dict[str, str]) -> ValueError:
    if not left_out:
        return ValueError(f"There is no column but {target!r} to predict it from.")
    problem = f"No column is left to predict {target!r} from: {with_reasons(left_out)}."
    return ReadError(problem, "To use one all the same, name it in `features`.", "features")
