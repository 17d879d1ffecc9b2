"""Explorers for the lasso: why weights reach exactly zero, and which ones do."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from polylearn._support.arrays import Vector
from polylearn._support.checks import whole_number
from polylearn.explore._engine.controls import Slider
from polylearn.explore._engine.explorer import Explorer
from polylearn.explore._engine.frame import Frame
from polylearn.explore._engine.marks import Curve, Label, Mark, Points, Rectangles, Segments
from polylearn.explore._engine.panel import Panel
from polylearn.explore._engine.wording import number
from polylearn.explore._pictures.budget import diamond_and_circle
from polylearn.explore._pictures.fits import padded
from polylearn.explore._pictures.paths import (
    ZERO_LINE,
    bar_panel,
    checked_names,
    lam_slider,
    path_cursor,
    rising_lams,
    show_path,
    weight_bars,
)
from polylearn.explore._pictures.resampled import DRAWS, Pair, cloud_panel, weight_clouds
from polylearn.explore.styles import CURRENT, DASHED, FIT, GUIDE, SERIES
from polylearn.lasso import Lasso
from polylearn.path import coefficient_path

__all__ = [
    "choice_across_draws",
    "diamond_and_circle",
    "features_leaving",
    "one_weight",
    "show_path",
]

LASSO, RIDGE = FIT.but(label="lasso"), SERIES[1].but(label="ridge", dash=DASHED)


def one_weight(rows: int = 10) -> Explorer:
    """The loss over the weight of one standardised feature, and where each penalty puts it."""
    rows = whole_number(rows, "rows", least=2)
    w = np.linspace(-3, 3, 121)
    left = Panel(
        "The lasso's loss against the weight: a bowl with a corner at zero, and its lowest point.",
        xlabel="weight w",
        ylabel="n(w − b)² + λ|w|",
        xlim=(-3, 3),
        ylim=(-0.8 * rows, 12 * rows),
    )
    left.draw(Segments(0, -rows, 0, 12 * rows, ZERO_LINE))
    right = Panel(
        "The fitted weight against the least-squares weight. Ridge's is a tilted line, and the "
        "lasso's has a flat stretch at zero.",
        xlabel="least-squares weight b",
        ylabel="fitted weight",
        xlim=(-3, 3),
        ylim=(-3, 3),
    )
    right.draw(Curve(w, w, GUIDE.but(label="least squares")))

    def frame(b: float, lam: float) -> Frame:
        threshold = lam / (2 * rows)

        def loss(weight: Vector) -> Vector:
            return rows * (weight - b) ** 2 + lam * np.abs(weight)

        def shrunk(weight: Vector) -> Vector:
            return weight - np.clip(weight, -threshold, threshold)

        best, share = shrunk(np.array([b])), rows / (rows + lam)
        if lam == 0:
            verdict = "With no penalty the bowl is smooth, and lowest at b."
        elif best[0] == 0:
            verdict = "b is within the threshold, so the lowest point is the corner: exactly 0."
        else:
            verdict = "b is beyond the threshold, so the lasso takes just that much off its size."
        return Frame(
            [Curve(w, loss(w), FIT.but(label="")), Points(best, loss(best), CURRENT)],
            [Curve(w, shrunk(w), LASSO), Curve(w, share * w, RIDGE), Points(b, best, CURRENT)],
            numbers={
                f"threshold λ / (2 × {rows}) =": number(threshold, 3),
                "lasso weight": number(best[0], 3),
                "ridge weight": number(share * b, 3),
            },
            sentence=verdict,
        )

    controls = {
        "b": Slider("Least-squares weight b", np.arange(-10, 11) / 4, start=2.0),
        "lam": Slider("Penalty strength λ", rows * np.arange(9) / 2, start=2.0 * rows),
    }
    return Explorer("Why a weight stops at zero", controls, [left, right], frame)


def features_leaving(X: ArrayLike, y: ArrayLike, names: Sequence[str], lams: ArrayLike) -> Explorer:
    """Raise λ along the lasso's path, and watch features leave the model, or come back."""
    lams = rising_lams(lams)
    weights = coefficient_path(Lasso(), X, y, lams).weights
    names = checked_names(names, weights.shape[1])
    left = bar_panel(names, weights, "A bar for each feature's weight at this λ.")
    right = show_path(
        coefficient_path(Lasso(), X, y, np.geomspace(lams[0], lams[-1], 400)),
        names,
        alt="Each feature's weight against λ. One after another, the paths land on zero.",
    )

    def named(chosen: ArrayLike) -> str:
        return ", ".join(names[j] for j in np.flatnonzero(chosen))

    def frame(lam: float) -> Frame:
        step = int(np.searchsorted(lams, lam))
        kept = weights[step] != 0
        back = kept & (weights[:step] == 0).any(axis=0)
        sentence = "Every feature is in." if kept.all() else f"Dropped: {named(~kept)}."
        if back.any():
            sentence += f" Back, after being dropped at a smaller λ: {named(back)}."
        return Frame(
            weight_bars(left, weights[step]),
            path_cursor(right, lam, weights[step]),
            numbers={
                "features kept:": f"{kept.sum()} of {len(names)}",
                "Σ|w| =": number(np.abs(weights[step]).sum(), 3),
            },
            sentence=sentence,
        )

    return Explorer("Features leave the model", {"lam": lam_slider(lams)}, [left, right], frame)


def choice_across_draws(
    X: ArrayLike, y: ArrayLike, names: Sequence[str], lams: ArrayLike, size: int = 20, seed: int = 0
) -> Explorer:
    """Fit two features on many draws of ``size`` rows, and count which ones the lasso keeps."""
    pair = Pair.of(X, y, names)
    clouds = weight_clouds(Lasso(), pair, lams, size, seed)
    outcomes = ["neither", *(f"only\n{name}" for name in pair.names), "both"]
    styles = [style.but(size=4, opacity=0.8) for style in (SERIES[3], *SERIES[1:3], SERIES[0])]

    left = cloud_panel(pair, clouds)
    right = Panel(
        "Bars that count the draws in which the lasso keeps neither feature, just one, or both.",
        title="Which features were kept",
        xlabel="",
        ylabel="draws",
        xlim=padded([-0.4, 3.4], 0.03),
        ylim=(0, 1.1 * DRAWS),
        shape=1,
    )
    right.axes.set_xticks(range(4), outcomes, size=9)

    def frame(lam: float) -> Frame:
        cloud = clouds[lam]
        outcome = (cloud != 0) @ [1, 2]
        counts = np.bincount(outcome, minlength=4)
        dots: list[Mark] = []
        bars: list[Mark] = []
        for i, (count, style) in enumerate(zip(counts, styles, strict=True)):
            first, second = cloud[outcome == i].T
            dots.append(Points(first, second, style.but(label=outcomes[i].replace("\n", " "))))
            bars += [
                Rectangles(i - 0.35, 0, i + 0.35, count, style.but(label="")),
                Label(i, count + 0.04 * DRAWS, str(count)),
            ]
        sentence = (
            f"{counts[1]} of the {DRAWS} draws credit {pair.names[0]} alone, and {counts[2]} "
            f"credit {pair.names[1]} alone."
        )
        return Frame(
            dots, bars, sentence=sentence if lam else "With no penalty, nothing is dropped."
        )

    controls = {"lam": lam_slider(np.array(list(clouds)))}
    return Explorer("Other rows, another choice", controls, [left, right], frame)
