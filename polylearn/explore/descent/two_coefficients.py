"""Descent on a straight line's intercept and slope, seen from above on the loss contours."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike

from polylearn.explore._engine.controls import Choice, Slider
from polylearn.explore._engine.explorer import Explorer
from polylearn.explore._engine.frame import Frame
from polylearn.explore._engine.marks import Curve, Points, Segments
from polylearn.explore._engine.panel import Panel, Picture
from polylearn.explore._engine.wording import formula, number
from polylearn.explore._pictures.contours import Bowl, contour_panel
from polylearn.explore._pictures.fits import curve_of, fit_panel, one_input
from polylearn.explore.descent.trail import trail
from polylearn.explore.styles import CURRENT, FIT, GUIDE, TRAINING
from polylearn.gradient_descent import GradientDescent, History
from polylearn.holdout import Rows

STEPS = 60
SHARES_OF_LIMIT = (0.074, 0.22, 0.5, 0.74, 0.92, 1.06)
EPOCHS = 2
BATCH_SIZES = (128, 64, 32, 16, 8, 4, 2, 1)
BATCH_RATES = (0.01, 0.03, 0.1)
LOSS = TRAINING.but(label="MSE on all the rows")
SHAPE = 0.72
CUT = 2.0


class Terrain:
    """The MSE of a straight line through the rows, over its intercept and slope."""

    def __init__(self, rows: Rows, standardize: bool, start: ArrayLike = (0, 0)) -> None:
        self.rows = rows = one_input(rows)
        self.standardize, self.start = standardize, np.asarray(start, dtype=float)
        if np.ptp(rows.X) == 0 or np.ptp(rows.y) == 0:
            raise ValueError("There is no slope to find: x and y must each vary from row to row.")
        self.limit = self.walk(epochs=0).rate_limit
        x = (rows.X - rows.X.mean()) / rows.X.std() if standardize else rows.X
        self.bowl = Bowl(np.column_stack([np.ones(len(x)), x]), rows.y)
        self.lowest = self.bowl.lowest / len(x)

    def walk(self, **settings: Any) -> History:
        """A descent from the start, with these settings of ``GradientDescent``."""
        model = GradientDescent(standardize=self.standardize, start=self.start, tolerance=0)
        return model.set_params(**settings).trace(self.rows.X, self.rows.y)

    def contours(self, alt: str, title: str = "") -> Panel:
        """Both axes share one scale, so steepest descent is seen to cross contours squarely."""
        offset = self.start - self.bowl.minimum
        across, up = self.bowl.minimum + 0.3 * offset
        reach = 0.95 * max(abs(offset[0]), abs(offset[1]) / SHAPE) or 1.0
        return contour_panel(
            self.bowl,
            alt,
            title=title,
            xlabel="intercept" if self.standardize else "intercept β₀",
            ylabel="weight w₁" if self.standardize else "coefficient β₁",
            xlim=(across - reach, across + reach),
            ylim=(up - SHAPE * reach, up + SHAPE * reach),
            shape=SHAPE,
        )

    def loss_panel(self, unit: str, last: int) -> Panel:
        """Room for the loss at each step or epoch, above a line at the lowest that it can be."""
        first = self.bowl.sse(self.start) / len(self.rows)
        floor = max(self.lowest, 1e-6 * first)  # A perfect fit has no place on a log scale.
        panel = Panel(
            f"The MSE after each {unit}, above a level line at the lowest possible MSE.",
            xlabel=unit,
            ylabel="MSE (log scale)",
            xlim=(-0.03 * last, 1.03 * last),
            ylim=(0.35 * floor, 4 * first),
            xscale="whole",
            yscale="log",
        )
        return panel.draw(Segments(0, floor, last, floor, GUIDE.but(label="lowest MSE")))


def walk_downhill(rows: Rows, start: Sequence[float] = (0, 0)) -> Explorer:
    """Play a descent from ``start`` (intercept, slope): on the contours, as a line, as a loss."""
    terrain = Terrain(rows, standardize=False, start=start)
    rates = [float(f"{share * terrain.limit:.2g}") for share in SHARES_OF_LIMIT]
    walks = {rate: terrain.walk(learning_rate=rate, epochs=STEPS) for rate in rates}
    contours = terrain.contours("Long, narrow contours of the loss, and a descent's path on them.")
    fit = fit_panel(rows, "The rows, and the straight line that the descent has reached.")
    losses = terrain.loss_panel("step", STEPS)

    def frame(rate: float, step: int) -> Frame:
        walk = walks[rate]
        weights, loss = walk.weights[: step + 1], walk.loss[: step + 1]
        if step == 0:
            sentence = "This is the first guess. Press play, or drag the step."
        elif walk.diverged:
            sentence = "Each step lands higher up the far wall of the valley: descent is diverging."
        elif loss[-1] <= 1.01 * terrain.lowest:
            sentence = "The loss is within 1% of its lowest."
        elif step == 1:
            sentence = "The first step sets off at right angles to the contours."
        elif rate > 0.6 * terrain.limit:
            sentence = "The steps overshoot across the valley, while making headway along it."
        else:
            sentence = "The steps drop to the valley floor, and then crawl along it."
        return Frame(
            trail(*weights.T),
            [curve_of(Polynomial(weights[-1]), fit, FIT.but(label="the line so far"))],
            [Curve(np.arange(len(loss)), loss, LOSS), Points(len(loss) - 1, loss[-1], CURRENT)],
            numbers={
                "prediction =": formula(weights[-1]),
                "MSE": number(loss[-1]),
                "lowest MSE": number(terrain.lowest),
            },
            sentence=sentence,
        )

    controls = {
        "rate": Slider("Learning rate η", rates, rates[1]),
        "step": Slider("Step", range(STEPS + 1), 1, play=True),
    }
    return Explorer("Walking downhill", controls, [contours, fit, losses], frame)


def slice_the_bowl(rows: Rows) -> Explorer:
    """Cut through the bottom of a line's loss in any direction, and see how sharply it bends."""
    bowl = Terrain(rows, standardize=False).bowl
    n, (intercept, slope) = len(rows), bowl.minimum
    contours = contour_panel(
        bowl,
        "Long, narrow contours of the loss, and a straight cut through their centre.",
        xlabel="intercept β₀",
        ylabel="coefficient β₁",
        xlim=(intercept - CUT / SHAPE, intercept + CUT / SHAPE),
        ylim=(slope - CUT, slope + CUT),
        shape=SHAPE,
    )
    distances = np.linspace(-CUT, CUT, 61)
    angles = range(0, 181, 5)
    cuts = {
        angle: bowl.minimum + np.outer(distances, [np.cos(radians), np.sin(radians)])
        for angle, radians in zip(angles, np.radians(angles), strict=True)
    }
    losses = {angle: bowl.sse(cut) / n for angle, cut in cuts.items()}
    # A parabola of curvature c rises by c/2 times the distance squared.
    curvatures = {a: 2 * (loss[-1] - bowl.lowest / n) / CUT**2 for a, loss in losses.items()}
    side = Panel(
        "The MSE along the cut: a parabola, which is wide in some directions and narrow in others.",
        xlabel="distance along the cut",
        ylabel="MSE",
        xlim=(-CUT, CUT),
        ylim=(0, 1.05 * np.max(list(losses.values()))),
    )

    def frame(angle: int) -> Frame:
        curvature = curvatures[angle]
        if curvature == max(curvatures.values()):
            sentence = "Straight across the valley: the sharpest bend, and the lowest limit."
        elif curvature == min(curvatures.values()):
            sentence = "Along the valley floor: the gentlest bend."
        else:
            sentence = "Some cuts bend more sharply than this one, and some more gently."
        return Frame(
            [Curve(cuts[angle][:, 0], cuts[angle][:, 1], FIT.but(label="the cut"))],
            [Curve(distances, losses[angle], FIT.but(label=""))],
            numbers={
                "curvature c =": number(curvature, 3),
                "limit 2/c =": number(2 / curvature, 3),
            },
            sentence=sentence,
        )

    controls = {"angle": Slider("Direction of the cut", angles, 90, lambda angle: f"{angle}°")}
    return Explorer("A different bend in each direction", controls, [contours, side], frame)


