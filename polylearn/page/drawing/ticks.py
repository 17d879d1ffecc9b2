"""One axis: its limits, its scale and its ticks. It is also ``matplotlib.ticker`` in the page."""

import datetime
import math
import warnings
from collections.abc import Callable, KeysView, Sequence, ValuesView
from types import SimpleNamespace
from typing import Any

import numpy as np

from polylearn.explore._engine.projection import Array
from polylearn.explore._engine.wording import log_tick, number
from polylearn.page.absent import NotInPage, Partial

Formatter = Callable[[float, int], str]

MARGIN = 0.05  # matplotlib's, as a share of the data's range
MOST_TICKS = 7


class MaxNLocator:
    """Round numbers that part a range into at most ``nbins`` intervals."""

    def __init__(
        self, nbins: int = MOST_TICKS, integer: bool = False, steps: Sequence[float] = (1, 2, 5, 10)
    ) -> None:
        self.nbins, self.integer, self.steps = nbins, integer, steps

    def tick_values(self, low: float, high: float) -> Array:
        least = max((high - low) / self.nbins, 1 if self.integer else 0)
        unit = 10.0 ** math.floor(math.log10(least))
        step = next(unit * each for each in (*self.steps, 10) if unit * each >= least)
        first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
        return step * np.arange(float(first), last + 1.0)


def FuncFormatter(function: Formatter) -> Formatter:
    return function


