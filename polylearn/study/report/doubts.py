"""The score as it would be were one of the study's guesses wrong, and what else to check."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from polylearn._support.arrays import Vector
from polylearn.study._columns.names import YEARS
from polylearn.study._columns.repeats import FEWEST_GROUPS
from polylearn.study._columns.series import evenly_spaced, is_about_time
from polylearn.study._columns.wording import figure, quoted
from polylearn.study.choice import ShapeChoice
from polylearn.study.intervals import lingers
from polylearn.study.plan import Plan
from polylearn.study.report.patterns import differs_by_value, is_exact, lone_miss
from polylearn.study.study import Method

MATTERS, LEAKS = 1.1, 1.5  # times the RMSE: a second score that is nearer is not worth a headline


def other_scores(method: Method) -> Iterator[str]:
    """A sentence for each. Most repeat the whole choice and test."""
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
    score = replace(method, data=data, plan=plan, given=[]).test.rmse
    return score, ", by the study's own curves" if method.given else ""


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
    if len(np.unique(values)) < len(values) or not evenly_spaced(values) or is_exact(held_out):
        return False
    return lingers(held_out.residuals[np.argsort(values[held_out.positions])])


def questions(method: Method) -> Iterator[str]:
    """What the residuals raise, for the table's owner to settle."""
    data, held_out, choice = method.data, method.validation, method.choice
    parts = {"test": method.test} | ({} if method.plan.nested else {"validation": held_out})
    for name, part in parts.items():
        yield from lone_miss(part, name, data.lines)
    if method.plan.forward or is_exact(held_out):
        return
    # A curve can pass through the means of diets 1 to 4, so go by the residuals of straight lines.
    straight = method.validated(choice.plain) if isinstance(choice, ShapeChoice) else held_out
    for each, values in zip(data.inputs.each, held_out.rows.X.T, strict=True):
        if not each.levels and differs_by_value(values, held_out.residuals, straight.residuals):
            yield (
                f"Each value of “{each.name}” has an effect of its own, off any straight line. If "
                "its numbers are labels, name it among the categories."
            )
