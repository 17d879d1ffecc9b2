"""A small chart in the text's own colour, to be read in the page or from a photocopy."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

from polylearn.practice.problems.wording import show

LEFT, RIGHT, TOP, BOTTOM = 46, 346, 8, 168
DASHES = ["none", "7 4", "1.5 3.5", "10 3 2 3"]

Points = Sequence[tuple[float, float]]


class Axis(NamedTuple):
    """Its ticks rise in equal steps, and the first and last are its ends."""

    label: str
    ticks: Sequence[float]

    def share(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


def chart(x: Axis, y: Axis, lines: Mapping[str, Points], dots: Points = ()) -> str:
    """SVG of up to four lines, told apart by their dashes, and of any dots."""

    def across(value: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * x.share(value), 1)

    def up(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * y.share(value), 1)

    parts = []
    for tick in x.ticks:
        parts.append(_line([(across(tick), TOP), (across(tick), BOTTOM)], 'opacity=".25"'))
        parts.append(_text(across(tick), BOTTOM + 14, show(tick), "middle"))
    for tick in y.ticks:
        strength = 'opacity=".25"' if tick else ""
        parts.append(_line([(LEFT, up(tick)), (RIGHT, up(tick))], strength))
        parts.append(_text(LEFT - 6, up(tick) + 4, show(tick), "end"))
    parts.append(_text((LEFT + RIGHT) / 2, BOTTOM + 30, x.label, "middle"))
    parts.append(
        f'<g transform="rotate(-90)">{_text(-(TOP + BOTTOM) / 2, 12, y.label, "middle")}</g>'
    )
    for i, (name, points) in enumerate(lines.items()):
        style, height = f'stroke-width="2" stroke-dasharray="{DASHES[i]}"', TOP + 10 + 18 * i
        parts.append(_line([(across(a), up(b)) for a, b in points], style))
        parts.append(_line([(RIGHT + 10, height), (RIGHT + 40, height)], style))
        parts.append(_text(RIGHT + 46, height + 4, name, "start"))
    parts += [f'<circle cx="{across(a)}" cy="{up(b)}" r="2.5"/>' for a, b in dots]

    # A reader who cannot see the chart is given its numbers.
    series = {**lines, "Points": dots} if dots else lines
    alt = f"{y.label} against {x.label}. " + " ".join(
        f"{name}: {', '.join(f'{show(b, 1)} at {show(a, 1)}' for a, b in points)}."
        for name, points in series.items()
    )
    width, height = RIGHT + (124 if lines else 14), BOTTOM + 36
    return (
        f'<svg role="img" aria-label="{escape(alt)}" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" fill="currentColor" font-size="12" '
        f'font-family="sans-serif">{"".join(parts)}</svg>'
    )


def _line(points: Points, style: str) -> str:
    path = " ".join(f"{a},{b}" for a, b in points)
    return f'<polyline points="{path}" fill="none" stroke="currentColor" {style}/>'


def _text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'
