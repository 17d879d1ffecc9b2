"""Class lists in the layouts of learning platforms. Everyone in them is made up."""

import openpyxl
import pytest

from polylearn.classroom.roster import read_roster

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (881),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Ørn, Zoë",5512,0071,zo1,STAT 101,9.00,90
"Na, Nan",5513,12,nn2,STAT 101,,
"Student, Test",9001,,c0ffee,STAT 101,,
"""
MOODLE = """"First name","Last name","ID number",Institution,Department,"Email address"
Zoë,Ørn,0071,,,zo@example.org
Nan,Na,12,,,nn@example.org
"""
BLACKBOARD = """"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Last Access"\t"Availability"
"Ørn"\t"Zoë"\t"zo1"\t"0071"\t""\t"Yes"
"Na"\t"Nan"\t"nn2"\t"12"\t""\t"Yes"
"Roe_PreviewUser"\t"Pat"\t"proe_previewuser"\t""\t""\t"Yes"
"""
BRIGHTSPACE = """OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator
#0071,#zo1,Ørn,Zoë,#
#12,#nn2,Na,Nan,#
"""


def read(tmp_path, text, *columns, encoding="utf-8"):
    (tmp_path / "class.csv").write_text(text, encoding=encoding)
    return read_roster(tmp_path / "class.csv", *columns).students


@pytest.mark.parametrize(
    ("text", "encoding", "name"),
    [
        (CANVAS, "utf-8-sig", "Ørn, Zoë"),
        (MOODLE, "utf-8", "Zoë Ørn"),
        (MOODLE.replace(",", ";"), "utf-8-sig", "Zoë Ørn"),
        (BLACKBOARD, "utf-16", "Zoë Ørn"),
        (BRIGHTSPACE, "utf-8", "Zoë Ørn"),
        ("ID\n0071\n12\n", "utf-8", ""),
    ],
)
def test_exports_are_read_as_they_come(tmp_path, text, encoding, name):
    first, second = read(tmp_path, text, encoding=encoding)
    assert (first, second.id) == (("0071", name), "12")


def test_a_workbook_keeps_ids_as_text_whether_or_not_they_were_numbers(tmp_path):
    book = openpyxl.Workbook()
    for row in ["Student ID", "Name"], ["0071", "Zoë"], [20261234567, "NA"]:
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    assert read_roster(tmp_path / "class.xlsx").students == [("0071", "Zoë"), ("20261234567", "NA")]


def test_an_empty_column_of_ids_gives_way_to_the_next(tmp_path):
    students = read(tmp_path, MOODLE.replace("0071", "").replace("12", ""))
    assert [student.id for student in students] == ["zo@example.org", "nn@example.org"]


@pytest.mark.parametrize("last_time", ["id", "SIS Login ID", "Matrikel"])
def test_a_class_that_is_set_is_found_by_its_ids_whatever_the_heading(tmp_path, last_time):
    students = read(tmp_path, CANVAS, "", (), last_time, ["ZO1"])
    assert [student.id for student in students] == ["zo1", "nn2"]


def test_another_column_cannot_enrol_a_class_twice(tmp_path):
    with pytest.raises(ValueError, match=r"in the column 'SIS User ID'.*new folder"):
        read(tmp_path, CANVAS, "SIS Login ID", (), "SIS User ID", ["0071", "12"])
    newcomers = read(tmp_path, CANVAS, "SIS Login ID", (), "SIS User ID", ["5", "6"])
    assert [student.id for student in newcomers] == ["zo1", "nn2"]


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
