"""The stored formats, each JSON that names itself and its version. docs/homework.md lists them."""

import json
from typing import Any

VERSIONS = {"key": 1, "roster": 1, "tables": 1, "answers": 1, "exam": 1}

Record = dict[str, Any]


class FormatError(ValueError):
    """A record of another kind, or of another version."""


def stamped(kind: str, **content: Any) -> Record:
    return {"format": f"polylearn-{kind}", "version": VERSIONS[kind], **content}


def checked(kind: str, record: Any, called: str = "it") -> Record:
    """The record, if this polylearn can read it. ``called`` is how errors speak of it."""
    if not isinstance(record, dict) or record.get("format") != f"polylearn-{kind}":
        raise FormatError(f"{called} is damaged, or is no {kind} file of polylearn's.")
    if record.get("version") != VERSIONS[kind]:
        raise FormatError(f"{called} was made by a newer polylearn. Update yours.")
    return record


def loads(kind: str, content: bytes, called: str) -> Record:
    try:
        record = json.loads(content)
    except ValueError:
        record = None
    return checked(kind, record, called)
