"""Cells that the page cannot finish, and links that lead out of the book."""

import nbformat
import pytest
from bs4 import BeautifulSoup

from tests.book.site import served
from tests.page.small_book import CELLS, publish
from tests.page.test_keeping import PAGE
from tests.page.test_reading import EXERCISE, NOTEBOOK, PICTURE, PRINTS

pytestmark = pytest.mark.slow

# As in lab 2, nothing here imports the explorers.
LAB = {
    "imports": "import matplotlib.pyplot as plt\nimport pandas as pd\n\nimport mine",
    "picture": "plt.plot(pd.Series([1, 2]))\nplt.ylabel('rent')\nplt.show()",
    "exercise": CELLS["exercise"],
    "quiz": "from polylearn.practice.problems.review import Review\nReview(1).round(2)",
    "fresh": "Review(1).fresh(3)",
}
DROPPED = "03-underfitting-and-overfitting"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    nbformat.write(nbformat.v4.new_notebook(), folder / f"{DROPPED}.ipynb")
    publish(folder, LAB, page="lab")
    with served(folder) as address:
        yield f"{address}lab.html"


def test_what_was_printed_before_a_missing_call_is_handed_in_with_a_warning(tab, lesson):
    tab.open(lesson)
    shown = tab.run(PRINTS, "import matplotlib.pyplot as plt\nprint(6 * 7)\nplt.barh([1], [2])")
    assert "JupyterLab. Did you mean" in shown
    page = tab.download(PAGE).read_text("utf-8")
    assert "<pre>42" in page and "does not have plt.barh" in page
    assert "1 cell stopped with an error" in tab.wait_for(".pl-finish", "Downloaded")


def test_a_result_still_says_after_a_reload_that_a_cell_above_failed(tab, lesson):
    tab.open(lesson)
    tab.write(PICTURE, "table = 'the old one'\ntable = 1 / 0")
    tab.run(PRINTS, "print(table)")
    tab.open(lesson)
    assert "stopped with ZeroDivisionError" in tab.text(PRINTS)
    warning, printed = nbformat.read(tab.download(NOTEBOOK), 4).cells[3].outputs
    assert "ZeroDivisionError" in warning.text and printed.text == "the old one\n"


def test_a_lab_for_jupyterlab_says_so_once_and_keeps_its_output_in_the_download(tab, lab):
    tab.open(lab)
    assert "only in JupyterLab" in tab.text(EXERCISE)
    assert tab.run(PICTURE).count("does not have pandas") == 1
    assert "rent" in tab.of(f"{PICTURE} img", "e.alt")
    [picture] = nbformat.read(tab.download(NOTEBOOK), 4).cells[2].outputs
    assert "A plot of rent" in picture.data["text/html"]


def test_a_reviews_link_to_a_dropped_lesson_is_plain_text(tab, lab):
    built = BeautifulSoup(tab.page.request.get(lab).text(), "html.parser").select_one("#cell-quiz")
    assert "From lesson 3" in built.text and DROPPED not in str(built)
    assert built.select(".pl-prompt a")
    tab.open(lab)
    assert "From lesson 3" in tab.run("#cell-fresh")
    assert not tab.of("#cell-fresh", "e.querySelector('.pl-output a')")
    kept = "from polylearn.practice import Question, Quiz\n"
    kept += "Quiz(Question('[Here](lab.html#halves)?', ('a', 'Yes.'), [('b', 'No.')]))"
    tab.run("#cell-fresh", kept)
    assert tab.text("#cell-fresh .pl-output a") == "Here"
