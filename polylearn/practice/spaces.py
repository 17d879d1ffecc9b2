"""Exercises and quiz for the lesson on hypothesis spaces."""

import numpy as np
from numpy.random import Generator

from polylearn._support.arrays import Matrix, Vector
from polylearn.practice._engine.draws import distinct, normal
from polylearn.practice._engine.exercise import Case, Exercise
from polylearn.practice._engine.quiz import Question, Quiz


def _random_inputs(rng: Generator) -> Case:
    return normal(rng, rng.integers(2, 7)), int(rng.integers(1, 7))


def design_matrix(x: Vector, degree: int) -> Matrix:
    columns = [x**power for power in range(degree + 1)]
    return np.column_stack(columns)


design = Exercise(
    design_matrix,
    lambda: [(np.array([2.0, 3.0]), 2), (np.array([-1.0, 0.5, 4.0]), 3)],
    hints=[
        "Each column is `x` raised to a power. The column of ones is no exception: it is `x**0`.",
        "The powers run from 0 up to and including `degree`, which is `range(degree + 1)`.",
        "Collect the columns in a list, and hand the list to `np.column_stack`.",
    ],
    takeaway="That function is all that separates fitting a line from fitting any polynomial.",
    random_case=_random_inputs,
)


@design.mistake(
    "The column of ones is missing, so every curve in your space would be 0 at x = 0. "
    "Start the powers at 0."
)
def _no_ones(x: Vector, degree: int) -> Matrix:
    return design_matrix(x, degree)[:, 1:]


@design.mistake("Your powers stop one short: `range(degree)` ends at `degree - 1`.")
def _one_short(x: Vector, degree: int) -> Matrix:
    return design_matrix(x, degree - 1)


@design.mistake(
    "Your features run along the rows, and they should stand in columns. "
    "Use `np.column_stack`, or turn your table with `.T`."
)
def _on_its_side(x: Vector, degree: int) -> Matrix:
    return design_matrix(x, degree).T


@design.mistake(
    "Those are the right columns, with the highest power first. Put the ones first, so that "
    "the coefficients come out in the order that `Polynomial` takes them."
)
def _highest_first(x: Vector, degree: int) -> Matrix:
    return np.vander(x, degree + 1)


def _random_design(rng: Generator) -> Case:
    n = rng.integers(6, 12)
    return normal(rng, n, rng.integers(1, 5)), normal(rng, n)


def lowest_sse(X: Matrix, y: Vector) -> float:
    beta = np.linalg.solve(X.T @ X, X.T @ y)
    residuals = y - X @ beta
    return float(np.sum(residuals**2))


lowest = Exercise(
    lowest_sse,
    lambda: [(np.array([[1.0, -1.0], [1.0, 0.0], [1.0, 1.0]]), np.array([1.0, 1.0, 4.0]))],
    hints=[
        "There are three steps: find the best coefficients, predict with them, and score.",
        "`np.linalg.solve(A, b)` finds the `beta` for which `A @ beta` equals `b`. In the normal "
        "equations, what are `A` and `b`?",
        "With `beta = np.linalg.solve(X.T @ X, X.T @ y)`, the predictions are `X @ beta`.",
    ],
    takeaway="Your code never asked what the columns mean. It fits any features you can compute.",
    random_case=_random_design,
    numpy_only=True,
)


@lowest.mistake("Those are the best coefficients. Now predict with them, and return the SSE.")
def _coefficients(X: Matrix, y: Vector) -> Vector:
    return np.asarray(np.linalg.lstsq(X, y)[0])


@lowest.mistake("You found the best member, and gave its MSE. Add the squares; do not average.")
def _mean_square(X: Matrix, y: Vector) -> float:
    return lowest_sse(X, y) / len(y)


@lowest.mistake(
    "You added a column of ones, which makes a different space. `X` is the whole design matrix "
    "already, so use its columns and no others."
)
def _extra_ones(X: Matrix, y: Vector) -> float:
    wider = np.column_stack([np.ones(len(y)), X])
    return float(np.sum((y - wider @ np.linalg.lstsq(wider, y)[0]) ** 2))


