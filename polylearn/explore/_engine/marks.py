"""Marks in data coordinates. Each can be drawn on a stage, or written into the moving layer."""

from abc import ABC, abstractmethod
from html import escape
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from polylearn.explore._engine.projection import UNITS_PER_POINT, Array, Projection, repeated
from polylearn.explore.styles import BLACK, Style

# Past this many, a stage holds its points as an image and stays light.
MOST_VECTOR_POINTS = 1500


class Mark(ABC):
    """Coordinates and a style. A single number stands for that number repeated."""

    def __init__(self, style: Style, *coordinates: ArrayLike) -> None:
        self.style = style
        arrays = [np.atleast_1d(np.asarray(values, dtype=float)) for values in coordinates]
        self.coordinates: tuple[Array, ...] = tuple(np.broadcast_arrays(*arrays))

    @abstractmethod
    def draw(self, axes: Axes) -> None:
        """Draw the mark once, with matplotlib."""

    @abstractmethod
    def svg(self, project: Projection) -> str:
        """Write the mark as SVG."""

    def key(self) -> Artist:
        """The mark's sample in a legend."""
        sample = Line2D([], [], **self._look())
        sample.set_alpha(max(self.style.opacity, 0.5))  # One faint line alone would not show.
        return sample

    def _look(self) -> dict[str, Any]:
        style = self.style
        return {
            "color": style.colour,
            "alpha": style.opacity,
            "linewidth": style.width,
            "linestyle": (0, style.dash) if style.dash else "-",
        }

    def _filled(self, shapes: str) -> str:
        colour, opacity = escape(self.style.colour), self.style.opacity
        return f'<g fill="{colour}" fill-opacity="{opacity:g}">{shapes}</g>'

    def _stroked(self, *paths: str, dashed: bool = True) -> str:
        style = self.style
        width = style.width * UNITS_PER_POINT
        dashes = " ".join(f"{length * width:g}" for length in style.dash if dashed)
        return (
            f'<g fill="none" stroke="{escape(style.colour)}" stroke-width="{width:g}" '
            f'stroke-opacity="{style.opacity:g}" stroke-dasharray="{dashes or "none"}">'
            + "".join([f'<path d="{path}"/>' for path in paths])
            + "</g>"
        )


class Curve(Mark):
    """A line through points. A 2-D ``y`` gives one line for each of its rows."""

    def __init__(self, x: ArrayLike, y: ArrayLike, style: Style) -> None:
        super().__init__(style, x, y)

    def draw(self, axes: Axes) -> None:
        x, y = self.coordinates
        axes.plot(x.T, y.T, **self._look())

    def svg(self, project: Projection) -> str:
        x, y = np.atleast_2d(*self.coordinates)
        return self._stroked(*map(project.line, x, y))


class Segments(Mark):
    """Separate straight lines, each from (x0, y0) to (x1, y1)."""

    def __init__(
        self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, style: Style
    ) -> None:
        super().__init__(style, x0, y0, x1, y1)

    def draw(self, axes: Axes) -> None:
        axes.plot(*self._broken_line(), **self._look())

    def svg(self, project: Projection) -> str:
        return self._stroked(project.line(*self._broken_line()))

    def _broken_line(self) -> tuple[Array, Array]:
        x0, y0, x1, y1 = self.coordinates
        gap = np.full_like(x0, np.nan)
        return np.column_stack([x0, x1, gap]).ravel(), np.column_stack([y0, y1, gap]).ravel()


