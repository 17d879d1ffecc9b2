"""Panels: one pair of axes each, declared here and drawn by matplotlib."""

import textwrap
from collections.abc import Iterable
from typing import Literal

from polylearn.explore._engine.images import still
from polylearn.explore._engine.marks import Mark
from polylearn.explore._engine.stage import Stage, blank_axes, draw

Limits = tuple[float, float]
Scale = Literal["linear", "log", "whole"]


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
        self.axes = axes = blank_axes(shape, xscale, yscale)
        axes.set_title(textwrap.fill(title, 40), loc="left", size=11, weight="bold")
        axes.set_xlabel(textwrap.fill(xlabel, 44), size=11)
        axes.set_ylabel(textwrap.fill(ylabel, 32), size=11)
        if xlim is not None:
            axes.set_xlim(xlim)
        if ylim is not None:
            axes.set_ylim(ylim)

    def draw(self, *marks: Mark) -> "Panel":
        """Draw marks that never move. Returns the panel."""
        for mark in marks:
            draw(mark, self.axes)
        self.marks += marks
        return self

    def stage(self, moving: Iterable[Mark] = ()) -> Stage:
        """The finished drawing, with a legend for its own marks and the moving ones."""
        return Stage(self.axes, self.alt, [*self.marks, *moving])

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
