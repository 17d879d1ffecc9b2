"""What a column's name says of it: that it only labels the rows, names a source, or tells time."""

import re

import numpy as np

from polylearn._support.arrays import Vector


def word_set(text: str) -> set[str]:
    return set(text.split())


IDENTIFIER = word_set("id ids identifier pid uid uuid sku isbn")
NUMBERING = word_set("no nr lp # № nº key ref")
# These end the names of labels and of amounts alike: "Policy Number", "Reynolds number".
EITHER = word_set("num number nummer numero número numéro code")
ROW = word_set(
    "row rows rowname rownames name names rowid obs observation case record index idx unnamed "
    "serial order sample specimen run trial invoice ticket listing account phone reference ean upc "
    "ssn barcode probe proben versuch messung échantillon essai muestra amostra campione"
)
PERSON = word_set("subject participant patient respondent student customer employee")
CODE = word_set("zip zipcode postcode postal plz fips code")
YEAR = word_set("year years yr jahr année annee año ano anno jaar rok år")
DATE = word_set("date datetime timestamp ts datum fecha yearmonth yyyymm yyyymmdd")
# How many of each there are in a year, allowing every month 31 days.
PERIODS = {"quarter": 4, "qtr": 4, "period": 13, "week": 53, "day": 372, "hour": 372 * 24}
PERIODS |= dict.fromkeys(word_set("month mon mo mnth monat mois mes"), 12)
TIME = YEAR | DATE | PERIODS.keys() | word_set("time season days weeks months visit wave")
# A date that describes the thing in the row, and not when it was observed.
ORIGIN = word_set("birth birthdate birthday born dob built founded constructed hired joined")
SOURCE = word_set("sample specimen plot site batch animal plant tree pot tank cage litter farm")

YEARS = 1000, 2200
SHORTEST_INSIDE = 4  # letters: "age" is in "wage" and "storage" by chance
FIRST_COLUMN_NAMES = ("X", "...1")  # what R calls row labels that it has read back
LONG_NUMBER = 1000  # labels this long may repeat by a slip, where small counts repeat by chance
MOSTLY_DISTINCT, ALL_BUT_DISTINCT = 0.5, 0.98  # shares of the rows

_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[^\W\d_][^\W\dA-Z_]*|\d+|[#№]")
_GLUED = re.compile(r"(cust|user|emp|item|prod|.*(er|nt|ct|ee|se|le|ng))(id|no)|.+nummer|probennr")
_SHORT_FOR_NUMBER = re.compile(r"(?i)n°|\bl\.p\b")


def words(name: str) -> list[str]:
    """The words of "Order No.", "order_no" or "OrderNo", in lower case."""
    return [word.casefold() for word in _WORD.findall(name)]


def why_a_label(name: str, values: Vector, is_first: bool, is_alone: bool = False) -> str | None:
    """Gives "row numbers", "an identifier", or None for an amount. ``values`` have no NaN.

    ``is_first`` is whether it is the table's first column, and ``is_alone`` its only input.
    """
    # Numbering may be all there is to predict from, as with trial 1, 2, 3.
    if (is_alone and not is_an_identifier(name)) or not len(values):
        return None
    said, is_unnamed = _label_words(name), is_first and name in ("", "column 0")
    may_be_label = bool(EITHER.intersection(said[-1:]))
    is_label = is_unnamed or _numbers_rows(name)
    may_count = is_label or may_be_label or (is_first and name in FIRST_COLUMN_NAMES)
    if not may_count or (values % 1).any():
        return None
    if (np.diff(values) == 1).all():
        return "row numbers"
    distinct = len(np.unique(values))
    # What is only called a number must also look like a label: few left out, or many digits.
    is_dense = np.ptp(values) < 2 * distinct
    is_long = values.min() >= max(10 * LONG_NUMBER, values.max() / 10)
    is_label = is_label or (may_be_label and bool(is_dense or is_long))
    is_sure = is_an_identifier(name) or values.min() >= LONG_NUMBER
    least = MOSTLY_DISTINCT if is_sure else ALL_BUT_DISTINCT
    return "an identifier" if is_label and distinct > least * len(values) else None


def is_an_identifier(name: str) -> bool:
    """Whether the name says so outright, as "Student ID Number" does."""
    return bool(IDENTIFIER.intersection(_label_words(name)))


def is_a_source(name: str) -> bool:
    """Whether rows that share its value come from one person, place or thing, as "Store ID"."""
    said = _label_words(name)
    is_person = bool(said) and said[0] in PERSON and set(said[1:]) <= NUMBERING | EITHER
    return is_person or is_an_identifier(name)


def is_a_code(name: str) -> bool:
    return bool(CODE.intersection(_label_words(name)[-1:]))


def may_be_a_source(name: str) -> bool:
    said = set(words(name))
    return bool(said & SOURCE) and said <= SOURCE | NUMBERING | EITHER


def is_a_specimen(name: str) -> bool:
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


def _label_words(name: str) -> list[str]:
    """No words for a name that shows an amount or a time: "ID (mm)", "lines of code", "Week No"."""
    said = [word for word in words(_SHORT_FOR_NUMBER.sub("no", name)) if not word.isdigit()]
    return [] if "(" in name.partition(" (column ")[0] or {"of", *TIME} & {*said} else said


def _numbers_rows(name: str) -> bool:
    """Whether it would be a label if no two rows shared it, as "Order No" would."""
    if not (said := _label_words(name)):
        return False
    is_a_thing = said[0] in ROW | PERSON and set(said) <= ROW | PERSON | EITHER
    is_numbered = said[-1] in NUMBERING or bool(_GLUED.fullmatch(said[-1]))
    return is_a_thing or is_numbered or is_an_identifier(name)
