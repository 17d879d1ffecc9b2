"""Models that differ only in degree and λ, and so can be solved from the same condensed rows."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from polylearn._numerics.collinearity import count_steady, steadied
from polylearn._numerics.design import Design, make_design
from polylearn._numerics.distinct import folds_that_lose_values
from polylearn._numerics.fold_designs import fold_designs
from polylearn._numerics.leverage import leave_one_out, smoothers
from polylearn._numerics.scaling import Basis
from polylearn._support.arrays import Flags, Matrix, Vector, blocks
from polylearn._support.folding import Folds, Piece
from polylearn._support.progress import progress


class Family(NamedTuple):
    """One candidate for each degree and λ, with λ changing fastest."""

    basis: Basis  # that of the highest degree, whose first terms serve all the lower ones
    sizes: list[int]  # how many terms each degree has
    lams: Vector
    standardize: bool

    def by_folds(
        self, solve: Callable[[Design, Vector], Matrix], X: Matrix, y: Vector, folds: Folds
    ) -> Iterator[Piece]:
        """Every candidate's residuals on each fold, from one design of the rows outside it."""
        designs = fold_designs(X, y, folds, self.basis, self.standardize, 0 in self.lams)
        for fold, design in progress(designs, "Cross-validating", folds.size):
            unsteady = self._unsteady(design)
            weights = np.zeros((*unsteady.shape, len(self.basis)))
            for i, size in enumerate(self.sizes):
                if not all(unsteady[i]):
                    weights[i, :, :size] = solve(design.first(size), self.lams)
            weights[unsteady] = np.nan
            table = weights.reshape(unsteady.size, len(self.basis))
            for part in blocks(len(fold), len(table), at_least=64):
                rows = fold[part]
                yield rows, y[rows] - design.scaling.predict(X[rows], table)

    def by_leverage(self, X: Matrix, y: Vector) -> Iterator[Piece]:
        """Every candidate's leave-one-out residuals, from one design of all the rows."""
        design = make_design(X, y, self.basis, self.standardize)
        unsteady = self._unsteady(design).ravel()
        if unsteady.tolist() == [True]:  # a lone candidate need not share its design
            design, unsteady = steadied(design, X, y), ~unsteady
        # With no penalty, a row that holds a column's last example of a value has leverage 1.
        rare = np.zeros(len(y), dtype=bool)
        if self.lams.any():
            rare[list(folds_that_lose_values(X, np.arange(len(y)), self.basis.degree))] = True
        found = list(smoothers(design, self.sizes, self.lams))
        width = len(self.basis) + len(unsteady)
        for rows in progress(blocks(len(y), width, at_least=64), "Cross-validating"):
            Z, centred = design.scaling.terms(X[rows]), y[rows] - design.scaling.y_centre
            residuals = np.concatenate([leave_one_out(each, Z, centred, len(y)) for each in found])
            residuals[unsteady] = residuals[:, rare[rows]] = np.nan
            yield rows, residuals

    def _unsteady(self, design: Design) -> Flags:
        """By degree and λ, the candidates that have no penalty and nearly collinear terms."""
        steady = len(self.basis) if self.lams.all() else count_steady(design)
        return np.logical_and.outer(np.greater(self.sizes, steady), self.lams == 0)
