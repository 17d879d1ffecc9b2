"""How a model sees its inputs: z-score the columns, multiply them into terms, z-score those."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from polylearn._support.arrays import Flags, Indices, Matrix, Vector, blocks

ROUNDING = 1e-15  # a difference this small, beside the values themselves, is only rounding
SLIVER = 1e-6  # of the column's range: timestamps a rounding apart may still be all that varies
FIRST_LOOK = 100  # rows
NEAR_ZERO = 100  # columns within this many spreads of 0 lose few digits if they are not centred

Basis: TypeAlias = Any  # a polylearn.terms.Terms, which this lower layer may not import


@dataclass(frozen=True, eq=False)
class Scaling:
    """The centres and spreads learned from the training rows.

    Whatever was constant or unusable there has an infinite scale, so it counts as 0 from then on.
    """

    basis: Basis
    centre: Vector
    scale: Vector
    term_centre: Vector
    term_scale: Vector
    y_centre: float
    lopsided: bool = False  # whether some terms vary so much that their rounding drowns the others

    def values(self, X: Matrix) -> Matrix:
        """The terms of each row, before they are z-scored."""
        # At degree 1 the terms are the columns, and z-scoring them once is enough.
        columns = (X - self.centre) / self.scale if self.basis.degree > 1 else X
        return np.asarray(self.basis.values(columns))

    def terms(self, X: Matrix) -> Matrix:
        """The scaled terms Z, which the weights multiply."""
        return (self.values(X) - self.term_centre) / self.term_scale

    @np.errstate(over="ignore", invalid="ignore")  # the model looks at the result, and explains
    def predict(self, X: Matrix, weights: Matrix) -> Matrix:
        """Predictions from one vector of weights, or from each row of a table of them."""
        slopes = weights / self.term_scale
        parts = blocks(len(X), len(self.term_scale))
        is_long_and_straight = len(parts) > 1 and self.basis.degree == 1
        if is_long_and_straight and (np.abs(self.term_centre) < NEAR_ZERO * self.term_scale).all():
            # One product is twice as quick, and importance predicts hundreds of times.
            return np.asarray(slopes @ X.T + (self.y_centre - slopes @ self.term_centre[:, None]))
        predicted = np.empty((*weights.shape[:-1], len(X)))
        for part in parts:
            predicted[..., part] = slopes @ (self.values(X[part]) - self.term_centre).T
        return predicted + self.y_centre

    def in_powers(self, weights: Vector) -> tuple["Scaling", Vector]:
        """The same curve as scaled powers and their weights, which is how people read it."""
        return self, np.where(self.term_scale < np.inf, weights, 0.0)

    def polynomial(self, weights: Matrix) -> Matrix:
        """The intercept, then the coefficient of each of ``values``, for each column of weights."""
        slopes = (weights.T / self.term_scale).T
        return np.concatenate([[self.y_centre - self.term_centre @ slopes], slopes])

    @np.errstate(over="raise")
    def in_user_units(self, weights: Matrix) -> Matrix:
        """The same, for the terms of the unscaled columns."""
        try:
            if self.basis.degree <= 1:
                return self.polynomial(weights)
            return multiply_out(self.polynomial(weights), self.basis, self.centre, self.scale)
        except FloatingPointError:
            raise ValueError("Coefficients are too large in these units. Use `weights_`.") from None


def centre_and_scale(X: Matrix) -> tuple[Vector, Vector]:
    """Each column's mean and standard deviation, found without copying a large X."""
    parts = blocks(*X.shape)
    # Measuring from the first row makes the mean of a constant column exact.
    centre = X[0] + sum((X[part] - X[0]).sum(axis=0) for part in parts) / len(X)
    squares = sum(np.square(X[part] - centre).sum(axis=0) for part in parts)
    spread = np.sqrt(squares / len(X))
    return centre, np.where(spread > ROUNDING * np.abs(centre), spread, np.inf)


def multiply_out(coefficients: Matrix, basis: Basis, centre: Matrix, scale: Matrix) -> Matrix:
    """Rewrite a polynomial in factors (x - centre) / scale as one in x. The intercept is first.

    Given a row for each degree, ``centre`` and ``scale`` differ from one factor to the next.
    """
    shape = basis.degree, basis.columns
    # expansions[k, m] has, for each column, the coefficient of x ** m in its first k factors.
    expansions = np.zeros((basis.degree + 1, basis.degree + 1, basis.columns))
    expansions[0, 0] = 1
    factors = zip(np.broadcast_to(centre, shape), np.broadcast_to(scale, shape), strict=True)
    for k, (shift, stretch) in enumerate(factors):
        expansions[k + 1] = -shift * expansions[k]
        expansions[k + 1, 1:] += expansions[k, :-1]
        expansions[k + 1] /= stretch

    position = {term: i for i, term in enumerate([(), *basis.listed])}
    result = coefficients.copy()
    for column in range(basis.columns):
        # The lowest degree comes first, so each term is read before it is added to.
        for term in [term for term in basis.listed if column in term]:
            power, start = term.count(column), term.index(column)
            expansion = expansions[power, :, column]
            for lost in range(1, power + 1):
                lower = term[:start] + term[start + lost :]
                result[position[lower]] += expansion[power - lost] * result[position[term]]
            result[position[term]] *= expansion[power]
    return result


def distinct_rows(column: Vector, most: int) -> Indices:
    """Rows that all have different values: ``most`` of them, or as many as there are."""
    for values in (column[:FIRST_LOOK], column):
        order = values.argsort()
        rising = values[order]
        rounding = np.minimum(ROUNDING * np.abs(rising[1:]), SLIVER * (rising[-1] - rising[0]))
        rows: Indices = order[np.concatenate([[True], rising[1:] - rising[:-1] > rounding])]
        if len(rows) >= most:
            break
    return rows[:most]


def folds_that_lose_values(X: Matrix, labels: Indices, degree: int) -> Flags:
    """For each fold, whether without it some column has too few values for a power that it had."""
    losing = np.zeros(labels.max() + 1, dtype=bool)
    for column in X.T if degree > 1 else []:
        examples = distinct_rows(column, degree + 1)
        # Only a fold that holds one of the examples can make a difference.
        for fold in set(labels[examples].tolist()):
            losing[fold] |= len(distinct_rows(column[labels != fold], degree + 1)) < len(examples)
    return losing
