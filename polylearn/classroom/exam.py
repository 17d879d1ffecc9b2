"""An exam's folder: choosing its problems, drawing each version, and keeping them the same."""

import hashlib
import json
import secrets
from collections import Counter
from dataclasses import asdict, dataclass, field
from itertools import count, islice, product
from pathlib import Path
from string import ascii_uppercase
from types import FunctionType
from typing import Any

from numpy.random import Generator, default_rng

from polylearn._saving.files import write_whole
from polylearn._support.progress import progress
from polylearn.classroom import formats, papers
from polylearn.classroom.folder import GITIGNORE
from polylearn.classroom.source import faults_placed
from polylearn.practice import Question
from polylearn.practice.problems import PROBLEMS, Problem

MOST_VERSIONS = 1000
NEIGHBOURS = 3  # Versions this near each other have different answers, where a problem allows it.
TRIES = 20


@dataclass
class Settings:
    lessons: list[int] = field(default_factory=lambda: list(range(1, 14)))
    versions: int = 4
    problems: int = 10
    skip: list[str] = field(default_factory=list)
    own: str = ""
    title: str = "Fitting and validating regression models"
    multiple_choice: bool = False


class Exam:
    """``private/key.json`` holds the secret, the settings, and a fingerprint of each version."""

    def __init__(self, path: Path) -> None:
        self.path, self.papers, self.private = path, path / "papers", path / "private"
        self.key = self.private / "key.json"
        stored: formats.Record = {"secret": secrets.token_hex(32), "settings": {}, "written": {}}
        if self.key.exists():
            stored = formats.loads("exam", self.key.read_bytes(), str(self.key))
        self.secret, self.written = stored["secret"], stored["written"]
        self.settings = Settings(**stored["settings"])

    def write(self, settings: Settings, formulas: str, replace: bool) -> list[Problem]:
        """Write every paper and its key, and return the problems that they share."""
        if not 1 <= settings.versions <= MOST_VERSIONS:
            raise ValueError(f"--versions must be from 1 to {MOST_VERSIONS}.")
        problems = self._choose(settings) + own_problems(settings.own)
        if not problems:
            raise ValueError("The paper would be empty. Raise --problems, or give --own.")
        versions = self._draw(problems, settings)
        written = {name: _fingerprint(paper) for name, paper in versions.items()}
        changed = [name for name in self.written if self.written[name] != written.get(name)]
        if changed and not replace:
            raise ValueError(
                f"This would change or remove paper {changed[0]} and its key, so nothing was "
                "written. If no paper has been printed, add --replace. Otherwise name a new "
                "folder."
            )

        files = {self.papers / "formulas.html": papers.formula_sheet(formulas)}
        for name, paper in progress(versions.items(), "Setting"):
            about = papers.Heading(settings.title, name, settings.multiple_choice)
            files[self.papers / f"{name}.html"] = papers.paper(about, paper)
            files[self.private / f"{name}.html"] = papers.key(about, paper)
        self.papers.mkdir(parents=True, exist_ok=True)
        self.private.mkdir(mode=0o700, exist_ok=True)
        write_whole(self.path / ".gitignore", GITIGNORE)
        record = formats.stamped(
            "exam", secret=self.secret, settings=asdict(settings), written=written
        )
        # First, so that running it again mends a run that was cut short.
        write_whole(self.key, json.dumps(record, indent=1).encode())
        for name in self.written.keys() - written.keys():
            (self.papers / f"{name}.html").unlink(missing_ok=True)
            (self.private / f"{name}.html").unlink(missing_ok=True)
        for path, text in files.items():
            write_whole(path, text.encode())
        return problems

    def _generator(self, *purpose: object) -> Generator:
        seed = hashlib.blake2b(repr(purpose).encode(), key=bytes.fromhex(self.secret)).digest()
        return default_rng(int.from_bytes(seed))

    def _choose(self, settings: Settings) -> list[Problem]:
        """Spread evenly over the lessons, with every third asking for judgement."""
        for name in set(settings.skip) - {problem.name for problem in PROBLEMS}:
            raise ValueError(f"No problem is called {name}. Each key gives its problems' names.")
        left = [p for p in PROBLEMS if p.lesson in settings.lessons and p.name not in settings.skip]
        if not 0 <= settings.problems <= len(left):
            raise ValueError(
                f"Those lessons have {len(left)} problems, so --problems must be from 0 to that."
            )
        left.sort(key=lambda problem: self._generator("choice", problem.name).random())
        chosen: list[Problem] = []
        for place in range(settings.problems):
            used = Counter(problem.lesson for problem in chosen)
            chosen.append(
                min(left, key=lambda p: (used[p.lesson], p.judgement != (place % 3 == 1)))
            )
            left.remove(chosen[-1])
        return sorted(chosen, key=PROBLEMS.index)

    def _draw(self, problems: list[Problem], settings: Settings) -> dict[str, papers.Paper]:
        """Every version has the same problems, with its own numbers and in its own order."""
        letters = (each for size in count(1) for each in product(ascii_uppercase, repeat=size))
        versions: dict[str, papers.Paper] = {
            "".join(each): [] for each in islice(letters, settings.versions)
        }
        for problem in problems:
            rng, answers = self._generator("numbers", problem.name), list[str]()
            for paper in versions.values():
                with faults_placed(Path(settings.own or problem.write.__code__.co_filename)):
                    for _ in range(TRIES):
                        question = _checked(problem, problem(rng), settings.multiple_choice)
                        if question.right[0] not in answers[-NEIGHBOURS:]:
                            break
                answers.append(question.right[0])
                paper.append(papers.Item(problem, question, []))
        for name, paper in versions.items():
            rng = self._generator("order", name)
            for item in paper:
                options = item.question.options()
                item.options.extend(options[i] for i in rng.permutation(len(options)))
            paper[:] = [paper[i] for i in rng.permutation(len(paper))]
        return versions


