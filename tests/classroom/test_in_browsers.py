"""Homework done in JupyterLab, and in the book's page by a student with nothing installed."""

import json
import re
import shutil
import zipfile

import nbformat
import pytest
import yaml

from tests.book.site import CONFIG, build, served
from tests.browser import driver
from tests.classroom.course import Course
from tests.course.shipped import ROOT
from tests.page.tabs import eventually
from tests.page.tabs import tabs as tabs

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"))
    course.assign(source="messy-table")
    return course


@pytest.fixture(scope="module")
def book(course):
    """A book with the handout in it, and the assignment's whole folder lying beside that."""
    shutil.copytree(course.folder / "handout", course.home / "set")
    shutil.copytree(ROOT / "book" / "static", course.home / "book" / "static")
    contents = "format: jb-book\nroot: index\nchapters:\n- file: set/messy-table\n"
    files = {"_config.yml": yaml.safe_dump(CONFIG), "_toc.yml": contents, "index.md": "# Front\n"}
    for name, text in files.items():
        (course.home / name).write_text(text, encoding="utf-8")
    run = build(course.home, course.home)
    assert run.returncode == 0, run.stdout
    return course.home / "_build" / "html"


def solution(course, student):
    notebook = nbformat.read(course.folder / "private/solution.ipynb", 4)
    for cell in notebook.cells:
        cell.source = cell.source.replace('STUDENT = ""', f'STUDENT = "{student}"')
    return notebook


def test_the_book_holds_nothing_private(course, book):
    secret = yaml.safe_load((course.folder / "private/key.json").read_bytes())["secret"]
    published = {path: path.read_bytes() for path in book.rglob("*") if path.is_file()}
    for path in book.rglob("*.zip"):
        with zipfile.ZipFile(path) as archive:
            published |= {name: archive.read(name) for name in archive.namelist()}
    assert "messy-table.tables" in published
    for hidden in secret, "Ada Byron", "def asking_rents":
        assert [name for name, content in published.items() if hidden.encode() in content] == []


def test_homework_is_done_in_the_page_and_marked(course, book, tabs):
    code = {cell.id: cell.source for cell in solution(course, "007").cells}
    with served(course.home) as address, tabs() as tab:
        tab.open(f"{address}set/messy-table.html")
        assert "no table for" in tab.run("#cell-student", code["student"].replace("007", "070"))
        assert "300 rows" in tab.run("#cell-student", code["student"])
        assert "not recorded" in tab.run("#cell-task-1", "homework.answer(1, [1, 2])")
        for number in range(1, 9):
            tab.write(f"#cell-task-{number}", code[f"task-{number}"])
        assert "8 of 8 tasks" in tab.run("#cell-hand-in")
        row = course.mark(tab.download("#cell-hand-in a[download]"))["007"]
    assert (row["total"], row["status"]) == ("20", "marked")


UNSEEDED = "homework.answer(3, np.random.default_rng().uniform(1, 2))"
TOOLBAR = ".pl-work button:nth-of-type({})"


def test_what_is_handed_in_is_what_was_last_seen_recorded(course, book, tabs):
    code = {cell.id: cell.source for cell in solution(course, "007").cells}
    with served(course.home) as address, tabs() as tab:
        tab.open(f"{address}set/messy-table.html")
        assert "Type your ID" in tab.run("#cell-task-1", 'data["rent"]')
        tab.write("#cell-student", code["student"])
        tab.run("#cell-task-1", "homework.answer(1, -5)")
        [seen] = re.findall(r"recorded: ([\d.]+)\.", tab.run("#cell-task-3", UNSEEDED))
        assert f"Task 3 is recorded: {seen}. Its code now gives" in tab.run("#cell-hand-in")
        # These are corrected after the last cell has run.
        tab.run("#cell-task-1", code["task-1"])
        tab.run("#cell-task-2", code["task-2"])
        files = [tab.download("#cell-hand-in a[download]")]

        tab.open(f"{address}set/messy-table.html")
        tab.wait_for("#cell-task-3", f"is recorded: {seen}")
        tab.wait_for("#cell-hand-in", "3 of 8 tasks")
        assert "no answer yet" not in tab.text("#cell-task-1")
        files += [tab.download("#cell-hand-in a[download]")]
        files += [tab.download(TOOLBAR.format(button)) for button in (1, 3)]
        nbformat.validate(json.loads(files[2].read_bytes()))
        for file in files:
            row = course.mark(file)["007"]
            assert (row["task_1"], row["task_2"], row["status"]) == ("2", "2", "incomplete")
            assert f"You gave {seen}." in course.feedback("007")

        tab.write("#cell-task-2", "homework.answer(2, 0)")
        tab.wait_for("#cell-hand-in", "You have changed its code")
        tab.write("#cell-student", code["student"].replace("007", "7"))
        assert "ID 7" in tab.run("#cell-student")
        tab.wait_for("#cell-hand-in", "0 of 8 tasks")


def test_homework_is_done_in_jupyterlab_and_marked(course, browser, tmp_path):
    shutil.copytree(course.folder / "handout", tmp_path / "my-lessons")
    notebook = tmp_path / "my-lessons" / "messy-table.ipynb"
    nbformat.write(solution(course, "7"), notebook)
    with driver.started_course(tmp_path) as address, browser.new_page() as page:
        driver.open_lesson(page, address, notebook.name)
        assert driver.run_all(page) == []
        page.evaluate("async () => { await jupyterapp.commands.execute('docmanager:save'); }")
        eventually(lambda: b"8 of 8 tasks" in notebook.read_bytes())
    assert course.mark(notebook)["7"]["total"] == "20"
