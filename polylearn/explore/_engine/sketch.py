"""What pyplot code drew, read back: to check it, and to say it in words."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

import numpy as np

from polylearn.explore._engine.marks import Area, Curve, Mark, Points, Rectangles
from polylearn.explore._engine.projection import Array
from polylearn.explore._engine.wording import number
from polylearn.explore.styles import BLACK, Style

# A line right across the axes has these for one of its coordinates.
RIGHT_ACROSS = (-np.inf, np.inf)
MOST_DESCRIBED = 8


@dataclass(frozen=True)
class Side:
    """One axis. ``names`` are the labels of its ticks, if it shows words or dates."""

    label: str
    scale: str
    limits: tuple[float, float]
    names: Sequence[str]


@dataclass(frozen=True)
class Sketch:
    """All that is on one pair of axes, but for how it looks."""

    marks: Sequence[Mark]
    x: Side
    y: Side
    title: str
    legend: Sequence[str]

    def __str__(self) -> str:
        """The text alternative."""
        subject = f"{_named(self.y, 'y')} against {_named(self.x, 'x')}"
        things = [self._described(mark) for mark in self.marks[:MOST_DESCRIBED]]
        if len(self.marks) > MOST_DESCRIBED:
            things.append(f"and {len(self.marks) - MOST_DESCRIBED} more")
        heading = f"{self.title}. " if self.title else ""
        return f"{heading}A plot of {subject}: {'; '.join(things) or 'nothing is drawn'}."

    def _described(self, mark: Mark) -> str:
        x, y = extent(mark)
        name = f" ({mark.style.label})" if mark.style.label else ""
        if np.array_equal(x, RIGHT_ACROSS):
            return f"a horizontal line{name} at {_short(y[0])}"
        if np.array_equal(y, RIGHT_ACROSS):
            return f"a vertical line{name} at {_short(x[0])}"
        if isinstance(mark, Points | Rectangles):
            count = int(np.isfinite(mark.coordinates).all(axis=0).sum())
            noun = "point" if isinstance(mark, Points) else "bar"
            thing = f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
        else:
            thing = "a shaded area" if isinstance(mark, Area) else "a line"
        return f"{thing}{name}, {_span(x, self.x)} across and {_span(y, self.y)} up"


def extent(mark: Mark) -> tuple[Array, Array]:
    """All of a mark's x coordinates, and all of its y."""
    return np.ravel(mark.coordinates[0::2]), np.ravel(mark.coordinates[1::2])


def _named(side: Side, otherwise: str) -> str:
    name = side.label or otherwise
    return f"{name} (log scale)" if side.scale == "log" else name


def _span(values: Array, side: Side) -> str:
    if side.names:
        return f"from {side.names[0]} to {side.names[-1]}"
    values = values[np.isfinite(values)]
    if not values.size:
        return "nowhere"
    values[np.abs(values) < 1e-12 * np.abs(values).max()] = 0  # rounding error
    return f"from {_short(values.min())} to {_short(values.max())}"


def _short(value: float) -> str:
    is_plain = abs(value) < 1e4 and (abs(value) >= 100 or value == round(value))
    return str(round(value)).replace("-", "−") if is_plain else number(value, 3)


@singledispatch
def sketch_of(axes: Any) -> Sketch:
    """Read matplotlib's axes. The pyplot of the book's page registers a reader for its own."""
    sides = [
        Side(
            axis.get_label_text(),
            axis.get_scale(),
            tuple(axis.get_view_interval()),
            [text.get_text() for text in axis.get_majorticklabels()] if axis.have_units() else [],
        )
        for axis in (axes.xaxis, axes.yaxis)
    ]
    title = "".join(axes.get_title(place) for place in ("left", "center", "right"))
    legend = [text.get_text() for text in axes.get_legend().get_texts()] if axes.legend_ else []
    return Sketch(list(_marks_on(axes)), sides[0], sides[1], title, legend)


def _marks_on(axes: Any) -> Iterator[Mark]:
    bars = {each[0]: each for each in axes.containers if getattr(each, "patches", None)}
    for artist in axes.get_children():
        if artist in bars:
            corners = np.array([bar.get_bbox().extents for bar in bars[artist]])
            x0, y0, x1, y1 = corners.T
            # `bar` labels the bars as a whole, and `hist` the first of them.
            yield Rectangles(x0, y0, x1, y1, _labelled(bars[artist], artist))
        elif artist in axes.lines:
            x, y = artist.get_xydata().T
            if artist.get_transform() is axes.get_yaxis_transform():
                x = RIGHT_ACROSS
            elif artist.get_transform() is axes.get_xaxis_transform():
                y = RIGHT_ACROSS
            if artist.get_linestyle() != "None":
                yield Curve(x, y, _labelled(artist))
            if artist.get_marker() not in ("None", ""):
                yield Points(x, y, _labelled(artist))
        elif artist in axes.collections and artist.get_offset_transform() == axes.transData:
            x, y = np.ma.filled(artist.get_offsets().astype(float), np.nan).T
            yield Points(x, y, _labelled(artist))
        elif artist in axes.collections and artist.get_paths():
            x, y = np.vstack([path.vertices for path in artist.get_paths()]).T
            yield Area(x, y, _labelled(artist))


def _labelled(*artists: Any) -> Style:
    labels = [str(artist.get_label()) for artist in artists]
    return Style(BLACK, next((label for label in labels if not label.startswith("_")), ""))


@contextmanager
def captured_figures() -> Iterator[list[Any]]:
    """Show nothing that pyplot draws in the block. At its end, the list holds the figures."""
    import matplotlib.pyplot as plt

    figures: list[Any] = []
    before, functions = plt.get_fignums(), dict(vars(plt))

    def start_another(*_: Any, **__: Any) -> None:
        plt.figure()

    vars(plt)["show"] = start_another
    start_another()
    try:
        yield figures
    finally:
        vars(plt).update(functions)  # This also undoes the slip `plt.title = "..."`.
        for figure in [plt.figure(each) for each in plt.get_fignums() if each not in before]:
            plt.close(figure)
            if figure.axes:
                figures.append(figure)
