"""The lasso, solved exactly by following its weights as λ falls.

Call t = λ/2 the threshold, and Aᵀ(b - Aw) the terms' correlations with the residuals. Weights
are optimal when every term in use has correlation t × the sign of its weight, and no other term
has one beyond ±t. While the same terms are in use, that makes the weights a straight line in t.
So the path is a chain of segments, with a corner wherever a term joins or leaves.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from polylearn.active_set import ActiveSet
from polylearn.arrays import Indices, Matrix, Vector
from polylearn.design import Design
from polylearn.linear_algebra import NEGLIGIBLE, column_lengths
from polylearn.penalised import Penalised
from polylearn.progress import progress
from polylearn.ridge import ridge_weights

TIE = 1 - 1e-11  # thresholds in this ratio are the same one, but for rounding


class Lasso(Penalised):
    r"""Minimise RSS + ``lam`` × Σ \|w\| over the terms up to ``degree``. The intercept goes free.

    The weights of dropped terms are exactly 0. With ``standardize=True`` the penalty falls on
    z-scored terms; with ``False`` it falls on the raw coefficients.
    """

    @staticmethod
    def _solve(design: Design, lams: Vector) -> Matrix:
        return lasso_weights(design, lams)

    @staticmethod
    def _useful_lams(design: Design) -> tuple[float, float]:
        corners = [2 * segment.end for segment in segments(design.A, design.b) if segment.end]
        return (corners[0], corners[-1] / 100) if corners else (1.0, 1e-3)


class Segment(NamedTuple):
    """Down to the threshold ``end``, the ``terms`` in use weigh ``unshrunk - t * shrink``."""

    end: float
    terms: Indices
    unshrunk: Vector
    shrink: Vector


def lasso_weights(design: Design, lams: Vector) -> Matrix:
    """The weights that minimise ‖b - Aw‖² + λ Σ|w|, in one row for each λ."""
    A, b = design.A, design.b
    order = lams.argsort()
    thresholds = lams[order] / 2
    table = np.zeros((len(lams), A.shape[1]))
    zeros, left = int(thresholds.searchsorted(0, "right")), len(lams)
    for end, terms, unshrunk, shrink in progress(segments(A, b), "Following the lasso's path"):
        reached = slice(thresholds.searchsorted(end * TIE), left)
        if reached.start < left:
            table[reached, terms] = unshrunk - thresholds[reached, None] * shrink
            left = reached.start
        if left <= zeros:
            break
    # At a corner, rounding leaves a speck on the term that is joining or leaving.
    table[np.abs(table) * column_lengths(A) <= NEGLIGIBLE * b.dot(b) ** 0.5] = 0
    if zeros:
        table[:zeros] = ridge_weights(design, np.zeros(1))
    return table[order.argsort()]


def segments(A: Matrix, b: Vector) -> Iterator[Segment]:
    """The path, from no terms in use down to a threshold of 0."""
    active = ActiveSet(A)
    noise = NEGLIGIBLE * column_lengths(A) * b.dot(b) ** 0.5
    t = np.inf
    while True:
        terms, signs, Q, B = active.terms, active.signs, active.Q, active.B
        fit, pull = Q.dot(b), B @ signs
        # Until the next corner, the weights in use are unshrunk - t * shrink,
        unshrunk, shrink = fit @ B, pull @ B
        # and the correlations are at_zero + t * slope.
        at_zero, slope = (b - fit.dot(Q)).dot(A), pull.dot(Q).dot(A)

        # A term joins when its correlation passes ±t, and leaves when its weight passes 0.
        # Either happens when t falls below excess / rate.
        sides = np.sign(at_zero)
        excess, rate = sides * at_zero, 1 - sides * slope
        excess[excess < noise] = 0
        excess[terms], rate[terms] = -signs * unshrunk, -signs * shrink
        events = excess / np.maximum(rate, 1e-100)
        t = min(t, float(events.max(initial=0)))
        yield Segment(t, terms, unshrunk, shrink)
        if t == 0:
            return
        # Settling every tie for the first term keeps tied terms from taking turns for ever.
        term = int((events >= t * TIE).argmax())
        active.toggle(term, sides[term])
