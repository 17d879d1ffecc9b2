"""Lists, settings and small tables, as they print."""

from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import Any


def listed(items: Sequence[object], most: int = 20) -> str:
    """The first items, with commas between, and a count of the rest."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more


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


def lined_up(table: list[list[str]]) -> list[str]:
    """The rows of a table, indented, with each column aligned on its right."""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ["  " + "  ".join(map(str.rjust, row, widths)) for row in table]


def figure(number: float) -> str:
    """Four significant digits, or all those before the point."""
    return f"{number:.0f}" if 1000 <= abs(number) < 1e9 else f"{number:#.4g}"


def p_value(p: float) -> str:
    """A p-value, down to the least that R prints."""
    return "<2e-16" if p < 2e-16 else f"{p:.1e}" if p < 0.001 else f"{p:.4f}"
