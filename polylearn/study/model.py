"""One recipe, fitted. It takes rows as they come, and carries every encoding with it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from polylearn._support.arrays import Data, Matrix, Vector, blocks
from polylearn.scores import r2
from polylearn.study.fits import Fits
from polylearn.study.inputs import Inputs
from polylearn.study.recipe import Recipe
from polylearn.study.terms import Factor, Term


class StudyModel:
    """``intercept_`` and ``coef_`` give it as a polynomial, for rows inside the training range.

    They are in the units of your data, and describe the log of the target if ``recipe`` says so.
    """

    def __init__(self, recipe: Recipe, inputs: Inputs, X: Matrix, y: Vector) -> None:
        self.recipe, self.inputs = recipe, inputs
        self.degree, self.lam = recipe.shape.degree, recipe.lam
        self.fits = Fits([recipe], np.asfortranarray(X), y, inputs.is_category)

    def predict(self, X: Data) -> Vector:
        """The prediction for each row. Columns that have names are matched by name."""
        return self.at(self.inputs.read(self.inputs.open(X, logged_already=True)))

    def at(self, X: Matrix) -> Vector:
        """The predictions for rows that ``inputs`` has already read."""
        pieces = blocks(len(X), len(self.fits.centre), at_least=4096)
        return np.concatenate([self.fits.predict(X[rows])[:, 0] for rows in pieces])

    def score(self, X: Data, y: Data) -> float:
        """The R² of the predictions for these rows."""
        return r2(y, self.predict(X))

    @property
    def weights_(self) -> Vector:
        """The coefficients of the scaled terms, which the penalty sees."""
        return self.fits.fits[0].weights[:, 0].copy()

    @property
    def intercept_(self) -> float:
        return self.polynomial[()]

    @property
    def coef_(self) -> Vector:
        return np.array([value for term, value in self.polynomial.items() if term])

    def term_names(self, names: Sequence[str] | None = None) -> list[str]:
        """A name for each entry of ``coef_``, such as ``log(area) town=North``."""
        names = [each.name for each in self.inputs.each] if names is None else names
        if isinstance(names, str) or len(names) != len(self.inputs.each):
            raise ValueError(f"`names` must list one name for each of the {len(self.inputs.each)}.")

        def name(column: int, power: int, category: float | None) -> str:
            said = names[column]
            if not power:
                levels = self.inputs.each[column].levels
                return f"{said}={'(gap)' if category is None else levels[int(category)]}"
            if (shift := self.log_shift(column)) is not None:
                said = f"log({said} + {shift:.6g})" if shift else f"log({said})"
            return said if power == 1 else f"{said}^{power}"

        return [" ".join(name(*factor) for factor in term) for term in self.polynomial if term]

    def coefficients(self, names: Sequence[str] | None = None) -> dict[str, float]:
        """``coef_`` as a dictionary, keyed by ``term_names``."""
        return dict(zip(self.term_names(names), self.coef_.tolist(), strict=True))

    def log_shift(self, column: int) -> float | None:
        """What is added to a column of numbers before its log is taken. None if none is."""
        numbers, place = self.fits.terms.numbers, self.fits.terms.place[column]
        is_logged = numbers.logged[place]
        return float(numbers.log.shift[numbers.logged[:place].sum()]) if is_logged else None

    @cached_property
    def polynomial(self) -> dict[Term, float]:
        """Each term's coefficient, with the scaling multiplied out. The intercept's term is ()."""
        terms, [fit] = self.fits.terms, self.fits.fits
        weights, centre = self.weights_, self.fits.centre[fit.used]
        found: dict[Term, float] = defaultdict(float)
        found[()] = fit.intercept - weights @ centre + np.log(fit.stretch).item()

        def parts(factor: Factor) -> list[tuple[Term, float]]:
            if not factor.power:
                return [((factor,), 1.0)]
            values = terms.numbers.polynomial(terms.place[factor.column], factor.power)
            values = np.append(values, np.zeros(factor.power + 1 - len(values)))
            return [((Factor(factor.column, p),) * (p > 0), v) for p, v in enumerate(values)]

        for t, weight in zip(fit.used, weights, strict=True):
            for pieces in product(*map(parts, terms.listed[t])):
                term = tuple(factor for piece, _ in pieces for factor in piece)
                found[term] += weight / terms.scale[t] * prod(value for _, value in pieces)
        for column, offsets in fit.offsets.items():
            found |= {(Factor(column, 0, c),): offsets[c] for c in np.flatnonzero(offsets).tolist()}
        return {term: float(value) for term, value in found.items()}

    def __repr__(self) -> str:
        return f"Model: {self.recipe}"
