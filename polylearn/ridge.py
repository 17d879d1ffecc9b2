"""Ridge regression: least squares with a price on the squares of the weights (lesson 5)."""

import numpy as np

from polylearn._numerics.design import Design
from polylearn._numerics.linear_algebra import principal_axes, well_conditioned
from polylearn._numerics.ridge_shortcuts import needs_shortcut, ridge_shortcut, weights_by_blends
from polylearn._support.arrays import Matrix, Vector
from polylearn.model import Penalised


def ridge_weights(Z: Matrix, y: Vector, lam: float) -> Vector:
    """The w that minimises SSE + lam * sum(w**2), for standardised Z and centred y.

    Centred means that the mean has been subtracted. With a single feature z the answer is
    z @ y / (z @ z + lam). With several, it solves (ZᵀZ + lam·I) w = Zᵀy.
    """
    overlaps = Z.T @ Z + lam * np.eye(Z.shape[1])  # adds lam to each feature's own z @ z
    if well_conditioned(overlaps):  # no features are near twins, or lam tells them apart
        return np.asarray(np.linalg.solve(overlaps, Z.T @ y), dtype=float)
    # Here `solve` would lose digits to rounding. The blends of the lesson's "Going deeper" do not.
    return np.ravel(weights_by_blends(Z, y, np.array([lam])))  # its one row, as a 1-D array


# The rest of this file connects the above to `fit`. You can stop reading here.


class Ridge(Penalised):
    """Minimise SSE + ``lam`` × Σ w² over the terms up to ``degree``. The intercept goes free.

    With ``standardize=True`` the penalty falls on z-scored terms, so the units of the columns
    do not matter. With ``False`` it falls on the raw coefficients.
    """

    _searched_together = ("degree", "lam")

    @staticmethod
    def _solve(design: Design, lams: Vector) -> Matrix:
        if needs_shortcut(design, lams):  # for many values of lam at once, or an awkward table
            return ridge_shortcut(design, lams)
        return np.array([ridge_weights(design.Z, design.y, lams[0])])

    @staticmethod
    def _useful_lams(design: Design) -> tuple[float, float]:
        z_dot_z = principal_axes(design.Z)[1] ** 2
        return (100 * z_dot_z.max(), z_dot_z.min() / 100) if len(z_dot_z) else (1.0, 1e-3)
