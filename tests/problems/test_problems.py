"""On 200 seeds, every problem has the right answer, and nothing but the working leads to it."""

import re
from collections import Counter
from functools import cache

import numpy as np
import pytest

from polylearn.practice.problems import PROBLEMS, Problem, numeric
from tests.problems import solutions
from tests.problems.reading import NUMBER, Sheet, value

SEEDS = 200
# Guessing scores 25%. On 200 seeds, luck alone seldom takes a fair habit past 35%.
MOST_FOR_A_HABIT = 0.42

every_problem = pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem.name)


@cache
def drawn(problem):
    return [problem(np.random.default_rng(seed)) for seed in range(SEEDS)]


def test_each_lesson_has_three_and_a_third_ask_for_judgement():
    counts = Counter(problem.lesson for problem in PROBLEMS)
    assert min(counts[lesson] for lesson in range(1, 14)) >= 3
    assert len({problem.name for problem in PROBLEMS}) == len(PROBLEMS) >= 45
    assert 3 * sum(problem.judgement for problem in PROBLEMS) >= len(PROBLEMS)


@every_problem
@pytest.mark.parametrize("seeds", [4, pytest.param(SEEDS, marks=pytest.mark.slow)])
def test_the_answer_follows_from_what_is_printed(problem, seeds):
    for question in drawn(problem)[:seeds]:
        expected = getattr(solutions, problem.name)(Sheet(question))
        answer, working = question.right
        if problem.judgement:
            matching = [text for text, _ in question.options() if re.search(expected, text)]
            assert matching == [answer], question.prompt
        else:
            # No right answer needs rounding.
            assert value(answer) == pytest.approx(expected, abs=1e-6), question.prompt
            assert answer in working


@every_problem
def test_the_options_differ_and_each_is_explained(problem):
    for question in drawn(problem):
        answers, explanations = zip(*question.options(), strict=True)
        assert len(set(answers)) == len(set(explanations)) == 4
        assert min(map(len, explanations)) > 20
        # It must also make sense on a paper that prints no options.
        assert not re.search("following|of these\\?", question.prompt)


@every_problem
def test_it_cannot_be_passed_by_recall(problem):
    questions = drawn(problem)
    assert len({(each.prompt, each.picture) for each in questions}) >= 20
    [(_, commonest)] = Counter(each.right[0] for each in questions).most_common(1)
    assert commonest / SEEDS < MOST_FOR_A_HABIT
    assert problem(np.random.default_rng(0)) == questions[0]


def habits(questions):
    """The score of always taking the option of one rank, by each measure. Ties are guessed."""
    scores = Counter()
    for question in questions:
        texts = [text for text, _ in question.options()]
        measures = {"place": range(4), "length": list(map(len, texts))}
        if all(re.fullmatch(NUMBER, text) for text in texts):
            measures["value"] = list(map(value, texts))
            measures["decimals"] = [len(text.partition(".")[2]) for text in texts]
        for name, sizes in measures.items():
            own = sizes[texts.index(question.right[0])]
            below, tied = sum(size < own for size in sizes), sizes.count(own)
            for rank in range(below, below + tied):
                scores[name, rank] += 1 / tied / len(questions)
    return scores


@every_problem
def test_neither_length_nor_rank_gives_the_answer_away(problem):
    scores = habits(drawn(problem))
    assert {habit: score for habit, score in scores.items() if score > MOST_FOR_A_HABIT} == {}


def test_no_habit_helps_across_the_course():
    for judgement in (False, True):
        questions = [q for each in PROBLEMS if each.judgement == judgement for q in drawn(each)]
        assert max(habits(questions).values()) < 0.32, habits(questions)


def test_a_small_answer_keeps_its_digits():
    wrong = [(0.002, "Halved."), (0.008, "Doubled."), (250, "Upside down.")]
    question = numeric(np.random.default_rng(0), "2 / 500?", (0.004, "Divide."), wrong)
    assert sorted(text for text, _ in question.options()) == ["0.002", "0.004", "0.008", "250"]


def test_mistakes_that_never_differ_are_reported():
    def doomed(rng):
        return numeric(rng, "2 + 2?", (4, "Add."), [(4, "Product."), (0, "Minus."), (1, "Ratio.")])

    with pytest.raises(ValueError, match="doomed never gave 3 or more mistakes"):
        Problem(doomed)(np.random.default_rng(0))
