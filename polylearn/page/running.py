"""Running a cell after the cells that it needs, so that it gives what a run from the top would."""

import ast
import copy
import linecache
import sys
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from polylearn.page import absent
from polylearn.page.needs import Cell, needed
from polylearn.page.output import Output, Send, explained

Variables = dict[str, Any]

STATES_KEPT = 40
# The results of a check or a homework task are shown wherever they stand in their cell.
ALWAYS_SHOWN = {"Verdict", "Receipt"}


class State(NamedTuple):
    """The variables after some cells have run, and the number and error of any that failed."""

    variables: Variables
    failures: tuple[tuple[int, BaseException], ...] = ()


class Notebook:
    """A page's cells. ``send(kind, *details)`` tells the page what happens as they run."""

    def __init__(self, send: Send) -> None:
        self.send = send
        # Functions hold on to this dictionary, so it is refilled and never replaced.
        self._variables: Variables = vars(sys.modules["__main__"])
        self._states: dict[tuple[Cell, ...], State] = {}

    def run(self, cells: Iterable[Mapping[str, Any]]) -> None:
        """Run the last of the cells, given all those above it."""
        *above, cell = [Cell(number, **each) for number, each in enumerate(cells, 1)]
        for each in (*above, cell):
            lines = each.source.splitlines(keepends=True)
            linecache.cache[each.filename] = (len(each.source), None, lines, each.filename)
        cell = replace(cell, displays=False)
        state = self._after(needed(above, cell))
        self.send("started", cell.number)
        for number, failure in state.failures:
            self.send("failed above", number, f"{type(failure).__name__}: {failure}"[:500])

        before = _files()
        if error := self._execute(cell, state, Output(self.send)):
            if error not in dict(state.failures).values():  # Those have been told.
                self.send("error", explained(error))
            if isinstance(error, absent.NotInPage):
                self.send("lacking")
        for path, stamp in _files().items():
            if before.get(path) != stamp:
                self.send("file", path.name, path.read_bytes())

    def forget(self) -> None:
        """Call this when something changes that the cells may have read, such as a file."""
        self._states.clear()

    def _after(self, cells: tuple[Cell, ...]) -> State:
        if not cells:
            return State({"__name__": "__main__", "input": _no_input})
        state = self._states.pop(cells, None)
        if state is None:
            state, cell = self._after(cells[:-1]), cells[-1]
            self.send("started", cell.number)
            failures = state.failures
            error = self._execute(cell, state, Output(None))
            if error and error not in dict(failures).values():
                failures += ((cell.number, error.with_traceback(None)),)
            state = State(dict(self._variables), failures)
        self._states[cells] = state  # now the newest
        if len(self._states) > STATES_KEPT:
            del self._states[next(iter(self._states))]
        return state

    def _execute(self, cell: Cell, state: State, output: Output) -> BaseException | None:
        """Run the cell as it is written. Returns the error that stopped it, if any did."""
        self._variables.clear()
        self._variables.update(_copied(state.variables), display=output.show)
        absent.repair_pyplot()
        try:
            with warnings.catch_warnings(), output.collecting():
                statements = cell.statements()
                for statement in statements:
                    value = eval(_compiled(statement, cell.filename), self._variables)
                    is_result = statement is statements[-1] and not cell.hides_result(statement)
                    if is_result or ALWAYS_SHOWN & {kind.__name__ for kind in type(value).__mro__}:
                        output.show(value)
        except NameError as error:
            # A cell above may have stopped, for want of a package, before it set the name.
            lacks = (each for _, each in state.failures if isinstance(each, absent.NotInPage))
            return next(lacks, error)
        except BaseException as error:
            return absent.cause(error)
        return None


def _compiled(statement: ast.stmt, filename: str) -> CodeType:
    if isinstance(statement, ast.Expr):
        return compile(ast.Expression(statement.value), filename, "eval")
    return compile(ast.Module([statement], []), filename, "exec")


def _copied(variables: Variables) -> Variables:
    """A copy that a cell may change. What cannot be copied, such as an open file, is shared."""
    copies = dict(variables)
    seen: dict[int, Any] = {id(v): v for v in variables.values() if isinstance(v, ModuleType)}
    for name, value in variables.items():
        known = len(seen)
        try:
            copies[name] = value if name.startswith("__") else copy.deepcopy(value, seen)
        except Exception:
            while len(seen) > known:  # half-made copies
                seen.popitem()
    return copies


def _files() -> dict[Path, tuple[int, int]]:
    files = {path: path.stat() for path in Path().iterdir() if path.is_file()}
    return {path: (status.st_mtime_ns, status.st_size) for path, status in files.items()}


def _no_input(_prompt: str = "") -> str:
    raise RuntimeError("input() cannot ask for anything in the page. Write the value in the code.")
