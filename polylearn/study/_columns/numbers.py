"""Columns of numbers made ready for a model, by what the training rows show."""

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial
from numpy.polynomial.chebyshev import chebvander
from numpy.polynomial.polyutils import mapdomain

from polylearn._support.arrays import Flags, Matrix, Vector
from polylearn.study._columns.inputs import Inputs

SKEWED, POSITIVE = "skewed inputs", "positive inputs"
LONG_TAIL = 0.75  # skewness
SHIFT = 0.2  # of a typical value: enough to keep the log of 0 near the other logs
UNCHECKED = 1e30  # times the highest value: as good as no limit, and yet no overflow
WILD_SHARE = 0.002  # of the rows at each end, which may lie too far out for a curve to span


class Log:
    """log(value + shift) for each column. The shift is 0 if every training value is positive."""

    def __init__(self, values: Matrix) -> None:
        self.lowest, self.highest = values.min(axis=0), values.max(axis=0)
        above = values - self.lowest
        typical = above.sum(axis=0) / np.maximum(np.count_nonzero(above, axis=0), 1)
        room = np.reshape([float(f"{SHIFT * t:.2g}") or 1 for t in typical.flat], typical.shape)
        self.shift = np.where(self.lowest > 0, 0, room - self.lowest)

    def __call__(self, values: Matrix) -> Matrix:
        """A value that has no log counts as half the lowest."""
        shifted = values + self.shift
        return np.log(np.where(shifted > 0, shifted, (self.lowest + self.shift) / 2), dtype=float)

    def undo(self, logs: Matrix, headroom: float | None) -> Matrix:
        """Back to the values. Past this many times the highest, they go on straight."""
        top = np.log((headroom or UNCHECKED) * (self.highest + self.shift))
        values: Matrix = np.exp(np.minimum(logs, top)) * (1 + np.maximum(logs - top, 0))
        return values - self.shift


class Numbers:
    """The inputs that are numbers: filled with the median, perhaps logged, and z-scored."""

    def __init__(self, inputs: Inputs, X: Matrix, logs: str) -> None:
        self.columns = np.flatnonzero(~inputs.is_category)
        ordered = np.sort(X[:, self.columns], axis=0)  # missing values go last
        present, each = np.count_nonzero(~np.isnan(ordered), axis=0), np.arange(len(self.columns))
        self.has_missing = (present > 0) & (present < len(X))
        self.distinct = 1 + np.count_nonzero(np.diff(ordered, axis=0) > 0, axis=0)
        middle = ordered[(present - 1) // 2, each] + ordered[present // 2, each]
        self.median = np.nan_to_num(middle / 2)

        filled = np.where(np.isnan(ordered), self.median, ordered)
        # The log of two values is the same two values in other units, and a date has no zero.
        is_time = np.array([inputs.each[j].is_time for j in self.columns], bool)
        self.logged = (self.distinct > 2) & ~is_time & bool(logs)
        self.logged[self.logged] = _suits_a_log(filled[:, self.logged], logs)
        self.log = Log(filled[:, self.logged])
        filled[:, self.logged] = self.log(filled[:, self.logged])
        self.mean = filled.mean(axis=0)
        self.spread = np.where(self.distinct > 1, filled.std(axis=0), np.inf)

        # Curves span the training values, less any wild ones that would squeeze the rest.
        z, few = (filled - self.mean) / self.spread, (WILD_SHARE * present).astype(int)
        low, high = z[few, each], z[present - 1 - few, each]
        reach = np.where(high > low, (high - low) / 2, np.inf)
        tame = (z >= low - reach) & (z <= high + reach)
        self.ends = np.array([np.where(tame, z, low).min(0), np.where(tame, z, high).max(0)])

    def __call__(self, X: Matrix) -> Matrix:
        return np.asarray((self.unscaled(X) - self.mean) / self.spread)

    def unscaled(self, X: Matrix) -> Matrix:
        given = X[:, self.columns]
        filled = np.where(np.isnan(given), self.median, given)
        filled[:, self.logged] = self.log(filled[:, self.logged])
        return filled

    def curves(self, z: Vector, place: int, highest: int, freely: bool) -> Matrix:
        """A row for each power of one column, from 0, for use in curves and products.

        Unless ``freely``, they stop bending at the ends of the range, and a curve goes on straight.
        """
        inside, square = z if freely else z.clip(*self.ends[:, place]), self._power(place, 2)
        powers: Matrix = chebvander(mapdomain(inside, square.domain, square.window), highest).T
        powers[1] = inside
        # A lone curve goes on the way that it was bending. Among several columns, whose bends may
        # cancel, one wild value would then throw the prediction far off.
        if highest > 1 and len(self.mean) == 1:
            powers[2] += (z - inside) * square.deriv()(inside)
        return powers

    def polynomial(self, place: int, power: int) -> Vector:
        """That power's coefficients in the column's own units (or their log), constant first."""
        z = Polynomial([-self.mean[place], 1]) / self.spread[place]
        found = (z if power == 1 else self._power(place, power)(z)).coef
        return np.append(found, np.zeros(power + 1 - len(found)))

    def _power(self, place: int, power: int) -> Chebyshev:
        # Plain powers look so alike that a penalty would flatten them all. These do not.
        return Chebyshev.basis(power, domain=self.ends[:, place])


def _suits_a_log(columns: Matrix, logs: str) -> Flags:
    lowest, z = columns.min(axis=0), (columns - columns.mean(axis=0)) / columns.std(axis=0)
    is_skewed = (lowest >= 0) & ((z * z * z).mean(axis=0) > LONG_TAIL)
    return np.asarray(lowest > 0 if logs == POSITIVE else is_skewed)
