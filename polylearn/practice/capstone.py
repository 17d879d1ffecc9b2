"""Exercises and quiz for the capstone."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

import polylearn as pl
from polylearn._support.arrays import Indices, Matrix, Vector
from polylearn.practice._engine.draws import noisy_curve
from polylearn.practice._engine.exercise import Case, Exercise
from polylearn.practice._engine.quiz import Question, Quiz


def _two_sets_of_labels() -> list[Case]:
    return [
        (np.array([1, 1, 2, 3, 3, 4]), np.array([1, 1, 1, 5, 6])),
        (np.array([1, 2, 2]), np.array([3, 4])),
    ]


def _random_labels(rng: Generator) -> Case:
    return rng.integers(12, size=rng.integers(4, 16)), rng.integers(12, size=rng.integers(2, 10))


def leaked_share(train_groups: Indices, test_groups: Indices) -> float:
    seen_before = np.isin(test_groups, train_groups)
    return float(np.mean(seen_before))


leak = Exercise(
    leaked_share,
    _two_sets_of_labels,
    hints=[
        "For each test row, ask whether its label appears anywhere among the training labels.",
        "`np.isin(a, b)` gives True or False for each entry of `a`: is it somewhere in `b`?",
        "The mean of an array of True and False is the share that is True.",
    ],
    takeaway="Try it on any split that you are handed. If the aim is new groups, it must give 0.",
    random_case=_random_labels,
)


@leak.mistake("That is the share of the *training* rows. Ask it of each test row instead.")
def _of_training_rows(train_groups: Indices, test_groups: Indices) -> float:
    return leaked_share(test_groups, train_groups)


@leak.mistake("You counted each group once. The test error is a mean over rows, so count rows.")
def _of_groups(train_groups: Indices, test_groups: Indices) -> float:
    return leaked_share(train_groups, np.unique(test_groups))


@leak.mistake("That is the number of leaked rows. Divide it by the number of test rows.")
def _a_count(train_groups: Indices, test_groups: Indices) -> float:
    return float(np.isin(test_groups, train_groups).sum())


@leak.mistake("That is the share of test rows whose group is new. You want the others.")
def _the_clean_share(train_groups: Indices, test_groups: Indices) -> float:
    return 1 - leaked_share(train_groups, test_groups)


@leak.mistake("You counted the shared *groups*. One group may have several test rows: count rows.")
def _groups_over_rows(train_groups: Indices, test_groups: Indices) -> float:
    return len(np.intersect1d(train_groups, test_groups)) / len(test_groups)


def _fitted_and_new_rows() -> list[Case]:
    X_fitted = np.array([[1.0, 100.0], [2.0, 300.0], [4.0, 200.0]])
    return [(X_fitted, np.array([[3.0, 150.0], [9.0, 150.0], [4.0, 100.0], [2.0, 50.0]]))]


def _random_tables(rng: Generator) -> Case:
    """Small whole numbers, so that new rows often land on the end of a range."""
    units = rng.choice([1.0, 5.0, 100.0], rng.integers(1, 5))
    fitted, new = (rng.integers(-4, 5, (n, len(units))) for n in rng.integers(3, 8, 2))
    return fitted * units, new * units


def within_range(X_fitted: Matrix, X_new: Matrix) -> Any:
    low, high = X_fitted.min(axis=0), X_fitted.max(axis=0)
    return np.all((low <= X_new) & (X_new <= high), axis=1)


ranges = Exercise(
    within_range,
    _fitted_and_new_rows,
    hints=[
        "Each column has its own range. `X_fitted.min(axis=0)` gives one minimum for each.",
        "`(low <= X_new) & (X_new <= high)` checks every value of every new row.",
        "A row passes only if all its values do: `np.all(..., axis=1)`.",
    ],
    takeaway="False is a firm warning. True is only a first check: the combination may be new.",
    random_case=_random_tables,
)


@ranges.mistake("You passed rows with *any* input in range. One stray input is extrapolation.")
def _any_input(X_fitted: Matrix, X_new: Matrix) -> Any:
    return np.any((X_fitted.min(axis=0) <= X_new) & (X_new <= X_fitted.max(axis=0)), axis=1)


@ranges.mistake("You took one range for the whole table. Give `min` and `max` an `axis=0`.")
def _one_range(X_fitted: Matrix, X_new: Matrix) -> Any:
    return np.all((X_fitted.min() <= X_new) & (X_new <= X_fitted.max()), axis=1)


@ranges.mistake("The model has seen the ends of each range, so they count. Use `<=`, not `<`.")
def _ends_left_out(X_fitted: Matrix, X_new: Matrix) -> Any:
    return np.all((X_fitted.min(axis=0) < X_new) & (X_new < X_fitted.max(axis=0)), axis=1)


@ranges.mistake("That is a verdict on each value. Make it one for each row, with `np.all`.")
def _each_value(X_fitted: Matrix, X_new: Matrix) -> Any:
    return (X_fitted.min(axis=0) <= X_new) & (X_new <= X_fitted.max(axis=0))


def _small_bakery() -> list[Case]:
    batch = np.repeat(np.arange(8), 2)
    y = np.array([9.0, 9, 12, 13, 13, 13, 16, 17, 16, 16, 15, 14, 14, 15, 10, 10])
    return [(180.0 + 5 * batch, y, batch)]


def _random_bakery(rng: Generator) -> Case:
    [ovens] = noisy_curve(rng, int(rng.integers(9)), rng.integers(12, 15))
    batch = rng.permutation(np.repeat(np.arange(len(ovens)), rng.integers(2, 4, len(ovens))))
    y = rng.normal(20 + ovens.y[batch], 0.1)
    # No oven is evenly hot, so the temperature does not tell which batch a loaf came from.
    return rng.normal(200 + 10 * ovens.X[batch], 0.1).round(1), y.round(2), batch


def degree_for_new_batches(x: Vector, y: Vector, batch: Indices) -> int:
    search = pl.grid_search(pl.LeastSquares(), x, y, folds=batch, degree=range(1, 7))
    return int(search.best_params["degree"])


new_batches = Exercise(
    degree_for_new_batches,
    _small_bakery,
    hints=[
        "Tomorrow's loaves come from a batch that the model has never seen. What should a fold be?",
        "`folds` can be one label for each row, and you have been given just such an array.",
        "Search `degree=range(1, 7)` with `pl.grid_search`, and read `.best_params`.",
    ],
    takeaway="You held out what will be new in use. No library can make that decision for you.",
    random_case=_random_bakery,
)


@new_batches.mistake(
    "Your folds were made by row, so each loaf was predicted with the help of its own batch. "
    "That rewards a curve for bending through every batch. Hold out whole batches."
)
def _by_row(x: Vector, y: Vector, batch: Indices) -> int:
    return int(pl.grid_search(pl.LeastSquares(), x, y, degree=range(1, 7)).best_params["degree"])


@new_batches.mistake(
    "Leaving out one loaf leaves the rest of its batch in training. Leave out one *batch* at a "
    "time: `folds` can be a label for each row."
)
def _one_loaf(x: Vector, y: Vector, batch: Indices) -> int:
    return degree_for_new_batches(x, y, np.arange(len(y)))


@new_batches.mistake(
    "You chose the highest degree every time. That happens when a curve is scored on loaves, or "
    "on batches, that it was fitted to. Hold out whole batches."
)
def _by_training_error(x: Vector, y: Vector, batch: Indices) -> int:
    errors = [pl.mse(y, pl.LeastSquares(d).fit(x, y).predict(x)) for d in range(1, 7)]
    return 1 + int(np.argmin(errors))


@new_batches.mistake("That is the winner's position, counted from 0. The degrees start at 1.")
def _a_position(x: Vector, y: Vector, batch: Indices) -> int:
    return degree_for_new_batches(x, y, batch) - 1


@new_batches.mistake(
    "Your folds keep each batch whole, which is what matters. But you can have more of them: "
    "one for each batch."
)
def _five_folds(x: Vector, y: Vector, batch: Indices) -> int:
    return degree_for_new_batches(x, y, pl.fold_labels(len(y), 5, groups=batch))


def rmse_for_new_farms(X: Matrix, y: Vector, farm: Indices, test_farms: list[int]) -> float:
    test = np.isin(farm, test_farms)
    lams = [0.1, 1, 10, 100]
    search = pl.grid_search(pl.Ridge(), X[~test], y[~test], folds=farm[~test], lam=lams)
    return pl.rmse(y[test], search.best_model.predict(X[test]))


def _random_farms(rng: np.random.Generator) -> Case:
    count = int(rng.integers(6, 9))
    farm = np.repeat(np.arange(count), 4)
    X = rng.normal(size=(count, 2))[farm] + rng.normal(0, 0.2, (len(farm), 2))
    y = 20 + 2 * X[:, 0] + rng.normal(0, 2, count)[farm] + rng.normal(0, 0.5, len(farm))
    return X.round(2), y.round(2), farm, rng.permutation(count)[:2].tolist()


review = Exercise(
    rmse_for_new_farms,
    lambda: [_random_farms(np.random.default_rng(1))],
    hints=[
        "Ask two questions. Which rows does the search see? What does each of its folds hold out?",
        "`best_model` is refitted on every row that the search is given, test rows included. "
        "And leaving out one field leaves the rest of its farm in training.",
        "Search `X[~test]` and `y[~test]`, with `folds=farm[~test]`.",
    ],
    takeaway="One fault flattered the score, and the other tuned λ for the wrong job. Neither "
    "raised an error, which is why studies need a second reader.",
    random_case=_random_farms,
    draws=15,
)


def _studied(sealed: bool, folds: Callable[[Indices], Any]) -> Callable[..., float]:
    """The study, with or without its seal, on the folds that are made from the farms."""

    def rmse(X: Matrix, y: Vector, farm: Indices, test_farms: list[int]) -> float:
        test = np.isin(farm, test_farms)
        used = ~(test & sealed)
        lams = [0.1, 1, 10, 100]
        search = pl.grid_search(pl.Ridge(), X[used], y[used], folds(farm[used]), lam=lams)
        return pl.rmse(y[test], search.best_model.predict(X[test]))

    return rmse


review.starter(_studied(sealed=False, folds=lambda farm: "loo"))
review.mistake(
    "The test farms are sealed now. But the folds still leave out one field at a time, so λ is "
    "tuned for farms that the model already knows."
)(_studied(sealed=True, folds=lambda farm: "loo"))
review.mistake(
    "The test farms are sealed now. But a *count* of folds deals out the fields at random, and "
    "splits farms up. Give `folds` a label for each row."
)(_studied(sealed=True, folds=lambda farm: 5))
review.mistake(
    "The folds hold out whole farms now. But the search is still given the test farms, and its "
    "winner is refitted on them."
)(_studied(sealed=False, folds=lambda farm: farm))


@review.mistake("That is the winner's cross-validated score. Report its score on the test farms.")
def _winning_score(X: Matrix, y: Vector, farm: Indices, test_farms: list[int]) -> float:
    used = ~np.isin(farm, test_farms)
    search = pl.grid_search(pl.Ridge(), X[used], y[used], farm[used], lam=[0.1, 1, 10, 100])
    return float(np.sqrt(search.best_mse))


quiz = Quiz(
    Question(
        "You have ten readings from each of 200 patients, and want to predict for new patients. "
        "Folds made by row give MSE 4, and folds made by patient give 9. Which do you expect?",
        right=("About 9", "Only folds made by patient ask the model about someone new to it."),
        wrong=[
            (
                "About 4",
                "Lower is better between models. These are two ways of measuring one model, and "
                "the 4 was earned with each patient's other readings in the training rows.",
            ),
            (
                "About 6.5",
                "They answer different questions: a new reading from a known patient, or from a "
                "new one. You asked the second.",
            ),
        ],
    ),
    Question(
        "The residuals on your test rows bend along one input. You add its square, and the test "
        "MSE falls from 12 to 10. What should the report say of the 10?",
        right=(
            "That the test rows helped to choose the model.",
            "They suggested the change, so the 10 may flatter it. Hunt for patterns in "
            "cross-validated residuals, before you test.",
        ),
        wrong=[
            (
                "That it comes from untouched test rows.",
                "Choosing is a kind of fitting. Those rows told you which term to add.",
            ),
            (
                "That it proves the square to be a real effect.",
                "A term that was picked to match these rows will tend to help on them, real or "
                "not. Only fresh rows can tell.",
            ),
        ],
    ),
    Question(
        "A report gives a test RMSE of 3.1 for the model, and 3.0 for predicting the mean. What "
        "should it conclude?",
        right=(
            "The model has shown no skill.",
            "It does no better than ignoring the inputs. That is a finding, and worth reporting.",
        ),
        wrong=[
            (
                "The model's degree is too high.",
                "It may be. But too stiff a model, or inputs that say nothing of the target, "
                "would score the same.",
            ),
            (
                "The split needs a different seed.",
                "Some seed will favour the model by chance. Reporting that one is choosing on "
                "the test set.",
            ),
        ],
    ),
    Question(
        "A model was fitted on children and adults from 100 to 190 cm tall, weighing from 15 to "
        "100 kg. For which new person is it extrapolating furthest?",
        right=(
            "185 cm and 20 kg",
            "The light people were short. Each value is in range, but the pair is far from every "
            "row, and a check of the ranges would miss it.",
        ),
        wrong=[
            (
                "191 cm and 95 kg",
                "The height is just out of range, but the tallest people were much like this.",
            ),
            (
                "100 cm and 15 kg",
                "Both values are at an end of their range, but that is where the small "
                "children were.",
            ),
        ],
    ),
)
