"""A reader's way through a lesson, in each browser."""

import json

import nbformat
import pytest
from axe_playwright_python.base import AXE_SCRIPT

from tests.page.small_book import ANSWER, CELLS
from tests.page.tabs import LAPTOP, PHONE

pytestmark = pytest.mark.slow

EXERCISE, PRINTS, PICTURE = "#cell-exercise", "#cell-prints", "#cell-picture"
NOTEBOOK, SAVE = ".pl-work button:nth-of-type(1)", ".pl-work button:nth-of-type(3)"
LOAD = "[aria-label='Load my work']"
RIGHT = ".pl-option:has(.pl-right) summary"


def assert_accessible(tab):
    tab.call("code => void (0, eval)(code)", AXE_SCRIPT)
    # In WebKit, axe finds no name for the theme's copy button, which is in its icon's <title>.
    faults = """async () => (await axe.run(
            {include: "article, .bd-links", exclude: ".copybtn"}, {preload: false})).violations
        .map(fault => [fault.id, fault.nodes.map(node => node.html.slice(0, 150))])"""
    assert tab.call(faults) == []
    assert tab.call("() => document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_cells_are_edited_run_stopped_and_reset(all_tabs, lesson, viewport):
    with all_tabs(viewport) as tab:
        tab.open(lesson)
        assert "cannot run" not in tab.text(EXERCISE)
        assert tab.run(PRINTS).strip() == "13.0 </script>"
        assert "SyntaxError" in tab.run(EXERCISE, "def half(") and "Hint 1" in tab.text(EXERCISE)
        assert "That rounds down." in tab.run(EXERCISE, ANSWER.format("x // 2"))
        assert tab.text(f"{EXERCISE} .pl-check.pl-failed")
        tab.run(PICTURE, CELLS["picture"].replace("'y')", "'x')"))
        assert tab.of(f"{PICTURE} .pl-output img", "e.offsetHeight") > 100
        assert tab.run(PRINTS).strip() == "6.0 </script>"
        assert "ZeroDivisionError" in tab.run(PRINTS, "print('<b>')\n1 / 0")
        for theme in ("light", "dark"):
            tab.of("html", f"e.dataset.theme = '{theme}'")
            tab.call("() => Promise.all(document.getAnimations().map(each => each.finished))")
            assert_accessible(tab)

        tab.write(PRINTS, "while True: print('again')")
        tab.click(f"{PRINTS} .pl-run")
        tab.wait_for(f"{PRINTS} .pl-output", "cut off")
        tab.click(f"{PRINTS} .pl-status button")
        tab.wait_for(f"{PRINTS} .pl-status", "Stopped.")
        assert "✓ Correct. Halved." in tab.run(EXERCISE, ANSWER.format("x / 2"))

        tab.click(f"{PRINTS} .pl-bar > button:last-child")
        assert tab.code(PRINTS) == CELLS["prints"] and "13.0" in tab.text(PRINTS)
        tab.press("Control+z")
        assert tab.code(PRINTS) == "while True: print('again')"


def test_an_exercise_is_solved_with_the_keyboard_alone(tabs, lesson):
    def focused():
        return tab.call(
            "() => document.activeElement.ariaLabel ?? document.activeElement.innerText"
        )

    with tabs() as tab:
        tab.open(lesson)
        for _ in range(60):
            tab.press("Tab")
            if focused().startswith("Exercise"):
                break
        assert tab.code(PRINTS) == CELLS["prints"]  # Tab passed through it.
        keys = ["Control+a", *"def half(x):", "Enter", *"return x / 2", "Enter", "Shift+Tab"]
        for key in [*keys, *"mine.halving.check(half)", "Shift+Enter"]:
            tab.press(key)
        assert "✓ Correct." in tab.finish(EXERCISE)
        tab.press("Escape")
        tab.press("Tab")
        assert focused() == "Run"


def test_work_survives_a_reload_and_travels_in_a_file_and_a_notebook(tabs, lesson, tmp_path):
    answer = ANSWER.format("x / 2  # ½")

    def assert_restored():
        tab.wait_for(".pl-work", "2 of 3 done")
        assert tab.code(EXERCISE) == answer and tab.of(RIGHT, "e.parentElement.open")
        assert "✓ Solved" in tab.text(EXERCISE) and "Your turn" not in tab.text(EXERCISE)
        assert tab.text(".bd-links .pl-progress") == "2/3"

    with tabs() as tab:
        tab.open(lesson)
        tab.run(EXERCISE, answer)
        tab.click(RIGHT)
        tab.open(lesson)
        assert_restored()
        saved = tmp_path / "work.json"
        saved.write_bytes(tab.download(SAVE).read_bytes())
        notebook = nbformat.read(tab.download(NOTEBOOK), as_version=4)
    nbformat.validate(notebook)
    assert {c.id: c.source for c in notebook.cells[1:-1]} == CELLS | {"exercise": answer}
    assert json.loads(saved.read_bytes())["version"] == 1

    with tabs() as tab:
        tab.open(lesson)
        assert "0 of 3 done" in tab.text(".pl-work")
        tab.upload(LOAD, saved)
        assert_restored()
