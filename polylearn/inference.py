"""The regression table: each coefficient with its standard error, t and p-value (lab 3)."""

import warnings
from typing import Any

import numpy as np

from polylearn._numerics.directions import Directions
from polylearn._numerics.distributions import f_tail, t_reach, t_tails
from polylearn._support import checks
from polylearn._support.arrays import Data, Indices, Matrix, Vector
from polylearn._support.errors import FitWarning
from polylearn._support.estimator import checked_rows, fit_copy
from polylearn._support.inputs import as_groups, as_matrix, check_same_rows
from polylearn._support.printing import lined_up, p_value
from polylearn._support.tables import column_names, name_columns
from polylearn.least_squares import LeastSquares
from polylearn.prepare import Prepared
from polylearn.terms import Terms


def covariance(Q: Matrix, residuals: Vector, robust: bool, groups: Indices | None) -> Matrix:
    """How the weights would vary together from sample to sample. Its diagonal is each variance.

    Q is the design matrix, with its columns blended to be uncorrelated and of length 1. The weight
    of a column q is then just q @ y, so the noise in row i pulls it by q[i] times that noise.
    """
    n, k = Q.shape  # k counts the intercept too
    if groups is None and not robust:  # every row has one σ², which is SSE / degrees of freedom
        return np.diag(np.full(k, residuals @ residuals / (n - k)))
    if groups is None:  # HC3: each row's own leave-one-out residual stands for its noise (lesson 7)
        leverage = np.vecdot(Q, Q)
        if np.isclose(leverage.max(), 1, rtol=1e-9):
            raise ValueError(
                f"Row {leverage.argmax()} (counting from 0) settles a coefficient alone, as a "
                "category's only row does. Its noise cannot be estimated: drop it, or merge it."
            )
        pulls = Q * (residuals / (1 - leverage))[:, None]
        return np.asarray(pulls.T @ pulls)  # independent pulls add up as squares
    # A group's rows pull together, so add up their pulls first. Residuals run small: scale up.
    pulls = np.array([np.bincount(groups, q * residuals) for q in Q.T]).T
    G = len(pulls)
    return np.asarray(pulls.T @ pulls * G / (G - 1) * (n - 1) / (n - k))


def regression_table(
    model: Any, X: Data, y: Data, robust: bool = False, groups: Data = None, level: float = 0.95
) -> "RegressionTable":
    """Fit a copy of ``LeastSquares``, bare or ``Prepared``, and test each of its coefficients.

    The plain table takes the rows to be independent and equally noisy. ``robust=True`` allows
    unequal noise (HC3). ``groups``, a label for each row, also allows rows of a group to resemble
    each other. ``level`` is that of the confidence intervals.
    """
    robust, level = checks.switch(robust, "robust"), checks.share(level, "level")
    check_same_rows(X=X, y=y, groups=groups)
    fit, y = _fitted(model, X, y)
    labels = None if groups is None else as_groups(groups, len(y))
    return RegressionTable(fit, y, robust, labels, level)


