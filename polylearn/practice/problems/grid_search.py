"""Problems on lesson 9: grid search."""

from collections.abc import Sequence
from functools import partial

from numpy.random import Generator

from polylearn.practice._engine.quiz import Question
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

problem = partial(taught_in, "09-grid-search")


@problem("Too close to call")
def one_standard_error(rng: Generator) -> Question:
    best, se = whole(rng, 20, 60), whole(rng, 5, 7)
    ties = sorted(distinct(rng, 1, se - 1, whole(rng, 1, 2)))
    left = [2 * se + whole(rng, 1, 5), whole(rng, 1, se - 1)][whole(rng, 0, 1) :]
    above = [*left, 0, *ties, se + 1, 2 * se - 1, 3 * se + whole(rng, 1, 6)]
    winner, right = len(left), len(left) + len(ties)
    errors = [se + whole(rng, -2, 2) for _ in above]
    errors[winner], errors[right + 1] = se, se + 2
    start = whole(rng, 0, 4)
    lams = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 3000][start : start + len(above)]
    rows: Table = {"*λ*": lams, "MSE": [best + each for each in above], "SE": errors}
    return numeric(
        rng,
        "Ridge is cross-validated on a grid. Each score has its standard error below it."
        f"{table(rows)}Which *λ* does the one-standard-error rule choose?",
        (
            lams[right],
            f"The best score is {best}, and its standard error is {se}, so the limit is "
            f"{best + se}. The simplest model within it has the largest *λ*, which is "
            f"{lams[right]}.",
        ),
        [
            (lams[winner], "This is the winner. The rule takes the simplest of its near ties."),
            (lams[winner - 1], "This is the smallest *λ* in the limit. A larger one is simpler."),
            (lams[0], "The smallest *λ* gives the least restrained model, and not the simplest."),
            (
                lams[right + 1],
                "This uses the candidate's own standard error, and not the winner's.",
            ),
            (lams[right + 2], "This allows two standard errors, and the rule allows one."),
            (lams[-1], "This is the simplest of all, but its score is far over the limit."),
        ],
    )


@problem("The winner's score is too good")
def count_the_fits(rng: Generator) -> Question:
    degrees, lams = whole(rng, 2, 4), whole(rng, 5, 8)
    outer, inner = shuffled(rng, [3, 4, 5, 10])[:2]
    search = degrees * lams * inner
    return numeric(
        rng,
        f"A grid has {degrees} degrees and {lams} values of *λ*. You score the whole search by "
        f"nested cross-validation, with {outer} outer folds and {inner} inner folds, and no "
        "shortcuts. How many fits does it take to get that score, refits included?",
        (
            outer * (search + 1),
            f"One search fits {degrees} × {lams} candidates on {inner} folds, which is {search} "
            f"fits, and refits its winner once. Each outer fold has a search of its own: {outer} "
            f"× {search + 1} = {outer * (search + 1)}.",
        ),
        [
            (outer * search, "Each search must also refit its winner, to predict the outer fold."),
            (search + outer, "This searches once, so the outer folds would have helped to choose."),
            (
                outer * ((degrees + lams) * inner + 1),
                "A grid tries every pair: multiply its sides.",
            ),
            (outer * (search + degrees * lams), "Only each search's winner is refitted."),
            (outer * (search + inner), "The winner is refitted once, and not on each inner fold."),
            (
                outer * (search + 1) + search + 1,
                "The last search, on all the rows, gives the model. The score does not need it.",
            ),
        ],
    )


@problem("Multiply, don't add")
def logarithmic_grid(rng: Generator) -> Question:
    low, ratio, count = pick(rng, [0.1, 0.2, 0.5, 5, 10]), whole(rng, 2, 5), whole(rng, 4, 5)
    high, place = low * ratio ** (count - 1), whole(rng, 1, 2)
    grid = [low * ratio**j for j in range(count)]
    return numeric(
        rng,
        f"A logarithmic grid has {count} values of *λ*. The first is {low}, and the last is "
        f"{show(high)}. What is the {['second', 'third'][place - 1]}?",
        (
            grid[place],
            f"The last is {show(high / low)} times the first, after {count - 1} multiplications. "
            f"So the ratio is {ratio}, and the grid is {'; '.join(map(show, grid))}.",
        ),
        [
            (low + place * (high - low) / (count - 1), "This takes equal steps, not equal ratios."),
            (
                grid[place + 1],
                "This multiplies once too often: the first value takes no multiplication.",
            ),
            (
                low * (high / low) ** (place / count),
                f"{count} values have {count - 1} steps between.",
            ),
            (ratio**place, "The ratio's power has still to be multiplied by the first value."),
            (low + place * ratio, "The ratio was added, and it should be multiplied."),
            (low * 10**place, "The ratio need not be 10. The two ends decide it."),
            (low / ratio**place, "This divides by the ratio, but the grid rises."),
        ],
    )


@problem("A winner on the edge", judgement=True)
def what_to_search_next(rng: Generator) -> Question:
    story, case = pick(rng, STORIES), pick(rng, ["up", "down", "finer", "stop"])
    best, start = whole(rng, 20, 60), whole(rng, -3, -1)
    lams = [10.0**power for power in range(start, start + 5)]
    steps = [whole(rng, 6, 11) for _ in range(4)]
    rising = [sum(steps[:k]) for k in range(5)]
    # In a valley with equal sides, the winner would already look like the bottom.
    middle, sides = whole(rng, 1, 3), shuffled(rng, [1.5, 4])
    shapes: dict[str, Sequence[float]] = {
        "up": rising[::-1],
        "down": rising,
        "finer": [round(sides[k > middle] * rising[abs(k - middle)]) for k in range(5)],
        "stop": [0, 0.01, 0.1, *rising[1:3]],
    }
    working = {
        "up": "The winner is the largest *λ*, and the scores are still falling by several standard "
        "errors at each step. Something better may lie beyond it.",
        "down": "The winner is the smallest *λ*, and the scores are still falling by several "
        "standard errors at each step towards it. Something better may lie beyond it.",
        "finer": "The winner has neighbours on both sides, but each is worse by many standard "
        "errors, and one by far more than the other. The bottom may well lie between them.",
        "stop": "The winner is on the edge, but the scores have levelled off: *λ* is already as "
        "good as zero, and nothing is hiding there.",
    }[case]
    rows: Table = {
        "*λ*": [show(lam, 3) for lam in lams],
        "MSE": [best + each for each in shapes[case]],
    }
    return judged(
        f"You cross-validate ridge for the {story.target} of {story.rows}. The test rows are still "
        f"sealed, and each score has a standard error of about 2.{table(rows)}"
        "What would you do next?",
        case,
        working,
        {
            "up": (
                "Extend the grid to larger values.",
                "That helps when the scores are still falling at the largest *λ*. Here they rise.",
            ),
            "down": (
                "Extend the grid to smaller values.",
                "That helps only when the scores are still falling steeply at the smallest *λ*.",
            ),
            "finer": (
                "Search more finely on both sides of the winner.",
                "That suits a winner inside the grid, with much worse scores on both sides.",
            ),
            "stop": (
                "Stop searching, refit the winner and test it.",
                "The scores change steeply beside the winner, so a better *λ* may not have been "
                "tried.",
            ),
        },
    )
