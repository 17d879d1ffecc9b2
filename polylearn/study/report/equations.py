"""A short model's formula, and the regression table of plain straight lines."""

import numpy as np

from polylearn._support.arrays import Data
from polylearn._support.printing import Cells, figure, p_value
from polylearn.inference import regression_table
from polylearn.least_squares import LeastSquares
from polylearn.prepare import Prepared
from polylearn.study._columns.inputs import Date
from polylearn.study.fits import Fit
from polylearn.study.formula import UNFAITHFUL, of_curves, of_prepared, sample_of
from polylearn.study.models import prepared
from polylearn.study.study import Method

MOST_IN_A_FORMULA, MOST_IN_A_TABLE = 12, 60  # terms
LINEAR = "coef_", "intercept_"


def formula(method: Method) -> list[str]:
    """That of the model that predicts new rows, if it is short."""
    model, data, exact = method.refitted, method.data, None
    if isinstance(model, Fit):
        if np.count_nonzero(model.weights) <= MOST_IN_A_FORMULA:
            exact = of_curves(model, sample_of(data.X))
    elif isinstance(model.model, Prepared) and all(hasattr(model.model, a) for a in LINEAR):
        exact = of_prepared(model.model, data.inputs.raw(sample_of(data.X)))
    if exact is None or np.count_nonzero(exact.values[1:]) > MOST_IN_A_FORMULA:
        return []
    shown = exact.rounded()
    return [f"{data.target} = {shown}", _key(method, str(shown))] if shown else [UNFAITHFUL]


def _key(method: Method, formula: str) -> str:
    has_dates = any(isinstance(each, Date) for each in method.data.inputs.each)
    has_missing = np.isnan(method.data.X).any()
    applies = {
        "It reproduces the predictions, at least inside the ranges seen.": True,
        "Logs are natural.": "log(" in formula,
        "The constant includes the correction for undoing the log.": formula.startswith("exp("),
        "A category's term is 1 for rows in that category, and otherwise 0.": "=" in formula,
        "A date is a number of days since 1970 began.": has_dates,
        "A missing number counts as the median, and sets its flag to 1.": has_missing,
    }
    return " ".join(filter(applies.get, applies))


def plain_table(method: Method) -> list[str | Cells]:
    """What a statistics program would print for every input, with no penalty, logs or curves."""
    data, plan = method.data, method.plan
    groups: Data
    groups, by = (plan.groups, " by group") if plan.grouped else (None, "")
    # A subject or a plot makes rows resemble each other, and would absorb whatever describes it.
    if (sources := data.remarks.sources) and set(data.inputs.columns) - set(sources):
        groups, by = data.as_table()[sources[0]], f" by “{sources[0]}”, which is no term here"
        data = data.without(sources)
    terms = sum(max(len(each.levels) - 1, 1) for each in data.inputs.each if not each.is_time)
    if terms > MOST_IN_A_TABLE:
        return [f"None is shown, as straight lines in every input would take {terms:,} terms."]
    try:
        model = prepared(LeastSquares(), data.inputs)
        table = regression_table(model, data.inputs.raw(data.X), data.y, groups=groups)
    except ValueError as error:
        return [f"None can be made for straight lines in every input. {error}"]
    said = [
        "These are not the coefficients of the model that was tested, but of least squares with "
        "plain straight lines and no logs, on every row. Each is for one unit more of its input, "
        "or for one category in place of the one not listed, controlling for the other inputs."
    ]
    if plan.forward:
        said.append("In a time series, residuals linger, so these standard errors are too small.")
    else:
        kind = f"are clustered{by}" if by else "assume independent rows with equal noise"
        said.append(f"Standard errors {kind}.")
    said.append(f"R² is {table.r2:.3f}, and t has {table.degrees_of_freedom:,} degrees of freedom.")
    head = ["Term", "Coefficient", "Standard error", "t", "p-value", "95% confidence interval"]
    columns = table.coef, table.standard_error, table.t, table.p, table.low, table.high
    rows = [
        [name, figure(b, 4), figure(error), figure(t), p_value(p), f"{figure(lo)} to {figure(hi)}"]
        for name, b, error, t, p, lo, hi in zip(table.terms, *columns, strict=True)
    ]
    return [" ".join(said), [head, *rows]]
