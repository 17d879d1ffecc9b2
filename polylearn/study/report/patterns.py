"""What the residuals do along a column: their mean and spread in each bin of rows."""

from dataclasses import dataclass

import numpy as np

from polylearn._support.arrays import Indices, Vector
from polylearn.study._columns.inputs import Input, Inputs
from polylearn.study._columns.wording import exactly, figure
from polylearn.study.plan import HeldOut, standard_error

MOST_BINS, FEWEST_IN_A_BIN = 7, 4
CLEAR = 3.5  # standard errors: too far for chance, though many bins and columns are looked at
SIZEABLE, FAN = 0.2, 1.3  # a bin's mean over the RMSE, and one end's spread over the other's
DRIFT = 0.7  # of the RMSE, at which the residuals' mean is half of the squared error
FEWEST_TO_SHOW_A_PATTERN = 50
EXACT = 1e-3  # of the baseline's RMSE: what is left is the rounding of the table's own numbers
# A slip's squared residual is this many times the median one, and this share of y's variance.
SLIP, OF_THE_VARIANCE = 50, 0.1
# The share of the residuals that a column's values explain, if they are 1, 2, 3, ... or any others.
NUMBERED, UNNUMBERED = 0.02, 0.15
PREDICTION = Input("the prediction", "")


def is_exact(part: HeldOut) -> bool:
    return part.rmse < EXACT * part.baseline_rmse


def lone_miss(part: HeldOut, kind: str, lines: Indices | None = None) -> list[str]:
    """A sentence on the row that outweighs all the others, if there is one."""
    y, squares, worst = part.rows.y, part.residuals**2, np.abs(part.residuals).argmax()
    usual = max(squares.sum() / 2, SLIP * np.median(squares), OF_THE_VARIANCE * y.var())
    if len(y) < 2 or squares[worst] <= usual:
        return []
    which = "One row" if lines is None else f"Line {lines[part.positions[worst]]}"
    return [
        f"{which}, whose target is {exactly(y[worst])}, alone takes the {kind} RMSE from "
        f"{figure(np.delete(squares, worst).mean() ** 0.5)} to {figure(part.rmse)}. Check it for "
        "a slip."
    ]


def differs_by_value(values: Vector, residuals: Vector, straight: Vector) -> bool:
    """Whether these are whole numbers, and rows that share one share part of their residual."""
    distinct, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    if np.nansum(values % 1) or not 2 < len(counts) <= len(values) / FEWEST_IN_A_BIN:
        return False
    is_numbered = distinct[0] in (0, 1) and (np.diff(distinct) == 1).all()
    errors, least = (straight, NUMBERED) if is_numbered else (residuals, UNNUMBERED)
    between = np.sum(np.bincount(level, errors) ** 2 / counts) / (errors @ errors or 1.0)
    by_chance = (len(counts) + CLEAR * (2 * len(counts)) ** 0.5) / len(values)
    return bool(between > max(least, by_chance))


@dataclass(frozen=True, eq=False)
class Pattern:
    """A column's ``values``, and for each bin of it, lowest first, how the model fares."""

    along: Input
    values: Vector
    sizes: Indices
    middles: list[str]
    means: Vector
    errors: Vector
    spreads: Vector
    widening: float  # how steadily the spread grows from bin to bin, in standard errors
    typical_miss: float

    @property
    def name(self) -> str:
        return f"“{self.along.name}”" if self.along.column else self.along.name

    @property
    def worst(self) -> int:
        """The bin whose mean is most surely not zero."""
        return int(np.argmax(np.abs(self.means) / self.errors * (self.sizes >= FEWEST_IN_A_BIN)))

    @property
    def strength(self) -> float:
        """That bin's distance from zero, in standard errors."""
        return float(abs(self.means[self.worst]) / self.errors[self.worst])

    @property
    def clear(self) -> bool:
        """Too strong for chance, and large enough to matter."""
        return self.strength > CLEAR and abs(self.means[self.worst]) > SIZEABLE * self.typical_miss

    @property
    def fans(self) -> bool:
        """Whether the misses are clearly larger at one end than at the other."""
        narrow, wide = self.spreads[[0, -1] if self.widening > 0 else [-1, 0]]
        return bool(abs(self.widening) > CLEAR and wide > FAN * narrow)

    def of_the_means(self) -> str:
        if not self.clear:
            return f"Along {self.name}, each bin's mean is small, or could be chance."
        mean = self.means[self.worst]
        return (
            f"A pattern: where {self.name} is {self._at(self.worst)}, the model predicts "
            f"{figure(abs(mean))} too {'low' if mean > 0 else 'high'} on average."
        )

    def of_the_spread(self) -> list[str]:
        if not self.fans:
            return []
        return [
            f"The residuals fan out: they spread by {figure(self.spreads[0])} where {self.name} "
            f"is {self._at(0)}, and by {figure(self.spreads[-1])} where it is {self._at(-1)}."
        ]

    def _at(self, bin: int) -> str:
        return f"“{self.middles[bin]}”" if self.along.levels else f"near {self.middles[bin]}"


