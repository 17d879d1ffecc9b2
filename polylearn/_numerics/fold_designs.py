"""The design of each fold's training rows, without reading every row again for every fold."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from polylearn._numerics.condensing import FEW_NUMBERS, condense, make_table, means_and_rest
from polylearn._numerics.design import Design, make_design, read_design, rough_scaling
from polylearn._numerics.distinct import folds_that_lose_values
from polylearn._numerics.linear_algebra import (
    cholesky,
    column_lengths,
    orthonormal_basis,
    positive,
    triangle,
)
from polylearn._numerics.scaling import Basis, Scaling, multiply_out
from polylearn._support.arrays import Indices, Matrix, Vector
from polylearn._support.folding import Folds, rows_by_label, without

MOST_TAKEN = 0.99  # subtracting more than this share of a sum of squares would cost digits


def fold_designs(
    X: Matrix, y: Vector, folds: Folds, basis: Basis, standardize: bool, triangles: bool
) -> Iterator[tuple[Indices, Design]]:
    """Each fold's rows, and what ``make_design`` gives on the rows outside it.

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
