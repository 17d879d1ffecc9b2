"""Explorers for choosing a hypothesis space, and then its best member."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.polynomial import Polynomial, chebyshev

from polylearn._support.arrays import Vector
from polylearn._support.estimator import predictions_of
from polylearn.explore._engine.controls import Slider
from polylearn.explore._engine.explorer import Explorer
from polylearn.explore._engine.frame import Frame
from polylearn.explore._engine.marks import Curve, Label, Mark, Points, Rectangles, Segments
from polylearn.explore._engine.panel import Panel, Picture
from polylearn.explore._engine.wording import formula, number, superscript
from polylearn.explore._pictures.contours import Bowl, contour_panel
from polylearn.explore._pictures.fits import (
    checked_rows,
    curve_of,
    fit_panel,
    one_input,
    padded,
    points_of,
)
from polylearn.explore.styles import DASHED, FIT, GREY, GUIDE, RESIDUAL, SERIES, TRAINING, Style
from polylearn.holdout import Rows
from polylearn.least_squares import LeastSquares
from polylearn.scores import residuals, sse

SPACES = ("constants", "lines", "quadratics", "cubics", "quartics")
MEMBER = Style(GREY, "other members", width=0.8, opacity=0.45)
YOUR_LINE = FIT.but(label="your line", marker="o", size=9)
YOUR_CONTOUR = FIT.but(label="its contour", width=1.2, dash=DASHED)


def show_spaces(rows: Rows) -> Picture:
    """A few lines beside a few quadratics, none of them fitted to the rows."""
    panels = []
    for degree in (1, 2):
        alt = f"Many different {SPACES[degree]} cross the points in all directions."
        panel = fit_panel(rows, alt, title=f"A few of the {SPACES[degree]}")
        panels.append(panel.draw(_members(panel, degree, MEMBER.but(label="", opacity=0.8))))
    return Picture(*panels)


def walk_the_loss(rows: Rows) -> Explorer:
    """Move a line's intercept and slope: a point on the loss contours, beside the line itself."""
    rows = one_input(rows)
    x, y = rows.X, rows.y
    bowl = Bowl(np.column_stack([np.ones_like(x), x]), y)
    # The sliders reach the flat line at the mean, and leave room to roam even if that is the best.
    reach = bowl.contour(max(bowl.sse([y.mean(), 0]), 2 * bowl.lowest))
    intercepts, slopes = map(_round_values, reach.coordinates)

    left = fit_panel(rows, "Points and an adjustable line, joined by their residuals.")
    right = contour_panel(
        bowl,
        "Long, tilted ellipses of equal SSE around a minimum. A dot marks the current line.",
        xlabel="intercept",
        ylabel="slope",
        xlim=padded(intercepts, 0.04),
        ylim=padded(slopes, 0.04),
    )

    def frame(intercept: float, slope: float) -> Frame:
        line = Polynomial([intercept, slope])
        total = sse(y, line(x))
        excess, height = total - bowl.lowest, residuals(y, line(x)).mean()
        # The excess SSE is one part for the line's height plus one part for its tilt.
        if excess <= 0.03 * bowl.lowest:
            verdict = (
                f"Within 3% of the bottom of the bowl, where the SSE is {number(bowl.lowest)}."
            )
        elif len(y) * height**2 > excess / 2:
            verdict = (
                f"The main fault is the height: the line is too {'low' if height > 0 else 'high'}."
            )
        else:
            fault = "low" if slope < bowl.minimum[1] else "high"
            verdict = f"The main fault is the tilt: the slope is too {fault}."
        return Frame(
            [Segments(x, y, x, line(x), RESIDUAL), curve_of(line, left, YOUR_LINE)],
            [bowl.contour(total, YOUR_CONTOUR), Points(intercept, slope, YOUR_LINE)],
            numbers={"prediction =": formula(line.coef, 6), "SSE": number(total)},
            sentence=verdict,
        )

    controls = {
        "intercept": _slider_near("Intercept", intercepts, y.mean()),
        "slope": _slider_near("Slope", slopes, 0),
    }
    return Explorer("Every line is a point", controls, [left, right], frame)


