"""Which cells above a cell must run before it."""

import ast
import dis
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

# These of Jupyter's commands only set up the notebook, so the page can do without them.
SETTINGS = re.compile(r"^%(matplotlib|config|load_ext|autoreload)\b.*", re.MULTILINE)
SEEMS_SET = re.compile(r"(?:(?<=def )|(?<=import )|(?<=as )|^(?=\w+ *[=,]))\w+", re.MULTILINE)
READS = ("LOAD_NAME", "LOAD_GLOBAL", "DELETE_NAME", "DELETE_GLOBAL")


@dataclass(frozen=True)
class Cell:
    """A code cell. ``displays`` says that its last line is a picture or a check."""

    number: int
    source: str
    displays: bool = False

    @property
    def filename(self) -> str:
        return f"<cell {self.number}>"

    def statements(self) -> list[ast.stmt]:
        body = ast.parse(SETTINGS.sub("", self.source), self.filename).body
        return body[:-1] if self.displays and body and isinstance(body[-1], ast.Expr) else body

    def hides_result(self, last: ast.stmt) -> bool:
        """As in Jupyter, a semicolon after the last statement keeps its value from being shown."""
        line = self.source.encode().splitlines()[(last.end_lineno or 1) - 1]
        return line[last.end_col_offset :].lstrip().startswith(b";")


class Names(NamedTuple):
    """The variables that some code takes from elsewhere, and those that it sets."""

    read: set[str]
    bound: set[str]


def needed(above: Sequence[Cell], cell: Cell) -> tuple[Cell, ...]:
    """The cells that make, or might change, the variables that ``cell`` reads, in order."""
    made = {name for each in above for name in _names(each).bound - _imported(each)}
    chosen: set[Cell] = {each for each in above if "*" in _imported(each)}
    wanted = _names(cell).read
    while True:
        # Any use of a variable may change it, or give it a second name: model.fit(), b = a.
        found = {
            each
            for each in above
            if each not in chosen and (_names(each).bound | _names(each).read & made) & wanted
        }
        if not found:
            return tuple(each for each in above if each in chosen)
        chosen |= found
        for each in found:
            wanted = wanted | _names(each).read | _names(each).bound & made


def _names_in(code: CodeType) -> Names:
    """Bytecode lists the names in the order of their use, which the syntax tree does not."""
    inner = list(_steps_of_functions(code))
    return Names(
        read={step.argval for step in inner if step.opname in READS} | _read_before_set(code),
        bound={step.argval for step in dis.get_instructions(code) if step.opname == "STORE_NAME"}
        | {step.argval for step in (*dis.Bytecode(code), *inner) if step.opname == "STORE_GLOBAL"},
    )


def _read_before_set(code: CodeType) -> set[str]:
    """The names that some path reads before it sets them: an ``if`` or a loop may be skipped."""
    steps: Any = dis.Bytecode(code)
    read: set[str] = set()
    set_on_arrival: dict[int, set[str]] = {}
    for _ in range(2):  # An except clause may be compiled last, and jump back.
        surely_set: set[str] = set()
        for step in steps:
            surely_set &= set_on_arrival.get(step.offset, surely_set)
            targets = [each.target for each in steps.exception_entries if each.start == step.offset]
            if step.opcode in dis.hasjrel:
                targets.append(step.argval)
            for target in targets:
                set_on_arrival[target] = set_on_arrival.get(target, surely_set) & surely_set
            if step.opname == "STORE_NAME":
                surely_set.add(step.argval)
            elif step.opname in READS and step.argval not in surely_set:
                read.add(step.argval)
    return read


def _steps_of_functions(code: CodeType) -> Iterator[dis.Instruction]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from dis.get_instructions(inner)
            yield from _steps_of_functions(inner)


@lru_cache(256)
def _names(cell: Cell) -> Names:
    try:
        return _names_in(compile(ast.Module(cell.statements(), []), cell.filename, "exec"))
    except SyntaxError:
        # It is run, and so reported, for any cell that reads a name which it seems to set.
        return Names(read=set(), bound=set(SEEMS_SET.findall(cell.source)))


@lru_cache(256)
def _imported(cell: Cell) -> set[str]:
    try:
        imports = [s for s in cell.statements() if isinstance(s, ast.Import | ast.ImportFrom)]
    except SyntaxError:
        return set()
    return {(a.asname or a.name).partition(".")[0] for each in imports for a in each.names}
