"""What a browser lacks: the modules that take the place of some, and the error for the rest."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

REPLACED = {
    "matplotlib.pyplot": "polylearn.page.drawing.pyplot",
    "matplotlib.ticker": "polylearn.page.drawing.ticks",
    "polylearn.explore._engine.stage": "polylearn.page.drawing.stage",
    "polylearn.explore.capstone.upload": "polylearn.page.upload",
}
# The explorers' modules import from these. What they get fails only when it is used.
HOLLOW = {"matplotlib"} | {
    f"matplotlib.{name}"
    for name in ["artist", "axes", "axis", "collections", "figure", "lines", "patches", "path"]
}
OFTEN_IMPORTED = ["matplotlib", "numpy", "pandas", "polylearn", "pyplot", "scipy", "sklearn"]


class NotInPage(AttributeError):
    """Code has asked for something that only JupyterLab has."""

    def __str__(self) -> str:
        return (
            f"Python in the page does not have {self.args[0]}, so the cell stopped here. "
            "If you need it, download the lesson and run it in JupyterLab."
        )


class Partial:
    """One of matplotlib's objects, of which the page has only part."""

    def __getattr__(self, name: str) -> NoReturn:
        raise NotInPage(f"{type(self).__name__}.{name}")


class _Missing:
    def __init__(self, name: str) -> None:
        self._name = name

    def _fail(self, *_: Any, **__: Any) -> NoReturn:
        raise NotInPage(vars(self).get("_name"))

    __call__ = __getattr__ = __getitem__ = __setitem__ = _fail


def cause(error: BaseException) -> BaseException:
    """The error to show. A failed import is laid on the page only if it is no slip of spelling."""
    if not isinstance(error, ModuleNotFoundError) or not error.name:
        return error
    from difflib import get_close_matches  # Loaded late, so that no sound cell waits for it.

    package, _, name = error.name.rpartition(".")
    near = get_close_matches(name, OFTEN_IMPORTED, 1, 0.8)
    near += [] if package else get_close_matches(name, sys.stdlib_module_names, 1, 0.8)
    if is_misspelt := near and near[0] != name:
        error.add_note(f"Did you mean {near[0]}?")
    if is_misspelt or package not in ("", "matplotlib"):
        return error
    return NotInPage(error.name).with_traceback(error.__traceback__)


class _Finder(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        is_ours = name in REPLACED or name in HOLLOW
        return ModuleSpec(name, self, is_package=name == "matplotlib") if is_ours else None

    def exec_module(self, module: ModuleType) -> None:
        def missing(name: str) -> Any:
            whole = f"{module.__name__}.{name}"
            if name.startswith("__"):
                raise NotInPage(whole)
            return import_module(whole) if whole in REPLACED else _Missing(whole)

        vars(module)["__getattr__"] = missing
        _fill(module)


def _fill(module: ModuleType) -> None:
    if module.__name__ in REPLACED:
        contents = vars(import_module(REPLACED[module.__name__]))
        vars(module).update(contents, __name__=module.__name__, __spec__=module.__spec__)


def install() -> None:
    """From now on, imports get the page's modules."""
    sys.meta_path.insert(0, _Finder())


def repair_pyplot() -> None:
    """Undo the slip ``plt.title = "..."``, which would outlast the run that made it."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot and pyplot.__spec__ and isinstance(pyplot.__spec__.loader, _Finder):
        _fill(pyplot)
