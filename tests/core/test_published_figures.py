"""Figures that were printed or certified elsewhere."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from pytest import approx

from polylearn import Lasso, LeastSquares, cross_validate, datasets, grid_search, mse, sse

REFERENCE = Path(__file__).parents[3] / "shared" / "reference"
needs_reference = pytest.mark.skipif(not REFERENCE.is_dir(), reason=f"{REFERENCE} is absent")


@pytest.mark.parametrize(
    ("coefficients", "expected"),
    [([6, -2.5, 1], 49.50108), ([4, -1.5, 1], 39.28585), ([3.96, -1, 0.8], 33.59416)],
)
def test_hand_picked_quadratics(coefficients, expected):
    train = datasets.worked_example().train
    assert sse(train.y, Polynomial(coefficients)(train.X)) == approx(expected, abs=5e-6)


def test_best_quadratic():
    train = datasets.worked_example().train
    model = LeastSquares(2).fit(train.X, train.y)
    assert [model.intercept_, *model.coef_] == approx([3.960578, -0.999858, 0.803562], abs=5e-7)


@pytest.mark.parametrize(
    ("degree", "expected", "true_mse"),
    [
        (1, [2.7392282, 5.537570, 5.480005, 3.540060], 6.939),
        (2, [1.6787222, 3.689066, 3.815343, 2.389229], 4.950),
        (9, [0.9738137, 7.228711, 3.232258, 237.0288], 6.987),
    ],
)
def test_worked_example(degree, expected, true_mse):
    holdout = datasets.worked_example()
    train, validation = holdout.train, holdout.validation
    model = LeastSquares(degree).fit(train.X, train.y)
    assert [
        mse(train.y, model.predict(train.X)),
        mse(validation.y, model.predict(validation.X)),
        holdout.test_mse(model),
        cross_validate(model, train.X, train.y, "loo").mse,
    ] == approx(expected, rel=3e-7)
    assert datasets.WORKED.true_mse(model) == approx(true_mse, abs=5e-4)


def test_auto_mpg_leave_one_out():
    cars = datasets.auto_mpg()
    search = grid_search(LeastSquares(), cars["horsepower"], cars.y, "loo", degree=range(1, 11))
    expected = "24.23151 19.24821 19.33498 19.42443 19.03321 18.97864 18.83305 18.96115 19.06863"
    assert search.mse == approx([*map(float, expected.split()), 19.49093], abs=1e-5)


@needs_reference
@pytest.mark.parametrize(
    ("model", "slopes", "test_mse"),
    [
        (LeastSquares(), [0.680, 0.263, -0.141, 0.210, 0.305, -0.288, -0.021, 0.267], 0.521),
        (Lasso(lam=28.012), [0.533, 0.169, 0, 0.002, 0.094, 0, 0, 0], 0.479),
    ],
)
def test_prostate(model, slopes, test_mse):
    table = np.loadtxt(REFERENCE / "prostate.csv", delimiter=",", skiprows=1)
    X, y, train = table[:, :8], table[:, 8], table[:, 9] == 1
    model.fit(X[train], y[train])
    assert model.coef_ * X.std(axis=0, ddof=1) == approx(slopes, abs=5e-4)
    assert list(model.coef_ == 0) == [slope == 0 for slope in slopes]
    assert mse(y[~train], model.predict(X[~train])) == approx(test_mse, abs=5e-4)


NIST_DIGITS = dict.fromkeys(["Norris", "Pontius", "Filip", "Longley", "Wampler2"], 12) | {
    "Wampler1": 8.5,
    "Wampler3": 8.5,
    "Wampler4": 8.5,
    "Wampler5": 7,
}


@needs_reference
@pytest.mark.parametrize(("name", "required"), NIST_DIGITS.items())
def test_nist_digits(name, required):
    folder = REFERENCE / "nist"
    certified = json.loads((folder / "certified.json").read_text(encoding="utf-8"))[name]
    table = np.loadtxt(folder / f"{name}.csv", delimiter=",", skiprows=1)
    model = LeastSquares(certified["degree"] or 1).fit(table[:, :-1], table[:, -1])
    assert [model.intercept_, *model.coef_] == approx(certified["coef"], rel=10**-required, abs=0)
