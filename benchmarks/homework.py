"""`assign` and `mark`, for a usual class and for ten times that, with their peak memory."""

import base64
import csv
import json
import os
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measure import duration, in_a_process, print_header, print_row
from polylearn.classroom import Homework
from polylearn.classroom.source import load

NAME = "shrinkage"  # the slowest of the three to set, and the one with the largest tables
PICTURE_BYTES = 100_000
MAIN = "from polylearn.course.cli import main; main()"


def command(*words: object) -> str:
    """The whole process's time, processor time and peak memory."""
    before = os.times()
    seconds, peak = in_a_process(MAIN, *words)
    processor = sum(os.times()[2:4]) - sum(before[2:4])
    return f"{duration(seconds)} ({duration(processor)}), {peak:.0f} MB"


def assign(folder: Path, ids: list[str]) -> str:
    roster = folder.with_name("class.csv")
    roster.write_text("\n".join(["id", *ids]), encoding="utf-8")
    return command("assign", NAME, folder, "--roster", roster)


def mark(folder: Path, ids: list[str]) -> str:
    """Mark a zip in which everyone has handed in the right answers, and a picture."""
    tasks, handed_in = load(NAME).assignment.tasks, folder.with_name("all.zip")
    notebook = json.loads((folder / "private/solution.ipynb").read_bytes())
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    picture = base64.b64encode(np.random.default_rng(0).bytes(PICTURE_BYTES)).decode()
    cells[0]["outputs"] = [{"data": {"image/png": picture}}]
    with zipfile.ZipFile(handed_in, "w", zipfile.ZIP_DEFLATED) as archive:
        for student in ids:
            homework = Homework(folder / f"handout/{NAME}.tables", student)
            answers = enumerate((task(homework.data, homework.new) for task in tasks), 1)
            receipts = [*(homework.answer(*each) for each in answers), homework.hand_in()]
            cells[0]["source"] = f'STUDENT = "{student}"'
            for cell, shown in zip(cells[1:], receipts, strict=True):
                data = {"text/html": shown._repr_html_(), **shown._repr_mimebundle_()}
                cell["outputs"] = [{"data": data}]
            archive.writestr(f"{student}.ipynb", json.dumps(notebook, indent=1))
    figures = command("mark", folder, handed_in)
    with (folder / "marks.csv").open(encoding="utf-8") as file:
        assert sum(row["total"] == row["out_of"] for row in csv.DictReader(file)) == len(ids)
    return figures


def run() -> None:
    print_header("Students", "`assign`", "`assign` for one more", "`mark`")
    for size in 40, 400:
        ids = [f"{number:07}" for number in range(size)]
        with TemporaryDirectory() as home:
            folder = Path(home, "week")
            print_row([size, assign(folder, ids), assign(folder, ["late"]), mark(folder, ids)])
