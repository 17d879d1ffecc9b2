"""Cut lines whose columns are parted by spaces.

Counting words is not enough: an empty cell leaves no word, and "north rig" is two. Where the
file is padded into columns, each word belongs to the column that it stands in.
"""

import re
from bisect import bisect
from collections import Counter
from dataclasses import dataclass

from polylearn.datasets.reader.spelling import is_number, is_word

_WORD = re.compile(r'"[^"]*"|\S+(?: [(\[][^\d)\]][^)\]]*[)\]](?!\S))?')  # "load (N)" is one


@dataclass
class _Span:
    start: int
    end: int
    has_text: bool


class Aligned:
    """The columns of a file that starts with the lines in ``sample``."""

    def __init__(self, sample: list[str]) -> None:
        self._spans = _spans(sample)
        self._starts = [span.start for span in self._spans]
        self._has_text = any(span.has_text for span in self._spans)

    def takes_as_they_come(self, words: int) -> bool:
        """Whether a line of this many words has a cell for each, wherever they stand."""
        return not self._spans or (words == len(self._spans) and not self._has_text)

    def cut(self, line: str) -> list[str]:
        words, spans = words_of(line), self._spans
        if words[:1] == ["#"] or self.takes_as_they_come(len(words)):
            return words
        if not any(map(is_number, words)) and (names := _names_over(spans, line)):
            return names
        cells = [""] * len(spans)
        for word in _WORD.finditer(line):
            start, end = word.span()
            last = max(bisect(self._starts, end - 1) - 1, 0)
            if last and start < spans[last - 1].end:
                return words  # it stands in two columns, so this line is not aligned
            following = spans[min(last + 1, len(spans) - 1)]
            if 0 <= following.start - end < start - spans[last].end:
                last += 1
            cells[last] = (cells[last] + " " + word[0].strip('"')).strip()
        joined = (" " in c and not span.has_text for c, span in zip(cells, spans, strict=True))
        return words if len(words) == len(spans) and any(joined) else cells


def _names_over(spans: list[_Span], line: str) -> list[str] | None:
    """The line's phrases, if one stands over each column, however far it overhangs."""
    phrases = list(re.finditer(r"\S+(?: \S+)*", line))
    if len(phrases) == len(spans) and all(
        phrase.start() < span.end and span.start < phrase.end()
        for phrase, span in zip(phrases, spans, strict=True)
    ):
        return [phrase[0].strip('"') for phrase in phrases]
    return None


def words_of(line: str) -> list[str]:
    if '"' in line or "(" in line or "[" in line:
        return [word.strip('"') for word in _WORD.findall(line)]
    return line.split()


def _spans(sample: list[str]) -> list[_Span]:
    """Where the columns stand, or nothing if the lines are not padded into columns."""
    lines = [line.rstrip() for line in sample if not line.startswith("#")]
    if not any("  " in line for line in lines) or any("\t" in line for line in lines):
        return []
    lines = [line for line in lines if any(map(is_number, words_of(line)))]
    # A title or footnote may have a number too, but seldom as many words as another line.
    rows = list(map(words_of, lines))
    counts = Counter(map(len, rows))
    full = [i for i, row in enumerate(rows) if counts[len(row)] > 1 or sum(map(is_number, row)) > 2]
    body = lines[full[0] : full[-1] + 1] if full else lines
    words = [(*w.span(), i, w[0]) for i, line in enumerate(body) for w in _WORD.finditer(line)]
    spans: list[_Span] = []
    numbered: set[int] = set()  # the lines with a number in the last span
    for start, end, line, word in sorted(words):
        is_text = is_word(word)
        # One space parts two numbers, but joins two words into a phrase.
        if not spans or start > spans[-1].end + (is_text and spans[-1].has_text):
            spans.append(_Span(start, end, is_text))
            numbered = set()
        if is_number(word):
            if line in numbered and not spans[-1].has_text:
                return []
            numbered.add(line)
        spans[-1].end = max(spans[-1].end, end)
        spans[-1].has_text |= is_text
    return spans if len(spans) > 1 else []
