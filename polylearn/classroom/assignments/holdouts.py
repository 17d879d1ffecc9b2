"""Homework on lessons 1 to 4."""

from typing import Any

import numpy as np
from numpy.polynomial.legendre import legval2d

import polylearn as pl
from polylearn.classroom import Assignment, Columns

INTRODUCTION = """
A research farm gave 160 plots different amounts of fertiliser and water, and weighed each
plot's crop. **How bendy a model do these plots support, and how well will it predict others?**
You need lessons 1 to 4.

| Column | Meaning |
|---|---|
| `fertiliser` | kilograms spread on the plot |
| `water` | waterings a week, on average |
| `crop` | kilograms harvested: the target |
| `set` | `"train"`, `"validation"` or `"test"`: the farm has split the rows for you |

`data["set"] == "train"` marks the training rows. In every task, a model of some degree is
`pl.LeastSquares(degree)` on both inputs, with `fertiliser` first.
"""
DEGREES = range(1, 10)


def draw(rng: np.random.Generator) -> tuple[Columns, Columns, Any]:
    X = rng.uniform(0, 4, (360, 2)).round(2)
    degree, powers = rng.integers(2, 5), np.add.outer(range(5), range(5))
    # Legendre's polynomials do not overlap, so each degree up to the true one adds real shape.
    weights = rng.choice([-1, 1], (5, 5)) * rng.uniform(0.5, 1.5, (5, 5)) * (powers <= degree)
    shape = legval2d(X[:, 0] / 2 - 1, X[:, 1] / 2 - 1, weights * (1 + powers))
    shape = (shape - shape.mean()) / shape.std() + rng.normal(0, rng.uniform(0.35, 0.55), 360)
    crop = (rng.uniform(5, 25) * (shape - shape.min() + rng.uniform(1, 3))).round(1)
    sets = rng.permutation(np.repeat(["train", "validation", "test"], [80, 40, 40]))
    data = {"fertiliser": X[:160, 0], "water": X[:160, 1], "crop": crop[:160], "set": sets}
    return data, {"fertiliser": X[160:, 0], "water": X[160:, 1]}, crop[160:]


def inputs(table: Columns) -> Any:
    return np.column_stack([table["fertiliser"], table["water"]])


def rows(data: Columns, *sets: str) -> tuple[Any, Any]:
    """X and y for the rows in these sets, or for every row if none is named."""
    chosen = np.isin(data["set"], sets or data["set"])
    return inputs(data)[chosen], data["crop"][chosen]


def fit(data: Columns, degree: int, *sets: str) -> pl.LeastSquares:
    return pl.LeastSquares(degree).fit(*rows(data, *sets))


def error(model: pl.LeastSquares, data: Columns, *sets: str) -> float:
    X, y = rows(data, *sets)
    return pl.mse(y, model.predict(X))


def rule_residuals(data: Columns, *sets: str) -> Any:
    X, y = rows(data, *sets)
    return y - (40 + 8 * X[:, 0] + 5 * X[:, 1])


def best_degree(data: Columns, judge: str) -> int:
    return min(DEGREES, key=lambda d: error(fit(data, d, "train"), data, judge))


assignment = Assignment("Homework: fitting and holdouts", INTRODUCTION, draw)


@assignment.number(points=2)
def rule_of_thumb(data: Columns, new: Columns) -> Any:
    """Score a rule of thumb.

    The farm's manager predicts the crop as 40 + 8 × `fertiliser` + 5 × `water`. What is the RMSE
    of that rule on the training rows?
    """
    return np.sqrt(np.mean(rule_residuals(data, "train") ** 2))


@rule_of_thumb.mistake("That is the MSE. Its square root is the RMSE, which is in kilograms.")
def _no_root(data: Columns, new: Columns) -> Any:
    return np.mean(rule_residuals(data, "train") ** 2)


@rule_of_thumb.mistake("That is the RMSE on all the rows. Pick out the training rows first.")
def _every_row(data: Columns, new: Columns) -> Any:
    return np.sqrt(np.mean(rule_residuals(data) ** 2))


@rule_of_thumb.mistake("That is the mean absolute error. The RMSE squares each residual first.")
def _absolute(data: Columns, new: Columns) -> Any:
    return np.mean(np.abs(rule_residuals(data, "train")))


