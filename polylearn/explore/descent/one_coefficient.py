"""Descent along a single coefficient, where the whole loss can be drawn as a curve."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from polylearn._support.arrays import Vector
from polylearn.explore._engine.controls import Slider
from polylearn.explore._engine.explorer import Explorer
from polylearn.explore._engine.frame import Frame
from polylearn.explore._engine.marks import Curve, Points, Segments
from polylearn.explore._engine.panel import Limits, Panel
from polylearn.explore._engine.wording import number
from polylearn.explore._pictures.fits import curve_of, fit_panel, one_input, padded
from polylearn.explore.descent.trail import trail
from polylearn.explore.styles import CURRENT, DASHED, FIT, GREY, GUIDE, ORANGE, Style
from polylearn.holdout import Rows
from polylearn.scores import mse

LOSS = Style(GREY, "loss", width=1.6)
TANGENT = Style(ORANGE, "slope at the ring", width=2.2, dash=DASHED)
STEPS = 8
STARTS = 33
STEPS_TO_SETTLE = 300


class Parabola:
    """The MSE of the line ``beta * x``, as a function of ``beta``."""

    def __init__(self, rows: Rows) -> None:
        rows = one_input(rows)
        x, y = rows.X, rows.y
        if x @ y == 0:
            raise ValueError(
                "The best line through the origin is flat for these rows, so a descent from "
                "zero has nowhere to go. Pass an input that says something about y."
            )
        self.curvature = float(2 * np.mean(x**2))
        self.best = float(x @ y / (x @ x))
        self.lowest = mse(y, self.best * x)

    def __call__(self, beta: Any) -> Any:
        return self.lowest + self.curvature / 2 * (beta - self.best) ** 2

    def panel(self, alt: str) -> Panel:
        """The parabola, a little past the start at zero and its mirror image."""
        betas = np.sort(self.best * np.linspace(-0.6, 2.6, 101))
        limits: dict[str, Any] = {"xlim": padded(betas, 0), "ylim": (0, self(betas[0]))}
        panel = Panel(alt, xlabel="coefficient β", ylabel="MSE", **limits)
        return panel.draw(Curve(betas, self(betas), LOSS))


def show_slope(rows: Rows, beta: float) -> Panel:
    """The loss of the line ``beta * x``, with its slope at one value of ``beta``."""
    loss = Parabola(rows)
    slope = loss.curvature * (beta - loss.best)
    panel = loss.panel(
        f"A U-shaped loss. At β = {beta:g}, a straight line of slope {number(slope)} touches it."
    )
    nudges = 0.45 * loss.best * np.array([-1, 1])
    tangent = Curve(beta + nudges, loss(beta) + slope * nudges, TANGENT)
    return panel.draw(tangent, Points(beta, loss(beta), CURRENT))


def step_size(rows: Rows) -> Explorer:
    """A few steps down the parabola from zero, at rates on both sides of the stable limit."""
    loss = Parabola(rows)
    steps = np.arange(STEPS + 1.0)
    left = loss.panel("A U-shaped loss, with the steps of a descent hopping along it.")
    right = Panel(
        "The coefficient after each step, beside a level line at its best value.",
        xlabel="step",
        ylabel="coefficient β",
        xlim=padded(steps, 0.05),
        ylim=left.axes.get_xlim(),
        xscale="whole",
    )
    right.draw(Segments(-1, loss.best, STEPS + 1, loss.best, GUIDE.but(label="best β")))

    def frame(rate: float) -> Frame:
        factor = 1 - rate * loss.curvature
        betas = loss.best * (1 - factor ** np.arange(STEPS + 1))
        return Frame(
            trail(betas, loss(betas)),
            trail(steps, betas),
            numbers={
                "each step multiplies the distance by": number(factor, 3),
                f"MSE after {STEPS} steps": number(loss(betas[-1])),
                "lowest MSE": number(loss.lowest),
            },
            sentence=_what_the_factor_does(factor),
        )

    limit = 2 / loss.curvature
    notch = float(f"{limit / 15:.1g}")
    rates = notch * np.arange(1, np.ceil(1.1 * limit / notch) + 1)
    controls = {"rate": Slider("Learning rate η", rates)}
    return Explorer("How long a step?", controls, [left, right], frame)


def _what_the_factor_does(factor: float) -> str:
    if factor > 0.15:
        return "Every step falls short, so β creeps up on the bottom from one side."
    if factor > -0.15:
        return "The very first step lands almost at the bottom."
    if factor > -1:
        return "Every step overshoots, but lands lower than it began, so β still closes in."
    return "Every step lands at least as far from the bottom as it began. It will never arrive."


def choose_a_start(
    rows: Rows, curve: Callable[[float, Vector], Vector], between: Limits
) -> Explorer:
    """Descend the MSE of ``curve(beta, x)`` from starts ``between`` two values of ``beta``."""
    rows = one_input(rows)
    betas = np.linspace(*padded(between, 0.04), 601)
    losses = np.array([mse(rows.y, curve(beta, rows.X)) for beta in betas])
    if np.ptp(losses) == 0:
        raise ValueError("The loss is level: `curve(beta, x)` must change when beta does.")
    slopes = np.gradient(losses, betas)
    # Half the stable limit of the sharpest bend, so that no step leaps out of its valley.
    rate = 1 / np.abs(np.gradient(slopes, betas)).max()
    starts = np.linspace(*between, STARTS)
    walks = [starts]
    for _ in range(STEPS_TO_SETTLE):
        walks.append((walks[-1] - rate * np.interp(walks[-1], betas, slopes)).clip(*betas[[0, -1]]))
    paths = dict(zip(starts, np.transpose(walks), strict=True))

    left = Panel(
        "The loss against the coefficient, with a descent running down into one of its valleys.",
        xlabel="coefficient β",
        ylabel="MSE",
        xlim=padded(betas, 0),
        ylim=(0, 1.1 * losses.max()),
    ).draw(Curve(betas, losses, LOSS))
    right = fit_panel(rows, "The rows, and the curve at which the descent ends.")

    def frame(start: float) -> Frame:
        path = paths[start]
        heights = np.interp(path, betas, losses)
        deepest = heights[-1] <= losses.min() + 0.01 * np.ptp(losses)
        return Frame(
            trail(path, heights),
            [curve_of(partial(curve, path[-1]), right, FIT.but(label="where descent ends"))],
            numbers={"final β": number(path[-1], 3), "final MSE": number(heights[-1], 3)},
            sentence=(
                "This start drains into the deepest valley."
                if deepest
                else "Descent has ended in the wrong valley. Nothing underfoot says that an MSE "
                f"of {number(losses.min(), 2)} lies beyond a hill."
            ),
        )

    controls = {"start": Slider("Starting value of β", starts, starts[STARTS // 2 + 1])}
    return Explorer("A loss with many valleys", controls, [left, right], frame)
