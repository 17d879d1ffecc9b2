"""Homework on lessons 10 to 13."""

from typing import Any

import numpy as np

import polylearn as pl
from polylearn.classroom import Assignment, Columns

INTRODUCTION = """
A letting agency has sent you its records of 300 flats, as they came out of its database. It wants
to know what sets a rent, and what to ask for 200 flats that it has not let yet. **What can this
table honestly tell it?** You need lessons 10 to 13.

| Column | Meaning |
|---|---|
| `building` | the building's number; the new flats are all in other buildings |
| `district` | the part of town |
| `area` | square metres |
| `floor` | 0 for the ground floor |
| `renovated` | years since the flat was renovated, or `nan` if it never was |
| `commission` | what the agency has earned from the flat so far |
| `rent` | euros a month: the target |

Unless a task says otherwise, a model is least squares of degree 1, fitted to all 300 rows.
"""
DISTRICTS = ["Castle", "Docks", "Hill", "Market", "Park", "Station"]


def draw(rng: np.random.Generator) -> tuple[Columns, Columns, Any]:
    building = np.repeat(np.arange(100), 5)  # The first 60 are let.
    district = np.concatenate([rng.permutation(60), rng.permutation(40)])[building] % 6
    premium = rng.uniform(0.09, 0.13) * rng.permutation(6)
    premium += 0.1 * (premium == premium.max())  # so that the dearest is in no doubt
    size = rng.normal(0, 0.2, 6) - 0.5 * premium  # Flats are smaller where space is dear.
    area = np.exp(rng.normal(4.3 + size[district], 0.35)).round()
    area = area.clip(area[:300].min(), area[:300].max())  # No mark hangs on one extrapolation.
    floor, years = rng.integers(0, 9, 500), rng.integers(0, 25, 500)
    never = rng.random(500) < rng.uniform(0.15, 0.3)
    log_rent = (
        rng.uniform(0.5, 1.1) * np.log(area / 70)
        + premium[district]
        + rng.uniform(0.005, 0.025) * floor
        - np.where(never, rng.uniform(0.3, 0.45), rng.uniform(0.004, 0.01) * years)
        + rng.normal(0, 0.05, 100)[building]
        + rng.normal(0, rng.uniform(0.08, 0.13), 500)
    )
    rent = (rng.uniform(400, 1800) * np.exp(log_rent)).round()
    flats = {
        "building": 100 + np.concatenate([rng.permutation(60), 60 + rng.permutation(40)])[building],
        "district": np.array(DISTRICTS)[district],
        "area": area,
        "floor": floor,
        "renovated": np.where(never, np.nan, years),
        "commission": (rng.uniform(0.4, 0.9) * rent).round() * (building < 60),
    }
    let, unlet = rng.permutation(300), 300 + rng.permutation(200)
    data = {name: column[let] for name, column in (flats | {"rent": rent}).items()}
    return data, {name: column[unlet] for name, column in flats.items()}, rent[unlet]


def with_districts(column: Any, table: Columns) -> Any:
    """A column, then an indicator for each district but the first, which is the reference."""
    return np.column_stack([column, *(table["district"] == d for d in DISTRICTS[1:])])


def slope(X: Any, y: Any) -> Any:
    """The coefficient of the first column."""
    return pl.LeastSquares().fit(X, y).coef_[0]


def prepared(table: Columns) -> Any:
    """Log area, floor, renovation and district. With a flag, any filling fits alike."""
    flag = np.isnan(table["renovated"])
    numbers = [np.log(table["area"]), table["floor"], np.where(flag, 0, table["renovated"]), flag]
    return with_districts(np.column_stack(numbers), table)


def held_out_residuals(data: Columns, folds: Any, kept: Any = slice(None)) -> Any:
    """Each flat's residual in euros, from a straight fit that did not see its fold."""
    X, rent = prepared(data)[kept], data["rent"][kept]
    return rent - pl.cross_validate(pl.LeastSquares(), X, rent, folds).predictions


