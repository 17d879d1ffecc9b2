"""The command line."""

import io
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module

from polylearn._support.version import VERSION

# Each is a module here with add_arguments(parser) and run(given). Only the chosen one is imported.
COMMANDS = {
    "start": "copy the lessons to a folder of your own, keep them up to date, and open them",
    "study": "fit and test a model for your own file, write a report, and predict new rows",
    "assign": "for instructors: set homework, with a table of their own for each student",
    "mark": "for instructors: mark the homework that was handed in",
    "exam": "for instructors: write several versions of a paper to print, and their keys",
    "refresh": "for authors: run notebooks and store the figures that they print",
}


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one of the commands."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    parser = ArgumentParser(
        prog="polylearn", description="A course on fitting and validating regression models."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {VERSION}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
    name = parser.parse_args(words[:1]).command

    command, parser = import_module(f"polylearn.course.{name}"), commands.choices[name]
    command.add_arguments(parser)
    given = getattr(command, "parse", ArgumentParser.parse_args)(parser, words[1:])
    # On Windows, redirected output is in a code page that lacks λ and most people's names.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        command.run(given)
    except (OSError, ValueError) as error:
        sys.exit(f"polylearn {name}: {error}")
