"""``polylearn mark``: marking what a class handed in."""

from argparse import ArgumentParser, Namespace
from itertools import count
from pathlib import Path
from urllib.parse import quote

from polylearn._support.files import write_whole
from polylearn._support.progress import progress
from polylearn.classroom.files import list_all
from polylearn.classroom.folder import Folder
from polylearn.classroom.hand_ins import read_hand_ins
from polylearn.classroom.marking import Marking
from polylearn.classroom.reports import feedback_page, marks_csv, summary


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="the folder that `polylearn assign` made")
    parser.add_argument(
        "handed_in", type=Path, nargs="+", help="zips, folders or files: all the hand-ins so far"
    )


def run(given: Namespace) -> None:
    folder = Folder(given.folder.expanduser())
    assignment, roster = folder.read("key")["assignment"], folder.read("roster")
    files = list_all([path.expanduser() for path in given.handed_in])
    read = (each for file in progress(files, "Reading") for each in read_hand_ins(file, assignment))
    marking = Marking(roster, read)

    table, feedback = folder.path / "marks.csv", folder.path / "feedback"
    marks = marks_csv(marking)
    if table.exists() and table.read_bytes() != marks:  # It may hold marks adjusted by hand.
        names = (folder.private / f"marks-{number}.csv" for number in count(1))
        earlier = next(name for name in names if not name.exists())
        write_whole(earlier, table.read_bytes())
        print(f"The marks have changed. The earlier ones are kept in {earlier}.")
    write_whole(table, marks)
    feedback.mkdir(exist_ok=True)
    for result in progress(marking.results, "Writing feedback"):
        page = feedback / f"{quote(result.id, safe='@+')}.html"
        if result.status == "missing":
            page.unlink(missing_ok=True)
        else:
            page.write_bytes(feedback_page(marking, result))
    print(f"The marks are in {table}, and the students' pages in {feedback}.\n")
    print(*summary(marking), sep="\n")
