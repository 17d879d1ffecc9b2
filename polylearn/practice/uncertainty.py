"""Exercises and quiz for the lesson on how sure we can be."""

import numpy as np
from numpy.typing import NDArray

from polylearn._support.arrays import Indices, Matrix, Vector
from polylearn.practice._engine.exercise import Case, Exercise
from polylearn.practice._engine.quiz import Question, Quiz

Labels = NDArray[np.str_]


def _random_resamples(rng: np.random.Generator) -> Case:
    size = rng.integers(7, 10)
    x = rng.permutation(20)[:size] / 2
    y = (rng.normal(0, 2) * x + rng.normal(0, 3, size)).round(1)
    return x, y, rng.integers(size, size=(rng.integers(3, 6), size))


def slope_interval(x: Vector, y: Vector, resamples: Indices) -> Vector:
    slopes = [np.polyfit(x[pick], y[pick], 1)[0] for pick in resamples]
    return np.percentile(slopes, [5, 95])


resampling = Exercise(
    slope_interval,
    lambda: [(np.arange(3.0), np.array([0.0, 1, 4]), np.array([[0, 1, 1], [2, 1, 2], [2, 0, 0]]))],
    hints=[
        "In a resample, does each x still sit beside its own y? And what share of the slopes lies "
        "between the two percentiles?",
        "Index `y` with `pick` too. To keep 90% in the middle, cut 5% from each end.",
    ],
    takeaway="The bootstrap draws whole rows. If rows come in groups, draw whole groups.",
    random_case=_random_resamples,
    draws=20,
)


@resampling.starter
def _both_bugs(x: Vector, y: Vector, resamples: Indices) -> Vector:
    return np.percentile([np.polyfit(x[pick], y, 1)[0] for pick in resamples], [10, 90])


@resampling.mistake(
    "The percentiles are right, but each resampled x meets some other row's y. That destroys the "
    "very relationship that you are measuring."
)
def _torn_rows(x: Vector, y: Vector, resamples: Indices) -> Vector:
    return np.percentile([np.polyfit(x[pick], y, 1)[0] for pick in resamples], [5, 95])


@resampling.mistake("The rows are whole now, but cutting 10% from each end leaves only 80%.")
def _eighty_percent(x: Vector, y: Vector, resamples: Indices) -> Vector:
    return np.percentile(_refits(x, y, resamples)[:, 0], [10, 90])


@resampling.mistake("Cutting 2.5% from each end leaves 95%. This interval should hold 90%.")
def _ninety_five_percent(x: Vector, y: Vector, resamples: Indices) -> Vector:
    return np.percentile(_refits(x, y, resamples)[:, 0], [2.5, 97.5])


@resampling.mistake("`np.percentile` counts from 0 to 100. Write 5 for 5%, and not 0.05.")
def _shares(x: Vector, y: Vector, resamples: Indices) -> Vector:
    return np.percentile(_refits(x, y, resamples)[:, 0], [0.05, 0.95])


@resampling.mistake("That is the intercept's interval. `np.polyfit` gives the slope first.")
def _of_intercept(x: Vector, y: Vector, resamples: Indices) -> Vector:
    return np.percentile(_refits(x, y, resamples)[:, 1], [5, 95])


@resampling.mistake("Every fit saw the same rows. Index both `x` and `y` with `pick`.")
def _never_resampled(x: Vector, y: Vector, resamples: Indices) -> Vector:
    return np.full(2, np.polyfit(x, y, 1)[0])


def _refits(x: Vector, y: Vector, resamples: Indices) -> Matrix:
    return np.array([np.polyfit(x[pick], y[pick], 1) for pick in resamples])


def _random_deliveries(rng: np.random.Generator) -> Case:
    size = rng.integers(6, 16)
    low = rng.integers(10, 30, size)
    high = low + rng.integers(4, 12, size)
    district = rng.choice(["centre", "hills", "port"][: rng.integers(1, 4)], size)
    return rng.integers(low - 1, high + 2), low, high, district


def worst_coverage(minutes: Vector, low: Vector, high: Vector, district: Labels) -> float:
    caught = (low <= minutes) & (minutes <= high)
    return float(min(caught[district == name].mean() for name in np.unique(district)))


audit = Exercise(
    worst_coverage,
    lambda: [
        (np.array([20, 25, 30, 45, 28]), np.full(5, 20), np.full(5, 30), np.array([*"AAABB"])),
    ],
    hints=[
        "First make one True or False for each delivery. The mean of such values is a share.",
        "For each name in `np.unique(district)`, take the mean over `district == name`. Return the "
        "lowest.",
    ],
    takeaway="A promise that is kept on average can still be broken for one kind of customer. "
    "With few rows in a group, though, expect its share to be noisy.",
    random_case=_random_deliveries,
)


