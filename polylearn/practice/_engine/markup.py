"""Markdown to HTML, for hints, explanations and quizzes."""

from functools import cache
from typing import TYPE_CHECKING

from polylearn.web import ROOT_CLASSES, asset

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


@cache
def _markdown() -> "MarkdownIt":
    # Loaded on first display, so that checking an answer needs NumPy alone.
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable("table")


def paragraphs(text: str) -> str:
    """Markdown as HTML blocks. Any HTML in it stays text."""
    return str(_markdown().render(text))


def phrase(text: str) -> str:
    """Markdown as HTML that fits within a line."""
    return str(_markdown().renderInline(text))


def styled(html: str) -> str:
    """Markup with the style sheet that it needs."""
    return f'<div class="{ROOT_CLASSES}">{asset("practice.css")}{html}</div>'
