"""Running the lessons for the book."""

import json
import logging
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from docutils import nodes
from jupyter_client.provisioning.local_provisioner import LocalProvisioner
from myst_nb.core.execute import create_client  # type: ignore[import-untyped]
from myst_nb.core.read import create_nb_reader  # type: ignore[import-untyped]
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.errors import ConfigError
from sphinx.util.display import status_iterator

from polylearn.course.kernels import encryption
from polylearn.web import BOOK_VARIABLE, NO_SOLUTIONS_VARIABLE

MOST_KERNELS = 8  # Each takes a few hundred megabytes.
# Whatever goes wrong ahead of time goes wrong again when Sphinx reads the page, and is told then.
UNHEARD: Any = logging.LoggerAdapter(logging.Logger(__name__, logging.CRITICAL))


class EncryptingProvisioner(LocalProvisioner):
    """A kernel warns if its traffic is in the clear, and MyST-NB has no setting for that."""

    async def pre_launch(self, **settings: Any) -> dict[str, Any]:
        manager: Any = self.parent
        manager.update_config(encryption(type(manager)))
        return await super().pre_launch(**settings)


def tell_kernels(app: Sphinx) -> None:
    """Kernels inherit this process's environment."""
    shown = app.config.polylearn_solutions
    if not isinstance(shown, bool):
        raise ConfigError(f"polylearn_solutions is {shown!r}. Write true or false, with no quotes.")
    os.environ[BOOK_VARIABLE] = "1"
    os.environ[NO_SOLUTIONS_VARIABLE] = "" if shown else "1"
    os.environ["PYTHONSTARTUP"] = str(Path(__file__).with_name("startup.py"))
    # pyproject.toml gives the provisioner this name.
    os.environ.setdefault("JUPYTER_DEFAULT_PROVISIONER_NAME", "polylearn-book")
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # The other cores have kernels of their own.


def read(env: Any, page: str) -> NotebookNode | None:
    """The page as a notebook, if it is one."""
    path = str(env.doc2path(page))
    with suppress(Exception):
        text = Path(path).read_text(encoding="utf-8-sig")
        if reader := create_nb_reader(path, env.myst_config, env.mystnb_config, text):
            return cast(NotebookNode, reader.read(text))
    return None


def without_prose(notebook: NotebookNode) -> str:
    """All of a notebook that bears on a run, or that MyST-NB takes from a cached one."""
    code = [(cell.source, cell.metadata) for cell in notebook.cells if cell.cell_type == "code"]
    about = {key: value for key, value in notebook.metadata.items() if key != "source_map"}
    return json.dumps([code, about], ensure_ascii=False, default=str)


def side_by_side(env: Any, runs: Mapping[str, tuple[NotebookNode, Path]]) -> None:
    """Run each page's notebook into its cache. Sphinx would run them one after another."""

    def run(page: str) -> str:
        notebook, cache = runs[page]
        with suppress(Exception):
            own = notebook.metadata.get("mystnb", {})
            settings = env.mystnb_config.copy(**own | {"execution_cache_path": str(cache)})
            if settings.execution_mode == "cache":
                create_client(notebook, str(env.doc2path(page)), settings, UNHEARD).start_client()
        return page

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_KERNELS)) as pool:
        list(status_iterator(pool.map(run, runs), "running lessons... ", "purple", len(runs)))


def join_printed_text(_: Sphinx, doctree: nodes.document) -> None:
    """Text arrives in chunks that depend on timing, and MyST-NB would end each with a newline."""
    for chunk in list(doctree.findall(nodes.literal_block)):
        before = chunk.previous_sibling()
        if "stream" in chunk["classes"] and before and before["classes"] == chunk["classes"]:
            before.rawsource += chunk.rawsource
            before[:] = [nodes.Text(before.rawsource)]
            chunk.parent.remove(chunk)
