"""Explorers for cross-validation: folds, leverage, and the ways in which an estimate misleads."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from polylearn._support.arrays import Vector
from polylearn._support.inputs import as_vector
from polylearn.cross_validation import cross_validate
from polylearn.explore._engine.controls import Choice, Slider
from polylearn.explore._engine.explorer import Explorer
from polylearn.explore._engine.frame import Frame
from polylearn.explore._engine.marks import Label, Mark, Points, Rectangles, Segments
from polylearn.explore._engine.panel import Panel, Picture
from polylearn.explore._engine.wording import number
from polylearn.explore._pictures.error_curves import error_marks, error_panel, ring
from polylearn.explore._pictures.fits import checked_rows, curve_of, one_input, padded, points_of
from polylearn.explore._pictures.turns import turns_panel
from polylearn.explore.holdouts import (
    SPLITS,
    contest_limits,
    contest_marks,
    dealt_points,
    empty_panel,
    validation_errors,
)
from polylearn.explore.styles import FIT, GUIDE, RESIDUAL, SERIES, TRAINING, VALIDATION
from polylearn.folds import fold_labels
from polylearn.holdout import Rows, split
from polylearn.least_squares import LeastSquares
from polylearn.scores import mse
from polylearn.search import grid_search

MOST_STOPS = 30
HELD_OUT = VALIDATION.but(label="", dash=())
EARLIER = FIT.but(label="", width=1.0, opacity=0.35)
FITTED_ON, SCORED_ON = TRAINING.but(label="fitted on", hollow=True), HELD_OUT.but(label="held out")


def show_folds(fold: ArrayLike) -> Panel:
    """Which rows each turn fits and which it holds out, given a fold label for each row."""
    labels = np.asarray(fold)
    held = labels == np.unique(labels)[:, None]
    alt = f"{len(held)} turns through {len(labels)} rows. Each row is held out in exactly one."
    return _turns(~held, held, alt, "", "row")


def show_groups_and_time() -> Picture:
    """Folds that keep groups whole, beside folds that only look back in time."""
    block, turn = np.arange(20) // 4, np.arange(5)[:, None]
    by_group = _turns(
        block != turn,
        block == turn,
        "Five groups of four rows. Each turn holds out one whole group, and fits the others.",
        "Whole groups",
        "row (four to a group)",
    )
    by_time = _turns(
        block <= turn[:-1],
        block == turn[1:],
        "Five periods of four rows. Each turn holds out one period, and fits only earlier ones.",
        "Forward in time",
        "row, from oldest to newest",
    )
    return Picture(by_group, by_time)


def _turns(fitted: ArrayLike, held: Any, alt: str, title: str, xlabel: str) -> Panel:
    names = [f"turn {turn + 1}" for turn in range(len(held))]
    return turns_panel({FITTED_ON: fitted, SCORED_ON: held}, names, alt, title, xlabel)


def step_through_folds(rows: Rows, degrees: Iterable[int], folds: int = 5) -> Explorer:
    """Hold out each fold in turn, and collect its score."""
    rows, tried = one_input(rows), sorted(degrees)
    results = {d: cross_validate(LeastSquares(d), rows.X, rows.y, folds) for d in tried}
    labels = fold_labels(len(rows), folds)
    places = np.arange(1, labels.max() + 2)
    fits = {(d, k): _fit(rows, labels != k - 1, d) for d in tried for k in places.tolist()}
    top = 1.15 * max(result.fold_mse.max() for result in results.values())
    left = empty_panel(rows, "One fold's rows are held out, and a curve is fitted to the rest.")
    right = Panel(
        "A bar for the MSE of each fold that has had its turn.",
        xlabel="fold",
        ylabel="MSE on the held-out fold",
        xscale="whole",
        xlim=(0.4, len(places) + 0.6),
        ylim=(0, top),
    )

    def frame(fold: int, degree: int) -> Frame:
        result, held, done = results[degree], labels == fold - 1, labels < fold
        x, heights = places[:fold], result.fold_mse[:fold]
        so_far = number(mse(rows.y[done], result.predictions[done]), 3)
        earlier = [curve_of(fits[degree, k], left, EARLIER) for k in range(1, fold)]
        return Frame(
            [*earlier, *_held_out_marks(left, rows, ~held, held, fits[degree, fold])],
            [
                Rectangles(x - 0.35, 0, x + 0.35, heights, HELD_OUT.but(opacity=0.35)),
                Rectangles(fold - 0.35, 0, fold + 0.35, heights[-1], HELD_OUT),
                *(Label(k, h + 0.04 * top, number(h, 3)) for k, h in zip(x, heights, strict=True)),
            ],
            numbers={"rows predicted": f"{done.sum()} of {len(rows)}", "their MSE": so_far},
            sentence=f"Every row has had one turn, so {so_far} is the cross-validation MSE."
            if done.all()
            else "The bold curve was fitted to the circles, and is scored on the squares.",
        )

    controls = {
        "fold": Slider("Fold held out", places.tolist()),
        "degree": Choice("Degree", tried, start=tried[len(tried) // 2]),
    }
    return Explorer("Every row takes a turn", controls, [left, right], frame)


def holdout_against_folds(X: ArrayLike, y: ArrayLike, degrees: Iterable[int]) -> Explorer:
    """Error curves from repeated shuffles: of a single holdout, and of k folds."""
    tried, counts, seeds = sorted(degrees), (2, 5, 10), range(SPLITS)
    splits = (split(X, y, validation=0.25, test=0, seed=seed) for seed in seeds)
    single = np.array([validation_errors(holdout, tried) for holdout in splits])
    folded = {
        k: np.array([grid_search(LeastSquares(), X, y, k, s, degree=tried).mse for s in seeds])
        for k in counts
    }
    limits = contest_limits(single)
    panels = [
        error_panel(
            tried, {}, f"{title}: an error curve for each shuffle.", title=title, ylim=limits
        )
        for title in ("One holdout of a quarter", "Cross-validation")
    ]

    def frame(shuffles: int, k: int) -> Frame:
        tables = single[:shuffles], folded[k][:shuffles]
        spans = [_span(table.min(axis=1)) for table in tables]
        winners = [len(set(table.argmin(axis=1))) for table in tables]
        return Frame(
            *(
                contest_marks(panel, tried, table, "latest shuffle")
                for panel, table in zip(panels, tables, strict=True)
            ),
            numbers={"winning MSE, one holdout": spans[0], f"with {k} folds": spans[1]},
            sentence=f"How many degrees have won at least once? {winners[0]} by one holdout, and "
            f"{winners[1]} by cross-validation."
            if shuffles > 1
            else "One shuffle cannot show how much of a curve is luck. Add more.",
        )

    controls = {
        "shuffles": Slider("Shuffles so far", range(1, SPLITS + 1)),
        "k": Choice("Number of folds", counts, start=10),
    }
    return Explorer("How much is luck?", controls, panels, frame)


def leave_one_out(rows: Rows, degrees: Iterable[int]) -> Explorer:
    """Take away one row, and see how far the curve springs back from it."""
    rows, tried = one_input(rows), list(degrees)
    rows = rows.take(np.argsort(rows.X))
    x, y, index = rows.X, rows.y, np.arange(len(rows))
    stops = np.linspace(1, len(rows), min(len(rows), MOST_STOPS)).round().astype(int).tolist()
    whole = {d: LeastSquares(d).fit(x, y) for d in tried}
    without = {(d, row): _fit(rows, index != row - 1, d) for d in tried for row in stops}
    leverage = {}
    for degree, model in whole.items():
        design = np.column_stack([np.ones(len(x)), model.scaling_.terms(x[:, None])])
        leverage[degree] = np.sum(design * np.linalg.pinv(design).T, axis=1)

    left = empty_panel(rows, "The curve fitted to every row, and the curve fitted without one.")
    right = empty_panel(
        rows, "Each row's leverage, the left-out row's ringed.", ylabel="leverage", ylim=(0, 1.08)
    )
    with_all = {d: curve_of(whole[d], left, SERIES[1].but(label="with it")) for d in tried}

    def frame(row: int, degree: int) -> Frame:
        i, h = row - 1, leverage[degree]
        fit, held = without[degree, row], index == i
        before, after = (y[i] - model.predict(x[held])[0] for model in (whole[degree], fit))
        return Frame(
            [with_all[degree], *_held_out_marks(left, rows, ~held, held, fit, "without it")],
            [
                Segments(x, 0, x, h, RESIDUAL.but(label="", opacity=0.5)),
                points_of(Rows(x[~held], h[~held]), TRAINING.but(label="")),
                Points(x[i], h[i], HELD_OUT),
                *ring(right, x[i], h[i]),
            ],
            numbers={
                "residual with the row": number(before, 3),
                "without it": number(after, 3),
                "leverage": number(h[i]),
            },
            sentence=f"Put back, this row pulls the curve {100 * h[i]:.1f}% of the way to itself.",
        )

    # Start where the two curves can be told apart.
    start = max(
        stops, key=lambda row: mse(whole[tried[0]].predict(x), without[tried[0], row].predict(x))
    )
    controls = {"row": Slider("Row left out", stops, start), "degree": Choice("Degree", tried)}
    return Explorer("Take one row away", controls, [left, right], frame)


def show_predictions(y: ArrayLike, predictions: Mapping[str, ArrayLike]) -> Picture:
    """Each named set of held-out predictions against the targets."""
    panels = []
    for title, predicted in predictions.items():
        rows = checked_rows(predicted, y)
        low, high = limits = padded(np.concatenate([rows.y, *predictions.values()]))
        panel = Panel(
            f"{title}: targets against their held-out predictions, which score an MSE of "
            f"{number(mse(rows.y, rows.X), 2)}.",
            title=title,
            xlabel="held-out prediction",
            ylabel="target",
            xlim=limits,
            ylim=limits,
        )
        perfect = Segments(low, low, high, high, GUIDE.but(label="perfect predictions"))
        panels.append(panel.draw(perfect, points_of(rows, HELD_OUT)))
    return Picture(*panels)


def forward(
    x: ArrayLike,
    y: ArrayLike,
    times: ArrayLike,
    degree: int,
    first: float,
    when: str = "time",
    **labels: Any,
) -> Explorer:
    """Predict each period from ``first`` on with the earlier ones. ``labels`` name the axes."""
    rows = one_input(checked_rows(x, y))
    time = as_vector(checked_rows(times, rows.y).X, "times")
    periods = np.unique(time[time >= first]).tolist()
    if not 2 <= len(periods) <= MOST_STOPS or first <= time.min():
        raise ValueError(
            f"`first` must leave earlier rows to train on, and 2 to {MOST_STOPS} periods to "
            f"predict, but {first} leaves {np.sum(time < first)} rows and {len(periods)} periods. "
            "Move it, or round `times` into longer periods."
        )
    fits = [_fit(rows, time < period, degree) for period in periods]
    misses = [
        rows.y[time == period] - fit.predict(rows.X[time == period])
        for period, fit in zip(periods, fits, strict=True)
    ]
    ahead = np.array([np.mean(miss**2) for miss in misses])
    guesses = cross_validate(LeastSquares(degree), rows.X, rows.y).predictions
    shuffled = np.array([mse(rows.y[time == p], guesses[time == p]) for p in periods])

    left = empty_panel(
        rows, "A curve fitted to earlier rows, and the next period's rows.", **labels
    )
    right = error_panel(
        periods,
        {},
        "Each period's MSE, when predicted from the past and when predicted by shuffled folds.",
        xlabel=when,
        ylim=(0, 1.1 * max(ahead.max(), shuffled.max())),
    )

    def frame(period: float) -> Frame:
        i = periods.index(period)
        so_far, miss = slice(i + 1), misses[i]
        by_folds = HELD_OUT.but(label="shuffled folds", marker="D", hollow=True, width=1.0)
        return Frame(
            _held_out_marks(left, rows, time < period, time == period, fits[i]),
            [
                *error_marks(periods[so_far], shuffled[so_far], by_folds),
                *error_marks(periods[so_far], ahead[so_far], VALIDATION.but(label="from the past")),
            ],
            numbers={
                "MSE from the past": number(ahead[i], 3),
                "by shuffled folds": number(shuffled[i], 3),
            },
            sentence=f"{np.sum(miss > 0)} of the {len(miss)} new rows lie above the old curve.",
        )

    control = Slider(f"Predict this {when}", periods, show=lambda period: f"{period:.12g}")
    return Explorer("Only the past is known", {"period": control}, [left, right], frame)


def _span(values: Vector) -> str:
    """The lowest and highest value, or just one if they read the same."""
    return " to ".join(dict.fromkeys([number(values.min(), 3), number(values.max(), 3)]))


def _fit(rows: Rows, kept: Any, degree: int) -> LeastSquares:
    return LeastSquares(degree).fit(rows.X[kept], rows.y[kept])


def _held_out_marks(
    panel: Panel, rows: Rows, kept: Any, held: Any, fit: LeastSquares, name: str = FIT.label
) -> list[Mark]:
    """The kept rows and their curve, with each held-out row joined to it."""
    train, out = rows.take(np.flatnonzero(kept)), rows.take(np.flatnonzero(held))
    return [
        Segments(out.X, out.y, out.X, fit.predict(out.X), RESIDUAL.but(label="")),
        curve_of(fit, panel, FIT.but(label=name)),
        *dealt_points(train, out),
    ]
