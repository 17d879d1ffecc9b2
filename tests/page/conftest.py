import pytest

from tests.book.site import served
from tests.page import small_book
from tests.page.tabs import ChromiumTab, chromium_tabs, firefox_tabs, tabs_of, webkit_tabs
from tests.page.tabs import tabs as tabs

# WebKit is slow to start Python, so only the broadest tests use it.
all_tabs = tabs_of(chromium_tabs, firefox_tabs, webkit_tabs)


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small book")
    printed = small_book.publish(folder)
    assert "will not run Python" not in printed, printed
    return folder


@pytest.fixture(scope="session")
def lesson(folder):
    """The address of the small book's lesson."""
    with served(folder) as address:
        yield f"{address}le%C3%A7on.html"


@pytest.fixture
def tab(browser):
    with browser.new_context(reduced_motion="reduce") as context:
        errors = []
        context.on("weberror", lambda error: errors.append(error.error))
        yield ChromiumTab(context.new_page())
    assert errors == []
