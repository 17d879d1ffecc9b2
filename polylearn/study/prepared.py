"""What the user handed over, as a table of inputs and a target with a plan to test them."""

from collections.abc import Iterable
from inspect import signature
from typing import Any, NamedTuple

import numpy as np

from polylearn._support.arrays import Data, Flags, Indices, Matrix, Vector
from polylearn._support.inputs import as_labels, check_same_rows, column_names
from polylearn.datasets.reader import ReadError, read_columns
from polylearn.datasets.reader.report import with_reasons
from polylearn.datasets.table import Table
from polylearn.study import leaks, names
from polylearn.study.inputs import GAP, Inputs, LoggedByHand, category_key
from polylearn.study.plan import FEWEST_GROUPS, Plan, copies_together
from polylearn.study.screening import gap_codes, screen
from polylearn.study.series import Clock, find_clock
from polylearn.study.source import Column, LoggedTable, Source, column_of, is_file, open_source
from polylearn.study.wording import counted

MOST_INPUTS = 5000
RESTATES = "restates the target"


class Request(NamedTuple):
    """The arguments of ``Study`` that say what the columns are."""

    target: Data
    features: Data
    without: Data
    categories: Data
    groups: Data
    time: Data
    reading: dict[str, Any]


class Prepared:
    """``X`` has a column for each of the ``inputs``, and a row for each row that can be used.

    ``found`` says what was done with each column, and ``dropped`` with the other rows.
    """

    X: Matrix
    y: Vector

    def __init__(self, data: Data, y: Data, request: Request, seed: int) -> None:
        is_exact = request.target is None  # X and y, or a Table, are meant as they stand
        reading = {k: v for k, v in request.reading.items() if k != "missing" or v is not False}
        self._guess_codes = reading.keys() == request.reading.keys() and not is_exact
        source, goal, offered = _opened(data, y, request.target, reading)
        self.name, self.target, self.units = source.name, goal.name, source.units
        self.skipped, self.has_lines = source.skipped, source.lines is not None
        self.dropped: dict[str, list[int]] = {}

        groups = (
            data.groups if request.groups is None and isinstance(data, Table) else request.groups
        )
        self.groups_given = groups is not None
        self.group_name = source[groups].name if isinstance(groups, str | int) else None
        time = None if request.time is None or request.time is False else source[request.time].name
        if time and self.groups_given:
            problem = "A study holds out either whole groups or the latest rows, not both."
            raise ReadError(problem, "Leave out `groups` or `time`.", "groups")
        named = [source[key] for key in _several(request.features)]
        if goal in named or goal.name in (self.group_name, time):
            raise ValueError(f"{goal.name!r} is the target, so it can play no other part.")
        offered = [c for c in offered if c is not goal and (is_exact or c.name != self.group_name)]
        unwanted = [source[key] for key in _several(request.without)]
        offered = [c for c in dict.fromkeys(named or offered) if c not in unwanted]
        categories = [source[key].name for key in _several(request.categories)]
        keep = [column.name for column in offered if named or is_exact] + categories
        self._read_columns(source, goal, offered, categories, [*keep, time or ""])
        self.found.left_out |= {c.name: "as you asked" for c in unwanted if c is not goal}

        self.clock: Clock | None = None
        self.time: Vector = np.full(len(self.y), np.nan)  # of each row, in a series
        if time or (request.time is None and not self.groups_given):
            self._find_time(source, [c for c in source.columns if c not in (goal, *offered)], time)
        check_same_rows(X=data, y=y, groups=groups)
        self.plan = Plan(self._keep_usable_rows(source, groups), seed, forward=bool(self.clock))

        kept = self._without_leaks(keep)
        self.X = self.X[:, kept]
        logs = data.logs if isinstance(data, LoggedTable) else {}
        inputs = [self.found.inputs[column] for column in np.flatnonzero(kept)]
        self.inputs = Inputs(
            [LoggedByHand(e.name, logs[e.name]) if e.name in logs else e for e in inputs],
            [] if is_exact else [source.names, [n for n in source.names if n != goal.name]],
            source.has_names,
            {key: reading[key] for key in ("decimal", "missing") if key in reading},
        )
        if isinstance(data, Table):
            self._recall_omissions(data)

    def _recall_omissions(self, table: Table) -> None:
        """What ``read_table`` left out belongs in the report too."""
        self.found.left_out |= table.left_out
        if table.dropped_rows:
            self.dropped["with a gap"], self.has_lines = table.dropped_rows, True
        for name in table.left_out:
            if names.TIME.intersection(names.words(name)) and not self.clock:
                self.found.questions[name] = (
                    f"The table came without “{name}”, so its rows were shuffled. If they are a "
                    "series, the score is too good: give Study the file itself."
                )

    def _read_columns(
        self,
        source: Source,
        goal: Column,
        offered: list[Column],
        categories: list[str],
        keep: list[str],
    ) -> None:
        if len(offered) > MOST_INPUTS:
            problem = f"The table has {len(offered):,} inputs, and the limit is {MOST_INPUTS:,}."
            raise ReadError(problem, "Name some in `features`.", "features")
        y = _target_values(goal, source)
        self.found = found = screen(source, offered, categories, set(keep), self._guess_codes)
        if not found.inputs:
            raise _nothing_to_predict_from(goal.name, found.left_out)
        self.X = np.column_stack([each.read(source[each.column]) for each in found.inputs])
        self.y = np.where(np.isin(y, gap_codes(goal, self._guess_codes, found)), np.nan, y)

    def _find_time(self, source: Source, others: list[Column], named: str | None) -> None:
        """Look among the inputs, and among the ``others``, for what puts the rows in order."""
        extra = screen(source, others, [], [named or ""], self._guess_codes).inputs
        extra = [each for each in extra if not source[each.column].doubt]
        inputs = [*self.found.inputs, *extra]
        X = np.column_stack([self.X, *(each.read(source[each.column]) for each in extra)])
        self.clock = find_clock(inputs, X[~np.isnan(self.y)], named)
        if self.clock:
            self.time = self.clock.read(X[:, [inputs.index(each) for each in self.clock.inputs]])
        elif named:
            problem = f"{named!r} holds neither dates nor numbers, so it cannot be the time."
            raise ReadError(problem, "Name another column.", "time")

    def _keep_usable_rows(self, source: Source, groups: Data) -> Indices:
        """Drop the rows that cannot be used, and give the group of each of the rest."""
        unusable = {"with no target": np.isnan(self.y), "cut short": source.is_short}
        if self.clock:
            groups, unusable["with no date"] = self.time, np.isnan(self.time)
        elif self.group_name:
            groups = np.array([category_key(label) for label in source[self.group_name].labels])
            unusable["with no group"] = groups == GAP
        elif groups is not None:
            groups = as_labels(groups, len(source), "groups")
        usable = self._usable(source, unusable)
        self.X, self.y, self.time = self.X[usable], self.y[usable], self.time[usable]
        self.lines = None if source.lines is None else source.lines[usable]
        labels = copies_together(self.X, self.y) if groups is None else groups[usable]
        numbered = as_labels(labels, len(self.y), "groups")
        self._refuse_the_hopeless(numbered)
        return numbered

    def _usable(self, source: Source, unusable: dict[str, Any]) -> Flags:
        usable = np.ones(len(source), bool)
        places = np.arange(len(source)) if source.lines is None else source.lines
        for why, rows in unusable.items():
            if (usable & rows).any():
                self.dropped[why] = places[usable & rows].tolist()
                usable &= ~rows
        if (count := int(usable.sum())) < FEWEST_GROUPS:
            besides = "".join(f", and {len(rows):,} {why}" for why, rows in self.dropped.items())
            raise ValueError(
                f"The table has {counted(count, 'row')}{besides}. It takes at least "
                f"{FEWEST_GROUPS} to choose a model and test it."
            )
        return usable

    def _refuse_the_hopeless(self, groups: Indices) -> None:
        if (count := int(groups.max()) + 1) < FEWEST_GROUPS:
            noun = "date" if self.clock else "group"
            raise ValueError(
                f"The table has {counted(count, noun)}, and it takes at least {FEWEST_GROUPS} to "
                f"choose a model and test it. If new rows will come from these same {noun}s, "
                "name none."
            )
        if np.ptp(self.y) == 0:
            raise ValueError(
                f"{self.target!r} is the same in every row, so there is nothing to predict. "
                "Choose another target."
            )
        if not np.ptp(np.nan_to_num(self.X), axis=0).any():
            raise ValueError("Every input is the same in every row. Choose one that varies.")

    def _without_leaks(self, named: list[str]) -> Flags:
        """Which inputs to keep, judged on the development rows. Doubtful ones become suspects."""
        found, rows = self.found, self.plan.development
        timing = [each.column for each in self.clock.inputs] if self.clock else []
        copies = {}
        for each, x in zip(found.inputs, self.X[rows].T, strict=True):
            evidence = each, x, self.y[rows], self.target
            if each.column in timing:
                found.suspects.pop(each.column, None)
            elif each.column not in named and leaks.restates(*evidence):
                copies[each.column] = names.related(each.name, self.target)
            elif why := leaks.suspicion(*evidence):
                found.suspects.setdefault(each.column, why)
        if all(each.column in copies for each in found.inputs):
            # With nothing else to predict from, an exact law is what the user came for.
            for column in [column for column, is_named in copies.items() if not is_named]:
                found.suspects[column] = "follows the target exactly"
                del copies[column]
        found.left_out |= dict.fromkeys(copies, RESTATES)
        found.questions = {c: text for c, text in found.questions.items() if c not in copies}
        kept = np.array([each.column not in copies for each in found.inputs])
        if not kept.any():
            raise _nothing_to_predict_from(self.target, found.left_out)
        return kept


