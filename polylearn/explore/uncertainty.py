"""Explorers for doubt: bootstrap bands, prediction intervals, and what lies beyond the data."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from polylearn._support.arrays import Flags, Matrix, Vector
from polylearn.bootstrap import bootstrap
from polylearn.datasets.populations import Population
from polylearn.explore._engine.controls import Choice, Slider
from polylearn.explore._engine.explorer import Explorer
from polylearn.explore._engine.frame import Frame
from polylearn.explore._engine.marks import Curve, Label, Mark, Points, Rectangles, Segments
from polylearn.explore._engine.panel import Panel
from polylearn.explore._engine.wording import number
from polylearn.explore._pictures.fits import curve_of, padded, points_of
from polylearn.explore.styles import (
    BLACK,
    CURRENT,
    DASHED,
    FIT,
    GREY,
    GUIDE,
    ORANGE,
    TEST,
    TRAINING,
    TRUTH,
    VALIDATION,
)
from polylearn.holdout import Rows
from polylearn.intervals import half_width
from polylearn.least_squares import LeastSquares

RESAMPLES = (1, 2, 3, 4, 5, 10, 20, 50, 100, 300)
FEWEST_FOR_A_BAND = 20
MOST_CURVES = 50
PERCENTS = (50, 60, 70, 80, 90, 95)
TRAINING_ROWS, HELD_OUT_ROWS, NEW_ROWS, NEW_ROWS_DRAWN = 30, 999, 5000, 120
GRID_POINTS = 81

BAND = FIT.but(label="90% band for the curve", width=1.5, dash=DASHED)
INTERVAL = FIT.but(colour=ORANGE, label="interval", width=1.8)
CAUGHT = TEST.but(label="new row, caught", size=4.5, opacity=0.6)
MISSED = TEST.but(colour=BLACK, label="new row, missed", size=4.5, hollow=True, width=0.8)


def growing_band(population: Population, degree: int, at: float) -> Explorer:
    """Refit to one resample after another, and collect the predictions at x = ``at``."""
    samples = {size: population.sample(size) for size in (15, 60, 240)}
    grid = np.append(np.linspace(population.low, population.high, GRID_POINTS), at)
    fits = {size: _bootstrap(rows, degree, grid) for size, rows in samples.items()}
    # The seed is the same, so these are the row numbers that those fits were given.
    picks = {
        n: bootstrap(np.asarray, np.arange(n), resamples=RESAMPLES[-1]).values for n in samples
    }
    truth = float(population.f(grid)[-1])
    edges = np.linspace(*padded([truth, *np.percentile(fits[15][:, -1], [1, 99])], 0.2), 41)

    left = Panel(
        "The rows, a faint curve for each resample, and the band that holds nine curves in ten.",
        xlim=(population.low, population.high),
        ylim=padded(samples[240].y),
    )
    bottom, top = left.axes.get_ylim()
    left.draw(curve_of(population.f, left, TRUTH), Segments(at, bottom, at, top, GUIDE))
    right = Panel(
        "A histogram of the resampled curves' predictions at one x, and the true value there.",
        xlabel=f"prediction at x = {at:g}",
        ylabel="resamples (tallest bar = 1)",
        xlim=(edges[0], edges[-1]),
        ylim=(0, 1.1),
    ).draw(Segments(truth, 0, truth, 1.1, TRUTH.but(label="true value")))

    def frame(count: int, size: int) -> Frame:
        rows, curves, there = samples[size], fits[size][:count, :-1], fits[size][:count, -1]
        picked = np.isin(np.arange(size), picks[size][count - 1])
        dot = points_of(rows).style.but(label="in the latest resample")
        band = np.percentile(curves, [5, 95], axis=0)
        enough = count >= FEWEST_FOR_A_BAND
        heights = np.histogram(there, edges)[0]
        numbers = {"rows left out of the latest": f"{1 - picked.mean():.0%}"}
        if enough:
            low, high = np.percentile(there, [5, 95])
            numbers["middle 90% of predictions"] = f"{number(low, 3)} to {number(high, 3)}"
            numbers["width"] = number(high - low, 2)
        return Frame(
            [
                Curve(grid[:-1], curves[:MOST_CURVES], FIT.but(label="", width=0.8, opacity=0.15)),
                Curve(grid[:-1], curves[-1], FIT.but(label="latest refit", width=1.4)),
                Points(rows.X[picked], rows.y[picked], dot),
                Points(
                    rows.X[~picked],
                    rows.y[~picked],
                    dot.but(colour=GREY, label="left out", hollow=True, width=0.8),
                ),
                Curve(
                    grid[:-1],
                    band if enough else band[:0],
                    BAND.but(colour=ORANGE, label="90% band"),
                ),
            ],
            [
                Rectangles(
                    edges[:-1],
                    0,
                    edges[1:],
                    heights / max(heights.max(), 1),
                    FIT.but(label="", opacity=0.55),
                )
            ],
            numbers=numbers,
            sentence="" if enough else f"The band appears from {FEWEST_FOR_A_BAND} resamples.",
        )

    controls = {
        "count": Slider("Resamples", RESAMPLES),
        "size": Choice("Rows in the sample", samples, start=60),
    }
    return Explorer("A band from resamples", controls, [left, right], frame)


def ten_places(misses: Sequence[float], covered: int) -> Panel:
    """Held-out misses along a line, and the places that they leave for a new one."""
    ordered = np.sort(misses)
    edges = np.array([0, *ordered, 1.2 * ordered[-1]])
    places = len(ordered) + 1
    panel = Panel(
        f"{len(ordered)} misses cut a line into {places} numbered places. The first {covered} "
        f"are shaded, up to the miss of {edges[covered]:g}.",
        xlabel="size of miss",
        ylabel="",
        title="Places for the next miss",
        xlim=(0, edges[-1]),
        ylim=(-0.15, 1),
        shape=0.3,
    )
    panel.axes.set_yticks([])
    shading = INTERVAL.but(label=f"{covered} places of {places}", opacity=0.3)
    middles = (edges[:-1] + edges[1:]) / 2
    return panel.draw(
        Rectangles(0, -0.15, edges[covered], 1, shading),
        Segments(ordered, 0, ordered, 1, GUIDE),
        Points(ordered, 0, VALIDATION.but(label="held-out miss")),
        *(Label(middle, 0.55, str(place)) for place, middle in enumerate(middles, start=1)),
    )


def catch_new_rows(population: Population) -> Explorer:
    """Three ways to draw an interval, and the share of new rows that each one catches."""
    train, held_out, new = _three_samples(population)
    grid = np.linspace(population.low, population.high, GRID_POINTS)
    places = np.append(grid, new.X)
    degrees = 1, 2, 9
    bounds = {}  # Each has a lower and an upper edge for every promise, at every place.
    for degree in degrees:
        model = LeastSquares(degree).fit(train.X, train.y)
        tails = np.array([[50 - percent / 2, 50 + percent / 2] for percent in PERCENTS])
        band = np.percentile(_bootstrap(train, degree, grid), tails, axis=0)
        bounds["the band", degree] = np.apply_along_axis(partial(np.interp, places, grid), 2, band)
        for source, rows in {"training": train, "held-out": held_out}.items():
            reach = np.outer([_half_width(model, rows, percent) for percent in PERCENTS], [-1, 1])
            bounds[f"{source} misses", degree] = model.predict(places) + reach[:, :, None]

    left = Panel(
        "The interval around a fitted curve, and new rows marked as caught or missed.",
        xlim=(population.low, population.high),
        ylim=padded(new.y, 0.05),
    )
    right = Panel(
        "The share of new rows caught against the share promised. Honest is on the diagonal.",
        xlabel="promised (%)",
        ylabel=f"caught, of {NEW_ROWS:,} new rows (%)",
        xlim=(45, 100),
        ylim=(0, 100),
    ).draw(Segments(0, 0, 100, 100, GUIDE.but(label="as promised")))

    def frame(source: str, degree: int, percent: int) -> Frame:
        drawn, at_new = np.split(bounds[source, degree], [GRID_POINTS], axis=2)
        caught = (at_new[:, 0] <= new.y) & (new.y <= at_new[:, 1])
        shares, i = 100 * caught.mean(axis=1), PERCENTS.index(percent)
        return Frame(
            [*_new_rows(new, caught[i], NEW_ROWS_DRAWN), Curve(grid, drawn[i], INTERVAL)],
            [
                Curve(PERCENTS, shares, TEST.but(label="")),
                Points(PERCENTS, shares, TEST.but(label="")),
                Points(percent, shares[i], CURRENT),
            ],
            numbers={
                "promised": f"{percent}%",
                "caught": f"{shares[i]:.0f}%",
                "median width": number(np.median(at_new[i, 1] - at_new[i, 0]), 2),
            },
        )

    controls = {
        "source": Choice("Interval from", dict.fromkeys(source for source, _ in bounds)),
        "degree": Choice("Degree", degrees, start=2),
        "percent": Slider("Promise", PERCENTS, start=90, show=lambda percent: f"{percent}%"),
    }
    return Explorer("Does it catch new rows?", controls, [left, right], frame)


def beyond_the_data(population: Population, **labels: Any) -> Explorer:
    """Keep a 90% band and a 90% interval, and draw new rows from further and further out."""
    train, held_out, _ = _three_samples(population)
    step = (population.high - population.low) / 4
    starts = (population.low + step * np.arange(7)).tolist()
    grid = np.linspace(starts[0], starts[-1] + step, 12 * len(starts) + 1)
    models = {degree: LeastSquares(degree).fit(train.X, train.y) for degree in (1, 2, 3)}
    bands = {d: np.percentile(_bootstrap(train, d, grid), [5, 95], axis=0) for d in models}
    panel = Panel(
        "A fit with its band and interval, carried past the training rows to meet new ones.",
        xlim=(grid[0], grid[-1]),
        ylim=(padded(train.y, 0.3)[0], padded(population.f(grid), 0.9)[1]),
        **labels,
    )
    panel.draw(curve_of(population.f, panel, TRUTH), points_of(train, TRAINING.but(size=4)))

    def frame(start: float, degree: int) -> Frame:
        model, end = models[degree], start + step
        new = replace(population, low=start, high=end).sample(NEW_ROWS, seed=2)
        reach = _half_width(model, held_out, 90)
        caught = np.abs(new.y - model.predict(new.X)) <= reach
        so_far = grid <= max(end, population.high) + step / 100  # allows for rounding
        edges = model.predict(grid[so_far]) + np.array([[-reach], [reach]])
        return Frame(
            [
                *_new_rows(new, caught, NEW_ROWS_DRAWN // 4),
                Curve(grid[so_far], bands[degree][:, so_far], BAND),
                Curve(grid[so_far], edges, INTERVAL.but(label="90% interval for a row")),
            ],
            numbers={"promised": "90%", "caught": f"{caught.mean():.0%}"},
        )

    controls = {
        "start": Slider(
            "New rows from", starts, starts[3], show=lambda x: f"{x:g} to {x + step:g}"
        ),
        "degree": Choice("Degree", models, start=2),
    }
    return Explorer("Past the last row", controls, [panel], frame)


def _three_samples(population: Population) -> list[Rows]:
    sizes = TRAINING_ROWS, HELD_OUT_ROWS, NEW_ROWS
    return [population.sample(size, seed) for seed, size in enumerate(sizes)]


def _bootstrap(rows: Rows, degree: int, grid: Vector) -> Matrix:
    """Each resample's fitted curve over the grid."""
    middle, scale = rows.X.mean(), rows.X.std()
    design, over = (np.vander((x - middle) / scale, degree + 1) for x in (rows.X, grid))
    refits = bootstrap(
        lambda Z, y: np.linalg.lstsq(Z, y)[0], design, rows.y, resamples=RESAMPLES[-1]
    )
    return np.asarray(refits.values @ over.T)


def _half_width(model: Any, rows: Rows, percent: int) -> float:
    return half_width(rows.y - model.predict(rows.X), percent / 100)


def _new_rows(rows: Rows, caught: Flags, most: int) -> list[Mark]:
    x, y, caught = rows.X[:most], rows.y[:most], caught[:most]
    return [Points(x[caught], y[caught], CAUGHT), Points(x[~caught], y[~caught], MISSED)]
