"""Each problem solved again from what it prints, with the library wherever that has the method.

A function here has its problem's name, and returns the number, or a pattern in the right option.
"""

import itertools
import re
import warnings
from typing import ClassVar

import numpy as np
from scipy.linalg import hadamard

import polylearn as pl
from tests.problems.reading import numbers


def uncorrelated(n, count):
    """Standardised columns, exactly uncorrelated."""
    columns = np.column_stack([np.ones(n), np.random.default_rng(0).normal(size=(n, count))])
    return np.linalg.qr(columns)[0][:, 1:] * np.sqrt(n)


def only(verdicts):
    """The one verdict that the evidence supports."""
    [verdict] = [name for name, holds in verdicts.items() if holds]
    return verdict


def flaw(sheet, signs):
    found = {name: sign in sheet for name, sign in signs.items()}
    return only(found | {"no serious flaw": not any(found.values())})


def score_a_line(sheet):
    return pl.mse(sheet.row("y"), sheet.model()(x=sheet.row("x")))


def r_squared(sheet):
    return pl.r2(sheet.row("Target"), sheet.row("Prediction"))


def drop_a_typing_error(sheet):
    mse, n, miss = sheet.numbers
    e = np.r_[miss, np.full(int(n) - 1, np.sqrt((n * mse - miss**2) / (n - 1)))]
    assert np.isclose(pl.mse(e, 0 * e), mse)
    return pl.mse(e[1:], 0 * e[1:])


def compare_two_reports(sheet):
    if "R²|does not say" in sheet:
        return "not say enough"
    first, second = re.findall(r"(\w+) reports", sheet.prose)
    rmse, _, sse, n = sheet.numbers
    return only({first: rmse**2 < sse / n, second: rmse**2 > sse / n, "same": rmse**2 == sse / n})


def best_slope(sheet):
    return pl.LeastSquares().fit(sheet.row("x"), sheet.row("y")).coef_[0]


def smudged_residuals(sheet):
    # Residuals, fitted again, give the flat line at zero; and the fit is linear in the unknowns.
    def fit(a, b):
        model = pl.LeastSquares().fit(sheet.row("x"), [*sheet.row("Residual"), a, b])
        return np.array([model.intercept_, *model.coef_])

    base = fit(0, 0)
    return np.linalg.solve(np.column_stack([fit(1, 0) - base, fit(0, 1) - base]), -base)[1]


def slope_with_an_interaction(sheet):
    b0, b1, b2, b3, width, short, long = sheet.numbers
    X = np.array(list(itertools.product([1.0, 2, 3], repeat=2)))
    model = pl.LeastSquares(degree=2).fit(X, b0 + X @ [b1, b2] + b3 * X.prod(axis=1))
    return np.diff(model.predict([[short, width], [long, width]]))[0]


def which_space_fits_better(sheet):
    x, u, *noise = np.random.default_rng(0).normal(size=(3, 30))

    def features(name):
        text = re.sub(r"(?<=[\dx])(?=[xu])", "*", sheet.cells[name][0]).replace("−", "-")
        text = text.replace("²", "**2").replace("³", "**3")
        return np.column_stack(eval(f"[{text}]", {"x": x, "u": u}))

    def sse(X, y):
        with warnings.catch_warnings(action="ignore", category=pl.FitWarning):
            return pl.sse(y, pl.LeastSquares().fit(X, y).predict(X))

    A, B = features("A"), features("B")
    leads = [sse(B, y) - sse(A, y) for y in [*noise, A.sum(axis=1), B.sum(axis=1)]]
    wins = max(leads) > 1e-6, min(leads) < -1e-6
    return {(1, 0): "^A's", (0, 1): "^B's", (0, 0): "equal", (1, 1): "Either"}[wins]


def add_up_the_error(sheet):
    truth, sigma, *refits = sheet.numbers
    return pl.mse(np.repeat([truth - sigma, truth + sigma], 4), np.tile(refits, 2))


def read_the_error_curves(sheet):
    [validation] = [y for _, y in sheet.drawn().values() if (np.diff(y) > 0).any()]
    return validation.min() - sheet.after("deviation of") ** 2


def read_a_learning_curve(sheet):
    floor, lines = sheet.after("floor at"), sheet.drawn()
    training, validation = lines["Training"][1, -1], lines["Validation"][1, -1]
    inside = sheet.after(r"inputs from \d+ to") < sheet.after("runs from 10 to")
    return only(
        {
            "underfits": training > floor + 3,
            "overfits": validation > training + 3,
            "only noise": validation < floor + 1 and inside,
            "extrapolates": not inside,
        }
    )


