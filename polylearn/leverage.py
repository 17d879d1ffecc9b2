"""Leave-one-out from a single fit, for least squares and for ridge on unscaled terms.

Both predict by keeping a share of y in each of some perpendicular directions. A row pulls the
fit toward itself by its leverage, and dividing its residual by 1 - leverage undoes that pull.
"""

from collections.abc import Iterator

import numpy as np

from polylearn.arrays import Matrix, Vector, blocks
from polylearn.design import Design
from polylearn.family import Family
from polylearn.linear_algebra import directions
from polylearn.progress import progress
from polylearn.refit import Piece
from polylearn.ridge import warn_not_unique


def by_leverage(family: Family, design: Design, X: Matrix, y: Vector) -> Iterator[Piece]:
    """Every candidate's leave-one-out residuals, from the design of all the rows."""
    scaling, doubtful = design.scaling, np.zeros(len(y), dtype=bool)
    smoothers = list(_smoothers(family, design))
    width = design.A.shape[1] + max(len(kept) for _, _, _, kept, _ in smoothers)
    for part in progress(blocks(len(y), width, at_least=64), "Cross-validating"):
        terms, centred = scaling.centred_terms(X[part]), y[part] - scaling.y_centre
        table = np.empty((len(family), len(centred)))
        for candidates, to_directions, y_along, kept, least_slack in smoothers:
            U = terms[:, : len(to_directions)] @ to_directions
            slack = 1 - 1 / len(y) - kept @ (U * U).T  # 1 - leverage
            if slack.min() < least_slack:
                doubtful[part] |= (slack < least_slack).any(axis=0)
                slack = np.maximum(slack, least_slack)
            np.divide(centred - (kept * y_along) @ U.T, slack, out=table[candidates])
        # Where the leverage is nearly 1 the division is 0 / 0, so those rows are refitted.
        for row in progress(np.flatnonzero(doubtful[part]).tolist(), "Cross-validating"):
            alone = [part.start + row]
            refitted = family.design(np.delete(X, alone, axis=0), np.delete(y, alone))
            table[:, [row]] = family.residuals(refitted, X[alone], y[alone])
        yield Piece(part, table)


def _smoothers(
    family: Family, design: Design
) -> Iterator[tuple[slice, Matrix, Vector, Matrix, float]]:
    """For runs of candidates: the map from terms to directions, y along each, the shares kept,
    and the least 1 - leverage that rounding leaves trustworthy."""
    lams, scale = family.lams, design.scaling.term_scale[:, None]
    if len(lams) == 1 and lams[0] == 0 and len(design.A) == len(scale) + 1 < design.rows:
        U, s, V = directions(design.A)
        if len(s) == len(scale):
            # A is a triangle, so each degree keeps the first few of the same directions.
            kept = np.arange(len(s)) < np.array(family.sizes)[:, None]
            inverse = np.linalg.inv(design.A[:-1])
            yield slice(None), inverse / scale, design.b[:-1], 1.0 * kept, _least_slack(s)
            return
    for i, size in enumerate(family.sizes):
        U, s, V = directions(design.A[:, :size])
        if len(s) < size and not lams.all():
            warn_not_unique(design.first(size))
        candidates = slice(i * len(lams), (i + 1) * len(lams))
        kept = s**2 / (s**2 + lams[:, None])
        yield candidates, V / s / scale[:size], design.b @ U, kept, _least_slack(s)


def _least_slack(s: Vector) -> float:
    """Rounding in the leverage grows with the condition number."""
    return min(1e-6 * s[0] / s[-1], 0.01) if len(s) else 0.01
