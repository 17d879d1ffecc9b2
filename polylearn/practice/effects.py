"""Exercises and quiz for the lesson on reading a model."""

import numpy as np
from numpy.typing import NDArray

import polylearn as pl
from polylearn._support.arrays import Indices, Matrix, Vector
from polylearn.practice._engine.exercise import Case, Exercise
from polylearn.practice._engine.quiz import Question, Quiz

Labels = NDArray[np.str_]


def _random_shops(rng: np.random.Generator) -> Case:
    code = rng.permutation(np.arange(rng.integers(8, 14)) % rng.integers(2, 5))
    x = rng.normal(10, 2, len(code)) + 3 * code
    y = rng.normal(0, 2) * x + rng.normal(50, 15, 4)[code] + rng.normal(0, 1, len(code))
    return x.round(1), y.round(1), np.array(["east", "north", "south", "west"])[code]


def slope_within(price: Vector, sold: Vector, shop: Labels) -> float:
    indicators = [shop == name for name in np.unique(shop)[1:]]
    X = np.column_stack([price, *indicators])
    return float(pl.LeastSquares().fit(X, sold).coef_[0])


within = Exercise(
    slope_within,
    lambda: [(np.array([1.0, 2, 4, 5]), np.array([12.0, 10, 30, 28]), np.array([*"AABB"]))],
    hints=[
        "You want to compare days at the same shop, so the shop must be in the model. Lesson 11 "
        "shows how a category gets in.",
        "Make an indicator for every shop but the first, fit them along with `price`, and return "
        "the coefficient of `price`.",
    ],
    takeaway="On the first input, the dearer shop sells more, and yet each shop sells 2 fewer "
    "when its price is 1 higher. Both are true, and only the second compares like with like.",
    random_case=_random_shops,
    draws=20,
)


@within.mistake(
    "That is the slope across all the rows, which mostly compares one shop with another. Put the "
    "shop in the model."
)
def _pooled(price: Vector, sold: Vector, shop: Labels) -> float:
    return float(np.polyfit(price, sold, 1)[0])


@within.mistake(
    "You numbered the shops, which forces their levels to be evenly spaced. Use indicators."
)
def _numbered(price: Vector, sold: Vector, shop: Labels) -> float:
    code = np.unique(shop, return_inverse=True)[1]
    return float(pl.LeastSquares().fit(np.column_stack([price, code]), sold).coef_[0])


@within.mistake(
    "You averaged a separate slope for each shop. That is the right kind of comparison, but a shop "
    "whose price hardly moved counts as much as any. Fit one slope that they all share."
)
def _mean_slope(price: Vector, sold: Vector, shop: Labels) -> float:
    return float(np.mean([_pooled(price[shop == s], sold[shop == s], shop) for s in set(shop)]))


@within.mistake("You predicted the price from the sales. The target is `sold`.")
def _swapped(price: Vector, sold: Vector, shop: Labels) -> float:
    return slope_within(sold, price, shop)


@within.mistake("That is the weight, which is per standard deviation of price. Read `coef_`.")
def _the_weight(price: Vector, sold: Vector, shop: Labels) -> float:
    return slope_within(price / price.std(), sold, shop)


@within.mistake(
    "That is a shop's coefficient. `coef_` has no intercept in it, so the first column's is `[0]`."
)
def _next_coefficient(price: Vector, sold: Vector, shop: Labels) -> float:
    X = np.column_stack([price, shop[:, None] == np.unique(shop)[1:]])
    return float(pl.LeastSquares().fit(X, sold).coef_[1])


@within.mistake("You took each shop's mean off its sales. Take its mean off its prices too.")
def _sales_alone_centred(price: Vector, sold: Vector, shop: Labels) -> float:
    return float(np.polyfit(price, sold - [sold[shop == name].mean() for name in shop], 1)[0])


def _random_curve(rng: np.random.Generator) -> Case:
    return rng.normal(0, 3, rng.integers(2, 6)).round(1), round(rng.uniform(-4, 4), 1)


def one_more(coefficients: Vector, x: float) -> float:
    powers = np.arange(len(coefficients))
    return float(coefficients @ (x + 1) ** powers - coefficients @ x**powers)


