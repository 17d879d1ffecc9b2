"""Exercises and quiz for the lesson on underfitting and overfitting."""

import numpy as np
from numpy.random import Generator

import polylearn as pl
from polylearn._support.arrays import Vector
from polylearn.practice._engine.draws import noisy_curve, normal
from polylearn.practice._engine.exercise import Case, Exercise
from polylearn.practice._engine.quiz import Question, Quiz

Pair = tuple[float, float]


def _old_and_new_rows() -> list[Case]:
    x, y = np.array([0.0, 1.0, 2.0]), np.array([1.0, 1.0, 4.0])
    return [(0, x, y, np.array([0.5, 1.5]), np.array([1.0, 5.0]))]


def _random_rows(rng: Generator) -> Case:
    old, new = noisy_curve(rng, 3, rng.integers(11, 16), rng.integers(7, 11))
    return int(rng.integers(6)), old.X, old.y, new.X, new.y


def two_errors(degree: int, x: Vector, y: Vector, x_new: Vector, y_new: Vector) -> Pair:
    model = pl.LeastSquares(degree=degree).fit(x, y)
    return pl.mse(y, model.predict(x)), pl.mse(y_new, model.predict(x_new))


errors = Exercise(
    two_errors,
    _old_and_new_rows,
    hints=[
        "Call `fit` only once, on `x` and `y`. Then score that one model twice.",
        "Each score is `pl.mse(targets, model.predict(inputs))`, for one set of rows.",
        "Return the two with a comma between them, the training error first.",
    ],
    takeaway="The model never saw the new rows, so the second number estimates its true error.",
    random_case=_random_rows,
)


@errors.mistake(
    "You fitted again on the new rows, which makes your second number just another training "
    "error. Score the *first* model on them."
)
def _refitted(degree: int, x: Vector, y: Vector, x_new: Vector, y_new: Vector) -> Pair:
    return two_errors(degree, x, y, x, y)[0], two_errors(degree, x_new, y_new, x, y)[0]


@errors.mistake("Both numbers are right, in the wrong order. The training error comes first.")
def _swapped(degree: int, x: Vector, y: Vector, x_new: Vector, y_new: Vector) -> Pair:
    return two_errors(degree, x, y, x_new, y_new)[::-1]


@errors.mistake("Those are SSEs. The two sets differ in size, so only their MSEs can be compared.")
def _totals(degree: int, x: Vector, y: Vector, x_new: Vector, y_new: Vector) -> Pair:
    training, fresh = two_errors(degree, x, y, x_new, y_new)
    return training * len(y), fresh * len(y_new)


@errors.mistake("You always fit a line. Pass the degree on: `pl.LeastSquares(degree=degree)`.")
def _always_a_line(degree: int, x: Vector, y: Vector, x_new: Vector, y_new: Vector) -> Pair:
    return two_errors(1, x, y, x_new, y_new)


def _random_refits(rng: Generator) -> Case:
    predictions = normal(rng, rng.integers(3, 15))
    bias = rng.uniform(0.2, 3) * rng.choice([-1, 1])
    return predictions, round(float(predictions.mean() - bias), 1)


def bias_and_variance(predictions: Vector, truth: float) -> Pair:
    average = np.mean(predictions)
    return float(average - truth), float(np.mean((predictions - average) ** 2))


parts = Exercise(
    bias_and_variance,
    lambda: [(np.array([6.0, 7.0, 11.0]), 5.0)],
    hints=[
        "Both numbers start from the average prediction.",
        "The bias compares that average with the truth. The variance never looks at the truth.",
        "The variance is the mean of `(predictions - average) ** 2`.",
    ],
    takeaway="Square your bias and add your variance: that is the mean squared miss of the truth.",
    random_case=_random_refits,
)


@parts.mistake(
    "You measured the spread around the truth, which counts the bias a second time. Variance is "
    "the spread around the predictions' own average."
)
def _around_the_truth(predictions: Vector, truth: float) -> Pair:
    return float(np.mean(predictions) - truth), float(np.mean((predictions - truth) ** 2))


@parts.mistake("That is the squared bias. Return the bias itself, with its sign.")
def _squared_bias(predictions: Vector, truth: float) -> Pair:
    return float(np.mean(predictions) - truth) ** 2, float(np.var(predictions))


@parts.mistake("Your bias has the wrong sign. It is positive when the predictions run too high.")
def _truth_first(predictions: Vector, truth: float) -> Pair:
    return float(truth - np.mean(predictions)), float(np.var(predictions))


@parts.mistake("Your second number is the standard deviation. The variance is its square.")
def _standard_deviation(predictions: Vector, truth: float) -> Pair:
    return float(np.mean(predictions) - truth), float(np.std(predictions))


