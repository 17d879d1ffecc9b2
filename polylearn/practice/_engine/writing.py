"""Writing things down for the student: answers to read, and cases and solutions to paste."""

import ast
import copy
import inspect
import sys
import textwrap
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.polynomial import Polynomial

import polylearn as pl
from polylearn.holdout import Holdout, Rows


def shown(value: Any, digits: int) -> str:
    """A value to read, with its numbers to so many significant digits."""
    if isinstance(value, np.ndarray):
        rounded: Any = {"float_kind": lambda number: shown(number, digits)}
        return np.array2string(value, separator=", ", formatter=rounded, threshold=1000)
    if isinstance(value, float | np.floating):
        return f"{value:z.{digits}g}"
    if isinstance(value, Polynomial):
        return f"Polynomial({shown(value.convert().coef, digits)})"
    return _composed(value, lambda item: shown(item, digits))[:5000]


def shown_apart(answer: Any, expected: Any, tolerance: float) -> tuple[str, str]:
    """Both values, with the digits that it takes to see any difference beyond the tolerance."""
    digits = int(np.clip(2 - np.log10(tolerance or 1e-15), 5, 17))
    return shown(answer, digits), shown(expected, digits)


def pasteable(value: Any) -> str:
    """Code that makes the value exactly, given the lessons' `np` and `pl`."""
    if isinstance(value, np.ndarray):
        if value.size == 0:
            return f"np.empty({value.shape}, dtype={str(value.dtype)!r})"
        exact: Any = {"all": pasteable}
        text = np.array2string(value, 60, separator=", ", formatter=exact, threshold=sys.maxsize)
        return _hanging("np.array(", f"{text})")
    if isinstance(value, float | np.floating) and not np.isfinite(value):
        return str(value).replace("inf", "np.inf").replace("nan", "np.nan")
    if isinstance(value, Polynomial):
        return call("np.polynomial.Polynomial", {"coef": value.convert().coef})
    if isinstance(value, Rows):
        return call("pl.holdout.Rows", {"X": value.X, "y": value.y})
    if isinstance(value, Holdout):
        return call("pl.holdout.Holdout", _ingredients(value))
    if getattr(pl, type(value).__name__, None) is type(value):
        return f"pl.{value!r}"
    return _composed(value, pasteable)


def call(name: str, arguments: Mapping[str, Any]) -> str:
    """A call to paste, with an argument to a line."""
    lines = ""
    for key, value in arguments.items():
        code = pasteable(value)
        lines += f"{key}={code},\n" if code.endswith("\n)") else _hanging(f"{key}=", code) + ",\n"
    return f"{name}(\n{textwrap.indent(lines, '    ')})"


def labelled(texts: Mapping[str, str]) -> str:
    """Texts in a column, each after its label. Empty ones are left out."""
    return "\n".join(_hanging(f"{label + ':':<10}", text) for label, text in texts.items() if text)


def source_of(function: Callable[..., Any]) -> str:
    """A definition without its type annotations, or "" if Python has not kept its source."""
    try:
        source = textwrap.dedent(inspect.getsource(function))
        definition = ast.parse(source).body[0]
    except (OSError, TypeError, SyntaxError):
        return ""
    if not isinstance(definition, ast.FunctionDef):
        return source
    for node in ast.walk(definition.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    # The body is cut from the text, since a syntax tree has no comments.
    lines, first = source.splitlines(), definition.body[0]
    start = first.lineno - 1
    if lines[start][: first.col_offset].strip():  # It shares a line with the signature.
        lines[start] = "    " + lines[start].encode()[first.col_offset :].decode()
    else:
        while lines[start - 1].strip()[:1] in ("#", "@", ""):
            start -= 1
    return "\n".join([f"def {definition.name}({ast.unparse(definition.args)}):", *lines[start:]])


def _composed(value: Any, write: Callable[[Any], str]) -> str:
    if isinstance(value, Mapping):
        items, brackets = [f"{write(key)}: {write(item)}" for key, item in value.items()], "{}"
    elif isinstance(value, list | tuple):
        items, brackets = list(map(write, value)), "[]" if isinstance(value, list) else "()"
    else:
        return repr(value.item() if isinstance(value, np.generic) else value)
    text = (",\n" if any("\n" in item for item in items) else ", ").join(items)
    comma = "," if brackets == "()" and len(items) == 1 else ""
    return _hanging(brackets[0], text + comma + brackets[1])


def _hanging(opening: str, text: str) -> str:
    return opening + text.replace("\n", "\n" + " " * len(opening))


def _ingredients(holdout: Holdout) -> dict[str, Any]:
    sets = [holdout.train, holdout.validation, copy.deepcopy(holdout).unseal()]
    rows = Rows(np.concatenate([s.X for s in sets]), np.concatenate([s.y for s in sets]))
    positions = np.split(np.arange(len(rows)), np.cumsum([len(s) for s in sets[:2]]))
    return {"rows": rows, **dict(zip(["train", "validation", "test"], positions, strict=True))}
