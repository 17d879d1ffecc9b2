"""What the page's script must know of each code cell, and of each text cell to write in."""

import json
import re
from difflib import get_close_matches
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
# A last paragraph that is all in italics.
INVITATION = re.compile(r"(?:\A|\n\n)([*_])(?![*_ ])((?:(?!\n\n).)+)\1\s*\Z", re.DOTALL)
# A lesson that opens with such an import has exercises that the page cannot check.
NEEDS_JUPYTERLAB = re.compile(r"^(import|from) (pandas|sklearn)\b", re.MULTILINE)
# The words of each lesson's questions, as readers' saved work first knew them.
FIRST_QUESTIONS = Path(__file__).with_name("first_questions.json")


class Listed(TypedDict):
    id: str
    index: int
    source: str
    kind: str
    questions: list[str]
    formerly: dict[str, str]


class Words(TypedDict):
    """A text cell to write in. The reader's words follow ``lead``, in place of ``invitation``."""

    id: str
    index: int
    lead: str
    invitation: str


def notebook_cells(path: Path) -> list[dict[str, Any]]:
    return list(published(path)["cells"])


def list_cells(page: str, path: Path, doctree: nodes.document) -> list[Listed]:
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
        name = _name(cell, index, listed)
        node = shown.get(index, nodes.container())
        node["ids"].insert(0, f"cell-{name}")
        html = BeautifulSoup(
            "".join(raw.astext() for raw in node.findall(nodes.raw)), "html.parser"
        )
        kind = next((kind for kind, mark in KINDS.items() if html.select_one(mark)), "code")
        if kind == "code" and any(node.findall(nodes.image)):
            kind = "picture"
        # A question is known by its words, less its number.
        prompts = [prompt.text.partition(". ")[2] for prompt in html.select(".pl-prompt")]
        listed.append(
            Listed(
                id=name,
                index=index,
                source=cell["source"].replace("\r\n", "\n"),
                kind=kind,
                questions=list(map(_question_id, prompts)),
                formerly=_former_ids(page, prompts),
            )
        )
    return listed


def list_words(path: Path, doctree: nodes.document) -> list[Words]:
    """List the text cells tagged ``your-words``, and follow each with the anchor ``cell-ID``."""
    last_blocks = {
        node.line // LINES_PER_CELL - 1: node
        for node in doctree.findall(nodes.Element)
        if node.line and isinstance(node.parent, nodes.section | nodes.document)
    }
    listed: list[Words] = []
    for index, cell in enumerate(notebook_cells(path)):
        tags, block = cell["metadata"].get("tags", []), last_blocks.get(index)
        if cell["cell_type"] != "markdown" or "your-words" not in tags or block is None:
            continue
        name, lead = _name(cell, index, listed), INVITATION.sub("", cell["source"])
        invitation = block.astext() if lead != cell["source"] else ""
        block.parent.insert(block.parent.index(block) + 1, nodes.container(ids=[f"cell-{name}"]))
        listed.append(Words(id=name, index=index, lead=lead, invitation=invitation))
    return listed


def _name(cell: dict[str, Any], index: int, others: list[Listed] | list[Words]) -> str:
    # Notebooks from before 2021 have no ids.
    name = cell.get("id") or fingerprint(cell["source"].encode())
    return f"{name}-{index}" if any(name == each["id"] for each in others) else name


def _question_id(prompt: str) -> str:
    return f"question-{fingerprint(prompt.encode())}"


def _former_ids(page: str, prompts: list[str]) -> dict[str, str]:
    """For each of these questions that is a rewording, the id that it had at first."""
    first = json.loads(FIRST_QUESTIONS.read_bytes()).get(page, [])
    new = [prompt for prompt in prompts if prompt not in first]
    return {
        _question_id(reworded): _question_id(prompt)
        for prompt in first
        if prompt not in prompts
        for reworded in get_close_matches(prompt, new, n=1)
    }


def tasks(cells: list[Listed]) -> list[str]:
    """The ids of all that counts toward progress: the exercises and the quiz questions."""
    can_run = not (cells and NEEDS_JUPYTERLAB.search(cells[0]["source"]))
    exercises = [cell["id"] for cell in cells if cell["kind"] == "exercise" and can_run]
    return exercises + [question for cell in cells for question in cell["questions"]]
