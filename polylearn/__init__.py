"""Fit and validate regression models."""

from typing import TYPE_CHECKING, Any

from polylearn import datasets
from polylearn.errors import DivergenceError, FitWarning, NotFittedError, SealedError
from polylearn.holdout import split
from polylearn.least_squares import LeastSquares
from polylearn.scores import mse, r2, residuals, rmse, sse

if TYPE_CHECKING:
    from polylearn.datasets.reader import read_table

__all__ = [
    "DivergenceError",
    "FitWarning",
    "LeastSquares",
    "NotFittedError",
    "SealedError",
    "datasets",
    "mse",
    "r2",
    "read_table",
    "residuals",
    "rmse",
    "split",
    "sse",
]


def __getattr__(name: str) -> Any:
    # The file reader is loaded only for those who read a file.
    if name == "read_table":
        from polylearn.datasets.reader import read_table

        return read_table
    raise AttributeError(f"module 'polylearn' has no attribute {name!r}")
