"""Split, choose, test: the method of the course, with defaults that suit any table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from textwrap import fill
from typing import Any

import numpy as np

from polylearn._support.arrays import Data, Flags, Indices, Matrix, Vector
from polylearn._support.checks import seed_number, switch, whole_number
from polylearn._support.errors import warn
from polylearn._support.progress import progress
from polylearn.datasets.table import Table, find_column, listed
from polylearn.holdout import Rows
from polylearn.scores import rmse
from polylearn.study import effects
from polylearn.study.cautions import cautions, overreach, summary
from polylearn.study.choice import Choice, candidates, compare
from polylearn.study.inputs import Inputs
from polylearn.study.intervals import Series, from_misses
from polylearn.study.model import StudyModel
from polylearn.study.plan import Fold, Plan
from polylearn.study.prepared import Prepared, Request
from polylearn.study.recipe import Recipe
from polylearn.study.source import is_file

# A higher degree follows the past more closely, and says no more about what comes next.
DEGREE_FOR_A_SERIES = 3


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Rows, and what was predicted for each without it: by a model, and by the mean.

    The rows come fold by fold, and each of the ``folds`` has one of the ``models``.
    """

    rows: Rows
    groups: Indices
    predicted: Vector
    baseline: Vector
    folds: Sequence[Fold]
    models: Sequence[StudyModel]

    @property
    def positions(self) -> Indices:
        """Where each row is in the study's table."""
        return np.concatenate([fold.held_out for fold in self.folds])

    @property
    def residuals(self) -> Vector:
        return self.rows.y - self.predicted

    @property
    def rmse(self) -> float:
        return rmse(self.rows.y, self.predicted)

    @property
    def baseline_rmse(self) -> float:
        return rmse(self.rows.y, self.baseline)

    def __repr__(self) -> str:
        return f"RMSE {self.rmse:.4g}, against {self.baseline_rmse:.4g} for predicting the mean"


