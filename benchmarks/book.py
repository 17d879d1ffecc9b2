"""The book: its build, the size of each lesson's page, and each explorer from key to picture."""

import gzip
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np

from benchmarks.explorers import MOVES, NEXT_LAP, STOPWATCH
from benchmarks.measure import duration, print_header, print_row
from tests.book import site
from tests.browser import driver
from tests.course.lessons import ROOT

TARGET_SECONDS, TARGET_KB = 0.016, 1000

# With the new frame in place, the browser waits for the display's next tick: up to 17 ms at 60 Hz.
WAITS = """view => {
    window.waits = [];
    view.addEventListener("input", () => {
        const ready = performance.now();
        requestAnimationFrame(() => waits.push((performance.now() - ready) / 1000));
    });
}"""


def against(figure, met):
    return figure if met else f"{figure}, **missed**"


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


def run():
    with tempfile.TemporaryDirectory() as output:
        start = perf_counter()
        site.build(ROOT, output, check=True)
        print(f"A build from nothing: {duration(perf_counter() - start)}.\n")
        with site.served(output) as address, driver.chromium() as browser:
            time_pages(browser, address, Path(output, "_build", "html"))


def time_pages(browser, address, html):
    print(f"Targets: {TARGET_KB:,} KB a page, and {duration(TARGET_SECONDS)} a move.\n")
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
        first_cells = [lesson.name[:2], against(f"{size:,.0f} KB", size <= TARGET_KB)]
        page.goto(address + name)
        for view, explorer in site.pairs(page, lesson):
            seconds, working = latency(view, explorer)
            frames = sum(1 for _ in explorer.positions())
            time = against(duration(seconds), seconds <= TARGET_SECONDS)
            print_row([*first_cells, explorer.title, frames, time, duration(working)])
            first_cells = ["", ""]
