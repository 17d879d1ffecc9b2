"""The package stays small at the top, and its imports run one way."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "polylearn"
LAYERS = [
    {"_support", "web"},
    {"_numerics"},
    {"subjects"},
    {"datasets"},
    {"study"},
    {"_saving"},
    {"explore", "practice"},
    {"classroom"},
    {"course", "book", "page"},
]
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imported_by(module):
    """Every module of the package that this one names, inside functions and for types too."""
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_bytes())):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
            found |= {name if name in MODULES else node.module for name in names}
    return found & MODULES.keys()


def layer(module):
    *folders, _ = MODULES[module].relative_to(PACKAGE).parts
    folder = folders[0] if folders else "subjects"
    return next(i for i, names in enumerate(LAYERS) if folder in names)


def count_lines(files):
    return sum(len(file.read_bytes().splitlines()) for file in files)


def test_imports_run_one_way_with_no_cycle():
    # The package itself loads the upper layers' public names only when they are asked for.
    graph = {module: imported_by(module) for module in MODULES if module != "polylearn"}
    upward = [(a, b) for a, imports in graph.items() for b in imports if layer(b) > layer(a)]
    assert upward == []
    TopologicalSorter(graph).prepare()


def test_the_top_of_the_package_can_be_read_in_an_evening():
    files = list(PACKAGE.glob("*.py"))
    assert len(files) <= 18
    assert count_lines(files) <= 1800


def test_the_library_does_not_grow():
    folders = [PACKAGE / name for name in ("_numerics", "_support", "datasets", "study")]
    files = [*PACKAGE.glob("*.py"), *(file for each in folders for file in each.rglob("*.py"))]
    assert count_lines(files) <= 10_000
    assert len(list(PACKAGE.glob("study/*.py"))) <= 10
