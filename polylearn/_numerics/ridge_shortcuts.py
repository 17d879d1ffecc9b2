"""Other ways to ridge's weights: for many λ, and for collinear, wide or lopsided tables."""

import numpy as np

from polylearn._numerics.design import Design
from polylearn._numerics.linear_algebra import orthonormal_basis, principal_axes, well_conditioned
from polylearn._support.arrays import Matrix, Vector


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
