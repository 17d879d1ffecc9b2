"""A stage: a panel rendered once as an image, with the geometry to lay marks over it.

All that a panel asks of matplotlib is here. In the book's page, page/drawing/stage.py answers.
"""

import io
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG, RendererSVG
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter
from matplotlib.transforms import Affine2D, Bbox, offset_copy

from polylearn.explore._engine.images import image
from polylearn.explore._engine.marks import Mark
from polylearn.explore._engine.projection import UNITS_PER_POINT, Projection
from polylearn.explore._engine.wording import log_tick

# Room around the axes, in points. Panels whose labels fit in it line up and share one scale.
LEFT, BELOW, RIGHT, ABOVE = 50, 38, 10, 22
LEGEND_CHARACTERS_PER_ROW = 53
AXES_WIDTH_INCHES = 3.6


def blank_axes(shape: float, xscale: str, yscale: str) -> Axes:
    """Axes that fill their figure. The stage later grows around them to take in the labels."""
    figure = Figure(figsize=(AXES_WIDTH_INCHES, AXES_WIDTH_INCHES * shape), dpi=72)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=10.5)
    axes.set(xscale=xscale.replace("whole", "linear"), yscale=yscale.replace("whole", "linear"))
    for axis, scale in [(axes.xaxis, xscale), (axes.yaxis, yscale)]:
        if scale == "log":
            # Matplotlib's own labels need its maths mode, which is off so that text stays text.
            axis.set_major_formatter(FuncFormatter(lambda value, _: log_tick(value)))
            axis.set_minor_formatter(NullFormatter())
        else:
            # Labels with a sign and decimals would touch along the bottom if there were more.
            most: Any = 7 if axis is axes.xaxis and scale == "linear" else "auto"
            axis.set_major_locator(MaxNLocator(most, integer=scale == "whole", steps=[1, 2, 5, 10]))
    return axes


def draw(mark: Mark, axes: Axes) -> None:
    """Draw a mark that holds still."""
    mark.draw(axes)


class Stage:
    """``image`` is the drawing as HTML, and ``project`` places data coordinates on it."""

    def __init__(self, axes: Axes, alt: str, marks: Sequence[Mark]) -> None:
        figure: Any = axes.figure
        _add_legend(figure, axes, marks)
        drawing, outline = _render(figure)
        self.image = image(drawing, alt)

        to_layer = Affine2D().translate(-outline.x0, -outline.y1)
        to_layer.scale(UNITS_PER_POINT, -UNITS_PER_POINT)  # SVG's y runs downward.
        left, bottom, right, top = axes.bbox.transformed(to_layer).extents
        whole: Any = axes.transData + to_layer
        # Left as a chain, the transform's straight part would be multiplied out for every mark.
        curved = np.asarray if whole.is_affine else whole.transform_non_affine
        straight = whole.get_affine().frozen().transform
        self.project = Projection(lambda xy: straight(curved(xy)), (left, top, right, bottom))

        width, height = outline.size * UNITS_PER_POINT
        x, y, w, h = (f"{length:.1f}" for length in (left, top, right - left, bottom - top))
        # The inner element clips whatever strays beyond the axes.
        self._opening = (
            f'<svg viewBox="0 0 {width:.1f} {height:.1f}" aria-hidden="true">'
            f'<svg class="pl-marks" x="{x}" y="{y}" width="{w}" height="{h}" '
            f'viewBox="{x} {y} {w} {h}" stroke-linejoin="round">'
        )

    def layer(self, marks: Sequence[str]) -> str:
        """The transparent SVG that holds written marks and lies over the image."""
        return f"{self._opening}{''.join(marks)}</svg></svg>"


def _add_legend(figure: Figure, axes: Axes, marks: Sequence[Mark]) -> None:
    """The legend goes below the axes, where no moving mark can cover it."""
    # A curve and its points share a label, and so one entry; many like marks give one sample.
    entries: dict[str, dict[type, Artist]] = {}
    for mark in marks:
        if mark.style.label:
            entries.setdefault(mark.style.label, {}).setdefault(type(mark), mark.key())
    if entries:
        axes.legend(
            [tuple(samples.values()) for samples in entries.values()],
            list(entries),
            loc="upper center",
            bbox_to_anchor=(0.46, 0),
            bbox_transform=offset_copy(axes.transAxes, figure, y=-35, units="points"),
            ncols=_legend_columns(list(entries)),
            frameon=False,
            fontsize=10.5,
            columnspacing=1.0,
            handlelength=2.0,
            handletextpad=0.5,
            labelspacing=0.3,
            borderaxespad=0.1,
        )


def _legend_columns(labels: list[str]) -> int:
    """The most that fit. Matplotlib fills each column in turn, and a sample takes six letters."""
    widths = np.array([len(label) + 6 for label in labels])
    for columns in range(len(labels), 1, -1):
        if sum(map(max, np.array_split(widths, columns))) <= LEGEND_CHARACTERS_PER_ROW:
            return columns
    return 1


def _render(figure: Figure) -> tuple[str, Bbox]:
    """The figure as SVG, and the outline in points that takes in every label."""
    # A column named "$x$" is text, not maths.
    for text in figure.findobj(Text):
        text.set_parse_math(False)
    width, height = figure.bbox.size
    settings: Any = {"text.parse_math": False, "svg.hashsalt": "polylearn", "svg.fonttype": "none"}
    with mpl.rc_context(settings), warnings.catch_warnings():
        # The browser sets the text, and it has the scripts that matplotlib's font lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        labelled = figure.get_tightbbox(RendererSVG(width, height, io.StringIO()))
        usual = Bbox.from_extents(-LEFT, -BELOW, width + RIGHT, height + ABOVE)
        outline = Bbox.union([usual, Bbox(labelled.get_points() * 72).padded(3)])
        drawing = io.StringIO()
        FigureCanvasSVG(figure).print_figure(
            drawing,
            format="svg",
            dpi=200,
            bbox_inches=Bbox(outline.get_points() / 72),
            metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]),
        )
    return drawing.getvalue(), outline
