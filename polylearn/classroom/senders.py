"""Who sent a file, by the name that the platform gave it, and where their feedback must go."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from polylearn.classroom.exports import letters
from polylearn.classroom.formats import Record
from polylearn.classroom.tables import plain_id

# A student chooses only what follows these, so they cannot pass for someone else.
MOODLE = re.compile(r"(?P<name>[^_]*)_(?P<id>\d+)_assignsubmission_file_?")
BRIGHTSPACE = re.compile(r"\d+-\d+ - (?P<name>.+?) - (?P<date>.+?)(?P<file> - .*|$)")
CANVAS = re.compile(r"(?P<name>[^_]*)(?P<late>_(?i:late))?_(?P<id>\d+)_\d+_")
BLACKBOARD = re.compile(r"(?P<title_and_user>.+?)_attempt_(?P<date>\d{4}(-\d\d){5})")
# Canvas shows feedback under the name of the student's file, and we can write only these kinds.
CANVAS_REPLIES = (".ipynb", ".json", ".zip", ".html", ".txt")


class Sender(NamedTuple):
    """``ids`` has one student, or several who share a name. ``reply`` is a path in feedback.zip."""

    ids: frozenset[str] = frozenset()
    reply: str = ""
    late: bool | None = None


class Senders:
    """Finds the students of a roster, given under their plain IDs, in the platforms' file names."""

    def __init__(self, students: Mapping[str, Record], due: datetime | None = None) -> None:
        self._due = due
        self._known: dict[tuple[str, str], set[str]] = defaultdict(set)
        for id_, student in students.items():
            aliases = student.get("aliases", {})
            for kind_and_alias in {"username": id_, **aliases}.items():
                self._known[kind_and_alias].add(id_)
            # A platform may put the family name first or last.
            words = list(filter(None, map(letters, re.split(r"[\s,]+", student["name"]))))
            for start in range(len(words)):
                self._known["name", "".join(words[start:] + words[:start])].add(id_)

    def of(self, file: str) -> Sender:
        """The sender, with no ``ids`` if the name is not a platform's or fits nobody."""
        readings = (sender for part in file.split("/") for sender in self._readings(part))
        return next((sender for sender in readings if sender.ids), Sender())

    def _readings(self, part: str) -> Iterator[Sender]:
        if found := MOODLE.match(part):
            ids = self._find("moodle", found["id"]) or self._find("name", letters(found["name"]))
            slash = "/" if found[0] == part else ""  # without folders, this only starts each name
            yield Sender(ids, f"{found[0]}{slash}feedback.html")
        if found := BRIGHTSPACE.match(part):
            joint = " - " if found["file"] else "/"
            reply = f"{part[: found.end('date')]}{joint}feedback.html"
            # It writes 9:05 as 905.
            date = re.sub(r"(\d\d [AP]M)", r":\1", found["date"])
            late = self._is_late(date, "%b %d, %Y %I:%M %p")
            yield Sender(self._find("name", letters(found["name"])), reply, late)
        if found := CANVAS.match(part):
            ids = self._find("canvas", found["id"]) or self._find("name", letters(found["name"]))
            reply = part if part.lower().endswith(CANVAS_REPLIES) else ""
            yield Sender(ids, reply, bool(found["late"]))
        if found := BLACKBOARD.match(part):
            # Both the title and the username may hold underscores: try the longest name first.
            words = plain_id(found["title_and_user"]).split("_")
            late = self._is_late(found["date"], "%Y-%m-%d-%H-%M-%S")
            for start in range(1, len(words)):
                yield Sender(self._find("username", "_".join(words[start:])), "", late)

    def _find(self, kind: str, alias: str) -> frozenset[str]:
        return frozenset(self._known.get((kind, alias), ()))

    def _is_late(self, date: str, layout: str) -> bool | None:
        with suppress(ValueError):  # a date in another language
            if self._due:
                return datetime.strptime(date, layout).replace(second=0) > self._due
        return None
