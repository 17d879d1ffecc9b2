"""Exercises and quiz for the lesson on scoring."""

import numpy as np
from numpy.random import Generator

from polylearn._support.arrays import Vector
from polylearn.practice._engine.draws import distinct, normal
from polylearn.practice._engine.exercise import Case, Exercise
from polylearn.practice._engine.quiz import Question, Quiz


def _targets_and_predictions() -> list[Case]:
    return [
        (np.array([3.0, 5.0, 10.0]), np.array([2.0, 7.0, 7.0])),
        (np.array([1.0, 2.0, 3.0, 4.0]), np.array([4.0, 3.0, 2.0, 0.0])),
    ]


def _random_predictions(rng: Generator) -> Case:
    y = distinct(rng, rng.integers(3, 12), -10, 20)
    return y, (y + normal(rng, len(y))).round(2)


def root_mean_squared_error(y: Vector, predicted: Vector) -> float:
    squares = (y - predicted) ** 2
    return float(np.sqrt(np.mean(squares)))


rmse = Exercise(
    root_mean_squared_error,
    _targets_and_predictions,
    hints=[
        "Read the name backwards: error, squared, mean, root. That is the order of the steps.",
        "`y - predicted` gives every residual at once, and `** 2` squares each of them.",
        "Take `np.mean` of the squares, and then `np.sqrt` of that one number.",
    ],
    takeaway="The root undoes the squaring of the units, so your answer is a miss in units of y.",
    random_case=_random_predictions,
    numpy_only=True,
)


@rmse.mistake("That is the MSE, in squared units. One step is left: take its square root.")
def _no_root(y: Vector, predicted: Vector) -> float:
    return float(np.mean((y - predicted) ** 2))


@rmse.mistake(
    "You added the squares but did not divide by their number, so your score grows with every "
    "row. Take their mean before the root."
)
def _no_mean(y: Vector, predicted: Vector) -> float:
    return float(np.sqrt(np.sum((y - predicted) ** 2)))


@rmse.mistake(
    "You averaged the residuals before squaring, so misses above and below the curve cancelled. "
    "Square each residual first: check where your brackets close."
)
def _mean_first(y: Vector, predicted: Vector) -> float:
    return float(np.sqrt(np.mean(y - predicted) ** 2))


@rmse.mistake("You squared the total. Square each residual, inside the brackets of the sum.")
def _total_squared(y: Vector, predicted: Vector) -> float:
    return float(np.sqrt(np.sum(y - predicted) ** 2 / len(y)))


@rmse.mistake(
    "That is the mean size of the residuals: a root taken row by row just undoes the square. "
    "Take the mean of the squares first, and the root last."
)
def _root_first(y: Vector, predicted: Vector) -> float:
    return float(np.mean(np.abs(y - predicted)))


@rmse.mistake("`** 1 / 2` raises to the power 1 and then halves. Write `** 0.5`, or use `np.sqrt`.")
def _halved(y: Vector, predicted: Vector) -> float:
    return float(np.mean((y - predicted) ** 2)) / 2


@rmse.mistake("You divided by the number of rows after the root. The division belongs under it.")
def _divided_last(y: Vector, predicted: Vector) -> float:
    return float(np.sqrt(np.sum((y - predicted) ** 2)) / len(y))


def r_squared(y: Vector, predicted: Vector) -> float:
    curve_sse = np.sum((y - predicted) ** 2)
    baseline_sse = np.sum((y - np.mean(y)) ** 2)
    return float(1 - curve_sse / baseline_sse)


r2 = Exercise(
    r_squared,
    _targets_and_predictions,
    hints=[
        "You need two sums of squares: one for the curve, and one for the baseline.",
        "The baseline predicts `np.mean(y)` for every row, so its residuals are `y - np.mean(y)`.",
        "Divide the curve's SSE by the baseline's. That is the share left; you want the rest.",
    ],
    takeaway="One of the cases had predictions worse than the mean, and you rightly went below 0.",
    random_case=_random_predictions,
    numpy_only=True,
)


@r2.mistake("That is the share of the baseline's error that is *left*. R² is 1 minus that.")
def _share_left(y: Vector, predicted: Vector) -> float:
    return 1 - r_squared(y, predicted)


@r2.mistake(
    "Your baseline uses the mean of the predictions. The baseline knows nothing of the curve: "
    "it predicts the mean of `y`."
)
def _mean_of_predictions(y: Vector, predicted: Vector) -> float:
    return float(1 - np.sum((y - predicted) ** 2) / np.sum((y - np.mean(predicted)) ** 2))


