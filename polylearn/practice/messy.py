"""Exercises and quiz for the lesson on messy tables."""

import numpy as np
from numpy.typing import NDArray

import polylearn as pl
from polylearn._support.arrays import Indices, Matrix, Vector
from polylearn.practice._engine.draws import Count
from polylearn.practice._engine.exercise import Case, Exercise
from polylearn.practice._engine.quiz import Question, Quiz

Labels = NDArray[np.str_]


def _random_fuels(rng: np.random.Generator) -> Case:
    fuels = ["coal", "gas", "oil", "peat", "wood"]
    known = [*rng.permutation(fuels)[:2], *rng.choice(fuels, rng.integers(7))]
    return np.array(known), rng.choice(fuels, rng.integers(1, 7))


def one_hot(train_labels: Labels, new_labels: Labels) -> Matrix:
    return np.column_stack([new_labels == name for name in np.unique(train_labels)]).astype(float)


indicators = Exercise(
    one_hot,
    lambda: [(np.array(["oil", "gas", "wood", "gas"]), np.array(["wood", "peat", "gas"]))],
    hints=[
        "One array decides the columns, and the other decides the rows. Which is which?",
        "Compare `new_labels` with each entry of `np.unique(train_labels)`, and stack the results "
        "side by side.",
    ],
    takeaway="The training rows fix the columns once and for all, so each coefficient meets the "
    "category that it was fitted to. A stranger gets a row of zeros.",
    random_case=_random_fuels,
)


@indicators.mistake(
    "Your columns are the categories of the new rows. The model has one coefficient for each "
    "*training* category, and would apply them to the wrong columns."
)
def _own_categories(train_labels: Labels, new_labels: Labels) -> Matrix:
    return one_hot(new_labels, new_labels)


@indicators.mistake(
    "You made columns for the categories of both arrays. One that was never seen in training has "
    "no coefficient, so it gets no column."
)
def _pooled_categories(train_labels: Labels, new_labels: Labels) -> Matrix:
    return one_hot(np.append(train_labels, new_labels), new_labels)


@indicators.mistake("You left out the first category. This task asks for a column for every one.")
def _with_reference(train_labels: Labels, new_labels: Labels) -> Matrix:
    return one_hot(train_labels, new_labels)[:, 1:]


@indicators.mistake("Your table is on its side. Give each new label a row: try `np.column_stack`.")
def _on_its_side(train_labels: Labels, new_labels: Labels) -> Matrix:
    return one_hot(train_labels, new_labels).T


@indicators.mistake(
    "You made a column for every training *row*. `np.unique` gives each category once."
)
def _repeated_categories(train_labels: Labels, new_labels: Labels) -> Matrix:
    return np.column_stack([new_labels == name for name in train_labels])


def _random_columns(rng: np.random.Generator) -> Case:
    def column(size: Count) -> Vector:
        values = rng.exponential(30, size).round(1)
        values[rng.permutation(size)[: rng.integers(size - 1)]] = np.nan
        return values

    return column(rng.integers(3, 10)), column(rng.integers(2, 7))


def fill_and_flag(train: Vector, new: Vector) -> tuple[Vector, Vector]:
    flag = np.isnan(new)
    return np.where(flag, np.nanmedian(train), new), flag


gaps = Exercise(
    fill_and_flag,
    lambda: [
        (np.array([10, np.nan, 20, 90]), np.array([np.nan, 50, 70])),
        (np.array([0, 2, 2, np.nan, 3]), np.array([2, np.nan, 0, 5])),  # A real 2, and a real 0.
    ],
    hints=[
        "One argument is never used. And what is left for `np.isnan` to find, by the time it runs?",
        "Take the median of `train`, and make the flag from `new` before it is filled.",
    ],
    takeaway="A new row is now prepared in the same way whether it arrives alone or in a crowd, "
    "and the model is told which numbers were made up.",
    random_case=_random_columns,
)


@gaps.starter
def _both_bugs(train: Vector, new: Vector) -> tuple[Vector, Vector]:
    filled = fill_and_flag(new, new)[0]
    return filled, np.isnan(filled)


@gaps.mistake(
    "The filling is right, but your flag is never raised. Find the missing values before they are "
    "filled, and with `np.isnan`: `== np.nan` is never true."
)
def _flag_too_late(train: Vector, new: Vector) -> tuple[Vector, Vector]:
    filled = fill_and_flag(train, new)[0]
    return filled, np.isnan(filled)


