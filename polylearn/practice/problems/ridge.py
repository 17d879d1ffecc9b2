"""Problems on lesson 5: ridge regression."""

from functools import partial
from statistics import mean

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
    added,
    distinct,
    factor,
    pick,
    show,
    shuffled,
    signed,
    table,
    whole,
)

problem = partial(taught_in, "05-ridge")


@problem("Finding the best weights")
def ridge_weight(rng: Generator) -> Question:
    z, lam = shuffled(rng, [-1, -1, 1, 1]), pick(rng, [1, 2, 6, 8, 12, 16])
    y = distinct(rng, 1, 20, 4)
    centre = mean(y)
    products = [each * (target - centre) for each, target in zip(z, y, strict=True)]
    total = sum(products)
    w = total / (4 + lam)
    require(centre == int(centre) and (4 * w).is_integer())
    return numeric(
        rng,
        f"Fit ridge with *λ* = {lam} to these rows. The feature *z* is already standardised."
        f"{table({'*z*': z, '*y*': y})}What is its weight?",
        (
            w,
            f"The mean target is {centre}, so Σ*z*(*y* − *ȳ*) = {added(products)} = {show(total)}. "
            f"Σ*z*² = 4, so *w* = {show(total)} / (4 + {lam}) = {show(w)}.",
        ),
        [
            (total / 4, "This is the least-squares weight, with no penalty."),
            (total / lam, "This divides by *λ* alone. Ridge adds *λ* to Σ*z*²."),
            (total / 4 / (1 + lam), "This adds *λ* to the mean of *z*², and not to its sum."),
            (total / (4 + 2 * lam), "This adds 2*λ*. That 2 belongs to the lasso's threshold."),
            (total, "This is Σ*z*(*y* − *ȳ*), which has still to be divided."),
            (-w, "The sign is wrong: the targets were taken from their mean, not the reverse."),
        ],
    )


@problem("What counts as a large coefficient?")
def predict_from_weights(rng: Generator) -> Question:
    story = pick(rng, STORIES)
    (sd, new_sd), z = shuffled(rng, [2, 4, 5, 10])[:2], pick(rng, [-2, -1.5, -1, 1, 1.5, 2])
    centre, w, intercept = whole(rng, 22, 30), signed(rng, 2, 6), 10 * whole(rng, 5, 9)
    x, new_centre = centre + z * sd, centre + signed(rng, 2, 6)
    summary = {"Training": [centre, sd], "New": [new_centre, new_sd]}
    return numeric(
        rng,
        f"Ridge was fitted to one standardised input. Its weight is {show(w)}, and the mean "
        f"training target is {intercept}. Some new {story.rows} arrive. Here is the input "
        f"in both sets of rows.{table({'Rows': ['Mean', 'Standard deviation'], **summary})}What "
        f"does the model predict for a new row whose input is {show(x)}?",
        (
            intercept + w * z,
            f"Standardise as in training: *z* = ({show(x)} − {centre}) / {sd} = {show(z)}. The "
            f"intercept is the mean target, so *ŷ* = {intercept} + {factor(w)} × {factor(z)} = "
            f"{show(intercept + w * z)}.",
        ),
        [
            (
                intercept + w * (x - new_centre) / new_sd,
                "This standardises by the new rows. The weight was learned on the training scale.",
            ),
            (intercept + w * x, "The weight multiplies the standardised input, not the raw one."),
            (intercept + w * z * sd, "The input was not divided by its standard deviation."),
            (intercept + w * x / sd, "The input's mean was not taken off."),
            (intercept - w * z, "The input was taken from its mean, and not the reverse."),
            (w * z, "The intercept is missing. It pays no penalty, but it is still there."),
        ],
    )


