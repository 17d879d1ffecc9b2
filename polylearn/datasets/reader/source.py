"""The bytes of a file, and the ways to refuse one: for its size, or for a doubt."""

import io
import os
import sys
from pathlib import Path
from typing import BinaryIO, TypeAlias

from polylearn._support.arrays import Data

File: TypeAlias = str | os.PathLike[str] | BinaryIO | bytes | bytearray | memoryview

MOST_BYTES = 500_000_000
MOST_CELLS = 50_000_000
MOST_COLUMNS = 20_000


class ReadError(ValueError):
    """A doubt about a file, kept apart from the advice so that a form can word its own.

    ``problem`` says what is wrong, with no Python in it. ``setting`` is the reader's argument that
    would settle it, if one would, and ``choices`` are values to offer for it.
    """

    def __init__(
        self, problem: str, advice: str = "", setting: str | None = None, choices: Data = ()
    ) -> None:
        super().__init__(f"{problem} {advice}".strip())
        self.problem, self.setting, self.choices = problem, setting, list(choices)


def read_bytes(source: File) -> bytes:
    if isinstance(source, str | os.PathLike):
        with _existing(source).open("rb") as file:
            return read_bytes(file)
    if isinstance(source, bytes | bytearray | memoryview):
        source = io.BytesIO(source)
    if isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
        raise TypeError(
            "Give a file's path, such as 'data.csv', its bytes, or a file opened with 'rb', "
            f"not a {type(source).__name__}."
        )
    if not source.seekable():
        source = io.BytesIO(source.read(MOST_BYTES + 1))
    check_bytes(source.seek(0, os.SEEK_END))
    source.seek(0)  # from the top, so that a cell can be run again
    return source.read()


def check_bytes(size: int, what: str = "The file") -> None:
    if size > MOST_BYTES:
        raise ValueError(
            f"{what} takes {size / 1e6:,.0f} MB, and the limit is {MOST_BYTES / 1e6:,.0f} MB. "
            "Save the rows and columns that you need to a smaller file."
        )


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS or columns > MOST_COLUMNS:
        raise ValueError(
            f"The table spans {rows:,} rows and {columns:,} columns, and the limit is "
            f"{MOST_CELLS:,} cells in {MOST_COLUMNS:,} columns. Copy the rows and columns that "
            "you need to a new file."
        )


def _existing(name: str | os.PathLike[str]) -> Path:
    if "://" in str(name):
        raise ValueError(f"{name!r} is a web address. Download the file, then give its path.")
    path = Path(name).expanduser()
    if path.is_dir():
        raise IsADirectoryError(f"'{path}' is a folder. Give the path of a file inside it.")
    if not path.exists():
        start = "" if path.is_absolute() else f" Paths start from the folder '{Path.cwd()}'."
        if sys.platform == "emscripten":  # the book's page, whose folder means nothing to a reader
            start = " Give it to the page with “Add a file”, under the lesson's title."
        raise FileNotFoundError(f"There is no file '{path}'.{start}")
    return path
