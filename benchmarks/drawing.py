"""Pictures in the book's page: how long one takes, and what drawing adds to the download."""

import tempfile
import zlib
from pathlib import Path
from statistics import median

from benchmarks.measure import duration, print_header, print_row
from tests.book import site
from tests.browser import driver
from tests.course.lessons import ROOT
from tests.page import small_book

POINTS, REPEATS = [1000, 100_000], 5
FIRST_CELL = "import matplotlib.pyplot as plt\nimport numpy as np\nimport polylearn.explore"
DATA = "x, y = np.random.default_rng(0).normal(size=(2, {}))"
CALLS = ["plt.scatter(x, y, alpha=0.3)", "plt.plot(np.sort(x), y)", "plt.plot(x, y)"]

# From the press of Run until the picture has been decoded and painted.
STOPWATCH = """async cell => {
    const frame = () => new Promise(requestAnimationFrame), start = performance.now();
    cell.querySelector(".pl-run").click();
    do await frame(); while (!cell.querySelector(".pl-status button").hidden);
    const picture = cell.querySelector(".pl-output img");
    await picture.decode();
    // A canvas has to paint it at once, where the page might put that off.
    const pen = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
    pen.drawImage(picture, 0, 0, picture.width, picture.height);
    pen.getImageData(0, 0, 1, 1);
    return (performance.now() - start) / 1000;
}"""


def time_pictures(page):
    cell = page.locator("#cell-drawing")
    cell.evaluate(STOPWATCH)  # This loads Python.
    for count in POINTS:
        for call in CALLS:
            cell.get_by_role("textbox").fill(f"{DATA.format(count)}\n{call}\nplt.show()")
            seconds = [cell.evaluate(STOPWATCH) for _ in range(REPEATS)]
            name = f"`{call}`, {count:,} points"
            print_row([name, duration(median(seconds)), duration(max(seconds))])


def run():
    print_header("Measure", "Median", "Worst")
    files = (ROOT / "polylearn" / "page" / "drawing").glob("*.py")
    size = sum(len(zlib.compress(file.read_bytes())) for file in files) / 1e3
    print_row(["The page's pyplot, compressed", f"{size:.0f} KB", ""])
    with tempfile.TemporaryDirectory() as folder:
        cells = {"imports": FIRST_CELL, "drawing": "plt.plot([1, 2])\nplt.show()"}
        small_book.publish(Path(folder), cells)
        with site.served(folder) as address, driver.chromium() as browser:
            page = browser.new_page()
            page.goto(f"{address}le%C3%A7on.html")
            time_pictures(page)
