import pytest

from tests.course.lessons import LESSONS


@pytest.fixture(params=LESSONS, ids=lambda path: path.stem)
def lesson(request):
    return request.param
