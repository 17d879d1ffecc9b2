"""A pair of axes, written as SVG. It has the size of the course's panels, which suits a phone."""

import copy
import math
import textwrap
from html import escape

import numpy as np

from polylearn.explore._engine.marks import Area, Curve, Mark, Points, Rectangles
from polylearn.explore._engine.projection import UNITS_PER_POINT, Array, Projection
from polylearn.page.drawing.axes import Artist, Axes
from polylearn.page.drawing.marks import Dots

# Lengths are in the marks' own units. The axes' top left corner is at (0, 0).
WIDTH = 260 * UNITS_PER_POINT
FONT = 11 * UNITS_PER_POINT
LETTER, LINE, TICK = 0.63 * FONT, 1.25 * FONT, 0.35 * FONT
# Panels whose labels fit in this room line up and share one scale.
LEAST_LEFT, LEAST_RIGHT, LEAST_ABOVE = 4.6 * FONT, FONT, 2 * FONT
SAMPLE = 2.2 * FONT
LONGEST_TICK = 20  # letters
# A browser loses precision on a line that goes much further out of view than this.
FAR = 1000 * WIDTH
# With more long strokes to and fro than this, a line is solid ink, and could take minutes to paint.
MOST_STROKES, SQUARE = 3000, 4 * UNITS_PER_POINT


class _Projection(Projection):
    def line(self, x: Array, y: Array) -> str:
        positions = np.rint(self(x, y).clip(-FAR, FAR))
        breaks = np.flatnonzero(np.isnan(positions).any(axis=1))
        runs = [run[~np.isnan(run).any(axis=1)] for run in np.split(positions, breaks)]
        corners = [_thinned(run).astype(int).ravel().tolist() for run in runs if len(run) > 1]
        return "".join("M" + " ".join(map(str, each)) for each in corners)


def _thinned(positions: Array) -> Array:
    """A line through fewer corners, which looks the same."""
    x, y = positions.T
    if np.sum(np.abs(np.diff(x.clip(0, WIDTH))) > SQUARE) > MOST_STROKES:
        # A scribble through unsorted x: it still visits each small square that it did.
        column, row = (positions.clip(-SQUARE, 2 * WIDTH) // SQUARE).T
        return positions[np.sort(np.unique(column * WIDTH + row, return_index=True)[1])]
    # Of neighbours in one column of the picture, only the ends and the extremes can be seen.
    starts = np.flatnonzero(np.diff(x, prepend=np.inf))
    if 4 * len(starts) >= len(x):
        return positions
    ends = np.append(starts[1:], len(x)) - 1
    heights = [y[starts], np.minimum.reduceat(y, starts), np.maximum.reduceat(y, starts), y[ends]]
    return np.column_stack([x[starts].repeat(4), np.transpose(heights).ravel()])


def written(axes: Axes) -> str:
    """The whole picture, on white whatever the page's theme."""
    height = WIDTH * axes.shape
    x_ends, y_ends = axes.xaxis.scaled(axes.get_xlim()), axes.yaxis.scaled(axes.get_ylim())

    def across(x: object) -> Array:
        return np.asarray((axes.xaxis.scaled(x) - x_ends[0]) / np.diff(x_ends)[0] * WIDTH)

    def down(y: object) -> Array:
        return np.asarray((y_ends[1] - axes.yaxis.scaled(y)) / np.diff(y_ends)[0] * height)

    project = _Projection(
        lambda points: np.column_stack([across(points[:, 0]), down(points[:, 1])]),
        (0, 0, WIDTH, height),
    )
    xticks = {float(across(x)): _cut(label) for x, label in axes.xaxis.ticks().items()}
    yticks = {float(down(y)): _cut(label) for y, label in axes.yaxis.ticks().items()}
    foot, left, bottom, right = _foot(xticks, height, axes.texts["xlabel"])
    side, side_left = _side(yticks, height, axes.texts["ylabel"])
    left = max(left, side_left, LEAST_LEFT)
    legend, bottom = _legend(axes.entries, FONT / 2 - left, bottom)
    title = _wrapped(axes.texts["title"], 0.85 * WIDTH)
    top = max(LEAST_ABOVE, LINE * len(title) + 0.7 * FONT)

    rules = [f"M{x:.0f} 0V{height:.0f}" for x in xticks] + [f"M0 {y:.0f}H{WIDTH}" for y in yticks]
    marks = [mark for artist in axes.artists for mark in artist.marks]
    marks.sort(key=lambda mark: isinstance(mark, Curve))  # Lines go on top, as in matplotlib.
    box = f'width="{WIDTH}" height="{height:.0f}"'
    width, depth = left + WIDTH + max(right, LEAST_RIGHT), top + bottom + FONT / 2
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width / 3:.0f}" height="{depth / 3:.0f}" '
        f'viewBox="{-left:.0f} {-top:.0f} {width:.0f} {depth:.0f}" font-size="{FONT}" '
        'font-family="Helvetica,Arial,sans-serif" stroke-linejoin="round" style="background:#fff">'
        f'<path d="{"".join(rules) if axes.has_grid else ""}" stroke="#ddd" stroke-width="3"/>'
        f"<svg {box}>{''.join(mark.svg(project) for mark in marks)}</svg>"
        f'<path d="M0 0V{height:.0f}H{WIDTH}" fill="none" stroke="#000" stroke-width="3"/>'
        f'<g font-weight="bold">{_text(title, 0, FONT - top + 0.3 * FONT, "start")}</g>'
        f"{foot}{side}{legend}</svg>"
    )


