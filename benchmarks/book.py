"""The book: its builds, the size of each lesson's page, and each explorer from key to picture."""

import gzip
import re
import tempfile
from pathlib import Path
from time import perf_counter

import nbformat
import numpy as np

from benchmarks.explorers import MOVES, NEXT_LAP, STOPWATCH
from benchmarks.measure import duration, print_header, print_row
from tests.book import site
from tests.browser import driver
from tests.copies import repository_at

# With the new frame in place, the browser waits for the display's next tick: up to 17 ms at 60 Hz.
WAITS = """view => {
    window.waits = [];
    view.addEventListener("input", () => {
        const ready = performance.now();
        requestAnimationFrame(() => waits.push((performance.now() - ready) / 1000));
    });
}"""


def latency(view, explorer):
    """90th percentiles, with and without the wait, over random arrow keys on every control."""
    page, random = view.page, np.random.default_rng(0)
    sizes = [len(control.values) for control in explorer.controls.values()]
    position = [size // 2 for size in sizes]
    site.set_controls(view, position)
    view.scroll_into_view_if_needed()
    page.wait_for_timeout(500)
    view.evaluate(STOPWATCH, ".pl-numbers")
    view.evaluate(WAITS)
    for move in range(MOVES):
        i = move % len(sizes)
        step = random.choice([step for step in (-1, 1) if 0 <= position[i] + step < sizes[i]])
        position[i] += step
        control = view.locator(".pl-control").nth(i).locator("[type=range], :checked")
        control.press("ArrowRight" if step > 0 else "ArrowLeft")
        page.evaluate(NEXT_LAP, move)
        page.wait_for_timeout(40)
    laps, waits = np.array(page.evaluate("[laps, waits]"))
    return np.percentile([laps, laps - waits], 90, axis=1)


def timed_build(course, what):
    start = perf_counter()
    site.build(course, course, check=True)
    print_row([what, duration(perf_counter() - start)])


def time_builds(course):
    print_header("Build", "Time")
    timed_build(course, "From nothing")
    lesson = course / "lessons" / "05-ridge.ipynb"
    for kind, what in [("markdown", "prose"), ("code", "code")]:
        notebook = nbformat.read(lesson, 4)
        next(cell for cell in notebook.cells if cell.cell_type == kind).source += "\n\n'Edited.'"
        nbformat.write(notebook, lesson)
        timed_build(course, f"After an edit to lesson 5's {what}")
    files = [path for path in course.glob("_build/html/**/*") if path.is_file()]
    print(f"\nThe book is {sum(path.stat().st_size for path in files) / 1e6:.0f} MB.\n")


def run():
    with tempfile.TemporaryDirectory() as folder:
        course = repository_at(Path(folder))
        time_builds(course)
        with site.served(course) as address, driver.chromium() as browser:
            time_pages(browser, address, course / "_build" / "html")


def time_pages(browser, address, html):
    print_header(
        "Lesson",
        "Page, gzipped",
        "Explorer",
        "Frames",
        "Key to picture",
        "Less the wait for the display",
    )
    page = browser.new_page(viewport={"width": 1280, "height": 1000})
    for lesson in site.BOOK_LESSONS:
        name = f"lessons/{lesson.stem}.html"
        size = len(gzip.compress((html / name).read_bytes(), 6)) / 1000
        first_cells = [re.match(r"\D*\d+", lesson.name)[0], f"{size:,.0f} KB"]
        page.goto(address + name)
        for view, explorer in site.pairs(page, lesson):
            seconds, working = latency(view, explorer)
            frames = sum(1 for _ in explorer.positions())
            print_row([*first_cells, explorer.title, frames, duration(seconds), duration(working)])
            first_cells = ["", ""]
