"""From a platform's export and its zip of hand-ins, to marks and feedback that it takes back."""

import io
import json
import re
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polylearn.classroom.roster import read_roster
from polylearn.classroom.senders import Senders
from tests.classroom.course import Course, answered, right_answers, saved
from tests.classroom.platforms import (
    BLACKBOARD,
    CANVAS,
    MOODLE,
    PLATFORMS,
    WORKSHEET,
    downloaded,
    exported,
    rows_of,
)

TO_IMPORT = {
    "canvas": [
        "Student|ID|SIS User ID|SIS Login ID|Section|Homework 1 (881)",
        "Ørn, Zoë|5512|0071|zo1|A|6",
        "Na, Nan|345|12|n_n2|B|4",
    ],
    "moodle": [
        "First name|Last name|ID number|Email address|Assignment: Homework 1 (Real)",
        "Zoë|Ørn|0071|zo@example.org|6",
        "Nan|Na|12|nn@example.org|4",
    ],
    "worksheet": [
        "Identifier|Full name|ID number|Email address|Grade|Last modified (grade)",
        "Participant 31|Zoë Ørn|0071|zo@example.org|100|-",
        "Participant 32|Nan Na|12|nn@example.org|66.67|-",
    ],
    "blackboard": [
        "Last Name|First Name|Username|Student ID|Homework 1 [Total Pts: 6 Score] |881",
        "Ørn|Zoë|zo1|0071|6",
        "Na|Nan|n_n2|12|4",
    ],
    "brightspace": [
        "OrgDefinedId|Username|Homework 1 Points Grade <Numeric MaxPoints:6>|End-of-Line Indicator",
        "#0071|#zo1|6|#",
        "#12|#nn2|4|#",
    ],
}


def set_on(home, platform):
    course = Course(home)
    course.assign(exported(home, platform))
    return course


def work(course, student, slope=None):
    """A saved notebook. It earns 6, or 4 with a wrong slope."""
    homework = course.open(student)
    right = right_answers(homework)
    return saved(student, answered(homework, [slope or right[0], *right[1:]]))


def both_hand_in(course, platform, name="work.ipynb"):
    zoe, nan = (each.format(name) for each in platform.files)
    files = {zoe: work(course, "0071"), nan: work(course, "12", slope=-1)}
    return downloaded(course.home, files | dict.fromkeys(platform.own_files, "<html>"))


def options(course, platform):
    return "--gradebook", exported(course.home, platform), "--column", platform.column


