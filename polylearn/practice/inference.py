"""Exercises and quiz for the lab on the regression table."""

import numpy as np
from numpy.random import Generator

import polylearn as pl
from polylearn._support.arrays import Indices, Matrix, Vector
from polylearn.practice._engine.draws import distinct, normal
from polylearn.practice._engine.exercise import Case, Exercise
from polylearn.practice._engine.quiz import Question, Quiz


def _random_line(rng: Generator) -> Case:
    x = distinct(rng, rng.integers(5, 10), -3, 9)
    return x, (rng.normal(0, 2) * x + normal(rng, len(x))).round(2)


def slope_standard_error(x: Vector, y: Vector) -> float:
    slope, intercept = np.polyfit(x, y, 1)
    sse = np.sum((y - (intercept + slope * x)) ** 2)
    s = np.sqrt(sse / (len(y) - 2))
    return float(s / np.sqrt(np.sum((x - x.mean()) ** 2)))


formula = Exercise(
    slope_standard_error,
    lambda: [(np.array([1.0, 2, 3, 4]), np.array([3.0, 3, 5, 9]))],
    hints=[
        "Work in three steps: the line's SSE, then s, then the spread of x.",
        "`s = np.sqrt(sse / (len(y) - 2))`. Divide it by the square root of "
        "`np.sum((x - x.mean()) ** 2)`.",
    ],
    takeaway="The targets come in only through s. So before you collect any, you can choose the "
    "values of x that will pin a slope down best: those far apart.",
    random_case=_random_line,
    draws=15,
    numpy_only=True,
)


@formula.mistake("You divided the SSE by n. The line has used up 2 degrees of freedom.")
def _by_rows(x: Vector, y: Vector) -> float:
    return slope_standard_error(x, y) * float(np.sqrt(1 - 2 / len(y)))


@formula.mistake("You divided the SSE by n − 1. The intercept and the slope each cost one.")
def _one_coefficient(x: Vector, y: Vector) -> float:
    return slope_standard_error(x, y) * float(np.sqrt(1 - 1 / (len(y) - 1)))


@formula.mistake("That is s, the size of the noise. Now divide it by the spread of x.")
def _only_s(x: Vector, y: Vector) -> float:
    return slope_standard_error(x, y) * float(np.linalg.norm(x - x.mean()))


@formula.mistake("Subtract the mean of x before you square it: only its *spread* steadies a line.")
def _not_centred(x: Vector, y: Vector) -> float:
    return float(_only_s(x, y) / np.linalg.norm(x))


@formula.mistake("That is the variance of the slope. Take its square root.")
def _variance(x: Vector, y: Vector) -> float:
    return slope_standard_error(x, y) ** 2


@formula.mistake("The sum of squares under s needs a square root of its own.")
def _no_root(x: Vector, y: Vector) -> float:
    return slope_standard_error(x, y) / float(np.linalg.norm(x - x.mean()))


@formula.mistake("`x.std()` averages the squares. The formula adds them up, so more rows help.")
def _by_deviation(x: Vector, y: Vector) -> float:
    return float(_only_s(x, y) / x.std())


@formula.mistake("Your line is not the fitted one. `np.polyfit` gives the slope first.")
def _intercept_first(x: Vector, y: Vector) -> float:
    residuals = y - np.polyval(np.polyfit(x, y, 1)[::-1], x)
    return float(np.linalg.norm(residuals) / np.sqrt(len(y) - 2) / np.linalg.norm(x - x.mean()))


def _random_ts(rng: Generator) -> Case:
    """Halves, so that some of luck's values tie with the observed one."""
    return rng.integers(-6, 7) / 2, 0.5, rng.integers(-8, 9, rng.integers(5, 12)) / 1.0


def p_value(coefficient: float, standard_error: float, luck: Vector) -> float:
    t = coefficient / standard_error
    return float(np.mean(np.abs(luck) >= abs(t)))


tails = Exercise(
    p_value,
    lambda: [(-6.0, 3.0, np.array([-2.5, -1, -0.5, 0, 0.5, 1, 2, 3]))],
    hints=[
        "First find t. Then make one True or False for each value in `luck`.",
        "Compare `np.abs(luck)` with `abs(t)`. The mean of True and False values is a share.",
    ],
    takeaway="Every value that you counted came from a world with no slope. So a p-value cannot "
    "be the chance that we live in that world: it takes that for granted.",
    random_case=_random_ts,
)


@tails.mistake("You counted one tail. A t as far out on the other side counts too.")
def _one_tail(coefficient: float, standard_error: float, luck: Vector) -> float:
    return float(np.mean(luck >= abs(coefficient / standard_error)))


