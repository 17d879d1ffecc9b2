"""What a student sees, and what the handout keeps from them."""

import json
import subprocess
import sys
import zipfile
import zlib

import numpy as np
import pandas as pd
import pytest

import polylearn as pl
from polylearn.classroom.forms import Form, in_brief
from tests.classroom.course import NAMES, Course, answered, right_answers


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("class"))
    course.assign(NAMES | {"20261234": "Eve Okafor"})
    return course


@pytest.mark.parametrize("typed", ["07", "0007", "070", "A21", "Ada Byron", "about"])
def test_a_mistyped_id_is_caught_with_no_hint_of_the_others(course, typed):
    with pytest.raises(ValueError, match="no table for the ID") as caught:
        course.open(typed)
    assert not any(id_ in str(caught.value).replace(repr(typed), "") for id_ in NAMES)


def test_case_and_stray_spaces_do_not_count_but_zeros_and_quotes_do(course):
    assert np.array_equal(course.open(" a12 ").data["seconds"], course.open("A12").data["seconds"])
    assert not np.array_equal(course.open("7").data["seconds"], course.open("007").data["seconds"])
    with pytest.raises(TypeError, match="between quotes"):
        course.open(7)


def test_with_no_id_each_cell_asks_for_one_and_records_nothing(course):
    homework = course.open("")
    for receipt in homework.describe(), homework.answer(1, 3), homework.hand_in():
        assert "Type your ID" in receipt.message and not receipt._repr_mimebundle_()
    for table in homework.data, homework.new:
        with pytest.raises(ValueError, match="Type your ID"):
            table["litres"]


@pytest.mark.parametrize(
    ("task", "value", "words"),
    [
        (1, ..., "no answer yet"),
        (1, None, "`return`"),
        (1, "12.5", "That is text"),
        (1, [1, 2], "2 entries"),
        (1, np.nan, "`nan`"),
        (1, pl.LeastSquares(), "That is a model"),
        (2, "maybe", '"yes"'),
        (3, np.ones(99), "length 100"),
        (3, [[1], [2, 3]], "each row"),
    ],
)
def test_an_answer_of_the_wrong_form_is_explained_and_replaces_the_last(course, task, value, words):
    homework = course.open("007")
    answered(homework)
    assert words in homework.answer(task, value).message
    assert "2 of 3 tasks" in homework.hand_in().message


@pytest.mark.parametrize(
    ("task", "value"),
    [
        (1, np.float32(2)),
        (1, np.array([2])),
        (2, np.str_(" YES")),
        (3, pd.Series(range(100))),
        (3, np.ones((100, 1))),
    ],
)
def test_answers_may_come_in_any_usual_container(course, task, value):
    receipt = course.open("007").answer(task, value)
    assert "is recorded" in receipt.message
    json.dumps(receipt.record, allow_nan=False)


def test_true_and_false_are_offered_by_name():
    form = Form("choice", [True, False])
    assert (str(form), in_brief(form.read(np.False_, 0))) == ("one of True, False", "False")


def test_a_right_answer_looks_like_a_wrong_one(course):
    homework = course.open("007")
    slope = right_answers(homework)[0]
    right, wrong = (
        homework.answer(1, v)._repr_html_().replace(f"{v:.6g}", "") for v in (slope, -98.76)
    )
    assert right == wrong


def test_the_handout_holds_no_id_name_secret_truth_or_solution(course):
    key, roster = (
        json.loads((course.folder / f"private/{n}.json").read_bytes()) for n in ("key", "roster")
    )
    notebook, tables = sorted((course.folder / "handout").iterdir())
    with zipfile.ZipFile(tables) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert list(members) == sorted(members)
    assert set(json.loads(members.pop("about"))) == {"format", "version", "assignment", "forms"}
    for content in members.values():
        with pytest.raises(zlib.error):
            zlib.decompress(content)
    everything = notebook.read_bytes() + tables.read_bytes()
    for hidden in "20261234", "Okafor", key["secret"], "coef_", "litres for each second":
        assert hidden.encode() not in everything
    homework = course.open("007")
    assert (list(homework.data), list(homework.new)) == (["litres", "seconds"], ["litres"])
    assert len(roster["students"][0]["truth"]) == 100


def test_another_key_gives_another_table_under_another_label(course, tmp_path):
    other = Course(tmp_path)
    other.assign()
    assert not np.array_equal(*(each.open("007").data["seconds"] for each in (course, other)))
    ours, theirs = (
        set(zipfile.ZipFile(each.folder / "handout/kettles.tables").namelist())
        for each in (course, other)
    )
    assert ours & theirs == {"about"}


def test_the_students_side_loads_only_numpy(course):
    code = """import sys
before = set(sys.modules)
from polylearn.classroom import Homework
Homework("kettles.tables", "007").answer(1, 2.5)
loaded = {name.partition(".")[0] for name in set(sys.modules) - before}
outside = loaded - sys.stdlib_module_names - {"cython_runtime"}
print(*sorted(name for name in outside if not name.startswith("_")))"""
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=course.folder / "handout")
    assert printed.split() == [b"numpy", b"polylearn"]
