"""How a student's picture differs from the one asked for. Each function gives "" if it does not."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from polylearn.explore._engine.marks import Curve, Mark, Points, Rectangles
from polylearn.explore._engine.projection import Array
from polylearn.explore._engine.sketch import Side, Sketch, extent

NOTHING = "Your function drew nothing. It need return nothing, but it must call `plt` to draw."
JOINED = "You joined the rows with a line. Use `scatter`, which leaves them as separate points."
LAST_PANEL = "`plt` draws and writes on the last panel, so use this one's own name."
ZIGZAG = (
    "Your curve doubles back on itself. `plot` joins its points in the order that it is given "
    "them, so their x values must be in order."
)
# As shares of a picture's range: how far a point may be off, and how far a line may cut a corner.
EXACT, SMOOTH = 1e-6, 0.03


def in_substance(drawn: Sequence[Sketch], wanted: Sequence[Sketch]) -> str:
    """What is amiss in the data or the scales."""
    if not any(sketch.marks for sketch in drawn):
        return NOTHING
    if len(drawn) != len(wanted):
        return f"This needs {_panels(len(wanted))}, and your picture has {_panels(len(drawn))}."
    return _first(map(_substance, drawn, wanted))


def in_finish(drawn: Sequence[Sketch], wanted: Sequence[Sketch], names: Sequence[str]) -> str:
    """What is amiss in the labels or the limits. ``names`` were given to the student's function."""
    return _first(_finish(one, other, names) for one, other in zip(drawn, wanted, strict=True))


def _panels(count: int) -> str:
    return "one panel" if count == 1 else f"{count} panels"


def _first(panels: Iterable[Iterator[str]]) -> str:
    slips = [next(panel, "") for panel in panels]
    for number, slip in enumerate(slips, 1):
        if slip:
            where = f"Look at panel {number}. " if len(slips) > 1 else ""
            may_have_strayed = number < len(slips) and re.search("Nothing|no |a label", slip)
            return f"{where}{slip} {LAST_PANEL}" if may_have_strayed else where + slip
    return ""


def _substance(drawn: Sketch, wanted: Sketch) -> Iterator[str]:
    if not drawn.marks and wanted.marks:
        yield "Nothing is drawn on it."
    points, wanted_points = _rows(drawn, Points), _rows(wanted, Points)
    lines = [mark for mark in drawn.marks if isinstance(mark, Curve) and not _is_level(mark)]
    lines = [line for line in lines if len(_as_rows(line)) > 1]
    joining = [line for line in lines if _same(_as_rows(line), wanted_points)]
    if joining and (not len(points) or _doubles_back(joining[0])):
        yield JOINED
    if not _same(points, wanted_points):
        yield _about_points(points, wanted_points)
    if not _same(bars := _rows(drawn, Rectangles), wanted_bars := _rows(wanted, Rectangles)):
        count = f"{len(wanted_bars)} bars, and it has {len(bars)}"
        same_count = len(bars) == len(wanted_bars)
        yield (
            "Your bars count the wrong values: print the array that you give `hist`."
            if same_count
            else f"Your picture should have {count}."
        )

    curves = [mark for mark in wanted.marks if isinstance(mark, Curve)]
    if any(map(_doubles_back, lines)) and not any(map(_doubles_back, curves)):
        yield ZIGZAG
    for curve in curves:
        if _is_level(curve):
            levels = [extent(mark)[1][0] for mark in drawn.marks if _is_level(mark)]
            if (height := extent(curve)[1][0]) not in levels:
                yield f"The points are right. Now add a horizontal line at {height:g}."
        elif not lines:
            yield "The points are right, but there is no curve. Draw it with `plot`."
        elif all(slips := [_about_curve(line, curve) for line in lines]):
            yield slips[0]
    for name, side, wanted_side in [("x", drawn.x, wanted.x), ("y", drawn.y, wanted.y)]:
        if side.scale != wanted_side.scale:
            yield f"The {name} axis should have a {wanted_side.scale} scale."


def _about_points(points: Array, wanted: Array) -> str:
    if not len(wanted):
        return "This picture should have no separate points."
    if not len(points):
        return "There are no points. Draw one for each row, with `scatter`."
    if _same(points[:, ::-1], wanted):
        return "Your axes are swapped. The first argument goes across, and the second goes up."
    across, up = (_same(points[:, [i]], wanted[:, [i]]) for i in (0, 1))
    if across and up:
        return "The values are right but wrongly paired. Each point must be one row's own two."
    if across or up:
        right, wrong = ("across", "heights") if across else ("up", "places across")
        return f"Your points have the right values going {right}, but their {wrong} are wrong."
    if len(points) != len(wanted):
        return (
            f"There should be {len(wanted)} points, one for each row, and you drew {len(points)}."
        )
    return "Your points are not the ones asked for, either across or up."


