"""A prediction interval, from the residuals of rows that were held out (lesson 13)."""

import math

import numpy as np

from polylearn._support.arrays import Data
from polylearn._support.checks import share
from polylearn._support.inputs import as_vector


def half_width(residuals: Data, level: float = 0.9) -> float:
    """The q for which prediction ± q holds at least the share ``level`` of new rows, on average.

    ``residuals`` must come from rows that the model was not fitted on, and that are like the new.
    """
    misses, level = np.sort(np.abs(as_vector(residuals, "residuals"))), share(level, "level")
    # m misses cut the line into m + 1 pieces, and a new miss is as likely to land in any of them.
    k = _rounded_up(level * (len(misses) + 1))
    if k > len(misses):
        raise ValueError(
            f"{len(misses):,} residuals cannot show a level of {level:g}: that takes at least "
            f"{_rounded_up(level / (1 - level)):,}. Hold out more rows, or lower the level."
        )
    return float(misses[k - 1])  # positions count from 0


def _rounded_up(number: float) -> int:
    # 0.55 * 100 comes out as 55.00000000000001, which must not become 56.
    return math.ceil(number * (1 - 1e-12))
