"""From training rows to the small problem that every model solves: make ‖y - Zw‖² small."""

from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np

from polylearn._numerics.condensing import condense, means_and_rest
from polylearn._numerics.distinct import ROUNDING
from polylearn._numerics.linear_algebra import column_lengths
from polylearn._numerics.scaling import Basis, Scaling, centre_and_scale
from polylearn._support.arrays import Matrix, Vector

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
