"""Numbers, lists, settings and small tables, as they print."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from textwrap import fill
from typing import Any

Cells = list[list[str]]  # a table, headings first


def listed(items: Sequence[object], most: int = 20, between: str = ", ") -> str:
    """The first items, and a count of the rest."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return between.join(map(str, items[:most])) + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def on_lines(lines: Sequence[int], most: int = 20) -> str:
    return f"{'line' if len(lines) == 1 else 'lines'} {listed(lines, most)}"


def with_reasons(left_out: Mapping[str, str]) -> str:
    return listed([f"{name} ({why})" for name, why in left_out.items()])


def fact_sheet(title: str, facts: Mapping[str, str]) -> str:
    """A title, over each fact that is not empty, beside its label."""
    lines = [
        fill(fact, 88, initial_indent=f"  {label + ':':<10}", subsequent_indent=" " * 12)
        for label, fact in facts.items()
        if fact
    ]
    return "\n".join([title, *lines])


def shown(value: Any) -> str:
    """One setting's value."""
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def as_typed(settings: dict[str, Any]) -> str:
    """Settings, as they would be typed."""
    return ", ".join(f"{name}={shown(value)}" for name, value in settings.items())


def lined_up(table: Cells, align: Callable[[str, int], str] = str.rjust) -> list[str]:
    """The rows of a table, indented, with each column padded to one width."""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ["  " + "  ".join(map(align, row, widths)).rstrip() for row in table]


def p_value(p: float) -> str:
    """A p-value, down to the least that R prints."""
    return "<2e-16" if p < 2e-16 else f"{p:.1e}" if p < 0.001 else f"{p:.4f}"


def figure(value: float, digits: int = 3) -> str:
    """A result, rounded to the digits that deserve belief."""
    return exactly(float(f"{value:.{digits}g}"))


def placed(value: float, spread: float) -> str:
    """A value with enough digits to place it within a column of this spread."""
    return figure(value, 3 + int(math.log10(max(abs(value) / (spread or 1.0), 1))))


def exactly(value: float) -> str:
    """A value as a file would have it. Four digits, which may be a year, get no comma."""
    return f"{value + 0.0:{',' if abs(value) >= 1e4 else ''}.12g}".replace("-", "−")


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"


def quoted(names: Iterable[str], most: int = 5) -> str:
    return listed([f"“{clipped(name, 80)}”" for name in names], most)
