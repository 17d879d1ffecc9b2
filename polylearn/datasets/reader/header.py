"""Find the row that names the columns, and the line where the data starts."""

import re
from collections import Counter
from itertools import accumulate, compress, count, pairwise
from random import Random
from typing import NamedTuple

from polylearn._support.tables import tidy
from polylearn.datasets.reader.grid import COMMENT_MARKS, Row
from polylearn.datasets.reader.source import ReadError
from polylearn.datasets.reader.spelling import STORED, is_number, is_word, shape_of

# A big table is judged by this many rows, and this many columns at either side.
ROWS_SAMPLED, OUTER_COLUMNS = 60, 30

_UNIT = re.compile(
    r"|-+|[(\[].*[)\]]|\S*[%°µμ²³/$€£]\S*|[kcmnMG]?(?:m|g|s|l|L|N|Pa|J|W|V|A|K|Hz|mol|Ω)\d?"
    r"|h|min|sec|years?|days?|kWh|bar|psi|ppm|rpm|mph|lbs?|ft|in|deg ?[CF]?|USD|EUR|units?"
)
_RULE = re.compile(r"[-=_:+ ]*")  # drawn under the names, as in Markdown, or "no unit"


class Header(NamedTuple):
    names: list[str]  # blank where a column has none
    start: int  # the first line that may be data
    subheadings: list[int]  # the lines of text between the names and the data


def find_header(
    top: list[Row], separator: str | None, line: int | bool | None, target: object, as_text: bool
) -> Header:
    """The header among a file's first rows. ``line`` is the user's word on where it is."""
    rows = [row for row in top if "".join(row.cells).strip()]
    if not rows:
        raise ReadError("The file is empty.")
    body = [row for row in rows if not row.is_comment and any(map(is_number, row.cells))]
    if as_text or not body:
        return _header_of_text(rows, line)
    width = Counter(len(row.cells) for row in reversed(body)).most_common(1)[0][0]
    numeric = _numeric_positions([row for row in body if len(row.cells) == width], width)
    # Details such as "Range,0,100" look like data, but stand above the target's name.
    named = (r for r in rows if len(r.cells) == width and has_name(r, target) and not r.is_comment)
    floor = next((row.line for row in named), 0)
    first = next((row for row in body if row.line >= floor and _is_data(row, numeric)), body[0])
    above = [row for row in rows if row.line < first.line]
    while len(above) > 1 and _is_full(above[-2], width) and _is_labelled(above[-1], body, numeric):
        first = above.pop()  # it is data, with words where its numbers should be
    above[1:] = [_with_groups(upper, row) for upper, row in pairwise(above)]
    if line is None:
        names = _names_row(above, numeric, width, target)
        if names is None or names.is_comment:
            names = _numbers_as_names(first, body, target) or names
    else:
        names = _row_on(line, above + rows)
    if names is None:
        start = next(row.line for row in body if row is first or _is_full(row, width))
        return Header([""] * width, start, [])
    below = [row for row in rows if row.line > names.line]
    starts = (row.line for row in below if row is first or not _is_subheading(row, numeric))
    start = next(starts, rows[-1].line + 1)
    cells = [tidy(cell.replace(STORED, "")) for cell in _uncommented(names, width)]
    if separator == " " and len(cells) > width:
        raise ReadError(
            f"Line {names.line} has {len(cells)} names for {width} columns: {cells[:12]}. Put "
            "double quotes around each name that has a space in it, or save the file as CSV."
        )
    data = [row for row in body if row.line >= start]
    if len(cells) == width - 1 and _starts_with_labels(data, separator):
        cells.insert(0, "")
    subheadings = [row.line for row in below if row.line < start and any(map(is_word, row.cells))]
    return Header(cells, start, subheadings)


def side_notes(rows: list[Row], target: object) -> list[int]:
    """The columns of any notes that stand to the right of the table, past an empty column."""
    filled = Counter(p for row in rows for p, cell in enumerate(row.cells) if cell.strip())
    last = max((p for p in filled if 2 * filled[p] >= max(filled.values())), default=0)
    empty = next(p for p in count(last) if p not in filled)
    if any(has_name(row._replace(cells=row.cells[empty:]), target) for row in rows):
        return []
    return sorted(p for p in filled if p > empty)


