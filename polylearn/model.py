"""What every model does: turn the columns into terms, and learn a weight for each term."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from polylearn._numerics.collinearity import steadied
from polylearn._numerics.design import Design, centre_terms
from polylearn._numerics.scaling import Scaling
from polylearn._support import checks
from polylearn._support.arrays import Data, Matrix, Vector
from polylearn._support.estimator import Estimator, checked_rows
from polylearn._support.inputs import as_floats, as_matrix, as_rows
from polylearn._support.tables import column_names, name_columns
from polylearn.scores import r2
from polylearn.terms import Terms


class Regressor(Estimator):
    """What follows, for any model, from its ``predict``, ``coef_`` and ``term_names``."""

    def score(self: Any, X: Data, y: Data) -> float:
        """The R² of the predictions for these rows."""
        return r2(checked_rows(self, X, y)[1], self.predict(X))

    def coefficients(self: Any, names: Sequence[str] | None = None) -> dict[str, float]:
        """``coef_`` as a dictionary, keyed by ``term_names``."""
        return dict(zip(self.term_names(names), self.coef_.tolist(), strict=True))


class Model(Regressor):
    """A polynomial model. The constructor stores settings, and ``fit`` learns from rows.

    What is learned has a name that ends in an underscore. ``weights_`` are the lessons' w, which
    multiply the z-scored terms Z. ``intercept_`` and ``coef_`` are the same curve in your units.
    """

    degree: int
    scaling_: Scaling
    weights_: Vector
    _make_terms = Terms  # for the shortcuts in cross-validation, and for descent

    def fit(self, X: Data, y: Data) -> Self:
        """Learn from the rows of ``X`` and their targets ``y``, and return the model."""
        columns, target = as_rows(X, y)
        self._scaling_, self._w_ = self._learn(columns, target)
        self.scaling_, self.weights_ = self._scaling_.in_powers(self._w_)  # nearly always the same
        self.n_features_in_, self._names_ = columns.shape[1], column_names(X)
        return self

    def predict(self, X: Data) -> Vector:
        """The prediction for each row of ``X``: the mean of y, plus Z @ w."""
        columns = self._in_fitted_order(X, np.atleast_2d(as_floats(X, "X").T))  # matched by name
        predicted = self._scaling_.predict(np.transpose(columns), self._w_)
        if not np.isfinite(np.vdot(predicted, predicted)):
            as_matrix(X)  # which names the cause, if it is a missing value
            raise ValueError("`X` is too far from the training rows. Are its units the same?")
        return predicted

    @property
    def intercept_(self) -> float:
        """The prediction where every column is 0."""
        return float(self._scaling_.in_user_units(self._w_)[0])

    @property
    def coef_(self) -> Vector:
        """The coefficient of each term, in the units of your data."""
        return self._scaling_.in_user_units(self._w_)[1:]

    def term_names(self, names: Sequence[str] | None = None) -> list[str]:
        """A name for each entry of ``coef_``, made from ``names`` or a DataFrame's own."""
        count = self.n_features_in_
        if names is None:
            names = self._names_ or name_columns(count)
        if isinstance(names, str) or len(names) != count:
            raise ValueError(f"`names` must list one name for each of the {count} columns.")
        return Terms(count, self.scaling_.basis.degree).names([str(name) for name in names])

    def _learn(self, X: Matrix, y: Vector) -> tuple[Scaling, Vector]:
        raise NotImplementedError


class Solved(Model):
    """A model whose best weights are solved for outright, with no steps downhill."""

    lam: float = 0.0
    standardize: bool = True
    _has_leverage = True  # so leave-one-out needs only one fit (lesson 7)

    @staticmethod
    def _solve(design: Design, lams: Vector) -> Matrix:
        """The best w for ``design.Z`` and ``design.y``, in one row for each value of lam."""
        raise NotImplementedError

    def _learn(self, X: Matrix, y: Vector) -> tuple[Scaling, Vector]:
        """Three steps: make the terms, scale them into Z, and solve for w."""
        terms = Terms(X.shape[1], self.degree)
        lam = checks.amount(self.lam, "lam")
        standardize = checks.switch(self.standardize, "standardize")

        # These are terms.values(X) and y, less their means. To save time, the rows are condensed
        # into a few that give every w the same SSE.
        scaling, centred, y_centred = centre_terms(X, y, terms, standardize)
        Z = centred / scaling.term_scale  # each term's standard deviation

        design = Design(scaling, Z, y_centred)
        if lam == 0:  # with no penalty, terms that are nearly copies of each other need care
            design = steadied(design, X, y)
        (w,) = self._solve(design, np.array([lam]))
        return design.scaling, w


class Penalised(Solved):
    """A model that minimises SSE + lam × a penalty on its weights."""

    def __init__(self, degree: int = 1, lam: float = 1.0, standardize: bool = True) -> None:
        self.degree = degree
        self.lam = lam
        self.standardize = standardize

    @staticmethod
    def _useful_lams(design: Design) -> tuple[float, float]:
        """A lam that leaves (almost) no weight, and one that leaves (almost) least squares."""
        raise NotImplementedError
