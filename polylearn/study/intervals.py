"""Prediction intervals, from the residuals of rows that were held out."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from polylearn._numerics.distributions import t_reach
from polylearn._support.arrays import Matrix, Vector
from polylearn.intervals import half_width
from polylearn.study._columns.dataset import Dataset
from polylearn.study._columns.series import evenly_spaced
from polylearn.study.fits import Fit, limits
from polylearn.study.models import Fitted
from polylearn.study.plan import HeldOut

BINS, FEWEST_IN_A_BIN = (1, 2, 3, 5, 10), 8
PRICE_OF_A_BIN = 2  # in log-likelihood: about what one more size would gain by chance alone, twice
SMALLEST = 0.05  # of the mean miss, which is the least that a bin's size may be
FEWEST_FOR_TWO_TAILS = 100
# Shares of a series' length: how far back is "lately", and how far ahead a forecast is judged.
LATELY, JUDGED = 0.02, 0.25
WILDEST = 30  # times its size that a curve may bend on by, for each range that an input is out
GROWTH_RATES = np.geomspace(2, 64, 6)
FEWEST_TO_RULE_OUT_DRIFT, A_LITTLE = 100, 0.1  # rows, and a correlation between neighbours


class Intervals:
    """Intervals round the predictions of ``model``, going by the held-out ``parts``."""

    def __init__(self, data: Dataset, parts: Sequence[HeldOut], model: Fitted) -> None:
        self._data, self._model, self._series = data, model, None
        rows = np.concatenate([part.positions for part in parts])
        self._count = len(np.unique(data.groups[rows]))
        # One slip in the last rows to be fitted can spoil a model that all the folds got right.
        both = np.concatenate([part.predicted for part in parts]), model.predict(data.X[rows])
        self._seen = max(both, key=lambda predicted: np.median(np.abs(data.y[rows] - predicted)))
        self._residuals = data.y[rows] - self._seen
        # Early folds can be off together by chance, so ask the last fit whether misses linger.
        in_time = (data.y[rows] - both[1])[np.argsort(data.groups[rows], kind="stable")]
        may_drift = len(rows) < FEWEST_TO_RULE_OUT_DRIFT and evenly_spaced(data.time)
        if data.clock and (may_drift or lingers(in_time)):
            self._series = Series(data, parts, model)

    def around(self, X: Matrix, level: float, time: Vector) -> tuple[Vector, Vector]:
        """The low and high ends for these rows, which in a series are at these times."""
        predicted, data = self._model.predict(X), self._data
        # No held-out row says how large a miss is outside the ranges. It will not be smaller.
        widening, guesses = 1 + data.overreach(X), [predicted]
        if not data.clock:  # a curve that is held straight there might as well have bent on
            room = WILDEST * np.maximum(np.ptp(data.y), np.abs(predicted)) * (widening - 1)
            bending = self._model.predict(X, freely=True)
            guesses.append(bending.clip(predicted - room, predicted + room))
        if (is_unknown := np.isnan(X) & ~np.isnan(data.X).any(axis=0)).any():
            extremes = np.quantile(data.X, [(1 - level) / 2, (1 + level) / 2], axis=0)
            guesses += [self._model.predict(np.where(is_unknown, each, X)) for each in extremes]
        ends = [guess + np.array(self._reach(guess, level, time)) * widening for guess in guesses]
        low, high = np.min(ends, axis=(0, 1)), np.max(ends, axis=(0, 1))
        floor, ceiling = limits(data.y)
        return np.fmax(low, np.fmin(predicted, floor)), np.fmin(high, np.fmax(predicted, ceiling))

    def caveat(self, level: float) -> str:
        """What to say of a level that is too high for the rows to show."""
        if level <= (shown := self._count / (self._count + 1)):
            return ""
        said = f"the rows are too few to show a level above {shown:.3g}"
        return f"{said}, so {level:g} assumes that misses follow a bell curve"

    def _reach(self, predicted: Vector, level: float, time: Vector) -> tuple[Vector, Vector]:
        if self._series:
            return self._series.reach(predicted, time, level)
        knots = _typical_misses(self._residuals, self._seen)
        scaled, count = self._residuals / np.interp(self._seen, *knots), len(self._seen)
        each_side, most = (1 + level) / 2, count / (count + 1)
        if count >= FEWEST_FOR_TWO_TAILS and each_side <= most:  # misses may be larger on one side
            below, above = (half_width(np.maximum(side * scaled, 0), each_side) for side in (-1, 1))
        else:
            shown = min(level, most)
            wanted, known = (NormalDist().inv_cdf((1 + share) / 2) for share in (level, shown))
            below = above = half_width(scaled, shown) * wanted / known
        typical = np.interp(predicted, *knots)
        return -below * typical, above * typical


def lingers(residuals: Vector) -> bool:
    """Whether each residual resembles the one before, by two standard errors more than a little."""
    alike = residuals[1:] @ residuals[:-1] / (residuals @ residuals or 1.0)
    return bool(alike > A_LITTLE + 2 / len(residuals) ** 0.5)


def _typical_misses(residuals: Vector, predicted: Vector) -> tuple[Vector, Vector]:
    """Some predictions, and the typical miss at each: one size, one to a bin, or in proportion."""
    misses, order, options = np.abs(residuals), np.argsort(predicted, kind="stable"), []
    for count in [count for count in BINS if count == 1 or count * FEWEST_IN_A_BIN <= len(order)]:
        bins = np.array_split(order, count)
        middles, sizes = np.array([[predicted[b].mean(), misses[b].mean()] for b in bins]).T
        options.append((count, middles, np.maximum(sizes, SMALLEST * misses.mean() or 1.0)))
    if predicted.min() > 0 and misses.any():
        ends = np.array([predicted.min(), 1e30 * predicted.max()])
        options.append((1, ends, ends * np.mean(misses / predicted)))

    def cost(option: tuple[int, Vector, Vector]) -> float:
        typical = np.interp(predicted, *option[1:])
        return float(np.sum(np.log(typical) + misses / typical)) + PRICE_OF_A_BIN * option[0]

    return min(options, key=cost)[1:]


class Series:
    """A series stays on one side of its curve for a long time.

    So a miss is how far off the curve has been lately, which is known, plus a drift from there,
    which the earlier forecasts show. If the target is logged, misses are shares of the prediction.
    """

    def __init__(self, data: Dataset, parts: Sequence[HeldOut], model: Fitted) -> None:
        pairs = [pair for part in parts for pair in zip(part.folds, part.models, strict=True)]
        rows = np.concatenate(pairs[-1][0])
        time, y = data.time[rows], data.y[rows]
        forecasts = [(data.time[training].max(), each) for (training, _), each in pairs]
        self._start, self._span, self._forecasts = time.min(), np.ptp(time), len(forecasts)
        is_logged = isinstance(model, Fit) and model.recipe.log_target
        self._least = 2 * SMALLEST * np.median(y) if is_logged else 0
        when, tried = (time - self._start) / self._span, []
        for origin, predict in [*forecasts, (time.max(), model.predict)]:
            predicted = predict(data.X[rows])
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

    def reach(self, predicted: Vector, time: Vector, level: float) -> tuple[Vector, Vector]:
        """How far below and above the predictions to go. The ends always take them in."""
        when = np.nan_to_num((time - self._start) / self._span, nan=1 + JUDGED)
        outside, is_later = np.abs(when - when.clip(0, 1)), when > 1
        variance = self._variance * (1 + (self._rate * outside) ** 2)
        variance += np.where(is_later, 0, self._scatter)
        # So few forecasts are little to learn a spread from, which Student's t allows for.
        reach = t_reach(level, max(self._forecasts - 1, 1)) * np.sqrt(variance)
        middle, unit = np.where(is_later, self._offset, 0), self._unit(predicted)
        return np.minimum(middle - reach, 0) * unit, np.maximum(middle + reach, 0) * unit

    def _unit(self, predicted: Vector) -> Vector | float:
        return np.maximum(predicted, self._least) if self._least > 0 else 1.0
