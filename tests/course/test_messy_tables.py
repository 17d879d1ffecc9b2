"""Lesson 11: its explorers against scikit-learn and NumPy, and its claims on other folds."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import KFold, cross_val_predict

import polylearn as pl
from polylearn.explore import messy
from tests.course.inside import readout, variables

SEEDS = range(1, 21)


@pytest.fixture(scope="module")
def lesson():
    return variables("11")


def held_out(X, y):
    return cross_val_predict(LinearRegression(), X, y, cv=KFold(10, shuffle=True, random_state=0))


def errors(columns, y):
    X = np.column_stack(columns)
    return np.sqrt([pl.cross_validate(pl.LeastSquares(), X, y, seed=seed).mse for seed in SEEDS])


def test_group_lines_match_separate_fits(lesson):
    x, y, species = lesson.bill, lesson.mass, lesson.species
    explorer, dummies = messy.group_lines(x, y, species), pd.get_dummies(species).to_numpy()
    designs = {
        "one line": x[:, None],
        "numbered": np.column_stack([x, dummies.argmax(axis=1)]),
        "parallel": np.column_stack([x, dummies]),
        "a line each": np.column_stack([dummies, dummies * x[:, None]]),
    }
    for model, X in designs.items():
        found = readout(explorer, model)["cross-validated RMSE"]
        assert found == pytest.approx(pl.rmse(y, held_out(X, y)), abs=0.5)
    quoted = [readout(explorer, model)["cross-validated RMSE"] for model in designs]
    assert quoted[:3] == [648, 531, 378]
    for name in np.unique(species):
        slope = np.polyfit(x[species == name], y[species == name], 1)[0]
        assert f"{name} {slope:.3g}" in explorer.frame("a line each").sentence


def test_indicators_gain_much_and_separate_slopes_little(lesson):
    bill, code = lesson.bill, np.unique(lesson.species, return_inverse=True)[1]
    kinds = [code == 1, code == 2]
    one, numbered, parallel, each = (
        errors([bill, *more], lesson.mass)
        for more in ([], [code], kinds, kinds + [bill * kind for kind in kinds])
    )
    assert np.all(one > numbered) and np.all(numbered > parallel + 100)
    assert np.all((each < parallel) & (parallel < each + 10))


@pytest.mark.parametrize("fill", [0, 70, 140])
def test_a_flag_makes_the_fill_irrelevant(lesson, fill):
    x, y = lesson.houses["frontage"], lesson.price / 1000
    explorer, missing = messy.fill_the_gaps(x, y, [0, 70, 140]), np.isnan(x)
    bare, flagged = readout(explorer, fill, "no"), readout(explorer, fill, "yes")
    line = np.polyfit(np.where(missing, fill, x), y, 1)
    assert bare["prediction for the imputed rows"] == pytest.approx(
        np.polyval(line, fill), rel=1e-3
    )
    assert flagged["slope"] == pytest.approx(np.polyfit(x[~missing], y[~missing], 1)[0], abs=5e-3)
    assert flagged["prediction for the imputed rows"] == pytest.approx(y[missing].mean(), abs=0.05)


def test_only_the_targets_log_closes_the_fan(lesson):
    explorer, scales = (
        messy.close_the_fan(lesson.area, lesson.price),
        {"as it is": abs, "log": np.log},
    )
    for target, source in np.array(np.meshgrid([*scales], [*scales])).reshape(2, -1).T:
        y = scales[target](lesson.price)
        squares = (y - held_out(scales[source](lesson.area)[:, None], y)) ** 2
        small, _, large = np.array_split(squares[np.argsort(lesson.area, kind="stable")], 3)
        [found] = readout(explorer, target, source).values()
        assert found == pytest.approx(np.sqrt(large.mean() / small.mean()), abs=0.05)
        assert found < 1.4 if target == "log" else 2.7 < found < 3.3


@pytest.mark.parametrize("degree", [1, 2, 6])
def test_forward_and_shuffled_errors(lesson, degree):
    year, co2, later = lesson.year, lesson.co2, lesson.year >= 1977
    found = readout(messy.shuffled_or_forward(year, co2, lesson.starts), "forward", 1, degree)
    misses = []
    for start in lesson.starts:
        curve = np.polynomial.Polynomial.fit(year[year < start], co2[year < start], degree)
        misses += list((co2 - curve(year))[(start <= year) & (year < start + 5)])
    assert found["forward RMSE"] == pytest.approx(np.sqrt(np.mean(np.square(misses))), rel=5e-3)
    for seed in SEEDS:
        shuffled = pl.cross_validate(pl.LeastSquares(degree), year, co2, 5, seed).predictions
        assert found["shuffled RMSE"] == pytest.approx(pl.rmse(co2[later], shuffled[later]), 0.03)


def test_the_season_is_much_of_what_the_quadratic_misses(lesson):
    t, month = lesson.year - 1980, lesson.months % 12
    with_months = errors([t, t**2, *(month == m for m in range(1, 12))], lesson.co2)
    assert np.all(with_months < errors([t, t**2], lesson.co2) / 2)


def test_every_home_without_a_garage_area_gets_zero_and_no_frontage_is_zero(lesson):
    assert np.sum(lesson.inputs["garage_area"] == 0) == np.isnan(lesson.garage).sum() == 52
    assert np.nanmin(lesson.inputs["frontage"]) > 0


def test_a_fill_at_either_end_flattens_the_line(lesson):
    explorer = messy.fill_the_gaps(lesson.houses["frontage"], lesson.price / 1000, [0, 70, 140])
    low, middle, high = (readout(explorer, fill, "no")["slope"] for fill in (0, 70, 140))
    assert max(low, high) < middle / 2
    assert middle == pytest.approx(readout(explorer, 70, "yes")["slope"], abs=0.02)


def test_the_weather_skips_no_day(lesson):
    assert set(np.diff(lesson.weather["date"].astype("datetime64[D]")).astype(int)) == {1}


def test_the_harder_baseline_is_the_mean_for_wind_and_today_for_temperature(lesson):
    wind, highest = (lesson.weather[name] for name in ("wind", "highest"))
    assert wind.std() < pl.rmse(wind[1:], wind[:-1])
    assert highest.std() > 2 * pl.rmse(highest[1:], highest[:-1])


def test_the_log_of_price_wins_on_most_other_splits(lesson):
    wins = 0
    for seed in SEEDS:
        parts = pl.split(lesson.inputs, lesson.price, test=0, seed=seed)
        train, held = parts.train, parts.validation
        plain, logged = (
            pl.Prepared(pl.Ridge(lam=1), logs=["area", "lot_area"], log_target=log_target)
            .fit(train.X, train.y)
            .predict(held.X)
            for log_target in (False, True)
        )
        wins += pl.mse(held.y, logged) < pl.mse(held.y, plain)
    assert wins >= 17


def test_a_shrunken_mean_is_ridge_on_an_indicator():
    assert Ridge(alpha=3, fit_intercept=False).fit([[1], [1]], [30, 50]).coef_ == pytest.approx(16)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda x: messy.group_lines(x, x, x), "2 to 4 different labels"),
        (lambda x: messy.fill_the_gaps(x, x, [0, 1]), "needs some missing values"),
        (lambda x: messy.close_the_fan(x, x), "above zero"),
        (lambda x: messy.shuffled_or_forward(x, x, [0, 10]), "rows before the first"),
    ],
)
def test_unsuitable_data_is_refused(make, words):
    with pytest.raises(ValueError, match=words):
        make(np.arange(20.0))
