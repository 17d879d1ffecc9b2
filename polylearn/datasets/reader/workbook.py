"""Rows of cells from one sheet of a workbook."""

import io
import re
import sys
import zipfile
import zlib
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from polylearn._support.progress import progress
from polylearn.datasets.reader.grid import BLOCK_CELLS, TOP_ROWS, Block, Row, block_of
from polylearn.datasets.reader.header import has_name
from polylearn.datasets.reader.source import File, ReadError, check_bytes, check_cells, read_bytes
from polylearn.datasets.reader.spelling import STORED, is_number

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
BUILT_IN = {"9", "10"}  # the numbers of the formats 0% and 0.00%
_QUOTED = re.compile(r'"[^"]*"|\\.')  # a % in quotes is only a label, and multiplies nothing


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, OLD_EXCEL))


class Sheet:
    separator = None

    def __init__(self, sheet: CalamineSheet, skip: Collection[int], content: bytes) -> None:
        self.name, self._sheet, self._skip = sheet.name, sheet, skip
        self._percent = _percent_cells(content, sheet.name)
        self.last_line = sheet.end[0] + 1 if sheet.end else 0
        self.top = list(islice(self._rows(), TOP_ROWS))

    def blocks(self, start: int, width: int) -> Iterator[Block]:
        """The rows from row ``start`` on."""
        rows = (row for row in self._rows() if row.line >= start)
        while batch := list(islice(rows, BLOCK_CELLS // width + 1)):
            yield block_of(batch, width)

    def _rows(self) -> Iterator[Row]:
        if not self._sheet.start:
            return
        with _plain_failures():
            for line, values in enumerate(self._sheet.iter_rows(), 1):
                if line not in self._skip and values.count("") < len(values):
                    cells = enumerate(values, self._sheet.start[1] + 1)
                    yield Row(line, [_as_text(v, (line, c) in self._percent) for c, v in cells])


def list_sheets(path: File) -> list[str]:
    """The names of a workbook's visible sheets. A text file has none."""
    content = read_bytes(path)
    with _plain_failures():
        return _visible(_load(content)) if is_workbook(content) else []


def open_sheet(
    content: bytes, wanted: str | int | None, target: object, skip: Collection[int], as_text: bool
) -> Sheet:
    """The sheet asked for, or else the only one that can be meant."""
    with _plain_failures():
        sheets = [Sheet(sheet, skip, content) for sheet in _unpack_with_a_bar(content, wanted)]
    tables = [s for s in sheets if any(as_text or is_number(c) for r in s.top for c in r.cells)]
    tables = tables or [sheet for sheet in sheets if sheet.top] or sheets[:1]
    tables = [s for s in tables if any(has_name(row, target) for row in s.top)] or tables
    if len(tables) > 1:
        names = [sheet.name for sheet in tables]
        problem = f"The sheets {names} could each be the table."
        raise ReadError(problem, f"Say which, as in sheet={names[0]!r}.", "sheet", names)
    return tables[0]


@contextmanager
def _plain_failures() -> Iterator[None]:
    """Put whatever the workbook's libraries fail with into words."""
    damage = (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError)
    try:
        yield
    except BaseException as error:
        # A panic in calamine's Rust is no Exception, and its class cannot be imported.
        is_panic = type(error).__name__ == "PanicException"
        if not (is_panic or isinstance(error, (*damage, OverflowError, NotImplementedError))):
            raise
        raise ReadError(
            f"The file cannot be opened as a workbook ({error}). If it is a zip archive, unpack "
            "it. If it has a password, is damaged, or has a huge number formatted as a date or "
            "time, save a fresh copy as CSV."
        ) from None


def _unpack_with_a_bar(content: bytes, wanted: str | int | None) -> list[CalamineSheet]:
    if sys.platform == "emscripten":  # Python in a browser has no threads
        return _unpack(content, wanted)
    # Unpacking is one long call, so it runs aside while the bar shows the time going by.
    with ThreadPoolExecutor(1) as aside:
        job = aside.submit(_unpack, content, wanted)
        for _ in progress(iter(lambda: len(wait([job], 0.1).not_done), 0), "Unpacking"):
            pass
    return job.result()


def _unpack(content: bytes, wanted: str | int | None) -> list[CalamineSheet]:
    book = _load(content)
    sheets = enumerate(book.sheet_names)
    named = [name for i, name in sheets if wanted == i or has_name(Row(i, [name]), wanted)]
    names = _visible(book) if wanted is None else named
    if not names:
        problem = f"There is no sheet {wanted!r}. The sheets are {book.sheet_names}."
        raise ReadError(problem, setting="sheet", choices=book.sheet_names)
    return [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]


def _visible(book: CalamineWorkbook) -> list[str]:
    return [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]


def _load(content: bytes) -> CalamineWorkbook:
    """Open a workbook, unless it says of itself that it would unpack huge."""
    if content.startswith(ZIP):
        book = zipfile.ZipFile(io.BytesIO(content))
        check_bytes(sum(part.file_size for part in book.infolist()), "Unpacked, the workbook")
        for name in book.namelist():
            start = book.open(name).read(4096) if name.startswith("xl/worksheets/") else b""
            # One stray cell far away makes every cell before it take memory.
            if corner := re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', start):
                check_cells(int(corner[2]), _column_number(corner[1]))
    return CalamineWorkbook.from_filelike(io.BytesIO(content))


def _percent_cells(content: bytes, sheet: str) -> set[tuple[int, int]]:
    """The row and column of each cell that an .xlsx shows in percent. Calamine does not say."""
    if not content.startswith(ZIP):
        return set()
    book = zipfile.ZipFile(io.BytesIO(content))
    if "xl/styles.xml" not in book.namelist() or not (styles := _percent_styles(book)):
        return set()
    tags = re.findall(rb'<(?:\w+:)?c ([^>]*\bs="(?:%b)"[^>]*)' % styles, _xml(book, sheet))
    places = re.findall(rb'\br="([A-Z]+)(\d+)"', b" ".join(tags))
    return {(int(row), _column_number(letters)) for letters, row in places}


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


def _column_number(letters: bytes) -> int:
    """1 for A, and 27 for AA."""
    return sum((letter - ord("@")) * 26**i for i, letter in enumerate(reversed(letters)))


def _as_text(value: object, is_percent: bool = False) -> str:
    if not isinstance(value, float):
        return str(value)
    if is_percent:
        return _as_text(float(f"{100 * value:.15g}")) + "%"  # 15 digits, as Excel keeps
    text = repr(value).removesuffix(".0")
    return text if "e" in text or "." not in text else text + STORED
