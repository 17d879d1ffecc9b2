"""Lost connections, full storage, wrong files, a second tab and a new edition."""

import json
import os
import shutil
from pathlib import Path

import nbformat
import pytest

from tests.book.site import served
from tests.page.small_book import ANSWER, CELLS, publish
from tests.page.tabs import ChromiumTab, eventually
from tests.page.test_reading import EXERCISE, LOAD, NOTEBOOK, PICTURE, PRINTS, RIGHT, SAVE

pytestmark = pytest.mark.slow

# As the first edition to save work wrote it. Every later one must read this.
VERSION_1 = {
    "format": "polylearn-work",
    "version": 1,
    "answers": {
        "leçon#exercise": {"code": "mine = 1", "done": True},
        "leçon#question-a90c88eb02": {"choice": "three", "done": True},
        "dropped#cell": {"code": "kept = True", "done": False},
    },
}


def load(tab, content):
    text = content if isinstance(content, str) else json.dumps(content)
    tab.of(".pl-work p", "e.replaceChildren()")
    file = {"name": "work.json", "mimeType": "application/json", "buffer": text.encode()}
    tab.upload(LOAD, file)
    return tab.wait_for(".pl-work p")


def test_python_comes_from_the_books_folder_on_the_first_run_and_can_be_tried_again(tab, lesson):
    asked = []
    tab.page.context.on("request", lambda request: asked.append(request.url))
    tab.open(lesson)
    tab.write(PRINTS, "6 * 7")
    assert "Press Run to see yours" in tab.text(PRINTS)
    assert not [url for url in asked if "runtime" in url]
    tab.page.context.route("**/*.whl", lambda route: route.fulfill(status=403))  # as some hosts do
    for pattern, answer, cause in [
        ("**/worker*", lambda route: route.abort(), "could not start"),
        ("**/*.wasm", lambda route: route.fulfill(status=404), "pyodide.asm.wasm gave error 404"),
        ("**/numpy*", lambda route: route.abort(), "did not arrive"),
        ("**/*stdlib.zip", lambda route: route.fulfill(body="Sign in"), "arrived damaged"),
    ]:
        tab.page.context.route(pattern, answer)
        tab.run(PRINTS)
        assert cause in tab.text(f"{PRINTS} .pl-status")
        tab.page.context.unroute(pattern)
    tab.click(f"{PRINTS} .pl-run")
    tab.page.get_by_role("progressbar", name="Loading Python").wait_for()
    assert tab.finish(PRINTS).strip() == "42"
    assert all(url.startswith(lesson.rpartition("/")[0]) for url in asked)

    tab.run(PRINTS, "import os\nos.abort()")
    assert "crashed" in tab.text(f"{PRINTS} .pl-status")
    tab.run(PRINTS, "with open('out.txt', 'w') as file: file.write('é')")
    assert tab.download(f"{PRINTS} a[download='out.txt']").read_bytes() == "é".encode()


def test_a_damaged_download_is_reported_once_however_late_the_worker_ends(tab, lesson):
    tab.page.add_init_script("Worker.prototype.terminate = () => {}")
    tab.page.context.route("**/*stdlib.zip", lambda route: route.fulfill(body="Sign in"))
    tab.open(lesson)
    tab.run(PRINTS, "6 * 7")
    assert "arrived damaged" in tab.text(f"{PRINTS} .pl-status")
    tab.page.wait_for_timeout(2000)  # for an uncaught error, which the fixture would report


def test_stopping_says_when_the_loop_was_in_a_cell_above(tab, lesson):
    tab.open(lesson)
    tab.write(PICTURE, "table = 1\nwhile True: pass")
    tab.click(f"{PRINTS} .pl-run")
    tab.wait_for(f"{PRINTS} .pl-status", "cells above")
    tab.click(f"{PRINTS} .pl-status button")
    assert tab.wait_for(f"{PRINTS} .pl-output a[href='{PICTURE}']") == "a cell above"


def test_two_tabs_keep_each_others_work(tab, lesson):
    other = ChromiumTab(tab.page.context.new_page())
    tab.open(lesson)
    other.open(lesson)
    tab.write(EXERCISE, "first = 1")
    other.write(PRINTS, "second = 2")
    for each in (tab, other):
        eventually(lambda e=each: (e.code(EXERCISE), e.code(PRINTS)) == ("first = 1", "second = 2"))


@pytest.mark.parametrize(
    "trouble",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw Error('blocked') }})",
        """for (let n = 2 ** 23, i = 0; n >= 1; )
            try { localStorage[i++] = 'x'.repeat(n) } catch { n /= 2 }""",
    ],
    ids=["blocked", "full"],
)
def test_work_that_cannot_be_stored_says_so_and_can_still_be_saved(tab, lesson, trouble):
    tab.open(lesson)
    tab.call(f"() => {{ {trouble} }}")
    tab.write(EXERCISE, "mine = 1")
    tab.click(RIGHT)
    assert "Not saved" in tab.text(EXERCISE) and "Not saved" in tab.text(".pl-question")
    assert len(json.loads(tab.download(SAVE).read_bytes())["answers"]) == 2