def pattern_along(along: Input, values: Vector, residuals: Vector, groups: Indices) -> Pattern:
    """Cut the rows into bins of about equal size. Equal values always share a bin."""
    values = np.where(np.isnan(values), np.nanmedian(values), values)  # as the model fills them
    distinct, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    if along.levels:  # the commonest have a bin each, and the others share the last
        common = np.sort(np.argsort(-counts, kind="stable")[: MOST_BINS - 1])
        bins = np.where(np.isin(level, common), level, len(distinct))
    else:
        middle_rank = (np.cumsum(counts) - counts / 2) / len(values)
        wanted = np.clip(len(values) // FEWEST_IN_A_BIN, 2, MOST_BINS)
        bins = (middle_rank * wanted).astype(np.intp)[level]
    bins = np.unique(bins, return_inverse=True)[1]
    members = [np.flatnonzero(bins == each) for each in range(bins.max() + 1)]
    typical = float(np.sqrt(np.mean(residuals**2))) or 1.0
    overall = standard_error(residuals, groups)

    def error(rows: Indices) -> float:
        # A few rows can agree by luck, so never trust a bin more than its size allows.
        floor = max(overall * len(values) ** 0.5, typical) / len(rows) ** 0.5
        return max(standard_error(residuals[rows], groups[rows]), floor)

    centres = np.array([np.median(values[rows]) for rows in members])
    middles = [along.show(centre, np.ptp(centres)) for centre in centres]
    if along.levels and len(distinct) > MOST_BINS:
        middles[-1] = "others"
    means = np.array([residuals[rows].mean() for rows in members])
    size = np.abs(residuals - means[bins])
    growth = (bins - bins.mean()) * (size - size.mean())
    return Pattern(
        along,
        bins.astype(float) if along.levels else values,
        np.bincount(bins),
        middles,
        means,
        errors=np.array([error(rows) for rows in members]),
        spreads=np.array([residuals[rows].std() for rows in members]),
        widening=0 if along.levels else growth.mean() / (standard_error(growth, groups) or np.inf),
        typical_miss=typical,
    )


def input_patterns(inputs: Inputs, part: HeldOut) -> list[Pattern]:
    """The pattern along each input that varies in these rows."""
    return [
        pattern_along(each, values, part.residuals, part.groups)
        for each, values in zip(inputs.each, part.rows.X.T, strict=True)
        if len(np.unique(values[~np.isnan(values)])) > 1
    ]


def in_words(test: HeldOut, strongest: Pattern | None, is_series: bool) -> list[str]:
    """What the test residuals show."""
    if is_exact(test):
        return ["The residuals are no more than rounding."]
    said = "No input shows a clear pattern."
    if is_series and abs(bias := test.residuals.mean()) > DRIFT * test.rmse:
        side = "low" if bias > 0 else "high"
        said = f"The latest rows were predicted {figure(abs(bias))} too {side} on average."
    elif strongest and strongest.clear:
        said = strongest.of_the_means()
    elif len(test.rows if is_series else set(test.groups)) < FEWEST_TO_SHOW_A_PATTERN:
        said = "No input shows a clear pattern, though so small a test could hide one."
    spread = pattern_along(PREDICTION, test.predicted, test.residuals, test.groups).of_the_spread()
    return [said, *spread]
