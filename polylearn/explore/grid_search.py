"""Explorers for grid search: the table of scores, its spacing, and the learning rate's part."""

from collections.abc import Sequence
from functools import cache
from itertools import cycle

import numpy as np
from matplotlib import colormaps

from polylearn._support.arrays import Matrix
from polylearn._support.estimator import copy_of
from polylearn.explore._engine.controls import Choice, Slider, written
from polylearn.explore._engine.explorer import Explorer
from polylearn.explore._engine.frame import Frame
from polylearn.explore._engine.marks import Curve, Label, Points, Rectangles, Segments
from polylearn.explore._engine.panel import Panel, Picture
from polylearn.explore._engine.wording import number
from polylearn.explore._pictures.error_curves import error_marks, error_panel
from polylearn.explore._pictures.fits import curve_of, fit_panel, one_input, padded
from polylearn.explore._pictures.turns import turns_panel
from polylearn.explore.styles import (
    BLACK,
    BLUE,
    CURRENT,
    FIT,
    GREY,
    GUIDE,
    ORANGE,
    SERIES,
    TEST,
    TRAINING,
    VALIDATION,
    Style,
)
from polylearn.gradient_descent import GradientDescent
from polylearn.holdout import Rows
from polylearn.ridge import Ridge
from polylearn.scores import mse
from polylearn.search import GridSearch, grid_search

CHOSEN = Style(ORANGE, "your candidate", hollow=True, width=3)
TRIED = Style(BLACK, "values tried", size=7)
NEAR_TIES = Style(BLUE, "within one standard error", opacity=0.15)
OTHER_RATES = Style(GREY, "other rates", width=0.8, opacity=0.5)
DESCENT = FIT.but(label="descent", opacity=0.5)
RIDGE = Style(BLACK, "ridge's answer", marker="D", size=7, hollow=True, width=1.3)
LAMBDA_AXIS = "penalty λ (log scale)"
ERROR_AXIS = "cross-validated MSE"
DARKEST_SHADE, WORST_SHADED = 0.85, 4
EPOCHS = 1000


def heat_map(rows: Rows, search: GridSearch) -> Explorer:
    """Move over a search of ``degree`` and ``lam`` on these rows, and see each candidate's fit."""
    rows = one_input(rows)
    degrees, lams, scores = _by_degree_and_lam(search)
    table, limit = _table(degrees, lams, scores), search.tie_limit
    fit = fit_panel(rows, "The rows, and the chosen candidate's curve through them.")

    @cache
    def frame(degree: int, lam: float) -> Frame:
        row, column = degrees.index(degree), lams.index(lam)
        model = copy_of(search.best_model, degree=degree, lam=lam).fit(rows.X, rows.y)
        score, trained = scores[row, column], np.mean((rows.y - model.predict(rows.X)) ** 2)
        if score == search.best_mse:
            sentence = "This is the winner: no cell has a lower score."
        elif score <= limit:
            sentence = "This is within one standard error of the winner: too close to call."
        elif trained > search.best_mse:
            sentence = "Too stiff: it misses even the rows that it was fitted on."
        else:
            sentence = "It fits its own rows closely, but falls behind on those held out."
        return Frame(
            [Rectangles(column - 0.5, row - 0.5, column + 0.5, row + 0.5, CHOSEN)],
            [curve_of(model, fit, FIT.but(label="fitted on all the rows"))],
            numbers={ERROR_AXIS: number(score), "training MSE": number(trained)},
            sentence=sentence,
        )

    controls = {
        "degree": Slider("Degree", degrees, degrees[-1]),
        "lam": Slider("Penalty λ", lams),
    }
    return Explorer("Every candidate in the grid", controls, [table, fit], frame)


def _by_degree_and_lam(search: GridSearch) -> tuple[list[int], list[float], Matrix]:
    """The degrees, the penalties, and the scores with one row for each degree."""
    if set(search.grid) != {"degree", "lam"}:
        raise ValueError(
            "This picture needs a search over `degree` and `lam`, but this one is over "
            f"{', '.join(search.grid)}."
        )
    scores = search.mse if next(iter(search.grid)) == "degree" else search.mse.T
    return search.grid["degree"], search.grid["lam"], scores