def replies(course):
    with zipfile.ZipFile(course.folder / "feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("name", PLATFORMS)
def test_marks_and_feedback_go_back_to_each_platform(name, tmp_path, capsys):
    platform = PLATFORMS[name]
    course = set_on(tmp_path, platform)
    handed_in = both_hand_in(course, platform)
    marks = course.mark(handed_in, *options(course, platform), "--due", "2026-10-01 23:59")

    assert list(map("|".join, rows_of(course.folder / "gradebook.csv"))) == TO_IMPORT[name]
    late = ["", "", ""] if name == "moodle" else ["no", "yes", ""]
    assert [row["late"] for row in marks.values()] == late
    sections = ["A", "B", "B"] if name in ("canvas", "worksheet") else ["", "", ""]
    assert [row["section"] for row in marks.values()] == sections
    printed = capsys.readouterr().out
    assert "Broken" not in printed and "do not release it before the last hand-in" in printed
    assert "already holds" not in printed
    assert ("No upload carries feedback to anyone" in printed) == (name == "blackboard")
    if name == "blackboard":
        assert not (course.folder / "feedback.zip").exists()
        return
    zoe, nan = (
        f.format("work.ipynb" if name == "canvas" else "feedback.html") for f in platform.files
    )
    sent = replies(course)
    assert list(sent) == [zoe, nan]
    assert b"6 out of 6" in sent[zoe] and b"4 out of 6" in sent[nan]


@pytest.mark.parametrize("name", PLATFORMS)
def test_work_counts_only_for_its_sender(name, tmp_path, capsys):
    course = set_on(tmp_path, PLATFORMS[name])
    zoe, nan = PLATFORMS[name].files
    posing = "Zoë Ørn_31_assignsubmission_file_ørnzoë_5512_70_zo1_attempt_2026-10-01-00-00-00.ipynb"
    files = {zoe.format("a.ipynb"): work(course, "0071")}
    files[nan.format(posing)] = work(course, "0071", slope=-1)
    marks = course.mark(downloaded(tmp_path, files))
    outcomes = [(row["status"], row["total"]) for row in marks.values()]
    assert outcomes == [("marked", "6"), ("mismatched", ""), ("missing", "")]
    assert "'0071', which is not the sender's" in capsys.readouterr().out


@pytest.mark.parametrize("name", PLATFORMS)
def test_no_name_that_a_student_gives_a_file_changes_its_sender(name, tmp_path):
    roster = read_roster(exported(tmp_path, PLATFORMS[name])).students
    senders = Senders({student.id: student._asdict() for student in roster})
    zoes = [platform.files[0].format("") for platform in PLATFORMS.values()]
    pieces = st.sampled_from([*zoes, "_", "/", " - ", "0071", "LATE"]) | st.text(max_size=3)

    @settings(max_examples=40, derandomize=True, deadline=None)
    @given(st.lists(pieces, min_size=1, max_size=3).map("".join))
    def check(chosen):
        assert senders.of(PLATFORMS[name].files[1].format(chosen)).ids == {"12"}

    check()


NAMESAKES = MOODLE._replace(export=MOODLE.export.replace("Nan,Na,", "Zoë,Ørn,"))


def test_a_namesake_who_sends_the_others_file_does_not_get_her_feedback(tmp_path, capsys):
    course = set_on(tmp_path, NAMESAKES)
    bo = "Bo Li_33_assignsubmission_file/"
    files = {
        "Zoë Ørn_32_assignsubmission_file/a": work(course, "0071"),
        f"{bo}a": work(course, "345"),
    }
    course.mark(downloaded(tmp_path, files))
    assert list(replies(course)) == [f"{bo}feedback.html"]
    assert "No upload carries feedback to 0071:" in capsys.readouterr().out


def test_namesakes_are_told_apart_only_by_the_worksheet(tmp_path):
    course = set_on(tmp_path, NAMESAKES)
    files = {
        f"Zoë Ørn_{n}_assignsubmission_file/a": work(course, "0071", s)
        for n, s in {31: 0, 32: -1}.items()
    }
    handed_in = downloaded(tmp_path, files)
    assert course.mark(handed_in)["0071"]["status"] == "disputed"
    assert not (course.folder / "feedback.zip").exists()
    assert course.mark(handed_in, *options(course, WORKSHEET))["0071"]["total"] == "6"


def test_of_a_senders_own_attempts_the_last_counts(tmp_path):
    course = set_on(tmp_path, BLACKBOARD)
    first, second = BLACKBOARD.files[0], BLACKBOARD.files[0].replace("10-01", "10-02")
    files = {first.format("a"): work(course, "0071"), second.format("a"): work(course, "0071", -1)}
    row = course.mark(downloaded(tmp_path, files), "--due", "2026-10-01 23:59")["0071"]
    assert (row["status"], row["total"], row["late"]) == ("doubled", "4", "yes")


def test_canvas_gets_feedback_of_the_kind_that_its_name_promises(tmp_path):
    course = set_on(tmp_path, CANVAS)
    own_zip = downloaded(tmp_path, {"a.ipynb": work(course, "345")}).read_bytes()
    files = {
        "ørnzoë_5512_70_a.ipynb": work(course, "0071"),
        "nanan_345_71_a.json": work(course, "12", slope=-1),
        "libo_12_72_a.zip": own_zip,
    }
    course.mark(downloaded(tmp_path, files))
    notebook, answers, archive = map(replies(course).get, files)
    nbformat.validate(json.loads(notebook))
    assert "You gave -1" in json.loads(answers)["Task 1: Read the slope (0 of 2)"][0]
    assert b"6 out of 6" in zipfile.ZipFile(io.BytesIO(archive)).read("feedback.html")

    course.mark(downloaded(tmp_path, files | {"ørnzoë_5512_73_a.pdf": "%PDF"}))
    assert sorted(replies(course)) == sorted(files)
    course.mark(downloaded(tmp_path, {"libo_12_72_a.zip": own_zip, "nanan_345_7_a.pdf": "%PDF"}))
    assert list(replies(course)) == ["libo_12_72_a.zip"]


def test_blackboards_export_with_comments_carries_the_feedback(tmp_path, capsys):
    course = set_on(tmp_path, BLACKBOARD)
    head, *rows = BLACKBOARD.export.splitlines()
    lines = [f"{head}\tGrading Notes\tNotes Format\tFeedback to Learner\tFeedback Format"]
    lines += [f"{row}\tmine\tSMART_TEXT\tx < y\tPLAIN_TEXT" for row in rows]
    with_comments = BLACKBOARD._replace(export="\n".join(lines))
    course.mark(both_hand_in(course, BLACKBOARD), *options(course, with_comments))
    *_, total, note, _, feedback, kind = rows_of(course.folder / "gradebook.csv")[2]
    assert (total, note, kind) == ("4", "mine", "HTML") and "You gave -1" in feedback
    assert feedback.startswith("x &lt; y") and "No upload" not in capsys.readouterr().out

    # Once imported, that is the next export. Nan's file is now one that cannot be marked.
    export = shutil.copy(course.folder / "gradebook.csv", tmp_path)
    zoe, nan = (each.format("a") for each in BLACKBOARD.files)
    handed_in = downloaded(tmp_path, {zoe: work(course, "0071", -1), nan: "%PDF"})
    course.mark(handed_in, "--gradebook", export, "--column", "Homework 1")
    [_, (*_, feedback, _)] = rows_of(course.folder / "gradebook.csv")
    assert feedback.startswith("x &lt; y") and re.findall("Total: .", feedback) == ["Total: 4"]
    assert "No upload carries feedback to 12:" in capsys.readouterr().out


@pytest.mark.parametrize(("held", "listed"), [("6.00", ""), ('"5,5"', "5,5"), ("EX", "EX")])
def test_marks_that_an_import_would_change_are_listed(held, listed, tmp_path, capsys):
    course = set_on(tmp_path, CANVAS)
    later = CANVAS._replace(export=CANVAS.export.replace("zo1,A,", f"zo1,A,{held}"))
    course.mark(both_hand_in(course, CANVAS), *options(course, later))
    found = re.findall(r"already holds, for 0071 \((.*)\)\.", capsys.readouterr().out)
    assert "".join(found) == listed


def test_a_german_worksheet_is_matched_by_email_to_a_class_set_by_number(tmp_path):
    course = set_on(tmp_path, MOODLE)
    export = """ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;\
Zuletzt geändert (Bewertung)
Teilnehmer/in31;Zoë Ørn;zo@example.org;Abgegeben - 2 Stunden zu spät;;12,00;-
Teilnehmer/in34;Al Neu;al@example.org;Keine Abgabe;;12,00;-
Teilnehmer/in33;Bo Li;bl@example.org;Keine Abgabe;;12,00;-
"""
    german = WORKSHEET._replace(export=export, column="Bewertung")
    marks = course.mark(both_hand_in(course, MOODLE), *options(course, german))
    [headings, zoe] = rows_of(course.folder / "gradebook.csv")
    assert headings[-1] == "Zuletzt geändert (Bewertung)" and marks["0071"]["late"] == "yes"
    assert zoe == ["Teilnehmer/in31", "Zoë Ørn", "zo@example.org", "12", "-"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"column": "Homework"}, r"no column of marks.*'Homework 1 \(881\)'"),
        ({"column": "SIS User ID"}, "no column of marks"),
        ({"export": CANVAS.export.replace("Homework 10", "Homework 1")}, "several columns"),
        ({"export": "id,name,Homework 1\n8,Al,\n9,Di,\n"}, "does not list this class"),
    ],
)
def test_an_export_that_does_not_fit_is_refused_before_anything_is_written(change, words, tmp_path):
    course = set_on(tmp_path, CANVAS)
    with pytest.raises(SystemExit, match=words):
        course.mark(both_hand_in(course, CANVAS), *options(course, CANVAS._replace(**change)))
    assert not list(course.folder.glob("*.csv"))


