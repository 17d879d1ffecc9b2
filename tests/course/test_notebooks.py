import os
import shutil
import subprocess
import sys

from polylearn.course.refresh import CHECK_TAG
from polylearn.explore import Panel, Picture
from polylearn.practice import Quiz
from polylearn.practice._engine.verdict import Verdict
from tests.course.lessons import ROOT, cells, explorers, results, shown


def test_every_printing_cell_is_checked_and_nothing_else_is_stored(lesson):
    for cell, (printed, value) in zip(cells(lesson, "code"), results(lesson), strict=True):
        draws = hasattr(value, "_repr_html_") or hasattr(value, "_ipython_display_")
        prints = bool(printed) or (value is not None and not draws)
        assert (CHECK_TAG in cell.metadata.get("tags", [])) == prints, cell.source
        assert bool(cell.outputs) == prints, cell.source


def test_a_lesson_has_enough_to_do(lesson):
    kind = lesson.name.partition("-")[0]
    floors = {"00": (1, 1, 1), "14": (0, 0, 0), "lab": (0, 5, 4)}.get(kind, (2, 3, 4))
    questions = [question for quiz in shown(lesson, Quiz) for question in quiz.questions]
    counts = len(explorers(lesson)), len(shown(lesson, Verdict)), len(questions)
    assert all(count >= floor for count, floor in zip(counts, floors, strict=True)), counts


def test_untouched_stubs_are_greeted_calmly(lesson):
    assert {verdict.state for verdict in shown(lesson, Verdict)} <= {"waiting"}


def test_pictures_render_with_a_text_alternative(lesson):
    for picture in shown(lesson, Panel | Picture):
        assert "<img alt=" in picture._repr_html_()
        assert all(len(panel.alt) > 20 for panel in getattr(picture, "panels", [picture]))


def test_changing_a_number_in_the_library_turns_a_notebook_red(tmp_path):
    shutil.copytree(ROOT / "polylearn", tmp_path / "polylearn")
    notebook = shutil.copy(ROOT / "lessons" / "01-scoring.ipynb", tmp_path)
    data = tmp_path / "polylearn" / "datasets" / "data" / "worked_example.csv"
    data.write_bytes(data.read_bytes().replace(b",5.9373985", b",5.9473985"))
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", notebook],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert run.returncode == 1
    assert "mismatch 'stdout'" in run.stdout
