"""Colours, markers and dashes, as pyplot spells them."""

import re
from typing import Any

import numpy as np

from polylearn.explore.styles import Style
from polylearn.page.absent import NotInPage

Options = dict[str, Any]

# matplotlib's default cycle, in its order.
CYCLE = {
    "tab:blue": "#1f77b4",
    "tab:orange": "#ff7f0e",
    "tab:green": "#2ca02c",
    "tab:red": "#d62728",
    "tab:purple": "#9467bd",
    "tab:brown": "#8c564b",
    "tab:pink": "#e377c2",
    "tab:gray": "#7f7f7f",
    "tab:olive": "#bcbd22",
    "tab:cyan": "#17becf",
}
LETTERS = {"b": "blue", "g": "green", "r": "red", "k": "black", "w": "white"}
LETTERS |= {"c": "#00bfbf", "m": "#bf00bf", "y": "#bfbf00"}
SHORT_NAMES = CYCLE | LETTERS | {f"c{i}": each for i, each in enumerate(CYCLE.values())}
# A browser knows these, and would draw a misspelt one in black.
CSS_NAMES = """
    aliceblue antiquewhite aqua aquamarine azure beige bisque black blanchedalmond blue blueviolet
    brown burlywood cadetblue chartreuse chocolate coral cornflowerblue cornsilk crimson cyan
    darkblue darkcyan darkgoldenrod darkgray darkgreen darkkhaki darkmagenta darkolivegreen
    darkorange darkorchid darkred darksalmon darkseagreen darkslateblue darkslategray darkturquoise
    darkviolet deeppink deepskyblue dimgray dodgerblue firebrick floralwhite forestgreen fuchsia
    gainsboro ghostwhite gold goldenrod gray green greenyellow honeydew hotpink indianred indigo
    ivory khaki lavender lavenderblush lawngreen lemonchiffon lightblue lightcoral lightcyan
    lightgoldenrodyellow lightgray lightgreen lightpink lightsalmon lightseagreen lightskyblue
    lightslategray lightsteelblue lightyellow lime limegreen linen magenta maroon mediumaquamarine
    mediumblue mediumorchid mediumpurple mediumseagreen mediumslateblue mediumspringgreen
    mediumturquoise mediumvioletred midnightblue mintcream mistyrose moccasin navajowhite navy none
    oldlace olive olivedrab orange orangered orchid palegoldenrod palegreen paleturquoise
    palevioletred papayawhip peachpuff peru pink plum powderblue purple rebeccapurple red rosybrown
    royalblue saddlebrown salmon sandybrown seagreen seashell sienna silver skyblue slateblue
    slategray snow springgreen steelblue tan teal thistle tomato turquoise violet wheat white
    whitesmoke yellow yellowgreen
"""
# Five even steps along viridis, matplotlib's default colour map.
VIRIDIS = np.array([(68, 1, 84), (59, 82, 139), (33, 145, 140), (94, 201, 98), (253, 231, 37)])
SHADES = 32

DASHES: dict[str, tuple[float, ...]] = {"--": (3.7, 1.6), "-.": (6.4, 1.6, 1, 1.6), ":": (1, 1.65)}
DASHES |= {"dashed": DASHES["--"], "dashdot": DASHES["-."], "dotted": DASHES[":"]}
DASHES |= {"-": (), "solid": ()}
NOTHING = ("", " ", "none", "None", None)
MARKERS = (*"o.sD^v<>*+x",)

ALIASES = {"ls": "linestyle", "lw": "linewidth", "linewidths": "linewidth", "ms": "markersize"}
ALIASES |= dict.fromkeys(["fc", "facecolors", "mfc", "markerfacecolor"], "facecolor")
ALIASES |= dict.fromkeys(["ec", "edgecolors", "mec", "markeredgecolor"], "edgecolor")
ALIASES |= {"c": "color"}
# The page sizes and places everything itself, so that it can be read on any screen.
LAYOUT = {"figsize", "dpi", "layout", "constrained_layout", "tight_layout", "frameon"}
LAYOUT |= {"loc", "ncols", "rotation", "fontsize", "size", "fontweight", "weight"}


