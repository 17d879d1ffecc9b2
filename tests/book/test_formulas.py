import pytest

from tests.page.tabs import PHONE

pytestmark = pytest.mark.slow


def test_a_phone_shows_every_formula_whole(visit):
    formulas = visit("lessons/formulas", viewport=PHONE).locator("td mjx-math")
    ends = formulas.evaluate_all("all => all.map(each => each.getBoundingClientRect().right)")
    assert len(ends) > 20 and max(ends) <= PHONE["width"]
