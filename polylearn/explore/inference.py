"""Explorers for the regression table: what its p-values and intervals promise, and when not."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from polylearn._numerics.distributions import t_tails
from polylearn._support.arrays import Flags, Matrix, Vector
from polylearn.explore._engine.controls import Choice, Slider
from polylearn.explore._engine.explorer import Explorer
from polylearn.explore._engine.frame import Frame
from polylearn.explore._engine.marks import Mark, Points, Rectangles, Segments
from polylearn.explore._engine.panel import Panel
from polylearn.explore.styles import FIT, GREY, GUIDE, ORANGE, TRAINING, TRUTH
from polylearn.inference import regression_table
from polylearn.least_squares import LeastSquares

ORDINARY = FIT.but(colour=GREY, label="the rest", opacity=0.5)
EXTREME = FIT.but(colour=ORANGE, opacity=0.9)
CAUGHT = FIT.but(colour=GREY, label="catches it", width=1.2)
MISSED = EXTREME.but(label="misses it", width=2.8)
NULL_SAMPLES = 10_000
SAMPLES, SAMPLES_DRAWN = 250, 60
GROUPS, GROUP_SIZE = 20, 10
# In the time series, each row keeps this share of the one before.
MEMORY = 0.7
STUDIES, STUDY_ROWS = 1000, 30
CANDIDATES = (1, 2, 5, 10, 20, 50, 100)


def t_by_luck() -> Explorer:
    """The slope's t in samples where y has nothing to do with x, beside a t that was observed."""
    random = np.random.default_rng(0)
    ts = {rows: _slope_t(*random.normal(size=(2, NULL_SAMPLES, rows))) for rows in (4, 10, 100)}
    edges = np.arange(-24, 25) / 4
    middles = (edges[:-1] + edges[1:]) / 2
    panel = Panel(
        "A bell-shaped histogram of t, centred on zero, with both tails marked beyond our own t.",
        xlabel="t, when the true slope is 0",
        ylabel="samples (%)",
        xlim=(edges[0], edges[-1]),
        ylim=(0, 11),
    )

    def frame(ours: float, rows: int) -> Frame:
        heights = 100 * np.histogram(ts[rows], edges)[0] / NULL_SAMPLES
        bars = _bars(edges, heights, np.abs(middles) > ours, "at least as far from 0")
        return Frame(
            [*bars, Segments([-ours, ours], 0, [-ours, ours], 11, GUIDE.but(label="± our t"))],
            numbers={
                "degrees of freedom": str(rows - 2),
                "share as far from 0": f"{np.mean(np.abs(ts[rows]) >= ours):.3f}",
            },
        )

    controls = {
        "ours": Slider("Our t", (np.arange(1, 21) / 4).tolist(), start=1.0),
        "rows": Choice("Rows in a sample", ts, start=100),
    }
    return Explorer("What t does luck give?", controls, [panel], frame)


def intervals_that_fail() -> Explorer:
    """95% intervals for a slope of 1, from rows that keep the formula's assumptions or not."""
    group = np.arange(GROUPS).repeat(GROUP_SIZE)
    ways: dict[str, dict[str, Any]] = {
        "plain": {},
        "robust": {"robust": True},
        "clustered": {"groups": group},
    }
    worlds: dict[str, Callable[[Matrix, Matrix], tuple[Matrix, Matrix]]] = {
        "independent": lambda x, noise: (x, noise),
        "a fan": lambda x, noise: (x, noise * np.exp(0.6 * x - 0.4)),
        "groups": lambda x, noise: (_shared(x), _shared(noise)),
        "time series": lambda x, noise: (_lingering(x), _lingering(noise)),
    }
    draws = np.random.default_rng(0).normal(size=(2, SAMPLES, len(group)))
    samples = {name: make(*draws) for name, make in worlds.items()}

    left = Panel(
        "One sample's noise: against x for a fan, and otherwise in the order of its rows.",
        xlabel="rows in order (for the fan, in order of x)",
        ylabel="noise in one sample",
        xlim=(0, len(group)),
        ylim=(-5, 5),
    ).draw(Segments(0, 0, len(group), 0, GUIDE))
    right = Panel(
        "An interval from each of many samples. Those that miss the true slope are marked.",
        xlabel=f"the first {SAMPLES_DRAWN} samples",
        ylabel="95% interval for the slope",
        xlim=(0, SAMPLES_DRAWN + 1),
        ylim=(0.3, 1.7),
    ).draw(Segments(0, 1, SAMPLES_DRAWN + 1, 1, TRUTH.but(label="true slope")))

    @cache
    def frame(world: str, way: str) -> Frame:
        xs, noises = samples[world]
        tables = [
            regression_table(LeastSquares(), x, x + noise, **ways[way])
            for x, noise in zip(xs, noises, strict=True)
        ]
        low, high = np.transpose([(table.low[1], table.high[1]) for table in tables])
        caught = (low <= 1) & (high >= 1)
        order = np.argsort(xs[0]) if world == "a fan" else np.arange(len(group))
        hits, misses = (np.flatnonzero(which[:SAMPLES_DRAWN]) for which in (caught, ~caught))
        return Frame(
            [Points(np.arange(len(group)), noises[0, order], TRAINING.but(label="", size=3.5))],
            [
                Segments(hits + 1, low[hits], hits + 1, high[hits], CAUGHT),
                Segments(misses + 1, low[misses], misses + 1, high[misses], MISSED),
            ],
            numbers={
                f"caught, of {SAMPLES} samples": f"{caught.mean():.0%}",
                "mean half-width": f"{np.mean(high - low) / 2:.2f}",
            },
        )

    controls = {"world": Choice("Rows", worlds), "way": Choice("Standard errors", ways)}
    return Explorer("Does 95% mean 95%?", controls, [left, right], frame)


