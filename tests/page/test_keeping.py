"""What a reader makes: keeping it, and taking it out of the page."""

import json

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser import driver
from tests.page.small_book import ANSWER
from tests.page.tabs import PHONE, ChromiumTab, eventually
from tests.page.test_reading import EXERCISE, NOTEBOOK, PICTURE, PRINTS, assert_accessible

pytestmark = pytest.mark.slow

ADD, PAGE = "[aria-label='Add a file']", ".pl-finish button:nth-of-type(2)"
BOX, REMINDER = "#cell-words textarea", ".pl-reminder"
LINES = ["From $5 to $9, <b> is **big**.", "So `a<b`."]
AS_READ = "From $5 to $9, <b> is big.\nSo a<b."
DRAWS = """import matplotlib.pyplot as plt
table = pl.read_table('rents.csv', 'y')
plt.scatter(table.X[:, 0], table.y)
plt.ylabel('rent')
plt.show()"""


def do_a_project(tab, lesson, folder):
    """Give a file, draw it, write, reload, and leave one cell changed but not run."""
    (folder / "rents.csv").write_text("x,y\n1,10\n2,30\n", encoding="utf-8")
    tab.open(lesson)
    tab.upload(ADD, folder / "rents.csv")
    tab.wait_for(".pl-work .pl-files", "rents.csv")
    tab.run(PICTURE, DRAWS)
    tab.click(BOX)
    tab.of(
        BOX, f"(e.value = {json.dumps(chr(10).join(LINES))}, e.dispatchEvent(new Event('input')))"
    )
    tab.open(lesson)
    assert tab.of(BOX, "e.value").splitlines() == LINES
    assert "rent" in tab.of(f"{PICTURE} .pl-output img", "e.alt")
    tab.write(PRINTS, "print('total', table.y.sum())")


def test_a_project_outlives_a_reload_and_leaves_as_a_page(all_tabs, lesson, tmp_path):
    with all_tabs(PHONE) as tab:
        do_a_project(tab, lesson, tmp_path)
        assert_accessible(tab)
        tab.click("[aria-label='Remove rents.csv']")
        eventually(lambda: not tab.text(".pl-files"))
        assert "before your" not in tab.text(PICTURE)  # Its results are still true of that file.
        tab.upload(ADD, tmp_path / "rents.csv")
        tab.wait_for(".pl-files")
        page = tmp_path / "sent.html"
        page.write_bytes(tab.download(PAGE).read_bytes())
        tab.go(page.as_uri())
        text = tab.text("main")
        assert AS_READ in text and "Why" in text and "Try it" in text and "total 40.0" in text
        assert "Say why" not in text and "Which is odd" not in text and "plt" not in text
        assert tab.of("img", "e.naturalWidth > 0 && e.alt.includes('rent')")


def test_the_download_opens_in_jupyterlab_as_it_looked(browser, lesson, tmp_path):
    (tmp_path / "my-lessons").mkdir()
    with browser.new_context(viewport={"width": 1200, "height": 2400}) as context:
        tab = ChromiumTab(page := context.new_page())
        do_a_project(tab, lesson, tmp_path)
        content = tab.download(NOTEBOOK).read_bytes()
        assert "put rents.csv in the same folder" in tab.text(".pl-work")
        nbformat.validate(json.loads(content))
        (tmp_path / "my-lessons/mine.ipynb").write_bytes(content)
        with driver.started_course(tmp_path) as address:
            driver.open_lesson(page, address, "mine.ipynb")
            picture = driver.cell_with(page, "plt.scatter").locator("img")
            expect(picture).to_be_visible()
            assert picture.evaluate("e => e.naturalWidth > 0 && e.alt.includes('rent')")
            expect(driver.cell_with(page, "'total'")).to_contain_text("total 40.0")
            words = driver.cell_with(page, "### Why").locator(".jp-RenderedMarkdown p")
            assert words.inner_text() == AS_READ


def test_a_result_says_when_it_is_out_of_date_and_withdraws_its_file(tab, lesson):
    tab.open(lesson)
    tab.run(PRINTS, "print(table.y.sum(), file=open('sum.txt', 'w'), flush=True)\nprint(1)")
    tab.write(EXERCISE, "unrelated = 1")
    assert "Download sum.txt" in tab.text(PRINTS) and "before your" not in tab.text(PRINTS)
    tab.write(PICTURE, "table = None")
    assert "Download" not in tab.text(PRINTS) and "before your" in tab.text(PRINTS)
    printed = nbformat.read(tab.download(NOTEBOOK), 4).cells[3]
    assert [output.output_type for output in printed.outputs] == ["error"]
    assert "stopped with an error" in tab.wait_for(".pl-work", "Downloaded")


def test_only_the_code_that_passed_is_solved(tab, lesson):
    slow = "import time\ntime.sleep(1)\n" + ANSWER.format("x / 2") + "\nprint('after')"
    tab.open(lesson)
    tab.write(EXERCISE, slow)
    tab.click(f"{EXERCISE} .pl-run")
    tab.write(EXERCISE, "wrong = 1")
    assert "✓ Correct." in tab.finish(EXERCISE) and "before your" in tab.text(EXERCISE)
    assert "0 of 3 done" in tab.text(".pl-work")
    tab.write(EXERCISE, slow)
    assert "1 of 3 done" in tab.text(".pl-work")
    tab.write(EXERCISE, "wrong = 2")
    assert "0 of 3 done" in tab.text(".pl-work")


@pytest.mark.parametrize("granted", [False, True])
def test_saving_is_put_in_the_way_unless_the_browser_will_keep_the_work(browser, lesson, granted):
    with browser.new_context(viewport=PHONE) as context:
        answer = f"async () => (window.asked = true, {json.dumps(granted)})"
        context.add_init_script(f"navigator.storage.persist = {answer}")
        tab = ChromiumTab(context.new_page())
        tab.open(lesson)
        assert not tab.text(REMINDER)
        tab.run(EXERCISE, ANSWER.format("x / 2"))
        eventually(lambda: tab.call("() => window.asked"))
        if not granted:
            expect(tab.page.locator(REMINDER)).to_be_in_viewport()
            assert b"x / 2" in tab.download(f"{REMINDER} button").read_bytes()
        assert not tab.text(REMINDER)
