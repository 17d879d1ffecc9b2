"""``polylearn assign``: setting homework for a class."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from polylearn.classroom.folder import GITIGNORE, Folder
from polylearn.classroom.roster import read_roster
from polylearn.classroom.source import SHIPPED, load
from polylearn.course.edition import PACKAGE

# Whatever is in these folders of a course goes out, in its wheel or its book.
PUBLISHED = {"lessons", "polylearn", "book", "_build"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", help=f"{', '.join(SHIPPED)}, or a .py file of your own")
    parser.add_argument("folder", type=Path, help="a new folder, or this one again to add students")
    parser.add_argument("--roster", type=Path, required=True, help="a CSV file or a workbook")
    parser.add_argument("--id-column", default="", help="default: found by its heading")
    parser.add_argument(
        "--name-column", action="append", default=[], help="repeat it for a name in parts"
    )


def run(given: Namespace) -> None:
    folder, roster_file = Folder(given.folder.expanduser()), given.roster.expanduser()
    source = load(_edition_in_use(given.assignment, folder))
    last_time = folder.roster_so_far.get("id_column", "")
    enrolled = {each["id"]: each["name"] for each in folder.roster_so_far.get("students", [])}
    roster = read_roster(roster_file, given.id_column, given.name_column, last_time, enrolled)
    if not folder.is_set():
        own_files = [roster_file, source.path, *source.data_files().values()]
        check_place(folder.path.resolve(), {path.resolve() for path in own_files})
    try:
        changes = folder.assign(source, roster)
    except KeyboardInterrupt:
        raise SystemExit("\nStopped before the end. Run the same command again.") from None

    print(f"{source.assignment.title}: the class now numbers {changes.added + changes.kept}.")
    if changes.kept:
        print(f"Added {changes.added}. The {changes.kept} who had a table keep it.")
    if changes.unlisted:
        print(f"{changes.unlisted} of those are not on this roster, and stay in the class.")
    if changes.mended:
        print("The notebooks and the right answers now follow your changes.")
    print(
        f"Students type the ID that is in the roster's column {roster.id_column!r}, "
        f"such as {roster.students[0].id}.",
        f"Give them both files in {folder.handout}.",
        f"Keep {folder.private} to yourself, and back it up: marking needs it.",
        sep="\n",
    )


def _edition_in_use(assignment: str, folder: Folder) -> str:
    """An update may change a shipped assignment. A class that has it keeps its own copy."""
    is_set = assignment in SHIPPED and folder.roster_so_far and folder.source.exists()
    return str(folder.source) if is_set and folder.read("key")["name"] == assignment else assignment


def check_place(folder: Path, own_files: set[Path]) -> None:
    courses = [parent for parent in folder.parents if (parent / "_toc.yml").exists()]
    published = [PACKAGE, *(course / name for course in courses for name in PUBLISHED)]
    for place in filter(folder.is_relative_to, published):
        raise ValueError(
            f"{place} is published, and the key would be too. Name a folder elsewhere."
        )
    # Git is told to ignore the whole folder, which must not hide other work.
    if not all(path in own_files or _is_scrap(path) for path in folder.rglob("*")):
        raise ValueError(f"{folder} holds other files, and no private/key.json. Name a new folder.")


def _is_scrap(path: Path) -> bool:
    """Whether it is only what Finder leaves, or a run that was stopped before it wrote the key."""
    if path.name == ".gitignore":
        return path.read_bytes() == GITIGNORE
    return path.is_dir() or path.name == ".DS_Store" or path.match(".*.part")
