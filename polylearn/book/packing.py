"""The archives that Python in the page unpacks: this package, and each lesson's own files."""

import io
import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from polylearn.book.fetching import fingerprint
from polylearn.book.solutions import is_assignment

PACKAGE = Path(__file__).parents[1]
NOT_FOR_THE_PAGE = (
    "book/",
    "classroom/assignments/",
    "course/",
    "lessons/",
    "web/page/",
    "web/slides/",
)

# Text in quotes of any kind, or the target of a Markdown link.
QUOTED = re.compile(r"""(?=(?:"([^"\n]+)"|'([^'\n]+)'|`([^`\n]+)`|\]\(([^)\n]+)\)))""")
IMPORTED = re.compile(r"^[ \t]*(?:from +(\w+)|import +([\w., ]+))", re.MULTILINE)


def package_files() -> list[Path]:
    return [
        path
        for path in sorted(PACKAGE.rglob("*"))
        if path.is_file()
        and path.suffix != ".pyc"
        and not path.relative_to(PACKAGE).as_posix().startswith(NOT_FOR_THE_PAGE)
    ]


def files_named(text: str, folder: Path) -> list[Path]:
    """The files in a notebook's folder that its text names or imports, and those that they do."""
    named: set[Path] = set()
    texts = [text]
    for each in texts:
        named |= set(_data_named(each, folder))
        modules = {path for path in _modules_imported(each, folder) if not is_assignment(path)}
        modules -= named
        named |= modules
        texts += [path.read_text(encoding="utf-8", errors="replace") for path in modules]
    return sorted(named)


def _data_named(text: str, folder: Path) -> Iterator[Path]:
    for path in (Path("".join(groups)) for groups in QUOTED.findall(text)):
        # Nothing hidden is ever published, nor anything outside the folder.
        private = path.anchor or any(part.startswith(".") for part in path.parts)
        is_data = path.suffix not in (".ipynb", ".md", ".py")
        if is_data and not private and os.path.isfile(folder / path):  # noqa: PTH113 (any text)
            yield folder / path


def _modules_imported(text: str, folder: Path) -> Iterator[Path]:
    lists = ",".join(map("".join, IMPORTED.findall(text)))
    for name in set(re.findall(r"(?:^|,) *(\w+)", lists)) - {PACKAGE.name}:
        yield from folder.glob(f"{name}.py")
        yield from folder.glob(f"{name}/**/*.py")


def pack(files: Iterable[Path], base: Path, destination: Path, label: str) -> str:
    """Write an archive of the files into the folder ``destination``, and return its name."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path in files:
            # With no dates in it, the same files give the same name.
            entry = zipfile.ZipInfo(path.relative_to(base).as_posix())
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    name = f"{label}-{fingerprint(content.getvalue())}.zip"
    (destination / name).write_bytes(content.getvalue())
    return name
