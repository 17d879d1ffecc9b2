"""A subject file holds the real method: break its main function, and the plain call fails."""

from importlib import import_module

import numpy as np
import pytest

import polylearn as pl

X = np.random.default_rng(0).normal(size=(20, 2))
y = X[:, 0] + np.sin(3 * X[:, 1])


@pytest.mark.parametrize(
    ("function", "call"),
    [
        ("least_squares.least_squares_weights", lambda: pl.LeastSquares().fit(X, y)),
        ("ridge.ridge_weights", lambda: pl.Ridge().fit(X, y)),
        ("lasso.soft_threshold", lambda: pl.Lasso().fit(X, y)),
        ("gradient_descent.gradient", lambda: pl.GradientDescent().fit(X, y)),
        ("gradient_descent.gradient", lambda: pl.GradientDescent(batch_size=1).fit(X, y)),
        ("prepare.Numbers", lambda: pl.Prepared(pl.Ridge()).fit(X, y)),
        ("bootstrap.by_rows", lambda: pl.bootstrap(np.mean, y)),
        ("inference.covariance", lambda: pl.regression_table(pl.LeastSquares(), X, y)),
    ],
)
def test_the_call_goes_through_the_lessons_own_step(function, call, monkeypatch):
    module, name = function.split(".")
    monkeypatch.setattr(import_module(f"polylearn.{module}"), name, lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        call()