def _opened(
    data: Data, y: Data, target: Data, reading: dict[str, Any]
) -> tuple[Source, Column, list[Column]]:
    """The source, its target, and the columns on offer as inputs."""
    if (y is not None) + (target is not None) + isinstance(data, Table) != 1:
        raise TypeError(
            "Give a file or a frame and the name of its target, as in Study('houses.csv', "
            "target='price'), or inputs and a target, as in Study(X, y), or a Table alone."
        )
    known = signature(read_columns).parameters if is_file(data) else ["missing"]
    if unknown := reading.keys() - {*known}:
        raise TypeError(f"Study has no argument `{min(unknown)}` for this kind of table.")
    source = open_source(data, target, **reading)
    if y is None:
        return source, source[-1 if target is None else target], source.columns
    values = np.asarray(y)
    goal = column_of(
        (column_names(y) or ["y"])[0], values[:, 0] if values.shape[1:] == (1,) else y, []
    )
    if len(goal.numbers) != len(source):
        raise ValueError(
            f"`X` has {len(source)} rows but `y` has {len(goal.numbers)} values. Each row needs "
            "its own y."
        )
    # A frame's index of dates tells the time, but is not among the inputs that were meant.
    count = int(np.prod(data.shape[1:])) if hasattr(data, "iloc") else None
    return source, goal, source.columns[:count]


