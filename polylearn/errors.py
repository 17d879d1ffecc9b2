"""What the library raises, beyond Python's own errors, and what it warns of."""

import sys
import warnings


class NotFittedError(ValueError, AttributeError):
    """A model was asked for something that it only knows after ``fit``."""


class SealedError(RuntimeError):
    """A sealed test set was asked to take part in choosing a model."""


class DivergenceError(ValueError):
    """Gradient descent ran away from the minimum, because its steps were too large."""


class FitWarning(UserWarning):
    """A fit has no unique answer, or stopped before it reached the answer."""


def warn(message: str) -> None:
    """Warn, pointing at the caller's line rather than at the library's."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, FitWarning, stacklevel=level)
