"""Rows for training, rows for choosing, and rows under seal for one final test (lesson 4)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from polylearn._support.arrays import Data, Indices, Vector
from polylearn._support.checks import amount, seed_number
from polylearn._support.errors import SealedError
from polylearn._support.estimator import predictions_of
from polylearn._support.inputs import as_labels, as_vector, check_same_rows, kept_rows
from polylearn._support.tables import take_rows
from polylearn.scores import mse, residuals


def split(
    X: Data,
    y: Data,
    validation: float = 0.25,
    test: float = 0.25,
    seed: int = 0,
    groups: Data = None,
) -> "Holdout":
    """Divide the rows at random into training, validation and sealed test sets.

    ``validation`` and ``test`` are shares of the rows, and either may be 0. Rows with the same
    label in ``groups`` stay together; if ``groups`` is a table, its equal rows are a group.
    """
    rows = Rows(*kept_rows(X, y, numbers_only=False))
    shares = amount(test, "test"), amount(validation, "validation")
    if sum(shares) >= 1:
        raise ValueError(
            f"validation={validation} and test={test} leave nothing to train on. They are "
            "shares of the rows, such as 0.25, and must add up to less than 1."
        )
    check_same_rows(X=X, y=y, groups=groups)
    group = np.arange(len(rows)) if groups is None else as_labels(groups, len(rows), "groups")
    sizes = np.bincount(group)
    needed = 1 + np.count_nonzero(shares)
    if len(sizes) < needed:
        raise ValueError(
            f"{len(sizes)} {'row' if groups is None else 'group'}(s) cannot fill {needed} sets. "
            "Use more data, or set `validation` to 0 and cross-validate."
        )

    # Each set takes shuffled groups until it is nearest its share, leaving one for each other set.
    waiting = np.random.default_rng(seed_number(seed)).permutation(len(sizes))
    taken = []
    for share in shares:
        count = 0
        if share > 0:
            needed -= 1
            distance = np.abs(np.cumsum(sizes[waiting[:-needed]]) - share * len(rows))
            count = 1 + int(np.argmin(distance))
        taken.append(waiting[:count])
        waiting = waiting[count:]
    sets = waiting, *reversed(taken)  # training, validation and test
    return Holdout(rows, *(np.flatnonzero(np.isin(group, each)) for each in sets))


class Holdout:
    """Rows to fit on (``train``), rows to choose with (``validation``), and a sealed test set.

    ``development`` is the training rows followed by the validation rows, for refitting the
    chosen model.
    """

    def __init__(self, rows: "Rows", train: Indices, validation: Indices, test: Indices) -> None:
        self.train = rows.take(train)
        self.validation = rows.take(validation)
        self.development = rows.take(np.concatenate([train, validation]))
        self._test = rows.take(test)
        self._sealed = True
        self._scored: Vector | None = None

    def test_mse(self, model: Any) -> float:
        """The MSE on the test rows, of a fitted model or a function of ``X``.

        Only one model gets a score, though it may ask again.
        """
        return self.test_report(model).mse

    def test_report(self, model: Any) -> "Report":
        """Like ``test_mse``, with the residuals and a baseline to judge the score by."""
        y = self._test.y
        if len(y) == 0:
            raise ValueError("There are no test rows. Split again with `test` above 0.")
        predicted = as_vector(predictions_of(model, self._test.X), "predicted")
        errors = residuals(y, predicted)
        if self._scored is None:
            self._scored = predicted.copy()
        rounding = 1e-9 * np.ptp(y) + 1e-14 * np.abs(y).max()
        if self._sealed and np.abs(predicted - self._scored).max() > rounding:
            raise SealedError(
                "This test set has already scored a different model. Comparing models on it "
                "would make it a second validation set, and the winner's score too good. Choose "
                "with the validation rows or cross-validation; to look anyway, call .unseal()."
            )
        baseline = np.full(len(y), self.development.y.mean())
        return Report(mse(y, predicted), mse(y, baseline), predicted, errors)

    def unseal(self) -> "Rows":
        """Open the seal and return the test rows. From now on any model may be scored."""
        self._sealed = False
        return self._test

    @property
    def test(self) -> "Rows":
        """The test rows, once they are unsealed."""
        if self._sealed:
            raise SealedError(
                "The test rows are sealed, so that they cannot sway your choice of model. Score "
                "the final model with .test_mse(model); to look anyway, call .unseal()."
            )
        return self._test

    def __repr__(self) -> str:
        return (
            f"Holdout({len(self.train)} training rows, {len(self.validation)} validation rows, "
            f"{len(self._test)} {'sealed' if self._sealed else 'unsealed'} test rows)"
        )


@dataclass(frozen=True, eq=False, repr=False)
class Rows:
    """Some rows of data: their inputs ``X`` and their targets ``y``."""

    X: Data
    y: Vector

    def __len__(self) -> int:
        return len(self.y)

    def __repr__(self) -> str:
        return f"Rows({len(self)} rows, with .X and .y)"

    def take(self, positions: Indices) -> "Rows":
        """A copy of the rows at these positions."""
        return Rows(take_rows(self.X, positions), self.y[positions])


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """One model's ``mse``, ``predictions`` and ``residuals`` on the test rows.

    ``baseline_mse`` is the test MSE of always predicting the mean of the development rows.
    """

    mse: float
    baseline_mse: float
    predictions: Vector
    residuals: Vector

    def __repr__(self) -> str:
        return f"Test MSE {self.mse:.4g}, against {self.baseline_mse:.4g} for predicting the mean"
