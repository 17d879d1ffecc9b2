"""The reader's own cells as one page, to print or to send. It needs no other file."""

from html import escape
from itertools import groupby
from typing import Any

from markdown_it import MarkdownIt

from polylearn.web import asset

MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")


def printable(title: str, cells: list[dict[str, Any]]) -> str:
    """Each cell names its ``section``. It has a ``lead`` and ``words``, or else is a notebook's
    code cell with its ``kind`` added."""
    body = ""
    for section, group in groupby(cells, lambda cell: cell["section"]):
        first, *rest = group
        if section != title and not first.get("lead", "").startswith("#"):
            body += f"<h2>{escape(section)}</h2>"
        body += "".join(map(_cell, [first, *rest]))
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title>{asset('printable.css')}</head>"
        f"<body><main><h1>{escape(title)}</h1>{body}</main></body></html>\n"
    )


def _cell(cell: dict[str, Any]) -> str:
    if "words" in cell:
        return str(MARKDOWN.render(f"{cell['lead']}\n\n{cell['words']}"))
    code = f'<pre class="code">{escape(cell["source"])}</pre>'
    if cell["kind"] != "exercise":  # There the code is the answer. Here it is the working.
        code = f"<details><summary>Code</summary>{code}</details>"
    return code + "".join(map(_output, cell["outputs"]))


def _output(output: dict[str, Any]) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return "".join(data["text/html"])
    text = output.get("text") or output.get("traceback") or data.get("text/plain", "")
    return f"<pre>{escape(''.join(text))}</pre>"
