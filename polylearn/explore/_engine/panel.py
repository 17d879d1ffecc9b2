"""Panels: one pair of axes each, declared here and drawn by matplotlib."""

import textwrap
from collections.abc import Iterable
from typing import Any, Literal

from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from polylearn.explore._engine.images import still
from polylearn.explore._engine.marks import Mark
from polylearn.explore._engine.stage import Stage
from polylearn.explore._engine.wording import superscript

Limits = tuple[float, float]
Scale = Literal["linear", "log", "whole"]

AXES_WIDTH_INCHES = 3.6


class Panel:
    """One pair of axes, and whatever holds still on it.

    ``alt`` says what the picture shows, for readers who cannot see it. The scale ``"whole"`` is
    linear, with ticks at whole numbers. ``shape`` is the axes' height over their width. Add marks
    with ``draw``, and anything else through ``axes``, an ordinary matplotlib Axes.
    """

    def __init__(
        self,
        alt: str,
        *,
        xlabel: str = "x",
        ylabel: str = "y",
        title: str = "",
        xlim: Limits | None = None,
        ylim: Limits | None = None,
        xscale: Scale = "linear",
        yscale: Scale = "linear",
        shape: float = 0.72,
    ) -> None:
        self.alt, self.shape = alt, shape
        self.marks: list[Mark] = []
        # The axes fill the figure; the stage later grows around them to take in the labels.
        self.figure = Figure(figsize=(AXES_WIDTH_INCHES, AXES_WIDTH_INCHES * shape), dpi=72)
        self.axes = axes = self.figure.add_axes((0, 0, 1, 1))
        axes.set_title(textwrap.fill(title, 40), loc="left", size=11, weight="bold")
        axes.set_xlabel(textwrap.fill(xlabel, 44), size=11)
        axes.set_ylabel(textwrap.fill(ylabel, 32), size=11)
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelsize=10.5)
        axes.set(xscale=xscale.replace("whole", "linear"), yscale=yscale.replace("whole", "linear"))
        _set_ticks(axes.xaxis, xscale)
        _set_ticks(axes.yaxis, yscale)
        if xlim is not None:
            axes.set_xlim(xlim)
        if ylim is not None:
            axes.set_ylim(ylim)

    def draw(self, *marks: Mark) -> "Panel":
        """Draw marks that never move. Returns the panel."""
        for mark in marks:
            mark.draw(self.axes)
        self.marks += marks
        return self

    def stage(self, moving: Iterable[Mark] = ()) -> Stage:
        """The finished drawing, with a legend for its own marks and the moving ones."""
        return Stage(self.figure, self.axes, self.alt, [*self.marks, *moving])

    def __repr__(self) -> str:
        return f"Picture: {self.alt}"

    def _repr_html_(self) -> str:
        return Picture(self)._repr_html_()


class Picture:
    """Still panels side by side; they stack on a narrow screen."""

    def __init__(self, *panels: Panel) -> None:
        self.panels = panels

    def __repr__(self) -> str:
        return "\n".join(map(repr, self.panels))

    def _repr_html_(self) -> str:
        return still([panel.stage().image for panel in self.panels])


def _set_ticks(axis: Axis, scale: Scale) -> None:
    if scale == "log":
        axis.set_major_formatter(FuncFormatter(lambda value, _: _log_tick(value)))
        axis.set_minor_formatter(NullFormatter())
    else:
        # Labels with a sign and decimals would touch along the bottom if there were more.
        most: Any = 7 if axis is axis.axes.xaxis and scale == "linear" else "auto"
        axis.set_major_locator(MaxNLocator(most, integer=scale == "whole", steps=[1, 2, 5, 10]))


def _log_tick(value: float) -> str:
    """Matplotlib's own log labels need its maths mode, which is off so that text stays text."""
    if 1e-3 <= value <= 1e4:
        return f"{value:g}"
    digit, exponent = f"{value:.0e}".split("e")
    return f"{digit}×10".removeprefix("1×") + superscript(int(exponent))