def figure_to_publish(sheet):
    return sheet.row("Test MSE")[sheet.row("Validation MSE").argmin()]


def size_of_the_curse(sheet):
    outcomes = itertools.product(sheet.numbers[1:], repeat=3)
    return np.mean([min(scores) for scores in outcomes])


def flaw_in_a_holdout(sheet):
    signs = {
        "fair samples": "top down|The first half",
        "fitted to": "they were fitted to|together, and chose",
        "test rows helped": "until it fell|switched",
    }
    return flaw(sheet, signs)


def ridge_weight(sheet):
    return pl.Ridge(lam=sheet.after("λ =")).fit(sheet.row("z"), sheet.row("y")).weights_[0]


def predict_from_weights(sheet):
    w, intercept, x = sheet.numbers
    (centre, sd), z = sheet.row("Training"), np.array([-1, 1])
    model = pl.Ridge(lam=2).fit(centre + sd * z, intercept + 2 * w * z)
    assert np.allclose(model.weights_, w)
    return model.predict([x])[0]


def weight_of_a_copy(sheet):
    n, _, total, lam = sheet.numbers
    z = uncorrelated(int(n), 1)
    return pl.Ridge(lam=lam).fit(np.hstack([z, z]), z[:, 0] * total / n).weights_[0]


def debug_a_ridge(sheet):
    before, shift = sheet.after("10 it predicts"), sheet.after("Refitted with")
    faults = {
        "standardised": sheet.after("000, it predicts") != before,
        "intercept": sheet.after("target, it predicts") != before + shift,
        "training rows": "0 every time" in sheet,
    }
    return only(faults | {"None": not any(faults.values())})


def lasso_prediction(sheet):
    n, intercept, lam = sheet.numbers
    Z = uncorrelated(int(n), 2)
    model = pl.Lasso(lam=lam).fit(Z, intercept + Z @ sheet.row("Least-squares weight"))
    return model.predict([sheet.row("z in a new row")])[0]


def read_a_path(sheet):
    paths, lam = np.array(list(sheet.drawn().values())), sheet.after("λ =")
    Z = uncorrelated(round(paths[0, 0, 1] / 2), 4)
    w = pl.Lasso(lam=lam).fit(Z, Z @ paths[:, 1, 0]).weights_
    assert np.allclose(w, [np.interp(lam, *path) for path in paths], atol=0.01)
    return lam * np.abs(w).sum()


def price_of_a_shorter_model(sheet):
    Z, wanted = uncorrelated(int(sheet.numbers[0]), 4), 1 if "only one" in sheet else 2
    lams = np.arange(10.0, 500, 10)
    path = pl.coefficient_path(pl.Lasso(), Z, Z @ sheet.row("Least-squares weight"), lam=lams)
    return path.lam[(np.abs(path.weights) > 1e-6).sum(axis=1) <= wanted].min()


def what_a_zero_shows(sheet):
    kept = {name: sheet.row(name) != 0 for name in "ABC"}
    own = kept.pop(sheet.prose[-2])
    all_others = all(each.all() for each in kept.values())
    return only(
        {
            "takes turns": own.any() and any((own != each).all() for each in kept.values()),
            "adds little": not own.any() and all_others,
            "job of its own": own[1:].all() and all_others,
            "too heavy": not np.any([own, *kept.values()]),
        }
    )


def pool_two_folds(sheet):
    e = np.repeat(sheet.row("RMSE on them"), sheet.row("Rows held out").astype(int))
    return pl.mse(e, 0 * e)


def cross_validate_the_mean(sheet):
    model, folds = pl.LeastSquares(degree=0), sheet.cells["Fold"]
    return pl.cross_validate(model, np.arange(4), sheet.row("Target"), folds=folds).mse


def leave_one_row_out(sheet):
    target, h, fitted = sheet.numbers
    # Among these 20 rows, the last one's leverage is 1/20 + (its distance from the mean)² / Sxx.
    others = uncorrelated(19, 1)[:, 0]
    x = np.r_[others, np.sqrt(19 * (h - 0.05) / (0.95 * (1 - h)))]
    assert np.isclose(pl.LeastSquares().fit(x, np.eye(20)[-1]).predict(x[-1:])[0], h)
    y = np.r_[np.full(19, (fitted - h * target) / (1 - h)), target]
    assert np.isclose(pl.LeastSquares().fit(x, y).predict(x[-1:])[0], fitted)
    return pl.LeastSquares().fit(others, y[:-1]).predict(x[-1:])[0]


