"""What lessons 6 to 10 say in words, tried on seeds that the lessons do not use."""

import itertools

import numpy as np
import pytest

import polylearn as pl
from polylearn.datasets import WORKED

SEEDS = range(1001, 1021)
TRAIN, CARS, CONCRETE = (
    pl.datasets.worked_example().train,
    pl.datasets.auto_mpg(),
    pl.datasets.concrete(),
)
POWER, MPG = CARS["horsepower"], CARS.y
RECIPES = CONCRETE.X[:, :7]
MIX = np.array([np.all(abs(RECIPES - recipe) <= 1, axis=1).argmax() for recipe in RECIPES])


def error(model, rows):
    return pl.mse(rows.y, model.predict(rows.X))


def tuned(kind, sets, degree=1):
    models = [kind(degree, lam).fit(sets.train.X, sets.train.y) for lam in np.logspace(0, 2.5, 6)]
    return min(models, key=lambda model: error(model, sets.validation))


def meats(seed):
    table = pl.datasets.meats()
    once = np.sort(np.unique(table.X, axis=0, return_index=True)[1])
    return pl.split(table.X[once], table.y[once], seed=seed)


def test_the_lasso_keeps_weight_and_year_but_usually_others_too():
    trains = [pl.split(CARS.X, MPG, seed=seed).train for seed in SEEDS]
    kept = np.array([pl.Lasso(lam=200).fit(rows.X, rows.y).weights_ != 0 for rows in trains])
    assert kept[:, [3, 5]].all() and np.mean(kept.sum(axis=1) > 2) > 0.7


def test_sand_leaves_first_and_returns_as_a_sign_of_little_cement_and_slag():
    lams = np.logspace(1, 4.4, 400)
    weights = pl.coefficient_path(pl.Lasso(), CONCRETE.X, CONCRETE.y, lams).weights
    signs = np.sign(weights[:, 6])
    assert np.argmin((weights == 0).argmax(axis=0)) == 6
    assert list(signs[np.diff(signs, prepend=2) != 0]) == [1, 0, -1, 0]
    # What each shrunken weight leaves for sand to explain. Slag leaves even more than cement.
    shrunk = pl.LeastSquares().fit(CONCRETE.X, CONCRETE.y).weights_ - weights[signs < 0]
    left = np.corrcoef(CONCRETE.X.T)[6] * shrunk
    assert (np.argsort(left)[:, :2] == [1, 0]).all() and (left[:, :2] < 0).all()


@pytest.mark.parametrize(
    ("effects", "winner", "loser"),
    [([2] * 4 + [0] * 36, pl.Lasso, pl.Ridge), ([0.4**0.5] * 40, pl.Ridge, pl.Lasso)],
)
def test_each_penalty_wins_on_its_own_kind_of_truth(effects, winner, loser):
    wins = 0
    for seed in SEEDS:
        random = np.random.default_rng(seed)
        X = random.normal(size=(1000, 40))
        sets = pl.split(X, X @ effects + random.normal(0, 2, 1000), validation=0.05, test=0.9)
        wins += error(tuned(winner, sets), sets.unseal()) < error(tuned(loser, sets), sets.test)
    assert wins >= 18


def test_neither_penalty_is_reliably_better_on_the_cars():
    splits = [pl.split(CARS.X, MPG, seed=seed) for seed in SEEDS]
    scores = [[error(tuned(k, s, 3), s.validation) for k in (pl.Ridge, pl.Lasso)] for s in splits]
    assert 6 <= sum(lasso < ridge for ridge, lasso in scores) <= 14


def test_a_few_regions_of_the_spectrum_come_close_to_ridge():
    regions, ratios = [], []
    for sets in map(meats, SEEDS):
        models = pl.Lasso(lam=10), pl.Ridge(lam=0.01)
        few, every = (model.fit(sets.train.X, sets.train.y) for model in models)
        channels = np.flatnonzero(few.weights_) + 1
        regions.append([abs(channels - middle).min() <= 4 for middle in (15, 41, 52)])
        ratios.append((error(few, sets.validation) / error(every, sets.validation)) ** 0.5)
    assert (np.mean(regions, axis=0) >= 0.8).all() and 1 < np.median(ratios) < 1.25


