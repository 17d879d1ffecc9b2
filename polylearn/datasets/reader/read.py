"""From a file to a table of numbers: choose the features, and tell what was left out."""

from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import Any

import numpy as np

from polylearn._support.arrays import Flags
from polylearn._support.checks import several
from polylearn._support.printing import counted, listed, on_lines, with_reasons
from polylearn.datasets.reader.column import Column, Source
from polylearn.datasets.reader.names import DATE, is_an_identifier, why_a_label, words
from polylearn.datasets.reader.raw import read_columns
from polylearn.datasets.reader.source import File, ReadError
from polylearn.datasets.table import Table

# A spreadsheet's day counts from 1954 to 2063, and numbers like 20240301.
DATE_RANGES = (20_000, 60_000), (19e6, 21e6)


def read_table(
    path: File,
    target: str | int,
    features: str | int | Sequence[str | int] | None = None,
    *,
    groups: str | int | None = None,
    quiet: bool = False,
    **reading: Any,
) -> Table:
    """Read a target and its features from a CSV, TSV, space-aligned or Excel file.

    ``path`` is a file's path, its bytes, or a binary file object. Columns go by name, or by
    position from 0. With no ``features``, every other column of numbers is one, except row
    labels. Incomplete rows are dropped, and whatever was left out is printed unless ``quiet``.
    ``groups`` is a column of labels, text or numbers, that says which rows belong together.

    The other arguments are needed only when a message asks for one:

    - ``decimal``: the decimal mark, where 1,200 could be read in two ways.
    - ``separator``: the character between values; ``" "`` is any run of spaces.
    - ``encoding``: the text's encoding, such as ``"cp1250"``.
    - ``sheet``: a workbook's sheet, by name or position.
    - ``header``: the line with the names, counted from 1, or ``False`` for none.
    - ``missing``: further ways in which the file says "no value", such as ``[-999, "lost"]``.
    - ``skip_lines``: lines to ignore, counted from 1.
    - ``totals``: whether to ``"skip"`` or ``"keep"`` rows that may sum up other rows.
    """
    source = read_columns(path, target, as_text=False, **reading).source
    if len(source.columns) == 1 or not any(column.has_number.any() for column in source.columns):
        raise ReadError(
            f"The file has only one column, or no rows of numbers: {source.columns[0].place(0)} "
            f"reads {[column.read_cells()[0] for column in source.columns[:12]]}.",
            "If the line was cut in the wrong places, pass separator=';' or whichever it uses.",
            "separator",
        )
    goal, group = source[target], None if groups is None else source[groups]
    y = goal.checked_numbers()
    if group is goal:
        raise ValueError(f"{goal.name!r} is the target, so it cannot also name the groups.")
    roles = {goal: "the target"} | ({group: "the group column"} if group else {})
    if features is None:
        inputs, left_out = _usable_features(source, roles, goal.has_number)
    else:
        inputs, left_out = _named_features(source, roles, features), {}
    left_out |= source.left_out
    if not inputs:
        raise nothing_left(goal.name, left_out, " Study can also use text, dates and labels.")

    complete = goal.has_number & np.logical_not(source.is_short)
    for column in inputs:
        complete &= ~np.isnan(column.checked_numbers())
    if group:
        complete &= group.labels.astype(bool)
    if not complete.any():
        problem = "No row has a value in every column chosen."
        raise ReadError(problem, "Name fewer features.", "features")
    X = np.empty((np.count_nonzero(complete), len(inputs)), order="F")
    for i, column in enumerate(inputs):  # a column at a time, so that no second copy is held
        X[:, i] = column.numbers[complete]
    table = Table(
        X,
        y[complete],
        feature_names=[column.name for column in inputs],
        target_name=goal.name,
        dropped_rows=np.asarray(source.lines)[~complete].tolist(),
        left_out=left_out,
        units={column.name: unit for column in [*inputs, goal] for unit in column.units},
        groups=group.labels[complete] if group else None,
    )
    if not quiet:
        _report(table, source.skipped)
    return table


