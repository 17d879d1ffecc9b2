"""The page's Python, tried outside a browser."""

import sys
from types import ModuleType

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polylearn.page.needs import Cell, needed
from polylearn.page.output import (
    CUT_OFF,
    MOST_CHARACTERS,
    MOST_DISPLAYS,
    MOST_LINES,
    PROMPT_FLUSHES,
)
from polylearn.page.running import Notebook


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Run the last of some cells, and return what the page is told, by kind."""
    heard = {}

    def run(*sources):
        heard.clear()
        notebook.run([{"source": source} for source in sources])
        return {"print": "", **heard}

    def hear(kind, *details):
        heard[kind] = heard.get(kind, "") + " ".join(map(str, details))
        heard["messages"] = heard.get("messages", 0) + 1

    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "__main__", ModuleType("__main__"))
        patch.chdir(tmp_path_factory.mktemp("lesson"))
        notebook = Notebook(hear)
        yield run


@pytest.mark.parametrize(
    ("sources", "numbers"),
    [
        (["import math", "x = math.pi", "math.e"], [1]),
        (["x = 1", "x = 2", "y = 3", "x"], [1, 2]),
        (["x = 1", "x += 1", "x"], [1, 2]),
        (["x = []", "x.append(1)", "x"], [1, 2]),
        (["x = 1", "for x in 'ab': print(x)"], []),
        (["x = 1", "def f(x): return x"], []),
        (["x = 1", "def f(): return x", "x = 2", "f()"], [1, 2, 3]),
        (["from math import *", "x = 1", "pi"], [1]),
        (["x = (", "y = 1", "x"], [1]),
        (["x = 1", "if 2 > y: x = 2\nx"], [1]),
        (["x = 1", "for x in []: pass\nx"], [1]),
        (["x = 1", "try: x = f()\nexcept NameError: pass\nx"], [1]),
        (["x = 1", "y and (x := 2)\nx"], [1]),
        (["x = 1", "del x"], [1]),
        (["x = 1", "for _ in 'ab':\n x = 2\n print(x)"], []),
        (["def f():\n global x\n x = 1", "f()", "x"], [1, 2]),
    ],
)
def test_a_cell_needs_only_what_bears_on_it(sources, numbers):
    *above, cell = [Cell(number, source) for number, source in enumerate(sources, 1)]
    assert [each.number for each in needed(above, cell)] == numbers


def test_a_picture_or_check_above_is_not_run():
    above = [Cell(1, "x = 1"), Cell(2, "draw(x)", displays=True)]
    assert needed(above, Cell(3, "x")) == (above[0],)


STATEMENTS = ["{0} = [7]", "{0} = [*{1}, 1]", "{0}.append(len({1}))", "f = lambda: sum({0})"]
STATEMENTS += ["{0} = [f()]", "g = lambda: f() + len({0})", "{0}.append(g())", "{0} = {1}"]
STATEMENTS += ["if len({0}) > 1: {1} = [5]", "{0} = [sum({1}) + i for i in range(2)]"]
STATEMENTS += ["for {0} in [[3]] * (len({1}) - 1): pass", "while not {0}: {1} = []"]
NAME = st.sampled_from("abc")
CELL = st.lists(
    st.builds(str.format, st.sampled_from(STATEMENTS), NAME, NAME), min_size=1, max_size=2
).map("\n".join)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(CELL, max_size=6), NAME)
def test_any_cell_gives_what_a_run_from_the_top_gives(run, cells, name):
    cells = ["a, b, c = [1], [2], [3]\nf = g = int", *cells]
    variables = {}
    exec("\n".join(cells), variables)
    for _ in range(2):
        assert run(*cells, name)["print"] == f"{variables[name]}\n"
    assert run(*cells[:-1], f"{cells[-1]}\n{name}")["print"] == f"{variables[name]}\n"


def test_running_a_cell_again_starts_from_the_same_state(run):
    cells = "import numpy as np\nrng = np.random.default_rng(0)", "print(rng.integers(1000))"
    assert run(*cells)["print"] == run(*cells)["print"] == "850\n"
    assert run(*cells)["started"] == "2"
    assert run(cells[0].replace("(0)", "(1)"), cells[1])["print"] == "473\n"


def test_a_name_that_was_edited_away_is_gone(run):
    run("def old(): ...\nold()")
    assert "NameError" in run("def new(): ...\nold()")["error"]


def test_what_cannot_be_copied_is_still_there(run):
    assert run("import math\nheld = [math, (i for i in 'ab')]", "next(held[1])")["print"] == "'a'\n"


def test_an_error_shows_the_readers_lines_and_a_failure_above_is_named(run):
    heard = run("x = 1 / 0", "print('so far', end='')\nx + 1")
    assert heard["failed above"] == "1 ZeroDivisionError: division by zero"
    assert heard["print"] == "so far"
    assert "x + 1" in heard["error"] and "running.py" not in heard["error"]
    assert "SystemExit" in run("raise SystemExit")["error"]
    assert "Write the value in the code" in run("input()")["error"]


@pytest.mark.parametrize("flood", ["for i in range(9999): print(i)", "'x' * 10**6"])
def test_a_flood_is_cut_off(run, flood):
    kept, cut, after = run(flood)["print"].partition(CUT_OFF)
    assert cut and not after
    assert len(kept) == MOST_CHARACTERS or kept.count("\n") == MOST_LINES


def test_a_flood_of_displays_turns_to_text(run):
    shown = "class Shown:\n    _repr_html_ = lambda _: '<hr>'"
    heard = run(shown, "for _ in range(9999): display(Shown())")
    assert heard["html"] == "<hr>" * MOST_DISPLAYS and heard["print"].endswith(CUT_OFF)


def test_flushed_dots_arrive_whole_in_few_messages(run):
    heard = run("for _ in range(20_000): print('.', end='', flush=True)")
    assert heard["print"] == "." * 20_000 and heard["messages"] < 2 * PROMPT_FLUSHES


def test_a_missing_package_stops_the_cell(run):
    loop = "%matplotlib inline\nfor best in 9, 2:\n    print(best)\n    import elsewhere.plots"
    heard = run(f"{loop}\nprint('best degree', best)")
    assert heard["print"] == "9\n" and "lacking" in heard
    assert "does not have elsewhere" in heard["error"] and "JupyterLab" in heard["error"]
    assert "does not have elsewhere" in run(loop, "best")["failed above"]
    below = run("import elsewhere\nx = 1", "y = x", "y")
    assert "NameError" not in below["failed above"]
    assert "lacking" in below and "JupyterLab" in below["failed above"] and "error" not in below


@pytest.mark.parametrize(
    "name", ["nunpy", "numpy.linalgg", "polylern", "matplotlib.pyplt", "maths"]
)
def test_a_mistyped_import_is_an_ordinary_error(run, name):
    heard = run(f"import {name}\nprint('went on')")
    assert f"ModuleNotFoundError: No module named '{name}'" in heard["error"]
    assert "the page" not in heard["error"] and "lacking" not in heard and not heard["print"]


def test_a_verdict_is_shown_wherever_it_stands_and_other_values_only_last(run):
    first = "from polylearn.practice import Exercise\nsize = Exercise(abs, lambda: [(-1,)], [], '')"
    heard = run(first, "size.check(abs)\n1 + 1\nprint(abs(-3))\n2 + 2")
    assert heard["html"].count("✓ Correct.") == 1 and heard["print"] == "3\n4\n"
    assert run("'é' ;  # hidden")["print"] == "" and run("';'")["print"] == "';'\n"


def test_only_a_file_that_the_cell_itself_writes_is_offered(run):
    first = "from pathlib import Path\nsize = Path('above.txt').write_text('a')"
    assert run(first, "Path('mine.txt').write_text('b' * size)")["file"] == "mine.txt b'b'"
