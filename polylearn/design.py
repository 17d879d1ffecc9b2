"""Condense any number of rows into the small problem that every model solves.

The table [1, terms, y] is replaced by a triangle R with the same sums of squares and products.
From R come the means and spreads, and a matrix A and vector b whose ‖b - Aw‖² is the RSS.
"""

from dataclasses import dataclass

import numpy as np

from polylearn.arrays import BLOCK_SIZE, Matrix, Vector, blocks
from polylearn.linear_algebra import column_lengths, well_conditioned
from polylearn.progress import progress
from polylearn.scaling import ROUNDING, Scaling, centre_and_scale
from polylearn.terms import count_terms, products

SAMPLE_ROWS = 500  # enough to find a centre roughly
LOPSIDED = 1e4  # the ratio of spreads beyond which unscaled terms need extra care
FLAT_PRODUCT = 1e-10  # a product of z-scores that varies less than this is a constant


@dataclass(frozen=True, eq=False)
class Design:
    """The training rows, condensed: weights w on the scaled terms have RSS ‖b - Aw‖²."""

    scaling: Scaling
    A: Matrix
    b: Vector
    rows: int
    lopsided: bool  # whether some columns are so long that their rounding drowns the others

    def first(self, terms: int) -> "Design":
        """The same problem with only the first terms, which is that of a lower degree."""
        return Design(self.scaling, self.A[:, :terms], self.b, self.rows, self.lopsided)


def make_design(X: Matrix, y: Vector, degree: int, standardize: bool) -> Design:
    """Learn the scaling from these rows, and condense them."""
    rough = rough_scaling(X, y, degree, standardize)
    return read_design(condense(X, y, rough), rough, len(y), standardize)


def rough_scaling(X: Matrix, y: Vector, degree: int, standardize: bool) -> Scaling:
    """The columns' z-scores, and centres near enough for sums of squares to keep their digits."""
    columns = X.shape[1]
    terms = count_terms(columns, degree)
    centre, scale = np.zeros(columns), np.ones(columns)
    if standardize and degree > 1:
        centre, scale = centre_and_scale(X)
    elif degree > 1 and degree * np.log10(max(X.max(), -X.min(), 1)) > 140:
        raise ValueError(f"Powers of `X` up to {degree} are too large. Use standardize=True.")
    sample = slice(None, None, 1 + len(X) // SAMPLE_ROWS)
    term_centre = products((X[sample] - centre) / scale, degree).mean(axis=0)
    return Scaling(degree, centre, scale, term_centre, np.ones(terms), float(y.mean()))


def condense(X: Matrix, y: Vector, rough: Scaling) -> Matrix:
    """Few rows with the same sums of squares and products as the table [1, terms, y]."""
    width = len(rough.term_centre) + 2
    parts = blocks(len(X), width, at_least=4 * width)

    def table(part: slice) -> Matrix:
        terms = rough.centred_terms(X[part])
        return np.column_stack([np.ones(len(terms)), terms, y[part] - rough.y_centre])

    if len(X) < width:
        return table(slice(None))
    if len(X) * width > BLOCK_SIZE:
        # Adding up the products directly is several times quicker, where it is safe.
        gram = np.zeros((width, width))
        for block in map(table, progress(parts, "Fitting")):
            gram += block.T @ block
        if well_conditioned(gram):
            return np.linalg.cholesky(gram).T
    # QR rotates the rows, which changes no sum of squares, until all but a triangle are zero.
    R = np.linalg.qr(table(parts[0]), mode="r")
    for part in progress(parts[1:], "Fitting"):
        R = np.linalg.qr(np.vstack([R, table(part)]), mode="r")
    return R


def means_and_rest(R: Matrix, rows: int) -> tuple[Vector, Matrix]:
    """The means of the condensed terms and y, and what is left when they are taken away."""
    ones, rest = R[:, 0], R[:, 1:]
    if len(R) == R.shape[1]:  # a triangle, where only the first row overlaps the ones
        return rest[0] / ones[0], rest[1:]
    means = ones @ rest / rows
    return means, rest - np.outer(ones, means)


def read_design(R: Matrix, rough: Scaling, rows: int, standardize: bool) -> Design:
    """Finish the scaling, and pose the problem, from the condensed table."""
    means, centred = means_and_rest(R, rows)
    A, b = centred[:, :-1], centred[:, -1]
    centre, spread = rough.term_centre + means[:-1], column_lengths(A) / rows**0.5
    least = FLAT_PRODUCT if standardize and rough.degree > 1 else ROUNDING * np.abs(centre)
    scale = np.where(spread > least, spread if standardize else 1.0, np.inf)
    y_centre = rough.y_centre + means[-1]
    scaling = Scaling(rough.degree, rough.centre, rough.scale, centre, scale, y_centre)
    varying = spread[spread > least]
    lopsided = not standardize and varying.max(initial=0) > LOPSIDED * varying.min(initial=np.inf)
    return Design(scaling, A / scale, b, rows, lopsided)
