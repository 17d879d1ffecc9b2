"""Problems on lesson 7: cross-validation."""

from functools import partial
from math import sqrt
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
    Table,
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

problem = partial(taught_in, "07-cross-validation")


@problem("Taking turns")
def pool_two_folds(rng: Generator) -> Question:
    story = pick(rng, STORIES)
    sizes = shuffled(
        rng, pick(rng, [(10, 30), (10, 40), (20, 30), (20, 60), (10, 70), (10, 20), (20, 40)])
    )
    rmse, n = distinct(rng, 2, 8, 2), sum(sizes)
    sse = [size * each**2 for size, each in zip(sizes, rmse, strict=True)]
    mean_rmse = (sizes[0] * rmse[0] + sizes[1] * rmse[1]) / n
    require(100 * sum(sse) % n == 0)
    rows: Table = {"Fold": ["North", "South"], "Rows held out": sizes, "RMSE on them": rmse}
    return numeric(
        rng,
        f"The {story.rows} of two regions make the two folds of a cross-validation.{table(rows)}"
        "What is the cross-validation MSE, counting every row once?",
        (
            sum(sse) / n,
            f"The folds' SSEs are {sizes[0]} × {rmse[0]}² = {sse[0]} and {sizes[1]} × {rmse[1]}² = "
            f"{sse[1]}. So the MSE is {sum(sse)} / {n} = {show(sum(sse) / n)}.",
        ),
        [
            (squares(rmse) / 2, "This counts the folds equally, though one has more rows."),
            (mean_rmse, "This averages the RMSEs, which were never squared."),
            (mean_rmse**2, "The RMSEs were averaged and then squared. Square them first."),
            (min(rmse) ** 2, "This is the better fold alone. Folds are not candidates."),
            (squares(rmse), "The folds' MSEs were added, and not averaged."),
            (sum(sse) / 2, "The total SSE was divided by the number of folds, and not of rows."),
            (max(rmse) ** 2, "This is the worse fold alone. Every row counts once."),
        ],
    )


@problem("Taking turns")
def cross_validate_the_mean(rng: Generator) -> Question:
    y, folds = distinct(rng, 1, 15, 4), shuffled(rng, "AABB")
    a, b = ([y[i] for i in range(4) if folds[i] == name] for name in "AB")
    require(sum(a) % 2 == sum(b) % 2 == 0 and abs(sum(a) - sum(b)) <= 8)
    e_a, e_b = [each - mean(b) for each in a], [each - mean(a) for each in b]
    sse = squares(e_a + e_b)
    require(sse % 4 == 0)
    within = squares([each - mean(fold) for fold in (a, b) for each in fold])
    return numeric(
        rng,
        "The baseline predicts the mean of the targets that it was fitted "
        f"to.{table({'Fold': folds, 'Target': y})}What is its cross-validation MSE on these two "
        "folds?",
        (
            sse / 4,
            f"Fold A is predicted by B's mean, {mean(b)}, with residuals {listed(e_a)}. Fold B is "
            f"predicted by A's mean, {mean(a)}, with residuals {listed(e_b)}. The squares add up "
            f"to {sse}, and {sse} / 4 = {show(sse / 4)}.",
        ),
        [
            (squares(each - mean(y) for each in y) / 4, "This mean has seen the held-out rows."),
            (within / 4, "Each fold was predicted by its own mean, and not by the other's."),
            (squares(e_a) / 2, "Only fold A was held out. Both must take a turn."),
            (squares(e_b) / 2, "Only fold B was held out. Both must take a turn."),
            (mean(map(abs, e_a + e_b)), "This is the MAE: the residuals were not squared."),
            (sqrt(sse / 4), "This is the RMSE. The MSE takes no square root."),
            (sse / 2, "The SSE was divided by the number of folds, and not of rows."),
            (sse, "This is the SSE. It has not been divided by the number of rows."),
        ],
    )


