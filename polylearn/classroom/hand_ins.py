"""From a handed-in file to an ID and answers. It is read as JSON, and none of it is run."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from polylearn.classroom import formats
from polylearn.classroom.files import File, Refused, contents
from polylearn.classroom.homework import MEDIA_TYPE
from polylearn.classroom.tables import plain_id

UNREADABLE = "it is damaged, or is no notebook or file of answers."
NO_ANSWERS = (
    "it holds no answers. A notebook must be run before it is saved. In the book's page, the file "
    "to hand in is the one that the last cell offers."
)
ID_LINE = re.compile(r"""^STUDENT *= *["']([^"'\n]{0,200})["']""", re.MULTILINE)
ID_IN_WRECKAGE = re.compile(rb"""(?:STUDENT *= *\\?["']|"student": *")([^"'\\\n]{1,200})""")


@dataclass
class HandIn:
    """``answers`` go by task number, as text. A file with none has a ``status`` and ``reason``."""

    file: str
    student: str = ""
    answers: dict[str, Any] = field(default_factory=dict)
    time: float = 0
    status: str = ""
    reason: str = ""


def read_hand_ins(file: File, assignment: str) -> Iterator[HandIn]:
    """What one file holds for the assignment with this public label."""
    try:
        for each in contents(file):
            hand_in = HandIn(each.name)
            try:
                _fill(hand_in, each.read(), assignment)
            except Refused as error:
                hand_in.status, hand_in.reason = error.status, str(error)
            yield hand_in
    except Refused as error:
        yield HandIn(file.name, status=error.status, reason=str(error))


def _fill(hand_in: HandIn, content: bytes, assignment: str) -> None:
    if hand_in.file.lower().endswith(".zip"):
        raise Refused("broken", "it is a zip within a zip. Unpack the outer one.")
    try:
        typed, records = _records(json.loads(content))
        given = sorted(_answers(records), key=lambda answer: answer[0])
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

    hand_in.student = typed or (given[-1][1] if given else "")
    ours = [answer for answer in given if answer[2] == assignment]
    if given and not ours:
        raise Refused("unknown", "it answers another assignment, or one set in another folder.")
    for time, student, _, task, value in ours:  # so a task's last answer is the one that stays
        if student == hand_in.student:
            hand_in.answers[task], hand_in.time = value, time
    if ours and not hand_in.answers:
        raise Refused("unrun", "its outputs were made with another ID than the one typed in it.")
    if all(value is None for value in hand_in.answers.values()):
        raise Refused("unrun", NO_ANSWERS)


def _records(content: Any) -> tuple[str, list[Any]]:
    """The ID that is typed in a notebook, and the records of answers in it."""
    if content.get("format") == "polylearn-answers":
        return plain_id(content["student"]), [content]
    if content.get("format") == "polylearn-work":  # the page's "Save all my work", which is code
        code = (answer.get("code", "") for answer in content["answers"].values())
        return _typed_id(code), []
    cells = [cell for cell in content["cells"] if cell["cell_type"] == "code"]
    shown = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    records = [data[MEDIA_TYPE] for data in shown if MEDIA_TYPE in data]
    return _typed_id("".join(cell["source"]) for cell in cells), records


def _typed_id(cells: Iterable[str]) -> str:
    typed = ID_LINE.findall("\n".join(cells))
    return plain_id(typed[-1]) if typed else ""


def _answers(records: list[Any]) -> Iterator[tuple[float, str, str, str, Any]]:
    """Each answer's time, student, assignment, task and value."""
    for record in records:
        for task, answer in formats.checked("answers", record)["answers"].items():
            if not math.isfinite(time := float(answer["time"])):
                raise ValueError(time)
            yield time, plain_id(record["student"]), record["assignment"], task, answer["value"]
