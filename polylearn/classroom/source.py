"""An assignment's one file: finding it, running it, noting its data, and placing its faults."""

import os
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from polylearn.classroom.assignment import Assignment

SHIPPED = {
    path.stem.replace("_", "-"): path
    for path in sorted((Path(__file__).parent / "assignments").glob("[!_]*.py"))
}
QUOTED = re.compile(r"""["']([\w][\w ./-]*\.\w+)["']""")
FROM_ROOT = re.compile(r"""["']((?:[/~]|[A-Za-z]:[/\\])[^"'\n]+)["']""")

_listeners: list[set[Path]] = []


@dataclass
class Source:
    path: Path
    name: str
    text: str
    assignment: Assignment = field(init=False)
    opened: set[Path] = field(default_factory=set, init=False)

    @contextmanager
    def running(self) -> Iterator[None]:
        """For any of the author's code. A file that it names is looked for beside it first."""
        home = self.path.parent
        is_beside = any(os.path.isfile(home / name) for name in QUOTED.findall(self.text))  # noqa: PTH113
        _listen_for_files()
        _listeners.append(self.opened)
        try:
            with faults_placed(self.path), chdir(home if is_beside else Path.cwd()):
                yield
        finally:
            _listeners.pop()

    def data_files(self) -> dict[Path, Path]:
        """The files that its code has read, each under the path that it has from the source."""
        home, files = self.path.parent, {}
        libraries = [Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parents[1]]
        for path in sorted(self.opened):
            is_code = path.suffix in (".py", ".pyc") or any(map(path.is_relative_to, libraries))
            if path.is_file() and not is_code:
                if path.is_relative_to(home):
                    files[path.relative_to(home)] = path
                elif path.name in self.text:
                    files[Path(path.name)] = path
        return files

    def check_data_is_beside(self) -> None:
        """The copy in private/ must find the data's copy there, wherever the folder is moved."""
        fixed = [os.path.realpath(os.path.expanduser(p)) for p in FROM_ROOT.findall(self.text)]  # noqa: PTH111
        for name, path in self.data_files().items():
            if path != self.path.parent / name or any(map(path.is_relative_to, fixed)):
                raise ValueError(
                    f"{self.path.name} reads {path} by a path that a backup of private/ could not "
                    f"follow. Keep that file beside it, and open it as {name.as_posix()!r}."
                )


def load(name_or_file: str) -> Source:
    """A shipped assignment by its name, or an instructor's own by its file."""
    path = SHIPPED.get(name_or_file) or Path(name_or_file).expanduser()
    if path.suffix != ".py" or not path.is_file():
        raise ValueError(f"{name_or_file} is no .py file, and none of {', '.join(SHIPPED)}.")
    text = path.read_text(encoding="utf-8-sig")
    source = Source(_whole(path), path.stem.replace("_", "-"), text)
    names: dict[str, Any] = {"__name__": __name__, "__file__": str(source.path)}
    with source.running():
        exec(compile(text, source.path, "exec"), names)
    found = [value for value in names.values() if isinstance(value, Assignment)]
    if len(found) != 1 or not found[0].tasks:
        raise ValueError(f"{path} must make one Assignment, with at least one task.")
    source.assignment = found[0]
    return source


@cache
def _listen_for_files() -> None:
    """Python announces each file that it opens, whichever library asks. The hook stays."""

    def hear(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and _listeners and not isinstance(details[0], int):
            _listeners[-1].add(_whole(Path(os.fsdecode(details[0]))))

    sys.addaudithook(hear)


def _whole(path: Path) -> Path:
    """The path from the root. A link to a file keeps its own name."""
    return path.parent.resolve() / path.name


@contextmanager
def faults_placed(path: Path) -> Iterator[None]:
    """Report an error in the author's code by its line there."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        place = f", line {lines[-1]}" if lines else ""
        raise ValueError(f"{path}{place}: {type(error).__name__}: {error}") from error
