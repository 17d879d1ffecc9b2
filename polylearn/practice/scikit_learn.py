"""Exercises and quiz for the lab on pandas and scikit-learn, which only this module imports."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    TimeSeriesSplit,
    cross_val_score,
    train_test_split,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from polylearn._support.arrays import Indices, Matrix, Vector
from polylearn.practice._engine.exercise import Case, Exercise
from polylearn.practice._engine.quiz import Question, Quiz

Table = dict[str, np.ndarray]
MSE = "neg_mean_squared_error"
FEW = 3  # random cases: each call of scikit-learn takes milliseconds


def _rows(rng: np.random.Generator, count: int = 12) -> tuple[Matrix, Vector]:
    """Two inputs in very different units."""
    X = (rng.normal(5, 2, (count, 2)) * [1, 100]).round(1)
    return X, (X @ [2, 0.01] + rng.normal(0, 1, count)).round(1)


def _random_birds(rng: np.random.Generator) -> Case:
    bill, mass = rng.normal([[44], [4200]], [[5], [700]], (2, 6)).round()
    bill[0], mass[rng.integers(1, 6)] = np.nan, np.nan
    return {"mass": mass, "bill": bill}, "mass"


def inputs_and_target(table: Table, target: str) -> tuple[Any, Any]:
    frame = pd.DataFrame(table).dropna(subset=[target])
    return frame.drop(columns=target), frame[target]


frames = Exercise(
    inputs_and_target,
    lambda: [({"area": np.array([50, np.nan, 70]), "rent": np.array([6, 7, np.nan])}, "rent")],
    hints=[
        "Make the frame, drop the rows, and only then part it in two.",
        "`dropna(subset=[target])` looks at one column. `drop(columns=target)` gives the others.",
    ],
    takeaway="Rows go before the table is parted, so X and y still pair up. A missing input "
    "stays, for the pipeline to fill inside the folds.",
    essence=lambda answer, *_: (list(answer[0].columns), *map(np.asarray, answer)),
    random_case=_random_birds,
    draws=FEW,
)


@frames.mistake(
    "A bare `dropna()` drops every row with *any* missing value. Only a missing target makes a "
    "row useless: name that column in `subset=`."
)
def _complete_rows(table: Table, target: str) -> tuple[Any, Any]:
    frame = pd.DataFrame(table).dropna()
    return frame.drop(columns=target), frame[target]


@frames.mistake(
    "The rows with no target are still there. `dropna` returns a new frame and leaves the old one "
    "alone, so keep what it returns."
)
def _nothing_dropped(table: Table, target: str) -> tuple[Any, Any]:
    return pd.DataFrame(table).drop(columns=target), pd.Series(table[target])


@frames.mistake(
    "Your X still holds the target, which is the worst leak there is. Drop that column."
)
def _target_kept(table: Table, target: str) -> tuple[Any, Any]:
    frame = pd.DataFrame(table).dropna(subset=[target])
    return frame, frame[target]


@frames.mistake("The numbers are right, but they are arrays. Return the frame and the Series.")
def _arrays(table: Table, target: str) -> tuple[Any, ...]:
    return tuple(part.to_numpy() for part in inputs_and_target(table, target))


def holdout_rmse(X: Matrix, y: Vector) -> float:
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.4, random_state=0)
    model = LinearRegression().fit(X_train, y_train)
    return float(root_mean_squared_error(y_test, model.predict(X_test)))


def _parts(X: Matrix, y: Vector, share: float = 0.4) -> list[Any]:
    return list(train_test_split(X, y, test_size=share, random_state=0))


holdout = Exercise(
    holdout_rmse,
    lambda: [_rows(np.random.default_rng(1))],
    hints=[
        "`train_test_split` returns four things, in this order: both parts of X, then both of y.",
        "Fit on the training part. Give `root_mean_squared_error` the test targets and the "
        "predictions for the test inputs.",
    ],
    takeaway="Split, fit, predict, score. Nothing seals these test rows but your own discipline.",
    random_case=lambda rng: _rows(rng, 30),
    draws=FEW,
)


@holdout.mistake("That is the MSE. Take its square root, or call `root_mean_squared_error`.")
def _squared(X: Matrix, y: Vector) -> float:
    return holdout_rmse(X, y) ** 2


@holdout.mistake("That is R², which is what `model.score` gives. It is not an error in y's units.")
def _r_squared(X: Matrix, y: Vector) -> float:
    X_train, X_test, y_train, y_test = _parts(X, y)
    return float(LinearRegression().fit(X_train, y_train).score(X_test, y_test))


@holdout.mistake("You scored the rows that you fitted on. Predict for the test rows.")
def _training_error(X: Matrix, y: Vector) -> float:
    X_train, _, y_train, _ = _parts(X, y)
    predicted = LinearRegression().fit(X_train, y_train).predict(X_train)
    return float(root_mean_squared_error(y_train, predicted))


@holdout.mistake("You fitted on all the rows, the test rows among them. Fit on the training part.")
def _fitted_on_all(X: Matrix, y: Vector) -> float:
    _, X_test, _, y_test = _parts(X, y)
    return float(root_mean_squared_error(y_test, LinearRegression().fit(X, y).predict(X_test)))


@holdout.mistake("You tested on a quarter of the rows, which is the default. Give `test_size=0.4`.")
def _a_quarter(X: Matrix, y: Vector) -> float:
    X_train, X_test, y_train, y_test = _parts(X, y, 0.25)
    predicted = LinearRegression().fit(X_train, y_train).predict(X_test)
    return float(root_mean_squared_error(y_test, predicted))


def lasso_like_ours(X: Matrix, y: Vector, lam: float) -> Vector:
    model = make_pipeline(StandardScaler(), Lasso(alpha=lam / (2 * len(y))))
    return np.asarray(model.fit(X, y).predict(X))


penalty = Exercise(
    lasso_like_ours,
    # At the small λ, alpha = λ still keeps a weight, and so differs from a far larger alpha.
    lambda: [(*_rows(np.random.default_rng(2), 10), lam) for lam in (20, 2)],
    hints=[
        "Two things differ: their `Lasso` does not standardise, and it measures the penalty "
        "against another loss.",
        "Divide SSE + λ Σ|w| by 2n. What now multiplies Σ|w|? That is `alpha`.",
    ],
    takeaway="The same λ is a smaller alpha when there are more rows. Before you move a penalty "
    "between libraries, read what each one minimises.",
    tolerance=1e-3,
    random_case=lambda rng: (*_rows(rng, int(rng.integers(8, 16))), int(rng.integers(10, 30))),
    draws=FEW,
    numpy_only=True,
)


@penalty.mistake(
    "You used λ as `alpha`. That is right for `Ridge`, but their `Lasso` divides the SSE by 2n, "
    "so its penalty must be divided too."
)
def _same_number(X: Matrix, y: Vector, lam: float) -> Vector:
    return lasso_like_ours(X, y, lam * 2 * len(y))


@penalty.mistake("Your `alpha` is λ / n. Their loss is *half* the MSE, so there is a 2 as well.")
def _no_half(X: Matrix, y: Vector, lam: float) -> Vector:
    return lasso_like_ours(X, y, lam * 2)


@penalty.mistake(
    "Your `alpha` is right, but the inputs are in their own units. `pl.Lasso` standardises them; "
    "here that takes a `StandardScaler` in the pipeline."
)
def _unscaled(X: Matrix, y: Vector, lam: float) -> Vector:
    return np.asarray(Lasso(alpha=lam / (2 * len(y))).fit(X, y).predict(X))


@penalty.mistake(
    "Your `alpha` is so large that every weight is 0. Divide λ by all of 2n: without brackets, "
    "`lam / 2 * n` multiplies by n."
)
def _multiplied(X: Matrix, y: Vector, lam: float) -> Vector:
    return np.full(len(y), y.mean())


@penalty.mistake("Two things are left to do: standardise the inputs, and turn λ into an `alpha`.")
def _neither(X: Matrix, y: Vector, lam: float) -> Vector:
    return np.asarray(Lasso(alpha=lam).fit(X, y).predict(X))


def _farms(seed: int) -> Case:
    rng = np.random.default_rng(seed)
    return *_rows(rng), rng.permutation(np.repeat([1, 2, 3], 4))


def mse_for_new_farms(X: Matrix, y: Vector, farm: Indices) -> float:
    model = make_pipeline(StandardScaler(), Ridge(alpha=5))
    scores = cross_val_score(
        model, X, y, cv=GroupKFold(3), groups=farm, scoring="neg_mean_squared_error"
    )
    return float(-scores.mean())


def _mse(model: Any, X: Matrix, y: Vector, **folds: Any) -> float:
    return float(-cross_val_score(model, X, y, scoring=MSE, **folds).mean())


leaks = Exercise(
    mse_for_new_farms,
    lambda: [_farms(3), _farms(4)],
    hints=[
        "What is learned before the folds are made? And what do the folds know about farms?",
        "Put the scaler in a pipeline with the ridge. Pass `cv=GroupKFold(3)` and `groups=farm`.",
    ],
    takeaway="Whatever is fitted goes in the pipeline, and whatever will be new goes in the folds.",
)


@leaks.starter
def _two_leaks(X: Matrix, y: Vector, farm: Indices) -> float:
    return _mse(Ridge(alpha=5), StandardScaler().fit_transform(X), y, cv=3)


@leaks.mistake(
    "The farms are kept whole now. But the scaler still learns its means from every row, the "
    "held-out ones too. Make it a step of a pipeline."
)
def _scaled_first(X: Matrix, y: Vector, farm: Indices) -> float:
    return _mse(Ridge(alpha=5), StandardScaler().fit_transform(X), y, cv=GroupKFold(3), groups=farm)


@leaks.mistake(
    "The scaling is inside the folds now. But `cv=3` cuts the rows without a look at the farms, "
    "even if you pass `groups`. It takes `GroupKFold` as well."
)
def _farms_divided(X: Matrix, y: Vector, farm: Indices) -> float:
    return _mse(make_pipeline(StandardScaler(), Ridge(alpha=5)), X, y, cv=3)


@leaks.mistake("The scaler has gone altogether. Keep it, as the first step of a pipeline.")
def _never_scaled(X: Matrix, y: Vector, farm: Indices) -> float:
    return _mse(Ridge(alpha=5), X, y, cv=GroupKFold(3), groups=farm)


@leaks.mistake("Both leaks are mended. But the scores are *negative* MSEs, so keep the minus sign.")
def _negative(X: Matrix, y: Vector, farm: Indices) -> float:
    return -mse_for_new_farms(X, y, farm)


def _sales(seed: int) -> Case:
    rng = np.random.default_rng(seed)
    day = rng.permutation(16)
    X = np.column_stack([day, rng.normal(0, 2, 16)]).round(1)
    return day, X, (day / 5 + X[:, 1] / 2 + rng.normal(0, 1, 16)).round(1)


def alpha_for_forecast(day: Indices, X: Matrix, y: Vector) -> float:
    order = np.argsort(day)  # TimeSeriesSplit takes the rows to be in order
    grid = {"alpha": [0.1, 10, 1000]}
    search = GridSearchCV(Ridge(), grid, cv=TimeSeriesSplit(3), scoring="neg_mean_squared_error")
    return float(search.fit(X[order], y[order]).best_params_["alpha"])


def _best_alpha(X: Matrix, y: Vector, cv: Any, scoring: str = MSE) -> float:
    search = GridSearchCV(Ridge(), {"alpha": [0.1, 10, 1000]}, cv=cv, scoring=scoring)
    return float(search.fit(X, y).best_params_["alpha"])


forecast = Exercise(
    alpha_for_forecast,
    lambda: [_sales(seed) for seed in (0, 1, 4, 14)],  # each answer wins at least once
    hints=[
        "Which splitter trains only on the past? How does it know which rows are the past?",
        "Sort `X` and `y` by `np.argsort(day)`. Search with `cv=TimeSeriesSplit(3)`, and read "
        '`best_params_["alpha"]`.',
    ],
    takeaway="A splitter sees only the order of the rows, and never a date. Sorting is your job.",
)


@forecast.mistake(
    "`TimeSeriesSplit` is the right splitter, but it takes the first rows to be the earliest, and "
    "these are in no order. Sort them by `day`."
)
def _unsorted(day: Indices, X: Matrix, y: Vector) -> float:
    return _best_alpha(X, y, TimeSeriesSplit(3))


@forecast.mistake(
    "Your folds train on days that come after the ones they predict. A forecast cannot: use "
    "`TimeSeriesSplit`, on rows sorted by `day`."
)
def _ordinary_folds(day: Indices, X: Matrix, y: Vector) -> float:
    return _best_alpha(X, y, 3)


@forecast.mistake(
    "The folds are right, but with no `scoring` the search ranks by R², which weighs the folds "
    "differently. Ask for `neg_mean_squared_error`."
)
def _by_r_squared(day: Indices, X: Matrix, y: Vector) -> float:
    return _best_alpha(X[np.argsort(day)], y[np.argsort(day)], TimeSeriesSplit(3), "r2")


@forecast.mistake('That is all of `best_params_`. Return just its `["alpha"]`.')
def _all_settings(day: Indices, X: Matrix, y: Vector) -> dict[str, float]:
    return {"alpha": alpha_for_forecast(day, X, y)}


def _flats() -> list[Case]:
    area, town = np.array([40, np.nan, 55, 130, 70]), np.array(["Ely", "Ayr", "Ayr", "Ely", "Ely"])
    train, rent = {"area": area, "town": town}, np.array([6.0, 4, 5, 14, 9])
    known = {"area": np.array([np.nan, 90, 100]), "town": np.array(["Ely", "Ayr", "Ely"])}
    return [(train, rent, known), (train, rent, {**known, "town": np.array(["Ayr", "Rye", "Ely"])})]


def predict_rents(train: Table, rent: Vector, new: Table) -> Vector:
    columns = make_column_transformer(
        (SimpleImputer(strategy="median", add_indicator=True), ["area"]),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["town"]),
    )
    model = make_pipeline(columns, StandardScaler(), Ridge(alpha=1))
    return np.asarray(model.fit(pd.DataFrame(train), rent).predict(pd.DataFrame(new)))


def _rents(imputer: Any, *steps: Any, train: Table, rent: Vector, new: Table) -> Vector:
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer((imputer, ["area"]), (encoder, ["town"]))
    model = make_pipeline(columns, *steps, Ridge(alpha=1))
    return np.asarray(model.fit(pd.DataFrame(train), rent).predict(pd.DataFrame(new)))


columns = Exercise(
    predict_rents,
    _flats,
    hints=[
        "Make a frame of each table. The transformer needs one pair for `area` and one for `town`.",
        'The imputer needs `strategy="median"` and `add_indicator=True`, and the encoder '
        '`handle_unknown="ignore"`. After them come `StandardScaler()` and `Ridge(alpha=1)`.',
    ],
    takeaway="That is `pl.Prepared(pl.Ridge(lam=1))`, spelled out. One object now takes raw rows "
    "to predictions, in cross-validation and afterwards.",
)


@columns.mistake('You filled with the mean, which is the default. Give `strategy="median"`.')
def _mean_filled(train: Table, rent: Vector, new: Table) -> Vector:
    imputer = SimpleImputer(add_indicator=True)
    return _rents(imputer, StandardScaler(), train=train, rent=rent, new=new)


@columns.mistake("The missing areas are filled, but not flagged. Give `add_indicator=True`.")
def _unflagged(train: Table, rent: Vector, new: Table) -> Vector:
    imputer = SimpleImputer(strategy="median")
    return _rents(imputer, StandardScaler(), train=train, rent=rent, new=new)


@columns.mistake("The features reach `Ridge` unscaled. Put a `StandardScaler` between the two.")
def _raw_features(train: Table, rent: Vector, new: Table) -> Vector:
    imputer = SimpleImputer(strategy="median", add_indicator=True)
    return _rents(imputer, train=train, rent=rent, new=new)


@columns.mistake(
    'A bare `SimpleImputer()` fills with the mean, and flags nothing. Give `strategy="median"` '
    "and `add_indicator=True`."
)
def _bare_imputer(train: Table, rent: Vector, new: Table) -> Vector:
    return _rents(SimpleImputer(), StandardScaler(), train=train, rent=rent, new=new)


quiz = Quiz(
    Question(
        "`cross_val_score(model, X, y)` returns numbers near 0.8. What are they?",
        right=(
            "The R² of each held-out fold",
            "With no `scoring`, it calls the model's own `score`, which for a regression is R².",
        ),
        wrong=[
            (
                "The MSE of each held-out fold",
                'That takes `scoring="neg_mean_squared_error"`, and a minus.',
            ),
            (
                "The training R² of each fold's fit",
                "It scores the rows that each fit did not see, as all cross-validation does.",
            ),
            (
                "The share of predictions that were right",
                "That is accuracy, the default for a classifier. A regression is never just right.",
            ),
        ],
    ),
    Question(
        "A table is sorted by year. With `cv=5`, which rows form the first fold?",
        right=(
            "The earliest fifth",
            "A bare number gives `KFold` with no shuffle. That model predicts the past from later "
            "years, which imitates neither a forecast nor a random new row.",
        ),
        wrong=[
            ("A fifth, drawn at random", "That is our default. Theirs needs `shuffle=True`."),
            ("Rows 0, 5, 10, 15 and the like", "Its folds are runs of neighbouring rows."),
            (
                "The latest fifth of them",
                "Those are the last fold: folds go in order.",
            ),
        ],
    ),
    Question(
        "Why put `SimpleImputer` inside the pipeline, when you could fill the frame first?",
        right=(
            "Each fold then learns its fill from its own training rows",
            "A median is learned from rows, like a weight. And new rows get the same fill later.",
        ),
        wrong=[
            ("It runs faster there", "It runs once for each fold, which is slower, and honest."),
            (
                "The filled values are then closer to the true ones",
                "They are the same kind of guess. What changes is which rows inform them.",
            ),
            (
                "It drops the incomplete rows for you",
                "An imputer keeps every row. A pipeline's steps cannot drop any.",
            ),
        ],
    ),
    Question(
        "Boosted trees win on shuffled folds of a rising series. What of next year?",
        right=(
            "Their forecast stays level beyond the last date",
            "A tree gives one value to all dates past its last cut. Shuffled folds never asked it "
            "to go there: compare on forward folds.",
        ),
        wrong=[
            (
                "They will win by about as much again",
                "Those folds tested filling in between known dates. A forecast is another job.",
            ),
            (
                "They swing wildly",
                "That is how a high degree extrapolates. Trees fail by staying flat.",
            ),
        ],
    ),
)
