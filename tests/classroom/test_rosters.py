"""Class lists in the layouts of learning platforms. Everyone in them is made up."""

import re

import openpyxl
import pytest

from polylearn.classroom.roster import read_roster
from tests.classroom import platforms

CANVAS, MOODLE = platforms.CANVAS.export, platforms.MOODLE.export
CANVAS_IN_GERMAN = f"""Student;ID;SIS User ID;SIS Login ID;Section;Quiz 1 (881)
    Mögliche Punkte;;;;;10,00
Ørn, Zoë;5512;0071;zo1;A;9,50
Na, Nan;345;12;nn2;A;
Li, Bo;12;345;bl3;A;
Testteilnehmer;9001;;{"c0ffee01" * 5};A;
"""


def moodle_in(*headings):
    return f"{';'.join(headings)}\nZoë;Ørn;0071\nNan;Na;12\nBo;Li;345\n"


def read(tmp_path, text, *columns, encoding="utf-8"):
    (tmp_path / "class.csv").write_text(text, encoding=encoding)
    return [student[:2] for student in read_roster(tmp_path / "class.csv", *columns).students]


@pytest.mark.parametrize(
    ("text", "encoding", "name"),
    [
        (CANVAS, "utf-8-sig", "Ørn, Zoë"),
        (MOODLE, "utf-8", "Zoë Ørn"),
        (MOODLE.replace(",", ";"), "utf-8-sig", "Zoë Ørn"),
        (platforms.WORKSHEET.export, "utf-8", "Zoë Ørn"),
        (platforms.BLACKBOARD.export, "utf-16", "Zoë Ørn"),
        (platforms.BRIGHTSPACE.export, "utf-8", "Zoë Ørn"),
        (CANVAS_IN_GERMAN, "utf-8-sig", "Ørn, Zoë"),
        (moodle_in("Vorname", "Nachname", "ID-Nummer"), "utf-8", "Zoë Ørn"),
        (moodle_in("Vorname", "Name", "Matrikelnummer"), "utf-8", "Zoë Ørn"),
        (moodle_in("Prénom", "Nom", "Numéro d’identification"), "utf-8", "Zoë Ørn"),
        (moodle_in("Nombre", "Apellido(s)", "Número de ID"), "utf-8", "Zoë Ørn"),
        ("ID\n0071\n12\n345\n", "utf-8", ""),
    ],
)
def test_exports_are_read_as_they_come(tmp_path, text, encoding, name):
    students = read(tmp_path, text, encoding=encoding)
    assert [id_ for id_, _ in students] == ["0071", "12", "345"] and students[0][1] == name


def test_a_workbook_keeps_ids_as_text_whether_or_not_they_were_numbers(tmp_path):
    book = openpyxl.Workbook()
    for row in ["Student ID", "Name"], ["0071", "Zoë"], [20261234567, "NA"]:
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    students = read_roster(tmp_path / "class.xlsx").students
    assert [student[:2] for student in students] == [("0071", "Zoë"), ("20261234567", "NA")]


def test_an_empty_column_of_ids_gives_way_to_the_next(tmp_path):
    for export, first in (MOODLE, "zo@example.org"), (platforms.BRIGHTSPACE.export, "zo1"):
        assert read(tmp_path, re.sub(r"\b(0071|12|345),", ",", export))[0][0] == first


@pytest.mark.parametrize("last_time", ["id", "SIS Login ID", "Matrikel"])
def test_a_class_that_is_set_is_found_by_its_ids_whatever_the_heading(tmp_path, last_time):
    students = read(tmp_path, CANVAS, "", (), last_time, {"ZO1": ""})
    assert students[0][0] == "zo1"


def test_another_column_cannot_enrol_a_class_twice(tmp_path):
    with pytest.raises(ValueError, match=r"in the column 'SIS User ID'.*new folder"):
        read(tmp_path, CANVAS, "SIS Login ID", (), "SIS User ID", {"0071": "", "12": ""})
    newcomers = read(tmp_path, CANVAS, "SIS Login ID", (), "SIS User ID", {"5": "", "6": ""})
    assert newcomers[0][0] == "zo1"


@pytest.mark.parametrize(("enrolled", "listed"), [("0071", "71"), ("71", "0071")])
def test_lost_zeros_cannot_enrol_a_student_twice(tmp_path, enrolled, listed):
    for name in "Zoë Ørn", "":
        with pytest.raises(ValueError, match="leading zeros"):
            read(
                tmp_path, f"id,name\n{listed},{name}\n9,Al\n", "", (), "id", {enrolled: "Ørn, Zoë"}
            )
    assert read(tmp_path, f"id,name\n{listed},Bo\n", "", (), "id", {enrolled: "Zoë"}) == [
        (listed, "Bo")
    ]


def test_names_under_an_unknown_heading_are_asked_for(tmp_path):
    with pytest.raises(ValueError, match=r"--name-column.*'Imię'"):
        read(tmp_path, moodle_in("Imię", "Nazwisko", "ID"))


def test_other_headings_can_be_named(tmp_path):
    text = "Nachname;Vorname;Matrikel\nØrn;Zoë;0071\n"
    with pytest.raises(ValueError, match=r"--id-column.*'Matrikel'"):
        read(tmp_path, text)
    assert read(tmp_path, text, "matrikel", ["Vorname", "Nachname"]) == [("0071", "Zoë Ørn")]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,name\na1,Ann\nb2,Ben\nA1,Al\n", "line 4.*line 2 too"),
        ("id,name\na1,Ann\n,Ben\n", "line 3.*empty"),
        ("id,name\n2.02612E+11,Ann\n", "rounded"),
        ("id,name\n", "class.csv"),
        ("0071,Ann\n0072,Ben\n", "row of headings"),
    ],
)
def test_a_roster_that_would_lose_a_student_is_refused(tmp_path, text, words):
    with pytest.raises(ValueError, match=words):
        read(tmp_path, text)
