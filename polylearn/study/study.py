"""Read, split, choose, test: the method of the course, for any table and any model.

A *candidate* is a model that might be chosen: one of yours, or one of the study's own curves.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from polylearn._support import checks
from polylearn._support.arrays import Data, Indices, Matrix, Vector
from polylearn._support.errors import one_warning, warn
from polylearn._support.progress import progress
from polylearn._support.tables import find_column
from polylearn.effects import effect
from polylearn.study._columns import cautions
from polylearn.study._columns.dataset import Dataset, read_dataset, without_leaks
from polylearn.study._columns.request import Request
from polylearn.study.candidates import Recipe, recipes_for
from polylearn.study.choice import Choice, CurveChoice
from polylearn.study.intervals import Intervals
from polylearn.study.models import Fitted, UserModel, as_user_models, fit_candidate, taking_raw_rows
from polylearn.study.plan import HeldOut, Plan

DEGREE_FOR_A_SERIES = 3  # a higher one follows the past more closely, and foresees no more
ROWS_AVERAGED = 200


@dataclass(frozen=True, eq=False)
class Method:
    """The steps that follow reading and splitting. ``Study``, below, is how users reach them.

    A ``cached_property`` is a step that runs when its name is first read, and keeps its result.
    """

    data: Dataset  # the table, all as numbers: X and y, and what each input is
    plan: Plan  # the positions of the ``development`` rows, and of those that test
    user_models: Sequence[UserModel]
    degree: int | None
    logs: bool

    def choose(self, rows: Indices) -> Choice:
        """Cross-validate the candidates on the same folds of these rows (lesson 7)."""
        data, plan = self.data, self.plan
        if self.user_models:
            return Choice(self.user_models, data, plan, rows)
        # Each of our own is a recipe: a shape of curve, which logs to take, and a value of lam.
        degree = self.degree or (DEGREE_FOR_A_SERIES if data.is_series else None)
        recipes = recipes_for(data.inputs, data.X[rows], data.y[rows], degree, self.logs)
        return CurveChoice(recipes, data, plan, rows)

    def fit(self, candidate: Recipe | UserModel, rows: Indices) -> Fitted:
        """One candidate, fitted on these rows alone. The result has a ``predict``."""
        return fit_candidate(candidate, self.data.inputs, self.data.X[rows], self.data.y[rows])

    @cached_property
    def choice(self) -> Choice:
        return self.choose(self.plan.development)

    @cached_property
    def model(self) -> Fitted:
        return self.fit(self.choice.best, self.plan.development)

    @cached_property
    def validation(self) -> HeldOut:
        return self.choice.held_out(self.choice.best)

    @cached_property
    def test_models(self) -> list[Fitted]:
        """The model that predicts the test rows or, in nested cross-validation, each fold's."""
        if not self.plan.nested:
            return [self.model]
        # No rows could be spared. So repeat the whole choice without each fold (lesson 9).
        models = []
        with one_warning():
            for training, _ in progress(self.plan.tests, "Testing"):  # (training, test) pairs
                choice = self.choose(training) if self.choice.had_rivals else self.choice
                models.append(self.fit(choice.best, training))
        return models

    @cached_property
    def test(self) -> HeldOut:
        predictors = [model.predict for model in self.test_models]
        return HeldOut(self.data, self.plan, self.plan.tests, predictors)

    @cached_property
    def refitted(self) -> Fitted:
        """Once it has been chosen, a model may learn from the test rows too. If nested, it has."""
        everything = np.arange(len(self.data.y))
        return self.model if self.plan.nested else self.fit(self.choice.best, everything)

    @cached_property
    def intervals(self) -> Intervals:
        """Prediction intervals, from the residuals of every row that was held out (lesson 13)."""
        parts = [self.test] if self.plan.nested else [self.validation, self.test]
        return Intervals(self.data, parts, self.refitted)

    def effect(self, column: int, values: Vector) -> tuple[Vector, Vector]:
        """Partial dependence (lesson 12), averaged over a sample of the rows."""
        sample = np.random.default_rng(0).permutation(len(self.data.y))[:ROWS_AVERAGED]
        return effect(self.refitted.predict, self.data.X[sample], column, values)


