"""The models that a study fits: one of its own recipes, or one that it was given."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from math import prod
from typing import Any, Self

import numpy as np

from polylearn._support.arrays import Data, Matrix, Vector, blocks
from polylearn._support.checks import several
from polylearn._support.errors import FitWarning
from polylearn._support.estimator import Estimator, copy_of, fit_copy, predictions_of, rows_for
from polylearn._support.inputs import as_vector
from polylearn.model import Model
from polylearn.prepare import Prepared
from polylearn.scores import r2
from polylearn.study._columns.inputs import MISSING, Category, Inputs
from polylearn.study._columns.wording import exactly
from polylearn.study.candidates import Recipe
from polylearn.study.fits import Fits
from polylearn.study.formula import Formula
from polylearn.study.terms import Factor, Term
from polylearn.terms import Terms

ROWS_CHECKED = 200
UNFAITHFUL = (
    "No plain polynomial gives this model's predictions: its high powers cancel to more digits "
    "than a number holds, or its curves go on straight at a few far-out values. Use predict or "
    "effect, or move an input such as a year nearer to 0."
)


class Curves(Estimator):
    """A recipe as a model like any other. It takes rows as they come, matched by name.

    ``intercept_`` and ``coef_`` give it as a polynomial in your units, for rows inside the training
    range. They describe the log of the target if ``recipe`` says so.
    """

    _takes_any_table = True

    def __init__(self, recipe: Recipe, inputs: Inputs) -> None:
        self.recipe, self.inputs = recipe, inputs

    def fit(self, X: Data, y: Data) -> Self:
        """Learn the same recipe afresh from these rows, their categories too."""
        X, y = rows_for(self, X, y)
        source = self.inputs.open(X, logged_already=True)
        self.inputs.read(source)  # which names any column that is absent
        each = [e.of(source[e.column]) if isinstance(e, Category) else e for e in self.inputs.each]
        inputs = replace(self.inputs, each=each)
        return self.learn(inputs, inputs.read(source), y)

    def learn(self, inputs: Inputs, X: Matrix, y: Vector) -> Self:
        """``fit``, for rows that ``inputs`` has already read."""
        self.inputs_, self.fits_ = inputs, Fits([self.recipe], inputs, X, y)
        self.n_features_in_, log = len(inputs.columns), self.fits_.each[0].log
        self.recipe = replace(self.recipe, shift=float(log.shift) if log else 0.0)
        ends = np.nan_to_num(X).argmin(axis=0), np.nan_to_num(X).argmax(axis=0)
        self._checked_ = X[np.unique(np.r_[: len(X) : 1 + len(X) // ROWS_CHECKED, *ends])]
        vars(self).pop("_polynomial_", None)
        return self

    def predict(self, X: Data) -> Vector:
        """The prediction for each row."""
        return self.at(self.inputs_.read(self.inputs_.open(X, logged_already=True)))

    def at(self, X: Matrix, freely: bool = False) -> Vector:
        """``predict``, for rows that have already been read."""
        pieces = blocks(len(X), len(self.fits_.centre), at_least=4096)
        return np.concatenate([self.fits_.at(X[rows], freely)[:, 0] for rows in pieces])

    def score(self, X: Data, y: Data) -> float:
        """The R² of the predictions for these rows."""
        return r2(y, self.predict(X))

    @property
    def degree(self) -> int:
        return self.recipe.shape.degree

    @property
    def lam(self) -> float:
        return self.recipe.lam

    @property
    def weights_(self) -> Vector:
        """The coefficients of the scaled features, which the penalty sees."""
        return self.fits_.each[0].weights[:, 0].copy()

    @property
    def intercept_(self) -> float:
        return float(self._faithful()[0])

    @property
    def coef_(self) -> Vector:
        return self._faithful()[1:]

    def coefficients(self, names: Sequence[str] | None = None) -> dict[str, float]:
        """``coef_`` as a dictionary, keyed by ``term_names``."""
        return dict(zip(self.term_names(names), self.coef_.tolist(), strict=True))

    def term_names(self, names: Sequence[str] | None = None) -> list[str]:
        """A name for each entry of ``coef_``, such as ``log(area) town=North``."""
        inputs, numbers = self.inputs_.each, self.fits_.terms.numbers
        names = [each.name for each in inputs] if names is None else names
        if isinstance(names, str) or len(names) != len(inputs):
            raise ValueError(f"`names` must list one name for each of the {len(inputs)}.")
        shifts = dict(zip(numbers.columns[numbers.logged], numbers.log.shift, strict=True))

        def name(j: int, power: int, category: float | None) -> str:
            said = names[j]
            if not power:
                label = MISSING if category is None else inputs[j].show(category)
                return f"{said} missing" if label == MISSING else f"{said}={label}"
            if j in shifts:
                said = f"log({said} + {exactly(shifts[j])})" if shifts[j] else f"log({said})"
            return said if power == 1 else f"{said}^{power}"

        return [" ".join(name(*factor) for factor in term) for term in self._polynomial_ if term]

    def formula(self) -> Formula:
        """The polynomial, beside the predictions for a sample of the rows and their extremes."""
        X, terms, recipe = self._checked_, self.fits_.terms, self.recipe
        numbers, Z = terms.numbers.unscaled(X), np.ones((len(X), len(self._polynomial_) - 1))
        for column, term in zip(Z.T, filter(None, self._polynomial_), strict=True):
            for f in term:
                column *= numbers[:, terms.place[f.column]] ** f.power if f.power else f.of(X)
        values = np.array(list(self._polynomial_.values()))
        undoing = recipe.log_target, recipe.shift, self.fits_.limits
        return Formula(self.term_names(), values, Z, self.at(X), *undoing)

    def _faithful(self) -> Vector:
        if not (formula := self.formula()).is_faithful():
            raise ValueError(UNFAITHFUL)
        return formula.values

    @cached_property
    def _polynomial_(self) -> dict[Term, float]:
        """Each term's coefficient, with the scaling multiplied out. The intercept's term is ()."""
        terms, [fit], weights = self.fits_.terms, self.fits_.each, self.weights_
        found: dict[Term, float] = defaultdict(float)
        found[()] = fit.intercept - weights @ self.fits_.centre[fit.used]
        found[()] += np.log(fit.stretch).item()

        def parts(factor: Factor) -> list[tuple[Term, float]]:
            if not factor.power:
                return [((factor,), 1.0)]
            values = terms.numbers.polynomial(terms.place[factor.column], factor.power)
            return [((Factor(factor.column, p),) if p else (), v) for p, v in enumerate(values)]

        for t, weight in zip(fit.used, weights, strict=True):
            for pieces in product(*map(parts, terms.listed[t])):
                term = tuple(factor for piece, _ in pieces for factor in piece)
                found[term] += weight / terms.scale[t] * prod(value for _, value in pieces)
        for column, offsets in fit.offsets.items():
            found |= {(Factor(column, 0, c),): offsets[c] for c in np.flatnonzero(offsets).tolist()}
        return found

    def __repr__(self) -> str:
        return f"Model: {self.recipe}"


@dataclass(frozen=True, eq=False)
class Given:
    """A user's model, and the kind of ``table`` that it takes its raw inputs in."""

    name: str
    model: Any
    table: Callable[[dict[str, np.ndarray]], Data] = dict
    inputs: Inputs = field(default_factory=lambda: Inputs([]))

    def learn(self, inputs: Inputs, X: Matrix, y: Vector) -> "Given":
        model = fit_copy(prepared(self.model, inputs, self.table), self.table(inputs.raw(X)), y)
        return replace(self, model=model, inputs=inputs)

    def at(self, X: Matrix, freely: bool = False) -> Vector:
        # A study has its own notes on a category that was never seen.
        with warnings.catch_warnings(action="ignore", category=FitWarning):
            predicted = predictions_of(self.model, self.table(self.inputs.raw(X)))
        return as_vector(predicted, "predicted")

    def formula(self, X: Matrix) -> Formula | None:
        """That of a ``Prepared`` model that has coefficients, beside its predictions for X."""
        model = self.model
        if not (
            isinstance(model, Prepared) and all(hasattr(model, a) for a in ("coef_", "intercept_"))
        ):
            return None
        Z = model.transform(self.inputs.raw(X))
        if isinstance(model.model_, Model):
            Z = Terms(Z.shape[1], model.model_.degree).values(Z)
        values = np.append(model.intercept_ + np.log(model.correction_ or 1), model.coef_)
        return Formula(model.term_names(), values, Z, self.at(X), model.log_target)

    def __str__(self) -> str:
        return self.name


def given_models(model: Any, data: Data) -> list[Given]:
    """What the argument ``model`` stands for. A pipeline gets a frame, if the table is one."""
    found = []
    for name, each in model.items() if isinstance(model, Mapping) else [(None, model)]:
        rows_for(each, [0.0], [0.0])  # which says what is wrong, if it is no model
        if name is None:
            name = " ".join(repr(each).split())
            name = type(each).__name__ if name.startswith("<") else name
        takes_frame = hasattr(each, "named_steps") and hasattr(data, "columns")
        found.append(Given(str(name), each, _Frame(data) if takes_frame else dict))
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


class _Frame:
    """Makes frames of the user's own library, in which categories keep their types."""

    def __init__(self, like: Data) -> None:
        self.library = type(like)
        types = like.dtypes.items() if hasattr(like, "iloc") else []
        self.types = {name: kind for name, kind in types if kind == "category"}

    def __call__(self, columns: dict[str, np.ndarray]) -> Data:
        listed = {name: c.tolist() if c.dtype == object else c for name, c in columns.items()}
        frame = self.library(listed)
        types = {name: kind for name, kind in self.types.items() if name in columns}
        return frame.astype(types) if types else frame
