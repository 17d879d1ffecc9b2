"""What can be seen in a student's code, whatever it answers.

This reads bytecode, since Python does not always keep a function's source.
"""

import dis
import inspect
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Any

import numpy as np

from polylearn.practice._engine.trial import Case, Function, run

LIBRARY = Path(__file__).parents[2]
REDUCTION = "(?:mean|sum|std|var|min|max|median)"


def habits(function: Function, case: Case) -> list[str]:
    """A remark on each thing in the code that often lies behind a wrong answer."""
    if not inspect.isfunction(function):
        return []
    code = function.__code__
    arguments = dict(zip(code.co_varnames[: code.co_argcount], case, strict=False))
    steps = list(_steps(code))
    remarks = [*_borrowed(function, steps), *_without_axis(arguments, steps)]
    if any(step.opname == "BINARY_OP" and step.argrepr[0] == "^" for step in steps):
        remarks.append("In Python `^` is not a power: write `**`.")
    loops = sum(step.opname == "FOR_ITER" for step in steps)
    if loops > sum("JUMP_BACKWARD" in step.opname for step in steps):
        remarks.append("A loop of yours always ends on its first turn. Is `return` inside it?")
    used = _tokens(steps).split()
    if unused := [f"`{name}`" for name in arguments if name not in used]:
        remarks.append(f"Your code never uses {' or '.join(unused)}.")
    return remarks


def calls_library(function: Function, case: Case) -> bool:
    """Whether the function reaches `pl`, under any name or through any helper."""
    files = set()

    def note(frame: FrameType, event: str, argument: Any) -> None:
        files.add(frame.f_code.co_filename)

    other_profiler = sys.getprofile()
    sys.setprofile(note)
    try:
        run(function, case, None, timed=True)
    finally:
        sys.setprofile(other_profiler)
    return any(Path(file).parent == LIBRARY for file in files)


def _borrowed(function: FunctionType, steps: list[dis.Instruction]) -> Iterator[str]:
    """Name the notebook's data that a function reads. Code copied from a lesson often does."""
    notebook = function.__globals__
    names = [step.argval for step in steps if step.opname == "LOAD_GLOBAL"]
    read = {name: notebook[name] for name in names if name in notebook}
    # Text is a setting, such as the name of a score, and may well be the same for every case.
    if data := [
        f"`{name}`"
        for name, v in read.items()
        if not (callable(v) or inspect.ismodule(v) or isinstance(v, str))
    ]:
        yield (
            f"Your code takes {' and '.join(data)} from elsewhere in the notebook, whatever the "
            "case. Did you mean to use the function's own arguments or variables?"
        )


def _without_axis(arguments: dict[str, Any], steps: list[dis.Instruction]) -> Iterator[str]:
    for name, value in arguments.items():
        # As in `X.mean()`, or in `np.mean(X)`.
        bare = rf"\b({name} {REDUCTION} CALL0|{REDUCTION} {name} CALL1)\b"
        if isinstance(value, np.ndarray) and value.ndim == 2 and re.search(bare, _tokens(steps)):
            yield (
                f"You boil the whole table `{name}` down to one number. For one in each column, "
                "add `axis=0`."
            )


def _tokens(steps: list[dis.Instruction]) -> str:
    """What the code loads and calls, in order, with each call's number of arguments."""
    tokens = []
    for step in steps:
        if step.opname == "CALL":
            tokens.append(f"CALL{step.arg}")
        elif "LOAD" in step.opname:  # One step may load two names.
            tokens += re.findall(r"\w+", str(step.argval))
    return " ".join(tokens)


def _steps(code: CodeType) -> Iterator[dis.Instruction]:
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):  # a comprehension, or a function within
            yield from _steps(step.argval)
        else:
            yield step
