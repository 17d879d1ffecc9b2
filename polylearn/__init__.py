"""Fit and validate regression models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from polylearn._support.errors import DivergenceError, FitWarning, NotFittedError, SealedError
from polylearn.bootstrap import bootstrap
from polylearn.cross_validation import cross_validate
from polylearn.effects import effect, importance
from polylearn.folds import fold_labels, forward_folds
from polylearn.gradient_descent import GradientDescent
from polylearn.holdout import Rows, split
from polylearn.inference import regression_table
from polylearn.intervals import half_width
from polylearn.lasso import Lasso
from polylearn.least_squares import LeastSquares
from polylearn.path import coefficient_path
from polylearn.prepare import Prepared
from polylearn.ridge import Ridge
from polylearn.scores import mse, r2, residuals, rmse, sse
from polylearn.search import grid_search

if TYPE_CHECKING:
    from polylearn import datasets
    from polylearn.datasets.reader import read_columns, read_table
    from polylearn.explore.capstone.report import ModelReport
    from polylearn.study import Study

__all__ = [
    "DivergenceError",
    "FitWarning",
    "GradientDescent",
    "Lasso",
    "LeastSquares",
    "ModelReport",
    "NotFittedError",
    "Prepared",
    "Ridge",
    "Rows",
    "SealedError",
    "Study",
    "bootstrap",
    "coefficient_path",
    "cross_validate",
    "datasets",
    "effect",
    "fold_labels",
    "forward_folds",
    "grid_search",
    "half_width",
    "importance",
    "mse",
    "r2",
    "read_columns",
    "read_table",
    "regression_table",
    "residuals",
    "rmse",
    "split",
    "sse",
]

# These are loaded only for those who use them.
_HOMES = {
    "read_columns": "datasets.reader",
    "read_table": "datasets.reader",
    "Study": "study",
    "ModelReport": "explore.capstone",
}


def __getattr__(name: str) -> Any:
    if name == "datasets":
        return import_module("polylearn.datasets")
    if name in _HOMES:
        return getattr(import_module(f"polylearn.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'polylearn' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