@tails.mistake("You counted only the values above t. Compare distances from zero, on both sides.")
def _above(coefficient: float, standard_error: float, luck: Vector) -> float:
    return float(np.mean(luck >= coefficient / standard_error))


@tails.mistake("A negative t gets 1 every time. Drop the sign of t as well.")
def _signed_t(coefficient: float, standard_error: float, luck: Vector) -> float:
    return float(np.mean(np.abs(luck) >= coefficient / standard_error))


@tails.mistake('"At least as far" includes a tie: use `>=`.')
def _no_ties(coefficient: float, standard_error: float, luck: Vector) -> float:
    return float(np.mean(np.abs(luck) > abs(coefficient / standard_error)))


@tails.mistake("`luck` holds values of t. Divide the coefficient by its standard error first.")
def _not_divided(coefficient: float, standard_error: float, luck: Vector) -> float:
    return p_value(coefficient, 1, luck)


@tails.mistake("That is the count. Divide it by the number of values in `luck`.")
def _a_count(coefficient: float, standard_error: float, luck: Vector) -> float:
    return len(luck) * p_value(coefficient, standard_error, luck)


@tails.mistake(
    "Doubling one tail suits a symmetric curve. These few t's are not: count both tails."
)
def _doubled(coefficient: float, standard_error: float, luck: Vector) -> float:
    return float(2 * _one_tail(coefficient, standard_error, luck))


@tails.mistake("You counted the t's that are nearer to zero than ours. Count the far ones.")
def _nearer(coefficient: float, standard_error: float, luck: Vector) -> float:
    return float(np.mean(np.abs(luck) <= abs(coefficient / standard_error)))


def _random_inputs(rng: Generator) -> Case:
    rows, width = rng.integers(8, 12), rng.integers(2, 5)
    return (normal(rng, rows, width) + normal(rng, rows, 1)).round(2), int(rng.integers(width))


def vif(X: Matrix, j: int) -> float:
    others = np.delete(X, j, axis=1)
    predicted = pl.LeastSquares().fit(others, X[:, j]).predict(others)
    return 1 / (1 - pl.r2(X[:, j], predicted))


inflation = Exercise(
    vif,
    lambda: [(np.array([[1.0, 1], [2, 3], [3, 2], [4, 4]]), 0)],
    hints=[
        "For this one fit, column j is the target, and the other columns are the inputs.",
        "Fit `pl.LeastSquares()` from `np.delete(X, j, axis=1)` to `X[:, j]`, and give its "
        "predictions to `pl.r2`.",
    ],
    takeaway="You never needed the target. Collinearity is a fact about the inputs alone.",
    random_case=_random_inputs,
    draws=15,
)


@inflation.mistake("That is the R². The VIF is 1 / (1 − R²).")
def _the_r2(X: Matrix, j: int) -> float:
    return 1 - 1 / vif(X, j)


@inflation.mistake("`pl.r2` is already squared. Use 1 − R², with no further power.")
def _squared_twice(X: Matrix, j: int) -> float:
    return float(1 / (1 - _the_r2(X, j) ** 2))


@inflation.mistake("That is the factor for the standard error. The VIF is its square.")
def _the_root(X: Matrix, j: int) -> float:
    return float(np.sqrt(vif(X, j)))


@inflation.mistake("That is 1 − R², as `1 / 1 - r2` is without brackets. Divide 1 by all of it.")
def _no_brackets(X: Matrix, j: int) -> float:
    return 1 / vif(X, j)


@inflation.mistake("You are 1 too low, as happens if `pl.r2` is given the predictions first.")
def _predictions_first(X: Matrix, j: int) -> float:
    return vif(X, j) - 1


def _random_fit(rng: Generator) -> Case:
    y = normal(rng, rng.integers(7, 12))
    return y, (y + rng.normal(0, 1, len(y))).round(2), int(rng.integers(1, 5))


def adjusted_r2(y: Vector, predicted: Vector, k: int) -> float:
    unexplained = pl.sse(y, predicted) / (len(y) - k - 1)
    total = np.sum((y - y.mean()) ** 2) / (len(y) - 1)
    return float(1 - unexplained / total)


adjusted = Exercise(
    adjusted_r2,
    lambda: [(np.array([1.0, 2, 3, 4, 5]), np.array([2.0, 1, 3, 5, 4]), 2)],
    hints=[
        "Each sum of squares has degrees of freedom of its own. How many numbers were fitted to "
        "get each one?",
        "The model fitted k slopes and an intercept. The total is measured from one fitted number, "
        "the mean.",
    ],
    takeaway="It charges for the inputs that are in the model. It knows nothing of those that you "
    "tried and threw away, so it is no substitute for held-out rows.",
    random_case=_random_fit,
    draws=15,
)


def _adjusted_by(y: Vector, predicted: Vector, residual_df: int, total_df: int) -> float:
    return 1 - (1 - pl.r2(y, predicted)) * total_df / residual_df


