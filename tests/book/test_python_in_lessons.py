"""Every lesson's cells, run in its page in both browsers."""

import re

import pytest
from bs4 import BeautifulSoup

from polylearn.practice._engine.verdict import Verdict
from tests.book.site import BOOK_LESSONS
from tests.course.lessons import ROOT, cells, results, run_cells
from tests.page.tabs import tabs as tabs

pytestmark = pytest.mark.slow

NEEDS_JUPYTERLAB = ROOT / "lessons" / "lab-2-scikit-learn.ipynb"
# What a real kernel printed when the book was built.
BUILT = "[...e.querySelectorAll('.output pre')].map(pre => pre.textContent).join('')"


def first_paragraph(verdict):
    return BeautifulSoup(verdict._repr_html_(), "html.parser").p.text


def test_the_lab_that_needs_jupyterlab_says_so_and_keeps_its_built_output(tabs, address):
    here = "#cell-" + next(cell.id for cell in cells(NEEDS_JUPYTERLAB, "code") if cell.outputs)
    with tabs() as tab:
        tab.open(f"{address}lessons/{NEEDS_JUPYTERLAB.stem}.html")
        built = tab.of(here, BUILT)
        assert "run it in JupyterLab" in tab.run(here)
        assert built.split() and tab.text(f"{here} .cell_output").split() == built.split()


@pytest.mark.parametrize(
    "lesson",
    [each for each in BOOK_LESSONS if each != NEEDS_JUPYTERLAB],
    ids=lambda path: path.stem,
)
def test_cells_print_as_in_jupyter_and_exercises_are_checked_alike(tabs, address, lesson):
    code = list(zip(cells(lesson, "code"), results(lesson), strict=True))
    namespace = {}
    run_cells(lesson, [code[0][0].source], namespace)
    with tabs() as tab:
        tab.open(f"{address}lessons/{lesson.stem}.html")
        # From the bottom up, so that each cell must find for itself what it needs.
        for cell, (printed, shown) in reversed(code):
            here = f"#cell-{cell.id}"
            if isinstance(shown, Verdict):
                exercise = re.search(r"([\w.]+)\.check\(", cell.source)[1]
                mistake = f"{exercise}.check([*{exercise}.mistakes.values()][0])"
                [(_, explained)] = run_cells(lesson, [mistake], namespace)
                tab.run(here, mistake)
                assert tab.of(f"{here} .pl-failed p", "e.textContent") == first_paragraph(explained)
                check = cell.source[cell.source.rindex(f"{exercise}.check(") :]
                assert "✓ Correct." in tab.run(here, f"{shown.solution}\n{check}")
            elif printed or cell.outputs:
                built = tab.of(here, BUILT)
                assert tab.run(here).strip() == built.strip(), cell.source
            elif cell.source.endswith("plt.show()"):
                pictures = "e.querySelectorAll('.pl-panels img[alt]').length"
                built = tab.of(here, pictures)
                assert not tab.run(here).strip(), cell.source
                assert tab.of(f"{here} .pl-output", pictures) == built > 0, cell.source
        exercises = sum(isinstance(shown, Verdict) for _, shown in results(lesson))
        assert re.match(f"{exercises} of|Download", tab.text(".pl-work"))
