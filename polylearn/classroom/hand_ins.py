"""From a handed-in file to an ID and answers. It is read as JSON, and none of it is run."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from polylearn.classroom import formats
from polylearn.classroom.files import File, Refused, contents
from polylearn.classroom.homework import MEDIA_TYPE
from polylearn.classroom.senders import Sender
from polylearn.classroom.tables import plain_id

UNREADABLE = "it is damaged, or is no notebook or file of answers."
NO_ANSWERS = (
    "it holds no answers. A notebook must be run before it is saved. In the book's page, the file "
    "to hand in is the one that the last cell offers."
)
MISMATCHED = "its answers were made with the ID {!r:.60}, which is not the sender's."
ID_LINE = re.compile(r"""^STUDENT *= *["']([^"'\n]{0,200})["']""", re.MULTILINE)
ID_IN_WRECKAGE = re.compile(rb"""(?:STUDENT *= *\\?["']|"student": *")([^"'\\\n]{1,200})""")


class _Answer(NamedTuple):
    time: float
    student: str
    assignment: str
    task: str
    value: Any


@dataclass
class HandIn:
    """``answers`` go by task number, as text. A file with none has a ``status`` and ``reason``."""

    file: str
    sender: Sender
    student: str = ""
    answers: dict[str, Any] = field(default_factory=dict)
    time: float = 0
    status: str = ""
    reason: str = ""


def read_hand_ins(file: File, assignment: str, sender: Sender) -> Iterator[HandIn]:
    """What one file holds for the assignment with this public label."""
    try:
        for each in contents(file):
            hand_in = HandIn(each.name, sender)
            try:
                _fill(hand_in, each.read(), assignment)
            except Refused as error:
                hand_in.status, hand_in.reason = error.status, str(error)
            yield hand_in
    except Refused as error:
        yield HandIn(file.name, sender, status=error.status, reason=str(error))


def _fill(hand_in: HandIn, content: bytes, assignment: str) -> None:
    if hand_in.file.lower().endswith(".zip"):
        raise Refused("broken", "it is a zip within a zip. Unpack the outer one.")
    try:
        typed, records = _records(json.loads(content))
        given = sorted(_answers(records), key=lambda answer: answer.time)
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        if found := ID_IN_WRECKAGE.search(content):
            hand_in.student = plain_id(found[1].decode(errors="replace"))
        reason = str(error) if isinstance(error, formats.FormatError) else UNREADABLE
        raise Refused("broken", reason) from None

    ours = [answer for answer in given if answer.assignment == assignment]
    # Only the sender's answers count. Where the sender is unknown, those of an ID that is typed do.
    allowed = hand_in.sender.ids or typed or [answer.student for answer in given]
    answered = [answer.student for answer in ours if answer.student in allowed]
    hand_in.student = (answered[-1:] or typed or [answer.student for answer in given] or [""])[0]
    if given and not ours:
        raise Refused("unknown", "it answers another assignment, or one set in another folder.")
    if ours and not answered and hand_in.sender.ids:
        raise Refused("mismatched", MISMATCHED.format(ours[-1].student))
    if ours and not answered:
        raise Refused("unrun", "its outputs were made with another ID than the one typed in it.")
    for answer in ours:  # so a task's last answer is the one that stays
        if answer.student == hand_in.student:
            hand_in.answers[answer.task], hand_in.time = answer.value, answer.time
    if all(value is None for value in hand_in.answers.values()):
        raise Refused("unrun", NO_ANSWERS)


def _records(content: Any) -> tuple[list[str], list[Any]]:
    """The IDs that are typed in a notebook, and the records of answers in it."""
    if content.get("format") == "polylearn-answers":
        return [plain_id(content["student"])], [content]
    if content.get("format") == "polylearn-work":  # the page's "Save all my work"
        kept = content["answers"].values()
        records = [json.loads(each["record"]) for each in kept if "record" in each]
        return _typed_ids(each.get("code", "") for each in kept), records
    cells = [cell for cell in content["cells"] if cell["cell_type"] == "code"]
    shown = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    records = [data[MEDIA_TYPE] for data in shown if MEDIA_TYPE in data]
    return _typed_ids("".join(cell["source"]) for cell in cells), records


def _typed_ids(cells: Iterable[str]) -> list[str]:
    return list(filter(None, map(plain_id, ID_LINE.findall("\n".join(cells)))))


def _answers(records: list[Any]) -> Iterator[_Answer]:
    for record in records:
        for task, answer in formats.checked("answers", record)["answers"].items():
            if not math.isfinite(time := float(answer["time"])):
                raise ValueError(time)
            student = plain_id(record["student"])
            yield _Answer(time, student, record["assignment"], task, answer["value"])
