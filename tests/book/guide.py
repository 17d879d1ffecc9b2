"""The worked examples in the instructors' guide."""

import re

from tests.course.lessons import ROOT

TEXT = (ROOT / "docs" / "adapting.md").read_text(encoding="utf-8")
CELLS = re.findall(r"```python\n(.*?)```", TEXT, re.S)
[TABLE] = re.findall(r"```text\n(speed.*?)```", TEXT, re.S)