def test_adjustments_survive_each_marking_and_reach_the_student_and_the_platform(tmp_path):
    course = set_on(tmp_path, CANVAS)
    handed_in = both_hand_in(course, CANVAS)
    # As a German spreadsheet saves it, with the zeros gone.
    decisions = "ID;Points;Reason\n71;-1,5;A day <late>\n71;+1;Appeal\n12;-9;Copied\n345;-1;Late\n"
    (course.folder / "adjustments.csv").write_text(decisions, encoding="utf-8")
    for _ in range(2):
        marks = course.mark(handed_in, *options(course, CANVAS))
        assert [row["total"] for row in marks.values()] == ["5.5", "0", ""]
    assert [row[-1] for row in rows_of(course.folder / "gradebook.csv")[1:]] == ["5.5", "0"]
    assert "-1.5. A day &lt;late&gt;" in course.feedback("0071")

    decisions = "id,points,reason,total\n345,,On paper,4\n345,-1,Late,\n12,,Copied,0\n"
    (course.folder / "adjustments.csv").write_text(decisions, "utf-8")
    assert [row["total"] for row in course.mark(handed_in).values()] == ["6", "0", "3"]
    assert "gave a mark of 4. On paper" in course.feedback("345")
    (course.folder / "adjustments.csv").write_text("id,points,reason\n", "utf-8")
    assert [row["total"] for row in course.mark(handed_in).values()] == ["6", "4", ""]


