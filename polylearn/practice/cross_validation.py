"""Exercises and quiz for the lesson on cross-validation."""

from typing import Any

import numpy as np
from numpy.random import Generator

import polylearn as pl
from polylearn._support.arrays import Indices, Vector
from polylearn.practice._engine.draws import distinct, normal
from polylearn.practice._engine.exercise import Case, Exercise
from polylearn.practice._engine.quiz import Question, Quiz


def _random_folds(rng: Generator) -> Case:
    n = rng.integers(8, 16)
    return normal(rng, n), rng.permutation(n) % rng.integers(2, 8)


def cross_validated_baseline(y: Vector, fold: Indices) -> float:
    predicted = np.empty(len(y))
    for j in np.unique(fold):
        predicted[fold == j] = np.mean(y[fold != j])
    return float(np.mean((y - predicted) ** 2))


baseline = Exercise(
    cross_validated_baseline,
    lambda: [(np.array([1.0, 3.0, 4.0, 8.0]), np.array([0, 1, 0, 1]))],
    hints=[
        "Loop over `np.unique(fold)`. For fold `j`, the mask `fold == j` picks the held-out rows.",
        "Fitting the baseline means taking a mean, and it may use only `y[fold != j]`.",
        "Store each fold's prediction in `predicted[fold == j]`, and take one MSE at the end.",
    ],
    takeaway="Even a mean is learned from rows, so even a mean has to be refitted for each fold.",
    random_case=_random_folds,
    numpy_only=True,
)


@baseline.mistake(
    "You predicted the mean of all the rows, so each held-out row helped to predict itself. "
    "Take a fresh mean for each fold, from the rows outside it."
)
def _one_mean(y: Vector, fold: Indices) -> float:
    return float(np.var(y))


@baseline.mistake(
    "You predicted each fold by its own mean. Fit where `fold != j`, and score where `fold == j`."
)
def _own_mean(y: Vector, fold: Indices) -> float:
    return pl.mse(y, np.array([y[fold == j].mean() for j in fold]))


def _fold_scores(y: Vector, fold: Indices) -> list[float]:
    return [np.mean((y[fold == j] - y[fold != j].mean()) ** 2) for j in np.unique(fold)]


@baseline.mistake(
    "Nearly. You averaged the folds' MSEs, which gives the rows of a small fold extra weight. "
    "Collect a prediction for every row, and average over the rows."
)
def _mean_of_folds(y: Vector, fold: Indices) -> float:
    return float(np.mean(_fold_scores(y, fold)))


@baseline.mistake("You took five folds for granted. Loop over the labels in `np.unique(fold)`.")
def _five_folds(y: Vector, fold: Indices) -> float:
    squares = [(y[fold == j] - y[fold != j].mean()) ** 2 for j in range(5)]
    return float(np.concatenate(squares).sum() / len(y))


@baseline.mistake("That is the last fold's MSE alone. Keep the predictions from every turn.")
def _last_fold(y: Vector, fold: Indices) -> float:
    return _fold_scores(y, fold)[-1]


def _random_fit(rng: Generator) -> Case:
    """The left-out misses are close in size, so only the right formula finds the worst."""
    n = rng.integers(3, 9)
    leverage = distinct(rng, n, 0.05, 0.85)
    left_out = (rng.permutation(n) + 10) * rng.choice([-0.3, 0.3], n)
    return (left_out * (1 - leverage)).round(2), leverage


def worst_left_out(residuals: Vector, leverage: Vector) -> int:
    left_out = residuals / (1 - leverage)
    return int(np.argmax(np.abs(left_out)))


shortcut = Exercise(
    worst_left_out,
    lambda: [(np.array([2.0, -1.5, 0.5, -1.0]), np.array([0.2, 0.5, 0.8, 0.5]))],
    hints=[
        "First find the residual that each row would have had if it had been left out.",
        "That is `residuals / (1 - leverage)`. `np.argmax` gives the position of the largest "
        "entry, and a miss counts whatever its sign.",
    ],
    takeaway="The culprit need not have the largest residual. A row with high leverage pulls the "
    "curve to itself, and so hides how badly the others would predict it.",
    random_case=_random_fit,
)


