"""Problems on lesson 2: hypothesis spaces."""

from functools import partial

from numpy.random import Generator

from polylearn.practice._engine.quiz import Question
from polylearn.practice.problems.problem import (
    judged,
    numeric,
    require,
    taught_in,
)
from polylearn.practice.problems.wording import (
    STORIES,
    distinct,
    pick,
    show,
    shuffled,
    signed,
    squares,
    table,
    whole,
)

problem = partial(taught_in, "02-hypothesis-spaces")


@problem("How to recognise the bottom")
def best_slope(rng: Generator) -> Question:
    x = pick(rng, [(0, 1, 3), (0, 2, 3), (1, 2, 4), (1, 3, 4)])
    a, b, size = whole(rng, 1, 50), signed(rng, 2, 14), signed(rng, 1, 2)
    # These residuals pass both checks, so a + bx is the best line.
    e = [size * (x[2] - x[1]), size * (x[0] - x[2]), size * (x[1] - x[0])]
    y = [a + b * each + miss for each, miss in zip(x, e, strict=True)]
    require(0 <= min(y) < max(y) < 60 and len(set(y)) == 3)
    sx, sxx, sy = sum(x), squares(x), sum(y)
    sxy = sum(each * target for each, target in zip(x, y, strict=True))
    return numeric(
        rng,
        f"Fit the line *ŷ* = *β*₀ + *β*₁*x* to these rows by least squares."
        f"{table({'*x*': x, '*y*': y})}What is its slope?",
        (
            b,
            f"The residuals must add up to zero, so 3*β*₀ + {sx}*β*₁ = {sy}. So must the residuals "
            f"times *x*: {sx}*β*₀ + {sxx}*β*₁ = {sxy}. These give *β*₀ = {a} and *β*₁ = {show(b)}.",
        ),
        [
            ((y[2] - y[0]) / (x[2] - x[0]), "This joins the end points, and ignores the third."),
            ((y[1] - y[0]) / (x[1] - x[0]), "This joins the first two points. All three count."),
            ((y[2] - y[1]) / (x[2] - x[1]), "This joins the last two points. All three count."),
            (sxy / sxx, "This is the best line with no intercept: only the tilt was checked."),
            (a, "This is the intercept, the other unknown in the two equations."),
            (-b, "The sign was lost in taking one equation from the other."),
        ],
    )


@problem("How to recognise the bottom")
def smudged_residuals(rng: Generator) -> Question:
    x = sorted(distinct(rng, 0, 6, 4))
    first, second = signed(rng, 1, 5), signed(rng, 1, 5)
    total, tilt = first + second, x[0] * first + x[1] * second
    last = (x[2] * total - tilt) / (x[3] - x[2])
    third = -total - last
    require(last == int(last) and abs(last) < 12 and total)
    return numeric(
        rng,
        "A line with an intercept was fitted to four rows by least squares. Two of its residuals "
        f"have been lost.{table({'*x*': x, 'Residual': [first, second, '*a*', '*b*']})}What is "
        "*b*?",
        (
            last,
            f"The residuals add up to zero, so *a* + *b* = {show(-total)}. So do the residuals "
            f"times *x*: {x[2]}*a* + {x[3]}*b* = {show(-tilt)}. These give *a* = {show(third)} "
            f"and *b* = {show(last)}.",
        ),
        [
            (third, "This is *a*, the other unknown in the two equations."),
            (-last, "The known residuals kept their signs as they crossed the equals sign."),
            (-total, "This makes the residuals add up to zero only if *a* is 0."),
            (-total / 2, "Sharing equally passes the check on the height, but not on the tilt."),
            (
                last * (x[3] - x[2]),
                "The last step, a division by the coefficient of *b*, is missing.",
            ),
            (-tilt / x[3], "This passes the check on the tilt only if *a* is 0."),
            (-tilt, "This is the right-hand side of the second equation, which is still unsolved."),
            (0, "The best line need not pass through any row, even the last."),
        ],
    )


