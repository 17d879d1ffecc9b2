"""Tell the reader of a file what did not make it into the table."""

from collections import defaultdict
from collections.abc import Mapping
from textwrap import fill

from polylearn.datasets.table import Table, listed


def with_reasons(left_out: Mapping[str, str]) -> str:
    return listed([f"{name} ({why})" for name, why in left_out.items()])


def report(table: Table, skipped: dict[int, str]) -> None:
    """Print a line for each kind of omission, and nothing for a clean file."""

    def on(lines: list[int]) -> str:
        return f"{'lines' if len(lines) > 1 else 'line'} {listed(lines)}"

    notes = []
    if count := len(table.dropped_rows):
        rows = "rows" if count > 1 else "row"
        notes.append(f"Dropped {count:,} incomplete {rows}: {on(table.dropped_rows)}.")
    kinds = defaultdict(list)
    for line, kind in sorted(skipped.items()):
        kinds[kind].append(line)
    notes += [f"Skipped {on(lines)}: {kind}." for kind, lines in kinds.items()]
    if table.left_out:
        notes.append(f"Left out {with_reasons(table.left_out)}.")
    if table.dropped_rows or {"not numbers", "dates", "mostly empty"} & {*table.left_out.values()}:
        notes.append("polylearn.Study(file, target) can use text, dates and incomplete rows.")
    if percent := [name for name, unit in table.units.items() if unit == "%"]:
        notes.append(f"Read {listed(percent)} in percent, so 12% is 12.")
    for note in notes:
        print(fill(note, 88, subsequent_indent="  "))
