"""The subjects of lessons 11 to 13, small and large, beside statsmodels and scikit-learn."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn import linear_model as sk
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.inspection import permutation_importance
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import polylearn as pl
from benchmarks.measure import compare, print_comparison_header, timed
from benchmarks.peers import simulated
from polylearn._support.arrays import Vector


def table(rows: int, columns: int, errors: str) -> None:
    X, y = simulated(rows, columns)
    clustered = {"groups": np.arange(rows) // 4} if errors == "cluster" else {}

    def ours() -> Vector:
        found = pl.regression_table(pl.LeastSquares(), X, y, errors == "HC3", **clustered)
        return np.array([*found.p, *found.low, found.adjusted_r2, found.f_p, *found.vif.values()])

    def theirs() -> Vector:
        model = sm.OLS(y, sm.add_constant(X))
        found = model.fit(cov_type=errors, cov_kwds=clustered or None, use_t=True)
        vif = np.linalg.inv(np.corrcoef(X.T)).diagonal()  # far quicker than statsmodels' own
        fit = found.rsquared_adj, found.f_pvalue
        return np.array([*found.pvalues, *found.conf_int()[:, 0], *fit, *vif])

    work = f"`regression_table`, {errors}, {rows:,} × {columns}"
    compare(work, timed(ours), "statsmodels' `OLS`", timed(theirs), within=1e-8)


def importance(rows: int, columns: int) -> None:
    X, y = simulated(rows, columns)
    model, peer = pl.LeastSquares().fit(X, y), sk.LinearRegression().fit(X, y)
    settings = {"scoring": "neg_root_mean_squared_error", "n_repeats": 20, "random_state": 0}
    ours = timed(lambda: np.sort(list(pl.importance(model, X, y).values())))
    theirs = timed(lambda: np.sort(permutation_importance(peer, X, y, **settings).importances_mean))
    # The two draw different shuffles.
    compare(f"`importance`, {rows:,} × {columns}", ours, "`permutation_importance`", theirs, 0.1)


def bootstrap(rows: int, columns: int, resamples: int) -> None:
    X, y = simulated(rows, columns)

    def ours() -> Vector:
        refit = pl.LeastSquares().fit
        return pl.bootstrap(lambda X, y: refit(X, y).coef_, X, y, resamples=resamples).values

    def theirs() -> Vector:
        picks = np.random.default_rng(0).integers(rows, size=(resamples, rows))
        return np.array([sk.LinearRegression().fit(X[pick], y[pick]).coef_ for pick in picks])

    work = f"`bootstrap` of coefficients, {resamples} resamples of {rows:,} × {columns}"
    compare(work, timed(ours), "A loop of `LinearRegression`", timed(theirs), within=1e-8)


def prepared(rows: int) -> None:
    random, (numbers, y) = np.random.default_rng(0), simulated(rows, 8)
    numbers[random.random(rows) < 0.1, 0] = np.nan
    X = pd.DataFrame(numbers).add_prefix("x")
    amounts = list(X)
    X["town"] = random.choice([f"town {i}" for i in range(12)], rows)
    X["kind"] = random.choice(["flat", "terrace", "cottage"], rows)
    columns = make_column_transformer(
        (SimpleImputer(strategy="median", add_indicator=True), amounts),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["town", "kind"]),
    )
    peer = make_pipeline(columns, StandardScaler(), sk.Ridge())
    folds = KFold(10, shuffle=True, random_state=0)
    ours = timed(lambda: pl.cross_validate(pl.Prepared(pl.Ridge()), X, y).predictions)
    theirs = timed(lambda: cross_val_predict(peer, X, y, cv=folds))
    compare(f"10-fold `Prepared(Ridge())`, {rows:,} × 10", ours, "`Pipeline`", theirs, within=1e-8)


def run() -> None:
    print_comparison_header()
    for errors in ["nonrobust", "HC3", "cluster"]:
        table(200, 5, errors)
        table(100_000, 20, errors)
    importance(300, 6)
    importance(50_000, 15)
    bootstrap(200, 4, resamples=500)
    bootstrap(50_000, 15, resamples=30)
    prepared(500)
    prepared(100_000)
