"""What ``matplotlib.pyplot`` is in the page."""

from collections.abc import Callable
from itertools import groupby
from typing import Any, NoReturn

import numpy as np

from polylearn.explore._engine.images import image, still
from polylearn.explore._engine.sketch import sketch_of
from polylearn.page.absent import NotInPage, Partial
from polylearn.page.drawing import svg
from polylearn.page.drawing.axes import Axes
from polylearn.page.drawing.looks import only_layout
from polylearn.page.drawing.ticks import Axis
from polylearn.page.output import open_figures, show_figures


class Figure(Partial):
    """Rows of axes. Each pair is an image of its own, so that a row can stack on a phone."""

    def __init__(self, number: int) -> None:
        self.number, self.title = number, ""
        self.axes: list[Axes] = []

    def gca(self) -> Axes:
        if not self.axes:
            self.axes.append(Axes(self))
        return self.axes[-1]

    def suptitle(self, t: object, **options: Any) -> None:
        only_layout("suptitle", options)
        self.title = str(t)

    def tight_layout(self, **_: Any) -> None:
        """The page always makes room for the labels."""

    def __repr__(self) -> str:
        return "\n".join(str(sketch_of(axes)) for axes in self.axes) or "<Figure with no axes>"

    def _repr_html_(self) -> str:
        rows = [
            [image(svg.written(axes), str(sketch_of(axes))) for axes in row]
            for _, row in groupby(self.axes, lambda axes: axes.row)
        ]
        return still(*rows, title=self.title)


def figure(num: int | None = None, **options: Any) -> Figure:
    only_layout("figure", options)
    if num is None:
        num = max(open_figures, default=0) + 1
    chosen: Figure = open_figures.pop(num, None) or Figure(num)
    open_figures[num] = chosen  # The last is the current one.
    return chosen


def gcf() -> Figure:
    return figure(next(reversed(open_figures), None))


def gca() -> Axes:
    return gcf().gca()


def get_fignums() -> list[int]:
    return sorted(open_figures)


def close(fig: Figure | int | str | None = None) -> None:
    if fig == "all":
        open_figures.clear()
    else:
        open_figures.pop(getattr(fig or gcf(), "number", fig), None)  # type: ignore[arg-type]


def show() -> None:
    show_figures()


def subplots(
    nrows: int = 1,
    ncols: int = 1,
    *,
    sharex: bool | str = False,
    sharey: bool | str = False,
    squeeze: bool = True,
    **options: Any,
) -> tuple[Figure, Any]:
    only_layout("subplots", options)
    made, grid = figure(), np.empty((nrows, ncols), dtype=object)
    shared: dict[object, Axis] = {}
    for row, column in np.ndindex(nrows, ncols):
        alone = (row, column)
        groups = {True: 0, "all": 0, "row": row, "col": column, False: alone, "none": alone}
        xaxis = shared.setdefault(("x", groups[sharex]), Axis())
        yaxis = shared.setdefault(("y", groups[sharey]), Axis())
        grid[row, column] = Axes(made, xaxis, yaxis, row)
    made.axes += list(grid.flat)
    return made, grid.squeeze()[()] if squeeze else grid


def xlim(*limits: Any, **named: Any) -> tuple[float, float]:
    return gca().set_xlim(*limits, **named) if limits or named else gca().get_xlim()


def ylim(*limits: Any, **named: Any) -> tuple[float, float]:
    return gca().set_ylim(*limits, **named) if limits or named else gca().get_ylim()


def _on(current: Callable[[], object], method: str) -> Callable[..., Any]:
    return lambda *arguments, **options: getattr(current(), method)(*arguments, **options)


plot, scatter = _on(gca, "plot"), _on(gca, "scatter")
semilogx, semilogy, loglog = _on(gca, "semilogx"), _on(gca, "semilogy"), _on(gca, "loglog")
hist, bar, fill_between = _on(gca, "hist"), _on(gca, "bar"), _on(gca, "fill_between")
axhline, axvline = _on(gca, "axhline"), _on(gca, "axvline")
xlabel, ylabel, title = _on(gca, "set_xlabel"), _on(gca, "set_ylabel"), _on(gca, "set_title")
xscale, yscale = _on(gca, "set_xscale"), _on(gca, "set_yscale")
xticks, yticks = _on(gca, "set_xticks"), _on(gca, "set_yticks")
legend, grid = _on(gca, "legend"), _on(gca, "grid")
suptitle, tight_layout = _on(gcf, "suptitle"), _on(gcf, "tight_layout")


def __getattr__(name: str) -> NoReturn:
    raise NotInPage(f"plt.{name}")
