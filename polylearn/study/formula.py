"""A model as a weighted sum of named terms, which is only shown if it gives the predictions."""

from dataclasses import dataclass, replace

import numpy as np

from polylearn._support.arrays import Matrix, Vector
from polylearn.study._columns.wording import exactly

FAITHFUL = 1e-4  # of the predictions' range: a formula that is further off is not the model
DIGITS = range(4, 13)


@dataclass(frozen=True, eq=False)
class Formula:
    """``Z`` has the terms of some rows, and ``predicted`` what the model itself gives for them."""

    names: list[str]
    values: Vector  # the intercept, then a coefficient for each name
    Z: Matrix
    predicted: Vector
    log_target: bool
    shift: float = 0.0
    limits: tuple[float, float] = (-np.inf, np.inf)

    @np.errstate(over="ignore")
    def is_faithful(self) -> bool:
        total = self.values[0] + self.Z @ self.values[1:]
        total = np.exp(total) - self.shift if self.log_target else total
        slack = FAITHFUL * (np.ptp(self.predicted) or np.abs(self.predicted).max())
        return bool(np.abs(total.clip(*self.limits) - self.predicted).max() <= slack)

    def rounded(self) -> "Formula | None":
        """With the fewest digits that stay faithful."""
        for digits in DIGITS:
            values = np.array([float(f"{value:.{digits}g}") for value in self.values])
            if (formula := replace(self, values=values)).is_faithful():
                return formula
        return None

    def __str__(self) -> str:
        total = exactly(self.values[0])
        for name, value in zip(self.names, self.values[1:], strict=True):
            if value:
                total += f" {'−' if value < 0 else '+'} {exactly(abs(value))} × [{name}]"
        total = f"exp({total})" if self.log_target else total
        return f"{total} − {exactly(self.shift)}" if self.shift else total
