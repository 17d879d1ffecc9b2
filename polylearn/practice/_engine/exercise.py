"""Exercises: a student's function is tried beside the solution and the known mistakes."""

import contextlib
import dis
import inspect
import warnings
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cache, cached_property

import numpy as np

from polylearn.practice._engine.habits import calls_library, habits
from polylearn.practice._engine.symptoms import UNEXPLAINED, crash, symptom
from polylearn.practice._engine.time_limit import TimeUp
from polylearn.practice._engine.trial import Case, Function, Trial, run
from polylearn.practice._engine.verdict import State, Verdict
from polylearn.practice._engine.writing import call, labelled, shown_apart, source_of

__all__ = ["Case", "Exercise"]

INVITATION = "Replace the `...` with your code and run the cell again."
UNREPAIRED = (
    "This gives the same wrong answer as the starting code, so at least one bug is left. "
    "Find it and mend it."
)
NOT_A_FUNCTION = "Give `check` the function itself: its name, with no brackets after it."
BY_THE_LIBRARY = (
    "Those answers are right, but `pl` worked them out, and this exercise is to do without it. "
    "Write the steps yourself."
)
ENDLESS = (
    "Your function ran for about five seconds on this case, so it was stopped. The task "
    "needs far less. If it has a loop that never ends, see that each turn changes what is tested."
)
# All that Python compiles a body of `...`, `pass` or a docstring into.
EMPTY_BODY = {"RESUME", "NOP", "LOAD_CONST", "LOAD_COMMON_CONSTANT", "RETURN_VALUE", "RETURN_CONST"}

# What a function made of the case at each position. Nothing is run until it is asked for.
Trials = Callable[[int], Trial]


@dataclass
class Exercise:
    """A function for the student to write.

    ``cases`` returns the argument tuples to try; put one first that can be worked by hand.
    ``random_case(rng)`` makes one more, and is called ``draws`` times with a seeded generator.
    ``hints`` rise from a nudge to nearly the answer, and ``takeaway`` greets a right one. Where
    many answers are right, ``essence(answer, *arguments)`` boils one down to what must agree.
    With ``numpy_only``, an answer that calls the library does not pass.
    """

    solution: Function
    cases: Callable[[], Sequence[Case]]
    hints: Sequence[str]
    takeaway: str
    essence: Function | None = None
    tolerance: float = 1e-6
    mistakes: dict[str, Function] = field(default_factory=dict)
    _: KW_ONLY
    random_case: Callable[[np.random.Generator], Case] | None = None
    draws: int = 40
    numpy_only: bool = False
    starting_code: Function | None = None

    def mistake(self, explanation: str) -> Callable[[Function], Function]:
        """Decorate a wrong function: whoever gives the same answers gets this explanation."""
        return lambda wrong: self.mistakes.setdefault(explanation, wrong)

    def starter(self, wrong: Function) -> Function:
        """Decorate the faulty function that a "find the bug" cell starts with."""
        self.starting_code = wrong
        return wrong

    def check(self, attempt: Function) -> Verdict:
        """Try the student's function on every case, and explain the result."""
        if not callable(attempt):
            return self._verdict("failed", NOT_A_FUNCTION)

        @cache
        def trials(position: int) -> Trial:
            trial = run(attempt, self._cases[position], self.essence, timed=True)
            if isinstance(trial.error, TimeUp):  # No other case is worth such a wait.
                raise TimeUp(position, trial)
            return trial

        try:
            if _is_stub(attempt, trials(0)):
                return self._verdict("waiting", INVITATION)
            position = self._first_difference(trials, self._expected)
            if position is None:
                if self.numpy_only and calls_library(attempt, self._cases[0]):
                    return self._verdict("failed", BY_THE_LIBRARY)
                return self._verdict("passed", self.takeaway)
            state, message = self._diagnosis(attempt, trials, position)
            trial = trials(position)
        except TimeUp as stop:
            state, message, (position, trial) = "failed", ENDLESS, stop.args
        evidence = self._evidence(trial, self._expected(position))
        return self._verdict(state, message, self._call(attempt, self._cases[position]), evidence)

    @cached_property
    def _cases(self) -> Sequence[Case]:
        rng = np.random.default_rng(0)
        drawn = [self.random_case(rng) for _ in range(self.draws)] if self.random_case else []
        return [*self.cases(), *drawn]

    @cached_property
    def _expected(self) -> Trials:
        @cache
        def trials(position: int) -> Trial:
            trial = run(self.solution, self._cases[position], self.essence, timed=False)
            if trial.error:  # The fault is the author's, and must not be laid on the student.
                raise trial.error
            return trial

        return trials

    def _first_difference(self, trials: Trials, others: Trials) -> int | None:
        for position in range(len(self._cases)):
            if not trials(position).agrees_with(others(position), self.tolerance):
                return position
        return None

    def _behaves_like(self, trials: Trials, wrong: Function, failure: int) -> bool:
        def others(position: int) -> Trial:
            # Our wrong functions may well divide by zero, and that is not the student's doing.
            with warnings.catch_warnings(action="ignore"):
                return run(wrong, self._cases[position], self.essence, timed=False)

        likely = trials(failure).agrees_with(others(failure), self.tolerance)
        return likely and self._first_difference(trials, others) is None

    def _diagnosis(self, attempt: Function, trials: Trials, failure: int) -> tuple[State, str]:
        if self.starting_code and self._behaves_like(trials, self.starting_code, failure):
            return "waiting", UNREPAIRED
        for explanation, wrong in self.mistakes.items():
            if self._behaves_like(trials, wrong, failure):
                return "failed", explanation
        return "failed", self._description(attempt, trials, failure)

    def _description(self, attempt: Function, trials: Trials, failure: int) -> str:
        trial = trials(failure)
        if trial.error:
            seen = crash(trial.error)
        else:
            pairs = [(trials(i).answer, self._expected(i).answer) for i in range(len(self._cases))]
            seen = symptom(*pairs[failure], pairs, self.tolerance)
        remarks = [seen, *habits(attempt, self._cases[failure])]
        return " ".join(remarks).strip() or UNEXPLAINED

    def _verdict(self, state: State, message: str, code: str = "", evidence: str = "") -> Verdict:
        return Verdict(state, message, evidence, self.hints, self._source, code)

    @cached_property
    def _source(self) -> str:
        return source_of(self.solution)

    def _call(self, attempt: Function, case: Case) -> str:
        """A call of the student's function, in their own names where those fit the case."""
        with contextlib.suppress(TypeError, ValueError, AttributeError):
            if attempt.__name__.isidentifier():
                return call(attempt.__name__, inspect.signature(attempt).bind(*case).arguments)
        name = getattr(self.solution, "__name__", "f")
        return call(name, inspect.signature(self.solution).bind(*case).arguments)

    def _evidence(self, trial: Trial, expected: Trial) -> str:
        given, wanted = shown_apart(trial.answer, expected.answer, self.tolerance)
        if isinstance(trial.error, TimeUp):
            given = "no answer"
        elif trial.error:
            given = f"{type(trial.error).__name__}: {trial.error}"
        return labelled(
            {"expected": wanted, "you gave": given, "at": trial.culprit(), "printed": trial.printed}
        )


def _is_stub(function: Function, trial: Trial) -> bool:
    if trial.error:
        return isinstance(trial.error, NotImplementedError)  # The stub that nbgrader writes.
    return (
        (trial.answer is None or trial.answer is ...)
        and inspect.isfunction(function)
        and all(step.opname in EMPTY_BODY for step in dis.get_instructions(function))
    )