def test_shrinkage_hides_how_well_two_channels_can_do():
    ratios = []
    for sets in map(meats, SEEDS):
        rows, held = sets.train, sets.validation
        lasso = pl.Lasso(lam=100).fit(rows.X, rows.y)
        kept = lasso.weights_ != 0
        refit = pl.LeastSquares().fit(rows.X[:, kept], rows.y)
        ratios.append(pl.mse(held.y, refit.predict(held.X[:, kept])) / error(lasso, held))
    assert np.median(ratios) < 0.5


def test_a_neighbouring_channel_does_as_well():
    rows = meats(0).development
    choices = itertools.product([14, 15], [39, 40, 41], [50, 51, 52])
    scores = [pl.cross_validate(pl.LeastSquares(), rows.X[:, c], rows.y).mse for c in choices]
    assert max(scores) < 1.2 * min(scores)


def test_ten_folds_are_ten_times_steadier_than_a_holdout_and_two_are_shaky():
    splits = [pl.split(POWER, MPG, validation=0.25, test=0, seed=seed) for seed in SEEDS]
    single = [error(pl.LeastSquares(2).fit(s.train.X, s.train.y), s.validation) for s in splits]

    def spread(degree, k):
        model = pl.LeastSquares(degree)
        return np.ptp([pl.cross_validate(model, POWER, MPG, k, seed).mse for seed in SEEDS])

    assert spread(2, 10) < np.ptp(single) / 10 and spread(10, 2) > 3 * spread(10, 10)


def test_no_shuffle_of_the_twenty_rows_reveals_the_quadratics_true_error():
    quadratic = pl.LeastSquares(2)
    scores = [pl.cross_validate(quadratic, TRAIN.X, TRAIN.y, 5, seed).mse for seed in SEEDS]
    assert max(scores) < 0.8 * WORKED.true_mse(quadratic.fit(TRAIN.X, TRAIN.y))


def test_the_score_of_twenty_rows_wobbles_twice_as_much_as_our_standard_error_says():
    samples = [TRAIN, *(WORKED.sample(20, seed) for seed in range(1000, 1300))]
    ours, *others = (pl.cross_validate(pl.LeastSquares(2), s.X, s.y, 5) for s in samples)
    wobble = np.std([each.mse for each in others])
    assert wobble / ours.standard_error == pytest.approx(2, abs=0.5)
    assert np.median([each.standard_error for each in others]) < 0.8 * wobble


def test_degrees_1_2_and_9_have_no_near_tie_four_and_one():
    lams = np.logspace(-3, 3, 7)
    search = pl.grid_search(pl.Ridge(), TRAIN.X, TRAIN.y, degree=[1, 2, 9], lam=lams)
    best = pl.cross_validate(search.best_model, TRAIN.X, TRAIN.y)
    assert np.sum(search.mse <= best.mse + best.standard_error, axis=1).tolist() == [0, 4, 1]


def test_the_leftmost_row_supplies_nearly_all_of_degree_nines_score():
    guesses = pl.cross_validate(pl.LeastSquares(9), TRAIN.X, TRAIN.y, "loo").predictions
    squares = (TRAIN.y - guesses) ** 2
    assert squares[TRAIN.X.argmin()] > 0.95 * squares.sum()


def best_ten(X, y):
    return np.argsort(abs((y - y.mean()) @ (X / X.std(axis=0))))[-10:]


def test_choosing_features_outside_the_folds_finds_signal_in_noise():
    for seed in SEEDS:
        random = np.random.default_rng(seed)
        X, y, honest = random.normal(size=(50, 1000)), random.normal(size=50), np.empty(50)
        leaky = pl.cross_validate(pl.LeastSquares(), X[:, best_ten(X, y)], y, 5)
        for held in leaky.folds == np.arange(5)[:, None]:
            chosen = X[:, best_ten(X[~held], y[~held])]
            honest[held] = pl.LeastSquares().fit(chosen[~held], y[~held]).predict(chosen[held])
        assert pl.r2(y, leaky.predictions) > 0.3 and pl.r2(y, honest) < 0.1


