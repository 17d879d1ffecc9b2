"""Cross-validation and grid search, on the same rows and folds as the peers."""

import warnings
from typing import Any

import numpy as np
from sklearn import linear_model as sk
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV, LeaveOneOut, PredefinedSplit, cross_val_score

import polylearn as pl
from benchmarks.measure import Timed, compare, print_comparison_header, timed
from benchmarks.peers import JOBS, cv_glmnet, pipeline, simulated
from polylearn._support.arrays import Indices, Matrix, Vector


def negative_mse(model: Any, X: Matrix, y: Vector) -> float:
    """A scorer without the overhead of scikit-learn's own."""
    return -float(np.mean((y - model.predict(X)) ** 2))


def their_cv(model: Any, X: Matrix, y: Vector, cv: Any) -> float:
    return -float(cross_val_score(model, X, y, cv=cv, scoring=negative_mse, n_jobs=JOBS).mean())


def their_search(model: Any, X: Matrix, y: Vector, folds: Indices, grid: Any) -> Vector:
    """The MSE of each candidate, pooled over the rows as ours is."""
    search = GridSearchCV(model, grid, scoring=negative_mse, cv=PredefinedSplit(folds), n_jobs=JOBS)
    results, sizes = search.fit(X, y).cv_results_, np.bincount(folds)
    scores = [results[f"split{fold}_test_score"] for fold in range(len(sizes))]
    return -np.average(scores, axis=0, weights=sizes)


def their_leave_one_out(X: Matrix, y: Vector, lams: Any) -> Vector:
    return sk.RidgeCV(alphas=lams, store_cv_results=True).fit(X, y).cv_results_.mean(axis=0)


def leave_one_out_over_degrees(rows: int) -> None:
    cars, degrees = pl.datasets.auto_mpg(), range(1, 11)
    x, y = cars["horsepower"][:rows], cars.y[:rows]
    # The peers get their powers ready made.
    powers = pipeline(10, "passthrough").fit_transform(x[:, None])
    tables = [powers[:, :degree].copy() for degree in degrees]
    work = f"Leave-one-out, degrees 1 to 10, {rows} rows of Auto MPG"
    ours = timed(lambda: pl.grid_search(pl.LeastSquares(), x, y, "loo", degree=degrees).mse)
    linear = sk.LinearRegression()
    theirs = timed(lambda: np.array([their_cv(linear, X, y, LeaveOneOut()) for X in tables]))
    compare(work, ours, "`cross_val_score`", theirs, within=1e-8)
    theirs = timed(lambda: np.hstack([their_leave_one_out(X, y, [1e-12]) for X in tables]))
    compare(work, ours, "`RidgeCV`", theirs, within=1e-5)


def ridge_grid() -> None:
    cars, degrees, lams = pl.datasets.auto_mpg(), range(1, 11), np.logspace(-3, 3, 30)
    X, y, folds = cars[["horsepower"]], cars.y, pl.fold_labels(len(cars))
    grid = {"polynomialfeatures__degree": degrees, "ridge__alpha": lams}
    ours = timed(
        lambda: pl.grid_search(pl.Ridge(), X, y, folds, degree=degrees, lam=lams).mse.ravel()
    )
    theirs = timed(lambda: their_search(pipeline(2, sk.Ridge(copy_X=False)), X, y, folds, grid))
    work = "10-fold ridge, 10 degrees × 30 λ, Auto MPG"
    compare(work, ours, "`GridSearchCV`", theirs, within=1e-8)


def leave_one_out_over_lams(rows: int, columns: int) -> None:
    (X, y), lams = simulated(rows, columns), np.logspace(-2, 4, 100)
    ours = timed(lambda: pl.grid_search(pl.Ridge(standardize=False), X, y, "loo", lam=lams).mse)
    theirs = timed(lambda: their_leave_one_out(X, y, lams))
    work = f"Leave-one-out ridge, 100 λ, {rows:,} × {columns:,}"
    compare(work, ours, "`RidgeCV`", theirs, within=1e-7)


