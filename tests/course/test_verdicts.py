"""Answers as students write them: near misses that look right, and right ones that look odd."""

import numpy as np
import pytest

import polylearn as pl
from polylearn.practice import (
    capstone,
    cross_validation,
    descent,
    grid_search,
    holdouts,
    lasso,
    messy,
    overfitting,
    ridge,
    scoring,
    spaces,
    start,
    uncertainty,
)


def lowest_never_updated(distances, prices):
    lowest, found = prices[0], distances[0]
    for distance, price in zip(distances, prices, strict=True):
        if price < lowest:
            found = distance
    return found


def judged_by(score):
    return lambda a, b: "a" if score(a) < score(b) else "b"


def diagnosed_among(degrees, score=pl.mse):
    def diagnose(degree, x, y, x_new, y_new):
        best = min(degrees, key=lambda d: score(y_new, np.polyval(np.polyfit(x, y, d), x_new)))
        return ["best", "overfits", "underfits"][np.sign(degree - best)]

    return diagnose


def fitted(degree, rows):
    return pl.LeastSquares(degree).fit(rows.X, rows.y)


def reported_after(choose):
    return lambda holdout, degrees: holdout.test_mse(
        fitted(choose(holdout, degrees), holdout.development)
    )


def best_on(scored, learned, degrees):
    return min(degrees, key=lambda d: pl.mse(scored.y, fitted(d, learned).predict(scored.X)))


def nudged(step):
    def gradient(X, y, beta):
        losses = [np.mean((y - X @ (beta + nudge)) ** 2) for nudge in step * np.eye(len(beta))]
        return (losses - np.mean((y - X @ beta) ** 2)) / step

    return gradient


def epoch_with(gradient, batches):
    def one_epoch(X, y, beta, rate, size):
        for rows in batches(np.arange(len(y)), size):
            beta -= rate * gradient(X[rows], y[rows], beta)
        return beta

    return one_epoch


def in_order(rows, size):
    return np.split(rows, range(size, len(rows), size))


def evened_out(rows, size):
    return np.array_split(rows, np.ceil(len(rows) / size))


def threshold_of(threshold):
    return lambda b, lam, n: np.sign(b) * np.clip(abs(b) - threshold(lam, n), 0, None)


def kept_above(size):
    def dependable(studies, lam):
        weights = [pl.Lasso(lam=lam).fit(rows.X, rows.y).weights_ for rows in studies]
        return np.flatnonzero(np.mean(np.abs(weights) > size, axis=0) >= 0.75)

    return dependable


def flagged_by_value(train, new):
    filled = np.where(np.isnan(new), np.nanmedian(train), new)
    return filled, filled == np.nanmedian(train)


def picked_by_a_mask(train, validation, degree, lams):
    models = [pl.Ridge(degree, lam).fit(train.X, train.y) for lam in lams]
    errors = np.array([pl.mse(validation.y, model.predict(validation.X)) for model in models])
    return lams[errors == errors.min()][0]


def called_at(limit):
    def clear_winner(y, a, b):
        d = (y - a) ** 2 - (y - b) ** 2
        clear = abs(d.mean()) > limit(len(d)) * d.std(ddof=1) / np.sqrt(len(d))
        return np.where(clear, np.where(d.mean() < 0, "a", "b"), "neither")

    return clear_winner


def library_ridge(readings, y, lam):
    model = pl.Ridge(lam=lam, standardize=False).fit(readings, y)
    return np.append(model.intercept_, model.coef_)


