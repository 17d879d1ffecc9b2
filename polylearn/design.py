"""From rows of data to the small problem that every model solves: make ‖b - Aw‖² small."""

from dataclasses import dataclass

import numpy as np

from polylearn.arrays import Matrix, Vector, blocks
from polylearn.progress import progress
from polylearn.terms import count_terms, multiply_out, products

ROUNDING = 1e-14  # a spread this small, beside the values themselves, is only rounding


@dataclass(frozen=True, eq=False)
class Scaling:
    """What training rows taught us about centres and spreads.

    The columns are z-scored, multiplied into terms, and the terms z-scored in turn. Whatever
    was constant gets an infinite scale, so it counts as 0 from then on.
    """

    degree: int
    centre: Vector
    scale: Vector
    term_centre: Vector
    term_scale: Vector
    y_centre: float

    def terms(self, X: Matrix) -> Matrix:
        """The scaled terms that the weights multiply."""
        terms = products((X - self.centre) / self.scale, self.degree)
        return (terms - self.term_centre) / self.term_scale

    def predict(self, X: Matrix, weights: Matrix) -> Matrix:
        """Predictions from one vector of weights, or from each row of a table of them."""
        parts = [weights @ self.terms(X[rows]).T for rows in blocks(len(X), weights.shape[-1])]
        return self.y_centre + np.concatenate(parts, axis=-1)

    def in_user_units(self, weights: Vector) -> Vector:
        """The intercept, then the coefficient of each term of the unscaled columns."""
        slopes = weights / self.term_scale
        polynomial = np.append(self.y_centre - slopes @ self.term_centre, slopes)
        return multiply_out(polynomial, self.degree, self.centre, self.scale)


@dataclass(frozen=True, eq=False)
class Design:
    """The training rows, condensed: the RSS of weights w is ‖b - Aw‖²."""

    scaling: Scaling
    A: Matrix
    b: Vector
    rows: int


def make_design(X: Matrix, y: Vector, degree: int, standardize: bool) -> Design:
    """Learn the scaling from these rows, and condense them."""
    rows, columns = X.shape
    width = count_terms(columns, degree) + 2
    centre, scale = centre_and_scale(X) if standardize else (np.zeros(columns), np.ones(columns))
    y_centre = float(y.mean())

    # QR rotates the rows, which changes no sum of squares, until all but a triangle are zero.
    R = np.empty((0, width))
    for part in progress(blocks(rows, width, at_least=4 * width), "Fitting"):
        terms = products((X[part] - centre) / scale, degree)
        table = np.column_stack([np.ones(len(terms)), terms, y[part] - y_centre])
        R = np.linalg.qr(np.vstack([R, table]), mode="r")

    # The column of ones came first, so the first row holds the means and the rest is centred.
    means, A, b = R[0, 1:] / R[0, 0], R[1:, 1:-1], R[1:, -1]
    spread = _unless_constant(np.sqrt(np.sum(A**2, axis=0) / rows), means[:-1])
    term_scale = spread if standardize else np.where(np.isinf(spread), np.inf, 1.0)
    scaling = Scaling(degree, centre, scale, means[:-1], term_scale, y_centre + means[-1])
    return Design(scaling, A / term_scale, b, rows)


def centre_and_scale(X: Matrix) -> tuple[Vector, Vector]:
    """Each column's mean and standard deviation, found without copying a large X."""
    parts = blocks(*X.shape)
    # Measuring from the first row makes the mean of a constant column exact.
    centre = X[0] + sum((X[part] - X[0]).sum(axis=0) for part in parts) / len(X)
    variance = sum(((X[part] - centre) ** 2).sum(axis=0) for part in parts) / len(X)
    return centre, _unless_constant(np.sqrt(variance), centre)


def _unless_constant(spread: Vector, centre: Vector) -> Vector:
    return np.where(spread > ROUNDING * np.abs(centre), spread, np.inf)
