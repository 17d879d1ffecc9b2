import pytest

from tests.copies import FIRST_RELEASE, unpack_release


@pytest.fixture(scope="session")
def browser():
    from tests.browser.driver import CHROMIUM, chromium

    if CHROMIUM is None:
        pytest.skip("Chromium is not on PATH; install it to run the browser tests")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def released_lessons(tmp_path_factory):
    """The folder of lessons that the first release gave to students."""
    return unpack_release(FIRST_RELEASE, tmp_path_factory.mktemp("first"), "lessons") / "lessons"
