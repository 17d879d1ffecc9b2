"""A study of the user's own model."""

import pickle
import re
from pathlib import Path

import numpy as np
import pandas as pd
import polars
import pytest
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import polylearn as pl
from polylearn.explore.capstone import model_choice, residual_checks
from polylearn.study import Study
from polylearn.study.report import Report
from tests.study.tables import MONTHLY, as_file, houses, noisy, normal, said

pytestmark = pytest.mark.filterwarnings("error")
LAW = pl.Prepared(pl.LeastSquares(), logs=["girth", "height"], log_target=True)


class Nearest:
    def fit(self, X, y):
        self.X, self.y = X, y

    def predict(self, X):
        return self.y[np.abs(X[:, None] - self.X).sum(axis=2).argmin(axis=1)]


def trunks(rows=30):
    girth, height = np.exp([[2.5], [4.3]] + normal(2, rows) / 4).round(1)
    volume = girth**2 * height / 500 * np.exp(normal(rows, seed=1) / 20)
    return pd.DataFrame({"girth": girth, "height": height, "volume": volume})


def by_formula(study, values):
    """What a reader gets by typing in the report's formula."""
    formula = Report(study).sections["The formula"][0].partition(" = ")[2]
    code = re.sub(r"\[(.*?)\]", r"values['\1']", formula.replace(",", ""))
    return eval(code.replace("−", "-").replace("×", "*"), {"exp": np.exp, "values": values})


def test_a_power_law_is_tested_reported_and_used_as_by_hand():
    table = trunks()
    study = Study(as_file(table), target="volume", model=LAW)
    by_hand = pl.cross_validate(LAW, table[["girth", "height"]], table.volume)
    assert study.test.rmse**2 == pytest.approx(by_hand.mse)
    assert study.model.coefficients()["log(girth)"] == pytest.approx(2, abs=0.1)
    assert "model_" not in vars(LAW) and list(study.importance()) == ["girth", "height"]
    logs = {f"log({name})": np.log(table[name]) for name in table}
    np.testing.assert_allclose(by_formula(study, logs), study.predict(table), rtol=1e-3)
    assert "the study's own best: straight lines" in said(study)
    low, high = pickle.loads(pickle.dumps(study)).interval(fresh := trunks(400)[30:])
    assert 0.8 < np.mean((low <= fresh.volume) & (fresh.volume <= high)) <= 0.99


def test_a_users_curve_has_a_formula_too():
    x = np.linspace(1, 9, 40)
    study = Study({"x": x}, noisy(x**2), model=pl.Ridge(degree=2, lam=0.1))
    np.testing.assert_allclose(
        by_formula(study, {"x": x, "x^2": x**2}), study.predict(x), atol=0.01
    )


@pytest.mark.slow
def test_the_tested_model_is_the_users_best_even_if_the_studys_own_is_better():
    models = {"nearest": Nearest(), "stump": DecisionTreeRegressor(max_depth=1)}
    study = Study(houses(), target="price", model=models, degree=1)
    assert "model:    nearest" in repr(study) and study.test.rmse > 15
    _, (_, *rows) = Report(study).sections["The choice"]
    assert [row[0][:16] for row in rows] == ["nearest (chosen)", "stump", "the study's own "]
    own = Study(houses(), target="price", degree=1)
    np.testing.assert_array_equal(own.test.positions, study.test.positions)
    assert float(rows[2][1]) == pytest.approx(own.validation.rmse, rel=1e-3)
    with pytest.warns(pl.FitWarning, match="Moon"):
        study.predict({"area": 90, "town": "Moon", "garden": True})
    assert model_choice(study).frame(1).sentence and residual_checks(study).frame("“area”")


def test_a_prepared_model_hears_of_the_studys_categories():
    table = as_file(houses().assign(zone=np.arange(200) % 20))
    study = Study(table, target="price", categories="zone", model=pl.Prepared(pl.Ridge()))
    assert "zone=7" in study.model.coefficients()


def test_a_warning_that_every_fold_gives_comes_once():
    with pytest.warns(pl.FitWarning) as caught:
        Study(houses().assign(twice=2 * houses().area), target="price", model=pl.LeastSquares())
    assert len(caught) == 1


def test_a_pipeline_gets_the_frame_with_its_own_types():
    table = houses().astype({"town": "category"})
    categories = make_column_selector(dtype_include=["category", "bool"])
    steps = make_column_transformer((OneHotEncoder(), categories), (StandardScaler(), ["area"]))
    pipeline = make_pipeline(steps, LinearRegression())
    study = Study(table, target="price", model=pipeline)
    X, folds = table.drop(columns="price"), study.test.folds
    training, held_out = folds[0]
    fitted = pipeline.fit(X.iloc[training], table.price[training])
    np.testing.assert_allclose(study.test.predicted, fitted.predict(X.iloc[held_out]))
    np.testing.assert_allclose(study.model.predict(X), fitted.predict(X))


@pytest.mark.parametrize("form", [as_file, polars.from_dict, lambda table: table])
def test_a_pipeline_of_numbers_works_on_any_kind_of_table(form):
    table, pipeline = trunks(), make_pipeline(StandardScaler(), LinearRegression())
    given = form(table.to_dict("list") if form is polars.from_dict else table)
    test = Study(given, target="volume", model=pipeline).test
    expected = cross_val_predict(pipeline, table.iloc[:, :2], table.volume, cv=test.folds)
    np.testing.assert_allclose(test.predicted, expected[test.positions])


def test_a_users_model_of_a_series_is_tested_forward_on_its_dates():
    study = Study(MONTHLY, target="level", model=pl.LeastSquares())
    assert "the latest 29 rows" in repr(study) and study.test.rmse < study.test.baseline_rmse / 3
    assert study.model.predict({"month": ["2030-01-01"]}) > study.table.y.max()


@pytest.mark.parametrize(
    ("model", "cause"),
    [(pl.Ridge, "Add brackets"), ({}, "empty"), ("ridge", "fit and predict"), (LAW, "'girth'")],
)
def test_a_model_that_will_not_do_is_refused_with_its_cause(model, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        Study(houses(), target="price", model=model)


def test_the_formula_and_the_recipe_show_a_logged_targets_shift():
    x = np.linspace(0, 5, 200)
    study = Study({"x": x}, np.maximum(np.exp(noisy(x, 0.02)) - 1.1, 0), degree=1)
    shift, model = study.model.recipe.shift, study.model
    assert shift > 0 and f"(the target + {shift:g})" in repr(study)
    by_coefficients = np.maximum(np.exp(model.intercept_ + model.coef_ * x) - shift, 0)
    np.testing.assert_allclose(by_coefficients, model.predict(x), atol=1e-9)
    np.testing.assert_allclose(by_formula(study, {"x": x}).clip(0), study.predict(x), atol=0.03)


def test_coefficients_that_would_not_give_the_predictions_are_refused():
    year = np.linspace(1990, 2020, 300)
    study = Study({"when": year}, noisy(10 * np.sin(year / 2.5), 0.2), time=False)
    assert study.model.degree == 9
    with pytest.raises(ValueError, match="No plain polynomial"):
        study.model.coefficients()
    assert "No plain polynomial" in said(study)


def test_a_study_shows_only_its_documented_members():
    manual = (Path(__file__).parents[2] / "docs" / "study.md").read_text("utf-8")
    shown = [name for name in dir(Study(normal(9), normal(9, seed=1))) if name[0] != "_"]
    assert [name for name in shown if not re.search(f"`{name}[`(]", manual)] == []
