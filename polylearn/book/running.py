"""Running the lessons for the book, so that nothing of an earlier build is ever published."""

import os
from functools import partial
from pathlib import Path

from jupyter_cache.executors.utils import single_nb_execution
from myst_nb.core.execute import direct
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import ConfigError
from traitlets.config import Config

from polylearn.web import BOOK_VARIABLE, NO_SOLUTIONS_VARIABLE


def tell_kernels(app: Sphinx) -> None:
    """Kernels inherit this process's environment."""
    shown = app.config.polylearn_solutions
    if not isinstance(shown, bool):
        raise ConfigError(f"polylearn_solutions is {shown!r}. Write true or false, with no quotes.")
    os.environ[BOOK_VARIABLE] = "1"
    os.environ[NO_SOLUTIONS_VARIABLE] = "" if shown else "1"


def encrypt_kernel_traffic(_: Sphinx) -> None:
    """A kernel warns if its traffic is in the clear, and MyST-NB has no setting for that."""
    settings = Config(KernelManager={"transport_encryption": "auto"})
    vars(direct)["single_nb_execution"] = partial(single_nb_execution, config=settings)


def every_page(_: Sphinx, env: BuildEnvironment, *changes: set[str]) -> set[str]:
    """A page depends on the package and on data files, where Sphinx would not see a change."""
    return env.found_docs


def remove_dropped_pages(app: Sphinx, env: BuildEnvironment) -> None:
    """Sphinx leaves a dropped lesson's page behind, solutions and all."""
    # Every page that was ever built here left a copy of its source.
    sources = Path(app.outdir, "_sources")
    for source in list(sources.rglob("*.*")):
        name = source.relative_to(sources).with_suffix("").as_posix()
        if source.is_file() and name not in env.found_docs:
            Path(app.outdir, f"{name}.html").unlink(missing_ok=True)
            source.unlink()
