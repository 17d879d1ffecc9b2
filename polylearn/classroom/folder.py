"""An assignment's folder: setting it up, adding students to it, and reading it back."""

import base64
import hashlib
import json
import re
import secrets
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from polylearn._saving.files import write_whole
from polylearn._support.progress import progress
from polylearn.classroom import formats, scheme, tables
from polylearn.classroom.formats import Record
from polylearn.classroom.leaks import leaking_column
from polylearn.classroom.notebooks import notebook
from polylearn.classroom.roster import Roster
from polylearn.classroom.source import Source

GITIGNORE = b"# Students' records, and the key.\n*\n"
# If tables are drawn from one pool of rows, so many of them will show it.
COMPARED_FOR_LEAKS = 40


class Changes(NamedTuple):
    """How many students were added, and kept; of those, how many the roster no longer lists."""

    added: int
    kept: int
    unlisted: int
    mended: bool


class Folder:
    """``private/`` holds all that marking needs, as data, so no later update can move a mark."""

    def __init__(self, path: Path) -> None:
        self.path, self.handout, self.private = path, path / "handout", path / "private"
        self.source = self.private / "assignment.py"

    def is_set(self) -> bool:
        return (self.private / "key.json").exists()

    def read(self, kind: str) -> Record:
        """The "key" or the "roster"."""
        path = self.private / f"{kind}.json"
        if not path.exists():
            raise ValueError(f"There is no {path}. Is that a folder made by `polylearn assign`?")
        return formats.loads(kind, path.read_bytes(), str(path))

    @cached_property
    def roster_so_far(self) -> Record:
        return self.read("roster") if (self.private / "roster.json").exists() else {}

    def assign(self, source: Source, class_list: Roster) -> Changes:
        """Give each new student a table. Everyone who has one keeps it, and stays on the roster."""
        key = self.read("key") if self.is_set() else _new_key(source)
        tasks = [scheme.describe(task) for task in source.assignment.tasks]
        edition = hashlib.sha256(source.text.encode()).hexdigest()
        before = self.roster_so_far
        mended = before.get("edition", edition) != edition
        if mended:
            self._check_mending(source, before["tasks"], tasks)

        known = {tables.plain_id(entry["id"]): entry for entry in before.get("students", [])}
        listed = {tables.plain_id(student.id): student for student in class_list.students}
        unlisted, entries = [id_ for id_ in known if id_ not in listed], []
        # The fits are tiny: on a busy machine, threads would only wait for each other.
        with threadpool_limits(1), source.running():
            for id_ in progress([*unlisted, *listed], "Drawing"):
                if (entry := known.get(id_)) is None:
                    packed, entry = scheme.draw_fairly(source.assignment, _generator(key, id_))
                    entry["tables"] = base64.b64encode(packed).decode()
                elif mended:
                    entry |= scheme.solve(source.assignment, _tables_of(entry), entry["truth"])
                if student := listed.get(id_):
                    update_entry(entry, student._asdict())
                entries.append(entry)
        # A class that has its tables already is past helping, and must still take late students.
        if not before:
            source.check_data_is_beside()
        if (
            len(entries) > len(known)
            and (column := _leak(entries))
            and not _leak([*known.values()])
        ):
            raise ValueError(
                f"One student's hidden targets are in another's `data`, under {column!r}, so they "
                "could be looked up. If the rows come from one real table, set some aside for "
                "`new` before drawing, and give none of those to anyone as `data`."
            )
        roster = formats.stamped(
            "roster",
            title=source.assignment.title,
            edition=edition,
            id_column=before.get("id_column", class_list.id_column),
            tasks=tasks,
            students=entries,
        )
        self._write(source, key, roster, renewed=mended or not before)
        return Changes(len(entries) - len(known), len(known), len(unlisted), mended)

    def _check_mending(self, source: Source, before: list[Record], tasks: list[Record]) -> None:
        if source.path.resolve() != self.source.resolve():
            raise ValueError(
                f"{self.path} was set from another assignment, or another edition of this one. "
                f"To add students or mend a task, give {self.source} as the assignment. To set "
                "something else, name a new folder."
            )
        if [task["form"]["kind"] for task in before] != [task["form"]["kind"] for task in tasks]:
            raise ValueError(
                "Answers are matched to tasks by number, so tasks cannot now be added, dropped or "
                "changed in kind. Undo that, or set the assignment in a new folder."
            )

    def _write(self, source: Source, key: Record, roster: Record, renewed: bool) -> None:
        name = key["name"] + tables.SUFFIX
        about = {"assignment": key["assignment"], "forms": [t["form"] for t in roster["tasks"]]}
        entries = progress(roster["students"], "Sealing")
        sealed = tables.seal(about, ((entry["id"], _tables_of(entry)) for entry in entries))
        files = {self.private / name: sealed, self.handout / name: sealed}
        texts = {
            self.source: source.text.encode(),
            self.private / "solution.ipynb": notebook(source, name, solved=True),
            self.handout / f"{key['name']}.ipynb": notebook(source, name, solved=False),
        }
        # Adding a student leaves alone any notes that the instructor has put in the notebooks.
        files |= {path: text for path, text in texts.items() if renewed or not path.exists()}
        key_file, roster_file = self.private / "key.json", self.private / "roster.json"
        for name_there, path in source.data_files().items():
            if (copy := self.private / name_there) in (*files, *texts, key_file, roster_file):
                raise ValueError(f"{path} cannot be kept in private/ by that name. Rename it.")
            files[copy] = path.read_bytes()
        files[roster_file] = json.dumps(roster).encode()  # last: it says that all is done

        self.path.mkdir(parents=True, exist_ok=True)
        self.private.mkdir(mode=0o700, exist_ok=True)
        if not self.is_set():
            write_whole(self.path / ".gitignore", GITIGNORE)
            write_whole(key_file, json.dumps(key, indent=1).encode())
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, content)


def update_entry(entry: Record, details: Record) -> None:
    """Take what a newer list says of a student, and keep what it leaves out."""
    aliases = entry.get("aliases", {}) | details["aliases"]
    entry |= {name: value for name, value in details.items() if value != "" or name not in entry}
    entry["aliases"] = aliases


def _leak(entries: list[Record]) -> str:
    drawn = ((tables.unpack(_tables_of(e)), e["truth"]) for e in entries[-COMPARED_FOR_LEAKS:])
    return leaking_column((data, new, truth) for (data, new), truth in drawn)


def _new_key(source: Source) -> Record:
    """``assignment`` is public, and tells this setting from any other. ``secret`` is not."""
    return formats.stamped(
        "key",
        name=re.sub(r"\W+", "-", source.name),
        assignment=secrets.token_hex(8),
        secret=secrets.token_hex(32),
    )


def _generator(key: Record, student: str) -> np.random.Generator:
    seed = hashlib.blake2b(student.encode(), key=bytes.fromhex(key["secret"])).digest()
    return np.random.default_rng(int.from_bytes(seed))


def _tables_of(entry: Record) -> bytes:
    return base64.b64decode(entry["tables"])