def test_an_appeals_points_never_stand_for_work_that_was_left_out(tmp_path, capsys):
    course = set_on(tmp_path, CANVAS)
    (course.folder / "adjustments.csv").write_text("id,points,reason\n12,1,Appeal\n", "utf-8")
    course.mark(course.hand_in("mailed.ipynb", "0071"), *options(course, CANVAS))
    assert [row[2] for row in rows_of(course.folder / "gradebook.csv")[1:]] == ["0071"]
    assert "Unadjusted (1)\n  12 Na, Nan" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("id,points,reason\n99,1,Appeal", "line 2: '99' is not on the roster"),
        ("id,points,reason\n007,-10%,Late", "line 2: '-10%' is no number"),
        ("id,points,reason\n007,,Late", "is no number"),
        ("id,points,reason,total\n007,,Ill,EX", "'EX' is no number"),
        ("id,marks\n007,1", "needs the headings"),
        ("007,1,Appeal\n7,1,Appeal", "needs the headings"),
        ("id,points,reason,file\n007,,,b.ipynb", r"picks 'b.ipynb'.*'a.ipynb'"),
    ],
)
def test_a_slip_in_the_adjustments_is_named(course, rows, words):
    course.hand_in("a.ipynb", "007")
    (course.folder / "adjustments.csv").write_text(rows, encoding="utf-8")
    with pytest.raises(SystemExit, match=words):
        course.mark()


def test_marks_that_are_open_in_a_spreadsheet_are_left_alone(course, monkeypatch):
    course.hand_in("a.ipynb", "007")
    course.mark()
    course.hand_in("b.ipynb", "7")
    before, lock = (course.folder / "marks.csv").read_bytes(), course.folder / ".~lock.marks.csv#"
    lock.touch()
    with pytest.raises(SystemExit, match=r"marks\.csv is open in a spreadsheet"):
        course.mark()
    lock.unlink()

    def as_on_windows(path, mode="r", *rest, usual=Path.open, **named):
        if path.name == "marks.csv" and mode != "rb":
            raise PermissionError
        return usual(path, mode, *rest, **named)

    monkeypatch.setattr(Path, "open", as_on_windows)
    with pytest.raises(SystemExit, match=r"marks\.csv is open in a spreadsheet"):
        course.mark()
    assert (course.folder / "marks.csv").read_bytes() == before
