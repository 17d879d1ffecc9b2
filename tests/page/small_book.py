"""A book of one lesson, such as an instructor might write."""

import copy
import shutil

import nbformat
import yaml
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from polylearn.course.refresh import KERNEL
from tests.book.site import CONFIG, build
from tests.course.lessons import ROOT

MODULE = """
from polylearn.practice import Exercise, Question, Quiz

def half(x):
    return 0.5 * x

halving = Exercise(half, lambda: [(3,), (8,)], ["Divide."], "Halved.")
halving.mistake("That rounds down.")(lambda x: x // 2)
odd = Question("Which is odd?", ("three", "It is."), [("four", "It is even.")])
even = Question("Which is even?", ("six", "It is."), [("seven", "It is odd.")])
"""
ANSWER = "def half(x):\n    return {}\n\n\nmine.halving.check(half)"
CELLS = {
    "imports": "import mine\nimport polylearn as pl\nfrom polylearn import explore",
    "picture": "table = pl.read_table('data/line.csv', 'y')\nexplore.show_fits(table, alt='Rows')",
    "prints": "print(table.y.sum(), '</script>')",
    "exercise": ANSWER.replace("return {}", "..."),
    "quiz": "mine.Quiz(mine.odd, mine.even)",
    "form": "from polylearn.explore import capstone\nform = capstone.Upload()\nform",
    "report": "form.study and capstone.ModelReport(form.study)",
}
WORDS = "### Why\n\n*Say why, in a sentence.*"


def publish(folder, cells=CELLS, solutions=True, page="leçon", **options):
    """Write the book in `folder` and build it there. Returns what the build printed."""
    shutil.copytree(ROOT / "book" / "static", folder / "book" / "static", dirs_exist_ok=True)
    config = copy.deepcopy(CONFIG)
    config["sphinx"]["config"]["polylearn_solutions"] = solutions
    code = [new_code_cell(source, id=name) for name, source in cells.items()]
    words = new_markdown_cell(WORDS, id="words", metadata={"tags": ["your-words"]})
    notebook = new_notebook(cells=[new_markdown_cell("# Halves\n## Try it"), *code, words])
    notebook.metadata["kernelspec"] = KERNEL
    files = {
        "_config.yml": yaml.safe_dump(config),
        "_toc.yml": f"format: jb-book\nroot: index\nchapters:\n- file: {page}\n",
        "index.md": "# Front\n",
        f"{page}.ipynb": nbformat.writes(notebook),
        "mine.py": MODULE,
        "data/line.csv": "x,y\n1,2\n2,4\n3,7\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    run = build(folder, folder, **options)
    assert run.returncode == 0, run.stdout
    return run.stdout
