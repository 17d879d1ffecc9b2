"""The body of a report, in plain sentences and tables."""

from collections import Counter
from itertools import permutations

import numpy as np

from polylearn._support.arrays import Vector
from polylearn.datasets.table import listed
from polylearn.study import effects
from polylearn.study.inputs import GAP, Date, Input
from polylearn.study.leaks import share_left_within
from polylearn.study.model import StudyModel
from polylearn.study.numbers import Numbers
from polylearn.study.patterns import PREDICTION, Pattern, input_patterns, pattern_along
from polylearn.study.result import clearly_gains
from polylearn.study.study import Study
from polylearn.study.terms import Factor
from polylearn.study.wording import Cells, clipped, counted, figure, placed, quoted, signed

Effects = dict[int, tuple[Vector, Vector]]

MOST_DESCRIBED = 12
MOST_COEFFICIENTS = 60
FEWEST_TO_SHOW_A_PATTERN = 50
GAP_ALONE = np.array([np.nan])
LINKED = 0.8  # correlation


def main_inputs(study: Study) -> Effects:
    """The effect of each input that clearly matters, by its position, most important first."""
    test, inputs, clock = study.test, study.data.inputs.each, study.data.clock
    if test.rmse >= test.baseline_rmse or not (clock or clearly_gains(study)):
        return {}
    clear = [j for j, shuffled in study.shuffled.items() if _clearly_hurts(study, *shuffled)]
    # The test rows span too little of a series to show all that its trend does.
    trend = [j for j, each in enumerate(inputs) if clock and each is clock.inputs[0]]
    found = {
        j: effects.effect(study.refitted, study.data.X, j, _twins(study, j))
        for j in clear[:MOST_DESCRIBED] + trend
    }
    # After nesting, the final model may have no use for an input that some folds' models had.
    return {
        j: e for j, e in found.items() if np.ptp(e[1]) > (1e-6 if j in clear else 1) * test.rmse
    }


def _twins(study: Study, column: int) -> list[int]:
    return effects.twins(study.refitted, study.data.X, column)


def _clearly_hurts(study: Study, rise: float, error: float) -> bool:
    # One wild test row inflates the standard errors of just those inputs that matter most.
    is_leading = rise > next(iter(study.shuffled.values()))[0] / 3
    return rise > 0.005 * study.test.rmse and (rise > 2 * error or is_leading)


def importance(study: Study, main: Effects) -> Cells:
    rows = [["Input", "RMSE rises by", "Standard error", "Mean prediction as it changes"]]
    for column, curve in main.items():
        each, (rise, error) = study.data.inputs.each[column], study.shuffled.get(column, (0, 0))
        is_clear, effect = _clearly_hurts(study, rise, error), _effect_in_words(each, *curve)
        figures = [figure(rise), figure(error, 2)] if is_clear else ["no clear amount", "–"]
        if len(each.levels) > effects.MOST_CATEGORIES and each.name == each.column:
            effect += f" (of the {effects.MOST_CATEGORIES} commonest)"
        if np.isnan(study.data.X[:, column]).any():
            [mean] = effects.mean_predictions(study.refitted, study.data.X, {column: GAP_ALONE})
            effect += f", {placed(mean, np.ptp(curve[1]))} for a gap"
        if twins := [study.data.inputs.each[j].name for j in _twins(study, column)]:
            effect += f" (with {quoted(twins, 2)} moving too)"
        rows.append([study.table.with_unit(each.name), *figures, effect])
    return rows


def on_importance(study: Study, main: Effects) -> list[str]:
    """How to read that table."""
    inputs = study.data.inputs.each
    if not main:
        return ["The held-out rows do not show clearly that any input matters."]
    said = [
        "Each input was shuffled among held-out rows, to see how far the error rises without it. "
        "The mean prediction is for moving that input, with the others as they are unless named. "
        "It describes the model, and does not show cause."
    ]
    others = {inputs[j].name: shuffled for j, shuffled in study.shuffled.items() if j not in main}
    if more := [name for name, shuffled in others.items() if _clearly_hurts(study, *shuffled)]:
        said.append(f"These matter less: {quoted(more, 10)}.")
    if rest := [name for name in others if name not in more]:
        said.append(f"These made no clear difference, given the others: {quoted(rest, 10)}.")
    if linked := _linked(study, list(main)):
        said.append(
            f"Each of {quoted([inputs[j].name for j in linked], 10)} moves closely with another "
            "input. Changing one alone makes rows unlike any real one, so do not take its figures "
            "at face value."
        )
    return said


