"""Explorers for messy tables: categories, missing values, skew and time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import LogLocator

from polylearn._support.arrays import Data, Flags, Vector
from polylearn.cross_validation import cross_validate
from polylearn.explore._engine.controls import Choice, Slider
from polylearn.explore._engine.explorer import Explorer
from polylearn.explore._engine.frame import Frame
from polylearn.explore._engine.marks import Curve, Mark, Points, Rectangles, Segments
from polylearn.explore._engine.panel import Panel
from polylearn.explore._engine.wording import number
from polylearn.explore._pictures.error_curves import error_marks, error_panel, ring
from polylearn.explore._pictures.fits import curve_of, fit_panel, one_input, padded, points_of
from polylearn.explore.styles import BLACK, FIT, GUIDE, ORANGE, SERIES, TRAINING, VALIDATION
from polylearn.folds import fold_labels
from polylearn.holdout import Rows
from polylearn.least_squares import LeastSquares
from polylearn.scores import rmse

IMPUTED = TRAINING.but(colour=ORANGE, label="imputed", marker="s", size=4)
SPREAD = FIT.but(label="± RMSE of each third", hollow=True, width=1.6)
DEGREES = range(1, 9)


def group_lines(x: Data, y: Data, groups: Data, **labels: Any) -> Explorer:
    """Four ways to tell a straight line about a category. ``labels`` name the axes."""
    rows = one_input(Rows(x, y))
    names, code = np.unique(groups, return_inverse=True)
    if len(code) != len(rows) or not 2 <= len(names) <= len(SERIES):
        raise ValueError(
            f"`groups` needs a label for each of the {len(rows)} rows, and 2 to {len(SERIES)} "
            f"different labels. It has {len(code)}, and {len(names)} different."
        )
    indicators = code[:, None] == np.arange(1, len(names))
    designs = {
        "one line": [rows.X],
        "numbered": [rows.X, code],
        "parallel": [rows.X, indicators],
        "a line each": [rows.X, indicators, indicators * rows.X[:, None]],
    }
    members = [code == group for group in range(len(names))]
    dots = [style.but(size=3.8, opacity=0.65) for style in SERIES]
    scatter = np.random.default_rng(0).uniform(-0.25, 0.25, len(rows))

    alt = "The rows, with a marker for each group, and the line that the model gives each group."
    left = Panel(alt, xlim=padded(rows.X), ylim=padded(rows.y), **labels)
    for name, member, style in zip(names, members, dots, strict=False):
        left.draw(Points(rows.X[member], rows.y[member], style.but(label=str(name))))
    reach = 1.1 * np.abs(rows.y - rows.y.mean()).max()
    right = _residual_panel(
        "Each group's held-out residuals, with a bar at their mean.",
        xlabel="",
        xlim=(-0.6, len(names) - 0.4),
        ylim=(-reach, reach),
    )
    right.axes.set_xticks(range(len(names)), list(map(str, names)))

    def frame(model: str) -> Frame:
        X = np.column_stack(designs[model])
        fitted = LeastSquares().fit(X, rows.y).predict(X)
        held_out = cross_validate(LeastSquares(), X, rows.y).predictions
        misses = rows.y - held_out
        lines: list[Mark] = []
        strips: list[Mark] = []
        slopes = []
        for place, (member, dot) in enumerate(zip(members, dots, strict=False)):
            ends = np.flatnonzero(member)[np.argsort(rows.X[member])[[0, -1]]]
            colour = BLACK if model == "one line" else dot.colour
            lines.append(Curve(rows.X[ends], fitted[ends], FIT.but(colour=colour, label="")))
            slopes.append(np.diff(fitted[ends]).item() / np.ptp(rows.X[ends]))
            strips.append(Points(place + scatter[member], misses[member], dot.but(label="")))
        means, places = [misses[member].mean() for member in members], np.arange(len(names))
        bars = FIT.but(colour=BLACK, label="mean residual")
        each = [f"{name} {number(slope, 3)}" for name, slope in zip(names, slopes, strict=True)]
        return Frame(
            lines,
            [*strips, Segments(places - 0.35, means, places + 0.35, means, bars)],
            numbers={
                "columns": str(X.shape[1]),
                "cross-validated RMSE": number(rmse(rows.y, held_out), 3),
            },
            sentence=f"Slopes: {', '.join(each)}.",
        )

    controls = {"model": Choice("Model", designs)}
    return Explorer("One line, or one for each group?", controls, [left, right], frame)


def fill_the_gaps(x: Data, y: Data, fills: Sequence[float], **labels: Any) -> Explorer:
    """Put each of ``fills`` where ``x`` is missing, with and without a flag, and fit a line."""
    missing = np.isnan(np.asarray(x, dtype=float))
    if missing.all() or not missing.any():
        raise ValueError("`x` needs some missing values, written as np.nan, and some numbers.")
    rows = one_input(Rows(np.where(missing, 0, x), y))
    panel = fit_panel(
        rows.take(np.flatnonzero(~missing)),
        "Complete rows, a stack of rows with an imputed value, and the fitted line.",
        TRAINING.but(label="complete"),
        xlim=padded([*rows.X[~missing], *fills], 0.04),
        ylim=padded(rows.y),
        **labels,
    )
    ends = np.array(panel.axes.get_xlim())

    def frame(fill: float, flag: str) -> Frame:
        filled = np.where(missing, fill, rows.X)
        X = np.column_stack([filled, missing] if flag == "yes" else [filled])
        model = LeastSquares().fit(X, rows.y)
        given = model.predict(X)[missing][0]
        marker = FIT.but(colour=BLACK, size=7, label="their prediction")
        return Frame(
            [
                Points(filled[missing], rows.y[missing], IMPUTED),
                Curve(ends, model.intercept_ + model.coef_[0] * ends, FIT.but(label="fitted line")),
                Points(fill, given, marker),
            ],
            numbers={
                "slope": number(model.coef_[0], 3),
                "prediction for the imputed rows": number(given),
                "their real mean": number(rows.y[missing].mean()),
            },
        )

    controls = {
        "fill": Slider("Impute the value", fills, start=fills[len(fills) // 2]),
        "flag": Choice("Add a flag column", ["no", "yes"]),
    }
    return Explorer("What stands in for a missing value?", controls, [panel], frame)


def close_the_fan(x: Data, y: Data, **labels: Any) -> Explorer:
    """Fit a line with or without the log of each side, and look at the spread of its residuals."""
    rows = one_input(Rows(x, y))
    if min(rows.X.min(), rows.y.min()) <= 0:
        raise ValueError("Only numbers above zero have a log, and `x` or `y` has others.")
    scales: dict[str, Any] = {"as it is": np.asarray, "log": np.log}
    thirds = np.array_split(np.argsort(rows.X, kind="stable"), 3)
    starts, ends = np.transpose([rows.X[third[[0, -1]]] for third in thirds])
    grid = np.linspace(rows.X.min(), rows.X.max(), 80)

    alt = "The rows in their own units, and the fitted curve."
    left = fit_panel(rows, alt, ylim=padded(rows.y), **labels)
    right = _residual_panel(
        "Held-out residuals against the input, with a box for their spread in each third.",
        xlabel=left.axes.get_xlabel(),
        ylabel="held-out residual ÷ overall RMSE",
        xlim=left.axes.get_xlim(),
        ylim=(-8, 8),
    )

    def frame(target: str, source: str) -> Frame:
        X, scaled = scales[source](rows.X), scales[target](rows.y)
        misses = scaled - cross_validate(LeastSquares(), X, scaled).predictions
        misses /= np.sqrt(np.mean(misses**2))
        spreads = np.sqrt([np.mean(misses[third] ** 2) for third in thirds])
        curve = LeastSquares().fit(X, scaled).predict(scales[source](grid))
        return Frame(
            [Curve(grid, np.exp(curve) if target == "log" else curve, FIT)],
            [
                points_of(Rows(rows.X, misses), VALIDATION.but(label="", opacity=0.6)),
                Rectangles(starts, -spreads, ends, spreads, SPREAD),
            ],
            numbers={"spread, last third ÷ first third": f"{spreads[-1] / spreads[0]:.1f}"},
            sentence="The residuals are differences of logs, so they measure ratios."
            if target == "log"
            else "The residuals are differences in the target's own units.",
        )

    controls = {"target": Choice("Target", scales), "source": Choice("Input", scales)}
    return Explorer("A fan of residuals", controls, [left, right], frame)


def shuffled_or_forward(time: Data, y: Data, starts: Sequence[float], **labels: Any) -> Explorer:
    """Two kinds of fold score the same rows. A forward fold begins at each of ``starts``."""
    rows = one_input(Rows(time, y))
    period = np.searchsorted(sorted(starts), rows.X, side="right") - 1
    if len(np.unique(period)) <= len(starts):
        raise ValueError("There must be rows before the first of `starts`, and after each one.")
    shuffled, scored, folds = fold_labels(len(rows), len(starts)), period >= 0, range(len(starts))
    masks = {
        "shuffled": [(shuffled != k, (shuffled == k) & scored) for k in folds],
        "forward": [(period < k, period == k) for k in folds],
    }

    def fitted(degree: int, train: Flags) -> LeastSquares:
        return LeastSquares(degree).fit(rows.X[train], rows.y[train])

    def error(degree: int, kind: str) -> float:
        predicted: Vector = np.zeros(len(rows))
        for train, held in masks[kind]:
            predicted[held] = fitted(degree, train).predict(rows.X[held])
        return rmse(rows.y[scored], predicted[scored])

    errors = {kind: [error(degree, kind) for degree in DEGREES] for kind in masks}
    alt = "The series, marked as training or validation in this fold, and the fitted curve."
    left = Panel(alt, xlim=padded(rows.X, 0.03), ylim=padded(rows.y, 0.25), **labels)
    right = error_panel(
        DEGREES,
        {},
        "Validation RMSE against degree, for shuffled folds and for forward folds.",
        ylabel="RMSE over all folds (log scale)",
        yscale="log",
        ylim=(0.45 * np.min([*errors.values()]), 1.5 * np.max([*errors.values()])),
    )
    right.axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))

    def frame(kind: str, fold: int, degree: int) -> Frame:
        train, held = masks[kind][fold - 1]
        so_far = [
            mark
            for name, style in zip(masks, SERIES, strict=False)
            for mark in error_marks(DEGREES[:degree], errors[name][:degree], style.but(label=name))
        ]
        return Frame(
            [
                Points(rows.X[train], rows.y[train], TRAINING.but(size=2.6)),
                Points(rows.X[held], rows.y[held], VALIDATION.but(size=3.2)),
                curve_of(fitted(degree, train), left, FIT.but(width=1.6)),
            ],
            [*so_far, *ring(right, degree, errors[kind][degree - 1])],
            numbers={f"{name} RMSE": number(errors[name][degree - 1], 3) for name in masks},
        )

    controls = {
        "kind": Choice("Folds", masks),
        "fold": Slider("Fold on show", [k + 1 for k in folds]),
        "degree": Slider("Degree", DEGREES),
    }
    return Explorer("Filling in, or forecasting?", controls, [left, right], frame)


def _residual_panel(alt: str, ylabel: str = "held-out residual", **settings: Any) -> Panel:
    panel = Panel(alt, ylabel=ylabel, **settings)
    start, end = panel.axes.get_xlim()
    return panel.draw(Segments(start, 0, end, 0, GUIDE))
