"""Tell the reader of a file what did not make it into the table."""

from collections import defaultdict
from collections.abc import Mapping
from textwrap import fill

from polylearn._support.printing import counted, listed, on_lines, with_reasons
from polylearn.datasets.table import Table


def on_skipped(skipped: Mapping[int, str], most: int = 20) -> list[str]:
    """A sentence for each kind of line that was not data."""
    kinds = defaultdict(list)
    for line, kind in sorted(skipped.items()):
        kinds[kind].append(line)
    return [f"Skipped {on_lines(lines, most)}: {kind}." for kind, lines in kinds.items()]


def report(table: Table, skipped: dict[int, str]) -> None:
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
