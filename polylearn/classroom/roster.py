"""A class list, as a learning platform exports it."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from polylearn.classroom.tables import plain_id
from polylearn.datasets.reader import ReadError, read_columns

# Headings, without case or punctuation. Those that students know their own entry in come first.
IDS = "sisuserid idnumber studentid studentnumber studentno orgdefinedid sid sisloginid id userid"
IDS += " username login emailaddress email"
NAMES = ["name", "student", "studentname", "fullname"]
PARTS_OF_NAMES = ["firstname", "givenname", "forename", "lastname", "surname", "familyname"]
# Canvas and Blackboard list these among the students.
NOBODY = re.compile(r"|points possible|student, test|test student|.*_previewuser\b.*", re.I)
ROUNDED = re.compile(r"\d[.,]\d+e\+\d+")


class Student(NamedTuple):
    id: str
    name: str


class Roster(NamedTuple):
    id_column: str
    students: list[Student]


def read_roster(
    path: Path,
    id_column: str = "",
    name_columns: Sequence[str] = (),
    last_time: str = "",
    enrolled: Collection[str] = (),
) -> Roster:
    """The students in the file's order. Columns that are not named are found by their headings.

    For a class that is already set, the IDs are in the column that lists most of ``enrolled``, or
    else under the heading ``last_time``. Any other would enrol everyone a second time.
    """
    try:
        columns = read_columns(path, as_text=True)
    except ReadError as error:
        raise ValueError(f"{path.name}: {error.problem}") from None
    headings = ", ".join(map(repr, columns))
    for name in filter(None, [id_column, *name_columns]):
        if name not in columns:
            raise ValueError(f"{path.name} has no column {name!r}. It has {headings}.")
    known = set(map(plain_id, enrolled))

    def lists_the_class(name: str) -> bool:
        return len(known.intersection(map(plain_id, columns[name]))) > len(known) / 2

    remembered = [last_time] if last_time and last_time in columns else []
    theirs = list(filter(lists_the_class, [*remembered, *columns]))
    if id_column and theirs and not lists_the_class(id_column):
        raise ValueError(
            f"This class's IDs are in the column {theirs[0]!r}, so {id_column!r} would enrol "
            "everyone twice. To use other IDs, set the homework in a new folder."
        )
    filled = {re.sub(r"[\W_]", "", name).casefold(): name for name in columns if any(columns[name])}

    def found(usual: Sequence[str]) -> list[str]:
        return [filled[heading] for heading in usual if heading in filled]

    if not (ids := [id_column] if id_column else theirs or remembered or found(IDS.split())):
        raise ValueError(
            f"{path.name} needs a row of headings, and students below it. If it has them, name "
            f"its columns with --id-column and --name-column: {headings}."
        )
    parts = [columns[name] for name in name_columns or found(NAMES)[:1] or found(PARTS_OF_NAMES)]
    students, lines = [], dict[str, int]()
    for line, written, *names in zip(columns.lines.tolist(), columns[ids[0]], *parts, strict=True):
        student = Student(written.strip().removeprefix("#"), " ".join(" ".join(names).split()))
        id_, place = plain_id(student.id), f"{path.name}, line {line}"
        if NOBODY.fullmatch(student.name) and (student.name or (parts and not id_)):
            continue
        if not id_:
            raise ValueError(
                f"{place}: {ids[0]!r} is empty. Fill it in, delete the row, or choose another "
                f"column with --id-column: {headings}."
            )
        if ROUNDED.fullmatch(id_):
            raise ValueError(
                f"{place}: a spreadsheet has rounded the ID to {written}. Export anew."
            )
        if lines.setdefault(id_, line) != line:
            raise ValueError(f"{place}: the ID {student.id!r} is on line {lines[id_]} too.")
        students.append(student)
    if not students:
        raise ValueError(f"{path.name} lists no students.")
    return Roster(ids[0], students)
