"""What a fitted model does with each input, found by changing that input (lesson 12)."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from polylearn._support import tables
from polylearn._support.arrays import Data, Indices, Vector
from polylearn._support.checks import seed_number, whole_number
from polylearn._support.dates import days_or_words
from polylearn._support.estimator import predictions_of, read_once
from polylearn._support.inputs import as_vector, kept_rows
from polylearn._support.progress import progress
from polylearn.scores import rmse

MOST_VALUES = 25  # enough to draw a smooth curve
TAIL = 0.05  # the share of rows left out at each end, where a model has seen little


def effect(model: Any, X: Data, column: str | int, values: Data = None) -> tuple[Data, Vector]:
    """Partial dependence: the mean prediction when every row is given one value of an input.

    Gives the values and the mean at each. By default they are all of the column's own or, if it
    has over 25 numbers, some from its middle 90%. ``column`` is a name, or a position from 0.
    """
    X = tables.as_table(X)
    position = tables.position_in(tables.names_of(X), column)
    if values is None:
        its_own = tables.columns_of(X)[position]
        values = tables.take_rows(its_own, _spread_of_rows(its_own))
    elif np.ndim(values) != 1:
        raise ValueError(f"`values` must be a list of values to try, not {values!r:.60}.")

    means = []
    for i in range(len(values)):
        repeated = tables.take_rows(values, np.full(tables.count_rows(X), i))  # values[i], n times
        pretend = tables.with_column(X, position, repeated)  # a copy: X itself is not changed
        means.append(as_vector(predictions_of(model, pretend), "predicted").mean())
    return np.asarray(values), np.array(means)


def importance(model: Any, X: Data, y: Data, repeats: int = 20, seed: int = 0) -> dict[str, float]:
    """Permutation importance: how far the RMSE rises when each input is shuffled, largest first.

    Give it a fitted model and held-out rows. Each rise is the mean over ``repeats`` shuffles.
    """
    X, y = kept_rows(X, y, numbers_only=False)
    X = read_once(model, X)  # only to save time
    before = rmse(y, predictions_of(model, X))
    orders = shuffles(len(y), whole_number(repeats, "repeats", least=1), seed_number(seed))

    rises = {}
    for position, name in enumerate(progress(tables.names_of(X), "Shuffling")):
        after = [rmse(y, each) for each in shuffled_predictions(model, X, position, orders)]
        rises[name] = float(np.mean(np.subtract(after, before)))
    return dict(sorted(rises.items(), key=lambda item: -item[1]))


def shuffled_predictions(model: Any, X: Data, column: int, orders: list[Indices]) -> Iterator[Data]:
    """The predictions with one column put in each of these orders, and the others left alone."""
    values = tables.columns_of(X)[column]
    for order in orders:
        yield predictions_of(model, tables.with_column(X, column, tables.take_rows(values, order)))


def shuffles(rows: int, repeats: int, seed: int) -> list[Indices]:
    """New orders for the rows. Every input gets the same ones, so that they compare fairly."""
    random = np.random.default_rng(seed)
    return [random.permutation(rows) for _ in range(repeats)]


def _spread_of_rows(column: Data) -> Indices:
    """Rows with different values of this column, in rising order. None has a missing value."""
    column = days_or_words(tables.plain(column), "column")[0]
    distinct, rows = np.unique(column, return_index=True)
    rows = rows[~np.isnan(distinct) if column.dtype == float else distinct != ""]
    if column.dtype == float and len(rows) > MOST_VALUES:
        low, high = np.nanquantile(column, [TAIL, 1 - TAIL])
        rows = rows[np.unique(np.searchsorted(column[rows], np.linspace(low, high, MOST_VALUES)))]
    return np.asarray(rows)
