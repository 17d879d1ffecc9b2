import itertools
import subprocess
import sys

import numpy as np
import pytest

import polylearn as pl
from polylearn import web
from polylearn.practice import Exercise, Question, Quiz
from polylearn.practice._engine import time_limit
from polylearn.practice._engine.answers import same
from polylearn.practice._engine.habits import habits
from polylearn.practice._engine.writing import pasteable, source_of
from polylearn.practice.scoring import rmse
from polylearn.practice.start import centring


def in_place(values):
    values -= values.mean()
    return values


def forgets_to_return(values):
    values - values.mean()


def misspelt(values):
    return values - values.meen()


@pytest.mark.parametrize(
    "attempt", [in_place, lambda values: [v - sum(values) / len(values) for v in values]]
)
def test_any_right_answer_passes_and_leaves_the_inputs_alone(attempt):
    assert centring.check(attempt)
    assert "[1.0, 2.0, 9.0]" in centring.check(lambda values: 7).call


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (forgets_to_return, "needs a `return`"),
        (misspelt, "at:       return values - values.meen()"),
        (lambda values: (values - values.mean())[:, None], "shape (3, 1)"),
        (lambda values: values[0], "a single number, and it should be an array of 3"),
        (lambda values: values + 1, "expected: [-3, -2, 5]"),
        (lambda values: "text", "you gave: 'text'"),
        (lambda: 1, "TypeError"),
        (np.zeros(3), "the function itself"),
    ],
)
def test_an_unforeseen_mistake_is_described(attempt, words):
    verdict = centring.check(attempt)
    assert verdict.state == "failed" and words in repr(verdict)


def only_for_three(y, predicted):
    if len(y) == 3:
        return pl.rmse(y, predicted)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda y, p: y - p, "single number"),
        (lambda y, p: np.array([pl.rmse(y, p)]), "of one entry"),
        (lambda y, p: round(pl.rmse(y, p), 2), "rounded"),
        (lambda y, p: round(pl.rmse(y, p)), "rounded"),
        (lambda y, p: 2, "same answer whatever"),  # The first answer, 2.16, would round to this.
        (lambda y, p: f"{pl.rmse(y, p)}", "text"),
        (lambda y, p: pl.LeastSquares().fit(p, y), "a model"),
        (lambda y, p: pl.cross_validate(pl.Ridge(), y, p, folds=3), "`.mse`"),
        (lambda y, p: (y - p).std, "function `std` itself"),
        (lambda y, p: np.nan, "`nan`"),
        (lambda y, p: 10**400, "never uses `y` or `p`"),
        (lambda y, p: sys.exit(), "an error"),
        (lambda y, p: (y - p).mean ** 2, "needs its brackets"),
        (lambda y, p: pl.Ridge().fit(p, y)(p), "`model.predict(x)`"),
        (lambda y, p: list(y).argmin(), "`np.array`"),
        (lambda y, p: y @ np.eye(99), "`.shape`"),
        (lambda y, p: 0 < y < p, "two masks"),
        (lambda y, p: y[y > 0.0 & p > 0], "each comparison in brackets"),
        (lambda y, p: y[1:][p > 0], "as long as the array"),
        (lambda y, p: y(0), "square ones"),
        (lambda y, p: y[p.min()], "take a position"),
        (lambda y, p: np.column_stack(y, p), "in one list"),
        (lambda y, p: sqrt(y), "need `np.`"),  # noqa: F821
        (only_for_three, "every route"),
    ],
)
def test_a_wrong_kind_of_answer_is_named(attempt, words):
    verdict = rmse.check(attempt)
    assert verdict.state == "failed" and words in verdict.message


def summary(table):
    return table.mean(axis=0), (table > 0).all(axis=1)


def stops_early(table):
    for row in table:
        return row, row > 0


def spoilt(first=lambda x: x, second=lambda x: x):
    return lambda table: (first(summary(table)[0]), second(summary(table)[1]))


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (spoilt(first=np.negative), "first part of your answer is off. The size is right, and"),
        (spoilt(first=np.abs), "sign has been dropped"),
        (spoilt(first=np.square), "the square of"),
        (spoilt(first=np.sort), "wrong order"),
        (spoilt(first=lambda x: 3 * x), "3 times"),
        (spoilt(first=lambda x: x - 2), "too low by 2"),
        (spoilt(first=lambda x: x * x.std()), "right proportions"),
        (spoilt(first=lambda x: np.append(0, x[1:])), "Only your first entry"),
        (spoilt(first=np.mean), "Look at part 1. Your answer is a single number"),
        (spoilt(second=np.logical_not), "second part of your answer is off. That is the opposite"),
        (lambda table: (table.mean(axis=0), (table > 0).any(axis=1)), "too much through"),
        (lambda table: summary(table)[::-1], "reverse order"),
        (lambda table: summary(table - table.mean()), "add `axis=0`"),
        (lambda table: summary(table / np.std(table)), "add `axis=0`"),
        (lambda table: summary(table ^ 2), "`^` is not a power"),
        (stops_early, "first turn"),
    ],
)
def test_what_wrong_answers_have_in_common_is_named(attempt, words):
    exercise = Exercise(summary, list, [], "", random_case=lambda rng: (rng.normal(1, 2, (4, 4)),))
    assert words in exercise.check(attempt).message


