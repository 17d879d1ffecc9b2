"""Check a user's settings, and refuse work that is past the limits."""

import math
from collections.abc import Iterable
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from polylearn._support.arrays import Data

MAX_DEGREE = 50
MAX_TERMS = 5_000
MAX_CANDIDATES = 100_000


def whole_number(value: Any, name: str, least: int = 0) -> int:
    """A setting that counts something."""
    if not (_is_number(value) and value == int(value) and value >= least):
        raise ValueError(f"`{name}` must be a whole number, {least} or more, not {value!r:.60}.")
    return int(value)


def seed_number(value: Any) -> int:
    """A seed for random numbers."""
    if whole_number(value, "seed") >= 2**32:
        raise ValueError(f"`seed` must be below 2**32, not {value}. Any small number will do.")
    return int(value)


def amount(value: Any, name: str, *, zero_allowed: bool = True) -> float:
    """A setting that is one finite number, and never negative."""
    if not (_is_number(value) and (value >= 0 if zero_allowed else value > 0)):
        least = "0 or more" if zero_allowed else "above 0"
        raise ValueError(f"`{name}` must be one finite number, {least}, not {value!r:.60}.")
    return float(value)


def share(value: Any, name: str) -> float:
    """A setting such as an interval's level."""
    if not (_is_number(value) and 0 < value < 1):
        raise ValueError(f"`{name}` is a share between 0 and 1, such as 0.9, not {value!r:.60}.")
    return float(value)


def switch(value: Any, name: str) -> bool:
    """A setting that is on or off."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"`{name}` must be True or False, not {value!r:.60}.")
    return bool(value)


def several(values: Any) -> Iterable[Any]:
    """An argument that takes a list, of which a lone name or number is a list of one."""
    return [values] if isinstance(values, str) or not np.iterable(values) else values


def setting_values(values: Any, name: str) -> list[Any]:
    """The values to try for a setting, as plain Python objects. One value is a list of one."""
    first = islice(several(values), MAX_CANDIDATES + 1)
    listed = [value.item() if isinstance(value, np.generic) else value for value in first]
    if not 0 < len(listed) <= MAX_CANDIDATES:
        raise ValueError(f"Give `{name}` at least 1 value to try, and at most {MAX_CANDIDATES:,}.")
    return listed


def checked_grid(grid: dict[str, Data], folds: Data) -> dict[str, list[Any]]:
    """The values to try for each setting."""
    if not grid or isinstance(folds, dict) or any(isinstance(v, dict) for v in grid.values()):
        raise TypeError(
            "Name each setting to search, with its values: "
            "grid_search(model, X, y, degree=[1, 2, 3]). For a dictionary, write **settings."
        )
    grid = {name: setting_values(values, name) for name, values in grid.items()}
    count = math.prod(len(values) for values in grid.values())
    if count > MAX_CANDIDATES:
        raise ValueError(
            f"This grid has {count:,} combinations, and the limit is {MAX_CANDIDATES:,}. "
            "Search a coarser grid first, then a finer one around its best."
        )
    return grid


def count_terms(columns: int, degree: int) -> int:
    """How many products of up to ``degree`` columns there are. Too many are refused."""
    if degree > MAX_DEGREE:
        raise ValueError(f"Degree {degree} is past the limit of {MAX_DEGREE}. Lower the degree.")
    count = math.comb(columns + degree, degree) - 1
    if count > MAX_TERMS:
        raise ValueError(
            f"Degree {degree} on {columns:,} columns makes {count:,} terms, and the limit is "
            f"{MAX_TERMS:,}. Lower the degree or use fewer columns."
        )
    return count


def _is_number(value: Any) -> bool:
    is_real = isinstance(value, (float, int, Real)) and not isinstance(value, bool)
    return is_real and math.isfinite(value)


def check_features(counts: dict[str, int]) -> None:
    """Refuse inputs that make too many features between them, or none."""
    if not any(counts.values()):
        raise ValueError(f"Every row has the same value of {list(counts)}: nothing can be learned.")
    if sum(counts.values()) > MAX_TERMS:
        name = max(counts, key=counts.__getitem__)
        raise ValueError(
            f"{name!r} alone makes {counts[name]:,} features, and the limit for all the inputs is "
            f"{MAX_TERMS:,}. If it names each row, leave it out; or else merge its rare words."
        )
