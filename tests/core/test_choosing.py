"""Folds, cross-validation and grid search: what they report."""

import numpy as np
import pytest
from awkward_data import assert_close, make_rows, problems, seeded
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.model_selection import KFold

from polylearn import (
    DivergenceError,
    FitWarning,
    GradientDescent,
    Lasso,
    LeastSquares,
    Ridge,
    cross_validate,
    datasets,
    fold_labels,
    grid_search,
)
from polylearn.search import GridSearch

X, y = make_rows(23, 2)


@pytest.mark.parametrize(("rows", "folds", "seed"), [(23, 5, 0), (10, 10, 1), (101, 7, 42)])
def test_folds_are_scikit_learns(rows, folds, seed):
    labels = fold_labels(rows, folds, seed)
    for fold, (_, held_out) in enumerate(
        KFold(folds, shuffle=True, random_state=seed).split(labels)
    ):
        assert np.array_equal(np.flatnonzero(labels == fold), held_out)


def test_groups_stay_in_one_fold():
    groups = np.arange(100) % 13
    labels = fold_labels(100, 4, groups=groups)
    assert set(labels) == {0, 1, 2, 3}
    assert len(set(zip(groups, labels, strict=True))) == 13


def test_a_result_worked_by_hand():
    result = cross_validate(LeastSquares(0), range(5), [1, 3, 8, 8, 11], list("bbaaa"))
    assert result.predictions == pytest.approx([9, 9, 2, 2, 2])
    assert result.folds.tolist() == [1, 1, 0, 0, 0]
    assert result.fold_mse == pytest.approx([51, 50])
    assert (result.mse, result.standard_error) == pytest.approx((50.6, 0.5))
    assert repr(result) == "CrossValidation(MSE 50.6, standard error 0.5, 2 folds)"


def test_any_object_with_fit_and_predict_will_do():
    class Mean:
        def fit(self, X, y):
            self.mean = np.mean(y)

        def predict(self, X):
            return np.full((len(X), 1), self.mean)

    model = Mean()
    assert cross_validate(model, X, y).mse == pytest.approx(
        cross_validate(LeastSquares(0), X, y).mse
    )
    assert vars(model) == {}


def test_the_winner_is_refitted_and_the_callers_model_untouched():
    model = Ridge(lam=7)
    search = grid_search(model, X, y, degree=range(4), lam=np.logspace(-2, 2, 5))
    assert vars(model) == vars(Ridge(lam=7))
    assert search.best_mse == pytest.approx(cross_validate(Ridge(**search.best_params), X, y).mse)
    assert_close(search.best_model.weights_, Ridge(**search.best_params).fit(X, y).weights_)


@seeded
@given(
    problems(rows=(8, 400), columns=(1, 3)),
    st.sampled_from([LeastSquares(), Ridge(), Ridge(standardize=False), Lasso()]),
    st.sampled_from(["loo", 4]),
    st.sampled_from([[1], [0, 1, 2], [2, 5], [3, 4]]),
)
@pytest.mark.filterwarnings("ignore::polylearn.FitWarning")
def test_the_winner_is_the_model_that_a_fit_of_its_own_gives(problem, model, folds, degrees):
    folds = folds if model._has_leverage and not (model.lam and model.standardize) else 4
    winner = grid_search(model, *problem, folds, degree=degrees).best_model
    own = clone(winner).fit(*problem)
    assert_close(winner.predict(problem[0] + 0.01), own.predict(problem[0] + 0.01), within=1e-6)
    assert winner.term_names() == own.term_names()


def test_a_model_that_fits_twice_on_the_same_number_of_rows_gets_two_fits():
    class Twice(Ridge):
        def fit(self, X, y):
            super().fit(X, np.zeros(len(y)))
            return super().fit(X, y)

    winner = grid_search(Twice(), X, y, lam=[1]).best_model
    assert_close(winner.weights_, Ridge().fit(X, y).weights_)


@pytest.mark.parametrize("names", [("degree", "lam"), ("terms__degree", "ridge__alpha")])
def test_simplest_is_lowest_degree_then_largest_lam_in_any_order(names):
    grid = dict(zip(names, ([3, 1, 2], [1, 100, 10]), strict=True))
    mse = np.array([[1.0, 1.1, 1.1], [2.0, 2.0, 2.0], [1.2, 1.6, 1.4]])
    search = GridSearch(grid, mse, np.where(mse == 1, 0.5, 9), None)
    assert list(search.best_params.values()) == [3, 1]
    assert list(search.simplest_params.values()) == [2, 10]
    assert search.on_edge == list(names)


@pytest.mark.parametrize("values", [[0, 1, 2], [5, 1, 9], [5], [True, False], [None, 3]])
def test_not_an_edge(values):
    mse = np.arange(len(values), dtype=float)
    assert GridSearch({"setting": values}, mse, mse, None).on_edge == []


def test_a_search_prints_as_a_small_table():
    train = datasets.worked_example().train
    assert repr(grid_search(LeastSquares(), train.X, train.y, "loo", degree=[1, 2])) == (
        "Grid search: the best 2 of 2 candidates\n"
        "  degree    MSE  standard error\n"
        "       2  2.389           0.672\n"
        "       1  3.540           0.994\n"
        "Best: degree=2\n"
        "Simplest within one standard error: degree=2\n"
        "The best degree is on the grid's edge. If scores are still falling, go further."
    )


@pytest.mark.parametrize("batch_size", [None, 1])
def test_a_diverged_candidate_never_wins(batch_size):
    model = GradientDescent(epochs=2, batch_size=batch_size, tolerance=0)
    search = grid_search(model, X, y, 3, learning_rate=[1e6, 1e-9])
    assert search.mse[0] == np.inf
    assert search.best_params == search.simplest_params == {"learning_rate": 1e-9}
    assert "diverged" in repr(search)
    with pytest.raises(DivergenceError, match="Every candidate"):
        grid_search(model, X, y, 3, learning_rate=[5, 50])


@pytest.mark.parametrize("folds", [5, "loo"])
def test_many_fits_give_one_warning_at_the_callers_line(folds):
    with pytest.warns(FitWarning, match="collinear") as caught:
        grid_search(LeastSquares(), X[:, [0, 0]], y, folds, degree=[1, 2])
    assert [warning.filename for warning in caught] == [__file__]
