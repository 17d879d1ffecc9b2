"""Words, missing values, dates and logs: a messy table as numbers for any model (lesson 11)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from polylearn._support import checks
from polylearn._support.arrays import Data, Matrix, Vector
from polylearn._support.errors import warn
from polylearn._support.estimator import checked_rows, copy_of, fit_copy, predictions_of
from polylearn._support.inputs import as_vector
from polylearn._support.kinds import ColumnKinds, log_of
from polylearn._support.tables import column_names, plain_columns
from polylearn.least_squares import LeastSquares
from polylearn.model import Regressor


class Words:
    """A column of categories. Each word seen in training gets an indicator: a column of 0 and 1."""

    def __init__(self, name: str, training: np.ndarray, with_reference: bool) -> None:
        self.name, self.with_reference = name, with_reference
        self.seen = np.unique(training).tolist()  # in alphabetical order
        if self.seen[0] == "":  # an empty cell is a category too. Put it last.
            self.seen = [*self.seen[1:], ""]
        # With an intercept and no penalty, one indicator is redundant: the others imply it.
        self.words = self.seen[1:] if with_reference else self.seen
        self.names = [f"{name}={word}" if word else f"{name} missing" for word in self.words]

    def features(self, column: np.ndarray) -> list[np.ndarray]:
        unseen = np.setdiff1d(column, self.seen).tolist() if self.with_reference else []
        if unseen:
            warn(
                f"{self.name!r} has {repr(unseen[0]) if unseen[0] else 'an empty cell'}, which no "
                f"training row had. Such rows are predicted as the reference, {self.seen[0]!r}."
            )
        return [column == word for word in self.words]


class Numbers:
    """A column of amounts. A missing one gets the training median, and a flag that says so."""

    def __init__(self, name: str, training: Vector, logged: bool, flagged: bool) -> None:
        self.name, self.logged, self.flagged = name, logged, flagged
        known = np.sort(training[~np.isnan(training)])  # which makes the median quicker
        if len(known) == 0:
            raise ValueError(f"{name!r} is empty in every training row. Leave that column out.")
        self.median = float(np.median(log_of(known, name) if logged else known))
        self.names = [f"log({name})" if logged else name]
        if flagged:
            self.names.append(f"{name} missing")

    def features(self, column: Vector) -> list[np.ndarray]:
        flag = np.isnan(column)
        filled = np.where(flag, self.median, log_of(column, self.name) if self.logged else column)
        return [filled, flag] if self.flagged else [filled]


def all_features(inputs: list[Words | Numbers], columns: dict[str, np.ndarray]) -> Matrix:
    """Every input's features, side by side."""
    checks.check_features({each.name: len(each.names) for each in inputs})  # not none, or thousands
    together = [feature for each in inputs for feature in each.features(columns[each.name])]
    return np.array(together, dtype=float).T


@dataclass(eq=False, repr=False)  # this writes __init__ for the four settings below
class Prepared(Regressor):
    """Any model with ``fit`` and ``predict``, behind the steps that make a table into numbers.

    Words, and the columns in ``categories``, become indicators, less a reference for
    ``LeastSquares``. A missing number gets the training median and a flag. A date becomes days
    since 1970. The columns in ``logs`` are logged, and so is y if ``log_target`` is true. All of
    it is learned in ``fit``, so in cross-validation nothing leaks from a held-out fold.
    """

    model: Any
    logs: Sequence[str | int] = ()
    log_target: bool = False
    categories: Sequence[str | int] = ()

    _takes_any_table = True  # so the library's checks let words and missing values through

    def fit(self, X: Data, y: Data) -> Self:
        """Learn how to prepare each column, and fit a copy of the model, which is ``model_``."""
        X, y = checked_rows(self, X, y)
        table = plain_columns(X)
        kinds = ColumnKinds(table, self.logs, self.categories)  # words, numbers or dates
        columns = kinds.convert(table.values())  # a dictionary of them, with any dates as days

        # Least squares has no one answer if some features imply another, so leave those out.
        drop_redundant = isinstance(self.model, LeastSquares)
        inputs: list[Words | Numbers] = []
        earlier_missing_rows: list[list[int]] = []  # one list for each column so far
        for name, column in columns.items():
            if name in kinds.categories:
                inputs.append(Words(name, column, with_reference=drop_redundant))
                continue
            missing_rows = np.flatnonzero(np.isnan(column)).tolist()
            flagged = len(missing_rows) > 0
            if drop_redundant and missing_rows in earlier_missing_rows:
                flagged = False  # columns that are missing in the same rows share one flag
            earlier_missing_rows.append(missing_rows)
            inputs.append(Numbers(name, column, name in kinds.logs, flagged))
        Z = all_features(inputs, columns)

        checks.switch(self.log_target, "log_target")  # it must be True or False
        Z, y_to_fit = checked_rows(self.model, Z, log_of(y, "y") if self.log_target else y)
        model = fit_copy(self.model, Z, y_to_fit)
        correction = None
        if self.log_target:  # exp of a mean log falls short of the mean. A factor makes that up.
            correction = float(y.sum() / np.exp(predictions_of(model, Z)).sum())

        self.model_, self.correction_ = model, correction
        self._inputs_, self._kinds_ = inputs, kinds
        self.n_features_in_, self._names_ = len(inputs), column_names(X)  # for predict to match
        return self

    def predict(self, X: Data) -> Vector:
        """The prediction for each row, in the units of y. Columns are matched by name."""
        predicted = as_vector(predictions_of(self.model_, self.transform(X)), "predicted")
        return predicted if self.correction_ is None else self.correction_ * np.exp(predicted)

    def transform(self, X: Data) -> Matrix:
        """The numbers that the model is given for these rows: a column for each feature."""
        columns = self._in_fitted_order(X, list(plain_columns(X).values()))
        return all_features(self._inputs_, self._kinds_.convert(columns))

    # The rest of this file names the results and passes settings on. You can stop reading here.

    @property
    def features_(self) -> list[str]:
        """A name for each column of ``transform``, such as ``log(area)`` or ``species=Gentoo``."""
        return [name for each in self._inputs_ for name in each.names]

    @property
    def intercept_(self) -> float:
        """The model's intercept. With ``log_target`` it predicts log(y), as its coefficients do."""
        return float(self.model_.intercept_)

    @property
    def coef_(self) -> Vector:
        """The model's coefficients."""
        return np.ravel(self.model_.coef_)

    def term_names(self, names: Sequence[str] | None = None) -> list[str]:
        """A name for each entry of ``coef_``, made from ``names`` or from ``features_``."""
        names = self.features_ if names is None else names
        if hasattr(self.model_, "term_names"):
            return list(self.model_.term_names(names))
        if not hasattr(self.model_, "coef_"):
            kind = type(self.model_).__name__
            raise TypeError(f"A {kind} has no coefficients. Use importance and effect.")
        return list(names)

    def set_params(self, **settings: Any) -> Self:
        """Change settings, the model's among them: ``lam=10``, or ``model__lam=10``."""
        own = {name: settings.pop(name) for name in self.get_params() if name in settings}
        super().set_params(**own)
        theirs = {name.removeprefix("model__"): value for name, value in settings.items()}
        if theirs:
            self.model = copy_of(self.model, **theirs)
        return self
