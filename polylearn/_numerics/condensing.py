"""Replace the table [1, terms, y] by a few rows with the same sums of squares and products.

Means, spreads and every model's SSE depend on nothing else, so no answer changes.
"""

from math import copysign

import numpy as np

from polylearn._numerics.linear_algebra import cholesky, triangle, well_conditioned
from polylearn._numerics.scaling import Scaling
from polylearn._support.arrays import Matrix, Vector, blocks
from polylearn._support.progress import progress

FEW_NUMBERS = 20_000  # a table this small is quick to condense, whatever the method


def make_table(X: Matrix, y: Vector, rough: Scaling) -> Matrix:
    """The table [1, terms, y], roughly centred."""
    terms = rough.values(X) - rough.term_centre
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
    if not np.count_nonzero(ones[1:]):  # in a triangle, the first row is all that the means are
        return rest[0] / ones[0], rest[1:]
    means = ones.dot(rest) / rows
    # Centring uses up one row. This is the reflection that moves all of the ones into the first.
    length = copysign(rows**0.5, ones[0])
    return means, rest[1:] - ones[1:, None] * ((rest[0] + length * means) / (ones[0] + length))
