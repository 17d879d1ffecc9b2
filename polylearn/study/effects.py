"""Reading a model from outside: which inputs it leans on, and what each does to a prediction."""

from collections.abc import Sequence

import numpy as np

from polylearn._support.arrays import Matrix, Vector
from polylearn._support.progress import progress
from polylearn.study.model import StudyModel
from polylearn.study.numbers import Numbers
from polylearn.study.patterns import standard_error
from polylearn.study.plan import Fold, Plan

MOST_ROWS = 3000
MOST_SHUFFLED = 100
ROWS_AVERAGED = 200
MOST_VALUES = 25
MOST_CATEGORIES = 12
TWINS = 0.9  # correlation


def importance(
    models: Sequence[StudyModel], folds: Sequence[Fold], X: Matrix, y: Vector, plan: Plan
) -> dict[int, tuple[float, float]]:
    """The rise in held-out RMSE when a column is shuffled, and its standard error."""
    random = np.random.default_rng(plan.seed)
    share = MOST_ROWS // len(folds)
    parts = [random.permutation(fold.held_out)[:share] for fold in folds]
    # A few rows are each shuffled several times, so that the luck of one shuffle averages out.
    repeats = int(np.clip(600 // sum(map(len, parts)), 1, 30))
    parts = [np.repeat(part, repeats) for part in parts]
    rows, ends = np.concatenate(parts), np.cumsum([len(part) for part in parts])[:-1]

    def squared_errors(given: Matrix) -> Vector:
        pieces = zip(models, np.split(given, ends), strict=True)
        errors: Vector = (y[rows] - np.concatenate([model.at(each) for model, each in pieces])) ** 2
        return errors

    before, found = squared_errors(X[rows]), {}
    for column in progress(_most_weighted(models, X.shape[1]), "Shuffling inputs"):
        shuffled = X[rows]
        shuffled[:, column] = random.permutation(shuffled[:, column])
        after = squared_errors(shuffled)
        old, new = before.mean() ** 0.5, after.mean() ** 0.5
        doubt = standard_error(after - before, plan.independent(rows)) / ((old + new) or 1.0)
        found[column] = float(new - old), float(doubt)
    return dict(sorted(found.items(), key=lambda item: -item[1][0]))


def twins(model: StudyModel, X: Matrix, column: int) -> list[int]:
    """The numbers that rise with this one so closely that no real row has one without the rest."""
    terms = model.fits.terms
    if column not in terms.place:
        return []
    sample = X[:: 1 + len(X) // MOST_ROWS][:, list(terms.place)]
    z = Numbers(sample, log_if_skewed=True)(sample)
    links = z[:, terms.place[column]] @ z / len(z)
    return [j for j, link in zip(terms.place, links, strict=True) if link > TWINS and j != column]


def effect(
    model: StudyModel, X: Matrix, column: int, together: Sequence[int] = ()
) -> tuple[Vector, Vector]:
    """The commonest categories or a sweep of the numbers, and the mean prediction at each.

    Columns that move ``together`` with it go to the same rank among their own values.
    """
    seen = X[:, column][~np.isnan(X[:, column])]
    values, counts = np.unique(seen, return_counts=True)
    if model.inputs.is_category[column]:
        values = np.sort(values[np.argsort(-counts, kind="stable")[:MOST_CATEGORIES]])
    elif not len(values):
        return values, values
    else:  # at the very ends, a model has little to go on
        ends = np.quantile(seen, [0.025, 0.975], method="nearest")
        low, high = ends if np.ptp(ends) else values[[0, -1]]
        values = values[(low <= values) & (values <= high)]
        if len(values) > MOST_VALUES:
            values = (np.geomspace if spans_decades(values) else np.linspace)(
                low, high, MOST_VALUES
            )
        values = values if (seen % 1).any() else np.unique(values.round())
    moved = {column: values}
    for twin in together:
        ranks = np.interp(values, np.sort(seen), np.linspace(0, 1, len(seen)))
        moved[twin] = np.nanquantile(X[:, twin], ranks)
    return values, mean_predictions(model, X, moved)


def mean_predictions(model: StudyModel, X: Matrix, moved: dict[int, Vector]) -> Vector:
    """Over a sample of the rows, as these columns are given each of their values in turn."""
    sample = X[np.random.default_rng(0).permutation(len(X))[:ROWS_AVERAGED]]
    values = np.column_stack(list(moved.values()))
    rows = np.tile(sample, (len(values), 1))
    rows[:, list(moved)] = np.repeat(values, len(sample), axis=0)
    means: Vector = model.at(rows).reshape(len(values), -1).mean(axis=1)
    return means


def spans_decades(values: Vector) -> bool:
    """Whether even steps would crowd most of these into a corner."""
    return bool(values.min() > 0 and values.max() > max(30 * values.min(), 5 * np.median(values)))


def _most_weighted(models: Sequence[StudyModel], columns: int) -> list[int]:
    """Every column, or of very many, those that the models give most weight."""
    weight = np.zeros(columns)
    for model in models:
        weight[model.fits.terms.crowded] = np.inf
        for t, value in zip(model.fits.fits[0].used, model.weights_, strict=True):
            weight[[factor.column for factor in model.fits.terms.listed[t]]] += value**2
    return sorted(np.argsort(-weight, kind="stable")[:MOST_SHUFFLED].tolist())
