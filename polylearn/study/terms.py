"""From inputs that are numbers and categories to features, as the training rows suggest."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np

from polylearn._support.arrays import Flags, Indices, Matrix, Vector
from polylearn.study._columns.inputs import Inputs
from polylearn.study._columns.numbers import Numbers
from polylearn.study.candidates import Recipe, Shape

# A column with more categories than this, or than there is room for, is crowded: see fits.py.
MOST_CATEGORIES, MOST_INDICATORS = 200, 600
# These keep the search quick. Past ROOMY_ROWS they shrink, so that the features fit in memory.
MOST_CURVED, MOST_PRODUCTS, MOST_SLOPES, ROOMY_ROWS = 40, 200, 450, 100_000
PRODUCT_PRICE = 10  # times the penalty, for each further factor: most products are noise
MANY_FEATURES = 32  # in one column of categories, at which picking out each one's rows pays


class Factor(NamedTuple):
    """A power of a column's number. With power 0, whether it holds a category, or is missing."""

    column: int
    power: int = 1
    category: float | None = None

    def of(self, X: Matrix) -> Flags:
        """Which rows have it, for power 0."""
        values = X[:, self.column]
        return np.asarray(np.isnan(values) if self.category is None else values == self.category)


Term = tuple[Factor, ...]


class Terms:
    """Every term that any of the ``recipes`` needs, each a product of factors.

    ``X`` holds numbers with NaN for a missing value, and each category as a whole number.
    """

    def __init__(self, inputs: Inputs, X: Matrix, y: Vector, recipes: Sequence[Recipe]) -> None:
        self.inputs, self.numbers = inputs, Numbers(inputs, X, recipes[0].log_inputs)
        self._share = min(1, ROOMY_ROWS / len(y))
        # Where each column of numbers is among the numbers.
        self.place = {j: i for i, j in enumerate(self.numbers.columns.tolist())}
        self._categories: dict[int, list[Factor]] = {}
        self.crowded: list[int] = []
        found = {j: np.unique(X[:, j]).tolist() for j in range(X.shape[1]) if j not in self.place}
        room = MOST_INDICATORS * self._share
        for j in sorted(found, key=lambda j: len(found[j])):
            if len(found[j]) > min(room, MOST_CATEGORIES):
                self.crowded.append(j)
            elif len(found[j]) > 1:
                self._categories[j] = [Factor(j, 0, each) for each in found[j]]
                room -= len(found[j])

        self.listed: list[Term] = [(Factor(j),) for j in self.place]
        self.listed += [(Factor(j, 0),) for j in self.numbers.columns[self.numbers.has_missing]]
        self.listed += [(each,) for j in sorted(self._categories) for each in self._categories[j]]
        if shapes := [recipe.shape for recipe in recipes if recipe.shape.degree > 1]:
            self.listed += filter(self._can_be_seen, self._higher_terms(X, y, shapes))
        self._degree = np.array([sum(f.power or 1 for f in term) for term in self.listed], int)
        self._is_product = np.array([len(term) > 1 for term in self.listed], bool)
        self._has_category = np.array([not term[-1].power for term in self.listed], bool)
        # Dividing a term by √price multiplies the penalty on it by that price. Nothing else is
        # rescaled, so a rare category, whose column is nearly all 0, is shrunk the most.
        price = np.where(self._is_product, PRODUCT_PRICE ** (self._degree - 1.0), self._degree**2)
        self.scale = np.sqrt(price)

    def __call__(self, X: Matrix, freely: bool = False) -> Matrix:
        z = np.asfortranarray(self.numbers(X))

        @cache
        def curves(place: int) -> Matrix:
            return self.numbers.curves(z[:, place], place, self._degree.max(), freely)

        @cache
        def value(factor: Factor) -> Vector | Flags:
            return curves(self.place[factor.column])[factor.power] if factor.power else factor.of(X)

        Z, straight = np.empty((len(X), len(self.listed)), order="F"), len(self.place)
        Z[:, :straight] = z
        for t, (first, *others) in enumerate(self.listed[straight:], straight):
            column = np.multiply(value(first), 1 / self.scale[t], out=Z[:, t])
            for factor in others:
                column *= value(factor)
        return Z

    def of(self, shape: Shape) -> Indices:
        """The positions of the terms that belong to a shape."""
        allowed = self._degree <= np.where(self._is_product, shape.products, shape.degree)
        is_slope = self._is_product & self._has_category
        return np.flatnonzero(np.where(is_slope, shape.by_category, allowed))

    def sparse(self, X: Matrix) -> list[tuple[list[int], Flags]]:
        """The features of each category of a large column, and the rows that are in it."""
        counts = Counter(term[-1].column for term in self.listed if term[-1].category is not None)
        sharing = defaultdict(list)
        for t, (*_, last) in enumerate(self.listed):
            if counts[last.column] >= MANY_FEATURES:
                sharing[last].append(t)
        return [(features, factor.of(X)) for factor, features in sharing.items()]

    def _can_be_seen(self, term: Term) -> bool:
        """Through k distinct values, a power of k or more could bend in any way it liked."""
        return all(f.power < self.numbers.distinct[self.place[f.column]] for f in term if f.power)

    def _higher_terms(self, X: Matrix, y: Vector, shapes: Sequence[Shape]) -> list[Term]:
        """Powers and products. If room is short, it goes to the columns that say most alone."""
        bins = np.floor(1.5 * self.numbers(X).clip(-2, 1.9))  # six for each number
        says = {j: _evidence(bins[:, i], y) for j, i in self.place.items()}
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
