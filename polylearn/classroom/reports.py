"""What marking tells the instructor: the table of marks, and the class's summary."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from statistics import mean, median

from polylearn._saving.spreadsheets import csv_bytes, inert
from polylearn.classroom.marking import Marking
from polylearn.classroom.scheme import UNANSWERED, UNEXPLAINED, WEAK

LISTED = (
    "missing unrun broken oversized unknown mismatched disputed doubled incomplete late unadjusted"
)
ADVICE = {
    "disputed": "To pick, put the file's name in adjustments.csv, under id,points,reason,file.",
    "unadjusted": "They have points in adjustments.csv, and no marked work to add them to. Give "
    "their hand-in too, or a mark there under the heading total.",
}
LATE = {True: "yes", False: "no", None: ""}
IN_SUMMARY = {UNANSWERED: "No answer.", UNEXPLAINED: "No known mistake.", WEAK: "No known mistake."}
MISTAKES_SHOWN = 3


def marks_csv(marking: Marking) -> bytes:
    tasks = [f"task_{number}" for number in range(1, len(marking.tasks) + 1)]
    rows = [["id", "name", *tasks, "total", "out_of", "status", "section", "late", "adjustment"]]
    for result in marking.results:
        points = [f"{mark.points:g}" for mark in result.marks] or [""] * len(tasks)
        total = "" if result.total is None else f"{result.total:g}"
        adjustment = f"{result.adjustment:g}" if result.adjustments else ""
        marks = [*points, total, f"{marking.out_of:g}", result.status]
        details = [inert(result.section), LATE[result.late], adjustment]
        rows.append([inert(result.id), inert(result.name), *marks, *details])
    return csv_bytes(rows)


def summary(marking: Marking) -> Iterator[str]:
    """Lines for the instructor: what needs a look, then how the class did on each task."""
    for status in LISTED.split():
        if notes := marking.notes.get(status):
            yield f"{status.capitalize()} ({len(notes)})"
            # A file's name is the student's to choose, and must not steer the terminal.
            yield from ("  " + "".join(c if c.isprintable() else "?" for c in n) for n in notes)
            yield from [f"  {ADVICE[status]}", ""] if status in ADVICE else [""]
    marked = [result for result in marking.results if result.marks]
    yield f"{marking.title}: {len(marked)} of {len(marking.results)} students marked."
    if not marked:
        return
    totals = [result.total or 0 for result in marked]
    yield (
        f"Out of {marking.out_of:g}: mean {mean(totals):.1f}, median {median(totals):.1f}, "
        f"lowest {min(totals):g}, highest {max(totals):g}."
    )
    for index, task in enumerate(marking.tasks):
        marks = [result.marks[index] for result in marked]
        share = mean(mark.points for mark in marks) / task["points"]
        full = sum(not mark.why for mark in marks)
        yield f"\nTask {index + 1}: {task['title']}. Mean {share:.0%}; full marks for {full}."
        reasons = Counter(IN_SUMMARY.get(mark.why, mark.why) for mark in marks if mark.why)
        for why, count in reasons.most_common(MISTAKES_SHOWN):
            yield textwrap.fill(why, 79, initial_indent=f"{count:6}  ", subsequent_indent=" " * 8)
