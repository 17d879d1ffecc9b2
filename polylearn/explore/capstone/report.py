"""A study's report as a page, with pictures of the main effects and of the test."""

import os
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, MaxNLocator

from polylearn._saving.files import write_whole
from polylearn._support.arrays import Vector
from polylearn._support.printing import clipped, figure
from polylearn.explore._engine.marks import Curve, Points
from polylearn.explore._engine.panel import Panel, Picture
from polylearn.explore._pictures.fits import padded, points_of
from polylearn.explore.capstone.explorers import axis_name, drawn_rows, target_axis
from polylearn.explore.styles import FIT, GREY, GUIDE, TEST, TRAINING, Style
from polylearn.holdout import Rows
from polylearn.study import Study
from polylearn.study._columns.inputs import Date, Input
from polylearn.study.report import MATTERS, RESIDUALS, RESULT, Headline, Report
from polylearn.study.study import Method, method_of
from polylearn.web import ROOT_CLASSES, asset

LONGEST_OPEN_TABLE = 15
MOST_EFFECTS = 6
MOST_DOTS = 300
MOST_JOINED = 150
# The highest value over the lowest and over the median, past which even steps crowd most of them.
DECADES, CROWDED = 30, 5
ROW = Style(GREY, "a row", size=3.5, opacity=0.35)
EFFECT = FIT.but(label="mean prediction", size=7)
FORECAST = FIT.but(label="predicted", width=1.4, size=3, opacity=0.8)


