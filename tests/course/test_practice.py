"""Every exercise and quiz in the course."""

import ast
import importlib
import inspect
import pkgutil

import pytest

import polylearn.practice
from polylearn.practice import Exercise, Quiz
from tests.course.lessons import LESSONS, cells


def every(kind):
    return [
        pytest.param(value, id=f"{module.name}.{name}")
        for module in pkgutil.iter_modules(polylearn.practice.__path__)
        for name, value in vars(
            importlib.import_module(f"polylearn.practice.{module.name}")
        ).items()
        if isinstance(value, kind)
    ]


@pytest.mark.parametrize("exercise", every(Exercise))
class TestExercise:
    def test_the_solution_passes(self, exercise):
        assert exercise.check(exercise.solution).state == "passed"

    def test_the_solution_as_shown_runs_in_its_lesson(self, exercise):
        """Pasted over the stub, with only the lesson's imports, it passes."""
        name = exercise.solution.__name__
        module = exercise.solution.__module__.rpartition(".")[2]
        sources = [[cell.source for cell in cells(lesson, "code")] for lesson in LESSONS]
        [code] = [c for c in sources if f"practice import {module} as" in "".join(c)]
        [stub] = [source for source in code if f".check({name})" in source]
        namespace = {}
        exec(code[0], namespace)
        exec(exercise.check(exercise.solution).solution, namespace)
        assert exercise.check(namespace[name]).state == "passed"
        [definition] = [n for n in ast.parse(stub).body if getattr(n, "name", "") == name]
        arguments = [argument.arg for argument in definition.args.args]
        assert arguments == list(inspect.signature(exercise.solution).parameters)

    def test_each_mistake_gets_its_own_message(self, exercise):
        assert len(exercise.mistakes) >= 2 and len(exercise.hints) >= 2
        for explanation, wrong in exercise.mistakes.items():
            verdict = exercise.check(wrong)
            assert (verdict.state, verdict.message) == ("failed", explanation)

    def test_a_stub_waits(self, exercise):
        assert exercise.check(lambda *arguments: None).state == "waiting"

    def test_no_constant_passes(self, exercise):
        for case in exercise.cases():
            answer = exercise.solution(*case)
            assert exercise.check(lambda *_, answer=answer: answer).state == "failed"


@pytest.mark.parametrize("quiz", every(Quiz))
def test_every_option_has_an_explanation_of_its_own(quiz):
    for question in quiz.questions:
        answers, explanations = zip(*question.options(), strict=True)
        assert len(set(answers)) == len(set(explanations)) == len(answers) >= 3
        assert all(len(explanation) > 20 for explanation in explanations)
