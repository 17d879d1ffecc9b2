"""The models that a study fits: one of its own recipes, or one that it was given."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np

from polylearn._support.arrays import Data, Matrix, Vector
from polylearn._support.checks import several
from polylearn._support.errors import FitWarning
from polylearn._support.estimator import checked_rows, copy_of, fit_copy, predictions_of
from polylearn._support.inputs import as_vector
from polylearn.model import Regressor
from polylearn.prepare import Prepared
from polylearn.study import formula
from polylearn.study._columns.inputs import Category, Inputs
from polylearn.study.candidates import Recipe
from polylearn.study.fits import Fit, fit_together


class Curves(Regressor):
    """A recipe as a model like any other. It takes rows as they come, matched by name.

    ``intercept_`` and ``coef_`` give it as a polynomial in your units, for rows inside the training
    range. They describe the log of the target if ``recipe`` says so.
    """

    _takes_any_table = True

    def __init__(self, recipe: Recipe, inputs: Inputs) -> None:
        self.recipe, self.inputs = recipe, inputs

    def fit(self, X: Data, y: Data) -> Self:
        """Learn the same recipe afresh from these rows, their categories too."""
        X, y = checked_rows(self, X, y)
        source = self.inputs.open(X, logged_already=True)
        self.inputs.read(source)  # which names any column that is absent
        each = [e.of(source[e.column]) if isinstance(e, Category) else e for e in self.inputs.each]
        inputs = replace(self.inputs, each=each)
        X = inputs.read(source)
        return self.adopt(fit_together([self.recipe], inputs, X, y)[0], X)

    def adopt(self, fit: Fit, X: Matrix) -> Self:
        """Take on a fit to these rows."""
        self.recipe, self.fit_, self.inputs_ = fit.recipe, fit, fit.terms.inputs
        self.degree, self.lam = self.recipe.shape.degree, self.recipe.lam
        self.n_features_in_, self._sample_ = len(self.inputs.columns), formula.sample_of(X)
        return self

    def predict(self, X: Data) -> Vector:
        """The prediction for each row."""
        return self.fit_.predict(self.inputs_.read(self.inputs_.open(X, logged_already=True)))

    @property
    def intercept_(self) -> float:
        return float(self._formula().checked()[0])

    @property
    def coef_(self) -> Vector:
        return self._formula().checked()[1:]

    def term_names(self, names: None = None) -> list[str]:
        """A name for each entry of ``coef_``, such as ``log(area) town=North``."""
        return self._formula().names

    def _formula(self) -> formula.Formula:
        return formula.of_curves(self.fit_, self._sample_)

    def __repr__(self) -> str:
        return f"Model: {self.recipe}"


@dataclass(frozen=True, eq=False)
class UserModel:
    """A user's model, and the kind of ``table`` that it takes its raw inputs in."""

    name: str
    model: Any
    table: Callable[[dict[str, np.ndarray]], Data] = dict
    inputs: Inputs = field(default_factory=lambda: Inputs([]))

    def predict(self, X: Matrix, freely: bool = False) -> Vector:
        # A study has its own notes on a category that was never seen.
        with warnings.catch_warnings(action="ignore", category=FitWarning):
            predicted = predictions_of(self.model, self.table(self.inputs.raw(X)))
        return as_vector(predicted, "predicted")

    def __str__(self) -> str:
        return self.name


Fitted = Fit | UserModel


def fit_candidate(candidate: Recipe | UserModel, inputs: Inputs, X: Matrix, y: Vector) -> Fitted:
    """The result predicts rows that are all numbers, as X is."""
    if isinstance(candidate, Recipe):
        return fit_together([candidate], inputs, X, y)[0]
    model = prepared(candidate.model, inputs, candidate.table)
    table = candidate.table(inputs.raw(X))
    return replace(candidate, model=fit_copy(model, table, y), inputs=inputs)


def taking_raw_rows(fitted: Fitted, X: Matrix) -> Any:
    """A candidate that was fitted to X, as a model to hand to the user."""
    if isinstance(fitted, UserModel):
        return fitted.model
    return Curves(fitted.recipe, fitted.terms.inputs).adopt(fitted, X)


def as_user_models(model: Any, data: Data) -> list[UserModel]:
    """What the argument ``model`` stands for. A pipeline gets a frame, if the table is one."""
    found = []
    for name, each in model.items() if isinstance(model, Mapping) else [(None, model)]:
        checked_rows(each, [0.0], [0.0])  # which says what is wrong, if it is no model
        if name is None:
            name = " ".join(repr(each).split())
            name = type(each).__name__ if name.startswith("<") else name
        takes_frame = hasattr(each, "named_steps") and hasattr(data, "columns")
        table = partial(_as_frame, data[:0]) if takes_frame else dict
        found.append(UserModel(str(name), each, table))
    if not found:
        raise ValueError("`model` is an empty dictionary. Name at least one model in it.")
    return found


def prepared(model: Any, inputs: Inputs, table: Any = dict) -> Any:
    """The model behind ``Prepared``, unless it prepares its own columns."""
    words = [each.name for each in inputs.each if isinstance(each, Category)]
    if isinstance(model, Prepared):  # which hears of the study's categories, beside its own
        own, logs = list(several(model.categories)), list(several(model.logs))
        return copy_of(model, categories=own + [w for w in words if w not in own + logs])
    takes_raw = table is not dict or getattr(model, "_takes_any_table", False)
    return model if takes_raw else Prepared(model, categories=words)


def _as_frame(like: Data, columns: dict[str, np.ndarray]) -> Data:
    """A frame of the user's own library, in which categories keep their types."""
    listed = {name: c.tolist() if c.dtype == object else c for name, c in columns.items()}
    kinds = like.dtypes.items() if hasattr(like, "iloc") else []
    types = {name: kind for name, kind in kinds if kind == "category" and name in columns}
    return type(like)(listed).astype(types) if types else type(like)(listed)
