"""Pictures and explorers: declared once, alive in JupyterLab and in the book."""

from polylearn.explore import styles
from polylearn.explore.controls import Choice, Slider
from polylearn.explore.explorer import Explorer
from polylearn.explore.fits import curve_of, fit_panel, one_input, padded, points_of, show_fits
from polylearn.explore.frame import Frame
from polylearn.explore.marks import Curve, Label, Points, Rectangles, Segments
from polylearn.explore.panel import Panel, Picture
from polylearn.explore.styles import Style
from polylearn.explore.wording import formula, number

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
