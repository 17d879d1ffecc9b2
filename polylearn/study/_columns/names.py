"""What a column's name hints at, beyond the reader's test for identifiers."""

from polylearn._support.arrays import Vector
from polylearn.datasets.reader.identifiers import (
    DATE,
    EITHER,
    NUMBERING,
    PERIODS,
    PERSON,
    TIME,
    YEAR,
    word_set,
    words,
)

# A date that describes the thing in the row, and not when it was observed.
ORIGIN = word_set("birth birthdate birthday born dob built founded constructed hired joined")
SOURCE = word_set("sample specimen plot site batch animal plant tree pot tank cage litter farm")
YEARS = 1000, 2200
SHORTEST_INSIDE = 4  # letters: "age" is in "wage" and "storage" by chance


def may_name_a_source(name: str) -> bool:
    said = set(words(name))
    return bool(said & SOURCE) and said <= SOURCE | NUMBERING | EITHER


def names_a_specimen(name: str) -> bool:
    """Whether it stands for others of its kind, as a plot or a patient does and a shop may not."""
    return bool(set(words(name)) & (SOURCE | PERSON))


def tells_time(name: str) -> bool:
    return bool(TIME.intersection(words(name)))


def period(name: str) -> str | None:
    """The period that "Month" or "Week No" counts."""
    said = set(words(name)) - NUMBERING - EITHER
    return said.pop() if len(said) == 1 and said <= PERIODS.keys() else None


def holds_years(name: str, values: Vector) -> bool:
    is_named = {*YEAR, *DATE, "time", "season"}.intersection(words(name))
    return bool(is_named and YEARS[0] <= values.min() <= values.max() <= YEARS[1])


def related(name: str, other: str) -> bool:
    """Whether one name holds the other, as "logwage" holds "wage"."""
    short, long = sorted((words(name), words(other)), key=lambda each: len("".join(each)))
    is_inside = len(glued := "".join(short)) >= SHORTEST_INSIDE and glued in "".join(long)
    return bool(short) and (set(short) <= set(long) or is_inside)
