"""Quizzes. Every option has its explanation, and no script or kernel is needed to show it."""

import uuid
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from polylearn.practice._engine.markup import paragraphs, phrase, styled
from polylearn.web import asset, in_book

Option = tuple[str, str]


@dataclass(frozen=True)
class Question:
    """A prompt, its right option and its wrong ones. An option is (answer, explanation).

    The prompt's first paragraph is set in bold. ``picture`` is SVG markup to show below it.
    """

    prompt: str
    right: Option
    wrong: Sequence[Option]
    picture: str = ""

    def options(self) -> list[Option]:
        """All options, in an order that is fixed but gives nothing away."""
        return sorted(
            [self.right, *self.wrong],
            key=lambda option: zlib.crc32(f"{option[0]}{self.prompt}".encode()),
        )


class Quiz:
    """Questions to answer by clicking. Leave a quiz as the last line of a cell to show it."""

    def __init__(self, *questions: Question) -> None:
        self.questions = questions

    def __repr__(self) -> str:
        return f"Quiz: {len(self.questions)} questions (run this cell to take it)"

    def _repr_html_(self) -> str:
        questions = "".join(_html(n, question) for n, question in enumerate(self.questions, 1))
        return styled(questions if in_book() else questions + asset("lab.js"))


def _html(number: int, question: Question) -> str:
    name = f"pl-{uuid.uuid4().hex}"
    options = []
    for option in question.options():
        answer, why = option
        kind, word = (
            ("right", "✓ Right.") if option == question.right else ("wrong", "✗ Not quite.")
        )
        options.append(
            # Folds need no style sheet, which JupyterLab strips from a notebook it does not trust.
            # Those that share a name close each other.
            f'<details class="pl-option" name="{name}"><summary>{phrase(answer)}</summary>'
            f'<div class="pl-why pl-{kind}">{paragraphs(f"**{word}** {why}")}</div></details>'
        )
    lead, _, rest = question.prompt.partition("\n\n")
    prompt = f"<b>{number}. {phrase(lead)}</b>{paragraphs(rest)}{question.picture}"
    return (
        f'<div class="pl-question" role="group" aria-labelledby="{name}" style="margin:.7em 0">'
        f'<div class="pl-prompt" id="{name}">{prompt}</div>'
        f"{''.join(options)}</div>"
    )
