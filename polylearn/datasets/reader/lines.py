"""A text file's lines, decoded as they are needed, so that no second copy of it is held."""

import io
import sys
from collections.abc import Collection, Iterator

from polylearn.datasets.reader.error import ReadError

# A table has too few letters to tell one code page from another, so Windows' Western one stands
# for them all. Digits and separators are the same in each.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
STRAYS = "\0\ufeff\x1a"  # padding, byte order marks, and the end of a file in DOS


class Lines:
    """Each line ends in a line feed, and those to ``skip`` are blank."""

    def __init__(self, content: bytes, encoding: str | None, skip: Collection[int]) -> None:
        self._skip = skip
        try:
            self._file = io.TextIOWrapper(io.BytesIO(content), encoding or _encoding_of(content))
            self.go_to(1)
            self.count = sum(piece.count("\n") for piece in self.pieces(2**16))
        except (UnicodeError, LookupError):
            raise ReadError(
                f"The file cannot be read as {encoding or 'plain'} text.",
                "Save it as CSV or XLSX, or name its encoding, as in encoding='cp1252'.",
                "encoding",
            ) from None

    def go_to(self, line: int) -> None:
        self._file.seek(0)
        for _ in range(line - 1):
            self._file.readline()
        self._line = line

    def pieces(self, size: int = 0) -> Iterator[str]:
        """The rest of the file, in whole lines: ``size`` characters, and on to a line's end."""
        while piece := self._file.read(size) + self._file.readline():
            for stray in STRAYS:
                piece = piece.replace(stray, "")
            if self._skip:
                lines = list(enumerate(io.StringIO(piece), self._line))
                piece = "".join("\n" if number in self._skip else line for number, line in lines)
                self._line += len(lines)
            yield piece if piece.endswith("\n") else piece + "\n"


def _encoding_of(content: bytes) -> str:
    import chardet

    # Given the length as its limit, chardet would copy the content.
    found = chardet.detect(content, max_bytes=sys.maxsize, include_encodings=ENCODINGS)
    return found["encoding"] or ""
