"""Exercises and quiz for the lesson on ridge regression."""

import numpy as np
from numpy.random import Generator

import polylearn as pl
from polylearn._support.arrays import Matrix, Vector
from polylearn.holdout import Rows
from polylearn.practice._engine.draws import noisy_curve, normal
from polylearn.practice._engine.exercise import Case, Exercise
from polylearn.practice._engine.quiz import Question, Quiz


def _fit_to_price() -> list[Case]:
    Z = np.array([[-1.0, 1.0], [1.0, -1.0]])
    return [(Z, np.array([1.0, 10.0]), 5.0, np.array([2.0, -1.0]), 10.0)]


def _random_fit(rng: Generator) -> Case:
    n, p = rng.integers(2, 7), rng.integers(1, 5)
    lam = rng.choice([0, 0.1, 0.5, 3, 40])
    return normal(rng, n, p), normal(rng, n), float(rng.integers(-5, 6)), normal(rng, p), lam


def ridge_loss(Z: Matrix, y: Vector, intercept: float, w: Vector, lam: float) -> float:
    predicted = intercept + Z @ w
    return float(np.sum((y - predicted) ** 2) + lam * np.sum(w**2))


loss = Exercise(
    ridge_loss,
    _fit_to_price,
    hints=[
        "The loss has two parts. Work out the SSE first, and then the penalty.",
        "The predictions are `intercept + Z @ w`.",
        "The penalty is `lam` times the sum of `w ** 2`. The intercept is not in it.",
    ],
    takeaway="The intercept helps to predict but pays nothing, and every weight pays its square.",
    random_case=_random_fit,
)


@loss.mistake("You charged for the intercept too. Only the weights in `w` are penalised.")
def _intercept_pays(Z: Matrix, y: Vector, intercept: float, w: Vector, lam: float) -> float:
    return ridge_loss(Z, y, intercept, w, lam) + lam * intercept**2


@loss.mistake("You used the MSE. In this course the penalty is added to the SSE: sum, not mean.")
def _mean_error(Z: Matrix, y: Vector, intercept: float, w: Vector, lam: float) -> float:
    return float(np.mean((y - intercept - Z @ w) ** 2) + lam * np.sum(w**2))


@loss.mistake(
    "You added the weights and then squared, so large weights of opposite signs cancel. Those "
    "are just what ridge is meant to catch. Square each one first."
)
def _summed_first(Z: Matrix, y: Vector, intercept: float, w: Vector, lam: float) -> float:
    return float(ridge_loss(Z, y, intercept, w, 0) + lam * np.sum(w) ** 2)


@loss.mistake("The intercept is spared the penalty, but it still belongs in the predictions.")
def _no_intercept(Z: Matrix, y: Vector, intercept: float, w: Vector, lam: float) -> float:
    return ridge_loss(Z, y, 0, w, lam)


@loss.mistake(
    "`y - intercept + Z @ w` subtracts only the intercept. Put brackets round the whole prediction."
)
def _no_brackets(Z: Matrix, y: Vector, intercept: float, w: Vector, lam: float) -> float:
    return ridge_loss(Z, y, intercept, -w, lam)


@loss.mistake("The sum of the squared weights must be multiplied by `lam`.")
def _no_lam(Z: Matrix, y: Vector, intercept: float, w: Vector, lam: float) -> float:
    return ridge_loss(Z, y, intercept, w, 1)


def _old_and_new_rows() -> list[Case]:
    return [(np.array([[0.0], [4.0]]), np.array([1.0, 9.0]), np.array([[4.0], [8.0]]), 2.0)]


def _random_tables(rng: Generator) -> Case:
    n, p = rng.integers(5, 10), rng.integers(1, 5)
    X = (normal(rng, n + rng.integers(2, 5), p) * rng.choice([1, 10, 100], p)).round(2)
    return X[:n], normal(rng, n), X[n:], rng.choice([0.1, 0.5, 3, 40])


def ridge_predict(X: Matrix, y: Vector, X_new: Matrix, lam: float) -> Vector:
    centre, spread = X.mean(axis=0), X.std(axis=0)
    Z, Z_new = (X - centre) / spread, (X_new - centre) / spread
    w = np.linalg.solve(Z.T @ Z + lam * np.eye(Z.shape[1]), Z.T @ (y - y.mean()))
    return np.array(y.mean() + Z_new @ w)


prediction = Exercise(
    ridge_predict,
    _old_and_new_rows,
    hints=[
        "There are three steps: standardise, solve for the weights, predict.",
        "Keep `X.mean(axis=0)` and `X.std(axis=0)`, and use those same two on `X_new`.",
        "Solve as the lesson did, with `np.eye(X.shape[1])`. Then return `y.mean() + Z_new @ w`.",
    ],
    takeaway="The training means and spreads are part of the model, just as its weights are.",
    random_case=_random_tables,
    numpy_only=True,
)


def _z_scores(X: Matrix, like: Matrix) -> Matrix:
    return np.array((X - like.mean(axis=0)) / like.std(axis=0))