class RegressionTable:
    """``coef``, ``standard_error``, ``t``, ``p``, ``low`` and ``high`` follow ``terms``.

    The intercept is first. ``f_p`` is the p-value of ``f``. ``vif`` has the variance inflation
    factor of each other term, by name. With a logged target, all of it is about log(y).
    """

    @np.errstate(divide="ignore", invalid="ignore")  # a perfect fit has standard errors of 0
    def __init__(
        self, fit: Directions, y: Vector, robust: bool, groups: Indices | None, level: float
    ) -> None:
        residuals, (n, k) = y - fit.Q @ fit.weights, fit.Q.shape
        freedom = n - k if groups is None else int(groups.max())  # one less than the groups
        self.rows, self.degrees_of_freedom, self.level = n, freedom, level
        self.errors = "clustered" if groups is not None else "robust (HC3)" if robust else "plain"

        spread = covariance(fit.Q, residuals, robust, groups)
        self.terms, self.coef = ["intercept", *fit.names], fit.coef
        self.standard_error = fit.standard_errors(spread)  # of the coefficients in your units
        self.t = self.coef / self.standard_error
        self.p = np.array([t_tails(t, freedom) for t in self.t.tolist()])
        reach = t_reach(level, freedom) * self.standard_error  # about 2 of them, for 95%
        self.low, self.high = self.coef - reach, self.coef + reach
        self.vif = dict(zip(fit.names, fit.inflation.tolist(), strict=True))

        sse = float(residuals @ residuals)
        self.residual_standard_error: float = (sse / (n - k)) ** 0.5
        self.r2 = 1 - float(sse / (n * y.var()))
        self.adjusted_r2 = 1 - (1 - self.r2) * (n - 1) / (n - k)
        # F asks of all the slopes at once what t² asks of one. Too few groups cannot answer.
        slopes, self.f = fit.weights[1:], np.nan
        if k > 1 and np.linalg.matrix_rank(spread[1:, 1:], hermitian=True) == k - 1:
            self.f = float(slopes @ np.linalg.solve(spread[1:, 1:], slopes)) / (k - 1)
        self.f_p = f_tail(self.f, k - 1, freedom)

    # The rest of this file prints the results and checks the input. You can stop reading here.

    def __repr__(self) -> str:
        tail, width = (1 - self.level) / 2, max(map(len, self.terms))
        table = [["", "coef", "std err", "t", "P>|t|", f"[{tail:.4g}", f"{1 - tail:.4g}]"]]
        columns = self.coef, self.standard_error, self.t, self.p, self.low, self.high
        for term, coef, error, t, p, low, high in zip(self.terms, *columns, strict=True):
            figures = _figure(coef), _figure(error), f"{t:.2f}", p_value(p)
            table.append([term.ljust(width), *figures, _figure(low), _figure(high)])
        k = len(self.terms)
        lines = [
            f"Least squares on {self.rows:,} rows, with {self.errors} standard errors",
            *lined_up(table),
            f"Residual standard error: {_figure(self.residual_standard_error)} "
            f"on {self.rows - k:,} degrees of freedom",
            f"R-squared: {self.r2:.4f}, adjusted R-squared: {self.adjusted_r2:.4f}",
        ]
        if not np.isnan(self.f):
            lines.append(
                f"F-statistic: {_figure(self.f)} on {k - 1} and {self.degrees_of_freedom:,} "
                f"degrees of freedom, p-value: {p_value(self.f_p)}"
            )
        return "\n".join(lines)


def _figure(number: float) -> str:
    """Four significant digits, or all those before the point."""
    return f"{number:.0f}" if 1000 <= abs(number) < 1e9 else f"{number:#.4g}"


def _fitted(model: Any, X: Data, y: Data) -> tuple[Directions, Vector]:
    """The fit, and the target that it was fitted to."""
    prepared = isinstance(model, Prepared)
    X, y = checked_rows(model, X, y)
    if not isinstance(model.model if prepared else model, LeastSquares):
        raise TypeError(
            f"A regression table is for LeastSquares, bare or Prepared, not {model!r:.60}. Its "
            "formulas do not hold with a penalty; bootstrap works for any model."
        )
    if y.min() == y.max():
        raise ValueError(f"Every `y` is {y[0]:g}, so there is nothing for the inputs to explain.")
    names = column_names(X)
    with warnings.catch_warnings(action="ignore", category=FitWarning):  # a table refuses those
        if prepared:
            fitted = fit_copy(model, X, y)
            X, y = fitted.transform(X), np.log(y) if model.log_target else y
            model, names = fitted.model_, fitted.features_
        X = as_matrix(X)
        terms = Terms(X.shape[1], model.degree)
        return Directions(terms, X, y, terms.names(names or name_columns(terms.columns))), y
