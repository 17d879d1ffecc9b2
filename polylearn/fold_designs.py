"""The design of each fold's training rows, without reading every row again for every fold."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from polylearn.arrays import BLOCK_SIZE, Indices, Matrix, Vector
from polylearn.design import (
    Design,
    condense,
    make_design,
    means_and_rest,
    read_design,
    rough_scaling,
)
from polylearn.linear_algebra import column_lengths
from polylearn.progress import progress
from polylearn.scaling import ROUNDING, Scaling
from polylearn.terms import count_terms, multiply_out


def fold_designs(
    X: Matrix, y: Vector, folds: list[Indices], degree: int, standardize: bool
) -> Iterator[Design]:
    """For each fold, what ``make_design`` gives on the rows outside it."""

    def afresh(fold: Indices) -> Design:
        return make_design(np.delete(X, fold, axis=0), np.delete(y, fold), degree, standardize)

    width = count_terms(X.shape[1], degree) + 2
    if len(y) < 20 * width or (degree > 1 and len(y) * width < BLOCK_SIZE / 4):
        yield from map(afresh, folds)
        return

    rough = rough_scaling(X, y, degree, standardize)
    parts = [condense(X[fold], y[fold], rough) for fold in progress(folds, "Reading the folds")]
    noise = ROUNDING * np.abs(np.append(rough.term_centre, rough.y_centre))
    for fold, R in zip(folds, _all_but_each(parts, np.zeros((width, width))), strict=True):
        rows = len(y) - len(fold)
        means, centred = means_and_rest(R, rows)
        spreads = column_lengths(centred) / rows**0.5
        if (np.abs(means) > spreads / 2 + noise).any():
            yield afresh(fold)  # these rows lie too far from the shared centres to keep digits
        elif standardize and degree > 1:
            yield read_design(*_rescored(R, rough, means, spreads), rows, standardize)
        else:
            yield read_design(R, rough, rows, standardize)


def _all_but_each(parts: list[Matrix], outside: Matrix) -> Iterator[Matrix]:
    """For each part, all the other parts condensed together. Each half shares the other half."""
    if len(parts) == 1:
        yield outside
        return
    left, right = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    yield from _all_but_each(left, np.linalg.qr(np.vstack([outside, *right]), mode="r"))
    yield from _all_but_each(right, np.linalg.qr(np.vstack([outside, *left]), mode="r"))


def _rescored(R: Matrix, rough: Scaling, means: Vector, spreads: Vector) -> tuple[Matrix, Scaling]:
    """The same table, had the columns been z-scored on its own rows before multiplying them."""
    columns, terms = len(rough.centre), len(rough.term_centre)
    varies = np.isfinite(rough.scale)
    shift = (rough.term_centre + means[:-1])[:columns]
    stretch = np.where(varies, spreads[:columns], np.inf)
    uncentred = R[:, :-1] + np.outer(R[:, 0], np.append(0, rough.term_centre))
    # Each new term is a polynomial in the old z-scores, so a combination of the old terms.
    table = uncentred @ multiply_out(np.eye(terms + 1), rough.degree, shift, stretch)
    scaling = replace(
        rough,
        centre=rough.centre + np.where(varies, rough.scale, 0) * shift,
        scale=rough.scale * stretch,
        term_centre=np.zeros(terms),
    )
    return np.column_stack([table, R[:, -1]]), scaling