class Study:
    """Choose a ``model`` for a table by cross-validation, ``test`` it, and ``predict`` new rows.

    Give a file, a frame or a dictionary of columns, and name its ``target``. Categories, dates
    and rows with gaps are used; identifiers and restatements of the target are left out. Or give
    X and y, or a Table, to use exactly those inputs.

    These overrule its guesses: ``features`` (the only columns to use), ``without`` (columns not
    to), ``categories``, ``groups`` (a column, or a label for each row) and ``time`` (a column, or
    False). ``degree`` caps the curves, and ``logs=False`` takes no logarithms. Other arguments go
    to the reader, as in ``read_table``.

    The same data and seed give the same study, so a cell can be run again at will.
    """

    def __init__(
        self,
        data: Data,
        y: Data = None,
        *,
        target: str | int | None = None,
        features: Data = None,
        without: Data = None,
        categories: Data = None,
        groups: Data = None,
        time: str | int | bool | None = None,
        degree: int | None = None,
        logs: bool = True,
        seed: int = 0,
        name: str = "",
        **reading: Any,
    ) -> None:
        if target is None and (isinstance(y, str) or (is_file(data) and isinstance(y, int))):
            y, target = None, y
        self.seed = seed_number(seed)
        self._degree = None if degree is None else whole_number(degree, "degree", least=1)
        self._logs = switch(logs, "logs")
        request = Request(target, features, without, categories, groups, time, reading)
        self.data = data = Prepared(data, y, request, self.seed)
        self.name, self.plan = name or data.name, data.plan
        self.inputs, self.left_out = data.inputs.columns, data.found.left_out
        names = [each.name for each in data.inputs.each]
        self.table = Table(
            data.X, data.y, names, data.target, left_out=self.left_out, units=data.units
        )

        development = self.plan.development
        self.rows = Rows(data.X, data.y).take(development)
        self.groups, self.nested = self.plan.groups[development], self.plan.nested
        self.choice = self.choose(self.plan, development)
        self.model = self.fitted(self.choice.best, development)

    def predict(self, rows: Data) -> Vector:
        """Predict raw rows, matched by name, with the chosen recipe refitted on every row.

        It warns if any of them is unlike the rows that were fitted.
        """
        _, predicted, notes = self._read(rows)
        if any(notes):
            warn(summary(notes))
        return predicted

    def interval(self, rows: Data, level: float = 0.9) -> tuple[Vector, Vector]:
        """The low and high ends that should hold this share of the rows' true values."""
        return self.forecast(rows, level)[1:3]

    def cautions(self, rows: Data) -> list[str]:
        """For each row, how it is unlike the rows that were fitted. Empty if it is not."""
        return self._read(rows)[2]

    def forecast(self, rows: Data, level: float = 0.9) -> tuple[Vector, Vector, Vector, list[str]]:
        """``predict``, ``interval`` and ``cautions`` together."""
        if not (isinstance(level, float) and 0 < level < 1):
            raise ValueError(f"The level is a share between 0 and 1, such as 0.9, not {level!r}.")
        X, predicted, notes = self._read(rows)
        ends = self.ends(predicted, self._time_of(X), level)
        # No held-out row says how large a miss is outside the ranges. It will not be smaller.
        low, high = predicted + (np.array(ends) - predicted) * (1 + overreach(self.data, X))
        fits = self.refitted.fits
        return predicted, np.maximum(low, fits.floor), np.minimum(high, fits.ceiling), notes

    def importance(self) -> dict[str, float]:
        """How far the test RMSE rises when each input is shuffled, largest first."""
        names = self.table.feature_names
        return {names[column]: rise for column, (rise, _) in self.shuffled.items()}

    def effect(self, name: str) -> tuple[Any, Vector]:
        """Values of one input, and the mean prediction when every row is given each of them."""
        column = find_column(name, self.table.feature_names)
        values, means = effects.effect(self.refitted, self.data.X, column)
        levels = self.data.inputs.each[column].levels
        return [levels[int(value)] for value in values] if levels else values, means

    @cached_property
    def test(self) -> HeldOut:
        """Predictions for rows that had no part in the choice or the fit."""
        if self.nested:
            return self.tested(self.plan)
        return self._held_out(self.plan, self.plan.tests, [self.model])

    @cached_property
    def validation(self) -> HeldOut:
        """The chosen recipe's predictions for the development rows, each without its fold."""
        return self.validated(self.model.recipe, self.plan)

    @property
    def cross_validated(self) -> Vector:
        """Those predictions in the order of ``rows``. The start of a series has none (NaN)."""
        predicted: Vector = np.full(len(self.table), np.nan)
        predicted[self.validation.positions] = self.validation.predicted
        return np.array(predicted[self.plan.development], float)

    @cached_property
    def refitted(self) -> StudyModel:
        """The chosen recipe, fitted on every row."""
        everything = np.arange(len(self.table))
        return self.model if self.nested else self.fitted(self.model.recipe, everything)

    @cached_property
    def shuffled(self) -> dict[int, tuple[float, float]]:
        """For each input's position, its importance and the standard error of that."""
        test = self.test
        return effects.importance(test.models, test.folds, self.data.X, self.data.y, self.plan)

    @property
    def grouped(self) -> bool:
        """Whether any rows have to be kept together."""
        return self.plan.count < len(self.table) and not self.plan.forward

    def choose(self, plan: Plan, rows: Indices, used: Flags | None = None) -> Choice:
        """Compare the candidates on these rows, perhaps with only some of the inputs."""
        X, inputs = self._narrowed(used)
        degree = self._degree or (DEGREE_FOR_A_SERIES if plan.forward else None)
        recipes = candidates(X[rows], self.data.y[rows], inputs.is_category, degree, self._logs)
        return compare(recipes, X, self.data.y, inputs.is_category, plan.folds(rows))

    def fitted(self, recipe: Recipe, rows: Indices, used: Flags | None = None) -> StudyModel:
        X, inputs = self._narrowed(used)
        return StudyModel(recipe, inputs, X[rows], self.data.y[rows])

    def validated(self, recipe: Recipe, plan: Plan) -> HeldOut:
        """Cross-validate one recipe on the development rows, by refitting it without each fold."""
        folds = plan.folds(self.plan.development)
        models = [self.fitted(recipe, fold.training) for fold in progress(folds, "Validating")]
        return self._held_out(plan, folds, models)

    def tested(self, plan: Plan, used: Flags | None = None) -> HeldOut:
        """Repeat the whole choice without each of the plan's test folds, and predict that fold."""
        models = [
            self.fitted(self.choose(plan, fold.training, used).best, fold.training, used)
            for fold in progress(plan.tests, "Testing")
        ]
        return self._held_out(plan, plan.tests, models, used)

    def ends(
        self, predicted: Vector, time: Vector, level: float, tested: bool = True
    ) -> tuple[Vector, Vector]:
        """Intervals around predictions: as they are now, or as they were before the test."""
        parts = [self.test] if self.nested else [self.validation] + [self.test] * tested
        if not self.plan.forward:
            residuals, seen = np.hstack([[part.residuals, part.predicted] for part in parts])
            return from_misses(residuals, seen, predicted, level)
        data, rows = self.data, np.arange(len(self.table)) if tested else self.plan.development
        fitted = [fold.training for part in parts for fold in part.folds] + [rows]
        models = [*self.validation.models, self.model, *([self.refitted] if tested else [])]
        forecasts = [
            (data.time[training].max(), model.at(data.X[rows]))
            for training, model in zip(fitted, models, strict=True)
        ]
        series = Series(data.time[rows], data.y[rows], forecasts, self.model.recipe.log_target)
        return series.around(predicted, time, level)

    def _read(self, rows: Data) -> tuple[Matrix, Vector, list[str]]:
        source = self.data.inputs.open(rows)
        X = self.data.inputs.read(source)
        predicted = self.refitted.at(X)
        return X, predicted, cautions(self.data, source, X, predicted)

    def _held_out(
        self, plan: Plan, folds: list[Fold], models: list[StudyModel], used: Flags | None = None
    ) -> HeldOut:
        X, y = self._narrowed(used)[0], self.data.y
        rows = np.concatenate([fold.held_out for fold in folds])
        predicted = [model.at(X[fold.held_out]) for fold, model in zip(folds, models, strict=True)]
        means = [np.full(len(fold.held_out), y[fold.training].mean()) for fold in folds]
        guesses = np.concatenate(predicted), np.concatenate(means)
        return HeldOut(Rows(X, y).take(rows), plan.independent(rows), *guesses, folds, models)

    def _narrowed(self, used: Flags | None) -> tuple[Matrix, Inputs]:
        X, inputs = self.data.X, self.data.inputs
        if used is None:
            return X, inputs
        return X[:, used], replace(inputs, each=[inputs.each[j] for j in np.flatnonzero(used)])

    def _time_of(self, X: Matrix) -> Vector:
        clock, inputs = self.data.clock, self.data.inputs.each
        if not (clock and set(clock.inputs) <= set(inputs)):
            return np.full(len(X), np.nan)
        return clock.read(X[:, [inputs.index(each) for each in clock.inputs]])

    def __repr__(self) -> str:
        aside = len(self.table) - len(self.rows)
        test = f"the latest {aside:,} rows" if self.plan.forward else f"{aside:,} rows set aside"
        facts = {
            "inputs": listed(self.inputs),
            "left out": listed([f"{name} ({why})" for name, why in self.left_out.items()]),
            "dropped": listed([f"{len(rows):,} {why}" for why, rows in self.data.dropped.items()]),
            "notes": "; ".join(f"{c}: {', '.join(n)}" for c, n in self.data.found.notes.items()),
            "check": " ".join(self.data.found.questions.values()),
            "model": str(self.model.recipe),
            "test": "by nested cross-validation" if self.nested else test,
        }
        lines = [
            fill(fact, 88, initial_indent=f"  {label + ':':<10}", subsequent_indent=" " * 12)
            for label, fact in facts.items()
            if fact
        ]
        where = f" of {self.name}" * bool(self.name)
        title = f"Study of {self.data.target} in {len(self.table):,} rows{where}"
        return "\n".join([title, *lines])
