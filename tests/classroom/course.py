"""Playing the instructor and the students."""

import csv
import json
import re

import numpy as np

from polylearn.classroom import Homework
from polylearn.course.cli import main
from tests.course.shipped import ROOT

GUIDE = (ROOT / "docs" / "homework.md").read_text(encoding="utf-8")
KETTLES, NBGRADER_ANSWER, NBGRADER_TESTS = re.findall(r"```python\n(.*?)```", GUIDE, re.S)
NAMES = {"007": "Ada Byron", "7": "Bo Zhāng", "A12": "=1+1 <script>", "0040": "Dee"}


class Course:
    """The guide's assignment, set in `home/week` for a small class."""

    def __init__(self, home):
        self.home, self.folder, self.tray = home, home / "week", home / "handed in"
        self.source = home / "kettles.py"
        self.source.write_text(KETTLES, encoding="utf-8")
        self.tray.mkdir()

    def assign(self, names=NAMES, source=None):
        """`names` go by ID, or are the path of a roster."""
        roster = names
        if isinstance(names, dict):
            roster = self.home / "class.csv"
            with roster.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([("id", "name"), *names.items()])
        main(["assign", str(source or self.source), str(self.folder), "--roster", str(roster)])

    def open(self, student):
        return Homework(next(self.folder.glob("handout/*.tables")), student)

    def hand_in(self, file, student, *receipts):
        """Save a notebook with these outputs, or with those of a student who is always right."""
        shown = receipts or answered(self.open(student))
        (self.tray / file).parent.mkdir(parents=True, exist_ok=True)
        (self.tray / file).write_text(saved(student, shown), encoding="utf-8")
        return self.tray / file

    def mark(self, *handed_in):
        main(["mark", str(self.folder), *map(str, handed_in or [self.tray])])
        with (self.folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["id"]: row for row in csv.DictReader(file)}

    def feedback(self, student):
        return (self.folder / "feedback" / f"{student}.html").read_text(encoding="utf-8")


def right_answers(homework):
    line = np.polyfit(homework.data["litres"], homework.data["seconds"], 1)
    return [line[0], "yes" if line.sum() <= 180 else "no", np.polyval(line, homework.new["litres"])]


def answered(homework, answers=None):
    numbered = enumerate(answers or right_answers(homework), 1)
    return [*(homework.answer(*each) for each in numbered), homework.hand_in()]


def saved(student, receipts):
    cells = [{"cell_type": "code", "source": [f'STUDENT = "{student}"\n'], "outputs": []}]
    for receipt in receipts:
        data = {"text/html": receipt._repr_html_(), **receipt._repr_mimebundle_()}
        cells.append({"cell_type": "code", "source": "", "outputs": [{"data": data}]})
    return json.dumps({"cells": cells})
