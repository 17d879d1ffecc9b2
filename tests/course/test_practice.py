"""Every exercise in the package: right answers pass, and near misses do not."""

import ast
import dataclasses
import inspect
from functools import cache

import numpy as np
import pytest

import polylearn as pl
from polylearn.holdout import Rows
from polylearn.practice import Exercise
from polylearn.practice._engine import time_limit
from polylearn.practice._engine.trial import run
from polylearn.practice._engine.writing import call, source_of
from tests.course.lessons import cells
from tests.course.mutants import mutants
from tests.course.practice import every, shipped
from tests.course.shipped import LESSONS

EXERCISES = every(Exercise)
RANDOMISED = [each for each in EXERCISES if each.values[0].random_case]
REFERENCES = {}  # What each solution and known mistake made of each fresh case.


@pytest.fixture(autouse=True)
def untimed(monkeypatch):
    """Watching the clock doubles the cost of these tests, and only a `while` can need it."""
    monkeypatch.setattr(time_limit, "SECONDS", 0.3)
    monkeypatch.setattr(
        "polylearn.practice._engine.trial.within_limit",
        lambda f, *case: time_limit.within_limit(f, *case) if getattr(f, "loops", 0) else f(*case),
    )


def defined(source, exercise, names=None):
    names = dict(exercise.solution.__globals__ if names is None else names)
    exec(source, names)
    return names[exercise.solution.__name__]


def tried(exercise, function, case):
    return run(function, case, exercise.essence, timed=False)


@cache
def fresh_cases(random_case, count):
    """Cases that the checker has never seen."""
    rng = np.random.default_rng(1)
    return [random_case(rng) for _ in range(count)]


def differ(exercise, one, other):
    """Whether two functions give different answers to any of many fresh cases."""
    for case in fresh_cases(exercise.random_case, 3 * exercise.draws):
        if (key := (other, id(case))) not in REFERENCES:
            REFERENCES[key] = tried(exercise, other, case)
        if not tried(exercise, one, case).agrees_with(REFERENCES[key], exercise.tolerance):
            return True
    return False


def with_rounding_error(value, rng):
    if isinstance(value, np.ndarray) and value.dtype == float and (value % 1 != 0).any():
        return value * rng.normal(1, 1e-14, value.shape)
    if isinstance(value, Rows):
        return Rows(value.X, with_rounding_error(value.y, rng))
    if isinstance(value, list | tuple):
        return type(value)(with_rounding_error(item, rng) for item in value)
    return value


def test_our_exercises_have_hints_mistakes_and_random_cases():
    randomised = {}
    for each in shipped(Exercise):
        [exercise] = each.values
        assert len(exercise.mistakes) >= 2 and len(exercise.hints) >= 2, each.id
        randomised.setdefault(each.id.partition(".")[0], []).append(bool(exercise.random_case))
    # Most, not all: an instructor may add one to a module of ours, with chosen cases alone.
    assert not [module for module, drawn in randomised.items() if np.mean(drawn) < 0.5]


@pytest.mark.parametrize("exercise", EXERCISES)
class TestExercise:
    def test_the_solution_as_shown_passes_in_each_lesson_that_sets_it(self, exercise):
        """Pasted over the stub, with only the lesson's first cell run."""
        verdict = exercise.check(exercise.solution)
        assert verdict.state == "passed"
        name = exercise.solution.__name__
        module = exercise.solution.__module__.rpartition(".")[2]
        for lesson in LESSONS:
            code = [cell.source for cell in cells(lesson, "code")]
            if f"practice import {module} as" not in "".join(code):
                continue
            for stub in (source for source in code if f".check({name})" in source):
                names = {}
                exec(code[0], names)
                assert exercise.check(defined(verdict.solution, exercise, names))
                [definition] = [n for n in ast.parse(stub).body if getattr(n, "name", "") == name]
                arguments = [argument.arg for argument in definition.args.args]
                assert arguments == list(inspect.signature(exercise.solution).parameters)

    def test_each_mistake_gets_its_own_message(self, exercise):
        for explanation, wrong in exercise.mistakes.items():
            verdict = exercise.check(wrong)
            assert (verdict.state, verdict.message) == ("failed", explanation)

    def test_an_untouched_cell_waits(self, exercise):
        assert exercise.check(exercise.starting_code or (lambda *_: None)).state == "waiting"

    def test_no_constant_passes(self, exercise):
        for case in exercise.cases():
            answer = exercise.solution(*case)
            assert not exercise.check(lambda *_, answer=answer: answer)


@pytest.mark.parametrize("exercise", RANDOMISED)
class TestRandomCases:
    @pytest.mark.filterwarnings("ignore")
    def test_no_mutant_passes_or_is_blamed_for_another_mistake(self, exercise, monkeypatch):
        # Describing a stranger would run it on every case, and is tested elsewhere.
        monkeypatch.setattr(Exercise, "_description", lambda *_: "")
        for source in mutants(source_of(exercise.solution)):
            mutant = defined(source, exercise)
            mutant.loops = "while " in source
            verdict = exercise.check(mutant)
            # A mutant that passes must be right after all, as `<=` is for `<` where nothing ties.
            taken_for = exercise.solution if verdict else exercise.mistakes.get(verdict.message)
            if taken_for and differ(exercise, mutant, taken_for):
                pytest.fail(f"Draw cases that tell this from {taken_for.__name__}:\n{source}")

    def test_no_case_has_an_answer_that_hangs_on_rounding(self, exercise):
        """Ties and near-singular fits would refuse a right answer that is worked another way."""
        rng = np.random.default_rng(0)
        drawn_only = dataclasses.replace(exercise, cases=list, mistakes={}, numpy_only=False)
        verdict = drawn_only.check(lambda *case: exercise.solution(*with_rounding_error(case, rng)))
        assert verdict.state == "passed", verdict

    def test_an_input_can_be_pasted(self, exercise):
        names = inspect.signature(exercise.solution).parameters
        for case in [*exercise.cases(), *fresh_cases(exercise.random_case, 2)]:
            code = call("f", dict(zip(names, case, strict=False)))
            pasted = eval(code, {"np": np, "pl": pl, "f": lambda **given: tuple(given.values())})
            one, other = (tried(exercise, exercise.solution, c) for c in (case, pasted))
            assert not one.error and one.agrees_with(other, 1e-9)