def root_mean_square(residuals: Any) -> Any:
    return np.sqrt(np.mean(residuals**2))


assignment = Assignment("Homework: a messy table", INTRODUCTION, draw)


@assignment.number(points=2)
def dropping(data: Columns, new: Columns) -> Any:
    """Count the cost of dropping rows.

    If you dropped every flat with a missing value, by how many euros would the mean rent rise?
    """
    complete = ~np.isnan(data["renovated"])
    return data["rent"][complete].mean() - data["rent"].mean()


@dropping.mistake("That compares the kept flats with the dropped ones. Compare them with all 300.")
def _against_dropped(data: Columns, new: Columns) -> Any:
    missing = np.isnan(data["renovated"])
    return data["rent"][~missing].mean() - data["rent"][missing].mean()


@dropping.mistake(
    "That is no change, so nothing was dropped. `== np.nan` is never true: use `np.isnan`."
)
def _none_found(data: Columns, new: Columns) -> Any:
    return 0


@assignment.number(points=2)
def per_metre(data: Columns, new: Columns) -> Any:
    """Compare like with like.

    Between flats *in the same district*, how many euros more is the rent for each extra square
    metre? Use `area` and `district` alone, with one slope for all districts.
    """
    return slope(with_districts(data["area"], data), data["rent"])


@per_metre.mistake(
    "That slope ignores the district, so it also compares one district with another."
)
def _area_alone(data: Columns, new: Columns) -> Any:
    return slope(data["area"], data["rent"])


@per_metre.mistake("The districts were numbered, which forces equal steps. Give them indicators.")
def _numbered(data: Columns, new: Columns) -> Any:
    codes = np.searchsorted(DISTRICTS, data["district"])
    return slope(np.column_stack([data["area"], codes]), data["rent"])


@assignment.number(points=2, tolerance=0.15)
def doubt(data: Columns, new: Columns) -> Any:
    """Say how sure you are.

    Find the bootstrap standard error of the slope in task 2, from at least 1,000 resamples of the
    rows. The marking allows for the luck of your resamples.
    """
    X = np.column_stack([with_districts(data["area"], data), np.ones(300)])
    # A resample counts each row some number of times. These are lesson 2's normal equations with
    # the rows so weighted, solved for every resample at once.
    counts = np.random.default_rng(0).multinomial(300, np.full(300, 1 / 300), size=1000)
    XtX = np.tensordot(counts, X[:, :, np.newaxis] * X[:, np.newaxis, :], axes=1)
    Xty = (counts * data["rent"]) @ X
    return np.linalg.solve(XtX, Xty[:, :, np.newaxis])[:, 0].std(ddof=1)


@doubt.mistake("That is about 0. Resample with replacement, or every resample holds the same rows.")
def _only_shuffled(data: Columns, new: Columns) -> Any:
    return 0


@assignment.choice(DISTRICTS, points=1)
def dearest(data: Columns, new: Columns) -> Any:
    """Find the dearest district.

    In which district does a flat *of a given area* cost most? Use the model of task 2.
    """
    model = pl.LeastSquares().fit(with_districts(data["area"], data), data["rent"])
    return DISTRICTS[np.argmax([0, *model.coef_[1:]])]


@dearest.mistake("That district has the highest mean rent, but its flats are larger too.")
def _highest_mean(data: Columns, new: Columns) -> Any:
    return max(DISTRICTS, key=lambda name: data["rent"][data["district"] == name].mean())


@assignment.number(points=2)
def doubling(data: Columns, new: Columns) -> Any:
    """Read a model in logs.

    Fit the log of `rent` to the log of `area` and the district. Of two flats in one district, one
    has twice the other's area. By how many per cent is its predicted rent higher?
    """
    power = slope(with_districts(np.log(data["area"]), data), np.log(data["rent"]))
    return 100 * (2**power - 1)