def _target_values(goal: Column, source: Source) -> Vector:
    if goal.strays and {word.casefold() for word in goal.strays} <= {"true", "false"}:
        return np.array(
            [label.casefold() == "true" if label else np.nan for label in goal.labels], float
        )
    if goal.strays:
        found = f"{goal.strays[0][:60]!r} on {source.place(int(goal.words.argmax()))}"
        if not goal.is_numeric:
            problem = f"{goal.name!r} is not a column of numbers: it has {found}."
            raise ReadError(problem, "Choose another target.", "target")
        raise ReadError(
            f"{goal.name!r} has {found}, which is not a number like the rest.",
            f"Mend it, or pass missing={goal.strays[:3]} to drop such rows.",
            "missing",
            goal.strays,
        )
    return goal.trusted_numbers()


def _several(keys: Data) -> list[Any]:
    if keys is None:
        return []
    return list(keys) if isinstance(keys, Iterable) and not isinstance(keys, str) else [keys]


def _nothing_to_predict_from(target: str, left_out: dict[str, str]) -> ValueError:
    if not left_out:
        problem = f"There is no column but {target!r}, so there is nothing to predict it from."
        return ValueError(problem)
    problem = f"No column is left to predict {target!r} from: {with_reasons(left_out)}."
    return ReadError(problem, "To use one all the same, name it in `features`.", "features")
