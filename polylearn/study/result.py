"""The top of a report: the score, its doubt, and what the table's owner should check."""

import numpy as np

from polylearn._support.arrays import Indices, Vector
from polylearn.scores import rmse
from polylearn.study import names
from polylearn.study.patterns import differs_by_value, lone_miss, standard_error
from polylearn.study.study import Study
from polylearn.study.wording import Cells, figure

# With fewer independent rows than this, the standard errors are themselves little to go on.
FEW_GROUPS = 20
LEVEL = 0.9
MEAN, LAST = "Predict the mean", "Repeat the last value"


def headline(study: Study) -> str:
    """The test score beside the best of the baselines."""
    test, (which, baseline) = study.test, _best_baseline(study)
    plain = "repeating the last value" if which == LAST else "predicting the mean"
    rows = "the latest rows, predicted from earlier ones" if study.plan.forward else "held-out rows"
    unit, score = study.table.units.get(study.data.target), rmse(test.rows.y, baseline)
    said = (
        f"On {rows}, a typical miss (RMSE) is {figure(test.rmse)}{f' {unit}' if unit else ''}, "
        f"against {figure(score)} for {plain}. "
    )
    if study.model.degree == 0 and not study.nested:
        return said + "No model that uses the inputs did better than the mean."
    if test.rmse >= score:
        return said + "The model did no better than that. Do not rely on it."
    share = 1 - (test.rmse / score) ** 2
    removed = "over 99%" if share > 0.99 else f"{share:.0%}"
    doubt = "" if clearly_gains(study) else ", but on these rows that could be luck"
    return f"{said}The model removes {removed} of the baseline's squared error{doubt}."


def clearly_gains(study: Study) -> bool:
    """Whether the model beats the best baseline by more than luck would."""
    test = study.test
    ours, plain = test.residuals**2, (test.rows.y - _best_baseline(study)[1]) ** 2
    if ours.mean() >= plain.mean() or not ours.any():
        return bool(ours.mean() < plain.mean())
    # Squared errors are skewed, so judge the log of their ratio. A slight gain must show twice.
    gain = np.log(plain.mean() / ours.mean())
    doubt = _two_errors(plain / plain.mean() - ours / ours.mean(), test.groups)
    return bool(gain > doubt and (gain > 0.2 or study.choice.simplest.shape.degree > 0))


def questions(study: Study) -> list[str]:
    """What only the table's owner can settle."""
    asked = list(study.data.found.questions.values())
    parts = {"test": study.test} | ({} if study.nested else {"validation": study.validation})
    for name, part in parts.items():
        lines = None if study.data.lines is None else study.data.lines[part.positions]
        asked += lone_miss(part.rows.y, part.residuals, name, lines)
    held_out = list(parts.values())[-1]
    for each, values in zip(study.data.inputs.each, held_out.rows.X.T, strict=True):
        is_plain = not (each.levels or names.TIME.intersection(names.words(each.name)))
        if is_plain and not study.plan.forward and differs_by_value(values, held_out.residuals):
            asked.append(
                f"Each value of “{each.name}” has an effect of its own, which no curve followed. "
                "If its numbers are labels, name it among the categories."
            )
    return asked


def scores(study: Study) -> Cells:
    """The test errors of the model and of the baselines, under a row of headings."""
    test = study.test
    # Nesting scores the way of choosing, and its folds may each have chosen another model.
    guesses = {"This method" if study.nested else "This model": test.predicted} | _baselines(study)

    def cells(predicted: Vector) -> list[str]:
        squares = (test.rows.y - predicted) ** 2
        # A squared error is skewed, so its doubt is a factor and not a margin.
        factor = np.exp(_two_errors(squares, test.groups) / (2 * squares.mean() or 1.0))
        score = squares.mean() ** 0.5
        ends = f"{figure(score / factor, 2)} to {figure(score * factor, 2)}"
        return [figure(score), ends, figure(squares.mean())]

    return [
        ["Prediction", "Test RMSE", "Its 95% range", "Test MSE"],
        *([name, *cells(predicted)] for name, predicted in guesses.items()),
    ]


def the_test(study: Study) -> list[str]:
    """Where those errors come from, and how far to believe them."""
    test, count = study.test, study.plan.count
    if study.nested:
        said = [
            f"With only {count} {'groups' if study.grouped else 'rows'}, none could be spared for "
            "a test set. These errors come from nested cross-validation: each row was predicted "
            "by a model chosen and fitted without it, which may differ from the final choice."
        ]
    else:
        said = [f"The {len(test.rows):,} test rows had no part in choosing or fitting the model."]
    if count < FEW_GROUPS:
        said.append("With so few, a real effect can be missed, and a large gain can be luck.")
    if not study.nested and len(test.rows) >= FEW_GROUPS:
        time = study.data.time[test.positions]
        low, high = study.ends(test.predicted, time, LEVEL, tested=False)
        held = np.mean((low <= test.rows.y) & (test.rows.y <= high))
        said.append(f"Intervals meant to hold {LEVEL:.0%} of new rows held {held:.0%} of these.")
        if held < 0.7:
            said.append("So they failed. Those for new rows are widened by what this test showed.")
    if study.plan.forward:
        said.append("No interval foresees a turn or a jump larger than any in the past.")
    return [*said, "If you now change the model and test again, the new score will be flattering."]


def _best_baseline(study: Study) -> tuple[str, Vector]:
    return min(_baselines(study).items(), key=lambda item: rmse(study.test.rows.y, item[1]))


def _baselines(study: Study) -> dict[str, Vector]:
    test = study.test
    if not study.plan.forward:
        return {MEAN: test.baseline}
    last = study.rows.y[study.groups == study.groups.max()].mean()
    return {MEAN: test.baseline, LAST: np.full(len(test.rows), last)}


def _two_errors(values: Vector, groups: Indices) -> float:
    """Two standard errors of their mean, and more if the groups are few, as by Student's t."""
    spare = max(len(np.unique(groups)) - 1, 1)
    return (1.96 + 2.4 / spare + 3 / spare**2) * standard_error(values, groups)
