"""Matching hand-ins to the roster, and marking them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from polylearn.classroom.adjustments import Adjustment
from polylearn.classroom.formats import Record
from polylearn.classroom.hand_ins import HandIn
from polylearn.classroom.scheme import UNANSWERED, Mark, mark_task
from polylearn.classroom.tables import plain_id

DISPUTED = "Several files had your ID, and their marks differ. Your instructor will pick one."


@dataclass
class Result:
    """A student's marks. Where nothing could be marked there are none, rather than zeros."""

    id: str
    name: str
    section: str
    status: str = "missing"
    marks: list[Mark] = field(default_factory=list)
    remark: str = ""  # for the student
    late: bool | None = None
    adjustments: list[Adjustment] = field(default_factory=list)
    reply: str = ""  # where their page goes in the platform's zip

    @property
    def adjustment(self) -> float:
        return round(sum(each.points for each in self.adjustments), 2)

    @property
    def total(self) -> float | None:
        """Points alone are no total: an appeal's would replace the mark of work left out today."""
        totals = [_earned(self.marks)] if self.marks else []
        totals += [each.total for each in self.adjustments if each.total is not None]
        return max(round(totals[-1] + self.adjustment, 2), 0) if totals else None


class Marking:
    """A class's ``results`` in roster order, and ``notes`` on all that needs a look, by status."""

    def __init__(
        self,
        roster: Record,
        hand_ins: Iterable[HandIn],
        adjustments: Mapping[str, list[Adjustment]],
    ) -> None:
        self.title: str = roster["title"]
        self.tasks: list[Record] = roster["tasks"]
        self.out_of = round(sum(task["points"] for task in self.tasks), 2)
        self.notes: dict[str, list[str]] = defaultdict(list)
        entries = {plain_id(entry["id"]): entry for entry in roster["students"]}
        theirs: dict[str, list[HandIn]] = defaultdict(list)
        for hand_in in hand_ins:
            student = _owner(hand_in, entries)
            if student not in entries and not hand_in.status:
                hand_in.status, hand_in.reason = "unknown", f"{student!r:.60} is not on the roster."
            if hand_in.status:
                whose = f" ({_called(entries[student])})" if student in entries else ""
                self.notes[hand_in.status].append(f"{hand_in.file}{whose}: {hand_in.reason}")
            theirs[student].append(hand_in)
        self.results = [
            self._result(entry, theirs[id_], adjustments.get(id_, []))
            for id_, entry in entries.items()
        ]

    def _result(
        self, entry: Record, hand_ins: list[HandIn], adjustments: list[Adjustment]
    ) -> Result:
        result = Result(entry["id"], entry["name"], entry.get("section", ""))
        # A row that only picks a file is nothing to tell the student.
        result.adjustments = [
            a for a in adjustments if a.points or a.total is not None or not a.file
        ]
        usable = sorted((each for each in hand_ins if not each.status), key=lambda each: each.time)
        if picks := [each.file for each in adjustments if each.file]:
            usable = [_picked(entry, usable, picks[-1])]
        if usable:
            self._mark(result, entry, usable)
        elif hand_ins:
            result.status = hand_ins[0].status
            result.remark = f"Your file could not be marked: {hand_ins[0].reason}"
        else:
            self.notes["missing"].append(_called(entry))
        if result.adjustment and result.total is None:
            self.notes["unadjusted"].append(_called(entry))
        # Feedback goes back only by a file that is surely theirs, and never by a namesake's.
        sure = [each for each in hand_ins if len(each.sender.ids) == 1]
        sure.sort(key=lambda each: (each in usable, each.time))
        result.reply = sure[-1].sender.reply if sure else ""
        return result

    def _mark(self, result: Result, entry: Record, usable: list[HandIn]) -> None:
        """Mark the file that was answered last, unless it may be someone else's."""
        marks = [self._marks(entry, hand_in) for hand_in in usable]
        totals = list(map(_earned, marks))
        each_earns = (f"{h.file} earns {total:g}" for h, total in zip(usable, totals, strict=True))
        listing = f"{_called(entry)}: {'; '.join(each_earns)}"
        if len(set(totals)) > 1 and any(len(each.sender.ids) != 1 for each in usable):
            result.status, result.remark = "disputed", DISPUTED
            self.notes["disputed"].append(listing)
            return
        result.status, result.marks = "marked", marks[-1]
        as_good = [h for h, total in zip(usable, totals, strict=True) if total == totals[-1]]
        lateness = [each.sender.late for each in as_good if each.sender.late is not None]
        result.late = all(lateness) if lateness else entry.get("late")
        if blank := [str(n) for n, mark in enumerate(result.marks, 1) if mark.why == UNANSWERED]:
            result.status = "incomplete"
            self.notes["incomplete"].append(
                f"{_called(entry)}: nothing for task {', '.join(blank)}"
            )
        if len(usable) > 1:
            result.status = "doubled"
            result.remark = f"{len(usable)} files had your ID. The one answered last was marked."
            self.notes["doubled"].append(f"{listing}, and counts")
        if result.late:
            self.notes["late"].append(_called(entry))

    def _marks(self, entry: Record, hand_in: HandIn) -> list[Mark]:
        return [
            mark_task(task, expected, entry["truth"], hand_in.answers.get(str(number)))
            for number, (task, expected) in enumerate(
                zip(self.tasks, entry["expected"], strict=True), 1
            )
        ]


def _earned(marks: list[Mark]) -> float:
    return round(sum(mark.points for mark in marks), 2)


def _called(entry: Record) -> str:
    return f"{entry['id']} {entry['name']}".strip()


def _owner(hand_in: HandIn, ids: Record) -> str:
    """Its sender, or failing that the ID in it, or failing that the one ID in the file's name."""
    if len(senders := hand_in.sender.ids) == 1:
        return next(iter(senders))
    if senders:
        return hand_in.student if hand_in.student in senders else ""
    named = set(re.split(r"[\s_/.,()-]+", plain_id(hand_in.file))) & ids.keys()
    return hand_in.student or (named.pop() if len(named) == 1 else "")


def _picked(entry: Record, usable: list[HandIn], file: str) -> HandIn:
    # A listed name starts with its zip or folder only when `mark` is given several.
    found = [each for each in usable if each.file == file] or [
        each for each in usable if each.file.endswith(f"/{file}") or file.endswith(f"/{each.file}")
    ]
    if len(found) != 1:
        raise ValueError(
            f"adjustments.csv picks {file!r} for {_called(entry)}, whose files are "
            f"{[each.file for each in usable]}. Give one of those."
        )
    return found[0]
