"""How new rows differ from those that a model was fitted on."""

from collections.abc import Iterator

import numpy as np

from polylearn._support.arrays import Matrix, Vector
from polylearn._support.dates import DAY_FIRST, date_forms
from polylearn._support.printing import quoted
from polylearn.datasets.reader.column import Column, Source
from polylearn.study._columns.dataset import Dataset
from polylearn.study._columns.inputs import MISSING, Date, Input

MOST_SHOWN = 3
FAR = 0.25  # of the targets' range, beyond either end of it


def cautions(data: Dataset, source: Source, X: Matrix, predicted: Vector) -> list[str]:
    """A few words for each row of X, which was read from ``source``. None for a familiar row."""
    said: list[list[str]] = [[] for _ in X]
    for row in np.flatnonzero(source.is_short).tolist():
        said[row].append("the line is cut short, so its values may be in the wrong columns")
    for each, seen, new in zip(data.inputs.each, data.X.T, X.T, strict=True):
        for row, note in _notes(each, data.inputs.column(source, each), seen, new):
            said[row].append(f"{each.name}: {note}")
    beyond = np.maximum(data.y.min() - predicted, predicted - data.y.max())
    for row in np.flatnonzero(beyond > FAR * np.ptp(data.y)).tolist():
        said[row] = said[row] or ["the prediction is far outside the targets seen"]
    return ["; ".join(each) for each in said]


def _notes(each: Input, column: Column, seen: Vector, new: Vector) -> Iterator[tuple[int, str]]:
    if each.levels:
        for row in np.flatnonzero(~np.isin(new, seen)).tolist():
            label = each.show(new[row]) if new[row] >= 0 else column.labels[row]
            is_missing = label in (None, MISSING)
            yield row, "no value" if is_missing else f"{quoted([label])} was never seen"
        return
    for row in np.flatnonzero(np.isnan(new)).tolist():
        if column.words[row]:
            yield row, f"{quoted([column.labels[row]])} could not be read, so it counts as missing"
        elif not np.isnan(seen).any():
            yield row, "no value or a code for none, so the median was used"
    forms = date_forms(column.labels) if isinstance(each, Date) else []
    if isinstance(each, Date) and len(forms) > 1 and each.form in forms:
        first = "day" if each.form in DAY_FIRST else "month"
        yield from ((row, f"read with the {first} first, as before") for row in range(len(new)))
    low, high = np.fmin.reduce(seen), np.fmax.reduce(seen)
    for row in np.flatnonzero((new < low) | (new > high)).tolist():
        value, start, end = (each.show(v, (high - low) / 100) for v in (new[row], low, high))
        yield row, f"{value} is outside the range seen ({start} to {end})"


def summary(notes: list[str]) -> str:
    """Those notes in one message."""
    rows = [row for row, note in enumerate(notes) if note]
    shown = [f"Row {row}, {notes[row]}." for row in rows[:MOST_SHOWN]]
    rest = ["study.cautions(rows) lists them all."] if len(rows) > MOST_SHOWN else []
    opening = f"Unlike the rows that were fitted: {len(rows):,} of {len(notes):,}, counted from 0."
    return " ".join([opening, *shown, *rest])
