"""``polylearn exam``: several versions of a paper to print, and their keys."""

import re
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from dataclasses import asdict, replace
from pathlib import Path

from polylearn.classroom.exam import Exam, Settings
from polylearn.course.assign import check_place
from polylearn.course.edition import lessons_folder


def add_arguments(parser: ArgumentParser) -> None:
    usual = Settings()
    parser.epilog = "In a folder that has an exam, an option that you leave out stays as it was."
    parser.add_argument("folder", type=Path, help="a new folder, or this one again")
    parser.add_argument("--lessons", type=_lessons, help="such as 1-7 or 1-4,7; default: 1-13")
    parser.add_argument("--versions", type=int, help=f"default: {usual.versions}")
    parser.add_argument(
        "--problems", type=int, help=f"how many of the course's; default: {usual.problems}"
    )
    parser.add_argument("--skip", nargs="*", metavar="NAME", help="problems not to set")
    parser.add_argument("--own", type=_whole_path, metavar="FILE", help="a .py file of problems")
    parser.add_argument("--title", help="the heading of each paper")
    parser.add_argument(
        "--multiple-choice", action=BooleanOptionalAction, help="options, or else room to work"
    )
    parser.add_argument("--replace", action="store_true", help="let papers already written change")


def run(given: Namespace) -> None:
    exam = Exam(given.folder.expanduser())
    options = {name: getattr(given, name) for name in asdict(exam.settings)}
    settings = replace(exam.settings, **{k: v for k, v in options.items() if v is not None})
    if not exam.key.exists():
        check_place(exam.path.resolve(), {Path(settings.own)})
    formulas = (lessons_folder() / "formulas.md").read_text(encoding="utf-8")
    problems = exam.write(settings, formulas, given.replace)

    print(f"Versions: {settings.versions}. Each has these problems, in its own order:")
    for problem in problems:
        source = f"lesson {problem.lesson}" if problem.notebook else "your own"
        print(f"  {source:<10} {problem.name}")
    print(f"Print the papers in {exam.papers} from a browser.")
    print(f"Keep {exam.private} to yourself, and back it up: it has the keys and the secret seed.")


def _lessons(text: str) -> list[int]:
    known, lessons = Settings().lessons, set[int]()
    for part in text.split(","):
        ends = re.fullmatch(r"\s*(\d+)\s*(?:[-–]\s*(\d+)\s*)?", part)
        first, last = (int(ends[1]), int(ends[2] or ends[1])) if ends else (0, 0)
        if not known[0] <= first <= last <= known[-1]:
            raise ArgumentTypeError(
                f"give lessons from {known[0]} to {known[-1]}, as in 1-7 or 1-4,7, not {text!r}"
            )
        lessons.update(range(first, last + 1))
    return sorted(lessons)


def _whole_path(text: str) -> str:
    return text and str(Path(text).expanduser().resolve())
