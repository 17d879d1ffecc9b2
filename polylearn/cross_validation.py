"""Cross-validation: every row takes a turn at being held out (lesson 7)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from polylearn._numerics.shortcuts import residuals_by_shortcut
from polylearn._support.arrays import Data, Indices, Vector
from polylearn._support.errors import one_warning
from polylearn._support.estimator import checked_rows, fit_copy, predictions_of
from polylearn._support.folding import NEVER, Folds, from_pairs
from polylearn._support.inputs import check_same_rows
from polylearn._support.progress import progress
from polylearn.folds import fold_labels
from polylearn.holdout import Rows
from polylearn.scores import residuals


def residuals_by_refitting(model: Any, train: Rows, held_out: Rows) -> Vector:
    """One fold's residuals, from a model that was fitted without that fold."""
    # A fresh copy learns everything again, its scaling too, so nothing leaks from the fold.
    fitted = fit_copy(model, train.X, train.y)
    return residuals(held_out.y, predictions_of(fitted, held_out.X))


def cross_validate(
    model: Any, X: Data, y: Data, folds: Data = 10, seed: int = 0
) -> "CrossValidation":
    """Predict each fold with a copy of ``model`` that was fitted, and scaled, on the others.

    ``folds`` is a count (the rows are shuffled by ``seed``), ``"loo"`` for leave-one-out, one
    label for each row, or pairs of positions from ``forward_folds``. Any model with ``fit`` and
    ``predict`` will do, and it is not changed.
    """
    rows, folds = rows_and_folds(model, X, y, folds, seed)
    scored = folds.labels != NEVER  # forward folds never hold out the earliest rows
    with one_warning():  # in this block, a warning that every fold gives is shown once
        # The library's own models can often get the loop's answer with less work, as by leverage.
        errors = residuals_by_shortcut(model, rows.X, rows.y, folds)
        folds_left = np.unique(folds.labels[scored & ~np.isfinite(errors)])
        for fold in progress(folds_left, "Cross-validating"):  # with a bar, if it is slow
            training, held = folds.positions(fold)
            errors[held] = residuals_by_refitting(model, rows.take(training), rows.take(held))
    labels, squares = folds.labels[scored], errors[scored] ** 2
    # bincount(labels, values) adds up the values in each fold; bincount(labels) counts its rows.
    fold_mse = np.bincount(labels, squares) / np.bincount(labels)
    return CrossValidation(
        mse=float(np.mean(squares)),
        standard_error=float(standard_error(fold_mse.var(ddof=1), k=len(fold_mse))),
        fold_mse=fold_mse,
        predictions=rows.y - errors,
        folds=folds.labels,
    )


def standard_error(variance: Any, k: int) -> Any:
    """The standard error of the mean of k scores: s / √k, which is √(variance / k)."""
    return np.sqrt(variance / k)


# The rest of this file checks the input and holds the results. You can stop reading here.


def rows_and_folds(model: Any, X: Data, y: Data, folds: Data, seed: int) -> tuple[Rows, Folds]:
    """The rows, checked to suit the model, and their folds."""
    inputs, target = checked_rows(model, X, y)
    check_same_rows(X=X, y=y, folds=folds)
    pairs = from_pairs(len(target), folds)
    return Rows(inputs, target), pairs or Folds(fold_labels(len(target), folds, seed))


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation:
    """A record of the results: each row's held-out prediction, and what they add up to.

    ``mse`` is pooled over the rows. ``standard_error`` is the standard deviation of ``fold_mse``
    over the square root of the number of folds. ``folds`` gives each row's fold. A row that is
    never held out has the fold -1 and the prediction NaN.
    """

    mse: float
    standard_error: float
    fold_mse: Vector
    predictions: Vector
    folds: Indices

    def __repr__(self) -> str:
        return (
            f"CrossValidation(MSE {self.mse:.4g}, standard error {self.standard_error:.3g}, "
            f"{len(self.fold_mse)} folds)"
        )
