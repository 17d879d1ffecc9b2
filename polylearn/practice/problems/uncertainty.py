"""Problems on lesson 13: how sure."""

from functools import partial
from math import ceil, erfc, sqrt
from statistics import mean

from numpy.random import Generator

from polylearn.practice._engine.quiz import Question
from polylearn.practice.problems.problem import (
    judged,
    numeric,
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
    squares,
    table,
    whole,
)

problem = partial(taught_in, "13-how-sure")

# Five distances from a mean, whose standard deviation is a whole number.
NEAT_SPREADS = [
    (-3, -3, 1, 1, 4),
    (-5, -3, 1, 2, 5),
    (-7, -3, 1, 4, 5),
    (-9, -2, 1, 3, 7),
    (-9, -5, 1, 5, 8),
]


@problem("What another sample would have said")
def bootstrap_standard_error(rng: Generator) -> Question:
    story, centre = pick(rng, STORIES), whole(rng, 4, 12)
    sign = pick(rng, [-1, 1])
    spread = [sign * each / 10 for each in shuffled(rng, pick(rng, NEAT_SPREADS))]
    total = squares(spread)
    se = sqrt(total / 4)
    slopes = [centre + each for each in spread]
    return numeric(
        rng,
        f"You resample 100 {story.rows} with replacement, and refit a line. Five resamples give "
        f"the slopes {listed(slopes)}. (In earnest you would take thousands.) What is the "
        "bootstrap's standard error for the slope?",
        (
            se,
            f"It is the standard deviation of the refits. Their mean is {centre}, and the squared "
            f"distances from it add up to {added([each**2 for each in spread])} = {show(total)}. "
            f"So it is √({show(total)} / 4) = {show(se)}.",
        ),
        [
            (se / sqrt(5), "This divides by √5, as if more resamples made the slope more certain."),
            (
                se / 10,
                "This divides by √100. The refits' spread already reflects the rows' number.",
            ),
            (sqrt(total / 5), "This divides by *B*. A spread from a sample divides by *B* − 1."),
            (mean(map(abs, spread)), "The distances were averaged without being squared."),
            (centre, "This is the refits' mean. The standard error is their spread."),
            (se**2, "This is the variance. Its square root has still to be taken."),
            (
                max(slopes) - min(slopes),
                "This is the range, which grows with the number of refits.",
            ),
            (sqrt(total), "The sum of the squares was not divided by *B* − 1."),
        ],
    )


@problem("Doubt about a new row")
def half_width(rng: Generator) -> Question:
    m, percent = pick(rng, [(8, 75), (10, 60), (10, 70), (10, 80), (12, 75)])
    e = [size * pick(rng, [-1, 1]) for size in distinct(rng, 1, 30, m)]
    sizes, place = sorted(map(abs, e)), percent * (m + 1) / 100
    k = ceil(place)
    return numeric(
        rng,
        f"On {m} rows that had no say in fitting or choosing a model, its residuals are\n\n"
        f"{listed(e)}.\n\nYou want the narrowest prediction interval, *ŷ* ± *q*, that can promise "
        f"to catch at least {percent}% of new rows on average. What is the half-width *q*?",
        (
            sizes[k - 1],
            f"In order of size, the misses are {listed(sizes)}. With *p*(*m* + 1) = "
            f"{percent / 100} × {m + 1} = {show(place)}, rounding up gives *k* = {k}. The {k}th "
            f"is {sizes[k - 1]}.",
        ),
        [
            (sizes[k - 2], "This is one place too low: use *m* + 1, and round up."),
            (abs(sorted(e)[k - 1]), "The residuals were put in order with their signs still on."),
            (sizes[m - k], "This counts from the largest miss, and not from the smallest."),
            (sizes[k], "This is one place too high, as if the first miss were number 0."),
            (sizes[-1], "The largest miss makes a wider interval than this promise needs."),
            (2 * sizes[k - 1], "This is the interval's whole width."),
            (sizes[k - 1] / 2, "A miss is already a distance to one side, so it is not halved."),
        ],
    )


