"""Which rows test a study's model, which folds choose it, and how it did on rows held out."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np

from polylearn._support.arrays import Indices, Matrix, Vector
from polylearn._support.progress import progress
from polylearn.effects import shuffled_predictions, shuffles
from polylearn.folds import fold_labels, forward_folds
from polylearn.holdout import Rows, split
from polylearn.scores import rmse
from polylearn.study._columns.dataset import Dataset

TEST_SHARE = 0.2
# With fewer independent rows than this, a fifth of them makes too noisy a test.
FEWEST_FOR_HOLDOUT = 100
MOST_FOR_TEN_FOLDS = 1000  # past this, five are as steady and twice as quick
STRETCHES = 5  # of a series: an error lasts from one date to the next, but seldom this long
ALWAYS_PAST = 1 / 3  # of a series: a shorter past says little of a model fitted on all of it
# Importance repeats a few rows, so that one shuffle's luck averages out, and samples from many.
FEWEST_SHUFFLED, MOST_SHUFFLED, MOST_INPUTS_SHUFFLED = 600, 3000, 100
EXACT = 1e-3  # of the baseline's RMSE: what is left is the rounding of the table's own numbers

Predictor = Callable[[Matrix], Vector]
Fold = tuple[Indices, Indices]  # the positions of the rows to fit on, and of those to predict


class Plan:
    """``tests`` are the folds that test, and ``development`` the rows that choose the model.

    ``groups`` numbers each row's group from 0. If ``forward``, a group is a date, in order, and
    rows are only ever predicted from earlier ones.
    """

    def __init__(self, groups: Indices, seed: int, forward: bool = False) -> None:
        self.groups, self.seed, self.forward = groups, seed, forward
        self.count, rows = int(groups.max()) + 1, np.arange(len(groups))
        self.nested = self.count < FEWEST_FOR_HOLDOUT and not forward
        self.grouped = self.count < len(rows) and not forward
        if self.nested:
            # A small table cannot spare many rows at a time; a long one cannot afford many repeats.
            self.tests = self._shuffled(rows, 10 if len(rows) < FEWEST_FOR_HOLDOUT else 5)
        else:
            if forward:
                is_test = groups >= self.count - round(TEST_SHARE * self.count)
            else:
                is_test = np.isin(rows, split(rows, rows, 0, TEST_SHARE, seed, groups).unseal().y)
            self.tests = [(rows[~is_test], rows[is_test])]
        self.development = rows if self.nested else self.tests[0][0]

    def folds(self, rows: Indices) -> list[Fold]:
        """The folds that choose a model on these rows."""
        if not self.forward:
            return self._shuffled(rows, 10 if len(rows) <= MOST_FOR_TEN_FOLDS else 5)
        dates = self.groups[rows]
        count = dates.max() + 1
        starts = np.unique(np.linspace(max(ALWAYS_PAST * count, 2), count, STRETCHES).round())[:-1]
        pairs = forward_folds(np.digitize(dates, starts), len(starts))
        return [(rows[past], rows[ahead]) for past, ahead in pairs]

    def independent(self, rows: Indices) -> Indices:
        """A label for each row, such that rows with different labels have unrelated errors."""
        groups = self.groups[rows]
        if self.forward:
            groups = (groups - groups.min()) * STRETCHES // (np.ptp(groups) + 1)
        return groups

    def _shuffled(self, rows: Indices, most: int) -> list[Fold]:
        groups = self.groups[rows]
        count = min(most, len(np.unique(groups)))
        labels = fold_labels(len(rows), count, self.seed, groups)
        return [(rows[labels != fold], rows[labels == fold]) for fold in range(count)]


class HeldOut:
    """The ``rows`` of some folds, each ``predicted`` by a model that was fitted without its fold.

    ``positions`` places them in the whole table, and ``baseline`` predicts by the mean.
    """

    def __init__(
        self, data: Dataset, plan: Plan, folds: Sequence[Fold], models: Sequence[Predictor]
    ) -> None:
        self.folds, self.models, self._seed = folds, models, plan.seed
        self.positions = np.concatenate([held_out for _, held_out in folds])
        self.rows = Rows(data.X, data.y).take(self.positions)
        self.groups = plan.independent(self.positions)
        self._fold = np.repeat(range(len(folds)), [len(held_out) for _, held_out in folds])
        self.predicted = _by_fold(models, self._fold, self.rows.X)
        self.baseline = np.array([data.y[training].mean() for training, _ in folds])[self._fold]
        self.residuals = self.rows.y - self.predicted
        self.rmse = rmse(self.rows.y, self.predicted)
        self.baseline_rmse = rmse(self.rows.y, self.baseline)
        self.is_exact = self.rmse < EXACT * self.baseline_rmse

    @cached_property
    def importance(self) -> dict[int, tuple[float, float]]:
        """By input's position: the rise in RMSE when it is shuffled, and its standard error."""
        [order] = shuffles(len(self.rows), 1, self._seed)
        sample = np.repeat(order[:MOST_SHUFFLED], max(FEWEST_SHUFFLED // len(order), 1))
        X, y = self.rows.X[sample], self.rows.y[sample]
        model = partial(_by_fold, self.models, self._fold[sample])
        orders = shuffles(len(y), 1, self._seed)
        before, found = self.residuals[sample] ** 2, {}
        # Of very many inputs, take those that the predictions follow most.
        z = np.nan_to_num(X) - np.nan_to_num(X).mean(axis=0)
        links = np.abs(self.predicted[sample] @ z) / (z.std(axis=0) + 1e-100)
        for column in progress(np.argsort(-links)[:MOST_INPUTS_SHUFFLED].tolist(), "Shuffling"):
            after = (y - next(shuffled_predictions(model, X, column, orders))) ** 2
            old, new = before.mean() ** 0.5, after.mean() ** 0.5
            error = standard_error(after - before, self.groups[sample]) / ((old + new) or 1.0)
            found[column] = float(new - old), float(error)
        return dict(sorted(found.items(), key=lambda item: -item[1][0]))

    def __repr__(self) -> str:
        return f"RMSE {self.rmse:.4g}, against {self.baseline_rmse:.4g} for predicting the mean"


def _by_fold(models: Sequence[Predictor], fold: Indices, X: Matrix) -> Vector:
    """Predict each row by the model of its own fold."""
    predicted = np.empty(len(X))
    for k in np.unique(fold):
        predicted[fold == k] = models[k](X[fold == k])
    return predicted


def standard_error(values: Vector, groups: Indices) -> float:
    """The standard error of the values' mean, when only the groups are independent."""
    count = np.count_nonzero(np.bincount(groups))
    totals = np.bincount(groups, values - values.mean())
    return float(np.sqrt(totals @ totals * count / max(count - 1, 1)) / len(values))
