"""The class: who is on an exported list, and under which ID."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from polylearn.classroom.exports import SECTIONS, Export, letters
from polylearn.classroom.tables import plain_id

ROUNDED = re.compile(r"\d[.,]\d+e\+\d+")
LIKE_A_NAME = re.compile(r"[^\d@#]{2,}")


class Student(NamedTuple):
    id: str
    name: str
    section: str
    aliases: dict[str, str]


class Roster(NamedTuple):
    id_column: str
    students: list[Student]


def read_roster(
    path: Path,
    id_column: str = "",
    name_columns: Sequence[str] = (),
    last_time: str = "",
    enrolled: Mapping[str, str] | None = None,
) -> Roster:
    """The students in the file's order. Columns that are not named are found by their headings.

    ``enrolled`` has the name under each ID of a class that is already set, and ``last_time`` is
    the heading that those IDs were under.
    """
    export, enrolled = Export(path), enrolled or {}
    chosen = [_heading(export, name) for name in [id_column, *name_columns] if name]
    id_column = _id_column(export, chosen.pop(0) if id_column else "", last_time, enrolled)
    names = export.joined(chosen or _name_columns(export, id_column))
    sections = export.joined(export.found(SECTIONS)[:1])
    students, lines = [], dict[str, int]()
    rows = zip(export.rows, names, sections, export.aliases(), strict=True)
    for (line, cells), name, section, aliases in rows:
        student = Student(cells[id_column].strip().removeprefix("#"), name, section, aliases)
        id_, place = plain_id(student.id), f"{path.name}, line {line}"
        if not id_ and not student.name and any(names):
            continue
        if not id_:
            raise ValueError(
                f"{place}: {id_column!r} is empty. Fill it in, delete the row, or choose another "
                f"column with --id-column: {export.listing}."
            )
        if ROUNDED.fullmatch(id_):
            raise ValueError(
                f"{place}: a spreadsheet has rounded the ID to {student.id}. Export anew."
            )
        if lines.setdefault(id_, line) != line:
            raise ValueError(f"{place}: the ID {student.id!r} is on line {lines[id_]} too.")
        students.append(student)
    if not students:
        raise ValueError(f"{path.name} lists no students.")
    _check_zeros(path, students, enrolled)
    return Roster(id_column, students)


def by_spelling(ids: Iterable[str]) -> dict[str, str]:
    """Each plain ID under itself and, where that leaves no doubt, without its leading zeros."""
    plain = list(map(plain_id, ids))
    stripped: dict[str, list[str]] = {}
    for id_ in plain:
        stripped.setdefault(id_.lstrip("0"), []).append(id_)
    sole = {short: whole[0] for short, whole in stripped.items() if short and len(whole) == 1}
    return sole | {id_: id_ for id_ in plain}


def _heading(export: Export, name: str) -> str:
    for heading in name, *export.headings:
        if heading in export.headings and heading.casefold() == name.casefold():
            return heading
    raise ValueError(f"{export.name} has no column {name!r}. It has {export.listing}.")


def _id_column(export: Export, asked: str, last_time: str, enrolled: Iterable[str]) -> str:
    """The column that lists most of the class, since any other would enrol them a second time."""
    known = {plain_id(id_).lstrip("0") for id_ in enrolled}

    def lists_the_class(heading: str) -> bool:
        return len(known & {id_.lstrip("0") for id_ in export.ids(heading) if id_}) > len(known) / 2

    remembered = [each for each in export.headings if each.casefold() == last_time.casefold()]
    theirs = list(filter(lists_the_class, [*remembered, *export.headings]))
    if asked and theirs and not lists_the_class(asked):
        raise ValueError(
            f"This class's IDs are in the column {theirs[0]!r}, so {asked!r} would enrol "
            "everyone twice. To use other IDs, set the homework in a new folder."
        )
    if not (found := [asked] if asked else theirs or remembered or export.id_columns()):
        raise ValueError(
            f"{export.name} has no heading that is known to mean an ID. It needs a row of "
            "headings, with students below it. Name its columns with --id-column and "
            f"--name-column: {export.listing}."
        )
    return found[0]


def _name_columns(export: Export, id_column: str) -> list[str]:
    if found := export.name_columns():
        return found
    known = {id_column, *export.id_columns(), *export.found(SECTIONS)}
    for heading in (each for each in export.headings if each not in known):
        if len(set(filter(LIKE_A_NAME.fullmatch, export.ids(heading)))) > len(export.rows) / 2:
            raise ValueError(
                f"{export.name} has no heading that is known to mean a name. Say where the names "
                f"are with --name-column, once for each part: {export.listing}."
            )
    return []


def _check_zeros(path: Path, students: list[Student], enrolled: Mapping[str, str]) -> None:
    """Refuse a newcomer who is an enrolled student but for leading zeros, unless names differ."""
    known, listed = set(map(plain_id, enrolled)), {plain_id(student.id) for student in students}
    absent = {plain_id(id_).lstrip("0"): id_ for id_ in enrolled if plain_id(id_) not in listed}
    for student in students:
        twin = absent.get(plain_id(student.id).lstrip("0"))
        if twin is None or plain_id(student.id) in known:
            continue
        names = [sorted(letters(name)) for name in (student.name, enrolled[twin])]
        if not all(names) or names[0] == names[1]:
            raise ValueError(
                f"{path.name} has {student.id} where the class has {twin}: a spreadsheet has taken "
                "the leading zeros off one of the lists, and that student would be enrolled twice. "
                "Give a list with the IDs as the class has them, or one of just the new students."
            )
