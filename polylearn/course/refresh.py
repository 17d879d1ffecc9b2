"""``polylearn refresh``: running notebooks and storing what they print, for nbval to compare."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

import nbformat
from jupyter_client.manager import KernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from polylearn._saving.files import write_whole
from polylearn.course.kernels import encryption

CHECK_TAG = "nbval-check-output"
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("notebooks", nargs="+", type=Path, help="notebooks, or their folder")


def run(given: Namespace) -> None:
    refresh(given.notebooks)


def refresh(paths: Sequence[Path]) -> None:
    """Refresh each notebook in place. One that fails or warns is left as it was."""
    for path in paths:
        notebooks = sorted(path.glob("*.ipynb")) if path.is_dir() else [path]
        if not notebooks:
            raise ValueError(f"There are no notebooks in {path}.")
        for each in notebooks:
            try:
                write_whole(each, _refreshed(each))
            except (CellExecutionError, DeadKernelError, ValueError) as error:
                raise ValueError(f"{each} was left as it was. {error}") from None
            print(f"Refreshed {each}")


def _refreshed(path: Path) -> bytes:
    content = path.read_bytes()
    try:
        notebook = nbformat.reads(content.decode("utf-8-sig"), as_version=4)
        nbformat.validate(notebook)
    except Exception as error:  # nbformat raises whatever a file of the wrong shape leads it into
        raise ValueError(f"It is not a notebook: {str(error).splitlines()[0]}") from None
    # Printed text arrives in chunks that depend on timing; joined, it is always the same.
    NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        coalesce_streams=True,
        config=encryption(KernelManager),
    ).execute(cwd=path.parent)
    keep_printed_figures(notebook)
    return f"{nbformat.writes(notebook)}\n".encode()


def keep_printed_figures(notebook: NotebookNode) -> None:
    """Keep and tag plain text. Strip the rest: a stored widget opens as "model not found"."""
    for name in ("widgets", "jupytext"):
        notebook.metadata.pop(name, None)
    notebook.metadata.update(kernelspec=KERNEL, language_info={"name": "python"})
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        printed = [output for output in cell.outputs if _is_text(output)]
        if warned := [output.text for output in printed if output.get("name") == "stderr"]:
            raise ValueError(f"This cell warns:\n{cell.source}\n\n{warned[0]}")
        if 0 < len(printed) < len(cell.outputs):
            shows_value = all(output.output_type == "execute_result" for output in printed)
            cure = "end its last line with a semicolon" if shows_value else "split it in two"
            raise ValueError(f"This cell both prints and draws; {cure}:\n{cell.source}")
        cell.outputs = printed
        if not printed:  # nbval refuses stored output from a cell that looks unrun.
            cell.execution_count = None
        tags = [tag for tag in cell.metadata.pop("tags", []) if tag != CHECK_TAG]
        if tags := tags + [CHECK_TAG] * bool(printed):
            cell.metadata.tags = tags


def _is_text(output: NotebookNode) -> bool:
    return output.output_type == "stream" or set(output.get("data", ())) == {"text/plain"}