def _table(degrees: list[int], lams: list[float], scores: Matrix) -> Panel:
    """The scores written in cells, shaded by how near they come to the best."""
    panel = Panel(
        "A table of cross-validated MSE by degree and penalty. Lower scores are shaded darker.",
        title="Cross-validated MSE (darker is better)",
        xlabel="penalty λ",
        ylabel="degree",
        xlim=(-0.55, len(lams) - 0.45),
        ylim=(-0.58, len(degrees) - 0.42),
    )
    # Wild scores are all as pale as each other, which leaves the shades for the contenders.
    ratios = scores / (scores.min() or 1.0)
    shades = DARKEST_SHADE * (1 - np.log(ratios.clip(1, WORST_SHADED)) / np.log(WORST_SHADED)) ** 2
    across, up = np.arange(len(lams)), np.arange(len(degrees))
    panel.axes.pcolormesh(across, up, colormaps["Blues"](shades), edgecolors="white", linewidth=0.5)
    panel.axes.set_xticks(across, list(map(written, lams)))
    panel.axes.set_yticks(up, list(map(written, degrees)))
    for (row, column), score in np.ndenumerate(scores):
        ink = "#ffffff" if shades[row, column] > 0.72 else BLACK
        panel.draw(Label(column, row, number(score, 3), ink))
    return panel


def show_spacing(rows: Rows, degree: int, low: float, high: float, count: int) -> Picture:
    """Where ``count`` values of λ fall on ridge's error curve, by adding and by multiplying."""
    if not 0 < low < high:
        raise ValueError(f"A log scale needs 0 < low < high, but they are {low} and {high}.")

    def scores(lams: Matrix) -> Matrix:
        return grid_search(Ridge(degree), rows.X, rows.y, lam=lams).mse

    fine = np.geomspace(low, high, 61)
    curve = {VALIDATION.but(label="every λ"): scores(fine)}
    grids = {
        "Equal steps": np.linspace(low, high, count),
        "Equal ratios": np.geomspace(low, high, count),
    }
    panels = []
    for name, lams in grids.items():
        tried = scores(lams)
        title = f"{name}: best score {number(tried.min(), 3)}"
        panel = error_panel(
            fine,
            curve,
            f"{title}. The {count} values tried are marked on a curve of error against λ.",
            title=title,
            xlabel=LAMBDA_AXIS,
            ylabel=ERROR_AXIS,
            xscale="log",
            ylim=(0, 1.1 * max(map(np.max, curve.values()))),
        )
        panels.append(panel.draw(Points(lams, tried, TRIED)))
    return Picture(*panels)


def show_near_ties(search: GridSearch, degrees: Sequence[int]) -> Panel:
    """The scores of some degrees against λ, with the strip that the best cannot be told from."""
    searched, lams, scores = _by_degree_and_lam(search)
    if not set(degrees) <= set(searched):
        raise ValueError(f"The search tried degrees {searched}, so choose from among those.")
    best, limit, simplest = search.best_mse, search.tie_limit, search.simplest_params
    panel = error_panel(
        lams,
        {},
        "Error curves against λ, one for each degree. A strip runs from the lowest score to one "
        "standard error above it, and the simplest candidate inside the strip is ringed.",
        xlabel=LAMBDA_AXIS,
        ylabel=ERROR_AXIS,
        xscale="log",
        ylim=(max(0, best - (limit - best)), best + 4 * (limit - best)),
    )
    left, right = panel.axes.get_xlim()
    panel.draw(Rectangles(left, best, right, limit, NEAR_TIES))
    for degree, style in zip(degrees, cycle(SERIES)):
        style = style.but(label=f"degree {degree}", width=1.5)
        panel.draw(*error_marks(lams, scores[searched.index(degree)], style))
    score = scores[searched.index(simplest["degree"]), lams.index(simplest["lam"])]
    return panel.draw(Points(simplest["lam"], score, CURRENT.but(label="simplest near tie")))