@doubling.mistake("That is 100 times the coefficient, b. Doubling the area multiplies rent by 2ᵇ.")
def _coefficient(data: Columns, new: Columns) -> Any:
    return 100 * np.log2(1 + doubling(data, new) / 100)


@doubling.mistake("That is the ratio of the rents. A ratio of 1.5 is a rise of 50 per cent.")
def _ratio(data: Columns, new: Columns) -> Any:
    return 1 + doubling(data, new) / 100


@doubling.mistake("That is the rise as a fraction. Multiply it by 100.")
def _fraction(data: Columns, new: Columns) -> Any:
    return doubling(data, new) / 100


@assignment.number(points=3)
def by_building(data: Columns, new: Columns) -> Any:
    """Validate on unseen buildings.

    Predict `rent` itself from the log of `area`, `floor`, `district`, and `renovated` filled and
    flagged. Cross-validate in five folds that keep each building whole: a building's fold is the
    remainder when its number is divided by 5. What is the RMSE of all 300 held-out predictions?
    """
    return root_mean_square(held_out_residuals(data, data["building"] % 5))


@by_building.mistake(
    "Those folds are shuffled rows, so each flat's neighbours leak into its training rows. Pass "
    '`folds=data["building"] % 5`.'
)
def _shuffled(data: Columns, new: Columns) -> Any:
    return root_mean_square(held_out_residuals(data, 5))


@by_building.mistake(
    "The flats with a missing value were dropped, which changes the question. Fill and flag."
)
def _dropped(data: Columns, new: Columns) -> Any:
    kept = ~np.isnan(data["renovated"])
    return root_mean_square(held_out_residuals(data, data["building"][kept] % 5, kept))


@by_building.mistake("That is the MSE. Its square root is the RMSE, which is in euros.")
def _no_root(data: Columns, new: Columns) -> Any:
    return by_building(data, new) ** 2


# The tolerance lets through other ways of taking a percentile.
@assignment.number(points=2, tolerance=0.08)
def half_width(data: Columns, new: Columns) -> Any:
    """Put an interval on a rent.

    The agency wants a prediction interval round that model's predictions, which holds the rent of
    90% of flats. From the held-out residuals of task 6, what is its half-width q, in euros?
    """
    residuals = np.sort(np.abs(held_out_residuals(data, data["building"] % 5)))
    return residuals[int(np.ceil(0.9 * (len(residuals) + 1))) - 1]


@half_width.mistake("The residuals kept their signs, so only one side counted. Take their sizes.")
def _signed(data: Columns, new: Columns) -> Any:
    return np.percentile(held_out_residuals(data, data["building"] % 5), 90)


@half_width.mistake("That is the interval's whole width. q is the distance to either end.")
def _whole_width(data: Columns, new: Columns) -> Any:
    return 2 * half_width(data, new)


@assignment.predictions(points=6, margin=0.3)
def asking_rents(data: Columns, new: Columns) -> Any:
    """Price the new flats.

    Predict the rent, in euros, of each flat in `new`. Use any method you trust, and any columns
    that deserve it.
    """
    # The commission comes of the rent, and is not known in time. The buildings will not recur.
    X, rent = prepared(data), data["rent"]
    model = pl.LeastSquares().fit(X, np.log(rent))
    scale = rent.sum() / np.exp(model.predict(X)).sum()
    return scale * np.exp(model.predict(prepared(new)))


@asking_rents.mistake(
    "`commission` leaks the answer: it is a share of the rent, and still 0 for a flat that is not "
    "let. Use only what will be known in time."
)
def _leaked(data: Columns, new: Columns) -> Any:
    return np.zeros(200)


@asking_rents.mistake("Those are logs of rents. Come back to euros with `np.exp`.")
def _still_logs(data: Columns, new: Columns) -> Any:
    return np.log(asking_rents(data, new))
