"""Find a summary at the foot of a table by its numbers, whatever its labels or language."""

import numpy as np

from polylearn._support.arrays import Flags, Indices, Matrix
from polylearn.datasets.reader.columns import Column

FOOT_ROWS = 10  # the most that a closing summary is taken to fill
FEWEST_ABOVE = 3  # with fewer rows above it, a row is their sum too often by chance


def suspect_rows(
    columns: list[Column], numeric: list[Column], rows: Indices, lines: Indices, last_total: int
) -> list[tuple[int, str]]:
    """Which of the last ``rows`` look like a summary, and why each does."""
    if len(rows) <= FEWEST_ABOVE or not numeric:
        return []
    head, foot = np.split(rows, [max(len(rows) - FOOT_ROWS, FEWEST_ABOVE)])
    figures = np.column_stack([column.values[foot] for column in numeric])
    sums, means = _statistics_above(numeric, head, figures)
    is_apart, is_labelled = _standing_out(columns, np.append(head[-1], foot), lines)

    # Zeros, and columns that never change, agree too easily to count.
    first = [column.values[head[0]] for column in numeric]
    telling = (np.abs(figures) > 0) & (figures != first)
    is_sum, is_mean = np.isclose(figures, [sums, means], rtol=1e-4, atol=0)
    is_rounded_mean = (figures == means.round(2)) & (figures % 1 != 0)

    def most(agrees: Flags) -> Flags:
        count = (agrees & telling).sum(axis=1)
        return np.asarray((count >= 2) & (2 * count > telling.sum(axis=1)))

    holds_sums = most(is_sum) & (is_apart | is_labelled | (foot == foot[-1]))
    # The centre point of an experiment is a mean too, but not in every column, nor set apart.
    holds_means = most(is_mean | is_rounded_mean) & is_apart
    holds_means |= most(is_mean) & is_labelled & (is_mean | ~telling).all(axis=1)

    start, suspects = last_total, []
    if len(found := np.flatnonzero(holds_sums | holds_means)):
        start, name = int(foot[found[0]]), "sums" if holds_sums[found[0]] else "means"
        suspects.append((start, f"holds the {name} of the rows above it"))
    if start < head[-1]:
        return []
    # What follows a total or a mean is an SD, a CV or the like.
    below = foot[(foot > start) & (np.isfinite(figures).sum(axis=1) > 1)].tolist()
    return suspects + [(row, f"stands below a summary on line {lines[start]}") for row in below]


def _statistics_above(
    numeric: list[Column], head: Indices, figures: Matrix
) -> tuple[Matrix, Matrix]:
    """For each of the figures, the sum and the mean of all that stands above it."""
    is_above = np.zeros(len(numeric[0].values), bool)
    is_above[head] = True
    above = ((column.values, column.numbers & is_above) for column in numeric)
    sums, counts = np.transpose([(v.sum(where=rows), np.count_nonzero(rows)) for v, rows in above])
    sums = np.nancumsum([sums, *figures[:-1]], axis=0)
    counts = np.cumsum([counts, *np.isfinite(figures[:-1])], axis=0)
    return sums, sums / np.maximum(counts, 1)


def _standing_out(columns: list[Column], rows: Indices, lines: Indices) -> tuple[Flags, Flags]:
    """For the rows after the first, which follow a gap or lack a cell, and which have words."""
    words = np.column_stack([column.words[rows] for column in columns])
    filled = words | np.isfinite(np.column_stack([column.values[rows] for column in columns]))
    is_apart = (np.diff(lines[rows]) > 1) | (filled[:-1] & ~filled[1:]).any(axis=1)
    return is_apart, np.asarray(words[1:].any(axis=1))
