"""The reviews mix the problems, renew their numbers, and link to sections that exist."""

import re
import sys

import pytest
from docutils.nodes import make_id

from polylearn.practice import Quiz
from polylearn.practice.problems import PROBLEMS
from polylearn.practice.problems.review import LAST_LESSONS, Review, address
from polylearn.web import BOOK_VARIABLE
from tests.course.lessons import ROOT, cells, shown


def lessons_of(quiz):
    return [int(re.match(r"From \[lesson (\d+)\]", each.prompt)[1]) for each in quiz.questions]


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem.name)
def test_the_link_leads_to_a_heading(problem, monkeypatch):
    prose = cells(ROOT / "lessons" / f"{problem.notebook}.ipynb", "markdown")
    headings = re.findall("^## (.*)", "\n".join(cell.source for cell in prose), re.M)
    assert problem.section in headings
    assert address(problem) == f"{problem.notebook}.ipynb#{problem.section.replace(' ', '-')}"
    monkeypatch.setattr(sys, "platform", "emscripten")
    assert address(problem) == f"{problem.notebook}.html#{make_id(problem.section)}"


@pytest.mark.parametrize(("number", "last"), LAST_LESSONS.items())
def test_a_notebook_shows_every_round_and_mixes_all_the_lessons_so_far(number, last):
    notebook, review = ROOT / "lessons" / f"review-{number}.ipynb", Review(number)
    *rounds, fresh = shown(notebook, Quiz)
    assert [quiz.questions for quiz in rounds] == [review.round(n).questions for n in review.rounds]
    assert {lesson for quiz in rounds for lesson in lessons_of(quiz)} == set(range(1, last + 1))
    assert all(len(set(lessons_of(quiz))) >= 3 for quiz in rounds)
    assert max(lessons_of(fresh)) <= last
    prose = "\n".join(cell.source for cell in cells(notebook, "markdown"))
    assert all((notebook.parent / name).exists() for name in re.findall(r"\]\((.*?)\)", prose))


def test_every_problem_is_in_some_review():
    rounds = [each for number in LAST_LESSONS for each in Review(number).rounds.values()]
    assert {problem for problems in rounds for problem in problems} == set(PROBLEMS)


def test_fresh_numbers_on_request(monkeypatch):
    review = Review(2)
    assert review.fresh().questions != review.fresh().questions
    assert set(lessons_of(review.fresh(3, 5))) == {3, 5}
    for mistaken in 10, 0, "3", [3]:
        with pytest.raises(ValueError, match="covers lessons 1 to 9"):
            review.fresh(mistaken)
    monkeypatch.setenv(BOOK_VARIABLE, "1")
    assert review.fresh() is None
