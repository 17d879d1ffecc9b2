"""Problems on lesson 10: the whole method."""

from functools import partial

from numpy.random import Generator

from polylearn.practice._engine.quiz import Question
from polylearn.practice.problems.chart import Axis, chart
from polylearn.practice.problems.problem import (
    judged,
    numeric,
    taught_in,
)
from polylearn.practice.problems.wording import (
    STORIES,
    Table,
    distinct,
    pick,
    show,
    shuffled,
    table,
    whole,
)

problem = partial(taught_in, "10-capstone")


@problem("Ask what will be new", judgement=True)
def what_to_seal(rng: Generator) -> Question:
    group, target, period = pick(
        rng,
        [
            ("shop", "sales", "week"),
            ("farm", "milk yield", "month"),
            ("school", "attendance", "week"),
            ("turbine", "power output", "day"),
            ("reservoir", "water level", "month"),
        ],
    )
    case = pick(rng, ["rows", "groups", "time", "both"])
    groups, periods = 10 * whole(rng, 4, 9), 10 * whole(rng, 6, 12)
    same = pick(rng, [f"these same {group}s", f"the {group}s in the table"])
    others = pick(rng, [f"{group}s that keep no records", f"{group}s outside the survey"])
    past = pick(
        rng, [f"during those {periods} {period}s", f"in the {period}s that the table covers"]
    )
    future = pick(rng, [f"over the next ten {period}s", f"in the {period}s to come"])
    job, working = {
        "rows": (
            f"fill in a few records, lost at random, of {same} {past}",
            f"Neither the {group} nor the {period} will be new: a lost record has known records "
            "all round it. Random rows rehearse just that.",
        ),
        "groups": (
            f"estimate, {past}, the {target} of {others}",
            f"The {group}s will be new, and the {period}s will not. So the test {group}s must have "
            "no rows in training.",
        ),
        "time": (
            f"estimate, {future}, the {target} of {same}",
            f"The {period}s will be new, and the {group}s will not. So train on the past, and test "
            "on what came after.",
        ),
        "both": (
            f"estimate, {future}, the {target} of {others}",
            f"Both the {group}s and the {period}s will be new, so the training rows should share "
            "neither with the test rows.",
        ),
    }[case]
    return judged(
        f"A survey recorded the {target} of {groups} {group}s, with a row for each {group} in "
        f"each of {periods} {period}s. Your model will be used to {job}. Which rows should you "
        "hold out to test it?",
        case,
        working,
        {
            "rows": (
                "Single rows, picked at random.",
                f"Each would have its own {group} and {period} in training, which the real job "
                "lacks.",
            ),
            "groups": (
                f"Every row of some {group}s.",
                f"That rehearses new {group}s in known {period}s, which is not this job.",
            ),
            "time": (
                f"Every row of the latest {period}s.",
                f"That rehearses the future of known {group}s, which is not this job.",
            ),
            "both": (
                f"The latest {period}s of some {group}s, training on the others' earlier "
                f"{period}s.",
                "The strictest test is not always the right one: it overstates this job's error.",
            ),
        },
    )


@problem("Look at the residuals", judgement=True)
def read_a_residual_plot(rng: Generator) -> Question:
    story, case = pick(rng, STORIES), pick(rng, ["bend", "fan", "outlier", "noise"])
    n, sign = 48, pick(rng, [-1, 1])
    places = [(i + rng.uniform(0.2, 0.8)) / n for i in range(n)]
    # Each run of six has the same spread, so that chance draws no pattern of its own.
    sixes = [shuffled(rng, [-1, -0.5, -0.15, 0.15, 0.5, 1]) for _ in range(n // 6)]
    noise = [each + rng.uniform(-0.2, 0.2) for six in sixes for each in six]
    e = [3 * each for each in noise]
    if case == "bend":
        e = [
            2.5 * z + sign * (9 * (2 * p - 1) ** 2 - 3) for p, z in zip(places, noise, strict=True)
        ]
    elif case == "fan":
        e = [(0.5 + 9 * p) * z for p, z in zip(places, noise, strict=True)]
    elif case == "outlier":
        e[whole(rng, 5, n - 6)] = sign * 11
    working = {
        "bend": f"The residuals are mostly {'positive' if sign > 0 else 'negative'} at both ends, "
        "and of the other sign in the middle. That is a habit, which a feature of the right shape "
        "can remove.",
        "fan": "The residuals average zero everywhere, but their spread grows from left to right. "
        "This is heteroscedasticity: there is no habit to correct, but one RMSE will not suit all.",
        "outlier": "One residual is three times the size of any other, and the rest show no "
        "pattern. Find out whether that row is an error before you decide what to do with it.",
        "noise": "The residuals lie evenly about zero, with the same spread all along. That is "
        "what noise looks like, and further changes would only chase it.",
    }[case]
    return judged(
        f"Here are the out-of-fold residuals of a model for the {story.target} of {story.rows}, "
        "against one of its inputs. What do they show, and what would you do?",
        case,
        working,
        {
            "bend": (
                "A bend: add a feature that can follow it.",
                "A bend moves the residuals' average away from zero, along a whole stretch.",
            ),
            "fan": (
                "A fan: say that the size of the misses depends on this input.",
                "A fan is a steady change in the spread, and not one far point or a moving "
                "average.",
            ),
            "outlier": (
                "An outlier: check that row against its source.",
                "Some residual is always the largest. An outlier stands far from all its "
                "neighbours.",
            ),
            "noise": (
                "No pattern: leave the model as it is.",
                "Averaging zero overall is not enough. Look at the level and spread of each "
                "stretch.",
            ),
        },
        chart(
            Axis(story.input.capitalize(), range(10, 61, 10)),
            Axis("Residual", range(-12, 13, 4)),
            {},
            [(10 + 50 * place, miss) for place, miss in zip(places, e, strict=True)],
        ),
    )


@problem("Refit, and test once")
def share_to_report(rng: Generator) -> Question:
    story, baseline = pick(rng, STORIES), pick(rng, [10, 20, 30, 40, 50])
    shares = sorted(distinct(rng, 2, 9, 3))
    training, chosen, test = (baseline * share // 10 for share in shares)
    left = test / baseline
    rows: Table = {
        "Score": ["RMSE"],
        "Winner, on its training rows": [training],
        "Winner, cross-validated in the search": [chosen],
        "Winner, on the test rows": [test],
        "Predicting the mean, on the test rows": [baseline],
    }
    return numeric(
        rng,
        f"A study of the {story.target} of {story.rows} ends with these figures.{table(rows)}On "
        "new rows, what percentage of the baseline's squared error can you claim that the model "
        "removes?",
        (
            100 * (1 - left**2),
            f"Only the test rows had no say in the model. There the MSEs are {test}² = {test**2} "
            f"and {baseline}² = {baseline**2}, and 1 − {test**2} / {baseline**2} = "
            f"{show(1 - left**2)}, or {show(100 * (1 - left**2))}%.",
        ),
        [
            (100 * (1 - left), "This compares RMSEs. Square them to get squared errors."),
            (100 * left**2, "This is the share that is left, and not the share removed."),
            (100 * (1 - left) ** 2, "The RMSEs were subtracted before they were squared."),
            (100 * (1 - (chosen / baseline) ** 2), "This score won the search, so it flatters."),
            (100 * (1 - (training / baseline) ** 2), "Training error does not speak for new rows."),
            (100 * left, "This is the ratio of the RMSEs, unsquared and not taken from 1."),
            (
                100 * (1 - test / baseline**2),
                "The model's RMSE was set against the baseline's MSE.",
            ),
        ],
    )
