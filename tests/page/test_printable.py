import re

import pytest

from polylearn.page.printable import printable

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("lead", "sheets"), [("### Why", 1), ("## Your report\n\n### Why", 2)])
def test_a_report_is_printed_on_a_sheet_of_its_own(tab, lead, sheets):
    plan = {"section": "The plan", "lead": "", "words": "Seal a fifth."}
    tab.page.set_content(
        printable("Mine", [plan, {"section": "Why", "lead": lead, "words": "So."}])
    )
    assert len(re.findall(rb"/Type /Page\b", tab.page.pdf())) == sheets
