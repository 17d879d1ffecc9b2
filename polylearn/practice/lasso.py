"""Exercises and quiz for the lesson on the lasso."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.random import Generator

import polylearn as pl
from polylearn._support.arrays import Indices, Matrix, Vector
from polylearn.holdout import Rows
from polylearn.practice._engine.draws import normal
from polylearn.practice._engine.exercise import Case, Exercise
from polylearn.practice._engine.quiz import Question, Quiz


def _random_weights(rng: Generator) -> Case:
    n = int(rng.integers(3, 30))
    return normal(rng, rng.integers(2, 8)), rng.choice([0.1, 0.5, 2, 15, 60]), n


def lasso_weights(b: Vector, lam: float, n: int) -> Vector:
    threshold = lam / (2 * n)
    return np.array(np.sign(b) * np.maximum(np.abs(b) - threshold, 0))


thresholding = Exercise(
    lasso_weights,
    lambda: [(np.array([3.0, 0.5, -0.25, -2.0]), 20.0, 10), (np.array([0.4, -7.0]), 0.0, 5)],
    hints=[
        "First turn `lam` and `n` into the threshold.",
        "Treat size and sign apart: `np.abs(b)` shrinks, and `np.sign(b)` stays.",
        "`np.maximum(sizes, 0)` stops every size at zero. (`np.max` would give one number.)",
    ],
    takeaway="Every survivor lost the same amount, the largest weight included.",
    random_case=_random_weights,
)


@thresholding.mistake(
    "You dropped the small weights but left the others whole. That is hard thresholding. The "
    "lasso also takes the threshold off the size of each survivor."
)
def _hard(b: Vector, lam: float, n: int) -> Vector:
    return np.where(np.abs(b) > lam / (2 * n), b, 0)


@thresholding.mistake("Small weights overshoot and change sign. Stop each size at zero.")
def _overshoots(b: Vector, lam: float, n: int) -> Vector:
    return np.array(b - np.sign(b) * lam / (2 * n))


@thresholding.mistake("You dropped every negative weight. Shrink the size, and keep the sign.")
def _positive_only(b: Vector, lam: float, n: int) -> Vector:
    return np.maximum(b - lam / (2 * n), 0)


@thresholding.mistake("The sizes are right, but negative weights must stay negative.")
def _sign_lost(b: Vector, lam: float, n: int) -> Vector:
    return np.abs(lasso_weights(b, lam, n))


@thresholding.mistake("Your threshold is λ/n, which is twice too large. It is λ/(2n).")
def _no_half(b: Vector, lam: float, n: int) -> Vector:
    return lasso_weights(b, 2 * lam, n)


@thresholding.mistake("You used λ itself as the threshold. The threshold is λ/(2n).")
def _lam_itself(b: Vector, lam: float, n: int) -> Vector:
    return lasso_weights(b, 2 * n * lam, n)


@thresholding.mistake("`lam / 2 * n` multiplies by n. Write `lam / (2 * n)`, with brackets.")
def _no_brackets(b: Vector, lam: float, n: int) -> Vector:
    return lasso_weights(b, lam * n**2, n)


@thresholding.mistake(
    "`if` and Python's `max` can judge only one number, and `b` is a whole array. Loop over its "
    "entries, or use `np.maximum`, which works entry by entry."
)
def _all_at_once(b: Vector, lam: float, n: int) -> Vector:
    return b - lam / (2 * n) if b > lam / (2 * n) else 0 * b


@thresholding.mistake(
    "`np.max` finds the one largest entry, so every weight got the same size. `np.maximum` "
    "compares each entry with 0."
)
def _one_maximum(b: Vector, lam: float, n: int) -> Vector:
    return np.array(np.sign(b) * np.max(np.abs(b) - lam / (2 * n), 0))


def _standardised_problem() -> list[Case]:
    Z = np.array([[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]])
    return [(Z, np.array([3.0, 9.0, 1.0, 7.0]))]


def _random_problem(rng: Generator) -> Case:
    X = normal(rng, rng.integers(5, 10), rng.integers(1, 4))
    return (X - X.mean(axis=0)) / X.std(axis=0), normal(rng, len(X))


def emptying_lam(Z: Matrix, y: Vector) -> float:
    n = len(y)
    b = Z.T @ (y - y.mean()) / n  # each feature's least-squares weight, fitted alone
    return float(2 * n * np.abs(b).max())


emptying = Exercise(
    emptying_lam,
    _standardised_problem,
    hints=[
        "With every weight at zero, what is left for each feature to explain is `y - y.mean()`.",
        "`Z.T @ (y - y.mean()) / n` gives every feature's b. Each must be within the threshold.",
        "Set λ/(2n) equal to the largest size of any b, and solve for λ.",
    ],
    takeaway="No larger λ is worth trying, so this is where `coefficient_path` starts by default.",
    random_case=_random_problem,
)


@emptying.mistake("That is the threshold. It equals λ/(2n), so multiply by 2n to get λ.")
def _threshold(Z: Matrix, y: Vector) -> float:
    return emptying_lam(Z, y) / (2 * len(y))


@emptying.mistake("You have half the answer. The threshold is λ/(2n), not λ/n.")
def _half(Z: Matrix, y: Vector) -> float:
    return emptying_lam(Z, y) / 2


@emptying.mistake("The strongest feature may have a negative weight. Compare sizes, with `np.abs`.")
def _signed(Z: Matrix, y: Vector) -> float:
    return float(2 * np.max(Z.T @ y))


@emptying.mistake(
    "You used the weights of a joint least-squares fit. When the last feature leaves, the others "
    "are already at zero, so what counts is each feature's weight when it is fitted alone."
)
def _joint_fit(Z: Matrix, y: Vector) -> float:
    return float(2 * len(y) * np.abs(np.linalg.lstsq(Z, y)[0]).max())


def _repeated_studies() -> list[Case]:
    X = np.array([[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]])
    both, first = Rows(X, X @ [3.0, 2.0]), Rows(X, X @ [3.0, 0.5])
    barely = Rows(X, X @ [3.0, 1.0001])  # The threshold is 1, so a tiny weight is left.
    return [([both, first], 8.0), ([both, both, first, both], 8.0), ([barely, both], 8.0)]


def _random_studies(rng: Generator) -> Case:
    tables = rng.normal(size=(rng.integers(3, 9), 8, 4)).round(1)
    effects = rng.uniform(-2, 2, 4)
    studies = [Rows(X, rng.normal(X @ effects).round(2)) for X in tables]
    return studies, float(rng.integers(4, 14))


def dependable_features(studies: Sequence[Rows], lam: float) -> Indices:
    kept = [pl.Lasso(lam=lam).fit(rows.X, rows.y).weights_ != 0 for rows in studies]
    return np.flatnonzero(np.mean(kept, axis=0) >= 0.75)


def _in_order(positions: Iterable[int], *_: object) -> list[int]:
    return sorted(positions)


stability = Exercise(
    dependable_features,
    _repeated_studies,
    hints=[
        "Fit `pl.Lasso(lam=lam)` to each study. `weights_ != 0` is a mask of what it kept.",
        "With the masks in a list, `np.mean(masks, axis=0)` gives each feature's share.",
        "`np.flatnonzero(shares >= 0.75)` turns a mask into positions.",
    ],
    takeaway="With only one study, refit on random halves of it. Halve λ to keep the threshold.",
    essence=_in_order,
    random_case=_random_studies,
    draws=20,
)


def _weights_by_study(studies: Sequence[Rows], lam: float) -> Matrix:
    return np.array([pl.Lasso(lam=lam).fit(rows.X, rows.y).weights_ for rows in studies])


@stability.mistake(
    "Those features were kept at least once, which noise alone can manage. Ask for three "
    "quarters of the studies."
)
def _ever_kept(studies: Sequence[Rows], lam: float) -> Indices:
    return np.flatnonzero(_weights_by_study(studies, lam).any(axis=0))


@stability.mistake("Those were kept in every study. Three quarters of the studies is enough.")
def _always_kept(studies: Sequence[Rows], lam: float) -> Indices:
    return np.flatnonzero(_weights_by_study(studies, lam).all(axis=0))


@stability.mistake("A negative weight is kept too. Test for `!= 0`, not `> 0`.")
def _positive_weights(studies: Sequence[Rows], lam: float) -> Indices:
    return np.flatnonzero(np.mean(_weights_by_study(studies, lam) > 0, axis=0) >= 0.75)


@stability.mistake("A tiny weight is kept too. The lasso's zeros are exact, so test for `!= 0`.")
def _large_weights(studies: Sequence[Rows], lam: float) -> Indices:
    return np.flatnonzero(np.mean(abs(_weights_by_study(studies, lam)) > 0.01, axis=0) >= 0.75)


@stability.mistake("You fitted with the default λ. Pass on the one given: `pl.Lasso(lam=lam)`.")
def _default_lam(studies: Sequence[Rows], lam: float) -> Indices:
    return dependable_features(studies, pl.Lasso().lam)


@stability.mistake("Exactly three quarters counts as well: use `>=`.")
def _strictly_more(studies: Sequence[Rows], lam: float) -> Indices:
    return np.flatnonzero(np.mean(_weights_by_study(studies, lam) != 0, axis=0) > 0.75)


@stability.mistake("That is the right mask. `np.flatnonzero` turns a mask into positions.")
def _mask(studies: Sequence[Rows], lam: float) -> list[bool]:
    return list(np.mean(_weights_by_study(studies, lam) != 0, axis=0) >= 0.75)


def spare_sensors(powers: Indices, w: Vector) -> Indices:
    kept = powers[w != 0]
    return np.flatnonzero(~kept.any(axis=0))


def _random_sparse_model(rng: np.random.Generator) -> Case:
    features, count = rng.integers(3, 9), rng.integers(3, 7)
    powers = rng.integers(1, 4, (features, count)) * (rng.random((features, count)) < 0.2)
    powers[np.arange(features), rng.integers(count, size=features)] += 1
    return powers, rng.normal(0, 2, features).round(2) * (rng.random(features) < 0.5)


sensors = Exercise(
    spare_sensors,
    lambda: [
        (np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [2, 1, 0]]), np.array([2.0, 0, 0, -0.5])),
        (np.array([[1, 0], [0, 1], [1, 1]]), np.zeros(3)),
        (np.array([[1, 0], [2, 0], [0, 1]]), np.array([1.0, -1.0, 0.0001])),
        (np.array([[1, 1, 0], [1, 0, 1]]), np.array([2.0, -2.0])),  # These weights cancel.
    ],
    hints=[
        "A feature whose weight is zero needs no sensors at all. Which rows of `powers` are left?",
        "`powers[w != 0]` keeps the rows in use. A sensor is needed if any of them has a power "
        "above zero in its column.",
        "`kept.any(axis=0)` is True for each needed sensor. You want the positions of the others.",
    ],
    takeaway="One surviving product keeps all its sensors in use. To drop whole inputs, "
    "there is a variant called the group lasso.",
    essence=_in_order,
    random_case=_random_sparse_model,
)


@sensors.mistake("Those are the dropped *features*. The factory wants positions of sensors.")
def _dropped_features(powers: Indices, w: Vector) -> Indices:
    return np.flatnonzero(w == 0)


@sensors.mistake("Those are the sensors that the model needs. Return the others.")
def _needed(powers: Indices, w: Vector) -> Indices:
    return np.flatnonzero(powers[w != 0].any(axis=0))


@sensors.mistake(
    "Each of those sensors is in a dropped feature, but it may be in a kept one too. A sensor "
    "can go only if no kept feature uses it."
)
def _in_a_dropped_feature(powers: Indices, w: Vector) -> Indices:
    return np.flatnonzero(powers[w == 0].any(axis=0))


@sensors.mistake("A feature with a negative weight is in use too. Test for `!= 0`.")
def _only_positive(powers: Indices, w: Vector) -> Indices:
    return spare_sensors(powers, np.maximum(w, 0))


@sensors.mistake(
    "You added up the weights, and two of opposite signs can cancel while both features are in "
    "use. Ask only whether each weight is zero."
)
def _weights_added(powers: Indices, w: Vector) -> Indices:
    return np.flatnonzero(w @ powers == 0)


quiz = Quiz(
    Question(
        "Three uncorrelated, standardised features have least-squares weights 5, −2 and 0.5. "
        "The lasso's threshold is 1. What are its weights?",
        right=("4, −1 and 0", "Every weight moves 1 towards zero, and stops if it gets there."),
        wrong=[
            (
                "5, −2 and 0",
                "The lasso does not touch only the weak features. The survivors shrink too.",
            ),
            ("4, −3 and −0.5", "The threshold comes off each weight's size, and stops at zero."),
            ("2.5, −1 and 0.25", "Keeping the same share of each weight is what ridge would do."),
        ],
    ),
    Question(
        "The lasso gives a feature a weight of exactly zero. What can you conclude?",
        right=(
            "It added too little to the others, at this λ.",
            "That is all. With other rows, other companions or another λ, it might be kept.",
        ),
        wrong=[
            (
                "It is a poor predictor on its own.",
                "It may predict very well alone, and be dropped because a correlated feature "
                "is doing its job.",
            ),
            (
                "It will stay at zero if you go on raising λ further.",
                "Often, but not always. As the other weights shrink, they can leave it something "
                "to explain, and it comes back.",
            ),
        ],
    ),
    Question(
        "You have 100 rows and 80 features, and expect nearly all of them to matter a little. "
        "Which is the best first guess?",
        right=("Ridge", "It suits many small effects. Still check the guess on validation rows."),
        wrong=[
            (
                "The lasso",
                "It does best when a few features carry most of the signal. Here each one that "
                "it drops takes some signal with it.",
            ),
            (
                "Least squares",
                "With almost as many weights as rows, its variance will be very large.",
            ),
        ],
    ),
    Question(
        "What does the name L1 refer to?",
        right=(
            "The sum of the weights' absolute values.",
            "L1 and L2 name ways to measure the size of the weights. The lasso and ridge both "
            "add their penalty to the same SSE.",
        ),
        wrong=[
            (
                "The lasso's whole loss.",
                "The loss is the SSE plus the penalty. L1 names only the second part.",
            ),
            (
                "The lasso's sum of absolute residuals.",
                "The lasso still squares its residuals. It takes the absolute values of weights.",
            ),
        ],
    ),
    Question(
        "In the budget picture, you raise λ. What happens to the diamond?",
        right=(
            "It gets smaller.",
            "A higher price for each unit of weight leads to the same fit as a smaller budget.",
        ),
        wrong=[
            (
                "It gets larger.",
                "A larger diamond allows larger weights, and that is a weaker penalty.",
            ),
            (
                "Its corners get sharper.",
                "The shape comes from the form of the penalty. λ changes only the size.",
            ),
        ],
    ),
)
