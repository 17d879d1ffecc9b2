"""A least-squares fit along perpendicular directions, where its standard errors keep their digits.

The way back to the user's units is linear, so it carries standard errors as it does coefficients.
"""

from dataclasses import replace

import numpy as np

from polylearn._numerics.collinearity import steadied
from polylearn._numerics.design import make_design
from polylearn._numerics.linear_algebra import column_lengths, triangle
from polylearn._numerics.scaling import Basis
from polylearn._support.arrays import Matrix, Vector

OWN_SHARE = 1e-7  # as in R: a term of which the earlier ones leave less than this is redundant


class Directions:
    """``Q`` has columns of length 1, the constant first, and ``Q @ weights`` is the fitted curve.

    ``coef`` has the intercept, then a coefficient for each of ``names``: the terms in use.
    """

    def __init__(self, basis: Basis, X: Matrix, y: Vector, names: list[str]) -> None:
        scaling, Z, _ = steadied(make_design(X, y, basis, standardize=True), X, y)
        raw, n = basis.values(X), len(y)
        # A spare power is passed over, and so is the product of two indicators that never meet.
        used = np.isfinite(scaling.term_scale) & raw.any(axis=0)
        used[: basis.columns] = True  # but a constant input is refused
        self.names = [name for name, is_used in zip(names, used, strict=True) if is_used]
        if n <= len(self.names) + 1:
            raise ValueError(
                f"{n} rows leave no degrees of freedom for {len(self.names) + 1} "
                "coefficients. Use fewer terms, or more rows."
            )
        R = triangle(Z[:, used])
        redundant = np.abs(R.diagonal()) <= OWN_SHARE * column_lengths(R)
        if redundant.any():
            raise ValueError(
                f"{self.names[redundant.argmax()]!r} is constant, or a combination of the "
                "terms before it, so its coefficient could be anything. Leave out an input or, "
                "if this term involves a flag, the rows in which that value is missing."
            )
        blends = np.zeros((len(basis), 1 + len(R)))  # the weights that make each direction
        blends[used, 1:] = np.linalg.inv(R)
        self.Q = scaling.terms(X) @ blends
        self._back = replace(scaling, y_centre=0).in_user_units(blends)[np.append(True, used)]
        self.Q[:, 0] = self._back[0, 0] = n**-0.5  # the constant

        self.weights = y @ self.Q
        self.weights += (y - self.Q @ self.weights) @ self.Q  # undoes some rounding
        self.coef = self._back @ self.weights
        # How many times larger each slope's variance is than if no other term resembled it.
        self.inflation = np.vecdot(self._back, self._back)[1:] * n * raw.var(axis=0)[used]

    def standard_errors(self, covariance: Matrix) -> Vector:
        """Those of ``coef``, given the covariance of the weights."""
        return np.asarray(np.sqrt(np.vecdot(self._back @ covariance, self._back)))