def _linked(study: Study, columns: list[int]) -> list[int]:
    """Those of the columns that another of them nearly settles."""
    X, is_category = study.data.X[:, columns], study.data.inputs.is_category[columns]
    X[:, ~is_category] = Numbers(X[:, ~is_category], log_if_skewed=True)(X[:, ~is_category])

    def settles(a: int, b: int) -> bool:
        if is_category[a] and is_category[b]:
            both = X[:, a] + (X[:, a].max() + 1) * X[:, b]  # a number for each pair of categories
            return len(np.unique(both)) == len(np.unique(X[:, a]))
        if is_category[a]:
            return share_left_within(X[:, a], X[:, b]) < 1 - LINKED**2
        return not is_category[b] and abs(np.corrcoef(X[:, a], X[:, b])[0, 1]) > LINKED

    pairs = [pair for pair in permutations(range(len(columns)), 2) if settles(*pair)]
    return [columns[each] for each in sorted({each for pair in pairs for each in pair})]


def _effect_in_words(each: Input, values: Vector, means: Vector) -> str:
    ends = {int(means.argmin()), int(means.argmax())}
    if each.levels:
        stops = sorted(ends, key=lambda i: means[i])
    else:  # both ends, and any turn between them that is worth a word
        reach = 0.1 * np.ptp(means)
        turns = {i for i in ends if np.abs(means[i] - means[[0, -1]]).min() > reach}
        stops = sorted({0, len(values) - 1} | turns)
    return ", ".join(
        f"{placed(means[i], np.ptp(means))} {'for' if each.levels else 'at'} "
        f"{each.show(values[i], np.ptp(values))}"
        for i in stops
    )


def coefficients(study: Study, main: Effects) -> tuple[str, Cells]:
    """The coefficients of a straight-line model, if one is as good as any, and a word on them."""
    recipe, choice = study.model.recipe, study.choice
    if recipe.shape.degree == 0:
        return "The mean has none.", []
    if study.test.rmse >= study.test.baseline_rmse:
        return "None are shown, as the model did no better than the mean.", []
    said = ""
    if recipe.shape.degree > 1:
        recipe = choice.best_of(choice.shapes[1])
        if choice.mse_of(recipe) > choice.tie_limit:
            return "With curves or products, no single coefficient means anything alone.", []
        said = (
            "The chosen model's coefficients mean nothing one at a time. These are from a "
            f"simpler one that scored within one standard error of it: {recipe}. "
        )
    model = study.fitted(recipe, np.arange(len(study.table)))
    order = list(dict.fromkeys([*main, *study.shuffled, *range(len(model.inputs.each))]))
    rows = [row for column in order[:MOST_COEFFICIENTS] for row in _steps(study, model, column)]
    if len(rows) > MOST_COEFFICIENTS:
        said += f"Only the first {MOST_COEFFICIENTS} are shown, by their input's importance. "
    said += (
        "Each compares rows that agree on the other inputs, and the penalty pulls it toward 0. "
        "That of a rare category, or of an input that made no clear difference, may be chance."
    )
    heading = ["Input", "Step", f"Change in {study.table.with_unit(study.data.target)}"]
    return said, [heading, *rows[:MOST_COEFFICIENTS]]


def _steps(study: Study, model: StudyModel, column: int) -> Cells:
    """What a step in one input does to the prediction of a straight-line model."""
    each, weights, log = model.inputs.each[column], model.polynomial, model.fits.fits[0].log
    name, values = study.table.with_unit(each.name), study.data.X[:, column]
    steps: dict[str, float] = {}
    if each.levels:
        first, *others = [code for code, _ in Counter(values.tolist()).most_common(MOST_DESCRIBED)]
        usual = weights.get((Factor(column, 0, first),), 0.0)
        for code in others:
            step = f"{clipped(each.show(code), 40)} in place of {clipped(each.show(first), 40)}"
            steps[step] = weights.get((Factor(column, 0, code),), 0.0) - usual
    elif slope := weights.get((Factor(column),)):
        if (shift := model.log_shift(column)) is not None:
            steps["doubled" + f", counting from {figure(-shift)}" * bool(shift)] = slope * np.log(2)
        elif isinstance(each, Date):
            is_long = np.nanmax(values) - np.nanmin(values) > 700
            steps["a year later" if is_long else "a day later"] = slope * (365.25 if is_long else 1)
        else:
            # One unit, unless that is far more or far less than the rows differ by.
            size = 10 ** np.floor(np.log10(np.nanstd(values)))
            size = 1 if 1 <= size <= 10 or (not np.nansum(values % 1) and size < 1) else size
            steps[f"{figure(size)} more"] = slope * size
        if (Factor(column, 0),) in weights:
            steps["a gap in place of the median"] = weights[Factor(column, 0),]
    if log is None:
        return [[name, step, signed(change)] for step, change in steps.items()]
    of = f" of (itself + {figure(float(log.shift))})" * bool(log.shift)
    return [[name, step, f"{signed(100 * np.expm1(c))}%{of}"] for step, c in steps.items()]


