"""The bootstrap, prediction intervals and the regression table: references, then coverage."""

from pathlib import Path

import mpmath
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.outliers_influence import variance_inflation_factor

import polylearn as pl
from polylearn._numerics.distributions import f_tail, t_reach, t_tails
from polylearn.terms import Terms

NIST = Path(__file__).parents[3] / "shared" / "reference" / "nist"
seeded = settings(derandomize=True, max_examples=15, deadline=None)


@pytest.mark.parametrize("freedom", [1, 2, 5, 30, 1000, 10**6])
def test_the_distributions_are_scipys(freedom):
    for t in [0, 1e-9, 0.3, 1, 1.7, 2, 9, 30, np.inf]:
        assert t_tails(t, freedom) == pytest.approx(2 * stats.t.sf(t, freedom), rel=1e-8, abs=0)
        assert f_tail(t, 7, freedom) == pytest.approx(stats.f.sf(t, 7, freedom), rel=1e-8, abs=0)
    for level in [0.1, 0.9, 0.999]:
        assert t_reach(level, freedom) == pytest.approx(stats.t.isf((1 - level) / 2, freedom), 1e-8)


@pytest.mark.parametrize("errors", ["nonrobust", "HC3", "cluster"])
@seeded
@given(st.integers(0, 999), st.integers(1, 3), st.integers(1, 2))
def test_the_table_is_statsmodels(errors, seed, columns, degree):
    rng = np.random.default_rng(seed)
    X, groups = rng.normal(2, 3, (90, columns)), rng.integers(20, size=90)
    y = X[:, 0] + rng.normal(size=90) * (1 + X[:, 0] ** 2) + groups
    Z = sm.add_constant(Terms(columns, degree).values(X))
    clustered = {"groups": groups} if errors == "cluster" else {}
    theirs = sm.OLS(y, Z).fit(cov_type=errors, cov_kwds=clustered or None, use_t=True)
    ours = pl.regression_table(
        pl.LeastSquares(degree), X, y, robust=errors == "HC3", level=0.9, **clustered
    )
    vif = [variance_inflation_factor(Z, j) for j in range(1, Z.shape[1])]
    for mine, reference in [
        (ours.coef, theirs.params),
        (ours.standard_error, theirs.bse),
        (ours.t, theirs.tvalues),
        (ours.p, theirs.pvalues),
        (np.column_stack([ours.low, ours.high]), theirs.conf_int(0.1)),
        ([ours.r2, ours.adjusted_r2], [theirs.rsquared, theirs.rsquared_adj]),
        ([ours.f, ours.f_p], [theirs.fvalue, theirs.f_pvalue]),
        (list(ours.vif.values()), vif),
    ]:
        np.testing.assert_allclose(mine, reference, rtol=1e-8)


def test_a_prepared_table_is_the_formulas():
    birds = pd.DataFrame(pl.datasets.columns("penguins")).dropna()
    theirs = sm.OLS.from_formula("np.log(body_mass) ~ species + np.log(bill_length)", birds).fit()
    model = pl.Prepared(pl.LeastSquares(), logs=["bill_length"], log_target=True)
    ours = pl.regression_table(model, birds[["species", "bill_length"]], birds["body_mass"])
    assert ours.terms == ["intercept", "species=Chinstrap", "species=Gentoo", "log(bill_length)"]
    np.testing.assert_allclose([ours.coef, ours.t], [theirs.params, theirs.tvalues], rtol=1e-8)
    row = next(line for line in repr(ours).splitlines() if "Chinstrap" in line).split()
    assert float(row[2]) == pytest.approx(theirs.bse.iloc[1], rel=1e-3)


@pytest.mark.parametrize("degree", [2, 3])
def test_indicators_of_one_category_have_no_product_in_the_table(degree):
    birds = pd.DataFrame(pl.datasets.columns("penguins")).dropna()
    birds["x"] = birds["bill_length"] - 40
    formula = "body_mass ~ species * x + I(x**2)" + " * species + I(x**3)" * (degree - 2)
    theirs = sm.OLS.from_formula(formula, birds).fit()
    model = pl.Prepared(pl.LeastSquares(degree))
    ours = pl.regression_table(model, birds[["species", "x"]], birds["body_mass"])
    np.testing.assert_allclose(sorted(ours.coef), sorted(theirs.params), rtol=1e-7)
    np.testing.assert_allclose(sorted(ours.t), sorted(theirs.tvalues), rtol=1e-7)


DEGREES = {"Norris": 1, "Pontius": 2, "Filip": 10, "Longley": 1}


@pytest.mark.parametrize("name", [*DEGREES, *(f"Wampler{i}" for i in range(1, 6))])
def test_standard_errors_match_exact_arithmetic_on_the_nist_tables(name):
    if not NIST.exists():
        pytest.skip("the NIST tables are not in ../shared/reference")
    table, degree = pd.read_csv(NIST / f"{name}.csv", dtype=str).to_numpy(), DEGREES.get(name, 5)
    with mpmath.workdps(80):
        exact = np.vectorize(mpmath.mpf)(table)
        powers = [exact[:, :-1] ** k for k in range(1, degree + 1)]
        Z = mpmath.matrix(np.column_stack([np.ones(len(exact)), *powers]).tolist())
        y, inverse = mpmath.matrix(exact[:, -1].tolist()), (Z.T * Z) ** -1
        sigma = mpmath.norm(y - Z * (inverse * (Z.T * y))) / mpmath.sqrt(Z.rows - Z.cols)
        per_sigma = np.array([float(mpmath.sqrt(inverse[j, j])) for j in range(Z.cols)])
    X, y = table[:, :-1].astype(float), table[:, -1].astype(float)
    ours = pl.regression_table(pl.LeastSquares(degree), X, y).standard_error
    # Wampler1 and 2 have no noise, so all that is left is the rounding of y.
    assert ours / per_sigma == pytest.approx(float(sigma), rel=1e-7, abs=1e-15 * np.abs(y).max())