def test_no_mix_is_parted_from_a_near_copy():
    alike = (abs(RECIPES[:, None] - RECIPES) <= 1).all(axis=2)
    assert (MIX[:, None] == MIX)[alike].all()


@pytest.mark.slow
def test_degree_three_owes_its_lead_on_concrete_to_relatives():
    def ratio(folds, seed):
        scores = pl.grid_search(
            pl.LeastSquares(), CONCRETE.X, CONCRETE.y, folds, seed, degree=[2, 3]
        )
        return scores.mse[1] / scores.mse[0]

    for seed in SEEDS:
        assert ratio(10, seed) < 0.8 and ratio(pl.fold_labels(1030, 10, seed, MIX), seed) > 0.95


@pytest.mark.slow
def test_degree_five_owes_its_lead_on_countries_to_their_other_years():
    world = pl.datasets.columns("gapminder")
    logs = np.log([world["population"], world["gdp_per_person"]])
    X, y = np.column_stack([world["year"], *logs]), world["life_expectancy"]
    for seed in SEEDS:
        by_row, by_country = (
            pl.grid_search(pl.LeastSquares(), X, y, folds, seed, degree=[1, 5]).mse
            for folds in (10, pl.fold_labels(len(y), 10, seed, world["country"]))
        )
        assert by_row[1] < by_row[0] and by_country[1] > by_country[0]


def test_a_round_bowl_needs_scaling_as_well_as_centring():
    def after_one_step(column):
        model = pl.GradientDescent(1, 0.5, 1, start=[6, 4], standardize=False, tolerance=0)
        return pl.mse(TRAIN.y, model.fit(column, TRAIN.y).predict(column))

    centred = TRAIN.X - TRAIN.X.mean()
    bottom = error(pl.LeastSquares().fit(TRAIN.X, TRAIN.y), TRAIN)
    assert after_one_step(centred / centred.std()) == pytest.approx(bottom)
    assert after_one_step(centred) > 1.2 * bottom


def test_a_middling_batch_is_best_and_a_lower_rate_wants_a_smaller_one():
    def best_size(rate, seed):
        def late_loss(size):
            model = pl.GradientDescent(1, rate, 2, size, seed=seed, tolerance=0)
            walk = model.trace(POWER, MPG)
            return walk.loss[walk.epochs > 1].mean()

        return min([392, 64, 32, 16, 8, 4, 2, 1], key=late_loss)

    assert all(best_size(0.03, seed) < best_size(0.1, seed) < 392 for seed in SEEDS[:5])


def test_stopping_early_beats_the_bottom_of_the_loss():
    for rows in (WORKED.sample(20, seed) for seed in SEEDS):
        early = pl.GradientDescent(9, epochs=30, start=[rows.y.mean()] + [0] * 9, tolerance=0)
        early, bottom = (model.fit(rows.X, rows.y) for model in (early, pl.LeastSquares(9)))
        assert WORKED.true_mse(early) < WORKED.true_mse(bottom)


def winner_and_simplest(n, samples):
    errors = []
    for rows in (WORKED.sample(n, 1000 + seed) for seed in range(samples)):
        grid = {"degree": range(1, 10), "lam": np.logspace(-3, 3, 7)}
        search = pl.grid_search(pl.Ridge(), rows.X, rows.y, **grid)
        simplest = pl.Ridge(**search.simplest_params).fit(rows.X, rows.y)
        errors.append([WORKED.true_mse(search.best_model), WORKED.true_mse(simplest)])
    return errors


@pytest.mark.slow
def test_the_one_standard_error_rule_has_a_worse_median_but_is_less_often_wild():
    typical, wild = np.quantile(winner_and_simplest(20, 300), [0.5, 0.97], axis=0)
    assert typical[0] < typical[1] and wild[0] > wild[1]


def test_the_one_standard_error_rule_costs_nothing_on_ten_times_the_rows():
    winner, simplest = np.median(winner_and_simplest(200, 20), axis=0)
    assert simplest == pytest.approx(winner, rel=0.03)


