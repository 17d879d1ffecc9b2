"""What the library raises, beyond Python's own errors, and what it warns of."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from polylearn._support.printing import as_typed, listed

_INNER_MODULES = ("polylearn.", "contextlib")


class NotFittedError(ValueError, AttributeError):
    """A model was asked for something that it only knows after ``fit``."""


class SealedError(RuntimeError):
    """A sealed test set was asked to take part in choosing a model."""


class DivergenceError(ValueError):
    """Gradient descent ran away from the minimum, because its steps were too large."""


class FitWarning(UserWarning):
    """A fit has no unique answer, or stopped before it reached the answer."""


MOST_NAMED = 5  # candidates in one warning

# Each candidate's first warning so far, and the settings of the candidate that is being fitted.
_gathering: ContextVar[tuple[dict[str, str], dict[str, Any]]] = ContextVar("gathering")


def warn(message: str) -> None:
    """Warn, pointing at the caller's line rather than at the library's."""
    if gathering := _gathering.get(None):
        gathered, candidate = gathering
        gathered.setdefault(as_typed(candidate), message)
        return
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_INNER_MODULES):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, FitWarning, stacklevel=level)


@contextmanager
def one_warning(about: dict[str, Any] | None = None) -> Iterator[None]:
    """However many fits have something to warn of, pass on the first and name the others.

    Only the outermost block warns. One inside it can say which settings its fits are ``about``.
    """
    outer = _gathering.get(None)
    gathered, candidate = outer or ({}, {})
    token = _gathering.set((gathered, candidate | (about or {})))
    try:
        yield
    finally:
        _gathering.reset(token)
    if gathered and not outer:
        (first, message), *_ = gathered.items()
        if others := [name for name in gathered if name and name != first]:
            message += f" Other candidates with a warning: {listed(others, MOST_NAMED, '; ')}."
        warn(f"With {first}: {message}" if first else message)
