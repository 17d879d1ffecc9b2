"""Simulated populations, where the truth is known and fresh rows are free."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from polylearn._support.arrays import Vector
from polylearn._support.checks import seed_number, whole_number
from polylearn._support.estimator import predictions_of
from polylearn.holdout import Rows
from polylearn.scores import residuals

# From -1 to 1, these integrate any polynomial up to degree 127 exactly.
PLACES, WEIGHTS = np.polynomial.legendre.leggauss(64)


@dataclass(frozen=True)
class Population:
    """``y = f(x) + noise``, with x uniform from ``low`` to ``high`` and normal noise."""

    name: str
    f: Callable[[Vector], Vector] = field(repr=False)
    noise_sd: float
    low: float
    high: float

    def sample(self, n: int, seed: int = 0) -> Rows:
        """Draw ``n`` fresh rows. The same seed gives the same rows."""
        random = np.random.default_rng(seed_number(seed))
        x = random.uniform(self.low, self.high, whole_number(n, "n", least=1))
        return Rows(x, self.f(x) + random.normal(0, self.noise_sd, len(x)))

    def true_mse(self, model: Any) -> float:
        """The MSE over the whole population, of a fitted model or a function of x."""
        x = self.low + (self.high - self.low) * (PLACES + 1) / 2
        misses = residuals(self.f(x), predictions_of(model, x))
        return float(WEIGHTS @ misses**2) / 2 + self.noise_sd**2


# Named functions, unlike lambdas, can be pickled and so sent to other processes.
def _rippled_line(x: Vector) -> Vector:
    return 2 + 2 * x + 0.15 * np.sin(x)


def _arch(x: Vector) -> Vector:
    return np.asarray(2 + 8 * np.sin(0.68 * x))


def _waves(x: Vector) -> Vector:
    return 4.6 + 0.7 * x + 3.5 * np.cos(3 * (x - 2))


WORKED = Population("worked example", np.polynomial.Polynomial([4, -2, 1]), 2.0, 0.0, 4.0)
NEARLY_LINEAR = Population("nearly linear", _rippled_line, 1.0, 0.0, 4.0)
CURVED = Population("curved", _arch, 1.0, 0.0, 4.0)
WIGGLY = Population("wiggly", _waves, 1.0, 0.0, 4.0)
