"""The command line."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from jupyterlab.labapp import LabApp

from polylearn.course.refresh import refresh
from polylearn.course.start import start


def main(arguments: Sequence[str] | None = None) -> None:
    """Run ``polylearn start`` or ``polylearn refresh``."""
    parser = argparse.ArgumentParser(
        prog="polylearn", description="A course on fitting and validating regression models."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    starter = commands.add_parser(
        "start",
        help="copy the lessons to a folder of your own and open them in JupyterLab",
        epilog="Other options, such as --no-browser and --port=8899, go to JupyterLab.",
        allow_abbrev=False,
    )
    starter.add_argument(
        "folder", nargs="?", type=Path, default="my-lessons", help="default: my-lessons"
    )
    refresher = commands.add_parser(
        "refresh", help="for authors: run notebooks and store the figures that they print"
    )
    refresher.add_argument("notebooks", nargs="+", type=Path, help="notebooks, or their folder")

    given, others = parser.parse_known_args(_joined(arguments or sys.argv[1:]))
    try:
        if given.command == "start":
            start(given.folder, others)
        elif others:
            parser.error(f"unrecognized arguments: {' '.join(others)}")
        else:
            refresh(given.notebooks)
    except (OSError, ValueError) as error:
        sys.exit(f"polylearn {given.command}: {error}")


def _joined(arguments: Sequence[str]) -> list[str]:
    """Turn ``--port 8899`` into ``--port=8899``, so that 8899 is not taken for the folder."""
    joined: list[str] = []
    for argument in arguments:
        last = joined[-1] if joined else ""
        name = last.removeprefix("--")
        if name != last and "=" not in name and (name in LabApp.aliases or "." in name):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined
