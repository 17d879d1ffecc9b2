"""Fit many recipes to the same rows. They share one table of terms, and every λ one solution."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from polylearn._support.arrays import Flags, Indices, Matrix, Vector
from polylearn.lasso import Lasso
from polylearn.path import coefficient_path
from polylearn.study.gram import gram
from polylearn.study.logs import Log
from polylearn.study.recipe import Recipe, Shape
from polylearn.study.terms import Terms

ROWS_FOR_A_MEAN = 10_000
ROUNDS = 4


@dataclass(eq=False)
class Fit:
    """One shape fitted to the target or its log: for each λ, ``weights`` for the terms ``used``."""

    intercept: float
    used: Indices
    weights: Matrix
    offsets: dict[int, Vector]  # for each crowded column, what each of its categories adds
    log: Log | None
    stretch: Vector | float = 1.0

    def predict(self, Z: Matrix, X: Matrix) -> Matrix:
        fitted: Matrix = _columns(Z, self.used) @ self.weights + self.intercept
        for column, offsets in self.offsets.items():
            # An unseen category is -1 or past the end, and either way takes the last offset, 0.
            fitted += offsets[np.minimum(X[:, column].astype(np.intp), len(offsets) - 1), None]
        return self.log.undo(fitted) * self.stretch - self.log.shift if self.log else fitted


class Fits:
    """The ``recipes``, which must agree on whether to log the inputs, fitted to X and y."""

    def __init__(self, recipes: Sequence[Recipe], X: Matrix, y: Vector, is_category: Flags) -> None:
        shapes = list(dict.fromkeys(recipe.shape for recipe in recipes))
        self.terms = Terms(X, y, is_category, shapes, recipes[0].log_inputs)
        Z = self.terms(X)
        self.centre = Z.mean(axis=0)
        Z -= self.centre
        self.floor = 0.0 if y.min() >= 0 else -np.inf
        self.ceiling = 1.0 if np.isin(y, (0, 1)).all() else np.inf

        step = 1 + len(y) // ROWS_FOR_A_MEAN
        sample = np.asfortranarray(Z[::step]), X[::step]
        solver, log, self.fits = _Solver(Z, self.centre, X, self.terms), Log(y), []
        targets = {each: log(y) if each else y for each in {r.log_target for r in recipes}}
        products = {each: (target - target.mean()) @ Z for each, target in targets.items()}
        for (shape, log_target), same in groupby(recipes, lambda r: (r.shape, r.log_target)):
            target, lams = targets[log_target], np.array([recipe.lam for recipe in same])
            solved = solver.solve(shape, target - target.mean(), products[log_target], lams)
            fit = Fit(target.mean(), self.terms.of(shape), *solved, log if log_target else None)
            if log_target:
                # Undoing a log gives a typical value, which is below the mean. Scale it back up.
                low = fit.predict(*sample) + log.shift
                fit.stretch = np.mean(y[::step] + log.shift) / low.mean(axis=0)
            self.fits.append(fit)

    def predict(self, X: Matrix) -> Matrix:
        """A column of predictions for each recipe."""
        Z = self.terms(X)
        Z -= self.centre
        return np.hstack([fit.predict(Z, X) for fit in self.fits]).clip(self.floor, self.ceiling)


class _Solver:
    """The weights for centred terms Z and any centred target y, given their ``products``, Zᵀy."""

    def __init__(self, Z: Matrix, centre: Vector, X: Matrix, terms: Terms) -> None:
        self.Z, self.centre, self.X, self.terms = Z, centre, X, terms
        self.crowded = {j: X[:, j].astype(np.intp) for j in terms.crowded}
        self._axes: dict[bytes, tuple[Matrix, Vector]] = {}

    def solve(
        self, shape: Shape, y: Vector, products: Vector, lams: Vector
    ) -> tuple[Matrix, dict[int, Vector]]:
        used = self.terms.of(shape)
        # A column with thousands of categories cannot have a term for each. Take turns instead:
        # fit the terms, then move each category by the mean of what they leave over.
        offsets: dict[int, Vector] = {}
        for _ in range(ROUNDS if self.crowded and shape.degree else 0):
            fitted = _columns(self.Z, used) @ self._ridge(used, products, np.ones(1))[:, 0]
            for j, categories in self.crowded.items():
                y = y + offsets[j][categories] if j in offsets else y
                offsets[j] = shrunken_means(categories, y - fitted)
                y = y - offsets[j][categories]
            products = y @ self.Z
        if not (shape.lasso and len(used) and y.any()):
            return self._ridge(used, products, lams), offsets
        # The lasso's λ is for a target of spread 1, so that one grid suits y and its log.
        path = coefficient_path(Lasso(standardize=False), self.Z[:, used], y / y.std(), lams)
        return y.std() * path.weights.T, offsets

    def _ridge(self, used: Indices, products: Vector, lams: Vector) -> Matrix:
        """Solve (ZᵀZ + λI) w = Zᵀy. Along each axis of the terms used, that is one division."""
        rows, terms = self.Z.shape
        is_once = len(lams) == 1 and not self.crowded and len(used) == terms <= rows
        if is_once and lams[0] > 1e-8 * self._gram.trace():  # λ clear of rounding needs no axes
            return np.linalg.solve(self._gram + lams[0] * np.eye(len(used)), products[:, None])
        if used.tobytes() not in self._axes:
            self._axes[used.tobytes()] = self._principal_axes(used)
        axes, strengths = self._axes[used.tobytes()]
        weights: Matrix = axes @ ((products[used] @ axes)[:, None] / (strengths[:, None] + lams))
        return weights

    def _principal_axes(self, used: Indices) -> tuple[Matrix, Vector]:
        rows, terms = self.Z.shape
        if terms <= rows:
            return _strong_axes(self._gram[np.ix_(used, used)])
        Z = self.Z[:, used]
        if len(used) <= rows:
            return _strong_axes(Z.T @ Z)
        axes, strengths = _strong_axes(Z @ Z.T)  # the smaller matrix has the same strengths
        return Z.T @ axes / np.sqrt(strengths), strengths

    @cached_property
    def _gram(self) -> Matrix:
        return gram(self.Z, self.centre, self.terms.listed, self.X)


def _columns(Z: Matrix, used: Indices) -> Matrix:
    return Z if len(used) == Z.shape[1] else Z[:, used]  # no copy if all are used


def _strong_axes(square: Matrix) -> tuple[Matrix, Vector]:
    """Its eigenvectors and eigenvalues, less those that are only rounding."""
    strengths, axes = np.linalg.eigh(square)
    strong = strengths > 1e-13 * strengths.max(initial=0)
    return axes[:, strong], strengths[strong]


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
