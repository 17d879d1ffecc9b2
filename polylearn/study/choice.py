"""The choice among candidates, by cross-validation on the same folds."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import groupby
from typing import Any

import numpy as np

from polylearn._support.arrays import Indices, Matrix, Vector
from polylearn._support.progress import progress
from polylearn.cross_validation import standard_error as error_of_folds
from polylearn.study._columns.dataset import Dataset
from polylearn.study._columns.inputs import Inputs
from polylearn.study._columns.numbers import POSITIVE
from polylearn.study.candidates import LINES, MEAN, Recipe, Shape
from polylearn.study.fits import fit_together
from polylearn.study.models import fit_candidate
from polylearn.study.plan import HeldOut, Plan, Predictor, standard_error

EXACT = 1e-10  # errors below this share of the target's variance are rounding, and count as ties
# With fewer independent rows than this, the lowest of hundreds of scores is mostly luck.
FEWEST_FOR_THE_LOWEST = 150
# A clear gain, in standard errors. Lesson 13 asks two of one rival, and here there are a dozen.
# The power law needs less, since it has no more weights than straight lines have.
CLEAR, LIKELY = 2.5, 1
VAST = 0.1  # of the MSE: no luck explains that, even if a few huge rows make most of the gain


class Choice:
    """The cross-validated ``mse`` of each of the ``recipes``, and its ``standard_error``."""

    def __init__(self, recipes: Sequence[Any], data: Dataset, plan: Plan, rows: Indices) -> None:
        self.recipes, self.folds = list(recipes), (folds := plan.folds(rows))
        self.had_rivals = len(recipes) > 1
        self._data, self._plan = data, plan
        self._groups = plan.groups[np.concatenate([held_out for _, held_out in folds])]
        self._is_small = not plan.forward and len(set(self._groups)) < FEWEST_FOR_THE_LOWEST
        self._predictors: list[Predictor] = []  # one for each recipe, fold after fold
        self._squares: list[Matrix] = []  # by fold. A long table keeps only their sums.
        for training, held_out in progress(folds, "Comparing models"):
            X, y = data.X[held_out], data.y[held_out]
            predicted = self._predictions(data.inputs, data.X[training], data.y[training], X)
            squares = ((y[:, None] - each) ** 2 for each in predicted)
            if not self._is_small:
                squares = (each.sum(axis=0, keepdims=True) for each in squares)
            self._squares.append(np.hstack(list(squares)))
        sizes = np.array([len(held_out) for _, held_out in folds])
        fold_mse = np.array([each.sum(axis=0) for each in self._squares]) / sizes[:, None]
        rounding = EXACT * data.y[rows].var()
        self.mse = np.maximum(np.average(fold_mse, axis=0, weights=sizes), rounding)
        self.standard_error = error_of_folds(fold_mse.var(axis=0, ddof=1), len(folds))

    def _predictions(self, inputs: Inputs, X: Matrix, y: Vector, new: Matrix) -> Iterator[Matrix]:
        """Fit each recipe to X and y, and give a column of its predictions for the new rows."""
        for each in self.recipes:
            self._predictors.append(predict := fit_candidate(each, inputs, X, y).predict)
            yield predict(new)[:, None]

    @property
    def best(self) -> Any:
        """The one that is chosen."""
        return self.recipes[self.mse.argmin()]

    def mse_of(self, recipe: Any) -> float:
        return float(self.mse[self.recipes.index(recipe)])

    def held_out(self, recipe: Any) -> HeldOut:
        """What the recipe predicted for each fold, when it was fitted without it."""
        predictors = self._predictors[self.recipes.index(recipe) :: len(self.recipes)]
        return HeldOut(self._data, self._plan, self.folds, predictors)


class CurveChoice(Choice):
    """A choice among the study's own candidates, many of which can be fitted together."""

    def _predictions(self, inputs: Inputs, X: Matrix, y: Vector, new: Matrix) -> Iterator[Matrix]:
        for _, same_logs in groupby(self.recipes, lambda recipe: recipe.log_inputs):
            fits = fit_together(list(same_logs), inputs, X, y)
            Z = fits[0].terms(new)
            for fit in fits:
                self._predictors += [partial(fit.predict, k=k) for k in range(len(fit.recipes))]
                yield fit.from_terms(Z, new)

    @cached_property
    def best(self) -> Recipe:
        """The lowest score. On few rows, plain straight lines unless a rival is clearly better."""
        rivals = list(self._leaders.values())
        if not self._is_small:
            return min(rivals, key=self.mse_of)
        laws = self._better([r for r in rivals if r.log_inputs == POSITIVE], self.plain, LIKELY)
        rivals = self._better(rivals, self.plain, CLEAR)
        laws += [rival for rival in rivals if rival.shape == LINES]  # such as exponential growth
        rivals = self._better(rivals, min(laws, key=self.mse_of), LIKELY) if laws else rivals
        return min([Recipe(MEAN), self.plain, *laws, *rivals], key=self.mse_of)

    def _better(self, rivals: list[Recipe], other: Recipe, margin: float) -> list[Recipe]:
        """Those that gain this many standard errors on the same held-out rows (lesson 13)."""
        squares, found = np.vstack(self._squares).T, []
        for rival in rivals:
            gains = squares[self.recipes.index(other)] - squares[self.recipes.index(rival)]
            is_vast = self.mse_of(rival) < VAST * self.mse_of(other)
            if is_vast or gains.mean() > margin * standard_error(gains, self._groups):
                found.append(rival)
        return found

    @property
    def plain(self) -> Recipe:
        """Straight lines with no logs, at their best λ."""
        return self._leaders[LINES, "", False]

    @property
    def shapes(self) -> list[Shape]:
        """The shapes tried, simplest first."""
        return list(dict.fromkeys(recipe.shape for recipe in self._leaders.values()))

    def best_of(self, shape: Shape) -> Recipe:
        """The choice if it has this shape, or else the recipe of this shape that scored best."""
        same = [each for each in self._leaders.values() if each.shape == shape]
        return self.best if self.best in same else min(same, key=self.mse_of)

    @cached_property
    def _leaders(self) -> dict[tuple[Shape, str, bool], Recipe]:
        """Each shape, with each choice of logs, at its best λ."""
        found: dict[tuple[Shape, str, bool], int] = {}
        for i, each in enumerate(self.recipes):
            kind = each.shape, each.log_inputs, each.log_target
            if kind not in found or self.mse[i] < self.mse[found[kind]]:
                found[kind] = i
        return {kind: self.recipes[i] for kind, i in found.items()}
