"""From training rows to the small problem that every model solves: make ‖y - Zw‖² small.

The table [1, terms, y] is condensed into a few rows with the same sums of squares and products.
Means, spreads and every model's SSE depend on nothing else, so no answer changes.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import copysign
from typing import NamedTuple, TypeAlias

import numpy as np

from polylearn._numerics.linear_algebra import (
    cholesky,
    column_lengths,
    orthonormal_basis,
    positive,
    triangle,
    well_conditioned,
)
from polylearn._numerics.scaling import (
    ROUNDING,
    Basis,
    Scaling,
    centre_and_scale,
    folds_that_lose_values,
    multiply_out,
)
from polylearn._support.arrays import Indices, Matrix, Vector, blocks
from polylearn._support.folding import Folds, rows_by_label, without
from polylearn._support.progress import progress

FEW_NUMBERS = 20_000  # a table this small is quick to condense, whatever the method
MOST_TAKEN = 0.99  # subtracting more than this share of a sum of squares would cost digits
SAMPLE_ROWS = 500  # enough to find a centre roughly
LOPSIDED = 1e4  # the ratio of spreads beyond which unscaled terms need extra care
FLAT_PRODUCT = 1e-10  # a product of z-scores that varies less than this is a constant

Centred: TypeAlias = tuple[Scaling, Matrix, Vector]  # with the terms and y, less their means


class Design(NamedTuple):
    """The centred, scaled terms ``Z`` and the centred target ``y``.

    Their rows are condensed: there may be far fewer than in X, but any w has the same SSE.
    """

    scaling: Scaling
    Z: Matrix
    y: Vector

    def first(self, terms: int) -> "Design":
        """The same problem with only the first terms, which is that of a lower degree."""
        return Design(self.scaling, self.Z[:, :terms], self.y)


def make_design(X: Matrix, y: Vector, basis: Basis, standardize: bool) -> Design:
    """Learn the scaling from these rows, and condense them."""
    rough = rough_scaling(X, y, basis, standardize)
    return read_design(condense(X, y, rough), rough, len(y), standardize)


def centre_terms(X: Matrix, y: Vector, basis: Basis, standardize: bool) -> Centred:
    """The same, but for the last step: dividing each term by its scale."""
    rough = rough_scaling(X, y, basis, standardize)
    return _centred(condense(X, y, rough), rough, len(y), standardize)


def rough_scaling(X: Matrix, y: Vector, basis: Basis, standardize: bool) -> Scaling:
    """The columns' z-scores, and centres near enough for sums of squares to keep their digits."""
    degree = basis.degree
    if standardize and degree > 1:
        (centre, scale), term_centre = centre_and_scale(X), np.zeros(len(basis))
    else:
        if degree > 1 and degree * np.log10(max(X.max(), -X.min(), 1)) > 140:
            raise ValueError(f"Powers of `X` up to {degree} are too large. Use standardize=True.")
        centre, scale = np.zeros(basis.columns), np.ones(basis.columns)
        sample = basis.values(X[:: 1 + len(X) // SAMPLE_ROWS])
        term_centre = sample.sum(axis=0) / len(sample)
    term_scale = np.where(basis.usable(X), 1, np.inf)
    return Scaling(basis, centre, scale, term_centre, term_scale, y.sum() / len(y))


def read_design(R: Matrix, rough: Scaling, rows: int, standardize: bool) -> Design:
    """Finish the scaling, and pose the problem, from the condensed table."""
    scaling, values, y = _centred(R, rough, rows, standardize)
    return Design(scaling, values / scaling.term_scale, y)


def _centred(R: Matrix, rough: Scaling, rows: int, standardize: bool) -> Centred:
    means, centred = means_and_rest(R, rows)
    Z, y = centred[:, :-1], centred[:, -1]
    centre, spread = rough.term_centre + means[:-1], column_lengths(Z) / rows**0.5
    least = FLAT_PRODUCT if standardize and rough.basis.degree > 1 else ROUNDING * np.abs(centre)
    varies = spread / rough.term_scale > least
    scale = np.where(varies, spread if standardize else 1.0, np.inf)
    varying = [] if standardize else spread[varies].tolist()
    lopsided = max(varying, default=0) > LOPSIDED * min(varying, default=0)
    y_centre = rough.y_centre + means[-1]
    new = replace(rough, term_centre=centre, term_scale=scale, y_centre=y_centre, lopsided=lopsided)
    return new, Z, y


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


def fold_designs(
    X: Matrix, y: Vector, folds: Folds, basis: Basis, standardize: bool, triangles: bool
) -> Iterator[tuple[Indices, Design]]:
    """Each fold's rows, and what ``make_design`` gives without them, but reading each row once.

    Unless ``triangles`` are asked for, the condensed rows may be any with the right products.
    """
    held, degree, width = rows_by_label(folds.labels), basis.degree, len(basis) + 2
    if len(y) < 5 * width or (degree > 1 and len(y) * width < FEW_NUMBERS):
        for fold in held:
            yield fold, make_design(*without(fold, X, y), basis, standardize)
        return

    # Along perpendicular directions, the sums of squares and products of all the rows are I.
    # Those of the training rows are what is left when the fold's are subtracted.
    rough = rough_scaling(X, y, basis, standardize)
    whole = condense(X, y, rough)
    U, to_directions = orthonormal_basis(whole)
    from_directions, identity = U.T @ whole, np.eye(U.shape[1])
    losing = folds_that_lose_values(X, folds.labels, degree)
    for fold, loses_values in zip(held, losing, strict=True):
        read = condense if len(fold) * width > FEW_NUMBERS else make_table
        inside = read(X[fold], y[fold], rough) @ to_directions
        taken = inside.T @ inside
        if loses_values or not positive(MOST_TAKEN * identity - taken):
            yield fold, make_design(*without(fold, X, y), basis, standardize)
            continue
        R, scaling, rows = cholesky(identity - taken) @ from_directions, rough, len(y) - len(fold)
        if standardize and degree > 1:
            R, scaling = _rescored(R, rough, rows)
        yield fold, read_design(triangle(R) if triangles else R, scaling, rows, standardize)


def _rescored(R: Matrix, rough: Scaling, rows: int) -> tuple[Matrix, Scaling]:
    """The same table, had the columns been z-scored on its own rows before multiplying them."""
    shift, centred = means_and_rest(R[:, : 1 + len(rough.centre)], rows)
    varies = np.isfinite(rough.scale)
    stretch = np.where(varies, column_lengths(centred) / rows**0.5, np.inf)
    # Each new term is a polynomial in the old z-scores, so a combination of the old terms.
    table = R[:, :-1] @ multiply_out(np.eye(R.shape[1] - 1), rough.basis, shift, stretch)
    centre = rough.centre + np.where(varies, rough.scale, 0) * shift
    scaling = replace(rough, centre=centre, scale=rough.scale * stretch)
    return np.column_stack([table, R[:, -1]]), scaling
