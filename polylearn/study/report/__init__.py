"""A study's report as text, as part of a page, or as a file of its own. It draws nothing."""

import os
from html import escape
from pathlib import Path
from textwrap import fill
from typing import Any

from polylearn._support.files import write_whole
from polylearn.study.report import doubts, equations, findings, patterns, result
from polylearn.study.study import Study, method_of
from polylearn.web import ROOT_CLASSES, asset

LONGEST_OPEN_TABLE = 15
RESULT, CHECK, MATTERS, RESIDUALS = "The result", "To check", "What matters", "The residuals"
TRUST = (
    "Trust the model only for rows like these. Outside any range it is extrapolating, near the "
    "ends it has little to go on, and a new combination of familiar values can fool it."
)


class Headline(str):
    """A paragraph that no reader should pass over."""


class Report:
    """Test a study's model and write it up. It shows as a page, and prints as plain text.

    Each of the ``sections`` is a list of paragraphs, tables and anything with ``_repr_html_``.
    """

    def __init__(self, study: Study) -> None:
        method = method_of(study)
        data, test = method.data, method.test
        where = f" in {data.name}" if data.name else ""
        self.title = f"Model report: {data.with_unit(data.target)}{where}"
        found = patterns.input_patterns(data.inputs, test)
        self._suspect = max(found, key=lambda each: (each.clear, each.strength), default=None)
        self._effects = main = findings.main_inputs(method)
        sections: dict[str, list[Any]] = {
            RESULT: [
                *map(Headline, [result.headline(method), *doubts.other_scores(method)]),
                result.scores(method),
                " ".join(result.the_test(method)),
            ],
            CHECK: [*data.remarks.to_check(), *doubts.questions(method)],
            MATTERS: [
                findings.importance(method, main),
                " ".join(findings.on_importance(method, main)),
            ],
            "The choice": findings.the_choice(method),
            "The formula": equations.formula(method),
            "A regression table for plain straight lines": equations.plain_table(method),
            RESIDUALS: [" ".join(patterns.in_words(test, self._suspect, method.plan.forward))],
            "The data": [
                " ".join(findings.the_data(method)),
                [["Left out", "Why"], *map(list, study.left_out.items())],
            ],
            "Where it can be trusted": [TRUST, findings.the_columns(method)],
        }
        # A table of headings alone says nothing.
        self.sections = {
            name: [block for block in blocks if len(block) > 1]
            for name, blocks in sections.items()
            if blocks
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one HTML file that needs no other."""
        write_whole(Path(path).expanduser(), self.page().encode())

    def page(self) -> str:
        """The text of that file."""
        return (
            '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f'<title>{escape(self.title)}</title></head><body class="pl-report-page">'
            f"<main>{self._html(first_level=1)}</main></body></html>\n"
        )

    def _repr_html_(self) -> str:
        return self._html(first_level=3)

    def _html(self, first_level: int) -> str:
        def heading(text: str, kind: str, level: int) -> str:
            # A notebook would list real headings in its table of contents.
            return f'<div class="{kind}" role="heading" aria-level="{level}">{escape(text)}</div>'

        body = "".join(
            heading(name, "pl-heading", first_level + 1) + "".join(map(_html, blocks))
            for name, blocks in self.sections.items()
        )
        return (
            f'<div class="{ROOT_CLASSES} pl-report">{asset("report.css")}'
            f"{heading(self.title, 'pl-title', first_level)}{body}</div>"
        )

    def __repr__(self) -> str:
        parts = ["\n".join([name, *map(_text, blocks)]) for name, blocks in self.sections.items()]
        return "\n\n".join([self.title, *parts])


def _text(block: Any) -> str:
    if not isinstance(block, list):
        return fill(str(block), 88, initial_indent="  ", subsequent_indent="  ")
    widths = [max(map(len, column)) for column in zip(*block, strict=True)]
    return "\n".join(("    " + "   ".join(map(str.ljust, row, widths))).rstrip() for row in block)


def _html(block: Any) -> str:
    if isinstance(block, str):
        opening = "<p class=pl-headline>" if isinstance(block, Headline) else "<p>"
        return f"{opening}{escape(block)}</p>"
    if not isinstance(block, list):
        return str(block._repr_html_())
    head, *rows = [[escape(cell) for cell in row] for row in block]
    headings = "".join(f'<th scope="col">{cell}</th>' for cell in head)
    body = "".join(
        f'<tr><th scope="row">{name}</th><td>{"</td><td>".join(cells)}</td></tr>'
        for name, *cells in rows
    )
    table = f"<table><thead><tr>{headings}</tr></thead><tbody>{body}</tbody></table>"
    table = f'<div class="pl-table" tabindex="0">{table}</div>'  # so that keys can scroll it
    if len(rows) > LONGEST_OPEN_TABLE:
        return f"<details><summary>Show all {len(rows):,}</summary>{table}</details>"
    return table
