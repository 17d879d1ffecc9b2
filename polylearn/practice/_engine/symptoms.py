"""What can be said of a wrong answer that is none of the known mistakes."""

import re
from numbers import Real
from typing import Any

import numpy as np

from polylearn.practice._engine.answers import numbers
from polylearn.practice._engine.patterns import Pairs, pattern

UNEXPLAINED = "Your answer differs on this case. Follow your steps on it, printing as you go."
USUAL_CAUSES = {
    "'(builtin_function_or_)?method'": "A method such as `.mean` needs its brackets: `.mean()`.",
    "'(LeastSquares|Ridge|Lasso|GradientDescent)' object is not callable": (
        "To get predictions from a model, write `model.predict(x)`."
    ),
    "'list' object has no attribute": "A list lacks an array's methods. `np.array` converts it.",
    "'numpy.ndarray' object is not callable": (
        "Round brackets call a function. To pick from an array, use square ones; to multiply, `*`."
    ),
    "are valid indices": "Square brackets take a position, as `argmin` gives, and not a value.",
    r"stack\(\) takes": "Put the columns in one list: `np.column_stack([a, b])`.",
    "only integer scalar arrays|list indices must be": (
        "A list cannot be picked from by a mask or by several positions. `np.array` converts it."
    ),
    "is out of bounds|index out of range": "Positions count from 0, and stop short of the length.",
    "is not defined": "Check the spelling. NumPy's names need `np.`, and text needs quotes.",
    "truth value of an array": (
        "`if`, `and`, `or` and `a < b < c` need a single True or False, and were given an array. "
        "To ask that two masks both hold, write `(a < b) & (b < c)`, brackets included."
    ),
    "could not be broadcast|mismatch in its core dimension": (
        "Two arrays' sizes do not fit. Print the `.shape` of each; and remember that `*` "
        "multiplies entry by entry, where `@` multiplies and adds up."
    ),
    "ufunc 'bitwise_(and|or)'": "Put each comparison in brackets: `(a < b) & (b < c)`.",
    "boolean index did not match": (
        "A mask must be as long as the array that it picks from. If you have picked some rows of "
        "the array already, pick the same rows of the mask."
    ),
}


def symptom(answer: Any, expected: Any, pairs: Pairs, tolerance: float) -> str:
    """Describe a wrong answer, if anything can be said. ``pairs`` has those of every case."""
    if answer is None or answer is ...:
        if any(given is not answer for given, _ in pairs):
            return (
                "Your function answers some cases, and gave back nothing for this one. Follow "
                "it through your `if`s and loops: every route needs to end in a `return`."
            )
        return "Your function gave back nothing. It needs a `return`; printing is not enough."
    return wrong_form(answer, expected) or pattern(pairs, tolerance)


def crash(error: BaseException) -> str:
    """Say that the function stopped, and what Python's words usually mean."""
    advice = (meaning for words, meaning in USUAL_CAUSES.items() if re.search(words, str(error)))
    return f"Your function stopped with an error on this case. {next(advice, '')}".strip()


def wrong_form(answer: Any, expected: Any) -> str:
    """What is amiss with an answer's kind or size, whatever its value. Empty if nothing is."""
    return _wrong_kind(answer, expected) or _wrong_size(answer, expected)


def _wrong_kind(answer: Any, expected: Any) -> str:
    if isinstance(answer, type(expected)):
        return ""
    if isinstance(expected, str):
        return "The answer should be one of the words that the exercise names, in quotes."
    if isinstance(answer, str):
        return "That is text. Give the value itself, with no quotes, `str` or f-string around it."
    if isinstance(expected, Real):
        if hasattr(answer, "predict"):
            return "That is a model. Go on and use it, to get the number that is asked for."
        for score in "mse", "best_mse":
            if hasattr(answer, score):
                return f"That is a whole report. Take a number out of it, such as its `.{score}`."
    if isinstance(answer, tuple) and [type(part) for part in answer] == [np.ndarray]:
        return "Your array is wrapped in a tuple, as `np.where` wraps it. Take it out, with `[0]`."
    if callable(answer) and hasattr(answer, "__name__"):
        return f"That is the function `{answer.__name__}` itself. Call it, with brackets."
    return ""


def _wrong_size(answer: Any, expected: Any) -> str:
    if isinstance(expected, tuple):
        if isinstance(answer, tuple | list) and len(answer) == len(expected):
            faults = enumerate(map(_wrong_size, answer, expected), 1)
            return next((f"Look at part {part}. {fault}" for part, fault in faults if fault), "")
        return f"The answer has {len(expected)} parts. Return them with commas between them."
    try:
        given, wanted = numbers(answer), numbers(expected)
    except (TypeError, ValueError, OverflowError):
        return ""
    if given.shape == wanted.shape:
        if np.isnan(given).any() and not np.isnan(wanted).any():
            return "Your answer has a `nan`, as comes of 0 / 0, an empty mean or a negative's root."
        return ""
    if given.ndim == wanted.ndim == 1:
        return f"Your answer has length {len(given)}, and it should have length {len(wanted)}."
    if given.ndim == 0:
        return (
            f"Your answer is a single number, and it should be an array of {wanted.size}. Does a "
            "`mean`, `sum` or `all` need an `axis`? 0 keeps the columns apart, and 1 the rows."
        )
    if wanted.ndim > 0:
        return f"Your answer has shape {given.shape}, and it should have shape {wanted.shape}."
    if given.size == 1:
        return "That is an array or list of one entry. Take the number out of it, with `[0]`."
    return f"Your answer has {given.size} entries, and it should be a single number."
