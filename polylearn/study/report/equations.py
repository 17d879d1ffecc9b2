"""A short model's formula, and the regression table of plain straight lines."""

import numpy as np

from polylearn._support.printing import p_value
from polylearn.inference import regression_table
from polylearn.least_squares import LeastSquares
from polylearn.prepare import Prepared
from polylearn.study._columns.inputs import Date
from polylearn.study._columns.wording import Cells, exactly, figure
from polylearn.study.models import FAITHFUL, Curves, Given, prepared
from polylearn.study.study import Method

MOST_IN_A_FORMULA, MOST_IN_A_TABLE = 12, 60  # terms
DIGITS = range(4, 13)


def formula(method: Method) -> list[str]:
    """The model that predicts new rows, with as many digits as it takes to give its predictions."""
    model, data = method.refitted, method.data
    try:
        if isinstance(model, Curves) and np.count_nonzero(model.weights_) <= MOST_IN_A_FORMULA:
            X, fitted = model.checked_, model
            Z, intercept = model.features(X), model.intercept_
            logged, shift, limits = model.recipe.log_target, model.recipe.shift, model.fits_.limits
        elif isinstance(model, Given) and isinstance(fitted := model.model, Prepared):
            X, logged, shift, limits = data.X, fitted.log_target, 0.0, (-np.inf, np.inf)
            Z = fitted.transform(data.inputs.raw(X))
            intercept = fitted.intercept_ + np.log(fitted.correction_ or 1)
        else:
            return []
        names, values = fitted.term_names(), np.append(intercept, fitted.coef_)
    except (AttributeError, TypeError):  # the user's model has no coefficients
        return []
    except ValueError as error:
        return [str(error)]
    predicted = model.at(X)
    for digits in DIGITS if Z.shape[1] == len(names) else []:
        first, *rest = (float(f"{value:.{digits}g}") for value in values)
        total = first + Z @ rest
        total = (np.exp(total.clip(max=700)) - shift if logged else total).clip(*limits)
        is_faithful = np.allclose(total, predicted, FAITHFUL, FAITHFUL * np.ptp(predicted))
        if is_faithful and np.count_nonzero(rest) <= MOST_IN_A_FORMULA:
            terms = zip(rest, names, strict=True)
            right = exactly(first) + "".join(
                f" {'−' if c < 0 else '+'} {exactly(abs(c))} × [{name}]" for c, name in terms if c
            )
            right = f"exp({right})" if logged else right
            return [
                f"{data.target} = {right}{f' − {exactly(shift)}' if shift else ''}",
                _key(method),
            ]
    return []


def _key(method: Method) -> str:
    inputs = method.data.inputs
    said = ["It gives the predictions inside the ranges seen. Logs are natural."]
    if inputs.is_category.any():
        said.append("A category's term is 1 for rows in that category, and otherwise 0.")
    if any(isinstance(each, Date) for each in inputs.each):
        said.append("A date is a number of days since 1970 began.")
    if np.isnan(method.data.X).any():
        said.append("A missing number counts as the median, and sets its flag to 1.")
    return " ".join(said)


def plain_table(method: Method) -> list[str | Cells]:
    """What a statistics program would print for every input, with no penalty, logs or curves."""
    data, plan = method.data, method.plan
    terms = sum(max(len(each.levels) - 1, 1) for each in data.inputs.each if not each.is_time)
    if terms > MOST_IN_A_TABLE:
        return [f"None is shown, as straight lines in every input would take {terms:,} terms."]
    groups = plan.groups if plan.grouped else None
    try:
        model = prepared(LeastSquares(), data.inputs)
        table = regression_table(model, data.inputs.raw(data.X), data.y, groups=groups)
    except ValueError as error:
        return [f"None can be made for straight lines in every input. {error}"]
    said = [
        "This is least squares with plain straight lines, on every row. It is not the model that "
        "was tested. Each coefficient is for one unit more of its input, or for one category in "
        "place of the one not listed, controlling for the other inputs."
    ]
    if plan.forward:
        said.append("In a time series, residuals linger, so these standard errors are too small.")
    else:
        said.append(f"Standard errors are {table.errors}{' by group' if plan.grouped else ''}.")
    said.append(f"R² is {table.r2:.3f}, and t has {table.degrees_of_freedom:,} degrees of freedom.")
    head = ["Term", "Coefficient", "Standard error", "t", "p-value", "95% confidence interval"]
    columns = table.coef, table.standard_error, table.t, table.p, table.low, table.high
    rows = [
        [name, figure(b, 4), figure(error), figure(t), p_value(p), f"{figure(lo)} to {figure(hi)}"]
        for name, b, error, t, p, lo, hi in zip(table.terms, *columns, strict=True)
    ]
    return [" ".join(said), [head, *rows]]
