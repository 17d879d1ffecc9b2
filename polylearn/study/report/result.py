"""The top of a report: the score, how far to believe it, and how well the intervals held."""

import numpy as np

from polylearn._numerics.distributions import t_reach
from polylearn._support.arrays import Indices, Vector
from polylearn.scores import rmse
from polylearn.study._columns.wording import Cells, figure
from polylearn.study.candidates import MEAN, Recipe
from polylearn.study.intervals import Intervals
from polylearn.study.plan import HeldOut, standard_error
from polylearn.study.study import Method

FEW_GROUPS = 20  # with fewer, the standard errors are themselves little to go on
LEVEL, FAILED, CONFIDENCE = 0.9, 0.7, 0.95
SLIGHT = 0.2  # in the log of the MSE: a gain this small must show in validation too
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


def scores(method: Method) -> Cells:
    """The test errors of the model and of the baselines, under a row of headings."""
    test = method.test
    # Nesting scores the way of choosing, and its folds may each have chosen another model.
    is_a_method = method.plan.nested and len(method.choice.recipes) > 1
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
            if len(method.choice.recipes) == 1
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
    for k, ((_, rows), model) in enumerate(zip(test.folds, method.tested, strict=True)):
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
