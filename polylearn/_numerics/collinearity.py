"""Least squares on terms that are nearly collinear, where no penalty steadies the answer.

They may only look so, as high powers do; then other terms make the same polynomials safely. Or
they may be so but for rounding; then the rounding must not be fitted, and the user must be told.
"""

from dataclasses import dataclass, field

import numpy as np

from polylearn._numerics.design import Design, condense, read_design
from polylearn._numerics.linear_algebra import (
    NEGLIGIBLE,
    column_lengths,
    principal_axes,
    unit_columns,
)
from polylearn._numerics.scaling import Scaling, centre_and_scale, multiply_out
from polylearn._support.arrays import Matrix, Vector
from polylearn._support.errors import warn

OWN_SHARE = 1e-4  # a term of which the earlier ones leave less than this is nearly collinear
SAMPLE_ROWS = 50


def count_steady(design: Design) -> int:
    """How many of the first terms are clearly not collinear. ``design.Z`` must be a triangle."""
    Z, scaling = design.Z, design.scaling
    if len(Z) <= Z.shape[1]:
        return 0  # a table this wide was not made a triangle
    lengths = column_lengths(Z)
    weak = np.abs(Z.diagonal()) <= OWN_SHARE * lengths
    # A power that its column has too few values for is left out, and is no cause for concern.
    weak[scaling.basis.columns :] &= lengths[scaling.basis.columns :] > 0
    return int(weak.argmax()) if weak.any() else len(weak)


def steadied(design: Design, X: Matrix, y: Vector) -> Design:
    """The design on which least squares is safe to solve. Warns if its answer is not unique."""
    basis = design.scaling.basis
    if count_steady(design) == len(basis):
        return design
    floor = _rounding_floor(design, X)
    usable, rank = int(basis.usable(X).sum()), _rank(design, floor)
    if basis.degree > 1 and usable < len(y):
        newton = newton_design(design.scaling, X, y)
        if (its_rank := _rank(newton, floor)) == usable or its_rank > rank:
            design, rank = newton, its_rank

    cause = ""
    if len(y) <= len(basis):
        cause = f"{len(y)} row(s) cannot settle {len(basis) + 1} coefficients"
    elif not design.Z[:, : basis.columns].any(axis=0).all():
        cause = "a column is constant"
    elif rank < usable:
        cause = "some terms are collinear: one is a copy or a combination of others, up to rounding"
    if cause:
        warn(
            f"Least squares has no unique answer, because {cause}. This is one of many that fit "
            "equally well. Use fewer terms, or Ridge with standardized columns and `lam` above 0."
        )
    if floor > NEGLIGIBLE:
        scaled, lengths = unit_columns(design.Z)
        V, s, U = principal_axes(scaled)
        return design._replace(Z=(U * s)[:, :rank] @ V[:, :rank].T * lengths * design.Z.any(axis=0))
    return design


def _rank(design: Design, floor: float) -> int:
    return int(np.count_nonzero(principal_axes(unit_columns(design.Z)[0])[1] > floor))


def _rounding_floor(design: Design, X: Matrix) -> float:
    """How weak an axis must be to count as missing: more so if the columns' rounding made one."""
    basis, sample = design.scaling.basis, X[:: 1 + len(X) // SAMPLE_ROWS]
    was_single = [_was_float32(column) for column in sample.T]
    centre, spread = centre_and_scale(X)
    rounding = np.where(was_single, 2.0**-23, 2.0**-52) * (1 + np.abs(centre) / spread)
    V, s, _ = principal_axes(unit_columns(design.Z[:, : basis.columns])[0])
    blur = 2 * column_lengths(V * rounding[:, None])
    return float(np.max(basis.degree**2 * blur, where=s < blur, initial=0))


@np.errstate(over="ignore")
def _was_float32(values: Vector) -> bool:
    """Whether these are float32 values, or a printout of them. Shorter ones are taken as exact."""
    single = values.astype(np.float32)
    fits = (single == values) | (single.astype(str).astype(float) == values)
    is_long = (float(f"{value:.6g}") != value and value % 1 for value in values)
    return bool(fits.all()) and any(is_long)


@dataclass(frozen=True, eq=False)
class NewtonScaling(Scaling):
    """Each k-th factor of a column is (x - centre[k]) / scale[k]. It stands in for ``powers``."""

    powers: Scaling = field(kw_only=True)

    def values(self, X: Matrix) -> Matrix:
        table = np.ones((len(self.basis), len(X)))
        for column, x in enumerate(X.T):
            factors = (x - self.centre[:, column, None]) / self.scale[:, column, None]
            products = np.vstack([np.ones(len(x)), factors.cumprod(axis=0)])
            table *= products[[term.count(column) for term in self.basis.listed]]
        return table.T

    def in_powers(self, weights: Vector) -> tuple[Scaling, Vector]:
        powers = self.powers
        unit = np.where(powers.scale < np.inf, powers.scale, 1)
        roots, sizes = (self.centre - powers.centre) / unit, self.scale / unit  # as z-scores
        slopes = multiply_out(self.polynomial(weights), self.basis, roots, sizes)[1:]
        return powers, slopes * np.where(powers.term_scale < np.inf, powers.term_scale, 0)


def newton_design(powers: Scaling, X: Matrix, y: Vector) -> Design:
    """The same polynomials, in terms that stay far from collinear however the rows are spread.

    In place of x, x², x³ come (x - a), (x - a)(x - b), (x - a)(x - b)(x - c). Each new root is the
    row at which the product so far is largest, so each term is 0 where the earlier ones peak, and
    cannot resemble them. These are Newton's basis and Leja's points.
    """
    basis = powers.basis
    roots, sizes = np.ones((2, basis.degree, basis.columns))
    for column, x in enumerate(X.T):
        product, peak = np.ones(len(x)), np.abs(x - powers.centre[column]).argmax()
        for k in range(basis.degree):
            roots[k, column] = x[peak]
            product *= np.abs(x - x[peak])
            peak = product.argmax()
            sizes[k, column] = product[peak] or 1
            product /= sizes[k, column]
    sizes[:, powers.scale == np.inf] = np.inf  # a constant column still counts as 0
    term_centre, term_scale = np.zeros(len(basis)), np.where(basis.usable(X), 1, np.inf)
    rough = NewtonScaling(basis, roots, sizes, term_centre, term_scale, y.mean(), powers=powers)
    return read_design(condense(X, y, rough), rough, len(y), standardize=True)
