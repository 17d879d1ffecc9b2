"""A column and a table of columns, the same whether they come from a file or from a frame."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from polylearn._support.arrays import Flags, Indices, Vector
from polylearn._support.tables import find_column
from polylearn.datasets.reader.source import ReadError
from polylearn.datasets.reader.spelling import NO_LABEL, STORED, TRUTHS

# Among numbers, this many words are slips. There may be more, if the numbers are far more varied.
STRAY_SHARE, VALUES_TO_A_WORD = 0.1, 3
MOST_LABELS = 100  # with more values than this, a column of amounts is no category


@dataclass(eq=False)
class Column:
    name: str
    missing: set[str]  # the user's own signs that a value is missing
    text: str = field(default="", repr=False)  # a cell to a line, which takes little memory
    numbers: Vector = field(default_factory=lambda: np.empty(0))  # NaN where a cell has none
    words: Flags = field(default_factory=lambda: np.empty(0, bool))  # no number, yet not missing
    kept: Flags | None = None  # the lines of the text that are its rows, if not all are
    given: np.ndarray | None = None  # a frame's own values
    lines: Indices | None = None  # where each row is, in a file
    units: tuple[str, ...] = ()  # such as %, € or km, and "" for a bare number among them
    has_units: bool = False  # whether 8GB is a number here
    has_name: bool = True  # of its own
    is_category: bool = False  # by a frame's own account
    doubt: ReadError | None = None  # why the numbers cannot be trusted

    def only(self, rows: Flags, lines: Indices) -> "Column":
        """A file's column, without the rows that are not data."""
        numbers, words = self.numbers[rows], self.words[rows]
        return replace(self, numbers=numbers, words=words, kept=rows, lines=lines)

    def cells(self, rows: Indices) -> list[str]:
        """These lines of the text."""
        content = f"\n{self.text}\n".encode(errors="replace") if len(rows) else b""
        # A few cells are sliced out much faster than all of them are split.
        ends = np.flatnonzero(np.frombuffer(content, np.uint8) == ord("\n"))
        return [content[ends[row] : ends[row + 1]].decode().strip() for row in rows]

    def holding(self, character: str) -> Flags:
        """Which lines of the text have this character in them."""
        if character not in self.text:
            return np.zeros(len(self.numbers), bool)
        return np.array([character in cell for cell in self.text.split("\n")])

    def read_cells(self) -> np.ndarray:
        """Each cell as it was written, or as a frame gave it."""
        if self.given is not None:
            return self.given
        cells = self.text.replace(STORED, "").split("\n")
        written = np.array(list(map(str.strip, cells)), dtype=object)
        return written if self.kept is None else written[self.kept]

    @cached_property
    def labels(self) -> np.ndarray:
        """Each cell as text, with None for a missing value."""
        cells, no_label = self.read_cells(), NO_LABEL | self.missing
        cells = cells.astype("M8[s]").astype(str) if cells.dtype.kind == "M" else cells
        texts = ["" if cell is None else str(cell).strip() for cell in cells.tolist()]
        return np.array([None if text in no_label else text for text in texts], dtype=object)

    @property
    def has_number(self) -> Flags:
        return ~np.isnan(self.numbers)

    @cached_property
    def present(self) -> Vector:
        return self.numbers[self.has_number]

    @cached_property
    def strays(self) -> list[str]:
        """The different words in the column."""
        return list(dict.fromkeys(self.labels[self.words])) if self.words.any() else []

    @property
    def is_blank(self) -> bool:
        """Whether it has no name and no cells, as after a trailing separator."""
        return not (self.has_name or self.has_number.any() or any(self.read_cells()))

    def is_mostly_numbers(self, rows: Flags | bool = True) -> bool:
        numbers = np.count_nonzero(self.has_number & rows)
        return bool(numbers and numbers >= np.count_nonzero(self.words & rows))

    @property
    def is_numeric(self) -> bool:
        """Whether it holds numbers, with at most a few words such as "lost" among them."""
        if len(self.units) > 1 or not self.is_mostly_numbers():
            return False
        if self.words.sum() <= STRAY_SHARE * len(self.present):
            return True
        return len(np.unique(self.present)) > VALUES_TO_A_WORD * len(self.strays) + 2

    def is_mixed(self, rows: Flags | bool = True) -> bool:
        """Whether its numbers have units, but not all the same one, or words among them."""
        return self.has_units and (len(self.units) > 1 or bool((self.words & rows).any()))

    def trusted_numbers(self) -> Vector:
        if self.doubt:
            raise self.doubt
        return self.numbers

    def checked_numbers(self) -> Vector:
        """The numbers, unless there is a word among them or anything would have to be guessed."""
        strays = np.flatnonzero(self.words)
        if not self.is_mostly_numbers():
            found = f"it has {self.quoted(strays[0])}" if len(strays) else "it is empty"
            raise ReadError(
                f"{self.name!r} is not a column of numbers: {found}. Choose another, or write it "
                "as plain numbers, with 0 and 1 for no and yes."
            )
        if len(strays):
            more = f", and {len(strays) - 1:,} more like it" if len(strays) > 1 else ""
            raise ReadError(
                f"{self.name!r} has {self.quoted(strays[0])}, which is not a number like the "
                f"rest{more}.",
                f"Mend it in the file, pass missing={self.strays[:1]} if it means no value, or "
                "leave this column out.",
                "missing",
                self.strays,
            )
        return self.trusted_numbers()

    def values(self) -> np.ndarray:
        """What the column holds: numbers, true and false, or text."""
        # A few labels that repeat, such as 2WD, 4WD and FWD, are categories and no slip.
        few = min(len(self.numbers) // 2, MOST_LABELS)
        is_label = self.is_mixed() and len(set(self.labels)) <= few
        if self.is_mostly_numbers() and not is_label:
            return self.checked_numbers()
        distinct = {label.casefold() for label in set(self.labels) - {None}}
        if distinct <= TRUTHS.keys():
            return np.array([TRUTHS[cell.casefold()] if cell else np.nan for cell in self.labels])
        return np.array([label or "" for label in self.labels], dtype=object)

    def place(self, row: int) -> str:
        return f"row {row} (counting from 0)" if self.lines is None else f"line {self.lines[row]}"

    def quoted(self, row: int) -> str:
        return f"{str(self.read_cells()[row])[:60]!r} on {self.place(row)}"


@dataclass(eq=False)
class Source:
    """Columns of equal length. ``lines`` places each row in its file, if there is one."""

    columns: list[Column]
    name: str = ""
    has_names: bool = True
    lines: Indices | None = None
    left_out: Mapping[str, str] = field(default_factory=dict)  # other columns, and why
    skipped: Mapping[int, str] = field(default_factory=dict)  # what the lines that are no data were
    is_short: Flags | bool = False  # the rows that stop before their last number
    dropped: list[int] = field(default_factory=list)  # the lines that read_table found incomplete
    logs: Mapping[str, str] = field(default_factory=dict)  # for each log(name) made by hand

    def __len__(self) -> int:
        return len(self.columns[0].numbers)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def __getitem__(self, key: object) -> Column:
        """A column by its name, whatever the case, or by its position."""
        try:
            return self.columns[find_column(key, self.names)]
        except ValueError as error:
            if self.lines is None or not isinstance(key, str):
                raise
            advice, setting = "A position, counted from 0, works too.", None
            if not self.has_names:
                advice += " The file seems to have no row of names: see header=."
                setting = "header"
            elif not "".join(self.names).isascii():
                advice += " If the names look garbled, pass the encoding, as in encoding='cp1250'."
                setting = "encoding"
            raise ReadError(str(error), advice, setting) from None


def shown_names(names: list[str]) -> list[str]:
    """A name of its own for every column, even one that has none or shares one."""
    counts = Counter(names)
    return [
        f"column {p}" if not name else name if counts[name] == 1 else f"{name} (column {p})"
        for p, name in enumerate(names)
    ]
