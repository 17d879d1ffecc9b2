"""Lesson 13: its explorers against other calculations, and its claims on other seeds."""

from math import erf

import numpy as np
import pytest

import polylearn as pl
from polylearn.datasets import WORKED
from polylearn.explore import uncertainty
from tests.course.inside import readout, variables

SEEDS = range(1, 21)


@pytest.fixture(scope="module")
def lesson():
    return variables("13")


def refits(rows, seed, count=200):
    """Bootstrap quadratics, as weighted fits by the normal equations."""
    weights = np.random.default_rng(seed).multinomial(len(rows), [1 / len(rows)] * len(rows), count)
    design = np.vander(rows.X, 3)
    weighted = design.T * weights[:, None]
    return np.linalg.solve(weighted @ design, (weighted @ rows.y)[..., None])[..., 0]


def exact_coverage(population, curve, reach, low, high):
    x = np.linspace(low, high, 400)
    edges = (curve(x) - population.f(x) + [[-reach], [reach]]) / population.noise_sd
    return np.mean(np.diff(np.vectorize(erf)(edges / 2**0.5), axis=0)) / 2


def test_the_band_is_the_lessons_own_bootstrap(lesson):
    explorer = uncertainty.growing_band(WORKED, 2, at=2)
    for count in (20, 300):
        low, high = np.percentile(lesson.refits[:count] @ [4, 2, 1], [5, 95])
        assert f"{low:.2f} to {high:.2f}" in explorer.frame(count, 60).numbers.values()


def test_the_bootstrap_is_close_but_a_little_narrow():
    samples = [refits(WORKED.sample(60, seed), seed)[:, 0] for seed in range(400)]
    low, high = np.percentile(samples, [5, 95], axis=1)
    assert 0.84 < np.mean((low < 1) & (high > 1)) < 0.9
    assert np.std(samples, axis=1).mean() == pytest.approx(0.22, abs=0.02)


def test_bands_flare_at_the_ends_and_halve_with_four_times_the_rows():
    places = np.vander([0, 2, 4], 3).T
    few, many = (
        np.array([(refits(WORKED.sample(n, seed), seed) @ places).std(axis=0) for seed in SEEDS])
        for n in (60, 240)
    )
    assert np.all(many[:, [0, 2]] > many[:, [1]])
    assert few.mean() / many.mean() == pytest.approx(2, abs=0.25)


def test_what_each_kind_of_interval_catches():
    explorer, train = uncertainty.catch_new_rows(WORKED), WORKED.sample(30, 0)
    for degree, percent in [(1, 50), (2, 90), (9, 80), (9, 90)]:
        curve, caught = np.polynomial.Polynomial.fit(train.X, train.y, degree), {}
        for source, rows in {"training": train, "held-out": WORKED.sample(999, 1)}.items():
            reach = pl.half_width(rows.y - curve(rows.X), percent / 100)
            caught[source] = readout(explorer, f"{source} misses", degree, percent)["caught"]
            expected = 100 * exact_coverage(WORKED, curve, reach, 0, 4)
            assert caught[source] == pytest.approx(expected, abs=2)
        assert caught["held-out"] == pytest.approx(percent, abs=3)
        assert degree < 9 or caught["training"] < percent - 5
    band, training, held_out = (
        [readout(explorer, source, degree, 90) for degree in (1, 2, 9)]
        for source in ("the band", "training misses", "held-out misses")
    )
    assert all(numbers["caught"] < 70 for numbers in band)
    assert training[0]["caught"] > 88 and 62 < training[2]["caught"] < 70
    assert np.argmin([numbers["median width"] for numbers in held_out]) == 1


def test_the_shaded_places_end_at_the_half_width(lesson):
    shading = uncertainty.ten_places(lesson.nine, covered=8).marks[0]
    assert shading.coordinates[2] == pl.half_width(lesson.nine, 0.8) == 3


def test_training_misses_fall_short_most_for_the_flexible_model():
    caught = {2: [], 9: []}
    for seed in SEEDS:
        rows = WORKED.sample(30, seed)
        for degree, shares in caught.items():
            curve = np.polynomial.Polynomial.fit(rows.X, rows.y, degree)
            reach = pl.half_width(rows.y - curve(rows.X), 0.9)
            shares.append(exact_coverage(WORKED, curve, reach, 0, 4))
    assert np.mean(caught[9]) + 0.1 < np.mean(caught[2]) < 0.9


def test_dear_homes_are_let_down_on_other_splits_and_the_log_overshoots(lesson):
    plain, logged = (
        np.mean([lesson.coverage(y, seed) for seed in range(20, 40)], axis=0)
        for y in (lesson.price, np.log(lesson.price))
    )
    assert [plain[0], logged[0]] == pytest.approx([0.9, 0.9], abs=0.02)
    assert plain[2] < 0.83 and plain[1] > 0.95
    assert logged[1] < 0.88 and logged[2] > 0.9


