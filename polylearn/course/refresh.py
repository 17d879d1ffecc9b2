"""Running notebooks and storing what they print, for nbval to compare against."""

from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from traitlets.config import Config

CHECK_TAG = "nbval-check-output"
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def refresh(paths: Sequence[Path]) -> None:
    """Refresh each notebook in place. One that fails or warns is left as it was."""
    for path in paths:
        for notebook_path in sorted(path.glob("*.ipynb")) if path.is_dir() else [path]:
            notebook = nbformat.read(notebook_path, as_version=4)
            # Printed text arrives in chunks that depend on timing; joined, it is always the same.
            client = NotebookClient(
                notebook,
                kernel_name="python3",
                record_timing=False,
                coalesce_streams=True,
                config=Config(KernelManager={"transport_encryption": "auto"}),
            )
            try:
                client.execute(cwd=notebook_path.parent)
                keep_printed_figures(notebook)
            except (CellExecutionError, ValueError) as error:
                raise ValueError(f"{notebook_path} was left as it was. {error}") from None
            nbformat.write(notebook, notebook_path)
            print(f"Refreshed {notebook_path}")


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
            raise ValueError(f"This cell both prints and draws; split it in two:\n{cell.source}")
        cell.outputs = printed
        if not printed:  # nbval refuses stored output from a cell that looks unrun.
            cell.execution_count = None
        tags = [tag for tag in cell.metadata.pop("tags", []) if tag != CHECK_TAG]
        if tags := tags + [CHECK_TAG] * bool(printed):
            cell.metadata.tags = tags


def _is_text(output: NotebookNode) -> bool:
    return output.output_type == "stream" or set(output.data) == {"text/plain"}
