"""What lessons 1 to 5 say in words, tried on seeds that the lessons do not use."""

import re

import numpy as np
import pytest
from myst_parser.mdit_to_docutils.base import default_slugify
from numpy.polynomial import Polynomial

import polylearn as pl
from polylearn.datasets import CURVED, NEARLY_LINEAR, WIGGLY, WORKED
from polylearn.explore.holdouts import validation_errors
from tests.course.lessons import ROOT

SEEDS = range(100, 120)
EXAMPLE, CARS = pl.datasets.worked_example(), pl.datasets.auto_mpg()
TRAIN = EXAMPLE.train
LAMS = np.logspace(-3, 3, 13)


def fitted(rows, degree):
    return pl.LeastSquares(degree).fit(rows.X, rows.y)


def score(model, rows):
    return pl.mse(rows.y, model.predict(rows.X))


def tuned(train, validation, degree, lams=LAMS):
    models = (pl.Ridge(degree, lam).fit(train.X, train.y) for lam in lams)
    return min(models, key=lambda model: score(model, validation))


def true_errors(population, rows, degrees):
    return [population.true_mse(fitted(rows, degree)) for degree in degrees]


def test_the_glossary_is_in_order_and_both_hosts_give_an_entry_one_name():
    text = (ROOT / "lessons" / "glossary.md").read_text(encoding="utf-8")
    entries = re.findall(r'^## (.*)<span data-jupyter-id="(.*)"></span>$', text, re.M)
    assert len(entries) == text.count("\n## ")
    assert [name for _, name in entries] == sorted({default_slugify(h) for h, _ in entries})


def test_1_lowering_the_constant_of_curve_a_costs_more_than_it_gains():
    sses = [pl.sse(TRAIN.y, Polynomial([c, -2.5, 1])(TRAIN.X)) for c in (6, 5.5, 5, 4)]
    assert sses == sorted(sses)


def test_1_an_outlier_doubles_the_rmse_and_adds_half_to_the_mae():
    before = TRAIN.y - Polynomial([4, -1.5, 1])(TRAIN.X)
    moved = np.arange(20) == np.argsort(TRAIN.X)[5]
    after = np.where(moved, 12, before)
    assert np.sum(before[~moved] ** 2) ** 0.5 == pytest.approx(6, abs=0.5)
    assert np.mean(after**2) > 2**2 * np.mean(before**2)
    assert np.abs(after).mean() / np.abs(before).mean() == pytest.approx(1.5, abs=0.1)


def test_2_more_slope_alone_helps_a_little_and_then_hurts():
    flat, gentle, steep = (pl.sse(TRAIN.y, 7 + slope * TRAIN.X) for slope in (0, 0.4, 2))
    assert 0.7 * flat < gentle < flat < steep / 1.5


def test_2_the_truth_loses_to_the_best_quadratic_which_loses_to_the_best_cubic():
    for rows in (WORKED.sample(20, seed) for seed in SEEDS):
        truth = pl.mse(rows.y, WORKED.f(rows.X))
        assert truth > score(fitted(rows, 2), rows) > score(fitted(rows, 3), rows)


def test_3_degree_9_usually_does_far_worse_than_it_did_for_us():
    errors = np.array([true_errors(WORKED, WORKED.sample(20, s), [1, 2, 9]) for s in SEEDS])
    assert np.mean(errors.argmin(axis=1) == 1) >= 0.9
    assert np.median(errors[:, 2]) > 3 * WORKED.true_mse(fitted(TRAIN, 9))


def test_3_the_validation_curve_dips_below_the_floor_and_is_lowest_at_degree_3():
    errors = validation_errors(EXAMPLE, range(13))
    assert errors.argmin() == 3 and errors.min() < 4


def test_3_the_more_the_truth_bends_the_higher_the_best_degree():
    def best(seed):
        populations = NEARLY_LINEAR, CURVED, WIGGLY
        return [np.argmin(true_errors(p, p.sample(25, seed), range(13))) for p in populations]

    assert best(1) == [1, 3, 7]
    straight, curved, wiggly = np.transpose([best(seed) for seed in SEEDS])
    assert np.mean(straight == 1) > 0.5 and np.mean(curved == 2) > 0.5
    assert (wiggly.min(), wiggly.max()) == (6, 9)


def test_3_more_rows_rescue_degree_9_and_not_degree_1():
    for many in (WORKED.sample(640, seed) for seed in SEEDS):
        line, ninth = true_errors(WORKED, many, [1, 9])
        assert ninth < 4.3 and line > 5.4
        assert score(fitted(many, 9), many) > score(fitted(TRAIN, 9), TRAIN)


def test_3_the_quadratic_was_lucky_beyond_the_rows():
    fits = [fitted(rows, 2) for rows in (TRAIN, *(WORKED.sample(20, seed) for seed in SEEDS))]
    ours, *others = (abs(fit.predict([5])[0] - WORKED.f(5)) for fit in fits)
    assert np.median(others) > 3 * ours


def test_3_five_powerful_cars_make_most_of_the_error_of_degree_9():
    seen, unseen = np.split(np.random.default_rng(0).permutation(392), [30])
    power = CARS["horsepower"]
    model = pl.LeastSquares(9).fit(power[seen], CARS.y[seen])
    squares = (CARS.y - model.predict(power)) ** 2
    beyond = power > power[seen].max()
    assert beyond.sum() == 5 and squares[beyond].sum() > 0.5 * squares[unseen].sum()


