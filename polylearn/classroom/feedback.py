"""A student's feedback: as a page, and in the zip that a platform takes."""

import hashlib
import io
import json
import zipfile
from collections.abc import Iterable
from html import escape
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import quote

from polylearn.classroom.marking import Marking, Result
from polylearn.classroom.notebooks import cell, whole
from polylearn.practice import paragraphs, phrase, styled

LONGEST_NAME = 200  # Most file systems stop at 255 bytes.

PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<style>
body {{ max-width: 44rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.5 sans-serif; }}
main {{ overflow-wrap: anywhere; }}
h2 {{ display: flex; justify-content: space-between; gap: 1rem; margin: 0; font-size: 1.05rem; }}
h2 > :last-child {{ white-space: nowrap; }}
</style>
<main><h1>{title}</h1>{body}</main>
</html>
"""


class Part(NamedTuple):
    """A task's feedback. Its ``title`` and ``text`` are Markdown."""

    title: str
    points: str
    text: list[str]
    passed: bool


class Feedback:
    """``opening`` is plain text: whose it is, the total, and what was done to that."""

    def __init__(self, marking: Marking, result: Result) -> None:
        self.title, self.reply, self.id = marking.title, result.reply, result.id
        self.opening = [f"{result.name} ({result.id})" if result.name else result.id]
        if result.total is not None:
            self.opening.append(f"Total: {result.total:g} out of {marking.out_of:g}")
            for points, reason, _, total in result.adjustments:
                said = [] if total is None else [f"Your instructor gave a mark of {total:g}."]
                said += [f"That includes an adjustment of {points:+g}."] if points else []
                self.opening.append(" ".join([*said, reason]).strip())
        self.opening += [result.remark] if result.remark else []
        self.parts = [
            Part(
                f"Task {number}: {task['title']}",
                f"{mark.points:g} of {task['points']:g}",
                list(filter(None, [mark.evidence, mark.why])),
                not mark.why,
            )
            for number, (task, mark) in enumerate(zip(marking.tasks, result.marks, strict=False), 1)
        ]

    def file_name(self) -> str:
        name = quote(self.id, safe="@+")
        if len(name) > LONGEST_NAME:
            name = f"{name[:LONGEST_NAME]}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
        return f"{name}.html"

    def html(self) -> str:
        who, lead, *rest = map(escape, self.opening)
        html = "".join(f"<p>{line}</p>" for line in [who, f"<b>{lead}</b>", *rest])
        for title, points, text, passed in self.parts:
            html += (
                f'<section class="pl-check pl-{"passed" if passed else "failed"}">'
                f"<h2><span>{phrase(title)}</span> <span>({points})</span></h2>"
                f"{''.join(map(paragraphs, text))}</section>"
            )
        return html.replace("\n", " ")  # one line, for a cell of a gradebook

    def page(self) -> bytes:
        return PAGE.format(title=escape(self.title), body=styled(self.html())).encode()

    def named_for_reply(self) -> bytes:
        """Canvas shows feedback under the name of the student's file, so it must be that kind."""
        suffix = PurePosixPath(self.reply).suffix.lower()
        if suffix == ".html":
            return self.page()
        if suffix == ".zip":
            return zipped([("feedback.html", self.page())])
        if suffix == ".ipynb":
            cells = [cell("raw", "total", "\n".join([self.title, *self.opening]))]
            for number, (title, points, text, _) in enumerate(self.parts, 1):
                markdown = "\n\n".join([f"## {title} ({points})", *text])
                cells.append(cell("markdown", f"task-{number}", markdown))
            return whole(cells)
        tasks = {f"{title} ({points})": text for title, points, text, _ in self.parts}
        return json.dumps(
            {self.title: self.opening, **tasks}, indent=1, ensure_ascii=False
        ).encode()


def zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, each in files:
            archive.writestr(zipfile.ZipInfo(name), each, zipfile.ZIP_DEFLATED)
    return content.getvalue()
