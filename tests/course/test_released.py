"""Students keep the notebooks that they were given, and those must run on today's package."""

import re
from pkgutil import resolve_name

import pytest

from polylearn.explore import Explorer
from polylearn.practice._engine.verdict import Verdict
from tests.copies import SECOND_RELEASE, unpack_release
from tests.course.lessons import results, shown


@pytest.fixture(scope="module")
def second_lessons(tmp_path_factory):
    return unpack_release(SECOND_RELEASE, tmp_path_factory.mktemp("second"), "lessons") / "lessons"


def assert_it_runs(folder, number):
    [lesson] = folder.glob(f"{number:02}-*.ipynb")
    states = {verdict.state for verdict in shown(lesson, Verdict)}
    assert states == (set() if number == 14 else {"waiting"})  # The project has no exercise.
    assert shown(lesson, Explorer)
    for _, value in results(lesson):
        if isinstance(value, Explorer):
            assert "<svg" in value.moving_html(value.start)
        elif hasattr(value, "_repr_html_"):
            assert value._repr_html_()


@pytest.mark.parametrize("number", range(11))
def test_a_notebook_of_the_first_release_still_runs(released_lessons, number):
    assert_it_runs(released_lessons, number)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(15))
def test_a_notebook_of_the_second_release_still_runs(second_lessons, number):
    assert_it_runs(second_lessons, number)


def test_every_name_in_the_second_releases_reference_is_where_it_was(tmp_path):
    page = unpack_release(SECOND_RELEASE, tmp_path, "book") / "book" / "reference.md"
    entries = re.findall(r"^\.\. (currentmodule|auto\w+):: ([\w.]+)", page.read_text("utf-8"), re.M)
    assert len(entries) > 30
    for kind, name in entries:
        if kind == "currentmodule":
            module = name
        else:
            assert resolve_name(name if name.startswith("polylearn") else f"{module}.{name}")
