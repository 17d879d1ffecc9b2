"""From a file to a table."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Literal

import numpy as np

from polylearn.datasets.reader.choice import (
    check_numbers,
    named_features,
    position_of,
    shown_names,
    usable_features,
)
from polylearn.datasets.reader.columns import read_columns
from polylearn.datasets.reader.grid import gather
from polylearn.datasets.reader.header import find_header
from polylearn.datasets.reader.report import report, with_reasons
from polylearn.datasets.reader.rows import find_data
from polylearn.datasets.reader.source import Source, read_bytes
from polylearn.datasets.reader.text import TextFile
from polylearn.datasets.reader.totals import find_totals
from polylearn.datasets.reader.workbook import Sheet, is_workbook, open_sheet
from polylearn.datasets.table import Table


def read_table(
    path: Source,
    target: str | int,
    features: str | int | Sequence[str | int] | None = None,
    *,
    groups: str | int | None = None,
    decimal: Literal[".", ","] | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    header: int | bool | None = None,
    missing: Sequence[str | float] = (),
    skip_lines: Iterable[int] = (),
    totals: Literal["skip", "keep"] | None = None,
    quiet: bool = False,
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
    _check_option("decimal", decimal, [".", ","])
    _check_option("totals", totals, ["skip", "keep"])
    file = _open(path, target, separator, encoding, sheet, skip_lines)
    head = find_header(file.top, file.separator, header, target)
    grid = gather(file.blocks(head.start, len(head.names)), len(head.names))
    codes = {str(code).strip() for code in np.atleast_1d(np.array(missing, dtype=object))}
    columns = read_columns(grid, head.names, file.separator, decimal, codes)
    names, lines = shown_names(head.names), grid.lines

    data, skipped = find_data(grid, columns, head.above)
    skipped |= dict.fromkeys(head.subheadings, "units or descriptions")
    if totals != "keep":
        summaries = find_totals(columns, data, lines, skip=totals == "skip")
        data[summaries] = False
        skipped |= dict.fromkeys(lines[summaries].tolist(), "a summary of other rows")

    y = position_of(target, columns)
    check_numbers(columns[y], names[y], data, lines)
    roles = {y: "the target"}
    if groups is not None:
        group = position_of(groups, columns)
        if group == y:
            raise ValueError(f"{names[y]!r} is the target, so it cannot also name the groups.")
        roles[group] = "the group column"
    if features is None:
        xs, reasons = usable_features(roles, columns, data & columns[y].numbers, head.exists)
    else:
        xs, reasons = named_features(features, roles, columns), {}
    left_out = {names[position]: why for position, why in reasons.items()}
    if not xs:
        raise ValueError(_nothing_to_predict_from(names[y], left_out))
    for x in xs:
        check_numbers(columns[x], names[x], data, lines)

    complete = data & np.logical_and.reduce([columns[p].numbers for p in [*xs, y]])
    # In a row that stops before its last number, there is no telling which value is absent.
    complete &= grid.lengths > max(
        p for p, c in enumerate(columns) if p in (y, xs[0]) or 2 * c.numbers.sum() > data.sum()
    )
    if groups is not None:
        labels = columns[group].labels(codes)
        complete &= labels != ""
    if not complete.any():
        raise ValueError("No row has a value in every column chosen. Name fewer features.")
    X = np.empty((complete.sum(), len(xs)))
    for i, x in enumerate(xs):
        X[:, i] = columns[x].values[complete]
    table = Table(
        X,
        columns[y].values[complete],
        feature_names=[names[x] for x in xs],
        target_name=names[y],
        dropped_rows=lines[data & ~complete].tolist(),
        left_out=left_out,
        units={names[p]: symbol for p in [*xs, y] for symbol in columns[p].symbols},
        groups=None if groups is None else labels[complete],
    )
    if not quiet:
        report(table, skipped)
    return table


def list_columns(
    path: Source,
    *,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    header: int | bool | None = None,
    skip_lines: Iterable[int] = (),
) -> list[str]:
    """The names of a file's columns, in order, judged from its first rows alone."""
    file = _open(path, None, separator, encoding, sheet, skip_lines)
    return shown_names(find_header(file.top, file.separator, header, None).names)


def _open(
    path: Source,
    target: object,
    separator: str | None,
    encoding: str | None,
    sheet: str | int | None,
    skip_lines: Iterable[int],
) -> TextFile | Sheet:
    if separator is not None and (not isinstance(separator, str) or len(separator) != 1):
        raise ValueError(f"separator is one character, such as ';' or '\\t', not {separator!r}.")
    skip = set(skip_lines) if isinstance(skip_lines, Iterable) else {None}
    if not all(isinstance(line, Integral) and line > 0 for line in skip):
        raise ValueError(f"skip_lines lists lines from 1, such as [1, 2], not {skip_lines!r}.")
    content = read_bytes(path)
    if is_workbook(content):
        return open_sheet(content, sheet, target, skip)
    return TextFile(content, encoding, separator, skip)


def _check_option(name: str, value: object, choices: list[str]) -> None:
    if value is not None and value not in choices:
        raise ValueError(f"{name} is {' or '.join(map(repr, choices))}, not {value!r}.")


def _nothing_to_predict_from(target: str, left_out: dict[str, str]) -> str:
    if left_out:
        others = with_reasons(left_out)
        return f"No column is left to predict {target!r} from: {others}. Name one in features."
    return (
        f"{target!r} is the only column, so there is nothing to predict it from. If the file "
        "has more, pass separator=';' or whichever it uses."
    )
