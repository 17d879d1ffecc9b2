"""Problems on lesson 4: holdouts."""

from functools import partial
from statistics import mean

from numpy.random import Generator

from polylearn.practice._engine.quiz import Question
from polylearn.practice.problems.problem import (
    Step,
    find_the_flaw,
    numeric,
    require,
    taught_in,
)
from polylearn.practice.problems.wording import (
    STORIES,
    distinct,
    pick,
    show,
    signed,
    table,
    whole,
)

problem = partial(taught_in, "04-holdouts")


@problem("Test the winner, once")
def figure_to_publish(rng: Generator) -> Question:
    story, degrees = pick(rng, STORIES), sorted(distinct(rng, 1, 9, 4))
    training = sorted(distinct(rng, 10, 29, 4), reverse=True)
    validation = distinct(rng, 38, 52, 4)
    test = [score + signed(rng, 1, 8) for score in validation]
    winner = validation.index(min(validation))
    require(winner < 3 and test[winner] > min(test))
    scores = {"Degree": degrees, "Training MSE": training, "Validation MSE": validation}
    return numeric(
        rng,
        f"To predict the {story.target} of {story.rows}, a colleague fitted four polynomials to "
        "the training rows, and rashly scored them all on every "
        f"set.{table(scores | {'Test MSE': test})}Had they followed the holdout method, with no "
        "refit, which MSE would they have published?",
        (
            test[winner],
            f"The validation rows choose: degree {degrees[winner]} has the lowest score there, "
            f"{validation[winner]}. Its test MSE, {test[winner]}, is the one to publish.",
        ),
        [
            (min(test), "This lets the test rows choose, so it is no longer a test."),
            (validation[winner], "This score won the contest, so it tends to be too low."),
            (
                training[winner],
                "This is the right model, scored on the rows that it was fitted to.",
            ),
            (test[-1], "This tests the model that the training error chose."),
            (validation[-1], "This chooses by training error, and takes validation for the test."),
            (max(test), "The worst test score is not a cautious estimate: it is another model's."),
            (
                mean([validation[winner], test[winner]]),
                "Half of this average is a flattering score.",
            ),
        ],
    )


@problem("The winner's curse")
def size_of_the_curse(rng: Generator) -> Question:
    luck = 4 * whole(rng, 1, 3)
    error = 3 * luck + whole(rng, 2, 15)
    low, high = error - luck, error + luck
    average = (7 * low + high) / 8
    return numeric(
        rng,
        f"Three candidates each have a true error of {error}. On a small "
        f"validation set, each scores {low} or {high}, as if by the toss of its own coin. You keep "
        "the one with the lowest score. List the equally likely outcomes. What is the winner's "
        "validation score, on average?",
        (
            average,
            f"There are 8 outcomes, and the lowest score is {high} only in the one where "
            f"every candidate is unlucky. The average is (7 × {low} + {high}) / "
            f"8 = {show(average)}, though the winner's true error is still {error}.",
        ),
        [
            (error, "That holds for a candidate named in advance, not for the lowest of several."),
            (low, "This assumes that some candidate is always lucky. Sometimes none is."),
            (2 * error - average, "This is the average of the highest score, not the lowest."),
            (error - 3 * luck, "The candidates' luck does not add up: only one score is kept."),
            (error - average, "This is the winner's optimism, not its score."),
            (high, "This is the winner's score only when every candidate is unlucky."),
        ],
    )


@problem("Give the validation rows back", judgement=True)
def flaw_in_a_holdout(rng: Generator) -> Question:
    story, n, top = pick(rng, STORIES), 40 * whole(rng, 5, 15), whole(rng, 6, 12)
    score = show(whole(rng, 31, 89) / 10)
    return find_the_flaw(
        rng,
        f"We predicted the {story.target} of {n} {story.rows} from their {story.input}. The table "
        f"came sorted by {story.input}.",
        [
            Step(
                [
                    "We dealt its rows at random into training, validation and test sets.",
                    "After a shuffle, the first half became training rows, the next quarter "
                    "validation rows, and the rest test rows.",
                ],
                [
                    "We cut it, from the top down, into training, validation and test sets.",
                    "The first half became training rows, the next quarter validation rows, and "
                    "the rest test rows.",
                ],
                "The three sets are not fair samples of the same population.",
                "Cutting a sorted table gives each set its own range of the input, so the scores "
                "measure extrapolation. Shuffle before splitting.",
                "The sorting does no harm, because the rows were split at random.",
            ),
            Step(
                [
                    f"Of degrees 1 to {top}, we kept the best on the validation rows.",
                    f"We fitted degrees 1 to {top}, chose by validation MSE, and refitted the "
                    "winner to the training and validation rows together.",
                ],
                [
                    f"Of degrees 1 to {top}, we kept the best on the rows that they were fitted "
                    "to.",
                    f"We fitted degrees 1 to {top} to the training and validation rows together, "
                    "and chose by validation MSE.",
                ],
                "The degree was chosen on rows that the candidates were fitted to.",
                "On rows that it was fitted to, a more flexible curve gains by following the "
                "noise. Choose on rows that no candidate has seen, and refit only afterwards.",
                "The candidates were compared on validation rows that none had been fitted to, and "
                "refitting after that is allowed.",
            ),
            Step(
                [
                    f"Its test MSE of {score} was worse than we had hoped, and that is our figure.",
                    f"Only then did we open the test set, and we expect its MSE, {score}, on new "
                    "rows.",
                ],
                [
                    "Its test MSE was worse than we had hoped, so we tried other degrees until it "
                    f"fell to {score}, and that is our figure.",
                    "Only then did we open the test set. Another degree did better there, so we "
                    f"switched, and we expect its MSE, {score}, on new rows.",
                ],
                "The test rows helped to choose the model.",
                "Once test scores steer the choice, the lowest of them has the winner's curse. The "
                "figure tends to be too low, and only fresh rows can give a fair one.",
                "The test rows scored one model, after the choice had been made.",
            ),
        ],
    )
