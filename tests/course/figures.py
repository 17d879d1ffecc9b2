"""Finding figures in a lesson's prose that nothing backs.

A figure in bold is a result: it must be a rounding of a number in the checked outputs. Any other
decimal, percentage or number above 20 may also be a literal in the code, or be declared in a
comment in its own cell: <!-- given: 1998 0.5 -->.
"""

import re

NUMBER = re.compile(r"(?<![\w.])(-?(?:\d{1,3}(?:[,_]\d{3})+|\d+)(?:\.\d+)?(?:e[-+]?\d+)?)(%?)")
NOT_PROSE = re.compile(r"```.*?```|`[^`]*`|\]\([^)]*\)|doi:\S+|<!--.*?-->|^#[^\n]*", re.S | re.M)
LARGEST_COUNT = 20


def numbers_in(text):
    """Each number as written, its value, and half a unit in its last place."""
    for digits, percent in NUMBER.findall(text.replace("−", "-").replace("{,}", ",")):
        mantissa, _, exponent = digits.partition("e")
        scale = 0.01 if percent else 1.0
        last_place = 10.0 ** (int(exponent or 0) - len(mantissa.partition(".")[2]))
        yield digits + percent, float(digits.replace(",", "")) * scale, last_place / 2 * scale


def unbacked(prose, outputs, code):
    """The figures in one Markdown cell that are neither computed nor given."""
    computed = [value for _, value, _ in numbers_in(outputs)]
    given = " ".join([code, *re.findall(r"<!-- given:(.*?)-->", prose)])
    literals = {abs(value) for _, value, _ in numbers_in(given)}
    faults = []
    for i, stretch in enumerate(NOT_PROSE.sub(" ", prose).split("**")):
        is_result = i % 2 == 1 and NUMBER.fullmatch(stretch.replace("−", "-"))
        for written, value, slack in numbers_in(stretch):
            if is_result:
                backed = any(abs(value - other) <= slack * 1.000001 for other in computed)
            else:
                backed = (
                    (written.lstrip("-").isdigit() and abs(value) <= LARGEST_COUNT)
                    or abs(value) in literals
                    or any(abs(abs(value) - abs(other)) <= slack * 1.000001 for other in computed)
                )
            if not backed:
                faults.append(written)
    return faults
