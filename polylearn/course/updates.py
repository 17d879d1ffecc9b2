"""Bringing a student's folder up to date, without touching anything that they have changed.

The folder keeps a fingerprint of every edition of every file that it was given. A file that still
matches one of them holds no work, and may be replaced.
"""

import hashlib
import itertools
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from polylearn._saving.files import write_whole
from polylearn.course.edition import SOURCE

RECORDS = ".polylearn"
FORMAT = 1
# The first release kept no record, so a folder without one is taken to have been given these.
FIRST_RECORD = Path(__file__).with_name("first_edition.json")
IGNORE = b"# Keeps your work out of the course's repository. Delete this to track it.\n*\n"


def update(folder: Path, edition: Mapping[str, bytes]) -> list[str]:
    """Add what is missing and replace what is unedited. Returns what to tell the student."""
    if not folder.exists():
        folder.mkdir(parents=True)
        write_whole(folder / ".gitignore", IGNORE)
    record = folder / RECORDS / "editions.json"
    given = _read_record(record)
    added = [name for name in edition if not os.path.lexists(folder / name)]
    news = [f"Files added: {len(added)}."] if added else []
    try:
        for name, content in edition.items():
            path, known, new = folder / name, given.setdefault(name, []), fingerprint(name, content)
            if place := _place_for(path, new, known):
                place.parent.mkdir(parents=True, exist_ok=True)
                write_whole(place, content)
                if place != path:
                    why = "You have edited" if _fingerprint_at(path) else "There is damage in"
                    news.append(f"{why} {name}, so its new edition is beside it: {place.name}")
                elif name not in added and not name.startswith(f"{SOURCE}/"):
                    news.append(f"Updated {name}, which you had not edited.")
            if new and new not in known:
                known.append(new)
    finally:
        if given != _read_record(record):
            record.parent.mkdir(exist_ok=True)
            write_whole(record, json.dumps({"format": FORMAT, "given": given}, indent=1).encode())
    return news


def fingerprint(name: str, content: bytes) -> str | None:
    """A digest of what a person typed, or None for a notebook that cannot be opened.

    Running a notebook changes its outputs and metadata, and may leave an empty cell at the end.
    Git may change line ends. None of those is an edit.
    """
    if name.endswith(".ipynb"):
        try:
            cells = json.loads(content)["cells"]
            typed = [(cell["cell_type"], "".join(cell["source"])) for cell in cells]
        except (ValueError, LookupError, TypeError):
            return None
        content = json.dumps([cell for cell in typed if cell[1]]).encode()
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _place_for(path: Path, new: str | None, known: list[str]) -> Path | None:
    """Where the new edition of a file goes, or None if the student has had it already."""
    for place in _names_beside(path):
        if not os.path.lexists(place):
            return place
        theirs = _fingerprint_at(place)
        if theirs == new:
            break
        if theirs in known:
            return place
        if theirs and new in known:
            break
    return None


def _names_beside(path: Path) -> Iterator[Path]:
    yield path
    yield path.with_stem(f"{path.stem} (new edition)")
    for count in itertools.count(2):
        yield path.with_stem(f"{path.stem} (new edition {count})")


def _fingerprint_at(path: Path) -> str | None:
    if path.is_symlink() or not path.is_file():
        return "the student's own"
    return fingerprint(path.name, path.read_bytes())


def _read_record(path: Path) -> dict[str, list[str]]:
    try:
        record = json.loads((path if path.exists() else FIRST_RECORD).read_bytes())
        if record["format"] == FORMAT:
            return {name: list(known) for name, known in record["given"].items()}
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ValueError(f"{path} is damaged. Delete it; none of your work is in it.") from None
    raise ValueError(f"{path} was written by a newer polylearn. Upgrade this one.")
