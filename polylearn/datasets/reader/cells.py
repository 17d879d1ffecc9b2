"""Many cells in one run of bytes, so that NumPy can cut them without a loop."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from polylearn._support.arrays import Flags, Indices

LINE_END, QUOTE, SPACE = b'\n" '


@dataclass
class Cells:
    content: bytes | bytearray  # UTF-8, row after row, with a line end after each cell
    ends: Indices  # where those line ends are, in the shape of the table
    _holding: dict[str, Flags] = field(default_factory=dict)

    def holding(self, character: str) -> Flags:
        """Which cells have this ASCII character in them."""
        if character not in self._holding:
            found = self._holding[character] = np.zeros(self.ends.shape, dtype=bool)
            if character.encode() in self.content:
                places = np.flatnonzero(np.frombuffer(self.content, np.uint8) == ord(character))
                found.put(np.searchsorted(self.ends.ravel(), places), True)
        return self._holding[character]

    def may_be_blank(self, position: int) -> Indices:
        """The rows whose cell in this column is empty or ends in a space."""
        last = np.frombuffer(self.content, np.uint8).take(self.ends[:, position] - 1)
        return np.flatnonzero(last <= SPACE)

    def text(self, cells: Indices) -> str:
        """The cells with these numbers, counted row after row, with a cell to a line."""
        stops = self.ends.take(cells) + 1
        sizes = stops - np.where(cells > 0, self.ends.take(cells - 1) + 1, 0)
        places = np.repeat(stops - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
        return np.frombuffer(self.content, np.uint8).take(places[:-1]).tobytes().decode()


def from_rows(rows: Iterable[list[str]], width: int) -> Cells:
    lines = [cell.replace("\n", " ") + "\n" for row in rows for cell in row]
    return _parted_by_line_ends("".join(lines).encode(), width)


def from_regular_lines(lines: str, separator: str, width: int) -> Cells | None:
    """The cells of lines that each hold one full row, with quotes only around whole cells."""
    if not separator.isascii():
        return None
    content = bytearray(lines, "utf-8")
    codes = np.frombuffer(content, np.uint8)
    is_line_end = codes == LINE_END
    is_end = is_line_end | (codes == ord(separator))
    if has_quotes := QUOTE in content:
        quotes = np.flatnonzero(codes == QUOTE)
        stretches = np.diff(quotes, prepend=0, append=len(codes))
        is_end &= np.repeat(np.arange(len(stretches)) & 1 == 0, stretches)  # outside the quotes
        if not (is_end[quotes[::2] - 1].all() and is_end[quotes[1::2] + 1].all()):
            return None
    ends = np.flatnonzero(is_end)
    is_regular = len(ends) == width * np.count_nonzero(is_line_end)
    if not is_regular or not is_line_end.take(ends[width - 1 :: width]).all():
        return None
    codes[ends] = LINE_END
    if has_quotes:
        return _parted_by_line_ends(content.replace(b'"', b""), width)
    return Cells(content, ends.reshape(-1, width))


def from_words(lines: str, width: int) -> Cells | None:
    """The cells of ASCII lines that each hold one full row, parted by any number of spaces."""
    codes = np.frombuffer(lines.encode(), np.uint8)
    is_gap = (codes == SPACE) | (codes == LINE_END)
    follows_gap = np.append(True, is_gap[:-1])
    if (is_gap & follows_gap).any():
        single = codes.compress(~follows_gap | (codes != SPACE)).tobytes()
        lines = single.replace(b" \n", b"\n").decode()
    cells = from_regular_lines(lines, " ", width)
    return None if width == 1 and "\n\n" in "\n" + lines else cells  # a blank line is no row


def _parted_by_line_ends(content: bytes | bytearray, width: int) -> Cells:
    ends = np.flatnonzero(np.frombuffer(content, np.uint8) == LINE_END)
    return Cells(content, ends.reshape(-1, width))
