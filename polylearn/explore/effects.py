"""Explorers for reading a model: coefficients, partial dependence and importance."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from polylearn._support.arrays import Data
from polylearn._support.tables import find_column
from polylearn.effects import effect, shuffled_predictions, shuffles
from polylearn.explore._engine.controls import Choice, Slider
from polylearn.explore._engine.explorer import Explorer
from polylearn.explore._engine.frame import Frame
from polylearn.explore._engine.marks import Curve, Points, Rectangles, Segments
from polylearn.explore._engine.panel import Panel, Picture
from polylearn.explore._engine.wording import number
from polylearn.explore._pictures.fits import checked_rows, fit_panel, padded, points_of
from polylearn.explore.messy import group_lines
from polylearn.explore.styles import CURRENT, FIT, GUIDE, ORANGE, SERIES, TRAINING, VALIDATION
from polylearn.holdout import Rows
from polylearn.least_squares import LeastSquares
from polylearn.scores import rmse

__all__ = ["columns_enter", "group_lines", "set_one_input", "show_effects", "shuffle_a_column"]

BAR = FIT.but(label="", opacity=0.75)
EFFECT = FIT.but(label="partial dependence")
MADE_UP = TRAINING.but(colour=ORANGE, label="made-up rows (drawn alongside)", marker="s")
REAL_MEAN = CURRENT.but(label="mean of real rows", marker="s", size=6)
SHUFFLES = 20


def columns_enter(inputs: Mapping[str, Data], y: Data, target: str) -> Explorer:
    """The first input's coefficient, as each of the others enters the model or leaves it."""
    names, rows = list(inputs), checked_rows(np.column_stack([*inputs.values()]), y)
    X, spreads = rows.X, rows.X.std(axis=0)
    x, centred = X[:, 0] - X[:, 0].mean(), rows.y - rows.y.mean()
    left = Panel(
        f"What the other inputs leave unexplained of {target}, against the same for {names[0]}.",
        xlabel=f"{names[0]}, less what the others predict",
        ylabel=f"{target}, less what the others predict",
        xlim=padded([x, -x], 0.03),
        ylim=padded([centred, -centred / 2], 0.03),
    )
    right = _bar_panel(
        names,
        "A bar for each input in the model: its coefficient times its standard deviation.",
        xlabel=f"{target} per standard deviation",
        xlim=(-1.3 * rows.y.std(), 1.3 * rows.y.std()),
    )
    ends = np.array(left.axes.get_xlim())

    def frame(**chosen: str) -> Frame:
        others = [j for j, name in enumerate(names) if chosen.get(name) == "in"]
        used = np.array([0, *others])
        coefficients = LeastSquares().fit(X[:, used], rows.y).coef_
        residuals = [
            values - LeastSquares().fit(X[:, others], values).predict(X[:, others])
            if others
            else values
            for values in (x, centred)
        ]
        held = ", ".join(names[j] for j in others)
        return Frame(
            [
                points_of(Rows(*residuals), TRAINING.but(label="")),
                Curve(ends, coefficients[0] * ends, FIT.but(label="")),
            ],
            [Rectangles(0, used - 0.3, coefficients * spreads[used], used + 0.3, BAR)],
            numbers={f"coefficient of {names[0]}": number(coefficients[0], 3)},
            sentence=f"Controlling for: {held}."
            if others
            else "Comparing all rows, however else they differ.",
        )

    controls = {name: Choice(name, ["out", "in"]) for name in names[1:]}
    return Explorer("Given which others?", controls, [left, right], frame)


