"""The steps of the page's form. Each is given all the fields, so none is undone by a Stop."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from polylearn.datasets.reader import list_sheets
from polylearn.explore.capstone import form
from polylearn.explore.capstone.report import ModelReport
from polylearn.study import Study

# Where web/page/python.js puts the fields that a model was chosen with.
CHOSEN = Path(".chosen")


def describe(fields: dict[str, Any]) -> dict[str, Any]:
    reading = {name: fields[name] for name in ("sheet", "decimal", "missing")}
    return form.describe(_content(fields), **reading)


def choose(fields: dict[str, Any]) -> dict[str, Any]:
    return {"summary": repr(_study(fields))}


def report(fields: dict[str, Any]) -> dict[str, Any]:
    written = ModelReport(_study(fields))
    return {"html": written._repr_html_(), "page": written.page(), "retested": form.RETESTED}


def sheets(file: dict[str, Any]) -> list[str]:
    return list(list_sheets(_content(file)))


def predict(file: dict[str, Any]) -> dict[str, Any]:
    fields = file["fields"]
    made = form.predictions_from(_study(fields), _content(file), file["sheet"], fields["decimal"])
    return {"csv": made.decode()}


def chosen_study() -> Study | None:
    return _study(json.loads(CHOSEN.read_bytes())) if CHOSEN.exists() else None


def _content(file: dict[str, Any]) -> bytes:
    return Path(file["name"]).read_bytes()


def _study(fields: dict[str, Any]) -> Study:
    return _made(_content(fields), json.dumps(fields))


@lru_cache(1)
def _made(content: bytes, fields: str) -> Study:
    return form.study_from(content, **json.loads(fields))
