"""A reveal.js deck for each notebook, made of the cells that its slide metadata marks."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from bs4 import BeautifulSoup
from docutils import nodes
from jinja2 import Template
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

from polylearn.book import cells, fetching
from polylearn.book.live import LivePages

DECK = ".slides.html"
FILES = fetching.SCRIPTS.with_name("slides")


@dataclass
class Slide:
    """The heading that it falls under, and its parts as markup, to appear one after another."""

    topic: str
    parts: list[str] = field(default_factory=list)


class Decks:
    """reveal.js comes with the page's Python, so a book has both or neither."""

    def __init__(self, app: Sphinx, pages: LivePages) -> None:
        self.pages = pages
        self.folder = Path(app.outdir, "_static", "slides")
        app.connect("builder-inited", self.publish_files)
        app.connect("html-page-context", self.write_deck, priority=600)  # after the theme's buttons

    def publish_files(self, _: Sphinx) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        if self.pages.runtime:
            self.folder.mkdir(parents=True)
            reveal = fetching.fetched() / "node_modules/reveal.js"
            theirs = [reveal / name for name in ("dist/reveal.js", "dist/reveal.css", "LICENSE")]
            for path in [*theirs, *FILES.glob("slides.*")]:
                shutil.copy(path, self.folder)

    def write_deck(
        self, app: Sphinx, page: str, _: str, context: dict[str, Any], doctree: nodes.document
    ) -> None:
        builder = app.builder
        if not self.pages.runtime or context.get("page_source_suffix") != ".ipynb":
            return
        assert isinstance(builder, StandaloneHTMLBuilder)
        slides = _slides(builder, doctree, cells.notebook_cells(Path(app.env.doc2path(page))))
        if not slides:
            return
        name = quote(page.rpartition("/")[2])
        template = Template((FILES / "deck.html").read_text(encoding="utf-8"), autoescape=True)
        html = template.render(
            slides=slides,
            title=app.env.titles[page].astext(),
            book=app.config.html_title,
            language=app.config.language,
            lesson=f"{name}.html",
            icon=context.get("favicon_url"),
            static=context["pathto"]("_static", 1),
        )
        deck = Path(app.outdir, page + DECK)
        deck.parent.mkdir(parents=True, exist_ok=True)
        deck.write_text(html, encoding="utf-8")
        button = {"type": "link", "url": name + DECK, "label": "slides", "text": "Slides"}
        button |= {"icon": "fas fa-person-chalkboard", "tooltip": "This lesson as slides"}
        context["header_buttons"].insert(0, button)


def _slides(
    builder: StandaloneHTMLBuilder, doctree: nodes.document, notebook: list[dict[str, Any]]
) -> list[Slide]:
    marked: dict[int, list[nodes.Element]] = {}
    kinds = [cell["metadata"].get("slideshow", {}).get("slide_type") for cell in notebook]
    index = 0
    for node in _blocks(doctree):
        if (node.line or 0) >= cells.LINES_PER_CELL:
            index = node.line // cells.LINES_PER_CELL - 1
        if kinds[index] in ("slide", "subslide", "fragment"):
            marked.setdefault(index, []).append(node)

    slides: list[Slide] = []
    for index, blocks in marked.items():
        html = BeautifulSoup("".join(_html(builder, node) for node in blocks), "html.parser")
        topic = next(blocks[0].parent.findall(nodes.title), nodes.title()).astext()
        if html.select_one("h1, h2"):
            topic = ""
        if kinds[index] != "fragment" or not slides:
            slides.append(Slide(topic))
        if questions := html.select(".pl-question"):
            # Each question takes a slide, with the quiz's introduction left before them.
            if all(part.endswith("</h2>") for part in slides[-1].parts):
                slides.pop()
            style = html.select_one("style")
            slides += [
                Slide(topic, [f'<div class="polylearn">{style}{q}</div>']) for q in questions
            ]
        else:
            slides[-1].parts.append(str(html).strip())
    return slides


def _blocks(parent: nodes.Element) -> Iterator[nodes.Element]:
    """The headings, paragraphs, formulas and code cells of a page, in order."""
    for node in parent.children:
        if isinstance(node, nodes.section):
            yield from _blocks(node)
        else:
            yield node


def _html(builder: StandaloneHTMLBuilder, node: nodes.Element) -> str:
    if isinstance(node, nodes.title):
        tag = "h1" if isinstance(node.parent.parent, nodes.document) else "h2"
        return f"<{tag}>{builder.render_partial(node.deepcopy())['title']}</{tag}>"
    return builder.render_partial(nodes.container("", node.deepcopy()))["fragment"]
