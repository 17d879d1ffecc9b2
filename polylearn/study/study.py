"""Read, split, choose, test: the method of the course, for any table and any model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from polylearn._support import checks
from polylearn._support.arrays import Data, Indices, Matrix, Vector
from polylearn._support.errors import one_warning, warn
from polylearn._support.progress import progress
from polylearn.datasets.table import find_column
from polylearn.effects import effect
from polylearn.study._columns import cautions, dataset
from polylearn.study._columns.dataset import Dataset
from polylearn.study._columns.request import look_up
from polylearn.study.candidates import recipes_for
from polylearn.study.choice import Choice, ShapeChoice
from polylearn.study.intervals import Intervals
from polylearn.study.models import Curves, Given, given_models
from polylearn.study.plan import HeldOut, Plan

DEGREE_FOR_A_SERIES = 3  # a higher one follows the past more closely, and foresees no more
ROWS_AVERAGED, MOST_CATEGORIES = 200, 12  # for partial dependence
SWEEP = np.linspace(0.025, 0.975, 25)  # quantiles: at the very ends, a model has little to go on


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
        given = [] if model is None else given_models(model, data)
        degree = None if degree is None else checks.whole_number(degree, "degree", least=1)

        # Read: which columns are inputs, and which rows belong together (lesson 11).
        # The request is your arguments, with each name matched to one of the table's columns.
        roles = {"features": features, "without": without, "categories": categories}
        request = look_up(data, y, target, groups=groups, time=time, **roles, **reading)
        usable = dataset.read(request, name)
        # Split: set the test rows aside before anything is judged by the target (lesson 4).
        plan = Plan(usable.groups, checks.seed_number(seed), forward=usable.clock is not None)
        usable = dataset.without_leaks(usable, plan.development, request.named)
        del request  # and with it the file's text, which may be large
        # Choose now (lesson 9). The test waits until it is asked for.
        self._method = method = Method(usable, plan, given, degree, checks.switch(logs, "logs"))
        with one_warning():  # a warning that every fold gives is shown once
            self.choice, fitted = method.choice, method.model
        self.model = fitted.model if isinstance(fitted, Given) else fitted  # a Given wraps yours
        self.table, self.inputs = usable.as_table(), usable.inputs.columns
        self.left_out = usable.remarks.left_out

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
        _, predicted, notes = self._read(rows, reading)
        if any(notes):
            warn(cautions.summary(notes))
        return predicted

    def cautions(self, rows: Data, **reading: Any) -> list[str]:
        """For each row, how it is unlike the rows that were fitted. Empty if it is not."""
        return self._read(rows, reading)[2]

    def interval(self, rows: Data, level: float = 0.9, **reading: Any) -> tuple[Vector, Vector]:
        """The low and high ends that should hold this share of the rows' true values."""
        _, low, high, _ = self.forecast(rows, level, **reading)
        if doubt := self._method.intervals.doubt(level):
            warn(f"For these intervals, {doubt}.")
        return low, high

    def forecast(
        self, rows: Data, level: float = 0.9, **reading: Any
    ) -> tuple[Vector, Vector, Vector, list[str]]:
        """``predict``, ``interval`` and ``cautions`` together, with notes in place of warnings."""
        level, intervals = checks.share(level, "level"), self._method.intervals
        X, predicted, notes = self._read(rows, reading)
        notes = ["; ".join(filter(None, [note, intervals.doubt(level)])) for note in notes]
        low, high = intervals.around(X, level, self._method.data.time_of(X))
        return predicted, low, high, notes

    def importance(self) -> dict[str, float]:
        """How far the test RMSE rises when each input is shuffled, largest first."""
        names = self.table.feature_names
        return {names[column]: rise for column, (rise, _) in self._method.importance.items()}

    def effect(self, name: str) -> tuple[Any, Vector]:
        """Values of one input, and the mean prediction when every row is given each of them."""
        column = find_column(name, self.table.feature_names)
        values, means = self._method.effect(column)
        levels = self._method.data.inputs.each[column].levels
        return [levels[int(value)] for value in values] if levels else values, means

    def _read(self, rows: Data, reading: dict[str, Any]) -> tuple[Matrix, Vector, list[str]]:
        data = self._method.data
        source = data.inputs.open(rows, **reading)
        X = data.inputs.read(source)
        predicted = self._method.refitted.at(X)
        return X, predicted, cautions.cautions(data, source, X, predicted)

    def __repr__(self) -> str:
        data, plan = self._method.data, self._method.plan
        aside = len(data.y) - len(plan.development)
        test = f"the latest {aside:,} rows" if plan.forward else f"{aside:,} rows set aside"
        test = "by nested cross-validation" if plan.nested else test
        chosen = self.choice.best if self._method.given else self.model.recipe
        return data.summary(model=str(chosen), test=test)


