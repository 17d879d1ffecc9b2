"""A reader draws in the page, on a phone, in each browser."""

from urllib.parse import unquote

import pytest

from tests.page.tabs import PHONE, eventually

pytestmark = pytest.mark.slow

CELL = "#cell-prints"
SEARCH = """import matplotlib.pyplot as plt
errors = {}
fig, panels = plt.subplots(1, 2)
for degree, panel in zip([9, 2], panels):
    panel.scatter(table.X[:, 0], table.y**degree)
    panel.set(xlabel="<b>dose</b>", ylabel="response")
    errors[degree] = degree
print("best degree", min(errors, key=errors.get))
"""
MEASURED = """[...e.querySelectorAll('.pl-output img')].map(img => ({
    ...img.getBoundingClientRect().toJSON(), alt: img.alt, source: img.src,
    loaded: img.naturalWidth > 0, ground: getComputedStyle(img).backgroundColor}))"""


def test_a_cell_draws_and_runs_as_written(all_tabs, lesson):
    with all_tabs(PHONE) as tab:
        tab.open(lesson)
        tab.call("() => void (document.documentElement.dataset.theme = 'dark')")
        assert "best degree 2" in tab.run(CELL, SEARCH)
        eventually(lambda: all(each["loaded"] for each in tab.of(CELL, MEASURED)))
        first, second = tab.of(CELL, MEASURED)
        assert second["top"] >= first["bottom"] and first["ground"] == "rgb(255, 255, 255)"
        assert "response against <b>dose</b>: 3 points" in second["alt"]
        picture = unquote(second["source"])
        units = float(picture.partition('viewBox="')[2].split()[2])
        letters = float(picture.partition('font-size="')[2].partition('"')[0])
        assert letters * second["width"] / units >= 11 and ">response</text>" in picture

        stopped = tab.run(CELL, SEARCH.replace("scatter", "hexbin"))
        assert "JupyterLab" in stopped and "best degree" not in stopped
        assert "Did you mean numpy?" in tab.run(CELL, "import nunpy")
        assert tab.run(CELL, "if 1 > 2:\n    table = None\nprint(len(table))").strip() == "3"
        assert "✓ Correct." in tab.run(CELL, "mine.halving.check(lambda x: x / 2)\nprint('after')")
        dots = tab.run(CELL, "for _ in range(40_000): print('.', end='', flush=True)")
        assert dots.strip() == "." * 40_000
        assert tab.call("() => document.documentElement.scrollWidth <= innerWidth")
