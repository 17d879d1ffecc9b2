"""Homework on lessons 5 to 9."""

from typing import Any

import numpy as np

import polylearn as pl
from polylearn.classroom import Assignment, Columns

INTRODUCTION = """
A dairy wants to read the protein in its milk from 50 cheap sensors, in place of a slow test in
the laboratory. It has paid for that test on only 70 batches. **Can so few rows support so many
inputs?** You need lessons 5 to 9.

| Column | Meaning |
|---|---|
| `sensors` | a matrix: a row for each batch, and a column for each sensor, numbered from 0 |
| `protein` | the laboratory's result, in grams a litre: the target |
| `fold` | a fold from 0 to 4 for each batch, to use whenever a task says to cross-validate |

The sensors have different units, and many of them move together. Every model here has degree 1.
As in the lessons, penalties fall on z-scored inputs, and λ multiplies the penalty beside the SSE.
"""
LAMS = [1, 3, 10, 20, 30, 50, 70, 100, 150, 200, 300, 1000]


def draw(rng: np.random.Generator) -> tuple[Columns, Columns, Any]:
    # A few hidden qualities of the milk drive both the sensors and the protein.
    qualities = rng.normal(size=(220, rng.integers(3, 8)))
    count = qualities.shape[1]
    responses = rng.normal(rng.uniform(0, 1), 1, (count, 50))
    readings = qualities @ responses + rng.normal(0, rng.uniform(0.6, 1.2), (220, 50))
    sensors = (10 ** rng.uniform(0, 1, 50) * (readings + rng.uniform(10, 30, 50))).round(1)
    signal = qualities @ rng.normal(size=count)
    signal = signal / signal.std() + rng.normal(0, rng.uniform(0.3, 0.5), 220)
    protein = (rng.uniform(28, 42) + rng.uniform(1, 5) * signal).round(2)
    data = {"sensors": sensors[:70], "protein": protein[:70], "fold": rng.permutation(70) % 5}
    return data, {"sensors": sensors[70:]}, protein[70:]


def rows(data: Columns) -> tuple[Any, Any]:
    return data["sensors"], data["protein"]


def z_scores(X: Any) -> Any:
    return (X - X.mean(axis=0)) / X.std(axis=0)


def pulls(X: Any, y: Any) -> Any:
    """The size of z @ y for each z-scored column: its correlation with y, but for a factor."""
    return np.abs(z_scores(X).T @ (y - y.mean()))


def search(data: Columns) -> Any:
    return pl.grid_search(pl.Ridge(), *rows(data), folds=data["fold"], lam=LAMS)


assignment = Assignment("Homework: shrinkage and tuning", INTRODUCTION, draw)


# The tolerances of 3% let through a standard deviation that divides by n - 1.
@assignment.number(points=2, tolerance=0.03)
def penalty(data: Columns, new: Columns) -> Any:
    """Size up ridge's weights.

    Fit ridge with λ = 20 to all 70 rows. What is the sum of the squares of its weights, the
    quantity that λ multiplies?
    """
    return np.sum(pl.Ridge(lam=20).fit(*rows(data)).weights_ ** 2)


@penalty.mistake("Those are `coef_`, in the sensors' own units. The penalty sees `weights_`.")
def _own_units(data: Columns, new: Columns) -> Any:
    return np.sum(pl.Ridge(lam=20).fit(*rows(data)).coef_ ** 2)


@penalty.mistake("That fit did not z-score the sensors, so their units decided who was shrunk.")
def _unscaled(data: Columns, new: Columns) -> Any:
    return np.sum(pl.Ridge(lam=20, standardize=False).fit(*rows(data)).coef_ ** 2)


@penalty.mistake("That has been multiplied by λ. The task asks for the sum alone.")
def _times_lam(data: Columns, new: Columns) -> Any:
    return 20 * penalty(data, new)


@assignment.choice(range(50), points=1)
def survivor(data: Columns, new: Columns) -> Any:
    """Find the lasso's last sensor.

    Fit the lasso to all the rows, and keep raising λ. Which sensor is the last to lose its weight?
    """
    # With every other weight at 0, a sensor stays in while its pull is above λ / 2.
    return pulls(*rows(data)).argmax()


@survivor.mistake("That has the largest least-squares weight, which says little among near twins.")
def _largest_weight(data: Columns, new: Columns) -> Any:
    return np.abs(pl.LeastSquares().fit(*rows(data)).weights_).argmax()


@survivor.mistake("That sensor lasts longest without z-scoring, helped by its large units.")
def _largest_units(data: Columns, new: Columns) -> Any:
    return (pulls(*rows(data)) * data["sensors"].std(axis=0)).argmax()


@assignment.number(points=2)
def cross_validated(data: Columns, new: Columns) -> Any:
    """Cross-validate plain least squares.

    What is the cross-validation MSE of least squares on all 50 sensors, with no penalty? Compare
    it with the variance of `protein`.
    """
    return pl.cross_validate(pl.LeastSquares(), *rows(data), folds=data["fold"]).mse


