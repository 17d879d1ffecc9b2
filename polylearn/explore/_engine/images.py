"""Finished drawings, as HTML."""

import re
from collections.abc import Sequence
from html import escape
from urllib.parse import quote

from polylearn.web import ROOT_CLASSES, asset


def image(svg: str, alt: str) -> str:
    """As an image, a drawing's styles and ids cannot touch the page or another drawing."""
    # XML allows no control characters, which a label may have brought from a file.
    drawing = re.sub(r"[\x00-\x20]+", " ", svg[svg.index("<svg") :])
    source = quote(drawing, safe=" '=:/;,()", errors="replace")
    return f'<img alt="{escape(alt)}" src="data:image/svg+xml,{source}">'


def panel_grid(cells: Sequence[str]) -> str:
    """Images, or their layers, side by side."""
    return f'<div class="pl-panels" style="--panels:{len(cells)}">{"".join(cells)}</div>'


def still(*rows: Sequence[str], title: str = "") -> str:
    """Rows of images, as a cell's whole output. A row stacks on a narrow screen."""
    heading = f'<div class="pl-title">{escape(title)}</div>' if title else ""
    grids = "".join(map(panel_grid, rows))
    return f'<div class="{ROOT_CLASSES}">{asset("explorer.css")}{heading}{grids}</div>'