@gaps.mistake(
    "The flag is right, but the median still comes from the new rows. The model was fitted with "
    "the training median in those places, and a lone new row might have no median at all."
)
def _new_median(train: Vector, new: Vector) -> tuple[Vector, Vector]:
    return fill_and_flag(new, new)


@gaps.mistake("Your median pools both arrays, so the new rows have a say. Use `train` alone.")
def _pooled_median(train: Vector, new: Vector) -> tuple[Vector, Vector]:
    return fill_and_flag(np.append(train, new), new)


@gaps.mistake("`np.median` gives `nan` if any value is missing. `np.nanmedian` skips those.")
def _median_of_nan(train: Vector, new: Vector) -> tuple[Vector, Vector]:
    return np.where(np.isnan(new), np.median(train), new), np.isnan(new)


@gaps.mistake("You filled with the mean. The model was fitted with the *median* in those places.")
def _the_mean(train: Vector, new: Vector) -> tuple[Vector, Vector]:
    return np.where(np.isnan(new), np.nanmean(train), new), np.isnan(new)


@gaps.mistake(
    "You flag every value that equals the median, but a real value can equal it too. Flag what "
    "`np.isnan` finds before the filling."
)
def _flag_by_value(train: Vector, new: Vector) -> tuple[Vector, Vector]:
    filled = fill_and_flag(train, new)[0]
    return filled, filled == np.nanmedian(train)


def _random_sales(rng: np.random.Generator) -> Case:
    size = rng.integers(12, 20)
    age = rng.permutation(size)
    trend = np.polyval(rng.normal(0, 9, rng.integers(2, 5)), age / 8 - 1)
    return (
        rng.integers(1990, 2005) + age,
        (200 + trend + rng.normal(0, 3, size)).round(1),
        int(rng.integers(2, 5)),
    )


def degree_for_forecast(year: Vector, sales: Vector, ahead: int) -> int:
    order = np.argsort(year)
    past, future = order[:-ahead], order[-ahead:]
    errors = {}
    for degree in (1, 2, 3):
        model = pl.LeastSquares(degree).fit(year[past], sales[past])
        errors[degree] = pl.mse(sales[future], model.predict(year[future]))
    return min(errors, key=lambda degree: errors[degree])


forecast = Exercise(
    degree_for_forecast,
    lambda: [(2000 + np.array([6, 1, 7, 3, 0, 5, 2, 4]), np.array([7, 2, 8, 3, 1, 7, 3, 5.0]), 2)],
    hints=[
        "The held-out rows should stand to the training rows as the future stands to the table.",
        "`np.argsort(year)` gives the row numbers from earliest to latest. Hold out the last "
        "`ahead` of them, and fit each degree to the others.",
    ],
    takeaway="You made the validation look like the job. With a longer series, repeat it from "
    "several starting dates, so that one odd year cannot decide.",
    random_case=_random_sales,
    draws=25,
)


@forecast.mistake("You held out the last rows of the table, but it is not sorted by year.")
def _unsorted(year: Vector, sales: Vector, ahead: int) -> int:
    return _best_degree(year, sales, np.arange(len(year) - ahead), np.arange(-ahead, 0))


@forecast.mistake("You held out the earliest years, which tests predicting the past.")
def _backward(year: Vector, sales: Vector, ahead: int) -> int:
    return degree_for_forecast(-year, sales, ahead)


@forecast.mistake(
    "The years that you scored were also among those that you fitted, so nothing was forecast."
)
def _saw_the_future(year: Vector, sales: Vector, ahead: int) -> int:
    order = np.argsort(year)
    return _best_degree(year, sales, order, order[-ahead:])


@forecast.mistake(
    "Shuffled folds let the curve see the years on both sides of a held-out one. A forecast has "
    "only the years before it."
)
def _shuffled(year: Vector, sales: Vector, ahead: int) -> int:
    return min((1, 2, 3), key=lambda d: pl.cross_validate(pl.LeastSquares(d), year, sales).mse)


@forecast.mistake("That is the winner's position in your list. Position 0 is degree 1.")
def _position(year: Vector, sales: Vector, ahead: int) -> int:
    return degree_for_forecast(year, sales, ahead) - 1


