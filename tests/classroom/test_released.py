"""Homework that was set and answered with the last release is marked by this one, whole."""

import subprocess
import sys

import pytest

from polylearn.classroom.source import SHIPPED
from tests.classroom.course import Course
from tests.classroom.platforms import CANVAS, exported, rows_of
from tests.copies import SECOND_RELEASE, unpack_release

pytestmark = pytest.mark.slow

# Zoë is right throughout, and Nan makes each task's first known mistake.
A_TERM = """
import sys
import polylearn
from polylearn.classroom import Homework
from polylearn.classroom.source import load
from polylearn.course.cli import main

name, home, *files = sys.argv[1:]
assert "site-packages" not in polylearn.__file__ and "released" in polylearn.__file__
main(["assign", name, f"{home}/week", "--roster", f"{home}/export.csv"])
for student, file in zip(["0071", "12"], files):
    homework = Homework(f"{home}/week/handout/{name}.tables", student)
    for number, task in enumerate(load(name).assignment.tasks, 1):
        method = task if student == "0071" else next(iter(task.mistakes.values()))
        homework.answer(number, method(homework.data, homework.new))
    homework.save(f"{home}/handed in/{file}")
main(["mark", f"{home}/week", f"{home}/handed in"])
"""


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    return unpack_release(SECOND_RELEASE, tmp_path_factory.mktemp("released"), "polylearn")


@pytest.mark.parametrize("name", SHIPPED)
def test_homework_set_with_the_release_is_marked_whole(released, name, tmp_path):
    course, export = Course(tmp_path), exported(tmp_path, CANVAS)
    files = [each.format("answers.json") for each in CANVAS.files]
    subprocess.run([sys.executable, "-c", A_TERM, name, tmp_path, *files], cwd=released, check=True)
    then = rows_of(course.folder / "marks.csv")
    assert then[1][-3] == then[1][-2] != then[2][-3]

    def marks_now(*options):
        course.mark(course.tray, *options)
        return [row[: len(then[0])] for row in rows_of(course.folder / "marks.csv")]

    assert marks_now() == then
    assert marks_now("--gradebook", export, "--column", "Homework 1") == then
    assert rows_of(course.folder / "gradebook.csv")[1][-1] == "6"

    # A late student is added with the same command, and a task is mended in the folder's own copy.
    course.assign({"9": "Late"}, source=name)
    own = course.folder / "private/assignment.py"
    own.write_bytes(own.read_bytes() + b"# mended\n")
    course.assign({"9": "Late"}, source=own)
    assert marks_now()[:-1] == then and course.open("9").data