class Study:
    """Choose a ``model`` for a table by cross-validation, ``test`` it, and ``predict`` new rows.

    Give a file, a frame or a dictionary of columns, and name its ``target``. Or give X and y, or a
    Table, to use exactly those inputs. ``model`` is your own model, or a dictionary of named ones
    to choose among. Without it the study tries its own curves, up to ``degree``, and with ``logs``.

    These overrule its guesses: ``features`` (the only columns to use), ``without`` (columns not
    to), ``categories``, ``groups`` (a column, or a label for each row) and ``time`` (a column, or
    False). Other arguments go to the reader, as in ``read_table``.

    The same data and seed give the same study, so a cell can be run again at will.
    """

    def __init__(
        self,
        data: Data,
        y: Data = None,
        *,
        target: str | int | None = None,
        model: Any = None,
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
        user_models = [] if model is None else as_user_models(model, data)
        degree = None if degree is None else checks.whole_number(degree, "degree", least=1)

        # Read: which columns are inputs, and which rows belong together (lesson 11).
        # The request is your arguments, with each name matched to one of the table's columns.
        roles = {"features": features, "without": without, "categories": categories}
        request = Request(data, y, target, {**roles, "groups": groups, "time": time}, reading)
        dataset = read_dataset(request, name)
        # Split: set the test rows aside before anything is judged by the target (lesson 4).
        plan = Plan(dataset.groups, checks.seed_number(seed), forward=dataset.is_series)
        dataset = without_leaks(dataset, plan.development, keep=request.named)  # drops copies of y
        del request  # and with it the file's text, which may be large
        self.table, self.inputs = dataset.as_table(), dataset.inputs.columns
        self.left_out = dataset.remarks.left_out

        # Choose now (lesson 9). The test waits until it is asked for.
        self._method = Method(dataset, plan, user_models, degree, checks.switch(logs, "logs"))
        with one_warning():  # a warning that every fold gives is shown once
            self.choice = self._method.choice  # this cross-validates every candidate
            winner = self._method.model  # and this fits the best
        self.model = taking_raw_rows(winner, dataset.X[plan.development])  # words and all

    @property
    def test(self) -> HeldOut:
        """Predictions for rows that had no part in the choice or the fit."""
        return self._method.test

    @property
    def validation(self) -> HeldOut:
        """The chosen model's predictions for the other rows, each without its fold."""
        return self._method.validation

    def predict(self, rows: Data, **reading: Any) -> Vector:
        """Predict raw rows, matched by name, with the chosen model refitted on every row.

        It warns if any of them is unlike the rows that were fitted.
        """
        _, predicted, notes = self._predict_with_notes(rows, reading)
        if any(notes):
            warn(cautions.summary(notes))
        return predicted

    def cautions(self, rows: Data, **reading: Any) -> list[str]:
        """For each row, how it is unlike the rows that were fitted. Empty if it is not."""
        return self._predict_with_notes(rows, reading)[2]

    def interval(self, rows: Data, level: float = 0.9, **reading: Any) -> tuple[Vector, Vector]:
        """The low and high ends that should hold this share of the rows' true values."""
        _, low, high, _ = self.forecast(rows, level, **reading)
        if caveat := self._method.intervals.caveat(level):
            warn(f"For these intervals, {caveat}.")
        return low, high

    def forecast(
        self, rows: Data, level: float = 0.9, **reading: Any
    ) -> tuple[Vector, Vector, Vector, list[str]]:
        """``predict``, ``interval`` and ``cautions`` together, with notes in place of warnings."""
        level, intervals = checks.share(level, "level"), self._method.intervals
        X, predicted, notes = self._predict_with_notes(rows, reading)
        if caveat := intervals.caveat(level):
            notes = [f"{note}; {caveat}" if note else caveat for note in notes]
        low, high = intervals.around(X, level, self._method.data.time_of(X))  # wider further ahead
        return predicted, low, high, notes

    def importance(self) -> dict[str, float]:
        """How far the test RMSE rises when each input is shuffled, largest first."""
        names = self.table.feature_names
        return {names[column]: rise for column, (rise, _) in self.test.importance.items()}

    def effect(self, name: str) -> tuple[Any, Vector]:
        """Values of one input, and the mean prediction when every row is given each of them."""
        column = find_column(name, self.table.feature_names)
        values, means = self._method.effect(column, self._method.data.values_to_try(column))
        if labels := self._method.data.inputs.each[column].levels:  # categories were numbered
            return [labels[int(value)] for value in values], means
        return values, means

    def _predict_with_notes(self, rows: Data, reading: Data) -> tuple[Matrix, Vector, list[str]]:
        data = self._method.data
        source = data.inputs.open(rows, **reading)
        X = data.inputs.read(source)
        predicted = self._method.refitted.predict(X)
        return X, predicted, cautions.cautions(data, source, X, predicted)

    def __repr__(self) -> str:
        data, plan = self._method.data, self._method.plan
        aside = len(data.y) - len(plan.development)
        test = f"the latest {aside:,} rows" if data.is_series else f"{aside:,} rows set aside"
        if plan.nested:
            test = "by nested cross-validation" if self.choice.had_rivals else "by cross-validation"
        chosen = self.choice.best if self._method.user_models else self.model.recipe
        return data.summary(model=str(chosen), test=test)


def method_of(study: Study) -> Method:
    """The workings of a study, for its report and its explorers."""
    if not isinstance(study, Study):
        raise TypeError(f"This takes a study, such as Study(table), not {study!r:.60}.")
    return study._method
