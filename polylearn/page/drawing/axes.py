"""A pair of axes, on which each drawing call leaves marks."""

import warnings
from collections import Counter
from typing import Any

import numpy as np

from polylearn.explore._engine.marks import Area, Curve, Mark
from polylearn.explore._engine.projection import Array
from polylearn.explore._engine.sketch import RIGHT_ACROSS, Side, Sketch, extent, sketch_of
from polylearn.page.absent import NotInPage, Partial
from polylearn.page.drawing import looks
from polylearn.page.drawing.looks import Options, only_layout, spelt_out, take_style
from polylearn.page.drawing.marks import Bars, Dots
from polylearn.page.drawing.ticks import Axis


class Artist(Partial):
    """What one call drew. It has one entry in a legend."""

    def __init__(self, *marks: Mark) -> None:
        self.marks = marks
        self.label = marks[0].style.label if marks else ""

    def __repr__(self) -> str:
        return "<drawn>"


class Axes(Partial):
    """Its methods have matplotlib's names and arguments."""

    def __init__(
        self, figure: object, xaxis: Axis | None = None, yaxis: Axis | None = None, row: int = 0
    ) -> None:
        self.figure, self.row = figure, row
        self.xaxis, self.yaxis = xaxis or Axis(), yaxis or Axis()
        self.texts = dict.fromkeys(["title", "xlabel", "ylabel"], "")
        self.shape, self.has_grid = 0.72, False
        self.artists: list[Artist] = []
        self.entries: list[tuple[str, Artist]] = []
        self._colours_used: Counter[str] = Counter()

    def add(self, *marks: Mark) -> Artist:
        for mark in marks:
            x, y = extent(mark)
            self.xaxis.held.append(x)
            self.yaxis.held.append(y)
        self.artists.append(Artist(*marks))
        return self.artists[-1]

    def plot(self, *arguments: Any, **options: Any) -> list[Artist]:
        drawn, waiting = [], list(arguments)
        while waiting:
            given = [waiting.pop(0)]
            if waiting and not isinstance(waiting[0], str):
                given.append(waiting.pop(0))
            look = looks.from_format(waiting.pop(0)) if waiting and type(waiting[0]) is str else {}
            y = self.yaxis.numbers(given[-1])
            x = self.xaxis.numbers(given[0] if len(given) == 2 else range(len(y)))
            if len(x) != len(y):
                shapes = f"have shapes {x.shape} and {y.shape}"
                raise ValueError(f"x and y must have same first dimension, but {shapes}")
            columns = np.broadcast_arrays(np.atleast_2d(x.T), np.atleast_2d(y.T))
            for i, (across, up) in enumerate(zip(*columns, strict=True)):
                own = look | spelt_out(options)
                if isinstance(own.get("label"), list | tuple):
                    own["label"] = own["label"][i]
                drawn.append(self._line("plot", across, up, own))
        return drawn

    def semilogx(self, *arguments: Any, **options: Any) -> list[Artist]:
        self.set_xscale("log")
        return self.plot(*arguments, **options)

    def semilogy(self, *arguments: Any, **options: Any) -> list[Artist]:
        self.set_yscale("log")
        return self.plot(*arguments, **options)

    def loglog(self, *arguments: Any, **options: Any) -> list[Artist]:
        self.set_xscale("log")
        return self.semilogy(*arguments, **options)

    def axhline(self, y: Any = 0, **options: Any) -> Artist:
        [height], look = self.yaxis.numbers(y), {"color": "C0"} | spelt_out(options)
        return self._line("axhline", RIGHT_ACROSS, height, look)

    def axvline(self, x: Any = 0, **options: Any) -> Artist:
        [place], look = self.xaxis.numbers(x), {"color": "C0"} | spelt_out(options)
        return self._line("axvline", place, RIGHT_ACROSS, look)

    def _line(self, call: str, x: Any, y: Any, options: Options) -> Artist:
        is_joined = options.get("linestyle", "-") not in looks.NOTHING
        style = take_style(options, self._colour(options, "lines"))
        marks: list[Mark] = [Curve(x, y, style)] if is_joined else []
        marker, size = options.pop("marker", None), options.pop("markersize", 6)
        face, edge = options.pop("facecolor", style.colour), options.pop("edgecolor", style.colour)
        if marker not in looks.NOTHING:
            marks.append(Dots(x, y, style, marker, size, [looks.css(face)], looks.css(edge)))
        only_layout(call, options)
        return self.add(*marks)

    def scatter(self, x: Any, y: Any, s: Any = None, c: Any = None, **options: Any) -> Artist:
        x, y = self.xaxis.numbers(x).ravel(), self.yaxis.numbers(y).ravel()
        if len(x) != len(y):
            raise ValueError("x and y must be the same size")
        if c is not None and np.asarray(c).dtype.kind in "biuf" and np.size(c) == len(x):
            c = looks.shades(c)
        options = spelt_out({"color": c}) | spelt_out(options)
        faces, edge = self._paints(options, "patches")
        sizes = np.sqrt(np.ravel(36 if s is None else s))  # s is an area
        if not {len(faces), len(sizes)} <= {1, len(x)}:
            raise ValueError("s and c must each be one value, or the same size as x and y")
        style, marker = take_style(options, faces[0]), options.pop("marker", "o")
        only_layout("scatter", options)
        return self.add(Dots(x, y, style, marker, sizes, faces, edge))

    def bar(self, x: Any, height: Any, width: Any = 0.8, bottom: Any = 0, **options: Any) -> Artist:
        options = spelt_out(options)
        left, width = self.xaxis.numbers(x), np.asarray(width, dtype=float)
        if options.pop("align", "center") == "center":
            left = left - width / 2
        return self._bars("bar", left, left + width, bottom, height, options)

    def hist(
        self, x: Any, bins: Any = 10, range: Any = None, density: bool = False, **options: Any
    ) -> tuple[Array, Array, Artist]:
        values = self.xaxis.numbers(x)
        if values.size != len(values):
            raise NotInPage("a histogram of several columns at once")
        counts, edges = np.histogram(values[~np.isnan(values)], bins, range, density=density)
        options = spelt_out(options)
        options["color"] = self._colour(options, "lines")
        drawn = self._bars("hist", edges[:-1], edges[1:], 0, counts, options)
        return counts.astype(float), edges, drawn

    def _bars(
        self, call: str, left: Array, right: Array, bottom: Any, height: Any, options: Options
    ) -> Artist:
        faces, edge = self._paints(options, "patches")
        options.setdefault("linewidth", 1)
        style = take_style(options, faces[0])
        only_layout(call, options)
        bottom = self.yaxis.numbers(bottom)
        self.yaxis.bases |= set(bottom)
        top = bottom + self.yaxis.numbers(height)
        return self.add(Bars(left, bottom, right, top, style, faces, edge))

    def fill_between(
        self, x: Any, y1: Any, y2: Any = 0, where: Any = True, **options: Any
    ) -> Artist:
        options = spelt_out(options)
        style = take_style(options, options.pop("facecolor", self._colour(options, "patches")))
        only_layout("fill_between", options)
        numbers = self.xaxis.numbers(x), self.yaxis.numbers(y1), self.yaxis.numbers(y2)
        rows = np.column_stack(np.broadcast_arrays(*numbers))
        kept = np.flatnonzero(np.isfinite(rows).all(axis=1) & np.asarray(where, dtype=bool))
        outline = []
        for run in np.split(rows[kept], np.flatnonzero(np.diff(kept) > 1) + 1):
            outline += [run[:, [0, 1]], run[::-1, [0, 2]], np.full((1, 2), np.nan)]
        across, up = np.vstack(outline).T
        return self.add(Area(across, up, style))

    def _colour(self, options: Options, cycle: str) -> Any:
        """Take the colour from the options, or else the next of matplotlib's two cycles."""
        if "color" in options:
            return options.pop("color")
        self._colours_used[cycle] += 1
        return f"C{(self._colours_used[cycle] - 1) % len(looks.CYCLE)}"

    def _paints(self, options: Options, cycle: str) -> tuple[list[str], str]:
        """Take the colours of the insides, and that of the edges if there is one."""
        colour = self._colour(options, cycle)
        faces = looks.one_or_many(options.pop("facecolor", colour)) or ["none"]
        return faces, looks.css(options.pop("edgecolor", "none"))

    def legend(self, labels: Any = None, **options: Any) -> None:
        only_layout("legend", options)
        if labels is None:
            self.entries = [(each.label, each) for each in self.artists if each.label]
        else:
            self.entries = list(zip(map(str, labels), self.artists, strict=False))
        if not self.entries:
            warnings.warn("Nothing has a label= to put in the legend.", stacklevel=3)

    def grid(self, visible: bool | None = None, **options: Any) -> None:
        only_layout("grid", options)
        self.has_grid = not self.has_grid if visible is None else visible

    def set(self, **settings: Any) -> None:
        for name, value in settings.items():
            getattr(self, f"set_{name}")(value)

    def _write(self, which: str, text: object, options: Options) -> None:
        only_layout(which, options)
        self.texts[which] = "" if text is None else str(text)

    def set_title(self, label: object, **options: Any) -> None:
        self._write("title", label, options)

    def set_xlabel(self, xlabel: object, **options: Any) -> None:
        self._write("xlabel", xlabel, options)

    def set_ylabel(self, ylabel: object, **options: Any) -> None:
        self._write("ylabel", ylabel, options)

    def set_xlim(self, left: Any = None, right: Any = None) -> tuple[float, float]:
        return self.xaxis.set_limits(left, right)

    def set_ylim(self, bottom: Any = None, top: Any = None) -> tuple[float, float]:
        return self.yaxis.set_limits(bottom, top)

    def get_xlim(self) -> tuple[float, float]:
        return self.xaxis.get_view_interval()

    def get_ylim(self) -> tuple[float, float]:
        return self.yaxis.get_view_interval()

    def set_xscale(self, value: str, **options: Any) -> None:
        only_layout("xscale", options)
        self.xaxis.set_scale(value)

    def set_yscale(self, value: str, **options: Any) -> None:
        only_layout("yscale", options)
        self.yaxis.set_scale(value)

    def set_xticks(self, ticks: Any = None, labels: Any = None, **options: Any) -> None:
        only_layout("xticks", options)
        self.xaxis.set_ticks(ticks, labels)

    def set_yticks(self, ticks: Any = None, labels: Any = None, **options: Any) -> None:
        only_layout("yticks", options)
        self.yaxis.set_ticks(ticks, labels)

    def minorticks_off(self) -> None:
        """The page draws none."""


@sketch_of.register
def _sketch(axes: Axes) -> Sketch:
    x, y = (
        Side(
            axes.texts[label],
            axis.scale,
            axis.get_view_interval(),
            list(axis.ticks().values()) if axis.categories or axis.has_dates else [],
        )
        for label, axis in [("xlabel", axes.xaxis), ("ylabel", axes.yaxis)]
    )
    marks = [mark for artist in axes.artists for mark in artist.marks]
    return Sketch(marks, x, y, axes.texts["title"], [label for label, _ in axes.entries])
