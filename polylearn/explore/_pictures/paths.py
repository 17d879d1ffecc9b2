"""Weights drawn as bars, and as paths against λ."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from polylearn._support.arrays import Vector
from polylearn._support.tables import find_column
from polylearn.explore._engine.controls import Slider
from polylearn.explore._engine.marks import Curve, Label, Mark, Points, Rectangles, Segments
from polylearn.explore._engine.panel import Panel
from polylearn.explore._engine.wording import number
from polylearn.explore._pictures.fits import padded
from polylearn.explore.styles import FIT, GREY, GUIDE, SERIES, SKY, Style
from polylearn.path import CoefficientPath

LAM_AXIS: dict[str, Any] = {"xlabel": "penalty strength λ (log scale)", "xscale": "log"}
ZERO_LINE = Style(GREY, width=0.6)
BAR = FIT.but(label="", opacity=0.75)
PATH_COLOURS = [*(style.colour for style in SERIES), SKY]
MOST_NAMED = 12


def rising_lams(lams: ArrayLike) -> Vector:
    """The distinct values of λ in rising order, checked to suit a log scale."""
    values = np.unique(np.asarray(lams, dtype=float))
    if len(values) < 2 or not (np.isfinite(values) & (values > 0)).all():
        raise ValueError(
            "A log scale needs two or more values of λ, all finite and above 0, "
            "such as np.logspace(-3, 3, 25)."
        )
    return values


def lam_slider(lams: Vector) -> Slider:
    """A slider over these values of λ."""
    return Slider("Penalty strength λ", lams.tolist(), show=lambda lam: number(lam, 3))


def checked_names(names: Iterable[str], count: int) -> list[str]:
    """The names, checked to be one for each feature."""
    listed = [names] if isinstance(names, str) else [str(name) for name in names]
    if len(listed) != count:
        raise ValueError(f"There are {count} features, so give {count} names, not {len(listed)}.")
    return listed


def show_path(
    path: CoefficientPath,
    names: Sequence[str] | None = None,
    *,
    alt: str,
    only: str | None = None,
) -> Panel:
    """A line for each weight against λ, or just for the one named by ``only``."""
    names = checked_names(path.term_names if names is None else names, path.weights.shape[1])
    shown = list(range(len(names))) if only is None else [find_column(only, names)]
    order = np.argsort(path.lam)
    lams, weights = path.lam[order], path.weights[order][:, shown]
    low, high = np.exp(padded(np.log(rising_lams(lams)), 0.03))
    ylim = padded(np.append(weights, 0))
    panel = Panel(alt, ylabel="weight", xlim=(low, high), ylim=ylim, **LAM_AXIS)
    panel.draw(Segments(low, 0, high, 0, ZERO_LINE))
    for i, j in enumerate(shown):
        style = _path_style(i).but(label=names[j] if len(shown) <= MOST_NAMED else "")
        panel.draw(Curve(lams, weights[:, i], style))
    return panel


def path_cursor(panel: Panel, lam: float, weights: Vector) -> list[Mark]:
    """A vertical line at one λ, with a dot on the path of each weight that is not zero."""
    bottom, top = panel.axes.get_ylim()
    dots = Points(lam, weights[weights != 0], Style(GREY, size=4))
    return [Segments(lam, bottom, lam, top, GUIDE), dots]


def bar_panel(names: Sequence[str], weights: ArrayLike, alt: str) -> Panel:
    """A named row for each feature, with room for any of these weights and its label."""
    if len(names) > MOST_NAMED:
        raise ValueError(f"There is room for {MOST_NAMED} bars, not {len(names)}. Use fewer terms.")
    top, bottom = -0.6, len(names) - 0.4
    xlim = padded(np.append(weights, 0), 0.26)
    panel = Panel(alt, xlabel="weight", ylabel="", xlim=xlim, ylim=(bottom, top))
    panel.axes.set_yticks(range(len(names)), names)
    return panel.draw(Segments(0, top, 0, bottom, ZERO_LINE))


def weight_bars(panel: Panel, weights: Vector) -> list[Mark]:
    """A bar for each weight on a ``bar_panel``, with its value written at the tip."""
    rows = np.arange(len(weights))
    tips = weights + np.where(weights < 0, -1, 1) * 0.085 * np.ptp(panel.axes.get_xlim())
    labels = [Label(tips[j], j, number(weight, 3)) for j, weight in enumerate(weights)]
    return [Rectangles(0, rows - 0.32, weights, rows + 0.32, BAR), *labels]


def _path_style(j: int) -> Style:
    """Five colours against four dashes, so that no two named paths look alike."""
    colour, dash = PATH_COLOURS[j % len(PATH_COLOURS)], SERIES[j % len(SERIES)].dash
    return Style(colour, width=1.6, dash=dash)