step = Exercise(
    one_more,
    lambda: [(np.array([5.0, 6.0, -1.0]), 4.0)],
    hints=[
        "No single coefficient has the answer. Ask the whole curve, twice.",
        "With `powers = np.arange(len(coefficients))`, the prediction at x is "
        "`coefficients @ x**powers`. Subtract it from the prediction at x + 1.",
    ],
    takeaway="For 5 + 6x − x², the step from 4 to 5 is −3, though the coefficient of x is +6.",
    random_case=_random_curve,
)


@step.mistake("That is the coefficient of x alone. When x goes up, its other powers move with it.")
def _linear_term(coefficients: Vector, x: float) -> float:
    return float(coefficients[1])


@step.mistake("That is the step from 0 to 1. On a curve, the answer depends on where you start.")
def _from_zero(coefficients: Vector, x: float) -> float:
    return one_more(coefficients, 0.0)


@step.mistake(
    "That is the slope exactly at x. The curve bends during a whole step from x to x + 1."
)
def _tangent(coefficients: Vector, x: float) -> float:
    return float(np.polynomial.Polynomial(coefficients).deriv()(x))


@step.mistake("You read the coefficients from the highest power down. The constant comes first.")
def _highest_first(coefficients: Vector, x: float) -> float:
    return one_more(coefficients[::-1], x)


@step.mistake("The sign is reversed. A change is the new prediction minus the old.")
def _old_minus_new(coefficients: Vector, x: float) -> float:
    return -one_more(coefficients, x)


@step.mistake("That is the prediction at x + 1. Subtract the one at x, to get the change.")
def _new_prediction(coefficients: Vector, x: float) -> float:
    return float(np.polynomial.Polynomial(coefficients)(x + 1))


@step.mistake("You took a quadratic for granted. There may be any number of coefficients.")
def _quadratic_only(coefficients: Vector, x: float) -> float:
    return float(coefficients[1] + coefficients[2] * (2 * x + 1))


def _random_tables(rng: np.random.Generator) -> Case:
    width, fitted, held = rng.integers(2, 5), rng.integers(7, 10), rng.integers(6, 9)
    X = rng.normal(0, 3, (fitted + held, width)).round(1)
    y = (X @ rng.normal(0, 2, width) + rng.normal(0, 2, len(X))).round(1)
    columns = sorted(rng.permutation(width)[: rng.integers(1, width)].tolist())
    return X[:fitted], y[:fitted], X[fitted:], y[fitted:], columns, rng.permutation(held)


def joint_importance(
    X: Matrix, y: Vector, X_new: Matrix, y_new: Vector, columns: list[int], order: Indices
) -> float:
    model = pl.LeastSquares().fit(X, y)
    shuffled = X_new.copy()
    for column in columns:
        shuffled[:, column] = X_new[order, column]
    before = pl.rmse(y_new, model.predict(X_new))
    return pl.rmse(y_new, model.predict(shuffled)) - before


def _small_table() -> list[Case]:
    X, X_new = np.array([[0.0, 0], [1, 0], [0, 1]]), np.array([[1.0, 2], [3, 0], [2, 2], [0, 1]])
    return [(X, X @ [2, 1], X_new, X_new @ [2, 1] + [1, -1, 1, 1], [0], np.array([1, 0, 3, 2]))]


together = Exercise(
    joint_importance,
    _small_table,
    hints=[
        "Why is the answer always 0? Print `X_new` before and after the loop. Then check which "
        "rows the model has seen.",
        "`shuffled = X_new` gives one array a second name: use `.copy()`. And fit to `X` and `y`.",
    ],
    takeaway="Shuffle a category's indicators, or two near copies, in this way: together. The "
    "made-up rows then stay consistent among those columns.",
    random_case=_random_tables,
    draws=20,
)


@together.starter
def _shared_array(*_: object) -> float:
    return 0.0


@together.mistake(
    "The shuffle now works, but the model is still fitted to the rows that score it. It would get "
    "credit for noise that it had memorised."
)
def _fitted_to_held_out(
    X: Matrix, y: Vector, X_new: Matrix, y_new: Vector, columns: list[int], order: Indices
) -> float:
    return joint_importance(X_new, y_new, X_new, y_new, columns, order)


@together.mistake("The sign is reversed. A column that matters makes the error *rise*.")
def _reversed(
    X: Matrix, y: Vector, X_new: Matrix, y_new: Vector, columns: list[int], order: Indices
) -> float:
    return -joint_importance(X, y, X_new, y_new, columns, order)


