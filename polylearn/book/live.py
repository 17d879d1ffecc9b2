"""Python in the page: publishing its files, and telling each page's script what it must know."""

import json
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

from polylearn.book import cells, fetching, packing
from polylearn.web import NO_SOLUTIONS_VARIABLE

FOLDER = "python"  # in _static
# In a page's metadata, which Sphinx keeps and merges for us.
CELLS, WORDS = "polylearn_cells", "polylearn_words"

log = logging.getLogger(__name__)


class LivePages:
    """If what the page needs cannot be fetched, the book is built without it."""

    def __init__(self, app: Sphinx) -> None:
        self.folder = Path(app.outdir, "_static", FOLDER)
        self.missing = ""
        self.python: dict[str, dict[str, Any]] = {}
        app.connect("builder-inited", self.publish_python)
        app.connect("doctree-read", self.note_cells)
        app.connect("env-updated", self.pack_for_pages)
        app.connect("html-page-context", self.describe_page)
        app.connect("build-finished", self.explain)

    def publish_python(self, app: Sphinx) -> None:
        self.runtime = ""
        if app.builder.name != "html":
            return
        shutil.rmtree(self.folder, ignore_errors=True)
        try:
            fetched = fetching.fetched()
            fetching.bundle(fetched, self.folder)
        except (fetching.Unavailable, OSError) as error:
            self.missing = str(error)
            return
        self.runtime = f"runtime-{fetched.name}"
        (self.folder / self.runtime).mkdir()
        for path in (fetched / "runtime").iterdir():
            # Some servers refuse a file of a type that they do not know. A wheel is a zip.
            shutil.copy(path, self.folder / self.runtime / path.name.replace(".whl", ".whl.zip"))
        worker = (fetching.SCRIPTS / "worker.js").read_bytes()
        self.worker = f"worker-{fetching.fingerprint(worker)}.js"
        (self.folder / self.worker).write_bytes(worker)
        base = packing.PACKAGE.parent
        self.package = packing.pack(packing.package_files(), base, self.folder, "polylearn")
        app.add_js_file(f"{FOLDER}/page.js", loading_method="defer")
        app.add_css_file(f"{FOLDER}/page.css")

    def note_cells(self, app: Sphinx, doctree: nodes.document) -> None:
        path = Path(app.env.doc2path(app.env.docname))
        if self.runtime and path.suffix == ".ipynb":
            about = app.env.metadata[app.env.docname]
            about[CELLS] = cells.list_cells(app.env.docname, path, doctree)
            about[WORDS] = cells.list_words(path, doctree)

    def pack_for_pages(self, app: Sphinx, *_: Any) -> None:
        """Every page needs its files, even one that this build will not write again."""
        if self.runtime:
            pages = [page for page, about in app.env.metadata.items() if CELLS in about]
            self.python = {page: self._python_for(app, page) for page in pages}

    def describe_page(self, app: Sphinx, page: str, *_: Any) -> None:
        if not self.runtime:
            return
        listed = {name: about[CELLS] for name, about in app.env.metadata.items() if CELLS in about}
        book = {
            "page": page,
            "pages": sorted(app.env.found_docs),
            "cells": listed.get(page, []),
            "words": app.env.metadata.get(page, {}).get(WORDS, []),
            "formerly": {
                f"{name}#{now}": f"{name}#{before}"
                for name, each in listed.items()
                for cell in each
                for now, before in cell["formerly"].items()
            },
            "tasks": {name: cells.tasks(each) for name, each in listed.items()},
            "worker": self.worker,
            "python": self.python.get(page),
        }
        # With no "<" in it, no cell's code can close the script element.
        body = json.dumps(book, separators=(",", ":")).replace("<", r"\u003c")
        app.add_js_file(None, body=body, type="application/json", id="polylearn-page")

    def _python_for(self, app: Sphinx, page: str) -> dict[str, Any]:
        """What the worker loads. Names are relative to its folder."""
        notebook = Path(app.env.doc2path(page))
        text = "\n".join(cell["source"] for cell in cells.notebook_cells(notebook))
        own = []
        if named := packing.files_named(text, notebook.parent):
            own = [packing.pack(named, notebook.parent, self.folder, "files")]
            listing = ", ".join(path.relative_to(notebook.parent).as_posix() for path in named)
            log.info(f"published for Python in {page}: {listing}")
        runtime = sorted((self.folder / self.runtime).iterdir())
        fetched = [f"{self.runtime}/{path.name}" for path in runtime if path.suffix != ".js"]
        names = [*fetched, self.package, *own]
        return {
            "runtime": self.runtime,
            "sizes": {name: (self.folder / name).stat().st_size for name in names},
            "packages": [*(name for name in fetched if name.endswith(".whl.zip")), self.package],
            "lessonFiles": "".join(own),
            "environment": {NO_SOLUTIONS_VARIABLE: "" if app.config.polylearn_solutions else "1"},
        }

    def explain(self, *_: Any) -> None:
        if self.missing:
            lack = "This book will have no slides, and will not run Python in the page"
            log.info(f"{lack}: {self.missing}")
