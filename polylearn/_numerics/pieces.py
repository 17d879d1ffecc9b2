"""The rows of each fold, and the residuals that a shortcut hands back for them."""

from typing import NamedTuple

import numpy as np

from polylearn._support.arrays import Indices, Matrix, Vector


class Piece(NamedTuple):
    """The held-out ``residuals`` of the candidates (down) on some ``rows`` (across).

    The rows are from a single fold, unless each row is a fold of its own.
    """

    rows: Indices | slice
    residuals: Matrix


def rows_by_label(labels: Indices) -> list[Indices]:
    """The positions of the rows that have each label: those of each fold, or each group."""
    order, ends = np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels)).tolist()
    return [order[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def without(fold: Indices | list[int], X: Matrix, y: Vector) -> tuple[Matrix, Vector]:
    """The rows outside the fold, to train on."""
    outside = np.ones(len(y), dtype=bool)
    outside[fold] = False
    return X.compress(outside, axis=0), y[outside]