def _about_curve(line: Mark, wanted: Mark) -> str:
    if np.array_equal(line.coordinates, wanted.coordinates):
        return ""
    if _doubles_back(wanted):  # A known mistake may be a scribble, and this is not that one.
        return ZIGZAG
    (x, y), (wanted_x, wanted_y) = (
        rows[rows[:, 0].argsort()].T for rows in (_as_rows(line), _as_rows(wanted))
    )
    inside, room = (wanted_x[0] <= x) & (x <= wanted_x[-1]), SMOOTH * np.ptp(wanted_y)
    if (np.abs(y - np.interp(x, wanted_x, wanted_y))[inside] > room / 10).any():
        return "The points are right, but your line is not the fitted curve."
    if max(x[0] - wanted_x[0], wanted_x[-1] - x[-1]) > SMOOTH * np.ptp(wanted_x):
        return "Your curve stops short of some of the rows. Run it from `x.min()` to `x.max()`."
    if (np.abs(wanted_y - np.interp(wanted_x, x, y)) > room).any():
        return "Your curve has corners. `plot` joins its points with straight lines: give it more."
    return ""


def _finish(drawn: Sketch, wanted: Sketch, names: Sequence[str]) -> Iterator[str]:
    if _says(drawn.x, wanted.y, but_not=wanted.x) and _says(drawn.y, wanted.x, but_not=wanted.y):
        yield "The data is right, but each label is on the other's axis. `xlabel` is the one below."
    for i, (name, side, other) in enumerate([("x", drawn.x, wanted.x), ("y", drawn.y, wanted.y)]):
        if other.label and not side.label.strip():
            yield (
                f"The data is right. Now give the {name} axis a label, by calling "
                f"`plt.{name}label(...)`, or a panel's `set({name}label=...)`."
            )
        if other.label in names and other.label.lower() not in side.label.lower():
            yield (
                f"The {name} axis should say “{other.label}” here. Label it with the name that "
                "your function was given, and put no quotes round that variable."
            )
        values = np.concatenate([extent(m)[i] for m in wanted.marks if not isinstance(m, Curve)])
        low, high = side.limits
        if low > high:
            yield f"The {name} axis runs backwards. Give its lower limit first."
        if max(low - values.min(), values.max() - high) > EXACT * np.ptp(values):
            yield f"Your limits on the {name} axis hide some of the data. Leave them to pyplot."


def _says(side: Side, other: Side, but_not: Side) -> bool:
    """Whether a label has the stem of another's first word, as "predictions" has of "predicted"."""
    label = side.label.lower()
    return other.label.lower()[:5] in label and but_not.label.lower()[:5] not in label


def _as_rows(mark: Mark) -> Array:
    rows = np.transpose(mark.coordinates)
    return np.asarray(rows[np.isfinite(rows).all(axis=1)])


def _rows(sketch: Sketch, kind: type[Mark]) -> Array:
    """The coordinates of all such marks, however many calls drew them."""
    rows = [_as_rows(mark) for mark in sketch.marks if isinstance(mark, kind)]
    return np.vstack(rows) if rows else np.empty((0, 2))


def _same(rows: Array, wanted: Array) -> bool:
    """Whether each row of either is in the other. A point may be drawn twice, to pick it out."""
    if not len(rows) or not len(wanted) or len(rows) > 10 * len(wanted):
        return len(rows) == len(wanted)
    close = (np.abs(rows[:, None] - wanted) <= EXACT * np.abs(wanted).max(axis=0)).all(axis=2)
    return bool(close.any(axis=0).all() and close.any(axis=1).all())


def _is_level(mark: Mark) -> bool:
    y = extent(mark)[1]
    return not isinstance(mark, Points) and len(y) > 1 and bool((y == y[0]).all())


def _doubles_back(line: Mark) -> bool:
    """Whether a line is a scribble. A straight one may go over itself, and nobody can tell."""
    x, y = _as_rows(line).T
    if (np.diff(x) >= 0).all() or (np.diff(x) <= 0).all():
        return False
    ends = [x.argmin(), x.argmax()]
    return bool(np.abs(y - np.interp(x, x[ends], y[ends])).max() > EXACT * np.ptp(y))
