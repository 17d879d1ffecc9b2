"""A table of numbers with named columns: the features, and the target to predict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from polylearn._support.arrays import Matrix, Vector
from polylearn._support.kinds import log_of
from polylearn._support.printing import counted, fact_sheet, listed, on_lines, with_reasons
from polylearn._support.tables import find_column


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Features ``X`` (one column each) and a target ``y``, with their names.

    ``table["weight"]`` gives one column and ``table[["weight", "year"]]`` several.
    ``dropped_rows`` has the line numbers of incomplete rows, ``left_out`` says why a column
    is not a feature, and ``units`` and ``credit`` describe the bundled data. ``groups`` has each
    row's label, if ``read_table`` was told of a group column.
    """

    X: Matrix
    y: Vector
    feature_names: list[str]
    target_name: str
    dropped_rows: list[int] = field(default_factory=list)
    left_out: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    credit: str = ""
    groups: np.ndarray | None = None
    logs: Mapping[str, str] = field(default_factory=dict)  # the name behind each log(name)

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, names: str | Sequence[str]) -> Matrix:
        if isinstance(names, list | tuple):
            return np.column_stack([self[name] for name in names])
        if not isinstance(names, str):  # table[0] is likelier meant as a row
            raise TypeError(f"Give a column by its name, as text in quotes, not {names!r}.")
        position = find_column(names, [*self.feature_names, self.target_name])
        return (self.X[:, position] if position < len(self.feature_names) else self.y).copy()

    def __repr__(self) -> str:
        dropped = counted(len(self.dropped_rows), "incomplete row")
        facts = {
            "target": self.with_unit(self.target_name),
            "inputs": listed([self.with_unit(name) for name in self.feature_names]),
            "groups": "" if self.groups is None else f"{len(set(self.groups)):,}",
            "left out": with_reasons(self.left_out),
            "dropped": f"{dropped}, on {on_lines(self.dropped_rows)}" if self.dropped_rows else "",
            "source": self.credit,
        }
        return fact_sheet(f"Table of {len(self):,} rows", facts)

    def with_unit(self, name: str) -> str:
        """A column's name as an axis would show it, such as "weight (kg)"."""
        return f"{name} ({self.units[name]})" if self.units.get(name) else name


def logged(table: Table, name: str) -> Table:
    """A copy of the table with one input replaced by its natural logarithm."""
    position = find_column(name, table.feature_names)
    X, names = table.X.copy(), list(table.feature_names)
    X[:, position] = log_of(X[:, position], name)
    name, names[position] = names[position], f"log({names[position]})"
    return replace(table, X=X, feature_names=names, logs={**table.logs, names[position]: name})
