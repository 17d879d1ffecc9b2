"""The Sphinx extension that turns the lessons into a book. ``_config.yml`` loads it."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from polylearn.book import attachments, links, running, search, solutions, theme
from polylearn.book.live import LivePages
from polylearn.book.slides import Decks


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("sphinx.ext.viewcode")
    # Told to expect only a bool, Sphinx would read the text "false" as true.
    app.add_config_value("polylearn_solutions", True, "env", (bool, str))
    app.connect("builder-inited", running.tell_kernels)
    app.connect("env-get-outdated", running.every_page)
    app.connect("env-updated", running.remove_earlier_build)
    app.connect("doctree-read", running.join_printed_text)
    app.connect("doctree-read", solutions.withhold_from_page, priority=400)
    app.connect("build-finished", solutions.withhold_from_downloads)

    app.connect("config-inited", theme.follow_the_settings)
    app.connect("config-inited", theme.follow_the_contents, priority=950)  # They are read at 900.
    # The theme adds its buttons at priority 501, and viewcode its pages at 500.
    app.connect("html-page-context", theme.launch_only_notebook_files, priority=400)
    app.connect("html-collect-pages", links.remaining_source_pages, priority=600)
    app.connect("html-page-context", links.drop_links_back)
    app.add_transform(attachments.EmbedAttachments)
    app.add_transform(links.LinkToSourcePages)
    app.add_post_transform(links.UnlinkDroppedPages)
    app.add_post_transform(search.KeepAnswersOut)
    app.add_node(search.Unsearched, html=(search.write, None))
    Decks(app, LivePages(app))
    return {"parallel_read_safe": True}
