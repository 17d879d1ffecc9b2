"""The instructor's own export, with one column filled in and ready to import."""

import re
from collections.abc import Mapping
from functools import cached_property
from html import escape
from pathlib import Path

from polylearn._saving.spreadsheets import csv_bytes, inert
from polylearn.classroom.exports import SECTIONS, Export
from polylearn.classroom.formats import Record
from polylearn.classroom.roster import by_spelling

END_OF_LINE = "End-of-Line Indicator"  # in Brightspace
# Blackboard takes no zip of feedback, but its export of a single column can have these.
COMMENT, COMMENT_FORMAT = "Feedback to Learner", "Feedback Format"
NOTES = ["Grading Notes", "Notes Format"]
OUR_COMMENT = re.compile(r'<div class="pl-feedback">.*</div>', re.DOTALL)
# What each platform writes round an assignment's title, in the heading of its column.
TITLED = r"(.+: )?{}( ?[(\[|].*| Points Grade.*)?"
MOST_POINTS = re.compile(r"(?:Total Pts: (?:up to )?|MaxPoints:)(\d+(?:[.,]\d+)?)")
IS_MARK = re.compile(r"\d|^(ex|exempt)$", re.IGNORECASE)  # and not "-" or "Needs Grading"
IS_LATE = re.compile(r"\b(late|zu spät|en retard|tarde|in ritardo|te laat)\b")


class Gradebook:
    """``ids`` has the plain ID of the student in each row of the export, if enrolled."""

    def __init__(
        self, path: Path, column: str, students: Mapping[str, Record], id_column: str
    ) -> None:
        self.export = Export(path)
        self.key, self.ids = self._match(students, id_column)
        self.column = self._find(column)
        self.out_of = self._most_points()

    def _match(self, students: Mapping[str, Record], id_column: str) -> tuple[str, list[str]]:
        """The column that names the most students, and whom it names in each row."""
        export = self.export
        known = [by_spelling(students)]
        for kind in "username", "email":
            known.append({s.get("aliases", {}).get(kind): id_ for id_, s in students.items()})
        headings = [each for each in export.headings if each == id_column] + export.id_columns()
        ways = [(h, [k.get(id_, "") for id_ in export.ids(h)]) for h in headings for k in known]
        key, ids = max(ways, key=lambda way: sum(map(bool, way[1])), default=("", []))
        found = list(filter(None, ids))
        if len(found) <= min(len(students), len(export.rows)) / 2:
            raise ValueError(
                f"{export.name} does not list this class, whose IDs are those of the column "
                f"{id_column!r}. Export it with that column. It has {export.listing}."
            )
        if len(set(found)) < len(found):
            raise ValueError(f"{export.name} has {max(found, key=found.count)} in several rows.")
        return key, ids

    def _find(self, column: str) -> str:
        export = self.export
        named = {self.key, *export.id_columns(), *export.name_columns(), *export.found(SECTIONS)}
        headings = [heading for heading in export.headings if heading not in named]
        titled = re.compile(TITLED.format(re.escape(column)), re.IGNORECASE)
        found = [column] if column in headings else list(filter(titled.fullmatch, headings))
        if len(found) != 1:
            raise ValueError(
                f"{export.name} has {'several columns' if found else 'no column of marks'} called "
                f"{column!r}. Make the column in the platform before you export, and give one of "
                f"these to --column: {', '.join(map(repr, found or headings))}."
            )
        return found[0]

    def _most_points(self) -> float | None:
        """What the platform marks this column out of, if the export says."""
        export = self.export
        written = MOST_POINTS.findall(self.column)
        if export.is_canvas:
            written = [row.cells[self.column] for row in export.others if not row.cells["ID"]]
        elif export.is_worksheet:  # whose next column is the maximum
            after = export.headings[export.headings.index(self.column) + 1 :]
            written = [export.rows[0].cells[heading] for heading in after[:1]]
        return next(filter(None, map(_number, written)), None)

    def details(self) -> dict[str, Record]:
        """What the export adds to the roster's entries. Moodle's worksheet knows who was late."""
        export, details = self.export, dict[str, Record]()
        sections = export.joined(export.found(SECTIONS)[:1])
        statuses = export.joined(export.found("status statut estado stato")[:1])
        names = export.joined(export.name_columns())
        rows = zip(self.ids, names, sections, export.aliases(), statuses, strict=True)
        for id_, name, section, aliases, status in rows:
            details[id_] = {"name": name, "section": section, "aliases": aliases}
            if export.is_worksheet and status:
                details[id_]["late"] = bool(IS_LATE.search(status))
        details.pop("", None)  # the rows of people who are not in the class
        return details

    def filled(self, marks: Mapping[str, tuple[float, str]], out_of: float) -> bytes:
        """From each student's total and feedback. A blank could erase a mark, so it has none."""
        headings, names = self._kept(), self.export.name_columns()
        rows = [headings]
        for id_, (_, cells) in zip(self.ids, self.export.rows, strict=True):
            if id_ in marks:
                total, feedback = marks[id_]
                new = {name: inert(cells[name]) for name in names}
                new[self.column] = self._scaled(total, out_of)
                if self.takes_feedback:
                    new |= {COMMENT: _comment(cells, feedback), COMMENT_FORMAT: "HTML"}
                rows.append([(cells | new)[heading] for heading in headings])
        return csv_bytes(rows)

    def replaced(self, totals: Mapping[str, float], out_of: float) -> dict[str, str]:
        """The marks in the export that these totals would change."""
        cells = (row.cells[self.column].strip() for row in self.export.rows)
        return {
            id_: cell
            for id_, cell in zip(self.ids, cells, strict=True)
            if id_ in totals
            and IS_MARK.search(cell)
            and _number(cell) != float(self._scaled(totals[id_], out_of))
        }

    def _scaled(self, total: float, out_of: float) -> str:
        return f"{round(total * (self.out_of or out_of) / out_of, 2):g}"

    @cached_property
    def takes_feedback(self) -> bool:
        return COMMENT in self._kept()

    def _kept(self) -> list[str]:
        """The headings that the platform's import needs, and no other column of marks."""
        export, headings = self.export, self.export.headings
        if export.is_canvas:
            kept = headings[: headings.index("Section") + 1]
        elif END_OF_LINE in headings:
            kept = [*export.found("orgdefinedid username"), END_OF_LINE]
        else:
            kept = [self.key, *export.id_columns(), *export.name_columns()]
        if export.is_worksheet:
            modified = [h for h in headings if h.casefold().endswith(f"({self.column.casefold()})")]
            kept += [headings[0], *modified]
        if headings[headings.index(self.column) + 1 :] == [*NOTES, COMMENT, COMMENT_FORMAT]:
            kept += [*NOTES, COMMENT, COMMENT_FORMAT]
        return [heading for heading in headings if heading in (*kept, self.column)]


def _number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", cell) else None


def _comment(cells: dict[str, str], feedback: str) -> str:
    """What the instructor wrote in Blackboard stays. Feedback from an earlier marking goes."""
    theirs = OUR_COMMENT.sub("", cells[COMMENT])
    theirs = escape(theirs) if cells[COMMENT_FORMAT] == "PLAIN_TEXT" else theirs
    return f'{theirs}<div class="pl-feedback">{feedback}</div>'