def own_problems(file: str) -> list[Problem]:
    """The functions that an instructor's file lists in ``PROBLEMS``."""
    if not file:
        return []
    path = Path(file)
    if path.suffix != ".py" or not path.is_file():
        raise ValueError(f"{path} is no .py file. Say where your problems are with --own.")
    names: dict[str, Any] = {"__name__": __name__, "__file__": file}
    with faults_placed(path):
        exec(compile(path.read_text(encoding="utf-8-sig"), path, "exec"), names)
    listed = names.get("PROBLEMS")
    if not isinstance(listed, list | tuple) or not all(
        isinstance(each, FunctionType) for each in listed
    ):
        raise ValueError(f"{path} must list its functions, as in PROBLEMS = [first, second].")
    return list(map(Problem, listed))


def _checked(problem: Problem, question: object, multiple_choice: bool) -> Question:
    if not isinstance(question, Question):
        raise TypeError(f"{problem.name} must return a Question.")
    options = [question.right, *question.wrong]
    if any(
        isinstance(o, str) or [isinstance(part, str) for part in o] != [True] * 2 for o in options
    ):
        raise TypeError(
            f"Each option of {problem.name} must be two strings: (answer, explanation)."
        )
    if len({answer for answer, _ in options}) < len(options):
        raise ValueError(f"{problem.name} gave two options with the same answer.")
    if multiple_choice and not question.wrong:
        raise ValueError(f"{problem.name} has no wrong options, so it cannot be multiple choice.")
    return question


def _fingerprint(paper: papers.Paper) -> str:
    """Of all that a student sees, and which option is right. An explanation may be reworded."""
    seen = [
        [question.prompt, question.picture, question.right[0], [text for text, _ in options]]
        for _, question, options in paper
    ]
    return hashlib.sha256(json.dumps(seen).encode()).hexdigest()[:16]