UNFORESEEN = None  # It must not be taken for any of the known mistakes.
NEAR_MISSES = [
    (start.cheapest, lowest_never_updated, "first shop's"),
    (scoring.fair_comparison, judged_by(lambda r: np.linalg.norm(r) / len(r)), "after the root"),
    (scoring.fair_comparison, judged_by(lambda r: max(abs(r))), "worst miss"),
    (scoring.fair_comparison, judged_by(np.std), "their own mean"),
    (scoring.fair_comparison, judged_by(lambda r: np.mean(r**4)), UNFORESEEN),
    (scoring.fair_comparison, judged_by(lambda r: np.median(r**2)), UNFORESEEN),
    (scoring.fair_comparison, judged_by(lambda r: abs(r.mean())), UNFORESEEN),
    (scoring.fair_comparison, judged_by(lambda r: r @ r / (len(r) - 1)), UNFORESEEN),
    (overfitting.diagnosis, diagnosed_among(range(1, 7)), "degree 0"),
    (overfitting.diagnosis, diagnosed_among(range(6)), "degree 6"),
    (overfitting.diagnosis, diagnosed_among(range(8)), UNFORESEEN),
    (holdouts.report, reported_after(lambda h, ds: best_on(h.unseal(), h.train, ds)), "unsealed"),
    (
        holdouts.report,
        reported_after(lambda h, ds: best_on(h.unseal(), h.development, ds)),
        "unsealed",
    ),
    (holdouts.report, reported_after(lambda h, ds: ds[len(ds) // 2]), UNFORESEEN),
    (lasso.thresholding, threshold_of(lambda lam, n: lam), "λ itself"),
    (lasso.thresholding, threshold_of(lambda lam, n: lam / 2), UNFORESEEN),
    (descent.gradient, nudged(0.01), "a nudge that large"),
    (descent.gradient, lambda X, y, beta: descent.mse_gradient(X, y, beta)[1:], "have length 2"),
    (descent.epoch, epoch_with(descent.mse_gradient, evened_out), "array_split"),
    (grid_search.one_standard_error, lambda lams, m, se: lams[np.argmin(m + se)], UNFORESEEN),
    (grid_search.one_standard_error, lambda lams, m, se: max(lams[m <= min(m + se)]), "lowest sum"),
    (lasso.sensors, lambda powers, w: np.flatnonzero(w @ powers == 0), "can cancel"),
    (lasso.sensors, lambda powers, w: np.flatnonzero(w @ (powers > 0) == 0), UNFORESEEN),
    (lasso.sensors, lambda powers, w: np.where(abs(w) @ powers == 0), "in a tuple"),
    (lasso.stability, kept_above(0.01), "A tiny weight"),
    (
        cross_validation.new_patients,
        lambda age, y, patient: pl.cross_validate(pl.LeastSquares(2), age, y, age).mse,
        "one *age*",
    ),
    (
        capstone.new_batches,
        lambda x, y, batch: capstone.degree_for_new_batches(x, y, batch=x),
        UNFORESEEN,
    ),
    (messy.gaps, flagged_by_value, "a real value can equal it"),
    (uncertainty.rivals, called_at(lambda n: 1.96), "1.96"),
    (uncertainty.rivals, called_at(lambda n: 1.9), UNFORESEEN),
    (uncertainty.rivals, called_at(lambda n: 2 * np.sqrt(n / (n - 1))), UNFORESEEN),
    (scoring.rmse, pl.rmse, "without it"),
    (scoring.rmse, lambda y, p: np.sqrt(pl.mse(y, p)), "without it"),
    (scoring.r2, lambda y, p: pl.r2(y, p), "without it"),
    (spaces.lowest, lambda X, y: pl.sse(y, X @ np.linalg.lstsq(X, y)[0]), "without it"),
    (ridge.prediction, lambda X, y, new, lam: pl.Ridge(1, lam).fit(X, y).predict(new), "without"),
    (ridge.greenhouse, library_ridge, "without it"),
    (
        cross_validation.baseline,
        lambda y, fold: pl.cross_validate(pl.LeastSquares(0), y, y, fold).mse,
        "without it",
    ),
]
RIGHT = [
    (scoring.fair_comparison, judged_by(lambda r: np.sqrt(r @ r / len(r)))),
    (spaces.design, lambda x, degree: [[v**k for k in range(degree + 1)] for v in x]),
    (spaces.lowest, lambda X, y: np.linalg.lstsq(X, y)[1][0]),
    (overfitting.diagnosis, diagnosed_among(range(7))),
    (holdouts.report, reported_after(lambda h, ds: best_on(h.validation, h.train, ds))),
    (lasso.thresholding, threshold_of(lambda lam, n: 0.5 * lam / n)),
    *[(descent.gradient, nudged(step)) for step in (1e-3, 1e-5, 1e-8)],
    *[(descent.epoch, epoch_with(nudged(step), in_order)) for step in (1e-3, 1e-5, 1e-8)],
    (grid_search.spacing, np.geomspace),
    (scoring.fair_comparison, lambda a, b: np.where(np.mean(a**2) < np.mean(b**2), "a", "b")),
    (overfitting.diagnosis, diagnosed_among(range(7), lambda y, p: -pl.r2(y, p))),
    (ridge.tuning, picked_by_a_mask),
    (lasso.stability, kept_above(1e-8)),
    (uncertainty.rivals, called_at(lambda n: 2)),
]


@pytest.mark.parametrize(("exercise", "attempt", "words"), NEAR_MISSES)
def test_a_near_miss_fails_and_is_told_only_what_is_true(exercise, attempt, words):
    verdict = exercise.check(attempt)
    assert verdict.state == "failed"
    if words is UNFORESEEN:
        assert verdict.message not in exercise.mistakes
    else:
        assert words in verdict.message


@pytest.mark.parametrize(("exercise", "attempt"), RIGHT)
def test_another_road_to_the_right_answer_passes(exercise, attempt):
    verdict = exercise.check(attempt)
    assert verdict, verdict
