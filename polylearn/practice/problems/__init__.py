"""Problems to do by pencil, for reviews and exams. Each lesson has a module of them."""

from polylearn.practice.problems import (
    capstone,
    cross_validation,
    descent,
    effects,
    grid_search,
    holdouts,
    lasso,
    messy,
    overfitting,
    ridge,
    scoring,
    spaces,
    uncertainty,
)
from polylearn.practice.problems.problem import Problem, numeric

_MODULES = [scoring, spaces, overfitting, holdouts, ridge, lasso, cross_validation, descent]
_MODULES += [grid_search, capstone, messy, effects, uncertainty]

PROBLEMS = [
    value for module in _MODULES for value in vars(module).values() if isinstance(value, Problem)
]

__all__ = ["PROBLEMS", "Problem", "numeric"]