@dataclass(frozen=True, eq=False)
class Method:
    """A study's steps, each taken when it is first needed.

    A report takes them again with other ``data`` or another ``plan``, to try a guess both ways.
    """

    data: Dataset
    plan: Plan
    given: Sequence[Given]  # the user's models, if any
    degree: int | None
    logs: bool

    def choose(self, rows: Indices) -> Choice:
        """Cross-validate the user's models, or else our own, on the same folds (lesson 7)."""
        data, plan = self.data, self.plan
        if self.given:
            return Choice(self.given, data, plan, rows)
        degree = self.degree or (DEGREE_FOR_A_SERIES if plan.forward else None)
        recipes = recipes_for(data.inputs, data.X[rows], data.y[rows], degree, self.logs)
        return ShapeChoice(recipes, data, plan, rows)

    def fit(self, candidate: Any, rows: Indices) -> Curves | Given:
        """One candidate, fitted on these rows alone."""
        model = candidate if isinstance(candidate, Given) else Curves(candidate, self.data.inputs)
        return model.learn(self.data.inputs, self.data.X[rows], self.data.y[rows])

    @cached_property
    def choice(self) -> Choice:
        return self.choose(self.plan.development)

    @cached_property
    def model(self) -> Curves | Given:
        return self.fit(self.choice.best, self.plan.development)

    @cached_property
    def validation(self) -> HeldOut:
        return self.validated(self.choice.best)

    def validated(self, candidate: Any) -> HeldOut:
        """What a candidate predicted while the choice was being made."""
        return HeldOut(self.data, self.plan, self.choice.folds, self.choice.models_of(candidate))

    @cached_property
    def tested(self) -> list[Curves | Given]:
        """The model for each of the plan's tests."""
        if not self.plan.nested:
            return [self.model]
        # No rows could be spared. So repeat the whole choice without each fold (lesson 9).
        models = []
        with one_warning():
            for training, _ in progress(self.plan.tests, "Testing"):
                best = self.given[0] if len(self.given) == 1 else self.choose(training).best
                models.append(self.fit(best, training))
        return models

    @cached_property
    def test(self) -> HeldOut:
        return HeldOut(self.data, self.plan, self.plan.tests, [each.at for each in self.tested])

    @cached_property
    def refitted(self) -> Curves | Given:
        """Once it has been chosen, a model may learn from the test rows too."""
        everything = np.arange(len(self.data.y))
        return self.model if self.plan.nested else self.fit(self.choice.best, everything)

    @cached_property
    def intervals(self) -> Intervals:
        """Prediction intervals, from the residuals of every row that was held out (lesson 13)."""
        parts = [self.test] if self.plan.nested else [self.validation, self.test]
        return Intervals(self.data, parts, self.refitted)

    @cached_property
    def importance(self) -> dict[int, tuple[float, float]]:
        return self.test.importance()

    def effect(self, column: int, values: Vector | None = None) -> tuple[Vector, Vector]:
        """Partial dependence (lesson 12), over the commonest categories or a sweep of numbers."""
        X = self.data.X
        if values is None:
            seen = X[~np.isnan(X[:, column]), column]
            values = np.unique(seen)  # categories are numbered from the commonest
            if self.data.inputs.is_category[column]:
                values = values if self.data.inputs.is_time[column] else values[:MOST_CATEGORIES]
            elif len(values) > len(SWEEP):
                values = np.unique(np.quantile(seen, SWEEP, method="nearest"))
        sample = np.random.default_rng(0).permutation(len(X))[:ROWS_AVERAGED]
        return effect(self.refitted.at, X[sample], column, values)


def method_of(study: Study) -> Method:
    """The workings of a study, for its report and its explorers."""
    if not isinstance(study, Study):
        raise TypeError(f"This takes a study, such as Study(table), not {study!r:.60}.")
    return study._method
