"""Leave-one-out from a single fit, for least squares and for ridge on unscaled terms.

Both predict by keeping a share of y in each of some perpendicular directions. A row pulls the
fit towards itself by its leverage, and dividing its residual by 1 - leverage undoes that pull.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from polylearn._numerics.design import Design
from polylearn._numerics.linear_algebra import NEGLIGIBLE, principal_axes
from polylearn._numerics.ridge_shortcuts import with_penalty_rows
from polylearn._support.arrays import Matrix, Vector

SAFE_SLACK = 0.01  # dividing by a 1 - leverage this large never costs too many digits


class Smoother(NamedTuple):
    """Directions that several candidates have in common."""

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
