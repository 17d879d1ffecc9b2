"""Which rows are held out together (lesson 7), and which in time order (lesson 11)."""

import numpy as np

from polylearn._support.arrays import Data, Indices
from polylearn._support.checks import seed_number, whole_number
from polylearn._support.inputs import as_groups, as_labels, as_vector
from polylearn._support.kinds import as_days
from polylearn._support.tables import plain


def fold_labels(rows: int, folds: Data = 10, seed: int = 0, groups: Data = None) -> Indices:
    """The fold (0, 1, 2, ...) that ``cross_validate`` gives each of this many rows.

    A count of folds is assigned as by scikit-learn's ``KFold(folds, shuffle=True,
    random_state=seed)``. With ``groups``, as in ``split``, whole groups are assigned instead.
    """
    rows, seed = whole_number(rows, "rows", least=1), seed_number(seed)
    if groups is not None:
        group = as_labels(groups, rows, "groups")
        return _assign(int(group.max()) + 1, folds, seed, "group")[group]
    return _assign(rows, folds, seed, "row")


def forward_folds(time: Data, folds: int = 4) -> list[tuple[Indices, Indices]]:
    """Pairs of (training, held-out) positions, in which a model sees only the past.

    ``time`` has a number or a date for each row, in any order. The distinct times are cut into
    ``folds + 1`` stretches, as by scikit-learn's ``TimeSeriesSplit``. Each stretch but the first
    is predicted from all those before it. Pass the pairs as ``folds``.
    """
    when, folds = _as_times(time), whole_number(folds, "folds", least=2)
    moments, order = np.unique(when, return_inverse=True)  # order is 0 for the earliest rows
    size = len(moments) // (folds + 1)
    if size == 0:
        raise ValueError(f"{folds} forward folds need {folds + 1} times, not {len(moments)}.")
    pairs = []
    for start in range(len(moments) - folds * size, len(moments), size):
        past, ahead = order < start, (start <= order) & (order < start + size)
        pairs.append((np.flatnonzero(past), np.flatnonzero(ahead)))
    return pairs


# The rest of this file checks the input and deals out the rows. You can stop reading here.


def _as_times(time: Data) -> Data:
    if np.ndim(time) != 1:
        raise ValueError("`time` must be one column, with a number or a date for each row.")
    time = plain(time)
    return as_vector(time if time.dtype == float else as_days(time, "time"), "time")


def _assign(count: int, folds: Data, seed: int, noun: str) -> Indices:
    if count < 2:
        raise ValueError(f"Cross-validation needs at least 2 {noun}s: one to fit and one to score.")
    if isinstance(folds, str) and folds.lower() == "loo":
        return np.arange(count)
    if isinstance(folds, str) or hasattr(folds, "get_n_splits"):
        raise ValueError(f'`folds` is a count, "loo", or a label for each row, not {folds!r:.60}.')
    if np.iterable(folds):
        return as_groups(folds, count, "folds")
    k = whole_number(folds, "folds", least=2)
    if k > count:
        raise ValueError(f'{count} {noun}s cannot fill {k} folds. Use fewer, or folds="loo".')
    sizes = count // k + (np.arange(k) < count % k)
    labels = np.empty(count, dtype=np.intp)
    labels[np.random.RandomState(seed).permutation(count)] = np.repeat(np.arange(k), sizes)
    return labels
