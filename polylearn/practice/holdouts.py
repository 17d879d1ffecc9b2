"""Exercises and quiz for the lesson on holdouts."""

import numpy as np
from numpy.random import Generator

import polylearn as pl
from polylearn._support.arrays import Indices, Matrix, Vector
from polylearn.datasets import WORKED
from polylearn.holdout import Holdout, Rows
from polylearn.practice._engine.draws import distinct, noisy_curve
from polylearn.practice._engine.exercise import Case, Exercise
from polylearn.practice._engine.quiz import Question, Quiz


def _random_shuffle(rng: Generator) -> Case:
    n_test, n_validation, n_train = rng.integers(1, 8, 3).tolist()
    return rng.permutation(n_test + n_validation + n_train), n_test, n_validation


def three_sets(order: Indices, n_test: int, n_validation: int) -> tuple[Indices, ...]:
    held_out = n_test + n_validation
    return order[:n_test], order[n_test:held_out], order[held_out:]


deal = Exercise(
    three_sets,
    lambda: [(np.array([4, 0, 6, 2, 5, 1, 3]), 1, 2)],
    hints=[
        "Take three slices of `order`, each starting where the one before it stops.",
        "The test rows are `order[:n_test]`. The validation rows stop at `n_test + n_validation`.",
    ],
    takeaway="Every row has exactly one job, so no set can give away the answers to another.",
    essence=lambda sets, *_: [sorted(rows) for rows in sets],
    random_case=_random_shuffle,
)


@deal.mistake(
    "Your validation slice stops at position `n_validation`. The second number in a slice is "
    "where to stop, not how many to take."
)
def _stop_as_count(order: Indices, n_test: int, n_validation: int) -> tuple[Indices, ...]:
    return order[:n_test], order[n_test:n_validation], order[n_test + n_validation :]


@deal.mistake(
    "Your second cut is at position `n_validation`. The validation rows come after the test "
    "rows, so they stop at `n_test + n_validation`."
)
def _cut_at_count(order: Indices, n_test: int, n_validation: int) -> tuple[Indices, ...]:
    return tuple(np.split(order, [n_test, n_validation]))


@deal.mistake(
    "Your validation rows start at the beginning, so they overlap the test rows. Start them "
    "where the test rows stop."
)
def _overlapping(order: Indices, n_test: int, n_validation: int) -> tuple[Indices, ...]:
    return order[:n_test], order[:n_validation], order[n_test + n_validation :]


@deal.mistake(
    "Your training rows include the validation rows, so the model would have seen the answers. "
    "Start them after both held-out sets."
)
def _seen_answers(order: Indices, n_test: int, n_validation: int) -> tuple[Indices, ...]:
    return *three_sets(order, n_test, n_validation)[:2], order[n_test:]


@deal.mistake("The sets are right but in reverse. Return the test rows first and training last.")
def _training_first(order: Indices, n_test: int, n_validation: int) -> tuple[Indices, ...]:
    return three_sets(order, n_test, n_validation)[::-1]


def _contests() -> list[Case]:
    return [
        (np.array([6.0, 3.0, 4.0]), np.array([6.5, 5.0, 4.5])),
        (np.array([2.0, 7.0, 5.0, 9.0]), np.array([1.5, 8.0, 1.0, 6.0])),
    ]


def _random_contest(rng: Generator) -> Case:
    return tuple(np.split(distinct(rng, 2 * rng.integers(2, 9), 2, 9), 2))


def optimism(validation_mse: Vector, true_mse: Vector) -> float:
    winner = np.argmin(validation_mse)
    return float(true_mse[winner] - validation_mse[winner])


curse = Exercise(
    optimism,
    _contests,
    hints=[
        "Both numbers must belong to the same candidate: the one that validation picks.",
        "`np.argmin(validation_mse)` is the winner's position. Use it to look into both arrays.",
    ],
    takeaway="Some of those contests gave a negative answer. The curse is a tendency, and a "
    "single winner can still have been unlucky.",
    random_case=_random_contest,
)


@curse.mistake(
    "You took the lowest number in each array, and they may belong to different candidates. "
    "Find the validation winner's position, and read both arrays there."
)
def _two_minima(validation_mse: Vector, true_mse: Vector) -> float:
    return float(true_mse.min() - validation_mse.min())


@curse.mistake("The sign is reversed. Optimism is positive when the truth is worse than the score.")
def _reversed(validation_mse: Vector, true_mse: Vector) -> float:
    return -optimism(validation_mse, true_mse)


@curse.mistake("You dropped the sign. A winner that is better than its score has optimism below 0.")
def _unsigned(validation_mse: Vector, true_mse: Vector) -> float:
    return abs(optimism(validation_mse, true_mse))


@curse.mistake(
    "You averaged over all the candidates, where good and bad luck cancel. The curse falls on "
    "the winner."
)
def _everyone(validation_mse: Vector, true_mse: Vector) -> float:
    return float(np.mean(true_mse - validation_mse))


