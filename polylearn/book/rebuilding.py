"""Doing again only what an edit affects, so that a rebuild is quick and equals a clean build.

Sphinx knows when a page's source has changed, and Jupyter Book's cache when its code has. Neither
knows of the library, the data and the modules that the code uses.
"""

import json
import os
import shutil
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from polylearn.book import cells, links, live, running
from polylearn.book.fetching import fingerprint
from polylearn.book.packing import PACKAGE
from polylearn.book.slides import DECK

# A folder that holds one of these is a Python environment, a student's copy or an earlier build.
NOT_THE_COURSE = {"pyvenv.cfg", ".polylearn", ".doctrees"}


class Rebuilds:
    """Compares this build with the last one that ended without a warning."""

    def __init__(self, app: Sphinx, pages: live.LivePages) -> None:
        self.pages = pages
        self.record = Path(app.doctreedir, "polylearn.json")
        self.now: dict[str, Any] = {}
        app.connect("env-get-outdated", self.pages_to_read)
        app.connect("env-before-read-docs", self.run_notebooks)
        app.connect("source-read", self.choose_cache)
        app.connect("env-updated", self.pages_to_write)
        app.connect("build-finished", self.keep_record, priority=900)

    def pages_to_read(self, app: Sphinx, env: Any, *_: set[str]) -> set[str]:
        self.last = json.loads(self.record.read_bytes()) if self.record.exists() else {}
        self.record.unlink(missing_ok=True)
        self.cache = Path(env.mystnb_config.execution_cache_path, "polylearn")
        if not env.all_docs:  # as after --all
            shutil.rmtree(self.cache, ignore_errors=True)
        surroundings, documents = _surroundings(app)
        self.texts = {page: Path(env.doc2path(page)).read_bytes() for page in env.found_docs}
        self.notebooks = {page: running.read(env, page) for page in env.found_docs}
        self.caches, self.now["pages"] = {}, {}
        for page, notebook in self.notebooks.items():
            code = running.without_prose(notebook) if notebook else ""
            named = [path.read_bytes() for path in documents if path.name in code]  # as by %run
            run = _digest(surroundings, code, named)
            self.caches[page] = self.cache / _digest(page) / run
            self.now["pages"][page] = _digest(run, self.texts[page], self.pages.runtime)
        self.now["surroundings"] = surroundings
        return {page for page, _ in self.now["pages"].items() - self.last.get("pages", {}).items()}

    def run_notebooks(self, _: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
        self.edited = pages
        for cache in set(self.cache.glob("*/*")) - set(self.caches.values()):
            shutil.rmtree(cache)
        runs = {
            page: (notebook, self.caches[page])
            for page in pages
            if (notebook := self.notebooks[page]) and not self.caches[page].exists()
        }
        running.side_by_side(env, runs)

    def choose_cache(self, app: Sphinx, page: str, _: list[str]) -> None:
        """The cache knows a notebook by its code alone, so each run has a cache to itself."""
        if page in self.caches:
            env: Any = app.env
            env.mystnb_config.execution_cache_path = str(self.caches[page])

    def pages_to_write(self, app: Sphinx, env: BuildEnvironment) -> set[str]:
        """Those that link to an edited page, or all if what they have in common has changed."""
        self.now["shared"] = _digest(
            self.now["surroundings"],
            self.pages.runtime,
            app.builder.name,
            app.config.external_site_map.as_json(),
            sorted((page, str(title)) for page, title in env.titles.items()),
            sorted(env.domaindata["std"]["labels"].items()),
            sorted(links.linked_sources(env)),
            sorted(env.domaindata["py"]["objects"]),  # Each is marked in the page of its source.
            [_progress(env.metadata[page].get(live.CELLS, [])) for page in sorted(env.found_docs)],
        )
        _remove_unused_files(app, env)
        if self.now["shared"] != self.last.get("shared"):
            _remove_pages(app)
            return env.found_docs
        names = [page.rpartition("/")[2].encode() for page in self.edited]
        for page in self.edited:
            Path(app.outdir, page + DECK).unlink(missing_ok=True)
        return {page for page, text in self.texts.items() if any(name in text for name in names)}

    def keep_record(self, app: Sphinx, error: Exception | None) -> None:
        """Without one the next build reads every page, and so repeats this one's warnings."""
        if not error and not app._warncount:
            self.record.write_text(json.dumps(self.now), encoding="utf-8")


def _digest(*parts: object) -> str:
    return fingerprint(repr(parts).encode())


def _progress(listed: list[cells.Listed]) -> object:
    """What every page is told of a lesson, to show the reader's progress in it."""
    return cells.tasks(listed), [cell["formerly"] for cell in listed if cell["formerly"]]


def _surroundings(app: Sphinx) -> tuple[str, list[Path]]:
    """A digest of all that any lesson's run may depend on, and apart from it, the documents."""
    files = sorted({*_files_in(Path(app.srcdir)), *_files_in(PACKAGE)})
    documents = [path for path in files if path.suffix in (".ipynb", ".md")]
    contents = [
        (path, fingerprint(path.read_bytes()))
        for path in files
        if path not in documents and path.name != "_toc.yml"
    ]
    installed = sorted(Path(sysconfig.get_path("purelib")).glob("*.dist-info"))
    return _digest(contents, installed, app.config.polylearn_solutions), documents


def _files_in(top: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(top, followlinks=True):
        if folder != str(top) and NOT_THE_COURSE.intersection([*folders, *names]):
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        paths = (Path(folder, name) for name in names if not name.startswith("."))
        yield from filter(Path.is_file, paths)


def _remove_unused_files(app: Sphinx, env: BuildEnvironment) -> None:
    shutil.rmtree(app.outdir / "_downloads", ignore_errors=True)  # Every build copies them all.
    for sheet in Path(app.outdir).glob("_static/mystnb.*.css"):
        sheet.unlink()  # It is copied last, and pages name it differently if it is there already.
    used = {name for _, name in env.images.values()}
    for picture in Path(app.outdir).glob("_images/*"):
        if picture.name not in used:
            picture.unlink()


def _remove_pages(app: Sphinx) -> None:
    """Sphinx leaves a dropped lesson's page and files behind, solutions and all."""
    # Every page that was ever built here left a copy of its source.
    sources = Path(app.outdir, "_sources")
    for source in sources.rglob("*.*"):
        for suffix in (".html", DECK):
            (app.outdir / source.relative_to(sources)).with_suffix(suffix).unlink(missing_ok=True)
    for folder in ("_sources", "_modules"):
        shutil.rmtree(app.outdir / folder, ignore_errors=True)
    (app.outdir / "searchindex.js").unlink(missing_ok=True)
