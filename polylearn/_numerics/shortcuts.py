"""Cross-validate the library's own models, by the quickest route that equals refitting them.

Each names the settings that can be ``_searched_together``. Whatever a shortcut cannot vouch for
is NaN, and is left to the plain loop.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from polylearn._numerics.collinearity import count_steady, steadied
from polylearn._numerics.design import Design, fold_designs, make_design
from polylearn._numerics.ridge_shortcuts import smoothers
from polylearn._numerics.scaling import folds_that_lose_values
from polylearn._numerics.stepping import walks_held_out
from polylearn._support import checks
from polylearn._support.arrays import Data, Flags, Matrix, Vector, blocks
from polylearn._support.checks import count_terms, whole_number
from polylearn._support.errors import one_warning
from polylearn._support.estimator import Grid, copy_of, is_unaltered
from polylearn._support.folding import Folds, Piece
from polylearn._support.inputs import as_matrix
from polylearn._support.progress import progress

ROOM = 2**23  # numbers: the most that a batch's weights, or its scores, may take up


@np.errstate(over="ignore", invalid="ignore")  # a runaway is refitted, which reports it by name
def residuals_by_shortcut(model: Any, X: Data, y: Vector, folds: Folds) -> Vector:
    """Each row's held-out residual."""
    residuals = np.full(len(y), np.nan)
    if _has_shortcut(model, folds):
        for rows, found in _held_out(model, {}, as_matrix(X), y, folds):
            residuals[rows] = found[0]
    return residuals


