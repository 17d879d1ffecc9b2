"""The student's side: their own table, and answers that travel in the notebook's outputs."""

import json
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from polylearn.classroom import formats
from polylearn.classroom.forms import Form, in_brief, row_count
from polylearn.classroom.tables import Columns, unseal
from polylearn.practice._engine.markup import paragraphs, styled

MEDIA_TYPE = "application/vnd.polylearn.answers+json"
NO_ID = "Type your ID between the quotes of `STUDENT` in the first cell, and run that cell."


@dataclass(frozen=True, repr=False)
class Receipt:
    """Markdown for the student. Jupyter saves ``record`` beside it, unseen, for marking."""

    message: str
    record: formats.Record | None = None
    fault: bool = False

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        # Never green: in the lessons, green says that an answer is right.
        state = "failed" if self.fault else "waiting"
        return styled(f'<div class="pl-receipt pl-{state}">{paragraphs(self.message)}</div>')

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
        self.data, self.new = found or [Columns(), Columns()]
        self._rows = row_count(self.new)  # now, since the student may change `new`
        self._forms = dict(enumerate((Form(**form) for form in self._about["forms"]), 1))
        self._answers: dict[int, formats.Record] = {}

    def describe(self) -> Receipt:
        """Whose table this is, and what is in it."""
        if not self._student:
            return Receipt(NO_ID)
        names = ", ".join(f"`{name}`" for name in self.data)
        return Receipt(
            f"**This is the table of ID `{self._student}`.** Check that the ID is yours.\n\n"
            f"`data` has {row_count(self.data)} rows, with {names}. `new` has {self._rows} rows."
        )

    def answer(self, task: int, value: Any) -> Receipt:
        """Record the answer to a task. This checks its form, and cannot tell if it is right."""
        if task not in self._forms:
            raise ValueError(f"Give the task's number first, from 1 to {len(self._forms)}.")
        message = f"**Task {task} has no answer yet.** Replace the `...` with yours."
        if not self._student:  # as when the book is built, whose page then shows this
            return Receipt(message if value is ... else NO_ID, fault=value is not ...)
        plain, fault = None, False
        if value is not ...:
            try:
                plain = self._forms[task].read(value, self._rows)
                message = f"**Task {task} is recorded:** {in_brief(plain)}."
            except ValueError as error:
                message, fault = f"**Task {task} is not recorded.** {error}", True
        # Marking takes each task's latest answer, and some clocks tick too slowly to tell.
        now = max([time.time(), *(each["time"] + 0.001 for each in self._answers.values())])
        self._answers[task] = {"value": plain, "time": now}
        return Receipt(message, self._record(task), fault)

    def hand_in(self) -> Receipt:
        """List the tasks that have an answer of the right form, and say what to hand in."""
        if not self._student:
            return Receipt("Type your ID in the first cell and do the tasks. Run this cell last.")
        values = {task: self._answers.get(task, {}).get("value") for task in self._forms}
        count = sum(value is not None for value in values.values())
        lines = [
            f"**{count} of {len(values)} tasks have an answer of the right form**, for ID "
            f"`{self._student}`. Whether they are right is settled in marking.\n",
            *(
                f"- Task {task}: {'**no answer**' if value is None else in_brief(value)}"
                for task, value in values.items()
            ),
        ]
        if sys.platform == "emscripten":  # The page offers any file that a cell writes.
            self.save(f"{self._name}-answers.json")
            lines.append("\nDownload the file below, and hand in that file.")
        else:
            lines.append("\nNow save this notebook, with its outputs, and hand it in.")
        return Receipt("\n".join(lines), self._record(*self._answers), count < len(values))

    def save(self, path: str | Path) -> None:
        """Write the answers to a file, which can be handed in instead of the notebook."""
        Path(path).write_text(json.dumps(self._record(*self._answers)), encoding="utf-8")

    def _record(self, *tasks: int) -> formats.Record:
        return formats.stamped(
            "answers",
            assignment=self._about["assignment"],
            student=self._student,
            answers={str(task): self._answers[task] for task in tasks},
        )