def slope(x, y):
    x = x - x.mean()
    return x @ y / (x @ x)


def independent(rng):
    x = rng.uniform(0, 3, 150)
    return x, 2 * x + rng.normal(size=150) * x**2, {}


def grouped(rng):
    groups = np.repeat(np.arange(50), 6)
    x = rng.normal(size=50)[groups]
    return x, 2 * x + rng.normal(size=50)[groups] + rng.normal(0, 0.3, 300), {"groups": groups}


def in_time(rng):
    x, noise = (np.convolve(rng.normal(size=805), np.ones(6), "valid") for _ in range(2))
    return x, 2 * x + noise, {"block": 30}


def coverage(draw, interval, trials):
    ends = [interval(*draw(np.random.default_rng(seed))) for seed in range(trials)]
    return np.mean([low <= 2 <= high for low, high in ends])


@pytest.mark.slow
@pytest.mark.parametrize("draw", [independent, grouped, in_time])
def test_bootstrap_intervals_cover_if_like_rows_are_drawn_together(draw):
    def interval(x, y, together):
        return pl.bootstrap(slope, x, y, resamples=200, **together).interval(0.9)

    assert 0.84 <= coverage(draw, interval, 300) <= 0.94
    if draw is not independent:
        assert coverage(draw, lambda x, y, _: interval(x, y, {}), 100) < 0.7


@pytest.mark.parametrize("draw", [independent, grouped])
def test_the_tables_intervals_cover_if_its_errors_suit_the_rows(draw):
    def interval(x, y, settings):
        table = pl.regression_table(pl.LeastSquares(), x, y, level=0.9, **settings)
        return table.low[1], table.high[1]

    suited = coverage(draw, lambda x, y, groups: interval(x, y, groups or {"robust": True}), 300)
    assert 0.86 <= suited <= 0.94
    assert coverage(draw, lambda x, y, _: interval(x, y, {}), 300) < 0.85


def test_the_bootstrap_is_the_lessons_loop_on_any_kind_of_table():
    x, y, _ = independent(np.random.default_rng(1))
    picks = np.random.default_rng(0).integers(150, size=(40, 150))
    by_hand = np.array([np.polyfit(x[pick], y[pick], 2)[1::-1] for pick in picks])
    for X in [x, x.tolist(), {"x": x}, pd.DataFrame({"x": x})]:
        doubt = pl.bootstrap(lambda X, y: pl.LeastSquares(2).fit(X, y).coef_, X, y, resamples=40)
        assert doubt.values == pytest.approx(by_hand)
    named = pl.bootstrap(
        lambda x, y: pl.LeastSquares(2).fit(x, y).coefficients(), x, y, resamples=40
    )
    assert named.values == pytest.approx(by_hand)
    assert doubt.standard_error == pytest.approx(by_hand.std(axis=0, ddof=1))
    assert np.array(doubt.interval(0.8)) == pytest.approx(np.percentile(by_hand, [10, 90], axis=0))


@seeded
@given(st.integers(1, 99), st.integers(99, 300))
def test_a_half_width_leaves_out_no_more_new_rows_than_it_says(percent, count):
    # Each of count + 1 rows takes its turn as the new one, which is what "on average" means.
    misses = np.arange(1.0, count + 2)
    held = sum(miss <= pl.half_width(-misses[misses != miss], percent / 100) for miss in misses)
    assert held == -(-percent * (count + 1) // 100)


x5, y5 = np.arange(5.0), np.array([1, 3, 2, 6, 4.0])


def table(X, model=None, **settings):
    return pl.regression_table(model or pl.LeastSquares(), X, y5, **settings)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: pl.half_width(range(23), 0.999), "at least 999"),
        (lambda: pl.half_width(range(23), 90), "between 0 and 1"),
        (lambda: pl.bootstrap(np.mean, x5, 500), "name any other setting"),
        (lambda: pl.bootstrap(slope, x5, y5[:4]), r"\[5, 4\] rows"),
        (lambda: pl.bootstrap(np.mean, x5, block=3), "do not fill 2 blocks"),
        (lambda: pl.bootstrap(np.mean, x5, block=1, groups=x5), "not both"),
        (lambda: pl.bootstrap(np.mean, x5, groups=[1] * 5), "is the same"),
        (lambda: pl.bootstrap(np.unique, x5, resamples=20), "same count"),
        (
            lambda: pl.bootstrap(pd.Series.value_counts, pd.Series([0, 1] * 20), resamples=9),
            "order",
        ),
        (lambda: pl.bootstrap(lambda x: None, x5, resamples=2), "return"),
        (lambda: table(x5, pl.Ridge()), "do not hold with a penalty"),
        (lambda: table(x5, pl.LeastSquares(4)), "no degrees of freedom"),
        (lambda: table({"m": x5, "cm": 100 * x5}), "'cm' is constant, or a combination"),
        (lambda: table({"m": x5, "one": np.ones(5)}), "'one' is constant"),
        (lambda: table({"m": x5, "rare": x5 == 2}, robust=True), "Row 2"),
        (lambda: table(x5, groups=[1] * 5), "2 or more groups"),
    ],
)
def test_bad_input_is_told_its_cause(call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call()