@together.mistake("Only the last column ends up shuffled. Make the copy once, before the loop.")
def _last_only(
    X: Matrix, y: Vector, X_new: Matrix, y_new: Vector, columns: list[int], order: Indices
) -> float:
    return joint_importance(X, y, X_new, y_new, columns[-1:], order)


@together.mistake("You shuffled whole rows. Only the `columns` should move.")
def _every_column(
    X: Matrix, y: Vector, X_new: Matrix, y_new: Vector, columns: list[int], order: Indices
) -> float:
    return joint_importance(X, y, X_new, y_new, list(range(X.shape[1])), order)


@together.mistake("Your `before` is the training error. Take both scores on the held-out rows.")
def _from_training_error(
    X: Matrix, y: Vector, X_new: Matrix, y_new: Vector, columns: list[int], order: Indices
) -> float:
    model = pl.LeastSquares().fit(X, y)
    optimism = pl.rmse(y_new, model.predict(X_new)) - pl.rmse(y, model.predict(X))
    return joint_importance(X, y, X_new, y_new, columns, order) + optimism


quiz = Quiz(
    Question(
        "A model of fuel use has two inputs, weight and engine size. The coefficient of engine "
        "size is negative. What does the model say?",
        right=(
            "Of two equally heavy cars, the larger-engined one tends to use less.",
            "A coefficient compares rows that agree on the model's other inputs.",
        ),
        wrong=[
            (
                "Across the whole table, cars with larger engines tend to use less fuel.",
                "Larger engines come in heavier cars, so across the table the slope could well be "
                "positive. That is the coefficient in a model without weight.",
            ),
            (
                "Fitting a larger engine to a car would make it use less.",
                "That is a claim about cause. These cars differ in many ways besides the two "
                "that were measured.",
            ),
        ],
    ),
    Question(
        "You change one input from metres to centimetres, and refit by least squares. What "
        "happens to its coefficient, and to its permutation importance?",
        right=(
            "The coefficient shrinks; the importance stays.",
            "The coefficient is divided by 100, which leaves every prediction as it was. "
            "Importance is worked out from predictions.",
        ),
        wrong=[
            (
                "The coefficient grows; the importance stays.",
                "The input's numbers grow, so the coefficient must shrink to give the same "
                "predictions.",
            ),
            (
                "The coefficient shrinks; the importance shrinks.",
                "The input matters just as much as it did. That is why the size of a coefficient "
                "is no measure of importance.",
            ),
        ],
    ),
    Question(
        "A lasso predicts height from the lengths of both legs, among other things. Shuffling the "
        "left leg's column changes the held-out error not at all. What have you learned?",
        right=(
            "This fitted model makes no use of the left leg.",
            "The lasso probably kept the right leg and dropped its twin. Importance describes a "
            "model, and another sample might swap the two.",
        ),
        wrong=[
            (
                "The left leg carries no information on height.",
                "It carries plenty, but nearly all of it is in the right leg too.",
            ),
            (
                "A refit without the right leg would do badly.",
                "The left leg would take over. Shuffling does not refit, so it cannot show that.",
            ),
        ],
    ),
    Question(
        "A model of crop yield has the terms 8 × rain − 0.5 × rain², with rain in centimetres. "
        "Where does more rain go with a higher predicted yield?",
        right=(
            "Below 8 cm.",
            "The two terms add up to 30 at 6 cm, 32 at 8 cm and 30 at 10 cm. They must be read "
            "together.",
        ),
        wrong=[
            (
                "At any amount.",
                "The 8 is the larger number, but rain² outgrows rain. Try 8 cm and then 10.",
            ),
            ("Below 16 cm.", "At 16 cm the terms are back to zero. The peak is halfway there."),
            ("Above 4 cm.", "The curve is at its steepest near zero, and falls for heavy rain."),
        ],
    ),
    Question(
        "Customers who phone the helpline are far more likely to cancel, and this holds up on "
        "test rows. Which plan does that result, by itself, support?",
        right=(
            "Use the calls to forecast how many will cancel next month.",
            "That is prediction, in a world left as it was, which is what a test score vouches "
            "for.",
        ),
        wrong=[
            (
                "Hide the helpline's number, to keep more customers.",
                "A fault probably causes both the call and the cancelling. Removing the call "
                "leaves the fault.",
            ),
            (
                "Retrain the helpline's staff, who put customers off.",
                "Perhaps they do, but excellent staff could show the same pattern. It would take "
                "an experiment to tell.",
            ),
        ],
    ),
)
