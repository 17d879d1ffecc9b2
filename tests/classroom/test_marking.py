"""Marking a class's hand-ins, good and bad."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from polylearn.classroom import files
from polylearn.classroom.hand_ins import read_hand_ins
from polylearn.classroom.scheme import mark_task
from polylearn.classroom.senders import Sender
from tests.classroom.course import NAMES, Course, answered, right_answers, saved

VERSION_1 = Path(__file__).parent / "version-1"


def outcome(row):
    return row["status"], row["total"]


def test_marks_come_in_roster_order_with_reasons_and_a_summary(course, capsys):
    course.hand_in("z.ipynb", "007")
    bo, al = course.open("7"), course.open("A12")
    swapped = np.polyfit(bo.data["seconds"], bo.data["litres"], 1)[0]
    course.hand_in("no suffix", "7", *answered(bo, [swapped, *right_answers(bo)[1:]]))
    al.answer(1, float(f"{right_answers(al)[0]:.3g}"))
    al.save(course.tray / "answers (2).json")
    marks = course.mark()

    assert list(marks) == list(NAMES)
    assert ",".join(marks["7"]).startswith("id,name,task_1,task_2,task_3,total,out_of,status,")
    assert list(map(outcome, marks.values())) == [
        ("marked", "6"),
        ("marked", "4"),
        ("incomplete", "2"),
        ("missing", ""),
    ]
    assert "litres for each second" in course.feedback("7")
    assert "litres for each second" not in course.feedback("007")
    assert f"For your table the answer is {right_answers(al)[1]}." in course.feedback("A12")
    assert len(list((course.folder / "feedback").iterdir())) == 3
    printed = capsys.readouterr().out
    assert "Missing (1)\n  0040 Dee" in printed and "nothing for task 2, 3" in printed
    assert "Mean 67%; full marks for 2.\n     1  That is litres for each second" in printed


def test_names_and_ids_stay_text(course):
    course.assign({"../x": "Eve"})
    for number, student in enumerate(["A12", "../x"]):
        course.hand_in(f"{number}.ipynb", student)
    marks = course.mark()
    assert marks["A12"]["name"] == "'=1+1 <script>" and marks["7"]["name"] == "Bo Zhāng"
    assert "=1+1 &lt;script&gt;" in course.feedback("A12") and "Eve" in course.feedback("..%2Fx")


def test_marking_twice_gives_the_same_and_adjusted_marks_are_kept(course):
    course.hand_in("a.ipynb", "007")
    table = course.folder / "marks.csv"
    first, page = course.mark(), course.feedback("007")
    assert (course.mark(), course.feedback("007")) == (first, page)
    assert not list(course.folder.glob("private/*.csv"))
    table.write_bytes(b"adjusted by hand")
    assert course.mark() == first
    assert (course.folder / "private/marks-1.csv").read_bytes() == b"adjusted by hand"


def test_each_bad_hand_in_is_listed_and_earns_no_zero(course, capsys, tmp_path_factory):
    course.assign(dict.fromkeys(["big1", "cut2", "copy3", "other4"], ""))
    other = Course(tmp_path_factory.mktemp("other"))
    other.assign({"other4": ""})
    good = course.hand_in("good.ipynb", "007").read_text(encoding="utf-8")
    handout = (course.folder / "handout/kettles.ipynb").read_text(encoding="utf-8")
    contents = {
        "unrun.ipynb": handout.replace('STUDENT = \\"', 'STUDENT = \\"7'),
        "blank.ipynb": handout,
        "big1_work.ipynb": " " * files.LARGEST + good,
        "cut.ipynb": saved("cut2", answered(course.open("cut2")))[:-50],
        "copied.ipynb": saved("copy3", answered(course.open("007"))),
        "last week.ipynb": saved("other4", answered(other.open("other4"))),
        "stranger.ipynb": good.replace("007", "999"),
        "deep.json": "[" * 100_000,
        "essay.pdf": "%PDF",
        "empty.zip": "",
    }
    for name, text in contents.items():
        (course.tray / name).write_text(text, encoding="utf-8")
    marks = course.mark()

    assert outcome(marks.pop("007")) == ("marked", "6")
    assert {id_: row["status"] for id_, row in marks.items()} == {
        "7": "unrun",
        "A12": "missing",
        "0040": "missing",
        "big1": "oversized",
        "cut2": "broken",
        "copy3": "unrun",
        "other4": "unknown",
    }
    assert {row[column] for row in marks.values() for column in ("task_1", "total")} == {""}
    printed = capsys.readouterr().out
    assert all(f"\n  {name}" in printed for name in contents)
    assert "must be run" in course.feedback("7")


def test_between_files_from_unknown_senders_the_instructor_picks(course, capsys):
    homework = course.open("007")
    course.hand_in("hers.ipynb", "007")
    course.hand_in("theirs.ipynb", "007", homework.answer(2, right_answers(homework)[1]))
    assert outcome(course.mark()["007"]) == ("disputed", "")
    printed = capsys.readouterr().out
    assert "hers.ipynb earns 6" in printed and "theirs.ipynb earns 1" in printed
    assert "For your table" not in course.feedback("007")
    for rows, expected in ("1,Appeal,", ("disputed", "")), (",,hers.ipynb", ("marked", "6")):
        (course.folder / "adjustments.csv").write_text(
            f"id,points,reason,file\n007,{rows}", "utf-8"
        )
        assert outcome(course.mark()["007"]) == expected


def test_a_later_cell_that_sets_student_discards_nothing(course):
    notebook = json.loads(saved("007", answered(course.open("007"))))
    notebook["cells"].append({"cell_type": "code", "source": 'STUDENT = "Ada Byron"'})
    (course.tray / "a.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    assert outcome(course.mark()["007"]) == ("marked", "6")


def test_long_ids_get_pages_of_their_own(course):
    ids = ["é" * 300 + last for last in "ab"]
    course.assign(dict.fromkeys(ids, ""))
    for number, student in enumerate(ids):
        course.hand_in(f"{number}.ipynb", student)
    assert [course.mark()[student]["total"] for student in ids] == ["6", "6"]
    assert len(list((course.folder / "feedback").iterdir())) == 2


def test_an_answer_changed_after_the_last_cell_ran_is_the_one_marked(course):
    homework = course.open("007")
    slope, *rest = right_answers(homework)
    stale = answered(homework, [-1, *rest])
    course.hand_in("a.ipynb", "007", homework.answer(1, slope), *stale[1:])
    assert outcome(course.mark()["007"]) == ("marked", "6")


def test_a_platforms_zip_is_read_with_students_own_zips_inside(course, capsys):
    own = course.home / "own.zip"
    with zipfile.ZipFile(own, "w") as archive:
        archive.write(course.hand_in("b", "7"), "work/kettles.ipynb")
        archive.write(course.tray / "b", "work/.ipynb_checkpoints/kettles-checkpoint.ipynb")
        archive.write(course.folder / "handout/kettles.tables", "work/kettles.tables")
    with zipfile.ZipFile(course.home / "all.zip", "w") as archive:
        archive.write(course.hand_in("a", "007"), "Ada Byron_31_assignsubmission_file_/é.ipynb")
        archive.write(own, "zhangbo_5513_880_work.zip")
        archive.writestr("../outside.ipynb", course.hand_in("c", "A12").read_bytes())
        archive.writestr("__MACOSX/._a.ipynb", "")
        archive.writestr("Week 2_dee_attempt_2026-10-01-09-30-00.txt", "Name: Dee")
        archive.writestr("0040.ipynb", "to be spoiled")
    spoiled = (course.home / "all.zip").read_bytes().replace(b"to be spoiled", b"is now spoilt")
    (course.home / "all.zip").write_bytes(spoiled)
    marks = course.mark(course.home / "all.zip")
    assert [row["status"] for row in marks.values()] == ["marked"] * 3 + ["broken"]
    assert "Broken (1)" in capsys.readouterr().out
    assert not list(course.home.parent.glob("outside*"))


def test_late_work_is_marked_beside_the_platforms_zip(course, capsys):
    course.hand_in("work.ipynb", "007")
    on_time = shutil.make_archive(course.home / "on time", "zip", course.tray)
    by_mail = course.hand_in("b.ipynb", "7").rename(course.home / "b.ipynb")
    marks = course.mark(on_time, course.tray, by_mail)
    assert [row["status"] for row in marks.values()] == ["doubled", "marked", "missing", "missing"]
    assert "on time.zip/work.ipynb earns 6; handed in/work.ipynb" in capsys.readouterr().out

    with zipfile.ZipFile(course.tray / "outer.zip", "w") as archive:
        archive.write(on_time, "inner.zip")
    course.mark()
    assert "inner.zip: it is a zip within a zip" in capsys.readouterr().out


def test_the_pages_saved_code_is_told_from_its_answers(course):
    answers = {"set/kettles#student": {"code": 'STUDENT = "7"'}, "quiz": {"choice": "No"}}
    work = {"format": "polylearn-work", "version": 1, "answers": answers}
    (course.tray / "work.json").write_text(json.dumps(work), encoding="utf-8")
    assert outcome(course.mark()["7"]) == ("unrun", "")
    assert "the last cell offers" in course.feedback("7")


@pytest.mark.parametrize(
    ("answer", "rounded"), [(0.3, True), (0.26, True), (0.27, False), (0, False)]
)
def test_an_answer_that_was_rounded_too_far_is_told_so(answer, rounded):
    task = {"form": {"kind": "number"}, "points": 2, "tolerance": 0.005, "mistakes": []}
    mark = mark_task(task, [0.2634], [], answer)
    assert mark.points == 0 and ("rounded too far" in mark.why) == rounded


def test_a_zip_cannot_unpack_without_limit(course):
    for name, kind in ("007", zipfile.ZIP_DEFLATED), ("7", zipfile.ZIP_BZIP2):
        with zipfile.ZipFile(course.tray / f"{name}.zip", "w", kind) as archive:
            archive.writestr("a.ipynb", b" " * (files.LARGEST + 1))
    assert [row["status"] for row in course.mark().values()][:2] == ["oversized", "broken"]


def test_an_empty_folder_leaves_the_marks_alone(course):
    with pytest.raises(SystemExit, match="no hand-ins"):
        course.mark()
    assert not (course.folder / "marks.csv").exists()


PREDICTIONS = {"form": {"kind": "predictions"}, "points": 4, "tolerance": 0.25, "mistakes": []}


@pytest.mark.parametrize(("miss", "points"), [(0, 4), (5, 4), (6, 3.2), (7.5, 2), (10, 0), (99, 0)])
def test_predictions_earn_marks_between_the_solution_and_the_mean(miss, points):
    # The solution's RMSE is 4, so full marks reach to 5. The mean's is 10.
    assert mark_task(PREDICTIONS, [4], [-10, 10], [miss - 10, 10 - miss]).points == points


ANY_JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=3)
    | st.just(10**400),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=6,
)
QUICK = settings(max_examples=80, derandomize=True, deadline=None)


@QUICK
@example([0.0, 1e308])
@given(ANY_JSON | st.lists(st.floats(), min_size=2, max_size=2))
def test_any_answer_at_all_gets_a_mark(answer):
    for kind in "number", "choice", "predictions":
        task = PREDICTIONS | {"form": {"kind": kind, "options": [4, "a"]}}
        assert 0 <= mark_task(task, [4], [-10, 10], answer).points <= 4


@QUICK
@given(
    st.sampled_from(["format", "version", "student", "assignment", "answers", "1", "time"]),
    ANY_JSON,
)
def test_any_damage_to_a_file_is_either_harmless_or_listed(field, value):
    record = json.loads((VERSION_1 / "answers.json").read_bytes())
    label = record["assignment"]
    part = {"1": record["answers"], "time": record["answers"]["1"]}.get(field, record)
    part[field] = value
    file = files.File("a", lambda: io.BytesIO(json.dumps(record).encode()))
    [hand_in] = read_hand_ins(file, label, Sender())
    assert hand_in.reason if hand_in.status else hand_in.answers


@pytest.fixture
def stored(tmp_path):
    """Files in the first version of each format. They must open for good: never remake them."""
    course = Course(tmp_path)
    shutil.copytree(VERSION_1, course.folder)
    return course


@pytest.mark.parametrize("hand_in", ["answers.json", "notebook.json"])
def test_the_first_formats_still_open(stored, hand_in):
    assert outcome(stored.mark(stored.folder / hand_in)["007"]) == ("marked", "6")
    stored.hand_in("today.ipynb", "007")
    assert outcome(stored.mark()["007"]) == ("marked", "6")


def test_newer_formats_ask_for_an_update(stored, capsys):
    def make_newer(name):
        record = json.loads((stored.folder / name).read_bytes())
        (stored.folder / name).write_text(json.dumps(record | {"version": 2}), encoding="utf-8")

    make_newer("answers.json")
    assert outcome(stored.mark(stored.folder / "answers.json")["007"]) == ("broken", "")
    assert "newer polylearn" in capsys.readouterr().out
    for name in "private/roster.json", "private/key.json":
        make_newer(name)
        with pytest.raises(SystemExit, match=f"{Path(name).name} was made by a newer"):
            stored.mark()
