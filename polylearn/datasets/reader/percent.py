"""Which cells of an .xlsx sheet are shown in percent. The library that reads it does not say."""

import io
import re
import zipfile
from xml.etree import ElementTree

BUILT_IN = {"9", "10"}  # the numbers of the formats 0% and 0.00%
_QUOTED = re.compile(r'"[^"]*"|\\.')  # a % in quotes is only a label, and multiplies nothing


def percent_cells(content: bytes, sheet: str) -> dict[int, list[int]]:
    """For each line that has such cells, their positions from 0."""
    found: dict[int, list[int]] = {}
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return found
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        if "xl/styles.xml" not in book.namelist() or not (styles := _percent_styles(book)):
            return found
        for tag in re.findall(
            rb"<(?:\w+:)?c ([^>]*\bs=\"(?:%b)\"[^>]*)" % styles, _xml(book, sheet)
        ):
            if place := re.search(rb'\br="([A-Z]+)(\d+)"', tag):
                found.setdefault(int(place[2]), []).append(column_number(place[1]) - 1)
    return found


def column_number(letters: bytes) -> int:
    """1 for A, and 27 for AA."""
    return sum((letter - ord("@")) * 26**i for i, letter in enumerate(reversed(letters)))


def _percent_styles(book: zipfile.ZipFile) -> bytes:
    """Their numbers, with | between."""
    styles = ElementTree.fromstring(book.read("xl/styles.xml"))
    own = {f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/*")}
    percent = BUILT_IN | {number for number, code in own.items() if "%" in _QUOTED.sub("", code)}
    used = (style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/*"))
    return b"|".join(b"%d" % i for i, number in enumerate(used) if number in percent)


def _xml(book: zipfile.ZipFile, sheet: str) -> bytes:
    sheets = ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind("{*}sheets/*")
    entry = next(each for each in sheets if each.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    path = next(each.get("Target", "") for each in links if each.get("Id") == link)
    return book.read(path.lstrip("/") if path.startswith("/") else f"xl/{path}")