def intervals(squares, resamples=200, tail=5):
    """The bootstrap interval for the mean of each row of ``squares``, by random weights."""
    size = squares.shape[1]
    weights = np.random.default_rng(0).multinomial(size, [1 / size] * size, resamples) / size
    return np.percentile(squares @ weights.T, [tail, 100 - tail], axis=1)


def coverage(squares, truth, tail=5):
    low, high = intervals(squares, 1000, tail)
    return np.mean((low <= truth) & (truth <= high))


def test_heavy_tails_part_the_two_scores_and_narrow_the_interval(lesson):
    test, held = ((s.y - lesson.model.predict(s.X)) ** 2 for s in (lesson.test, lesson.held_out))
    low, high = intervals(np.array([test, held]), 2000)
    assert high[0] < held.mean() and test.mean() < low[1]
    assert np.sort(held)[-3:].sum() / held.sum() == pytest.approx(0.25, abs=0.01)
    assert np.sort(held)[-3] > test.max()

    random, pool = np.random.default_rng(0), np.append(test, held)
    draws = random.choice(pool, (2000, len(test)))
    assert coverage(draws, pool.mean()) == pytest.approx(0.84, abs=0.02)
    assert np.mean(intervals(draws)[1] < pool.mean()) > 0.1
    assert coverage(random.normal(size=draws.shape) ** 2, 1) == pytest.approx(0.9, abs=0.02)


def test_honest_intervals_clash_about_one_time_in_five():
    squares = np.random.default_rng(0).normal(size=(2000, 247)) ** 2
    (low, high), other = intervals(squares, 500), squares.mean(axis=1)[::-1]
    outside = (other < low) | (other > high)
    assert np.mean(outside & outside[::-1]) == pytest.approx(0.2, abs=0.04)


def test_blocks_widen_the_interval_for_spells_and_not_just_for_seasons(lesson):
    """A season of large misses widens it too, but comes every year, and so is no luck."""
    squares = (lesson.highest[365:] - lesson.highest[:-365]) ** 2
    month = np.arange(len(squares)) % 365 * 12 // 365
    squares /= (np.bincount(month, squares) / np.bincount(month))[month]
    days, blocks = (pl.bootstrap(np.mean, squares, block=b, resamples=300) for b in (None, 14))
    assert blocks.standard_error > 1.3 * days.standard_error


def test_only_resampling_countries_comes_near_the_promise(lesson):
    squares = ((lesson.life - lesson.predicted) ** 2).reshape(142, 12)
    assert (lesson.country[::12] == lesson.country.reshape(142, 12).T).all()
    draws = squares[np.random.default_rng(0).integers(142, size=(1000, 28))]
    assert coverage(draws.reshape(1000, -1), squares.mean()) == pytest.approx(0.5, abs=0.05)
    assert coverage(draws.mean(axis=2), squares.mean()) == pytest.approx(0.85, abs=0.025)
    # The project quotes this for a 98% interval.
    assert coverage(draws.mean(axis=2), squares.mean(), tail=1) == pytest.approx(0.93, abs=0.02)


def test_pairing_settles_what_overlapping_intervals_do_not(lesson):
    overlaps = 0
    for seed in SEEDS:
        train, held, _ = lesson.three_sets(seed)
        fits = {k: pl.LeastSquares().fit(train.X[:, :k], train.y) for k in (3, 4)}
        without, whole = ((held.y - fit.predict(held.X[:, :k])) ** 2 for k, fit in fits.items())
        low, high = intervals(np.array([without, whole, without - whole]), 500)
        assert low[2] > 0
        overlaps += low[0] < high[1]
    assert overlaps >= 18


def test_coverage_collapses_beyond_the_data(lesson):
    plants = lesson.plants
    explorer, held = uncertainty.beyond_the_data(plants), plants.sample(999, 1)
    outside = []
    for seed in range(21):
        rows = plants.sample(30, seed)
        curve = np.polynomial.Polynomial.fit(rows.X, rows.y, 2)
        reach = pl.half_width(held.y - curve(held.X), 0.9)
        assert exact_coverage(plants, curve, reach, 6, 7) < 0.1
        outside.append(np.percentile(refits(rows, seed) @ [36, 6, 1], 5) > plants.f(6))
        for start in (0, 3, 4, 6) if seed == 0 else ():
            expected = 100 * exact_coverage(plants, curve, reach, start, start + 1)
            assert readout(explorer, start, 2)["caught"] == pytest.approx(expected, abs=2)
    assert outside[0] and sum(outside) >= 18