@curse.mistake("You picked the winner by true error, which the chooser never gets to see.")
def _oracle(validation_mse: Vector, true_mse: Vector) -> float:
    return float((true_mse - validation_mse)[np.argmin(true_mse)])


def _small_study() -> list[Case]:
    rows = WORKED.sample(16, seed=3)
    return [(pl.split(rows.X.round(2), rows.y.round(2)), [1, 2, 4])]


def _random_study(rng: Generator) -> Case:
    [rows] = noisy_curve(rng, int(rng.integers(1, 5)), 28)
    degrees = np.sort(rng.choice(range(1, 7), rng.integers(3, 6), replace=False))
    return pl.split(rows.X, rows.y), degrees.tolist()


def error_to_report(holdout: Holdout, degrees: list[int]) -> float:
    train, validation, development = holdout.train, holdout.validation, holdout.development
    scores = []
    for degree in degrees:
        model = pl.LeastSquares(degree=degree).fit(train.X, train.y)
        scores.append(pl.mse(validation.y, model.predict(validation.X)))
    best = degrees[np.argmin(scores)]
    final = pl.LeastSquares(degree=best).fit(development.X, development.y)
    return holdout.test_mse(final)


report = Exercise(
    error_to_report,
    _small_study,
    hints=[
        "There are three steps, in this order: choose, refit, test.",
        "`np.argmin` gives a position in your list of scores. `degrees[position]` is the degree.",
        "Fit that degree to `holdout.development`, and hand the model to `holdout.test_mse`.",
    ],
    takeaway="You chose without the test rows, used every other row, and tested just once.",
    random_case=_random_study,
    draws=25,
)


def _scores(degrees: list[int], fitted: Rows, scored: Rows) -> list[float]:
    models = (pl.LeastSquares(degree).fit(fitted.X, fitted.y) for degree in degrees)
    return [pl.mse(scored.y, model.predict(scored.X)) for model in models]


def _tested(holdout: Holdout, degree: int, rows: Rows) -> float:
    return holdout.test_mse(pl.LeastSquares(degree).fit(rows.X, rows.y))


@report.mistake(
    "That is the winner's validation MSE, which carries the luck that helped it to win. Report "
    "a score from rows that had no say in the choice."
)
def _winning_score(holdout: Holdout, degrees: list[int]) -> float:
    return min(_scores(degrees, holdout.train, holdout.validation))


@report.mistake(
    "You chose and tested soundly, but your model never learned from the validation rows. Refit "
    "the winning degree on `holdout.development` before the test."
)
def _not_refitted(holdout: Holdout, degrees: list[int]) -> float:
    place = np.argmin(_scores(degrees, holdout.train, holdout.validation))
    return _tested(holdout, degrees[place], holdout.train)


@report.mistake(
    "You tested the highest degree. That happens if you choose by training error, or use the "
    "loop's last `degree` in place of the winner."
)
def _highest(holdout: Holdout, degrees: list[int]) -> float:
    return _tested(holdout, degrees[-1], holdout.development)


@report.mistake("You used the winner's position in the list as its degree. Look the degree up.")
def _position(holdout: Holdout, degrees: list[int]) -> float:
    place = np.argmin(_scores(degrees, holdout.train, holdout.validation))
    return _tested(holdout, int(place), holdout.development)


@report.mistake(
    "You added 1 to the winner's position, which gives its degree only if the list is 1, 2, 3 "
    "and so on. Look the degree up in `degrees`."
)
def _position_plus_one(holdout: Holdout, degrees: list[int]) -> float:
    place = np.argmin(_scores(degrees, holdout.train, holdout.validation))
    return _tested(holdout, int(place) + 1, holdout.development)


@report.mistake(
    "You took several models to the test set, and the seal stopped you. Compare them on "
    "`holdout.validation`."
)
def _tested_all(holdout: Holdout, degrees: list[int]) -> float:
    return min(_tested(holdout, degree, holdout.development) for degree in degrees)


@report.mistake(
    "You unsealed the test rows and reported the best score on them. Rows that choose the winner "
    "flatter it, so that number cannot be published. Choose on `holdout.validation`."
)
def _best_test_score(holdout: Holdout, degrees: list[int]) -> float:
    return min(_scores(degrees, holdout.development, holdout.unseal()))


@report.mistake(
    "You unsealed the test rows and let them choose the degree. That makes them validation rows, "
    "and leaves nothing to test on. Choose on `holdout.validation`, and leave the seal alone."
)
def _chosen_on_test(holdout: Holdout, degrees: list[int]) -> float:
    place = np.argmin(_scores(degrees, holdout.train, holdout.unseal()))
    return _tested(holdout, degrees[place], holdout.development)


@report.mistake(
    "Your candidates were fitted to the development rows, which include the validation rows that "
    "judge them. Fit to `holdout.train` while you choose."
)
def _fitted_to_judges(holdout: Holdout, degrees: list[int]) -> float:
    place = np.argmin(_scores(degrees, holdout.development, holdout.validation))
    return _tested(holdout, degrees[place], holdout.development)


