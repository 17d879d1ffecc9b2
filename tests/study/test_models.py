"""What a study fits, and that nothing it is scored on has a say in it."""

import copy
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import polylearn as pl
from polylearn._numerics.ridge_shortcuts import Overlaps
from polylearn.study import Study
from polylearn.study._columns.inputs import Input, Inputs
from polylearn.study._columns.numbers import SKEWED
from polylearn.study.candidates import Recipe, Shape
from polylearn.study.fits import shrunken_means
from polylearn.study.plan import standard_error
from polylearn.study.report.patterns import PREDICTION, Pattern
from polylearn.study.study import method_of
from polylearn.study.terms import Terms
from tests.study.tables import houses, noisy, normal, said

pytestmark = pytest.mark.filterwarnings("error")


def tables():
    """What students bring: X, y, and the variance of its noise."""
    x, X, wide = np.linspace(1, 12, 12), normal(300, 3), normal(100, 130)
    flags = (normal(200, 4) > [0, 0, 1, 2.3]) * 1.0
    yield "twelve rows", x, noisy(3 * x), 1
    yield "five rows", x[:5], noisy(30 * x[:5]), 1
    yield "no noise", x, 2 * x + 1, 0
    yield "constant column", np.c_[X, np.full(300, 7)], noisy(3 * X[:, 0] * X[:, 1]), 1
    yield "repeated column", np.c_[X, X[:, 0]], noisy(3 * X[:, 0]), 1
    yield "zeros and ones", flags, noisy(flags @ [5, -4, 3, 0]), 1
    yield "more columns than rows", wide, noisy(wide[:, :3] @ [5, -4, 3]), 1
    yield "wiggly", X[:, 0], noisy(5 * np.sin(2 * X[:, 0])), 1
    yield "long", normal(12_000), noisy(normal(12_000) ** 2), 1
    yield "only noise", X, noisy(np.zeros(300)), 1


@pytest.mark.parametrize(("X", "y", "noise"), [pytest.param(*t[1:], id=t[0]) for t in tables()])
def test_a_study_gets_down_to_the_noise(X, y, noise):
    study = Study(X, y)
    assert noise / 3 <= study.test.rmse**2 <= 3 * noise + 1e-8
    assert not re.search(r"\b(nan|inf)\b", said(study))


def messy(rows, shops):
    random = np.random.default_rng(3)
    table = houses(rows).assign(
        lot=random.lognormal(size=rows), shop=random.integers(shops, size=rows)
    )
    table["price"] += 30 * np.log(table.lot) + 20 * normal(shops)[table.shop]
    table.loc[::7, "lot"] = table.loc[::9, "town"] = np.nan
    return table.astype({"shop": "category"})


