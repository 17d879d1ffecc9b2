"""One study, from a file to its report, by each way in: small, and ten times as large."""

import tempfile
from pathlib import Path
from time import perf_counter

import psutil

from benchmarks.measure import duration, in_a_process, peak_megabytes, print_header, print_row
from benchmarks.study import load
from tests.book import site
from tests.browser import driver
from tests.browser.test_upload import upload
from tests.course.lessons import ROOT

LESSON, PATIENCE = "10-capstone", 120_000
LIBRARY = (
    "import polylearn as pl; pl.ModelReport(pl.Study({0!r}, target='price')).save({0!r} + '.html')"
)
COMMAND = "from polylearn.course.cli import main; main(['study', {0!r}, '--target', 'price'])"


def largest_peak(kind):
    """The peak memory of the largest process started from here that has this in its command."""
    started = psutil.Process().children(recursive=True)
    pids = [each.pid for each in started if kind in " ".join(each.cmdline())]
    return max(peak_megabytes(Path(f"/proc/{pid}/status").read_text("utf-8")) for pid in pids)


def by_form(form, pick):
    """From picking the file to seeing the report. Both forms have the same words."""
    start = perf_counter()
    pick()
    form.get_by_text("Read diamonds").wait_for()
    form.get_by_label("Target").select_option(label="price")
    form.get_by_role("button", name="Choose a model").click()
    form.get_by_role("button", name="Test and report").click()
    form.locator(".pl-report").first.wait_for()
    return perf_counter() - start


def in_jupyterlab(browser, file):
    with driver.started_course(file.parent) as address, browser.new_page() as page:
        page.set_default_timeout(PATIENCE)
        driver.open_lesson(page, address, f"{LESSON}.ipynb")
        driver.run_all(page)
        cell = driver.cell_showing(page, "Upload")
        cost = by_form(cell, lambda: upload(page, cell, file)), largest_peak("ipykernel")
        driver.save(page)
        driver.shut_down_kernel(page)
    return cost


def in_the_page(browser, address, file):
    with browser.new_page() as page:  # which gets a renderer of its own, with Python inside
        page.set_default_timeout(PATIENCE)
        page.goto(f"{address}lessons/{LESSON}.html")
        form = page.locator(".pl-form")
        seconds = by_form(form, lambda: form.get_by_label("Pick a file").set_input_files(file))
        return seconds, largest_peak("--type=renderer")


def time_ways(browser, book):
    diamonds = load("ggplot2", "diamonds", "price")
    print_header("Rows of diamonds", "Library", "Command", "Form in JupyterLab", "Form in the page")
    for share in (0.1, 1):
        with tempfile.TemporaryDirectory() as home:
            file, rows = Path(home, "diamonds.csv"), diamonds.sample(frac=share, random_state=0)
            rows.to_csv(file, index=False)
            costs = [in_a_process(code.format(str(file))) for code in (LIBRARY, COMMAND)]
            costs += [in_jupyterlab(browser, file), in_the_page(browser, book, file)]
            print_row([f"{len(rows):,}", *(f"{duration(s)}, {mb:.0f} MB" for s, mb in costs)])


def run():
    with tempfile.TemporaryDirectory() as output:
        site.build(ROOT, output, check=True)
        with site.served(output) as address, driver.chromium() as browser:
            time_ways(browser, address)