@prediction.mistake(
    "You standardised the new rows by their own mean and spread, so one row's prediction depends "
    "on which others came with it. Use the training mean and spread for both."
)
def _own_scale(X: Matrix, y: Vector, X_new: Matrix, lam: float) -> Vector:
    return ridge_predict(_z_scores(X, X), y, _z_scores(X_new, X_new), lam)


@prediction.mistake("Your predictions lack the intercept. Add the mean of the training `y`.")
def _mean_left_off(X: Matrix, y: Vector, X_new: Matrix, lam: float) -> Vector:
    return ridge_predict(X, y - y.mean(), X_new, lam)


@prediction.mistake(
    "The weights belong to standardised features, but you multiplied them by the raw `X_new`."
)
def _raw_new_rows(X: Matrix, y: Vector, X_new: Matrix, lam: float) -> Vector:
    return ridge_predict(_z_scores(X, X), y, X_new, lam)


@prediction.mistake(
    "You centred the columns but did not divide by their standard deviations, so the penalty "
    "depends on their units."
)
def _unscaled(X: Matrix, y: Vector, X_new: Matrix, lam: float) -> Vector:
    return pl.Ridge(lam=lam, standardize=False).fit(X, y).predict(X_new)


@prediction.mistake(
    "You added `lam` to every entry of `Z.T @ Z`. It belongs on the diagonal alone: multiply it "
    "by `np.eye`."
)
def _lam_everywhere(X: Matrix, y: Vector, X_new: Matrix, lam: float) -> Vector:
    Z = _z_scores(X, X)
    return np.array(y.mean() + _z_scores(X_new, X) @ np.linalg.solve(Z.T @ Z + lam, Z.T @ y))


@prediction.mistake("Nearly. To standardise, use `std` as it comes, with no `ddof=1`.")
def _one_fewer(X: Matrix, y: Vector, X_new: Matrix, lam: float) -> Vector:
    return ridge_predict(X, y, X_new, lam * len(y) / (len(y) - 1))


def _sets_to_tune_on() -> list[Case]:
    steep, flat = np.array([-4.0, 4.0]), np.array([-1.0, 1.0])
    return [(Rows(flat, steep), Rows(flat, steep / 2), 1, np.array([0.0, 2.0, 6.0]))]


def _random_sets(rng: Generator) -> Case:
    train, validation = noisy_curve(rng, int(rng.integers(4)), 12, 10)
    lams = rng.choice([0.001, 0.01, 0.1, 0.3, 1, 3, 10, 100], rng.integers(3, 7), replace=False)
    return train, validation, int(rng.integers(2, 8)), lams


def choose_lam(train: Rows, validation: Rows, degree: int, lams: Vector) -> float:
    errors = []
    for lam in lams:
        model = pl.Ridge(degree=degree, lam=lam).fit(train.X, train.y)
        errors.append(pl.mse(validation.y, model.predict(validation.X)))
    return float(lams[np.argmin(errors)])


tuning = Exercise(
    choose_lam,
    _sets_to_tune_on,
    hints=[
        "One set of rows fits the weights. Which set can judge a hyperparameter?",
        "For each λ, fit `pl.Ridge(degree=degree, lam=lam)` on `train` and score `validation`.",
        "`np.argmin` gives the position of the lowest score. Return the λ at that position.",
    ],
    takeaway="Different data wanted different values. No λ is right for every problem.",
    random_case=_random_sets,
)


@tuning.mistake(
    "You scored each model on rows that it was fitted to, and there the smallest λ always wins. "
    "Fit on `train` and score on `validation`."
)
def _by_training_error(train: Rows, validation: Rows, degree: int, lams: Vector) -> float:
    return choose_lam(train, train, degree, lams)


@tuning.mistake("You returned the winner's position in the list. Return the λ at that position.")
def _position(train: Rows, validation: Rows, degree: int, lams: Vector) -> float:
    return list(lams).index(choose_lam(train, validation, degree, lams))


@tuning.mistake("That is the lowest validation MSE. Return the λ that earned it.")
def _the_score(train: Rows, validation: Rows, degree: int, lams: Vector) -> float:
    model = pl.Ridge(degree, choose_lam(train, validation, degree, lams)).fit(train.X, train.y)
    return pl.mse(validation.y, model.predict(validation.X))


@tuning.mistake("Your models are straight lines. Pass `degree` on to `pl.Ridge`.")
def _degree_one(train: Rows, validation: Rows, degree: int, lams: Vector) -> float:
    return choose_lam(train, validation, 1, lams)


def _random_readings(rng: np.random.Generator) -> Case:
    n, thermometers = rng.integers(5, 12), rng.integers(1, 4)
    readings = rng.normal(12, 5, (n, 1)) + rng.normal(0, 2, (n, thermometers))
    y = 280 + readings.mean(axis=1) + rng.normal(0, 1, n)
    return readings.round(1), y.round(1), float(rng.choice([0.5, 2, 10, 50]))


def ridge_coefficients(readings: Matrix, y: Vector, lam: float) -> Vector:
    X = np.column_stack([np.ones(len(y)), readings])
    prices = lam * np.eye(X.shape[1])
    prices[0, 0] = 0  # the intercept goes free
    return np.array(np.linalg.solve(X.T @ X + prices, X.T @ y))