@audit.mistake("That is the coverage over all the deliveries. Work it out for each district.")
def _overall(minutes: Vector, low: Vector, high: Vector, district: Labels) -> float:
    return worst_coverage(minutes, low, high, np.full(len(low), "all"))


@audit.mistake(
    "You counted only late deliveries as misses. An early one is outside the window too."
)
def _late_only(minutes: Vector, low: Vector, high: Vector, district: Labels) -> float:
    return worst_coverage(minutes, low - np.inf, high, district)


@audit.mistake("A delivery exactly on either end of its window counts as caught: use `<=`.")
def _open_ends(minutes: Vector, low: Vector, high: Vector, district: Labels) -> float:
    return worst_coverage(minutes, low + 0.5, high - 0.5, district)


@audit.mistake("That is a percentage. Give the share, from 0 to 1.")
def _percentage(minutes: Vector, low: Vector, high: Vector, district: Labels) -> float:
    return 100 * worst_coverage(minutes, low, high, district)


@audit.mistake("That is the worst district's name. Return its coverage.")
def _its_name(minutes: Vector, low: Vector, high: Vector, district: Labels) -> str:
    caught = (low <= minutes) & (minutes <= high)
    return str(min(np.unique(district), key=lambda name: caught[district == name].mean()))


@audit.mistake("That is the district that is served best. Take the lowest coverage.")
def _the_best(minutes: Vector, low: Vector, high: Vector, district: Labels) -> float:
    caught = (low <= minutes) & (minutes <= high)
    return float(max(caught[district == name].mean() for name in np.unique(district)))


def _random_rivals(rng: np.random.Generator) -> Case:
    """Two models that miss the same rows, often with a lead of about two standard errors."""
    size = rng.integers(5, 25)
    y, shared = rng.normal(50, 10, size), rng.normal(0, 4, size)
    wobble = rng.normal(size=size)
    lead = rng.normal(2, rng.choice([0.1, 2])) * rng.choice([-1, 1])
    differences = wobble - wobble.mean() + lead * wobble.std(ddof=1) / np.sqrt(size)
    squares = shared**2 + rng.uniform(2, 20) * np.maximum([differences, -differences], 0)
    a, b = y + np.sign(shared) * np.sqrt(squares)
    return y.round(2), a.round(2), b.round(2)


def clear_winner(y: Vector, predicted_a: Vector, predicted_b: Vector) -> str:
    differences = (y - predicted_a) ** 2 - (y - predicted_b) ** 2
    standard_error = differences.std(ddof=1) / np.sqrt(len(y))
    if abs(differences.mean()) <= 2 * standard_error:
        return "neither"
    return "a" if differences.mean() < 0 else "b"


rivals = Exercise(
    clear_winner,
    lambda: [(np.zeros(4), np.array([1.0, 2, 3, 4]), np.array([2.0, 3, 4, 5]))],
    hints=[
        "The difference of two MSEs is itself a mean. A mean of what, row by row?",
        "For each row, subtract b's squared error from a's. Compare the mean of those differences "
        "with twice their `std(ddof=1) / np.sqrt(n)`.",
    ],
    takeaway='"Neither" means that these rows cannot tell, and not that the models are equal.',
    random_case=_random_rivals,
    draws=120,
)


@rivals.mistake(
    "You gave each model's MSE a standard error of its own. Most of that is doubt which they "
    "share, and which cancels if you subtract row by row first."
)
def _unpaired(y: Vector, predicted_a: Vector, predicted_b: Vector) -> str:
    a, b = (y - predicted_a) ** 2, (y - predicted_b) ** 2
    return _judged(a.mean() - b.mean(), np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / len(y)))


@rivals.mistake(
    "You used the spread of single rows. A mean is steadier: divide by the square root of the "
    "number of rows."
)
def _spread_of_rows(y: Vector, predicted_a: Vector, predicted_b: Vector) -> str:
    differences = (y - predicted_a) ** 2 - (y - predicted_b) ** 2
    return _judged(differences.mean(), differences.std(ddof=1))


@rivals.mistake(
    "Nearly. Your standard error is a shade too small, by just what `std` loses without "
    "`ddof=1`, and that decides the close contests."
)
def _divided_by_n(y: Vector, predicted_a: Vector, predicted_b: Vector) -> str:
    differences = (y - predicted_a) ** 2 - (y - predicted_b) ** 2
    return _judged(differences.mean(), differences.std() / np.sqrt(len(y)))


@rivals.mistake("You compared the sizes of the misses. An MSE comes from their *squares*.")
def _unsquared(y: Vector, predicted_a: Vector, predicted_b: Vector) -> str:
    differences = np.abs(y - predicted_a) - np.abs(y - predicted_b)
    return _judged(differences.mean(), differences.std(ddof=1) / np.sqrt(len(y)))


