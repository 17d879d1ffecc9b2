"""What a check tells the student."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Literal

from polylearn.practice._engine.markup import paragraphs, styled
from polylearn.web import in_book, solutions_shown

State = Literal["waiting", "passed", "failed"]

HEADINGS = {"waiting": "Your turn.", "passed": "✓ Correct.", "failed": "✗ Not yet."}
HOW_TO_RUN = (
    "This page cannot run Python. Download the notebook with the button at the top, or open the "
    "course with `polylearn start`; then replace the `...` and run the cell to have it checked."
)


@dataclass(frozen=True, repr=False)
class Verdict:
    """The outcome of a check. It is true only if the answer passed.

    ``message`` is Markdown. ``call`` is code that repeats the failure, and ``evidence`` is plain
    text that says what came of it.
    """

    state: State
    message: str
    evidence: str
    hints: Sequence[str]
    solution: str
    call: str = ""

    def __bool__(self) -> bool:
        return self.state == "passed"

    def __repr__(self) -> str:
        return f"{HEADINGS[self.state]} {self.message}\n{self.call}\n{self.evidence}".rstrip()

    def _repr_html_(self) -> str:
        state = "waiting" if in_book() else self.state
        html = paragraphs(f"**{HEADINGS[state]}** {HOW_TO_RUN if in_book() else self.message}")
        if self.evidence and not in_book():
            html += f'<pre class="pl-call" tabindex="0">{escape(self.call)}</pre>'
            # A block for each line, so that a long one wraps under its own label.
            lines = "".join(f"<span>{escape(line)}\n</span>" for line in self.evidence.splitlines())
            html += f'<pre class="pl-evidence" tabindex="0">{lines}</pre>'
        if state != "passed":
            for number, hint in enumerate(self.hints, 1):
                html += _folded(f"Hint {number} of {len(self.hints)}", paragraphs(hint))
        if self.solution and solutions_shown():
            title = "Compare with our solution" if state == "passed" else "Solution"
            html += _folded(title, f'<pre tabindex="0">{escape(self.solution)}</pre>')
        return styled(f'<div class="pl-check pl-{state}">{html}</div>')


def _folded(title: str, html: str) -> str:
    return f"<details><summary>{title}</summary>{html}</details>"


class Withheld:
    """In a book without solutions, stands in for an exercise that its notebook defined."""

    def check(self, attempt: object) -> Verdict:
        message = "This book leaves out the solution, so it cannot check this exercise."
        return Verdict(
            "waiting", f"{message} Use your instructor's copy of the lesson.", "", [], ""
        )
