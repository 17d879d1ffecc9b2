"""Prepared, forward folds, importance and partial dependence, beside scikit-learn's."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import linear_model as sk
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.model_selection import GridSearchCV, KFold, TimeSeriesSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import polylearn as pl
from polylearn import effects


def messy(seed=0, rows=80):
    rng = np.random.default_rng(seed)
    X = {
        "area": rng.uniform(20, 200, rows),
        "town": rng.choice(["Ely", "Ayr", "None"], rows),
        "age": np.where(rng.random(rows) < 0.2, np.nan, rng.uniform(0, 90, rows)),
    }
    y = X["area"] ** 0.8 * np.where(X["town"] == "Ely", 2, 1) * rng.lognormal(0, 0.1, rows)
    return X, y


def pipeline(model, drop=None):
    columns = make_column_transformer(
        (SimpleImputer(strategy="median", add_indicator=True), ["area", "age"]),
        (OneHotEncoder(drop=drop, handle_unknown="ignore", sparse_output=False), ["town"]),
    )
    return make_pipeline(columns, StandardScaler(), model)


def as_rows(X):
    return [list(row) for row in zip(*(column.tolist() for column in X.values()), strict=True)]


KINDS = [dict, pd.DataFrame, polars.DataFrame, as_rows]


@pytest.mark.parametrize("kind", KINDS)
def test_cross_validation_is_the_pipelines(kind):
    X, y = messy()
    folds = KFold(4, shuffle=True, random_state=0)
    theirs = cross_val_predict(pipeline(sk.Ridge(3)), pd.DataFrame(X), y, cv=folds)
    ours = pl.cross_validate(pl.Prepared(pl.Ridge(lam=3)), kind(X), y, folds=4)
    assert ours.predictions == pytest.approx(theirs, rel=1e-9)


def test_least_squares_has_a_reference_and_names_its_terms():
    X, y = messy()
    X["town"][:5] = ""
    model = pl.Prepared(pl.LeastSquares(), logs=["area"], log_target=True).fit(X, y)
    names = ["log(area)", "town=Ely", "town=None", "town missing", "age", "age missing"]
    assert list(model.coefficients()) == names
    assert model.coefficients()["log(area)"] == pytest.approx(0.8, abs=0.1)
    assert model.predict(X).mean() == pytest.approx(y.mean())
    by_hand = model.correction_ * np.exp(model.intercept_ + model.transform(X) @ model.coef_)
    assert model.predict(X) == pytest.approx(by_hand)
    with pytest.warns(pl.FitWarning, match="'ely', which no training row had"):
        model.predict({"area": [50], "town": ["ely"], "age": [None]})


def test_new_rows_are_matched_by_name_and_codes_by_value():
    X = {"x": [1, 2, 3, 4, 5, 7], "diet": [1, 2, 10, 1, 2, 10]}
    model = pl.Prepared(pl.LeastSquares(), categories="diet").fit(X, [1, 12, 23, 4, 15, 27])
    for diet in [2, 2.0, "2"]:
        new = pd.DataFrame({"note": ["a"], "diet": [diet], "x": [6]})
        assert model.predict(new) == pytest.approx([16])


YEARS = [2007, 2009, 2008] * 4


@pytest.mark.parametrize(
    "X",
    [
        pd.DataFrame({"year": YEARS}, dtype="category"),
        {"year": pd.Categorical(YEARS)},
        polars.DataFrame({"year": YEARS}).cast(str).cast(polars.Categorical),
    ],
)
def test_a_categorical_column_of_numbers_gets_indicators(X):
    model, y = pl.Prepared(pl.LeastSquares()), [1, 2, 9] * 4
    assert pl.cross_validate(model, X, y, folds="loo").mse == pytest.approx(0)
    assert model.fit(X, y).coefficients() == pytest.approx({"year=2008": 8, "year=2009": 1})
    assert model.predict({"year": [2008]}) == pytest.approx([9])
    assert pl.effect(model, X, "year")[1] == pytest.approx([1, 9, 2])


@pytest.mark.parametrize("kind", [Decimal, datetime.timedelta])
def test_decimals_and_durations_are_amounts(kind):
    X = {"a": [kind(1), None, kind(4)]}
    assert fit(X).transform(X).tolist() == [[1, 0], [2.5, 1], [4, 0]]


def test_spaces_round_a_word_make_no_new_category():
    assert fit({"party": [" D", "D\xa0", "R"]}).features_ == ["party=D", "party=R"]


def test_a_number_that_labels_a_column_is_not_taken_for_a_position():
    X = pd.DataFrame({1: [1, 2, 3], 2: [5, 4, 9]})
    assert fit(X, logs=[1]).features_ == ["log(1)", "2"]


DAYS = np.array([0, 13, 45, 50, 400, 401]) + 19_000
DATES = [datetime.date(1970, 1, 1) + datetime.timedelta(int(day)) for day in DAYS]


@pytest.mark.parametrize(
    "column",
    [
        DATES,
        DAYS.astype("datetime64[D]"),
        pd.to_datetime(pd.Series(DATES)),
        pd.to_datetime(pd.Series(DATES)).dt.tz_localize("Europe/Paris"),
        polars.Series(DATES),
        [str(date) for date in DATES],
        [f"{date:%d/%m/%Y}" for date in DATES],
        [f"{date:%m/%d/%y}" for date in DATES],
    ],
)
def test_a_date_becomes_days(column):
    model = pl.Prepared(pl.LeastSquares()).fit({"sold": column}, 2.0 * DAYS)
    assert model.transform({"sold": column}).ravel().tolist() == DAYS.tolist()
    assert model.transform({"sold": column[:1]}).item() == DAYS[0]
    assert model.predict({"sold": ["1970-01-11"]}) == pytest.approx([20])
    assert model.transform({"sold": [None]}).item() == np.median(DAYS)
    assert model.transform({"sold": [1971]}).item() == 365  # a year, and not a count of days


def test_settings_reach_the_model_and_leave_the_callers_alone():
    X, y = messy()
    inner = pl.Ridge()
    model, lams = pl.Prepared(inner), [0.1, 300]
    ours = pl.grid_search(model, X, y, folds=4, lam=lams)
    folds, score = KFold(4, shuffle=True, random_state=0), "neg_mean_squared_error"
    theirs = GridSearchCV(clone(model), {"model__lam": lams}, cv=folds, scoring=score)
    theirs.fit(pd.DataFrame(X), y)
    assert ours.mse == pytest.approx(-theirs.cv_results_["mean_test_score"])
    assert (inner.lam, model.model, ours.best_model.model.lam) == (1, inner, 0.1)
    holdout = pl.split(X, y, validation=0)
    assert holdout.test_mse(model.fit(holdout.train.X, holdout.train.y)) < y.var()
    assert not hasattr(inner, "coef_")


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(15, 60), st.integers(2, 4), st.integers(0, 99))
def test_forward_folds_are_time_series_splits_in_any_order(rows, k, seed):
    rng = np.random.default_rng(seed)
    time, y = rng.permutation(rows), rng.normal(size=rows)
    pairs = pl.forward_folds(time, k)
    for (train, held), theirs in zip(pairs, TimeSeriesSplit(k).split(time), strict=True):
        assert [sorted(time[train]), sorted(time[held])] == [list(part) for part in theirs]
    result = pl.cross_validate(pl.LeastSquares(), time, y, folds=pairs)
    misses = [y[b] - np.polyval(np.polyfit(time[a], y[a], 1), time[b]) for a, b in pairs]
    assert result.mse == pytest.approx(np.mean(np.square(misses)))
    assert np.flatnonzero(np.isnan(result.predictions)).tolist() == pairs[0][0].tolist()
    search = pl.grid_search(pl.LeastSquares(), time, y, folds=iter(pairs), degree=[0, 1])
    assert search.mse[1] == pytest.approx(result.mse)


def test_rows_of_one_day_stay_on_one_side():
    days = np.repeat(["2024-03-02", "2023-12-31", "2024-01-15"], 3)
    (first, second), (both, third) = pl.forward_folds(days, 2)
    assert [list(first), list(second), list(third)] == [[3, 4, 5], [6, 7, 8], [0, 1, 2]]
    assert len(both) == 6


def scikit_learns_shuffles(rows, repeats, seed):
    random = np.random.RandomState(np.random.RandomState(seed).randint(2**31))
    step, order, orders = np.arange(rows), np.arange(rows), []
    for _ in range(repeats):
        random.shuffle(step)
        orders.append(order := order[step])
    return orders


@pytest.mark.parametrize("kind", KINDS)
def test_importance_is_scikit_learns_given_the_same_shuffles(kind, monkeypatch):
    monkeypatch.setattr(effects, "shuffles", scikit_learns_shuffles)
    (X, y), (held, y_held) = messy(), messy(seed=1)
    peer, score = pipeline(sk.Ridge(3)).fit(pd.DataFrame(X), y), "neg_root_mean_squared_error"
    theirs = permutation_importance(
        peer, pd.DataFrame(held), y_held, scoring=score, n_repeats=2, random_state=0
    ).importances_mean
    ours = pl.importance(pl.Prepared(pl.Ridge(lam=3)).fit(kind(X), y), kind(held), y_held, 2)
    assert list(ours.values()) == pytest.approx(sorted(theirs, reverse=True))
    if kind is pd.DataFrame:
        assert pl.importance(peer, kind(held), y_held, 2) == pytest.approx(ours)


def test_partial_dependence_is_scikit_learns():
    rng = np.random.default_rng(0)
    X = rng.integers(9, size=(60, 2)).astype(float)
    model = GradientBoostingRegressor(n_estimators=5).fit(X, X[:, 0] * X[:, 1])
    theirs = partial_dependence(model, X, [1], method="brute")
    values, means = pl.effect(model, X, 1)
    assert values == pytest.approx(theirs.grid_values[0])
    assert means == pytest.approx(theirs.average[0])


@pytest.mark.parametrize("kind", KINDS[:3])
def test_an_effect_takes_words_and_keeps_among_the_rows(kind):
    X, y = messy()
    model = pl.Prepared(pl.LeastSquares()).fit(kind(X), y)
    towns, means = pl.effect(model, kind(X), "town")
    assert list(towns) == ["Ayr", "Ely", "None"]
    assert means[1] - means[0] == pytest.approx(model.coefficients()["town=Ely"])
    ages, means = pl.effect(model, kind(X), "age")
    assert np.nanmin(X["age"]) < ages[0] < ages[-1] < np.nanmax(X["age"])
    assert np.diff(means) / np.diff(ages) == pytest.approx(model.coefficients()["age"])


def test_a_whole_number_column_can_be_set_between_its_values():
    X = np.array([[1, 5], [2, 3], [4, 4], [7, 1]])
    model = pl.LeastSquares().fit(X, 2 * X[:, 0])
    assert pl.effect(model, X, "x0", [0.5])[1] == pytest.approx([1])


def fit(X, y=(1, 2, 4), **settings):
    return pl.Prepared(pl.Ridge(), **settings).fit(X, y)


X3 = {"a": [1, 2, 3]}
MANY = np.arange(5001)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: fit({"a": [1, 0, 3]}, logs=["a"]), "'a' has the value 0"),
        (lambda: fit(X3, [1, -2, 3], log_target=True), "'y' has the value -2"),
        (lambda: fit(X3, logs=["b"]), "no column named 'b'"),
        (lambda: fit({"a": list("xyz")}, logs=["a"]), "holds categories"),
        (lambda: fit({"a": [1, 2, 3], "b": [1]}), "all of one length"),
        (lambda: fit({"a": [None] * 3}), "empty in every training row"),
        (lambda: fit({"a": [1, 2, np.inf]}), "infinite"),
        (lambda: fit({"a": ["01/02/2024", "03/09/2024", "04/01/2024"]}), "day or the month"),
        (lambda: fit({"id": MANY}, MANY, categories=["id"]), "'id' alone makes 5,001"),
        (lambda: fit({"hp": ["?", *range(50, 99)]}, range(50)), r"'hp' has numbers.*'\?'"),
        (lambda: fit({"on": DATES[:3]}, logs=["on"]), "or dates"),
        (lambda: fit({"on": DATES[:3]}).predict({"on": ["2022-06-31"]}), "'on' has '2022-06-31'"),
        (lambda: fit({"on": DATES[:3]}).predict({"on": ["soon"]}), "'on' has 'soon'"),
        (lambda: pl.forward_folds(["May", "June", "July"], 2), "'May', where a date"),
        (lambda: fit(X3).predict({"b": [1]}), r"fitted on the columns \['a'\]"),
        (lambda: fit(X3).predict({"a": 1}), "even for a single row"),
        (lambda: fit(X3).predict({"a": ["big"]}), "'a' held numbers.*big"),
        (lambda: pl.Prepared(pl.Ridge()).predict(X3), "not been fitted"),
        (lambda: pl.Prepared(pl.Ridge).fit(X3, [1, 2, 3]), "is a class"),
        (lambda: pl.effect(fit(X3), X3, "b"), "no column named 'b'"),
        (lambda: pl.importance(fit(X3), X3, [1, 2]), "3 rows but `y` has 2"),
        (lambda: pl.forward_folds([1, 1, 2], 2), "need 3 times"),
        (lambda: pl.forward_folds([1, None, 2, 3], 2), "missing value"),
        (lambda: pl.cross_validate(fit(X3), X3, [1, 2, 3], [([0], [1]), ([1], [7])]), "other rows"),
        (lambda: pl.cross_validate(fit(X3), X3, [1, 2, 3], [([0], [1]), ([0], [1])]), "twice"),
        (lambda: pl.cross_validate(fit(X3), X3, [1, 2, 3], [([0], [1]), ([2], [2])]), "also holds"),
    ],
)
def test_bad_input_is_told_its_cause(call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call()


def test_columns_that_lack_the_same_rows_share_a_flag_under_least_squares():
    X, y = messy()
    X["rooms"] = np.where(np.isnan(X["age"]), np.nan, np.arange(len(y)) % 7)
    terms = pl.regression_table(pl.Prepared(pl.LeastSquares()), X, y).terms
    assert [term for term in terms if "missing" in term] == ["age missing"]
