"""Other ways to ridge's answers: for many λ or subsets, for awkward tables, and by leverage."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from polylearn._numerics.design import Design
from polylearn._numerics.linear_algebra import (
    NEGLIGIBLE,
    cholesky,
    orthonormal_basis,
    principal_axes,
    well_conditioned,
)
from polylearn._support.arrays import Flags, Indices, Matrix, Vector, blocks

SAFE_SLACK = 0.01  # dividing by a 1 - leverage this large never costs too many digits
ROUNDING = 1e-13  # beside the strongest overlap
# ZᵀZ is built in strips that stop at its diagonal. Narrower ones would cost more than they save.
STRIPS, NARROWEST_STRIP = 8, 12


def needs_shortcut(design: Design, lams: Vector) -> bool:
    """Whether the lessons' formula would be slow here, or lose digits."""
    return len(lams) > 1 or len(design.Z) < design.Z.shape[1] or design.scaling.lopsided


def ridge_shortcut(design: Design, lams: Vector) -> Matrix:
    """The weights, in one row for each λ."""
    scaling, Z, y = design
    if len(Z) < Z.shape[1] and len(lams) == 1 and lams[0] > 0:
        gram = Z @ Z.T + lams[0] * np.eye(len(Z))  # the same weights are Zᵀ (ZZᵀ + λI)⁻¹ y
        if well_conditioned(gram):
            return np.array([np.linalg.solve(gram, y) @ Z])
    if scaling.lopsided:
        return np.array([np.matmul(*with_penalty_rows(design, lam)) for lam in lams])
    return weights_by_blends(Z, y, lams)


def weights_by_blends(Z: Matrix, y: Vector, lams: Vector) -> Matrix:
    """Blends of the columns along Z's principal axes do not overlap, so each is one division."""
    V, s, U = principal_axes(Z)
    weights: Matrix = (y.dot(U) * s / (s * s + lams[:, None])).dot(V.T)
    if lams.tolist() == [0]:  # fitting what rounding left over wins back a digit
        weights += V.dot((y - Z.dot(weights[0])).dot(U) / s)
    return weights


def with_penalty_rows(design: Design, lam: float) -> tuple[Matrix, Vector]:
    """Ridge as least squares with extra rows √λ I, whose columns can be rescaled freely.

    Gives the weights that make each of some perpendicular directions, and y along each.
    """
    U, B = orthonormal_basis(np.vstack([design.Z, lam**0.5 * np.eye(design.Z.shape[1])]))
    return B, design.y @ U[: len(design.y)]


class Smoother(NamedTuple):
    """Perpendicular directions. Each candidate predicts by keeping a share of y along each.

    A row pulls such a fit towards itself by its leverage. Dividing its residual by 1 - leverage
    undoes that pull, which gives leave-one-out from a single fit.
    """

    to_directions: Matrix  # from the scaled terms
    y_along: Vector
    kept: Matrix  # the share that each candidate keeps of each direction
    condition: float

    def leave_one_out(self, Z: Matrix, y: Vector, rows: int) -> Matrix:
        """Each candidate's residuals on some of the ``rows``, or NaN where they lose digits."""
        U = (Z[:, : len(self.to_directions)] @ self.to_directions).T
        slack = 1 - 1 / rows - self.kept @ U**2  # 1 - leverage; the intercept's is 1/n
        # Near leverage 1 the division is nearly 0 / 0, and rounding grows with the condition.
        slack[slack < min(1e-6 * self.condition, SAFE_SLACK)] = np.nan
        return np.asarray((y - self.kept * self.y_along @ U) / slack)


