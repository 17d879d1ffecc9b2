"""Numbers and formulas as a readout writes them."""

import math
from collections.abc import Iterable

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, digits: int = 4) -> str:
    """A number to this many significant digits, so that it reads well in any units."""
    if value == 0 or not math.isfinite(value):
        return f"{abs(value):g}"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    if -4 <= int(exponent) < 7:
        text = f"{value:,.{max(0, digits - 1 - int(exponent))}f}"
    else:
        text = f"{mantissa}×10{superscript(int(exponent))}"
    return text.replace("-", "−")


def superscript(power: int) -> str:
    """A whole number, raised."""
    return str(power).translate(SUPERSCRIPTS)


def log_tick(value: float) -> str:
    """The label of a tick on a log scale."""
    if 1e-3 <= value <= 1e4:
        return f"{value:g}"
    digit, exponent = f"{value:.0e}".split("e")
    return f"{digit}×10".removeprefix("1×") + superscript(int(exponent))


def formula(coefficients: Iterable[float], digits: int = 3) -> str:
    """A polynomial in x, from its coefficients with the constant first: ``6 − 2.5x + 1x²``."""
    terms = [
        f"{value:.{digits}g}" + "x" * (power > 0) + superscript(power) * (power > 1)
        for power, value in enumerate(coefficients)
    ]
    return " + ".join(terms).replace("+ -", "− ").replace("-", "−")
