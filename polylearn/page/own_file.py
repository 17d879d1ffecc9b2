"""The steps of the page's form. Each is given all the fields, so none is undone by a Stop."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from polylearn.explore.capstone.report import ModelReport
from polylearn.study import Study, form
from polylearn.study.predictions import predictions_csv

# Where web/page/form.js puts the two files, and the fields that a model was chosen with.
TABLE, NEW_ROWS, CHOSEN = Path(".table"), Path(".new-rows"), Path(".chosen")


def describe(fields: dict[str, Any]) -> dict[str, Any]:
    reading = {name: fields[name] for name in ("sheet", "decimal", "missing")}
    return form.describe(TABLE.read_bytes(), **reading)


def choose(fields: dict[str, Any]) -> dict[str, Any]:
    return {"summary": repr(_study(fields))}


def report(fields: dict[str, Any]) -> dict[str, Any]:
    written = ModelReport(_study(fields))
    return {"html": written._repr_html_(), "page": written.page(), "retested": form.RETESTED}


def predict(fields: dict[str, Any]) -> dict[str, Any]:
    with form.in_form_words():
        return {"csv": predictions_csv(_study(fields), NEW_ROWS.read_bytes()).decode()}


def chosen_study() -> Study | None:
    fields = CHOSEN.exists() and CHOSEN.read_bytes()
    return _study(json.loads(fields)) if fields else None


def _study(fields: dict[str, Any]) -> Study:
    return _made(TABLE.read_bytes(), json.dumps(fields))


@lru_cache(1)
def _made(content: bytes, fields: str) -> Study:
    return form.study_from(content, **json.loads(fields))