@np.errstate(over="ignore", invalid="ignore")  # a runaway's score is infinite
def scores_by_shortcut(model: Any, grid: Grid, X: Data, y: Vector, folds: Folds) -> Matrix:
    """Each candidate's MSE, then the variance of its folds' MSEs, with an axis for each setting."""
    scores = np.full((2, *map(len, grid.values())), np.nan)
    if not _has_shortcut(model, folds):
        return scores
    columns = as_matrix(X)
    degree = max(whole_number(d, "degree") for d in grid.get("degree", [model.degree]))
    terms = count_terms(columns.shape[1], degree)  # too many are refused now, not in turn
    each = max(terms + 1, folds.size if folds.size < len(y) else 0)
    together = [name for name in model._searched_together if name in grid]
    axes = [1 + together.index(name) for name in grid if name in together]
    for place in progress(_batches(grid, together, room=max(ROOM // each, 1)), "Searching"):
        fixed = {name: grid[name][at] for name, at in zip(grid, place, strict=True)}
        shared = {name: fixed.pop(name) for name in together}
        with one_warning(about=fixed):
            found = _scores(_held_out(copy_of(model, **fixed), shared, columns, y, folds), folds)
        scores[:, *place] = found.reshape(2, *map(len, shared.values())).transpose(0, *axes)
    return scores


def _has_shortcut(model: Any, folds: Folds) -> bool:
    return is_unaltered(model) and not folds.training  # they train on all the rows outside a fold


def _held_out(model: Any, grid: Grid, X: Matrix, y: Vector, folds: Folds) -> Iterator[Piece]:
    if "learning_rate" in model._searched_together:
        return walks_held_out(model, grid, X, y, folds)
    return Family(model, grid, X.shape[1]).held_out(X, y, folds)


def _batches(grid: Grid, together: list[str], room: int) -> list[tuple[Any, ...]]:
    """Places in the grid, each a block of at most ``room`` candidates that can share their work."""
    cuts: dict[str, Any] = {name: range(len(values)) for name, values in grid.items()}
    for name in together:
        step = min(room, len(grid[name]))
        cuts[name] = [slice(start, start + step) for start in range(0, len(grid[name]), step)]
        room //= step
    return list(product(*cuts.values()))


def _scores(pieces: Iterator[Piece], folds: Folds) -> Matrix:
    """A row of the candidates' MSEs, and a row of the variances."""
    n, sizes = len(folds.labels), np.bincount(folds.labels)
    if len(sizes) == n:
        # With a fold for each row there are too many to keep, so add up their squares as they come.
        sums: Any = 0
        for _, residuals in pieces:
            squares = residuals**2
            sums += np.array([squares.sum(axis=1), np.vecdot(squares, squares)])
        mse, mean_square = sums / n
        return np.array([mse, np.maximum(mean_square - mse**2, 0) * n / (n - 1)])
    by_fold = [0.0] * len(sizes)
    for rows, residuals in pieces:
        by_fold[folds.labels[rows][0]] += np.vecdot(residuals, residuals)
    sse = np.array(by_fold)
    return np.array([sse.sum(axis=0) / n, (sse / sizes[:, None]).var(axis=0, ddof=1)])


class Family:
    """One candidate for each degree and λ, with λ changing fastest. They share condensed rows."""

    def __init__(self, model: Any, grid: Grid, columns: int) -> None:
        degrees = [checks.whole_number(d, "degree") for d in grid.get("degree", [model.degree])]
        self.lams = np.array([checks.amount(lam, "lam") for lam in grid.get("lam", [model.lam])])
        self.model, self.standardize = model, checks.switch(model.standardize, "standardize")
        # The first terms of the highest degree serve all the lower ones.
        self.basis = model._make_terms(columns, max(degrees))
        self.sizes = [checks.count_terms(columns, degree) for degree in degrees]

    def held_out(self, X: Matrix, y: Vector, folds: Folds) -> Iterator[Piece]:
        """Every candidate's residuals on each fold, had it been fitted without that fold."""
        # Leverage takes the scaling as fixed, so it is exact only where the scaling cannot matter.
        scaling_matters = self.standardize and self.lams.any()
        if folds.size == len(y) and self.model._has_leverage and not scaling_matters:
            return self._by_leverage(X, y)
        return self._by_folds(X, y, folds)

    def _by_folds(self, X: Matrix, y: Vector, folds: Folds) -> Iterator[Piece]:
        designs = fold_designs(X, y, folds, self.basis, self.standardize, 0 in self.lams)
        for fold, design in progress(designs, "Cross-validating", folds.size):
            unsteady = self._unsteady(design)
            weights = np.zeros((*unsteady.shape, len(self.basis)))
            for i, size in enumerate(self.sizes):
                if not all(unsteady[i]):
                    weights[i, :, :size] = self.model._solve(design.first(size), self.lams)
            weights[unsteady] = np.nan
            table = weights.reshape(unsteady.size, len(self.basis))
            for part in blocks(len(fold), len(table), at_least=64):
                rows = fold[part]
                yield rows, y[rows] - design.scaling.predict(X[rows], table)

    def _by_leverage(self, X: Matrix, y: Vector) -> Iterator[Piece]:
        design = make_design(X, y, self.basis, self.standardize)
        unsteady = self._unsteady(design).ravel()
        if unsteady.tolist() == [True]:  # a lone candidate need not share its design
            design, unsteady = steadied(design, X, y), ~unsteady
        # With no penalty, a row that holds a column's last example of a value has leverage 1.
        degree = self.basis.degree if self.lams.any() else 0
        rare = folds_that_lose_values(X, np.arange(len(y)), degree)
        found = list(smoothers(design, self.sizes, self.lams))
        width = len(self.basis) + len(unsteady)
        for rows in progress(blocks(len(y), width, at_least=64), "Cross-validating"):
            Z, centred = design.scaling.terms(X[rows]), y[rows] - design.scaling.y_centre
            residuals = np.concatenate([each.leave_one_out(Z, centred, len(y)) for each in found])
            residuals[unsteady] = residuals[:, rare[rows]] = np.nan
            yield rows, residuals

    def _unsteady(self, design: Design) -> Flags:
        """By degree and λ, the candidates that have no penalty and nearly collinear terms."""
        steady = len(self.basis) if self.lams.all() else count_steady(design)
        return np.outer(np.greater(self.sizes, steady), self.lams == 0)
