"""Exercises and quiz for the lesson on grid search."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

import polylearn as pl
from polylearn._support.arrays import Indices, Matrix, Vector
from polylearn.datasets import CURVED
from polylearn.holdout import Holdout, Rows
from polylearn.practice._engine.draws import distinct, noisy_curve
from polylearn.practice._engine.exercise import Case, Exercise
from polylearn.practice._engine.quiz import Question, Quiz
from polylearn.search import GridSearch


def _random_ends(rng: Generator) -> Case:
    low, high = rng.choice([0.001, 0.02, 0.3, 1.5]), float(rng.integers(2, 200))
    return low, high, int(rng.integers(2, 10))


def log_grid(low: float, high: float, count: int) -> Vector:
    ratio = (high / low) ** (1 / (count - 1))
    return np.array([low * ratio**step for step in range(count)])


spacing = Exercise(
    log_grid,
    lambda: [(1.0, 8.0, 4), (0.01, 100.0, 5)],
    hints=[
        "From 1 to 8 in four values is 1, 2, 4, 8: three multiplications by the same ratio.",
        "The ratio, raised to the power `count - 1`, must equal `high / low`.",
        "Or let `np.logspace` do it, remembering that it wants the exponents: `np.log10(low)`.",
    ],
    takeaway="NumPy has this as `np.geomspace(low, high, count)`. It is handy for zooming in.",
    random_case=_random_ends,
)


@spacing.mistake("Those values are equal steps apart. Each should be the last one *times* a ratio.")
def _equal_steps(low: float, high: float, count: int) -> Vector:
    return np.linspace(low, high, count)


@spacing.mistake(
    "`np.logspace` takes the exponents of the ends, so you began at 10 to the power `low`. "
    "Give it `np.log10(low)` and `np.log10(high)`."
)
def _ends_as_exponents(low: float, high: float, count: int) -> Vector:
    return np.logspace(low, high, count)


@spacing.mistake(
    "You stop short of `high`. Between `count` values there are only `count - 1` multiplications."
)
def _one_short(low: float, high: float, count: int) -> Vector:
    return np.geomspace(low, high, count, endpoint=False)


@spacing.mistake("`np.log` is not to base 10, and `np.logspace` is. Use `np.log10`.")
def _natural_log(low: float, high: float, count: int) -> Vector:
    return np.logspace(np.log(low), np.log(high), count)


@spacing.mistake("Your ratio suits a grid that starts at 1. It must multiply up to `high / low`.")
def _from_one(low: float, high: float, count: int) -> Vector:
    return low * log_grid(1, high, count)


@spacing.mistake("`** 1 / (count - 1)` raises to the power 1, then divides. Bracket the exponent.")
def _no_brackets(low: float, high: float, count: int) -> Vector:
    return np.asarray(low * (high / low / (count - 1)) ** np.arange(count))


def _scored_penalties() -> list[Case]:
    lams, mse = np.array([0.1, 1, 10, 100]), np.array([5.0, 4.0, 4.4, 6.0])
    return [(lams, mse, np.array([0.9, 0.5, 0.3, 0.8]))]


def _random_search(rng: Generator) -> Case:
    lams = rng.choice(10.0 ** np.arange(-3, 5), rng.integers(3, 9), replace=False)
    # With a third decimal in the standard errors, no score lies exactly on the limit.
    standard_error = (distinct(rng, len(lams), 0.1, 1.5) + 0.005).round(3)
    return lams, distinct(rng, len(lams), 4, 6), standard_error


def cautious_lam(lams: Vector, mse: Vector, standard_error: Vector) -> float:
    best = np.argmin(mse)
    limit = mse[best] + standard_error[best]
    return float(lams[mse <= limit].max())


one_standard_error = Exercise(
    cautious_lam,
    _scored_penalties,
    hints=[
        "`np.argmin(mse)` is the winner's position. Add its standard error to its score.",
        "`mse <= limit` is a mask of the candidates that are too close to call.",
        "Of `lams[mse <= limit]`, which end gives the simpler model?",
    ],
    takeaway="When no other candidate comes close enough, the rule simply keeps the winner.",
    random_case=_random_search,
)


@one_standard_error.mistake(
    "That is the winner. The rule goes on to ask which simpler candidates come close to it."
)
def _the_winner(lams: Vector, mse: Vector, standard_error: Vector) -> float:
    return float(lams[np.argmin(mse)])


@one_standard_error.mistake(
    "You took the smallest λ under the limit. A small λ leaves the weights free; the simpler "
    "model is the one with the *larger* penalty."
)
def _lightest(lams: Vector, mse: Vector, standard_error: Vector) -> float:
    return -cautious_lam(-lams, mse, standard_error)


@one_standard_error.mistake(
    "You gave each candidate its own standard error, which rewards a candidate for being erratic. "
    "There is one limit, set by the winner's."
)
def _own_errors(lams: Vector, mse: Vector, standard_error: Vector) -> float:
    return float(lams[mse <= mse.min() + standard_error].max())


@one_standard_error.mistake(
    "You took the last candidate under the limit, but `lams` need not be in rising order. "
    "Take the largest."
)
def _last_listed(lams: Vector, mse: Vector, standard_error: Vector) -> float:
    return float(lams[int(cautious_lam(np.arange(len(lams), dtype=float), mse, standard_error))])


@one_standard_error.mistake(
    "You took the lowest sum of a score and its standard error. The winner is the lowest score "
    "alone, and only then does its standard error set the limit."
)
def _lowest_sum(lams: Vector, mse: Vector, standard_error: Vector) -> float:
    return float(lams[mse <= np.min(mse + standard_error)].max())


def _small_study() -> list[Case]:
    rows = CURVED.sample(20, seed=9)
    return [(pl.split(rows.X.round(2), rows.y.round(2)), [1, 2, 5], [0.1, 1, 10])]


def _random_study(rng: Generator) -> Case:
    [rows] = noisy_curve(rng, int(rng.integers(5)), 32)
    degrees = np.sort(rng.choice(range(1, 7), 3, replace=False))
    lams = np.sort(rng.choice([0.01, 0.1, 1, 10], 3, replace=False))
    return pl.split(rows.X, rows.y), degrees.tolist(), lams.tolist()


def mse_to_report(holdout: Holdout, degrees: list[int], lams: list[float]) -> float:
    rows = holdout.development
    search = pl.grid_search(pl.Ridge(), rows.X, rows.y, degree=degrees, lam=lams)
    return holdout.test_mse(search.best_model)


report = Exercise(
    mse_to_report,
    _small_study,
    hints=[
        "Cross-validation needs no separate validation set. Which rows may the search use?",
        "Search `holdout.development`. The result's `best_model` is already refitted on it.",
        "The search's own score helped to pick the winner. Only `holdout.test_mse` did not.",
    ],
    takeaway="You chose with one set of rows and measured with another. That is the whole method.",
    random_case=_random_study,
    draws=15,
)


def _search(rows: Rows, degrees: list[int], lams: list[float]) -> GridSearch:
    return pl.grid_search(pl.Ridge(), rows.X, rows.y, degree=degrees, lam=lams)


@report.mistake(
    "That is the winner's cross-validated score. It was picked for being the lowest, so it tends "
    "to flatter. Report a score that played no part in the choice."
)
def _winning_score(holdout: Holdout, degrees: list[int], lams: list[float]) -> float:
    return _search(holdout.development, degrees, lams).best_mse


@report.mistake(
    "You searched only `holdout.train`, so the validation rows went to waste. The folds do their "
    "job now: search `holdout.development`, which holds both."
)
def _training_rows_only(holdout: Holdout, degrees: list[int], lams: list[float]) -> float:
    holdout.development = holdout.train
    return mse_to_report(holdout, degrees, lams)


@report.mistake(
    "That is the winner's training error: you scored it on the rows that it was fitted to. "
    "Use the sealed rows."
)
def _training_error(holdout: Holdout, degrees: list[int], lams: list[float]) -> float:
    rows = holdout.development
    search = _search(rows, degrees, lams)
    return pl.mse(rows.y, search.best_model.predict(rows.X))


@report.mistake(
    "You unsealed the test rows and kept the best score on them. That spends them on choosing. "
    "Choose by cross-validation, and test one model."
)
def _tuned_on_test(holdout: Holdout, degrees: list[int], lams: list[float]) -> float:
    rows = holdout.development
    holdout.unseal()
    models = (pl.Ridge(degree, lam).fit(rows.X, rows.y) for degree in degrees for lam in lams)
    return min(map(holdout.test_mse, models))


@report.mistake("You tested the simplest near tie. This client wants the lowest-scoring model.")
def _simplest(holdout: Holdout, degrees: list[int], lams: list[float]) -> float:
    rows = holdout.development
    search = _search(rows, degrees, lams)
    return holdout.test_mse(pl.Ridge(**search.simplest_params).fit(rows.X, rows.y))


@report.mistake(
    "You scored the validation rows, but the search has chosen on them and been fitted to them. "
    "Use the sealed rows."
)
def _validation_error(holdout: Holdout, degrees: list[int], lams: list[float]) -> float:
    search = _search(holdout.development, degrees, lams)
    return pl.mse(holdout.validation.y, search.best_model.predict(holdout.validation.X))


def best_column_mse(X: Matrix, y: Vector, outer: Indices) -> float:
    predicted = np.empty(len(y))
    for j in np.unique(outer):
        held = outer == j
        line = pl.LeastSquares()
        errors = [pl.cross_validate(line, x[~held], y[~held], "loo").mse for x in X.T]
        x = X[:, np.argmin(errors)]
        predicted[held] = line.fit(x[~held], y[~held]).predict(x[held])
    return pl.mse(y, predicted)


def _random_columns(rng: np.random.Generator) -> Case:
    n = rng.integers(9, 15)
    X = rng.normal(size=(n, rng.integers(2, 5))).round(2)
    y = (rng.uniform(0, 1) * X[:, -1] + rng.normal(size=n)).round(2)
    return X, y, rng.permutation(n) % rng.integers(2, 4)


nesting = Exercise(
    best_column_mse,
    lambda: [
        (
            np.array([[1.0, 2], [2, 1], [3, 5], [4, 3], [5, 4], [6, 9], [7, 8], [8, 6]]),
            np.array([2.0, 1, 3, 6, 5, 9, 8, 6]),
            np.array([0, 1, 0, 1, 0, 1, 0, 1]),
        )
    ],
    hints=[
        "Which rows decide the winning column, and which rows then score it?",
        "The outer fold does both. The choice must be made from `x[~held]` and `y[~held]` alone.",
        'Score each column by `pl.cross_validate(pl.LeastSquares(), x[~held], y[~held], "loo")`, '
        "and use the winner's guesses.",
    ],
    takeaway="No line was ever fitted to the outer fold, and it still leaked. Choosing uses up "
    "rows just as fitting does.",
    random_case=_random_columns,
    draws=12,
)


def _choosing_by(error: Callable[[Vector, Vector, Any], float]) -> Callable[..., float]:
    """The procedure's score, when each outer turn takes the column with the lowest ``error``."""

    def score(X: Matrix, y: Vector, outer: Indices) -> float:
        total = 0.0
        for held in outer == np.unique(outer)[:, None]:
            x = X[:, np.argmin([error(column, y, held) for column in X.T])]
            total += held.sum() * _line_mse(x, y, ~held, held)
        return total / len(y)

    return score