def show_nesting() -> Panel:
    """One outer turn of nested cross-validation: the inner turns, then the winner's refit."""
    row, turn = np.arange(20), np.arange(6)[:, None]
    outer = row >= 16
    inner = ~outer & (row % 5 == turn)
    roles = {
        TRAINING.but(label="fitted on", hollow=True): ~outer & ~inner,
        VALIDATION.but(label="inner fold: chooses"): inner,
        TEST.but(label="outer fold: scores"): outer & (turn == 5),
    }
    names = [*(f"inner turn {j}" for j in range(1, 6)), "refit the winner"]
    alt = (
        "Sixteen of twenty rows go through five inner turns. The winner is refitted on all "
        "sixteen, and only then meets the four rows of the outer fold."
    )
    return turns_panel(roles, names, alt, "One of the five outer turns", "row")


def rate_and_penalty(
    rows: Rows, rates: Sequence[float], lams: Sequence[float], names: Sequence[str] | None = None
) -> Explorer:
    """Descend at each rate and penalty, and compare the weights reached with ridge's."""
    answers = {lam: Ridge(lam=lam).fit(rows.X, rows.y) for lam in lams}
    labels = answers[lams[0]].term_names(names)
    places = np.arange(len(labels))

    descent = GradientDescent(epochs=EPOCHS, tolerance=0)
    walks = {
        (rate, lam): descent.set_params(learning_rate=rate, lam=lam).trace(rows.X, rows.y)
        for rate in rates
        for lam in lams
    }

    @cache
    def loss_curve(rate: float, lam: float, style: Style) -> Curve:
        history = walks[rate, lam]
        # On a log axis, epochs that are equal ratios apart are all that the eye can tell apart.
        kept = np.unique(np.geomspace(1, len(history.loss) - 1, 60).round().astype(int))
        return Curve(history.epochs[kept], history.loss[kept], style)

    lowest = {
        lam: mse(rows.y, ridge.predict(rows.X))
        + lam / len(rows) * float(ridge.weights_ @ ridge.weights_)
        for lam, ridge in answers.items()
    }
    first = float(np.mean(np.square(rows.y)))
    losses = Panel(
        "The loss against the epoch, with one curve for each learning rate.",
        xlabel="epoch (log scale)",
        ylabel="loss (log scale)",
        xlim=(1, EPOCHS),
        ylim=(0.6 * max(min(lowest.values()), 1e-6 * first), 4 * first),
        xscale="log",
        yscale="log",
    )
    bars = Panel(
        "A bar for each weight that descent reached, and a diamond where ridge puts it.",
        xlabel=f"weight after {EPOCHS:,} epochs",
        ylabel="",
        xlim=padded(np.append([ridge.weights_ for ridge in answers.values()], 0), 0.12),
        ylim=(len(labels) - 0.4, -0.6),
    )
    bars.axes.set_yticks(places, labels)
    bars.draw(Segments(0, -1, 0, len(labels), GUIDE))

    def frame(rate: float, lam: float) -> Frame:
        history, goal = walks[rate, lam], answers[lam].weights_
        near = np.flatnonzero(history.loss <= 1.001 * lowest[lam] + 1e-9 * first)
        reached = Rectangles(0, places - 0.3, history.weights[-1, 1:], places + 0.3, DESCENT)
        if history.diverged:
            sentence = f"Diverged, so no bars. The stable limit is {number(history.rate_limit, 3)}."
        elif len(near):
            sentence = f"Arrived, to within 0.1% of the lowest loss, by epoch {near[0]:,}."
        else:
            sentence = "Still on the way when the epochs ran out."
        return Frame(
            [
                *(loss_curve(other, lam, OTHER_RATES) for other in rates if other != rate),
                Segments(1, lowest[lam], EPOCHS, lowest[lam], GUIDE.but(label="lowest loss")),
                loss_curve(rate, lam, FIT.but(label="your rate")),
            ],
            [
                *([] if history.diverged else [reached]),
                Points(goal, places, RIDGE),
            ],
            numbers={"last loss": number(history.loss[-1]), "lowest loss": number(lowest[lam])},
            sentence=sentence,
        )

    controls = {"rate": Slider("Learning rate η", rates), "lam": Choice("Penalty λ", lams)}
    return Explorer("How fast, and where to", controls, [losses, bars], frame)
