"""A least-squares fit along perpendicular directions, where its standard errors keep their digits.

The way back to the user's units is linear, so it carries standard errors as it does coefficients.
"""

import numpy as np

from polylearn._numerics.linear_algebra import cholesky, column_lengths, triangle, well_conditioned
from polylearn._numerics.newton import NewtonTerms
from polylearn._numerics.scaling import Fit, multiply_out
from polylearn._support.arrays import Matrix, Vector

OWN_SHARE = 1e-7  # as in R: a term of which the earlier ones leave less than this is redundant


class Directions:
    """``Q`` has columns of length 1, the constant first, and ``Q @ weights`` is the fitted curve.

    ``coef`` has the intercept, then a coefficient for each of ``names``: the terms in use.
    """

    def __init__(self, fit: Fit, X: Matrix, y: Vector, names: list[str]) -> None:
        scaling, basis = fit.scaling, fit.scaling.basis
        raw = (fit.powers or fit).scaling.basis.values(X)
        # A spare power is passed over, and so is the product of two indicators that never meet.
        used = np.isfinite(scaling.term_scale) & raw.any(axis=0)
        used[: basis.columns] = True  # but a constant input is refused
        self.names = [name for name, is_used in zip(names, used, strict=True) if is_used]
        if len(y) <= len(self.names) + 1:
            raise ValueError(
                f"{len(y)} rows leave no degrees of freedom for {len(self.names) + 1} "
                "coefficients. Use fewer terms, or more rows."
            )
        Z = np.column_stack([np.ones(len(y)), scaling.terms(X)[:, used]])
        R = cholesky(gram) if well_conditioned(gram := Z.T @ Z) else triangle(Z)
        redundant = np.abs(R.diagonal()) <= OWN_SHARE * column_lengths(R)
        if redundant.any():
            raise ValueError(
                f"{self.names[redundant.argmax() - 1]!r} is constant, or a combination of the "
                "terms before it, so its coefficient could be anything. Leave out an input or, "
                "if this term involves a flag, the rows in which that value is missing."
            )
        blends = np.linalg.inv(R)
        self.Q = Z @ blends
        self.weights = y @ self.Q
        self.weights += (y - self.Q @ self.weights) @ self.Q  # undoes some rounding

        kept = np.append(True, used)
        back = np.zeros((len(kept), len(blends)))
        back[kept] = blends
        back[1:] /= scaling.term_scale[:, None]
        back[0] -= scaling.term_centre @ back[1:]
        if isinstance(basis, NewtonTerms):
            back = multiply_out(back, basis, basis.roots, basis.sizes)
        if basis.degree > 1:
            back = multiply_out(back, basis, scaling.centre, scaling.scale)
        self._back, self.coef = back[kept], fit.in_user_units()[kept]
        self._squares = len(y) * raw.var(axis=0)[used]

    def standard_errors(self, covariance: Matrix) -> Vector:
        """Those of ``coef``, given the covariance of the weights."""
        return np.asarray(np.sqrt(np.vecdot(self._back @ covariance, self._back)))

    def inflation(self) -> Vector:
        """How many times larger each slope's variance is than if no other term resembled it."""
        return np.asarray(np.vecdot(self._back[1:], self._back[1:]) * self._squares)
