"""Settings and small tables, as they print."""

from typing import Any


def shown(value: Any) -> str:
    """One setting's value."""
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def listed(settings: dict[str, Any]) -> str:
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
