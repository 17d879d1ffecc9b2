"""One way to handle any table: an array, a dictionary of columns, or any library's frame."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from difflib import get_close_matches
from numbers import Integral, Number
from unicodedata import normalize

import numpy as np

from polylearn._support.arrays import Data, Indices
from polylearn._support.printing import listed

NOTHING = {"None", "nan", "<NA>", "NaT", ""}  # how a missing value prints, in each library


def column_names(X: Data) -> list[str] | None:
    """The names that a table or a named Series gives its columns, whatever its library."""
    if isinstance(X, Mapping):
        return [str(name) for name in X]
    if hasattr(X, "columns"):
        is_arrow = hasattr(type(X), "column_names")
        return [str(name) for name in (X.column_names if is_arrow else X.columns)]
    name = getattr(X, "name", None)
    return [name] if name and isinstance(name, str) else None


def name_columns(count: int) -> list[str]:
    """Names for columns that came without any."""
    return [f"x{i}" for i in range(count)] if count > 1 else ["x"]


def columns_of(X: Data) -> list[Data]:
    """Each column in its own type. A table as a whole has just one, which may be float."""
    if isinstance(X, Mapping):
        return list(X.values())
    if hasattr(X, "iloc") and X.ndim == 2:
        return [column for _, column in X.items()]
    if hasattr(X, "columns"):
        return [X[name] for name in column_names(X) or []]
    return [X] if np.ndim(X) == 1 else list(np.asarray(X).T)


def names_of(X: Data) -> list[str]:
    """A different name for each column."""
    names = column_names(X) or name_columns(len(columns_of(X)))
    if len(set(names)) < len(names):
        raise ValueError(f"Two columns share a name, among {names}. Give each its own.")
    return names


def find_column(name: object, names: Sequence[str]) -> int:
    """Where a column is, given its position, or its name in any case and with any stray spaces."""
    if isinstance(name, Integral) and not isinstance(name, bool):
        if not -len(names) <= int(name) < len(names):
            raise ValueError(
                f"There is no column at position {name}. Positions count from 0, so the last of "
                f"these {len(names)} columns is {len(names) - 1}. A name goes in quotes."
            )
        return int(name) % len(names)
    if not isinstance(name, str):
        raise TypeError(f"Give a column by its name in quotes, or its position, not {name!r}.")
    if names.count(name) == 1:
        return names.index(name)
    wanted, candidates = tidy(name).casefold(), [tidy(other).casefold() for other in names]
    matches = [i for i, other in enumerate(candidates) if other == wanted]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise ValueError(f"{len(matches)} columns are named {name!r}. Give each its own name.")
    nearest = get_close_matches(wanted, candidates, n=1, cutoff=0.4)
    hint = f" Did you mean {names[candidates.index(nearest[0])]!r}?" if nearest else ""
    columns = listed([repr(other) for other in names], most=100)
    raise ValueError(f"There is no column named {name!r}.{hint} The columns are {columns}.")


def position_in(names: list[str], column: str | int) -> int:
    """The same, for a frame whose columns may be labelled 1, 2, 3."""
    return find_column(str(column) if str(column) in names else column, names)


def tidy(name: str) -> str:
    """A name without stray spaces or unseen characters."""
    return " ".join(normalize("NFC", name).replace("\u200b", "").replace("\ufeff", "").split())


def count_rows(X: Data) -> int:
    """How many rows a table has."""
    if not isinstance(X, Mapping):
        return len(X)
    lengths = {name: len(c) if np.ndim(c) == 1 else "no list" for name, c in X.items()}
    if "no list" in lengths.values() or len(set(lengths.values())) != 1:
        raise ValueError(
            "A dictionary of columns needs a list for each name, all of one length, even for a "
            f"single row: {{'area': [120]}}. Here the lengths are {lengths}."
        )
    return len(next(iter(X.values())))


def take_rows(X: Data, positions: Indices) -> Data:
    """A copy of some rows, which keeps any names."""
    X = as_table(X)
    if isinstance(X, np.ndarray):
        return X.take(positions, axis=0)
    if isinstance(X, Mapping):
        return {name: take_rows(column, positions) for name, column in X.items()}
    return X.take(positions) if hasattr(X, "take") else X[positions]


def as_table(X: Data) -> Data:
    """Lists as an array, in which numbers stay numbers. Any other table stays as it is."""
    if not isinstance(X, list | tuple | range):
        return X
    array = np.asarray(X)
    return np.asarray(X, dtype=object) if array.dtype.kind == "U" else array


def with_column(X: Data, position: int, values: Data) -> Data:
    """A table of the same kind, with other values in one column. ``X`` is not changed."""
    if isinstance(X, Mapping):
        return {**X, list(X)[position]: values}
    if hasattr(X, "isetitem"):  # pandas, which would line a Series up by its row labels
        X = X.copy()
        X.isetitem(position, getattr(values, "array", values))
        return X
    if hasattr(X, "with_columns"):
        return X.with_columns(**{X.columns[position]: values})
    if hasattr(X, "set_column"):  # Arrow
        return X.set_column(position, X.column_names[position], [np.asarray(values)])
    if np.ndim(X) == 1:
        return values
    table = np.array(X, dtype=np.result_type(X, values))
    table[:, position] = values
    return table


def plain_columns(X: Data) -> dict[str, np.ndarray]:
    """Each column by name: as floats with NaN for a missing value, or as text with ``""``.

    Dates become text, with the year first, and durations become days. A categorical column stays.
    """
    X = as_table(X)
    if not count_rows(X):
        raise ValueError("`X` is empty. Check the step that selected its rows and columns.")
    columns = [each if is_categorical(each) else plain(each) for each in columns_of(X)]
    return dict(zip(names_of(X), columns, strict=True))


def is_categorical(column: Data) -> bool:
    """Whether pandas or polars has been told that these values are labels, even if numbers."""
    return type(getattr(column, "dtype", None)).__name__.startswith(("Categorical", "Enum"))


def plain(column: Data) -> np.ndarray:
    """One of the ``plain_columns``."""
    array: np.ndarray = np.asarray(as_table(column))
    if array.dtype == object:
        cells = array.tolist()
        # "None" may well be a category, so of all text only the empty kind is missing.
        lacking = {c for c in set(cells) if (not c if isinstance(c, str) else str(c) in NOTHING)}
        kinds = {type(cell) for cell in set(cells) - lacking}
        if all(issubclass(kind, Number | np.bool_) for kind in kinds):
            return np.array([np.nan if cell in lacking else cell for cell in cells], dtype=float)
        if kinds != {timedelta}:
            return np.array(["" if cell in lacking else str(cell) for cell in cells])
        array = array.astype("timedelta64[us]")
    if array.dtype.kind == "M":
        return np.where(np.isnat(array), "", np.datetime_as_string(array, "auto"))
    if array.dtype.kind == "m":
        return np.asarray(array / np.timedelta64(1, "D"))
    return array.astype(float if array.dtype.kind in "biuf" else str, copy=False)
