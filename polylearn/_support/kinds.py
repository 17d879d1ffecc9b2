"""Read a table's columns as words or as numbers, and new rows in the same way as the first."""

import re
from collections.abc import Iterable

import numpy as np

from polylearn._support import tables
from polylearn._support.arrays import Data, Vector
from polylearn._support.checks import several
from polylearn._support.dates import date_forms, days_or_words

ROWS_SAMPLED = 1000  # enough to see what a column of text holds
MOST_CODES = 12  # as for months. More numerals than this are likely to be amounts.
NUMERAL = re.compile(r"\s*[-+]?\d*[.,]?\d+\s*")


class ColumnKinds:
    """Which of the training columns are ``logs``, ``categories`` and dates."""

    def __init__(self, table: dict[str, Data], logs: Data, categories: Data) -> None:
        self.names = names = list(table)
        self.logs = {names[tables.position_in(names, each)] for each in several(logs)}
        self.categories = {names[tables.position_in(names, each)] for each in several(categories)}
        self.categories |= {name for name in table if tables.is_categorical(table[name])}
        self.date_forms = {}
        for name, column in table.items():
            if name in self.categories or column.dtype == float:
                continue
            sample = set(column[:: 1 + len(column) // ROWS_SAMPLED].tolist())
            if date_forms(sorted(sample)) and (form := days_or_words(column, name)[1]):
                self.date_forms[name] = form
            else:
                _check_not_amounts(sample, name)
                self.categories.add(name)
        if both := self.logs & (self.categories | set(self.date_forms)):
            raise ValueError(f"{min(both)!r} holds categories or dates, so it cannot be in `logs`.")

    def convert(self, columns: Iterable[Data]) -> dict[str, np.ndarray]:
        """The same columns of any rows, by name: as words or as numbers. Dates come as days."""
        table = dict(zip(self.names, map(tables.plain, columns), strict=True))
        table |= {name: as_days(table[name], name, form) for name, form in self.date_forms.items()}
        return {
            name: _as_words(column) if name in self.categories else _as_numbers(column, name)
            for name, column in table.items()
        }


def _check_not_amounts(words: set[str], name: str) -> None:
    numerals = set(filter(NUMERAL.fullmatch, words))
    if len(numerals) > max(MOST_CODES, len(words) / 2):
        raise ValueError(
            f"{name!r} has numbers as text: {[min(numerals), *sorted(words - numerals)[-2:]]}. "
            "Make them numbers, with NaN for any unknown, or name the column in `categories`."
        )


def as_days(column: np.ndarray, name: str, form: str | None = None) -> Vector:
    """A column that must hold dates. Only an empty cell is missing."""
    cells = _as_words(column)
    days = days_or_words(cells, name, form)[0]
    unread = cells[np.isnan(days) & (cells != "")] if days.dtype == float else cells
    if len(unread):
        raise ValueError(f"{name!r} has '{unread[0]}', where a date such as 2025-01-31 is needed.")
    return days


def _as_words(column: np.ndarray) -> np.ndarray:
    """Categories as text, so that the codes 3, 3.0, "3" and " 3" are one."""
    if column.dtype != float:
        return np.strings.strip(column)
    codes, places = np.unique(column, return_inverse=True)
    return np.array(["" if np.isnan(code) else f"{code:.15g}" for code in codes])[places]


def _as_numbers(column: np.ndarray, name: str) -> Vector:
    """A column that held numbers in training."""
    if column.dtype != float:
        try:
            column = np.array([float(cell or "nan") for cell in column.tolist()])
        except ValueError as error:
            raise ValueError(f"{name!r} held numbers in training: {error}.") from None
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
