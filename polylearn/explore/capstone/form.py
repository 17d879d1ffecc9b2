"""For those who write no code: a study from the fields of a form, and predictions as a file."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from polylearn._saving.spreadsheets import csv_bytes, inert
from polylearn._support.arrays import Data
from polylearn.datasets.reader import ReadError, list_sheets
from polylearn.datasets.reader.names import words
from polylearn.datasets.reader.spelling import is_number
from polylearn.study._columns.request import open_source
from polylearn.study._columns.screening import screen
from polylearn.study._columns.series import is_about_time
from polylearn.study.study import Study, method_of

ADDED = ("predicted", "low", "high", "note")
RETESTED = "You have tested on this file before. If that guided this choice, the score flatters it."
TIDY = "Save the table with its names in the first row, and only data below."
ADVICE = {
    "sheet": "Pick one under Sheet.",
    "decimal": "Pick it under Decimal mark.",
    "missing": "If that means no value, add it under Missing codes.",
    "features": "Pick the columns to use under Inputs.",
    "groups": "Clear either Groups or Time.",
    "time": "Pick another under Time.",
    "totals": "Take any rows of totals out of the file.",
    "encoding": "Save the file as CSV UTF-8.",
    **dict.fromkeys(["header", "separator", "skip_lines"], TIDY),
}


def describe(
    content: bytes, sheet: str | None = None, decimal: str | None = None, missing: str = ""
) -> dict[str, Any]:
    """What a form should offer for this file. ``target`` is the likeliest of the ``targets``."""
    with in_form_words():
        sheets = list_sheets(content)
        # With no sheet named, start on the first that holds numbers, and pass over a cover.
        to_try: Sequence[str | None] = sheets if sheets and not sheet else [sheet]
        for tried in to_try:
            try:
                source = open_source(content, **_reading(tried, decimal, missing))
            except ValueError:
                if tried == to_try[-1]:
                    raise
                continue
            if targets := [column.name for column in source.columns if column.is_numeric]:
                break
        else:
            raise ValueError("No column holds numbers, so there is nothing to predict.")
    inputs, _ = screen(source, source.columns, [], [], guess=False)
    amounts = [e.name for e in inputs if e.name in targets and not (e.levels or is_about_time(e))]
    varied = [name for name in amounts if len(set(source[name].present)) > 2]
    unlogged = [name for name in varied if not {"log", "ln"} & set(words(name))]
    return {
        "sheets": sheets,
        "sheet": tried,
        "columns": source.names,
        "targets": targets,
        "target": (unlogged or varied or amounts or targets)[-1],
    }


def study_from(
    content: bytes,
    name: str,
    *,
    target: str,
    sheet: str | None = None,
    decimal: str | None = None,
    missing: str = "",
    features: Sequence[str] = (),
    without: Sequence[str] = (),
    categories: Sequence[str] = (),
    groups: str | None = None,
    time: str | bool | None = None,
) -> Study:
    """``missing`` has codes with semicolons between. No ``features`` leaves them to the study."""
    with in_form_words():
        return Study(
            content,
            target=target,
            features=[each for each in features if each not in (target, groups)] or None,
            without=without,
            categories=categories,
            groups=groups,
            time=time,
            name=name,
            **_reading(sheet, decimal, missing),
        )


def predictions_from(study: Study, content: bytes, sheet: str | None, decimal: str | None) -> bytes:
    """The predictions for a file of new rows, as a CSV file."""
    with in_form_words(ADVICE | {"sheet": "Pick one under Sheet to predict."}):
        try:  # the mark that was picked for the table counts only where this file leaves doubt
            return predictions_csv(study, content, sheet=sheet)
        except ReadError as error:
            if error.setting != "decimal" or not decimal:
                raise
        return predictions_csv(study, content, sheet=sheet, decimal=decimal)


def predictions_csv(study: Study, rows: Data, level: float = 0.9, **reading: Any) -> bytes:
    """The rows as they were written, then each one's prediction, interval and any caution."""
    data = method_of(study).data
    source = data.inputs.open(rows, **reading)
    *figures, notes = study.forecast(source, level)
    names = [f"{name} (given)" if name.casefold() in ADDED else name for name in source.names]
    # Enough digits to tell rows apart, even if the target runs from 999,999 to 1,000,001.
    digits = 6 + int(np.log10(max(np.abs(data.y).max() / data.y.std(), 1)))
    numbers = [[repr(float(f"{value:.{digits}g}")) for value in values] for values in figures]
    cells = [map(_guarded, column.read_cells()) for column in source.columns]
    body = zip(*cells, *numbers, map(inert, notes), strict=True)
    return csv_bytes([[*map(inert, names), *ADDED], *body])


def _guarded(cell: object) -> str:
    """A negative number is no formula, and must stay a number."""
    text = "" if cell is None else str(cell)
    return text if text.startswith("-") and is_number(text) else inert(text)


@contextmanager
def in_form_words(advice: Mapping[str, str] = ADVICE) -> Iterator[None]:
    """Replace advice about Python's arguments with the ``advice`` for each setting."""
    try:
        yield
    except ReadError as error:
        if error.setting is None:
            raise
        raise ValueError(f"{error.problem} {advice.get(error.setting, '')}".strip()) from None


def _reading(sheet: str | None, decimal: str | None, missing: str) -> dict[str, Any]:
    codes = [code.strip() for code in missing.split(";") if code.strip()]
    return {"sheet": sheet or None, "decimal": decimal or None, "missing": codes}
