"""What the residuals do along a column: their mean and spread in each bin of rows."""

from collections.abc import Iterator

import numpy as np

from polylearn._support.arrays import Indices, Vector
from polylearn._support.folding import rows_by_label
from polylearn._support.printing import exactly, figure
from polylearn.study._columns.inputs import Input, Inputs
from polylearn.study._columns.repeats import ranked
from polylearn.study.choice import CurveChoice
from polylearn.study.plan import HeldOut, standard_error
from polylearn.study.study import Method

MOST_BINS, FEWEST_IN_A_BIN = 7, 4
CLEAR = 3.5  # standard errors: too far for chance, though many bins and columns are looked at
SIZEABLE, FAN = 0.2, 1.3  # a bin's mean over the RMSE, and one end's spread over the other's
DRIFT = 0.7  # of the RMSE, at which the residuals' mean is half of the squared error
FEWEST_TO_SHOW_A_PATTERN = 50
# A slip's squared residual is this many times the median one, and this share of y's variance.
SLIP, OF_THE_VARIANCE = 50, 0.1
# The share of the residuals that a column's values explain, if they are 1, 2, 3, ... or any others.
NUMBERED, UNNUMBERED = 0.02, 0.15
PREDICTION = Input("the prediction", "")


def questions(method: Method) -> Iterator[str]:
    """What the residuals raise, for the table's owner to settle."""
    data, held_out, choice = method.data, method.validation, method.choice
    parts = {"test": method.test} | ({} if method.plan.nested else {"validation": held_out})
    for name, part in parts.items():
        yield from lone_miss(part, name, data.lines)
    if method.plan.forward or held_out.is_exact:
        return
    # A curve can pass through the means of diets 1 to 4, so go by the residuals of straight lines.
    straight = choice.held_out(choice.plain) if isinstance(choice, CurveChoice) else held_out
    for each, values in zip(data.inputs.each, held_out.rows.X.T, strict=True):
        if not each.levels and _differs_by_value(values, held_out.residuals, straight):
            yield (
                f"Each value of “{each.name}” has an effect of its own, off any straight line. If "
                "its numbers are labels, name it among the categories."
            )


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


def _differs_by_value(values: Vector, residuals: Vector, straight: HeldOut) -> bool:
    """Whether these are whole numbers, and rows that share one share part of their residual."""
    distinct, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    if np.nansum(values % 1) or not 2 < len(counts) <= len(values) / FEWEST_IN_A_BIN:
        return False
    is_numbered = distinct[0] in (0, 1) and (np.diff(distinct) == 1).all()
    errors, least = (straight.residuals, NUMBERED) if is_numbered else (residuals, UNNUMBERED)
    between = np.sum(np.bincount(level, errors) ** 2 / counts) / (errors @ errors or 1.0)
    by_chance = (len(counts) + CLEAR * (2 * len(counts)) ** 0.5) / len(values)
    return bool(between > max(least, by_chance))


class Pattern:
    """How the model fares in each bin of a column's values, from the lowest bin up."""

    def __init__(self, along: Input, values: Vector, residuals: Vector, groups: Indices) -> None:
        values = np.where(np.isnan(values), np.nanmedian(values), values)  # as the model fills them
        bins = _bins(values, is_category=bool(along.levels))
        members, typical = rows_by_label(bins), float(np.sqrt(np.mean(residuals**2))) or 1.0
        self.along, self.values = along, bins.astype(float) if along.levels else values
        self.name = f"“{along.name}”" if along.column else along.name
        centres = [np.median(values[rows]) for rows in members]
        self.middles = [along.show(centre, np.ptp(centres)) for centre in centres]
        if along.levels and np.ptp(values[members[-1]]):
            self.middles[-1] = "others"

        self.sizes = np.bincount(bins)
        self.means = np.bincount(bins, residuals) / self.sizes
        self.spreads = np.array([residuals[rows].std() for rows in members])
        # A few rows can agree by luck, so never trust a bin more than its size allows.
        floor = max(standard_error(residuals, groups) * len(values) ** 0.5, typical)
        errors = [standard_error(residuals[rows], groups[rows]) for rows in members]
        self.errors = np.maximum(errors, floor / self.sizes**0.5)

        # The worst bin is the one whose mean is most surely not zero.
        strengths = np.abs(self.means) / self.errors
        self._worst = worst = int(np.argmax(strengths * (self.sizes >= FEWEST_IN_A_BIN)))
        self.strength = float(strengths[worst])
        self.clear = self.strength > CLEAR and abs(self.means[worst]) > SIZEABLE * typical

        # Residuals fan out if their size grows steadily from bin to bin, and by enough to matter.
        size = np.abs(residuals - self.means[bins])
        growth = (bins - bins.mean()) * (size - size.mean())
        narrow, wide = self.spreads[[0, -1] if growth.mean() > 0 else [-1, 0]]
        is_steady = abs(growth.mean()) > CLEAR * (standard_error(growth, groups) or np.inf)
        self.fans = not along.levels and is_steady and wide > FAN * narrow

    def of_the_means(self) -> str:
        if not self.clear:
            return f"Along {self.name}, each bin's mean is small, or could be chance."
        mean = self.means[self._worst]
        return (
            f"A pattern: where {self.name} is {self._at(self._worst)}, the model predicts "
            f"{figure(abs(mean))} too {'low' if mean > 0 else 'high'} on average."
        )

    def of_the_spread(self) -> list[str]:
        if not self.fans:
            return []
        first, last = figure(self.spreads[0]), figure(self.spreads[-1])
        return [
            f"The residuals fan out: their standard deviation is {first} where {self.name} is "
            f"{self._at(0)}, and {last} where it is {self._at(-1)}."
        ]

    def _at(self, bin: int) -> str:
        return f"“{self.middles[bin]}”" if self.along.levels else f"near {self.middles[bin]}"


def _bins(values: Vector, is_category: bool) -> Indices:
    """Each row's bin. Bins are of about equal size, and equal values always share one."""
    if is_category:  # the commonest have a bin each, and the others share the last
        distinct, counts = np.unique(values, return_counts=True)
        common = distinct[np.argsort(-counts, kind="stable")[: MOST_BINS - 1]]
        bins = np.where(np.isin(values, common), values, np.inf)
    else:
        wanted = np.clip(len(values) // FEWEST_IN_A_BIN, 2, MOST_BINS)
        bins = np.floor(ranked(values) / len(values) * wanted)
    return np.unique(bins, return_inverse=True)[1]


def input_patterns(inputs: Inputs, part: HeldOut) -> list[Pattern]:
    """The pattern along each input that varies in these rows."""
    return [
        Pattern(each, values, part.residuals, part.groups)
        for each, values in zip(inputs.each, part.rows.X.T, strict=True)
        if len(np.unique(values[~np.isnan(values)])) > 1
    ]


def in_words(test: HeldOut, strongest: Pattern | None, is_series: bool) -> list[str]:
    """What the test residuals show."""
    if test.is_exact:
        return ["The residuals are no more than rounding."]
    said = "No input shows a clear pattern."
    if is_series and abs(bias := test.residuals.mean()) > DRIFT * test.rmse:
        side = "low" if bias > 0 else "high"
        said = f"The latest rows were predicted {figure(abs(bias))} too {side} on average."
    elif strongest and strongest.clear:
        said = strongest.of_the_means()
    elif len(test.rows if is_series else set(test.groups)) < FEWEST_TO_SHOW_A_PATTERN:
        said = "No input shows a clear pattern, though so small a test could hide one."
    spread = Pattern(PREDICTION, test.predicted, test.residuals, test.groups).of_the_spread()
    return [said, *spread]
