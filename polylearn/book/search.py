"""Keeping quiz answers, hints, solutions and deleted words out of the search index."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.writers.html5 import HTML5Translator


class Unsearched(nodes.Element):  # type: ignore[misc]
    """Markup held in an attribute, where Sphinx's indexer does not look."""


def write(translator: HTML5Translator, node: Unsearched) -> None:
    translator.body.append(node["html"])
    raise nodes.SkipNode


class KeepOutOfTheIndex(SphinxPostTransform):
    default_priority = 900
    formats = ("html",)

    def run(self, **_: Any) -> None:
        for raw in list(self.document.findall(nodes.raw)):
            html = raw.astext()
            # The index would take a heading's markup for words, and no search would match it.
            in_heading = isinstance(raw.parent, nodes.title)
            if in_heading or 'class="pl-question"' in html or 'class="pl-check ' in html:
                raw.replace_self(Unsearched(html=html))


def forget_unused_words(app: Sphinx) -> list[Any]:
    """On a rebuild, the index would keep every word that it ever held. This adds no pages."""
    if index := getattr(app.builder, "indexer", None):
        for pages_of in (index._mapping, index._title_mapping):
            for word in [word for word, pages in pages_of.items() if not pages]:
                del pages_of[word]
    return []