@r2.mistake("You divided a mean by a sum. Use sums above and below the line, or means in both.")
def _mean_over_sum(y: Vector, predicted: Vector) -> float:
    return float(1 - np.mean((y - predicted) ** 2) / np.sum((y - np.mean(y)) ** 2))


@r2.mistake(
    "That is the squared correlation, which forgives predictions that are shifted or even upside "
    "down. R² is built from the residuals, and forgives neither."
)
def _squared_correlation(y: Vector, predicted: Vector) -> float:
    return float(np.corrcoef(y, predicted)[0, 1] ** 2)


@r2.mistake("You stopped R² at 0. Predictions worse than the mean earn a negative score.")
def _never_negative(y: Vector, predicted: Vector) -> float:
    return max(0.0, r_squared(y, predicted))


def _two_groups() -> list[Case]:
    return [
        (np.array([2.0, -2.0]), np.array([1.0, -1.0, 1.0, 2.0, -2.0, 1.0])),
        (np.array([1.0, -2.0, 2.0, 1.0]), np.array([0.0, 0.0, 0.0, -5.0])),
        (np.array([-3.0, -2.0, -4.0]), np.array([1.0, 2.0, -1.0])),
    ]


def _random_close_contest(rng: Generator) -> Case:
    """The two RMSEs are a few percent apart, so any other score often picks the other clinic."""
    a, b = (normal(rng, n) for n in rng.choice(range(2, 13), 2, replace=False))
    lead = rng.uniform(1.02, 1.1) ** rng.choice([-1, 1])
    return a, (b * lead * np.sqrt(np.mean(a**2) / np.mean(b**2))).round(2)


def better_served(residuals_a: Vector, residuals_b: Vector) -> str:
    mse_a = np.mean(residuals_a**2)
    mse_b = np.mean(residuals_b**2)
    return "a" if mse_a < mse_b else "b"


fair_comparison = Exercise(
    better_served,
    _two_groups,
    hints=[
        "The two arrays have different lengths. Which score does not care about that?",
        "Work out the MSE of each array of residuals, then compare the two with `if`.",
    ],
    takeaway="MSE and RMSE are both per row, so either gives a fair verdict on unequal sets.",
    random_case=_random_close_contest,
)


@fair_comparison.mistake(
    "You compared totals. The larger set has more squares to add up, so SSE holds its size "
    "against it. Compare the error per row."
)
def _by_sse(residuals_a: Vector, residuals_b: Vector) -> str:
    return "a" if np.sum(residuals_a**2) < np.sum(residuals_b**2) else "b"


@fair_comparison.mistake("You returned the set with the larger error. Lower is better.")
def _backwards(residuals_a: Vector, residuals_b: Vector) -> str:
    return better_served(residuals_b, residuals_a)


@fair_comparison.mistake(
    "You compared the mean size of the residuals. That is fair to sets of any size, but it is "
    "not squared error: it goes easy on one large miss. Square before you average."
)
def _by_mean_size(residuals_a: Vector, residuals_b: Vector) -> str:
    return "a" if np.mean(np.abs(residuals_a)) < np.mean(np.abs(residuals_b)) else "b"


@fair_comparison.mistake(
    "You averaged the residuals with their signs, so large misses can cancel, or look small "
    "by being negative. Square them first."
)
def _by_signed_mean(residuals_a: Vector, residuals_b: Vector) -> str:
    return "a" if np.mean(residuals_a) < np.mean(residuals_b) else "b"


@fair_comparison.mistake(
    "You divided by the number of rows after the root, which favours the larger set. The "
    "division belongs under the root."
)
def _by_root_over_n(residuals_a: Vector, residuals_b: Vector) -> str:
    a, b = (np.sqrt(np.sum(r**2)) / len(r) for r in (residuals_a, residuals_b))
    return "a" if a < b else "b"


@fair_comparison.mistake("You compared each clinic's worst miss. Let every patient count.")
def _by_largest_miss(residuals_a: Vector, residuals_b: Vector) -> str:
    return "a" if np.abs(residuals_a).max() < np.abs(residuals_b).max() else "b"


@fair_comparison.mistake(
    "You compared the spread of the residuals about their own mean, which forgives a model that "
    "is always too high. Square the residuals as they are."
)
def _by_variance(residuals_a: Vector, residuals_b: Vector) -> str:
    return "a" if np.var(residuals_a) < np.var(residuals_b) else "b"


def _random_reports(rng: np.random.Generator) -> Case:
    clinics = rng.integers(2, 7)
    return rng.uniform(0.5, 9, clinics).round(1), rng.integers(1, 200, clinics)


