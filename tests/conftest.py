import os

import pytest

from tests.browser.driver import CHROMIUM, chromium


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Chromium is not on PATH; install it to run the browser tests")
    with chromium() as launched:
        yield launched
