"""Explorers and lessons in real JupyterLab, beside ``interact`` with pyplot."""

import tempfile
from functools import partial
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


def time_yardstick(page, address, folder, name, source, picture):
    """Time a cell of code at the foot of lesson 01, since a long page is slower to redraw."""
    notebook = nbformat.read(LESSONS[1], as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(source))
    nbformat.write(notebook, folder / f"{name}.ipynb")
    driver.open_lesson(page, address, f"{name}.ipynb")
    assert driver.run_all(page) == []
    cell = driver.cell_showing(page, name)
    cell.locator(picture).wait_for()
    page.wait_for_timeout(SETTLE_MS)
    seconds = latency(page, cell, 4, 9, picture)
    driver.shut_down_kernel(page)
    return seconds


def run():
    with (
        tempfile.TemporaryDirectory() as home,
        driver.started_course(Path(home)) as address,
        driver.chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1280, "height": 1000})
        yardstick = partial(time_yardstick, page, address, Path(home) / "my-lessons")
        peer, floor = yardstick("interactive", PEER, "img"), yardstick("VBox", FLOOR, "b")
        print(f"`interact` with pyplot, key press to picture: {duration(peer)}.")
        print(f"A stock slider that only changes one number: {duration(floor)}.\n")
        titles = "Key to picture", "In the kernel", "Against `interact`", "Lag after a fast drag"
        print_header("Lesson", "Run All", "Explorer", *titles)
        for lesson in LESSONS:
            driver.open_lesson(page, address, lesson.name)
            start = perf_counter()
            assert driver.run_all(page) == []
            first_cells = [lesson.name[:2], duration(perf_counter() - start)]
            page.evaluate(ASK_KERNEL, KERNEL_CLOCK)
            for nth, explorer in enumerate(explorers(lesson)):
                cell = driver.cell_showing(page, "Explorer", nth)
                page.wait_for_timeout(SETTLE_MS)
                page.evaluate(ASK_KERNEL, "")
                control = next(iter(explorer.controls.values()))
                seconds = latency(page, cell, control.start, len(control.values), ".pl-readout")
                kernel = np.percentile(page.evaluate(ASK_KERNEL, ""), 90)
                lag = lag_after_dragging(page, cell) if cell.locator(".noUi-handle").count() else 0
                times = duration(seconds), duration(kernel), f"{peer / seconds:.1f}x"
                print_row([*first_cells, explorer.title, *times, duration(lag) if lag else ""])
                first_cells = ["", ""]
            driver.shut_down_kernel(page)
