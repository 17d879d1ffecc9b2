"""Logarithms that are learned from training rows, and give an answer for any other row."""

import numpy as np

from polylearn._support.arrays import Flags, Matrix

SKEWED = 0.75


def skewed(columns: Matrix) -> Flags:
    """Which columns have a long tail of large values, and none below zero."""
    lowest, highest = columns.min(axis=0), columns.max(axis=0)
    # The log of two values is the same two values in other units.
    has_three = ((columns > lowest) & (columns < highest)).any(axis=0)
    z = (columns - columns.mean(axis=0)) / np.where(has_three, columns.std(axis=0), np.inf)
    is_skewed: Flags = (lowest >= 0) & ((z * z * z).mean(axis=0) > SKEWED)
    return is_skewed


class Log:
    """log(value + shift) for each column. The shift is 0 if every training value is positive."""

    def __init__(self, values: Matrix) -> None:
        self.lowest, self.highest = values.min(axis=0), values.max(axis=0)
        above = values - self.lowest
        typical = above.sum(axis=0) / np.maximum(np.count_nonzero(above, axis=0), 1)
        self.shift = np.where(self.lowest > 0, 0, np.where(typical, typical / 5, 1) - self.lowest)

    def __call__(self, values: Matrix) -> Matrix:
        """It stops falling at half the lowest, as a log would plunge on the short way to 0."""
        logs: Matrix = np.log(np.maximum(values + self.shift, (self.lowest + self.shift) / 2))
        return logs

    def undo(self, logs: Matrix) -> Matrix:
        """Back to value + shift. Past twice the highest it goes on straight, and cannot explode."""
        top = np.log(2 * (self.highest + self.shift))
        values: Matrix = np.exp(np.minimum(logs, top)) * (1 + np.maximum(logs - top, 0))
        return values
