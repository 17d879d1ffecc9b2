"""`exam`, from a few versions to one for each student of a large class."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.homework import command
from benchmarks.measure import print_header, print_row
from polylearn.practice.problems import PROBLEMS


def run() -> None:
    print_header("Versions", "Problems", "`exam`")
    for versions, problems in (4, 10), (200, 10), (200, len(PROBLEMS)):
        with TemporaryDirectory() as home:
            options = "--versions", versions, "--problems", problems
            print_row([versions, problems, command("exam", Path(home, "exam"), *options)])