def the_choice(study: Study) -> list[str]:
    """The model, and why it won."""
    choice, recipe = study.choice, study.model.recipe
    folds = study.plan.folds(study.plan.development)
    way = "forward validation" if study.plan.forward else "cross-validation"
    said = [
        f"The model is {recipe}. Of {counted(len(choice.recipes), 'candidate')}, it had the "
        f"lowest error in {len(folds)}-fold {way} on {len(study.rows):,} rows."
    ]
    if (simplest := choice.simplest) != recipe:
        said.append(f"The simplest within one standard error of it is {simplest.shape.name}.")
    if not study.nested:
        said.append("Predictions for new rows come from the same recipe, refitted on every row.")
    if study.refitted.fits.floor == 0:
        said.append("No target is below 0, so no prediction will be.")
    return said


def the_candidates(study: Study) -> Cells:
    choice = study.choice
    return [["Best of each shape", "Log of", "λ", "Validation RMSE"]] + [
        [
            recipe.shape.name + " (chosen)" * (recipe == study.model.recipe),
            recipe.logs or "nothing",
            f"{recipe.lam:.3g}" if recipe.shape.degree else "–",
            figure(choice.mse_of(recipe) ** 0.5, 4),
        ]
        for recipe in map(choice.best_of, choice.shapes)
    ]


def the_residuals(study: Study) -> tuple[str, Pattern | None]:
    """What the test residuals show, and the input along which they show most."""
    test = study.test
    evidence = test.residuals, test.groups
    patterns = input_patterns(study.data.inputs, test.rows.X, *evidence)
    suspect = max(patterns, key=lambda pattern: (pattern.clear, pattern.strength), default=None)
    if test.rmse < 1e-4 * test.baseline_rmse:
        return "The residuals are no more than rounding.", suspect
    is_small = len(set(study.plan.groups[test.positions])) < FEWEST_TO_SHOW_A_PATTERN
    said = [
        f"No input shows a clear pattern{', though so small a test could hide one' * is_small}."
    ]
    if suspect and suspect.clear:
        said = [suspect.of_the_means()]
    if study.plan.forward and abs(bias := test.residuals.mean()) > 0.7 * test.rmse:
        side = "low" if bias > 0 else "high"
        said = [f"The latest rows were predicted {figure(abs(bias))} too {side} on average."]
    return " ".join(
        said + pattern_along(PREDICTION, test.predicted, *evidence).of_the_spread()
    ), suspect


def the_data(study: Study) -> list[str]:
    """Which rows were used, and how they were divided."""
    data, rows = study.data, len(study.table)
    said = [f"{rows:,} rows, with {counted(len(study.inputs), 'input')}."]
    for why, places in data.dropped.items():
        where = f" (line{'s' * (len(places) > 1)} {listed(places, 10)})" * data.has_lines
        said.append(f"Dropped: {counted(len(places), 'row')} {why}{where}.")
    for why in dict.fromkeys(data.skipped.values()):
        lines = [line for line in sorted(data.skipped) if data.skipped[line] == why]
        said.append(f"Skipped line{'s' * (len(lines) > 1)} {listed(lines, 10)}: {why}.")
    said += [f"In the target, {note}." for note in data.found.notes.get(data.target, [])]
    if data.clock:
        said.append(
            f"It is a series in {quoted([data.clock.name])}, so rows were only ever predicted "
            "from earlier ones."
        )
        if set(study.inputs) - {each.column for each in data.clock.inputs}:
            said.append("The test knew the other inputs' true values, which a forecast may not.")
    elif not study.grouped:
        said.append("Rows were taken as independent: if some share a source, name their groups.")
    elif data.groups_given:
        said.append(f"The rows form {study.plan.count:,} groups, and no group was ever divided.")
    else:
        copies = counted(rows - study.plan.count, "row")
        said.append(f"Kept with another that agrees in every column used: {copies}.")
    return said


def the_columns(study: Study) -> Cells:
    """What each input holds, and what was done with it."""
    rows, model = [["Input", "Seen", "Notes"]], study.refitted
    for column, (each, values) in enumerate(zip(model.inputs.each, study.data.X.T, strict=True)):
        notes = list(study.data.found.notes.get(each.name, []))
        if each.levels:
            counts = Counter({each.show(v): n for v, n in Counter(values.tolist()).items()})
            seen = listed([clipped(label, 40) for label, _ in counts.most_common()], 6)
            notes += [f"{counted(counts[GAP], 'gap')}, as a category"] * (GAP in counts)
        else:
            seen = _span(each, values[~np.isnan(values)])
            if 0 < (gaps := int(np.isnan(values).sum())) < len(values):
                median = each.show(np.nanmedian(values), np.nanstd(values) / 100)
                notes.append(f"{counted(gaps, 'gap')}, flagged and filled with {median}")
            notes += ["logged"] * (model.log_shift(column) is not None)
        rows.append([study.table.with_unit(each.name), seen, "; ".join(notes)])
    return rows


def _span(each: Input, values: Vector) -> str:
    if not len(values):
        return "nothing"
    low, high = (each.show(end, np.ptp(values) / 100) for end in (values.min(), values.max()))
    distinct = len(np.unique(values))
    if distinct == 1:
        return f"only {low}, so its effect is unknown"
    return f"{low} {'or' if distinct == 2 else 'to'} {high}"