@forecast.mistake("You held out one year too many. Count your held-out rows.")
def _one_too_many(year: Vector, sales: Vector, ahead: int) -> int:
    return degree_for_forecast(year, sales, ahead + 1)


@forecast.mistake(
    "You sorted the years and left the sales where they were. Put both in the same order."
)
def _torn_rows(year: Vector, sales: Vector, ahead: int) -> int:
    return degree_for_forecast(np.sort(year), sales, ahead)


def _best_degree(x: Vector, y: Vector, fit: Indices, score: Indices) -> int:
    models = [pl.LeastSquares(degree).fit(x[fit], y[fit]) for degree in (1, 2, 3)]
    return 1 + int(np.argmin([pl.mse(y[score], model.predict(x[score])) for model in models]))


quiz = Quiz(
    Question(
        "A column codes a flat's heating as 1 for gas, 2 for oil and 3 for wood. You give it to a "
        "linear model of rent as a number. What does that model assume?",
        right=(
            "Oil's effect lies midway between those of gas and wood.",
            "One coefficient sets both steps, from 1 to 2 and from 2 to 3, so they are equal. "
            "Indicator columns let each step have its own size.",
        ),
        wrong=[
            (
                "Wood brings a higher rent than either oil or gas.",
                "The coefficient can be negative. The coding fixes the spacing of the three, but "
                "not which end is dearer.",
            ),
            (
                "Each kind of heating has a separate effect, free of the others.",
                "That takes indicator columns. A single column has a single coefficient.",
            ),
        ],
    ),
    Question(
        "In a survey, the highest earners tend to leave `savings` blank. You drop the incomplete "
        "rows, then predict income and cross-validate. Whom does your score describe?",
        right=(
            "People who were willing to answer the question about savings.",
            "Both the training and the held-out rows came from those people. Nothing in the score "
            "can show how the model does on the others, who differ in the very thing predicted.",
        ),
        wrong=[
            (
                "Everyone surveyed, with a little less precision.",
                "That would hold if being missing were unrelated to all else. Here it picks "
                "out high incomes.",
            ),
            (
                "Mainly the highest earners.",
                "They are the people who were dropped, so the score says least about them.",
            ),
        ],
    ),
    Question(
        "Model A predicts price, with a held-out RMSE of 40,000. Model B predicts the log of "
        "price, with a held-out RMSE of 0.2. How do you choose between them?",
        right=(
            "Turn B's predictions into prices, and score both in dollars.",
            "Scores can be compared only on the same rows and in the same units.",
        ),
        wrong=[
            (
                "Take B, whose RMSE is by far the smaller.",
                "Its RMSE is in other units. Quoting prices in millions would shrink A's as well.",
            ),
            (
                "Compare exp(0.2) with 40,000, and take the smaller.",
                "exp(0.2) is 1.22, a ratio: B typically misses by about a fifth. It is not a "
                "number of dollars.",
            ),
            (
                "Work out R² for each on its own target, and take the larger.",
                "The two targets have different spreads and different hard cases, so the two R² "
                "values are shares of different things.",
            ),
        ],
    ),
    Question(
        "You want to predict, on the day of admission, how long a patient will stay in hospital. "
        "Which column must go, however much it improves the cross-validated score?",
        right=(
            "The number of meals served.",
            "It is known only when the stay is over, and all but restates its length. The folds "
            "cannot warn you, as the held-out rows contain it too.",
        ),
        wrong=[
            (
                "The weight on arrival, which is often missing.",
                "Fill it and flag it. That nobody could weigh a patient may itself be telling.",
            ),
            (
                "The admitting ward, stored as a code number.",
                "It is a category in disguise. Make indicator columns from it.",
            ),
        ],
    ),
    Question(
        "Which of these steps must be done afresh inside each fold?",
        right=(
            "Replacing each town by the mean price of the homes sold there.",
            "That mean is learned from the rows, and from their targets at that. Taken over the "
            "whole table, it hands each held-out home a share of its own price.",
        ),
        wrong=[
            (
                "Replacing each floor area by its log.",
                "A row's log depends on that row alone, so nothing passes between rows.",
            ),
            (
                "Replacing each date by the number of years since 2000.",
                "That is a fixed rule, which gives the same answer whatever the other rows hold.",
            ),
        ],
    ),
)