def show_scaling(rows: Rows, start: Sequence[float] = (0, 0), steps: int = 10) -> Picture:
    """The same first guess and number of steps, with x as it is and with x standardised."""
    raw = Terrain(rows, standardize=False, start=start)
    x, (intercept, slope) = raw.rows.X, start
    scaled = Terrain(rows, standardize=True, start=(intercept + slope * x.mean(), slope * x.std()))
    panels = []
    for name, terrain in {"Raw x": raw, "Standardised x": scaled}.items():
        walk = terrain.walk(epochs=steps)
        title = f"{name}: {steps} steps at η = {number(walk.learning_rate, 2)}"
        alt = f"{title}, on the loss contours. They end at an MSE of {number(walk.loss[-1])}."
        panels.append(terrain.contours(alt, title).draw(*trail(*walk.weights.T)))
    return Picture(*panels)


def batch_sizes(rows: Rows) -> Explorer:
    """The same few epochs on standardised rows, cut into batches of different sizes."""
    terrain = Terrain(rows, standardize=True)
    n = len(terrain.rows)
    contours = terrain.contours("Round contours of the loss, and a path that wanders across them.")
    losses = terrain.loss_panel("epoch", EPOCHS)
    sizes = [n, *(size for size in BATCH_SIZES if size < n)]
    walks = {
        (size, rate): terrain.walk(learning_rate=rate, batch_size=size, epochs=EPOCHS)
        for size in sizes
        for rate in BATCH_RATES
    }

    def frame(size: int, rate: float) -> Frame:
        walk = walks[size, rate]
        # Where a jittering walk happens to end is luck, so its last epoch is judged as a whole.
        late = walk.loss[walk.epochs > walk.epochs[-1] - 1].mean()
        rises = np.mean(np.diff(walk.loss) > 0)
        if walk.diverged:
            sentence = "Batches this small throw the line out of the bowl at this rate."
        elif size == n:
            sentence = "Every step goes straight downhill, but each one costs a whole epoch."
        elif rises < 0.1:
            sentence = "Each batch points roughly downhill, and an epoch now buys several steps."
        else:
            sentence = "It gets near the bottom, then jitters: each batch pulls its own way."
        return Frame(
            trail(*walk.weights.T),
            [Curve(walk.epochs, walk.loss, LOSS.but(width=1.2))],
            numbers={
                "steps": f"{walk.steps[-1]:,}",
                "average MSE in the last epoch": number(late),
                "lowest MSE": number(terrain.lowest),
            },
            sentence=sentence,
        )

    controls = {
        "size": Slider("Rows in a batch", sizes),
        "rate": Choice("Learning rate η", BATCH_RATES, BATCH_RATES[-1]),
    }
    return Explorer(
        f"{EPOCHS} epochs, in large or small batches", controls, [contours, losses], frame
    )
