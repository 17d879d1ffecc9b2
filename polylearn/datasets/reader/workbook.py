"""Rows of cells from one sheet of a workbook."""

import io
import re
import sys
import zipfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING
from xml.etree.ElementTree import ParseError

from polylearn._support.progress import progress
from polylearn.datasets.reader.error import ReadError
from polylearn.datasets.reader.grid import BLOCK_CELLS, TOP_ROWS, Block, Row, block_of
from polylearn.datasets.reader.header import has_name
from polylearn.datasets.reader.percent import column_number, percent_cells
from polylearn.datasets.reader.source import check_bytes, check_cells
from polylearn.datasets.reader.spelling import STORED, is_number

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, OLD_EXCEL))


class Sheet:
    separator = None

    def __init__(self, sheet: "CalamineSheet", skip: Collection[int], content: bytes) -> None:
        self.name, self._sheet, self._skip = sheet.name, sheet, skip
        self._percent = percent_cells(content, sheet.name)
        self.last_line = sheet.end[0] + 1 if sheet.end else 0
        self.top = list(islice(self._rows(), TOP_ROWS))

    def blocks(self, start: int, width: int) -> Iterator[Block]:
        """The rows from row ``start`` on."""
        rows = (row for row in self._rows() if row.line >= start)
        height = BLOCK_CELLS // width + 1
        batches = iter(lambda: list(islice(rows, height)), [])
        for batch in progress(batches, "Reading", self._sheet.height // height + 1):
            yield block_of(batch, width)

    def _rows(self) -> Iterator[Row]:
        if not self._sheet.start:
            return
        first_column = self._sheet.start[1]
        with _plain_failures():
            for line, values in enumerate(self._sheet.iter_rows(), 1):
                if line not in self._skip and values.count("") < len(values):
                    cells = list(map(_as_text, values))
                    for column in self._percent.get(line, []):
                        _show_in_percent(cells, values, column - first_column)
                    yield Row(line, cells)


def sheet_names(content: bytes) -> list[str]:
    """The sheets that a person who opens the workbook sees."""
    from python_calamine import load_workbook

    with _plain_failures():
        _check_size(content)
        return _visible(load_workbook(io.BytesIO(content)))


def open_sheet(
    content: bytes, wanted: str | int | None, target: object, skip: Collection[int], as_text: bool
) -> Sheet:
    """The sheet asked for, or else the only one that can be meant."""
    with _plain_failures():
        _check_size(content)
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
    from python_calamine import CalamineError

    expected = (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        OverflowError,
        NotImplementedError,
        ParseError,
    )
    try:
        yield
    except BaseException as error:
        # A panic in calamine's Rust is no Exception, and its class cannot be imported.
        if not isinstance(error, expected) and type(error).__name__ != "PanicException":
            raise
        raise ReadError(
            f"The file cannot be opened as a workbook ({error}). If it is a zip archive, unpack "
            "it. If it has a password, is damaged, or has a huge number formatted as a date or "
            "time, save a fresh copy as CSV."
        ) from None


def _unpack_with_a_bar(content: bytes, wanted: str | int | None) -> "list[CalamineSheet]":
    if sys.platform == "emscripten":  # Python in a browser has no threads
        return _unpack(content, wanted)
    # Unpacking is one long call, so it runs aside while the bar shows the time going by.
    with ThreadPoolExecutor(1) as aside:
        job = aside.submit(_unpack, content, wanted)
        for _ in progress(iter(lambda: len(wait([job], 0.1).not_done), 0), "Unpacking"):
            pass
    return job.result()


def _unpack(content: bytes, wanted: str | int | None) -> "list[CalamineSheet]":
    from python_calamine import load_workbook

    book = load_workbook(io.BytesIO(content))
    if wanted is None:
        names = _visible(book)
    else:
        names = [
            name
            for position, name in enumerate(book.sheet_names)
            if wanted == position or has_name(Row(0, [name]), wanted)
        ]
    if not names:
        problem = f"There is no sheet {wanted!r}. The sheets are {book.sheet_names}."
        raise ReadError(problem, setting="sheet", choices=book.sheet_names)
    return [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]


def _visible(book: "CalamineWorkbook") -> list[str]:
    from python_calamine import SheetVisibleEnum

    return [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]


def _check_size(content: bytes) -> None:
    """Refuse a small file that would unpack huge, from what it says of itself."""
    if not content.startswith(ZIP):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_bytes(sum(part.file_size for part in archive.infolist()), "Unpacked, the workbook")
        for name in archive.namelist():
            if not name.startswith("xl/worksheets/"):
                continue
            with archive.open(name) as sheet:
                corner = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096))
            if corner:  # one stray cell far away makes every cell before it take memory
                check_cells(int(corner[2]), column_number(corner[1]))


def _show_in_percent(cells: list[str], values: Sequence[object], position: int) -> None:
    if 0 <= position < len(values) and isinstance(value := values[position], float):
        cells[position] = _as_text(float(f"{100 * value:.15g}")) + "%"  # 15 digits, as Excel keeps


def _as_text(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    text = repr(value).removesuffix(".0")
    return text if "e" in text or "." not in text else text + STORED
