"""From training rows to the small problem that every model solves: make ‖y - Zw‖² small."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from polylearn._numerics.condensing import condense, means_and_rest
from polylearn._numerics.distinct import ROUNDING
from polylearn._numerics.linear_algebra import column_lengths
from polylearn._numerics.scaling import Basis, Scaling, centre_and_scale
from polylearn._support.arrays import Matrix, Vector
from polylearn._support.estimator import is_unaltered

SAMPLE_ROWS = 500  # enough to find a centre roughly
LOPSIDED = 1e4  # the ratio of spreads beyond which unscaled terms need extra care
FLAT_PRODUCT = 1e-10  # a product of z-scores that varies less than this is a constant


class Design(NamedTuple):
    """The centred, scaled terms ``Z`` and the centred target ``y``.

    Their rows are condensed: there may be far fewer than ``rows``, but any w has the same SSE.
    """

    scaling: Scaling
    Z: Matrix
    y: Vector
    rows: int
    lopsided: bool  # whether some columns are so long that their rounding drowns the others

    def first(self, terms: int) -> "Design":
        """The same problem with only the first terms, which is that of a lower degree."""
        return Design(self.scaling, self.Z[:, :terms], self.y, self.rows, self.lopsided)


@dataclass
class _Kept:
    """What condensing a search's rows, all of them, last gave."""

    rows: int
    standardize: bool | None = None
    table: tuple[Matrix, Scaling] | None = None


_kept: ContextVar[_Kept | None] = ContextVar("kept", default=None)


@contextmanager
def condensing_once(model: Any, rows: int) -> Iterator[None]:
    """For a search, in which any table of this many rows is the same one.

    Its winner can then be refitted without reading the rows again.
    """
    token = _kept.set(_Kept(rows) if is_unaltered(model) else None)  # others may alter the rows
    try:
        yield
    finally:
        _kept.reset(token)


def make_design(X: Matrix, y: Vector, basis: Basis, standardize: bool) -> Design:
    """Learn the scaling from these rows, and condense them."""
    return read_design(*condensed(X, y, basis, standardize), len(y), standardize)


def condensed(X: Matrix, y: Vector, basis: Basis, standardize: bool) -> tuple[Matrix, Scaling]:
    """The condensed table [1, terms, y], and the rough scaling that it was made with."""
    kept, size = _kept.get(), len(basis)
    if not kept or kept.rows != len(y):
        kept = _Kept(len(y))
    if kept.table and kept.standardize == standardize:
        R, rough = kept.table
        if basis.degree == rough.basis.degree:
            return R, rough
        # A triangle serves lower degrees too, but for 1, at which the columns are not z-scored.
        if 1 < basis.degree < rough.basis.degree and len(R) == R.shape[1]:
            terms = rough.term_centre[:size], rough.term_scale[:size]
            rough = Scaling(basis, rough.centre, rough.scale, *terms, rough.y_centre)
            return np.concatenate([R[:, : size + 1], R[:, -1:]], axis=1), rough
    rough = rough_scaling(X, y, basis, standardize)
    kept.standardize, kept.table = standardize, (condense(X, y, rough), rough)
    return kept.table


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
    means, centred = means_and_rest(R, rows)
    Z, y = centred[:, :-1], centred[:, -1]
    centre, spread = rough.term_centre + means[:-1], column_lengths(Z) / rows**0.5
    least = FLAT_PRODUCT if standardize and rough.basis.degree > 1 else ROUNDING * np.abs(centre)
    varies = spread / rough.term_scale > least
    scale = np.where(varies, spread if standardize else 1.0, np.inf)
    y_centre = rough.y_centre + means[-1]
    scaling = Scaling(rough.basis, rough.centre, rough.scale, centre, scale, y_centre)
    varying = [] if standardize else spread[varies].tolist()
    lopsided = max(varying, default=0) > LOPSIDED * min(varying, default=0)
    return Design(scaling, Z / scale, y, rows, lopsided)
