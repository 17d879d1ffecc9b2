"""Pictures and explorers: declared once, alive in JupyterLab and in the book."""

from polylearn.explore import styles
from polylearn.explore._engine.controls import Choice, Slider
from polylearn.explore._engine.explorer import Explorer
from polylearn.explore._engine.frame import Frame
from polylearn.explore._engine.marks import Curve, Label, Points, Rectangles, Segments
from polylearn.explore._engine.panel import Panel, Picture
from polylearn.explore._engine.wording import formula, number
from polylearn.explore._pictures.fits import (
    curve_of,
    fit_panel,
    one_input,
    padded,
    points_of,
    show_fits,
)
from polylearn.explore.styles import Style

__all__ = [
    "Choice",
    "Curve",
    "Explorer",
    "Frame",
    "Label",
    "Panel",
    "Picture",
    "Points",
    "Rectangles",
    "Segments",
    "Slider",
    "Style",
    "curve_of",
    "fit_panel",
    "formula",
    "number",
    "one_input",
    "padded",
    "points_of",
    "show_fits",
    "styles",
]