def only_layout(call: str, options: Options) -> None:
    """Refuse any option that is left, unless the page's own layout takes its place."""
    for name in options.keys() - LAYOUT:
        raise NotInPage(f"{call}(..., {name}=...)")


def spelt_out(options: Options) -> Options:
    """The options that were given a value, each under its full name."""
    return {ALIASES.get(name, name): value for name, value in options.items() if value is not None}


def from_format(text: str) -> Options:
    """The options that a format string such as ``"ro--"`` stands for."""
    options: Options = {}
    if len(text) > 1 and _css(text):
        return {"color": text}
    for part in re.findall(r"--|-\.|C\d|.", text):
        kind = "linestyle" if part in DASHES else "marker" if part in MARKERS else "color"
        if kind in options or (kind == "color" and not (_css(part) and part[0].isalpha())):
            raise NotInPage(f"the format string {text!r}")
        options[kind] = part
    return {"linestyle": "none"} | options if "marker" in options else options


def take_style(options: Options, colour: Any) -> Style:
    """Take from the options those that every drawing call has."""
    dash, alpha = options.pop("linestyle", "-"), float(options.pop("alpha", 1))
    if dash not in DASHES and dash not in NOTHING:
        raise NotInPage(f"the line style {dash!r}")
    if not 0 <= alpha <= 1:
        raise ValueError(f"alpha ({alpha}) is outside 0-1 range")
    label, width = str(options.pop("label", "")), float(options.pop("linewidth", 1.5))
    shown = "" if label.startswith("_") else label
    return Style(css(colour), shown, width=width, dash=DASHES.get(dash, ()), opacity=alpha)


def css(colour: Any) -> str:
    """A colour as a browser spells it."""
    if written := _css(colour):
        return written
    raise ValueError(f"{colour!r} is not a colour. Try a name such as 'red' or 'tab:blue'.")


def one_or_many(colours: Any) -> list[str]:
    """One colour, or one for each thing drawn."""
    if isinstance(colours, str) or _css(colours):
        return [css(colours)]
    known = {each: css(each) for each in set(map(_hashable, colours))}
    return [known[_hashable(each)] for each in colours]


def shades(values: Any) -> list[str]:
    """A colour for each number, from dark purple for the least to yellow for the greatest."""
    values = np.ravel(values).astype(float)
    low, high = np.nanmin(values), np.nanmax(values)
    places = np.linspace(0, len(VIRIDIS) - 1, SHADES)
    ramp = np.transpose([np.interp(places, range(len(VIRIDIS)), each) for each in VIRIDIS.T])
    names = np.array([*(css(each / 255) for each in ramp), "none"])
    steps = np.rint((values - low) / (high - low or 1) * (SHADES - 1))
    return list(names[np.nan_to_num(steps, nan=SHADES).astype(int)].tolist())


def _hashable(colour: Any) -> Any:
    return tuple(colour) if isinstance(colour, list | np.ndarray) else colour


def _css(colour: Any) -> str:
    if not isinstance(colour, str):
        parts = np.asarray(colour)
        is_rgb = parts.shape in ((3,), (4,)) and parts.dtype.kind in "if"
        if is_rgb and ((parts >= 0) & (parts <= 1)).all():
            return "#" + "".join(f"{round(255 * part):02x}" for part in parts)
        return ""
    name = colour.lower().replace("grey", "gray") if len(colour) > 1 else colour
    if name in CSS_NAMES.split() or re.fullmatch("#([0-9a-f]{3,4}){1,2}", name):
        return name
    if re.fullmatch(r"0?\.\d+|[01](\.0*)?", name):  # a level of grey
        return _css([float(name)] * 3)
    return SHORT_NAMES.get(name, "")
