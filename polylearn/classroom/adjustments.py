"""The instructor's own decisions, in adjustments.csv: appeals, penalties, and which file counts."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from polylearn.classroom.exports import Export
from polylearn.classroom.roster import by_spelling
from polylearn.classroom.tables import plain_id

NO_ROWS = re.compile(rb"([^\n\r]*reason[^\n\r]*)?[\s,;]*", re.IGNORECASE)
POINTS = re.compile(r"[-+]?(\d+|\d*\.\d+)")


class Adjustment(NamedTuple):
    """``points`` are added to what the work earns, or to the ``total`` given in its place.

    ``file`` picks one of several hand-ins.
    """

    points: float
    reason: str
    file: str
    total: float | None


def read_adjustments(path: Path, ids: Iterable[str]) -> dict[str, list[Adjustment]]:
    """Each student's, under their plain ID."""
    adjustments: dict[str, list[Adjustment]] = defaultdict(list)
    if not path.exists() or NO_ROWS.fullmatch(path.read_bytes()):
        return adjustments
    table, known = Export(path), by_spelling(ids)
    if not {"id", "points", "reason"} <= set(map(str.casefold, table.headings)):
        raise ValueError(f"{path.name} needs the headings id, points and reason: {table.listing}.")
    for line, row in table.rows:
        cells = {heading.casefold(): cell.strip() for heading, cell in row.items()}
        place, file, total = f"{path.name}, line {line}", cells.get("file", ""), cells.get("total")
        if plain_id(cells["id"]) not in known:
            raise ValueError(f"{place}: {cells['id']!r} is not on the roster.")
        points = _number(cells["points"] or ("0" if file or total else ""), place)
        given = _number(total, place) if total else None
        adjustment = Adjustment(points, cells["reason"], file, given)
        adjustments[known[plain_id(cells["id"])]].append(adjustment)
    return adjustments


def _number(cell: str, place: str) -> float:
    if not POINTS.fullmatch(plain := cell.replace(",", ".").replace("−", "-")):
        raise ValueError(f"{place}: {cell!r} is no number of points, such as 2 or -1.5.")
    return float(plain)
