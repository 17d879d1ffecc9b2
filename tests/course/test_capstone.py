"""The capstone: its scikit-learn code, and its study of whatever table a student brings."""

import re
import subprocess
import sys
from html import escape
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polylearn as pl
from polylearn.explore.capstone import (
    ModelReport,
    Study,
    Upload,
    logged,
    model_choice,
    residual_checks,
    upload,
)
from polylearn.explore.capstone.patterns import pattern_along, standard_error
from polylearn.web import BOOK_VARIABLE
from tests.course.lessons import ROOT, cells, run_cell
from tests.course.test_sweep import sweep

LESSON = ROOT / "lessons" / "10-capstone.ipynb"
SAMPLE = ROOT / "lessons" / "data" / "simulated_seedlings.csv"
MARKUP = "<b>cost</b> $x$"

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def names():
    """The lesson's variables, after every cell has been run twice in a row."""
    namespace = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(LESSON.parent)
        for cell in cells(LESSON, "code"):
            assert run_cell(cell.source, namespace)[0] == run_cell(cell.source, namespace)[0]
    return namespace


def test_the_scikit_learn_code_as_shown_gives_the_lessons_numbers(names):
    prose = "\n".join(cell.source for cell in cells(LESSON, "markdown"))
    [code] = re.findall(r"```py\n(.*?)```", prose, re.S)
    printed, _ = run_cell(code, names)
    rows, folds, theirs = names["rows"], names["folds"], names["their_search"]
    assert printed.endswith(f"test MSE {names['test'].mse:.2f}\n")
    assert theirs.best_params_["polynomialfeatures__degree"] == 2
    assert names["search"].best_params["degree"] == 2
    by_fold = np.array([theirs.cv_results_[f"split{k}_test_score"] for k in range(10)])
    pooled = -np.bincount(folds) @ by_fold / len(rows)
    np.testing.assert_allclose(pooled, names["search"].mse[1:].ravel(), rtol=1e-7)


def test_the_lesson_runs_without_scikit_learn_or_pandas():
    code = "\n".join(cell.source for cell in cells(LESSON, "code"))
    blocked = "import sys; sys.modules['sklearn'] = sys.modules['pandas'] = None\n"
    command = [sys.executable, "-X", "utf8", "-"]
    run = subprocess.run(
        command, input=blocked + code, cwd=LESSON.parent, capture_output=True, encoding="utf-8"
    )
    assert run.returncode == 0, run.stderr


def test_a_study_repeats_the_steps_done_by_hand(names):
    study, by_hand = names["second_try"], names["test"]
    assert repr(names["first_try"].model) == repr(names["simplest"])
    assert repr(study.model) == repr(names["model"])
    np.testing.assert_array_equal(study.selection.folds, names["folds"])
    np.testing.assert_allclose(study.test.residuals, by_hand.residuals)
    assert pl.mse(study.test.rows.y, study.test.baseline) == pytest.approx(by_hand.baseline_mse)
    assert not set(study.groups) & set(study.test.groups)
    assert set(study.test.groups) == set(names["first_try"].test.groups)
    assert re.search(rf"This model +{by_hand.mse:.1f}", repr(ModelReport(study)))


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def noisy(signal, sd=1.0):
    return signal + sd * normal(len(signal), seed=1)


def tables():
    """What students bring: X, y, the degree that made y, and the variance of its noise."""
    x, X, wide = np.linspace(1, 12, 12), normal(300, 3), normal(45, 60)
    flags, years = (normal(200, 4) > [0, 0, 1, 2.3]) * 1.0, np.arange(1900.0, 2020)
    yield "twelve rows", x, noisy(3 * x), 1, 1
    yield "five rows", x[:5], noisy(30 * x[:5]), 1, 1
    yield "no noise", x, 2 * x + 1, 1, 0
    yield "years", years, noisy((years - 1950) ** 2 / 100), 2, 1
    yield "constant column", np.c_[X, np.full(300, 7)], noisy(3 * X[:, 0] * X[:, 1]), 2, 1
    yield "repeated column", np.c_[X, X[:, 0]], noisy(3 * X[:, 0]), 1, 1
    yield "zeros and ones", flags, noisy(flags @ [5, -4, 3, 0]), 1, 1
    yield "more columns than rows", wide, noisy(wide[:, :3] @ [5, -4, 3]), 1, 1
    yield "sixty columns", normal(600, 60), noisy(normal(600, 60).sum(axis=1)), 1, 1
    yield "long", normal(100_000), noisy(normal(100_000) ** 2), 2, 1
    yield "only noise", X, noisy(np.zeros(300)), 0, 1