@problem("More than one input")
def slope_with_an_interaction(rng: Generator) -> Question:
    thing = pick(rng, ["carpet", "awning", "banner", "tarpaulin"])
    b0, b1, b2, b3 = 10 * whole(rng, 1, 4), *distinct(rng, 2, 9, 3)
    width, length, extra = whole(rng, 2, 4), whole(rng, 3, 6), whole(rng, 2, 3)
    slope = b1 + b3 * width
    return numeric(
        rng,
        f"A model of the price of a made-to-measure {thing} is\n\n*ŷ* = {b0} + {b1} × length + "
        f"{b2} × width + {b3} × length × width.\n\nA customer wants one {width} metres wide. How "
        f"much does the prediction rise if its length goes from {length} to {length + extra} "
        "metres?",
        (
            slope * extra,
            f"At this width, each metre of length adds {b1} + {b3} × {width} = {slope}. "
            f"So {extra} metres add {slope * extra}.",
        ),
        [
            (b1 * extra, "This ignores the interaction, which also grows with the length."),
            (b3 * width * extra, "This is the interaction's part alone, without length's own."),
            (slope, "This is the rise for one metre only."),
            ((b1 + b3) * extra, "The interaction's coefficient was not multiplied by the width."),
            (slope * extra + b2 * width, "Width's own term is in both predictions, and cancels."),
            (slope * (length + extra), "This is the rise from a length of zero."),
            (b0 + b2 * width + slope * (length + extra), "This is the new price, not the rise."),
        ],
    )


@problem("Spaces inside spaces", judgement=True)
def which_space_fits_better(rng: Generator) -> Question:
    story, k = pick(rng, STORIES), whole(rng, 2, 9)
    nested = [
        (["*x*"], ["*x*", "*x*²"]),
        (["*x*", "*u*"], ["*x*", "*u*", "*xu*"]),
        ([f"*x* + {k}*u*"], ["*x*", "*u*"]),
        ([f"(*x* − {k})²"], ["*x*", "*x*²"]),
    ]
    same = [
        (["*x*", "*u*"], ["*x* + *u*", "*x* − *u*"]),
        (["*x*", "*x*²"], ["*x*", f"(*x* − {k})²"]),
        (["*x*", "*u*"], ["*x*", "*u*", f"*x* + {k}*u*"]),
        (["*x*"], [f"{k}*x* + 1"]),
    ]
    apart = [
        (["*u*"], ["*x*", "*x*²", "*x*³"]),
        (["*x*", "*u*"], ["*x*", "*x*²"]),
        (["*x*"], ["*x*²", "*x*³"]),
        (["*xu*"], ["*x*", "*u*"]),
    ]
    case = pick(rng, ["A", "B", "same", "apart"])
    pair = pick(rng, {"same": same, "apart": apart}.get(case, nested))
    a, b = {"A": pair[::-1], "B": pair}.get(case) or shuffled(rng, pair)
    features = {"Model": ["Features"], "A": [", ".join(a)], "B": [", ".join(b)]}
    smaller = "B" if case == "A" else "A"
    working = {
        "same": "Each model's features can be made by scaling and adding the other's and a "
        "constant. So the two spaces hold the same curves, and have the same best member.",
        "apart": "Each model has a feature that cannot be made by scaling and adding the other's. "
        "Neither space contains the other, so the rows decide.",
    }.get(
        case,
        f"Every feature of {smaller} can be made by scaling and adding {case}'s and a constant, "
        f"but not the reverse. So {case}'s space contains {smaller}'s best member, and others "
        "besides.",
    )
    return judged(
        f"Two models of {story.target} are fitted by least squares to the same "
        f"{whole(rng, 20, 60)} {story.rows}, from the inputs *x* and *u*. Each has an "
        f"intercept.{table(features)}Without "
        "seeing the rows, what can you say about their training SSEs?",
        case,
        working,
        {
            "A": (
                "A's may be lower than B's, but cannot be higher.",
                "That needs A's space to contain B's and more. Counting features does not show it.",
            ),
            "B": (
                "B's may be lower than A's, but cannot be higher.",
                "That needs B's space to contain A's and more. Counting features does not show it.",
            ),
            "same": (
                "They must be equal.",
                "That needs one space written in two ways. Here one has a curve the other lacks.",
            ),
            "apart": (
                "Either could be lower, depending on the rows.",
                "Features that look different can still be made from each other: multiply them "
                "out.",
            ),
        },
    )