def overall_rmse(rmses: Vector, counts: Vector) -> float:
    sses = counts * rmses**2
    return float(np.sqrt(sses.sum() / counts.sum()))


pooling = Exercise(
    overall_rmse,
    lambda: [(np.array([1.0, 5.0]), np.array([3, 1]))],
    hints=[
        "Which of the four scores can simply be added up from one clinic to the next?",
        "Undo the steps that made each RMSE, until you have that clinic's SSE.",
        "A clinic's SSE is its count times its RMSE squared. Add those, and go forward again.",
    ],
    takeaway="Sums of squares add up, and their roots do not. So go back to the SSE to combine.",
    random_case=_random_reports,
)


@pooling.mistake(
    "That is the plain average of the RMSEs, which gives a tiny clinic as much say as a large "
    "one. Work back to what each clinic's squared residuals added up to."
)
def _plain_average(rmses: Vector, counts: Vector) -> float:
    return float(rmses.mean())


@pooling.mistake(
    "You gave each patient an equal say, but averaged the roots. An RMSE averages the *squares*, "
    "and takes one root at the very end."
)
def _roots_averaged(rmses: Vector, counts: Vector) -> float:
    return float(np.average(rmses, weights=counts))


@pooling.mistake("You averaged the MSEs, which counts each clinic once. Count each patient once.")
def _clinics_alike(rmses: Vector, counts: Vector) -> float:
    return float(np.sqrt(np.mean(rmses**2)))


@pooling.mistake("You shared the total among the clinics. Divide by the number of *patients*.")
def _per_clinic(rmses: Vector, counts: Vector) -> float:
    return float(np.sqrt(np.mean(counts * rmses**2)))


@pooling.mistake("That is the MSE over all the patients. Finish with its square root.")
def _overall_mse(rmses: Vector, counts: Vector) -> float:
    return overall_rmse(rmses, counts) ** 2


quiz = Quiz(
    Question(
        "A curve's residuals add up to exactly zero. What does that tell you about the fit?",
        right=(
            "Its misses above and below balance.",
            "Residuals of +100 and −100 add up to zero too. That is why we square them first.",
        ),
        wrong=[
            (
                "It passes through the points.",
                "That would need every residual to be zero, not just their sum.",
            ),
            (
                "It has the lowest SSE on these rows.",
                "The flat line at the mean has residuals that add up to zero, and it ignores x.",
            ),
        ],
    ),
    Question(
        "A curve has SSE 80 on 40 rows from Monday, and SSE 30 on 10 rows from Tuesday. "
        "On which day did it predict better?",
        right=(
            "On Monday",
            "Per row, the squared error is 80/40 = 2 on Monday and 30/10 = 3 on Tuesday.",
        ),
        wrong=[
            (
                "On Tuesday",
                "Tuesday's total is lower only because it has fewer rows to add up. Divide each "
                "SSE by its number of rows.",
            ),
            (
                "The figures do not say",
                "Not by SSE. But MSE is an error per row, and you have all you need to find it.",
            ),
        ],
    ),
    Question(
        "On the same rows, curve P has a lower SSE than curve Q. Which has the higher R²?",
        right=(
            "Curve P",
            "Both SSEs are divided by the same baseline and taken from 1. On the same rows, "
            "SSE, MSE, RMSE and R² always agree on the order.",
        ),
        wrong=[
            ("Curve Q", "R² runs the other way from SSE: less error means a higher R²."),
            (
                "It depends on the rows",
                "The rows set the baseline, which is the same for both curves. It "
                "changes both scores but cannot swap them.",
            ),
        ],
    ),
    Question(
        "You score a curve and get R² = −0.4. What happened?",
        right=(
            "The curve did worse than guessing the mean.",
            "Its SSE is 1.4 times the baseline's. R² has a ceiling of 1 and no floor.",
        ),
        wrong=[
            (
                "The code that computes R² has a bug.",
                "The name misleads. R² is 1 minus a ratio, and that ratio can be above 1.",
            ),
            (
                "The curve slopes down from left to right.",
                "R² says nothing of direction. A falling curve close to falling points scores "
                "near 1.",
            ),
        ],
    ),
    Question(
        "Suppose you knew the true function f exactly. What MSE would it get on many new rows?",
        right=(
            "About the variance of the noise",
            "The residuals of f are the noise itself, so their mean square is its variance. "
            "In the long run no curve does better.",
        ),
        wrong=[
            ("About zero", "Each y is f(x) plus noise, and even f misses by that."),
            (
                "About the standard deviation of the noise",
                "That would be its RMSE. MSE is in squared units.",
            ),
        ],
    ),
)
