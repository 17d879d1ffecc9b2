"""Lesson 12: its explorers against scikit-learn, and its claims on other samples."""

import numpy as np
import pytest
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import polylearn as pl
from polylearn.explore import effects
from tests.course.inside import readout, variables

SEEDS = range(1, 21)


@pytest.fixture(scope="module")
def lesson():
    return variables("12")


@pytest.fixture(scope="module")
def quadratic(lesson):
    steps = StandardScaler(), PolynomialFeatures(2), LinearRegression()
    return make_pipeline(*steps).fit(lesson.train.X, lesson.train.y)


@pytest.mark.parametrize("others", [[], ["area"], ["year built"], ["rooms"], ["area", "rooms"]])
def test_the_residuals_have_the_coefficient_as_their_slope(lesson, others):
    X = np.column_stack([lesson.inputs[name] for name in ["bedrooms", *others]])
    expected = LinearRegression().fit(X, lesson.price).coef_[0]
    explorer = effects.columns_enter(lesson.inputs, lesson.price, "price")
    chosen = dict.fromkeys(others, "in")
    [found] = readout(explorer, **chosen).values()
    assert found == pytest.approx(expected, abs=0.05)
    points = explorer.frame(**chosen).marks[0][0]
    assert np.polyfit(*points.coordinates, 1)[0] == pytest.approx(expected)
    assert (expected < 0) == bool({"area", "rooms"} & set(others))


def test_partial_dependence_is_scikit_learns(lesson, quadratic):
    rows, names, values = lesson.train, lesson.names, [1, 3, 6]
    explorer = effects.set_one_input(quadratic, rows, names, "bedrooms", values, "area", "price")
    [expected] = partial_dependence(quadratic, rows.X, [0], custom_values={0: values})["average"]
    found = [readout(explorer, value)["mean prediction"] for value in values]
    assert found == pytest.approx(expected, abs=0.5)
    assert lesson.mean_prediction(quadratic, rows.X, 0, 3) == pytest.approx(expected[1])
    curve = effects.show_effects(quadratic, rows, names, ["area"], "price").panels[0].marks[-1]
    grid, heights = curve.coordinates
    [expected] = partial_dependence(quadratic, rows.X, [1], custom_values={1: grid})["average"]
    assert heights == pytest.approx(expected)


def test_importance_matches_other_shuffles(lesson, quadratic):
    rows = lesson.validation
    explorer = effects.shuffle_a_column(quadratic, rows, lesson.names, "price")
    expected = permutation_importance(
        quadratic,
        rows.X,
        rows.y,
        scoring="neg_root_mean_squared_error",
        n_repeats=30,
        random_state=0,
    )
    for j, name in enumerate(lesson.names):
        intact, shuffled = readout(explorer, name).values()
        assert abs(shuffled - intact - expected.importances_mean[j]) < expected.importances_std[j]


def test_the_story_of_the_quadratic_holds_on_other_splits(lesson):
    for seed in SEEDS:
        parts = pl.split(lesson.X, lesson.price, validation=0.3, test=0, seed=seed)
        train, held = parts.train, parts.validation
        model, without = (pl.Ridge(degree=2, lam=10).fit(train.X[:, :k], train.y) for k in (5, 4))
        two, four = (train.y[train.X[:, 0] == count].mean() for count in (2, 4))
        assert two < four
        assert lesson.mean_prediction(model, train.X, 0, 2) > lesson.mean_prediction(
            model, train.X, 0, 4
        )
        for j in (1, 2):
            ends = np.percentile(train.X[:, j], [5, 95])
            rise = np.diff([lesson.mean_prediction(model, train.X, j, end) for end in ends])
            assert 0 < rise < np.polyfit(train.X[:, j], train.y, 1)[0] * np.ptp(ends)
        rises = pl.importance(model, held.X, held.y)
        assert max(rises["x0"], rises["x4"]) < rises["x1"] / 2
        full = pl.rmse(held.y, model.predict(held.X))
        assert pl.rmse(held.y, without.predict(held.X[:, :4])) < 1.06 * full
        rooms = pl.LeastSquares().fit(train.X[:, 4], train.y)
        assert pl.r2(held.y, rooms.predict(held.X[:, 4])) > 0.05


def test_a_typical_difference_in_area(lesson):
    assert lesson.houses["area"].std() == pytest.approx(465, abs=0.5)


def test_half_of_the_homes_have_an_area_of_their_own(lesson):
    counts = np.unique(lesson.houses["area"], return_counts=True)[1]
    assert np.sum(counts == 1) / len(lesson.price) == pytest.approx(0.5, abs=0.01)


def test_twins_swing_while_their_sum_holds(lesson):
    twins = lesson.houses["area"][:, None] + np.random.default_rng(0).normal(0, 7, (989, 2))
    halves = [np.random.default_rng(seed).permutation(989)[:494] for seed in SEEDS]
    pairs = np.array([pl.LeastSquares().fit(twins[h], lesson.price[h]).coef_ for h in halves])
    assert pairs.std(axis=0).min() > 20 * pairs.sum(axis=1).std()


def test_only_the_lottery_finds_the_cause(lesson):
    for seed in SEEDS:
        random = np.random.default_rng(100 + seed)
        hours = lesson.struggle + random.uniform(0, 2, 1000)
        lottery = random.permutation(hours)
        assert np.polyfit(hours, lesson.exam(hours), 1)[0] < -4
        assert np.polyfit(lottery, lesson.exam(lottery), 1)[0] == pytest.approx(2, abs=0.75)


def test_the_fuels_richest_in_carbon_are_chars_poor_in_hydrogen():
    fuels = pl.datasets.columns("biomass")
    rich = fuels["carbon"] > 60
    assert fuels["hydrogen"][rich].mean() < 0.7 * fuels["hydrogen"][~rich].mean()
    assert (
        np.mean(
            ["char" in name.lower() or "coal" in name.lower() for name in fuels["material"][rich]]
        )
        > 0.5
    )


def test_hydrogens_coefficient_could_be_near_zero_or_double():
    fuels = pl.datasets.biomass()
    picks = np.random.default_rng(0).integers(len(fuels.y), size=(300, len(fuels.y)))
    slopes = [pl.LeastSquares().fit(fuels.X[pick], fuels.y[pick]).coef_[1] for pick in picks]
    low, high = np.percentile(slopes, [5, 95])
    assert low < 0.05 and high > 2 * 0.26
