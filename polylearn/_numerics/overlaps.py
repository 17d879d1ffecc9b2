"""Ridge on many subsets of one table's features, from overlaps ZᵀZ that are added up once."""

from functools import cached_property

import numpy as np

from polylearn._numerics.linear_algebra import cholesky
from polylearn._support.arrays import Flags, Indices, Matrix, Vector, blocks

ROUNDING = 1e-13  # beside the strongest overlap
# ZᵀZ is built in strips that stop at its diagonal. Narrower ones would cost more than they save.
STRIPS, NARROWEST_STRIP = 8, 12


class Overlaps:
    """Those of the features Z, once their means, the ``centre``, are taken off.

    ``sparse`` pairs some features with the only rows in which they were not 0. Skipping the other
    rows matters most in the book's page, where NumPy multiplies matrices in plain loops.
    """

    def __init__(self, Z: Matrix, sparse: list[tuple[list[int], Flags]]) -> None:
        self.Z, self.centre, self._sparse = Z, Z.mean(axis=0), sparse
        self._axes: dict[bytes, tuple[Matrix, Vector]] = {}

    @cached_property
    def matrix(self) -> Matrix:
        """ZᵀZ."""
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
        weights: Matrix = axes @ ((pulls[used] @ axes)[:, None] / (strengths[:, None] + lams))
        return weights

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