@parts.mistake("You divided the squares by n − 1. The variance here is their mean: divide by n.")
def _one_fewer(predictions: Vector, truth: float) -> Pair:
    return float(np.mean(predictions) - truth), float(np.var(predictions, ddof=1))


def _colleagues_choices() -> list[Case]:
    x = np.arange(8.0)
    zigzag = np.array([1.2, -1, -1, 1, 1, -1, -1, 1])
    wide = np.linspace(-1, 1, 11).round(1)
    return [
        (6, x, x + zigzag, x + 0.5, x + 0.5),  # The new rows lie on y = x.
        (0, x, zigzag, x + 0.5, -zigzag),  # The lowest degree on offer is the best.
        (6, wide, (wide**6 + wide**7).round(3), wide[1:], (wide**6 + wide**7)[1:].round(3)),
    ]


def _random_choice(rng: Generator) -> Case:
    """The colleague is seldom far out, so a slip in finding the best degree changes the word."""
    true_degree = int(rng.integers(8))
    old, new = noisy_curve(rng, true_degree, 20, 15)
    return int(np.clip(true_degree + rng.integers(-1, 2), 0, 6)), old.X, old.y, new.X, new.y


def diagnose(degree: int, x: Vector, y: Vector, x_new: Vector, y_new: Vector) -> str:
    models = [pl.LeastSquares(degree=d).fit(x, y) for d in range(7)]
    best = np.argmin([pl.mse(y_new, model.predict(x_new)) for model in models])
    if degree == best:
        return "best"
    return "underfits" if degree < best else "overfits"


diagnosis = Exercise(
    diagnose,
    _colleagues_choices,
    hints=[
        "One model's errors cannot settle it. You need to know how the other degrees would do.",
        "Fit each degree in `range(7)` to the training rows, and score each on the new rows.",
        "`np.argmin` of those scores is the best degree. Is your colleague's below it or above?",
    ],
    takeaway="You chose a hypothesis space without knowing the true function, as on real data.",
    random_case=_random_choice,
)


def _word(degree: int, best: int) -> str:
    return "best" if degree == best else "underfits" if degree < best else "overfits"


@diagnosis.mistake(
    "You ranked the degrees on rows that they were fitted to, where the highest always wins. "
    "Fit on `x` and `y`, and score on `x_new` and `y_new`."
)
def _by_training_error(degree: int, x: Vector, y: Vector, x_new: Vector, y_new: Vector) -> str:
    return diagnose(degree, x, y, x, y)


@diagnosis.mistake("The two words have changed places. A degree that is too low *underfits*.")
def _words_swapped(degree: int, x: Vector, y: Vector, x_new: Vector, y_new: Vector) -> str:
    verdict = diagnose(degree, x, y, x_new, y_new)
    return {"underfits": "overfits", "overfits": "underfits"}.get(verdict, verdict)


@diagnosis.mistake(
    "You looked for the smallest difference between the two errors. A model that is equally bad "
    "on both sets has none at all. What counts is the error on the new rows."
)
def _by_difference(degree: int, x: Vector, y: Vector, x_new: Vector, y_new: Vector) -> str:
    apart = [abs(np.subtract(*two_errors(d, x, y, x_new, y_new))) for d in range(7)]
    return _word(degree, int(np.argmin(apart)))


@diagnosis.mistake("You left out degree 0. Where x is of no use, the flat line is the best model.")
def _from_degree_one(degree: int, x: Vector, y: Vector, x_new: Vector, y_new: Vector) -> str:
    fresh = [two_errors(d, x, y, x_new, y_new)[1] for d in range(1, 7)]
    return _word(degree, 1 + int(np.argmin(fresh)))


@diagnosis.mistake("You left out degree 6: `range(6)` stops at 5.")
def _up_to_five(degree: int, x: Vector, y: Vector, x_new: Vector, y_new: Vector) -> str:
    fresh = [two_errors(d, x, y, x_new, y_new)[1] for d in range(6)]
    return _word(degree, int(np.argmin(fresh)))


def _random_rivals(rng: np.random.Generator) -> Case:
    small_bias, small_variance, bias_saved = rng.uniform(0.1, 2, 3)
    variance_added = bias_saved * rng.uniform(1.5, 8)
    stiff = np.round([small_bias + bias_saved, small_variance], 2)
    flexible = np.round([small_bias, small_variance + variance_added], 2)
    return int(rng.integers(20, 200)), tuple(stiff.tolist()), tuple(flexible.tolist())


def rows_to_draw_level(n: int, stiff: Pair, flexible: Pair) -> float:
    bias_saved = stiff[0] - flexible[0]
    variance_added = flexible[1] - stiff[1]
    # With k times the rows, the variance added is k times smaller. The noise is the same for both.
    return n * variance_added / bias_saved


