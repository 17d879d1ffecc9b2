"""The tails of the t and F distributions, which are both incomplete beta functions."""

import math
from functools import lru_cache
from itertools import count

TINY = 1e-300
SETTLED = 1e-15


def f_tail(f: float, top: int, bottom: int) -> float:
    """The chance that F, on these degrees of freedom, is above ``f``."""
    if not 0 < f < math.inf:
        return math.nan if math.isnan(f) else float(f <= 0)
    total = bottom + top * f
    return _incomplete_beta(bottom / 2, top / 2, bottom / total, top * f / total)


def t_tails(t: float, freedom: int) -> float:
    """The chance that Student's t is further from 0 than ``t``, on either side."""
    return f_tail(t * t, 1, freedom)


@lru_cache
def t_reach(level: float, freedom: int) -> float:
    """How far from 0 an interval must reach to hold this share of Student's t."""
    low, high = 0.0, 1.0
    while t_tails(high, freedom) > 1 - level:
        low, high = high, 2 * high
    while low < (middle := (low + high) / 2) < high:
        low, high = (middle, high) if t_tails(middle, freedom) > 1 - level else (low, middle)
    return high


def _incomplete_beta(a: float, b: float, x: float, rest: float) -> float:
    """The regularised function, by its continued fraction. ``rest`` is 1 - x, to every digit."""
    if x == 0 or rest == 0:
        return float(rest == 0)
    if x > (a + 1) / (a + b + 2) and rest < (b + 1) / (a + b + 2):  # it converges from that side
        return 1 - _incomplete_beta(b, a, rest, x)
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    front = math.exp(a * math.log(x) + b * math.log(rest) - log_beta) / a
    # Lentz's method keeps the ratios of successive numerators and of successive denominators.
    fraction, above, below = 1.0, 1.0, 0.0
    for step in count(1):
        m = step // 2
        top = -(a + m) * (a + b + m) if step % 2 else m * (b - m)
        term = top * x / ((a + step - 1) * (a + step))
        above, below = (1 + term / above) or TINY, 1 / ((1 + term * below) or TINY)
        fraction *= above * below
        if abs(above * below - 1) < SETTLED:
            break
    return front / fraction
