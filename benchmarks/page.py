"""Python in the book's page: what a reader downloads, and how long a verdict takes."""

import gzip
import tempfile
from pathlib import Path
from statistics import median
from urllib.parse import unquote

from benchmarks.measure import duration, print_header, print_row
from polylearn.practice._engine.verdict import Verdict
from tests.book import site
from tests.browser import driver
from tests.course.lessons import ROOT, shown

# From the press of Run to the first frame that shows the verdict.
STOPWATCH = """cell => new Promise(resolve => {
    const start = performance.now();
    cell.querySelector(".pl-run").click();
    const look = () => cell.querySelector(".pl-status button").hidden
        ? resolve((performance.now() - start) / 1000) : requestAnimationFrame(look);
    look();
})"""


def gzipped(content):
    return len(gzip.compress(content, 6))


def visit(browser, address, html, lesson):
    """Solve each exercise with nothing cached. Gives the bytes before and after, and the times."""

    def weight():
        files = {html / unquote(url.removeprefix(address).partition("?")[0]) for url in asked}
        return sum(gzipped(file.read_bytes()) for file in files if "python" in file.parts[-3:-1])

    with browser.new_context() as context:
        asked = []
        context.on("request", lambda request: asked.append(request.url))
        page = context.new_page()
        page.goto(f"{address}lessons/{lesson.stem}.html", wait_until="networkidle")
        idle = weight() + gzipped(page.locator("#polylearn-page").text_content().encode())
        asked.clear()
        seconds = []
        cells, verdicts = page.locator(".pl-live-exercise"), shown(lesson, Verdict)
        cells.nth(len(verdicts) - 1).wait_for()  # the editors are made after the page has loaded
        for cell, verdict in zip(cells.all(), verdicts, strict=True):
            cell.scroll_into_view_if_needed()
            check = cell.locator(".cm-line", has_text=".check(").text_content()
            cell.get_by_role("textbox").fill(f"{verdict.solution}\n{check}")
            seconds.append(cell.evaluate(STOPWATCH))
            assert cell.locator(".pl-passed").count() == 1, cell.inner_text()
        return idle, weight(), seconds


def time_lessons(browser, address, html):
    lessons = [e for e in site.BOOK_LESSONS if shown(e, Verdict) and "scikit" not in e.stem]
    idle, python, seconds = zip(*(visit(browser, address, html, e) for e in lessons), strict=True)
    first, later = [each[0] for each in seconds], [time for each in seconds for time in each[1:]]
    print_header("Measure", "Median", "Worst")
    for measure, values, written in [
        ("Python, gzipped", python, lambda size: f"{size / 1e6:.1f} MB"),
        ("Added if nothing is run, gzipped", idle, lambda s: f"{s / 1e3:.0f} KB"),
        (f"First verdict, in each of {len(first)} lessons", first, duration),
        (f"Each of the {len(later)} later verdicts", later, duration),
    ]:
        print_row([measure, written(median(values)), written(max(values))])


def run():
    with tempfile.TemporaryDirectory() as output:
        site.build(ROOT, output, check=True)
        with site.served(output) as address, driver.chromium() as browser:
            time_lessons(browser, address, Path(output, "_build", "html"))