def best_of_noise() -> Explorer:
    """The p-value of the best of several useless inputs, on the rows that chose it or on others."""
    random = np.random.default_rng(0)
    X = random.normal(size=(STUDIES, max(CANDIDATES), STUDY_ROWS))
    ts = np.abs(_slope_t(X, random.normal(size=(STUDIES, 1, STUDY_ROWS))))
    # On fresh rows, whichever input won is just one more column of noise.
    fresh = np.abs(_slope_t(*random.normal(size=(2, STUDIES, len(CANDIDATES), STUDY_ROWS))))
    edges = np.linspace(0, 1, 21)
    panel = Panel(
        "A histogram of p-values from pure noise. Honest ones are spread evenly from 0 to 1.",
        xlabel="p-value of the chosen input",
        ylabel=f"share of {STUDIES:,} studies (%)",
        xlim=(0, 1),
        ylim=(0, 100),
    ).draw(Segments(0, 5, 1, 5, GUIDE.but(label="as promised")))

    def frame(count: int, rows: str) -> Frame:
        t = fresh[:, CANDIDATES.index(count)] if rows == "fresh" else ts[:, :count].max(axis=1)
        p = [t_tails(each, STUDY_ROWS - 2) for each in t.tolist()]
        heights = 100 * np.histogram(p, edges)[0] / STUDIES
        return Frame(
            _bars(edges, heights, edges[:-1] == 0, "p below 0.05"),
            numbers={"“significant”": f"{heights[0]:.0f}%"},
        )

    controls = {
        "count": Slider("Inputs tried", CANDIDATES),
        "rows": Choice("Rows for the p-value", ["the same", "fresh"]),
    }
    return Explorer("Discoveries in pure noise", controls, [panel], frame)


def _slope_t(x: Matrix, y: Matrix) -> Matrix:
    """The t of a straight line's slope, for many samples at once. Rows run along the last axis."""
    x, y = (values - values.mean(axis=-1, keepdims=True) for values in (x, y))
    r = (x * y).sum(axis=-1) / np.sqrt((x**2).sum(axis=-1) * (y**2).sum(axis=-1))
    return np.asarray(r * np.sqrt((x.shape[-1] - 2) / (1 - r**2)))


def _shared(values: Matrix) -> Matrix:
    """Each row is partly its own, and partly a value that its whole group has."""
    of_group = np.roll(values[:, ::GROUP_SIZE], 1, axis=0)  # borrowed from another sample
    return 0.8 * of_group.repeat(GROUP_SIZE, axis=1) + 0.6 * values


def _lingering(values: Matrix) -> Matrix:
    """Each row is partly the row before, with the spread kept at 1."""
    series = values.copy()
    for row in range(1, values.shape[1]):
        series[:, row] = MEMORY * series[:, row - 1] + np.sqrt(1 - MEMORY**2) * values[:, row]
    return series


def _bars(edges: Vector, heights: Vector, marked: Flags, label: str) -> list[Mark]:
    return [
        Rectangles(edges[:-1][which], 0, edges[1:][which], heights[which], style)
        for which, style in [(marked, EXTREME.but(label=label)), (~marked, ORDINARY)]
    ]
