"""What the library raises, beyond Python's own errors, and what it warns of."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from polylearn._support.printing import as_typed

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

# Each candidate's first warning, and the settings of the candidate that is being fitted.
_gathered: ContextVar[dict[str, str] | None] = ContextVar("gathered", default=None)
_candidate: ContextVar[dict[str, Any] | None] = ContextVar("candidate", default=None)


def warn(message: str) -> None:
    """Warn, pointing at the caller's line rather than at the library's."""
    if (gathered := _gathered.get()) is not None:
        gathered.setdefault(as_typed(_candidate.get() or {}), message)
        return
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_INNER_MODULES):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, FitWarning, stacklevel=level)


@contextmanager
def one_warning() -> Iterator[None]:
    """However many fits have something to warn of, pass on the first and name the others."""
    if _gathered.get() is not None:
        yield
        return
    gathered: dict[str, str] = {}
    token = _gathered.set(gathered)
    try:
        yield
    finally:
        _gathered.reset(token)
    if gathered:
        (first, message), *_ = gathered.items()
        others = [name for name in gathered if name and name != first]
        if others:
            unnamed = len(others) - MOST_NAMED
            more = f"; and {unnamed:,} more" if unnamed > 0 else ""
            message += f" Other candidates with a warning: {'; '.join(others[:MOST_NAMED])}{more}."
        warn(f"With {first}: {message}" if first else message)


@contextmanager
def trying(settings: dict[str, Any]) -> Iterator[None]:
    """Any warning in here is about the candidate that has these settings."""
    token = _candidate.set((_candidate.get() or {}) | settings)
    try:
        yield
    finally:
        _candidate.reset(token)