def show_leftovers(rows: Rows, lines: Mapping[str, Any]) -> Picture:
    """For each named line, its residuals against x and the straight trend that is left in them."""
    rows = one_input(rows)
    misses = {name: residuals(rows.y, predictions_of(f, rows.X)) for name, f in lines.items()}
    ylim = padded(list(misses.values()), 0.15)
    panels = []
    for name, e in misses.items():
        alt = f"The residuals of {name} against x, with a line for the trend that remains."
        dots = TRAINING.but(label="residual")
        of_residuals = replace(rows, y=e)
        panel = fit_panel(
            of_residuals, alt, dots, title=name.capitalize(), ylabel="residual", ylim=ylim
        )
        trend = curve_of(LeastSquares().fit(rows.X, e), panel, SERIES[1].but(label="trend"))
        panels.append(panel.draw(Curve(trend.coordinates[0], 0, GUIDE), trend))
    return Picture(*panels)


def show_repairs(x: Vector, y: Vector, lines: Sequence[tuple[float, float]]) -> Picture:
    """A few points around each (intercept, slope) in turn, with the residuals written in."""
    rows, panels = one_input(Rows(x, y)), []
    heights = [Polynomial(line)(rows.X) for line in lines]
    limits: dict[str, Any] = {"xlim": padded(x, 0.15), "ylim": padded([y, *heights], 0.15)}
    for line, predicted in zip(lines, heights, strict=True):
        written = [formula([e]) for e in rows.y - predicted]
        alt = f"The line {formula(line)} leaves residuals of {', '.join(written)}."
        panel = fit_panel(rows, alt, title=formula(line), xscale="whole", shape=0.55, **limits)
        panel.draw(curve_of(Polynomial(line), panel, FIT.but(label="")))
        panel.draw(Segments(rows.X, rows.y, rows.X, predicted, RESIDUAL))
        # Each label sits just beyond its point, on the side away from the line.
        places = rows.y + np.copysign(0.07 * np.ptp(limits["ylim"]), rows.y - predicted)
        panels.append(panel.draw(*map(Label, rows.X, places, written)))
    return Picture(*panels)


def show_ingredients(rows: Rows, curve: Polynomial) -> Picture:
    """Each power of x times its coefficient, beside the curve that they add up to."""
    x = one_input(rows).X
    grid = np.linspace(*padded(x, 0.04))
    coefficients = np.asarray(curve.convert().coef, dtype=float)
    parts = [value * grid**power for power, value in enumerate(coefficients)]
    limits: dict[str, Any] = {"xlim": padded(x, 0.04), "ylim": padded([*np.ravel(parts), *rows.y])}
    left = Panel("One curve for each power of x.", title="Each feature, scaled", **limits)
    for power, (value, style) in enumerate(zip(coefficients, cycle(SERIES[1:]))):
        feature = "x" + superscript(power) * (power > 1) if power else "1"
        left.draw(Curve(grid, parts[power], style.but(label=f"{formula([value])} × {feature}")))
    right = fit_panel(rows, "Their sum, a curve through the points.", title="Their sum", **limits)
    return Picture(left, right.draw(curve_of(curve, right, FIT.but(label=formula(coefficients)))))