@lowest.mistake(
    "You found each coefficient as if its column were alone. The columns overlap, so the "
    "equations have to be solved together, with `np.linalg.solve`."
)
def _one_at_a_time(X: Matrix, y: Vector) -> float:
    return float(np.sum((y - X @ (X.T @ y / np.sum(X**2, axis=0))) ** 2))


@lowest.mistake("You squared the total. Square each residual, inside the brackets of the sum.")
def _total_squared(X: Matrix, y: Vector) -> float:
    return float(np.sum(y - X @ np.linalg.lstsq(X, y)[0]) ** 2)


def _random_trials(rng: Generator) -> Case:
    speed = distinct(rng, rng.integers(5, 12), 8, 30)
    distance = rng.uniform(0.7, 1.5) * speed + rng.uniform(0.06, 0.12) * speed**2
    return speed, rng.normal(distance, 2).round(1), float(rng.integers(5, 35))


def stopping_distance(speed: Vector, distance: Vector, new_speed: float) -> float:
    X = np.column_stack([speed, speed**2])  # no column of ones: at rest, the distance is 0
    reaction, braking = np.linalg.solve(X.T @ X, X.T @ distance)
    return float(reaction * new_speed + braking * new_speed**2)


stopping = Exercise(
    stopping_distance,
    lambda: [(np.array([1.0, 2.0, 3.0]), np.array([2.0, 6.0, 12.0]), 4.0)],
    hints=[
        "Write the distance as a formula with unknown coefficients. What does each one multiply?",
        "The formula is a × speed + b × speed². Is there any job for a column of ones?",
        "Stack `speed` and `speed**2`, solve the normal equations for a and b, and then put "
        "`new_speed` into the formula.",
    ],
    takeaway="Your space is smaller than all the quadratics, and cannot get a parked car wrong.",
    essence=lambda distance, *_: np.asarray(distance).item(),  # `predict` gives an array of one.
    random_case=_random_trials,
)


@stopping.mistake(
    "You searched all the quadratics. That space has an intercept, so its winner gives a car at "
    "rest some distance to stop in. Leave out the column of ones."
)
def _with_intercept(speed: Vector, distance: Vector, new_speed: float) -> float:
    return float(np.polyval(np.polyfit(speed, distance, 2), new_speed))


@stopping.mistake(
    "You fitted an intercept and then threw it away. The other coefficients were chosen to work "
    "with it, so they are not the best without it. Leave its column out before you fit."
)
def _intercept_dropped(speed: Vector, distance: Vector, new_speed: float) -> float:
    braking, reaction, _ = np.polyfit(speed, distance, 2)
    return float(reaction * new_speed + braking * new_speed**2)


@stopping.mistake("A straight line cannot describe the braking. Add a column for speed squared.")
def _straight_line(speed: Vector, distance: Vector, new_speed: float) -> float:
    return float(np.polyval(np.polyfit(speed, distance, 1), new_speed))


@stopping.mistake("That covers the braking alone. The reaction needs a column of plain speed.")
def _braking_only(speed: Vector, distance: Vector, new_speed: float) -> float:
    return float(speed**2 @ distance / np.sum(speed**4) * new_speed**2)


def _random_rides(rng: np.random.Generator) -> Case:
    n = rng.integers(6, 16)
    km, night = rng.uniform(1, 20, n).round(1), rng.permutation(np.arange(n) % 2)
    fee, day_rate, extra = rng.uniform([2, 1, 0.3], [6, 3, 1.5])
    return km, night, (fee + (day_rate + extra * night) * km + rng.normal(0, 1, n)).round(2)


def night_rate(km: Vector, night: Vector, fare: Vector) -> float:
    X = np.column_stack([np.ones(len(km)), km, km * night])  # the extra is paid per kilometre
    _, day_rate, extra = np.linalg.solve(X.T @ X, X.T @ fare)
    return float(day_rate + extra)


taxi = Exercise(
    night_rate,
    lambda: [(np.array([1.0, 3.0, 2.0, 4.0]), np.array([0, 0, 1, 1]), np.array([5.0, 9, 9, 15]))],
    hints=[
        "In the colleague's space, how much more does a 1 km ride cost at night? And a 20 km one?",
        "The slope for `km` should depend on `night`. That is an interaction.",
        "The third column should be 0 by day and the ride's length at night: `km * night`.",
    ],
    takeaway="The arithmetic was right all along. The fault was in the choice of space.",
    random_case=_random_rides,
)