def _header_of_text(rows: list[Row], line: int | bool | None) -> Header:
    """With no numbers to go by, the names are the first row that is as full as most."""
    sizes = [sum(bool(cell.strip()) for cell in row.cells) for row in rows]
    usual = Counter(sizes).most_common(1)[0][0]
    # A first column of row labels may have no name.
    named = (size + (size > 1 and not row.cells[0]) for row, size in zip(rows, sizes, strict=True))
    first = next(compress(rows, (size >= usual for size in named)))
    names = first if line is None else _row_on(line, rows)
    if names is None:
        return Header([""] * max(len(row.cells) for row in rows), first.line, [])
    start = next((row.line for row in rows if row.line > names.line), rows[-1].line + 1)
    return Header([tidy(cell.replace(STORED, "")) for cell in names.cells], start, [])


def _with_groups(upper: Row, row: Row) -> Row:
    """Names that repeat in blocks side by side, each joined to the heading over its block."""
    headings = [cell.strip() for cell in upper.cells] + [""] * len(row.cells)
    groups: accumulate[str] = accumulate(headings, lambda left, heading: heading or left)
    pairs = list(zip(groups, map(str.strip, row.cells), strict=False))
    named = [pair for pair in pairs if pair[1]]
    sizes = Counter(group for group, _ in named if group)
    tells_apart = len({name for _, name in named}) < len(named) == len(set(named))
    if not tells_apart or min(sizes.values()) < 2:
        return row
    return row._replace(cells=[name and f"{group} {name}" for group, name in pairs])


def has_name(row: Row, name: object) -> bool:
    names = (tidy(cell.replace(STORED, "")).casefold() for cell in row.cells)
    return isinstance(name, str) and tidy(name).casefold() in names


def _numeric_positions(rows: list[Row], width: int) -> list[int]:
    """The columns that have a number in most rows or, failing that, in some."""
    positions = [p for p in range(width) if min(p, width - 1 - p) < OUTER_COLUMNS]
    sample = Random(0).sample(rows, min(len(rows), ROWS_SAMPLED))
    counts = {p: sum(is_number(row.cells[p]) for row in sample) for p in positions}
    return [p for p in positions if 2 * counts[p] > max(counts.values())]


def _under(row: Row, positions: list[int]) -> list[str]:
    return [row.cells[p] if p < len(row.cells) else "" for p in positions]


def _is_data(row: Row, numeric: list[int]) -> bool:
    cells = _under(row, numeric)
    return 2 * sum(map(is_number, cells)) > len(cells) and not any(map(is_word, cells))


def _is_labelled(row: Row, body: list[Row], numeric: list[int]) -> bool:
    """Whether a row has a label or a date like one that stands in the same column of the data."""
    labels = [p for p, cell in enumerate(row.cells[:OUTER_COLUMNS]) if is_word(cell)]
    others = [p for p in labels if p not in numeric]
    shapes = set(enumerate(map(shape_of, _under(row, others))))
    return any(shapes.intersection(enumerate(map(shape_of, _under(r, others)))) for r in body)


def _has_reading(row: Row, numeric: list[int]) -> bool:
    """Whether a row has a number, or a bound such as <0.1, where the numbers stand."""
    return any(is_number(cell.lstrip(" <>≤≥")) for cell in _under(row, numeric))


def _is_full(row: Row, width: int) -> bool:
    return len(row.cells) == width and sum(bool(c.strip()) for c in row.cells) * 2 > width


def _is_subheading(row: Row, numeric: list[int]) -> bool:
    """Whether a row just under the names is units, a description or a ruled line."""
    cells = _under(row, numeric)
    if _has_reading(row, numeric):
        return False
    has_text = any(is_word(cell) or cell.strip() in ("%", "$", "€", "£", "°") for cell in cells)
    return has_text or all(map(_RULE.fullmatch, row.cells))


