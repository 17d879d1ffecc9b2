"""Driving Chromium, and JupyterLab within it, as a student would."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
POLYLEARN = shutil.which("polylearn", path=Path(sys.executable).parent)
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
SERVER_OPTIONS = [
    "--LabApp.expose_app_in_browser=True",
    "--JupyterNotebookApp.expose_app_in_browser=True",
    # Neither the news feed nor the update check should leave this machine.
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    *(["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]
expect.set_options(timeout=20_000)


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@contextlib.contextmanager
def server(command, home, ready, **variables):
    """Run a server in `home`, and yield what `ready` finds in its log, once it finds anything."""
    log = home / "server.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, cwd=home, env=os.environ | variables, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 90
        while not (found := ready(text := log.read_text("utf-8", errors="replace"))):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(text)
            time.sleep(0.1)
        yield found
    finally:
        process.terminate()
        process.wait()


def started_course(home, *arguments, command=POLYLEARN):
    """Run `polylearn start` in `home`, and yield the address that it prints, token and all."""
    private = {
        f"JUPYTER_{name}_DIR": str(home / f".{name}") for name in ("CONFIG", "RUNTIME", "DATA")
    }
    command = [command, "start", *arguments, "--no-browser", "--port", "0", *SERVER_OPTIONS]
    return server(command, home, _listening_address, **private)


def _listening_address(log):
    """Jupyter prints its address a moment before it listens there."""
    if found := re.search(r"http://127\.0\.0\.1:([1-9]\d*)\S+token=\w+", log):
        with contextlib.suppress(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", int(found[1]))).close()
            return found[0]
    return None


def open_lesson(page, address, name):
    """Open a lesson alone in the window, and wait for its kernel."""
    page.goto(re.sub(r"/lab\S*\?", f"/lab/tree/{name}?reset&", address))
    wait_for_kernel(page, name)


def wait_for_kernel(page, name):
    page.wait_for_function(
        """name => {
            const notebook = window.jupyterapp?.shell.currentWidget;
            return notebook?.context?.path === name
                && notebook.sessionContext.session?.kernel?.status === "idle";
        }""",
        arg=name,
        timeout=90_000,
    )


def run_all(page):
    """Run every cell, and return the outputs that are errors or warnings."""
    return page.evaluate(
        """async () => {
            await jupyterapp.commands.execute("notebook:run-all-cells");
            return jupyterapp.shell.currentWidget.model.toJSON().cells
                .flatMap(cell => cell.outputs ?? [])
                .filter(output => output.output_type === "error" || output.name === "stderr");
        }"""
    )


def save(page):
    page.evaluate("jupyterapp.shell.currentWidget.context.save()")


def cell_showing(page, text, nth=0):
    """Scroll to a cell whose output's plain text starts with `text`."""

    def shows(cell):
        plain = (output.get("data", {}).get("text/plain", "") for output in cell.get("outputs", []))
        return any("".join(each).startswith(text) for each in plain)

    return _scroll_to(page, shows, nth)


def cell_with(page, text):
    """Scroll to the first cell whose source holds `text`."""
    return _scroll_to(page, lambda cell: text in "".join(cell["source"]), 0)


def _scroll_to(page, wanted, nth):
    """JupyterLab hides the cells that are out of view."""
    cells = page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
    index = [i for i, cell in enumerate(cells) if wanted(cell)][nth]
    page.evaluate(
        """async index => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = index;
            await notebook.scrollToItem(index, "center");
        }""",
        index,
    )
    return page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]:visible')


def step(control, index, neighbour):
    """Move a slider or a row of buttons from one value to the next one up or down."""
    control.locator(".noUi-handle, .widget-toggle-button").first.wait_for()
    if control.locator(".noUi-handle").count():
        key = "ArrowRight" if neighbour > index else "ArrowLeft"
        control.locator(".noUi-handle").press(key, delay=80)  # held as long as a finger would
    else:
        control.locator(".widget-toggle-button").nth(neighbour).click()


def shut_down_kernel(page):
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
