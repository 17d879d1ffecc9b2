"""Least squares: the polynomial with the smallest residual sum of squares."""

from typing import Any

import numpy as np

from polylearn.arrays import Matrix, Vector
from polylearn.checks import whole_number
from polylearn.design import Scaling, make_design
from polylearn.errors import warn
from polylearn.model import Model


class LeastSquares(Model):
    """Minimise the RSS over all products of the columns up to ``degree``."""

    def __init__(self, degree: int = 1, **unknown: Any) -> None:
        self.degree = degree
        self.set_params(**unknown)

    def _learn(self, X: Matrix, y: Vector) -> tuple[Scaling, Vector]:
        design = make_design(X, y, whole_number(self.degree, "degree"), standardize=True)
        weights, _, rank, _ = np.linalg.lstsq(design.A, design.b, rcond=1e-12)
        if rank < len(weights):
            warn("Least squares has no unique answer here; this is the one of least norm.")
        return design.scaling, weights
