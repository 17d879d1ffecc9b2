"""Single fits, predictions and paths, small and large."""

import warnings
from typing import Any

import numpy as np
from sklearn import linear_model as sk
from sklearn.exceptions import ConvergenceWarning

import polylearn as pl
from benchmarks.measure import Timed, compare, peak_bytes, print_comparison_header, timed
from benchmarks.peers import pipeline, simulated


def fit(
    model: Any,
    peer: Any,
    rows: int,
    columns: int,
    within: float = 1e-8,
) -> None:
    X, y = simulated(rows, columns)
    ours = Timed(timed(lambda: model.fit(X, y)).seconds, model.predict(X[:1000]))
    theirs = Timed(timed(lambda: peer.fit(X, y)).seconds, peer.predict(X[:1000]))
    compare(f"`{model}.fit`, {rows:,} × {columns:,}", ours, _name(peer), theirs, within)


def predict(model: Any, peer: Any, rows: int, columns: int) -> None:
    X, y = simulated(rows, columns)
    model, peer = model.fit(X[:5000], y[:5000]), peer.fit(X[:5000], y[:5000])
    ours, theirs = timed(lambda: model.predict(X)), timed(lambda: peer.predict(X))
    compare(f"`{model}.predict`, {rows:,} × {columns:,}", ours, _name(peer), theirs, within=1e-8)


def paths(rows: int, columns: int) -> None:
    X, y = simulated(rows, columns)
    y -= y.mean()
    lams = 2 * np.abs(y @ X).max() * np.geomspace(1, 1e-2, 100)
    shape, alphas = f"100 λ, {rows:,} × {columns:,}", lams / (2 * rows)
    ours = timed(lambda: pl.coefficient_path(pl.Lasso(), X, y, lams).weights)
    theirs = timed(lambda: sk.lasso_path(X, y, alphas=alphas)[1].T)
    compare(f"Lasso path, {shape}", ours, "`lasso_path`", theirs, within=0.05)

    def least_angle() -> Any:
        corners, _, weights = sk.lars_path(X, y, Gram="auto", method="lasso", alpha_min=alphas[-1])
        return np.transpose([np.interp(-alphas, -corners, weight) for weight in weights])

    compare(f"Lasso path, {shape}", ours, "`lars_path`", timed(least_angle), within=1e-6)
    ours = timed(lambda: pl.coefficient_path(pl.Ridge(), X, y, lams).weights)
    # One copy of y for each λ lets a single decomposition serve them all.
    copies = np.tile(y[:, None], len(lams))
    theirs = timed(lambda: sk.ridge_regression(X, copies, lams, solver="cholesky"))
    compare(f"Ridge path, {shape}", ours, "`ridge_regression`", theirs, within=1e-8)


def _name(peer: Any) -> str:
    return ", ".join(f"`{type(step).__name__}`" for _, step in getattr(peer, "steps", [(0, peer)]))


def run() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)  # the table shows how far off it stopped
    print_comparison_header()
    fit(pl.LeastSquares(), sk.LinearRegression(), 1_000_000, 20)
    for rows, columns in [(30, 1), (700, 13), (3000, 400)]:
        fit(pl.LeastSquares(), sk.LinearRegression(), rows, columns)
    fit(pl.LeastSquares(9), pipeline(9, sk.LinearRegression()), 200_000, 1)
    for rows, columns, degree in [(50, 1, 9), (700, 13, 1), (40_000, 7, 3), (200, 3000, 1)]:
        fit(pl.Ridge(degree), pipeline(degree, sk.Ridge()), rows, columns)
    for rows, columns, lam in [(700, 13, 10), (200_000, 40, 500), (3000, 400, 50), (200, 3000, 50)]:
        peer = pipeline(1, sk.Lasso(lam / (2 * rows), precompute=rows > columns))
        fit(pl.Lasso(lam=lam), peer, rows, columns, 0.01)
    single_rows = pl.GradientDescent(learning_rate=0.001, epochs=10, batch_size=1, tolerance=0)
    sgd = sk.SGDRegressor(penalty=None, learning_rate="constant", eta0=0.002, max_iter=10, tol=None)
    for rows, columns, lam in [(700, 13, 0), (700, 13, 5), (9000, 6, 0), (2500, 35, 0)]:
        sgd.set_params(penalty="l2" if lam else None, alpha=lam / rows, random_state=0)
        fit(single_rows.set_params(lam=lam), pipeline(1, sgd), rows, columns, 0.2)
    for rows, columns in [(700, 13), (200_000, 40)]:
        peer = pipeline(1, sk.SGDRegressor(penalty=None, random_state=0))
        fit(pl.GradientDescent(), peer, rows, columns, within=0.1)
    for rows, columns in [(200, 3), (1_000_000, 20)]:
        predict(pl.LeastSquares(), sk.LinearRegression(), rows, columns)
    predict(pl.Ridge(3), pipeline(3, sk.Ridge()), 100_000, 7)
    for rows, columns in [(700, 13), (50_000, 40), (200, 3000)]:
        paths(rows, columns)

    X, y = simulated(1_000_000, 20)
    extra = peak_bytes(lambda: pl.LeastSquares().fit(X, y))
    print(
        f"\n`LeastSquares().fit` on 1,000,000 × 20 peaks at {extra / 1e6:.1f} MB of extra memory. "
        f"X itself takes {X.nbytes / 1e6:.0f} MB."
    )
