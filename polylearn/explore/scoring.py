"""Explorers for scoring a curve: residuals, their squares, and the scores made from them."""

from typing import Any

import numpy as np
from numpy.polynomial import Polynomial

from polylearn._support.arrays import Vector
from polylearn._support.estimator import predictions_of
from polylearn.explore._engine.controls import Slider
from polylearn.explore._engine.explorer import Explorer
from polylearn.explore._engine.frame import Frame
from polylearn.explore._engine.marks import Label, Points, Rectangles, Segments
from polylearn.explore._engine.panel import Panel, Picture
from polylearn.explore._engine.wording import formula, number
from polylearn.explore._pictures.fits import curve_of, fit_panel, one_input, padded
from polylearn.explore.styles import CURRENT, FIT, ORANGE, RESIDUAL, TRAINING, Style
from polylearn.holdout import Rows
from polylearn.least_squares import LeastSquares
from polylearn.scores import mse, r2, residuals, rmse, sse

SQUARE = Style(ORANGE, "squared residual", opacity=0.35)
CURVE = FIT.but(label="the curve")


def show_residuals(rows: Rows, curve: Any) -> Panel:
    """Each row joined to the curve by its residual."""
    rows = one_input(rows)
    panel = fit_panel(rows, "Points around a curve, each joined to it by a vertical line.")
    misses = Segments(rows.X, rows.y, rows.X, predictions_of(curve, rows.X), RESIDUAL)
    return panel.draw(curve_of(curve, panel, CURVE), misses)


def show_baseline(rows: Rows, curve: Any) -> Picture:
    """The squared residuals of the mean, beside those of the curve."""
    rows = one_input(rows)
    panels = []
    for name, model in {"the mean": Polynomial([rows.y.mean()]), "the curve": curve}.items():
        predicted = predictions_of(model, rows.X)
        total = number(sse(rows.y, predicted))
        alt = f"Squared residuals around {name}. Their areas add up to {total}."
        panel = fit_panel(rows, alt, title=f"Around {name}: total area {total}")
        line = curve_of(model, panel, FIT.but(label=name))
        panels.append(panel.draw(line, _squares(panel, rows.X, rows.y, predicted)))
    return Picture(*panels)


def fit_by_hand(rows: Rows, start: Polynomial) -> Explorer:
    """Move a quadratic's three coefficients away from ``start``, and watch the squares."""
    rows = one_input(rows)
    x, y = rows.X, rows.y
    panel = fit_panel(
        rows, "Points and an adjustable curve. Each residual is the side of a shaded square."
    )
    best = LeastSquares(degree=2).fit(x, y)
    lowest, first = sse(y, best.predict(x)), sse(y, start(x))

    def frame(constant: float, linear: float, quadratic: float) -> Frame:
        curve = Polynomial([constant, linear, quadratic])
        predicted = curve(x)
        total, squares = sse(y, predicted), residuals(y, predicted) ** 2
        if total < 1.05 * lowest:
            verdict = "That is within 5% of the lowest SSE that any quadratic can reach."
        elif np.isclose(total, first):
            verdict = "This is the score to beat."
        else:
            verdict = (
                f"{'Better' if total < first else 'Worse'} than the {number(first)} you began with."
            )
        added = " + ".join(number(square, 2) for square in squares[:3])
        misses = Segments(x, y, x, predicted, RESIDUAL)
        return Frame(
            [_squares(panel, x, y, predicted), misses, curve_of(curve, panel, CURVE)],
            numbers={"prediction =": formula(curve.coef), f"SSE = {added} + … =": number(total)},
            sentence=verdict,
        )

    labels = {
        "constant": "Constant",
        "linear": "Coefficient of x",
        "quadratic": "Coefficient of x²",
    }
    begin = np.append(start.convert().coef, [0, 0])[:3]
    goals = [best.intercept_, *best.coef_]
    controls = {
        name: _slider_towards(label, value, goal)
        for (name, label), value, goal in zip(labels.items(), begin, goals, strict=True)
    }
    return Explorer("Shrink the squares", controls, [panel], frame)


def one_outlier(rows: Rows, curve: Any) -> Explorer:
    """Lift one row away from a fixed curve, and see how much of the SSE it takes over."""
    rows = one_input(rows)
    x, predicted = rows.X, predictions_of(curve, rows.X)
    moved = int(np.argsort(x)[len(x) // 4])
    others = np.arange(len(x)) != moved
    rest = sse(rows.y[others], predicted[others])
    heights = _round_step(np.ptp(rows.y) / 20) * np.arange(25)

    left = fit_panel(
        rows.take(np.flatnonzero(others)),
        "A fixed curve and its points. One ringed point rises above the rest.",
        ylim=padded(np.append(rows.y, predicted[moved] + heights), 0.12),
    )
    left.draw(curve_of(curve, left, CURVE))
    right = Panel(
        "Two bars: the squared residual of the moved point, and of all the others together.",
        xlabel="",
        ylabel="squared residuals",
        xlim=(-0.6, 1.6),
        ylim=(0, 1.12 * max(rest, heights[-1] ** 2)),
    )
    right.axes.set_xticks([0, 1], [f"the other {len(x) - 1} together", "the ringed point"])
    right.draw(Rectangles(-0.3, 0, 0.3, rest, RESIDUAL.but(label="", opacity=0.5)))
    above = 0.05 * right.axes.get_ylim()[1]
    right.draw(Label(0, rest + above, number(rest)))

    def frame(residual: float) -> Frame:
        y = np.where(others, rows.y, predicted + residual)
        square, point = residual**2, (x[moved], y[moved])
        return Frame(
            [_squares(left, x, y, predicted), Points(*point, TRAINING), Points(*point, CURRENT)],
            [
                Rectangles(0.7, 0, 1.3, square, SQUARE.but(label="", opacity=0.7)),
                Label(1, square + above, number(square)),
            ],
            numbers={
                "SSE": number(sse(y, predicted)),
                "MSE": number(mse(y, predicted)),
                "RMSE": number(rmse(y, predicted)),
                "R²": number(r2(y, predicted), 3),
                "MAE": number(np.abs(y - predicted).mean()),
            },
            sentence=f"One point in {len(x)} makes {square / (square + rest):.0%} of the SSE.",
        )

    control = Slider("Residual of the ringed point", heights, start=heights[2])
    return Explorer("One point goes astray", {"residual": control}, [left, right], frame)


def _squares(panel: Panel, x: Vector, y: Vector, predicted: Vector) -> Rectangles:
    """A box on each residual that is square on the screen, and opens towards the middle."""
    xlim, ylim = panel.axes.get_xlim(), panel.axes.get_ylim()
    side = np.abs(y - predicted) * panel.shape * np.ptp(xlim) / np.ptp(ylim)
    return Rectangles(x, y, x + np.copysign(side, np.mean(xlim) - x), predicted, SQUARE)


def _slider_towards(label: str, start: float, goal: float) -> Slider:
    """Nine round steps that take in both the start and the goal."""
    step = _round_step((abs(goal - start) or abs(goal) or 1.0) / 4)
    middle = round((goal - start) / step / 2)
    return Slider(label, np.round(start + step * (middle + np.arange(-4, 5)), 12), start)


def _round_step(size: float) -> float:
    """The number 1, 2 or 5 times a power of ten that is nearest ``size``."""
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(size))
    return float(steps[np.argmin(np.abs(np.log(steps / size)))])