def _random_residuals(rng: np.random.Generator) -> Case:
    rows, candidates = rng.integers(6, 13), rng.integers(3, 6)
    return rng.normal(0, 2, (rows, candidates)).round(2), int(rng.integers(2, rows - 1))


def winners_test_mse(residuals: Matrix, n_validation: int) -> float:
    squares = residuals**2
    winner = squares[:n_validation].mean(axis=0).argmin()
    return float(squares[n_validation:, winner].mean())


flattery = Exercise(
    winners_test_mse,
    lambda: [(np.array([[1.0, 2.0], [-1.0, 0.0], [3.0, 1.0], [-3.0, 1.0]]), 2)],
    hints=[
        "The reported score does use the test rows alone. What else did they take part in?",
        "Which rows go into the means that pick `winner`?",
        "Pick the winner from `squares[:n_validation]`.",
    ],
    takeaway="Your figure will often be worse than his. But on average it is what users will see.",
    random_case=_random_residuals,
)


@flattery.starter
def _every_row_chooses(residuals: Matrix, n_validation: int) -> float:
    winner = np.mean(residuals**2, axis=0).argmin()
    return float(np.mean(residuals[n_validation:, winner] ** 2))


@flattery.mistake(
    "Now the test rows choose all by themselves, which flatters even more. The validation rows "
    "are the ones *before* position `n_validation`."
)
def _test_rows_choose(residuals: Matrix, n_validation: int) -> float:
    return float(np.mean(residuals[n_validation:] ** 2, axis=0).min())


@flattery.mistake("The choice is sound now, but that is its validation MSE. Score the test rows.")
def _validation_reported(residuals: Matrix, n_validation: int) -> float:
    return float(np.mean(residuals[:n_validation] ** 2, axis=0).min())


@flattery.mistake(
    "The choice is sound now, but your score includes the rows that made it. Leave those out."
)
def _every_row_reported(residuals: Matrix, n_validation: int) -> float:
    winner = np.mean(residuals[:n_validation] ** 2, axis=0).argmin()
    return float(np.mean(residuals[:, winner] ** 2))


quiz = Quiz(
    Question(
        "Your test MSE is disappointing. You try other degrees until it looks good, and report "
        "the best. What have you reported?",
        right=(
            "A score that is too low on average.",
            "Rows that choose are validation rows, whatever you call them. The best of several "
            "scores includes good luck, and you have no unused rows left to reveal it.",
        ),
        wrong=[
            (
                "A score that is right on average.",
                "They never set a coefficient, but they did set the degree. Choosing is a way "
                "of learning from rows too.",
            ),
            (
                "A score that is too high on average.",
                "You kept the lowest of several noisy scores, so the luck runs downward.",
            ),
        ],
    ),
    Question(
        "You compare 200 models on 15 validation rows. A colleague compares 3 models on 500. "
        "Whose winning score is likely to flatter its model more?",
        right=(
            "Yours",
            "Few rows leave much to luck, and many candidates give luck many chances.",
        ),
        wrong=[
            (
                "Your colleague's",
                "With 500 rows each score is close to the truth, and the best of only 3 has "
                "little luck to collect.",
            ),
            (
                "They are equally fair",
                "Each is fair to a model named in advance. The lowest of them is not.",
            ),
        ],
    ),
    Question(
        "Degree 3 has won on the validation rows. What comes next?",
        right=(
            "Fit it to the training and validation rows, then test.",
            "The validation rows have done their job and can now improve the coefficients. The "
            "test then scores the very model that you will use.",
        ),
        wrong=[
            (
                "Fit it to all three sets, then score the test rows.",
                "The test rows would be training rows by then, and their score a training error.",
            ),
            (
                "Test it and the runner-up, then keep the better one.",
                "That lets the test rows choose, so their score would carry the winner's curse.",
            ),
        ],
    ),
    Question(
        "The noise has variance 9. Your model, tested once on 8 sealed rows, scores an MSE of 6. "
        "What is the best explanation?",
        right=(
            "Those 8 rows had little noise in them.",
            "The noise floor limits the true error. An average of just 8 squares often lands "
            "well below the true error, or well above it.",
        ),
        wrong=[
            (
                "The model beats the true function.",
                "Over the whole population, nothing beats the true function's MSE of 9.",
            ),
            (
                "The model was fitted to the test rows too.",
                "That would lower the score, but chance alone does so often with this few rows.",
            ),
        ],
    ),
    Question(
        "On a large test set, your model's R² is only 0.1. What can you conclude?",
        right=(
            "It predicts little better than the mean.",
            "That is all. To learn why, compare the training error with the held-out error: a "
            "large difference points to overfitting, and a small one to underfitting or noise.",
        ),
        wrong=[
            (
                "It has too high a degree for these rows.",
                "Perhaps. But too stiff a model scores badly as well, and so does the true "
                "function if the noise is large.",
            ),
            (
                "It has too low a degree for the true function.",
                "Perhaps. But a model that chased the noise scores badly too. One number "
                "cannot tell the two apart.",
            ),
        ],
    ),
)