def flaw_in_a_cross_validation(sheet):
    signs = {
        "relatives": "shuffled the rows|Each row was",
        "choose the features": "in the table|over all the rows",
        "lucky fold": "best fold|lowest held-out",
    }
    return flaw(sheet, signs)


def one_step(sheet):
    beta, rate = sheet.numbers
    model = pl.GradientDescent(
        learning_rate=rate, epochs=1, standardize=False, tolerance=0, start=[0, beta]
    )
    # From an intercept of zero, the slope's first step is the same with an intercept or without.
    with warnings.catch_warnings(action="ignore", category=pl.FitWarning):
        return model.fit(sheet.row("x"), sheet.row("y")).coef_[0]


def limit_from_one_step(sheet):
    bottom, rate, before, after = sheet.numbers
    x = np.sqrt((before - after) / (before - bottom) / rate / 2) * np.array([-1, 1])

    def step(rate):
        def loss(beta):
            return pl.mse(bottom * x, beta * x)

        return before - rate * (loss(before + 0.5) - loss(before - 0.5))

    assert np.isclose(step(rate), after)
    # At the limit, a step lands just as far away on the other side.
    return 2 * (before - bottom) / (before - step(1))


def count_the_steps(sheet):
    epochs, n, batch = map(int, sheet.numbers)
    return sum(1 for _ in range(epochs) for _ in range(0, n, batch))


def read_a_loss_curve(sheet):
    excess = sheet.drawn()["Descent"][1] - sheet.after("MSE of")
    changes = np.diff(excess)
    return only(
        {
            "diverging": (changes > 0).all(),
            "not arrived": (changes <= 0).all() and excess[-1] > 3,
            "jittering": changes.min() < 0 < changes.max() and "small batches" in sheet,
            "converged": abs(excess[-5:]).max() < 0.1,
        }
    )


def one_standard_error(sheet):
    mse = sheet.row("MSE")
    return sheet.row("λ")[mse <= mse.min() + sheet.row("SE")[mse.argmin()]].max()


class Counted:
    """A model that only counts its fits."""

    fits: ClassVar = []

    def __init__(self, degree=1, lam=0):
        self.degree, self.lam = degree, lam

    def get_params(self, deep=True):
        return vars(self).copy()

    def set_params(self, **settings):
        vars(self).update(settings)
        return self

    def fit(self, X, y):
        self.fits.append(1)
        return self

    def predict(self, X):
        return np.zeros(len(X))


def count_the_fits(sheet):
    degrees, lams, outer, inner = map(int, sheet.numbers)
    Counted.fits.clear()
    x = np.arange(20.0)
    pl.grid_search(Counted(), x, x, folds=inner, degree=range(degrees), lam=range(lams))
    return outer * len(Counted.fits)


def logarithmic_grid(sheet):
    count, low, high = sheet.numbers
    return np.geomspace(low, high, int(count))[1 if "second" in sheet else 2]


def what_to_search_next(sheet):
    mse = sheet.row("MSE")
    best = mse.argmin()
    steep = np.sort(mse)[1] - mse[best] > 2 * sheet.after("about")
    return {0: "smaller", 4: "larger"}.get(best, "finely") if steep else "Stop"


def what_to_seal(sheet):
    new = "keep no records|outside the survey" in sheet, "next ten|to come" in sheet
    return {(0, 0): "Single", (1, 0): "row of some", (0, 1): "row of the", (1, 1): "^The"}[new]


def read_a_residual_plot(sheet):
    x, e = sheet.drawn()["dots"]
    left = e - pl.LeastSquares(degree=2).fit(x, e).predict(x)
    second, largest = np.sort(abs(e))[-2:]
    outlier = largest > 3 * second
    signs = {
        "bend": pl.r2(e, e - left) > 0.4,
        "fan": not outlier and left[-12:].std() > 2.5 * left[:12].std(),
        "outlier": outlier,
    }
    return only(signs | {"No pattern": not any(signs.values())})


def share_to_report(sheet):
    *_, test, baseline = sheet.column()
    y = np.array([-baseline, baseline])
    return 100 * pl.r2(y, y + test)


def a_line_for_each_category(sheet):
    kind = re.search(r"the type (\w+)", sheet.prose)[1]
    c, d = (f"{letter} is for {kind}" in sheet for letter in "cd")
    return sheet.model()(x=sheet.after("x ="), c=c, d=d)


