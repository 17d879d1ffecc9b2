"""Drawing small numbers and stories, and writing them as a lecturer would."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from numpy.random import Generator

T = TypeVar("T")
Table = Mapping[str, Iterable[float | str]]


class Story(NamedTuple):
    """What the rows are, a target with its unit, and two inputs."""

    rows: str
    target: str
    unit: str
    input: str
    other: str


STORIES = [
    Story("deliveries", "journey time", "minutes", "distance", "load"),
    Story("apple trees", "yield", "kilograms", "trunk width", "age"),
    Story("batteries", "running time", "hours", "capacity", "age"),
    Story("seedlings", "height", "centimetres", "daily light", "watering"),
    Story("bicycle repairs", "cost", "euros", "working time", "number of parts"),
    Story("lambs", "mass", "kilograms", "age", "daily feed"),
    Story("kilns", "firing time", "hours", "load", "wall thickness"),
    Story("wells", "water depth", "metres", "rainfall", "altitude"),
]


def pick(rng: Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def shuffled(rng: Generator, items: Sequence[T]) -> list[T]:
    return [items[i] for i in rng.permutation(len(items))]


def whole(rng: Generator, low: int, high: int) -> int:
    """A whole number from ``low`` to ``high``, both included."""
    return int(rng.integers(low, high + 1))


def distinct(rng: Generator, low: int, high: int, count: int) -> list[int]:
    return shuffled(rng, range(low, high + 1))[:count]


def signed(rng: Generator, low: int, high: int) -> int:
    return pick(rng, [-1, 1]) * whole(rng, low, high)


def squares(values: Iterable[float]) -> float:
    return sum(value**2 for value in values)


def show(value: float, decimals: int = 2) -> str:
    """Rounded, with a real minus sign and no trailing zeros."""
    # A half goes away from zero, as it does by hand.
    return f"{round(value * (1 + 1e-12), decimals):z.10g}".replace("-", "−")


def factor(value: float) -> str:
    """A number that follows another in a product or a difference."""
    return f"({show(value)})" if value < 0 else show(value)


def listed(values: Iterable[float]) -> str:
    return ", ".join(map(show, values))


def added(values: Sequence[float]) -> str:
    """Such as 3 − 2 + 5."""
    return formula(*((value, "") for value in values))


def formula(*terms: tuple[float, str]) -> str:
    """Such as 3 − x + 2x², from pairs of a coefficient and what it multiplies."""
    text = ""
    for value, name in terms:
        size = "" if name and abs(value) == 1 and name[0] != " " else show(abs(value))
        text += f" {'−' if value < 0 else '+'} {size}{name}"
    return text.removeprefix(" + ") if text.startswith(" +") else f"−{text[3:]}"


def table(rows: Table) -> str:
    """A Markdown table between blank lines. Its first row is its heading."""
    cells = [
        [name, *(cell if isinstance(cell, str) else show(cell) for cell in row)]
        for name, row in rows.items()
    ]
    cells.insert(1, [":--", *["--:"] * (len(cells[0]) - 1)])
    return "\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in cells) + "\n\n"
