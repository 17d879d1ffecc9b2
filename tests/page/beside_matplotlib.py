"""The same code, run with matplotlib and with the page's pyplot, and what each drew."""

import contextlib
import io
import sys
from xml.etree import ElementTree

import matplotlib
import matplotlib.pyplot as real
import numpy as np
import pytest

from polylearn.explore._engine.marks import Area, Curve, Points, Rectangles
from polylearn.explore._engine.sketch import captured_figures, extent, sketch_of
from polylearn.page.drawing import pyplot as ours
from polylearn.page.drawing import svg

matplotlib.use("agg")
KINDS = (Area, Curve, Points, Rectangles)


@contextlib.contextmanager
def imported_as_pyplot(pyplot):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "matplotlib.pyplot", pyplot)
        patch.setattr(matplotlib, "pyplot", pyplot)
        yield


def drawn(source, variables, pyplot):
    """The axes that the code draws with this pyplot."""
    silenced = contextlib.redirect_stdout(io.StringIO())
    with imported_as_pyplot(pyplot), silenced, captured_figures() as figures:
        variables.update({name: pyplot for name, v in variables.items() if v is real or v is ours})
        exec(source, variables)
    return [axes for figure in figures for axes in figure.axes]


def words_in(axes):
    """The text of the page's picture, which must be sound XML."""
    return [each.text for each in ElementTree.fromstring(svg.written(axes)).findall(".//{*}text")]


def data(mark):
    """A mark's kind, label and coordinates. An area's outline may start at any corner."""
    kind = next(each for each in KINDS if isinstance(mark, each))
    rows = np.transpose(mark.coordinates)
    if kind is not Curve:
        rows = rows[np.isfinite(rows).all(axis=1)]
    return kind, mark.style.label, np.unique(rows, axis=0) if kind is Area else rows


def assert_alike(pages, reals):
    """The same data, limits that hold it, and the same labels."""
    for axes, real_axes in zip(pages, reals, strict=True):
        got, wanted = sketch_of(axes), sketch_of(real_axes)
        assert (got.title, sorted(got.legend)) == (wanted.title, sorted(wanted.legend))
        for mark, real_mark in zip(got.marks, wanted.marks, strict=True):
            (*kind, rows), (*real_kind, real_rows) = data(mark), data(real_mark)
            assert kind == real_kind
            size = np.abs(real_rows[np.isfinite(real_rows)]).max(initial=0)
            np.testing.assert_allclose(rows, real_rows, rtol=1e-9, atol=1e-12 * size)
        is_automatic = real_axes.get_autoscalex_on(), real_axes.get_autoscaley_on()
        for i, (side, real_side) in enumerate([(got.x, wanted.x), (got.y, wanted.y)]):
            assert (side.label, side.scale) == (real_side.label, real_side.scale)
            values = np.concatenate([[], *(extent(mark)[i] for mark in wanted.marks)])
            values = values[np.isfinite(values) & ((values > 0) | (side.scale == "linear"))]
            if is_automatic[i]:
                (low, high), slack = side.limits, 1e-9 * np.ptp(side.limits)
                assert ((low - slack <= values) & (values <= high + slack)).all()
            else:
                np.testing.assert_allclose(side.limits, real_side.limits)
        written = "".join("".join(words_in(axes)).split())
        for label in (got.title, got.x.label, got.y.label, *got.legend):
            assert "".join(label.split()) in written
