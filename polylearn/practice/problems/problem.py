"""What a problem is, and three ways to give one its options."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from math import isclose
from typing import NamedTuple

from numpy import sign
from numpy.random import Generator

from polylearn.practice._engine.quiz import Question
from polylearn.practice.problems.wording import pick, show, shuffled, whole

WRONG_OPTIONS = 3
MOST_DRAWS = 2000  # The fussiest problem here keeps about one draw in twenty.

Writer = Callable[[Generator], Question]


class Unsuitable(Exception):
    """These numbers make a poor problem, so others should be drawn."""


def require(condition: object) -> None:
    if not condition:
        raise Unsuitable


@dataclass(frozen=True)
class Problem:
    """A function from a generator to a ``Question``, and the notebook and heading that teach it."""

    write: Writer
    notebook: str = ""
    section: str = ""
    judgement: bool = False

    @property
    def name(self) -> str:
        return self.write.__name__

    @property
    def lesson(self) -> int:
        return int(self.notebook[:2])

    def __call__(self, rng: Generator) -> Question:
        for _ in range(MOST_DRAWS):
            try:
                return self.write(rng)
            except Unsuitable:
                continue
        raise ValueError(
            f"{self.name} never gave {WRONG_OPTIONS} or more mistakes that differ from each other, "
            "with none equal to the right answer."
        )


def taught_in(notebook: str, section: str, judgement: bool = False) -> Callable[[Writer], Problem]:
    return partial(Problem, notebook=notebook, section=section, judgement=judgement)


def numeric(
    rng: Generator,
    prompt: str,
    right: tuple[float, str],
    wrong: Sequence[tuple[float, str]],
    picture: str = "",
) -> Question:
    """A question whose answer is a number. Three of the ``wrong`` ones become its options."""
    answer, working = right
    # Two decimals would turn a small answer, such as a learning rate, into 0.
    decimals = next((d for d in range(2, 9) if isclose(round(answer, d), answer, rel_tol=0.02)), 2)
    written = show(answer, decimals)
    # A mistake that happened to give the right answer would pass unseen.
    require(all(show(value, decimals) != written for value, _ in wrong))
    distinct = {show(mistake[0], decimals): mistake for mistake in reversed(wrong)}
    require(len(distinct) >= WRONG_OPTIONS)
    sets = shuffled(rng, list(combinations(distinct, WRONG_OPTIONS)))

    def lower(texts: Sequence[str]) -> int:
        return sum(distinct[text][0] < answer for text in texts)

    def shorter(texts: Sequence[str]) -> float:
        return float(sum(sign(len(written) - len(text)) + 1 for text in texts) / 2)

    # Left alone, the right answer would tend to be a middle one, and the shortest.
    rank, length_rank = pick(rng, sorted(set(map(lower, sets)))), whole(rng, 0, WRONG_OPTIONS)
    chosen = min(sets, key=lambda texts: (lower(texts) != rank, abs(shorter(texts) - length_rank)))
    options = [(text, distinct[text][1]) for text in chosen]
    return Question(prompt, (written, working), options, picture)


def judged(
    prompt: str,
    case: str,
    working: str,
    verdicts: Mapping[str, tuple[str, str]],
    picture: str = "",
) -> Question:
    """A question whose story decides among fixed verdicts, each (answer, why it may be wrong)."""
    wrong = [verdict for name, verdict in verdicts.items() if name != case]
    return Question(prompt, (verdicts[case][0], working), wrong, picture)


class Step(NamedTuple):
    """A step of a report, told in several ways, and what to say about it."""

    sound: Sequence[str]
    flawed: Sequence[str]
    flaw: str
    harm: str
    defence: str


def find_the_flaw(rng: Generator, opening: str, steps: Sequence[Step]) -> Question:
    """A short report in which one step is flawed, or none."""
    faulty = pick(rng, [*steps, None])
    report = " ".join(pick(rng, step.flawed if step is faulty else step.sound) for step in steps)
    prompt = (
        f"> {opening} {report}\n\n"
        "This report has one serious flaw, or none. If it has one, what is it?"
    )
    wrong = [(step.flaw, step.defence) for step in steps if step is not faulty]
    no_flaw = "The report has no serious flaw."
    if faulty is None:
        return Question(prompt, (no_flaw, " ".join(step.defence for step in steps)), wrong)
    overlooked = f"This overlooks a flaw. {faulty.flaw}"
    return Question(prompt, (faulty.flaw, faulty.harm), [*wrong, (no_flaw, overlooked)])
