"""Folds as pairs of positions, in which a fold need not train on all the other rows."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from polylearn._support.arrays import Data, Indices

NEVER = -1  # the label of a row that no fold holds out


class Folds(NamedTuple):
    """Each row's fold, and each fold's ``training`` rows where those are not all the others."""

    labels: Indices
    training: list[Indices] | None = None

    def turns(self) -> Iterator[tuple[Indices, Indices]]:
        """The training and held-out positions of each fold."""
        for fold in range(self.labels.max() + 1):
            held = self.labels == fold
            train = self.training[fold] if self.training else np.flatnonzero(~held)
            yield train, np.flatnonzero(held)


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