@problem("What another sample would have said")
def read_a_regression_table(rng: Generator) -> Question:
    story, units = pick(rng, STORIES), pick(rng, [4, 5, 10])
    errors = [pick(rng, [2, 4, 5]), *(each / 10 for each in shuffled(rng, [2, 4, 6, 8])[:2])]
    first, second = shuffled(rng, [1.5, 2.5, 3, 5])[:2]
    ts = [whole(rng, 5, 12), first, pick(rng, [-1, 1]) * second]
    which, side = whole(rng, 1, 2), pick(rng, [-1, 1])
    names = ["Intercept", story.input.capitalize(), story.other.capitalize()]
    rows: dict[str, list[float | str]] = {"Term": ["Coefficient", "Standard error", "*t*", "*p*"]}
    for name, error, t in zip(names, errors, ts, strict=True):
        p = erfc(abs(t) / sqrt(2))  # With so many rows, t is as good as normal.
        rows[name] = [t * error, error, t, "< 0.01" if p < 0.01 else f"{p:.2f}"]
    rows[names[which]][1] = "?"
    se, t = errors[which], ts[which]
    b = t * se
    end = b + side * 2 * se
    return numeric(
        rng,
        f"This regression table is for the {story.target} of {100 * whole(rng, 6, 9)} "
        f"{story.rows}. Each *t* is the coefficient divided by its standard "
        f"error.{table(rows)}Two kinds of {story.rows} agree on the other input, but the first is "
        f"{units} units higher in {names[which].lower()}. Allowing two standard errors, what is "
        f"the {'upper' if side > 0 else 'lower'} end of a 95% confidence interval for the first "
        f"kind's mean {story.target} minus the second's?",
        (
            units * end,
            f"The standard error is {show(b)} / {factor(t)} = {se}. For one unit, that end of the "
            f"interval is {added([b, side * 2 * se])} = {show(end)}. For {units} units it is "
            f"{show(units * end)}.",
        ),
        [
            (units * b, "This is the estimate itself, at the middle of the interval."),
            (units * (b + side * se), "This allows one standard error, and not two."),
            (units * (b - side * 2 * se), "This is the other end of the interval."),
            (units * b + side * 2 * se, f"The standard error must be multiplied by {units} too."),
            (end, "This is for a difference of one unit."),
            (units * (b + side * 2 * abs(t)), "This takes *t* for the standard error."),
            (units * (b + side * 2 * errors[0]), "This uses the intercept's standard error."),
        ],
    )