def test_4_degree_9_loses_its_lead_mostly_near_a_half():
    rows = EXAMPLE.validation
    squares = (rows.y - fitted(TRAIN, 9).predict(rows.X)) ** 2
    assert squares[abs(rows.X - 0.5) < 0.25].sum() > 0.6 * squares.sum()


def test_4_the_first_analysts_worst_miss_is_the_sample_with_the_most_sulfur():
    biomass = pl.datasets.biomass()
    sets = pl.split(biomass.X, biomass.y, seed=0)
    worst = np.abs(sets.test_report(fitted(sets.development, 2)).residuals).argmax()
    runner_up, most = np.sort(biomass["sulfur"])[-2:]
    assert sets.unseal().X[worst, -1] == most > 1.4 * runner_up


def test_4_refitting_helps_about_two_times_in_three_and_on_average():
    samples = (WORKED.sample(30, seed) for seed in range(100, 400))
    fits = [[fitted(rows.take(np.arange(n)), 2) for n in (20, 30)] for rows in samples]
    gains = np.array([WORKED.true_mse(few) - WORKED.true_mse(more) for few, more in fits])
    assert np.mean(gains > 0) == pytest.approx(2 / 3, abs=0.08) and gains.mean() > 0


def test_4_for_the_cars_the_bend_survives_a_new_split_and_the_best_degree_does_not():
    splits = (pl.split(CARS["horsepower"], CARS.y, seed=seed) for seed in SEEDS)
    errors = np.array([validation_errors(each, range(1, 11)) for each in splits])
    assert (errors[:, 1] < errors[:, 0]).all()
    assert np.bincount(errors.argmin(axis=1)).max() < 8


def test_4_in_twenty_fresh_splits_the_bend_always_helps_and_degree_7_wins_five():
    rows = pl.split(CARS["horsepower"], CARS.y, 0.25, 0.25, seed=0).development
    splits = (pl.split(rows.X, rows.y, 1 / 3, test=0, seed=seed) for seed in range(20))
    errors = np.array([validation_errors(each, range(1, 11)) for each in splits])
    assert (errors[:, 1] < errors[:, 0]).all() and np.sum(errors.argmin(axis=1) + 1 == 7) == 5


def test_5_ridge_nearly_always_improves_on_degree_9_and_seldom_catches_the_quadratic():
    beats = []
    for seed in SEEDS:
        train, validation = WORKED.sample(20, seed), WORKED.sample(10, seed + 50)
        ridge = WORKED.true_mse(tuned(train, validation, 9))
        beats.append(np.less(ridge, true_errors(WORKED, train, [9, 2])))
    ninth, quadratic = np.mean(beats, axis=0)
    assert ninth >= 0.9 and quadratic <= 0.2


def test_5_a_little_bias_buys_a_large_cut_in_variance():
    grid, truth = np.linspace(0, 4, 101), WORKED.f(TRAIN.X)
    targets = truth + np.random.default_rng(1).normal(0, 2, (100, 20))
    parts = []
    for lam in (0, 1, 100):
        fits = np.array([pl.Ridge(9, lam).fit(TRAIN.X, y).predict(grid) for y in targets])
        parts.append([np.mean((fits.mean(axis=0) - WORKED.f(grid)) ** 2), fits.var(axis=0).mean()])
    bias, variance = np.transpose(parts)
    assert bias[1] < 0.3 < 2 < bias[2] and variance[0] / 3 > variance[1] > variance[2]


def test_5_the_shares_kept_of_a_sum_and_a_difference():
    train = pl.split(CARS[["displacement", "horsepower"]], CARS.y, seed=0).train
    n, r = len(train), np.corrcoef(train.X.T)[0, 1]
    plain, shrunk = (pl.Ridge(lam=lam).fit(train.X, train.y).weights_ for lam in (0, 50))
    for sign, quoted in [(1, 0.88), (-1, 0.29)]:
        kept = (shrunk @ [1, sign]) / (plain @ [1, sign])
        assert kept == pytest.approx(n * (1 + sign * r) / (n * (1 + sign * r) + 50))
        assert round(kept, 2) == quoted


def test_5_one_car_ruins_the_cubic_and_other_splits_are_less_dramatic():
    ours = pl.split(CARS.X, CARS.y, seed=0)
    squares = (ours.validation.y - fitted(ours.train, 3).predict(ours.validation.X)) ** 2
    assert squares.max() > 0.9 * squares.sum()
    errors = [validation_errors(pl.split(CARS.X, CARS.y, seed=s), [3]) for s in SEEDS]
    assert np.max(errors) < squares.mean()


def test_5_ridge_rescues_the_meats_on_nearly_every_split():
    meats = pl.datasets.meats()
    _, once = np.unique(meats.X, axis=0, return_index=True)
    rescued = milder = 0
    for seed in SEEDS:
        sets = pl.split(meats.X[once, ::2], meats.y[once], 1 / 3, 1 / 3, seed)
        ridge = pl.Ridge(lam=1e-4).fit(sets.train.X, sets.train.y)
        plain = score(fitted(sets.train, 1), sets.validation)
        rescued += score(ridge, sets.validation) < plain
        milder += plain < 68
    assert rescued >= 18 and milder >= 13
