"""Problems on lesson 8: gradient descent."""

from functools import partial
from statistics import mean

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
    distinct,
    factor,
    listed,
    pick,
    show,
    signed,
    table,
    whole,
)

problem = partial(taught_in, "08-gradient-descent")


@problem("Step against the slope")
def one_step(rng: Generator) -> Question:
    x, beta, rate = sorted(distinct(rng, 1, 4, 2)), whole(rng, 2, 5), pick(rng, [0.01, 0.02, 0.05])
    e = [signed(rng, 1, 5) for _ in x]
    y = [beta * each + miss for each, miss in zip(x, e, strict=True)]
    products = [each * miss for each, miss in zip(x, e, strict=True)]
    slope = -2 * mean(products)
    require(min(y) > 0 and abs(slope) >= 4 and slope % 2 == 0)
    return numeric(
        rng,
        f"You are fitting *ŷ* = *βx* to two rows, by gradient descent on the MSE."
        f"{table({'*x*': x, '*y*': y})}Start at *β* = {beta}, with a learning rate of {rate}. What "
        "is *β* after one full-batch step?",
        (
            beta - rate * slope,
            f"The residuals are {listed(e)}. The derivative is −2 mean(*xe*) = −2 × "
            f"({added(products)}) / 2 = {show(slope)}. So *β* becomes {beta} − {rate} × "
            f"{factor(slope)} = {show(beta - rate * slope)}.",
        ),
        [
            (beta + rate * slope, "This steps uphill. Descent moves against the derivative."),
            (beta - rate * slope / 2, "The derivative has lost its factor of 2."),
            (beta - rate * slope * 2, "This is the SSE's derivative: a sum, and not a mean."),
            (beta + 2 * rate * mean(e), "The residuals were not multiplied by *x*."),
            (beta - slope, "The derivative was not multiplied by the learning rate."),
            (-rate * slope, "This is the step, which has still to be added to *β*."),
            (beta + 2 * rate * products[1], "This steps on the second row alone."),
        ],
    )


@problem("How large is too large?")
def limit_from_one_step(rng: Generator) -> Question:
    rate, multiplier = (
        pick(rng, [0.06, 0.12, 0.18, 0.24, 0.3]),
        pick(rng, [-0.5, -0.2, 0.2, 0.25, 0.6, 0.75]),
    )
    bottom, before = whole(rng, 1, 9), pick(rng, [4, 5, 8, 10, 20])
    after, curvature = round(multiplier * before, 6), (1 - multiplier) / rate
    limit = 2 / curvature
    require(after == int(after) and round(100 * limit, 6).is_integer())
    return numeric(
        rng,
        f"The MSE of a model with one coefficient is lowest at *β* = {bottom}. With a learning "
        f"rate of {rate}, one full-batch step goes from *β* = {bottom + before} to *β* = "
        f"{show(bottom + after)}. Above what learning rate would descent diverge?",
        (
            limit,
            f"The distance from the bottom went from {before} to {show(after)}, so 1 − *ηc* = "
            f"{show(multiplier)}, and the curvature is *c* = {show(1 - multiplier)} / {rate}. The "
            f"limit is 2/*c* = 2 × {rate} / {show(1 - multiplier)} = {show(limit)}.",
        ),
        [
            (
                limit / 2,
                "This is 1/*c*, which lands on the bottom. Overshooting can still converge.",
            ),
            (rate, "This rate brought *β* nearer to the bottom, so it is below the limit."),
            (2 * rate, "Twice the rate is the limit only if that rate lands on the bottom."),
            (2 * rate / abs(multiplier), "The multiplier is 1 − *ηc*, and this takes it for *ηc*."),
            (curvature / 2, "The limit is 2/*c*, and this is *c*/2."),
            (curvature, "This is the curvature. The limit is 2 divided by it."),
        ],
    )


@problem("Cheaper steps")
def count_the_steps(rng: Generator) -> Question:
    batch, full, epochs = pick(rng, [20, 40, 50, 200]), whole(rng, 6, 24), whole(rng, 3, 9)
    spare = batch // pick(rng, [2, 5])
    n = batch * full + spare
    return numeric(
        rng,
        f"Stochastic gradient descent runs for {epochs} epochs on {n} rows, in batches of "
        f"{batch}. Any shorter batch at the end of an epoch is used too. How many times is the "
        "intercept updated?",
        (
            (full + 1) * epochs,
            f"An epoch has {full} batches of {batch} and one of {spare}. Each batch gives one "
            f"step, which updates every coefficient. So there are {full + 1} × {epochs} = "
            f"{(full + 1) * epochs} updates.",
        ),
        [
            (full * epochs, "The short batch at the end of each epoch gets a step too."),
            (epochs, "One step for each epoch is full-batch descent."),
            (full + 1, "This is the count for one epoch."),
            (n * epochs, "One step for each row would need batches of a single row."),
            (batch * epochs, "This takes the size of a batch for the number of batches."),
            ((full + spare) * epochs, "The rows left at the end make one batch, not one each."),
        ],
    )


@problem("The sharpest bend sets the limit", judgement=True)
def read_a_loss_curve(rng: Generator) -> Question:
    story, case = pick(rng, STORIES), pick(rng, ["large", "small", "jitter", "done"])
    best, start = whole(rng, 2, 5), whole(rng, 5, 7) if case == "large" else whole(rng, 11, 14)
    # At each epoch, what is left of the loss above its minimum is multiplied by this.
    shrink = {"large": 1.04, "small": rng.uniform(0.96, 0.98)}.get(case, rng.uniform(0.4, 0.65))
    losses = [best + start * shrink**epoch for epoch in range(21)]
    if case == "jitter":
        losses[2:] = [loss + rng.uniform(0.2, 3) for loss in losses[2:]]
    full, small = "with a full batch", "in small batches"
    batches = {"jitter": small, "small": pick(rng, [small, full])}.get(case, full)
    working = {
        "large": "Below the limit on the rate, every full-batch step lowers the loss. This loss "
        "climbs, so each step overshoots by more than the last.",
        "small": f"The loss falls at every epoch, but is still far above {best}. The bowl has no "
        "other dip to be caught in, so descent is only slow.",
        "jitter": f"The loss comes near {best} quickly, and then wanders just above it. Each small "
        "batch pulls the fit towards its own rows.",
        "done": f"The loss has levelled off at {best}, the lowest that any line can score. The "
        "rest is not descent's to remove.",
    }[case]
    return judged(
        f"A line for the {story.target} of {story.rows} is fitted by gradient descent, {batches}. "
        f"The least-squares formula gives a training MSE of {best}. What does the picture show, "
        "and what would you do about it?",
        case,
        working,
        {
            "large": (
                "It is diverging: lower the rate and start again.",
                "Divergence is a loss that keeps growing. An occasional rise, or none, is not "
                "that.",
            ),
            "small": (
                "It has not arrived yet: raise the rate or run for longer.",
                "That would show as a loss that is still falling steadily at the last epoch.",
            ),
            "jitter": (
                "It is jittering near the bottom: lower the rate or enlarge the batches.",
                "Jitter goes both up and down, and comes from stepping on small batches.",
            ),
            "done": (
                "It has converged: stop here.",
                "Descent has finished only when the loss has settled at its minimum.",
            ),
        },
        chart(
            Axis("Epoch", range(0, 21, 5)),
            Axis("Training MSE", range(0, 25, 4)),
            {"Descent": list(enumerate(losses)), "Minimum": [(0, best), (20, best)]},
        ),
    )
