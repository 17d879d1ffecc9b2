"""Markers and bars as pyplot has them: each may have a colour of its own, and an edge."""

from typing import Any

import numpy as np

from polylearn.explore._engine.marks import Points, Rectangles
from polylearn.explore._engine.projection import UNITS_PER_POINT, Projection, repeated
from polylearn.explore.styles import Style
from polylearn.page.absent import NotInPage
from polylearn.page.drawing.looks import MARKERS

# Each polygon's corners, as distances from its centre, and the first one's angle in degrees.
POLYGONS: dict[str, tuple[list[float], int]] = {
    "s": ([1.41] * 4, 45),
    "D": ([1.41] * 4, 0),
    "^": ([1.25] * 3, -90),
    "v": ([1.25] * 3, 90),
    "<": ([1.25] * 3, 180),
    ">": ([1.25] * 3, 0),
    "*": ([1.25, 0.5] * 5, -90),
    "+": ([1.15, 0.3] * 4, 0),
    "x": ([1.4, 0.3] * 4, 45),
}
# In a crowd of more than this many, markers within this many points of each other merge.
CROWD, MERGE_WITHIN = 5000, 2


class Dots(Points):
    """Markers that darken where they overlap. ``sizes`` are widths, in points."""

    def __init__(
        self, x: Any, y: Any, style: Style, marker: str, sizes: Any, faces: list[str], edge: str
    ) -> None:
        super().__init__(x, y, style)
        if marker not in MARKERS:
            raise NotInPage(f"the marker {marker!r}")
        self.marker, self.sizes, self.faces = marker, np.nan_to_num(sizes), faces
        self.edge = "none" if [edge] == faces else edge

    def svg(self, project: Projection) -> str:
        positions = project(*self.coordinates)
        numbers: dict[str, int] = {}
        faces = [numbers.setdefault(face, len(numbers)) for face in self.faces]
        radii = np.rint(self.sizes * UNITS_PER_POINT / (4 if self.marker == "." else 2))
        rows = np.column_stack(np.broadcast_arrays(*positions.T, faces, radii, 1))
        rows = rows[project.inside(positions)]
        if len(rows) > CROWD:
            rows = _merged(rows)
        colours, opacity = list(numbers), self.style.opacity
        outlines = {radius: _outline(self.marker, radius) for radius in set(radii.flat)}
        dots = "".join(
            f'<path d="M{x} {y}{outlines[radius]}" fill="{colours[face]}" '
            f'fill-opacity="{1 - (1 - opacity) ** count:.3g}"/>'
            for x, y, face, radius, count in np.rint(rows).astype(int).tolist()
        )
        edge = f'stroke="{self.edge}" stroke-width="{UNITS_PER_POINT}" stroke-opacity="{opacity:g}"'
        return f"<g {edge}>{dots}</g>"


def _merged(rows: Any) -> Any:
    """The last marker in each small square, which is on top, with a count of all that are there."""
    x, y = (rows[:, :2] // (MERGE_WITHIN * UNITS_PER_POINT)).T
    squares = (x * (np.ptp(y) + 1) + y)[::-1]
    _, last, counts = np.unique(squares, return_index=True, return_counts=True)
    merged = rows[::-1][last]
    merged[:, -1] = counts
    return merged[np.argsort(-last)]


def _outline(marker: str, radius: float) -> str:
    """Path data for a marker, from its centre."""
    if marker not in POLYGONS:
        r = round(radius)
        return f"m-{r} 0a{r} {r} 0 1 0 {2 * r} 0a{r} {r} 0 1 0 -{2 * r} 0"
    distances, first = POLYGONS[marker]
    angles = np.radians(first + np.linspace(0, 360, len(distances), endpoint=False))
    corners = np.rint(radius * np.array(distances) * [np.cos(angles), np.sin(angles)]).T
    return "m" + repeated("%d %d ", np.diff(corners, axis=0, prepend=0)) + "z"


class Bars(Rectangles):
    """Bars, which take the colours in turn."""

    def __init__(
        self, x0: Any, y0: Any, x1: Any, y1: Any, style: Style, faces: list[str], edge: str
    ) -> None:
        super().__init__(x0, y0, x1, y1, style)
        self.faces, self.edge = faces, edge

    def svg(self, project: Projection) -> str:
        step = len(self.faces)
        parts = [(slice(i, None, step), face, False) for i, face in enumerate(self.faces)]
        written = ""
        for which, colour, hollow in [*parts, (slice(None), self.edge, True)]:
            x0, y0, x1, y1 = (each[which] for each in self.coordinates)
            style = self.style.but(colour=colour, hollow=hollow)
            written += Rectangles(x0, y0, x1, y1, style).svg(project) if colour != "none" else ""
        return written
