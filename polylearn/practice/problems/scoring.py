"""Problems on lesson 1: scoring a curve."""

from functools import partial
from math import sqrt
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
    listed,
    pick,
    show,
    shuffled,
    signed,
    squares,
    table,
    whole,
)

problem = partial(taught_in, "01-scoring")


@problem("A score for each row")
def score_a_line(rng: Generator) -> Question:
    a, b = whole(rng, 2, 6), whole(rng, 2, 4)
    x = sorted(distinct(rng, 1, 6, 4))
    e = [signed(rng, 1, 4) for _ in x]
    predicted = [a + b * each for each in x]
    y = [p + miss for p, miss in zip(predicted, e, strict=True)]
    sse = squares(e)
    require(min(e) < 0 < max(e))
    return numeric(
        rng,
        f"Someone proposes the line *ŷ* = {a} + {b}*x* for these four rows."
        f"{table({'*x*': x, '*y*': y})}What is its MSE?",
        (
            sse / 4,
            f"The predictions are {listed(predicted)}, so the residuals are {listed(e)}. SSE = "
            f"{added([miss**2 for miss in e])} = {sse}, and MSE = {sse} / 4 = {show(sse / 4)}.",
        ),
        [
            (sse, "This is the SSE. It has not been divided by the number of rows."),
            (sqrt(sse / 4), "This is the RMSE. The MSE takes no square root."),
            (mean(map(abs, e)), "This is the MAE: the residuals lost their signs, unsquared."),
            (mean(e) ** 2, "The residuals were averaged before squaring, so they cancelled."),
            (sse / 3, "The SSE was divided by 3, as for a sample's variance. MSE divides by *n*."),
            (squares(miss + a for miss in e) / 4, "The predictions left out the intercept."),
        ],
    )


@problem("Good compared with what?")
def r_squared(rng: Generator) -> Question:
    centre = whole(rng, 7, 15)
    spread = pick(rng, [(-3, -1, 1, 3), (-4, -2, 2, 4), (-4, -3, 3, 4), (-5, 0, 0, 5)])
    y = [centre + each for each in shuffled(rng, spread)]
    e = [signed(rng, 1, 4) for _ in y]
    predicted = [target - miss for target, miss in zip(y, e, strict=True)]
    sse, baseline = squares(e), squares(spread)
    r2 = 1 - sse / baseline
    require(100 * sse % baseline == 0 and r2 != 0)
    wrong = [
        (sse / baseline, "This is the share of the baseline's error that is left, not removed."),
        (1 - sse / squares(y), "This baseline predicts zero. It should predict the mean."),
        (1 - sse / 4 / baseline, "The model's MSE was divided by the baseline's SSE."),
        (1 - 4 * sse / baseline, "The model's SSE was divided by the baseline's MSE."),
        (1 - baseline / sse, "The fraction is upside down: the baseline's SSE goes below."),
        (-r2, "The sign is wrong. R² is negative just when the model does worse than the mean."),
    ]
    return numeric(
        rng,
        f"A model predicts four rows.{table({'Target': y, 'Prediction': predicted})}"
        "What is its R² on them?",
        (
            r2,
            f"The residuals are {listed(e)}, so SSE = {sse}. The mean target is {centre}, and "
            f"predicting that has SSE = {added([(each - centre) ** 2 for each in y])} = "
            f"{baseline}. R² = 1 − {sse} / {baseline} = {show(r2)}.",
        ),
        wrong,
    )


@problem("The price of squaring")
def drop_a_typing_error(rng: Generator) -> Question:
    story = pick(rng, STORIES)
    n, before, miss = pick(rng, [5, 6, 11]), whole(rng, 12, 40), signed(rng, 7, 15)
    rest = n * before - miss**2
    after = rest / (n - 1)
    require(miss**2 > 3 * before and before > miss**2 / (n - 1))
    return numeric(
        rng,
        f"A curve has an MSE of {show(before)} on {n} {story.rows}. One of them has a residual of "
        f"{show(miss)}, which turns out to come from a typing error. You delete that row, and "
        "keep the same curve. What is its MSE on the others?",
        (
            after,
            f"The SSE was {n} × {show(before)} = {show(rest + miss**2)}. That row supplied "
            f"{factor(miss)}² = {miss**2}, which leaves {show(rest)}. MSE = {show(rest)} / "
            f"{n - 1} = {show(after)}.",
        ),
        [
            (rest / n, f"The SSE was still divided by {n}, though a row has gone."),
            ((n * before - abs(miss)) / (n - 1), "The residual came off the SSE unsquared."),
            (before, "A mean does change when you remove a value that is far above it."),
            (rest, "This is the new SSE. It has not been divided by the number of rows."),
            (miss**2 / n, "This is that row's share of the old MSE, and not what is left."),
            (before - miss**2 / (n - 1), "Work with the SSE: the old MSE had another divisor."),
        ],
    )


@problem("A score for each row", judgement=True)
def compare_two_reports(rng: Generator) -> Question:
    story = pick(rng, STORIES)
    first, second = shuffled(rng, ["Ada", "Bo", "Chen", "Dara", "Emeka", "Farah"])[:2]
    case = pick(rng, ["first", "second", "level", "unknown"])
    rmse, n = whole(rng, 3, 7), pick(rng, [10, 20, 30, 40])
    step = whole(rng, 2, 6)
    mse = rmse**2 + {"first": step, "second": -step, "level": 0, "unknown": 0}[case]
    if case == "unknown":
        claim = pick(
            rng,
            [
                f"an SSE of {n * (mse + step)}, and does not say on how many",
                f"an R² of {show(whole(rng, 55, 95) / 100)}, on {n} others",
            ],
        )
        working = (
            f"{first}'s MSE is {rmse}² = {rmse**2}. To find {second}'s, an SSE needs the number of "
            "rows, and an R² needs the baseline's error on those rows. We are not told."
        )
    else:
        claim = f"an SSE of {n * mse}, on {n} others"
        working = (
            f"Turn both into MSEs. {first}'s is {rmse}² = {rmse**2}, and {second}'s is "
            f"{n * mse} / {n} = {mse}."
        )
    return judged(
        f"Two people predict the {story.target} of {story.rows}, in {story.unit}. {first} reports "
        f"an RMSE of {rmse}, on {n + pick(rng, [15, 25, 35])} {story.rows}. {second} reports "
        f"{claim}. Can you tell whose squared error is lower on average, and if so, whose is it?",
        case,
        working,
        {
            "first": (
                f"{first}'s is lower.",
                "An RMSE looks small beside an SSE, and cannot be set against an R² at all.",
            ),
            "second": (
                f"{second}'s is lower.",
                "Fewer rows or a handsome score prove nothing until both scores are MSEs.",
            ),
            "level": (
                "They are the same.",
                "That needs two equal MSEs. The four scores rank alike only on the same rows.",
            ),
            "unknown": (
                "The reports do not say enough.",
                "Different scores and sizes are no obstacle here: both can be turned into MSEs.",
            ),
        },
    )
