"""Choose the target and the features, and make sure that each holds what it seems to."""

from collections import Counter
from collections.abc import Mapping
from numbers import Integral
from unicodedata import normalize

import numpy as np

from polylearn._support.arrays import Flags, Indices, Vector
from polylearn._support.checks import several
from polylearn.datasets.reader.columns import Column
from polylearn.datasets.reader.error import ReadError
from polylearn.datasets.reader.identifiers import DATE, names_an_identifier, why_a_label, words
from polylearn.datasets.table import find_column


def shown_names(names: list[str]) -> list[str]:
    """A name of its own for every column, even one that has none or shares one."""
    counts = Counter(names)
    return [
        f"column {p}" if not name else name if counts[name] == 1 else f"{name} (column {p})"
        for p, name in enumerate(names)
    ]


def position_of(key: object, columns: list[Column]) -> int:
    """Where the column with this name or position is."""
    names = [column.name for column in columns]
    if isinstance(key, Integral) and not isinstance(key, bool):
        # Counting from the end passes over the blank columns that trailing separators make.
        while int(key) < 0 and names and columns[len(names) - 1].is_blank:
            names.pop()
        if not -len(names) <= int(key) < len(names):
            raise ValueError(
                f"There is no column at position {key}. Positions count from 0, so the last of "
                f"these {len(names)} columns is {len(names) - 1}. A name goes in quotes."
            )
        return int(key) % len(names)
    if not isinstance(key, str):
        raise TypeError(f"Give a column by its name in quotes or by its position, not {key!r}.")
    try:
        return find_column(normalize("NFC", key), shown_names(names))
    except ValueError as error:
        advice, setting = "A position, counted from 0, works too.", None
        if not any(names):
            advice += " The file seems to have no row of names: see header=."
            setting = "header"
        elif not "".join(names).isascii():
            advice += " If the names look garbled, pass the encoding, as in encoding='cp1250'."
            setting = "encoding"
        raise ReadError(str(error), advice, setting) from None


def named_features(keys: object, roles: Mapping[int, str], columns: list[Column]) -> list[int]:
    """The positions of these columns, none of which may have one of the other ``roles``."""
    positions = [position_of(key, columns) for key in several(keys)]
    if not positions:
        raise ValueError("features is empty. Name a column, or leave it out to use them all.")
    names = shown_names([column.name for column in columns])
    for taken, role in roles.items():
        if taken in positions:
            raise ValueError(f"{names[taken]!r} is {role}, so it cannot also be a feature.")
    if len(set(positions)) < len(positions):
        raise ValueError(f"features lists {names[max(positions, key=positions.count)]!r} twice.")
    return positions


def usable_features(
    roles: Mapping[int, str], columns: list[Column], data: Flags, has_header: bool
) -> tuple[list[int], dict[int, str]]:
    """The columns that can be features, and why each of the others cannot."""
    others = [position for position in range(len(columns)) if position not in roles]
    reasons = {p: why for p in others if (why := _why_not(columns[p], p, data, has_header))}
    usable = [position for position in others if position not in reasons]
    for position in usable.copy():
        column = columns[position]
        values = column.values[data & column.numbers]
        if why_a_label(
            column.name, values, has_header and position == 0, is_alone=len(usable) == 1
        ):
            reasons[position] = "row labels"
            usable.remove(position)
    # A trailing separator makes a column with no name and no cells, which is not worth a word.
    return usable, {
        p: reasons[p] for p in sorted(reasons) if columns[p].name or reasons[p] != "empty"
    }


def _why_not(column: Column, position: int, data: Flags, has_header: bool) -> str | None:
    if not (data & (column.numbers | column.words)).any():
        return "empty"
    if has_header and not column.name:
        return "row labels" if position == 0 else "no name"
    if names_an_identifier(column.name):  # even if it repeats, as a shop's does, it is no amount
        return "row labels"
    if not column.is_numeric(data):
        return "not numbers"
    if 2 * np.count_nonzero(data & column.numbers) < np.count_nonzero(data):
        return "mostly empty"
    if column.is_mixed(data):
        return "mixed units" if len(column.symbols) > 1 else "not numbers"
    if column.has_units and column.has(":"):  # 10:30 may well be a time of day
        return "times"
    is_dated = {*DATE, "day"}.intersection(words(column.name))
    if is_dated and _could_be_dates(column.values[data & column.numbers]):
        return "dates"
    return None


def _could_be_dates(values: Vector) -> bool:
    """Whether these are a spreadsheet's day counts from 1954 to 2063, or like 20240301."""
    least, most = values.min(), values.max()
    return bool((least > 20_000 and most < 60_000) or (least > 19e6 and most < 21e6))


def check_numbers(column: Column, name: str, data: Flags, lines: Indices) -> None:
    """Refuse a column in which anything would have to be guessed."""

    def quoted(row: int) -> str:
        return f"{column.cells([row])[0][:60]!r} on line {lines[row]}"

    strays = np.flatnonzero(column.words & data)
    if not column.is_numeric(data):
        found = f"it has {quoted(strays[0])}" if len(strays) else "it is empty"
        raise ReadError(
            f"{name!r} is not a column of numbers: {found}. Choose another, or write it as plain "
            "numbers, with 0 and 1 for no and yes."
        )
    if len(strays):
        more = f", and {len(strays) - 1:,} more like it" if len(strays) > 1 else ""
        raise ReadError(
            f"{name!r} has {quoted(strays[0])}, which is not a number like the rest{more}.",
            f"Mend it in the file, pass missing={column.cells(strays[:1])} if it means no value, "
            "or leave this column out.",
            "missing",
            list(dict.fromkeys(column.cells(strays))),
        )
    if column.doubt is not None:
        raise ReadError(
            f"{name!r} has {quoted(column.doubt)}, and nothing in the file says whether that mark "
            "is decimal or parts the thousands.",
            "Pass decimal='.' if one and a half is written 1.5, or decimal=',' if it is 1,5.",
            "decimal",
            [".", ","],
        )
    if len(column.symbols) > 1:
        first, second, *_ = sorted(column.symbols.values())
        raise ReadError(
            f"{name!r} has {quoted(first)} but {quoted(second)}. Write them all in one unit."
        )