def _line_mse(x: Vector, y: Vector, fitted: Any, scored: Any) -> float:
    return pl.mse(y[scored], pl.LeastSquares().fit(x[fitted], y[fitted]).predict(x[scored]))


def _left_out_mse(x: Vector, y: Vector) -> float:
    return pl.cross_validate(pl.LeastSquares(), x, y, "loo").mse


nesting.starter(_choosing_by(lambda x, y, held: _line_mse(x, y, ~held, held)))
nesting.mistake(
    "Your leave-one-out uses every row, so the outer fold still helps to choose. Give it only "
    "the rows outside that fold."
)(_choosing_by(lambda x, y, held: _left_out_mse(x, y)))
nesting.mistake(
    "That closes the leak, but it chooses by training error, which is a different procedure. "
    "Choose by leave-one-out on the rows outside the outer fold."
)(_choosing_by(lambda x, y, held: _line_mse(x, y, ~held, ~held)))
nesting.mistake(
    "Your leave-one-out runs on the outer fold itself. Run it on the other rows, `~held`."
)(_choosing_by(lambda x, y, held: _left_out_mse(x[held], y[held])))


quiz = Quiz(
    Question(
        "You try λ = 0.1, 1 and 10, and the cross-validated MSEs are 9, 7 and 5. What next?",
        right=(
            "Try 100 and 1,000.",
            "The score was still falling where the grid ended. Go on until it turns upward or "
            "levels off.",
        ),
        wrong=[
            (
                "Refit with 10.",
                "It beat only the values you offered, and all of those lie on one side of it.",
            ),
            (
                "Try 2, 4, 6 and 8 too.",
                "Zooming in is for a winner with worse scores on both sides. This trend points "
                "out of the grid.",
            ),
        ],
    ),
    Question(
        "Two full-batch descents use the same rows and λ, one with η = 0.01 and one with "
        "η = 0.1. Both converge. How do their weights compare?",
        right=(
            "The two sets of weights agree.",
            "Both reached the bottom of the same bowl. η decides whether and how fast you "
            "arrive; λ decides where.",
        ),
        wrong=[
            (
                "The larger η gives smaller weights.",
                "η does not appear in the loss, so it cannot move the minimum as λ does.",
            ),
            (
                "The smaller η gives smaller weights.",
                "That can happen if it stops early, before it arrives. But both converged.",
            ),
        ],
    ),
    Question(
        "Degrees 1, 2, 3 and 4 score 9.0, 5.4, 5.0 and 5.1. The winner's standard error is 0.6. "
        "Which does the one-standard-error rule choose?",
        right=("Degree 2", "The limit is 5.0 + 0.6 = 5.6, and 2 is the lowest degree under it."),
        wrong=[
            ("Degree 3", "That is the winner, but a simpler candidate is within 0.6 of it."),
            ("Degree 4", "It is the runner-up, but the rule looks for the simplest near tie."),
            ("Degree 1", "It is the simplest of all, but 9.0 is far above the limit of 5.6."),
        ],
    ),
    Question(
        "Your winner's test MSE disappoints you. You widen the grid and test again, and on the "
        "fifth try it looks good. What is that last score?",
        right=(
            "An optimistic estimate of the true error.",
            "You kept going until these rows were pleased, so they helped to choose. An honest "
            "score now needs rows that you have not used.",
        ),
        wrong=[
            (
                "A fair estimate of the true error.",
                "No weights were fitted to those rows, but your choice of grid was. Choosing is "
                "fitting too.",
            ),
            (
                "A nested cross-validation score.",
                "In nesting, the outer rows choose nothing. Here the test rows chose between "
                "five searches.",
            ),
        ],
    ),
    Question(
        "In nested cross-validation, the five outer folds pick three different degrees. "
        "Which model should you go on to use?",
        right=(
            "The winner of a new search on the whole table.",
            "The nested score describes the procedure of searching and refitting. Run that "
            "procedure on all your rows to get the model.",
        ),
        wrong=[
            (
                "The winner from the outer fold with the lowest error.",
                "That fold may just hold the easiest rows, and its model saw only four fifths "
                "of the data.",
            ),
            (
                "The winner with the highest degree.",
                "Near ties are broken differently on different rows, and the highest degree has "
                "no special claim. The nested score does not describe that choice.",
            ),
        ],
    ),
)
