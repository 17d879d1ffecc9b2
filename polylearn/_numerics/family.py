"""Models that differ only in degree and λ, and so can be solved from the same condensed rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from polylearn._numerics.collinearity import count_steady, steadied
from polylearn._numerics.design import Design, make_design
from polylearn._numerics.distinct import folds_that_lose_values
from polylearn._numerics.fold_designs import fold_designs
from polylearn._numerics.leverage import smoothers
from polylearn._support import checks
from polylearn._support.arrays import Flags, Matrix, Vector, blocks
from polylearn._support.estimator import Grid
from polylearn._support.folding import Folds, Piece
from polylearn._support.progress import progress


class Family:
    """One candidate for each degree and λ in the grid, with λ changing fastest."""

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