@problem("Features that tell the same story")
def weight_of_a_copy(rng: Generator) -> Question:
    n, b = pick(rng, [10, 20, 30]), signed(rng, 3, 15)
    lam = pick(rng, [5, 10, 20, 30, 40, 60])
    w, alone = n * b / (2 * n + lam), n * b / (n + lam)
    require(10 * n * b % (2 * n + lam) == 0)
    return numeric(
        rng,
        f"On {n} rows, a standardised feature has Σ*z*² = {n} and Σ*z*(*y* − *ȳ*) = {show(n * b)}. "
        f"By accident its column is pasted in twice, and ridge is fitted to both copies with "
        f"*λ* = {lam}. Write out (*Z*ᵀ*Z* + *λI*)*w* = *Z*ᵀ(*y* − *ȳ*). What weight does the first "
        "copy get?",
        (
            w,
            f"Every entry of *Z*ᵀ*Z* is {n}, so the first equation is {n + lam}*w*₁ + {n}*w*₂ = "
            f"{show(n * b)}. The copies share equally, so *w*₁ = {show(n * b)} / {2 * n + lam} = "
            f"{show(w)}.",
        ),
        [
            (alone, "This is the weight with no copy. The entries off the diagonal were ignored."),
            (
                alone / 2,
                "This halves the lone weight. Sharing is cheaper, so the pair shrinks less.",
            ),
            (b / 2, "This shares out the least-squares weight, with no penalty."),
            (2 * w, "This is the sum of the two weights."),
            (b, "This is the least-squares weight of one copy alone, with no penalty."),
            (0, "Ridge does not drop a copy: equal shares have the lowest sum of squares."),
            (b / (2 + lam), "This adds *λ* to the mean of *z*², and not to its sum."),
        ],
    )


@problem("Two rules of fair pricing", judgement=True)
def debug_a_ridge(rng: Generator) -> Question:
    case = pick(rng, ["scale", "intercept", "choice", "sound"])
    before, shift, features = whole(rng, 21, 59), pick(rng, [50, 100, 200]), whole(rng, 12, 40)
    rows = features + whole(rng, 5, 12)
    rescaled = before + (signed(rng, 3, 9) if case == "scale" else 0)
    shifted = before + shift - (round(shift * 10 / (rows + 10)) if case == "intercept" else 0)
    chosen = (
        "0 every time" if case == "choice" else f"from {pick(rng, [1, 3])} to {pick(rng, [10, 30])}"
    )
    working = {
        "scale": f"A change of units moved the prediction from {before} to {rescaled}. "
        "Standardised features would have been the same numbers in any units.",
        "intercept": f"With a free intercept, the prediction would have risen to {before} + "
        f"{shift} = {before + shift}. It was dragged towards zero.",
        "choice": f"With {features} features on so few noisy rows, some penalty should nearly "
        "always help on held-out rows. Training error is always lowest at *λ* = 0.",
        "sound": f"Units change nothing, the prediction rises by exactly {shift}, and the search "
        "finds a use for the penalty. Ridge is not meant to set weights to zero.",
    }[case]
    return judged(
        f"A friend has written their own ridge code, and tries it on a noisy table of {rows} "
        f"rows and {features} features. At *λ* = 10 "
        f"it predicts {before} for the first row, and no weight is zero. They make three "
        f"checks.\n\n- Refitted with one input divided by 1,000, it predicts {rescaled}.\n- "
        f"Refitted with {shift} added to every target, it predicts {shifted}.\n- On twenty such "
        f"tables, the *λ* that its search picks is {chosen}.\n\nWhat fault, if any, do the checks "
        "point to?",
        case,
        working,
        {
            "scale": (
                "The features are not standardised.",
                "Then a change of units would have moved the prediction, and it did not.",
            ),
            "intercept": (
                "The intercept is being penalised.",
                f"Then the prediction would have risen by less than {shift}, and it rose by just "
                "that.",
            ),
            "choice": (
                "The search scores the training rows.",
                "Then it would always pick the smallest *λ*. A choice that varies is normal.",
            ),
            "sound": (
                "None: this is how ridge behaves.",
                "Sound code ignores units, follows a shift in the target exactly, and finds a "
                "penalty useful here. One of those fails.",
            ),
        },
    )
