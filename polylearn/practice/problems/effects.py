"""Problems on lesson 12: reading a model."""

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
    Table,
    distinct,
    formula,
    listed,
    pick,
    show,
    shuffled,
    signed,
    table,
    whole,
)

problem = partial(taught_in, "12-reading-a-model")


@problem("Given the others")
def like_with_like(rng: Generator) -> Question:
    rows, target, name, other, levels = pick(
        rng,
        [
            ("flats", "Rent", "Storey", "Area", (40, 90)),
            ("cafés", "Cups sold", "Years open", "Seats", (20, 70)),
            ("pupils", "Points", "Hours tutored", "Age", (11, 16)),
        ],
    )
    b, step, start = signed(rng, 10, 20), whole(rng, 2, 3), whole(rng, 1, 3)
    # The second pair differs the other way, and by enough to reverse the slope.
    jump = -2 * step * (b + whole(rng, 1, 8) * (1 if b > 0 else -1))
    base = 10 * whole(rng, 30, 40)
    x = [start, start + step, start + step, start + 2 * step]
    y = [base, base + b * step, base + jump, base + jump + b * step]
    u = sorted(2 * levels, reverse=jump < 0)
    order = shuffled(rng, range(4))
    columns = {other: u, name: x, target: y}
    shown = {label: [column[i] for i in order] for label, column in columns.items()}
    return numeric(
        rng,
        "Least squares predicts the last line of this table from the two above it, with an "
        f"intercept. It fits these four {rows} exactly.{table({'Row': 'ABCD', **shown})}What is "
        f"the coefficient of “{name}”?",
        (
            b,
            f"A coefficient compares rows that agree on the other input. The two with {u[0]} for "
            f"“{other}” differ by {step} in “{name}”, so it is ({y[1]} − {y[0]}) / {step} = "
            f"{show(b)}. The other pair agrees.",
        ),
        [
            (
                (y[3] - y[0]) / (2 * step),
                f"This is its slope alone, without controlling for {other.lower()}.",
            ),
            (jump / step, f"This compares two rows that also differ in {other.lower()}."),
            (b * step, f"This is the difference for {step} units, and a coefficient is for one."),
            (-b, "This is the right size, with the sign of the overall trend."),
            ((y[2] - y[1]) / (u[2] - u[1]), f"This is the coefficient of “{other}”."),
            (2 * b, "The two pairs each give the coefficient. They are not to be added."),
        ],
    )


@problem("Partial dependence")
def partial_dependence(rng: Generator) -> Question:
    x, u = distinct(rng, 1, 5, 3), distinct(rng, 1, 6, 3)
    a, b, c, v = 10 * whole(rng, 2, 5), signed(rng, 2, 4), pick(rng, [-1, 1]), pick(rng, x)

    def model(x: float, u: float) -> float:
        return a + b * x * u + c * u**2

    made_up = [model(v, each) for each in u]
    require(sum(made_up) % 3 == 0 and min(made_up) > 0)
    return numeric(
        rng,
        f"The model *ŷ* = {formula((a, ''), (b, '*xu*'), (c, '*u*²'))} has two inputs."
        f"{table({'Row': 'ABC', '*x*': x, '*u*': u})}Over these three rows, what is its partial "
        f"dependence on *x*, at *x* = {v}?",
        (
            mean(made_up),
            f"Set *x* to {v} in every row, and leave *u* alone. The predictions are "
            f"{listed(made_up)}, and their mean is {show(mean(made_up))}.",
        ),
        [
            (model(v, mean(u)), "This predicts one average row. Average the predictions instead."),
            (mean(map(model, x, u)), "This is the mean prediction for the rows as they stand."),
            (made_up[x.index(v)], f"This uses only the row that really has *x* = {v}."),
            (a, "The other input keeps its own values, and is not set to zero."),
            (sum(made_up), "The three predictions were added, and not averaged."),
            (b * mean(u), "This is the slope of the partial dependence, and not its height."),
        ],
    )


@problem("Which inputs does it rely on?")
def permutation_importance(rng: Generator) -> Question:
    b, step, miss = whole(rng, 3, 6), whole(rng, 2, 3), signed(rng, 2, 3)
    low, high = distinct(rng, 1, 6, 2)
    # The shuffle swaps rows in pairs, so that all four residuals have one size.
    rows = [(start, start + step, miss) for start in (low, high)]
    rows += [(start + step, start, -miss) for start in (low, high)]
    x, moved, e = zip(*shuffled(rng, rows), strict=True)
    y = [b * each + residual for each, residual in zip(x, e, strict=True)]
    e_moved = [target - b * each for target, each in zip(y, moved, strict=True)]
    before, after = abs(miss), abs(e_moved[0])
    require(after > before and len(set(x)) == 4)
    return numeric(
        rng,
        f"The fitted model is *ŷ* = {b}*x*. Here are four held-out rows, and one shuffle of *x*."
        f"{table({'*y*': y, '*x*': x, '*x*, shuffled': moved})}From this shuffle, what is the "
        "permutation importance of *x*, in terms of RMSE?",
        (
            after - before,
            f"The residuals are {listed(e)}, so the RMSE is {before}. After the shuffle they are "
            f"{listed(e_moved)}, and it is {after}. The rise is {after} − {before} = "
            f"{after - before}.",
        ),
        [
            (after, "This is the RMSE after the shuffle. Importance is the rise."),
            (after**2 - before**2, "This is the rise in the MSE, and not in the RMSE."),
            (before - after, "The scores were subtracted the wrong way round."),
            (after / before, "This is the ratio of the two scores, and not their difference."),
            (0, "The column keeps its values, but each now goes with another row's target."),
            (2 * (after - before), "The SSEs were not divided by 4 before their roots were taken."),
        ],
    )