def set_one_input(
    model: Any,
    rows: Rows,
    names: Sequence[str],
    moved: str,
    values: Sequence[float],
    beside: str,
    target: str,
) -> Explorer:
    """Give every row each of ``values`` for the input ``moved``, and average the predictions."""
    column, other = find_column(moved, names), find_column(beside, names)
    x, partner = rows.X[:, column], rows.X[:, other]
    curve = effect(model, rows.X, column, values)[1]
    # A little sideways scatter keeps whole numbers from hiding one another.
    scatter = np.random.default_rng(0).uniform(-0.02, 0.02, len(x)) * np.ptp(x)
    real, xlim = TRAINING.but(label="real rows"), padded([*x, *values], 0.08)
    aside = scatter + 0.055 * np.ptp(x)  # or the made-up rows would cover the real ones

    alt = f"The real rows' {beside} against {moved}, and the same rows moved to one value."
    left = fit_panel(Rows(x + scatter, partner), alt, real, xlabel=moved, ylabel=beside, xlim=xlim)
    alt = f"The real rows' {target} against {moved}, and the partial dependence so far."
    right = fit_panel(
        Rows(x + scatter, rows.y),
        alt,
        real.but(opacity=0.45),
        xlabel=moved,
        ylabel=target,
        xlim=xlim,
        ylim=padded(np.append(np.percentile(rows.y, [0, 97]), curve), 0.03),
    )
    means = {value: rows.y[x == value].mean() for value in values if (x == value).any()}
    right.draw(Points([*means], [*means.values()], REAL_MEAN))

    def frame(value: float) -> Frame:
        i = list(values).index(value)
        numbers = {"mean prediction": number(curve[i], 3)}
        if value in means:
            numbers["real rows with this value"] = str(np.sum(x == value))
            numbers[f"their mean {target}"] = number(means[value], 3)
        return Frame(
            [points_of(Rows(value + aside, partner), MADE_UP)],
            [
                Curve(values[: i + 1], curve[: i + 1], EFFECT),
                Points(values[: i + 1], curve[: i + 1], EFFECT),
                Points(value, curve[i], CURRENT),
            ],
            numbers=numbers,
        )

    controls = {"value": Slider(f"Set {moved} to", values)}
    return Explorer("Building a partial dependence plot", controls, [left, right], frame)


def show_effects(
    model: Any, rows: Rows, names: Sequence[str], shown: Sequence[str], target: str
) -> Picture:
    """The partial dependence on each input in ``shown``, over the rows."""
    panels = []
    for name in shown:
        column = find_column(name, names)
        x = rows.X[:, column]
        grid = np.linspace(x.min(), x.max(), 30)
        curve = effect(model, rows.X, column, grid)[1]
        alt = (
            f"The rows' {target} against {name}, with a partial dependence that goes from "
            f"{number(curve[0], 3)} to {number(curve[-1], 3)}."
        )
        panel = fit_panel(Rows(x, rows.y), alt, xlabel=name, ylabel=target, ylim=padded(rows.y))
        panels.append(panel.draw(Curve(grid, curve, EFFECT)))
    return Picture(*panels)


def shuffle_a_column(model: Any, held_out: Rows, names: Sequence[str], target: str) -> Explorer:
    """Shuffle one input of the held-out rows, and see what becomes of the predictions."""
    X, y = held_out.X, held_out.y
    intact = model.predict(X)
    orders = shuffles(len(y), SHUFFLES, seed=0)
    predictions = {"nothing": [intact] * SHUFFLES}
    for column, name in enumerate(names):
        predictions[name] = list(shuffled_predictions(model, X, column, orders))
    errors = {name: np.array([rmse(y, p) for p in each]) for name, each in predictions.items()}
    rises = np.array([errors[name] - errors["nothing"] for name in names])

    low, high = padded([y, intact])
    left = Panel(
        "Each held-out row's prediction against its target. Perfect ones lie on the diagonal.",
        xlabel=target,
        ylabel="prediction",
        xlim=(low, high),
        ylim=(low, high),
    ).draw(Segments(low, low, high, high, GUIDE))
    right = _bar_panel(
        names,
        "A bar for the mean rise in RMSE when an input is shuffled, and a dot for each try.",
        xlabel="rise in held-out RMSE",
        xlim=padded([0, *rises.ravel()]),
    )
    dots = SERIES[1].but(label=f"each of {SHUFFLES} shuffles", marker="o", size=3.5)

    def frame(name: str) -> Frame:
        count = list(predictions).index(name)
        places = np.arange(count)
        return Frame(
            [points_of(Rows(y, predictions[name][0]), VALIDATION)],
            [
                Rectangles(0, places - 0.3, rises[:count].mean(axis=1), places + 0.3, BAR),
                Points(rises[:count].ravel(), places.repeat(SHUFFLES), dots),
            ],
            numbers={
                "RMSE intact": number(errors["nothing"][0], 3),
                "mean RMSE shuffled": number(errors[name].mean(), 3),
            },
        )

    controls = {"name": Slider("Column to shuffle", predictions)}
    return Explorer("What does the model lean on?", controls, [left, right], frame)


def _bar_panel(names: Sequence[str], alt: str, **settings: Any) -> Panel:
    """Room for a level bar for each name, the first at the top."""
    panel = Panel(alt, ylabel="", ylim=(len(names) - 0.4, -0.6), **settings)
    panel.axes.set_yticks(range(len(names)), [name.replace(" ", "\n") for name in names])
    return panel.draw(Segments(0, -1, 0, len(names), GUIDE))
