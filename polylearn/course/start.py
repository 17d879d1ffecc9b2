"""Giving a student their own copy of the lessons, and opening it."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from jupyterlab.labapp import LabApp

from polylearn.datasets.reader.source import MOST_BYTES

CONNECTION = "polylearn.course.connection.PromptConnection"


def lessons_folder() -> Path:
    """The course's own lessons: inside an installed package, or beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / "lessons" if (package / "lessons").is_dir() else package.parent / "lessons"


def copy_missing(source: Path, folder: Path) -> list[Path]:
    """Copy the files that the folder lacks, and return them. Nothing is ever overwritten."""
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Name a folder for the lessons.")
    if not folder.exists():
        folder.mkdir(parents=True)
        ignore = "# Keeps your work out of the course's repository. Delete this to track it.\n*\n"
        (folder / ".gitignore").write_text(ignore, encoding="utf-8")
    copied = []
    for original in sorted(source.rglob("*")):
        name = original.relative_to(source)
        hidden = any(part.startswith(".") for part in name.parts)
        if original.is_file() and not hidden and not os.path.lexists(folder / name):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            copied.append(shutil.copyfile(original, folder / name))
    return copied


def start(folder: Path, options: Sequence[str]) -> None:
    """Fill the folder with the lessons and open JupyterLab there, at the first."""
    source, folder = lessons_folder(), folder.expanduser().resolve()
    copied = copy_missing(source, folder)
    print(
        f"Your lessons are in {folder} (files added: {len(copied)}; none overwritten).\n"
        "For a fresh copy of a lesson, rename or delete yours and run this command again.",
        flush=True,
    )
    first = min(source.glob("*.ipynb")).name
    os.chdir(folder)
    # An upload travels as one message, and past Tornado's 10 MB it would vanish without a word.
    # With room to spare, a file that is too large reaches the reader, which says so.
    tornado = {"websocket_max_message_size": 2 * MOST_BYTES}
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder}",
            f"--ServerApp.tornado_settings={tornado}",
            f"--ServerApp.kernel_websocket_connection_class={CONNECTION}",
            f"--LabApp.default_url=/lab/tree/{quote(first)}",
            "--MappingKernelManager.transport_encryption=auto",
            *options,
        ]
    )
