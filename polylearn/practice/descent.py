"""Exercises and quiz for the lesson on gradient descent."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from polylearn._support.arrays import Matrix, Vector
from polylearn.datasets import concrete
from polylearn.practice._engine.draws import normal
from polylearn.practice._engine.exercise import Case, Exercise
from polylearn.practice._engine.quiz import Question, Quiz


def _three_points() -> Case:
    return np.array([[1.0, 0], [1, 1], [1, 2]]), np.array([1.0, 4, 7]), np.array([1.0, 0])


def _random_design(rng: Generator) -> Matrix:
    inputs = rng.normal(0.5, 1, (rng.integers(5, 12), rng.integers(1, 4))).round(1)
    return np.column_stack([np.ones(len(inputs)), inputs])


def _random_guess(rng: Generator) -> Case:
    X = _random_design(rng)
    case = X, normal(rng, len(X)), normal(rng, X.shape[1])
    return case if _clear_of_zero(mse_gradient(*case)) else _random_guess(rng)


def _clear_of_zero(answer: Vector) -> bool:
    """Nudging is always slightly out, which would be a large share of an entry near zero."""
    return bool(np.abs(answer).min() > 0.5)


def mse_gradient(X: Matrix, y: Vector, beta: Vector) -> Vector:
    residuals = y - X @ beta
    return -2 / len(y) * X.T @ residuals


gradient = Exercise(
    mse_gradient,
    lambda: [_three_points()],
    hints=[
        "Begin with the residuals. The predictions are `X @ beta`.",
        "`X.T @ residuals` multiplies each column by the residuals and adds up: one sum a column.",
        "Turn the sums into means by dividing by `len(y)`, and multiply by −2.",
        "To nudge instead, add 0.0001 to one entry of `beta.copy()`. That coefficient's slope is "
        "the rise in the MSE, divided by 0.0001.",
    ],
    takeaway="Nudging needs a fresh MSE for each slope. The formula gives them all at once.",
    tolerance=0.01,  # Slopes that are measured by nudging are right too.
    random_case=_random_guess,
)


@gradient.mistake(
    "Your signs are reversed. The gradient points uphill: with residuals of `y - X @ beta`, "
    "the factor in front is −2/n."
)
def _downhill(X: Matrix, y: Vector, beta: Vector) -> Vector:
    return -mse_gradient(X, y, beta)


@gradient.mistake("That is the gradient of the SSE. For the MSE, divide by the number of rows.")
def _of_sse(X: Matrix, y: Vector, beta: Vector) -> Vector:
    return len(y) * mse_gradient(X, y, beta)


@gradient.mistake("You have half the gradient. Expanding the square left a factor of 2.")
def _no_two(X: Matrix, y: Vector, beta: Vector) -> Vector:
    return mse_gradient(X, y, beta) / 2


@gradient.mistake(
    "You gave one number, the slope for the intercept alone. Each coefficient has a slope of "
    "its own, in which the residuals are multiplied by that coefficient's column."
)
def _intercept_only(X: Matrix, y: Vector, beta: Vector) -> float:
    return float(-2 * np.mean(y - X @ beta))


@gradient.mistake(
    "Every slope came out as zero. If you nudged after `nudged = beta`, that is one array with "
    "two names, so both moved. Nudge `beta.copy()`, and divide the change by the nudge."
)
def _no_change(X: Matrix, y: Vector, beta: Vector) -> Vector:
    return np.zeros(len(beta))


@gradient.mistake("Those are the changes in the MSE. Divide each by the nudge, to make it a slope.")
def _undivided(X: Matrix, y: Vector, beta: Vector) -> Vector:
    return 0.0001 * mse_gradient(X, y, beta)


@gradient.mistake("You are close, but a nudge that large blurs the slope. Try 0.0001.")
def _coarse_nudge(X: Matrix, y: Vector, beta: Vector) -> Vector:
    blur: Vector = 0.01 * np.mean(X**2, axis=0)  # what a nudge of 0.01 adds to each slope
    return mse_gradient(X, y, beta) + blur


def _random_epoch(rng: Generator) -> Case:
    X, y, beta = _random_guess(rng)
    case = X, y, beta, rng.choice([0.02, 0.05, 0.1]), int(rng.integers(1, len(y) + 2))
    return case if _clear_of_zero(one_epoch(*case)) else _random_epoch(rng)


def one_epoch(X: Matrix, y: Vector, beta: Vector, learning_rate: float, batch_size: int) -> Vector:
    for first in range(0, len(y), batch_size):
        batch = slice(first, first + batch_size)
        residuals = y[batch] - X[batch] @ beta
        gradient = -2 / len(residuals) * X[batch].T @ residuals
        beta = beta - learning_rate * gradient
    return beta


epoch = Exercise(
    one_epoch,
    lambda: [(*_three_points(), 0.1, 2)],
    hints=[
        "`range(0, len(y), batch_size)` gives the first row of each batch.",
        "`X[first : first + batch_size]` is a batch. A slice stops politely at the last row.",
        "Inside the loop, find the gradient on the batch alone and update `beta` straight away.",
    ],
    takeaway="Shuffle the rows, call this, and repeat: that is how neural networks are trained.",
    tolerance=gradient.tolerance,
    random_case=_random_epoch,
)


def _batches(X: Matrix, y: Vector, size: int) -> list[tuple[Matrix, Vector]]:
    return [(X[first : first + size], y[first : first + size]) for first in range(0, len(y), size)]


@epoch.mistake("You stepped uphill. Subtract the learning rate times the gradient.")
def _uphill(X: Matrix, y: Vector, beta: Vector, rate: float, size: int) -> Vector:
    return one_epoch(X, y, beta, -rate, size)


@epoch.mistake("You left out the short batch at the end. An epoch visits every row.")
def _no_short_batch(X: Matrix, y: Vector, beta: Vector, rate: float, size: int) -> Vector:
    kept = len(y) // size * size
    return one_epoch(X[:kept], y[:kept], beta, rate, size)


@epoch.mistake(
    "Your batches are evened out, as `np.array_split` makes them. Each should have `batch_size` "
    "rows, and only the last may be shorter."
)
def _evened_out(X: Matrix, y: Vector, beta: Vector, rate: float, size: int) -> Vector:
    for batch in np.array_split(np.arange(len(y)), len(_batches(X, y, size))):
        beta = beta - rate * mse_gradient(X[batch], y[batch], beta)
    return beta


@epoch.mistake(
    "You divided by `batch_size` every time, but the last batch can be shorter. Divide by the "
    "number of rows that are really in the batch."
)
def _nominal_size(X: Matrix, y: Vector, beta: Vector, rate: float, size: int) -> Vector:
    for part, targets in _batches(X, y, size):
        beta = beta - rate * len(targets) / size * mse_gradient(part, targets, beta)
    return beta


@epoch.mistake(
    "You divided by the number of rows in the whole table, which shortens every step. A batch's "
    "gradient is a mean over that batch."
)
def _whole_table(X: Matrix, y: Vector, beta: Vector, rate: float, size: int) -> Vector:
    return np.asarray(_nominal_size(X, y, beta, rate * size / len(y), size))


@epoch.mistake(
    "Every batch used the `beta` that the epoch began with. Update it after each batch, so that "
    "the next one starts from the new place."
)
def _stale(X: Matrix, y: Vector, beta: Vector, rate: float, size: int) -> Vector:
    total: Vector = np.sum([mse_gradient(*batch, beta) for batch in _batches(X, y, size)], axis=0)
    return beta - rate * total


@epoch.mistake("Your steps are half as long as they should be. The gradient has a factor of 2.")
def _half_steps(X: Matrix, y: Vector, beta: Vector, rate: float, size: int) -> Vector:
    return one_epoch(X, y, beta, rate / 2, size)


@epoch.mistake("You stepped on each batch's SSE. For its MSE, divide by its number of rows.")
def _on_sse(X: Matrix, y: Vector, beta: Vector, rate: float, size: int) -> Vector:
    for part, targets in _batches(X, y, size):
        beta = beta - rate * len(targets) * mse_gradient(part, targets, beta)
    return beta


@epoch.mistake("Every step used the whole table. Take each gradient on that batch's rows alone.")
def _unbatched(X: Matrix, y: Vector, beta: Vector, rate: float, size: int) -> Vector:
    for _ in _batches(X, y, size):
        beta = beta - rate * mse_gradient(X, y, beta)
    return beta


@epoch.mistake("Your batches overlap. Each starts `batch_size` rows after the one before it.")
def _overlapping(X: Matrix, y: Vector, beta: Vector, rate: float, size: int) -> Vector:
    for first in range(len(y)):
        beta = beta - rate * mse_gradient(X[first : first + size], y[first : first + size], beta)
    return beta


def _designs_and_rates() -> list[Case]:
    mixes = np.asarray(concrete().X)[::50]
    standardised = ((mixes - mixes.mean(axis=0)) / mixes.std(axis=0)).round(2)
    rates = np.array([digit / 10**power for power in range(9, 0, -1) for digit in (1, 2, 3, 5, 7)])
    return [
        (np.array([[1.0, -2], [1, 2]]), np.array([0.9, 0.2, 0.03, 2.0, 0.3, 0.1])),
        (np.column_stack([np.ones(len(mixes)), mixes]), rates),
        (np.column_stack([np.ones(len(mixes)), standardised]), rates),
    ]


def _random_rates(rng: Generator) -> Case:
    """No rate is so near the limit that a trial run would leave it in doubt."""
    X = _random_design(rng)
    shares = [0.2, *rng.choice([0.4, 0.7, 0.85, 0.95, 1.05, 1.2, 1.7, 3], 5, replace=False)]
    return X, (rng.permutation(shares) * 2 / _curvatures(X).max()).round(4)


def boldest_rate(X: Matrix, rates: Vector) -> float:
    curvatures = np.linalg.eigvalsh(2 / len(X) * X.T @ X)
    limit = 2 / curvatures.max()
    return float(rates[rates < limit].max())


stable_rate = Exercise(
    boldest_rate,
    _designs_and_rates,
    hints=[
        "You need not run a descent, and you need no `y`. The limit depends on `X` alone.",
        "`np.linalg.eigvalsh(2 / len(X) * X.T @ X)` lists the curvatures. Which one matters?",
        "The limit is 2 over the largest curvature. Keep `rates[rates < limit]`; take the largest.",
    ],
    takeaway="Two of the cases were the same concrete mixes, raw and standardised. Standardising "
    "allowed a rate over half a million times as large.",
    random_case=_random_rates,
)


def _curvatures(X: Matrix) -> Vector:
    return np.asarray(np.linalg.eigvalsh(2 / len(X) * X.T @ X), dtype=float)


def _largest_below(rates: Vector, limit: float) -> float:
    return float(rates[rates < limit].max())


@stable_rate.mistake(
    "You used the gentlest curvature. One rate serves every direction, so the sharpest bend "
    "is the first to throw the descent out."
)
def _gentlest(X: Matrix, rates: Vector) -> float:
    return _largest_below(rates, 2 / _curvatures(X).min())


@stable_rate.mistake(
    "You stopped at 1 over the largest curvature, where steps begin to overshoot. They still "
    "close in up to twice that."
)
def _no_overshoot(X: Matrix, rates: Vector) -> float:
    return _largest_below(rates, 1 / _curvatures(X).max())


@stable_rate.mistake("Your limit is twice too large. Multiply `X.T @ X` by 2/n, and not by 1/n.")
def _half_hessian(X: Matrix, rates: Vector) -> float:
    return _largest_below(rates, 4 / _curvatures(X).max())


@stable_rate.mistake(
    "You took the curvature for one coefficient at a time. A slanting cut can bend more sharply "
    "than any of those, and `np.linalg.eigvalsh` finds it."
)
def _along_an_axis(X: Matrix, rates: Vector) -> float:
    return _largest_below(rates, 1 / np.mean(X**2, axis=0).max())


@stable_rate.mistake("That is the limit itself. Return the largest of `rates` that lies below it.")
def _the_limit(X: Matrix, rates: Vector) -> float:
    return float(2 / _curvatures(X).max())


@stable_rate.mistake("You took the last rate below the limit, but `rates` is not in rising order.")
def _last_listed(X: Matrix, rates: Vector) -> float:
    return float(rates[rates < 2 / _curvatures(X).max()][-1])


@stable_rate.mistake("Your limit is far too low. The curvatures come from 2/n times `X.T @ X`.")
def _unaveraged(X: Matrix, rates: Vector) -> float:
    return _largest_below(rates, 4 / len(X) / _curvatures(X).max())


def ridge_by_descent(Z: Matrix, y: Vector, lam: float, rate: float, steps: int) -> Vector:
    n = len(y)
    X = np.column_stack([np.ones(n), Z])
    beta = np.zeros(X.shape[1])
    for _ in range(steps):
        of_mse = -2 / n * X.T @ (y - X @ beta)
        of_penalty = 2 * lam / n * beta  # the derivative of w² is 2w
        of_penalty[0] = 0  # the intercept goes free
        beta = beta - rate * (of_mse + of_penalty)
    return beta


def _random_ridge_descent(rng: np.random.Generator) -> Case:
    n, p = rng.integers(6, 13), rng.integers(1, 4)
    Z, y = rng.normal(size=(n, p)).round(2), rng.normal(5, 3, n).round(2)
    return Z, y, float(rng.integers(1, 20)), int(rng.integers(2, 9)) / 100, int(rng.integers(2, 60))


ridge_descent = Exercise(
    ridge_by_descent,
    lambda: [(np.array([[-1.0], [1.0]]), np.array([2.0, 6.0]), 2.0, 0.25, 60)],
    hints=[
        "Nudge w from 3 to 3.01, and w² goes from 9 to about 9.06. What slope is that, in terms "
        "of w?",
        "The derivative of w² is 2w. That is one fault. Which entries of `beta` does ridge's "
        "penalty leave alone?",
        "Use `2 * lam / n * beta`, and then set its entry for the intercept to 0.",
    ],
    takeaway="A loss that settles shows only that the slopes you wrote are zero. Check a gradient "
    "by nudging the loss that you meant.",
    random_case=_random_ridge_descent,
    draws=20,
)


def _with_penalty_slopes(of_intercept: float, of_weights: float) -> Callable[..., Vector]:
    """A descent whose penalty has these multiples of λ/n times each coefficient for slopes."""

    def descend(Z: Matrix, y: Vector, lam: float, rate: float, steps: int) -> Vector:
        X = np.insert(Z, 0, 1, axis=1)
        pull = lam / len(y) * np.append(of_intercept, np.full(Z.shape[1], of_weights))
        beta = np.zeros(len(pull))
        for _ in range(steps):
            beta = beta - rate * (mse_gradient(X, y, beta) + pull * beta)
        return beta

    return descend


ridge_descent.starter(_with_penalty_slopes(1, 1))
ridge_descent.mistake(
    "The derivative is right now. But the intercept is being pulled towards zero, and ridge "
    "lets it go free."
)(_with_penalty_slopes(2, 2))
ridge_descent.mistake(
    "The intercept goes free now. But the weights feel only half of the penalty: check the "
    "derivative of w² by nudging."
)(_with_penalty_slopes(0, 1))
ridge_descent.mistake(
    "Your penalty pushes the weights *away* from zero. Add its slopes to those of the MSE."
)(_with_penalty_slopes(0, -2))


@ridge_descent.mistake("The whole loss is divided by n, so the penalty's slopes must be too.")
def _penalty_undivided(Z: Matrix, y: Vector, lam: float, rate: float, steps: int) -> Vector:
    return ridge_by_descent(Z, y, lam * len(y), rate, steps)


quiz = Quiz(
    Question(
        "You run full-batch descent on the MSE of a line. The loss falls for ten steps, and "
        "then climbs at every step. What has happened?",
        right=(
            "The learning rate is past its limit.",
            "The distance across the valley grew from the first step, hidden for a while by "
            "progress along it. Below the limit, a full-batch loss never climbs.",
        ),
        wrong=[
            (
                "Descent reached the minimum at step ten.",
                "At the minimum the gradient is zero, so it would have stayed there. Step ten "
                "may be far from the bottom.",
            ),
            (
                "The line has begun to overfit.",
                "Overfitting raises the error on held-out rows. This is the training loss, the "
                "very thing that each step is meant to lower.",
            ),
        ],
    ),
    Question(
        "A bowl's gentlest curvature is 0.5 and its sharpest is 10. What is the whole range of "
        "learning rates that converge?",
        right=(
            "Those below 0.2",
            "The sharpest direction sets the limit, 2/10. There a step multiplies the distance "
            "by 1 − 10η, which must stay above −1.",
        ),
        wrong=[
            (
                "Those below 4",
                "2/0.5 would suit the gentle direction, but the same rate must also serve the "
                "sharp one.",
            ),
            (
                "Those below 0.1",
                "These do, but so do others. Between 0.1 and 0.2 the steps overshoot and still "
                "close in.",
            ),
        ],
    ),
    Question(
        "With a tiny learning rate, descent on a degree-6 polynomial's MSE ends well above the "
        "least-squares loss. What went wrong?",
        right=(
            "It ran out of steps.",
            "The loss is convex, so it was on the right road. Give it more epochs or a larger "
            "rate, and standardise the features.",
        ),
        wrong=[
            (
                "It fell into a local minimum.",
                "The curve may wiggle, but its MSE is still a single bowl in the coefficients. "
                "There is no second valley.",
            ),
            (
                "The rate raised the minimum.",
                "The rate is no part of the loss. It changes the journey and leaves the bottom "
                "where it was.",
            ),
        ],
    ),
    Question(
        "You run 3 epochs on 1,000 rows, in batches of 100. How many steps is that?",
        right=("30", "Ten batches cover the rows once, each gives a step, and you do that thrice."),
        wrong=[
            ("3", "That would be a full batch, where one step takes a whole epoch."),
            ("3,000", "That is how many rows are read. It takes 100 of them to make a step."),
        ],
    ),
    Question(
        "Which of these fits has no formula, and has to be found step by step?",
        right=(
            "The curve sin(βx), with one coefficient",
            "Its coefficient is inside the curve, so there are no normal equations. What counts "
            "is the form of the loss, and not the number of coefficients.",
        ),
        wrong=[
            (
                "Least squares, with twelve inputs",
                "More inputs only add columns to the design matrix. The formula is the same.",
            ),
            (
                "Ridge, with a polynomial of degree 9",
                "Powers are just more columns, and ridge's penalty only adds λ along the "
                "diagonal of the normal equations.",
            ),
        ],
    ),
)
