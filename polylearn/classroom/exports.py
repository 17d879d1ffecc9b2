"""A list of students as a learning platform exports it: which column holds what, and who is real.

A roster and a gradebook are both such lists.
"""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from polylearn.classroom.tables import plain_id
from polylearn.datasets.reader import ReadError, read_columns

# Headings, as `letters` spells them: in English, German, French, Spanish, Portuguese, Italian and
# Dutch. The kinds of ID that students know by heart come first.
IDS = {
    "number": "sisuserid idnumber studentid studentnumber studentno orgdefinedid sid idnummer "
    "matrikelnummer matrikelnr numerodidentification numerodeid numerodeidentificacao "
    "codiceidentificativo studentnummer",
    "login": "sisloginid",
    "id": "id userid",
    "username": "username login benutzername anmeldename nomdutilisateur nombredeusuario "
    "nomedeusuario nomeutente gebruikersnaam",
    "email": "emailaddress email emailadresse adressedecourriel direcciondecorreo "
    "enderecodeemail indirizzoemail emailadres",
}
FIRST_NAMES = "firstname givenname forename vorname prenom nombre nome voornaam"
LAST_NAMES = (
    "lastname surname familyname nachname nomdefamille apellidos sobrenome apelido cognome "
    "achternaam name nom naam"
)
WHOLE_NAMES = (
    "name student studentname fullname vollstandigername nomcomplet nombrecompleto nomecompleto "
    "volledigenaam nom nombre nome naam"
)
SECTIONS = "section sections group groups gruppe gruppen groupe groupes grupo grupos gruppo groep"

# Canvas and Blackboard list these among the students.
NOBODY = re.compile(r"points possible|student, test|test student|.*_previewuser\b.*", re.I)
TEST_STUDENTS_LOGIN = re.compile(r"[0-9a-f]{32,}")  # in Canvas, whatever that student is called
PARTICIPANT = re.compile(r"\D+(\d+)")  # "Participant 31", in the language of Moodle's worksheet


class Row(NamedTuple):
    line: int
    cells: dict[str, str]


class Export:
    """``rows`` are the students. ``others`` are rows such as Canvas's points possible."""

    def __init__(self, path: Path) -> None:
        try:
            columns = read_columns(path, as_text=True)
        except ReadError as error:
            raise ValueError(f"{path.name}: {error.problem}") from None
        self.name, self.headings = path.name, list(columns)
        self.listing = ", ".join(map(repr, self.headings))
        self.is_canvas = "Section" in self.headings and (
            self.headings[:2] == ["Student", "ID"] or self.headings[1:3] == ["FirstName", "ID"]
        )
        self.rows: list[Row] = []
        self.others: list[Row] = []
        for line, *cells in zip(columns.lines.tolist(), *columns.values(), strict=True):
            row = Row(line, dict(zip(self.headings, cells, strict=True)))
            (self.others if self._is_nobody(row.cells) else self.rows).append(row)
        self.is_worksheet = self._is_worksheet()

    def _is_worksheet(self) -> bool:
        """Moodle's starts with participants, and has "Last modified (grade)" for its "Grade"."""
        headings = [heading.casefold() for heading in self.headings]
        dated = any(each.endswith(f"({other})") for each in headings for other in headings)
        return dated and all(map(PARTICIPANT.fullmatch, self.ids(self.headings[0])))

    def _is_nobody(self, cells: dict[str, str]) -> bool:
        if any(NOBODY.fullmatch(cells[heading].strip()) for heading in self.headings[:3]):
            return True
        if not self.is_canvas:
            return False
        is_hash = TEST_STUDENTS_LOGIN.fullmatch(cells.get("SIS Login ID", ""))
        return not cells["ID"] or bool(is_hash and not cells.get("SIS User ID"))

    def found(self, usual: str) -> list[str]:
        """The columns with one of these headings and something in them, in the order asked for."""
        named = {letters(heading): heading for heading in self.headings}
        return [
            named[each] for each in usual.split() if each in named and any(self.ids(named[each]))
        ]

    def ids(self, heading: str) -> list[str]:
        """A column, as IDs are compared. Brightspace's bare # is then empty."""
        return [plain_id(row.cells[heading]) for row in self.rows]

    def id_columns(self) -> list[str]:
        columns = self.found(" ".join(IDS.values()))
        return [each for each in columns if not (self.is_worksheet and each == self.headings[0])]

    def name_columns(self) -> list[str]:
        first, last = self.found(FIRST_NAMES)[:1], self.found(LAST_NAMES)[:1]
        return first + last if first and last else self.found(WHOLE_NAMES)[:1] or first + last

    def aliases(self) -> list[dict[str, str]]:
        """For each student, the other things that the platform calls them."""
        columns = {
            "username": self.found(f"{IDS['username']} {IDS['login']}"),
            "email": self.found(IDS["email"]),
            "canvas": ["ID"] if self.is_canvas else [],
        }
        kinds = {kind: self.ids(found[0]) for kind, found in columns.items() if found}
        if self.is_worksheet:
            kinds["moodle"] = [PARTICIPANT.sub(r"\1", each) for each in self.ids(self.headings[0])]
        return [{k: ids[i] for k, ids in kinds.items() if ids[i]} for i in range(len(self.rows))]

    def joined(self, headings: list[str]) -> list[str]:
        """Some columns as one, such as the parts of a name."""
        return [" ".join(" ".join(row.cells[h] for h in headings).split()) for row in self.rows]


def letters(text: str) -> str:
    """Text without its case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text))).casefold()