class Points(Mark):
    """A marker at each (x, y)."""

    def __init__(self, x: ArrayLike, y: ArrayLike, style: Style) -> None:
        super().__init__(style, x, y)

    def draw(self, axes: Axes) -> None:
        x, y = self.coordinates
        axes.plot(x, y, rasterized=len(x) > MOST_VECTOR_POINTS, **self._look())

    def svg(self, project: Projection) -> str:
        positions = project(*self.coordinates)
        path = repeated("M%d %d" + self._outline(), positions[project.inside(positions)])
        if self.style.hollow:
            return self._stroked(path, dashed=False)
        colour, opacity = escape(self.style.colour), self.style.opacity
        return f'<path fill="{colour}" fill-opacity="{opacity:g}" d="{path}"/>'

    def _look(self) -> dict[str, Any]:
        style = self.style
        return super()._look() | {
            "linestyle": "none",
            "marker": style.marker,
            "markersize": style.size,
            "markerfacecolor": "none" if style.hollow else style.colour,
            "markeredgewidth": style.width if style.hollow else 0,
        }

    def _outline(self) -> str:
        """Path data for the marker, from its centre, at the size that matplotlib draws it."""
        r = round(self.style.size * UNITS_PER_POINT / 2)
        d, tip = 2 * r, round(r * 2**0.5)
        return {
            "o": f"m-{r} 0a{r} {r} 0 1 0 {d} 0a{r} {r} 0 1 0 -{d} 0",
            "s": f"m-{r} -{r}h{d}v{d}h-{d}z",
            "^": f"m0 -{r}l{r} {d}h-{d}z",
            "D": f"m0 -{tip}l{tip} {tip} -{tip} {tip} -{tip} -{tip}z",
        }[self.style.marker]


class Rectangles(Mark):
    """Boxes with opposite corners at (x0, y0) and (x1, y1): bars, cells and shaded bands."""

    def __init__(
        self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, style: Style
    ) -> None:
        super().__init__(style, x0, y0, x1, y1)

    def draw(self, axes: Axes) -> None:
        x0, y0, x1, y1 = self.coordinates
        corners = np.transpose([[x0, y0], [x1, y0], [x1, y1], [x0, y1]], (2, 0, 1))
        axes.add_collection(PolyCollection(list(corners), **self._look()))
        axes.autoscale_view()

    def svg(self, project: Projection) -> str:
        x0, y0, x1, y1 = self.coordinates
        left, top, right, bottom = project.box
        corners = np.hstack([project(x0, y0), project(x1, y1)])
        corners = corners.clip([left, top] * 2, [right, bottom] * 2)
        corners = corners[np.isfinite(corners).all(axis=1)][:, [0, 1, 2, 3, 0]]
        if self.style.hollow:
            return self._stroked(repeated("M%d %dH%dV%dH%dz", corners))
        # A path to each box, so that overlaps show darker.
        return self._filled(repeated('<path d="M%d %dH%dV%dH%dz"/>', corners))

    def key(self) -> Artist:
        return Patch(**self._look())

    def _look(self) -> dict[str, Any]:
        look = super()._look()
        colour = look.pop("color")
        face, edge = ("none", colour) if self.style.hollow else (colour, "none")
        return look | {"facecolor": face, "edgecolor": edge}


class Area(Mark):
    """The inside of an outline that runs through the points. NaN starts another outline."""

    def __init__(self, x: ArrayLike, y: ArrayLike, style: Style) -> None:
        super().__init__(style, x, y)

    def draw(self, axes: Axes) -> None:
        axes.fill(*self.coordinates, color=self.style.colour, alpha=self.style.opacity, linewidth=0)

    def svg(self, project: Projection) -> str:
        return self._filled(f'<path d="{project.line(*self.coordinates)}"/>')


class Label(Mark):
    """A few words, centred on (x, y)."""

    def __init__(self, x: float, y: float, text: str, colour: str = BLACK) -> None:
        super().__init__(Style(colour, size=10), x, y)
        self.text = text

    def draw(self, axes: Axes) -> None:
        (x,), (y,) = self.coordinates
        style = self.style
        axes.text(x, y, self.text, color=style.colour, size=style.size, ha="center", va="center")

    def svg(self, project: Projection) -> str:
        [(x, y)] = project(*self.coordinates)
        return (
            f'<text x="{x:.0f}" y="{y:.0f}" fill="{escape(self.style.colour)}" '
            f'font-size="{self.style.size * UNITS_PER_POINT:g}" text-anchor="middle" '
            f'dominant-baseline="central">{escape(self.text)}</text>'
        )
