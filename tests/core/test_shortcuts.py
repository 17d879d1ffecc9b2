"""Every shortcut equals the loop that refits on each training part, scaling included."""

import tracemalloc
from itertools import product

import numpy as np
import pytest
from awkward_data import QUIRKS, assert_close, make_rows, problems, seeded
from hypothesis import given, settings
from hypothesis import strategies as st

from polylearn import (
    DivergenceError,
    GradientDescent,
    Lasso,
    LeastSquares,
    Ridge,
    cross_validate,
    datasets,
    fold_labels,
    grid_search,
)
from polylearn._numerics import shortcuts

pytestmark = pytest.mark.filterwarnings("ignore::polylearn.FitWarning")

FOLDS = st.sampled_from([2, 3, 7, "loo"])
PENALISED = st.builds(
    lambda kind, standardize: kind(standardize=standardize),
    st.sampled_from([Ridge, Lasso]),
    st.booleans(),
)


def literal_predictions(model, X, y, labels):
    predictions = np.empty(len(y))
    for fold in set(labels):
        inside = labels == fold
        predictions[inside] = model.fit(X[~inside], y[~inside]).predict(X[inside])
    return predictions


def assert_search_is_literal(model, X, y, folds, **grid):
    labels = fold_labels(len(y), folds)
    search = grid_search(model, X, y, folds, **grid)
    scores = zip(product(*grid.values()), search.mse.flat, search.standard_error.flat, strict=True)
    for values, mse, standard_error in scores:
        model.set_params(**dict(zip(grid, values, strict=True)))
        try:
            squares = (y - literal_predictions(model, X, y, labels)) ** 2
        except DivergenceError:
            assert mse == np.inf
            continue
        fold_mse = [squares[labels == fold].mean() for fold in set(labels)]
        expected = squares.mean(), np.std(fold_mse, ddof=1) / len(fold_mse) ** 0.5
        assert (mse, standard_error) == pytest.approx(expected, abs=1e-8 * max(mse, y.var()))


@seeded
@given(problems(), FOLDS)
def test_least_squares_over_degrees(problem, folds):
    assert_search_is_literal(LeastSquares(), *problem, folds, degree=[2, 0, 1, 3])


@settings(seeded, max_examples=seeded.max_examples // 2)
@given(problems(rows=(8, 25), columns=(1, 3)), FOLDS, PENALISED)
def test_penalties_over_lams_and_degrees(problem, folds, model):
    assert_search_is_literal(model, *problem, folds, lam=[3, 0.02], degree=[2, 1])


@seeded
@given(problems(rows=(8, 60), columns=(1, 12)), FOLDS, PENALISED, st.sampled_from([0, 1e-3, 2]))
def test_each_rows_prediction(problem, folds, model, lam):
    result = cross_validate(model.set_params(lam=lam), *problem, folds)
    assert_close(result.predictions, literal_predictions(model, *problem, result.folds))


@pytest.mark.parametrize("quirk", QUIRKS)
@pytest.mark.parametrize("model", [Ridge(), Lasso(), Ridge(standardize=False)])
@pytest.mark.parametrize(("rows", "columns", "degree"), [(3000, 3, 3), (30_000, 2, 2)])
def test_long_tables_which_are_read_once(quirk, model, rows, columns, degree):
    X, y = make_rows(rows, columns, quirk)
    assert_search_is_literal(model, X, y, 4, degree=[1, degree], lam=[200])


def test_folds_that_lie_far_apart():
    X, y = make_rows(4000, 2)
    labels = np.searchsorted([-2, 0, 3], X[:, 0])
    assert_search_is_literal(Ridge(), X, y, labels, degree=[1, 6], lam=[1e-3, 50])


@pytest.mark.parametrize("model", [LeastSquares(), Ridge(), Ridge(standardize=False), Lasso()])
@pytest.mark.parametrize("wild", ["X", "y"])
@pytest.mark.parametrize("folds", [5, "loo"])
def test_one_wild_value(model, wild, folds):
    X, y = make_rows(60, 2)
    (X[:, 0] if wild == "X" else y)[3] = 1e7
    result = cross_validate(model, X, y, folds)
    expected = literal_predictions(model, X, y, result.folds)
    assert result.predictions == pytest.approx(expected, rel=1e-8, abs=1e-7)


def test_leave_one_out_on_a_wide_table():
    X, y = make_rows(40, 120)
    assert_search_is_literal(Ridge(standardize=False), X, y, "loo", lam=[1e-7, 0.1, 100])


def test_leave_one_out_near_leverage_1():
    train = datasets.worked_example().train
    assert_search_is_literal(LeastSquares(), train.X, train.y, "loo", degree=range(13))


@settings(seeded, max_examples=seeded.max_examples // 4)
@given(
    problems(rows=(10, 25)),
    st.sampled_from([2, 3, "loo"]),
    st.sampled_from([1, 2, 4, 30]),
    st.sampled_from([0, 3]),
    st.sampled_from([0, 0.2]),
)
def test_learning_rates_stepped_together(problem, folds, batch_size, lam, tolerance):
    model = GradientDescent(epochs=4, batch_size=batch_size, lam=lam, tolerance=tolerance)
    assert_search_is_literal(model, *problem, folds, learning_rate=[None, 0.001, 0.05, 40])


@pytest.mark.parametrize("batch_size", [1, 4, 15, None])  # 15 is a full batch for some folds only
def test_one_descent_is_cross_validated_with_its_folds_side_by_side(batch_size):
    X, y = make_rows(23, 2)
    model = GradientDescent(batch_size=batch_size, lam=3)
    result = cross_validate(model, X, y, 3)
    assert_close(result.predictions, literal_predictions(model, X, y, result.folds))
    with pytest.raises(DivergenceError, match="largest stable rate"):
        cross_validate(model.set_params(learning_rate=40), X, y, 3)


def test_rates_on_folds_of_very_different_lengths():
    X, y = make_rows(3001, 30)
    model = GradientDescent(epochs=2, batch_size=7, lam=30, tolerance=0)
    assert_search_is_literal(model, X, y, np.arange(3001) < 500, learning_rate=[1e-4, 1e-3])


def test_settings_that_share_no_work_keep_their_axes():
    X, y = make_rows(30, 2, "units")
    grid = {"lam": [1, 10, 100], "standardize": [True, False], "degree": [1]}
    assert grid_search(Ridge(), X, y, **grid).mse.shape == (3, 2, 1)
    assert_search_is_literal(Ridge(), X, y, 5, **grid)


@pytest.mark.parametrize("folds", [3, "loo"])
def test_a_large_grid_is_scored_in_batches(folds, monkeypatch):
    monkeypatch.setattr(shortcuts, "ROOM", 70)
    X, y = make_rows(14, 2)
    assert_search_is_literal(Ridge(), X, y, folds, lam=[0, *range(1, 8)], degree=[3, 1, 2])


def test_a_large_grid_does_not_hold_every_candidates_weights(monkeypatch):
    monkeypatch.setattr(shortcuts, "ROOM", 2**17)
    X, y = make_rows(12, 1000)
    tracemalloc.start()
    grid_search(Ridge(), X, y, 2, lam=np.arange(1.0, 3001))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000 * 1000 * 8 / 4


def test_a_subclass_is_refitted_with_its_own_methods():
    class Floored(Ridge):
        def predict(self, X):
            return np.maximum(super().predict(X), 3)

    assert_search_is_literal(Floored(), *make_rows(30, 2), 3, lam=[1, 10])