@problem("Prediction is not cause", judgement=True)
def what_a_coefficient_says(rng: Generator) -> Question:
    rows, dose, unit, target, other = pick(
        rng,
        [
            ("pupils", "tutoring", "hour", "mark", "age"),
            ("plots", "fertiliser", "sack", "yield", "altitude"),
            ("shops", "advertising", "poster", "daily sales figure", "floor area"),
            ("runners", "weekly training", "hour", "fitness score", "age"),
        ],
    )
    case, b = pick(rng, ["alone", "given", "cause", "power"]), whole(rng, 6, 15)
    n = 100 * whole(rng, 4, 9)
    design = pick(rng, ["was taken from existing records", "was noted for a random sample of them"])
    if case == "cause":
        design = pick(rng, ["was handed out by lottery", "was set for each by a throw of dice"])
    terms = [(10 * whole(rng, 2, 5), ""), (b, "*x*")]
    if case == "given":
        terms.append((signed(rng, 2, 5), "*u*"))
    elif case == "power":
        terms.append((-1, "*x*²"))
    working = {
        "alone": f"Nobody assigned the {dose}, so a confounder may drive both it and the "
        f"{target}. And {other} is not in the model, so the {rows} that are compared may differ "
        "in it.",
        "given": f"The model includes {other}, so the coefficient compares {rows} that agree on "
        f"it. Nobody assigned the {dose}, so other confounders may remain.",
        "cause": f"Chance alone set the {dose}, so nothing about the {rows} can drive it. In a "
        "randomised experiment, the coefficient estimates what a change would cause.",
        "power": f"*x* cannot move while *x*² stays still, so {b} is only the slope at *x* = 0. "
        "Ask such a model for predictions instead.",
    }[case]
    weaker = "True, but you can say more, because chance set *x*." if case == "cause" else ""
    return judged(
        f"In a study of {rows}, the amount of {dose} (*x*, in {unit}s) {design}. Their {other} "
        f"(*u*) is known too. On {n} rows, the {target} is fitted well by *ŷ* = "
        f"{formula(*terms)}. What is the most that you can say about the number {b}?",
        case,
        working,
        {
            "alone": (
                f"Those with one {unit} more average {b} higher, with nothing held equal.",
                weaker or "That reading is for a straight line in *x* alone, with no other term.",
            ),
            "given": (
                f"At the same {other}, those with one {unit} more average {b} higher.",
                f"A coefficient controls only for what is in the model, and {other} is not.",
            ),
            "cause": (
                f"Giving one {unit} more would add about {b}, on average.",
                "That is a claim about cause. A good fit, many rows or a random sample cannot "
                "show it.",
            ),
            "power": (
                f"It is the slope at zero {unit}s, and the slope is different elsewhere.",
                "With no power or product of *x* in the model, the slope is the same everywhere.",
            ),
        },
    )


@problem("Which inputs does it rely on?", judgement=True)
def three_kinds_of_importance(rng: Generator) -> Question:
    story, case = pick(rng, STORIES), pick(rng, ["needed", "replaceable", "ignored", "useless"])
    full, baseline = whole(rng, 10, 20), whole(rng, 40, 50)

    def score(start: int, change: int, changes: bool) -> list[float]:
        return [start + (change if changes else whole(rng, 0, 2) / 10)]

    rows: Table = {
        "Model": ["Held-out RMSE"],
        "Predicting the mean": [baseline],
        f"Fitted to {story.other} alone": score(baseline, -whole(rng, 8, 15), case != "useless"),
        "Fitted to all the inputs": [full],
        f"The same, with {story.other} shuffled": score(
            full, whole(rng, 9, 15), case in ("needed", "replaceable")
        ),
        f"Refitted without {story.other}": score(full, whole(rng, 5, 8), case == "needed"),
    }
    working = {
        "needed": "Shuffling it raises the error, so the model relies on it. Refitting without it "
        "does too, so the other inputs cannot make up all of the loss.",
        "replaceable": "Shuffling it raises the error, so this model relies on it. But a refit "
        "without it loses next to nothing, because other inputs stand in.",
        "ignored": "Alone it beats the mean, so it is related to the target. But shuffling it "
        "changes next to nothing: this model gets the same news from other inputs.",
        "useless": "Alone it does no better than the mean, and neither shuffling it nor dropping "
        "it matters. None of the three questions finds a use for it.",
    }[case]
    return judged(
        f"You predict the {story.target} of {story.rows} from several inputs. Differences below 1 "
        f"are within the luck of the split.{table(rows)}What do these scores say about "
        f"{story.other}?",
        case,
        working,
        {
            "needed": (
                "The model relies on it, and no other input can fully stand in.",
                "That needs the error to rise after a refit without it, and not only after a "
                "shuffle.",
            ),
            "replaceable": (
                "The model relies on it, but other inputs could fully stand in.",
                "That needs the error to rise after a shuffle, and a refit to win it all back.",
            ),
            "ignored": (
                "It predicts the target, but the model hardly uses it.",
                "That needs it to beat the mean alone, while a shuffle changes nothing.",
            ),
            "useless": (
                "It shows no sign of predicting the target.",
                "Alone it beats the mean. An input can be dispensable and still predict.",
            ),
        },
    )
