"""What the theme shows around a page: the book's title, its repository and the launch buttons."""

import os
import re
from html import escape
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError


def follow_the_settings(_: Sphinx, config: Config) -> None:
    """The title and the repository's address are each written once, in ``_config.yml``."""
    options = config.html_theme_options
    options.setdefault("logo", {}).setdefault("text", escape(config.html_title))
    config.project = config.html_title
    if not options.get("repository_url"):
        options["launch_buttons"] = {}  # There is nothing to launch, and the theme would fail.
        if os.environ.get("GITHUB_SERVER_URL") == "https://github.com":  # GitHub Actions knows.
            options["repository_url"] = f"https://github.com/{os.environ['GITHUB_REPOSITORY']}"
    address = options.get("repository_url")
    options["use_repository_button"] = bool(address)
    if address and not re.match(r"https?://[^/]+/.", address):
        raise ConfigError(f"repository.url is {address!r}. Give its web address, with https://.")
    if address and not _on_a_known_host(address):
        # The theme insists on a name. Its links and launch buttons need only the address.
        options.setdefault("repository_provider", "github")
    words = "the course's repository"
    config.myst_substitutions = config.myst_substitutions | {
        "title": re.sub(r"([\\`*_<>&$\[\]])", r"\\\1", config.html_title),  # text, not Markdown
        "repository": f"[{words}]({address})" if address else words,
    }


def _on_a_known_host(address: str) -> bool:
    return bool(re.search("github|gitlab|bitbucket", address.strip("/").rsplit("/", 2)[0].lower()))


def mark_any_host(_: Sphinx, __: str, ___: str, context: dict[str, Any], ____: Any) -> None:
    """A repository elsewhere gets git's own icon."""
    for button in context.get("header_buttons", []):
        if button["label"] == "source-repository-button" and not _on_a_known_host(button["url"]):
            button["icon"] = "fab fa-git-alt"


def follow_the_contents(_: Sphinx, config: Config) -> None:
    """The front page leads to whichever page ``_toc.yml`` puts first."""
    pages = config.external_site_map.root.child_files()
    link = f"{{doc}}`Begin the first lesson </{pages[0]}>`" if pages else "Begin below"
    config.myst_substitutions = config.myst_substitutions | {"begin": link}


def launch_only_notebook_files(app: Sphinx, page: str, *_: Any) -> None:
    """The front page runs code too, but JupyterLab would open it as plain Markdown."""
    if not str(app.env.doc2path(page)).endswith(".ipynb"):
        app.env.metadata[page].pop("kernelspec", None)
