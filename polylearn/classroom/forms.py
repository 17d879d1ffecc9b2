"""The form that an answer must have. It is all that a student's notebook knows of a task."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from polylearn.practice import numbers, same, wrong_form


@dataclass(frozen=True)
class Form:
    """One number, one of some ``options``, or a prediction for each new row."""

    kind: Literal["number", "choice", "predictions"]
    options: Sequence[str | float] = ()

    def __str__(self) -> str:
        if self.kind != "choice":
            return "one number" if self.kind == "number" else "a number for each row of `new`"
        listed = [
            f'`"{each}"`' if isinstance(each, str) else in_brief(each) for each in self.options
        ]
        if len(listed) > 10 and listed == [str(i) for i in range(len(listed))]:
            return f"a whole number from 0 to {listed[-1]}"
        return f"one of {', '.join(listed)}"

    def read(self, answer: Any, rows: int) -> Any:
        """The answer as plain data, or a ``ValueError`` that says what is amiss with its form."""
        if answer is None:
            raise ValueError("The answer is `None`. Does a function of yours lack its `return`?")
        if self.kind == "choice":
            given = answer.item() if isinstance(answer, np.ndarray) and answer.size == 1 else answer
            for option in self.options:
                if np.isscalar(given) and same(given, option, 1e-9):
                    return option
            raise ValueError(f"The answer must be {self}.")

        wanted: Any = 0.0 if self.kind == "number" else np.zeros(rows)
        values = None
        with suppress(TypeError, ValueError, OverflowError):
            values = numbers(answer).squeeze()
        if values is not None and values.shape == np.shape(wanted):
            if np.isfinite(values).all():
                return values.tolist()
            raise ValueError("The answer holds a `nan` or an `inf`. Did a missing value get in?")
        raise ValueError(f"The answer must be {self}. {wrong_form(answer, wanted)}".strip())


def in_brief(answer: Any) -> str:
    if isinstance(answer, list):
        return f"{len(answer)} predictions, from {min(answer):.4g} to {max(answer):.4g}"
    return str(answer) if isinstance(answer, str | bool) else f"{answer:.6g}"


def row_count(table: dict[str, Any]) -> int:
    return len(next(iter(table.values()), ()))
