"""The lasso: least squares with a price on the sizes of the weights (lesson 6)."""

import numpy as np

from polylearn._numerics.design import Design
from polylearn._numerics.lasso_path import follow_path, segments
from polylearn._numerics.linear_algebra import well_conditioned
from polylearn._support.arrays import Matrix, Vector
from polylearn.least_squares import LeastSquares
from polylearn.model import Penalised

MOST_GUESSES = 12
ROUNDING = 1.00000000001  # widens the threshold, so that a rounding error cannot keep a feature


def soft_threshold(b: Vector, threshold: float) -> Vector:
    """Move each number towards 0 by the threshold, and stop at exactly 0."""
    return np.asarray(np.sign(b) * np.maximum(np.abs(b) - threshold, 0))


def lasso_weights(Z: Matrix, y: Vector, lam: float) -> Vector:
    """The w that minimises SSE + lam * sum(abs(w)), for standardised Z and centred y.

    A lone feature z has z @ z = n (multiply and add) and the least-squares weight b = z @ y / n.
    The lesson moves b towards 0 by lam / (2n). Multiply both by n: the feature's *pull*, z @ y,
    is moved by lam / 2, and what is left is n * weight.

    With several features, the lesson lets them take turns. Each uses that rule with its partial
    residual in place of y: that is y - Z @ w, plus its own part, z * weight. So

        pull = z @ (y - Z @ w) + n * weight

    When no feature moves any more, the dropped ones have weight 0, and each kept one has

        n * weight = pull - lam / 2 * sign

    Put the first line into the second, and n * weight cancels:

        z @ (y - Z @ w) = lam / 2 * sign

    If we knew the signs, these would be simultaneous equations, one for each kept feature. So in
    place of taking turns, guess the signs, solve, and apply the rule again for a new guess. If
    the guess repeats, no feature would move.
    """
    overlaps = Z.T @ Z  # overlaps[j, k] is feature j @ feature k
    n = overlaps.diagonal()  # each z @ z
    w, signs = np.zeros(Z.shape[1]), np.zeros(Z.shape[1])  # the first guess is that all are 0
    if well_conditioned(overlaps):  # no feature is an almost exact copy of others
        for _ in range(MOST_GUESSES):
            pull = Z.T @ (y - Z @ w) + n * w
            guess = np.sign(soft_threshold(pull, ROUNDING * lam / 2))  # each is -1, 0 or +1
            if np.array_equal(guess, signs):
                return w
            signs, kept = guess, guess != 0
            # The equations above, rearranged: ZᵀZ w = Zᵀy - lam / 2 * signs, for the kept features.
            left = overlaps[kept][:, kept]  # their rows, then their columns
            right = (Z.T @ y - lam / 2 * signs)[kept]
            w = np.zeros_like(w)
            w[kept] = np.linalg.solve(left, right)
    # The guesses can go round in circles. The path always gets there: it starts at a lam that
    # makes every weight 0, and lowers it, so that features join or leave one at a time.
    return np.ravel(follow_path(Z, y, np.array([lam])))  # it takes many lams, and gives a row each


# The rest of this file connects the above to `fit`. You can stop reading here.


class Lasso(Penalised):
    r"""Minimise SSE + ``lam`` × Σ \|w\| over the terms up to ``degree``. The intercept goes free.

    The weights of dropped terms are exactly 0. With ``standardize=True`` the penalty falls on
    z-scored terms; with ``False`` it falls on the raw coefficients.
    """

    _searched_together = ("degree", "lam")
    _has_leverage = False

    @staticmethod
    def _solve(design: Design, lams: Vector) -> Matrix:
        Z, y = design.Z, design.y
        if len(lams) == 1 and lams[0] > 0 and len(Z) >= Z.shape[1]:
            return np.array([lasso_weights(Z, y, lams[0])])
        # One trip down the path passes every lam, and copes with more terms than rows.
        w = follow_path(Z, y, lams)
        if not lams.all():  # with no penalty, the lasso is least squares
            w[lams == 0] = LeastSquares._solve(design, np.zeros(1))
        return w

    @staticmethod
    def _useful_lams(design: Design) -> tuple[float, float]:
        # Each lam at which a term joins or leaves, from the largest down.
        changes = [2 * end for end, _ in segments(design.Z, design.y) if end > 0]
        return (changes[0], changes[-1] / 100) if changes else (1.0, 1e-3)
