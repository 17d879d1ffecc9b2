"""What a book leaves out: assignments always, and solutions if ``polylearn_solutions: false``."""

import json
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError
from sphinx.util import logging

from polylearn.book.withholding import without_solutions
from polylearn.web import solutions_shown

MAKES_AN_ASSIGNMENT = re.compile(
    rb"polylearn.*classroom.*(?<!class )\bAssignment(\(| as )", re.DOTALL
)


def is_assignment(path: Path) -> bool:
    """Whether this is a homework's source, which holds its solutions."""
    is_code = path.suffix == ".py" and path.is_file()
    return is_code and bool(MAKES_AN_ASSIGNMENT.search(path.read_bytes()))


def published(path: Path) -> dict[str, Any]:
    """The notebook as readers get it, with each cell's source as one string."""
    notebook: dict[str, Any] = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    if not solutions_shown():
        code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        sources = without_solutions([cell["source"] for cell in code])
        for cell, source in zip(code, sources, strict=True):
            cell["source"] = source
            # A verdict that was saved in JupyterLab holds the solution too.
            cell["outputs"] = [each for each in cell["outputs"] if "pl-check" not in str(each)]
    return notebook


def withhold_from_page(app: Sphinx, doctree: nodes.document) -> None:
    """The notebook has run whole. The search index and the slides are made from this page."""
    if solutions_shown():
        return
    page = app.env.docname
    path = Path(app.env.doc2path(page))
    shown = [n for n in doctree.findall(nodes.container) if n.get("nb_element") == "cell_code"]
    if path.suffix != ".ipynb":
        if shown and "Exercise(" in path.read_text(encoding="utf-8"):
            raise ExtensionError(
                f"{path.name} defines an exercise, and solutions can be left out only of .ipynb "
                "files. Save it as a notebook, or move the exercise to a module."
            )
        return
    cells = published(path)["cells"]
    for cell in shown:
        source = cells[cell["cell_index"]]["source"]
        for part in cell.children:
            if part.get("nb_element") == "cell_code_source":
                part[0].rawsource, part[0][:] = source, [nodes.Text(source)]
    if any("Withheld()" in cell["source"] for cell in cells):
        logging.getLogger(__name__).info(
            f"{page} defines its own solutions, which are left out. For readers to have those "
            "exercises checked, move them to a module."
        )


def withhold_from_downloads(app: Sphinx, _: Exception | None) -> None:
    if solutions_shown():
        return
    for folder in ("_sources", "_downloads"):
        for copy in Path(app.outdir, folder).rglob("*.ipynb"):
            copy.write_text(json.dumps(published(copy), indent=1), encoding="utf-8")
