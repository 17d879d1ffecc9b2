"""Links to the library's source, and to pages that the table of contents leaves out."""

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.addnodes import download_reference, pending_xref
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.environment import BuildEnvironment
from sphinx.transforms import SphinxTransform
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging

from polylearn.book.packing import PACKAGE
from polylearn.book.solutions import is_assignment

LINKED = "polylearn_sources"  # in a page's metadata
# How a cell's output, such as a review's problem, links to a page beside its own.
IN_OUTPUT = re.compile(r'<a href="([^"/:#]+)\.html(?:#[^"]*)?">(.*?)</a>')


class LinkToSourcePages(SphinxTransform):
    """``../polylearn/ridge.py`` leads to a page that shows the file, and not to a download.

    A link to an assignment keeps only its words, wherever the file is.
    """

    default_priority = 800  # Sphinx collects the downloads at 880.

    def apply(self, **_: Any) -> None:
        page = self.env.docname
        for link in list(self.document.findall(download_reference)):
            path, absolute = map(Path, self.env.relfn2path(link["reftarget"], page))
            ours = path.suffix == ".py" and path.parts[0] == PACKAGE.name
            if is_assignment(absolute):
                link.replace_self(link.children)
            elif ours and isinstance(self.app.builder, StandaloneHTMLBuilder):
                self.env.metadata[page].setdefault(LINKED, []).append(path)
                address = self.app.builder.get_relative_uri(page, _page_of(path))
                link.replace_self(nodes.reference("", "", *link[0], refuri=address, internal=True))


def linked_sources(env: BuildEnvironment) -> set[Path]:
    return {path for about in env.metadata.values() for path in about.get(LINKED, [])}


def keep_source_pages(app: Sphinx) -> list[Any]:
    """Those that a rebuild has left are current. viewcode would import the library to find out."""
    if Path(app.outdir, "_modules", "index.html").exists():
        vars(app.env).pop("_viewcode_modules", None)
    return []


def remaining_source_pages(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    """viewcode shows only files in which the reference documents a name. These are the rest."""
    assert isinstance(app.builder, StandaloneHTMLBuilder)
    files = {path.relative_to(PACKAGE.parent): path for path in PACKAGE.glob("[!_]*.py")}
    files |= {name: app.srcdir / name for name in linked_sources(app.env)}
    for name, path in files.items():
        page = _page_of(name)
        if not Path(app.builder.get_outfilename(page)).exists():
            title = escape(".".join(name.with_suffix("").parts))
            code = app.builder.highlighter.highlight_block(path.read_text("utf-8"), "python")
            body = f"<h1>Source code for {title}</h1>{code}"
            yield page, {"title": title, "body": body}, "page.html"


def tidy_source_pages(app: Sphinx, page: str, _: str, context: dict[str, Any], __: Any) -> None:
    if page == "_modules/index":  # viewcode also lists modules that have no source to show.
        for item, name in re.findall(r'(<li><a href="(.*?)">.*</li>)', context["body"]):
            if not Path(app.outdir, "_modules", name).exists():
                context["body"] = context["body"].replace(item, "")
    elif page.startswith("_modules/"):
        # The "[docs]" links interrupt the code, and miss any name that is not re-exported.
        context["body"] = re.sub(r'\n<a class="viewcode-back".*?</a>\n', "", context["body"])


def _page_of(path: Path) -> str:
    return f"_modules/{path.with_suffix('').as_posix().removesuffix('/__init__')}"


class UnlinkDroppedPages(SphinxPostTransform):
    """Keep such a link's words and drop the link. A link to a missing file is still a warning."""

    default_priority = 8  # MyST resolves links at 9.

    def run(self, **_: Any) -> None:
        for link in list(self.document.findall(pending_xref)):
            found_on_disk = link["reftype"] == "myst" and link["refdomain"] == "doc"
            if found_on_disk and link["reftarget"] not in self.env.found_docs:
                message = "%s is not in the book, so the link to it is plain text"
                logging.getLogger(__name__).info(message, link["reftarget"], location=link)
                link.replace_self(link[0].children)
        for output in self.document.findall(nodes.raw):
            output[:] = [nodes.Text(IN_OUTPUT.sub(self._unless_dropped, output.astext()))]

    def _unless_dropped(self, link: re.Match[str]) -> str:
        notebook = Path(self.env.doc2path(self.env.docname)).with_name(f"{link[1]}.ipynb")
        is_dropped = notebook.exists() and self.env.path2doc(notebook) not in self.env.found_docs
        return link[2] if is_dropped else link[0]