def best_of_each_space(rows: Rows) -> Explorer:
    """Widen the space one power at a time, and compare each winner with the one before."""
    rows = one_input(rows)
    winners = [LeastSquares(degree=degree).fit(rows.X, rows.y) for degree in range(len(SPACES))]
    totals = [sse(rows.y, winner.predict(rows.X)) for winner in winners]
    left = fit_panel(rows, "Faint members of one space, and its best member through the points.")
    right = Panel(
        "A bar for the lowest SSE in each space so far. No bar is taller than the one before.",
        xlabel="degree",
        ylabel="lowest SSE in the space",
        xscale="whole",
        xlim=(-0.6, len(SPACES) - 0.4),
        ylim=(0, 1.12 * totals[0]),
    )
    members = [_members(left, degree, MEMBER) for degree in range(len(SPACES))]
    curves = [curve_of(winner, left, FIT.but(label="best member")) for winner in winners]
    beaten = [curve_of(winner, left, SERIES[1].but(label="previous winner")) for winner in winners]

    def frame(degree: int) -> Frame:
        best = winners[degree]
        fits: list[Mark] = [members[degree], curves[degree]]
        verdict = "The best constant is the mean of y."
        if degree:
            fits.append(beaten[degree - 1])
            gain = number(max(totals[degree - 1] - totals[degree], 0), 3)
            verdict = f"The best of the {SPACES[degree - 1]} is in here too, and loses by {gain}."
        bars: list[Mark] = []
        for d, total in enumerate(totals[: degree + 1]):
            bar = TRAINING.but(label="", opacity=0.9 if d == degree else 0.35)
            bars.append(Rectangles(d - 0.35, 0, d + 0.35, total, bar))
            bars.append(Label(d, total + 0.05 * totals[0], number(total)))
        numbers = {
            "best =": formula([best.intercept_, *best.coef_]),
            "SSE": number(totals[degree]),
        }
        return Frame(fits, bars, numbers=numbers, sentence=verdict)

    space = Slider("Space", range(len(SPACES)), start=1, show=SPACES.__getitem__)
    return Explorer("The best of each space", {"degree": space}, [left, right], frame)


def show_two_inputs(
    X: Any, y: Any, models: Mapping[str, Any], names: tuple[str, str], ylabel: str = "y"
) -> Picture:
    """Each model against the first input, with a curve for each value of the second."""
    rows = checked_rows(X, y)
    inputs = np.asarray(rows.X, dtype=float).reshape(len(rows), -1)
    levels = np.unique(inputs[:, -1])
    if inputs.shape[1] != 2 or len(levels) > len(SERIES):
        raise ValueError(
            f"This picture needs two inputs, the second with at most {len(SERIES)} different "
            f"values. X has {inputs.shape[1]} columns, the last with {len(levels)} values."
        )
    first, second = inputs.T
    grid = np.linspace(*padded(first, 0.04))
    panels = []
    for title, model in models.items():
        panel = Panel(
            f"{title}: {ylabel} against {names[0]}, with one curve for each {names[1]}.",
            title=title,
            xlabel=names[0],
            ylabel=ylabel,
            xlim=padded(first, 0.04),
            ylim=padded(rows.y, 0.15),
        )
        for level, series in zip(levels, SERIES, strict=False):
            style, here = series.but(label=f"{names[1]} {level:g}", width=1.6), second == level
            along = np.column_stack([grid, np.full_like(grid, level)])
            panel.draw(Curve(grid, predictions_of(model, along), style))
            panel.draw(points_of(Rows(first[here], rows.y[here]), style))
        panels.append(panel)
    return Picture(*panels)


def _members(panel: Panel, degree: int, style: Style) -> Curve:
    """Polynomials of this degree, picked at random from those that cross the panel."""
    heights = np.random.default_rng(0).uniform(*panel.axes.get_ylim(), size=(degree + 1, 7))
    coefficients = chebyshev.chebfit(chebyshev.chebpts1(degree + 1), heights, degree)
    curves = chebyshev.chebval(np.linspace(-1, 1), coefficients)
    return Curve(np.linspace(*panel.axes.get_xlim()), curves, style)


def _round_values(values: Vector) -> Vector:
    """About two dozen round numbers that span the values."""
    return np.asarray(MaxNLocator(26, steps=[1, 2, 5, 10]).tick_values(values.min(), values.max()))


def _slider_near(label: str, values: Vector, start: float) -> Slider:
    nearest = values[np.argmin(np.abs(values - start))]
    return Slider(label, values, nearest, show=lambda value: formula([value], 10))
