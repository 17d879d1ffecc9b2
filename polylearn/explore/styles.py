"""How marks look. Each role has a shape or dash of its own, so colour is never the only cue."""

from dataclasses import dataclass, replace
from typing import Any, Literal

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
GREEN, BLUE, VERMILION = "#009e73", "#0072b2", "#d55e00"
ORANGE, SKY, PINK = "#e69f00", "#56b4e9", "#cc79a7"
BLACK, GREY, PURPLE = "#000000", "#767676", "#6a3d9a"

DASHED, DOTTED, DASH_DOT = (4.0, 2.0), (1.0, 1.6), (5.0, 1.5, 1.0, 1.5)


@dataclass(frozen=True)
class Style:
    """The look of a mark. Widths and sizes are in points; a label earns a place in the legend."""

    colour: str
    label: str = ""
    marker: Literal["o", "s", "^", "D"] = "o"
    size: float = 5.5
    hollow: bool = False
    width: float = 1.8
    dash: tuple[float, ...] = ()
    opacity: float = 1.0

    def but(self, **changes: Any) -> "Style":
        """A copy with some fields changed."""
        return replace(self, **changes)


TRAINING = Style(GREEN, "training", marker="o")
VALIDATION = Style(BLUE, "validation", marker="s", dash=DASHED)
TEST = Style(VERMILION, "test", marker="^", size=6.5, dash=DOTTED)
TRUTH = Style(BLACK, "true function", marker="D", width=1.3, dash=DASH_DOT)
FIT = Style(PURPLE, "fitted curve", marker="D", width=2.2)
RESIDUAL = Style(GREY, "residual", width=1.0)
GUIDE = Style(GREY, width=1.0, dash=DOTTED)
CURRENT = Style(BLACK, size=12, hollow=True, width=1.5)

# For several curves in one panel. Green, blue and vermilion are kept for the three sets.
SERIES = (
    FIT,
    FIT.but(colour=ORANGE, marker="s", dash=DASHED),
    FIT.but(colour=PINK, marker="^", dash=DOTTED),
    FIT.but(colour=GREY, marker="o", dash=DASH_DOT),
)
