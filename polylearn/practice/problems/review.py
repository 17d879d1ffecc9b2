"""Problems on the screen, each with a link to the section that teaches it."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from math import ceil

from numpy.random import Generator, default_rng

from polylearn.practice._engine.quiz import Quiz
from polylearn.practice.problems import PROBLEMS, Problem
from polylearn.practice.problems.wording import pick, shuffled
from polylearn.web import in_book

LAST_LESSONS = {1: 4, 2: 9, 3: 13}  # of each review
ROUND = 7  # problems, which is about twenty-five minutes


class Review:
    """Every problem on the lessons since the last review, mixed with some on those before."""

    def __init__(self, number: int) -> None:
        self.number, self.last = number, LAST_LESSONS[number]
        self.problems = [problem for problem in PROBLEMS if problem.lesson <= self.last]
        rng, seen = default_rng(number), LAST_LESSONS.get(number - 1, 0)
        mixed = [problem for problem in self.problems if problem.lesson > seen]
        mixed += [pick(rng, self._on([lesson])) for lesson in range(1, seen + 1)]
        mixed = shuffled(rng, mixed)
        rounds = ceil(len(mixed) / ROUND)
        self.rounds = {start + 1: mixed[start::rounds] for start in range(rounds)}

    def round(self, number: int) -> Quiz:
        """The same problems and numbers every time, so that a class can discuss them."""
        if number not in self.rounds:
            raise ValueError(f"This review has rounds 1 to {len(self.rounds)}, not {number!r}.")
        return _quiz(self.rounds[number], default_rng([self.number, number]))

    def fresh(self, *lessons: int) -> Quiz | None:
        """A new round at every call, on the lessons given or on all so far."""
        problems = self._on(lessons) if lessons else self.problems
        if in_book():  # A quiz that is built into the book has no Run button.
            return None
        rng = default_rng()
        return _quiz(shuffled(rng, problems)[:ROUND], rng)

    def _on(self, lessons: Sequence[int]) -> list[Problem]:
        if any(lesson not in range(1, self.last + 1) for lesson in lessons):
            raise ValueError(
                f"This review covers lessons 1 to {self.last}. Give their numbers, as in fresh(2, "
                "3)."
            )
        return [problem for problem in self.problems if problem.lesson in lessons]


def address(problem: Problem) -> str:
    """JupyterLab and the book make different anchors from one heading."""
    if in_book() or sys.platform == "emscripten":
        anchor = "-".join(re.findall(r"[a-z0-9]+", problem.section.lower()))
        return f"{problem.notebook}.html#{anchor}"
    return f"{problem.notebook}.ipynb#{problem.section.replace(' ', '-')}"


def _quiz(problems: Sequence[Problem], rng: Generator) -> Quiz:
    questions = []
    for problem in problems:
        question = problem(rng)
        # The heading itself would often say which method to use.
        link = f"From [lesson {problem.lesson}]({address(problem)})"
        questions.append(replace(question, prompt=f"{link}\n\n{question.prompt}"))
    return Quiz(*questions)
