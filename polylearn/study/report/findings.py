"""The body of a report, in plain sentences and tables."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np

from polylearn._support.arrays import Vector
from polylearn._support.printing import (
    Cells,
    clipped,
    counted,
    figure,
    listed,
    on_lines,
    placed,
    quoted,
)
from polylearn._support.version import VERSION
from polylearn.datasets.reader.read import on_skipped
from polylearn.study._columns.dataset import MOST_CATEGORIES
from polylearn.study._columns.inputs import MISSING, Input
from polylearn.study._columns.numbers import SKEWED, Numbers
from polylearn.study._columns.repeats import share_left_within
from polylearn.study.choice import CurveChoice
from polylearn.study.fits import Fit
from polylearn.study.report.result import clearly_gains
from polylearn.study.study import Method

Effects = dict[int, tuple[Vector, Vector]]

MOST_DESCRIBED = 12
LINKED = 0.8  # correlation
NOTICEABLE, LEADING = 0.005, 1 / 3  # a rise, as a share of the RMSE and of the largest rise
A_TURN = 0.1  # of a curve's whole rise: a smaller one is not worth a word


def main_inputs(method: Method) -> Effects:
    """The partial dependence on each input that clearly matters, most important first."""
    test, inputs, clock = method.test, method.data.inputs.each, method.data.clock
    if test.rmse >= test.baseline_rmse or not (clock or clearly_gains(method)):
        return {}
    clear = [j for j in test.importance if _clearly_hurts(method, j)]
    # The test rows span too little of a series to show all that its trend does.
    trend = [j for j, each in enumerate(inputs) if each in clock[:1]]
    described = clear[:MOST_DESCRIBED] + trend
    found = {j: method.effect(j, method.data.values_to_try(j)) for j in described}
    # After nesting, the final model may have no use for an input that some folds' models had.
    least = {j: test.rmse * (NOTICEABLE if j in clear else 1) for j in found}
    return {j: curve for j, curve in found.items() if np.ptp(curve[1]) > least[j]}


def _clearly_hurts(method: Method, column: int) -> bool:
    rise, error = method.test.importance.get(column, (0, 0))
    # One wild test row inflates the standard errors of just those inputs that matter most.
    is_leading = rise > LEADING * max(method.test.importance.values())[0]
    return rise > NOTICEABLE * method.test.rmse and (rise > 2 * error or is_leading)


def importance(method: Method, main: Effects) -> Cells:
    rows, data = [["Input", "RMSE rises by", "Standard error", "Partial dependence"]], method.data
    for column, (values, means) in main.items():
        each, figures = data.inputs.each[column], ["no clear amount", "–"]
        if _clearly_hurts(method, column):
            figures = list(map(figure, method.test.importance[column], (3, 2)))
        effect = _effect_in_words(each, values, means)
        if len(each.levels) > MOST_CATEGORIES and not each.is_time:
            effect += f" (of the {MOST_CATEGORIES} commonest)"
        if np.isnan(data.X[:, column]).any():
            [mean] = method.effect(column, np.array([np.nan]))[1]
            effect += f", {placed(mean, np.ptp(means))} where it is missing"
        rows.append([data.as_table().with_unit(each.name), *figures, effect])
    return rows


def _effect_in_words(each: Input, values: Vector, means: Vector) -> str:
    ends = {int(means.argmin()), int(means.argmax())}
    turns = {i for i in ends if np.abs(means[i] - means[[0, -1]]).min() > A_TURN * np.ptp(means)}
    stops = sorted(ends, key=means.item) if each.levels else sorted({0, len(values) - 1} | turns)
    return ", ".join(
        f"{placed(means[i], np.ptp(means))} {'for' if each.levels else 'at'} "
        f"{each.show(values[i], np.ptp(values))}"
        for i in stops
    )


def on_importance(method: Method, main: Effects) -> list[str]:
    """How to read that table."""
    if not main:
        return ["The held-out rows do not show clearly that any input matters."]
    said = [
        "Each input was shuffled among held-out rows, to see how far the error rises without it. "
        "Partial dependence is the mean prediction at typical values of that input, as the others "
        "stay put. It describes the model, and does not show cause."
    ]
    others = {method.data.inputs.each[j].name: j for j in method.test.importance if j not in main}
    if more := [name for name, j in others.items() if _clearly_hurts(method, j)]:
        said.append(f"These matter less: {quoted(more, 10)}.")
    if rest := [name for name in others if name not in more]:
        said.append(f"These made no clear difference, given the others: {quoted(rest, 10)}.")
    if linked := _linked(method, list(main)):
        said.append(
            f"Each of {quoted(linked, 10)} moves closely with another input. Changing one alone "
            "makes rows unlike any real one, so do not take its figures at face value."
        )
    return said


def _linked(method: Method, columns: list[int]) -> list[str]:
    """Those of the columns that go closely with another of them."""
    inputs, X = method.data.inputs, method.data.X.copy()
    X[:, ~inputs.is_category] = Numbers(inputs, X, SKEWED)(X)

    def are_linked(a: int, b: int) -> bool:
        if inputs.is_category[a]:
            return share_left_within(X[:, a], X[:, b]) < 1 - LINKED**2
        return bool(abs(X[:, a] @ X[:, b]) > LINKED * len(X))

    pairs = combinations(sorted(columns, key=lambda j: not inputs.is_category[j]), 2)
    linked = {j for pair in pairs if are_linked(*pair) for j in pair}
    return [inputs.each[j].name for j in columns if j in linked]


def the_choice(method: Method) -> list[str | Cells]:
    """The model and why it won, then the scores of its rivals."""
    choice, model = method.choice, method.refitted
    own = replace(method, user_models=[]).choice if method.user_models else choice
    assert isinstance(own, CurveChoice)
    way = "forward validation" if method.plan.forward else "cross-validation"
    among = f", chosen among {len(choice.recipes):,}" if choice.had_rivals else ""
    said = [
        f"The model is {model.recipe if isinstance(model, Fit) else model}{among}. These scores "
        f"are from {len(choice.folds)}-fold {way} on {len(method.plan.development):,} rows."
    ]
    if method.user_models:
        said.append("For comparison, the study also tried its own curves on the same folds.")
    elif own.mse_of(own.best) > own.mse.min():
        said.append("Others scored lower, but on so few rows their gain could be luck.")
    if not method.plan.nested:
        said.append("Predictions for new rows come from the same model, refitted on every row.")
    if isinstance(model, Fit) and model.limits[0] == 0:
        said.append("No target is below 0, so no prediction will be.")
    shown = choice.recipes if method.user_models else map(own.best_of, own.shapes)
    scores = {f"{e}{' (chosen)' if e == choice.best else ''}": choice.mse_of(e) for e in shown}
    if method.user_models:
        scores[f"the study's own best: {own.best}"] = own.mse_of(own.best)
    rows = [[name, figure(mse**0.5, 4)] for name, mse in scores.items()]
    head = ["Model" if method.user_models else "Best of each shape", "Validation RMSE"]
    return [" ".join(said), [head, *rows]]


def the_data(method: Method) -> list[str]:
    """Which rows were used, and how they were divided."""
    data, plan, remarks = method.data, method.plan, method.data.remarks
    said = [f"{len(data.y):,} rows, with {counted(len(data.inputs.columns), 'input')}."]
    for why, places in remarks.dropped.items():
        where = "" if data.lines is None else f" ({on_lines(places, 10)})"
        said.append(f"Dropped: {counted(len(places), 'row')} {why}{where}.")
    said += on_skipped(remarks.skipped, 10)
    said += [f"In the target, {note}." for note in remarks.notes.get(data.target, [])]
    if data.clock:
        said.append(
            f"It is a time series in {quoted(each.name for each in data.clock)}, so rows were only "
            "ever predicted from earlier ones."
        )
        if set(data.inputs.columns) - {each.column for each in data.clock}:
            said.append("The test knew the other inputs' true values, which a forecast may not.")
    elif plan.grouped:
        why = " of repeated measurements or copies" if not data.groups_given else ""
        kind = f" by “{remarks.specimen}”" if remarks.specimen else why
        said.append(f"The rows form {plan.count:,} groups{kind}, and no group was ever divided.")
    else:
        said.append("Rows were taken as independent: if some share a source, name their groups.")
    return [*said, f"Made by polylearn {VERSION}, with seed {plan.seed}."]


def the_columns(method: Method) -> Cells:
    """What each input holds, and what was done with it."""
    rows, data, model = [["Input", "Seen", "Notes"]], method.data, method.refitted
    numbers = model.terms.numbers if isinstance(model, Fit) else None
    for column, (each, values) in enumerate(zip(data.inputs.each, data.X.T, strict=True)):
        notes, present = list(data.remarks.notes.get(each.name, [])), values[~np.isnan(values)]
        if each.levels:
            counts = Counter({each.show(v): n for v, n in Counter(values.tolist()).items()})
            seen = listed([clipped(label, 40) for label, _ in counts.most_common()], 6)
            notes += [f"{counts[MISSING]:,} missing, as a category"] if MISSING in counts else []
        elif len(distinct := np.unique(present)) > 1:
            low, high = (each.show(end, np.ptp(present) / 100) for end in distinct[[0, -1]])
            seen = f"{low} {'or' if len(distinct) == 2 else 'to'} {high}"
        else:
            seen = "one value at most, so its effect is unknown"
        if 0 < len(present) < len(values):
            median = each.show(np.median(present), present.std() / 100)
            notes.append(f"{len(values) - len(present):,} missing; the median is {median}")
        notes += ["logged"] if numbers and column in numbers.columns[numbers.logged] else []
        rows.append([data.as_table().with_unit(each.name), seen, "; ".join(notes)])
    return rows
