"""A model as a weighted sum of named terms, which is only shown if it gives the predictions."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from math import prod

import numpy as np

from polylearn._support.arrays import Data, Matrix, Vector
from polylearn._support.printing import exactly
from polylearn.model import Model
from polylearn.prepare import Prepared
from polylearn.study._columns.inputs import MISSING
from polylearn.study.fits import Fit
from polylearn.study.terms import Factor, Term
from polylearn.terms import Terms

FAITHFUL = 1e-4  # of the predictions' range: a formula that is further off is not the model
DIGITS = range(4, 13)
ROWS_CHECKED = 200
UNFAITHFUL = (
    "No plain polynomial gives this model's predictions: its high powers cancel to more digits "
    "than a number holds, or its curves go on straight at a few far-out values. Use predict or "
    "effect, or move an input such as a year nearer to 0."
)


@dataclass(frozen=True, eq=False)
class Formula:
    """``Z`` has the terms of some rows, and ``predicted`` what the model itself gives for them."""

    names: list[str]
    values: Vector  # the intercept, then a coefficient for each name
    Z: Matrix
    predicted: Vector
    log_target: bool
    shift: float = 0.0
    limits: tuple[float, float] = (-np.inf, np.inf)

    @np.errstate(over="ignore")
    def is_faithful(self) -> bool:
        total = self.values[0] + self.Z @ self.values[1:]
        total = np.exp(total) - self.shift if self.log_target else total
        slack = FAITHFUL * (np.ptp(self.predicted) or np.abs(self.predicted).max())
        return bool(np.abs(total.clip(*self.limits) - self.predicted).max() <= slack)

    def checked(self) -> Vector:
        """The values, if they give the predictions."""
        if not self.is_faithful():
            raise ValueError(UNFAITHFUL)
        return self.values

    def rounded(self) -> "Formula | None":
        """With the fewest digits that stay faithful."""
        for digits in DIGITS:
            values = np.array([float(f"{value:.{digits}g}") for value in self.values])
            if (formula := replace(self, values=values)).is_faithful():
                return formula
        return None

    def __str__(self) -> str:
        total = exactly(self.values[0])
        for name, value in zip(self.names, self.values[1:], strict=True):
            if value:
                total += f" {'−' if value < 0 else '+'} {exactly(abs(value))} × [{name}]"
        total = f"exp({total})" if self.log_target else total
        return f"{total} − {exactly(self.shift)}" if self.shift else total


def sample_of(X: Matrix) -> Matrix:
    """The rows to check a formula on: some from all over the table, and each column's extremes."""
    ends = np.nan_to_num(X).argmin(axis=0), np.nan_to_num(X).argmax(axis=0)
    return X.take(np.unique(np.r_[: len(X) : 1 + len(X) // ROWS_CHECKED, *ends]), axis=0)


def of_prepared(model: Prepared, rows: Data) -> Formula:
    Z = model.transform(rows)
    if isinstance(model.model_, Model):
        Z = Terms(Z.shape[1], model.model_.degree).values(Z)
    values = np.append(model.intercept_ + np.log(model.correction_ or 1), model.coef_)
    return Formula(model.term_names(), values, Z, model.predict(rows), model.log_target)


def of_curves(fit: Fit, X: Matrix) -> Formula:
    """A fit of one recipe, in the table's own units."""
    inputs, numbers, place = fit.terms.inputs, fit.terms.numbers, fit.terms.place
    shifts = dict(zip(numbers.columns[numbers.logged], numbers.log.shift, strict=True))
    unscaled, coefficients = numbers.unscaled(X), _multiplied_out(fit)

    def name(j: int, power: int, category: float | None) -> str:
        said = inputs.each[j].name
        if not power:
            label = MISSING if category is None else inputs.each[j].show(category)
            return f"{said} missing" if label == MISSING else f"{said}={label}"
        if j in shifts:
            said = f"log({said} + {exactly(shifts[j])})" if shifts[j] else f"log({said})"
        return said if power == 1 else f"{said}^{power}"

    names, Z = [], np.ones((len(X), len(coefficients) - 1))
    for column, term in zip(Z.T, filter(None, coefficients), strict=True):
        names.append(" ".join(name(*factor) for factor in term))
        for f in term:
            column *= unscaled[:, place[f.column]] ** f.power if f.power else f.of(X)
    values = np.array([*coefficients.values()])
    return Formula(names, values, Z, fit.predict(X), bool(fit.log), fit.recipe.shift, fit.limits)


def _multiplied_out(fit: Fit) -> dict[Term, float]:
    """The coefficient of each term of plain, unscaled powers. The intercept's term is ()."""
    terms, found = fit.terms, defaultdict[Term, float](float, {(): fit.intercept.item()})

    @cache
    def parts(factor: Factor) -> list[tuple[Term, float]]:
        if not factor.power:
            return [((factor,), 1.0)]
        values = terms.numbers.polynomial(terms.place[factor.column], factor.power)
        return [((Factor(factor.column, p),) if p else (), v) for p, v in enumerate(values)]

    for t, weight in zip(fit.used, fit.weights[:, 0], strict=True):
        for pieces in product(*map(parts, terms.listed[t])):
            term = tuple(factor for piece, _ in pieces for factor in piece)
            found[term] += weight / terms.scale[t] * prod(value for _, value in pieces)
    for column, offsets in fit.offsets.items():
        found |= {(Factor(column, 0, c),): offsets[c] for c in np.flatnonzero(offsets).tolist()}
    return found