def _foot(ticks: dict[float, str], height: float, label: str) -> tuple[str, float, float, float]:
    """What goes below the axes, and how far it reaches left, down and past their right end."""
    longest = LETTER * max(map(len, ticks.values()), default=0)
    is_turned = np.abs(np.diff(list(ticks))).min(initial=np.inf) < longest + LETTER / 2
    if is_turned and longest < 5 * LETTER:  # Short labels stay level, and some are left out.
        ticks, is_turned = _spaced(ticks, longest + LETTER), False
    ticks = _spaced(ticks, LINE)
    y = height + TICK + FONT
    parts = [_ticks([f"M{x:.0f} {height:.0f}v{TICK:.0f}" for x in ticks])]
    for x, text in ticks.items():
        turn = f'<g transform="rotate(-45 {x:.0f} {y - FONT / 2:.0f})">' if is_turned else "<g>"
        parts.append(f"{turn}{_text([text], x, y, 'end' if is_turned else 'middle')}</g>")
    reach = {x: len(text) * LETTER * (0.75 if is_turned else 0.5) for x, text in ticks.items()}
    y += LINE + (max(reach.values()) - FONT / 2 if is_turned else 0)
    lines = _wrapped(label, WIDTH)
    parts.append(_text(lines, WIDTH / 2, y, "middle"))
    left = max((length - x for x, length in reach.items()), default=0)
    right = 0 if is_turned else max((x + each - WIDTH for x, each in reach.items()), default=0)
    return "".join(parts), left, y + LINE * max(len(lines) - 1, 0), right


def _side(ticks: dict[float, str], height: float, label: str) -> tuple[str, float]:
    """What goes beside the axes, and how far left it reaches."""
    ticks, lines = _spaced(ticks, FONT), _wrapped(label, 1.1 * height)
    left = 2 * TICK + LETTER * max(map(len, ticks.values()), default=0) + LINE * (len(lines) + 0.3)
    parts = [_ticks([f"M0 {y:.0f}h-{TICK:.0f}" for y in ticks])]
    parts += [_text([text], -1.5 * TICK, y + 0.35 * FONT, "end") for y, text in ticks.items()]
    turned = _text(lines, -height / 2, 1.1 * FONT - left, "middle")
    return f'{"".join(parts)}<g transform="rotate(-90)">{turned}</g>', left


def _legend(entries: list[tuple[str, Artist]], start: float, y: float) -> tuple[str, float]:
    """Rows of entries below the axes, where they cover nothing, and how far down they reach."""
    parts, x = [], math.inf
    for label, artist in entries:
        lines = _wrapped(label, WIDTH - start - SAMPLE)
        width = SAMPLE + FONT + LETTER * max(map(len, lines), default=0)
        if x + width > WIDTH or len(lines) > 1:
            x, y = start if width > WIDTH else 0, y + 1.15 * LINE
        parts += [_sample(mark, x, y - 0.35 * FONT) for mark in artist.marks]
        parts.append(_text(lines, x + SAMPLE + TICK, y, "start"))
        x, y = x + width, y + LINE * max(len(lines) - 1, 0)
    return "".join(parts), y


def _sample(mark: Mark, x: float, y: float) -> str:
    style = mark.style.but(opacity=max(mark.style.opacity, 0.5))  # A faint one would not show.
    if isinstance(mark, Points):
        sample = copy.copy(mark)
        sample.style, sample.coordinates = style, (np.array([x + SAMPLE / 2]), np.array([y]))
        if isinstance(sample, Dots):
            sample.sizes, sample.faces = np.ravel(sample.sizes)[:1], sample.faces[:1]
        mark = sample
    elif isinstance(mark, Area | Rectangles):
        mark = Rectangles(x, y - TICK, x + SAMPLE, y + TICK, style)
    else:
        mark = Curve([x, x + SAMPLE], y, style)
    return mark.svg(_Projection(lambda points: points, (-FAR, -FAR, FAR, FAR)))


def _spaced(ticks: dict[float, str], room: float) -> dict[float, str]:
    """The ticks, less any that would be written over the one before."""
    kept: dict[float, str] = {}
    for place, label in sorted(ticks.items()):
        if not kept or place - next(reversed(kept)) >= room:
            kept[place] = label
    return kept


def _ticks(strokes: list[str]) -> str:
    return f'<path d="{"".join(strokes)}" stroke="#000" stroke-width="3"/>'


def _cut(label: str) -> str:
    return label if len(label) <= LONGEST_TICK else f"{label[: LONGEST_TICK - 1]}…"


def _wrapped(text: str, room: float) -> list[str]:
    letters = int(room / LETTER * 1.1)  # Words are narrower than digits.
    return [line for each in text.splitlines() for line in textwrap.wrap(each, letters)]


def _text(lines: list[str], x: float, y: float, anchor: str) -> str:
    return "".join(
        f'<text x="{x:.0f}" y="{y + i * LINE:.0f}" text-anchor="{anchor}">{escape(line)}</text>'
        for i, line in enumerate(lines)
    )
