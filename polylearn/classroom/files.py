"""The files that were handed in: a folder or a zip, with students' own zips inside either."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

LARGEST = 20_000_000  # bytes in one hand-in, which is room for a few hundred pictures
MOST_IN_OWN_ZIP = 100

# What systems and editors leave lying about, the handout's tables, and what the platforms add.
CLUTTER = re.compile(
    r"(^|/)(\.(ipynb_checkpoints|git|venv)/|\._|\.DS_Store$|__MACOSX/|Thumbs\.db$|desktop\.ini$)"
    r"|\.tables$|_attempt_\d{4}(-\d\d){5}\.txt$"
    r"|(^|/)index\.html$|(^|[/_])onlinetext\.html$|_\d+_(text|link)\.html$"
)


class Refused(ValueError):
    """A file that cannot be marked. ``status`` is the word under which it is listed."""

    def __init__(self, status: str, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class File(NamedTuple):
    """Nothing is ever unpacked to disk, so a name is only something to show."""

    name: str
    open: Callable[[], IO[bytes]]

    def read(self) -> bytes:
        try:
            with self.open() as file:
                content = file.read(LARGEST + 1)  # whatever size a zip claims for it
        except Refused:
            raise
        except Exception as error:  # A damaged or locked zip raises errors of many kinds.
            raise Refused("broken", f"it cannot be read ({error}).") from None
        if len(content) > LARGEST:
            raise _oversized(f"{LARGEST // 10**6} MB")
        return content


def list_all(paths: list[Path]) -> list[File]:
    """The files in all these places. With several, a name says which one it came from."""
    files = []
    for path in paths:
        if not (found := list_files(path)):
            raise ValueError(f"There are no hand-ins in {path}.")
        for file in found:
            nested = len(paths) > 1 and file.name != path.name
            files.append(file._replace(name=f"{path.name}/{file.name}") if nested else file)
    return files


def list_files(path: Path) -> list[File]:
    """All that a folder or zip holds, in order of name. Any other file stands for itself."""
    if path.is_dir():
        found = {p.relative_to(path).as_posix(): p for p in path.rglob("*") if p.is_file()}
        files = [File(name, partial(_opened, found[name])) for name in found]
    elif not path.is_file():
        raise ValueError(f"There is no folder or file {path}.")
    elif path.suffix.lower() == ".zip" or zipfile.is_zipfile(path):
        try:
            files = _members(zipfile.ZipFile(path), "")
        except zipfile.BadZipFile:
            raise ValueError(f"{path} is damaged. Download it again.") from None
    else:
        files = [File(path.name, partial(_opened, path))]
    return sorted((file for file in files if not CLUTTER.search(file.name)), key=lambda f: f.name)


def contents(file: File) -> Iterator[File]:
    """The file itself or, if it is a student's own zip, what that holds."""
    if PurePosixPath(file.name).suffix.lower() != ".zip":
        yield file
        return
    content = file.read()
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except Exception:
        raise Refused("broken", "it is a damaged zip.") from None
    members = [each for each in _members(archive, f"{file.name}/") if not CLUTTER.search(each.name)]
    if not members:
        raise Refused("broken", "it is a zip with no work in it.")
    if len(members) > MOST_IN_OWN_ZIP or sum(i.file_size for i in archive.infolist()) > 5 * LARGEST:
        limit = f"{MOST_IN_OWN_ZIP} files or {5 * LARGEST // 10**6} MB, unpacked"
        raise _oversized(f"{limit}. A whole class's zip goes to `mark` by its own name")
    yield from members


def _members(archive: zipfile.ZipFile, prefix: str) -> list[File]:
    members = (member for member in archive.infolist() if not member.filename.endswith("/"))
    return [
        File(prefix + member.filename, partial(_unpacked, archive, member)) for member in members
    ]


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # Python unpacks the rarer kinds with no limit on how much comes out at once.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refused("broken", "it is compressed in an unusual way. Unpack it by hand.")
    return archive.open(member)


def _oversized(limit: str) -> Refused:
    return Refused("oversized", f"it is over the limit of {limit}.")


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")
