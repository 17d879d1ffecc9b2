"""Problems on lesson 6: the lasso."""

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
    Table,
    added,
    distinct,
    listed,
    pick,
    show,
    shuffled,
    signed,
    squares,
    table,
    whole,
)

problem = partial(taught_in, "06-lasso")


@problem("Why exactly zero?")
def lasso_prediction(rng: Generator) -> Question:
    n, threshold, intercept = pick(rng, [10, 20, 25, 50]), whole(rng, 2, 4), 10 * whole(rng, 3, 6)
    lam = 2 * n * threshold
    b = shuffled(rng, [signed(rng, threshold + 1, 9), signed(rng, 1, threshold - 1)])
    z = [signed(rng, 1, 2), signed(rng, 1, 2)]

    def moved(step: float, stop: bool = True) -> list[float]:
        sizes = [max(abs(each) - step, 0) if stop else abs(each) - step for each in b]
        return [size if each > 0 else -size for size, each in zip(sizes, b, strict=True)]

    def predicted(w: list[float]) -> float:
        return intercept + w[0] * z[0] + w[1] * z[1]

    w = moved(threshold)
    rows: Table = {"Feature": ["1", "2"], "Least-squares weight": b, "*z* in a new row": z}
    return numeric(
        rng,
        f"Two standardised features are uncorrelated on {n} training rows, whose mean target is "
        f"{intercept}.{table(rows)}What does the lasso with *λ* = {lam} predict for the new row?",
        (
            predicted(w),
            f"The threshold is {lam} / (2 × {n}) = {threshold}. Each weight moves that far "
            f"towards zero, and stops if it gets there, which gives {show(w[0])} and "
            f"{show(w[1])}. So *ŷ* = {added([intercept, w[0] * z[0], w[1] * z[1]])} = "
            f"{show(predicted(w))}.",
        ),
        [
            (predicted(moved(threshold, stop=False)), "The smaller weight was taken past zero."),
            (
                predicted(moved(2 * threshold)),
                "The threshold is *λ*/(2*n*), and this uses *λ*/*n*.",
            ),
            (predicted(moved(0)), "These are the least-squares weights, with no penalty."),
            (
                predicted([each if abs(each) > threshold else 0 for each in b]),
                "The weak feature was dropped, but the lasso shrinks the strong one too.",
            ),
            (predicted([each - threshold for each in b]), "Weights move towards zero, not down."),
            (predicted(w) - threshold, "The intercept pays no penalty, so it does not shrink."),
        ],
    )


@problem("Watching features leave")
def read_a_path(rng: Generator) -> Question:
    step, at = pick(rng, [10, 20, 40]), whole(rng, 2, 3)
    b = [size * pick(rng, [-1, 1]) for size in distinct(rng, 1, 6, 4)]
    paths = {
        name: [(step * k, max(abs(start) - k, 0) * (1 if start > 0 else -1)) for k in range(7)]
        for name, start in zip("ABCD", b, strict=True)
    }
    lam, w = step * at, [path[at][1] for path in paths.values()]
    require(min(w) < 0 < max(w) and 0 in w)
    size = sum(map(abs, w))
    return numeric(
        rng,
        "Here is the coefficient path of a lasso on four standardised features. How large is the "
        f"penalty, the part of the loss that is added to the SSE, at *λ* = {lam}?",
        (
            lam * size,
            f"At *λ* = {lam} the weights of A to D are {listed(w)}. Their sizes add up to {size}, "
            f"so the penalty is {lam} × {size} = {lam * size}.",
        ),
        [
            (lam * abs(sum(w)), "Weights of opposite signs cancelled. The lasso adds their sizes."),
            (lam * squares(w), "This is ridge's penalty, which squares the weights."),
            (size, "This is the sum of the sizes, not yet multiplied by *λ*."),
            (lam * sum(map(abs, b)), "These weights were read at *λ* = 0."),
            (lam * (4 - w.count(0)), "This charges for each feature kept, whatever its weight."),
            (lam * size**2, "The sum of the sizes was squared. The lasso squares only residuals."),
        ],
        chart(Axis("λ", range(0, 6 * step + 1, step)), Axis("Weight", range(-6, 7)), paths),
    )