def test_a_saved_file_loads_whole_and_never_replaces_work_unasked(tab, lesson):
    tab.open(lesson)
    for content, cause in [
        ("x,y\n1,2", "not a file made by"),
        (json.dumps(VERSION_1)[:-9], "damaged"),
        (VERSION_1 | {"version": 2}, "newer edition"),
        (VERSION_1 | {"answers": VERSION_1["answers"] | {"a#b": {"code": 1}}}, "damaged"),
    ]:
        assert cause in load(tab, content)
        assert tab.code(EXERCISE) == CELLS["exercise"]
    tab.write(EXERCISE, "newer = 2")
    assert "Loaded 2 answers. Kept 1 answer" in load(tab, VERSION_1)
    assert tab.code(EXERCISE) == "newer = 2" and tab.of(RIGHT, "e.parentElement.open")
    tab.click(".pl-work p button")
    tab.wait_for(".pl-work", "2 of 3 done")
    assert tab.code(EXERCISE) == "mine = 1"
    assert json.loads(tab.download(SAVE).read_bytes()) == VERSION_1


def test_the_first_editions_work_opens_whole_though_questions_and_cells_have_changed(tab, tmp_path):
    """That file has four right answers and a wrong one, and code in a cell that has since gone."""
    saved = json.loads(Path(__file__).with_name("work_version_1.json").read_bytes())
    quiz = {"quiz": "from polylearn.practice import uncertainty\nuncertainty.quiz"}
    publish(tmp_path, quiz, page="lessons/13-how-sure")
    store = """answers => Object.entries(answers).forEach(([key, answer]) =>
        localStorage[`polylearn-work:1:/_build/html/:${key}`] = JSON.stringify(answer))"""
    with served(tmp_path) as address:
        for give in [lambda: load(tab, saved), lambda: tab.call(store, saved["answers"])]:
            tab.open(f"{address}lessons/13-how-sure.html")
            tab.call("() => localStorage.clear()")
            give()
            tab.open(f"{address}lessons/13-how-sure.html")
            assert tab.text(".pl-done").startswith("4 of")
            assert tab.page.locator(".pl-option[open] .pl-right").count() == 4
            assert tab.page.locator(".pl-option[open] .pl-wrong").count() == 1
            assert tab.of(".pl-work pre", "e.textContent") == "precious = 1"
            assert json.loads(tab.download(SAVE).read_bytes()) == saved
        notebook = nbformat.read(tab.download(NOTEBOOK), 4)
    nbformat.validate(notebook)
    assert notebook.cells[-1].source == "precious = 1"


def test_the_book_holds_the_licences_of_its_python(folder):
    notices = (folder / "_build/html/_static/python/licences.txt").read_text(encoding="utf-8")
    for words in "Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "@codemirror/view":
        assert words in notices


def test_work_follows_moved_cells_into_a_new_edition_and_stays_out_of_other_books(
    tab, folder, tmp_path
):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    shutil.copytree(folder / "_build/html", tmp_path / "other")
    with served(tmp_path) as address:
        tab.open(f"{address}leçon.html")
        tab.write(EXERCISE, ANSWER.format("x / 2"))
        tab.click(RIGHT)
        tab.open(f"{address}../../other/leçon.html")
        assert tab.code(EXERCISE) == CELLS["exercise"]

        moved = {"imports": CELLS["imports"], "new": "mine.Quiz(mine.even, mine.odd)"}
        publish(tmp_path, moved | {"exercise": CELLS["exercise"]}, solutions=False)
        tab.open(f"{address}leçon.html?again")
        assert tab.text(".pl-option[open] summary") == "three"
        assert "✓ Correct." in tab.run(EXERCISE)
        assert "solution" not in tab.of(EXERCISE, "e.textContent").lower()
    assert len(list(tmp_path.glob("_build/html/_static/python/files-*"))) == 1


def test_from_disk_the_book_is_as_it_was_built(tab, folder):
    tab.open((folder / "_build/html/leçon.html").as_uri())
    assert "polylearn start" in tab.text(EXERCISE) and not tab.text(".pl-bar, .pl-work")


def test_with_no_npm_the_build_succeeds_and_says_what_is_missing(tmp_path):
    printed = publish(tmp_path, env=os.environ | {"PATH": str(tmp_path)})
    assert len([line for line in printed.splitlines() if "Install Node.js" in line]) == 1
    page = (tmp_path / "_build/html/leçon.html").read_text(encoding="utf-8")
    assert "polylearn start" in page and "python/page.js" not in page
    assert not (tmp_path / "_build/html/_static/python").exists()
