"""The top of a report: the score, how far to believe it, and how well the intervals held."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from polylearn._numerics.distributions import t_reach
from polylearn._support.arrays import Indices, Vector
from polylearn._support.printing import Cells, figure, quoted
from polylearn.datasets.reader.names import YEARS
from polylearn.scores import rmse
from polylearn.study._columns.repeats import FEWEST_GROUPS
from polylearn.study._columns.series import evenly_spaced, is_about_time
from polylearn.study.candidates import MEAN, Recipe
from polylearn.study.intervals import Intervals, lingers
from polylearn.study.plan import HeldOut, Plan, standard_error
from polylearn.study.study import Method

FEW_GROUPS = 20  # with fewer, the standard errors are themselves little to go on
LEVEL, FAILED, CONFIDENCE = 0.9, 0.7, 0.95
SLIGHT = 0.2  # in the log of the MSE: a gain this small must show in validation too
MATTERS, LEAKS = 1.1, 1.5  # times the RMSE: a second score that is nearer is not worth a headline
BY_THE_MEAN, BY_THE_LAST = "Predict the mean", "Repeat the last value"


def headline(method: Method) -> str:
    """The test score beside the best of the baselines."""
    test, forward, (which, baseline) = method.test, method.plan.forward, _best_baseline(method)
    plain = "repeating the last value" if which == BY_THE_LAST else "predicting the mean"
    rows = "the latest rows, predicted from earlier ones" if forward else "held-out rows"
    unit, score = method.data.units.get(method.data.target), rmse(test.rows.y, baseline)
    said = (
        f"On {rows}, a typical miss (RMSE) is {figure(test.rmse)}{f' {unit}' if unit else ''}, "
        f"against {figure(score)} for {plain}. "
    )
    if method.choice.best == Recipe(MEAN) and not method.plan.nested:
        return said + "No model that uses the inputs did better than the mean."
    if test.rmse >= score:
        return said + "The model did no better than that. Do not rely on it."
    share = 1 - (test.rmse / score) ** 2
    removed = "over 99%" if share > 0.99 else f"{share:.0%}"
    doubt = "" if clearly_gains(method) else ", but on these rows that could be luck"
    return f"{said}The model removes {removed} of the baseline's squared error{doubt}."


def clearly_gains(method: Method) -> bool:
    """Whether the model beats the best baseline by more than luck would."""
    test, validation = method.test, method.validation
    ours, plain = test.residuals**2, (test.rows.y - _best_baseline(method)[1]) ** 2
    if ours.mean() >= plain.mean() or not ours.any():
        return bool(ours.mean() < plain.mean())
    # Squared errors are skewed, so judge the log of their ratio.
    gain = np.log(plain.mean() / ours.mean())
    doubt = _half_width(plain / plain.mean() - ours / ours.mean(), test.groups)
    gains = (validation.rows.y - validation.baseline) ** 2 - validation.residuals**2
    shows_twice = gains.mean() > standard_error(gains, validation.groups)
    return bool(gain > doubt and (gain > SLIGHT or shows_twice))


def other_scores(method: Method) -> Iterator[str]:
    """The score as it would be were one of the study's guesses wrong: a sentence for each."""
    data, score = method.data, method.test.rmse
    if suspects := data.remarks.suspects:
        without, by = _without(method, list(suspects), method.plan)
        if without > LEAKS * score:
            yield (
                f"That is with {quoted(suspects, 20)}. Without, the RMSE is {figure(without)}{by}. "
                "The table cannot tell a law from a leak. If an input was worked out from the "
                "target, or will not be known when you predict, the first score is false."
            )
    for each, values in zip(data.inputs.each, data.X.T, strict=True):
        is_divided = each.name in data.remarks.sources and each.name != data.remarks.specimen
        if is_divided and len(set(values)) >= FEWEST_GROUPS:
            plan = Plan(np.unique(values, return_inverse=True)[1], method.plan.seed)
            without, by = _without(method, [each.column], plan)
            yield (
                f"That is for more rows of the same “{each.name}”. For a new one, the RMSE is "
                f"{figure(without)}{by}. If that is your aim, name the column as the groups."
            )
            break
    if not (data.groups_given or method.plan.forward):
        yield from _for_later_rows(method)


def _without(method: Method, columns: list[str], plan: Plan) -> tuple[float, str]:
    """The score without these columns. A user's model may need them, so it takes no part."""
    data = method.data.without(columns)
    if not data.inputs.each:
        return method.test.baseline_rmse, ", by the mean"
    score = replace(method, data=data, plan=plan, user_models=[]).test.rmse
    return score, ", by the study's own curves" if method.user_models else ""