@pytest.mark.parametrize(("rows", "shops"), [(40, 15), (1300, 300)])
def test_the_search_equals_refitting_each_recipe_without_each_fold(rows, shops):
    study = Study(messy(rows, shops), target="price")
    method, recipes, X, y = method_of(study), study.choice.recipes, study.table.X, study.table.y
    for recipe in recipes[:: len(recipes) // 13]:
        errors = [y[b] - method.fit(recipe, a).predict(X[b]) for a, b in study.validation.folds]
        refitted = np.mean(np.concatenate(errors) ** 2)
        assert study.choice.mse_of(recipe) == pytest.approx(refitted, rel=1e-6), recipe
    assert study.validation.rmse**2 == pytest.approx(study.choice.mse_of(study.model.recipe))


def test_a_studys_model_is_fitted_by_the_ridge_of_lesson_5(monkeypatch):
    monkeypatch.setattr("polylearn.study.fits.ridge_weights", None)
    with pytest.raises(TypeError, match="not callable"):
        Study(houses(), target="price")


def test_a_studys_model_can_be_cloned_refitted_and_cross_validated():
    table = messy(200, 9)
    study = Study(table, target="price")
    result = pl.cross_validate(study.model, table, table.price, folds=study.validation.folds)
    assert result.mse == pytest.approx(study.validation.rmse**2)
    fresh = clone(study.model)
    with pytest.raises(pl.NotFittedError):
        fresh.predict(table)
    np.testing.assert_allclose(fresh.fit(table, table.price).predict(table), study.predict(table))
    moved = table.assign(town=table.town.replace("Centre", "Moon"))
    assert fresh.fit(moved, table.price).score(moved, table.price) > 0.95


@pytest.mark.parametrize(("rows", "levels"), [(30, 2), (2500, 3), (2500, 12), (200, 50)])
def test_skipping_zeros_and_the_mirror_image_leaves_the_product_of_the_terms_whole(rows, levels):
    X = np.c_[normal(rows, 4), np.random.default_rng(1).integers([levels, 2, 9], size=(rows, 3))]
    X[::7, 0] = np.nan
    X = X[np.argsort(X[:, 4])]  # so that a block of rows can lack a category
    inputs = Inputs([Input("x", "x")] * 4 + [Input("c", "c", ("a", "b"))] * 3)
    terms = Terms(inputs, X, normal(rows), [Recipe(Shape(3, 3, by_category=True))])
    Z = terms(X) - terms(X).mean(axis=0)
    overlaps = Overlaps(terms(X), terms.sparse(X))
    np.testing.assert_allclose(overlaps.matrix, Z.T @ Z, atol=1e-13 * rows)


def test_straight_lines_are_scikit_learns_ridge_on_scaled_numbers_and_unscaled_categories():
    table = houses()
    study = Study(table, target="price")
    model = clone(study.model).set_params(recipe=Recipe(Shape(1), lam=7.0)).fit(table, table.price)
    terms = np.c_[
        StandardScaler().fit_transform(table[["area"]]),
        OneHotEncoder(sparse_output=False).fit_transform(table[["town", "garden"]]),
    ]
    np.testing.assert_allclose(
        model.predict(table), Ridge(7.0).fit(terms, table.price).predict(terms)
    )


@pytest.mark.parametrize("log_target", [False, True])
def test_the_coefficients_give_the_predictions(log_target):
    table = pd.DataFrame({"a": np.exp(normal(150)), "b": 50 + normal(150, seed=2)})
    y, recipe = noisy(table.a * table.b + 20), Recipe(Shape(3, 3), SKEWED, log_target, 0.1)
    model = Study(table, y).model.set_params(recipe=recipe).fit(table, y)
    values = {"log(a)": np.log(table.a), "b": table.b}
    total = model.intercept_
    for term, coefficient in model.coefficients().items():
        factors = [factor.partition("^") for factor in term.split()]
        total += coefficient * np.prod([values[n] ** int(p or 1) for n, _, p in factors], axis=0)
    np.testing.assert_allclose(np.exp(total) if log_target else total, model.predict(table), 1e-6)


@pytest.mark.parametrize("rows", [41, 501])
def test_a_column_with_two_values_is_straight_between_them(rows):
    x, t = np.linspace(0, 10, rows), 20 + 10 * (np.arange(rows) % 2)
    study = Study({"x": x, "t": t}, noisy(x + 0.5 * t + 0.3 * x * (t - 25), 0.3))
    assert study.predict({"x": 5, "t": 25}) == pytest.approx([17.5], abs=0.4)
    assert not any("t^" in name for name in study.model.term_names())


@settings(max_examples=5, deadline=None, derandomize=True)
@given(st.integers(-12, 12), st.integers(-12, 12))
def test_units_change_nothing(x_power, y_power):
    X = np.exp(normal(120, 2))
    y = np.exp(noisy(np.log(X[:, 0]) + X[:, 1] / 3, 0.2))
    plain, scaled = Study(X, y), Study(X * 10.0**x_power, y * 10.0**y_power)
    np.testing.assert_allclose(scaled.test.predicted / 10.0**y_power, plain.test.predicted, 1e-6)


@pytest.mark.parametrize("rows", [20, 200])
def test_a_tested_row_has_no_say_in_its_own_prediction_or_in_the_scaling(rows):
    x = normal(rows)
    y = noisy(2 * x)
    before = Study(x, y).test
    row, other = before.positions[:2]
    x[other], y[row] = 50, 1e3
    after = Study(x, y).test
    assert (after.rows.y[0], after.rows.X[1, 0]) == (1e3, 50)
    assert after.predicted[0] == pytest.approx(before.predicted[0])
    assert after.baseline[0] == pytest.approx(before.baseline[0])


def test_groups_and_pasted_copies_cannot_pass_noise_off_as_signal():
    X, y = np.repeat(normal(110, 8), 4, axis=0), np.repeat(normal(110, seed=1), 4)
    assert Study(X, noisy(y, 0.01), groups=np.repeat(np.arange(110), 4)).test.rmse > 0.7
    copies = Study(X, y)
    assert copies.test.rmse > 0.7
    assert "110 groups of repeated measurements or copies" in said(copies)


def test_survey_answers_that_match_by_chance_are_not_copies():
    answers = np.random.default_rng(0).integers(1, 6, size=(300, 3))
    assert "groups" not in repr(Study(answers[:, :2], answers[:, 2]))


def test_a_multiplying_law_is_logged_and_keeps_the_mean():
    x = np.exp(normal(3000))
    study = Study(x, 3 * x**0.5 * np.exp(0.5 * normal(3000, seed=1)), degree=1)
    assert study.model.recipe.log_inputs
    assert study.predict([1.0]) == pytest.approx([3 * np.exp(0.5**2 / 2)], rel=0.06)


@pytest.mark.parametrize("lowest", [0, -20])
def test_only_a_target_that_goes_below_zero_is_predicted_below_it(lowest):
    x = np.linspace(0, 10, 150)
    predicted, low, _, _ = Study(x, np.maximum(noisy(3 * x + lowest), lowest)).forecast([-5])
    assert (predicted[0] < 0) == (low[0] < 0) == (lowest < 0)


def test_a_curve_goes_on_straight():
    x = np.linspace(-1, 1, 150)
    far = Study(x, noisy(9 * x**2 + 9 * x**3, 0.1)).model.predict([2, 3, 4])
    assert far[2] - far[1] == pytest.approx(far[1] - far[0])
    assert far[1] > far[0]


def test_a_power_law_holds_far_outside_its_range_and_a_zero_does_not_break_it():
    x = np.linspace(2, 9, 25)
    study = Study(x, 5 * x**1.5 * np.exp(normal(25) / 500))
    assert "a power law" in str(study.model.recipe)
    *predicted, at_zero = study.forecast([0.1, 900, 0])[0]
    assert predicted == pytest.approx([5 * 0.1**1.5, 5 * 900**1.5], rel=0.02) and 0 < at_zero < 14


def test_thousands_of_categories_each_keep_their_effect():
    shop, x = np.arange(12_000) % 1500, normal(12_000)
    table = {
        "shop": [f"s{s}" for s in shop],
        "x": x,
        "y": noisy(x + 3 * normal(1500, seed=2)[shop]),
    }
    study = Study(table, target="y")
    assert study.test.rmse < 1.15
    assert study.forecast({"shop": "new", "x": 0})[0] == pytest.approx([0], abs=0.3)


def test_categories_that_differ_only_by_chance_are_shrunk_away():
    assert np.abs(shrunken_means(np.arange(6000) % 2000, normal(6000))).max() < 0.15


def test_intervals_hold_their_share_of_small_and_of_large_values():
    x = np.random.default_rng(0).uniform(1, 10, 8000)
    y = 5 * x + x * (np.exp(normal(8000, seed=1) / 2) - 1)
    study, x, y = Study(x[:2000], y[:2000]), x[2000:], y[2000:]
    for level in (0.5, 0.9):
        low, high = study.interval(x, level)
        held = (low <= y) & (y <= high)
        assert [held[x < 4].mean(), held[x > 7].mean()] == pytest.approx([level] * 2, abs=0.05)


def forecast_of(y, rows, level=0.9):
    """Study a yearly series up to a row, and give the intervals for the years after it."""
    table = pd.DataFrame({"year": 1900 + np.arange(len(y)), "y": y})
    return Study(table[:rows], target="y", degree=1, logs=False).interval(table[rows:], level)


@pytest.mark.parametrize("wanders", [0, 1])
def test_intervals_hold_their_share_of_a_series_from_the_first_step_to_the_last(wanders):
    steps = normal(60, 96)
    series = 0.4 * np.arange(96) + (steps.cumsum(axis=1) if wanders else steps)
    low, high = np.swapaxes([forecast_of(y, 80) for y in series], 0, 1)
    held = (low <= series[:, 80:]) & (series[:, 80:] <= high)
    assert 0.86 < held[:, :4].mean() < 0.98 and 0.86 < held[:, -4:].mean() < 0.98
    # Whoever knew the true process would need this width.
    needed = 2 * 1.645 * np.sqrt(np.arange(1, 17)) ** wanders
    assert np.mean((high - low) / needed) < 1.7


def test_a_series_that_has_left_its_curve_is_expected_to_stay_off_it():
    y = noisy(np.arange(110.0)) + 12 * (np.arange(110) >= 92)
    low, high = forecast_of(y, 100)
    assert ((low <= y[100:]) & (y[100:] <= high)).all()
    assert abs((low + high) / 2 - y[100:]).mean() < 3


def test_a_series_intervals_widen_with_the_level_as_students_t_does():
    levels = np.array([0.8, 0.9, 0.98])
    widths = np.array([np.ptp(forecast_of(normal(81), 80, level)) for level in levels])
    t = stats.t(4).ppf((1 + levels) / 2)
    np.testing.assert_allclose(widths / widths[0], t / t[0])


def test_importance_and_effects_recover_the_truth():
    study = Study(houses(600).assign(noise=normal(600)), target="price")
    assert list(study.importance()) == ["area", "town", "garden", "noise"]
    towns, prices = map(list, study.effect("town"))
    assert prices[towns.index("Centre")] - prices[towns.index("North")] == pytest.approx(60, abs=3)
    assert np.polyfit(*study.effect("area"), 1)[0] == pytest.approx(2, abs=0.05)


def test_a_study_survives_copying_and_pickling():
    study = Study(houses(), target="price")
    for again in (copy.deepcopy(study), pickle.loads(pickle.dumps(study))):
        np.testing.assert_array_equal(again.predict(houses()), study.predict(houses()))


def test_a_bend_and_a_fan_are_named_and_noise_seldom_is():
    x, rows = normal(200), np.arange(200)
    assert Pattern(PREDICTION, x, noisy(x**2 - 1), rows).clear
    fan = Pattern(PREDICTION, x, np.exp(x / 2) * normal(200, seed=1), rows)
    assert "fan out" in fan.of_the_spread()[0] and not fan.clear
    noise = [Pattern(PREDICTION, x, normal(200, seed=s), rows) for s in range(1, 201)]
    assert np.mean([each.clear or each.fans for each in noise]) <= 0.02


def test_copies_do_not_shrink_a_standard_error():
    values = normal(20)
    expected = values.std(ddof=1) / 20**0.5
    assert standard_error(values.repeat(5), np.arange(20).repeat(5)) == pytest.approx(expected)
