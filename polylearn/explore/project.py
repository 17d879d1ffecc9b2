"""The explorer for the closing project: a model that is no polynomial, judged in the same way."""

from collections.abc import Callable, Sequence
from typing import Any

from polylearn._support.arrays import Data
from polylearn.cross_validation import cross_validate
from polylearn.explore._engine.controls import Slider
from polylearn.explore._engine.explorer import Explorer
from polylearn.explore._engine.frame import Frame
from polylearn.explore._engine.wording import number
from polylearn.explore._pictures.error_curves import error_limits, error_marks, error_panel, ring
from polylearn.explore._pictures.fits import curve_of, fit_panel, one_input
from polylearn.explore.styles import TRAINING, VALIDATION
from polylearn.holdout import Rows
from polylearn.scores import rmse


def vary_k(
    make_model: Callable[[int], Any], x: Data, y: Data, ks: Sequence[int], **labels: Any
) -> Explorer:
    """``make_model(k)`` fitted to one input, for each k. Its X has one column, and is 2-D."""
    rows = one_input(Rows(x, y))
    X = rows.X[:, None]
    models = [make_model(k).fit(X, rows.y) for k in ks]
    training = [rmse(rows.y, model.predict(X)) for model in models]
    validation = [cross_validate(make_model(k), X, rows.y).mse ** 0.5 for k in ks]

    left = fit_panel(rows, "The rows, and the mean of the k nearest at each x.", **labels)
    top = error_limits([training, validation])[1]
    right = error_panel(
        ks,
        {},
        "Training RMSE rises with k, while cross-validated RMSE falls and then rises.",
        xlabel="k (log scale)",
        ylabel="RMSE",
        xscale="log",
        ylim=(-0.05 * top, top),  # room for the ring round a training error of 0
    )

    def frame(k: int) -> Frame:
        i = list(ks).index(k)
        return Frame(
            [curve_of(lambda grid: models[i].predict(grid[:, None]), left)],
            [
                *error_marks(ks[: i + 1], training[: i + 1], TRAINING),
                *error_marks(ks[: i + 1], validation[: i + 1], VALIDATION),
                *ring(right, k, training[i], validation[i]),
            ],
            numbers={
                "training RMSE": number(training[i], 3),
                "cross-validated RMSE": number(validation[i], 3),
            },
        )

    return Explorer("Ask the neighbours", {"k": Slider("Neighbours, k", ks)}, [left, right], frame)
