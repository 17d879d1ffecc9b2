"""Explorers for a study. Neither looks at its test rows."""

from copy import copy
from dataclasses import replace
from functools import cache
from typing import cast

import numpy as np

from polylearn._support.arrays import Indices, Vector
from polylearn._support.printing import clipped
from polylearn.explore._engine.controls import Choice, Control, Slider
from polylearn.explore._engine.explorer import Explorer
from polylearn.explore._engine.frame import Frame
from polylearn.explore._engine.marks import Curve, Label, Points, Rectangles, Segments
from polylearn.explore._engine.panel import Panel
from polylearn.explore._engine.wording import number
from polylearn.explore._pictures.error_curves import error_limits, error_marks, error_panel, ring
from polylearn.explore._pictures.fits import padded, points_of
from polylearn.explore.styles import FIT, GUIDE, ORANGE, VALIDATION, Style
from polylearn.holdout import Rows
from polylearn.study import Study
from polylearn.study._columns.inputs import Input
from polylearn.study.candidates import MEAN, Recipe, Shape
from polylearn.study.choice import CurveChoice
from polylearn.study.report.patterns import PREDICTION, Pattern, input_patterns, lone_miss
from polylearn.study.study import Method, method_of

HELD_OUT = VALIDATION.but(label="row, predicted without its fold")
AS_GOOD = Style(ORANGE, "within one standard error of the best", opacity=0.3)
BIN_MEAN = FIT.but(label="mean of a bin")
CHANCE = Style(ORANGE, "± 2 standard errors", opacity=0.4)
BY_GROUP, BY_ROW = "whole groups", "single rows"
MOST_INPUTS = 10
MOST_POINTS = 1000


def drawn_rows(residuals: Vector) -> Indices:
    """As many rows as a picture can show, in random order. The worst miss is always one."""
    drawn = np.random.default_rng(0).permutation(len(residuals))[:MOST_POINTS]
    if (worst := np.abs(residuals).argmax()) not in drawn:
        drawn[0] = worst
    return drawn


def axis_name(method: Method, name: str, before: str = "", width: int = 44) -> str:
    """A column's name and unit, cut to one line, as a second would run into the legend."""
    unit = method.data.as_table().with_unit(name).removeprefix(name)
    if before and len(before + name + unit) > width:  # "residual" says more than half a name
        return before.split()[0] + unit
    return clipped(before + name, width - len(unit)) + unit


def target_axis(method: Method, before: str = "") -> str:
    """The target's name for the side of a panel, which is shorter than its foot."""
    return axis_name(method, method.data.target, before, 36)


def model_choice(study: Study) -> Explorer:
    """Each shape's cross-validated error at its best λ, beside its held-out predictions."""
    method = method_of(study)
    method = replace(method, user_models=[]) if method.user_models else method
    methods = {BY_GROUP: method}
    if method.plan.grouped and method.data.groups_given:
        plan = copy(method.plan)  # the same rows stay sealed
        plan.groups = np.arange(len(plan.groups))
        methods[BY_ROW] = replace(method, plan=plan)
    choices = {way: cast(CurveChoice, each.choice) for way, each in methods.items()}
    shapes = choices[BY_GROUP].shapes
    errors = {
        way: np.array([each.mse_of(each.best_of(shape)) for shape in shapes])
        for way, each in choices.items()
    }
    drawn = drawn_rows(method.validation.residuals)

    @cache
    def points(way: str, shape: Shape) -> Points:
        held_out = choices[way].held_out(choices[way].best_of(shape))
        return points_of(Rows(held_out.predicted, held_out.rows.y).take(drawn), HELD_OUT)

    places = list(range(len(shapes)))
    left = _shape_panel(places, list(errors.values()))
    ends = padded(method.validation.rows.y, 0.15)
    right = Panel(
        "Each row's target against its held-out prediction. Good predictions hug the diagonal.",
        xlabel=axis_name(method, method.data.target, "predicted "),
        ylabel=target_axis(method, "observed "),
        xlim=ends,
        ylim=ends,
    ).draw(Curve(ends, ends, GUIDE))

    def frame(place: int, way: str = BY_GROUP) -> Frame:
        search, shape, error = choices[way], shapes[place], errors[way][place]
        recipe, verdict = search.best_of(shape), _verdict(search, shape)
        if way == BY_ROW:
            verdict = (
                f"These folds divide groups, and would choose {search.best.shape.name}. With whole "
                f"groups held out, this shape's MSE is {number(errors[BY_GROUP][place], 3)}."
            )
        strip = Rectangles(-1, search.mse.min(), len(shapes), _tie_limit(search), AS_GOOD)
        curve = error_marks(places, errors[way], VALIDATION.but(label="cross-validated error"))
        numbers = {"shape:": shape.name, "MSE": number(error, 3)}
        numbers |= {"log of": recipe.logs} if recipe.logs else {}
        numbers |= {"λ": f"{recipe.lam:.3g}"} if shape.degree else {}
        marks = [strip, *curve, *ring(left, place, error)]
        return Frame(marks, [points(way, shape)], numbers=numbers, sentence=verdict)

    controls: dict[str, Control] = {"place": Slider("Shape", places, 0)}
    if BY_ROW in methods:
        controls["way"] = Choice("Folds hold out", [BY_GROUP, BY_ROW])
    return Explorer("Which model would you choose?", controls, [left, right], frame)


