"""Columns that defeat plain powers: few values, long tails, and copies blurred by rounding."""

import warnings

import mpmath
import numpy as np
import pytest
from awkward_data import assert_close
from numpy.polynomial import Chebyshev
from test_shortcuts import assert_search_is_literal

from polylearn import (
    FitWarning,
    GradientDescent,
    Lasso,
    LeastSquares,
    Ridge,
    coefficient_path,
    datasets,
    mse,
)


def two_temperatures(rows):
    x, t = np.linspace(0, 10, rows), 20 + 10.0 * (np.arange(rows) % 2)
    noise = np.random.default_rng(0).normal(0, 0.3, rows)
    return np.column_stack([x, t]), x + 0.5 * t + 0.3 * x * (t - 25) + noise


@pytest.mark.parametrize("rows", [41, 501, 2001, 20_001])
@pytest.mark.parametrize(
    "model",
    [
        LeastSquares(2),
        LeastSquares(3),
        Ridge(2),
        Ridge(2, 0.1, False),
        Lasso(2),
        GradientDescent(2),
    ],
    ids=repr,
)
def test_two_values_give_a_line_between_them(model, rows):
    coefficients = model.fit(*two_temperatures(rows)).coefficients(["x", "t"])
    assert model.predict([[5, 25]]) == pytest.approx([17.5], abs=0.4)
    assert all(value == 0 for name, value in coefficients.items() if "t^" in name)


def test_values_that_differ_only_by_rounding_are_one_value():
    X, y = two_temperatures(501)
    X[::7, 1] = np.nextafter(X[::7, 1], 99)
    assert Ridge(2).fit(X, y).predict([[5, 25]]) == pytest.approx([17.5], abs=0.4)


@pytest.mark.parametrize("model", [Ridge(), Ridge(standardize=False), Lasso()], ids=repr)
@pytest.mark.filterwarnings("ignore::polylearn.FitWarning")
@pytest.mark.parametrize(("rows", "folds"), [(41, "loo"), (41, 4), (4001, 4)])
def test_shortcuts_count_the_values_inside_each_fold(model, rows, folds):
    X, y = two_temperatures(rows)
    X[30, 1] = 26  # a third value, which one fold takes away
    assert_search_is_literal(model, X, y, folds, degree=[1, 2, 3], lam=[0, 5])


def long_tailed(rows, seed, sigma=1):
    random = np.random.default_rng(seed)
    x = random.lognormal(0, sigma, rows)
    return x, np.log(x) + random.normal(0, 0.3, rows)


@pytest.mark.parametrize(("rows", "sigma"), [(40, 1), (300, 1), (300, 2), (5000, 1)])
@pytest.mark.parametrize("seed", range(3))
def test_training_error_never_rises_with_the_degree(rows, sigma, seed):
    x, y = long_tailed(rows, seed, sigma)
    errors = np.array([mse(y, LeastSquares(d).fit(x, y).predict(x)) for d in range(31)])
    assert (np.diff(errors) <= 1e-12).all()


@pytest.mark.parametrize("model", [LeastSquares(20), Ridge(20, 0), Lasso(20, 0, False)], ids=repr)
def test_degree_20_on_a_long_tail_equals_exact_arithmetic(model):
    x, y = long_tailed(60, 1)
    with mpmath.workdps(150):
        A = mpmath.matrix([[mpmath.mpf(value) ** k for k in range(21)] for value in x])
        exact = mpmath.lu_solve(A.T * A, A.T * mpmath.matrix(list(y)))
        predicted = np.array(list(A * exact), dtype=float)
    assert_close(model.fit(x, y).predict(x), predicted)
    assert model.coef_ == pytest.approx(np.array(list(exact), dtype=float)[1:], rel=1e-6)
    assert model.intercept_ == pytest.approx(float(exact[0]), rel=1e-6)


def test_a_path_ends_at_the_same_weights_as_least_squares():
    x, y = long_tailed(60, 1)
    path = coefficient_path(Ridge(20), x, y, [1, 0])
    assert_close(path.weights[1], LeastSquares(20).fit(x, y).weights_)


def test_degree_50_on_even_points_equals_chebyshev():
    x = np.linspace(0, 1, 13_000)
    y = np.sin(60 * x) + np.random.default_rng(0).normal(0, 0.1, len(x))
    assert_close(LeastSquares(50).fit(x, y).predict(x), Chebyshev.fit(x, y, 50)(x))


@pytest.mark.parametrize("folds", [5, "loo"])
def test_shortcuts_at_high_degrees(folds):
    x = np.random.default_rng(0).uniform(size=90)
    assert_search_is_literal(LeastSquares(), x, np.sin(9 * x) + x**9 % 0.01, folds, degree=[2, 20])


def blurred(kind):
    random = np.random.default_rng(0)
    if kind == "times":
        start, duration = 1.7e9 + random.uniform(0, 1e4, 200), random.uniform(1, 600, 200)
        return np.column_stack([start, start + duration, duration])
    shares = random.dirichlet([2, 3, 4], 200).astype(np.float32)
    return shares.astype(str).astype(float) if kind == "printed shares" else shares


@pytest.mark.parametrize("kind", ["shares", "printed shares", "times"])
@pytest.mark.parametrize("degree", [1, 2])
def test_rounding_is_not_fitted(kind, degree):
    X = blurred(kind)
    y = X[:, 2] / X[:, 2].std() + np.random.default_rng(1).normal(size=len(X))
    with pytest.warns(FitWarning, match="collinear"):
        model = LeastSquares(degree).fit(X, y)
    assert np.abs(model.weights_).max() < 5
    enough = X[:, [0, 2]]
    assert_close(model.predict(X), LeastSquares(degree).fit(enough, y).predict(enough), 1e-5)
    with warnings.catch_warnings(action="ignore", category=FitWarning):
        assert_search_is_literal(LeastSquares(), X, y, 5, degree=[degree])


def test_a_hundred_nearly_equal_wavelengths_are_all_fitted():
    meats = datasets.meats()
    X, y = meats.X[:115], meats.y[:115]
    exact = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0]
    assert_close(LeastSquares().fit(X, y).coef_, exact, within=1e-6)


def test_a_small_but_real_difference_between_columns_is_fitted():
    random = np.random.default_rng(0)
    start, duration = random.uniform(1.6e9, 1.7e9, 200), random.uniform(1, 10, 200)
    model = LeastSquares().fit(np.column_stack([start, start + duration]), duration)
    assert model.coef_ == pytest.approx([-1, 1], rel=1e-5)


@pytest.mark.parametrize("degree", [1, 2])
def test_nanosecond_timestamps_a_microsecond_apart_vary(degree):
    steps = np.arange(40)
    times = 1_700_000_000_000_000_000 + 1024 * steps
    assert LeastSquares(degree).fit(times, steps).predict(times) == pytest.approx(steps, abs=0.3)
