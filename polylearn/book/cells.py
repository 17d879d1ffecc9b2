"""What the page's script must know of each code cell."""

from pathlib import Path
from typing import Any, TypedDict

from bs4 import BeautifulSoup
from docutils import nodes

from polylearn.book.fetching import fingerprint
from polylearn.book.solutions import published

# A cell's kind is the first of these that its built output holds.
KINDS = {
    "exercise": ".pl-check",
    "quiz": ".pl-question",
    "form": ".pl-upload",
    "picture": ".pl-panels",
}
# MyST-NB numbers a notebook's lines from 10,000 in its first cell, 20,000 in its second, and so on.
LINES_PER_CELL = 10_000


class Listed(TypedDict):
    id: str
    index: int
    source: str
    kind: str
    questions: list[str]


def notebook_cells(path: Path) -> list[dict[str, Any]]:
    return list(published(path)["cells"])


def list_cells(path: Path, doctree: nodes.document) -> list[Listed]:
    """List a notebook's code cells, and give each in the page the anchor ``cell-ID``."""
    shown = {
        node["cell_index"]: node
        for node in doctree.findall(nodes.container)
        if node.get("nb_element") == "cell_code"
    }
    listed: list[Listed] = []
    for index, cell in enumerate(notebook_cells(path)):
        if cell["cell_type"] != "code":
            continue
        # Notebooks from before 2021 have no ids.
        name = cell.get("id") or fingerprint(cell["source"].encode())
        name += f"-{index}" * any(name == each["id"] for each in listed)
        node = shown.get(index, nodes.container())
        node["ids"].insert(0, f"cell-{name}")
        html = BeautifulSoup(
            "".join(raw.astext() for raw in node.findall(nodes.raw)), "html.parser"
        )
        kind = next((kind for kind, mark in KINDS.items() if html.select_one(mark)), "code")
        if kind == "code" and any(node.findall(nodes.image)):
            kind = "picture"
        if kind == "code" and "investigation" in cell["metadata"].get("tags", []):
            kind = "investigation"
        # A question is known by its words, less its number.
        prompts = [prompt.text.partition(". ")[2] for prompt in html.select(".pl-prompt")]
        questions = [f"question-{fingerprint(prompt.encode())}" for prompt in prompts]
        source = cell["source"].replace("\r\n", "\n")
        listed.append(Listed(id=name, index=index, source=source, kind=kind, questions=questions))
    return listed


def tasks(cells: list[Listed]) -> list[str]:
    """The ids of all that counts toward progress: the exercises and the quiz questions."""
    exercises = [cell["id"] for cell in cells if cell["kind"] == "exercise"]
    return exercises + [question for cell in cells for question in cell["questions"]]