@assignment.number(points=2)
def interaction(data: Columns, new: Columns) -> Any:
    """Read the best quadratic.

    Fit degree 2 to the training rows. What is its coefficient of the product `fertiliser` ×
    `water`, in the table's own units?
    """
    # The terms are fertiliser, water, fertiliser², their product, and water².
    return fit(data, 2, "train").coef_[3]


@interaction.mistake("That model was fitted to all the rows. Keep the held-out rows out of a fit.")
def _fitted_to_all(data: Columns, new: Columns) -> Any:
    return fit(data, 2).coef_[3]


@interaction.mistake(
    "That is from `weights_`, for z-scored terms. `coef_` is in the table's units."
)
def _scaled(data: Columns, new: Columns) -> Any:
    return fit(data, 2, "train").weights_[3]


@interaction.mistake("That belongs to `water` squared. `model.coefficients()` names each term.")
def _last_term(data: Columns, new: Columns) -> Any:
    return fit(data, 2, "train").coef_[4]


@assignment.number(points=2)
def optimism(data: Columns, new: Columns) -> Any:
    """Measure overfitting.

    Fit degree 6 to the training rows. How many times as large as its training MSE is its
    validation MSE?
    """
    model = fit(data, 6, "train")
    return error(model, data, "validation") / error(model, data, "train")


@optimism.mistake("That compares SSEs, and the sets differ in size. Only MSEs can be compared.")
def _sums(data: Columns, new: Columns) -> Any:
    return optimism(data, new) / 2


@optimism.mistake("That compares RMSEs. The task asks about MSEs, which are their squares.")
def _roots(data: Columns, new: Columns) -> Any:
    return np.sqrt(optimism(data, new))


@optimism.mistake(
    "You fitted again on the validation rows, which gives another training error. Fit once, and "
    "score that one model on both sets."
)
def _fitted_again(data: Columns, new: Columns) -> Any:
    train, validation = (error(fit(data, 6, name), data, name) for name in ("train", "validation"))
    return validation / train


@assignment.choice(DEGREES, points=1)
def winner(data: Columns, new: Columns) -> Any:
    """Choose a degree.

    Fit each degree from 1 to 9 to the training rows. Which one does the holdout method of lesson
    4 choose?
    """
    return best_degree(data, "validation")


@winner.mistake("That degree has the lowest training error, as the highest always does. Validate.")
def _by_training(data: Columns, new: Columns) -> Any:
    return DEGREES[-1]


@winner.mistake("That degree wins on the test rows. Choosing is the job of the validation rows.")
def _by_test(data: Columns, new: Columns) -> Any:
    return best_degree(data, "test")


@assignment.number(points=3)
def honest_score(data: Columns, new: Columns) -> Any:
    """Test it once.

    Refit the chosen degree, on every row that you can use without spoiling the test. What MSE do
    you report for that model?
    """
    return error(fit(data, winner(data, new), "train", "validation"), data, "test")


@honest_score.mistake(
    "The test rows were in that fit, so they leaked: their error is a training error."
)
def _leaked(data: Columns, new: Columns) -> Any:
    return error(fit(data, winner(data, new)), data, "test")


@honest_score.mistake(
    "That model was not refitted. Once they have chosen, validation rows can train."
)
def _not_refitted(data: Columns, new: Columns) -> Any:
    return error(fit(data, winner(data, new), "train"), data, "test")


@honest_score.mistake(
    "That is the winner's validation MSE, picked for being low. Use the test rows."
)
def _winners_curse(data: Columns, new: Columns) -> Any:
    return error(fit(data, winner(data, new), "train"), data, "validation")


@assignment.predictions(points=5)
def next_season(data: Columns, new: Columns) -> Any:
    """Predict new plots.

    `new` has the fertiliser and water of 200 more plots on the same farm. Predict their crops, by
    any method you trust. The testing is over, so you may now learn from every row of `data`.
    """
    return fit(data, winner(data, new)).predict(inputs(new))


@next_season.mistake(
    "That is degree 9, which has fitted the noise. Use a degree that validates well."
)
def _overfitted(data: Columns, new: Columns) -> Any:
    return fit(data, 9).predict(inputs(new))


@next_season.mistake("That is degree 1, which cannot bend. Use a degree that validates well.")
def _underfitted(data: Columns, new: Columns) -> Any:
    return fit(data, 1).predict(inputs(new))
