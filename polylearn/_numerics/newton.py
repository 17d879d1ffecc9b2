"""Terms that stay far from collinear at any degree, however the rows are spread.

In place of x, x², x³ come (x - a), (x - a)(x - b), (x - a)(x - b)(x - c), which make the same
polynomials. Each new root is the row at which the product so far is largest, so each term is 0
where the earlier ones peak, and cannot resemble them. These are Newton's basis and Leja's points.
"""

from dataclasses import dataclass, replace

import numpy as np

from polylearn._numerics.condensing import condense
from polylearn._numerics.design import Design, read_design
from polylearn._numerics.scaling import Basis, Fit, Scaling, multiply_out
from polylearn._support.arrays import Flags, Matrix, Term, Vector


@dataclass(frozen=True, eq=False)
class NewtonTerms:
    """The terms of ``powers``, each k-th factor of a column being (x - roots[k]) / sizes[k]."""

    powers: Basis
    roots: Matrix
    sizes: Matrix
    columns: int
    degree: int
    listed: list[Term]

    def values(self, X: Matrix) -> Matrix:
        table = np.ones((len(self), len(X)))
        for column, x in enumerate(X.T):
            factors = (x - self.roots[:, column, None]) / self.sizes[:, column, None]
            products = np.vstack([np.ones(len(x)), factors.cumprod(axis=0)])
            table *= products[[term.count(column) for term in self.listed]]
        return table.T

    def usable(self, X: Matrix) -> Flags:
        return self.powers.usable(X)

    def __len__(self) -> int:
        return len(self.listed)


def newton_design(scaling: Scaling, X: Matrix, y: Vector) -> Design:
    """The design for the same polynomials as those of ``scaling``, in Newton's basis."""
    roots, sizes = np.ones((2, scaling.basis.degree, X.shape[1]))
    for column, x in enumerate(scaling.columns(X).T):
        product, peak = np.ones(len(x)), np.abs(x).argmax()
        for k in range(scaling.basis.degree):
            roots[k, column] = x[peak]
            product *= np.abs(x - x[peak])
            peak = product.argmax()
            sizes[k, column] = product[peak] or 1
            product /= sizes[k, column]
    powers = scaling.basis
    basis = NewtonTerms(powers, roots, sizes, powers.columns, powers.degree, powers.listed)
    term_scale = np.where(basis.usable(X), 1, np.inf)
    rough = replace(scaling, basis=basis, term_centre=np.zeros(len(basis)), term_scale=term_scale)
    return read_design(condense(X, y, rough), rough, len(y), standardize=True)


def with_powers(fit: Fit, powers: Scaling) -> Fit:
    """The fit, with its weights also rewritten for the scaled powers, where people read them."""
    basis = fit.scaling.basis
    if not isinstance(basis, NewtonTerms):
        return fit
    slopes = multiply_out(fit.polynomial(), basis, basis.roots, basis.sizes)[1:]
    weights = slopes * np.where(powers.term_scale < np.inf, powers.term_scale, 0)
    return fit._replace(powers=Fit(powers, weights))
