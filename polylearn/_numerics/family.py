"""Models that differ only in degree and λ, and so can be solved from the same condensed rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polylearn._numerics.collinearity import count_steady, steadied, steady_fit
from polylearn._numerics.design import Design, make_design
from polylearn._numerics.distinct import folds_that_lose_values
from polylearn._numerics.fold_designs import fold_designs
from polylearn._numerics.leverage import leave_one_out, smoothers
from polylearn._numerics.pieces import Piece, rows_by_label, without
from polylearn._numerics.scaling import Basis, Fit
from polylearn._support.arrays import Indices, Matrix, Vector, blocks
from polylearn._support.checks import count_terms
from polylearn._support.errors import trying
from polylearn._support.progress import progress


@dataclass(frozen=True, eq=False)
class Family:
    """One candidate for each degree and λ, with λ changing fastest."""

    solve: Callable[[Design, Vector], Matrix]
    basis_of: Callable[[int], Basis]  # the terms of a degree
    degrees: list[int]
    lams: Vector
    standardize: bool
    has_leverage: bool

    def __len__(self) -> int:
        return len(self.degrees) * len(self.lams)

    @cached_property
    def basis(self) -> Basis:
        """That of the highest degree, whose first terms serve all the lower ones."""
        return self.basis_of(max(self.degrees))

    @cached_property
    def sizes(self) -> list[int]:
        """How many terms each degree has."""
        return [count_terms(self.basis.columns, degree) for degree in self.degrees]

    def design(self, X: Matrix, y: Vector) -> Design:
        return make_design(X, y, self.basis, self.standardize)

    def least_squares(self, degree: int, X: Matrix, y: Vector) -> Fit:
        """Fit the candidate of this degree that has no penalty."""
        design = make_design(X, y, self.basis_of(degree), self.standardize)
        return steady_fit(design, X, y, self.solve)

    def held_out(self, X: Matrix, y: Vector, labels: Indices) -> Iterator[Piece]:
        """Every candidate's residuals on each fold, had it been fitted without that fold."""
        # Leverage takes the scaling as fixed, so it is exact only where the scaling cannot matter.
        scaling_matters = self.standardize and self.lams.any()
        if labels.max() == len(y) - 1 and self.has_leverage and not scaling_matters:
            yield from self._by_leverage(X, y)
            return
        folds = rows_by_label(labels)
        designs = fold_designs(X, y, labels, self.basis, self.standardize, 0 in self.lams)
        for fold, design in zip(progress(folds, "Cross-validating"), designs, strict=True):
            yield from self._on_fold(design, X, y, fold)

    def _unsteady(self, design: Design) -> list[int]:
        """The positions of the degrees at which λ = 0 needs a design of its own."""
        if self.lams.all():
            return []
        steady = count_steady(design)
        return [i for i, size in enumerate(self.sizes) if size > steady]

    def _on_fold(self, design: Design, X: Matrix, y: Vector, fold: Indices) -> Iterator[Piece]:
        """The residuals on a fold, from the design of the rows outside it."""
        own_fits = {}
        for i in self._unsteady(design):
            with trying(self._named(i)):
                own_fits[i] = self.least_squares(self.degrees[i], *without(fold, X, y))
        weights = np.zeros((len(self.sizes), len(self.lams), design.Z.shape[1]))
        for i, size in enumerate(self.sizes):
            if i not in own_fits or self.lams.any():
                weights[i, :, :size] = self.solve(design.first(size), self.lams)
        table = weights.reshape(len(self), design.Z.shape[1])
        for part in blocks(len(fold), len(table), at_least=64):
            rows = fold[part]
            predicted = design.scaling.predict(X[rows], table)
            for i, fit in own_fits.items():
                places = i * len(self.lams) + np.flatnonzero(self.lams == 0)
                predicted[places] = fit.predict(X[rows])
            yield Piece(rows, y[rows] - predicted)

    def _by_leverage(self, X: Matrix, y: Vector) -> Iterator[Piece]:
        design, places = self.design(X, y), np.arange(len(self)).reshape(-1, len(self.lams))
        unsteady = self._unsteady(design)
        steady = [i for i in range(len(self.sizes)) if i not in unsteady]
        found = smoothers(design, [self.sizes[i] for i in steady], self.lams, places[steady])
        for i in unsteady:
            with trying(self._named(i)):
                basis = self.basis_of(self.degrees[i])
                own = steadied(make_design(X, y, basis, self.standardize), X, y)
            for its_design, chosen in (own, self.lams == 0), (design, self.lams > 0):
                place = places[[i]][:, chosen]
                found += smoothers(its_design, [self.sizes[i]], self.lams[chosen], place)

        # With no penalty, a row that holds a column's last example of a value has leverage 1.
        degree = self.basis.degree
        rare = folds_that_lose_values(X, np.arange(len(y)), degree) if self.lams.any() else set()
        for part in progress(blocks(len(y), len(self.basis) + len(self), 64), "Cross-validating"):
            table, doubtful = leave_one_out(found, len(self), X[part], y[part], len(y))
            doubtful |= {row - part.start for row in rare if part.start <= row < part.stop}
            for row in progress(doubtful, "Cross-validating"):
                alone = np.array([part.start + row])
                (piece,) = self._on_fold(self.design(*without(alone, X, y)), X, y, alone)
                table[:, [row]] = piece.residuals
            yield Piece(part, table)

    def _named(self, i: int) -> dict[str, int]:
        """What sets the unpenalised candidate of the i-th degree apart from the others."""
        named = {"degree": self.degrees[i]} if len(self.degrees) > 1 else {}
        return named | ({"lam": 0} if len(self.lams) > 1 else {})
