"""From columns of numbers and categories to the terms of a model, learned from training rows."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np

from polylearn._support.arrays import Flags, Indices, Matrix, Vector
from polylearn.study.numbers import Numbers
from polylearn.study.recipe import Shape

# A column with more categories than this, or than there is room for, is crowded: see fits.py.
MOST_CATEGORIES = 200
MOST_INDICATORS = 600
MOST_CURVED = 40
MOST_PRODUCTS = 200
MOST_SLOPES = 450
# Past this many rows, the allowances above shrink, so that the terms still fit in memory.
ROOMY_ROWS = 100_000
PRODUCT_PRICE = 10


class Factor(NamedTuple):
    """A power of a column's number. With power 0, whether it holds a category, or else a gap."""

    column: int
    power: int = 1
    category: float | None = None


Term = tuple[Factor, ...]


class Terms:
    """Every term that any of the ``shapes`` needs, each a product of factors.

    ``X`` holds numbers with NaN for a gap, and each category as a whole number.
    """

    def __init__(
        self, X: Matrix, y: Vector, is_category: Flags, shapes: Sequence[Shape], log_inputs: bool
    ) -> None:
        self._share = min(1, ROOMY_ROWS / len(y))
        self._is_number = ~is_category
        self.numbers = Numbers(X[:, self._is_number], log_inputs)
        # Where each column of numbers is among the numbers.
        self.place = {j: i for i, j in enumerate(np.flatnonzero(self._is_number).tolist())}
        self._categories: dict[int, list[Factor]] = {}
        self.crowded: list[int] = []
        found = {j: np.unique(X[:, j]).tolist() for j in np.flatnonzero(is_category).tolist()}
        room = MOST_INDICATORS * self._share
        for j in sorted(found, key=lambda j: len(found[j])):
            if len(found[j]) > min(room, MOST_CATEGORIES):
                self.crowded.append(j)
            elif len(found[j]) > 1:
                self._categories[j] = [Factor(j, 0, each) for each in found[j]]
                room -= len(found[j])

        self.listed: list[Term] = [(Factor(j),) for j in self.place]
        self.listed += [(Factor(j, 0),) for j, i in self.place.items() if self.numbers.has_gaps[i]]
        self.listed += [(each,) for j in sorted(self._categories) for each in self._categories[j]]
        if any(shape.degree > 1 for shape in shapes):
            self.listed += filter(self._can_be_seen, self._higher_terms(X, y, shapes))
        self._degree = np.array([sum(f.power or 1 for f in term) for term in self.listed], int)
        self._is_product = np.array([len(term) > 1 for term in self.listed], bool)
        self._has_category = np.array([not term[-1].power for term in self.listed], bool)
        # Dividing a term by √price multiplies the penalty on it by that price. Nothing else is
        # rescaled, so a rare category, whose column is nearly all 0, is shrunk the most.
        price = np.where(self._is_product, PRODUCT_PRICE ** (self._degree - 1.0), self._degree**2)
        self.scale = np.sqrt(price)

    def __call__(self, X: Matrix) -> Matrix:
        z = np.asfortranarray(self.numbers(X[:, self._is_number]))

        @cache
        def curves(place: int) -> Matrix:
            return self.numbers.curves(z[:, place], place, self._degree.max())

        @cache
        def value(column: int, power: int, category: float | None) -> Vector:
            if power:
                return np.asarray(curves(self.place[column])[power])
            return np.isnan(X[:, column]) if category is None else X[:, column] == category

        Z, straight = np.empty((len(X), len(self.listed)), order="F"), len(self.place)
        Z[:, :straight] = z
        for t, (first, *others) in enumerate(self.listed[straight:], straight):
            column = np.multiply(value(*first), 1 / self.scale[t], out=Z[:, t])
            for factor in others:
                column *= value(*factor)
        return Z

    def of(self, shape: Shape) -> Indices:
        """The positions of the terms that belong to a shape."""
        allowed = self._degree <= np.where(self._is_product, shape.products, shape.degree)
        is_slope = self._is_product & self._has_category
        return np.flatnonzero(np.where(is_slope, shape.by_category, allowed))

    def _can_be_seen(self, term: Term) -> bool:
        """Through k distinct values, a power of k or more could bend in any way it liked."""
        return all(f.power < self.numbers.distinct[self.place[f.column]] for f in term if f.power)

    def _higher_terms(self, X: Matrix, y: Vector, shapes: Sequence[Shape]) -> list[Term]:
        """Powers and products. If room is short, it goes to the columns that say most alone."""
        bands = np.floor(1.5 * self.numbers(X[:, self._is_number]).clip(-2, 1.9))
        says = {j: _evidence(bands[:, i], y) for j, i in self.place.items()}
        says |= {j: _evidence(X[:, j], y) for j in self._categories}
        ranked = sorted(says, key=lambda j: -says[j])
        numbers = [j for j in ranked if j in self.place][:MOST_CURVED]
        categories = [j for j in ranked if j in self._categories][:MOST_CURVED]

        def strongest(sets: Iterable[tuple[int, ...]], most: int) -> list[Term]:
            kept: list[Term] = []
            for columns in sorted(sets, key=lambda each: -sum(map(says.__getitem__, each))):
                powers = [Factor(j, columns.count(j)) for j in sorted({*columns} - {*categories})]
                levels = self._categories.get(columns[-1])
                if len(kept) + len(levels or [0]) <= most * self._share:
                    kept += [(*powers, each) for each in levels] if levels else [tuple(powers)]
            return kept

        powers = range(2, max(shape.degree for shape in shapes) + 1)
        terms: list[Term] = [(Factor(j, power),) for power in powers for j in sorted(numbers)]
        for size in range(2, max(shape.products for shape in shapes) + 1):
            sets = combinations_with_replacement(numbers, size)
            terms += strongest((each for each in sets if len(set(each)) > 1), MOST_PRODUCTS)
        if any(shape.by_category for shape in shapes):
            terms += strongest(product(numbers, categories), MOST_SLOPES)
        return terms


def _evidence(labels: Vector, y: Vector) -> float:
    """The log of how far y's mean differs between labels, beyond what chance would give."""
    index = (labels - labels.min()).astype(np.intp)
    counts, totals = np.bincount(index), np.bincount(index, y - y.mean())
    between = np.sum(totals**2 / np.maximum(counts, 1)) / (y.var() or 1.0)
    return round(float(np.log(max(between - np.count_nonzero(counts) + 1, 0.1))), 6)