@problem("Doubt about a new row", judgement=True)
def which_interval(rng: Generator) -> Question:
    one, many, target, name, unit = pick(
        rng,
        [
            ("flat", "flats", "rent", "floor area", "square metre"),
            ("delivery", "deliveries", "journey time", "distance", "kilometre"),
            ("lamb", "lambs", "mass", "age", "day"),
            ("oak", "oaks", "height", "age", "year"),
        ],
    )
    case = pick(rng, ["row", "mean", "slope", "none"])
    low, high = 10 * whole(rng, 2, 4), 10 * whole(rng, 9, 12)
    at = 10 * (whole(rng, 25, 40) if case == "none" else whole(rng, 5, 8))
    where = f"whose {name} is {at} {unit}s"
    needs = {
        "row": [
            f"the {target} of the next {one} {where}",
            f"the {target} of my own {one}, {where}",
        ],
        "mean": [
            f"the average {target} of all {many} {where}",
            f"the {target} per {one}, over many thousands {where}",
        ],
        "slope": [
            f"how much the {target} differs with each extra {unit}",
            f"the difference in average {target} between {many} of {at} and {at + 1} {unit}s",
        ],
    }
    need = pick(rng, needs.get(case, needs["row"] + needs["mean"]))
    working = {
        "row": "The question is about one new row, inside the range of the data. It has its own "
        "noise, on top of any doubt about the line.",
        "mean": "The question is about the average at one input, which is the height of the line. "
        "The noise of single rows averages out.",
        "slope": "The question is about the difference for one unit of the input, which is the "
        "slope. Bootstrap that coefficient.",
        "none": f"The rows stop at {high}, and {at} is far beyond them. Every interval here "
        "assumes rows like ours, and none includes the doubt about whether the line goes on.",
    }[case]
    return judged(
        f"A line predicts {target} from {name}. It was fitted to {100 * whole(rng, 2, 6)} {many} "
        f"whose {name} runs from {low} to {high} {unit}s, and more were held out. A client says: "
        f"“Give me a range, 90% sure, for {need}.” Which kind of interval, if any, can you "
        "honestly give?",
        case,
        working,
        {
            "row": (
                "A prediction interval, from held-out residuals.",
                "That is for a single new row, and only for one like the held-out rows.",
            ),
            "mean": (
                "The confidence band round the line, at one input.",
                "That is for the average at one input within the data. It leaves out a row's "
                "noise.",
            ),
            "slope": (
                "A confidence interval for the slope.",
                "That is for a difference per unit of the input, and not for a value of the "
                "target.",
            ),
            "none": (
                "None: these rows cannot support one.",
                "The question stays within the range of the rows, so an interval can be given.",
            ),
        },
    )


@problem("Is one model really better?", judgement=True)
def call_the_contest(rng: Generator) -> Question:
    story, case = pick(rng, STORIES), pick(rng, ["A", "B", "neither", "cursed"])
    a, reach = whole(rng, 30, 60), whole(rng, 6, 9)
    lead = whole(rng, 3, 5) * {"A": -1, "B": 1}.get(case, pick(rng, [-1, 1]))
    doubt = abs(lead) + whole(rng, 1, 3) if case == "neither" else whole(rng, 1, 2)
    ahead, behind = "AB" if lead < 0 else "BA"
    used = "these same rows" if case == "cursed" else "other rows"
    rows = {
        "RMSE": ["Estimate", "90% interval"],
        "A": [str(a), f"{a - reach} to {a + reach}"],
        "B": [str(a - lead), f"{a - lead - reach} to {a - lead + reach}"],
        "A minus B": [show(lead), f"{show(lead - doubt)} to {show(lead + doubt)}"],
    }
    working = {
        "neither": "The interval for the difference includes zero, so other rows might well "
        "reverse the order. That does not show that the two are equally good.",
        "cursed": f"{ahead} was picked for scoring well on these very rows, so its lead includes "
        "the winner's curse, which the interval knows nothing about. Compare them on fresh rows.",
    }.get(
        case,
        f"The interval for the difference is clear of zero, in favour of {ahead}, and these rows "
        "chose neither model. The separate intervals overlap only because the same rows are hard "
        "for both.",
    )
    return judged(
        f"Two models of {story.target} are scored on {10 * whole(rng, 6, 15)} held-out "
        f"{story.rows}, and bootstrapped with the same resamples. {behind} was fixed in advance. "
        f"{ahead} was picked from {10 * whole(rng, 5, 20)} varied candidates, for its score on "
        f"{used}.{table(rows)}What can you conclude?",
        case,
        working,
        {
            "A": (
                "There is good evidence that A predicts better.",
                "That needs a difference wholly below zero, on rows that did not choose A.",
            ),
            "B": (
                "There is good evidence that B predicts better.",
                "That needs a difference wholly above zero, on rows that did not choose B.",
            ),
            "neither": (
                "The comparison is fair, but too close to call.",
                "Overlap of the separate intervals does not show that. Look at the difference's.",
            ),
            "cursed": (
                "The comparison is unfair, and needs fresh rows.",
                "The candidates were compared on other rows, so these are still a fair test.",
            ),
        },
    )