@cross_validated.mistake("That is the training MSE. Predict each fold from the other folds only.")
def _training(data: Columns, new: Columns) -> Any:
    X, y = rows(data)
    return pl.mse(y, pl.LeastSquares().fit(X, y).predict(X))


@cross_validated.mistake('Those are the ten default folds. Pass `folds=data["fold"]`.')
def _ten_folds(data: Columns, new: Columns) -> Any:
    return pl.cross_validate(pl.LeastSquares(), *rows(data)).mse


@cross_validated.mistake('Those are five folds of your own. Pass `folds=data["fold"]`.')
def _five_folds(data: Columns, new: Columns) -> Any:
    return pl.cross_validate(pl.LeastSquares(), *rows(data), folds=5).mse


@assignment.number(points=3)
def selection(data: Columns, new: Columns) -> Any:
    """Score a recipe honestly.

    A colleague's recipe is to keep the three sensors whose correlation with `protein` is largest
    in size, and fit least squares to those. What is the cross-validation MSE of that recipe?
    """
    X, y = rows(data)
    predicted = np.zeros(len(y))
    for fold in range(5):
        train, held = data["fold"] != fold, data["fold"] == fold
        kept = X[:, pulls(X[train], y[train]).argsort()[-3:]]
        model = pl.LeastSquares().fit(kept[train], y[train])
        predicted[held] = model.predict(kept[held])
    return pl.mse(y, predicted)


@selection.mistake(
    "The sensors were chosen once, on all the rows, so the held-out rows leaked into the choice. "
    "Choosing is part of the recipe: do it again inside each fold."
)
def _leaked(data: Columns, new: Columns) -> Any:
    X, y = rows(data)
    kept = X[:, pulls(X, y).argsort()[-3:]]
    return pl.cross_validate(pl.LeastSquares(), kept, y, folds=data["fold"]).mse


@assignment.number(points=2, tolerance=0.02)
def rate_limit(data: Columns, new: Columns) -> Any:
    """Find descent's speed limit.

    Suppose that you minimise the MSE on all the rows by full-batch gradient descent, with z-scored
    sensors and no penalty. Above what learning rate does it diverge?
    """
    Z = z_scores(data["sensors"])
    hessian = 2 * Z.T @ Z / len(Z)
    return 2 / np.linalg.eigvalsh(hessian).max()


@rate_limit.mistake("That is twice the limit. The curvatures come from 2 ZᵀZ / n: mind its 2.")
def _twice(data: Columns, new: Columns) -> Any:
    return 2 * rate_limit(data, new)


@rate_limit.mistake("That is half the limit, the library's safe default. The limit has 2 on top.")
def _half(data: Columns, new: Columns) -> Any:
    return rate_limit(data, new) / 2


@rate_limit.mistake("That is the limit for the SSE. The MSE's slopes are n times as gentle.")
def _for_sse(data: Columns, new: Columns) -> Any:
    return rate_limit(data, new) / 70


@assignment.choice(LAMS, points=1)
def steady_lam(data: Columns, new: Columns) -> Any:
    """Apply the one-standard-error rule.

    Cross-validate ridge at each λ listed below. Which does the one-standard-error rule choose?
    """
    return search(data).simplest_params["lam"]


@steady_lam.mistake(
    "That λ has the lowest MSE. The rule takes the simplest model that ties with it."
)
def _lowest(data: Columns, new: Columns) -> Any:
    return search(data).best_params["lam"]


@steady_lam.mistake("That is the smallest λ among the ties. A larger λ makes the simpler model.")
def _smallest(data: Columns, new: Columns) -> Any:
    found = search(data)
    return LAMS[np.argmax(found.mse <= found.tie_limit)]


@assignment.predictions(points=5, margin=0.25)
def next_batches(data: Columns, new: Columns) -> Any:
    """Predict new batches.

    `new["sensors"]` has the readings for 150 more batches. Predict their protein, by any method
    you trust.
    """
    return search(data).best_model.predict(new["sensors"])


@next_batches.alternative
def _by_leave_one_out(data: Columns, new: Columns) -> Any:
    # Now and then 70 rows mislead cross-validation itself into almost no penalty.
    found = pl.grid_search(pl.Ridge(), *rows(data), folds="loo", lam=np.logspace(-3, 3, 13))
    return found.best_model.predict(new["sensors"])


@next_batches.mistake(
    "That is least squares: 50 free weights fit the noise in 70 rows. Shrink them."
)
def _overfitted(data: Columns, new: Columns) -> Any:
    return pl.LeastSquares().fit(*rows(data)).predict(new["sensors"])


@next_batches.mistake("That is ridge at its default, λ = 1. Let cross-validation choose λ.")
def _untuned(data: Columns, new: Columns) -> Any:
    return pl.Ridge().fit(*rows(data)).predict(new["sensors"])
