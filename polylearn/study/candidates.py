"""What a study chooses between, unless it is given models: a shape, which logs to take, and λ."""

from dataclasses import dataclass, field

import numpy as np

from polylearn._support.arrays import Indices, Matrix, Vector
from polylearn._support.printing import exactly
from polylearn.study._columns.inputs import Inputs
from polylearn.study._columns.numbers import POSITIVE, SKEWED, Numbers

DEGREES = (2, 3, 5, 9)
CUBIC = 3  # the highest degree that any table can afford, if it has three rows to each power
# The most numbers that leave the search quick at each degree, in triples, and in a power law.
MOST_NUMBERS = {9: 6, 5: 12}
MOST_FOR_TRIPLES, MOST_IN_A_LAW = 8, 20
ROWS_TO_A_POWER = 9
FEWEST_ROWS_FOR_RICH_SHAPES = 100
# The lasso helps where there are many numbers and few rows to each. It is slow on long tables.
LASSO_NUMBERS, LASSO_ROWS_EACH, LASSO_ROWS = 8, 5, 500
WIDE = 1.2  # the highest target over the lowest. Within less, a log is nearly a straight line.
NO_PENALTY = 1e-7  # or as good as none
HEADROOM_OF_CURVES, HEADROOM_OF_LINES = 2, 10  # times the highest target


@dataclass(frozen=True)
class Shape:
    """Which features a model has.

    Each number has powers up to ``degree``. Up to ``products`` numbers are multiplied together,
    and with ``by_category`` each category has its own slopes.
    """

    degree: int
    products: int = 1
    by_category: bool = False
    lasso: bool = False

    @property
    def name(self) -> str:
        if self.degree == 0:
            return "the mean"
        parts = ["straight lines" if self.degree == 1 else f"curves of degree {self.degree}"]
        parts += [f"products of {self.products} inputs"] if self.products > 1 else []
        parts += ["category slopes"] if self.by_category else []
        return " + ".join(parts) + (" (lasso)" if self.lasso else "")


MEAN, LINES = Shape(0), Shape(1)


@dataclass(frozen=True)
class Recipe:
    """One candidate. A fitted model's recipe tells the ``shift`` added to a target to log it."""

    shape: Shape
    log_inputs: str = ""  # which of them: SKEWED, POSITIVE or none
    log_target: bool = False
    lam: float = 0.0
    shift: float = field(default=0.0, compare=False)

    @property
    def logs(self) -> str:
        """What is logged, in words."""
        target = f"(the target + {exactly(self.shift)})" if self.shift else "the target"
        return " and ".join(filter(None, [self.log_inputs, target if self.log_target else ""]))

    @property
    def headroom(self) -> float | None:
        """How far an undone log may grow unchecked, so that one wild input cannot explode."""
        if self.log_inputs == POSITIVE:  # a power law needs no check, as its inputs are logged too
            return None
        return HEADROOM_OF_CURVES if self.shape.degree > 1 else HEADROOM_OF_LINES

    def __str__(self) -> str:
        if self.shape == MEAN:
            return self.shape.name
        logs = f", with the log of {self.logs}" if self.logs else ""
        law = " (a power law)" if self.log_inputs == POSITIVE else ""
        return f"{self.shape.name}{logs}{law}, at λ = {self.lam:.3g}"


def recipes_for(
    inputs: Inputs, X: Matrix, y: Vector, degree: int | None, logs: bool
) -> list[Recipe]:
    """As many as the rows can support. Those that log the same inputs are side by side."""
    skewed, positive = Numbers(inputs, X, SKEWED), Numbers(inputs, X, POSITIVE)
    distinct = skewed.distinct[skewed.distinct > 1]
    shapes = _shapes(len(y), distinct, bool(inputs.is_category.any()), degree or max(DEGREES))
    may_log_y = logs and 0 <= WIDE * y.min() < y.max() and len(np.unique(y)) > 2

    def family(log_inputs: str) -> list[Recipe]:
        return [
            Recipe(shape, log_inputs, log_target, lam)
            for shape in shapes
            for log_target in ([False, True] if may_log_y else [False])
            for lam in _lams(shape, len(y))
        ]

    recipes = [Recipe(MEAN), *family("")]
    if may_log_y and y.min() > 0 and 0 < positive.logged.sum() <= MOST_IN_A_LAW:
        recipes += [Recipe(LINES, POSITIVE, True, lam) for lam in _lams(LINES, len(y))]
    return recipes + family(SKEWED) if logs and skewed.logged.any() else recipes


def _lams(shape: Shape, rows: int) -> list[float]:
    """From a λ that leaves almost no weight, downwards, so that a tie goes to the heavier."""
    if shape.lasso:
        return list((2 * rows * np.logspace(-0.25, -2.5, 10)).tolist())
    # With next to no penalty a few features can be exact, where many would swing between the rows.
    lightest = -2 if shape.degree > CUBIC else -3
    lams = list((10 ** np.arange(np.ceil(np.log10(rows)) + 1, lightest - 0.1, -0.5)).tolist())
    has_many = shape.degree > CUBIC or shape.products > 1 or shape.by_category
    return lams if has_many else [*lams, NO_PENALTY]


def _shapes(rows: int, distinct: Indices, has_categories: bool, cap: int) -> list[Shape]:
    """Simplest first. ``distinct`` counts the values in each column of numbers that varies."""
    count, is_long = len(distinct), rows > FEWEST_ROWS_FOR_RICH_SHAPES
    by_columns = max([CUBIC, *(degree for degree, most in MOST_NUMBERS.items() if count <= most)])
    by_rows = max(rows // ROWS_TO_A_POWER, min(rows // CUBIC, CUBIC), 1)
    highest = min(by_columns, by_rows, cap)
    bends = min(highest, int(distinct.max(initial=1)) - 1)
    is_sparse = count >= LASSO_NUMBERS and rows < min(LASSO_ROWS_EACH * count, LASSO_ROWS)
    with_slopes = CUBIC if by_columns > CUBIC and bends >= CUBIC else 2
    is_worth_trying = {
        LINES: True,
        Shape(1, lasso=True): is_sparse,
        **{Shape(min(degree, bends)): True for degree in DEGREES if bends > 1},
        Shape(2, products=2): count > 1,
        Shape(3, products=3): 1 < count <= MOST_FOR_TRIPLES and is_long,
        Shape(5, products=2): count > 1 and bends >= 5 and is_long,
        Shape(with_slopes, min(count, 2), by_category=True): count > 0 and has_categories,
    }
    return [shape for shape, worth in is_worth_trying.items() if worth and shape.degree <= highest]
