"""A study's score and intervals, beside those on fresh rows from the same simulation."""

import numpy as np
import pytest

from polylearn import Study, rmse


def soils(units, each, jitter=0.0, depth=False, label=None, seed=0):
    """Units that differ by 8 for no reason in the table, each measured to within 1."""
    random, unit = np.random.default_rng(seed), np.repeat(np.arange(units), each)
    true = random.normal(10, 2, (units, 3))[unit]
    X = (true + random.normal(0, jitter, true.shape)).round(2)
    table = dict(zip(["nitrogen", "rain", "slope"], X.T, strict=True))
    table["y"] = 2 * true[:, 0] + random.normal(30, 8, units)[unit] + random.normal(size=len(unit))
    if depth:
        table["depth"] = random.uniform(0, 10, len(unit)).round(1)
        table["y"] += table["depth"]
    return table | ({label: [f"{seed}-{u}" for u in unit]} if label else {})


@pytest.mark.parametrize(
    "kind",
    [
        {"jitter": 0.05},
        {"depth": True},
        {"jitter": 1, "depth": True, "label": "plot"},
    ],
)
def test_repeated_measurements_are_scored_as_new_units_will_be(kind):
    study = Study(soils(24, 4, **kind), target="y", degree=1)
    fresh = soils(500, 1, seed=1, **kind)
    predicted, low, high, _ = study.forecast(fresh)
    assert rmse(fresh["y"], predicted) < 1.5 * study.test.rmse
    assert np.mean((low <= fresh["y"]) & (fresh["y"] <= high)) > 0.8
    assert "groups:" in repr(study)


def test_a_plot_among_the_categories_is_scored_for_more_of_its_own_rows():
    table = soils(24, 4, jitter=1, label="plot")
    assert "The score is for a new “plot”" in repr(Study(table, target="y", degree=1))
    study = Study(table, target="y", degree=1, categories="plot")
    assert "groups:" not in repr(study) and study.test.rmse < 2


def test_a_curve_through_uneven_doses_has_no_groups():
    dose, heat = np.repeat(np.geomspace(1, 100, 12).round(1), 7), np.tile(np.arange(7), 12)
    y = np.sin(dose / 20) + heat / 20 + np.random.default_rng(0).normal(0, 0.02, len(dose))
    assert "groups:" not in repr(Study({"dose": dose, "heat": heat, "y": y}, target="y", degree=1))


def test_a_few_dated_listings_get_intervals_as_wide_as_their_noise():
    random = np.random.default_rng(0)
    posted, area = np.datetime64("2023-01-01") + random.integers(700, size=80), random.random(80)
    rent = 500 + 700 * area + random.normal(0, 100, 80)
    study = Study({"posted": posted, "area": area, "rent": rent}, target="rent", degree=1)
    _, low, high, _ = study.forecast({"posted": "2025-01-15", "area": 0.5})
    assert 130 < (high - low)[0] / 2 < 210


def test_an_interval_just_past_a_wiggly_curve_stays_of_the_target_s_size():
    x = np.linspace(0, 10, 200)
    y = np.exp(2 * np.sin(1.3 * x) + np.random.default_rng(0).normal(0, 0.05, 200))
    _, low, high, _ = Study({"x": x, "y": y}, target="y").forecast({"x": [-2, 12]})
    assert (high - low).max() < 20 * y.max()


def test_one_slip_in_a_total_does_not_hide_its_parts():
    adults, children, heat = np.random.default_rng(0).poisson(40, (3, 90))
    total = adults + children + 10 * (np.arange(90) == 5)
    table = {"heat": heat, "adults": adults, "children": children, "total": total}
    said = repr(Study(table, target="total", degree=1))
    assert "“adults”" in said and "“children”" in said and "“heat”" not in said


def test_noisy_exponential_growth_goes_on_growing():
    x = np.linspace(0, 19, 20)
    y = 10 * np.exp(0.33 * x + np.random.default_rng(3).normal(0, 0.03, 20))
    [predicted], *_ = Study(x, y).forecast([24])
    assert predicted == pytest.approx(10 * np.exp(0.33 * 24), rel=0.1)
