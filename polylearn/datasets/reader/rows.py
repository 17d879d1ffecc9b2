"""Tell the rows of data from blank rows, comments, notes, repeated headers and summaries."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from math import isclose
from typing import SupportsFloat

import numpy as np

from polylearn._support.arrays import Flags, Indices, Vector
from polylearn.datasets.reader.column import Column
from polylearn.datasets.reader.grid import Row, too_long
from polylearn.datasets.reader.source import ReadError
from polylearn.datasets.reader.spelling import is_word, shape_of

FOOT_ROWS = 10  # the most that a closing summary is taken to fill
FEWEST_ABOVE = 3  # with fewer rows above it, a row is their sum too often by chance
MOST_CHECKED = 30  # columns, which are enough to tell an unlabelled summary by
CLOSE = 1e-4  # a summary is seldom written to more than five digits

_TOTAL = (
    r"(?:grand |sub-?)?total(?:s|e|es|t)?|sum|summe|gesamt|somme|summa|suma|totaal|razem|celkem"
    r"|итого|合计|合計"
)
Statistic = Callable[[Vector], SupportsFloat]
_STATISTICS: dict[str, Statistic] = {
    rf"(?:.* )?(?:{_TOTAL})(?: .*\w\)?)?|all|overall": np.sum,
    r"(?:overall )?(?:mean|average|avg|mittelwert|moyenne|m[eé]dia|promedio)s?"
    r"|durchschnitt|gemiddelde|średnia|среднее|平均": np.mean,
    r"median": np.median,
    r"sd|st\.?d\.?(?: ?dev)?|(?:standard|std\.?) deviation|standardabweichung|[eé]cart.type"
    r"|desvio.padrão|desviación estándar": lambda values: np.std(values, ddof=1),
    r"sem|(?:standard|std\.?) error": lambda values: np.std(values, ddof=1) / len(values) ** 0.5,
    r"var|variance": lambda values: np.var(values, ddof=1),
    r"min|minimum": np.min,
    r"max|maximum": np.max,
    r"n|count|rows": len,
}
_LABEL = re.compile(rf"^[ *(]*+({'|'.join(_STATISTICS)})[ :.*=)]*$", re.MULTILINE)


def find_data(
    columns: list[Column], lines: Indices, lengths: Indices, above: list[Row]
) -> tuple[Flags, dict[int, str]]:
    """Which rows are data and, by line number, what the others were, unless blank."""
    has_number = np.logical_or.reduce([column.has_number for column in columns])
    numeric = [column for column in columns if column.is_mostly_numbers(has_number)]
    has_number = np.logical_or.reduce([column.has_number for column in numeric or columns])
    has_word = np.logical_or.reduce([column.words for column in numeric or columns])
    odd = np.flatnonzero(~has_number | has_word | columns[0].holding("#"))
    data, skipped = np.ones(len(lines), dtype=bool), {}
    headings = {_filled(row.cells) for row in above}
    last = np.flatnonzero(has_number).max(initial=0)
    details = _start_of_details(columns, lines, has_number & ~has_word)
    for index, *cells in zip(odd, *(column.cells(odd) for column in columns), strict=True):
        row, filled = Row(int(lines[index]), cells), _filled(cells)
        is_lone = len(filled) == 1 and (lengths[index] < len(columns) or has_word[index])
        # Among labels, a full row that follows on is data: after the 10 of clubs comes the J.
        follows_on = len(filled) == len(columns) > len(numeric) and index < details
        is_below = has_word[index] and index > last and not follows_on
        is_ruled = is_lone and not any(map(str.isalnum, filled[0]))
        is_remark = not has_number[index] and (is_lone or is_below)
        if row.is_comment and has_number[index]:
            skipped[row.line] = "a comment"
        elif not filled or row.is_comment or is_ruled:
            data[index] = False
        elif filled in headings:
            skipped[row.line] = "a repeat of the header"
        elif (is_remark and any(map(is_word, filled))) or (index >= details and is_word(cells[0])):
            skipped[row.line] = "a note"
        data[index] &= row.line not in skipped
    return data, skipped


def filled_rows(columns: list[Column], lines: Indices, lengths: Indices) -> Flags:
    """With no numbers to tell the data by, it is every row that is not blank."""
    cells = np.column_stack([column.read_cells() for column in columns])
    for row in np.flatnonzero(lengths > len(columns)):
        raise too_long(Row(int(lines[row]), list(cells[row])), lengths[row], len(columns))
    return np.asarray(cells.astype(bool).any(axis=1))


def _start_of_details(columns: list[Column], lines: Indices, is_clean: Flags) -> int:
    """The row from which lines such as "Slit,2" are settings: past the data and a blank line."""
    last = int(np.flatnonzero(is_clean).max(initial=0))
    is_filled = np.logical_or.reduce([(c.has_number | c.words)[last:] for c in columns])
    gaps = np.flatnonzero((np.diff(lines[last:]) > 1) | ~is_filled[1:])
    return last + 1 + int(gaps[0]) if len(gaps) else len(lines)


def _filled(cells: list[str]) -> tuple[str, ...]:
    return tuple(cell.strip().casefold() for cell in cells if cell.strip())


def find_totals(columns: list[Column], data: Flags, lines: Indices, skip: bool) -> list[int]:
    """The rows that are totals. Doubtful ones count if ``skip``, and are otherwise an error."""
    numeric = [column for column in columns if column.is_mostly_numbers(data)]
    labelled = _labelled_rows(columns, data)  # which is no proof: Max may be a person
    plain = data.copy()
    plain[[row for rows in labelled.values() for row in rows]] = False
    rows_of_data, breaks = np.flatnonzero(plain), np.flatnonzero(data & ~plain)
    totals, doubtful = [], []

    def adds_up(row: int, statistic: Statistic) -> bool:
        """Whether the row sums up the group just above it, or the whole table."""
        before = np.searchsorted(breaks, row)
        group = np.arange(breaks[before - 1] + 1 if before else 0, row)
        parts = group[plain[group]], rows_of_data
        return any(_most(_agreeing(numeric, part, row, statistic, range(4))) for part in parts)

    for (column, label), rows in labelled.items():
        statistic = next(f for name, f in _STATISTICS.items() if re.fullmatch(name, label))
        is_at_foot = len(rows_of_data) > 0 and rows[0] > rows_of_data[-1]
        is_total = bool(re.fullmatch(_TOTAL, label))
        # One SD in the midst of a table is South Dakota, whatever its numbers happen to be.
        is_plausible = is_at_foot or len(rows) > 1 or statistic in (np.sum, np.mean)
        is_sure = column in numeric or (is_total and is_at_foot)
        if is_sure or (is_plausible and all(adds_up(row, statistic) for row in rows)):
            totals += rows
        elif is_total or (is_at_foot and len(rows) == 1):
            doubtful += [(row, f"is labelled {label!r}") for row in rows]
    doubtful += _unlabelled(columns, numeric, rows_of_data, lines, max(totals, default=-1))
    if doubtful and not skip:
        row, why = doubtful[0]
        raise ReadError(
            f"Line {lines[row]} {why}, so it may be a summary of other rows.",
            "Pass totals='skip' to leave such rows out, or totals='keep' if they are data.",
            "totals",
            ["skip", "keep"],
        )
    return sorted({*totals, *(row for row, _ in doubtful)})


def _labelled_rows(columns: list[Column], data: Flags) -> dict[tuple[Column, str], list[int]]:
    """The rows that carry a label such as Total or Mean, by its column and its wording."""
    labelled = defaultdict(list)
    # A label stands to the left of the figures, or else in the last column.
    for column in [*columns[:3], *columns[3:][-1:]]:
        candidates = column.words & data
        text = column.text.lower() if candidates.any() else ""
        # Names such as sample 1 to sample 999 are searched as three.
        if _LABEL.search("\n".join(set(shape_of(text).split("\n")))):
            for row, cell in enumerate(text.split("\n")):
                if candidates[row] and (match := _LABEL.match(cell)):
                    labelled[column, match[1]].append(row)
    return labelled


def _unlabelled(
    columns: list[Column], numeric: list[Column], rows: Indices, lines: Indices, start: int
) -> Iterator[tuple[int, str]]:
    """The last rows that look like a summary, and why. ``start`` is the last labelled one."""
    foot = rows[FEWEST_ABOVE - 1 :][-FOOT_ROWS - 1 :]  # and the row before it
    filled = np.column_stack([~np.isnan(c.numbers[foot]) | c.words[foot] for c in columns])
    follows_gap = (np.diff(lines[foot]) > 1) | (filled[:-1] & ~filled[1:]).any(axis=1)
    for row, is_apart in zip(foot[1:].tolist(), follows_gap, strict=True):
        if foot[0] <= start < row:  # what follows a total or a mean is an SD, a CV or the like
            if np.isfinite([column.numbers[row] for column in numeric]).sum() > 1:
                yield row, f"stands below a summary on line {lines[start]}"
            continue
        # Zeros, and columns that never change, agree too easily to count.
        telling = [c for c in numeric if c.numbers[row] not in (0, c.numbers[rows[0]])]
        agreeing = partial(_agreeing, telling[:MOST_CHECKED], rows[: rows.searchsorted(row)], row)
        has_words = any(column.words[row] for column in columns)
        is_sum = (is_apart or has_words or row == foot[-1]) and _most(agreeing(np.sum), least=2)
        # The centre point of an experiment is a mean too, but not in every column, nor set apart.
        is_mean = is_apart and _most(agreeing(np.mean, digits=[2]), least=2)
        is_mean = is_mean or (has_words and all(agreeing(np.mean)) and _most(agreeing(np.mean), 2))
        if is_sum or is_mean:
            start = row
            yield row, f"holds the {'sums' if is_sum else 'means'} of the rows above it"


def _agreeing(
    numeric: list[Column], part: Indices, row: int, statistic: Statistic, digits: Sequence[int] = ()
) -> Iterator[bool]:
    """Whether each of a row's numbers is a statistic of ``part``, exact or to these ``digits``."""
    for column in numeric:
        if abs(figure := column.numbers[row]) > 0:  # a zero agrees too easily to count
            values = column.numbers.take(part)
            values = values[~np.isnan(values)]
            exact = float(statistic(values)) if len(values) > 1 else np.nan
            roundings = [exact, *(round(exact, places) for places in digits)]
            yield any(isclose(figure, rounded, rel_tol=CLOSE) for rounded in roundings)


def _most(verdicts: Iterable[bool], least: int = 1) -> bool:
    counts = Counter(verdicts)
    return counts[True] >= least and counts[True] > counts[False]
