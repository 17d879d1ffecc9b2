"""Fit many recipes to the same rows. They share one table of features, and its overlaps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from polylearn._numerics.ridge_shortcuts import Overlaps
from polylearn._support.arrays import Indices, Matrix, Vector, blocks
from polylearn.lasso import Lasso
from polylearn.path import coefficient_path
from polylearn.ridge import ridge_weights
from polylearn.study._columns.inputs import Inputs
from polylearn.study._columns.numbers import Log
from polylearn.study._columns.repeats import share_left_within
from polylearn.study.candidates import MEAN, Recipe
from polylearn.study.terms import Terms

ROWS_FOR_A_MEAN = 10_000
ROUNDS = 4  # of turns between the features and the crowded columns, after which little moves


@dataclass(eq=False)
class Fit:
    """Fitted ``recipes`` that differ only in λ. Each has an intercept and a column of weights."""

    recipes: list[Recipe]
    terms: Terms
    used: Indices  # which of the terms
    intercept: Vector
    weights: Matrix
    offsets: dict[int, Vector]  # for each crowded column, what each of its categories adds
    log: Log | None  # of the target
    limits: tuple[float, float]

    @property
    def recipe(self) -> Recipe:
        """The first, which is often the only one."""
        return replace(self.recipes[0], shift=float(self.log.shift) if self.log else 0.0)

    def from_terms(self, Z: Matrix, X: Matrix, freely: bool = False) -> Matrix:
        """A column for each recipe, given the rows' terms. ``freely`` lets growth go unchecked."""
        features = Z if len(self.used) == Z.shape[1] else Z[:, self.used]
        fitted: Matrix = features @ self.weights + self.intercept
        for column, offsets in self.offsets.items():
            # An unseen category is -1 or past the end, and either way takes the last offset, 0.
            fitted += offsets[np.minimum(X[:, column].astype(np.intp), len(offsets) - 1), None]
        if self.log:
            fitted = self.log.undo(fitted, None if freely else self.recipes[0].headroom)
        return fitted.clip(*self.limits)

    def predict(self, X: Matrix, freely: bool = False, k: int = 0) -> Vector:
        """Those of the k-th recipe."""
        pieces = (X[rows] for rows in blocks(len(X), len(self.terms.listed), at_least=4096))
        predicted = [self.from_terms(self.terms(x, freely), x, freely)[:, k] for x in pieces]
        return np.concatenate(predicted)


def fit_together(recipes: Sequence[Recipe], inputs: Inputs, X: Matrix, y: Vector) -> list[Fit]:
    """The recipes, which must log the same inputs, fitted to X and y."""
    X, log, ends = np.asfortranarray(X), Log(y), limits(y)
    terms = Terms(inputs, X, y, recipes)
    overlaps = Overlaps(terms(X), terms.sparse(X))
    sample = slice(None, None, 1 + len(y) // ROWS_FOR_A_MEAN)
    sampled = np.asfortranarray(overlaps.Z[sample]), X[sample]
    targets = {each: log(y) if each else y for each in {r.log_target for r in recipes}}
    pulls = {each: overlaps.pulls(target) for each, target in targets.items()}

    fits = []
    for (shape, is_logged), group in groupby(recipes, lambda r: (r.shape, r.log_target)):
        same, used, target = list(group), terms.of(shape), targets[is_logged]
        crowded = [] if shape == MEAN else terms.crowded
        rest, offsets = _take_turns(overlaps, used, X, crowded, target)
        pull = overlaps.pulls(rest) if offsets else pulls[is_logged]
        weights = _weights(same, overlaps, used, rest - rest.mean(), pull)
        intercept = target.mean() - overlaps.centre[used] @ weights
        fit = Fit(same, terms, used, intercept, weights, offsets, log if is_logged else None, ends)
        if is_logged:  # Undoing a log gives a typical value, which is below the mean. Scale it up.
            typical = fit.from_terms(*sampled).mean(axis=0)
            fit.intercept += np.log((y[sample].mean() + log.shift) / (typical + log.shift))
        fits.append(fit)
    return fits


def limits(y: Vector) -> tuple[float, float]:
    """Where predictions stop: at 0 if no target is below it, and at 1 if each is 0 or 1."""
    return 0.0 if y.min() >= 0 else -np.inf, 1.0 if np.isin(y, (0, 1)).all() else np.inf


def _weights(
    recipes: list[Recipe], overlaps: Overlaps, used: Indices, y: Vector, pull: Vector
) -> Matrix:
    Z, lams = overlaps.Z, np.array([recipe.lam for recipe in recipes])
    if recipes[0].shape.lasso and y.any():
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
    weights, mean = np.zeros(overlaps.Z.shape[1]), y.mean()
    for _ in range(ROUNDS if crowded else 0):
        weights[used] = overlaps.ridge_grid(used, overlaps.pulls(y), np.ones(1))[:, 0]
        fitted = overlaps.Z @ weights - overlaps.centre @ weights + mean
        for j in crowded:
            categories = X[:, j].astype(np.intp)
            y = y + offsets[j][categories] if j in offsets else y
            offsets[j] = shrunken_means(categories, y - fitted)
            y = y - offsets[j][categories]
    return y, offsets


def shrunken_means(categories: Indices, residuals: Vector) -> Vector:
    """Each category's sum over (its count + k), then a 0 for categories that were not seen.

    k is the variance within categories over that between them, so mere noise is shrunk away.
    """
    size = categories.max() + 2
    counts, sums = np.bincount(categories, None, size), np.bincount(categories, residuals, size)
    within = share_left_within(categories, residuals)
    return sums / np.maximum(counts + within / (1 - within), 1) if within < 1 else np.zeros(size)
