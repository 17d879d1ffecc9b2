"""Exercises and quizzes for the lab on looking at data."""

import matplotlib.pyplot as plt
import numpy as np

import polylearn as pl
from polylearn._support.arrays import Vector
from polylearn.practice._engine.drawing import Drawing
from polylearn.practice._engine.exercise import Case
from polylearn.practice._engine.quiz import Question, Quiz


def _cars() -> tuple[Vector, Vector]:
    cars = pl.datasets.auto_mpg()
    return cars["weight"], cars.y


def _wave() -> tuple[Vector, Vector]:
    """Rows in no order, far from the lab's own, so that code which leans on those fails."""
    rng = np.random.default_rng(0)
    x = rng.permutation(np.linspace(-2, 1, 40))
    return x, x**3 - x + rng.normal(0, 0.3, 40)


def _targets_and_predictions() -> list[Case]:
    return [(y, pl.LeastSquares(degree=1).fit(x, y).predict(x)) for x, y in (_cars(), _wave())]


def scatter_plot(x: Vector, y: Vector, x_name: str, y_name: str) -> None:
    plt.scatter(x, y)
    plt.xlabel(x_name)
    plt.ylabel(y_name)
    plt.show()


scatter = Drawing(
    scatter_plot,
    lambda: [(*_cars(), "weight (lb)", "miles per gallon"), (*_wave(), "dose", "response")],
    hints=[
        "Three calls make the picture: one for the points, and one for each label.",
        "`x_name` already holds the text, so it needs no quotes: `plt.xlabel(x_name)`.",
    ],
    takeaway="Heavy cars go less far on a gallon, and the fall eases off, as with horsepower.",
)


@scatter.mistake(
    "Your axes are swapped. The input goes across and the target up, and `scatter` takes them in "
    "that order."
)
def _on_its_side(x: Vector, y: Vector, x_name: str, y_name: str) -> None:
    plt.scatter(y, x)


@scatter.mistake(
    "Sorting each column by itself has torn the rows apart, and would make any two columns seem "
    "to rise together. A scatter plot needs no sorting."
)
def _sorted_apart(x: Vector, y: Vector, x_name: str, y_name: str) -> None:
    plt.scatter(np.sort(x), np.sort(y))


def residual_histogram(y: Vector, predicted: Vector, bins: int) -> None:
    plt.hist(y - predicted, bins=bins)
    plt.xlabel("residual")
    plt.ylabel("number of rows")
    plt.show()


histogram = Drawing(
    residual_histogram,
    lambda: [(*case, bins) for case, bins in zip(_targets_and_predictions(), (25, 6), strict=True)],
    hints=[
        "A residual is the actual value less the prediction.",
        "`plt.hist` takes one array, and `bins=bins`. It does the counting for you.",
    ],
    takeaway=(
        "The tail on the right is the longer one: a few cars go much further on a gallon than "
        "their weight suggests."
    ),
)


@histogram.mistake("That is a histogram of the targets. Take the predictions from them first.")
def _of_the_targets(y: Vector, predicted: Vector, bins: int) -> None:
    plt.hist(y, bins=bins)


@histogram.mistake("Your picture is a mirror image. A residual is `y - predicted`, in that order.")
def _mirrored(y: Vector, predicted: Vector, bins: int) -> None:
    plt.hist(predicted - y, bins=bins)


@histogram.mistake("You have dropped the signs, which say on which side of the curve a row lies.")
def _without_signs(y: Vector, predicted: Vector, bins: int) -> None:
    plt.hist(np.abs(y - predicted), bins=bins)


@histogram.mistake("Those are the squares. Count the residuals themselves, `y - predicted`.")
def _squared(y: Vector, predicted: Vector, bins: int) -> None:
    plt.hist((y - predicted) ** 2, bins=bins)


@histogram.mistake("Those are pyplot's ten bins. Pass on the number that you were given.")
def _ten_bins(y: Vector, predicted: Vector, bins: int) -> None:
    plt.hist(y - predicted)


def draw_fit(x: Vector, y: Vector, degree: int) -> None:
    model = pl.LeastSquares(degree=degree).fit(x, y)
    grid = np.linspace(x.min(), x.max(), 200)
    plt.scatter(x, y, alpha=0.4)
    plt.plot(grid, model.predict(grid), color="purple")
    plt.xlabel("x")
    plt.ylabel("y")
    plt.show()


curve = Drawing(
    draw_fit,
    lambda: [(*_cars(), 2), (*_wave(), 3)],
    hints=[
        "Every corner of the scribble lies on the right curve. Only their order is wrong.",
        "A model can predict at any x, and not only at the rows'. Make x values that are in order.",
        "Use `grid = np.linspace(x.min(), x.max(), 200)`, both across and in `model.predict`.",
    ],
    takeaway="A curve belongs to the model, not to the rows, so it gets x values of its own.",
)


def _over_the_rows(x: Vector, y: Vector, degree: int, across: Vector, at: Vector) -> None:
    plt.scatter(x, y)
    plt.plot(across, pl.LeastSquares(degree=degree).fit(x, y).predict(at))