@shortcut.mistake("That row has the largest ordinary residual. Undo each row's pull first.")
def _ordinary(residuals: Vector, leverage: Vector) -> int:
    return int(np.argmax(np.abs(residuals)))


@shortcut.mistake("You squared the residual but not its divisor. Divide first, and then square.")
def _divisor_not_squared(residuals: Vector, leverage: Vector) -> int:
    return int(np.argmax(residuals**2 / (1 - leverage)))


@shortcut.mistake("`residuals / 1 - leverage` divides by 1 alone. Put `1 - leverage` in brackets.")
def _no_brackets(residuals: Vector, leverage: Vector) -> int:
    return int(np.argmax(np.abs(residuals - leverage)))


@shortcut.mistake("A miss below the curve counts too. Compare sizes, with `np.abs`.")
def _signed(residuals: Vector, leverage: Vector) -> int:
    return int(np.argmax(residuals / (1 - leverage)))


@shortcut.mistake(
    "That row has the most leverage, but the others may still predict it well. The miss "
    "depends on its residual too."
)
def _most_leverage(residuals: Vector, leverage: Vector) -> int:
    return int(np.argmax(leverage))


@shortcut.mistake("That is the size of the worst miss. Return its position, with `np.argmax`.")
def _size(residuals: Vector, leverage: Vector) -> float:
    return float(np.max(np.abs(residuals / (1 - leverage))))


def _small_clinic() -> list[Case]:
    patient = np.tile(np.arange(6), 2)
    pressure = np.array([112.0, 131, 118, 140, 127, 146, 114, 128, 119, 143, 125, 145])
    return [(30.0 + 8 * patient, pressure, patient)]


def _random_clinic(rng: Generator) -> Case:
    patients = rng.integers(6, 12)
    patient = rng.permutation(np.repeat(np.arange(patients), rng.integers(2, 5, patients)))
    age = rng.choice(np.arange(25.0, 80), patients)
    usual = rng.normal(100 + 0.5 * age, 10)
    birthdays = rng.integers(2, size=len(patient))  # Some come back a year older.
    return age[patient] + birthdays, rng.normal(usual[patient], 2).round(), patient


def error_on_new_patients(age: Vector, pressure: Vector, patient: Indices) -> float:
    return pl.cross_validate(pl.LeastSquares(degree=2), age, pressure, folds=patient).mse


new_patients = Exercise(
    error_on_new_patients,
    _small_clinic,
    hints=[
        "When the model meets a new patient, how many of that person's visits has it seen?",
        "None. So all of a patient's rows must be held out together, as one fold.",
        "`folds` accepts a label for each row, and `patient` is just that.",
    ],
    takeaway="Your folds imitate the real job: each prediction is for a stranger.",
    random_case=_random_clinic,
    draws=20,
)


@new_patients.mistake(
    "Leaving out one visit leaves the same patient's other visits in training, so the model is "
    "never tried on a stranger. Hold out whole patients."
)
def _one_visit(age: Vector, pressure: Vector, patient: Indices) -> float:
    return pl.cross_validate(pl.LeastSquares(2), age, pressure, folds="loo").mse


@new_patients.mistake(
    "Shuffled folds put one patient's visits on both sides, and the model is rewarded for "
    "recognising people. Give `folds` a label for each row."
)
def _shuffled(age: Vector, pressure: Vector, patient: Indices) -> float:
    return pl.cross_validate(pl.LeastSquares(2), age, pressure).mse


@new_patients.mistake(
    "You have the right number of folds, but a count assigns the rows at random and splits "
    "patients up. Pass the labels themselves."
)
def _counted(age: Vector, pressure: Vector, patient: Indices) -> float:
    return pl.cross_validate(pl.LeastSquares(2), age, pressure, len(np.unique(patient))).mse


