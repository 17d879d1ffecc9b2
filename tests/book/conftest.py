import contextlib

import pytest

from tests.book import site
from tests.course.lessons import ROOT


@pytest.fixture(scope="session")
def output(tmp_path_factory):
    """The one build of the whole book."""
    folder = tmp_path_factory.mktemp("book")
    run = site.build(ROOT, folder)
    assert run.returncode == 0 and "WARNING" not in run.stdout, run.stdout
    return folder


@pytest.fixture(scope="session")
def html(output):
    return output / "_build" / "html"


@pytest.fixture(scope="session")
def address(output):
    with site.served(output) as address:
        yield address


@pytest.fixture(params=site.BOOK_LESSONS, ids=lambda path: path.stem)
def lesson(request):
    return request.param


@pytest.fixture
def visit(browser, address):
    """Open a page. A script error, a missing file or a request to another host fails the test."""
    faults = []

    def refuse(route):
        faults.append(f"asked for {route.request.url}")
        route.abort()

    def visit(name, base=address, **options):
        context = contexts.enter_context(browser.new_context(reduced_motion="reduce", **options))
        context.route(lambda url: not url.startswith(base), refuse)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda note: note.type == "error" and faults.append(note.text))
        page.goto(f"{base}{name}.html")
        if options.get("java_script_enabled", True):
            page.evaluate("async () => { await window.MathJax?.startup?.promise; }")
        return page

    with contextlib.ExitStack() as contexts:
        yield visit
    assert faults == []
