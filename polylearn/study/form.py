"""A study from the fields of a form, with errors that speak of those fields."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from polylearn.datasets.reader import ReadError, list_sheets
from polylearn.study.names import words
from polylearn.study.predictions import predictions_csv as predictions_csv
from polylearn.study.screening import screen
from polylearn.study.series import is_about_time
from polylearn.study.source import open_source
from polylearn.study.study import Study

RETESTED = "You have tested on this file before. If that guided this choice, the score flatters it."
TIDY = "Save the table with its names in the first row, and only data below."
ADVICE = {
    "sheet": "Pick one under Sheet.",
    "decimal": "Pick it under Decimal mark.",
    "missing": "If that means no value, add it under Missing codes.",
    "features": "Pick the columns to use under Inputs.",
    "target": "Pick another under Target.",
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
    inputs = screen(source, source.columns, (), (), guess_codes=False).inputs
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
        return predictions_csv(study, content, sheet=sheet, decimal=decimal)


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
