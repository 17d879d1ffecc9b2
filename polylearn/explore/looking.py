"""Explorers for the lab on looking at data."""

import numpy as np

from polylearn._support.arrays import Vector
from polylearn.explore._engine.controls import Choice, Slider
from polylearn.explore._engine.explorer import Explorer
from polylearn.explore._engine.frame import Frame
from polylearn.explore._engine.marks import Curve, Points, Rectangles
from polylearn.explore._engine.panel import Panel
from polylearn.explore._engine.wording import number
from polylearn.explore._pictures.fits import curve_of, padded
from polylearn.explore.styles import FIT, GUIDE, TRAINING
from polylearn.least_squares import LeastSquares
from polylearn.scores import r2

BINS = (2, 3, 5, 8, 12, 20, 30, 50, 100, 200)
ROW = TRAINING.but(label="", size=4.5, opacity=0.7)


def choose_the_bins(values: Vector, name: str) -> Explorer:
    """A histogram of the values, from too few bins to too many."""
    # Heights are shares of the tallest bar, so that the axes can hold still.
    panel = Panel(
        f"A histogram of {name}, whose bars grow narrower and more ragged as bins are added.",
        xlabel=name,
        ylabel="rows, as % of the fullest bin",
        xlim=padded(values, 0.03),
        ylim=(0, 105),
    )

    def frame(bins: int) -> Frame:
        counts, edges = np.histogram(values, bins)
        bars = Rectangles(edges[:-1], 0, edges[1:], 100 * counts / counts.max(), ROW)
        numbers = {
            "width of a bin": number(edges[1] - edges[0], 2),
            "rows in the fullest": str(counts.max()),
            "empty bins": str(np.sum(counts == 0)),
        }
        return Frame([bars], numbers=numbers)

    return Explorer("How many bins?", {"bins": Slider("Number of bins", BINS, 20)}, [panel], frame)


def three_troubles(seed: int = 0) -> Explorer:
    """Simulated rows about a steep line, with a bend, a fan or an outlier mixed in by degrees."""
    rng = np.random.default_rng(seed)
    x, noise = np.linspace(0, 10, 80), rng.normal(0, 0.8, 80)
    troubles = {
        "a bend": 0.3 * ((x - 5) ** 2 - np.var(x)),
        "a fan": noise * (0.45 * x - 0.9),
        "an outlier": 9.0 * (np.arange(80) == 50),
    }
    left = Panel(
        "Points that keep close to a steep straight line, whichever trouble is added.",
        title="The fit",
        xlim=padded(x, 0.04),
        ylim=(0, 120),
    )
    right = Panel(
        "The same rows' residuals, in which a bend, a fan or an outlier soon stands out.",
        title="Its residuals",
        xlabel="predicted",
        ylabel="residual",
        xlim=(0, 120),
        ylim=(-11, 11),
    ).draw(Curve([0, 120], 0, GUIDE))

    def frame(trouble: str, amount: int) -> Frame:
        y = 10 + 10 * x + noise + amount / 10 * troubles[trouble]
        model = LeastSquares(degree=1).fit(x, y)
        predicted = model.predict(x)
        return Frame(
            [Points(x, y, ROW), curve_of(model, left, FIT.but(label="", width=1.3))],
            [Points(predicted, y - predicted, ROW)],
            numbers={"R²": f"{r2(y, predicted):.3f}"},
        )

    amount = Slider("How much", range(1, 11))
    controls = {"trouble": Choice("Trouble", troubles), "amount": amount}
    return Explorer("Where does trouble show first?", controls, [left, right], frame)