@curve.starter
def _in_the_rows_order(x: Vector, y: Vector, degree: int) -> None:
    _over_the_rows(x, y, degree, across=x, at=x)


@curve.mistake(
    "Your x values are in order now, but the predictions are still in the rows' order, so each "
    "is drawn at another row's x. Predict at the same values that you draw across."
)
def _only_x_sorted(x: Vector, y: Vector, degree: int) -> None:
    _over_the_rows(x, y, degree, across=np.sort(x), at=x)


@curve.mistake(
    "The predictions are right, but they are separate points. Join them into a curve with `plot`, "
    "through x values that are in order."
)
def _not_joined(x: Vector, y: Vector, degree: int) -> None:
    plt.scatter(x, y)
    plt.scatter(x, pl.LeastSquares(degree=degree).fit(x, y).predict(x))


def residual_plot(y: Vector, predicted: Vector) -> None:
    plt.scatter(predicted, y - predicted)
    plt.axhline(0, color="gray")
    plt.xlabel("predicted")
    plt.ylabel("residual")
    plt.show()


residuals = Drawing(
    residual_plot,
    _targets_and_predictions,
    hints=[
        "Each row is one point. Its prediction goes across, and its residual goes up.",
        "`plt.axhline(0)` draws a horizontal line right across the picture, at height 0.",
    ],
    takeaway=(
        "That is the line through the cars' weights. It has a bend, and it fans out to the right."
    ),
)


@residuals.mistake(
    "You drew the residuals against y. A row with a lucky high y has a high residual too, so that "
    "picture slopes upward even when the model is right. Put the predictions across."
)
def _against_y(y: Vector, predicted: Vector) -> None:
    plt.scatter(y, y - predicted)


@residuals.mistake(
    "Your picture is upside down. A residual is `y - predicted`, so that a row above the curve is "
    "above zero."
)
def _upside_down(y: Vector, predicted: Vector) -> None:
    plt.scatter(predicted, predicted - y)


@residuals.mistake("Those heights are the targets. Take the predictions from them first.")
def _targets_up(y: Vector, predicted: Vector) -> None:
    plt.scatter(predicted, y)


def growth_plot(hours: Vector, count: Vector) -> None:
    plt.scatter(hours, count)
    plt.yscale("log")
    plt.xlabel("hours")
    plt.ylabel("count")
    plt.show()


def _colonies() -> list[Case]:
    hours, rng = np.arange(1.0, 25), np.random.default_rng(0)
    return [
        (hours, (50 * 1.5 ** np.minimum(hours, 19) * rng.lognormal(0, 0.15, 24)).round()),
        (hours[:6], 3 * 2 ** hours[:6]),
    ]


growth = Drawing(
    growth_plot,
    _colonies,
    hints=[
        "From one row to the next, which column is added to, and which is multiplied?",
        "A log scale turns equal multiples into equal steps. Only one of the axes needs that.",
    ],
    takeaway=(
        "Steady growth is a straight line here, so you can see that it stopped at about hour 19. "
        "And the early hours, flat on an ordinary axis, were growing just as fast as the rest."
    ),
)


@growth.mistake(
    "The hours go up by equal steps already, and a log scale has bent them. It is the count that "
    "multiplies, so that is the only axis to change."
)
def _both_logged(hours: Vector, count: Vector) -> None:
    plt.scatter(hours, count)
    plt.xscale("log")
    plt.yscale("log")


@growth.mistake(
    "That is straight, but the axis now shows logarithms, and nobody can read a count from it. "
    "Draw the counts themselves, and change the scale of the axis."
)
def _logarithms_drawn(hours: Vector, count: Vector) -> None:
    plt.scatter(hours, np.log(count))


@growth.mistake("On an ordinary axis, the early counts all look like zero. Change one scale.")
def _ordinary_axes(hours: Vector, count: Vector) -> None:
    plt.scatter(hours, count)


def check_line(x: Vector, y: Vector) -> None:
    model = pl.LeastSquares(degree=1).fit(x, y)
    predicted = model.predict(x)
    grid = np.linspace(x.min(), x.max(), 200)

    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.5), layout="constrained")
    left.scatter(x, y)
    left.plot(grid, model.predict(grid), color="purple")
    left.set(xlabel="x", ylabel="y")
    right.scatter(predicted, y - predicted)
    right.axhline(0, color="gray")
    right.set(xlabel="predicted", ylabel="residual")
    plt.show()


both = Drawing(
    check_line,
    lambda: [_cars(), _wave()],
    hints=[
        "Fit first. Then `fig, (left, right) = plt.subplots(1, 2)` gives you the two panels.",
        "Draw with `left.scatter`, `left.plot`, `right.scatter` and `right.axhline`.",
        'Label each panel in one call: `right.set(xlabel="predicted", ylabel="residual")`.',
    ],
    takeaway="Keep this function. It is the first thing to call on any two columns that you meet.",
)


