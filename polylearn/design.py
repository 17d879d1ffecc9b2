"""Condense any number of rows into the small problem that every model solves.

The table [1, terms, y] is replaced by a triangle R with the same sums of squares and products.
From R come the means and spreads, and a matrix A and vector b whose ‖b - Aw‖² is the RSS.
"""

from dataclasses import dataclass
from math import copysign

import numpy as np

from polylearn.arrays import Matrix, Vector, blocks
from polylearn.linear_algebra import cholesky, column_lengths, triangle, well_conditioned
from polylearn.progress import progress
from polylearn.scaling import ROUNDING, Scaling, centre_and_scale
from polylearn.terms import count_terms, products

FEW_NUMBERS = 20_000  # a table this small is quick to condense, whatever the method
SAMPLE_ROWS = 500  # enough to find a centre roughly
LOPSIDED = 1e4  # the ratio of spreads beyond which unscaled terms need extra care
FLAT_PRODUCT = 1e-10  # a product of z-scores that varies less than this is a constant


@dataclass(frozen=True, eq=False)
class Design:
    """The training rows, condensed: weights w on the scaled terms have RSS ‖b - Aw‖²."""

    scaling: Scaling
    A: Matrix
    b: Vector
    rows: int
    lopsided: bool  # whether some columns are so long that their rounding drowns the others

    def first(self, terms: int) -> "Design":
        """The same problem with only the first terms, which is that of a lower degree."""
        return Design(self.scaling, self.A[:, :terms], self.b, self.rows, self.lopsided)


def make_design(X: Matrix, y: Vector, degree: int, standardize: bool) -> Design:
    """Learn the scaling from these rows, and condense them."""
    rough = rough_scaling(X, y, degree, standardize)
    return read_design(condense(X, y, rough), rough, len(y), standardize)


def rough_scaling(X: Matrix, y: Vector, degree: int, standardize: bool) -> Scaling:
    """The columns' z-scores, and centres near enough for sums of squares to keep their digits."""
    columns = X.shape[1]
    terms = count_terms(columns, degree)
    if standardize and degree > 1:
        (centre, scale), term_centre = centre_and_scale(X), np.zeros(terms)
    else:
        if degree > 1 and degree * np.log10(max(X.max(), -X.min(), 1)) > 140:
            raise ValueError(f"Powers of `X` up to {degree} are too large. Use standardize=True.")
        centre, scale = np.zeros(columns), np.ones(columns)
        sample = products(X[:: 1 + len(X) // SAMPLE_ROWS], degree)
        term_centre = sample.sum(axis=0) / len(sample)
    return Scaling(degree, centre, scale, term_centre, np.ones(terms), y.sum() / len(y))


def make_table(X: Matrix, y: Vector, rough: Scaling) -> Matrix:
    """The table [1, terms, y], roughly centred."""
    terms = rough.centred_terms(X)
    table = np.empty_like(terms, shape=(len(X), terms.shape[1] + 2))
    table[:, 0], table[:, 1:-1], table[:, -1] = 1, terms, y - rough.y_centre
    return table


def condense(X: Matrix, y: Vector, rough: Scaling) -> Matrix:
    """A triangle with the table's sums of squares and products; or the table, if it is wide."""
    width = len(rough.term_centre) + 2
    if len(X) < width:
        return make_table(X, y, rough)
    # QR rotates the rows, which changes no sum of squares, until all but a triangle are zero.
    if len(X) * width <= FEW_NUMBERS:
        return triangle(make_table(X, y, rough))

    # Adding up the products directly is several times quicker, where it is safe.
    parts, gram = blocks(len(X), width, at_least=4 * width), np.zeros((width, width))
    for part in progress(parts, "Fitting"):
        table = make_table(X[part], y[part], rough)
        gram += table.T @ table
    if well_conditioned(gram):
        return cholesky(gram)

    R = np.empty((0, width))
    for part in progress(parts, "Fitting"):
        R = triangle(np.vstack([R, make_table(X[part], y[part], rough)]))
    return R


def means_and_rest(R: Matrix, rows: int) -> tuple[Vector, Matrix]:
    """The means of the condensed terms and y, and what is left when they are taken away."""
    ones, rest = R[:, 0], R[:, 1:]
    means = ones.dot(rest) / rows
    # Centring uses up one row. This is the reflection that moves all of the ones into the first.
    length = copysign(rows**0.5, ones[0])
    return means, rest[1:] - ones[1:, None] * ((rest[0] + length * means) / (ones[0] + length))


def read_design(R: Matrix, rough: Scaling, rows: int, standardize: bool) -> Design:
    """Finish the scaling, and pose the problem, from the condensed table."""
    means, centred = means_and_rest(R, rows)
    A, b = centred[:, :-1], centred[:, -1]
    centre, spread = rough.term_centre + means[:-1], column_lengths(A) / rows**0.5
    least = FLAT_PRODUCT if standardize and rough.degree > 1 else ROUNDING * np.abs(centre)
    scale = np.where(spread > least, spread if standardize else 1.0, np.inf)
    y_centre = rough.y_centre + means[-1]
    scaling = Scaling(rough.degree, rough.centre, rough.scale, centre, scale, y_centre)
    varying = [] if standardize else spread[spread > least].tolist()
    lopsided = max(varying, default=0) > LOPSIDED * min(varying, default=0)
    return Design(scaling, A / scale, b, rows, lopsided)
