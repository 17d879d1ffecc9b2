"""The rows of each fold, and those that it trains on."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from polylearn._support.arrays import Data, Indices, Matrix, Vector

NEVER = -1  # the label of a row that no fold holds out

# Some rows, and the candidates' held-out residuals on them, in a row for each candidate.
# The rows are from a single fold, unless each row is a fold of its own.
Piece: TypeAlias = tuple[Indices | slice, Matrix]


class Folds(NamedTuple):
    """Each row's fold, and each fold's ``training`` rows where those are not all the others."""

    labels: Indices
    training: list[Indices] | None = None

    @property
    def size(self) -> int:
        return int(self.labels.max()) + 1

    def positions(self, fold: int) -> tuple[Indices, Indices]:
        """Those of one fold's training rows, and of its held-out rows."""
        held = self.labels == fold
        return self.training[fold] if self.training else np.flatnonzero(~held), np.flatnonzero(held)


def rows_by_label(labels: Indices) -> list[Indices]:
    """The positions of the rows that have each label: those of each fold, or each group."""
    order, ends = np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels)).tolist()
    return [order[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def without(fold: Indices, X: Matrix, y: Vector) -> tuple[Matrix, Vector]:
    """The rows outside the fold, to train on."""
    return np.delete(X, fold, axis=0), np.delete(y, fold)


def from_pairs(rows: int, folds: Data) -> Folds | None:
    """The folds, if they were given as pairs of (training, held-out) positions."""
    if isinstance(folds, Folds):
        return folds
    if isinstance(folds, Iterator):
        folds = list(folds)
    if not (isinstance(folds, list | tuple) and folds and all(map(_is_pair, folds))):
        return None
    if len(folds) < 2:
        raise ValueError("`folds` has one pair, and needs 2 or more. For one holdout, use split.")
    labels, training = np.full(rows, NEVER), []
    for fold, pair in enumerate(folds):
        train, held = (_as_positions(part, rows) for part in pair)
        if (labels[held] != NEVER).any():
            raise ValueError("`folds` holds some rows out twice. Give each row one turn at most.")
        labels[held] = fold
        if (labels[train] == fold).any():
            raise ValueError(f"Pair {fold} of `folds` trains on rows that it also holds out.")
        training.append(train)
    return Folds(labels, training)


def _is_pair(item: Data) -> bool:
    return isinstance(item, list | tuple) and len(item) == 2 and np.ndim(item[0]) == 1


def _as_positions(part: Data, rows: int) -> Indices:
    positions = np.asarray(part)
    if positions.dtype == bool and len(positions) == rows:
        positions = np.flatnonzero(positions)
    whole = positions.dtype.kind in "iu" and positions.size
    if not (whole and positions.min() >= 0 and positions.max() < rows):
        raise ValueError(
            f"Each part of a pair in `folds` needs positions from 0 to {rows - 1}, for these "
            f"{rows} rows. Were the pairs made for other rows?"
        )
    return positions
