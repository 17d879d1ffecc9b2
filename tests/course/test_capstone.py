"""The capstone: the cost of its leak, and its studies of concrete."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import polylearn as pl
from polylearn.explore.capstone import model_choice, residual_checks
from tests.course.lessons import ROOT, cells, run_cell

LESSON = ROOT / "lessons" / "10-capstone.ipynb"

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


def test_the_leak_always_flatters_and_usually_chooses_worse(names):
    careful, careless = names["careful"], names["careless"]
    assert careless.min() > names["by_row"].best_mse and careless.mean() > careful.mean()
    assert 0 < np.sum(careless < careful) < 10


def test_the_careless_choice_happens_to_win_on_the_test_rows(names):
    concrete = names["concrete"]
    test = pl.split(concrete.X, concrete.y, validation=0, test=0.2, groups=names["mix"]).unseal()
    careful, careless = (names[search].best_model for search in ("by_mix", "by_row"))
    assert pl.mse(test.y, careless.predict(test.X)) < pl.mse(test.y, careful.predict(test.X))


def test_the_lesson_runs_without_scikit_learn_or_pandas():
    code = "\n".join(cell.source for cell in cells(LESSON, "code"))
    blocked = "import sys; sys.modules['sklearn'] = sys.modules['pandas'] = None\n"
    command = [sys.executable, "-X", "utf8", "-"]
    run = subprocess.run(
        command, input=blocked + code, cwd=LESSON.parent, capture_output=True, encoding="utf-8"
    )
    assert run.returncode == 0, run.stderr


def test_a_study_seals_and_folds_as_the_lesson_does_by_hand(names):
    study, by_hand = names["second_try"], names["test"]
    for label, (_, held_out) in enumerate(study.validation.folds):
        np.testing.assert_array_equal(
            study.table.y[held_out], names["rows"].y[names["folds"] == label]
        )
    assert study.test.baseline_rmse**2 == pytest.approx(by_hand.baseline_mse)
    assert not set(study.validation.groups) & set(study.test.groups)
    assert set(study.test.groups) == set(names["quadratic"].test.groups)


def test_no_mix_is_divided_from_its_rounded_copy(names):
    study = names["second_try"]
    gaps = np.abs(study.test.rows.X[:, None, :7] - study.validation.rows.X[:, :7])
    assert gaps.max(axis=2).min() > 1


def test_the_choice_explorer_shows_what_folds_by_row_do(names):
    study = pl.Study(names["concrete"], groups=names["mix"], degree=3, logs=False)
    explorer, rows = (
        model_choice(study),
        pl.Rows(study.table.X, study.table.y).take(np.sort(study.validation.positions)),
    )
    by_mix, by_row = (
        np.array([float(explorer.frame(place, way).numbers["MSE"]) for place in range(6)])
        for way in ("whole groups", "single rows")
    )
    for place, model in enumerate([DummyRegressor(), LinearRegression()]):
        predicted = cross_val_predict(model, rows.X, rows.y, cv=PredefinedSplit(names["folds"]))
        assert by_mix[place] == pytest.approx(np.mean((rows.y - predicted) ** 2), rel=0.005)
    assert (by_mix / by_row).argmax() == by_row.argmin() == 5
    assert study.model.recipe.shape.name == "curves of degree 3"
    assert by_mix.min() < names["by_mix"].best_mse


def test_the_residual_explorers_show_an_arch_and_then_only_a_fan(names):
    before, after = (residual_checks(names[study]) for study in ("quadratic", "second_try"))
    assert "too high" in before.frame("“age”").sentence
    assert not any("A pattern" in after.frame(n).sentence for n in after.controls["name"].values)
    along_prediction = after.frame("the prediction")
    assert "fan out" in along_prediction.sentence

    # The second study chooses the shape that the lesson fits by hand.
    rows, model = names["rows"], names["model"]
    predicted = cross_val_predict(model, rows.X, rows.y, cv=PredefinedSplit(names["folds"]))
    rmse = np.sqrt(np.mean((rows.y - predicted) ** 2))
    assert float(along_prediction.numbers["RMSE"]) == pytest.approx(rmse, rel=0.01)
