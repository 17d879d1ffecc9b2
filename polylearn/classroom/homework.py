"""The student's side: their own table, and answers that travel in the notebook's outputs."""

import json
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any, NoReturn

from polylearn.classroom import formats
from polylearn.classroom.forms import Form, in_brief, row_count
from polylearn.classroom.tables import Columns, unseal
from polylearn.practice import paragraphs, styled

MEDIA_TYPE = "application/vnd.polylearn.answers+json"
NO_ID = "Type your ID between the quotes of `STUDENT` in the first cell, and run that cell."


class _NoTable(Columns):
    """``data`` and ``new``, until an ID is typed."""

    def __missing__(self, name: str) -> NoReturn:
        raise ValueError(f"There is no table yet. {NO_ID}")


@dataclass(frozen=True, repr=False)
class Receipt:
    """Markdown for the student. Jupyter saves ``record`` beside it, unseen, for marking.

    The book's page has no outputs to save, so there web/page/homework.js keeps the record.
    ``about`` tells that script which receipt this is.
    """

    message: str
    record: formats.Record | None = None
    fault: bool = False
    about: dict[str, object] = field(default_factory=dict)

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        # Never green: in the lessons, green says that an answer is right.
        state = "failed" if self.fault else "waiting"
        about = dict(self.about)
        if self.record and sys.platform == "emscripten":
            about["record"] = json.dumps(self.record)
        data = "".join(f' data-{name}="{escape(str(value))}"' for name, value in about.items())
        return styled(f'<div class="pl-receipt pl-{state}"{data}>{paragraphs(self.message)}</div>')

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {MEDIA_TYPE: self.record} if self.record else {}


class Homework:
    """One student's copy of an assignment: ``data`` to learn from, and ``new`` rows to predict."""

    def __init__(self, tables: str | Path, student: str) -> None:
        if not isinstance(student, str):
            raise TypeError('Put your ID between quotes, as in STUDENT = "0123456".')
        self._student, self._name = student.strip(), Path(tables).stem
        self._about, found = unseal(Path(tables), student)
        if self._student and not found:
            raise ValueError(
                f"There is no table for the ID {student!r}. Check each character, and any zeros "
                "at the start. If you joined the class late, ask for the newest handout."
            )
        self.data, self.new = found or [_NoTable(), _NoTable()]
        self._rows = row_count(self.new)  # now, since the student may change `new`
        self._forms = dict(enumerate((Form(**form) for form in self._about["forms"]), 1))
        self._answers: dict[int, formats.Record] = {}

    def describe(self) -> Receipt:
        """Whose table this is, and what is in it."""
        if not self._student:
            return self._receipt(NO_ID)
        names = ", ".join(f"`{name}`" for name in self.data)
        return self._receipt(
            f"**This is the table of ID `{self._student}`.** Check that the ID is yours.\n\n"
            f"`data` has {row_count(self.data)} rows, with {names}. `new` has {self._rows} rows."
        )

    def answer(self, task: int, value: Any) -> Receipt:
        """Record the answer to a task. This checks its form, and cannot tell if it is right."""
        if task not in self._forms:
            raise ValueError(f"Give the task's number first, from 1 to {len(self._forms)}.")
        message = f"**Task {task} has no answer yet.** Replace the `...` with yours."
        if not self._student:  # as when the book is built, whose page then shows this
            fault = value is not ...
            return self._receipt(NO_ID if fault else message, fault=fault, task=task)
        plain, shown, fault = None, "", False
        if value is not ...:
            try:
                plain = self._forms[task].read(value, self._rows)
                shown = in_brief(plain)
                message = f"**Task {task} is recorded:** {shown}."
            except ValueError as error:
                message, fault = f"**Task {task} is not recorded.** {error}", True
        # Marking takes each task's latest answer, and some clocks tick too slowly to tell.
        now = max([time.time(), *(each["time"] + 0.001 for each in self._answers.values())])
        self._answers[task] = {"value": plain, "time": now, "shown": shown}
        return self._receipt(message, [task], fault, task=task)

    def hand_in(self) -> Receipt:
        """List the tasks that have an answer of the right form, and say what to hand in."""
        shown = {task: self._answers.get(task, {}).get("shown") for task in self._forms}
        count = sum(map(bool, shown.values()))
        lines = [
            f"**{count} of {len(shown)} tasks have an answer of the right form**, for ID "
            f"`{self._student}`. Whether they are right is settled in marking.\n",
            *(f"- Task {task}: {answer or '**no answer**'}" for task, answer in shown.items()),
            "\nNow save this notebook, with its outputs, and hand it in.",
        ]
        if not self._student:
            lines = ["Type your ID in the first cell and do the tasks. Run this cell last."]
        fault = bool(self._student) and count < len(shown)
        message = "\n".join(lines)
        return self._receipt(message, self._answers, fault, tasks=len(shown), name=self._name)

    def save(self, path: str | Path) -> None:
        """Write the answers to a file, which can be handed in instead of the notebook."""
        Path(path).write_text(json.dumps(self._record(self._answers)), encoding="utf-8")

    def _receipt(
        self, message: str, answered: Iterable[int] = (), fault: bool = False, **about: object
    ) -> Receipt:
        record = self._record(answered) if self._student else None
        return Receipt(message, record, fault, {"assignment": self._about["assignment"], **about})

    def _record(self, tasks: Iterable[int]) -> formats.Record:
        return formats.stamped(
            "answers",
            assignment=self._about["assignment"],
            student=self._student,
            answers={str(task): self._answers[task] for task in tasks},
        )