def fill_and_flag(sheet):
    cells = re.search("training rows: (.*?);", sheet.prose)[1].replace("missing", "nan")
    x = np.array([float(cell) for cell in cells.split(", ")])
    y = sheet.model()(x=np.nan_to_num(x, nan=np.nanmedian(x)), m=np.isnan(x))
    model = pl.Prepared(pl.LeastSquares()).fit({"x": x}, y)
    held_out = numbers(re.search(r"held-out rows: (.*?)\.", sheet.prose)[1])
    return model.predict({"x": np.insert(held_out, 1, np.nan)})[1]


def column_that_cheats(sheet):
    later = (
        "circling|paid|burned|served|bill|discharge|visits|duty|loan|carted|Income|before harvest"
    )
    return only({name: re.search(later, name) for name in re.findall("- (.*):", sheet.text)})


def flaw_in_the_preparation(sheet):
    signs = {
        "coded": "0, 1 and 2|1 to 3",
        "missing values": "deleted|left out",
        "compared": r"just 0\.",
    }
    return flaw(sheet, signs)


def like_with_like(sheet):
    *inputs, y = map(sheet.row, list(sheet.cells)[1:])
    model = pl.LeastSquares().fit(np.column_stack(inputs), y)
    assert np.allclose(model.predict(np.column_stack(inputs)), y)
    return model.coef_[1]


def partial_dependence(sheet):
    X = np.array(list(itertools.product([1.0, 2, 3], repeat=2)))
    model = pl.LeastSquares(degree=2).fit(X, sheet.model()(x=X[:, 0], u=X[:, 1]))
    rows = np.column_stack([sheet.row("x"), sheet.row("u")])
    return np.interp(sheet.after("at x ="), *pl.effect(model, rows, 0))


def permutation_importance(sheet):
    y, x, moved = map(sheet.row, sheet.cells)
    assert sorted(x) == sorted(moved)
    return pl.rmse(y, sheet.model()(x=moved)) - pl.rmse(y, sheet.model()(x=x))


def what_a_coefficient_says(sheet):
    signs = {"^At the same": r"\du\.", "^Giving": "lottery|dice", "slope at zero": "x²"}
    return flaw(sheet, signs).replace("no serious flaw", "nothing held")


def three_kinds_of_importance(sheet):
    baseline, alone, full, spoiled, without = sheet.column()
    found = alone < baseline - 1, spoiled > full + 1, without > full + 1
    verdicts = {
        (1, 1, 1): "no other",
        (1, 1, 0): "could",
        (1, 0, 0): "hardly",
        (0, 0, 0): "no sign",
    }
    return verdicts[found]


def bootstrap_standard_error(sheet):
    slopes = itertools.cycle(sheet.numbers[1:])
    return pl.bootstrap(lambda x: next(slopes), np.arange(100), resamples=5).standard_error


def half_width(sheet):
    _, *e, percent = sheet.numbers
    return pl.half_width(e, percent / 100)


def read_a_regression_table(sheet):
    _, units, _ = sheet.numbers
    [name] = [name for name, cells in sheet.cells.items() if "?" in cells]
    assert f"higher in {name.lower()}" in sheet
    b, t, p = sheet.row(name)
    # Rows whose own table is the printed one.
    x, u, e = np.tile(hadamard(4)[:, 1:], (150, 1)).T
    y = b * x + u + e * b / t * np.sqrt(597)
    table = pl.regression_table(pl.LeastSquares(), np.column_stack([x, u]), y)
    assert np.isclose(table.t[1], t)
    assert table.p[1] < p if "<" in sheet.cells[name][-1] else abs(table.p[1] - p) < 0.006
    return units * (table.coef[1] + (2 if "upper" in sheet else -2) * table.standard_error[1])


def which_interval(sheet):
    asked = sheet.prose.partition("90% sure")[2]
    if "differ" in asked:
        return "slope"
    if numbers(asked)[0] > sheet.after(r"from \d+ to"):
        return "None"
    return "band" if re.search("average|thousands", asked) else "prediction"


def call_the_contest(sheet):
    lead, low, high = sheet.row("A minus B")
    assert lead == sheet.row("A")[0] - sheet.row("B")[0]
    if "these same rows" in sheet:
        return "unfair"
    return only({"that A": high < 0, "that B": low > 0, "too close": low < 0 < high})
