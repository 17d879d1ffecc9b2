"""Problems on lesson 3: underfitting and overfitting."""

from functools import partial

from numpy.random import Generator

from polylearn.practice._engine.quiz import Question
from polylearn.practice.problems.chart import Axis, chart
from polylearn.practice.problems.problem import (
    judged,
    numeric,
    require,
    taught_in,
)
from polylearn.practice.problems.wording import (
    STORIES,
    added,
    listed,
    pick,
    show,
    shuffled,
    signed,
    squares,
    whole,
)

problem = partial(taught_in, "03-underfitting-and-overfitting")


@problem("Two ways to be wrong")
def add_up_the_error(rng: Generator) -> Question:
    truth, bias, sigma = whole(rng, 12, 30), signed(rng, 2, 4), whole(rng, 2, 4)
    spread = pick(
        rng, [(-3, -1, 1, 3), (-2, -2, 2, 2), (-4, -2, 2, 4), (-3, 1, 1, 1), (-4, 0, 2, 2)]
    )
    refits = [truth + bias + each for each in shuffled(rng, spread)]
    variance = squares(spread) / 4
    total = sigma**2 + bias**2 + variance
    return numeric(
        rng,
        f"At one input, the true function is {truth} and the noise has a standard deviation of "
        f"{sigma}. Refitted to fresh samples, a model predicts each of these equally often: "
        f"{listed(refits)}. What is its average squared error on a new row at that input?",
        (
            total,
            f"The average fit is {truth + bias}, so the bias is {show(bias)}. The variance is "
            f"({added([(each - truth - bias) ** 2 for each in refits])}) / 4 = {show(variance)}. "
            f"Noise + bias² + variance = {sigma**2} + {bias**2} + {show(variance)} = "
            f"{show(total)}.",
        ),
        [
            (total - sigma**2, "This scores against the true function. New rows have noise too."),
            (total - variance, "This scores the average fit. You get one fit, so variance counts."),
            (total - bias**2 + abs(bias), "The bias was added without being squared."),
            (total - sigma**2 + sigma, "The noise adds its variance, not its standard deviation."),
            (
                total + bias**2,
                "The variance was measured from the truth, so the bias counts twice.",
            ),
            (total + 3 * variance, "The variance is a mean of squares, and this uses their sum."),
            (total + 2 * sigma * abs(bias), "The bias and the noise were added before squaring."),
        ],
    )


@problem("The error that we care about")
def read_the_error_curves(rng: Generator) -> Question:
    best, sigma, lowest = whole(rng, 2, 4), pick(rng, [2, 3]), pick(rng, [10, 12, 14, 16])
    left, right = pick(rng, [2, 4]), pick(rng, [2, 4])
    degrees = range(1, 7)
    validation = [lowest + (left * (best - d) if d < best else right * (d - best)) for d in degrees]
    at_best = pick(rng, [6, 8])
    training = [
        at_best + 2 * (best - d) if d < best else max(at_best + best - d, 2) for d in degrees
    ]
    require(max(validation) <= 20)
    curves = dict(zip(shuffled(rng, "PQ"), [training, validation], strict=True))
    on_training, held_out = curves
    story, floor = pick(rng, STORIES), sigma**2
    return numeric(
        rng,
        f"Polynomials for the {story.target} of {story.rows} were fitted by least squares. The "
        "curves are their training MSE and their MSE on a large validation set, but the labels "
        f"have been lost. The noise has a standard deviation of {sigma}. Choose the best degree. "
        "By how much does its error on new rows exceed the noise floor?",
        (
            lowest - floor,
            f"Training error cannot rise with the degree, so it is {on_training}. The validation "
            f"curve, {held_out}, is lowest at degree {best}, where it is {lowest}. The floor is "
            f"{sigma}² = {floor}, and {lowest} − {floor} = {lowest - floor}.",
        ),
        [
            (lowest - sigma, "The floor is the noise's variance, not its standard deviation."),
            (lowest, "This is the whole validation error, the floor included."),
            (
                validation[-1] - floor,
                "This is for degree 6, which only the training error favours.",
            ),
            (lowest - at_best, "This measures from the training error, which is not the floor."),
            (
                abs(at_best - floor),
                "This is how far that degree's training error is from the floor.",
            ),
            (0, "Even the best degree on offer has some bias or variance."),
        ],
        chart(
            Axis("Degree", degrees),
            Axis("MSE", range(0, 21, 2)),
            {name: list(zip(degrees, curves[name], strict=True)) for name in "PQ"},
        ),
    )


@problem("More data", judgement=True)
def read_a_learning_curve(rng: Generator) -> Question:
    story, case = pick(rng, STORIES), pick(rng, ["bias", "variance", "noise", "range"])
    floor, degree, top = whole(rng, 3, 6), whole(rng, 3, 5), 10 * whole(rng, 4, 8)
    level = floor + (whole(rng, 6, 8) if case == "bias" else 0)
    rows = range(20, 101, 10)
    training = [(n, level * (1 - (degree + 1) / n)) for n in rows]
    validation = [(n, level + 90 / n) for n in rows]
    if case == "variance":
        degree = whole(rng, 14, 17)
        training = [(n, floor * (0.7 - 11 / n)) for n in rows]
        validation = [(n, floor + 3 + 200 / n) for n in rows]
    used = (2 * top, 3 * top) if case == "range" else (15, top - 5)
    working = {
        "bias": f"The curves have met near {level}, far above the floor of {floor}. What is left "
        "is bias, which more rows will not cure.",
        "variance": f"Training error is below the floor of {floor}, while validation error is far "
        "above it and still falling. That is variance, which more rows reduce.",
        "noise": f"Both curves are near the floor of {floor}, and the model will be used within "
        "its rows' range. Only noise is left.",
        "range": "Both curves are near the floor, but they speak only for inputs from 10 to "
        f"{top}. From {used[0]} to {used[1]} the polynomial would be extrapolating.",
    }[case]
    return judged(
        f"A polynomial of degree {degree} predicts the {story.target} of {story.rows} from one "
        f"input, which runs from 10 to {top} in the 100 training rows. It will be used for inputs "
        f"from {used[0]} to {used[1]}. Repeated measurements put the noise floor at {floor}. Here "
        "is its learning curve. What would most improve its predictions?",
        case,
        working,
        {
            "bias": (
                "A larger space: it underfits.",
                "Underfitting would show as two curves that meet well above the floor.",
            ),
            "variance": (
                "More rows like these, or a smaller space: it overfits.",
                "Overfitting would show as a validation error still far above the training error.",
            ),
            "noise": (
                "New inputs or better measurements: only noise is left.",
                "That needs a validation error near the floor, on rows like those to be predicted.",
            ),
            "range": (
                "Rows from another range of the input: it extrapolates.",
                "The inputs to be predicted lie within the range of the training rows.",
            ),
        },
        chart(
            Axis("Training rows", range(20, 101, 20)),
            Axis("MSE", range(0, 21, 4)),
            {"Training": training, "Validation": validation},
        ),
    )
