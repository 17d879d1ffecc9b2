"""Problems on lesson 11: messy tables."""

from functools import partial
from statistics import mean, median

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
    added,
    distinct,
    formula,
    listed,
    pick,
    show,
    shuffled,
    signed,
    whole,
)

problem = partial(taught_in, "11-messy-tables")


@problem("Words: one column for each")
def a_line_for_each_category(rng: Generator) -> Question:
    noun, target, size, kinds = pick(
        rng,
        [
            ("tree", "yield", "age", ["apple", "pear", "plum"]),
            ("parcel", "delivery cost", "mass", ["air", "rail", "sea"]),
            ("boiler", "service cost", "age", ["gas", "oil", "wood"]),
        ],
    )
    b0, b1, x, which = 10 * whole(rng, 4, 8), whole(rng, 4, 7), whole(rng, 3, 6), whole(rng, 0, 1)
    shifts = [size * pick(rng, [-1, 1]) for size in distinct(rng, 5, 15, 2)]
    tilts = [size * pick(rng, [-1, 1]) for size in distinct(rng, 1, 3, 2)]
    shift, tilt, reference = shifts[which], tilts[which], b0 + b1 * x
    other = shifts[1 - which] + tilts[1 - which] * x
    terms = zip([b0, b1, *shifts, *tilts], ["", "*x*", "*c*", "*d*", "*cx*", "*dx*"], strict=True)
    right = reference + shift + tilt * x
    return numeric(
        rng,
        f"A {noun}'s {target} is predicted from its {size}, *x*, and its type: {kinds[0]}, "
        f"{kinds[1]} or {kinds[2]}. The indicator *c* is for {kinds[1]}, and *d* is for "
        f"{kinds[2]}.\n\n*ŷ* = {formula(*terms)}\n\nWhat is predicted for the type "
        f"{kinds[1 + which]}, at *x* = {x}?",
        (
            right,
            f"Here *c* = {1 - which} and *d* = {which}. So the intercept is {added([b0, shift])} = "
            f"{b0 + shift}, and the slope is {added([b1, tilt])} = {b1 + tilt}. Then *ŷ* = "
            f"{b0 + shift} + {b1 + tilt} × {x} = {right}.",
        ),
        [
            (reference, f"This is the line of the reference, {kinds[0]}."),
            (reference + shift, "This keeps the reference's slope, and ignores the interaction."),
            (reference + tilt * x, "This changes the slope, but keeps the reference's intercept."),
            (right - b1 * x, "The interaction is an extra slope, on top of the reference's."),
            (right + other, "Both indicators were set to 1. A row has only one type."),
            (reference + other, "The wrong indicator was set to 1."),
            (reference + shift + tilt, "The interaction's coefficient was not multiplied by *x*."),
        ],
    )


@problem("Missing values: ask why")
def fill_and_flag(rng: Generator) -> Question:
    known = shuffled(rng, [*distinct(rng, 2, 14, 4), whole(rng, 20, 35)])
    held_out = distinct(rng, 15, 25, 2)
    a, b, c = 10 * whole(rng, 3, 6), signed(rng, 2, 3), signed(rng, 4, 9)
    fill = median(known)
    require(sum(known) % 5 == 0 and a + b * max(known) > 0)
    training = shuffled(rng, [*map(str, known), "missing"])

    def predicted(x: float) -> float:
        return a + b * x + c

    return numeric(
        rng,
        "An input *x* has missing values, which are filled with a median and marked by a flag "
        "*m*. In one turn of a cross-validation, *x* is:\n\n- in the training rows: "
        f"{', '.join(training)};\n- in the held-out rows: {held_out[0]}, missing, "
        f"{held_out[1]}.\n\nThe fit is *ŷ* = {formula((a, ''), (b, '*x*'), (c, '*m*'))}. What "
        "does it predict for the second held-out row?",
        (
            predicted(fill),
            f"The known training values, in order, are {listed(sorted(known))}, so their median is "
            f"{fill}. With *x* = {fill} and *m* = 1, *ŷ* = {added([a, b * fill, c])} = "
            f"{show(predicted(fill))}.",
        ),
        [
            (predicted(fill) - c, "The value was filled in, but its flag was left at 0."),
            (predicted(0), "The flag does not replace the fill: *x* is the median, and not 0."),
            (predicted(mean(known)), "This fills with the mean, which one large value pulls up."),
            (
                predicted(median(known + held_out)),
                "This median has seen the held-out rows: a leak.",
            ),
            (
                predicted(median(held_out)),
                "This is the held-out rows' median, not the training rows'.",
            ),
            (predicted(median([0, *known])), "The missing training value was counted as a 0."),
        ],
    )