catching_up = Exercise(
    rows_to_draw_level,
    lambda: [(100, (3.0, 1.0), (1.0, 7.0))],
    hints=[
        "Work out both totals in the example with three times the rows. Why do you not need to "
        "know the noise?",
        "With k times the rows, each total is bias² + variance / k. Set the two equal.",
        "k is the difference in variance, divided by the difference in squared bias.",
    ],
    takeaway="Rows buy back variance and never bias, so with enough of them the less biased wins.",
    random_case=_random_rivals,
)


@catching_up.mistake("The first number in each pair is already squared. Use it as it stands.")
def _squared_again(n: int, stiff: Pair, flexible: Pair) -> float:
    return rows_to_draw_level(n, (stiff[0] ** 2, stiff[1]), (flexible[0] ** 2, flexible[1]))


@catching_up.mistake("That is how many *times* as many rows you need. Multiply it by `n`.")
def _the_factor(n: int, stiff: Pair, flexible: Pair) -> float:
    return rows_to_draw_level(1, stiff, flexible)


@catching_up.mistake("That is the number of *extra* rows. Include the `n` that you already have.")
def _extra_rows(n: int, stiff: Pair, flexible: Pair) -> float:
    return rows_to_draw_level(n, stiff, flexible) - n


@catching_up.mistake(
    "You held the stiff model's error still. It gets the new rows too, and its variance shrinks "
    "by the same factor."
)
def _standing_target(n: int, stiff: Pair, flexible: Pair) -> float:
    return n * flexible[1] / (sum(stiff) - flexible[0])


@catching_up.mistake(
    "Your fraction is upside down. More extra variance should take more rows to remove."
)
def _upside_down(n: int, stiff: Pair, flexible: Pair) -> float:
    return n / rows_to_draw_level(1, stiff, flexible)


quiz = Quiz(
    Question(
        "A polynomial of degree 11 passes exactly through all 12 of your noisy training rows. "
        "What does its training error of 0 tell you about new rows?",
        right=(
            "Its error on them could be of almost any size.",
            "With 12 coefficients it can hit any 12 targets at different inputs, even pure "
            "noise. The zero was certain before you saw the data.",
        ),
        wrong=[
            (
                "Its error on them should be close to 0.",
                "New rows bring new noise. Not even the true function gets below the noise floor.",
            ),
            (
                "Its error on them should be near the noise floor.",
                "Only the true function reaches the floor. This curve has bent away from it to "
                "pass through the noise.",
            ),
        ],
    ),
    Question(
        "A model's R² on new rows is a disappointing 0.2. Its R² on the training rows is 0.21. "
        "Which cause can you set aside?",
        right=(
            "Severe overfitting",
            "That would show as a training score far better than the score on new rows. A poor "
            "score alone does not mean overfitting.",
        ),
        wrong=[
            (
                "Severe underfitting",
                "A line through an arch scores poorly on both sets, just like this. Try a larger "
                "space to find out.",
            ),
            (
                "Very noisy targets",
                "When the noise is large, even the true function scores poorly on both sets.",
            ),
        ],
    ),
    Question(
        "You fit a line to 1,000 rows from a strongly curved function. What would ten times as "
        "many rows do to its true error?",
        right=(
            "Leave it much as it was.",
            "The variance is already tiny. What remains is bias and noise, and more rows reduce "
            "neither. You need a space that can bend.",
        ),
        wrong=[
            (
                "Cut it to about a tenth of its size.",
                "That is roughly what happens to the variance, which is the smallest part here.",
            ),
            (
                "Bring it down to the noise floor.",
                "You would find the best line more precisely, but it would still be a line.",
            ),
        ],
    ),
    Question(
        "Thirty students each collect their own rows and fit the same model. Their curves are "
        "nearly identical, and all miss the true function in the same way. The model has…",
        right=(
            "high bias and low variance.",
            "They agree with each other, so the variance is low. Their average is wrong, so the "
            "bias is high. Agreement is no proof of being right.",
        ),
        wrong=[
            (
                "low bias and high variance.",
                "Then the curves would scatter widely, with their average close to the truth.",
            ),
            (
                "high bias and high variance.",
                "Variance measures how far the curves are from each other, not from the truth.",
            ),
        ],
    ),
    Question(
        "A cubic predicts children's heights very well, on new rows too, for ages 2 to 12. "
        "What do you know about its prediction for age 30?",
        right=(
            "Those scores do not vouch for it.",
            "Every row that it was fitted or scored on was aged 2 to 12. Out at 30 the x³ term "
            "can take over, and no row has checked it.",
        ),
        wrong=[
            (
                "It is about as good as the others.",
                "Those rows were new children of the same ages. They say nothing about adults.",
            ),
            (
                "It is near the height at 12.",
                "Nothing makes a cubic level off where the data ends. Far out, it soars or dives.",
            ),
        ],
    ),
)
