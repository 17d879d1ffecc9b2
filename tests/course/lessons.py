"""The lessons as students get them: their text, their checked outputs, and what they show."""

import ast
import contextlib
import io
import linecache
import re
import warnings
from functools import cache

import matplotlib
import nbformat

from polylearn.course.refresh import CHECK_TAG
from polylearn.explore import Explorer
from polylearn.explore._engine.sketch import captured_figures
from tests.course.shipped import LESSONS as LESSONS
from tests.course.shipped import ROOT as ROOT

matplotlib.use("agg")  # So that `plt.show()` opens no window.


@cache
def cells(lesson, kind):
    return [cell for cell in nbformat.read(lesson, as_version=4).cells if cell.cell_type == kind]


def checked_text(lesson):
    """All the output that nbval compares."""
    return "\n".join(
        output.get("text") or output.data["text/plain"]
        for cell in cells(lesson, "code")
        if CHECK_TAG in cell.metadata.get("tags", [])
        for output in cell.outputs
    )


def run_cell(source, namespace):
    """Run a cell, and return what it printed and the value of its last line."""
    # As in a kernel, `inspect` can then find the source of a function that the cell defines.
    name = f"<cell {hash(source)}>"
    linecache.cache[name] = (len(source), None, f"{source}\n".splitlines(keepends=True), name)
    body = ast.parse(source).body
    last = body.pop().value if body and isinstance(body[-1], ast.Expr) else ast.Constant(None)
    last = ast.fix_missing_locations(ast.Expression(last))
    with contextlib.redirect_stdout(io.StringIO()) as printed, captured_figures():
        exec(compile(ast.Module(body, []), name, "exec"), namespace)
        value = eval(compile(last, name, "eval"), namespace)
    return printed.getvalue(), value


def run_cells(lesson, sources, namespace):
    """Run cells in the lesson's folder, with any warning raised as an error."""
    with warnings.catch_warnings(action="error"), contextlib.chdir(lesson.parent):
        return [run_cell(source, namespace) for source in sources]


@cache
def _run(lesson):
    namespace = {"__name__": "__main__"}
    return run_cells(lesson, [cell.source for cell in cells(lesson, "code")], namespace), namespace


def results(lesson):
    """What each code cell prints and shows."""
    return _run(lesson)[0]


def folded(lesson, cell):
    """The code in a folded discussion, and what it prints when run at the end of the lesson."""
    blocks = re.findall(r"```python\n(.*?)```", cell.source.partition("<details")[2], re.S)
    code = "\n".join(blocks)
    shows = "print(" in code or "plt." in code
    ran = run_cells(lesson, blocks, dict(_run(lesson)[1])) if shows else []
    return code, "".join(printed for printed, _ in ran)


def shown(lesson, kind):
    return [value for _, value in results(lesson) if isinstance(value, kind)]


def explorers(lesson):
    return shown(lesson, Explorer)
