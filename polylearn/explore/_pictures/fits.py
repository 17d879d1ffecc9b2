"""The picture that most of the course shares: rows of data, and curves through them."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from polylearn._support.arrays import Data, Indices
from polylearn._support.estimator import predictions_of
from polylearn._support.inputs import kept_rows
from polylearn._support.tables import column_names
from polylearn.datasets.table import Table
from polylearn.explore._engine.marks import Curve, Points
from polylearn.explore._engine.panel import Limits, Panel
from polylearn.explore.styles import FIT, SERIES, TRAINING, TRUTH, Style
from polylearn.holdout import Rows

CURVE_POINTS = 161
CROWDED = 100


def padded(values: ArrayLike, share: float = 0.08) -> Limits:
    """Axis limits that hold all the values, with this share of their range to spare each side."""
    low, high = float(np.min(values)), float(np.max(values))
    margin = share * (high - low or abs(high) or 1.0)
    return low - margin, high + margin


@dataclass(frozen=True, eq=False, repr=False)
class NamedRows(Rows):
    """Rows with one input, and the ``xlabel`` and ``ylabel`` for any panel that shows them."""

    labels: Mapping[str, Any]

    def take(self, positions: Indices) -> "NamedRows":
        return NamedRows(self.X[positions], self.y[positions], self.labels)


def checked_rows(X: Data, y: Data) -> Rows:
    """``X`` and ``y``, checked to be numbers that describe the same rows."""
    return Rows(*kept_rows(X, y, numbers_only=True))


def one_input(rows: Rows | Table) -> NamedRows:
    """The rows with ``X`` as a plain 1-D array to draw a curve over. Column names are kept."""
    if isinstance(rows, NamedRows):
        return rows
    if isinstance(rows, Table):
        labels = {"xlabel": rows.feature_names[0], "ylabel": rows.target_name}
    else:
        labels = {"xlabel": (column_names(rows.X) or ["x"])[0], "ylabel": "y"}
    rows = checked_rows(rows.X, rows.y)
    x = np.asarray(rows.X, dtype=float)
    if x.size != len(rows):
        raise ValueError(
            f"This picture has room for one input, but X has {x.shape[1]} columns. "
            "Pass just one of them, such as X[:, 0]."
        )
    return NamedRows(x.ravel(), rows.y, labels)


def points_of(rows: Rows, style: Style = TRAINING) -> Points:
    """The rows as markers, smaller and fainter when there are many."""
    if len(rows) > CROWDED:
        style = style.but(size=0.65 * style.size, opacity=0.55 * style.opacity)
    return Points(np.ravel(rows.X), rows.y, style)


def fit_panel(rows: Rows, alt: str, style: Style = TRAINING, **settings: Any) -> Panel:
    """A panel of the rows, with limits fixed around them. ``settings`` are those of ``Panel``."""
    rows = one_input(rows)
    usual = {**rows.labels, "xlim": padded(rows.X, 0.04), "ylim": padded(rows.y, 0.2)}
    settings = usual | settings
    return Panel(alt, **settings).draw(points_of(rows, style))


def curve_of(model: Any, panel: Panel, style: Style = FIT) -> Curve:
    """A fitted model, or a function of x, as a curve across the panel."""
    x = np.linspace(*panel.axes.get_xlim(), CURVE_POINTS)
    return Curve(x, predictions_of(model, x), style)


def show_fits(
    rows: Rows,
    curves: Mapping[str, Any] | None = None,
    *,
    alt: str,
    truth: Any = None,
    **settings: Any,
) -> Panel:
    """A still picture of the rows, with a curve for each named model or function of x."""
    panel = fit_panel(rows, alt, **settings)
    if truth is not None:
        panel.draw(curve_of(truth, panel, TRUTH))
    for (name, model), style in zip((curves or {}).items(), cycle(SERIES)):
        panel.draw(curve_of(model, panel, style.but(label=name)))
    return panel