def test_on_the_cars_degree_three_needs_its_penalty_and_the_curse_is_small():
    trapped = lower = 0
    for seed in SEEDS:
        sets = pl.split(CARS.X, MPG, validation=0, seed=seed)
        rows = sets.development
        search = pl.grid_search(pl.Ridge(), rows.X, rows.y, degree=[2, 3], lam=[0.01, 3, 10, 30])
        trapped += search.mse[:, 0].argmin() == 0 and search.best_params["degree"] == 3
        lower += sets.test_mse(search.best_model) < search.best_mse
    assert trapped >= 15 and 6 <= lower <= 14


@pytest.mark.slow
def test_the_winners_score_is_too_low_more_often_than_a_fixed_models():
    too_low = []
    for rows in (WORKED.sample(30, seed) for seed in range(1000, 1300)):
        grid = {"degree": range(1, 7), "lam": np.logspace(-2, 2, 5)}
        search = pl.grid_search(pl.Ridge(), rows.X, rows.y, folds=5, **grid)
        truths = map(WORKED.true_mse, [pl.Ridge(2, 0.01).fit(rows.X, rows.y), search.best_model])
        too_low.append(np.less([search.mse[1, 0], search.best_mse], list(truths)))
    control, winner = np.mean(too_low, axis=0)
    assert 0.45 < control < 0.6 and winner > control + 0.08


@pytest.mark.slow
def test_the_countries_winner_holds_still_only_on_logged_inputs():
    table, grid = pl.datasets.countries(), {"degree": range(1, 7), "lam": np.logspace(-2, 2, 5)}
    raw, logged = (
        [pl.grid_search(pl.Ridge(), X, table.y, 5, seed, **grid) for seed in SEEDS]
        for X in (table.X, np.log(table.X))
    )
    assert len({search.best_model.degree for search in raw}) >= 4
    assert sum(search.best_model.degree == 1 for search in logged) >= 18
    assert max(search.best_mse for search in logged) < min(search.best_mse for search in raw)


@pytest.mark.slow
def test_the_concrete_study_tells_the_same_story_on_other_splits():
    logged = np.column_stack([RECIPES, np.log(CONCRETE["age"])])
    grid, stories, ratios = {"degree": [1, 2, 3], "lam": np.logspace(-2, 4, 7)}, [], []
    for seed in SEEDS:
        raw, aged, mixes = (
            pl.split(X, CONCRETE.y, validation=0, test=0.2, groups=MIX, seed=seed)
            for X in (CONCRETE.X, logged, MIX)
        )
        y, folds = raw.development.y, pl.fold_labels(len(raw.train), groups=mixes.development.X)
        by_row, by_mix, better = (
            pl.grid_search(pl.Ridge(), sets.development.X, y, how, **grid)
            for sets, how in [(raw, 10), (raw, folds), (aged, folds)]
        )
        guesses = pl.cross_validate(better.best_model, aged.development.X, y, folds).predictions
        weak, _, strong = np.array_split((y - guesses)[np.argsort(guesses)], 3)
        degrees = by_row.best_model.degree, by_mix.best_model.degree
        gain, fan = better.best_mse / by_mix.best_mse, strong.std() / weak.std()
        stories.append([degrees == (3, 2), gain < 0.8, fan > 1.15])
        ratios.append(aged.test_mse(better.best_model) / better.best_mse)
    assert (np.mean(stories, axis=0) >= 0.8).all()
    assert min(ratios) < 0.75 and max(ratios) > 1.25


def test_a_penguins_measurements_leave_its_sex_in_the_residuals():
    birds = pl.datasets.columns("penguins")
    known = birds["sex"] != ""
    sizes = np.column_stack([birds[n] for n in ("bill_length", "bill_depth", "flipper_length")])
    mass, male = birds["body_mass"][known], birds["sex"][known] == "male"
    for seed in SEEDS:
        missed = mass - pl.cross_validate(pl.Ridge(2), sizes[known], mass, 10, seed).predictions
        assert missed[male].mean() > 100 and missed[~male].mean() < -100
