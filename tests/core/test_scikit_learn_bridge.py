import pickle

import numpy as np
import pandas as pd
import polars
import pytest
from awkward_data import assert_close, make_rows
from sklearn import linear_model, metrics
from sklearn.base import clone, is_regressor
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import polylearn as pl

X, y = make_rows(40, 3)
FRAME = pd.DataFrame(X, columns=["a", "b", "c"])
FOLDS = KFold(5, shuffle=True, random_state=0)
MSE = "neg_mean_squared_error"


def test_scores():
    guess = X[:, 0]
    assert pl.mse(y, guess) == pytest.approx(metrics.mean_squared_error(y, guess))
    assert pl.rmse(y, guess) == pytest.approx(metrics.root_mean_squared_error(y, guess))
    assert pl.r2(y, guess) == pytest.approx(metrics.r2_score(y, guess))
    assert pl.sse(y[:, None], guess) == pl.sse(y, guess[:, None]) == pl.sse(y, guess)


@pytest.mark.parametrize(
    "model",
    [pl.LeastSquares(2), pl.Ridge(2, 3), pl.Lasso(2, 3), pl.GradientDescent(lam=2)],
    ids=repr,
)
def test_our_models_in_their_tools(model):
    assert is_regressor(model)
    copy = clone(model.fit(X, y))
    assert copy.get_params() == model.get_params()
    assert not hasattr(copy, "coef_")
    assert_close(pickle.loads(pickle.dumps(model)).predict(X), model.predict(X))

    pipeline = make_pipeline(StandardScaler(), copy).fit(FRAME, y)
    assert_close(pipeline.predict(FRAME), model.predict(X))
    assert type(model).__name__ in repr(pipeline)
    assert type(model).__name__ in pipeline._repr_html_()

    theirs = -cross_val_score(model, FRAME, y, cv=FOLDS, scoring=MSE)
    assert_close(pl.cross_validate(model, X, y, 5).fold_mse, theirs)
    search = GridSearchCV(model, {"degree": [0, 1]}, cv=FOLDS, scoring=MSE).fit(FRAME, y)
    ours = pl.grid_search(model, X, y, 5, degree=[0, 1])
    assert_close(ours.mse, -search.cv_results_["mean_test_score"])
    assert list(search.feature_names_in_) == ["a", "b", "c"]


def test_their_pipeline_in_our_search():
    pipeline, lams = make_pipeline(StandardScaler(), linear_model.Ridge()), [0.1, 3, 10, 500]
    theirs = pl.grid_search(pipeline, X, y, ridge__alpha=lams)
    ours = pl.grid_search(pl.Ridge(), X, y, lam=lams)
    assert_close(theirs.mse, ours.mse)
    assert theirs.simplest_params["ridge__alpha"] == ours.simplest_params["lam"]
    assert_close(theirs.best_model.predict(X), ours.best_model.predict(X))
    assert pipeline[-1].alpha == 1
    assert not hasattr(pipeline[-1], "coef_")


def test_estimators_in_a_grid_are_not_fitted_in_place():
    steps = [linear_model.Ridge(), linear_model.LinearRegression()]
    pl.grid_search(make_pipeline(linear_model.Ridge()), X, y, ridge=steps)
    assert not any(hasattr(step, "coef_") for step in steps)


def test_a_fitted_warm_start_does_not_leak_into_the_folds():
    model = linear_model.SGDRegressor(warm_start=True, max_iter=2, tol=None, random_state=0)
    fresh = pl.cross_validate(model, X, y).mse
    assert pl.cross_validate(model.fit(X, y), X, y).mse == fresh


def test_their_pipeline_may_handle_text_and_gaps():
    frame = FRAME.assign(kind=["p", "q"] * 20, a=FRAME["a"].where(FRAME["a"] < 2))
    prepare = make_column_transformer((OneHotEncoder(), ["kind"]), remainder=SimpleImputer())
    pipeline = make_pipeline(prepare, linear_model.Ridge())
    expected = -cross_val_score(pipeline, frame, y, cv=FOLDS, scoring=MSE)
    assert_close(pl.cross_validate(pipeline, frame, y, 5).fold_mse, expected)
    holdout = pl.split(frame, y)
    score, test = holdout.test_mse(pipeline.fit(holdout.train.X, holdout.train.y)), holdout.unseal()
    assert score == pytest.approx(metrics.mean_squared_error(test.y, pipeline.predict(test.X)))


def test_a_pipeline_that_works_in_place_leaves_the_callers_rows_alone():
    rows = X.copy()
    pipeline = make_pipeline(StandardScaler(copy=False), linear_model.Ridge())
    pl.grid_search(pipeline, rows, y, ridge__alpha=[1])
    assert np.array_equal(rows, X)


