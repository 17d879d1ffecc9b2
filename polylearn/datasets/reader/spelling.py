"""How people write a number, or the lack of one, in a single cell."""

import re
from functools import lru_cache
from math import isfinite
from typing import NamedTuple
from unicodedata import normalize

OTHER_MARK = {".": ",", ",": "."}
# A number that a workbook stores is beyond doubt. Written 1.234e0, it cannot be taken for 1,234.
STORED = "e0"

# Dashes, curly and Arabic marks, and the unseen characters that pasted text brings along.
_PLAIN_SIGNS = str.maketrans("−–—‐‑’٫٬", "-----'.'", "\u200b\u200e\u200f\u061c\ufeff")
_DIGITS_TO_ZERO = str.maketrans("123456789", "0" * 9)
_SYMBOL = (
    r"(?:[%‰$€£¥₹₩₽₺₪₴฿₫₱₦]|[A-Z]{1,2}\$|USD|EUR|GBP|CHF|SEK|NOK|DKK|PLN"
    r"|(?:kr|Fr|Rs|руб)\.?|р\.|zł|Kč|Ft|lei)"
)
_NO_VALUE = re.compile(
    r"[\W_]*+(?:n[./ ]?[adv]|nan|nat|null|none|nil|missing|unknown|not available|k\.a)?[\W_]*+"
    r"|\.[a-z]"  # Stata's and SAS's
    r"|#[¡¿]?[^\W\d]+(?:/0)?[!?]|#\w/\w|#(?:div/0|value|ref|name|num)|(?:err|fehler) ?:\d+",
    re.IGNORECASE,
)
# Among labels only what programs write is missing: None may be a treatment, and ND a state.
NO_LABEL = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null", "?", "."}
TRUTHS = {"true": True, "false": False}
_ACCOUNTANTS_ZERO = re.compile(rf"{_SYMBOL} *-|- *{_SYMBOL}")


def _pattern(mark: str) -> re.Pattern[str]:
    gap = f"[{OTHER_MARK[mark]} ']"
    grouped = rf"[1-9]\d{{0,2}}(?:{gap}\d{{3}})+|[1-9]\d?(?:{gap}\d\d)+{gap}\d{{3}}"  # or 12,34,567
    return re.compile(
        rf"""'?(?P<before>[-+(]?\ *+(?:{_SYMBOL}\ *+)?[-+(]?)
        (?=[.,]?\d)(?:(?P<whole>{grouped}|\d*)(?:[{mark}](?:--?|(?P<fraction>\d*)))?  # 12,- is 12
                     |(?P<scientific>\d*[.,]?\d*(?:[eE][-+]?\d+|D[-+]\d+)))
        (?P<after>[-)]?\ ?{_SYMBOL}?[-)]?)""",
        re.VERBOSE,
    )


_NUMBER = {mark: _pattern(mark) for mark in OTHER_MARK}
_SIGN = re.compile(r"[-+()]")
_SIGNS = {("", ""): 1, ("+", ""): 1, ("-", ""): -1, ("", "-"): -1, ("(", ")"): -1}


class Number(NamedTuple):
    value: float
    symbol: str  # such as % or €, if one is written with it


def read_number(cell: str, mark: str) -> Number | None:
    """The number in a cell whose decimal mark is ``mark``, if it holds one and nothing else."""
    if not cell.isascii():
        # Folding would also turn 10² into 102, so digits are left alone.
        cell = "".join(c if c.isnumeric() else normalize("NFKC", c) for c in cell)
        cell = cell.translate(_PLAIN_SIGNS)
    cell = cell.strip()
    match = _NUMBER[mark].fullmatch(cell)
    if not match:
        is_zero = _ACCOUNTANTS_ZERO.fullmatch(cell) and "%" not in cell
        return Number(0.0, cell.strip("- ")) if is_zero else None
    before, whole, fraction, scientific, after = match.groups("")
    signs = "".join(_SIGN.findall(before)), "".join(_SIGN.findall(after))
    digits = scientific.replace(",", ".").replace("D", "e")
    value = float(digits or "".join(filter(str.isdecimal, whole)) + "." + fraction)
    if signs not in _SIGNS or not isfinite(value):
        return None
    return Number(_SIGNS[signs] * value, (before + after).strip("-+() "))


@lru_cache(maxsize=4096)
def is_number(cell: str) -> bool:
    """Whether a cell is a number with either decimal mark."""
    return bool(read_number(cell, ".") or read_number(cell, ","))


def is_missing(cell: str) -> bool:
    """Whether a cell says that there is no value: blank, NA, ?, ***, #DIV/0! and the like."""
    return "∞" not in cell and bool(_NO_VALUE.fullmatch(cell.strip()))


def shape_of(text: str) -> str:
    """The text with every digit made a 0, so that dates or numbered labels come out alike."""
    return text.translate(_DIGITS_TO_ZERO)


def is_word(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)
