"""Papers, keys and the formula sheet, as pages that print with no script and no network."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from string import ascii_lowercase
from typing import Any, NamedTuple
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from polylearn.practice import Question
from polylearn.practice.problems import Problem
from polylearn.web import asset


class Item(NamedTuple):
    """One problem of one version, with its options in the order in which they are printed."""

    problem: Problem
    question: Question
    options: list[tuple[str, str]]


Paper = list[Item]


class Heading(NamedTuple):
    title: str
    version: str
    multiple_choice: bool


def _mathml(tex: str, options: Mapping[str, Any]) -> str:
    try:
        math = convert_to_element(tex, display="block" if options["display_mode"] else "inline")
    except Exception:  # The converter's errors have no common class, and no message.
        raise ValueError(f"This formula is not valid LaTeX: ${tex}$") from None
    # Its symbols are character references already. Its own `convert` would unescape "<" too.
    return tostring(math, encoding="unicode").replace("&amp;#x", "&#x")


def _unbroken(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    """Text in which no line ends in the middle of a sum."""
    return re.sub(" ([=+−×/±]) ", r"&nbsp;\1&nbsp;", escape(tokens[index].content))


# With neither spaces inside the signs nor digits outside, "$5 and $10" stays text.
_markdown = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .use(dollarmath_plugin, allow_space=False, allow_digits=False, renderer=_mathml)
)


_markdown.add_render_rule("text", _unbroken)


def paper(heading: Heading, items: Paper) -> str:
    if heading.multiple_choice:
        advice = "Circle one letter for each problem."
    else:
        advice = "Show your working, or give your reasons."
    parts = [
        '<p class="blanks"><span>Name</span><span>Student number</span></p>',
        f"<p>There are {len(items)} problems, of equal weight. {advice}</p>",
    ]
    for number, item in enumerate(items, 1):
        if heading.multiple_choice:
            options = (f"<li>{_markdown.renderInline(text)}</li>" for text, _ in item.options)
            short = max(len(text) for text, _ in item.options) < 12
            below = f'<ol class="{"options short" if short else "options"}">{"".join(options)}</ol>'
        else:
            below = '<div class="room"></div><p class="blanks answer"><span>Answer</span></p>'
        parts.append(_section(number, item.question, below))
    return _version(heading, f"Version {heading.version}", parts)


def key(heading: Heading, items: Paper) -> str:
    def letter(item: Item, option: tuple[str, str]) -> str:
        return (
            f"({ascii_lowercase[item.options.index(option)]}) " if heading.multiple_choice else ""
        )

    parts = []
    if heading.multiple_choice:
        letters = (
            f"<span>{n} {letter(it, it.question.right)}</span>" for n, it in enumerate(items, 1)
        )
        parts.append(f'<p class="letters">{" ".join(letters)}</p>')
    for number, item in enumerate(items, 1):
        problem, question, options = item
        answer, working = question.right
        mistakes = "".join(
            f"<dt>{letter(item, option)}{_markdown.renderInline(option[0])}</dt>"
            f"<dd>{_markdown.renderInline(option[1])}</dd>"
            for option in options
            if option != question.right
        )
        source = f"Lesson {problem.lesson}, “{problem.section}”" if problem.notebook else "Your own"
        below = (
            f'<div class="working"><p><b>Answer: {letter(item, question.right)}'
            f"{_markdown.renderInline(answer)}</b></p>{_markdown.render(working)}</div>"
            f"<dl>{mistakes}</dl>"
            f'<p class="source">{escape(source)}: <code>{escape(problem.name)}</code></p>'
        )
        parts.append(_section(number, question, below))
    return _version(heading, f"Key to version {heading.version}", parts, "key")


def formula_sheet(markdown: str) -> str:
    return _page("Formulas and notation", _markdown.render(markdown), "formulas")


def _section(number: int, question: Question, below: str) -> str:
    prompt = _markdown.render(question.prompt)
    return f"<section><h2>{number}.</h2><div>{prompt}{question.picture}{below}</div></section>"


def _version(heading: Heading, label: str, parts: list[str], kind: str = "paper") -> str:
    # A sheet that comes loose still says which version it belongs to.
    footer = f'"{label}, page " counter(page) " of " counter(pages)'
    body = (
        f"<style>@page {{ @bottom-center {{ content: {footer}; font-size: 9pt; }} }}</style>"
        f"<header><h1>{escape(heading.title)}</h1><b>{label}</b></header>{''.join(parts)}"
    )
    return _page(f"{heading.title}: {label}", body, kind)


def _page(title: str, body: str, kind: str) -> str:
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(title)}</title>'
        f'{asset("paper.css")}<body class="{kind}">{body}</body></html>\n'
    )