@pytest.mark.parametrize(
    ("X", "y", "degree", "noise"), [pytest.param(*rest, id=name) for name, *rest in tables()]
)
def test_a_study_finds_the_truth_and_shows_it(X, y, degree, noise):
    study = Study(X, y)
    assert study.model.degree == degree
    assert noise / 3 <= np.mean(study.test.residuals**2) <= 3 * noise + 1e-8
    sweep(model_choice(study))
    sweep(residual_checks(study))
    report = ModelReport(study)
    assert report._repr_html_().count("<img alt=") == 2
    assert not re.search(r"\b(nan|inf)\b", repr(report))
    assert ("Predict the mean:" in repr(report)) == (degree == 0)


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.integers(-12, 12), st.integers(-12, 12), st.floats(-1e4, 1e4))
def test_units_change_nothing(x_power, y_power, shift):
    X = normal(120, 2)
    y = noisy(X[:, 0] ** 2 + X[:, 1])
    plain, scaled = Study(X, y), Study((X + shift) * 10.0**x_power, (y - shift) * 10.0**y_power)
    np.testing.assert_allclose(
        scaled.test.residuals / 10.0**y_power, plain.test.residuals, atol=1e-6
    )


@pytest.mark.parametrize("rows", [30, 200])
def test_a_tested_row_has_no_say_in_its_own_prediction(rows):
    x = normal(rows)
    y = noisy(2 * x)
    before = Study(x, y).test
    after = Study(x, np.where(x == before.rows.X[0, 0], 1e3, y)).test
    assert after.rows.y[0] == 1e3
    assert after.predicted[0] == pytest.approx(before.predicted[0])
    assert after.baseline[0] == pytest.approx(before.baseline[0])


def test_no_mix_is_divided_from_its_rounded_copy(names):
    study = names["second_try"]
    gaps = np.abs(study.test.rows.X[:, None, :7] - study.rows.X[:, :7])
    assert gaps.max(axis=2).min() > 1


@pytest.mark.parametrize("rows", [8, 400])
def test_a_tiny_table_says_how_little_it_can_show(rows):
    text = " ".join(repr(ModelReport(Study(normal(rows), normal(rows, seed=1)))).split())
    for caveat in ["This method", "a real effect can be missed", "could hide one"]:
        assert (caveat in text) == (rows == 8)


def test_groups_and_pasted_copies_cannot_pass_noise_off_as_signal():
    X, y = np.repeat(normal(40, 8), 5, axis=0), np.repeat(normal(40, seed=1), 5)
    assert Study(X, noisy(y, 0.01)).model.degree > 1
    assert Study(X, noisy(y, 0.01), groups=np.repeat(np.arange(40), 5)).model.degree == 0
    copies = Study(X, y)
    assert copies.model.degree == 0
    assert "copies of other rows (160 rows)" in repr(ModelReport(copies))


@pytest.mark.parametrize("rows", [12, 2000])
def test_a_slip_of_the_finger_is_named(rows):
    x = np.linspace(0, 10, rows)
    y = noisy(2 * x)
    assert "slip" not in repr(ModelReport(Study(x, y)))
    y[5] = 9999
    assert "whose target is 9999," in ModelReport(Study(x, y))._repr_html_()


def test_survey_answers_that_match_by_chance_are_not_copies():
    answers = np.random.default_rng(0).integers(1, 6, size=(300, 3))
    assert not Study(answers[:, :2], answers[:, 2]).grouped


def test_the_ranges_are_those_of_the_fitted_rows():
    frame = pd.DataFrame({"year": np.arange(1990, 2021), "on": np.arange(31) % 2, "lab": 7})
    text = repr(ModelReport(Study(frame, noisy(frame["year"]))))
    assert re.search(r"year +1990 to 2020 +1992 to 2018\n +on +0 or 1 .*\n +lab +only 7,", text)


