"""ZᵀZ for a study's terms, which is most of its arithmetic.

Half of it mirrors the other half, and a category's terms are 0 outside that category's rows.
Skipping both matters most in the book's page, where NumPy multiplies matrices in plain loops.
"""

from collections import Counter, defaultdict

import numpy as np

from polylearn._support.arrays import Matrix, Vector, blocks
from polylearn.study.terms import Factor, Term

BANDS, NARROWEST_BAND = 8, 12
# Picking out each category's rows pays once their column has this many terms.
MANY_TERMS = 32


def gram(Z: Matrix, centre: Vector, terms: list[Term], X: Matrix) -> Matrix:
    """Z holds these ``terms`` of the rows X, less their means, the ``centre``."""
    counts = Counter(term[-1].column for term in terms if term[-1].category is not None)
    sharing: dict[Factor | None, list[int]] = defaultdict(list, {None: []})
    for t, (*_, last) in enumerate(terms):
        sharing[last if counts[last.column] >= MANY_TERMS else None].append(t)
    order = [t for each in sharing.values() for t in each]
    lower = np.zeros((len(terms), len(terms)))
    for rows in blocks(len(Z), len(terms), at_least=1000):
        block, end = Z.T[order, rows], 0
        for factor, each in sharing.items():
            first, end = end, end + len(each)
            part = block[:end, X[rows, factor.column] == factor.category] if factor else block
            width = max(len(each) // BANDS, NARROWEST_BAND)
            for start in range(first, end, width):
                band = slice(start, min(start + width, end))
                # Centring one side is enough, so the other can have its zeros back.
                plain = part[band] + centre[order[band], None]
                lower[band, : band.stop] += plain @ part[: band.stop].T
    back = np.argsort(order)
    return np.where(np.tri(len(terms), dtype=bool), lower, lower.T)[back][:, back]
