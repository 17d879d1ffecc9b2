"""Labs 2 and 3: slips that students make, each written apart from the checker's own version."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import GridSearchCV, GroupKFold, TimeSeriesSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import polylearn as pl
from polylearn.practice import inference, scikit_learn

MSE = "neg_mean_squared_error"


def as_arrays(table, target):
    frame = pd.DataFrame(table).dropna(subset=[target])
    return frame.drop(columns=target).to_numpy(), frame[target].to_numpy()


def lasso_at(alpha):
    def predictions(X, y, lam):
        return make_pipeline(StandardScaler(), Lasso(alpha(lam, len(y)))).fit(X, y).predict(X)

    return predictions


def by_farm(alpha, sign):
    def score(X, y, farm):
        model = make_pipeline(StandardScaler(), Ridge(alpha))
        scores = cross_val_score(model, X, y, cv=GroupKFold(3), groups=farm, scoring=MSE)
        return sign * scores.mean()

    return score


def best_params(day, X, y):
    search = GridSearchCV(Ridge(), {"alpha": [0.1, 10, 1000]}, cv=TimeSeriesSplit(3), scoring=MSE)
    return search.fit(X[np.argsort(day)], y[np.argsort(day)]).best_params_


def s(x, y):
    return np.std(y - np.polyval(np.polyfit(x, y, 1), x), ddof=2)


def intercept_first(x, y):
    a, b = np.polyfit(x, y, 1)
    return np.sqrt(np.sum((y - a - b * x) ** 2) / (len(x) - 2) / np.sum((x - x.mean()) ** 2))


def column_and_fit(X, j):
    others = np.delete(X, j, axis=1)
    return X[:, j], pl.LeastSquares().fit(others, X[:, j]).predict(others)


def table(x, y, **options):
    return pl.regression_table(pl.LeastSquares(), x, y, **options)


def grouped_by_size(size, mark, school):
    found = table(size, mark, groups=size)
    return found.low[1], found.high[1]


def halves_swapped(X, y):
    half = len(y) // 2
    best = np.argmin([table(column, y[half:]).p[1] for column in X[half:].T])
    return table(X[:half, best], y[:half]).p[1]


SLIPS = [
    (scikit_learn.frames, as_arrays, "they are arrays"),
    (scikit_learn.penalty, lasso_at(lambda lam, n: lam), "You used λ"),
    (scikit_learn.penalty, lasso_at(lambda lam, n: lam / 2 * n), "every weight is 0"),
    (scikit_learn.penalty, lasso_at(lambda lam, n: lam * 2 * n), "every weight is 0"),
    (scikit_learn.penalty, lambda X, y, lam: Lasso(lam).fit(X, y).predict(X), "Two things"),
    (scikit_learn.penalty, lambda X, y, lam: pl.Lasso(lam=lam).fit(X, y).predict(X), "without it"),
    (scikit_learn.leaks, by_farm(5, sign=1), "minus sign"),
    (scikit_learn.forecast, best_params, "all of `best_params_`"),
    (inference.formula, intercept_first, "slope first"),
    (inference.formula, lambda x, y: s(x, y) / x.std(), "averages the squares"),
    (inference.formula, lambda x, y: s(x, y) / np.sum((x - x.mean()) ** 2), "root of its own"),
    (inference.tails, lambda b, se, luck: 2 * np.mean(luck >= abs(b / se)), "both tails"),
    (inference.inflation, lambda X, j: 1 / 1 - pl.r2(*column_and_fit(X, j)), "brackets"),
    (inference.inflation, lambda X, j: 1 / (1 - pl.r2(*column_and_fit(X, j)[::-1])), "first"),
    (inference.schools, grouped_by_size, "The groups are the schools"),
    (inference.selection, halves_swapped, "honest too"),
]


@pytest.mark.parametrize(("exercise", "attempt", "words"), SLIPS)
def test_a_slip_is_named(exercise, attempt, words):
    verdict = exercise.check(attempt)
    assert verdict.state == "failed" and words in verdict.message


def test_the_labs_name_for_the_score_is_not_blamed():
    verdict = scikit_learn.leaks.check(by_farm(1, sign=-1))
    assert verdict.state == "failed" and "`MSE`" not in verdict.message
