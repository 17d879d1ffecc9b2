"""Ordinary least squares: the best member of a hypothesis space (lesson 2)."""

import numpy as np

from polylearn._numerics.design import Design
from polylearn._numerics.linear_algebra import well_conditioned
from polylearn._numerics.ridge_shortcuts import needs_shortcut, ridge_shortcut, weights_by_blends
from polylearn._support.arrays import Matrix, Vector
from polylearn.model import Solved


def least_squares_weights(Z: Matrix, y: Vector) -> Vector:
    """The w that minimises SSE, the sum of (y - Z @ w)**2.

    Z has a column for each term. Every column, and y, has had its mean subtracted, which takes
    the place of the column of ones.
    """
    overlaps = Z.T @ Z
    if well_conditioned(overlaps):
        w = np.linalg.solve(overlaps, Z.T @ y)
        # The residuals should have nothing left to fit. Fitting them anyway undoes some rounding.
        return w + np.linalg.solve(overlaps, Z.T @ (y - Z @ w))
    # Some terms are so alike that `solve` would lose digits. This slower route does not.
    return np.ravel(weights_by_blends(Z, y, lams=np.zeros(1)))


# The rest of this file connects the above to `fit`. You can stop reading here.


class LeastSquares(Solved):
    """Minimise the SSE over all products of the columns up to ``degree``.

    Degree 0 predicts the mean. Where several answers fit equally well, you get the one with the
    smallest ``weights_``, and a warning that names the cause.
    """

    _searched_together = ("degree",)

    def __init__(self, degree: int = 1) -> None:
        self.degree = degree

    @staticmethod
    def _solve(design: Design, lams: Vector) -> Matrix:
        if needs_shortcut(design, lams):  # least squares is ridge at lam = 0
            return ridge_shortcut(design, lams)
        return np.array([least_squares_weights(design.Z, design.y)])
