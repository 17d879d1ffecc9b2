"""Explorers and lessons in real JupyterLab, beside a stock slider that draws nothing."""

import tempfile
import uuid
from pathlib import Path
from time import perf_counter

import nbformat
import numpy as np

from benchmarks.measure import duration, print_header, print_row
from tests.browser import driver
from tests.course.lessons import LESSONS, explorers

MOVES = 30
SETTLE_MS = 1500  # scrolling to a cell makes JupyterLab render its neighbours

# The usual way to write an explorer, doing less than any of ours: one panel, and no fitting.
PEER = """
import matplotlib.pyplot as plt, numpy as np, polylearn as pl
from ipywidgets import interact
rows, x = pl.datasets.worked_example().train, np.linspace(0, 4, 161)

@interact(constant=(0, 8))
def draw(constant=4):
    plt.figure(figsize=(4.4, 3.4))
    plt.scatter(rows.X, rows.y)
    plt.plot(x, constant - 1.5 * x + x**2)
    plt.ylim(0, 16)
    plt.show()
"""

# What JupyterLab and ipywidgets cost by themselves.
FLOOR = """
import ipywidgets as widgets
slider, text = widgets.IntSlider(4, max=8), widgets.HTML("<b>4</b>")
slider.observe(lambda change: setattr(text, "value", f"<b>{change.new}</b>"), "value")
widgets.VBox([slider, text])
"""

# Times the kernel's whole answer to a control: reading the message, the frame, and the reply.
KERNEL_CLOCK = """
import time, ipywidgets
kernel_times, set_state = [], ipywidgets.Widget.set_state

def timed_set_state(self, state):
    start = time.perf_counter()
    set_state(self, state)
    kernel_times.append(time.perf_counter() - start)

ipywidgets.Widget.set_state = timed_set_state
"""
ASK_KERNEL = """async code => {
    const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
    const user_expressions = {times: "[kernel_times[:], kernel_times.clear()][0]"};
    const reply = await kernel.requestExecute({code, user_expressions, silent: true}).done;
    return JSON.parse(reply.content.user_expressions.times.data["text/plain"]);
}"""

# From the input's own time stamp to just after the browser has painted the new picture.
STOPWATCH = """(cell, picture) => {
    window.laps = [];
    let began = null;
    for (const kind of ["keydown", "click", "mousemove"])
        cell.addEventListener(kind, event => { began = event.timeStamp; }, true);
    const shows = node => node.matches?.(picture) || node.querySelector?.(picture);
    new MutationObserver(changes => {
        if (!changes.some(change => [...change.addedNodes].some(shows))) return;
        const from = began;
        requestAnimationFrame(() => {
            const painted = new MessageChannel();
            painted.port1.onmessage = () => {
                laps.push((performance.now() - from) / 1000);
                window.lapEnded?.();
            };
            painted.port2.postMessage(0);
        });
    }).observe(cell, {childList: true, subtree: true});
}"""
NEXT_LAP = "n => new Promise(done => { window.lapEnded = done; if (laps.length > n) done(); })"


def latency(page, cell, index, count, picture):
    """The 90th percentile over steps of the cell's first slider, up and down its range."""
    row = cell.locator(".pl-control, .widget-slider").first
    row.wait_for()
    cell.evaluate(STOPWATCH, picture)
    direction = 1
    for move in range(MOVES):
        direction *= 1 if 0 <= index + direction < count else -1
        driver.step(row, index, index + direction)
        index += direction
        page.evaluate(NEXT_LAP, move)
        page.wait_for_timeout(40)
    return np.percentile(page.evaluate("laps"), 90)


def lag_after_dragging(page, cell):
    """Sweep a slider to and fro as fast as the mouse goes; how late is the last picture?"""
    track = cell.locator(".noUi-target").first.bounding_box()
    cell.locator(".noUi-handle").first.hover()
    page.mouse.down()
    for end in [1, 0] * 5:
        page.mouse.move(track["x"] + end * track["width"], track["y"], steps=12)
    page.wait_for_timeout(1000)
    page.mouse.up()
    return page.evaluate("laps.at(-1)")


def time_yardstick(page, name, picture):
    cell = driver.cell_showing(page, name)
    cell.locator(picture).wait_for()
    page.wait_for_timeout(SETTLE_MS)
    return latency(page, cell, 4, 9, picture)


def open_with(page, address, folder, lesson, source):
    """Run a lesson with a yardstick at its foot, since a long page is slower to redraw."""
    notebook = nbformat.read(folder / lesson.name, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(source))
    name = f"timed-{uuid.uuid4().hex}.ipynb"
    nbformat.write(notebook, folder / name)
    driver.open_lesson(page, address, name)
    start = perf_counter()
    assert driver.run_all(page) == []
    return perf_counter() - start


def run(lessons=LESSONS):
    with (
        tempfile.TemporaryDirectory() as home,
        driver.started_course(Path(home)) as address,
        driver.chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1280, "height": 1000})
        folder, ratios = Path(home) / "my-lessons", []
        open_with(page, address, folder, LESSONS[1], PEER)
        peer = time_yardstick(page, "interactive", "img")
        driver.shut_down_kernel(page)
        print(f"`interact` with pyplot, key press to picture: {duration(peer)}.\n")
        titles = "Key to picture", "Against the slider", "In the kernel", "Lag after a fast drag"
        print_header("Lesson", "Run All", "Stock slider", "Explorer", *titles)
        for lesson in filter(explorers, lessons):
            run_all = open_with(page, address, folder, lesson, FLOOR)
            page.evaluate(ASK_KERNEL, KERNEL_CLOCK)
            floor = time_yardstick(page, "VBox", "b")
            first_cells = [lesson.name[:2], duration(run_all), duration(floor)]
            for nth, explorer in enumerate(explorers(lesson)):
                cell = driver.cell_showing(page, "Explorer", nth)
                page.wait_for_timeout(SETTLE_MS)
                page.evaluate(ASK_KERNEL, "")
                control = next(iter(explorer.controls.values()))
                seconds = latency(page, cell, control.start, len(control.values), ".pl-readout")
                kernel = np.percentile(page.evaluate(ASK_KERNEL, ""), 90)
                lag = lag_after_dragging(page, cell) if cell.locator(".noUi-handle").count() else 0
                ratios.append(seconds / floor)
                times = duration(seconds), f"{ratios[-1]:.2f}x", duration(kernel)
                print_row([*first_cells, explorer.title, *times, duration(lag) if lag else ""])
                first_cells = ["", "", ""]
            driver.shut_down_kernel(page)
        print(f"\nAgainst the slider: median {np.median(ratios):.2f}x, worst {max(ratios):.2f}x.")