@adjusted.starter
def _both_bugs(y: Vector, predicted: Vector, k: int) -> float:
    return _adjusted_by(y, predicted, len(y) - k, len(y))


@adjusted.mistake("The total is right now. The intercept costs the model a degree of freedom too.")
def _free_intercept(y: Vector, predicted: Vector, k: int) -> float:
    return _adjusted_by(y, predicted, len(y) - k, len(y) - 1)


@adjusted.mistake("The SSE is right now. The total is measured from a mean, which costs it one.")
def _free_mean(y: Vector, predicted: Vector, k: int) -> float:
    return _adjusted_by(y, predicted, len(y) - k - 1, len(y))


@adjusted.mistake("The total is right now. But n − k + 1 adds a degree of freedom: take one off.")
def _one_added(y: Vector, predicted: Vector, k: int) -> float:
    return _adjusted_by(y, predicted, len(y) - k + 1, len(y) - 1)


def _random_schools(rng: Generator) -> Case:
    count = rng.integers(4, 7)
    school = rng.permutation(np.arange(count).repeat(3))
    # The first and last schools have the same size, so that sizes cannot stand in for schools.
    size = rng.permutation(np.arange(15.0, 35))[school % (count - 1)]
    mark = 80 - size / 2 + rng.normal(0, 4, count)[school] + rng.normal(0, 2, len(school))
    return size, mark.round(1), school


def class_size_interval(size: Vector, mark: Vector, school: Indices) -> tuple[float, float]:
    table = pl.regression_table(pl.LeastSquares(), size, mark, groups=school)
    return table.low[1], table.high[1]


schools = Exercise(
    class_size_interval,
    lambda: [_random_schools(np.random.default_rng(1))],
    hints=[
        "Two pupils at one school share a teacher and a neighbourhood. Which assumption fails?",
        "Pass `groups=school`. In `.low` and `.high`, position 0 is the intercept's.",
    ],
    takeaway="The evidence is a few schools, however many pupils they have. With as few as in "
    "these small examples, even a clustered interval is rough.",
    random_case=_random_schools,
    draws=10,
)


@schools.mistake("That interval takes each pupil for a fresh piece of news. They come in groups.")
def _plain(size: Vector, mark: Vector, school: Indices) -> tuple[float, float]:
    table = pl.regression_table(pl.LeastSquares(), size, mark)
    return table.low[1], table.high[1]


@schools.mistake("Robust errors allow for a fan, but still take the pupils to be independent.")
def _robust(size: Vector, mark: Vector, school: Indices) -> tuple[float, float]:
    table = pl.regression_table(pl.LeastSquares(), size, mark, robust=True)
    return table.low[1], table.high[1]


@schools.mistake("That is the intercept's interval. The slope is at position 1.")
def _intercept(size: Vector, mark: Vector, school: Indices) -> tuple[float, float]:
    table = pl.regression_table(pl.LeastSquares(), size, mark, groups=school)
    return table.low[0], table.high[0]


@schools.mistake("You predicted the size of a class from the mark. The target is `mark`.")
def _swapped(size: Vector, mark: Vector, school: Indices) -> tuple[float, float]:
    return class_size_interval(mark, size, school)


@schools.mistake("Two schools may have classes of one size. The groups are the schools.")
def _by_size(size: Vector, mark: Vector, school: Indices) -> tuple[float, float]:
    return class_size_interval(size, mark, size.astype(int))


@schools.mistake("With so few schools, 95% takes more than 2 standard errors. Use `.low`, `.high`.")
def _two_errors(size: Vector, mark: Vector, school: Indices) -> tuple[float, float]:
    table = pl.regression_table(pl.LeastSquares(), size, mark, groups=school)
    return table.coef[1] - 2 * table.standard_error[1], table.coef[1] + 2 * table.standard_error[1]


def _random_search(rng: Generator) -> Case:
    rows = 2 * rng.integers(5, 8)
    return normal(rng, rows, rng.integers(2, 5)), normal(rng, rows)


def p_of_the_best(X: Matrix, y: Vector) -> float:
    half, line = len(y) // 2, pl.LeastSquares()
    first = [pl.regression_table(line, column[:half], y[:half]).p[1] for column in X.T]
    best = np.argmin(first)
    return float(pl.regression_table(line, X[half:, best], y[half:]).p[1])


selection = Exercise(
    p_of_the_best,
    lambda: [_random_search(np.random.default_rng(1))],
    hints=[
        "`p` is called in two places. Which rows should each call see?",
        "With `half = len(y) // 2`, choose with `column[:half]` and `y[:half]`. Report on "
        "`X[half:, best]` and `y[half:]`.",
    ],
    takeaway="It is lesson 4's rule again: rows that made a choice cannot also vouch for it.",
    random_case=_random_search,
    draws=15,
)