@pytest.mark.parametrize("column", [X[:, 0], list(X[:, 0]), FRAME["a"]])
def test_a_lone_column_reaches_them_as_a_table(column):
    theirs = pl.cross_validate(linear_model.LinearRegression(), column, y)
    assert_close(theirs.predictions, pl.cross_validate(pl.LeastSquares(), column, y).predictions)


def test_a_dataframes_names_label_the_terms_and_settle_their_order():
    model = pl.grid_search(pl.Ridge(), FRAME[["a", "b"]], y, degree=[2]).best_model
    assert list(model.coefficients()) == ["a", "b", "a^2", "a b", "b^2"]
    assert pl.coefficient_path(pl.Lasso(), FRAME, y).term_names == ["a", "b", "c"]
    assert np.array_equal(model.predict(FRAME[["b", "a"]]), model.predict(X[:, :2]))
    assert np.array_equal(model.predict(FRAME), model.predict(X[:, :2]))
    with pytest.raises(ValueError, match="fitted on the columns"):
        model.predict(FRAME[["a", "c"]])


def test_a_polars_frame_keeps_its_names_by_every_route():
    frame = polars.DataFrame(X, schema=["a", "b", "c"])
    train = pl.split(frame, polars.Series(y)).train
    for model in (
        pl.Ridge().fit(train.X, train.y),
        pl.grid_search(pl.Ridge(), frame, y, lam=1).best_model,
    ):
        assert_close(model.predict(frame.select("c", "a", "b")), model.predict(X))
        assert_close(model.predict(FRAME[["c", "a", "b"]]), model.predict(X))


@pytest.mark.parametrize("names", [["a", "a", "b"], ["a", "b", "a b"], ["a", "a", "a (2)"]])
def test_no_coefficient_is_lost_to_a_shared_name(names):
    model = pl.Ridge(2).fit(pd.DataFrame(X, columns=names), y)
    assert list(model.coefficients().values()) == list(model.coef_)


def test_ransac_can_drive_our_models():
    model = linear_model.RANSACRegressor(pl.LeastSquares(), min_samples=10, random_state=0)
    assert model.fit(X, X @ [1, 2, 3]).estimator_.coef_ == pytest.approx([1, 2, 3])


def test_a_subclass_keeps_its_keyword_only_settings():
    class Floored(pl.Ridge):
        def __init__(self, degree=1, *, floor=0):
            super().__init__(degree)
            self.floor = floor

        def predict(self, X):
            return np.maximum(super().predict(X), self.floor)

    assert repr(clone(Floored(floor=9))) == "Floored(degree=1, floor=9)"
    search = pl.grid_search(Floored(), X, y, floor=[99, -99])
    assert search.best_params == {"floor": -99}


def test_populations_can_be_pickled():
    for name in ["WORKED", "NEARLY_LINEAR", "CURVED", "WIGGLY"]:
        population = getattr(pl.datasets, name)
        assert pickle.loads(pickle.dumps(population)) == population


OUR_OWN_WORDS = "the input is refused, in words meant for a beginner"
DEPARTURES = {
    "check_estimators_unfitted": "our NotFittedError cannot subclass theirs without importing it",
    "check_fit1d": "a 1-D X is one column, as in the first lessons",
    "check_supervised_y_2d": "a y of one column is taken as it is, with no warning",
    "check_complex_data": OUR_OWN_WORDS,
    "check_dtype_object": OUR_OWN_WORDS,
    "check_estimators_empty_data_messages": OUR_OWN_WORDS,
    "check_requires_y_none": OUR_OWN_WORDS,
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "model", [pl.LeastSquares(), pl.Ridge(), pl.Lasso(), pl.GradientDescent(epochs=500)], ids=repr
)
def test_their_checks_of_an_estimator(model):
    results = check_estimator(model, on_fail=None)
    assert {each["check_name"] for each in results if each["status"] == "failed"} == set(DEPARTURES)


def test_a_dictionary_meets_their_model_by_name_and_keeps_its_row_labels():
    frame = pd.DataFrame({"a": [1.0, 2, 4, 8], "b": [3.0, 1, 2, 0]})
    target, model = 2 * frame["a"], linear_model.LinearRegression()
    model.fit(frame, target)
    assert pl.effect(model, {"b": frame["b"], "a": frame["a"]}, "a", [10])[1] == pytest.approx([20])
    with pytest.raises(ValueError, match="different orders"):
        pl.LeastSquares().fit({"a": frame["a"], "b": frame["b"].sort_values()}, target)
