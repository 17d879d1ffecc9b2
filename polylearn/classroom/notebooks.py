"""The handout and the solution, both made from the assignment's file."""

import ast
import inspect
import json
import symtable
from collections.abc import Iterator
from typing import NamedTuple

from polylearn.classroom.assignment import Task
from polylearn.classroom.formats import Record
from polylearn.classroom.source import Source

FIRST_CELL = """\
STUDENT = ""  # your ID goes between the quotes

import numpy as np

import polylearn as pl
from polylearn.classroom import Homework

homework = Homework("{tables}", STUDENT)
data, new = homework.data, homework.new
homework.describe()"""

HOW = """\
**How this works.** Type your ID in the cell below, and run it. That opens a table of your own, so \
a classmate's numbers will not be yours. `data` and `new` are dictionaries, with an array for each \
column.

Work out each answer in its cell, and put it in place of the `...` on the last line. You will be \
told whether it has the right form, but not whether it is right. Only the answers are marked, so \
use any code you like, and do not round them."""

HANDING_IN = """\
## Hand in

In JupyterLab, choose **Kernel → Restart Kernel and Run All Cells**, read the list below, save, \
and hand in this notebook. In the book's page, run the cell below and hand in the file that it \
offers."""

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def notebook(source: Source, tables: str, solved: bool) -> bytes:
    assignment = source.assignment
    opening = f"# {assignment.title}\n\n{inspect.cleandoc(assignment.introduction)}"
    cells = [
        cell("markdown", "introduction", opening),
        cell("markdown", "how", HOW),
        cell("code", "student", FIRST_CELL.format(tables=tables)),
    ]
    workings = _workings(source)
    for number, task in enumerate(assignment.tasks, 1):
        code = f"homework.answer({number}, ...)"
        if solved:
            code = next(workings) + code.replace("...", f"{task.solution.__name__}(data, new)")
        cells.append(cell("markdown", f"question-{number}", _question(number, task)))
        cells.append(cell("code", f"task-{number}", code))
    cells.append(cell("markdown", "handing-in", HANDING_IN))
    cells.append(cell("code", "hand-in", "homework.hand_in()"))
    return whole(cells)


def whole(cells: list[Record]) -> bytes:
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    # Written without nbformat, which takes longer to import than a class takes to mark.
    content = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(content, indent=1, sort_keys=True, ensure_ascii=False).encode()


def cell(kind: str, id_: str, text: str) -> Record:
    plain = {"cell_type": kind, "id": id_, "metadata": {}, "source": text.splitlines(keepends=True)}
    return plain | {"execution_count": None, "outputs": []} if kind == "code" else plain


def _question(number: int, task: Task) -> str:
    terms = f"{task.points:g} point{'s' * (task.points != 1)}. Answer with {task.form}."
    if task.form.kind == "predictions":
        terms += (
            f" An RMSE up to {100 * task.tolerance:g}% above our model's earns full marks, "
            "which fall to nothing at the RMSE of predicting the mean."
        )
    return f"## Task {number}: {task.title}\n\n{task.question.strip()}\n\n*{terms}*"


def _workings(source: Source) -> Iterator[str]:
    """For each task, its function and whatever in the file it is the first to need."""
    names = [task.solution.__name__ for task in source.assignment.tasks]
    lines = source.text.split("\n")
    waiting = []
    for statement in ast.parse(source.text).body:
        kept = set(_lines_of(statement))
        if isinstance(statement, ast.FunctionDef) and statement.name in names:
            kept -= set(_lines_of(statement.body[0]))  # the question, which is just above
        else:
            kept.update(*map(_lines_of, getattr(statement, "decorator_list", [])))
        text = "\n".join(lines[number - 1] for number in sorted(kept))
        if text not in FIRST_CELL.split("\n"):
            waiting.append(_Statement(statement.lineno, text, *_globals(text)))

    for name in names:
        needed, wanted = [], {name}
        while found := [each for each in waiting if each.bound & wanted]:
            needed += found
            waiting = [each for each in waiting if each not in found]
            wanted = wanted.union(*(each.read for each in found))
        yield "".join(f"{each.text}\n\n\n" for each in sorted(needed))


class _Statement(NamedTuple):
    line: int
    text: str
    bound: set[str]
    read: set[str]


def _lines_of(node: ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or 0) + 1)


def _globals(code: str) -> tuple[set[str], set[str]]:
    """The global names that some code sets, and those that it reads."""
    scopes = [symtable.symtable(code, "assignment", "exec")]
    bound = {s.get_name() for s in scopes[0].get_symbols() if s.is_assigned() or s.is_imported()}
    for scope in scopes:
        scopes += scope.get_children()
    symbols = (symbol for scope in scopes for symbol in scope.get_symbols())
    return bound, {s.get_name() for s in symbols if s.is_global() and s.is_referenced()}
