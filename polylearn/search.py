"""Grid search: cross-validate every combination of some settings, and keep the best (lesson 9)."""

from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from polylearn._numerics.shortcuts import scores_by_shortcut
from polylearn._support.arrays import Data, Matrix, Vector
from polylearn._support.checks import checked_grid
from polylearn._support.errors import DivergenceError, one_warning
from polylearn._support.estimator import Grid, copy_of, fit_copy
from polylearn._support.folding import Folds
from polylearn._support.printing import as_typed, lined_up, shown
from polylearn._support.progress import progress
from polylearn.cross_validation import cross_validate, rows_and_folds, standard_error

# Which way is simpler, in order of importance: a lower degree, then a heavier penalty.
SIMPLER = {"degree": +1, "lam": -1, "alpha": -1}
ROWS_SHOWN = 5


def grid_search(
    model: Any, X: Data, y: Data, folds: Data = 10, seed: int = 0, **grid: Data
) -> "GridSearch":
    """Cross-validate each combination of settings on the same folds, and refit the best.

    Give each setting a list of values: ``degree=range(1, 6), lam=[0.1, 1, 10]``. ``folds`` and
    ``seed`` are as in ``cross_validate``. The ``model`` supplies the other settings, and is not
    changed. A candidate that diverges scores infinity.
    """
    grid = checked_grid(grid, folds)
    rows, folds = rows_and_folds(model, X, y, folds, seed)
    with one_warning():
        mse, error = score_grid(model, grid, rows.X, rows.y, folds)
        while np.isfinite(mse).any():
            best = int(mse.argmin())
            settings = settings_at(grid, best)
            with one_warning(about=settings), suppress(DivergenceError):
                return GridSearch(grid, mse, error, fit_copy(model, rows.X, rows.y, **settings))
            # It was stable on every fold but not on all the rows, so the runner-up gets its turn.
            mse.flat[best] = error.flat[best] = np.inf
    raise DivergenceError("Every candidate diverged. Add smaller learning rates to the grid.")


def score_grid(model: Any, grid: Grid, X: Data, y: Vector, folds: Folds) -> tuple[Matrix, Matrix]:
    """Each candidate's cross-validation MSE and its standard error, with an axis per setting."""
    # The library's own models can share work between candidates. Any left unscored are NaN.
    mse, variance = scores_by_shortcut(model, grid, X, y, folds)
    for index in progress(np.flatnonzero(np.isnan(mse)).tolist(), "Searching"):
        settings = settings_at(grid, index)
        with one_warning(about=settings), suppress(DivergenceError):
            result = cross_validate(copy_of(model, **settings), X, y, folds)
            mse.flat[index], variance.flat[index] = result.mse, result.fold_mse.var(ddof=1)
    diverged = ~np.isfinite(mse + variance)
    mse[diverged] = variance[diverged] = np.inf
    return mse, standard_error(variance, k=folds.size)


def settings_at(grid: Grid, index: int) -> dict[str, Any]:
    """The settings of one candidate, counting with the last setting changing fastest."""
    place = np.unravel_index(index, [len(values) for values in grid.values()])
    return {name: values[i] for (name, values), i in zip(grid.items(), place, strict=True)}


@dataclass(frozen=True, eq=False, repr=False)
class GridSearch:
    """``mse`` and ``standard_error`` have one axis for each setting in ``grid``, in order.

    ``best_model`` has the settings with the lowest MSE, and is fitted on all the rows.
    """

    grid: Grid
    mse: Matrix
    standard_error: Matrix
    best_model: Any

    @property
    def best_params(self) -> dict[str, Any]:
        """The settings with the lowest MSE."""
        return settings_at(self.grid, int(self.mse.argmin()))

    @property
    def best_mse(self) -> float:
        """The lowest MSE. It is optimistic, because it was picked for being low."""
        return float(self.mse.min())

    @property
    def tie_limit(self) -> float:
        """The lowest MSE plus its standard error. A score up to here is too close to call."""
        return self.best_mse + float(self.standard_error.flat[self.mse.argmin()])

    @property
    def simplest_params(self) -> dict[str, Any]:
        """The lowest degree, and then the largest λ, within one standard error of the best."""

        def complexity(index: int) -> list[Any]:
            settings = settings_at(self.grid, index).items()
            # A pipeline's settings are called step__setting.
            return [
                direction * value if isinstance(value, Real) else 0
                for wanted, direction in SIMPLER.items()
                for name, value in settings
                if name.split("__")[-1] == wanted
            ] + [self.mse.flat[index]]

        close = np.flatnonzero(self.mse <= self.tie_limit).tolist()
        return settings_at(self.grid, min(close, key=complexity))

    @property
    def on_edge(self) -> list[str]:
        """The settings whose best value is the least or greatest tried, with room beyond it."""
        return [
            name
            for name, best in self.best_params.items()
            if all(isinstance(v, Real) and not isinstance(v, bool) for v in self.grid[name])
            and (best == min(self.grid[name])) != (best == max(self.grid[name]))
            and best != (1 if name == "batch_size" else 0)
        ]

    def __repr__(self) -> str:
        table = [[*self.grid, "MSE", "standard error"]]
        for index in np.argsort(self.mse, axis=None, kind="stable")[:ROWS_SHOWN]:
            mse, error = self.mse.flat[index], self.standard_error.flat[index]
            scores = [f"{mse:#.4g}", f"{error:#.3g}"] if mse < np.inf else ["diverged", "-"]
            settings = map(shown, settings_at(self.grid, index).values())
            table.append([*settings, *(score.rstrip(".") for score in scores)])
        lines = [
            f"Grid search: the best {len(table) - 1} of {self.mse.size:,} candidates",
            *lined_up(table),
            f"Best: {as_typed(self.best_params)}",
        ]
        if any(name.split("__")[-1] in SIMPLER for name in self.grid):
            lines.append(f"Simplest within one standard error: {as_typed(self.simplest_params)}")
        if diverged := np.isinf(self.mse).sum():
            lines.append(f"Diverged: {diverged} of the candidates")
        lines += [
            f"The best {name} is on the grid's edge. If scores are still falling, go further."
            for name in self.on_edge
        ]
        return "\n".join(lines)
