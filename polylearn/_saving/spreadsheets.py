"""Writing a CSV file that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    # Excel needs the mark to read anything but ASCII, and some other programs trip over it.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def inert(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    is_formula = text.startswith(("=", "+", "-", "@", "\t", "\r")) and len(text) > 1
    return f"'{text}" if is_formula else text
