"""Exercises whose answer is a picture. The check reads what the student's function drew."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from polylearn.explore._engine.figures import figure_html
from polylearn.explore._engine.sketch import Sketch, captured_figures, sketch_of
from polylearn.practice._engine.exercise import (
    ENDLESS,
    INVITATION,
    NOT_A_FUNCTION,
    Exercise,
    _is_stub,
)
from polylearn.practice._engine.habits import habits
from polylearn.practice._engine.slips import in_finish, in_substance
from polylearn.practice._engine.symptoms import crash
from polylearn.practice._engine.time_limit import TimeUp
from polylearn.practice._engine.trial import Case, Function, Trial, run
from polylearn.practice._engine.verdict import State, Verdict
from polylearn.practice._engine.writing import labelled

SEVERAL = (
    "Your function made more than one picture. `plt.show()` ends a picture, and whatever comes "
    "after it starts another, so call it once, last of all."
)
LABELLING = (
    'A label takes a call of its own: `plt.xlabel("...")`, or for a panel `left.set(xlabel="...")`.'
    " A scale is set in the same two ways, with `xscale`."
)
MOST_SHOWN = 3


@dataclass(frozen=True, repr=False)
class Illustrated(Verdict):
    """A verdict, below the figures that it is about."""

    figures: Sequence[Any] = ()

    def _repr_html_(self) -> str:
        pictures = [figure._repr_html_() or figure_html(figure) or "" for figure in self.figures]
        return "".join(pictures) + super()._repr_html_()


class Drawing(Exercise):
    """A function that draws with pyplot. It may choose its own colours, sizes and words.

    It must show the solution's data on the solution's scales, and label each axis that the
    solution labels. Its picture of the first case is shown, so make that one worth seeing.
    """

    def check(self, attempt: Function) -> Verdict:
        if not callable(attempt):
            return self._verdict("failed", NOT_A_FUNCTION)
        first: list[Any] = []
        for case in self._cases:
            trial, figures = _drawn(attempt, case)
            first = first or figures
            if _is_stub(attempt, trial):
                return self._verdict("waiting", INVITATION)
            if trial.error:
                return self._stopped(trial, trial.error)
            if slip := self._slip(attempt, case, figures):
                is_untouched = self.starting_code and _alike(figures, self.starting_code, case)
                return self._below(figures, "waiting" if is_untouched else "failed", slip)
        return self._below(first, "passed", self.takeaway)

    def _slip(self, attempt: Function, case: Case, figures: list[Any]) -> str:
        if len(figures) > 1:
            return SEVERAL
        drawn, wanted = _sketches(figures), _sketches(_drawn(self.solution, case)[1])
        if not (slip := in_substance(drawn, wanted)):
            return in_finish(drawn, wanted, names=[each for each in case if isinstance(each, str)])
        for explanation, wrong in self.mistakes.items():
            if _alike(figures, wrong, case):
                return explanation
        return " ".join([slip, *habits(attempt, case)])

    def _stopped(self, trial: Trial, error: BaseException) -> Verdict:
        if isinstance(error, TimeUp):
            return self._verdict("failed", ENDLESS)
        evidence = labelled({"error": f"{type(error).__name__}: {error}", "at": trial.culprit()})
        advice = LABELLING if re.search(r"[xy](label|scale)|[.']set\b", str(error)) else ""
        return self._verdict("failed", f"{crash(error)} {advice}".strip(), evidence=evidence)

    def _below(self, figures: list[Any], state: State, message: str) -> Verdict:
        return Illustrated(**vars(self._verdict(state, message)), figures=figures[:MOST_SHOWN])


def _drawn(function: Function, case: Case) -> tuple[Trial, list[Any]]:
    with captured_figures() as figures:
        trial = run(function, case, None, timed=True)
    return trial, figures


def _alike(figures: list[Any], function: Function, case: Case) -> bool:
    return not in_substance(_sketches(figures), _sketches(_drawn(function, case)[1]))


def _sketches(figures: list[Any]) -> list[Sketch]:
    return [sketch_of(axes) for figure in figures for axes in figure.axes]