class Axis(Partial):
    """Subplots that share an axis hold the same one."""

    def __init__(self) -> None:
        self.scale, self.has_dates = "linear", False
        self.categories: dict[str, int] = {}
        self.held: list[Array] = []
        self.bases: set[float] = set()  # Bars stand on these, with no margin below.
        self.limits: tuple[float, float] | None = None
        self.fixed_ticks: Array | None = None
        self.fixed_labels: list[str] | None = None
        self.locator = MaxNLocator()
        self.formatter: Formatter | None = None

    def numbers(self, values: Any) -> Array:
        """Values as positions: words in the order that they came, dates as days, else NaN."""
        is_view = isinstance(values, KeysView | ValuesView)
        array = np.atleast_1d(np.asarray(list(values) if is_view else values))
        first = next((each for each in array.flat if each is not None), None)
        if isinstance(first, str):
            words = map(str, array.flat)
            places = [self.categories.setdefault(word, len(self.categories)) for word in words]
            return np.reshape(places, array.shape).astype(float)
        if isinstance(first, np.datetime64 | datetime.date):
            self.has_dates = True
            since = array.astype("datetime64[s]") - np.datetime64("1970-01-01")
            return np.asarray(since / np.timedelta64(1, "D"))
        floats = array.astype(float)
        is_masked = values.mask if hasattr(values, "fill_value") else False
        return np.where(~np.isfinite(floats) | is_masked, np.nan, floats)

    def set_scale(self, scale: str) -> None:
        if scale not in ("linear", "log"):
            raise NotInPage(f"the scale {scale!r}")
        self.scale = scale

    def scaled(self, values: Any) -> Array:
        """Values as they are spaced. A log scale has what is not positive infinitely far down."""
        if self.scale == "linear":
            return np.asarray(values, dtype=float)
        with np.errstate(divide="ignore"):
            return np.asarray(np.log10(np.maximum(values, 0.0)))

    def unscaled(self, values: Array) -> Array:
        return np.asarray(10.0**values if self.scale == "log" else values)

    def get_transform(self) -> Any:
        inverse = SimpleNamespace(transform=self.unscaled)
        return SimpleNamespace(transform=self.scaled, inverted=lambda: inverse)

    def set_limits(self, low: Any, high: Any) -> tuple[float, float]:
        if high is None and np.ndim(low):
            low, high = low
        limits = list(self.get_view_interval())
        for end, given in enumerate([low, high]):
            if given is None:
                continue
            [value] = self.numbers(given)
            if np.isnan(value):
                raise ValueError("Axis limits cannot be NaN or Inf")
            if self.scale == "log" and value <= 0:
                warnings.warn("A limit on a log scale must be positive: ignored.", stacklevel=3)
            else:
                limits[end] = float(value)
        self.limits = limits[0], limits[1]
        return self.get_view_interval()

    def get_view_interval(self) -> tuple[float, float]:
        ends = self.scaled(self.limits or self._round_the_data())
        # Limits that were set before the scale may be no use on it.
        ends = np.where(np.isfinite(ends), ends, self.scaled(self._round_the_data()))
        if abs(ends[1] - ends[0]) <= 1e-13 * abs(ends[0]):
            ends += np.array([-1, 1]) * (MARGIN * abs(ends[0]) or MARGIN)
        low, high = self.unscaled(ends)
        return float(low), float(high)

    def _round_the_data(self) -> Array:
        values = self.scaled(np.concatenate([[], *self.held]))
        values = values[np.isfinite(values)]
        low, high = (values.min(), values.max()) if values.size else (0, 1)
        ends = np.array([low, high], dtype=float)
        room = MARGIN * (high - low) * np.array([low not in self.bases, high not in self.bases])
        ends += room * [-1, 1]
        return self.unscaled(ends)

    def set_ticks(self, ticks: Any, labels: Any) -> None:
        if ticks is not None:
            self.fixed_ticks = self.numbers(ticks)
            self.fixed_labels = None if labels is None else list(map(str, labels))
            self.held.append(self.fixed_ticks)
            if labels is not None and len(labels) != len(ticks):
                raise ValueError(f"There are {len(ticks)} ticks but {len(labels)} labels.")

    def set_major_locator(self, locator: MaxNLocator) -> None:
        self.locator = locator

    def set_major_formatter(self, formatter: Formatter) -> None:
        self.formatter = formatter

    def ticks(self) -> dict[float, str]:
        """The label at each tick that is in view."""
        low, high = sorted(self.get_view_interval())
        if self.fixed_ticks is not None:
            places, labels = self.fixed_ticks, self.fixed_labels
        elif self.categories:
            places, labels = np.arange(float(len(self.categories))), list(self.categories)
        elif self.has_dates:
            return _date_ticks(low, high)
        else:
            is_wide = self.scale == "log" and high > 10 * low
            places = _log_ticks(low, high) if is_wide else self.locator.tick_values(low, high)
            labels = list(map(log_tick, places)) if is_wide else None
        slack = 1e-9 * (low if self.scale == "log" else high - low)
        pairs = zip(places, labels or self._labels(places), strict=True)
        return {place: label for place, label in pairs if low - slack <= place <= high + slack}

    def _labels(self, places: Array) -> list[str]:
        if self.formatter:
            return [self.formatter(place, i) for i, place in enumerate(places)]
        size = np.abs(places).max(initial=0)
        close_enough = 1e-3 * np.abs(np.diff(places)).min(initial=size)
        if size and not 1e-4 <= size < 1e7:
            digits = 1 + math.floor(math.log10(size)) - math.floor(math.log10(close_enough * 1001))
            return [number(place, max(digits, 1)) for place in places]
        enough = (d for d in range(17) if (abs(places.round(d) - places) <= close_enough).all())
        style = f"z{',' if size >= 1e4 else ''}.{next(enough, 17)}f"  # A year has no comma.
        return [format(place, style).replace("-", "−") for place in places]


def _log_ticks(low: float, high: float) -> Array:
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
    decades = 10.0 ** np.arange(first, last + 1, math.ceil((last - first) / MOST_TICKS))
    return np.outer(decades, [1, 2, 5] if high < 300 * low else [1]).ravel()


def _date_ticks(low: float, high: float) -> dict[float, str]:
    """Whole years, months, days or minutes: the longest unit of which three are in view."""
    for unit in "YMDm":
        ends = (np.array([low, high]) * 86400).astype("datetime64[s]").astype(f"datetime64[{unit}]")
        first, last = ends.astype(np.int64).tolist()
        if last - first >= 3:
            break
    step = max(1, math.ceil((last - first) / 4))
    dates = np.arange(first + 1, last + 1, step, dtype=np.int64).astype(ends.dtype)
    return dict(zip(Axis().numbers(dates), map(str, dates), strict=True))