def lasso_over_lams(rows: int, columns: int) -> None:
    (X, y), folds, wide = simulated(rows, columns), pl.fold_labels(rows), columns > rows
    # glmnet's usual range. The peers scale λ by each fold's own size, so agree only roughly.
    alphas = np.abs(y @ X).max() / rows * np.geomspace(1, 1e-2 if wide else 1e-3, 100)
    lams, cv = 2 * 0.9 * rows * alphas, PredefinedSplit(folds)

    def coordinate_descent() -> Vector:
        return sk.LassoCV(alphas=alphas, cv=cv).fit(X, y).mse_path_.mean(axis=1)

    def our_curve(lams: Vector) -> Vector:
        return pl.grid_search(pl.Lasso(standardize=False), X, y, folds, lam=lams).mse

    work = f"10-fold lasso, 100 λ, {rows:,} × {columns:,}"
    ours = timed(lambda: our_curve(lams))
    compare(work, ours, "`LassoCV`", timed(coordinate_descent), within=0.01)
    # LassoLarsCV picks its own values of λ, so the answers are compared at those.
    seconds, lars = timed(lambda: sk.LassoLarsCV(cv=cv).fit(X, y))
    ours_there = Timed(ours.seconds, our_curve(2 * 0.9 * rows * lars.cv_alphas_[1:]))
    theirs = Timed(seconds, lars.mse_path_[1:].mean(axis=1))
    compare(work, ours_there, "`LassoLarsCV`", theirs, within=0.01)
    if theirs := cv_glmnet(X, y, folds, alphas):
        compare(work, ours, "`cv.glmnet`", theirs, within=0.01)


def learning_rates(epochs: int) -> None:
    (X, y), folds, rates = simulated(1000, 10), pl.fold_labels(1000, 5), np.logspace(-4, -2.3, 30)
    model = pl.GradientDescent(epochs=epochs, batch_size=1, standardize=False, tolerance=0)
    peer = sk.SGDRegressor(penalty=None, learning_rate="constant", max_iter=epochs, tol=None)
    peer.set_params(random_state=0)
    ours = timed(lambda: pl.grid_search(model, X, y, folds, learning_rate=rates).mse)
    # Its loss is half ours, and its shuffles are its own.
    theirs = timed(lambda: their_search(peer, X, y, folds, {"eta0": 2 * rates}))
    work = f"5-fold, 30 learning rates, {epochs} epochs of single rows, 1,000 × 10"
    compare(work, ours, "`GridSearchCV`, `SGDRegressor`", theirs, within=0.15)


def ridge_with_scaling(rows: int, columns: int, degree: int, folds: int | str) -> None:
    X, y = simulated(rows, columns)
    cv = PredefinedSplit(pl.fold_labels(rows, folds))
    ours = timed(lambda: pl.cross_validate(pl.Ridge(degree), X, y, folds).fold_mse.mean())
    theirs = timed(lambda: their_cv(pipeline(degree, sk.Ridge(copy_X=False)), X, y, cv))
    kind = "Leave-one-out" if folds == "loo" else f"{folds}-fold"
    work = f"{kind} ridge with scaling, degree {degree}, {rows:,} × {columns}"
    compare(work, ours, "`cross_val_score`", theirs, within=1e-8)


def run() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)  # the table shows how far off it stopped
    their_cv(sk.Ridge(), *simulated(100, 2), 10)  # start the workers before any clock does
    print_comparison_header()
    for rows in (392, 330):
        leave_one_out_over_degrees(rows)
    ridge_grid()
    for rows, columns in [(442, 10), (5000, 30), (100_000, 50)]:
        leave_one_out_over_lams(rows, columns)
    leave_one_out_over_lams(150, 600)
    for rows, columns in [(350, 12), (442, 10), (5000, 30), (100_000, 50), (100, 1000)]:
        lasso_over_lams(rows, columns)
    lasso_over_lams(800, 150)
    learning_rates(epochs=5)
    learning_rates(epochs=20)
    learning_rates(epochs=100)
    ridge_with_scaling(300, 3, degree=3, folds="loo")
    ridge_with_scaling(800, 12, degree=1, folds="loo")
    ridge_with_scaling(70_000, 6, degree=3, folds=10)