@rivals.mistake("You compared the residuals themselves, which can cancel. Square them first.")
def _signed(y: Vector, predicted_a: Vector, predicted_b: Vector) -> str:
    differences = predicted_b - predicted_a
    return _judged(differences.mean(), differences.std(ddof=1) / np.sqrt(len(y)))


@rivals.mistake("You asked for a lead of one standard error. This task asks for two.")
def _one_standard_error(y: Vector, predicted_a: Vector, predicted_b: Vector) -> str:
    differences = (y - predicted_a) ** 2 - (y - predicted_b) ** 2
    return _judged(2 * differences.mean(), differences.std(ddof=1) / np.sqrt(len(y)))


@rivals.mistake("You asked for 1.96 standard errors, as many books do. This task asks for 2.")
def _textbook_limit(y: Vector, predicted_a: Vector, predicted_b: Vector) -> str:
    differences = (y - predicted_a) ** 2 - (y - predicted_b) ** 2
    return _judged(differences.mean(), 0.98 * differences.std(ddof=1) / np.sqrt(len(y)))


@rivals.mistake("You divided by the number of rows. A standard error divides by its square root.")
def _no_root(y: Vector, predicted_a: Vector, predicted_b: Vector) -> str:
    differences = (y - predicted_a) ** 2 - (y - predicted_b) ** 2
    return _judged(differences.mean(), differences.std(ddof=1) / len(y))


@rivals.mistake("You named the loser. The better model has the *lower* squared errors.")
def _loser(y: Vector, predicted_a: Vector, predicted_b: Vector) -> str:
    return clear_winner(y, predicted_b, predicted_a)


def _judged(lead: float, doubt: float) -> str:
    return "neither" if abs(lead) <= 2 * doubt else "ab"[int(lead > 0)]


quiz = Quiz(
    Question(
        "You raise the number of bootstrap resamples from 1,000 to 100,000. What happens to the "
        "width of the interval?",
        right=(
            "It stays about the same.",
            "More resamples measure the sample's doubt more exactly, and remove none of it. That "
            "takes more rows.",
        ),
        wrong=[
            (
                "It falls to about a tenth.",
                "That is what a hundred times as many *rows* would do. Resamples bring no new "
                "information.",
            ),
            (
                "It grows a good deal.",
                "The most extreme refits do get wilder, but the 5th and 95th percentiles settle "
                "down.",
            ),
        ],
    ),
    Question(
        "With a million rows and the right model, you draw a 90% band for the curve. Roughly what "
        "share of new rows will fall inside it?",
        right=(
            "Almost none.",
            "The curve is now known almost exactly, so the band is a hairline. New rows still "
            "scatter around it by the noise.",
        ),
        wrong=[
            ("About 90%.", "That takes a prediction interval, which allows for the noise too."),
            (
                "Almost all.",
                "More rows make the band narrower, and leave the scatter of new rows as it was.",
            ),
        ],
    ),
    Question(
        "A badly underfitted model gets its 90% intervals from plenty of held-out misses. New rows "
        "come from the same population. What should you expect of the intervals?",
        right=(
            "Wide, and catching about 90% overall.",
            "The misses include the model's bias, so the intervals are wide enough for it. They "
            "may catch too many in some places and too few in others.",
        ),
        wrong=[
            (
                "Narrow, and catching far less than 90%.",
                "A stiff model does have a narrow bootstrap band. These intervals come from its "
                "real misses, which are large.",
            ),
            (
                "Wide, and catching about 90% at each x.",
                "The promise is an average over all rows. Where the bias is worst, fewer are "
                "caught.",
            ),
        ],
    ),
    Question(
        "On the same held-out rows, model A has an RMSE of 40, with an interval from 35 to 45. "
        "Model B has 42, from 37 to 47. What do those figures say of the difference?",
        right=(
            "Too little: it needs an interval of its own.",
            "If the two miss the same rows, A could be reliably ahead. Resample the rows, and "
            "work out the difference each time.",
        ),
        wrong=[
            (
                "It is within the range of luck.",
                "Overlap does not show that. Much of each interval may be luck that both share.",
            ),
            (
                "It is real, though small.",
                "It may be. But one held-out set always puts somebody ahead, even between equals.",
            ),
        ],
    ),
    Question(
        "The 90% interval for a drug's coefficient runs from −1 to +9. Which summary is fair?",
        right=(
            "The rows leave open both no link and a positive one.",
            "Zero is plausible, and so is 8. The honest finding is that this sample cannot say.",
        ),
        wrong=[
            (
                "The rows show that the drug has no link with the outcome.",
                "Failing to rule out zero is not the same as ruling out everything else.",
            ),
            (
                "Nine patients in ten will change by between −1 and +9.",
                "The interval is about one coefficient. Single patients vary by the noise as well.",
            ),
        ],
    ),
)
