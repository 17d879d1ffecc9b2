"""Read a table's columns as words or as numbers, and new rows in the same way as the first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from polylearn._support.arrays import Data, Vector
from polylearn._support.dates import date_forms, days_or_words
from polylearn._support.tables import column_names, plain_columns, position_in

Table = dict[str, np.ndarray]
ROWS_SAMPLED = 1000  # enough to see that a column holds no dates


@dataclass(frozen=True)
class Layout:
    """The training rows' columns, and the form of those that held dates as text."""

    names: list[str]
    given_names: list[str] | None
    date_forms: dict[str, str]

    def read(self, X: Data) -> Table:
        """Those columns of some new rows, which may have others too."""
        names = column_names(X)
        if names and self.given_names:
            if lacking := [name for name in self.names if name not in names]:
                raise ValueError(f"The model was fitted with {lacking}, but `X` has only {names}.")
            if isinstance(X, Mapping):
                X = {name: X[name] for name in X if str(name) in self.names}
            table = plain_columns(X)
        else:
            columns = list(plain_columns(X).values())
            if len(columns) != len(self.names):
                raise ValueError(
                    f"`X` has {len(columns)} columns, but the model was fitted on "
                    f"{len(self.names)}. A single row is [[a, b, ...]]."
                )
            table = dict(zip(self.names, columns, strict=True))
        for name, form in self.date_forms.items():
            table[name] = days_or_words(table[name], name, form)[0]
        return table


class Reading:
    """The ``training`` rows by column, and which columns are ``logs`` and ``categories``."""

    def __init__(self, X: Data, logs: Sequence[str | int], categories: Sequence[str | int]) -> None:
        self.training = table = plain_columns(X)
        self.logs = _named(list(table), logs, "logs")
        self.categories = _named(list(table), categories, "categories")
        forms = {}
        for name in table:
            if table[name].dtype != float and name not in self.categories:
                sample = table[name][:: 1 + len(table[name]) // ROWS_SAMPLED]
                if date_forms(sample.tolist()):
                    table[name], forms[name] = days_or_words(table[name], name)
                if table[name].dtype != float:
                    self.categories.add(name)
        if both := self.logs & self.categories:
            raise ValueError(f"{min(both)!r} holds categories, so it cannot be in `logs`.")
        self.layout = Layout(list(table), column_names(X), {n: f for n, f in forms.items() if f})


def _named(names: list[str], columns: Sequence[str | int], role: str) -> set[str]:
    listed = [columns] if isinstance(columns, str | int) else columns
    return {names[position_in(names, column, role)] for column in listed}


def as_words(column: np.ndarray) -> np.ndarray:
    """Categories as text, so that the codes 3, 3.0 and "3" are one."""
    if column.dtype != float:
        return column
    codes, places = np.unique(column, return_inverse=True)
    return np.array(["" if np.isnan(code) else f"{code:.15g}" for code in codes])[places]


def as_numbers_in(column: np.ndarray, name: str) -> Vector:
    """A column that held numbers in training."""
    if column.dtype != float:
        try:
            column = np.where(column == "", "nan", column).astype(float)
        except ValueError as error:
            raise ValueError(f"{name!r} held numbers or dates in training: {error}.") from None
    if np.isinf(column).any():
        raise ValueError(f"{name!r} has an infinite value. Mend it, or make it NaN if unknown.")
    return column


def log_of(column: Vector, name: str) -> Vector:
    """The natural logarithm, which only numbers above 0 have."""
    if (column <= 0).any():
        raise ValueError(
            f"{name!r} has the value {np.nanmin(column):g}, and only a number above 0 has a "
            "logarithm. Leave it unlogged or, for a count, add 1 to it first."
        )
    return np.log(column)
