"""Figures of pyplot's in the built book: legible on a phone, and with a text alternative."""

import io
import warnings
from itertools import groupby
from typing import Any

import matplotlib as mpl

from polylearn.explore._engine.images import image, still
from polylearn.explore._engine.marks import MOST_VECTOR_POINTS
from polylearn.explore._engine.sketch import sketch_of

# With its labels, a pair of axes of this size is as wide as one of the course's own panels.
INCHES_ACROSS, INCHES_UP = 4.8, 3.5


def figure_html(figure: Any) -> str | None:
    """An image for each pair of axes. None if they must stay together, as with a colour bar."""
    places = [axes.get_subplotspec() for axes in figure.axes]
    if not places or None in places or figure.legends or len(set(places)) < len(places):
        return None
    if len({place.get_gridspec() for place in places}) > 1:
        return None
    size, layout = figure.get_size_inches(), figure.get_layout_engine()
    rows, columns, *_ = places[0].get_geometry()
    figure.set_layout_engine("none")
    figure.set_size_inches(columns * INCHES_ACROSS, rows * INCHES_UP)
    by_row = groupby(figure.axes, lambda axes: axes.get_subplotspec().rowspan.start)
    images = [[_alone(axes) for axes in row] for _, row in by_row]
    figure.set_size_inches(size)
    figure.set_layout_engine(layout)
    return still(*images, title=figure.get_suptitle())


def _alone(axes: Any) -> str:
    axes.tick_params(labelbottom=True, labelleft=True)  # Shared ones may now be far away.
    for points in axes.collections:
        points.set_rasterized(len(points.get_offsets()) > MOST_VECTOR_POINTS)
    others = [each for each in (*axes.figure.axes, *axes.figure.texts) if each is not axes]
    for other in others:
        other.set_visible(False)
    drawing = io.StringIO()
    settings: Any = {"svg.hashsalt": "polylearn", "svg.fonttype": "none"}
    with mpl.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")  # The browser has it.
        axes.figure.savefig(drawing, format="svg", dpi=200, bbox_inches="tight", pad_inches=0.05)
    for other in others:
        other.set_visible(True)
    return image(drawing.getvalue(), str(sketch_of(axes)))
