"""What ``explore._engine.stage`` is in the page: still panels, drawn on the page's own axes."""

from collections.abc import Sequence

from polylearn.explore._engine.images import image
from polylearn.explore._engine.marks import Mark
from polylearn.page.drawing import svg
from polylearn.page.drawing.axes import Artist, Axes


def blank_axes(shape: float, xscale: str, yscale: str) -> Axes:
    axes = Axes(figure=None)
    axes.shape = shape
    for axis, scale in [(axes.xaxis, xscale), (axes.yaxis, yscale)]:
        axis.set_scale(scale.replace("whole", "linear"))
        axis.locator.integer = scale == "whole"
    return axes


def draw(mark: Mark, axes: Axes) -> None:
    axes.add(mark)


class Stage:
    def __init__(self, axes: Axes, alt: str, marks: Sequence[Mark]) -> None:
        labels = dict.fromkeys(mark.style.label for mark in marks if mark.style.label)
        axes.entries = [
            (label, Artist(*{type(m): m for m in marks if m.style.label == label}.values()))
            for label in labels
        ]
        self.image = image(svg.written(axes), alt)
