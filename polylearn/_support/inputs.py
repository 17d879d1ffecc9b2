"""Turn the rows that a user hands over into clean numbers, or say what is wrong with them."""

import math
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np

from polylearn._support.arrays import Data, Indices, Matrix, Vector
from polylearn._support.tables import NOTHING, as_table, column_names, columns_of, count_rows

EXACT_UP_TO = 2.0**53  # past this, a float cannot hold every whole number


def as_numbers(values: Data, name: str) -> Matrix:
    """``values`` as a 1-D or 2-D array of finite floats."""
    array = as_floats(values, name)
    flat = array.ravel(order="K")
    # One quick pass finds NaN, infinity and numbers too large to square.
    squares = np.vdot(flat, flat)
    if not math.isfinite(squares):
        if np.isnan(flat).any():
            what, where = "a missing value (NaN)", np.isnan(array)
        else:
            what, where = "a value that is infinite, or too large to square,", np.abs(array)
        place = np.unravel_index(np.argmax(where), array.shape)
        raise ValueError(f"`{name}` has {what} {_at(values, place)}. Drop or mend such rows.")
    if squares > EXACT_UP_TO**2:
        _check_nothing_rounded_away(values, array, name)
    return array


def _check_nothing_rounded_away(values: Data, array: Matrix, name: str) -> None:
    """Refuse whole numbers so long, and so close together, that floats would blur them."""
    table = array.reshape(len(array), -1)
    gap = np.spacing(np.abs(table[0]))
    for column in np.flatnonzero((gap > 1) & (np.ptp(table, axis=0) < 100 * gap)):
        given = np.asarray(columns_of(values)[column])
        if given.dtype.kind in "iu" and given.min() < given.max():
            raise ValueError(
                f"`{name}` has long numbers that differ only in their last few digits, as "
                "nanosecond timestamps can. Subtract the smallest from that column first."
            )


def as_vector(values: Data, name: str) -> Vector:
    """``values`` as one number for each row. A single column counts as that."""
    array = as_numbers(values, name)
    if array.ndim == 2 and array.shape[1] > 1:
        raise ValueError(
            f"`{name}` has {array.shape[1]} columns but must have one value for each row. "
            "Are the arguments in the right order?"
        )
    return array.reshape(-1)


def as_matrix(X: Data) -> Matrix:
    """``X`` as rows and columns. A flat list counts as one column."""
    array = as_numbers(X, "X")
    return array.reshape(len(array), -1)


def as_rows(X: Data, y: Data) -> tuple[Matrix, Vector]:
    """``X`` and ``y``, checked to describe the same rows."""
    columns = as_matrix(X)
    return columns, as_target(y, X, columns.shape)


def as_target(y: Data, X: Data, shape: tuple[int, ...]) -> Vector:
    """``y``, checked to have a value for each row of ``X``, which has this shape."""
    target = as_vector(y, "y")
    if shape[0] != len(target):
        sideways = shape[-1] == len(target)
        raise ValueError(
            f"`X` has {shape[0]} rows but `y` has {len(target)} values. Each row needs its "
            f"own y.{' X seems to lie on its side: try np.transpose(X).' if sideways else ''}"
        )
    check_same_rows(X=X, y=y)
    return target


def check_same_rows(**given: Data) -> None:
    """Refuse pandas objects of one length whose row labels say that they do not pair up."""
    for table in list(given.values()):
        if isinstance(table, dict):  # whose columns may each be a Series
            given |= {str(name): column for name, column in table.items()}
    labelled = [(name, item.index) for name, item in given.items() if hasattr(item, "iloc")]
    for (first, these), (second, those) in pairwise(labelled):
        if len(these) != len(those) or these.equals(those):
            continue
        if set(these) == set(those):
            fault = "the same row labels in different orders. Was only one of them sorted?"
        else:
            fault = "different row labels. Were rows dropped from each separately, as by dropna()?"
        raise ValueError(
            f"`{first}` and `{second}` have {fault} Take both from one table, line them up with "
            ".loc, or use .to_numpy() to pair them by position."
        )


def kept_rows(X: Data, y: Data, numbers_only: bool) -> tuple[Data, Vector]:
    """Rows to pass on to a model. A 1-D ``X`` stays 1-D, and a table keeps its names.

    A model may well handle text and missing values, so those can be left for it to judge.
    """
    names = column_names(X)
    if names and not numbers_only:
        return X, as_target(y, X, (count_rows(X), len(names)))
    inputs = _as_array(X, "X")
    if numbers_only or inputs.dtype.kind in "biu":
        inputs = as_numbers(X, "X")
    return X if names or hasattr(X, "iloc") else inputs, as_target(y, X, inputs.shape)


