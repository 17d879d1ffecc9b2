"""How people write a number, or the lack of one, in a single cell."""

import re
from functools import lru_cache
from math import isfinite
from typing import NamedTuple
from unicodedata import normalize

OTHER_MARK = {".": ",", ",": "."}
# A number that a workbook stores is beyond doubt. Written 1.234e0, it cannot be taken for 1,234.
STORED = "e0"

_DASHES = str.maketrans("−–—‐‑’", "-----'")
_SYMBOL = r"(?:[%‰$€£¥₹₩₽₺₪]|[A-Z]{1,2}\$|USD|EUR|GBP|CHF|kr\.?|zł|Kč)"
_NO_VALUE = re.compile(
    r"[\W_]*+(?:n[./ ]?[ad]|nan|nat|null|none|nil|missing|unknown|not available|k\.a)?[\W_]*+"
    r"|#(?:div/0|value|ref|name|num|null|spill|calc|nv|wert)[!?]?|err:\d+",
    re.IGNORECASE,
)


def _pattern(mark: str) -> re.Pattern[str]:
    gap = f"[{OTHER_MARK[mark]} ']"
    grouped = rf"[1-9]\d{{0,2}}(?:{gap}\d{{3}})+|[1-9]\d?(?:{gap}\d\d)+{gap}\d{{3}}"  # or 12,34,567
    return re.compile(
        rf"""'?(?P<before>[-+(]?\ ?(?:{_SYMBOL}\ ?)?[-+(]?)
        (?=[.,]?\d)(?:(?P<whole>{grouped}|\d*)(?:[{mark}](?P<fraction>\d*))?
                     |(?P<scientific>\d*[.,]?\d*(?:[eE][-+]?\d+|D[-+]\d+)))
        (?P<after>[-)]?\ ?{_SYMBOL}?[-)]?)""",
        re.VERBOSE,
    )


_NUMBER = {mark: _pattern(mark) for mark in OTHER_MARK}
_SIGNS = {("", ""): 1, ("+", ""): 1, ("-", ""): -1, ("", "-"): -1, ("(", ")"): -1}


class Number(NamedTuple):
    value: float
    symbol: str  # such as % or €, if one is written with it


def read_number(cell: str, mark: str) -> Number | None:
    """The number in a cell whose decimal mark is ``mark``, if it holds one and nothing else."""
    if not cell.isascii():
        # Folding would also turn 10² into 102, so digits are left alone.
        cell = "".join(c if c.isnumeric() else normalize("NFKC", c) for c in cell)
        cell = cell.translate(_DASHES)
    match = _NUMBER[mark].fullmatch(cell.strip())
    if not match:
        return None
    before, whole, fraction, scientific, after = match.groups("")
    signs = re.sub(r"[^-+(]", "", before), re.sub(r"[^-)]", "", after)
    digits = scientific.replace(",", ".").replace("D", "e")
    value = float(digits or re.sub(r"\D", "", whole) + "." + fraction)
    if signs not in _SIGNS or not isfinite(value):
        return None
    return Number(_SIGNS[signs] * value, (before + after).strip("-+() "))


@lru_cache(maxsize=4096)
def is_number(cell: str) -> bool:
    """Whether a cell is a number with either decimal mark."""
    return any(read_number(cell, mark) for mark in OTHER_MARK)


def is_missing(cell: str) -> bool:
    """Whether a cell says that there is no value: blank, NA, ?, ***, #DIV/0! and the like."""
    return "∞" not in cell and bool(_NO_VALUE.fullmatch(cell.strip()))


def is_word(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)