def nothing_left(target: str, left_out: Mapping[str, str], more: str = "") -> ValueError:
    if not left_out:
        return ValueError(f"There is no column but {target!r} to predict it from.")
    problem = f"No column is left to predict {target!r} from: {with_reasons(left_out)}."
    return ReadError(problem, f"To use one all the same, name it in `features`.{more}", "features")


def _named_features(source: Source, roles: Mapping[Column, str], keys: object) -> list[Column]:
    """These columns, none of which may have one of the other ``roles``."""
    columns = [source[key] for key in several(keys)]
    if not columns:
        raise ValueError("features is empty. Name a column, or leave it out to use them all.")
    for taken, role in roles.items():
        if taken in columns:
            raise ValueError(f"{taken.name!r} is {role}, so it cannot also be a feature.")
    if len(set(columns)) < len(columns):
        raise ValueError(f"features lists {max(columns, key=columns.count).name!r} twice.")
    return columns


def _usable_features(
    source: Source, roles: Mapping[Column, str], rows: Flags
) -> tuple[list[Column], dict[str, str]]:
    """The columns that can be features in these rows, and why each of the others cannot."""
    others = [column for column in source.columns if column not in roles and not column.is_blank]
    reasons = {column: why for column in others if (why := _why_not(column, source, rows))}
    for column in [column for column in others if column not in reasons]:
        values = column.numbers[rows & column.has_number]
        is_first = source.has_names and column is source.columns[0]
        if why_a_label(column.name, values, is_first, is_alone=len(others) - len(reasons) == 1):
            reasons[column] = "row labels"
    usable = [column for column in others if column not in reasons]
    return usable, {column.name: reasons[column] for column in others if column in reasons}


def _why_not(column: Column, source: Source, rows: Flags) -> str | None:
    values = column.numbers[rows & column.has_number]
    if not len(values) and not column.words[rows].any():
        return "empty"
    if source.has_names and not column.has_name:
        return "row labels" if column is source.columns[0] else "no name"
    if is_an_identifier(column.name):  # even if it repeats, as a shop's does, it is no amount
        return "row labels"
    if not column.is_mostly_numbers(rows):
        return "not numbers"
    if 2 * len(values) < np.count_nonzero(rows):
        return "mostly empty"
    if column.is_mixed(rows):
        return "mixed units" if len(column.units) > 1 else "not numbers"
    if column.has_units and ":" in column.text:  # 10:30 may well be a time of day
        return "times"
    is_dated = {*DATE, "day"}.intersection(words(column.name))
    is_in_range = any(low < values.min() and values.max() < high for low, high in DATE_RANGES)
    return "dates" if is_dated and is_in_range else None


def _report(table: Table, skipped: Mapping[int, str]) -> None:
    """Print a line for each kind of omission, and nothing for a clean file."""
    notes = []
    if lines := table.dropped_rows:
        notes.append(f"Dropped {counted(len(lines), 'incomplete row')}: {on_lines(lines)}.")
    notes += on_skipped(skipped)
    if table.left_out:
        notes.append(f"Left out {with_reasons(table.left_out)}.")
    if table.dropped_rows or {"not numbers", "dates", "mostly empty"} & {*table.left_out.values()}:
        notes.append("polylearn.Study(file, target) can use text, dates and incomplete rows.")
    if percent := [name for name, unit in table.units.items() if unit == "%"]:
        notes.append(f"Read {listed(percent)} in percent, so 12% is 12.")
    for note in notes:
        print(fill(note, 88, subsequent_indent="  "))


def on_skipped(skipped: Mapping[int, str], most: int = 20) -> list[str]:
    """A sentence for each kind of line that was not data."""
    kinds: dict[str, list[int]] = {}
    for line, kind in sorted(skipped.items()):
        kinds.setdefault(kind, []).append(line)
    return [f"Skipped {on_lines(lines, most)}: {kind}." for kind, lines in kinds.items()]
