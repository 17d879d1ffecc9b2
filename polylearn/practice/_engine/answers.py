"""Comparing a student's answer with the reference."""

from collections.abc import Mapping, Set
from typing import Any

import numpy as np
from numpy.polynomial import Polynomial


def same(answer: Any, expected: Any, tolerance: float) -> bool:
    """Whether two answers agree, whatever mix of lists, tuples and arrays holds them."""
    if isinstance(answer, np.ndarray) and answer.ndim == 0:  # as `np.where` gives for one choice
        answer = answer.item()
    if isinstance(expected, str):
        return isinstance(answer, str) and answer.strip().casefold() == expected.casefold()
    if isinstance(expected, Polynomial):
        return isinstance(answer, Polynomial) and same(
            answer.convert().coef, expected.convert().coef, tolerance
        )
    if isinstance(expected, Mapping):
        return (
            isinstance(answer, Mapping)
            and answer.keys() == expected.keys()
            and all(same(answer[key], expected[key], tolerance) for key in expected)
        )
    if isinstance(expected, np.ndarray) and expected.dtype.kind == "U":
        return same(answer, expected.tolist(), tolerance)
    try:
        if isinstance(expected, Set):
            return len(answer) == len(expected) and set(answer) == expected
        if isinstance(expected, list | tuple):
            pairs = zip(answer, expected, strict=True)
            return all(same(given, wanted, tolerance) for given, wanted in pairs)
        if answer is None or expected is None:
            return answer is expected
        return _same_numbers(numbers(answer), numbers(expected), tolerance)
    except (TypeError, ValueError, OverflowError):  # Another kind of thing, or another length.
        return False


def numbers(value: Any) -> Any:
    """An array of floats. Text is refused, even where it spells a number."""
    array = np.real_if_close(value)
    if array.dtype.kind in "USc":
        raise TypeError("These are not real numbers.")
    return array.astype(float)


def _same_numbers(answer: Any, expected: Any, tolerance: float) -> bool:
    # Rounding error is relative to the largest entry, so an expected zero need not be exact.
    size = np.abs(expected[np.isfinite(expected)]).max(initial=0.0)
    return answer.shape == expected.shape and np.allclose(
        answer, expected, rtol=tolerance, atol=tolerance * 1e-3 * (size or 1.0), equal_nan=True
    )