@problem("Why exactly zero?")
def price_of_a_shorter_model(rng: Generator) -> Question:
    n, kept = pick(rng, [10, 15, 20, 25]), whole(rng, 1, 2)
    sizes = sorted(distinct(rng, 1, 9, 4), reverse=True)
    b = shuffled(rng, [size * pick(rng, [-1, 1]) for size in sizes])
    require(min(b) < 0 < max(b))
    last = sizes[kept]
    return numeric(
        rng,
        f"Four standardised features are uncorrelated on {n} rows."
        f"{table({'Feature': 'ABCD', 'Least-squares weight': b})}You can afford to measure only "
        f"{['one', 'two'][kept - 1]} of them. What is the smallest *λ* at which the lasso drops "
        "all the rest?",
        (
            2 * n * last,
            f"The smallest in size go first, and the last that must go has size {last}. The "
            f"threshold *λ*/(2*n*) reaches that at *λ* = 2 × {n} × {last} = {2 * n * last}.",
        ),
        [
            (n * last, "The threshold is *λ*/(2*n*), and this uses *λ*/*n*."),
            (last, "This is the threshold that is needed, and not the *λ* that gives it."),
            (2 * n * sizes[kept + 1], "This leaves one feature too many."),
            (2 * n * sizes[kept - 1], "This also drops a feature that you can afford to keep."),
            (2 * n * sum(sizes[kept:]), "The sizes were added, but one threshold acts on each."),
            (2 * n * last**2, "The weight was squared, but the lasso charges for its size."),
        ],
    )


@problem("Can you trust the choice?", judgement=True)
def what_a_zero_shows(rng: Generator) -> Question:
    story, case = pick(rng, STORIES), pick(rng, ["copy", "weak", "luck", "empty"])
    names = shuffled(rng, "ABC")
    suspect, partner, _ = names

    def steady(size: int) -> list[float]:
        return [size + whole(rng, -4, 4) / 10 for _ in range(5)]

    size = signed(rng, 3, 6)
    own, partners, third = [0.0] * 5, steady(size), steady(signed(rng, 2, 5))
    if case == "copy":
        for sample in distinct(rng, 1, 4, whole(rng, 2, 3)):
            own[sample], partners[sample] = partners[sample], 0
    elif case == "luck":
        own = [0, *steady(signed(rng, 1, 1))[1:]]
    elif case == "empty":
        partners, third = own, own
    weights = dict(sorted(zip(names, [own, partners, third], strict=True)))
    working = {
        "copy": f"Each sample keeps just one of {suspect} and {partner}, with about the same "
        "weight. They behave as near copies, and luck decides which gets the credit.",
        "weak": f"{suspect} is dropped from all five samples, while the others are kept. That is "
        "about this model and this *λ*, and does not show that it is unrelated to the target.",
        "luck": f"{suspect} is kept in four samples of five, with the same sign, and no other "
        "weight makes up for its zero. The first sample is the odd one out.",
        "empty": "Every weight is zero in every sample. A *λ* this large drops useful and useless "
        "features alike.",
    }[case]
    return judged(
        f"The lasso was fitted with one *λ* to five samples of {story.rows}. These are its "
        f"weights.{table({'Sample': range(1, 6), **weights})}A colleague sees only sample 1, and "
        f"says that {suspect} has nothing to do with the {story.target}. What do all five show "
        f"about {suspect}?",
        case,
        working,
        {
            "copy": (
                "It takes turns with another feature, so one of the two is needed.",
                "Then another weight would be zero just when this one is not.",
            ),
            "weak": (
                "It adds little to the features that are kept.",
                "That needs it to be dropped again and again, while other features are kept.",
            ),
            "luck": (
                "It has a small job of its own, which sample 1 missed.",
                "Then the other samples would keep it, with no other feature giving way.",
            ),
            "empty": (
                "Nothing: the penalty is too heavy to tell.",
                "That would show as a model with no features, and this one keeps some.",
            ),
        },
    )
