"""scikit-learn's conventions for a model, and ways to work with any model that follows them."""

import inspect
from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import cache
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np

from polylearn._support.arrays import Data, Vector
from polylearn._support.errors import NotFittedError
from polylearn._support.inputs import as_floats, kept_rows
from polylearn._support.tables import column_names, plain_columns

Grid: TypeAlias = dict[str, list[Any]]


class Estimator:
    """The constructor stores settings under their own names. Learned names end in ``_``."""

    n_features_in_: int
    _names_: list[str] | None
    _takes_any_table = False  # with words and missing values in it

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings, by name."""
        return {name: getattr(self, name) for name in _defaults(type(self).__init__)}

    def set_params(self, **settings: Any) -> Self:
        """Change settings and return the model. They take effect at the next ``fit``."""
        known = self.get_params()
        for name in settings:
            if name not in known:
                whose = "" if "lam" in known else " of Ridge and Lasso"
                hint = f" The penalty{whose} is set by `lam`." if name in ("alpha", "lam") else ""
                raise ValueError(
                    f"{type(self).__name__} has no setting `{name}`.{hint} "
                    f"Its settings are {', '.join(known)}."
                )
        vars(self).update(settings)
        return self

    @property
    def feature_names_in_(self) -> np.ndarray:
        """The names of the columns, if the model was fitted on a DataFrame."""
        if not vars(self).get("_names_"):
            raise AttributeError("feature_names_in_")
        return np.array(self._names_, dtype=object)

    def _in_fitted_order(self, X: Data, columns: Any) -> Any:
        """Of the ``columns`` of ``X``, those that ``fit`` saw: by name, if both have names."""
        names, fitted, count = column_names(X), self._names_, len(columns)
        if names and fitted and names != fitted:
            if len(set(fitted)) < len(fitted) or any(names.count(name) != 1 for name in fitted):
                raise ValueError(f"The model was fitted on the columns {fitted}, not {names}.")
            return [columns[names.index(name)] for name in fitted]
        if count != self.n_features_in_:
            raise ValueError(
                f"X has {count} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input: the columns that it was fitted on."
                f"{' Reshape your data: a single row is [[a, b, ...]].' if count == 1 else ''}"
            )
        return columns

    def __repr__(self) -> str:
        # As in scikit-learn, settings left at their defaults go unsaid; but never the main ones.
        defaults = _defaults(type(self).__init__)
        shown = [
            f"{name}={value:.6g}" if isinstance(value, float) else f"{name}={value}"
            for name, value in self.get_params().items()
            if name == "degree" or (name == "lam" and value) or str(value) != str(defaults[name])
        ]
        return f"{type(self).__name__}({', '.join(shown)})"

    def __sklearn_clone__(self) -> Self:
        """An unfitted copy."""
        copy = object.__new__(type(self))
        vars(copy).update({k: deepcopy(v) for k, v in vars(self).items() if not k.endswith("_")})
        return copy

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so it is already loaded.
        from sklearn.utils import RegressorTags, Tags, TargetTags

        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())

    if not TYPE_CHECKING:  # which would take every misspelt name for a real one

        def __getattr__(self, name):
            learned = name.endswith("_") and not name.startswith(("__", "_repr_", "_ipython_"))
            kind = type(self).__name__
            if learned and "n_features_in_" not in vars(self):
                raise NotFittedError(f"This {kind} has not been fitted yet. Call .fit(X, y) first.")
            raise AttributeError(f"{kind} has no attribute {name!r}.")


@cache
def _defaults(constructor: Callable[..., None]) -> dict[str, Any]:
    return {
        name: parameter.default
        for name, parameter in list(inspect.signature(constructor).parameters.items())[1:]
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    }


def checked_rows(model: Any, X: Data, y: Data) -> tuple[Data, Vector]:
    """Check that ``model`` is one, and that it can learn from these rows."""
    if isinstance(model, type):
        raise TypeError(f"`model` is a class. Add brackets to make a model: {model.__name__}().")
    if not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise TypeError(
            "The first argument must be a model with fit and predict methods, such as "
            f"LeastSquares(), not this {type(model).__name__}. X and y come after it."
        )
    takes_any = getattr(model, "_takes_any_table", False)
    X, y = kept_rows(X, y, numbers_only=isinstance(model, Estimator) and not takes_any)
    return read_once(model, X), y


def read_once(model: Any, X: Data) -> Data:
    """``X`` in the form that the model would turn it into at each of many calls."""
    if getattr(model, "_takes_any_table", False) and column_names(X):
        return plain_columns(X)
    return X


def copy_of(model: Any, /, **settings: Any) -> Any:
    """A copy to work on, with some settings changed, so that the caller's model never is."""
    copy = model.__sklearn_clone__() if hasattr(model, "__sklearn_clone__") else deepcopy(model)
    if settings:
        if not hasattr(copy, "set_params"):
            raise TypeError(f"A {type(model).__name__} needs a set_params method to be tuned.")
        copy.set_params(**{name: deepcopy(value) for name, value in settings.items()})
    return copy


def fit_copy(model: Any, X: Data, y: Vector, /, **settings: Any) -> Any:
    """A copy of the model, with some settings changed, fitted on these rows."""
    fitted = copy_of(model, **settings)
    fitted.fit(_handed_to(model, X), y.copy())
    return fitted


def predictions_of(model: Any, X: Data) -> Data:
    """Predict with a fitted model, or with a function such as a NumPy ``Polynomial``."""
    if isinstance(model, type) or not (hasattr(model, "predict") or callable(model)):
        raise TypeError(f"`model` must be a fitted model or a function of X, not {model!r:.60}.")
    return getattr(model, "predict", model)(_handed_to(model, X))


def is_unaltered(model: Any) -> bool:
    """Whether this is one of the library's own models. A subclass might do anything."""
    return "_searched_together" in vars(type(model))


def _handed_to(model: Any, X: Data) -> Data:
    """Other people's code may change its input, so it gets a copy."""
    if is_unaltered(model) or "_takes_any_table" in vars(type(model)):
        return X
    X = deepcopy(X)
    theirs = hasattr(model, "__sklearn_clone__") and not isinstance(model, Estimator)
    if theirs and isinstance(X, Mapping):  # scikit-learn takes no dictionary
        names = getattr(model, "feature_names_in_", None)
        if names is None:
            return as_floats(X, "X")
        import pandas  # it was fitted on a frame, and will match the columns by name

        return pandas.DataFrame(dict(X)).filter(names)
    if theirs and np.ndim(X) == 1:  # scikit-learn wants a lone column as a table
        return X.to_frame() if hasattr(X, "to_frame") else np.reshape(X, (-1, 1))
    return X
