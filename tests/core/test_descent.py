import numpy as np
import pytest
from awkward_data import assert_close, make_rows, problems, seeded
from hypothesis import given

from polylearn import (
    DivergenceError,
    FitWarning,
    GradientDescent,
    LeastSquares,
    Ridge,
    datasets,
    grid_search,
    mse,
)

X, y = make_rows(23, 2)
TERMS = np.column_stack([np.ones(len(y)), X])
LIMIT = 2 / np.linalg.eigvalsh(2 * TERMS.T @ TERMS / len(y))[-1]


@pytest.mark.parametrize("batch_size", [1, 5, 23])
@pytest.mark.parametrize("lam", [0, 4])
def test_steps_are_the_textbooks(batch_size, lam):
    random, path = np.random.default_rng(7), [np.array([1.0, -2, 3])]
    for _ in range(3):
        order = random.permutation(len(y))
        for rows in np.split(order, range(batch_size, len(y), batch_size)):
            w = path[-1]
            gradient = -2 * TERMS[rows].T @ (y[rows] - TERMS[rows] @ w) / len(rows)
            path.append(w - 0.01 * (gradient + 2 * lam / len(y) * w * [0, 1, 1]))

    model = GradientDescent(1, 0.01, 3, batch_size, False, 7, tolerance=0, lam=lam, start=path[0])
    history = model.fit(X, y).history_
    assert_close(history.weights, path)
    assert_close(history.loss, [mse(y, TERMS @ w) + lam * w[1:] @ w[1:] / len(y) for w in path])
    assert_close([model.intercept_, *model.coef_], path[-1])
    assert history.epochs[-1] == 3


@seeded
@given(problems(rows=(20, 60), quirks=["none", "units", "outlier", "exact"]))
def test_defaults_reach_least_squares(problem):
    model = GradientDescent().fit(*problem)
    assert model.history_.converged
    assert_close(model.weights_, LeastSquares().fit(*problem).weights_, within=1e-7)


@pytest.mark.parametrize(("offset", "unit"), [(0, 1e-12), (1e9, 1), (0, 1e30), (5, 0), (0, 0)])
def test_defaults_in_any_units(offset, unit):
    cars = datasets.auto_mpg()
    inputs, target = cars.X * 1e-8, offset + unit * cars.y
    expected = LeastSquares().fit(inputs, target).predict(inputs)
    predicted = GradientDescent().fit(inputs, target).predict(inputs)
    assert predicted == pytest.approx(expected, rel=1e-12, abs=1e-6 * unit)


@pytest.mark.parametrize("batch_size", [1, 32])
def test_default_batches_end_near_the_minimum(batch_size):
    cars = datasets.auto_mpg()
    score = GradientDescent(batch_size=batch_size).fit(cars.X, cars.y).score(cars.X, cars.y)
    assert score == pytest.approx(
        LeastSquares().fit(cars.X, cars.y).score(cars.X, cars.y), abs=0.005
    )


@pytest.mark.parametrize("standardize", [True, False])
def test_lam_is_ridges(standardize):
    model = GradientDescent(2, lam=5, standardize=standardize).fit(X, y)
    assert_close(model.coef_, Ridge(2, 5, standardize).fit(X, y).coef_, within=1e-7)


def test_the_rate_limit_is_exact():
    model = GradientDescent(learning_rate=0.999 * LIMIT, standardize=False).fit(X, y)
    assert model.history_.converged
    assert model.history_.rate_limit == pytest.approx(LIMIT)
    with pytest.raises(DivergenceError, match=f"largest stable rate .* {LIMIT:.4g}"):
        model.set_params(learning_rate=1.001 * LIMIT, epochs=5).fit(X, y)


@pytest.mark.parametrize("standardize", [True, False])
def test_the_rate_limit_with_more_terms_than_rows(standardize):
    wide, target = make_rows(6, 15)
    columns = (wide - wide.mean(axis=0)) / wide.std(axis=0) if standardize else wide
    terms = np.column_stack([np.ones(6), columns])
    hessian = 2 * (terms.T @ terms + np.diag([0] + [9] * 15)) / 6
    history = GradientDescent(lam=9, standardize=standardize).fit(wide, target).history_
    assert history.rate_limit == pytest.approx(2 / np.linalg.eigvalsh(hessian)[-1])


@pytest.mark.parametrize(
    ("rate", "batch_size"), [(2, None), (1e200, None), (0.95 * LIMIT, 1), (50, 1), (1e300, 4)]
)
def test_a_diverging_path_is_refused_by_fit_but_can_be_drawn(rate, batch_size):
    model = GradientDescent(learning_rate=rate, batch_size=batch_size, standardize=False)
    history = model.trace(X, y)
    assert history.diverged
    assert np.isfinite(history.weights).all()
    assert np.isfinite(history.loss).all()
    with pytest.raises(DivergenceError, match="diverged"):
        model.fit(X, y)
    assert not hasattr(model, "weights_")


@pytest.mark.parametrize("batch_size", [None, 2])
def test_stopping_short_is_said_unless_it_was_asked_for(batch_size):
    model = GradientDescent(learning_rate=1e-4, epochs=3, batch_size=batch_size)
    with pytest.warns(FitWarning, match="stopped short"):
        model.fit(X, y)
    assert not model.set_params(tolerance=0).fit(X, y).history_.converged
    with pytest.warns(FitWarning, match="stopped short") as caught:
        grid_search(model.set_params(tolerance=1e-6), X, y, learning_rate=[1e-5, 1e-4])
    assert len(caught) == 1


def test_a_search_names_the_candidates_that_stopped_short():
    with pytest.warns(FitWarning) as caught:
        grid_search(GradientDescent(), X, y, epochs=[5000, 2], learning_rate=[0.1, 0.2])
    (message,) = [str(warning.message) for warning in caught]
    assert message.startswith("With epochs=2, learning_rate=0.1: Gradient descent stopped short")
    assert message.endswith("with a warning: epochs=2, learning_rate=0.2.")


@pytest.mark.parametrize("offset", [1e9, 1.6e12])
def test_a_flat_valley_floor_is_not_the_bottom(offset):
    steps = np.arange(50.0)
    with pytest.warns(FitWarning, match="stopped short"):
        model = GradientDescent(standardize=False, epochs=500)
        model.fit(offset + steps, steps + np.sin(steps))
    assert not model.history_.converged


def test_the_history_is_that_of_the_rows_and_settings_at_the_fit():
    inputs, model = X.copy(), GradientDescent(batch_size=2, epochs=3, tolerance=0)
    expected = model.trace(X, y).weights
    model.fit(inputs, y).set_params(seed=5)
    inputs[:] = 0
    assert_close(model.history_.weights, expected)


def test_a_long_table_is_shuffled_as_one():
    inputs, target = make_rows(3001, 30)
    terms, w = np.column_stack([np.ones(3001), inputs]), np.zeros(31)
    for rows in np.split(np.random.default_rng(0).permutation(3001), range(50, 3001, 50)):
        w += 0.001 * 2 * terms[rows].T @ (target[rows] - terms[rows] @ w) / len(rows)
    model = GradientDescent(1, 0.001, 1, 50, standardize=False, tolerance=0)
    assert_close(model.fit(inputs, target).coef_, w[1:])


def test_history_is_thinned_but_keeps_both_ends():
    history = GradientDescent(learning_rate=1e-5, epochs=50_000, tolerance=0).trace(X, y)
    assert history.steps[[0, 1000, -1]].tolist() == [0, 1000, 50_000]
    assert len(history.steps) < 1500
    assert (np.diff(history.loss) < 0).all()
