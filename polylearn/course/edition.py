"""The files that a student is given: the lessons, and the source that they link to."""

import re
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
# JupyterLab opens nothing outside the student's folder, so the source is copied into it.
SOURCE = "source"
SOURCE_LINK = re.compile(rb"\]\(\.\./polylearn/([\w/]+\.py)")
# JupyterLab gives code no link colour, so a label in backticks would not look like a link.
CODE_LABEL = re.compile(rb"\[`([A-Za-z][\w.]*)`(?=\]\(\.\./polylearn/)")
ONLY_A_COPY = b"# This copy is for reading. Changing it does not change the library.\n"


def lessons_folder() -> Path:
    """The course's own lessons: inside an installed package, or beside it in a checkout."""
    return PACKAGE / "lessons" if (PACKAGE / "lessons").is_dir() else PACKAGE.parent / "lessons"


def current_edition() -> dict[str, bytes]:
    """Each file's content, under its path in a student's folder."""
    edition = {}
    modules = {path.name for path in PACKAGE.glob("[!_]*.py")}
    for path in sorted(lessons_folder().rglob("*")):
        name = path.relative_to(lessons_folder())
        if path.is_file() and not any(part.startswith((".", "__")) for part in name.parts):
            content = path.read_bytes()
            if path.suffix in (".ipynb", ".md"):
                modules.update(map(bytes.decode, SOURCE_LINK.findall(content)))
                content = CODE_LABEL.sub(rb"[\1", content)
                content = SOURCE_LINK.sub(rf"]({SOURCE}/\1".encode(), content)
            edition[name.as_posix()] = content
    for module in sorted(modules):
        if (PACKAGE / module).is_file():
            edition[f"{SOURCE}/{module}"] = ONLY_A_COPY + (PACKAGE / module).read_bytes()
    return edition