greenhouse = Exercise(
    ridge_coefficients,
    lambda: [(np.array([[0.0], [2.0]]), np.array([280.0, 284.0]), 2.0)],
    hints=[
        "Adding 273 to every target should change just one coefficient. Which, and what stops it?",
        "Print `prices`. Each entry on its diagonal is the price of one coefficient.",
        "The intercept's price is `prices[0, 0]`. What should it be?",
    ],
    takeaway="With a free intercept, moving the zero of the scale moves the curve and no more.",
    random_case=_random_readings,
    numpy_only=True,
)


@greenhouse.starter
def _all_pay(readings: Matrix, y: Vector, lam: float) -> Vector:
    X = np.column_stack([np.ones(len(y)), readings])
    return np.array(np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y))


@greenhouse.mistake(
    "Going back to Celsius only makes the fault smaller. Which coefficient has to carry the 273, "
    "and what is it charged for that?"
)
def _back_to_celsius(readings: Matrix, y: Vector, lam: float) -> Vector:
    return np.array(_all_pay(readings, y - 273, lam))


@greenhouse.mistake("That is least squares: now nothing pays. The slopes should keep their price.")
def _none_pay(readings: Matrix, y: Vector, lam: float) -> Vector:
    return ridge_coefficients(readings, y, 0)


@greenhouse.mistake(
    "Your slopes are right. But the intercept is the mean target only when the columns average "
    "zero, and these do not. Take off what the slopes predict at the mean readings."
)
def _mean_as_intercept(readings: Matrix, y: Vector, lam: float) -> Vector:
    return np.append(y.mean(), ridge_coefficients(readings, y, lam)[1:])


@greenhouse.mistake(
    "Taking the mean off the targets hides the symptom. But the readings do not average zero, so "
    "the intercept still has work to do, and it is still being charged for it."
)
def _targets_centred(readings: Matrix, y: Vector, lam: float) -> Vector:
    coefficients: Vector = _all_pay(readings, y - y.mean(), lam)
    coefficients[0] += y.mean()
    return coefficients


quiz = Quiz(
    Question(
        "You try many values of λ, and keep the one with the lowest training MSE. Which is it?",
        right=(
            "The smallest one on the list.",
            "Least squares already has the lowest training error, so any penalty can only raise "
            "it. The gain shows on other rows.",
        ),
        wrong=[
            (
                "The largest one on the list.",
                "A large λ pushes the fit towards the mean of y, which raises the training error.",
            ),
            (
                "One near the bottom of the U.",
                "The U belongs to the error on other rows. The training error only rises with λ.",
            ),
        ],
    ),
    Question(
        "You fit ridge without standardising. Then you convert one column from metres to "
        "kilometres and fit again with the same λ. What happens to that feature?",
        right=(
            "It is shrunk much harder than before.",
            "Its values are 1,000 times smaller, so the same effect needs a coefficient 1,000 "
            "times larger, which costs a million times as much.",
        ),
        wrong=[
            (
                "It is shrunk much less than before.",
                "Smaller values need a larger coefficient, and it is the coefficient that pays.",
            ),
            (
                "It is shrunk the same as before.",
                "That is true of least squares, where a larger coefficient costs nothing.",
            ),
        ],
    ),
    Question(
        "Two features are nearly copies of each other. Least squares gives them weights of 9 and "
        "1. Which pair is most likely under a mild ridge penalty?",
        right=(
            "5.2 and 4.4",
            "The sum is well supported and barely shrinks. The difference is not, and collapses. "
            "So the second weight grows.",
        ),
        wrong=[
            (
                "4.5 and 0.5",
                "Equal shrinking is for uncorrelated features. With twins, the difference "
                "shrinks far more than the sum.",
            ),
            (
                "6.0 and 1.0",
                "Ridge does not single out the largest weight. Moving some of it to the twin "
                "lowers the penalty and hardly changes the predictions.",
            ),
            ("9.5 and 0", "That would raise the sum of squares. Ridge prefers to share."),
        ],
    ),
    Question(
        "You fit ridge to 200 features and tune λ. How many will the model need to predict?",
        right=(
            "The full 200.",
            "Ridge makes weights small, but not zero. Shrinking is not selecting.",
        ),
        wrong=[
            (
                "Those that really affect the target.",
                "Even a useless feature lines up a little with the noise, and a small weight "
                "costs almost nothing when it is squared.",
            ),
            (
                "Fewer and fewer as λ rises.",
                "The weights approach zero as λ rises, but they do not land there and stay.",
            ),
        ],
    ),
    Question(
        "As λ becomes enormous, what does ridge predict?",
        right=(
            "The mean training target.",
            "The weights vanish and the unpenalised intercept is left: the baseline.",
        ),
        wrong=[
            ("A target of zero.", "It would if the intercept were penalised, but it is spared."),
            (
                "The least-squares straight line.",
                "The weight of x pays the penalty like any other, so the slope vanishes too.",
            ),
        ],
    ),
)
