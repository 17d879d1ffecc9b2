"""The Sphinx extension that turns the lessons into a book. ``_config.yml`` loads it."""

import gc

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from polylearn.book import attachments, links, running, search, solutions, static, theme
from polylearn.book.live import LivePages
from polylearn.book.rebuilding import Rebuilds
from polylearn.book.slides import Decks


def setup(app: Sphinx) -> ExtensionMetadata:
    gc.set_threshold(50_000)  # At Python's own, a third of Sphinx's time goes on finding garbage.
    app.setup_extension("sphinx.ext.viewcode")
    # Told to expect only a bool, Sphinx would read the text "false" as true.
    app.add_config_value("polylearn_solutions", True, "env", (bool, str))
    app.connect("builder-inited", running.tell_kernels)
    app.connect("doctree-read", running.join_printed_text)
    app.connect("doctree-read", solutions.withhold_from_page, priority=400)
    app.connect("build-finished", solutions.withhold_from_downloads)

    app.connect("config-inited", theme.follow_the_settings)
    app.connect("config-inited", theme.follow_the_contents, priority=950)  # They are read at 900.
    # The theme adds its buttons at priority 501, and viewcode its pages at 500.
    app.connect("html-page-context", theme.launch_only_notebook_files, priority=400)
    app.connect("html-page-context", theme.mark_any_host, priority=600)
    app.connect("html-collect-pages", links.keep_source_pages, priority=400)
    app.connect("html-collect-pages", links.remaining_source_pages, priority=600)
    app.connect("html-page-context", links.tidy_source_pages)
    app.add_transform(attachments.EmbedAttachments)
    app.add_transform(links.LinkToSourcePages)
    app.add_post_transform(links.UnlinkDroppedPages)
    app.add_post_transform(search.KeepOutOfTheIndex)
    app.add_node(search.Unsearched, html=(search.write, None))
    app.connect("html-collect-pages", search.forget_unused_words)
    app.connect("build-finished", static.publish_only_what_is_loaded, priority=600)
    pages = LivePages(app)
    Decks(app, pages)
    Rebuilds(app, pages)
    return {"parallel_read_safe": True}
