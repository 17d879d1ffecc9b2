"""Prediction intervals, from the residuals of rows that were held out."""

from collections.abc import Sequence
from math import acos, ceil, cos, sqrt
from statistics import NormalDist

import numpy as np

from polylearn._support.arrays import Vector

MOST_BANDS = 10
FEWEST_IN_BAND = 40
FEWEST_FOR_TWO_TAILS = 100
# Shares of a series' length: how far back is "lately", and how far ahead a forecast is judged.
LATELY, JUDGED = 0.02, 0.25
GROWTH_RATES = np.geomspace(2, 64, 6)


def from_misses(
    residuals: Vector, seen: Vector, predicted: Vector, level: float
) -> tuple[Vector, Vector]:
    """The ends that would have held this share of the held-out rows, and one row more.

    Those rows' predictions are ``seen``, and the typical miss may depend on them.
    """
    count = len(residuals)
    order = np.argsort(seen, kind="stable")
    bands = np.array_split(order, np.clip(count // FEWEST_IN_BAND, 1, MOST_BANDS))
    middles, sizes = np.array([[seen[b].mean(), abs(residuals[b]).mean()] for b in bands]).T
    sizes = np.maximum(sizes, sizes.mean() / 20 or 1.0)
    scaled = np.sort(residuals / np.interp(seen, middles, sizes))
    rank = ceil((count + 1) * (1 + level) / 2)
    if count >= FEWEST_FOR_TWO_TAILS and rank <= count:
        below, above = min(scaled[count - rank], 0), max(scaled[rank - 1], 0)
    else:
        rank = min(ceil((count + 1) * level), count)
        # Where the rows are too few to show so rare a miss, go on as a normal curve would.
        wanted, shown = (NormalDist().inv_cdf((1 + p) / 2) for p in (level, rank / (count + 1)))
        above = np.sort(np.abs(scaled))[rank - 1] * max(wanted / shown, 1)
        below = -above
    typical = np.interp(predicted, middles, sizes)
    return predicted + below * typical, predicted + above * typical


class Series:
    """Each of the ``forecasts`` is a last time fitted and predictions of y. The last is today's.

    A series stays on one side of its curve for a long time. So a miss is how far off the curve
    has been lately, which is known, plus a drift from there, which the earlier forecasts show.
    If ``relative``, misses are shares of the prediction.
    """

    def __init__(
        self, time: Vector, y: Vector, forecasts: Sequence[tuple[float, Vector]], relative: bool
    ) -> None:
        self._start, self._span = time.min(), np.ptp(time)
        self._least = np.median(y) / 10 if relative else 0
        when, tried = (time - self._start) / self._span, []
        for origin, predicted in forecasts:
            ahead, misses = (time - origin) / self._span, (y - predicted) / self._unit(predicted)
            past = ahead <= 0
            self._offset = np.average(misses[past], weights=np.exp(ahead[past] / LATELY))
            self._scatter = np.mean(misses[past] ** 2)
            judged = ~past & (ahead <= max(JUDGED, ahead[~past].min(initial=1)))
            tried.append(np.array([when, ahead, misses - self._offset])[:, judged])
        when, ahead, drift = np.hstack(tried)
        # The drift's variance is a multiple of 1 + (rate × ahead)². Take the likeliest rate, and
        # listen most to the latest rows.
        growth, weights = 1 + np.outer(GROWTH_RATES, ahead) ** 2, when**2 / np.sum(when**2)
        variances = drift**2 / growth @ weights
        best = np.argmin(variances * np.exp(np.log(growth) @ weights))
        self._variance, self._rate = variances[best], GROWTH_RATES[best]

    def around(self, predicted: Vector, time: Vector, level: float) -> tuple[Vector, Vector]:
        """The ends for rows at these times. They always take in the prediction itself."""
        when = np.nan_to_num((time - self._start) / self._span, nan=1 + JUDGED)
        outside, is_later = np.abs(when - when.clip(0, 1)), when > 1
        variance = self._variance * (1 + (self._rate * outside) ** 2) + ~is_later * self._scatter
        middle = is_later * self._offset
        # Five forecasts are little to learn a spread from. This is Student's t for 4 degrees.
        root = sqrt(1 - level**2)
        reach = 2 * sqrt(cos(acos(root) / 3) / root - 1) * np.sqrt(variance)
        below, above = np.minimum(middle - reach, 0), np.maximum(middle + reach, 0)
        return predicted + below * self._unit(predicted), predicted + above * self._unit(predicted)

    def _unit(self, predicted: Vector) -> Vector | float:
        return np.maximum(predicted, self._least) if self._least > 0 else 1.0
