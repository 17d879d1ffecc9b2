"""Log one input of a table by hand, as lesson 10 does."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from polylearn.datasets.table import Table, find_column


@dataclass(frozen=True, eq=False, repr=False)
class LoggedTable(Table):
    """A table that remembers, for each input named log(name), the name."""

    logs: Mapping[str, str] = field(default_factory=dict)


def logged(table: Table, name: str) -> Table:
    """A copy of the table with one input replaced by its natural logarithm."""
    position = find_column(name, table.feature_names)
    X, names = table.X.copy(), list(table.feature_names)
    if (lowest := X[:, position].min()) <= 0:
        raise ValueError(f"Only positive numbers have a logarithm, and {name!r} has {lowest:g}.")
    X[:, position] = np.log(X[:, position])
    name, names[position] = names[position], f"log({names[position]})"
    logs = {**getattr(table, "logs", {}), names[position]: name}
    changed: dict[str, Any] = {"X": X, "feature_names": names, "logs": logs}
    return LoggedTable(**vars(table) | changed)