def smoothers(design: Design, sizes: list[int], lams: Vector) -> Iterator[Smoother]:
    """As few as will serve a candidate for each size and λ, in that order."""
    if design.scaling.lopsided:
        for size, lam in product(sizes, lams.tolist()):
            B, y_along = with_penalty_rows(design.first(size), lam)
            yield Smoother(B, y_along, np.ones((1, len(y_along))), np.inf)
        return
    Z, terms = design.Z, max(sizes)
    invertible = 0 < terms < len(Z) and abs(Z.diagonal()).min() > NEGLIGIBLE
    if invertible and len(sizes) > 1 and lams.tolist() == [0]:
        # Z is a triangle, so each degree keeps the first few of the same directions.
        inverse = np.linalg.inv(Z[:terms]).astype(float, copy=False)
        condition = float(np.vdot(Z, Z) * np.vdot(inverse, inverse)) ** 0.5
        if condition < 1 / NEGLIGIBLE:
            kept = (np.arange(terms) < np.array(sizes)[:, None]).astype(float)
            yield Smoother(inverse, design.y[:terms], kept, condition)
            return
    for size in sizes:
        V, s, U = principal_axes(Z[:, :size])
        kept, condition = s**2 / (s**2 + lams[:, None]), s[0] / s[-1] if len(s) else 1
        yield Smoother(V / s, design.y @ U, kept, condition)


class Overlaps:
    """ZᵀZ about the features' means, the ``centre``, added up once for ridge on many subsets of Z.

    ``sparse`` pairs some features with the only rows in which they were not 0. Skipping the other
    rows matters most in the book's page, where NumPy multiplies matrices in plain loops.
    """

    def __init__(self, Z: Matrix, sparse: list[tuple[list[int], Flags]]) -> None:
        self.Z, self.centre, self._sparse = Z, Z.mean(axis=0), sparse
        self._axes: dict[bytes, tuple[Matrix, Vector]] = {}

    @cached_property
    def matrix(self) -> Matrix:
        count, sparse = self.Z.shape[1], [t for features, _ in self._sparse for t in features]
        dense = sorted(set(range(count)) - set(sparse))
        order, lower = dense + sparse, np.zeros((count, count))
        for rows in blocks(len(self.Z), count, at_least=1000):
            block, end = self.Z.T[order, rows], 0
            for features, has_them in [(dense, None), *self._sparse]:
                first, end = end, end + len(features)
                part = block if has_them is None else block[:end, has_them[rows]]
                width = max(len(features) // STRIPS, NARROWEST_STRIP)
                for start in range(first, end, width):
                    strip = slice(start, min(start + width, end))
                    lower[strip, : strip.stop] += part[strip] @ part[: strip.stop].T
        whole, back = np.where(np.tri(count, dtype=bool), lower, lower.T), np.argsort(order)
        return np.asarray(whole[back][:, back] - len(self.Z) * np.outer(self.centre, self.centre))

    def pulls(self, y: Vector) -> Vector:
        """Zᵀy."""
        return np.asarray((y - y.mean()) @ self.Z)

    def condensed(self, used: Indices, y: Vector) -> tuple[Matrix, Vector]:
        """A square Z and a short y with the same sums of products, and so the same weights."""
        square, pulls = self.matrix[np.ix_(used, used)], self.pulls(y)[used]
        # A category's indicators add up to 1, which the factorisation would not survive.
        square += ROUNDING * (square.trace() + len(y)) * np.eye(len(used))
        R = cholesky(np.block([[square, pulls[:, None]], [pulls, 2 * y @ y + 1]]))
        return R[:-1, :-1], R[:-1, -1]

    def ridge_grid(self, used: Indices, pulls: Vector, lams: Vector) -> Matrix:
        """A column of weights for each λ, given Zᵀy. Along each axis of Z, each is a division."""
        if used.tobytes() not in self._axes:
            self._axes[used.tobytes()] = self._principal_axes(used)
        axes, strengths = self._axes[used.tobytes()]
        return np.asarray(axes @ ((pulls[used] @ axes)[:, None] / (strengths[:, None] + lams)))

    def _principal_axes(self, used: Indices) -> tuple[Matrix, Vector]:
        if len(used) <= len(self.Z):
            return _strong_axes(self.matrix[np.ix_(used, used)])
        Z = self.Z[:, used] - self.centre[used]
        axes, strengths = _strong_axes(Z @ Z.T)  # the smaller matrix has the same strengths
        return Z.T @ axes / np.sqrt(strengths), strengths


def _strong_axes(square: Matrix) -> tuple[Matrix, Vector]:
    strengths, axes = np.linalg.eigh(square)
    strong = strengths > ROUNDING * strengths.max(initial=0)
    return axes[:, strong], strengths[strong]