def as_labels(labels: Data, rows: int, name: str) -> Indices:
    """Number the distinct labels 0, 1, 2, ... in sorted order. A label may be a whole row."""
    array = _as_array(labels, name) if isinstance(labels, Mapping) else np.asarray(labels)
    if array.ndim not in (1, 2) or len(array) != rows:
        given = f"has {len(array)} labels" if array.ndim in (1, 2) else f"is {labels!r:.40}"
        raise ValueError(f"`{name}` {given}, but it needs one label for each of the {rows} rows.")
    if array.dtype == object:
        missing = any(str(label) in NOTHING - {""} for label in array.flat)
        array = array.astype(str)
    else:
        missing = bool((array != array).any())  # only NaN differs from itself
    if missing:
        raise ValueError(f"`{name}` has a missing label. Give every row one, or drop the row.")
    return np.unique(array, axis=0 if array.ndim == 2 else None, return_inverse=True)[1].ravel()


def as_groups(groups: Data, rows: int, name: str = "groups") -> Indices:
    """Labels for groups, or folds, that are to be compared with each other."""
    labels = as_labels(groups, rows, name)
    if not labels.any():
        raise ValueError(f"Every label in `{name}` is the same. It takes 2 or more {name}.")
    return labels


def _as_array(values: Data, name: str) -> np.ndarray:
    if type(values) is np.ndarray and 0 < values.ndim <= 2 and values.size:
        return values
    if hasattr(type(values), "toarray"):
        raise TypeError(f"`{name}` is a sparse matrix. Make it a plain one with .toarray().")
    if isinstance(values, Mapping):
        count_rows(values)  # which checks that they are columns
        columns = [np.asarray(column) for column in values.values()]
        all_numbers = all(column.dtype.kind in "biuf" for column in columns)
        values = np.array(columns, dtype=float if all_numbers else object).T
    if hasattr(values, "X") and hasattr(values, "y") and not hasattr(values, "iloc"):
        raise TypeError(f"`{name}` is a whole {type(values).__name__}. Pass its .X and its .y.")
    if isinstance(values, np.ndarray) and hasattr(values, "filled"):  # masked cells are missing
        values = np.ma.filled(values.astype(float), np.nan)
    try:
        array = np.asarray(as_table(values))
    except ValueError:
        raise ValueError(f"The rows of `{name}` differ in length. Fill in every column.") from None
    if array.ndim == 0 and array.dtype.kind not in "biuf":
        raise TypeError(f"`{name}` must be a list or array of numbers, not {values!r:.60}.")
    if array.ndim > 2:
        raise ValueError(f"`{name}` has {array.ndim} dimensions. Give it as rows and columns.")
    if array.size == 0:
        raise ValueError(f"`{name}` is empty. Check the step that selected its rows and columns.")
    return array if array.ndim else array.reshape(1)


def as_floats(values: Data, name: str) -> Matrix:
    """``values`` as a 1-D or 2-D array of floats, which may yet be NaN or infinite."""
    array = _as_array(values, name)
    if array.dtype.kind in "cmM":
        kind = "complex numbers" if array.dtype.kind == "c" else "dates or times"
        raise ValueError(f"`{name}` holds {kind}. Turn them into plain numbers first.")
    with suppress(TypeError, ValueError):
        return array.astype(float, copy=False)
    with suppress(TypeError, ValueError):
        for place in np.ndindex(array.shape):  # which stops at the first cell that is no number
            float(item := array[place])
    what = f"text ({str(item)!r:.40})" if isinstance(item, str) else f"{item!r:.40}"
    raise ValueError(
        f"`{name}` has {what} {_at(values, place)}, where a number is needed. Drop rows with "
        "missing values; leave out a column of text, or code each category as 0 or 1. "
        "Prepared(model) does such things for the inputs."
    )


def _at(values: Data, place: tuple[Any, ...]) -> str:
    if len(place) == 1:
        return f"in row {place[0]} (counting from 0)"
    names = column_names(values)
    column = repr(names[place[1]]) if names else place[1]
    return f"in row {place[0]} (counting from 0) of column {column}"
