"""Find the rows that sum up other rows. A label alone is not proof: Max may be a person."""

import re
from collections import defaultdict
from collections.abc import Callable
from math import isclose
from typing import Any

import numpy as np

from polylearn._support.arrays import Flags, Indices
from polylearn.datasets.reader.columns import Column
from polylearn.datasets.reader.error import ReadError
from polylearn.datasets.reader.foot import suspect_rows
from polylearn.datasets.reader.spelling import shape_of

_TOTAL = (
    r"(?:grand |sub-?)?total(?:s|e|es|t)?|sum|summe|gesamt|somme|summa|suma|totaal|razem|celkem"
    r"|итого|合计|合計"
)
_STATISTICS: dict[str, Callable[..., Any]] = {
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


def find_totals(columns: list[Column], data: Flags, lines: Indices, skip: bool) -> list[int]:
    """The rows that are totals. Doubtful ones count if ``skip``, and are otherwise an error."""
    numeric = [column for column in columns if column.is_numeric(data)]
    labelled = _labelled_rows(columns, data)
    plain = data.copy()
    plain[[row for rows in labelled.values() for row in rows]] = False
    last_plain = np.flatnonzero(plain).max(initial=-1)
    breaks = np.flatnonzero(data & ~plain)
    totals, doubtful = [], []
    for (position, label), rows in labelled.items():
        statistic = next(f for name, f in _STATISTICS.items() if re.fullmatch(name, label))
        is_at_foot = rows[0] > last_plain >= 0
        is_total = bool(re.fullmatch(_TOTAL, label))

        def adds_up(row: int, statistic: Callable[..., Any] = statistic) -> bool:
            """Whether the row sums up the group just above it, or the whole table."""
            before = np.searchsorted(breaks, row)
            group = slice(breaks[before - 1] + 1 if before else 0, row)
            return any(
                _agrees(numeric, plain, part, row, statistic) for part in (group, slice(None))
            )

        is_misplaced = any(column is columns[position] for column in numeric)
        # One SD in the midst of a table is South Dakota, whatever its numbers happen to be.
        is_plausible = is_at_foot or len(rows) > 1 or statistic in (np.sum, np.mean)
        if is_misplaced or (is_total and is_at_foot) or (is_plausible and all(map(adds_up, rows))):
            totals += rows
        elif is_total or (is_at_foot and len(rows) == 1):
            doubtful += [(row, f"is labelled {label!r}") for row in rows]
    doubtful += suspect_rows(
        columns, numeric, np.flatnonzero(plain), lines, max(totals, default=-1)
    )
    if doubtful and not skip:
        row, why = doubtful[0]
        raise ReadError(
            f"Line {lines[row]} {why}, so it may be a summary of other rows.",
            "Pass totals='skip' to leave such rows out, or totals='keep' if they are data.",
            "totals",
            ["skip", "keep"],
        )
    return sorted({*totals, *(row for row, _ in doubtful)})


def _labelled_rows(columns: list[Column], data: Flags) -> dict[tuple[int, str], list[int]]:
    """The rows that carry a label such as Total or Mean, by its column and its wording."""
    labelled = defaultdict(list)
    # A label stands to the left of the figures, or else in the last column.
    for position in {0, 1, 2, len(columns) - 1} & set(range(len(columns))):
        candidates = columns[position].words & data
        text = columns[position].text.lower() if candidates.any() else ""
        # Names such as sample 1 to sample 999 are searched as three.
        if _LABEL.search("\n".join(set(shape_of(text).split("\n")))):
            for row, cell in enumerate(text.split("\n")):
                if candidates[row] and (match := _LABEL.match(cell)):
                    labelled[position, match[1]].append(row)
    return labelled


def _agrees(
    numeric: list[Column], plain: Flags, part: slice, row: int, statistic: Callable[..., Any]
) -> bool:
    """Whether most of a row's numbers are, but for rounding, a statistic of ``part``."""
    verdicts = []
    for column in numeric:
        values = column.values[part][plain[part]]
        values = values[~np.isnan(values)]
        if abs(column.values[row]) > 0:  # a zero agrees too easily to count
            exact = statistic(values) if len(values) > 1 else np.nan
            roundings = [exact, *(np.round(exact, digits) for digits in range(4))]
            verdicts.append(any(isclose(column.values[row], r, rel_tol=1e-4) for r in roundings))
    return 2 * sum(verdicts) > len(verdicts)