class ModelReport(Report):
    """Test a study's model and write it up. It shows as a page, and prints as plain text."""

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        method = method_of(study)
        if clock := method.data.clock:
            self.sections[RESULT].append(Picture(_series(method, clock[0])))
        if main := list(self._effects.items())[:MOST_EFFECTS]:
            self.sections[MATTERS].append(Picture(*(_effect(method, j, *e) for j, e in main)))
        predicted = Input(axis_name(method, method.data.target, "predicted "), "")
        panels = [_residuals(method, predicted, method.test.predicted)]
        if self._suspect and not (along := self._suspect.along).levels:
            panels.append(_residuals(method, along, self._suspect.values))
        self.sections[RESIDUALS].append(Picture(*panels))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one HTML file that needs no other."""
        write_whole(Path(path).expanduser(), self.page().encode())

    def page(self) -> str:
        """The text of that file."""
        return (
            '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f'<title>{escape(self.title)}</title></head><body class="pl-report-page">'
            f"<main>{self._html(first_level=1)}</main></body></html>\n"
        )

    def _repr_html_(self) -> str:
        return self._html(first_level=3)

    def _html(self, first_level: int) -> str:
        def heading(text: str, kind: str, level: int) -> str:
            # A notebook would list real headings in its table of contents.
            return f'<div class="{kind}" role="heading" aria-level="{level}">{escape(text)}</div>'

        body = "".join(
            heading(name, "pl-heading", first_level + 1) + "".join(map(_html, blocks))
            for name, blocks in self.sections.items()
        )
        return (
            f'<div class="{ROOT_CLASSES} pl-report">{asset("report.css")}'
            f"{heading(self.title, 'pl-title', first_level)}{body}</div>"
        )


def _html(block: Any) -> str:
    if isinstance(block, str):
        opening = "<p class=pl-headline>" if isinstance(block, Headline) else "<p>"
        return f"{opening}{escape(block)}</p>"
    if not isinstance(block, list):
        return str(block._repr_html_())
    head, *rows = [[escape(cell) for cell in row] for row in block]
    headings = "".join(f'<th scope="col">{cell}</th>' for cell in head)
    body = "".join(
        f'<tr><th scope="row">{name}</th><td>{"</td><td>".join(cells)}</td></tr>'
        for name, *cells in rows
    )
    table = f"<table><thead><tr>{headings}</tr></thead><tbody>{body}</tbody></table>"
    table = f'<div class="pl-table" tabindex="0">{table}</div>'  # so that keys can scroll it
    if len(rows) > LONGEST_OPEN_TABLE:
        return f"<details><summary>Show all {len(rows):,}</summary>{table}</details>"
    return table


def _along(method: Method, each: Input, x: Vector, alt: str, y: Vector, of: str = "") -> Panel:
    """A panel with an input along the bottom, written as the table has it."""
    xlabel, ylabel = axis_name(method, each.name), target_axis(method, of)
    panel = Panel(alt, xlabel=xlabel, ylabel=ylabel, xlim=padded(x, 0.05), ylim=padded(y, 0.05))
    _write_plainly(panel.axes.xaxis)
    _write_plainly(panel.axes.yaxis)
    if isinstance(each, Date):
        ticks = np.linspace(x.min(), x.max(), 3)
        panel.axes.set_xticks(ticks, [each.show(tick, np.ptp(x)) for tick in ticks])
    return panel


def _write_plainly(axis: Axis) -> None:
    """Whole numbers, few enough to fit, with no factor hidden in a corner."""
    is_long = np.abs(axis.get_view_interval()).max() >= 1e7
    axis.set_major_locator(MaxNLocator(3 if is_long else 5, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda value, _: figure(value, 10)))


def _effect(method: Method, column: int, values: Vector, means: Vector) -> Panel:
    each, x, y = method.data.inputs.each[column], method.data.X[:, column], method.data.y
    random = np.random.default_rng(0)
    shown = np.isin(x, values) if each.levels else (values[0] <= x) & (x <= values[-1])
    rows = random.permutation(np.flatnonzero(shown))[:MOST_DOTS]
    alt = f"The mean prediction of {method.data.target} as {each.name} changes."
    span = np.append(np.quantile(y, [0.01, 0.99], method="nearest"), means)
    if not each.levels:
        panel = _along(method, each, values, alt, span)
        if values[0] > 0 and values[-1] > max(DECADES * values[0], CROWDED * np.median(values)):
            ticks = np.geomspace(values[0], values[-1], 4)
            ticks = np.array([float(f"{tick:.1g}") for tick in ticks])
            ends = np.exp(padded(np.log(np.append(values, ticks)), 0.05))
            panel.axes.set(xscale="log", xlim=ends, xlabel=clipped(each.name, 32) + " (log scale)")
            panel.axes.set_xticks(ticks, list(map(figure, ticks)))
            panel.axes.minorticks_off()
        return panel.draw(Points(x[rows], y[rows], ROW), Curve(values, means, EFFECT))

    # Categories go down the side, where their names have room. Months keep their order.
    places = -np.arange(len(values)) if each.name != each.column else means.argsort().argsort()
    xlabel, title = axis_name(method, method.data.target), clipped(each.name, 36)
    ylim = places.min() - 0.6, places.max() + 0.6
    panel = Panel(alt, xlabel=xlabel, ylabel="", title=title, xlim=padded(span, 0.05), ylim=ylim)
    panel.axes.set_yticks(places, [clipped(each.show(value), 14) for value in values])
    _write_plainly(panel.axes.xaxis)
    heights = places[np.searchsorted(values, x[rows])] + random.uniform(-0.25, 0.25, len(rows))
    return panel.draw(Points(y[rows], heights, ROW), Points(means, places, EFFECT))


def _residuals(method: Method, each: Input, values: Vector) -> Panel:
    residuals = method.test.residuals
    alt = f"The test residuals against {each.name}, around a line at zero."
    panel = _along(method, each, values, alt, np.append(residuals, -residuals), "residual of ")
    points = points_of(Rows(values, residuals).take(drawn_rows(residuals)), TEST)
    return panel.draw(Curve(panel.axes.get_xlim(), 0, GUIDE), points)


def _series(method: Method, each: Input) -> Panel:
    time, y, test = method.data.time, method.data.y, method.test
    alt = f"{method.data.target} over time, with the latest rows and what was predicted for them."
    panel = _along(method, each, time, alt, np.append(y, test.predicted))
    drawn, predicted = drawn_rows(y), np.full(len(y), np.nan)
    predicted[test.positions] = test.predicted
    drawn = drawn[np.argsort(time[drawn])]
    early, late = drawn[np.isnan(predicted[drawn])], drawn[~np.isnan(predicted[drawn])]
    rows = Rows(time, y)
    panel.draw(points_of(rows.take(early), TRAINING), points_of(rows.take(late), TEST))
    is_a_line = len(np.unique(time[late])) == len(test.rows) <= MOST_JOINED and len(late) > 1
    return panel.draw((Curve if is_a_line else Points)(time[late], predicted[late], FORECAST))
