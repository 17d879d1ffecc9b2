"""Fit many recipes to the same rows. They share one table of features, and its overlaps."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from polylearn._numerics.overlaps import Overlaps
from polylearn._support.arrays import Indices, Matrix, Vector
from polylearn.lasso import Lasso
from polylearn.path import coefficient_path
from polylearn.ridge import ridge_weights
from polylearn.study._columns.inputs import Inputs
from polylearn.study._columns.numbers import POSITIVE, Log
from polylearn.study.candidates import MEAN, Recipe, Shape
from polylearn.study.terms import Terms

ROWS_FOR_A_MEAN = 10_000
ROUNDS = 4  # of turns between the features and the crowded columns, after which little moves
# How far past the highest target an undone log may grow unchecked, so that one wild input cannot
# explode. A power law needs no check, as its inputs are logged too.
HEADROOM_OF_CURVES, HEADROOM_OF_LINES, UNCHECKED = 2, 10, 1e30


@dataclass(eq=False)
class Fit:
    """One shape fitted to the target or its log: a column of ``weights`` for each λ."""

    intercept: float
    used: Indices  # which of the features
    weights: Matrix
    offsets: dict[int, Vector]  # for each crowded column, what each of its categories adds
    log: Log | None
    headroom: float
    stretch: Vector | float = 1.0

    def predict(self, Z: Matrix, X: Matrix, freely: bool = False) -> Matrix:
        features = Z if len(self.used) == Z.shape[1] else Z[:, self.used]
        fitted: Matrix = features @ self.weights + self.intercept
        for column, offsets in self.offsets.items():
            # An unseen category is -1 or past the end, and either way takes the last offset, 0.
            fitted += offsets[np.minimum(X[:, column].astype(np.intp), len(offsets) - 1), None]
        if self.log is None:
            return fitted
        undone = self.log.undo(fitted, UNCHECKED if freely else self.headroom)
        return np.asarray(undone * self.stretch - self.log.shift)


class Fits:
    """The ``recipes``, which must log the same inputs, fitted to X and y."""

    def __init__(self, recipes: Sequence[Recipe], inputs: Inputs, X: Matrix, y: Vector) -> None:
        X, logs = np.asfortranarray(X), recipes[0].log_inputs
        self.terms = Terms(inputs, X, y, [recipe.shape for recipe in recipes], logs)
        Z = self.terms(X)
        self.centre, self.limits = Z.mean(axis=0), limits(y)
        Z -= self.centre
        overlaps, log = Overlaps(Z, self.centre, self.terms.sparse(X)), Log(y)
        sample = slice(None, None, 1 + len(y) // ROWS_FOR_A_MEAN)
        sampled = np.asfortranarray(Z[sample]), X[sample]
        targets = {each: log(y) if each else y for each in {r.log_target for r in recipes}}
        pulls = {each: (target - target.mean()) @ Z for each, target in targets.items()}

        self.each: list[Fit] = []
        for (shape, log_target), same in groupby(recipes, lambda r: (r.shape, r.log_target)):
            target, lams = targets[log_target], np.array([recipe.lam for recipe in same])
            used, crowded = self.terms.of(shape), [] if shape == MEAN else self.terms.crowded
            rest, offsets = _take_turns(overlaps, used, X, crowded, target - target.mean())
            pull = rest @ Z if crowded else pulls[log_target]
            weights = _weights(overlaps, used, shape, rest, pull, lams)
            headroom = HEADROOM_OF_CURVES if shape.degree > 1 else HEADROOM_OF_LINES
            undoing = log if log_target else None, UNCHECKED if logs == POSITIVE else headroom
            fit = Fit(target.mean(), used, weights, offsets, *undoing)
            if log_target:
                # Undoing a log gives a typical value, which is below the mean. Scale it back up.
                low = fit.predict(*sampled) + log.shift
                fit.stretch = np.mean(y[sample] + log.shift) / low.mean(axis=0)
            self.each.append(fit)

    def at(self, X: Matrix, freely: bool = False) -> Matrix:
        """A column of predictions for each recipe. ``freely`` lets curves bend on unchecked."""
        Z = self.terms(X, freely)
        Z -= self.centre
        return np.hstack([fit.predict(Z, X, freely) for fit in self.each]).clip(*self.limits)


def limits(y: Vector) -> tuple[float, float]:
    """Where predictions stop: at 0 if no target is below it, and at 1 if each is 0 or 1."""
    return 0.0 if y.min() >= 0 else -np.inf, 1.0 if np.isin(y, (0, 1)).all() else np.inf


def _weights(
    overlaps: Overlaps, used: Indices, shape: Shape, y: Vector, pull: Vector, lams: Vector
) -> Matrix:
    Z = overlaps.Z
    if shape.lasso and y.any():
        # The lasso's λ is for a target of spread 1, so that one grid suits y and its log.
        path = coefficient_path(Lasso(standardize=False), Z[:, used], y / y.std(), lams)
        return np.asarray(y.std() * path.weights.T)
    if len(lams) == 1 and 0 < len(used) <= len(Z):
        return ridge_weights(*overlaps.condensed(used, y), lams[0])[:, None]
    return overlaps.ridge_grid(used, pull, lams)  # for many λ, or more features than rows


def _take_turns(
    overlaps: Overlaps, used: Indices, X: Matrix, crowded: list[int], y: Vector
) -> tuple[Vector, dict[int, Vector]]:
    """What is left of y after each crowded column's offsets, and those offsets.

    Thousands of categories cannot have a feature each. So fit the features, move each category by
    the mean of its residuals, and repeat.
    """
    offsets: dict[int, Vector] = {}
    weights = np.zeros(overlaps.Z.shape[1])
    for _ in range(ROUNDS if crowded else 0):
        weights[used] = overlaps.ridge_grid(used, y @ overlaps.Z, np.ones(1))[:, 0]
        for j in crowded:
            categories = X[:, j].astype(np.intp)
            y = y + offsets[j][categories] if j in offsets else y
            offsets[j] = shrunken_means(categories, y - overlaps.Z @ weights)
            y = y - offsets[j][categories]
    return y, offsets


def shrunken_means(categories: Indices, residuals: Vector) -> Vector:
    """Each category's sum over (its count + k), then a 0 for categories that were not seen.

    k is the variance within categories over that between them, so mere noise is shrunk away.
    """
    size = categories.max() + 2
    counts, sums = np.bincount(categories, None, size), np.bincount(categories, residuals, size)
    inside = residuals - (sums / np.maximum(counts, 1))[categories]
    spare_rows = len(residuals) - np.count_nonzero(counts)
    within = inside @ inside / spare_rows if spare_rows else np.inf
    between = residuals.var() - within
    if between <= 0:
        return np.zeros(size)
    means: Vector = sums / np.maximum(counts + within / between, 1)
    return means