@new_patients.mistake(
    "You kept each patient's visits together, which is what matters. But you can have more "
    "folds than five: one for each patient."
)
def _five_groups(age: Vector, pressure: Vector, patient: Indices) -> float:
    folds = pl.fold_labels(len(age), 5, groups=patient)
    return pl.cross_validate(pl.LeastSquares(2), age, pressure, folds).mse


@new_patients.mistake(
    "You held out one *age* at a time. Two patients can share an age, and one patient can have "
    "two. Hold out one patient at a time."
)
def _by_age(age: Vector, pressure: Vector, patient: Indices) -> float:
    return pl.cross_validate(pl.LeastSquares(2), age, pressure, folds=age).mse


@new_patients.mistake("Nearly. You averaged the folds' MSEs. Count every row once, as `.mse` does.")
def _patients_alike(age: Vector, pressure: Vector, patient: Indices) -> float:
    return float(pl.cross_validate(pl.LeastSquares(2), age, pressure, patient).fold_mse.mean())


@new_patients.mistake("Your folds are right, but you fitted a line. The model is a quadratic.")
def _a_line(age: Vector, pressure: Vector, patient: Indices) -> float:
    return pl.cross_validate(pl.LeastSquares(1), age, pressure, patient).mse


@new_patients.mistake("That is the training MSE: every patient scored was also fitted.")
def _not_held_out(age: Vector, pressure: Vector, patient: Indices) -> float:
    return pl.mse(pressure, pl.LeastSquares(2).fit(age, pressure).predict(age))


def street_mse(street: Indices, price: Vector, fold: Indices) -> float:
    predicted = np.empty(len(price))
    for j in np.unique(fold):
        held = fold == j
        # Each street's mean is learned afresh, from this turn's training rows.
        typical = np.array([price[~held & (street == s)].mean() for s in street])
        line = pl.LeastSquares().fit(typical[~held], price[~held])
        predicted[held] = line.predict(typical[held])
    return pl.mse(price, predicted)


def _random_town(rng: np.random.Generator) -> Case:
    count, folds = rng.integers(3, 7), rng.integers(2, 5)
    street = np.repeat(np.arange(count), rng.integers(2, 6, count))
    price = rng.uniform(150, 400, count)[street] + rng.normal(0, 40, len(street))
    order = rng.permutation(len(street))
    return street[order], price[order].round(2), np.arange(len(street))[order] % folds


streets = Exercise(
    street_mse,
    lambda: [(np.array([0, 0, 1, 1]), np.array([10.0, 14, 30, 36]), np.array([0, 1, 0, 1]))],
    hints=[
        "The line never sees a held-out price. Does anything else?",
        "A held-out house's own price is part of its street's mean, which then predicts it.",
        "Work out `typical` inside the loop, from `price[~held & (street == s)]`.",
    ],
    takeaway="The leak was in a column, and not in the model. Replacing a category by its mean "
    "target is called target encoding, and it must be done inside the folds.",
    random_case=_random_town,
    draws=15,
)


def _line_on_means(street: Indices, price: Vector, fold: Indices, usable: Any) -> float:
    """Cross-validate with the street means that ``usable(held, row)`` allows for each row."""
    predicted = np.empty(len(price))
    for j in np.unique(fold):
        held = fold == j
        means = [price[usable(held, i) & (street == s)].mean() for i, s in enumerate(street)]
        typical = np.array(means)
        predicted[held] = pl.LeastSquares().fit(typical[~held], price[~held]).predict(typical[held])
    return pl.mse(price, predicted)


@streets.starter
def _means_of_all_rows(street: Indices, price: Vector, fold: Indices) -> float:
    return _line_on_means(street, price, fold, lambda held, row: True)


