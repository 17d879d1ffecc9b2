"""Columns of numbers made ready for a model, by what the training rows show."""

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial
from numpy.polynomial.chebyshev import chebvander
from numpy.polynomial.polyutils import mapdomain

from polylearn._support.arrays import Matrix, Vector
from polylearn.study.logs import Log, skewed


class Numbers:
    """Fill gaps with the median, perhaps log the skewed columns, and z-score."""

    def __init__(self, X: Matrix, log_if_skewed: bool) -> None:
        ordered = np.sort(X, axis=0)  # gaps go last
        present, each = np.count_nonzero(~np.isnan(X), axis=0), np.arange(X.shape[1])
        self.has_gaps = (present > 0) & (present < len(X))
        self.distinct = 1 + np.count_nonzero(np.diff(ordered, axis=0) > 0, axis=0)
        middle = ordered[(present - 1) // 2, each] + ordered[present // 2, each]
        self.median = np.nan_to_num(middle / 2)

        filled = np.where(np.isnan(X), self.median, X)
        self.logged = skewed(filled) if log_if_skewed else np.zeros(len(each), bool)
        self.log = Log(filled[:, self.logged])
        filled[:, self.logged] = self.log(filled[:, self.logged])
        self.mean = filled.mean(axis=0)
        self.spread = np.where(self.distinct > 1, filled.std(axis=0), np.inf)

        # Curves span the training values, less any wild ones that would squeeze the rest.
        z, few = self(ordered), present // 500
        low, high = z[few, each], z[present - 1 - few, each]
        reach = np.where(high > low, (high - low) / 2, np.inf)
        tame = (z >= low - reach) & (z <= high + reach)
        self.ends = np.array([np.where(tame, z, low).min(0), np.where(tame, z, high).max(0)])

    def __call__(self, X: Matrix) -> Matrix:
        filled = np.where(np.isnan(X), self.median, X)
        filled[:, self.logged] = self.log(filled[:, self.logged])
        z: Matrix = (filled - self.mean) / self.spread
        return z

    def curves(self, z: Vector, column: int, highest: int) -> Matrix:
        """A row for each power of one column, from 0, for use in curves and products.

        They stop bending at the ends of the training range, so that a curve goes on straight.
        """
        inside, square = z.clip(*self.ends[:, column]), self._power(column, 2)
        powers: Matrix = chebvander(mapdomain(inside, square.domain, square.window), highest).T
        powers[1] = inside
        # A lone curve goes on the way that it was bending. Among several columns, whose bends may
        # cancel, one wild value would then throw the prediction far off.
        if highest > 1 and len(self.mean) == 1:
            powers[2] += (z - inside) * square.deriv()(inside)
        return powers

    def polynomial(self, column: int, power: int) -> Vector:
        """That power's coefficients in the column's own units (or their log), constant first."""
        z = Polynomial([-self.mean[column], 1]) / self.spread[column]
        return np.array((z if power == 1 else self._power(column, power)(z)).coef)

    def _power(self, column: int, power: int) -> Chebyshev:
        # Plain powers look so alike that a penalty would flatten them all. These do not.
        return Chebyshev.basis(power, domain=self.ends[:, column])
