"""From data coordinates to the SVG layer that lies over a stage."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

Array = NDArray[np.float64]

# Whole numbers of quarter points are finer than a screen shows, and short to write.
UNITS_PER_POINT = 4
# Far outside any panel, yet small enough that clipping keeps its precision.
FAR = 1e12


@dataclass(frozen=True)
class Projection:
    """``place`` takes rows of (x, y) to the layer. ``box`` is (left, top, right, bottom) there."""

    place: Callable[[Array], Array]
    box: tuple[float, float, float, float]

    def __call__(self, x: Array, y: Array) -> Array:
        """The layer position of each point, one to a row."""
        return self.place(np.array([x, y], dtype=float).T).clip(-FAR, FAR)

    def inside(self, positions: Array) -> NDArray[np.bool_]:
        """Which positions fall within the axes."""
        left, top, right, bottom = self.box
        x, y = positions.T
        return np.asarray((x >= left - 1) & (x <= right + 1) & (y >= top - 1) & (y <= bottom + 1))

    def line(self, x: Array, y: Array) -> str:
        """Path data for a line through the points, cut at the axes' edge and broken at NaN."""
        path = Path(self(x, y))
        path.simplify_threshold = 0.5
        path = path.cleaned(remove_nans=True, clip=self.box, simplify=True)
        codes = np.asarray(path.codes)[:-1].tolist()  # The last code only says "stop".
        if Path.LINETO not in codes:
            return ""
        # Steps repeat more than positions do, so the book's pages compress better.
        steps = np.rint(np.asarray(path.vertices)[:-1]).astype(int)
        steps[1:] -= steps[:-1].copy()
        template = "".join(["m%d %d" if code == 1 else "l%d %d" for code in codes])
        return template % tuple(steps.ravel().tolist())


def repeated(template: str, rows: Array) -> str:
    """Path data that fills in the template once for each row of numbers."""
    return template * len(rows) % tuple(np.rint(rows).astype(int).ravel().tolist())