def test_a_bend_is_a_pattern_and_noise_seldom_is():
    x, rows = normal(200), np.arange(200)
    assert pattern_along("x", x, noisy(x**2 - 1), rows).clear
    alarms = [pattern_along("x", x, normal(200, seed=s), rows).clear for s in range(1, 201)]
    assert np.mean(alarms) <= 0.02


def test_copies_do_not_shrink_a_standard_error():
    values = normal(20)
    expected = values.std(ddof=1) / 20**0.5
    assert standard_error(values.repeat(5), np.arange(20).repeat(5)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Study([1, 2, 3], [1, 2, 4]), "has 3 rows"),
        (lambda: Study(normal(30), normal(30), groups=np.arange(30) % 2), "has 2 groups"),
        (lambda: Study(normal(30), np.ones(30)), "nothing to predict"),
        (lambda: Study(np.ones(30), normal(30)), "Every input is the same"),
        (lambda: Study(normal(30)), "inputs and a target"),
        (lambda: logged(pl.datasets.concrete(), "fly_ash"), "Only positive"),
        (lambda: ModelReport(pl.Ridge()), "from a study"),
    ],
)
def test_a_hopeless_request_is_refused_with_its_cause(call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call()


@pytest.mark.parametrize("role", ["input", "target"])
def test_a_name_that_looks_like_markup_stays_text(role):
    x = np.linspace(0, 1, 150)
    input_name, target_name = (MARKUP, "y") if role == "input" else ("x", MARKUP)
    study = Study(pd.DataFrame({input_name: x}), pd.Series(noisy(9 * x), name=target_name))
    checks, choice = residual_checks(study), model_choice(study)
    drawings = [ModelReport(study)._repr_html_()]
    readouts = "".join(map(checks.moving_html, checks.positions()))
    if role == "target":
        drawings += [checks.still_html(), choice.still_html()]
    else:
        assert escape(MARKUP) in readouts
    for html in drawings:
        # Had matplotlib taken $x$ for maths, the name would be in pieces.
        assert re.search(f"<text[^>]*>[^<]*{re.escape(escape(MARKUP))}", unquote(html))
    assert escape(MARKUP) in re.sub("<img[^>]*>", "", drawings[0])
    assert "<b>cost" not in unquote("".join([*drawings, readouts]))


def uploaded(content, control=None):
    control = control or Upload()
    file = {"name": "mine.csv", "type": "", "size": len(content), "content": memoryview(content)}
    control.file.value = [file | {"last_modified": pd.Timestamp(0, tz="UTC").to_pydatetime()}]
    return control


def test_an_upload_gives_the_same_report_as_the_cell(names):
    control = uploaded(SAMPLE.read_bytes())
    control.group.value = "tray"
    control.choose.click()
    assert "Dropped 1 incomplete row" in control.note.value
    control.test.click()
    paragraphs = re.compile("<p>.*?</p>|<table>.*?</table>")
    expected = paragraphs.findall(ModelReport(names["study"])._repr_html_())
    assert paragraphs.findall(control.results.children[0].value) == expected != []


def test_new_columns_clear_the_results_and_a_second_test_is_pointed_out():
    control = uploaded(SAMPLE.read_bytes())
    for inputs, warned in [(["water_ml"], False), (["light_hours"], True)]:
        control.inputs.value = inputs
        assert control.results.children == () and control.test.disabled
        control.choose.click()
        control.test.click()
        assert (upload.RETESTED in control.note.value) == warned


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"x,y\n1,2\n2,3\n3,5\n", "has 3 rows"),
        (f"x,{MARKUP}\n1,red\n2,blue\n3,red\n".encode(), escape(MARKUP)),
    ],
)
def test_a_bad_file_gets_calm_text_and_leaves_nothing_of_the_last(content, cause):
    control = uploaded(SAMPLE.read_bytes())
    control.choose.click()
    uploaded(content, control)
    if content:
        control.choose.click()
    assert cause in control.note.value
    assert control.results.children == () and control.test.disabled


def test_the_book_gets_a_note_in_place_of_the_widget(monkeypatch):
    shown = []
    monkeypatch.setenv(BOOK_VARIABLE, "1")
    monkeypatch.setattr(upload, "display", lambda bundle, raw: shown.append(bundle))
    Upload()._ipython_display_()
    assert set(shown[0]) == {"text/html", "text/plain"}
    assert upload.BOOK_NOTE in shown[0]["text/html"]