def _names_row(above: list[Row], numeric: list[int], width: int, target: object) -> Row | None:
    """Of the titles, names and units above the data, the row of names."""

    def size(row: Row) -> int:
        return len({cell.strip() for cell in _uncommented(row, width)} - {""})

    def is_units(row: Row) -> bool:
        return all(_UNIT.fullmatch(cell.strip()) for cell in _under(row, numeric))

    wordy = [row for row in above if any(map(is_word, _under(row, numeric)))]
    # One cell is a title, unless there is only one column to name beside the row labels.
    wordy = [row for row in wordy if size(row) > 1 or width == 1 + (not row.cells[0])]
    if named := [row for row in wordy if has_name(row, target) and 2 * size(row) > len(numeric)]:
        return max(reversed(named), key=size)
    fitting = [row for row in wordy if not row.is_comment]
    fitting = fitting or [row for row in wordy[-1:] if len(_uncommented(row, width)) == width]
    if len(fitting) > 1 and is_units(fitting[-1]) and fitting[-2].line + 1 == fitting[-1].line:
        fitting.pop()
    fitting = [row for row in fitting if not _has_reading(row, numeric)] or fitting
    names = max(reversed(fitting), key=size, default=None)
    # With no name to look for, this may be a first row of data that has a slip in it.
    is_unsure = names in above[-1:] and isinstance(target, int)
    if names and is_unsure and any(map(is_number, _under(names, numeric))):
        raise _names_or_data(names)
    return names


def _uncommented(row: Row, width: int) -> list[str]:
    """A row's cells without the # or % that NumPy, gnuplot and MATLAB put before a header."""
    first, *rest = row.cells
    if first.strip() in COMMENT_MARKS:
        return rest if len(rest) == width else row.cells
    return [first.removeprefix("#"), *rest]


def _row_on(line: int, rows: list[Row]) -> Row | None:
    if line is False:
        return None
    if found := [row for row in rows if row.line == line or line is True]:
        return found[0]
    raise ReadError(
        f"Line {line!r} has no names on it. Lines count from 1, as in an editor.",
        "header=False says that there are no names.",
        "header",
    )


def _numbers_as_names(row: Row, body: list[Row], target: object) -> Row | None:
    """The first row, if it is names such as 0, 1, 2 or 1990, 2000 and the target is among them."""

    def whole_numbers(row: Row) -> list[int]:
        return [int(cell) for cell in row.cells if cell.strip().isdecimal()]

    names = whole_numbers(row)
    steps = {after - before for before, after in pairwise(names[:OUTER_COLUMNS])}
    is_years = all(1900 <= name <= 2100 for name in names)
    is_even = len(steps) == 1 or (is_years and len(names) > 4)  # a year may be left out
    is_series = is_even and min(steps) > 0 and len(names) == sum(map(is_number, row.cells))
    stands_out = all(len(whole_numbers(other)) < len(names) for other in body if other is not row)
    is_likely = is_series and (len(names) > 2 or stands_out or is_years)
    if is_likely != has_name(row, target):
        raise _names_or_data(row)
    return row if is_likely else None


def _names_or_data(row: Row) -> ReadError:
    return ReadError(
        f"Line {row.line} reads {row}, which could be the names of the columns or a row of data.",
        f"Pass header={row.line} if they are names, or header=False if not.",
        "header",
        [row.line, False],
    )


def _starts_with_labels(data: list[Row], separator: str | None) -> bool:
    """Whether rows that are longer than the header owe it to row labels, as R writes them."""
    labels = [row.cells[0].strip() for row in data]
    columns = zip(*(row.cells for row in data), strict=False)
    if len(set(labels)) < len(labels) or not all("".join(cells).strip() for cells in columns):
        return False
    if all(row.is_quoted for row in data):
        return True
    if separator == "," and all(row.cells[-1].strip().isdecimal() for row in data):
        return False  # more likely decimal commas that lack their quotes
    counts = ([str(i + start) for i in range(len(data))] for start in (0, 1))
    return labels in counts or not any(map(is_number, labels))
