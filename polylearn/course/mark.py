"""``polylearn mark``: marking what a class handed in."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import datetime
from itertools import count
from pathlib import Path

from polylearn._saving.files import write_whole
from polylearn._support.progress import progress
from polylearn.classroom.adjustments import read_adjustments
from polylearn.classroom.feedback import Feedback, zipped
from polylearn.classroom.files import list_all
from polylearn.classroom.folder import Folder, update_entry
from polylearn.classroom.gradebook import Gradebook
from polylearn.classroom.hand_ins import read_hand_ins
from polylearn.classroom.marking import Marking
from polylearn.classroom.reports import marks_csv, summary
from polylearn.classroom.senders import Senders
from polylearn.classroom.tables import plain_id

MARKS, GRADEBOOK, FEEDBACK_ZIP = "marks.csv", "gradebook.csv", "feedback.zip"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="the folder that `polylearn assign` made")
    parser.add_argument(
        "handed_in", type=Path, nargs="+", help="zips, folders or files: all the hand-ins so far"
    )
    parser.add_argument("--gradebook", type=Path, help="your platform's export, to fill and import")
    parser.add_argument("--column", default="", help="the title of the column to fill in it")
    parser.add_argument(
        "--due", type=_moment, help='for Blackboard and Brightspace, such as "2026-10-01 23:59"'
    )


def run(given: Namespace) -> None:
    folder = Folder(given.folder.expanduser())
    assignment, roster = folder.read("key")["assignment"], folder.read("roster")
    students = {plain_id(entry["id"]): entry for entry in roster["students"]}
    gradebook = None
    if bool(given.gradebook) != bool(given.column):
        raise ValueError("Give both --gradebook, your export, and --column, the one to fill in it.")
    if given.gradebook:
        export = given.gradebook.expanduser()
        if export.resolve() == (folder.path / GRADEBOOK).resolve():
            raise ValueError(f"{export} is the file that `mark` writes. Rename your export.")
        gradebook = Gradebook(export, given.column, students, roster.get("id_column", ""))
        for id_, details in gradebook.details().items():
            update_entry(students[id_], details)
    for name in [MARKS, GRADEBOOK] if gradebook else [MARKS]:
        _check_closed(folder.path / name)

    adjustments = read_adjustments(folder.path / "adjustments.csv", students)
    senders = Senders(students, given.due)
    files = progress(list_all([path.expanduser() for path in given.handed_in]), "Reading")
    read = (each for f in files for each in read_hand_ins(f, assignment, senders.of(f.name)))
    marking = Marking(roster, read, adjustments)

    _write_marks(folder, marking)
    feedback, to_import = _write_feedback(folder, marking), folder.path / GRADEBOOK
    sent = {id_ for id_, each in feedback.items() if each.reply}
    if gradebook:
        sent |= _write_gradebook(to_import, gradebook, marking, feedback)
    elif to_import.exists():
        print(f"{to_import} is from an earlier marking. To renew it, give --gradebook.")
    if others := [each.id for id_, each in feedback.items() if id_ not in sent]:
        whom = ", ".join(others) if sent else "anyone"
        print(f"No upload carries feedback to {whom}: send those pages yourself.")
    print("Feedback gives the right answers: do not release it before the last hand-in.")
    print("", *summary(marking), sep="\n")


def _write_marks(folder: Folder, marking: Marking) -> None:
    table, marks = folder.path / MARKS, marks_csv(marking)
    if table.exists() and table.read_bytes() != marks:  # It may hold marks adjusted by hand.
        names = (folder.private / f"marks-{number}.csv" for number in count(1))
        earlier = next(name for name in names if not name.exists())
        write_whole(earlier, table.read_bytes())
        print(f"The marks have changed. The earlier ones are kept in {earlier}.")
    write_whole(table, marks)
    print(f"The marks are in {table}.")


def _write_feedback(folder: Folder, marking: Marking) -> dict[str, Feedback]:
    """Write the pages and their zip. Returns the feedback of all who have any, by plain ID."""
    pages, feedback = folder.path / "feedback", {}
    pages.mkdir(exist_ok=True)
    for result in progress(marking.results, "Writing feedback"):
        each = Feedback(marking, result)
        if result.status == "missing" and result.total is None:
            (pages / each.file_name()).unlink(missing_ok=True)
        else:
            feedback[plain_id(result.id)] = each
            write_whole(pages / each.file_name(), each.page())
    print(f"The students' pages are in {pages}.")

    archive = folder.path / FEEDBACK_ZIP
    if replies := [
        (each.reply, each.named_for_reply()) for each in feedback.values() if each.reply
    ]:
        write_whole(archive, zipped(replies))
        print(f"To send them, upload {archive} where you downloaded the hand-ins.")
    elif archive.exists():
        print(f"{archive} is from an earlier marking. Do not upload it.")
    return feedback


def _write_gradebook(
    path: Path, gradebook: Gradebook, marking: Marking, feedback: dict[str, Feedback]
) -> set[str]:
    """Returns the plain IDs of those whose feedback it carries."""
    totals = {plain_id(r.id): r.total for r in marking.results if r.total is not None}
    marks = {id_: (total, feedback[id_].html()) for id_, total in totals.items()}
    write_whole(path, gradebook.filled(marks, marking.out_of))
    absent = [feedback[id_].id for id_ in totals if id_ not in gradebook.ids]
    rows = len(totals) - len(absent)
    print(f"Import {path}: it has {rows} mark{'s' * (rows != 1)} for {gradebook.column!r}.")
    if not gradebook.out_of:
        print(f"They are out of {marking.out_of:g}. Check that the column is too.")
    elif gradebook.out_of != marking.out_of:
        print(f"They are scaled from {marking.out_of:g} to that column's {gradebook.out_of:g}.")
    if replaced := gradebook.replaced(totals, marking.out_of):
        listing = ", ".join(f"{feedback[id_].id} ({mark})" for id_, mark in replaced.items())
        print(f"Check first: it changes marks that the column already holds, for {listing}.")
    if gradebook.takes_feedback:
        print("It holds their feedback too, so importing it releases that.")
    if absent:
        print(f"These have a mark, and no row in your export: {', '.join(absent)}.")
    return totals.keys() & gradebook.ids if gradebook.takes_feedback else set()


def _check_closed(table: Path) -> None:
    """A spreadsheet would block the new file, or save the old one over it."""
    advice = f"{table} is open in a spreadsheet. Close it, and mark again."
    for lock in f".~lock.{table.name}#", f"~${table.name}":  # LibreOffice's, and Excel's
        if table.with_name(lock).exists():
            raise ValueError(f"{advice} If it is closed, delete {lock} beside it.")
    try:
        if table.exists():
            table.open("r+b").close()
    except PermissionError:  # as Windows says of a file that Excel has open
        raise ValueError(f"{advice} If it is closed, it is read-only.") from None


def _moment(text: str) -> datetime:
    try:
        return datetime.strptime(text, "%Y-%m-%d %H:%M")
    except ValueError:
        raise ArgumentTypeError('give a date and a time, such as "2026-10-01 23:59"') from None