def _for_later_rows(method: Method) -> Iterator[str]:
    """A table that is not plainly a series is shuffled, yet its owner may want to look ahead."""
    dates = {
        each.name: np.unique(np.nan_to_num(values, nan=-np.inf), return_inverse=True)[1]
        for each, values in zip(method.data.inputs.each, method.data.X.T, strict=True)
        if (is_about_time(each) and np.nanmax(values, initial=0) > YEARS[0])
        or (not each.levels and _errors_linger(method, values))
    }
    name = max(dates, key=lambda name: dates[name].max(), default=None)
    if name and dates[name].max() + 1 >= FEWEST_GROUPS:
        score = replace(method, plan=Plan(dates[name], method.plan.seed, forward=True)).test.rmse
        if score > MATTERS * method.test.rmse:
            yield (
                f"That is for the period that “{name}” covers. For its latest rows, predicted from "
                f"earlier ones, the RMSE is {figure(score)}. If that is your aim, name the column "
                "as the time."
            )


def _errors_linger(method: Method, values: Vector) -> bool:
    """Whether these go in even steps, and each row's residual is like the last one's."""
    held_out = method.validation
    if len(np.unique(values)) < len(values) or not evenly_spaced(values) or held_out.is_exact:
        return False
    return lingers(held_out.residuals[np.argsort(values[held_out.positions])])


def scores(method: Method) -> Cells:
    """The test errors of the model and of the baselines, under a row of headings."""
    test = method.test
    # Nesting scores the way of choosing, and its folds may each have chosen another model.
    is_a_method = method.plan.nested and method.choice.had_rivals
    guesses = {"This method" if is_a_method else "This model": test.predicted} | _baselines(method)

    def cells(predicted: Vector) -> list[str]:
        squares = (test.rows.y - predicted) ** 2
        # A squared error is skewed, so its doubt is a factor and not a margin.
        factor = np.exp(_half_width(squares, test.groups) / (2 * squares.mean() or 1.0))
        score = squares.mean() ** 0.5
        ends = f"{figure(score / factor, 2)} to {figure(score * factor, 2)}"
        return [figure(score), ends, figure(squares.mean())]

    head = ["Prediction", "Test RMSE", f"Its {CONFIDENCE:.0%} confidence interval", "Test MSE"]
    return [head, *([name, *cells(predicted)] for name, predicted in guesses.items())]


def the_test(method: Method) -> list[str]:
    """Where those errors come from, and how far to believe them."""
    plan, rows, held = method.plan, len(method.test.rows), _rows_held(method)
    said = [f"The {rows:,} test rows had no part in choosing or fitting the model."]
    if plan.nested:
        said = [
            f"With only {plan.count} {'groups' if plan.grouped else 'rows'}, none could be spared "
            "for a test set.",
            "Each row was predicted by the model, fitted without it (cross-validation)."
            if not method.choice.had_rivals
            else "Each row was predicted by a model chosen and fitted without it (nested "
            "cross-validation), which may differ from the final choice.",
        ]
    if plan.count < FEW_GROUPS:
        said.append("With so few, a real effect can be missed, and a large gain can be luck.")
    said.append(
        f"Prediction intervals meant to hold {LEVEL:.0%} of new rows, and made from the other "
        f"rows' residuals, held {held:,} of these {rows:,} ({held / rows:.0%})."
    )
    if held < FAILED * rows and not plan.nested:
        said.append("So they failed. Those for new rows are widened by what this test showed.")
    if plan.forward:
        said.append("No interval foresees a turn or a jump larger than any in the past.")
    return [*said, "If you now change the model and test again, the new score will be flattering."]


def _rows_held(method: Method) -> int:
    data, test, held = method.data, method.test, 0
    for k, ((_, rows), model) in enumerate(zip(test.folds, method.test_models, strict=True)):
        others = method.validation
        if method.plan.nested:
            folds, models = ([*each[:k], *each[k + 1 :]] for each in (test.folds, test.models))
            others = HeldOut(data, method.plan, folds, models)
        low, high = Intervals(data, [others], model).around(data.X[rows], LEVEL, data.time[rows])
        held += int(np.sum((low <= data.y[rows]) & (data.y[rows] <= high)))
    return held


def _best_baseline(method: Method) -> tuple[str, Vector]:
    return min(_baselines(method).items(), key=lambda item: rmse(method.test.rows.y, item[1]))


def _baselines(method: Method) -> dict[str, Vector]:
    test, plan = method.test, method.plan
    if not plan.forward:
        return {BY_THE_MEAN: test.baseline}
    last = method.data.y[plan.groups == plan.groups[plan.development].max()].mean()
    return {BY_THE_MEAN: test.baseline, BY_THE_LAST: np.full(len(test.rows), last)}


def _half_width(values: Vector, groups: Indices) -> float:
    """That of a confidence interval for their mean."""
    freedom = max(len(np.unique(groups)) - 1, 1)
    return t_reach(CONFIDENCE, freedom) * standard_error(values, groups)