@problem("Columns that cheat", judgement=True)
def column_that_cheats(rng: Generator) -> Question:
    job, cheats, (strong, earlier, patchy, words) = pick(
        rng,
        [
            (
                "a flight's arrival delay, an hour before it leaves",
                [
                    "Minutes spent circling above the destination",
                    "Compensation paid",
                    "Fuel burned",
                ],
                [
                    "Storm forecast at dawn",
                    "Yesterday's delay on the route",
                    "Bags booked",
                    "Airline",
                ],
            ),
            (
                "the length of a patient's stay, on the day of admission",
                [
                    "Total bill",
                    "Meals served on the ward",
                    "Ward at discharge",
                    "Number of visits by relatives",
                ],
                [
                    "Severity score on arrival",
                    "Length of their last stay",
                    "Body mass",
                    "Home town",
                ],
            ),
            (
                "a flat's selling price, on the day that it is advertised",
                ["Stamp duty", "Price paid per square metre", "Size of the buyer's loan"],
                [
                    "Floor area",
                    "Price at its previous sale",
                    "Age of the boiler",
                    "Name of the district",
                ],
            ),
            (
                "a field's wheat harvest, at the time of sowing",
                ["Lorry loads carted", "Income from the crop", "Rain in the month before harvest"],
                [
                    "Area sown",
                    "Last year's harvest there",
                    "Soil nitrogen in winter",
                    "Variety of seed",
                ],
            ),
        ],
    )
    cheat = pick(rng, cheats)
    columns = {
        strong: (
            f"correlation with the target {show(whole(rng, 75, 92) / 100)}",
            "A strong correlation is a reason to look, and no proof of a leak. This is known in "
            "time.",
        ),
        earlier: (
            f"correlation with the target {show(whole(rng, 40, 85) / 100)}",
            "This resembles the target, but it belongs to an earlier event, and is known in time.",
        ),
        patchy: (
            f"missing in {whole(rng, 15, 40)}% of rows",
            "Missing values can be filled and flagged. They are no reason to lose the column.",
        ),
        words: (
            f"words, with {whole(rng, 5, 12)} different values",
            "A category can be turned into indicators, and this one is known in time.",
        ),
    }
    fair = shuffled(rng, list(columns))[:3]
    notes = {name: columns[name][0] for name in fair}
    notes[cheat] = f"correlation with the target {show(whole(rng, 45, 90) / 100)}"
    if "Ward" in cheat:
        notes[cheat] = f"words, with {whole(rng, 5, 12)} different values"
    bullets = "\n".join(f"- {name}: {notes[name]}." for name in shuffled(rng, list(notes)))
    return Question(
        f"You are to predict {job}. Your table of past cases has these columns, among others.\n\n"
        f"{bullets}\n\nWhich one must be left out?",
        (
            cheat,
            "It will not be known when the prediction is needed. Cross-validation cannot expose "
            "this leak, because the held-out rows carry the column too.",
        ),
        [(name, columns[name][1]) for name in fair],
    )


@problem("All of it, inside the folds", judgement=True)
def flaw_in_the_preparation(rng: Generator) -> Question:
    rows, category, kinds, column, absent = pick(
        rng,
        [
            (
                "caravans",
                "heating",
                "gas, oil and wood",
                "awning area",
                "the cheap ones with no awning",
            ),
            (
                "used cars",
                "make",
                "Fiat, Kia and Volvo",
                "date of the last service",
                "the cheap, unserviced ones",
            ),
            (
                "boats",
                "hull",
                "steel, wood and plastic",
                "engine power",
                "the cheap ones with no engine",
            ),
            (
                "violins",
                "origin",
                "China, France and Italy",
                "maker's age",
                "the cheap factory ones",
            ),
        ],
    )
    raw = 100 * whole(rng, 12, 40)
    return find_the_flaw(
        rng,
        f"Our linear model is to predict the price of all kinds of {rows}.",
        [
            Step(
                [
                    f"For the {category} ({kinds}) we used two columns of 0 and 1.",
                    f"The {category} ({kinds}) became indicators, with the first as the reference.",
                ],
                [
                    f"For the {category} ({kinds}) we used one column of 0, 1 and 2.",
                    f"The {category} ({kinds}) became the numbers 1 to 3, in that order.",
                ],
                "The category is badly coded.",
                "One coefficient then forces the three kinds into that order, with equal steps "
                "between them. Give them indicators.",
                "Two indicators are enough for three categories, as the third is the reference.",
            ),
            Step(
                [
                    f"The {column} is blank for {absent}, so we flagged those, and filled in each "
                    "turn's training median.",
                    f"We kept {absent}, whose {column} is blank, with a fixed 0 there and a flag.",
                ],
                [
                    f"The {column} is blank for {absent}, so we deleted those before making any "
                    "folds.",
                    f"We left out {absent}, whose {column} is blank, so as to invent no values.",
                ],
                "The handling of missing values makes the score misleading.",
                "The missing values are related to the price. The model never meets that kind of "
                "row, and nor does its score. Fill and flag them.",
                "Every row is kept, the flag marks the made-up values, and no held-out row sets "
                "them.",
            ),
            Step(
                [
                    f"Cross-validated, the RMSE is {show(raw)} euros. Fitting the log of the "
                    f"price and converting back gives {show(raw - 100 * whole(rng, 2, 5))} euros, "
                    "so we chose that."
                ],
                [
                    f"Cross-validated, the RMSE is {show(raw)} euros. Fitting the log of the "
                    f"price gives an RMSE of just {show(whole(rng, 15, 45) / 100)}, so we chose "
                    "that."
                ],
                "The two models' scores cannot be compared.",
                "One RMSE is in euros and the other in logs. Convert the predictions back, and "
                "score both models in euros.",
                "Both models are scored in euros, whatever they were fitted to.",
            ),
        ],
    )