def _shape_panel(places: list[int], curves: list[Vector]) -> Panel:
    alt = "Cross-validated error by shape, with a strip one standard error above the lowest."
    lowest, mean = float(np.min(curves)), float(np.max([curve[0] for curve in curves]))
    xlabel = "shape (0 is the mean, 1 straight lines)"
    # The mean must stay in view, without flattening models that are many times better.
    if mean > 20 * lowest > 0:
        return error_panel(
            places, {}, alt, xlabel=xlabel, yscale="log", ylim=(lowest / 2, 3 * mean)
        )
    return error_panel(places, {}, alt, xlabel=xlabel, ylim=error_limits([*curves, [mean]]))


def _tie_limit(search: CurveChoice) -> float:
    return float(search.mse.min() + search.standard_error[search.mse.argmin()])


def _verdict(search: CurveChoice, shape: Shape) -> str:
    mse = search.mse_of(search.best_of(shape))
    if shape == search.best.shape:
        rivals = "clearly lower" if mse > search.mse.min() else "lower"
        return f"The choice: no other shape has a {rivals} cross-validated error."
    if mse < search.mse_of(search.best):
        return "Lower than the choice, but on so few rows that could be luck."
    place = "Within one standard error of" if mse <= _tie_limit(search) else "Well above"
    return f"{place} the lowest error."


def residual_checks(study: Study) -> Explorer:
    """The chosen model's held-out residuals, in order of the prediction or of any input."""
    method, held_out = method_of(study), study.validation
    residuals, groups = held_out.residuals, held_out.groups
    inputs = input_patterns(method.data.inputs, held_out)
    kept = sorted(inputs, key=lambda pattern: -pattern.strength)[:MOST_INPUTS]
    others = {
        PREDICTION: held_out.predicted,
        Input("the row number", ""): held_out.positions.astype(float),
    }
    if (
        study.choice.best == Recipe(MEAN) and kept
    ):  # The mean of the other folds only mirrors this one.
        del others[PREDICTION]
    patterns = [Pattern(*other, residuals, groups) for other in others.items()]
    patterns += [each for each in inputs if each in kept]

    drawn = drawn_rows(residuals)
    reach = 1.1 * float(np.abs(residuals[drawn]).max()) or 1.0
    panel = Panel(
        "Residuals in order of one column, with the mean of each bin of rows.",
        xlabel="rows in order, lowest first (%)",
        ylabel=target_axis(method, "residual of "),
        title="Along the top: each bin's middle value",
        xlim=(0, 100),
        ylim=(-reach, 1.2 * reach),
    ).draw(Curve([0, 100], 0, GUIDE))

    def frame_of(pattern: Pattern) -> Frame:
        # Equal values keep their random order, and so spread out across their bin.
        order = drawn[np.argsort(pattern.values[drawn], kind="stable")]
        ranked = Rows((np.arange(len(order)) + 0.5) * 100 / len(order), residuals[order])
        edges = np.append(0, np.cumsum(pattern.sizes)) * 100 / len(residuals)
        left, right, means, slack = edges[:-1], edges[1:], pattern.means, 2 * pattern.errors
        labels = [
            Label((a + b) / 2, 1.1 * reach, text)
            for a, b, text in zip(left, right, pattern.middles, strict=True)
            if b - a > 1.9 * len(text)
        ]
        marks = [
            points_of(ranked, HELD_OUT),
            Rectangles(left, means - slack, right, means + slack, CHANCE),
            Segments(left, means, right, means, BIN_MEAN),
        ]
        spreads = pattern.spreads
        numbers = {
            "RMSE": number(held_out.rmse, 3),
            "bin means from": f"{number(means.min(), 3)} to {number(means.max(), 3)}",
            "spread in a bin, from": f"{number(spreads.min(), 3)} to {number(spreads.max(), 3)}",
        }
        said = [pattern.of_the_means(), *pattern.of_the_spread()]
        said = ["The residuals are no more than rounding."] if held_out.is_exact else said
        said += lone_miss(held_out, "validation")
        return Frame([*marks, *labels], numbers=numbers, sentence=" ".join(said))

    frames = {pattern.name: frame_of(pattern) for pattern in patterns}
    title = "What did the model miss?"
    if len(kept) < len(inputs):
        title += f" (The {len(kept)} of {len(inputs):,} inputs with the strongest patterns.)"
    return Explorer(
        title, {"name": Choice("In order of", frames)}, [panel], lambda name: frames[name]
    )