def test_sound_code_draws_no_remark():
    def sound(table):
        total = 0
        for row in table:
            total += row.mean() + table.mean(0) + np.mean(table, axis=0) ** 2
        return [total + np.sum(table**2) for _ in range(2)]

    assert habits(sound, (np.ones((2, 2)),)) == []


@pytest.mark.parametrize(
    ("formula", "named"),
    [
        ("np.sqrt(np.sum((y - p) ** 2) / n)", "`n`"),
        ("np.sqrt(sum([(a - b) ** 2 / n for a, b in zip(y, p)]))", "`n`"),
        ("pl.rmse(y, x) / n", "`x` and `n`"),  # This one crashes.
        ("helper(y - p).mean()", None),  # `y` is its own, and `.mean` is not the notebook's.
    ],
)
def test_data_taken_from_the_notebook_is_named(formula, named):
    notebook = {
        "np": np,
        "pl": pl,
        "helper": np.cos,
        "n": 20,
        "x": np.ones(20),
        "y": np.ones(20),
        "mean": 1.0,
    }
    message = rmse.check(eval(f"lambda y, p: {formula}", notebook)).message
    assert f"takes {named} from elsewhere" in message if named else "elsewhere" not in message


def test_answers_that_differ_never_look_alike():
    for error in 2e-6, 1e-5, 1e-3:
        verdict = centring.check(lambda v, error=error: (v - v.mean()) * (1 + error))
        expected, given = (line.partition(":")[2] for line in verdict.evidence.splitlines())
        assert expected != given


def test_the_failing_call_repeats_the_failure_and_only_its_printout_is_kept(capsys):
    def mine(v):
        print("given", len(v))
        return v - v[:8].mean()

    verdict = centring.check(mine)
    assert verdict.evidence.endswith("printed:  given 9") and not capsys.readouterr().out
    assert abs(eval(verdict.call, {"np": np, "mine": mine}).sum()) > 0.01


@pytest.mark.parametrize(
    "value",
    [
        np.random.default_rng(0).normal(size=(600, 2)),
        np.array([np.nan, -np.inf, 1e-300]),
        np.array(["it's", "nan"]),
        np.array([True, False]),
        np.empty((0, 3)),
        {"a": [(np.float64(0.1),), range(3), None]},
    ],
)
def test_a_pasted_value_is_exact(value):
    np.testing.assert_equal(eval(pasteable(value), {"np": np}), value)


def spins(values):
    while True: pass  # noqa: E701  # fmt: skip


def swallows_everything(values):
    while len(values):
        try:
            print(np.mean(values))
        except BaseException:
            continue


def spins_in_a_helper_on_a_later_case(values):
    return values - values.mean() if len(values) == 3 else spins(values)


def spins_in_a_library(values):
    return max(map(np.sum, itertools.count()))


@pytest.mark.parametrize(
    ("attempt", "line"),
    [
        (spins, "while True"),
        (swallows_everything, "while len(values):"),
        (spins_in_a_helper_on_a_later_case, "expected: [-3.5,"),
        (spins_in_a_library, "itertools.count()"),
    ],
)
def test_an_endless_loop_is_stopped(attempt, line, monkeypatch):
    monkeypatch.setattr(time_limit, "SECONDS", 0.3)
    tracer = sys.gettrace()
    verdict = centring.check(attempt)
    assert "never ends" in verdict.message and line in verdict.evidence
    assert len(verdict.evidence) < 10_000 and sys.gettrace() is tracer


def test_the_student_can_still_interrupt():
    def interrupted(values):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        centring.check(interrupted)


def test_a_grader_can_assert_a_verdict():
    def as_nbgrader_leaves_it(values):
        raise NotImplementedError

    assert centring.check(in_place)
    assert not centring.check(misspelt)
    untouched = centring.check(as_nbgrader_leaves_it)
    assert not untouched and untouched.state == "waiting"


def test_faulty_starting_code_waits_until_its_answers_change():
    exercise = Exercise(lambda n: abs(n), lambda: [(2,), (-3,)], [], "")
    exercise.starter(lambda n: n)
    states = [exercise.check(f).state for f in (lambda n: n + 0, lambda n: -n, abs)]
    assert states == ["waiting", "failed", "passed"]