def _p_on(X: Matrix, y: Vector, choosing: slice, testing: slice) -> float:
    best = np.abs(np.corrcoef(y[choosing], X[choosing].T)[0, 1:]).argmax()
    return float(pl.regression_table(pl.LeastSquares(), X[testing, best], y[testing]).p[1])


@selection.starter
def _all_rows_twice(X: Matrix, y: Vector) -> float:
    return _p_on(X, y, slice(None), slice(None))


@selection.mistake("The second half gives the p-value, but it still had a say in the choice.")
def _chosen_on_all(X: Matrix, y: Vector) -> float:
    return _p_on(X, y, slice(None), slice(len(y) // 2, None))


@selection.mistake("The first half makes the choice, but it is still counted in the p-value.")
def _tested_on_all(X: Matrix, y: Vector) -> float:
    return _p_on(X, y, slice(len(y) // 2), slice(None))


@selection.mistake("You chose again on the second half. Keep the column that the first half chose.")
def _chosen_again(X: Matrix, y: Vector) -> float:
    return _p_on(X, y, slice(len(y) // 2, None), slice(len(y) // 2, None))


@selection.mistake("That p-value comes from the half that made the choice. Use the other half.")
def _first_half_twice(X: Matrix, y: Vector) -> float:
    return _p_on(X, y, slice(len(y) // 2), slice(len(y) // 2))


@selection.mistake("That is honest too, but the halves are swapped. Choose on the first.")
def _halves_swapped(X: Matrix, y: Vector) -> float:
    return _p_on(X, y, slice(len(y) // 2, None), slice(len(y) // 2))


quiz = Quiz(
    Question(
        "A coefficient has p = 0.03, and the model's assumptions hold. What happens 3% of the "
        "time?",
        right=(
            "A true coefficient of zero gives a t this far out.",
            "The p-value starts by supposing that the coefficient is zero, and asks how unusual "
            "our t would then be.",
        ),
        wrong=[
            (
                "A t this far out comes from a true coefficient of zero.",
                "That is the reverse. It depends on how many of the ideas that you test are any "
                "good: if none is, every small p comes from a zero.",
            ),
            (
                "A repeat of the study finds no link.",
                "After a result this near the line, a repeat of the same size will often miss "
                "0.05, even if the link is real.",
            ),
        ],
    ),
    Question(
        "In a million rows, one more cup of tea a day goes with 2 seconds less sleep, with "
        "p = 0.0001. What is a fair summary?",
        right=(
            "The link is clear, and tiny.",
            "With enough rows, any slope that is not exactly zero gets a small p. Its size is in "
            "the coefficient.",
        ),
        wrong=[
            (
                "Tea is a strong predictor of sleep.",
                "A p-value mixes the size of a link with the number of rows. Two seconds would "
                "not help you to predict anyone's night.",
            ),
            (
                "Tea causes a small loss of sleep.",
                "An omitted variable, such as working late, would give the same table.",
            ),
        ],
    ),
    Question(
        "Height is predicted from the lengths of both legs. F has a tiny p-value, but the two "
        "legs have p = 0.4 and p = 0.5. What should you conclude?",
        right=(
            "Either leg adds little to the other.",
            "Each line asks about one input, controlling for the rest. F says that together they "
            "predict. Expect two huge VIFs.",
        ),
        wrong=[
            (
                "Both legs can be dropped.",
                "Each p assumes that the other leg stays. Drop one, and the other's p is tiny.",
            ),
            (
                "The table contradicts itself, and has a bug.",
                "F and t ask different questions. Collinear inputs often give just this pattern.",
            ),
        ],
    ),
    Question(
        "A study takes 100 readings from each of 8 lakes, and prints plain standard errors for "
        "the slope of acidity on a lake's altitude. What is most likely wrong?",
        right=(
            "The interval is much too narrow.",
            "The formula counts 800 independent rows, and there are only 8 altitudes and 8 lakes.",
        ),
        wrong=[
            (
                "The slope is much too steep.",
                "Groups do not bias the slope in either direction. They make it less certain.",
            ),
            (
                "The residuals are not bell-shaped.",
                "They may not be, but with many independent rows that would matter little.",
            ),
        ],
    ),
    Question(
        "A paper tried 60 inputs, and prints the table for the 3 that had p below 0.05. How many "
        "would you expect it to find if all 60 were useless?",
        right=("About 3", "One useless input in twenty passes, and 60 / 20 is 3."),
        wrong=[
            ("About 0", "Each one is unlikely to pass, but there were 60 chances."),
            ("About 12", "That would be one in five. A threshold of 0.05 is one in twenty."),
        ],
    ),
)
