"""What a function's wrong answers have in common, over all the cases that it was tried on."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from numbers import Integral
from typing import Any

import numpy as np

from polylearn.practice._engine.answers import numbers, same

# The answer that was given and the right one, for each case.
Pairs = Sequence[tuple[Any, Any]]

# A few cases can share a pattern by chance.
FEWEST_FOR_A_PATTERN = 5
ORDINALS = ["first", "second", "third"]
# What may have been done to the right answer, and how to say so.
SLIPS: dict[str, Callable[[Any], Any]] = {
    "The size is right, and the sign is reversed.": np.negative,
    "The size is right, but the sign has been dropped.": np.abs,
    "That is the opposite: 1 minus the right answer, or True for False.": lambda x: 1 - x,
    "That is the square of the right answer, as an MSE is of an RMSE.": np.square,
    "That is the square root of the right answer, as an RMSE is of an MSE.": np.sqrt,
    "That is 1 over the right answer: a fraction is upside down.": np.reciprocal,
    "That is 100 times the right answer, as a percentage is of a share.": lambda x: 100 * x,
    "Those are the right values, in reverse order.": np.flip,
}


def pattern(pairs: Pairs, tolerance: float) -> str:
    """The most telling thing that is true of all these answers. Empty if nothing is."""
    if rounded := _rounded(pairs):
        return rounded
    if len(pairs) < FEWEST_FOR_A_PATTERN:
        return ""
    for find in _in_parts, _constant, _in_numbers, _in_choices, _in_count:
        # Each looks for one kind of answer, and fails on another.
        with suppress(TypeError, ValueError, OverflowError), np.errstate(all="ignore"):
            if found := find(pairs, tolerance):
                return found
    return ""


def _rounded(pairs: Pairs) -> str:
    with suppress(TypeError, ValueError, OverflowError):
        given, wanted = _end_to_end(_as_numbers(pairs))
        for places in range(9):
            short = np.allclose(given, given.round(places), rtol=1e-13, atol=0)
            if short and np.allclose(given, wanted, rtol=1e-13, atol=0.5 / 10**places):
                return "That is the right answer, rounded. Keep every digit: round only to print."
    return ""


def _in_parts(pairs: Pairs, tolerance: float) -> str:
    """Which part of a pair, or of a triple, is off."""
    [count] = {len(part) for pair in pairs for part in pair}
    if isinstance(pairs[0][1], str) or not 2 <= count <= len(ORDINALS):
        return ""
    if all(same(given[::-1], wanted, tolerance) for given, wanted in pairs):
        return "The parts of your answer are right, in reverse order."
    parts = {
        ordinal: [(given[place], wanted[place]) for given, wanted in pairs]
        for place, ordinal in enumerate(ORDINALS[:count])
    }
    off = [ordinal for ordinal, part in parts.items() if _misses(part, tolerance)]
    if len(off) == 1:
        fault = pattern(parts[off[0]], tolerance)
        return f"Only the {off[0]} part of your answer is off. {fault}".strip()
    return ""


def _constant(pairs: Pairs, tolerance: float) -> str:
    if all(same(given, pairs[0][0], tolerance) for given, _ in pairs):
        return "You give the same answer whatever the case."
    return ""


def _in_numbers(pairs: Pairs, tolerance: float) -> str:
    pairs = _as_numbers(pairs)

    def always(change: Callable[[Any], Any]) -> bool:
        return all(same(given, change(wanted), tolerance) for given, wanted in pairs)

    for message, change in SLIPS.items():
        if always(change):
            return message
    given, wanted = _end_to_end(pairs)
    factor, shift = given @ wanted / (wanted @ wanted), np.mean(given - wanted)
    if always(lambda x: factor * x):
        return f"You always get {factor:.4g} times the right answer. Check a constant factor."
    if always(lambda x: x + shift):
        return f"You are always too {'high' if shift > 0 else 'low'} by {abs(shift):.4g}."
    return _in_arrays(pairs, tolerance) if pairs[0][1].ndim else ""


def _in_arrays(pairs: Pairs, tolerance: float) -> str:
    if not _misses([(np.sort(given), np.sort(wanted)) for given, wanted in pairs], tolerance):
        return "Those are the right values, in the wrong order."
    given, wanted = _end_to_end(pairs)
    if np.isin([given, wanted], [0, 1]).all():
        if (given >= wanted).all():
            return "Your test lets too much through: it gives True (1) where False (0) is right."
        if (given <= wanted).all():
            return "Your test is too strict: it gives False (0) where True (1) is right."
    for message, kept in {
        "Only your first entry is off.": slice(1, None),
        "Only your last entry is off.": slice(-1),
        "Your first entry is right, so look at how the later ones are made.": slice(1),
    }.items():
        if not _misses([(given[kept], wanted[kept]) for given, wanted in pairs], tolerance):
            return message
    ratios = [given / wanted for given, wanted in pairs]
    if all(np.allclose(ratio, ratio.mean(), rtol=tolerance, atol=0) for ratio in ratios):
        return "Your entries are in the right proportions. Check what you multiply or divide by."
    return ""


def _in_choices(pairs: Pairs, tolerance: float) -> str:
    """Where the answer is a word, a degree or a position."""
    if not all(isinstance(wanted, str | Integral) for _, wanted in pairs):
        return ""
    if any(isinstance(given, float) and given % 1 for given, _ in pairs):
        return "The answer is a whole number. Have you returned a score, and not what earned it?"
    for choice, count in Counter(wanted for _, wanted in pairs).items():
        if count > 1 and not any(same(given, choice, tolerance) for given, _ in pairs):
            return f"You never answer `{choice}`, though that is sometimes right."
    return ""


def _in_count(pairs: Pairs, tolerance: float) -> str:
    misses = _misses(pairs, tolerance)
    right = f"You are right on {len(pairs) - len(misses)} of the {len(pairs)} cases that we tried"
    with suppress(TypeError, ValueError, OverflowError):
        given, wanted = _end_to_end(_as_numbers(misses))
        for side, holds in {"high": given > wanted, "low": given < wanted}.items():
            if holds.all() and len(misses) >= FEWEST_FOR_A_PATTERN:
                return f"Whenever you are wrong, you are too {side}. What could push you that way?"
    return f"{right}. What is different about this one?" if len(misses) < len(pairs) / 2 else ""


def _misses(pairs: Pairs, tolerance: float) -> Pairs:
    return [(given, wanted) for given, wanted in pairs if not same(given, wanted, tolerance)]


def _as_numbers(pairs: Pairs) -> Pairs:
    arrays = [(numbers(given), numbers(wanted)) for given, wanted in pairs]
    if any(given.shape != wanted.shape for given, wanted in arrays):
        raise ValueError("These cannot be compared entry by entry.")
    return arrays


def _end_to_end(pairs: Pairs) -> list[Any]:
    return [np.concatenate(side, axis=None) for side in zip(*pairs, strict=True)]
