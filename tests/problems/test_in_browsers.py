"""Papers as Chromium prints them, and a review in the book's page and in JupyterLab."""

import re
import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from polylearn.course.cli import main
from polylearn.practice.problems import PROBLEMS
from tests.book.site import build, served
from tests.browser import driver
from tests.course.shipped import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 1000}) as context:
        yield context.new_page()


def sheets(page, size):
    margin = dict.fromkeys(["top", "right", "bottom", "left"], "1cm")
    return len(re.findall(rb"/Type /Page\b", page.pdf(format=size, margin=margin)))


def test_each_problem_fits_a_sheet_and_so_do_the_formulas(page, tmp_path):
    main(["exam", str(tmp_path), "--problems", str(len(PROBLEMS)), "--versions", "1"])
    page.context.set_offline(True)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 657, "height": 935})  # within the margins of A4 and of Letter
    for name in "papers/A.html", "private/A.html":
        page.goto((tmp_path / name).as_uri())
        for section in page.locator("section").all():
            expect(section).to_have_css("break-inside", "avoid")
            assert section.evaluate("e => e.offsetHeight < innerHeight")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.goto((tmp_path / "papers/formulas.html").as_uri())
    assert sheets(page, "A4") == sheets(page, "Letter") == 1


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    """The first review and the formulas, with only the headings of the lessons."""
    folder = tmp_path_factory.mktemp("review")
    shutil.copytree(ROOT / "book" / "static", folder / "book" / "static")
    for name in "_config.yml", "lessons/review-1.ipynb", "lessons/formulas.md":
        shutil.copy(ROOT / name, folder)
    chapters = ["review-1", "formulas"]
    for lesson in ROOT.glob("lessons/0[1-4]-*.ipynb"):
        prose = [c.source for c in nbformat.read(lesson, 4).cells if c.cell_type == "markdown"]
        headings = re.findall("^##? .*", "\n".join(prose), re.M)
        (folder / f"{lesson.stem}.md").write_text("\n".join(headings), encoding="utf-8")
        chapters.append(lesson.stem)
    shutil.copy(ROOT / "lessons/05-ridge.ipynb", folder)
    (folder / "index.md").write_text("# Front\n", encoding="utf-8")
    listing = "".join(f"- file: {name}\n" for name in chapters)
    contents = f"format: jb-book\nroot: index\nchapters:\n{listing}"
    (folder / "_toc.yml").write_text(contents, encoding="utf-8")
    run = build(folder, folder)
    assert run.returncode == 0, run.stdout
    with served(folder) as address:
        yield address


def test_a_review_in_the_page(page, book):
    page.goto(f"{book}review-1.html")
    built = page.locator(".pl-prompt a").evaluate_all("links => links.map(link => link.href)")
    cell, rounds = page.locator("#cell-fresh"), []
    for _ in range(2):
        cell.get_by_role("button", name="Run").click()
        expect(cell.get_by_role("button", name="Stop")).to_be_hidden(timeout=120_000)
        expect(cell.locator(".pl-question")).to_have_count(7, timeout=120_000)
        rounds.append(cell.locator(".pl-prompt").all_inner_texts())
    assert rounds[0] != rounds[1]
    cell.locator(".pl-option:has(.pl-right) summary").first.click()
    expect(cell.locator(".pl-right").first).to_be_visible()
    for address in {*built, cell.locator(".pl-prompt a").first.evaluate("link => link.href")}:
        page.goto(address)
        expect(page.locator("section:target > h2")).to_be_in_viewport()


def test_the_books_formulas_print_on_one_sheet(page, book):
    page.goto(f"{book}formulas.html")
    page.wait_for_selector("mjx-container")
    page.evaluate("MathJax.startup.promise")
    assert sheets(page, "A4") == sheets(page, "Letter") == 1


def test_a_review_in_jupyterlab(page, tmp_path):
    with driver.started_course(tmp_path) as address:
        driver.open_lesson(page, address, "review-1.ipynb")
        rounds = []
        for _ in range(2):
            assert driver.run_all(page) == []
            cell = driver.cell_with(page, "review.fresh()")
            rounds.append(cell.locator(".pl-prompt").all_inner_texts())
        assert len(rounds[0]) == 7 and rounds[0] != rounds[1]
        link = cell.locator(".pl-prompt a").first
        section = link.evaluate("link => decodeURIComponent(link.hash)")[1:].replace("-", " ")
        link.click()
        expect(page.locator("h2:visible", has_text=section)).to_be_in_viewport()
