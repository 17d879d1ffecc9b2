"""When a page gets the theme's launch buttons."""

from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config


def wait_for_an_address(_: Sphinx, config: Config) -> None:
    """With no repository there is nothing to launch, and the theme would fail."""
    if not config.html_theme_options.get("repository_url"):
        config.html_theme_options["launch_buttons"] = {}


def launch_only_notebook_files(app: Sphinx, page: str, *_: Any) -> None:
    """The front page runs code too, but JupyterLab would open it as plain Markdown."""
    if not str(app.env.doc2path(page)).endswith(".ipynb"):
        app.env.metadata[page].pop("kernelspec", None)