def _fare_coefficients(fare: Vector, *columns: Vector) -> Vector:
    return np.asarray(np.linalg.lstsq(np.column_stack([np.ones(len(fare)), *columns]), fare)[0])


@taxi.starter
def _flat_surcharge(km: Vector, night: Vector, fare: Vector) -> float:
    return float(_fare_coefficients(fare, km, night)[1:].sum())


@taxi.mistake("The space is right, but that is just the extra at night. Add the day rate to it.")
def _extra_alone(km: Vector, night: Vector, fare: Vector) -> float:
    return float(_fare_coefficients(fare, km, km * night)[2])


@taxi.mistake(
    "Your space gives night rides a fixed fee of their own. The firm has one fee for all rides, "
    "so the day rides can help to pin it down. Use three columns, and every row."
)
def _fee_of_its_own(km: Vector, night: Vector, fare: Vector) -> float:
    return float(_fare_coefficients(fare[night == 1], km[night == 1])[1])


@taxi.mistake(
    "That is the slope that your space shares between day and night. It needs a column that "
    "lets the two slopes differ."
)
def _shared_slope(km: Vector, night: Vector, fare: Vector) -> float:
    return float(_fare_coefficients(fare, km, night)[1])


quiz = Quiz(
    Question(
        "You fit a straight line by least squares to points that follow an arch. The fit is "
        "poor. What should you change?",
        right=(
            "The hypothesis space.",
            "Least squares has already found the best line there is. Only a space with other "
            "members, such as the quadratics, can do better.",
        ),
        wrong=[
            (
                "The first guess at the line.",
                "There is no starting point. The normal equations go straight to the bottom of "
                "the bowl, and there is only one bowl.",
            ),
            (
                "The loss, from SSE to MSE.",
                "MSE is the SSE divided by the number of rows, so the same line wins.",
            ),
        ],
    ),
    Question(
        "On some rows, the best quadratic has an SSE of 50. What can you say of the best cubic's "
        "SSE on those rows?",
        right=(
            "It is 50 or less.",
            "That quadratic is a cubic too, with 0 for its x³ coefficient. The best cubic has to "
            "match it or beat it.",
        ),
        wrong=[
            (
                "It is above 50.",
                "Even if the truth is a quadratic, the loss never sees it. The extra coefficient "
                "can be left at 0, so on these rows it cannot do harm.",
            ),
            (
                "It could be on either side of 50.",
                "The spaces are nested, which settles the order before any fitting.",
            ),
        ],
    ),
    Question(
        "The normal equations can find the best a and b for two of these spaces. Which one is "
        "beyond them?",
        right=(
            "ŷ = a + sin(bx)",
            "Here b is inside the sine, so there is no column that you could compute in advance "
            "and then multiply by b.",
        ),
        wrong=[
            ("ŷ = a + b sin(x)", "The curve waves, but sin(x) is just a column for b to multiply."),
            ("ŷ = ax + bx⁵", "Use the columns x and x⁵. Powers need not be consecutive."),
        ],
    ),
    Question(
        "You move from one input to five. How does least squares find the coefficients now?",
        right=(
            "It solves the same equations, with more columns.",
            "Each column brings one unknown and one equation, and they are solved together.",
        ),
        wrong=[
            (
                "It improves a first guess by trial and error.",
                "The normal equations work with a design matrix of any width.",
            ),
            (
                "It fits each input alone, and adds up the results.",
                "When two inputs rise together, each would take the credit for the same rise in "
                "y, and the sum would count it twice.",
            ),
        ],
    ),
    Question(
        "Your rows come from a true function that is a quadratic, plus noise. You fit a "
        "quadratic by least squares. What do you get?",
        right=(
            "The quadratic that is closest to those rows.",
            "That is the whole promise. It follows their noise as well as their signal, so other "
            "rows would give another quadratic.",
        ),
        wrong=[
            (
                "The quadratic that the rows came from.",
                "It is in the contest, but it almost never wins: some other member suits the "
                "noise in these particular rows better.",
            ),
            (
                "The quadratic that is closest to new rows.",
                "The fit has seen only your rows. In the long run, the true function does best.",
            ),
        ],
    ),
)