def test_a_fault_in_the_solution_is_not_laid_on_the_student():
    with pytest.raises(ZeroDivisionError):
        Exercise(lambda n: 1 / n, lambda: [(0,)], [], "").check(lambda n: n)


# fmt: off
def awkward(
    values: np.ndarray,  # as follows:
    scale: float = 2.0, *, key=lambda v:
    v,
) -> dict[str, float]:
    # Why.
    return scale * key(values)


def on_one_line(λ: float = 1): return λ
# fmt: on


def test_a_solution_is_shown_whole_without_its_annotations():
    assert source_of(awkward) == (
        "def awkward(values, scale=2.0, *, key=lambda v: v):\n"
        "    # Why.\n"
        "    return scale * key(values)"
    )
    assert source_of(on_one_line) == "def on_one_line(λ=1):\n    return λ"


def test_a_solution_whose_source_is_lost_still_checks_answers():
    exercise = Exercise(eval("lambda n: 2 * n"), lambda: [(3,)], [], "")
    verdict = exercise.check(lambda n: n + n)
    assert verdict and "<details>" not in verdict._repr_html_()


@pytest.mark.parametrize(
    ("answer", "expected", "agree"),
    [
        (" A ", "a", True),
        ([2, 1], {1, 2}, True),
        ((np.float32(0.5), [1, 2]), (0.5, np.array([1, 2])), True),
        ([1e-17, 1], np.array([0.0, 1.0]), True),
        ("1", 1.0, False),
        (["1", "2"], np.array([1.0, 2.0]), False),
        (1 + 1j, 1.0, False),
        (["a", "b"], np.array(["a", "b"]), True),
        (1e-12, 2e-12, False),
        (np.nan, 1.0, False),
        ([1, 2, 3], [1, 2], False),
        ({"a": 1}, {"b": 1}, False),
    ],
)
def test_comparing_answers(answer, expected, agree):
    assert same(answer, expected, 1e-6) == agree


def test_essence_accepts_answers_that_differ_in_what_does_not_matter():
    def shuffled(n):
        return list(range(n))

    exercise = Exercise(shuffled, lambda: [(3,), (5,)], [], "", lambda order, n: sorted(order))
    assert exercise.check(lambda n: list(range(n))[::-1])
    assert not exercise.check(lambda n: [0] * n)
    assert not exercise.check(lambda n: n)
    by_length = Exercise(shuffled, lambda: [(3,)], [], "", lambda order, n: len(order))
    assert not by_length.check(lambda n: n)


def test_the_book_never_shows_a_failed_check_and_can_leave_solutions_out(monkeypatch):
    verdict = centring.check(lambda values: "<b>cost</b>")
    assert "&lt;b&gt;cost" in verdict._repr_html_() and "def centred" in verdict._repr_html_()
    monkeypatch.setenv(web.BOOK_VARIABLE, "1")
    monkeypatch.setenv(web.NO_SOLUTIONS_VARIABLE, "1")
    html = verdict._repr_html_()
    assert "Hint 1" in html and "Not yet" not in html and "def centred" not in html


def test_quiz_text_stays_text():
    text = "<b>cost</b>"
    html = Quiz(Question(text, (text, text), [("other", text)]))._repr_html_()
    assert text not in html and html.count("&lt;b&gt;cost") == 4


def test_checking_an_answer_loads_nothing_heavy():
    program = """
import importlib, pkgutil, sys
import polylearn.practice as practice
for module in pkgutil.iter_modules(practice.__path__):
    if module.name in ["looking", "scikit_learn"]:  # A lab that teaches a library needs it.
        continue
    for value in vars(importlib.import_module(f"polylearn.practice.{module.name}")).values():
        if isinstance(value, practice.Exercise):
            assert value.check(value.solution)
print(*sys.modules)
"""
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "numpy" in loaded
    assert not loaded & {"matplotlib", "pandas", "ipywidgets", "IPython", "sklearn", "markdown_it"}


@pytest.mark.slow
def test_on_a_phone_an_error_wraps_and_a_solution_keeps_its_lines(browser):
    def raises(values):
        raise ValueError("a long message " * 20)

    verdict = centring.check(raises)
    with browser.new_page(viewport={"width": 320, "height": 600}) as page:
        page.set_content(verdict._repr_html_())
        page.get_by_text("Solution").click()
        overflows = "pre => pre.scrollWidth > pre.clientWidth"
        assert not page.locator(".pl-evidence").evaluate(overflows)
        assert page.locator("details pre").evaluate(overflows)
