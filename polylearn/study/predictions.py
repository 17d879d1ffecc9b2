"""Predictions for the rows of a file, as a CSV file."""

import numpy as np

from polylearn._support.arrays import Data
from polylearn._support.spreadsheets import csv_bytes, inert
from polylearn.study.source import Column
from polylearn.study.study import Study

ADDED = ("predicted", "low", "high", "note")


def predictions_csv(study: Study, rows: Data, level: float = 0.9, **reading: Data) -> bytes:
    """The rows as they came, then each one's prediction, interval and any caution."""
    source = study.data.inputs.open(rows, **reading)
    *figures, notes = study.forecast(source, level)
    names = [f"{name} (given)" if name.casefold() in ADDED else name for name in source.names]
    # Enough digits to tell rows apart, even if the target is 1,000,000 give or take 1.
    digits = 6 + int(np.log10(max(np.abs(study.data.y).max() / study.data.y.std(), 1)))
    numbers = [[repr(float(f"{value:.{digits}g}")) for value in values] for values in figures]
    body = zip(*map(_cells, source.columns), *numbers, map(inert, notes), strict=True)
    return csv_bytes([[*map(inert, names), *ADDED], *body])


def _cells(column: Column) -> list[str]:
    """Text as it was written, and numbers with the decimal point that the added columns have."""

    def cell(label: str | None, number: float) -> str:
        if not label or np.isnan(number) or column.doubt or label.isdecimal():
            return inert(label or "")
        return f"{number:.15g}"

    return list(map(cell, column.labels, column.numbers.tolist()))