@streets.mistake(
    "You left each house out of its own mean, but held-out prices still reach the training "
    "rows' means. Leave out the whole fold."
)
def _without_own_row(street: Indices, price: Vector, fold: Indices) -> float:
    return _line_on_means(street, price, fold, lambda held, row: np.arange(len(price)) != row)


@streets.mistake(
    "The held-out houses get means made from their own prices, which the agent would not yet "
    "know. Give them the means that were learned from the training rows."
)
def _each_side_its_own(street: Indices, price: Vector, fold: Indices) -> float:
    return _line_on_means(street, price, fold, lambda held, row: held == held[row])


quiz = Quiz(
    Question(
        "Five-fold cross-validation picks degree 3, and along the way it fitted five cubics. "
        "Which curve do you use?",
        right=(
            "A new cubic, fitted to the rows of the five folds.",
            "The five were there to score the procedure. Once it is chosen, give it every row "
            "that is not sealed away for the test.",
        ),
        wrong=[
            (
                "The cubic that had the lowest MSE on its held-out fold.",
                "That one most likely had the easiest fold, and it has seen only four fifths "
                "of the rows.",
            ),
            (
                "The cubic from the last turn.",
                "Each turn starts from scratch, so the last is no better than the first. It has "
                "seen only four fifths of the rows.",
            ),
        ],
    ),
    Question(
        "Which of these is safe to do once, on the whole table, before cross-validating?",
        right=(
            "Convert a column from inches to centimetres.",
            "Multiplying by 2.54 learns nothing from the rows, so it can leak nothing.",
        ),
        wrong=[
            (
                "Keep the columns that match the target.",
                "That uses the held-out targets, and can make pure noise look predictive.",
            ),
            (
                "Drop the rows that a first fit misses.",
                "That looks at the targets and removes the hard questions from the exam. New "
                "rows will include hard ones.",
            ),
        ],
    ),
    Question(
        "Leave-one-out gives the same answer every time you run it. What does that show?",
        right=(
            "It involves no shuffling.",
            "The luck of the split is gone, but the luck of which rows you collected remains. "
            "Another table would give another answer.",
        ),
        wrong=[
            (
                "It has no sampling error.",
                "Repeatable is not the same as right. It is still an average over a limited "
                "number of noisy rows.",
            ),
            (
                "It is safe for grouped rows.",
                "It is at its worst there: all the rest of a row's group stays in training.",
            ),
        ],
    ),
    Question(
        "You have three years of daily sales, and must forecast next month's. How do you validate?",
        right=(
            "Predict each month from earlier months.",
            "That rehearses the real job, in which the model has seen only the past.",
        ),
        wrong=[
            (
                "Shuffle the days well, and make ten folds.",
                "The model would fill in a day between two that it knows, which is much easier "
                "than forecasting.",
            ),
            (
                "Predict each month from the other months.",
                "That keeps neighbouring days together, but still trains on the future.",
            ),
        ],
    ),
    Question(
        "A row has a residual of 1 and a leverage of 0.8. By how much is it missed when it is "
        "left out?",
        right=("5", "The row closed 0.8 of its miss, so the 1 that remains is a fifth of it."),
        wrong=[
            ("1.25", "That divides by the share that was closed. Divide by the share left, 0.2."),
            ("0.2", "Leaving a row out cannot bring the curve nearer to it. Divide by 1 − 0.8."),
        ],
    ),
    Question(
        "With 30 rows, 2-fold cross-validation tends to overstate the final model's error. "
        "What is the cause?",
        right=(
            "Each fit learns from half of the rows.",
            "The final model will have 30, and fits to more rows tend to be better. A larger "
            "k narrows that difference.",
        ),
        wrong=[
            (
                "Half of the rows go unscored.",
                "The halves swap places, so every row is scored once, whatever k is.",
            ),
            (
                "The two folds' errors are added together.",
                "The squared errors are averaged over the rows, so the number of folds does "
                "not change the scale.",
            ),
        ],
    ),
)
