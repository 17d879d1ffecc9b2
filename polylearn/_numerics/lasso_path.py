"""The lasso, solved exactly by following its weights as λ falls.

Call t = λ/2 the threshold, and Zᵀ(y - Zw) the terms' correlations with the residuals. Weights
are optimal when every term in use has correlation t × the sign of its weight, and no other term
has one beyond ±t. While the same terms are in use, that makes the weights a straight line in t.
So the path is a chain of segments, with a corner wherever a term joins or leaves.
"""

import math
from collections.abc import Iterator

import numpy as np

from polylearn._numerics.linear_algebra import NEGLIGIBLE, column_lengths
from polylearn._support.arrays import Matrix, Vector
from polylearn._support.progress import progress

TIE = 1 - 1e-11  # thresholds in this ratio are the same one, but for rounding
WELL_SEPARATED = 1e4  # the largest condition number at which an update is as good as a fresh start


def follow_path(Z: Matrix, y: Vector, lams: Vector) -> Matrix:
    """The weights that minimise SSE + λ Σ|w|, in one row for each λ above 0."""
    t = lams / 2
    lowest = float(t.min(where=t > 0, initial=np.inf))
    ends, lines = [], []
    for end, line in progress(segments(Z, y), "Following the lasso's path"):
        ends.append(-end * TIE)  # negated, to be in rising order for the search below
        lines.append(line)
        if end * TIE <= lowest:
            break
    unshrunk, shrink = np.array(lines).swapaxes(0, 1)
    segment = np.array(ends[:-1]).searchsorted(-t)
    weights: Matrix = unshrunk.take(segment, axis=0) - t[:, None] * shrink.take(segment, axis=0)
    unit = y.dot(y) ** 0.5 / (column_lengths(Z) + 1e-100)  # a weight that alone is the size of y
    # At a corner, rounding leaves a speck on the term that is joining or leaving.
    weights[np.abs(weights) <= NEGLIGIBLE * unit] = 0
    # Nearly collinear terms have huge lines, whose differences lose digits.
    if (huge := np.abs(unshrunk) > 1e6 * unit).any():
        for row in np.flatnonzero(huge.any(axis=1)[segment]):
            _solve_afresh(Z, y, t[row], weights[row])
    return weights


def _solve_afresh(Z: Matrix, y: Vector, t: float, weights: Vector) -> None:
    """Recompute the weights in use, from Zᵀ(y - Zw) = t × their signs."""
    terms = np.flatnonzero(weights)
    Q, R = np.linalg.qr(Z[:, terms])
    weights[terms] = np.linalg.solve(R, y @ Q - t * np.linalg.solve(R.T, np.sign(weights[terms])))


def segments(Z: Matrix, y: Vector) -> Iterator[tuple[float, Matrix]]:
    """Each segment's lowest threshold, and the two rows of its line ``unshrunk - t * shrink``."""
    active, t = ActiveSet(Z), np.inf
    noise = NEGLIGIBLE * y.dot(y) ** 0.5 * active.lengths
    tiny = np.full(len(noise), 1e-100)
    while True:
        terms, signs, Q, B = active.terms, active.signs, active.Q, active.B
        fit, pull = Q.dot(y), B.dot(signs)
        line = np.zeros((2, len(noise)))
        line[0][terms] = in_use = fit.dot(B)
        line[1][terms] = shrinking = pull.dot(B)
        # The correlations are a line too: at_zero + t * slope.
        at_zero, slope = (y - fit.dot(Q)).dot(Z), pull.dot(Q).dot(Z)

        # A term joins when its correlation passes ±t, and leaves when its weight passes 0.
        # Either happens when t falls below excess / rate.
        sides = np.sign(at_zero)
        excess, rate = sides * at_zero, sides * (sides - slope)
        excess[excess < noise] = 0
        against = -signs
        excess[terms], rate[terms] = against * in_use, against * shrinking
        events = excess / np.maximum(rate, tiny)
        t = min(t, events.item(events.argmax())) if len(events) else 0
        yield max(t, 0), line
        if t <= 0:
            return
        # Settling every tie for the first term keeps tied terms from taking turns for ever.
        tied = events >= t * TIE
        term = int(tied.argmax())
        if active.delicate and tied[terms].any():
            term = int(terms[tied[terms]].min())  # a term leaves at once when its near twin joins
        active.toggle(term, sides[term])


class ActiveSet:
    """Some ``terms`` of ``Z``, with their ``signs``, and an orthonormal basis for their columns.

    The rows of ``Q`` are the basis, and ``B`` makes them from the columns: Q = B Z[:, terms]ᵀ.
    Adding or removing one term updates both, for far less work than starting afresh.
    """

    def __init__(self, Z: Matrix) -> None:
        self.Z, self.lengths, room = Z, column_lengths(Z), min(Z.shape)
        self._terms, self._signs = np.zeros(room, dtype=np.intp), np.zeros(room)
        self._Q, self._B = np.zeros((room, len(Z))), np.zeros((room, room))
        self.delicate = False
        self._use(0)

    def toggle(self, term: int, sign: float) -> None:
        """Add the term with this sign or, if it is in use, remove it."""
        change = self._remove(term) if term in self.terms.tolist() else self._add(term, sign)
        # A large change to B means nearly collinear columns, where updates lose digits.
        self.delicate = change.dot(change) > (WELL_SEPARATED / self.lengths.item(term)) ** 2
        if self.delicate:
            basis, R = np.linalg.qr(self.Z[:, self.terms])
            self.Q[:], self.B[:] = basis.T, np.linalg.inv(R).T

    def _use(self, size: int) -> None:
        self.terms, self.signs = self._terms[:size], self._signs[:size]
        self.Q, self.B = self._Q[:size], self._B[:size, :size]

    def _add(self, term: int, sign: float) -> Vector:
        """Gram-Schmidt: the new direction is what the others lack. Returns B's new row."""
        size, Q, column = len(self.terms), self.Q, self.Z[:, term]
        overlap = Q.dot(column)
        rest = column - overlap.dot(Q)
        length = math.sqrt(rest.dot(rest))
        if length < 0.7 * self.lengths.item(term):  # much cancelled, so clear up after rounding
            rest -= Q.dot(rest).dot(Q)
            length = math.sqrt(rest.dot(rest))
        self._terms[size], self._signs[size], self._Q[size] = term, sign, rest / length
        row: Vector = self._B[size]
        row[:size], row[size] = overlap.dot(self.B) / -length, 1 / length
        self._use(size + 1)
        return row

    def _remove(self, term: int) -> Vector:
        """Reflect the basis until only its last direction needs the term, and drop that one.

        Returns the mirror, which is about as long as B's old column.
        """
        terms, signs, Q, B, others = self.terms, self.signs, self.Q, self.B, self.terms != term
        self._use(len(terms) - 1)
        mirror: Vector = B[:, others.argmin()].copy()
        self.terms[:], self.signs[:] = terms[others], signs[others]
        mirror[-1] += np.copysign(np.linalg.norm(mirror), mirror[-1])
        scaled = 2 * mirror[:-1, None] / (mirror @ mirror)
        self.Q -= scaled * (mirror @ Q)
        self.B[:] = (B[:-1] - scaled * (mirror @ B))[:, others]
        self._B[:, len(self.terms)] = self._B[len(self.terms)] = 0
        return mirror
