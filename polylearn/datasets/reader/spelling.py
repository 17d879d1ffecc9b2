"""How people write a number, or the lack of one, in a single cell."""

import re
from collections.abc import Iterable
from functools import lru_cache
from math import isfinite
from typing import NamedTuple
from unicodedata import normalize

OTHER_MARK = {".": ",", ",": "."}
# A number that a workbook stores is beyond doubt. With this exponent, which nobody types and which
# is never shown, 1.234 cannot be taken for 1,234.
STORED = "e-0000"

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

MOST_UNITS = 3  # with more endings than this, a column holds names, as "2 Oak" and "7 Elm"
MINUTES_IN = {"d": 1440, "h": 60, "m": 1, "s": 1 / 60}
# The same digits mean either, so a column in this form has a unit of its own.
TWO_PARTS = "hours or minutes"

_ORDINAL_OR_MONTH = r"(?i:st|nd|rd|th|am|pm|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b"
_WITH_UNIT = re.compile(
    rf"(.*\d) ?(?!{_ORDINAL_OR_MONTH})((?:°|[mgslLhtkKVAWNJ]\b|[^\W\d_]{{2}})[^\s\d]{{0,12}}[23]?)"
)
_CLOCK = re.compile(r"(?:(\d+) days?,? )?(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")
_SPAN = r"(\d+(?:\.\d+)?) ?(d(?:ays?)?|h(?:(?:ou)?rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)"
_SPANS = re.compile(rf"(?:{_SPAN},? ?)+", re.IGNORECASE)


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


def read_amount(cell: str, mark: str) -> Number | None:
    """The number in a cell and its unit, as in 8GB. A duration, such as 1:02:03, is in minutes.

    One such cell could as well be a code, so it is a number only in a column that ``has_units``.
    """
    cell = " ".join(cell.split())
    if number := read_number(cell, mark):
        return number
    if clock := _CLOCK.fullmatch(cell):
        days, first, second, third = (float(part) for part in clock.groups("0"))
        if clock[4] is None:
            return Number(24 * days + first + second / 60, TWO_PARTS)
        return Number(1440 * days + 60 * first + second + third / 60, "min")
    spans = re.findall(_SPAN, cell.lower()) if _SPANS.fullmatch(cell) else []
    if len(spans) > 1:
        return Number(sum(float(size) * MINUTES_IN[unit[0]] for size, unit in spans), "min")
    if (match := _WITH_UNIT.fullmatch(cell)) and (number := read_number(match[1], mark)):
        return Number(number.value, number.symbol + _one_spelling(match[2]))
    return None


def has_units(cells: Iterable[str]) -> bool:
    """Whether at least half of these cells are durations, or numbers with one of a few units."""
    filled = [cell for cell in cells if not is_missing(cell)]
    spelled = (cell for cell in filled if not is_number(cell))
    amounts = (read_amount(cell, ".") or read_amount(cell, ",") for cell in spelled)
    units = [amount.symbol for amount in amounts if amount]
    return 2 * len(units) >= len(filled) and 0 < len(set(units)) <= MOST_UNITS


def _one_spelling(unit: str) -> str:
    """So that "1 year" and "2 Years" agree. In a short unit, as mW and MW, case can matter."""
    unit = unit.rstrip(".")
    return unit.lower().removesuffix("s") if len(unit) > 2 and "/" not in unit else unit