@problem("Leave one out")
def leave_one_row_out(rng: Generator) -> Question:
    h, miss = pick(rng, [0.2, 0.25, 0.4, 0.6, 0.75, 0.8]), signed(rng, 4, 20)
    e, y = round(miss * (1 - h), 6), whole(rng, 40, 80)
    require(e == int(e))
    return numeric(
        rng,
        f"One row has a target of {y} and a leverage of {h}. A least-squares fit to all the rows "
        f"predicts {show(y - e)} for it. What would the same model predict for that row, if it "
        "were fitted to all the others?",
        (
            y - miss,
            f"The residual is {y} − {show(y - e)} = {show(e)}. Left out, the row is missed by "
            f"{show(e)} / (1 − {h}) = {show(miss)}. So the prediction is {y} − {factor(miss)} = "
            f"{y - miss}.",
        ),
        [
            (
                y - e * (1 - h),
                "This multiplies by 1 − *h*. A row that is left out is missed by more.",
            ),
            (y - e / h, "This divides the residual by *h*, and not by 1 − *h*."),
            (y + miss, "The miss was added to the target. A residual is target minus prediction."),
            (y - e, "Without the row, the curve is no longer pulled towards it."),
            (y - e - miss, "The miss was measured from the old prediction, not from the target."),
            (
                (y - e) / (1 - h),
                "The prediction was divided by 1 − *h*. The rule is for residuals.",
            ),
            (miss, "This is the left-out residual, and not the prediction."),
        ],
    )


@problem("Folds should rehearse the real job", judgement=True)
def flaw_in_a_cross_validation(rng: Generator) -> Question:
    group, target, columns = pick(
        rng,
        [
            ("patient", "blood sugar", "blood markers"),
            ("cow", "milk yield", "genetic markers"),
            ("engine", "fuel use", "sensor readings"),
            ("runner", "lap time", "stride measurements"),
            ("vineyard", "grape sugar", "soil measurements"),
        ],
    )
    groups, each, kept = 10 * whole(rng, 3, 8), whole(rng, 4, 9), whole(rng, 5, 12)
    k = pick(rng, [5, 10])
    return find_the_flaw(
        rng,
        f"We want to predict {target} for {group}s that we have never met. We have {each} rows for "
        f"each of {groups} {group}s, and {100 * whole(rng, 3, 9)} {columns} in each row.",
        [
            Step(
                [
                    f"We shuffled the {group}s, and dealt them into {k} folds.",
                    f"Each {group} was a fold.",
                ],
                [
                    f"We shuffled the rows, and dealt them into {k} folds.",
                    "Each row was a fold.",
                ],
                "Held-out rows have close relatives among the training rows.",
                f"Other rows of the same {group} stay in training, and a new {group} will have "
                f"none. The score is too good. Hold out whole {group}s.",
                f"Each {group}'s rows are held out together, as the job requires.",
            ),
            Step(
                [
                    f"At each turn we kept the {kept} columns most correlated with the target in "
                    "that turn's training rows, and fitted least squares to them.",
                    f"Each fit used the {kept} columns that best matched the target outside its "
                    "held-out fold.",
                ],
                [
                    f"We kept the {kept} columns most correlated with the target in the table, and "
                    "at each turn fitted least squares to them on that turn's training rows.",
                    f"Every fit used the same {kept} columns, those that best matched the target "
                    "over all the rows.",
                ],
                "The held-out rows helped to choose the features.",
                "Among hundreds of columns some match the target by chance, and these were picked "
                "for matching on the held-out rows too. Choose them afresh inside each turn.",
                "The columns are chosen afresh at each turn, without the held-out rows.",
            ),
            Step(
                [
                    "The folds' scores varied a lot, and we report the MSE of all held-out rows.",
                    "We report the mean squared out-of-fold residual, and then refit to every row.",
                ],
                [
                    "The folds' scores varied a lot, and we report the MSE of the best fold's fit.",
                    "We keep the fit with the lowest held-out MSE, and report that MSE.",
                ],
                "The reported score owes too much to one lucky fold.",
                "The best fold's score mostly says that its rows were easy. Cross-validation "
                "scores a procedure: pool all the folds, and then refit.",
                "The score pools every held-out row, and it is normal for folds to differ.",
            ),
        ],
    )