def _two_panels(x: Vector, y: Vector, across: Vector) -> None:
    predicted = pl.LeastSquares(degree=1).fit(x, y).predict(x)
    _, (left, right) = plt.subplots(1, 2)
    left.scatter(x, y)
    right.scatter(across, y - predicted)


@both.mistake(
    "On the right you drew the residuals against x. With one input that tells the same story, but "
    "the predictions serve for any number of inputs, so put those across."
)
def _against_x(x: Vector, y: Vector) -> None:
    _two_panels(x, y, across=x)


@both.mistake(
    "On the right you drew the residuals against y, which slopes upward even when the model is "
    "right. Put the predictions across."
)
def _right_against_y(x: Vector, y: Vector) -> None:
    _two_panels(x, y, across=y)


def mystery(name: str) -> tuple[Vector, Vector]:
    """The x and y of table "A", "B", "C" or "D". A steep line hides what ails three of them."""
    rng = np.random.default_rng(3)
    x = rng.uniform(0, 10, 120)
    noise = dict(zip("ABCD", rng.normal(0, 1, (4, 120)), strict=True))
    noise["A"] *= 0.1 + 0.3 * x
    noise["C"][7] = -8
    noise["D"] -= 0.2 * (x - 5) ** 2
    if name not in noise:
        raise ValueError(f'There is no table {name!r}. Ask for "A", "B", "C" or "D".')
    return x, 20 + 12 * x + noise[name]


_SIGNS = {
    "A bend": "the middle of the cloud rises and then falls, or falls and then rises",
    "A fan": "the cloud stays centred on zero, but is much taller at one end than at the other",
    "An outlier": "one point stands far from a cloud that is otherwise even",
    "No pattern": "the cloud is centred on zero and about equally tall all the way along",
}


def _diagnosis(table: str, ailment: str, advice: str) -> Question:
    wrong = [
        (name, f"That is when {sign}. Does your picture of table {table} do that?")
        for name, sign in _SIGNS.items()
        if name != ailment
    ]
    right = ailment, f"Here {_SIGNS[ailment]}. {advice}"
    return Question(f"What do the residuals of table {table} show?", right, wrong)


diagnoses = Quiz(
    _diagnosis("A", "A fan", "The line is right on average, and less sure on the right."),
    _diagnosis("B", "No pattern", "A few points always lie furthest out. That is only noise."),
    _diagnosis("C", "An outlier", "Find that row, and ask how it was measured."),
    _diagnosis("D", "A bend", "A quadratic would take it out."),
)

quiz = Quiz(
    Question(
        "Lines fitted to two tables have the same intercept, slope and R². What follows?",
        right=(
            "Little, until you have drawn them.",
            "Anscombe's four tables agree on all three, and a line suits just one of them.",
        ),
        wrong=[
            (
                "A line suits the two equally well.",
                "R² gives the size of the misses, and not their pattern. One table may bend.",
            ),
            (
                "Their scatter plots look much alike.",
                "Three numbers cannot hold a shape. One far row can set all three by itself.",
            ),
            (
                "Neither of them has an outlier.",
                "Two of Anscombe's tables have one, and their numbers match the other two's.",
            ),
        ],
    ),
    Question(
        "A friend draws residuals against the actual y, and they slope upward. What does it show?",
        right=(
            "That y contains the residual.",
            "Each y is its prediction plus its residual, so a high residual comes with a high y. "
            "Even the true function gives that slope.",
        ),
        wrong=[
            (
                "That the fitted slope is too small.",
                "That would show against x. Least squares leaves no slope there to be found.",
            ),
            (
                "That the model needs a higher degree.",
                "A missing power shows as a bend against the predictions. This slope is there "
                "for the right degree too.",
            ),
            (
                "That the noise grows with y.",
                "Growing noise makes a fan, which widens on both sides of zero.",
            ),
        ],
    ),
    Question(
        "One row lies far from the rest in your residual plot. What do you do first?",
        right=(
            "Look up that row, and how it was recorded.",
            "It may be a typing slip, or the most interesting case that you have. The picture "
            "cannot say which.",
        ),
        wrong=[
            (
                "Delete the row, and fit again.",
                "Deleting the worst row improves any score. If such rows really occur, your "
                "model will meet them again, and the score will have hidden that.",
            ),
            (
                "Raise the degree until the curve reaches it.",
                "A curve that swerves to meet one row predicts worse for its neighbours.",
            ),
        ],
    ),
    Question(
        "On a log scale, 10 and 1,000 are 4 cm apart. Which number lies halfway between them?",
        right=("100", "Each 2 cm multiplies by ten: from 10 to 100, and from 100 to 1,000."),
        wrong=[
            ("505", "That is halfway on an ordinary axis, where equal steps add equal amounts."),
            ("500", "Half of 1,000 is just one halving below it, which is about 0.6 cm here."),
            ("200", "From 10 that multiplies by twenty, and from there to 1,000 by just five."),
        ],
    ),
)
