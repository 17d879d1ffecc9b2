"""A mark scheme: what one student's answers should be, as plain data, and what an answer earns."""

import copy
import math
import warnings
from collections.abc import Iterator
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from polylearn.classroom.assignment import Assignment, Method, Task
from polylearn.classroom.formats import Record
from polylearn.classroom.forms import Form, in_brief, row_count
from polylearn.classroom.tables import pack, unpack
from polylearn.practice import same

MOST_DRAWS = 50
SAME_METHOD = 1e-3  # predictions whose RMSE is this near a known mistake's were made its way

UNANSWERED = "There was no answer of the right form."
UNEXPLAINED = "This is none of the usual slips. Go through the task's wording step by step."
ROUNDED = "That is the right number, rounded too far. Give every digit."
WEAK = "A better choice of model would do better. Compare several on rows that they did not fit."


class Mark(NamedTuple):
    """``why`` explains any points that were lost, and ``evidence`` gives the figures."""

    points: float
    why: str = ""
    evidence: str = ""


def describe(task: Task) -> Record:
    """What marking needs to know of a task, whoever the student is."""
    return {
        "title": task.title,
        "form": vars(task.form),
        "points": task.points,
        "tolerance": task.tolerance,
        "mistakes": list(task.mistakes),
    }


def draw_fairly(assignment: Assignment, rng: np.random.Generator) -> tuple[bytes, Record]:
    """One student's packed tables and scheme. A table that a task cannot judge is drawn again."""
    for _ in range(MOST_DRAWS):
        tables, truth = _drawn(assignment, rng)
        scheme = solve(assignment, tables, truth)
        if not (flaw := next(_flaws(assignment, tables, scheme), "")):
            return tables, scheme
    raise ValueError(f"No table in {MOST_DRAWS} could be marked fairly. In the last, {flaw}")


def solve(assignment: Assignment, tables: bytes, truth: list[float]) -> Record:
    """For each task, the right answer and then each mistake's. Predictions go by their RMSE."""
    as_students_get_them = unpack(tables)

    def result(task: Task, method: Method) -> Any:
        answer = method(*copy.deepcopy(as_students_get_them))
        try:
            answer = task.form.read(answer, len(truth))
        except ValueError as error:
            raise ValueError(f"{method.__name__} gave {answer!r:.60}. {error}") from None
        return _rmse(truth, answer) if task.form.kind == "predictions" else answer

    expected = []
    for task in assignment.tasks:
        right = result(task, task.solution)
        with warnings.catch_warnings(action="ignore"):  # A wrong method may well deserve one.
            expected.append([right, *(result(task, wrong) for wrong in task.mistakes.values())])
    return {"truth": truth, "expected": expected}


def mark_task(task: Record, expected: list[Any], truth: list[float], answer: Any) -> Mark:
    """What a handed-in answer earns. It may be any JSON at all."""
    form, (right, *wrong), tolerance = Form(**task["form"]), expected, task["tolerance"]
    try:
        answer = form.read(answer, len(truth))
    except ValueError:
        ours = (
            "Our RMSE on the new rows was"
            if form.kind == "predictions"
            else "For your table the answer is"
        )
        return Mark(0, UNANSWERED, f"{ours} {in_brief(right)}.")
    if form.kind == "predictions":
        answer = _rmse(truth, answer)
        # No constant does better than the truth's own mean, so none earns anything.
        full, none = right * (1 + tolerance), float(np.std(truth))
        share = 1.0 if answer <= full else (none - answer) / (none - full) if answer < none else 0
        evidence = (
            f"Your RMSE on the new rows was {answer:.4g}, and ours {right:.4g}. Up to {full:.4g} "
            f"earns full marks. Predicting the mean gives {none:.4g}, and earns none."
        )
        tolerance, otherwise = SAME_METHOD, WEAK
    else:
        share, otherwise = float(same(answer, right, tolerance)), UNEXPLAINED
        if form.kind == "number" and answer and answer in (round(right, n) for n in range(9)):
            otherwise = ROUNDED
        evidence = f"You gave {in_brief(answer)}. For your table it is {in_brief(right)}."
    mistakes = zip(task["mistakes"], wrong, strict=True)
    why = next((why for why, value in mistakes if same(answer, value, tolerance)), otherwise)
    points = round(share * task["points"], 2)
    return Mark(points, why if points < round(task["points"], 2) else "", evidence)


def _rmse(truth: list[float], predicted: list[float]) -> float:
    # The library's own refuses numbers that are too large to square, and a student may give any.
    return math.dist(truth, predicted) / math.sqrt(len(truth))


def _drawn(assignment: Assignment, rng: np.random.Generator) -> tuple[bytes, list[float]]:
    match assignment.draw(rng):
        case dict(data), dict(new), targets:
            truth = np.asarray(targets, dtype=float)
        case _:
            raise ValueError("draw must return data, new, truth: two dictionaries and an array.")
    if any(len(column) != row_count(table) for table in (data, new) for column in table.values()):
        raise ValueError("The columns of a table from draw must all have the same length.")
    if truth.shape != (row_count(new),) or not np.isfinite(truth).all():
        raise ValueError("draw's truth must hold one number for each row of new.")
    for name, column in new.items():
        if np.array_equal(column, truth):
            raise ValueError(f"new holds the truth, as {name!r}. Students would see it.")
    return pack(data, new), truth.tolist()


def _flaws(assignment: Assignment, tables: bytes, scheme: Record) -> Iterator[str]:
    truth = scheme["truth"]
    for task, expected in zip(assignment.tasks, scheme["expected"], strict=True):
        right, *wrong = expected
        unnoticed = [same(value, right, task.tolerance) for value in wrong]
        if task.form.kind == "predictions":
            full = right * (1 + task.tolerance)
            unnoticed = [value <= 1.02 * full for value in wrong]  # or so nearly that it rounds
            if full > 0.9 * np.std(truth):
                yield f"the solution of {task.title!r} hardly beat the mean. Draw less noise."
        if task.form.kind != "choice":  # There a wrong method is often right by luck.
            for why in compress(task.mistakes, unnoticed):
                yield f"a mistake in {task.title!r} earned full marks: {why}"
        for sound in task.alternatives:
            if mark_task(describe(task), expected, truth, sound(*unpack(tables))).why:
                yield f"the alternative {sound.__name__} lost marks. Allow more in {task.title!r}."
