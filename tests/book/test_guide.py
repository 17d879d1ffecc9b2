"""The guide's examples do what it says."""

import re

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from polylearn.course.refresh import keep_printed_figures
from polylearn.explore import Explorer
from polylearn.practice import Quiz
from tests.book import guide
from tests.course.figures import unbacked
from tests.course.lessons import run_cell
from tests.course.test_sweep import sweep


def test_the_examples_run_as_one_notebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "braking.csv").write_text(guide.TABLE, encoding="utf-8")
    names = {}
    borrowed, own, _, verdict, quiz = (run_cell(cell, names)[1] for cell in guide.CELLS)

    assert isinstance(borrowed, Explorer) and isinstance(quiz, Quiz)
    sweep(borrowed)
    sweep(own)
    speed, distance = np.loadtxt(guide.TABLE.splitlines()[1:], delimiter=",").T
    [shown] = own.frame(degree=2).numbers.values()
    assert float(shown) == pytest.approx(np.polyval(np.polyfit(speed, distance, 2), 110), abs=0.05)

    assert verdict.state == "waiting"
    check = names["mae"].check
    assert check(lambda y, p: sum(abs(y - p)) / len(y)).state == "passed"
    assert "cancelled" in check(lambda y, p: y.mean() - p.mean()).message
    assert "total" in check(lambda y, p: sum(abs(y - p))).message


def test_the_rule_for_figures_is_as_described():
    examples = re.findall(r"^\| `(.*)` \| (yes|no) \|", guide.TEXT, re.M)
    assert len(examples) == 7
    for prose, accepted in examples:
        assert (unbacked(prose, "RMSE 1.4015", "test=0.25") == []) == (accepted == "yes"), prose


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        (new_output("execute_result", {"text/plain": "<PathCollection>"}), "semicolon"),
        (new_output("stream", text="3 rows"), "split it"),
    ],
)
def test_a_cell_that_prints_and_draws_is_told_its_cure(text, cure):
    cell = new_code_cell("", outputs=[text, new_output("display_data", {"image/png": ""})])
    with pytest.raises(ValueError, match=cure):
        keep_printed_figures(new_notebook(cells=[cell]))
