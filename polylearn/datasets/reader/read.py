"""From a file to a table."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from polylearn._support.printing import with_reasons
from polylearn.datasets.reader.choice import check_numbers, named_features, usable_features
from polylearn.datasets.reader.error import ReadError
from polylearn.datasets.reader.raw import read_columns
from polylearn.datasets.reader.report import report
from polylearn.datasets.reader.source import Source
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
    raw = read_columns(
        path,
        target,
        decimal=decimal,
        separator=separator,
        encoding=encoding,
        sheet=sheet,
        header=header,
        missing=missing,
        skip_lines=skip_lines,
        totals=totals,
    )
    columns, names, data, lines = raw.columns, raw.names, raw.data, raw.grid.lines
    if not any(column.numbers.any() for column in columns):
        raise ReadError(
            f"The file has no rows of numbers. Line {lines[0]} reads "
            f"{[column.cells([0])[0] for column in columns[:12]]}.",
            "If the line was cut in the wrong places, pass separator=';' or whichever it uses.",
            "separator",
        )
    y = raw.position(target)
    check_numbers(columns[y], names[y], data, lines)
    roles = {y: "the target"}
    if groups is not None:
        group = raw.position(groups)
        if group == y:
            raise ValueError(f"{names[y]!r} is the target, so it cannot also name the groups.")
        roles[group] = "the group column"
    if features is None:
        xs, reasons = usable_features(roles, columns, data & columns[y].numbers, raw.has_header)
    else:
        xs, reasons = named_features(features, roles, columns), {}
    left_out = {names[position]: why for position, why in reasons.items()}
    left_out |= dict.fromkeys(raw.side_notes, "a note beside the table")
    if not xs:
        raise _nothing_to_predict_from(names[y], left_out)
    for x in xs:
        check_numbers(columns[x], names[x], data, lines)

    complete = data & np.logical_and.reduce([columns[p].numbers for p in [*xs, y]])
    complete[data] &= ~raw.is_short
    if groups is not None:
        labels = raw.labels(group)
        complete[data] &= labels.astype(bool)
    if not complete.any():
        problem = "No row has a value in every column chosen."
        raise ReadError(problem, "Name fewer features.", "features")
    X = np.empty((np.count_nonzero(complete), len(xs)), order="F")
    for i, x in enumerate(xs):  # a column at a time, so that no second copy is held
        X[:, i] = columns[x].values[complete]
    table = Table(
        X,
        columns[y].values[complete],
        feature_names=[names[x] for x in xs],
        target_name=names[y],
        dropped_rows=lines[data & ~complete].tolist(),
        left_out=left_out,
        units={names[p]: symbol for p in [*xs, y] for symbol in columns[p].symbols},
        groups=None if groups is None else labels[complete[data]],
    )
    if not quiet:
        report(table, raw.skipped)
    return table


def _nothing_to_predict_from(target: str, left_out: dict[str, str]) -> ReadError:
    if left_out:
        return ReadError(
            f"No column is left to predict {target!r} from: {with_reasons(left_out)}.",
            "Name one in features, or give the file to polylearn.Study, which can use text.",
            "features",
        )
    return ReadError(
        f"{target!r} is the only column, so there is nothing to predict it from.",
        "If the file has more, pass separator=';' or whichever it uses.",
        "separator",
    )
