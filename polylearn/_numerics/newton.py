"""Terms that stay far from collinear at any degree, however the rows are spread.

In place of x, x², x³ come (x - a), (x - a)(x - b), (x - a)(x - b)(x - c), which make the same
polynomials. Each new root is the row at which the product so far is largest, so each term is 0
where the earlier ones peak, and cannot resemble them. These are Newton's basis and Leja's points.
"""

from dataclasses import dataclass, field

import numpy as np

from polylearn._numerics.condensing import condense
from polylearn._numerics.design import Design, read_design
from polylearn._numerics.scaling import Scaling, multiply_out
from polylearn._support.arrays import Matrix, Vector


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
    """The design for the same polynomials as those of ``powers``, in Newton's basis."""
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
