"""What explorers, exercises and quizzes share to appear in JupyterLab and in the book."""

import os
from functools import cache
from importlib.resources import files

# The book's build sets these for the kernels that it starts.
BOOK_VARIABLE = "POLYLEARN_BOOK"
NO_SOLUTIONS_VARIABLE = "POLYLEARN_NO_SOLUTIONS"

# MathJax passes over these classes, so a dollar sign in a column's name stays a dollar sign.
ROOT_CLASSES = "polylearn tex2jax_ignore mathjax_ignore"


def in_book() -> bool:
    """Whether the output is for a static page, with no kernel behind it."""
    return bool(os.environ.get(BOOK_VARIABLE))


def solutions_shown() -> bool:
    """Whether exercises offer their reference solution."""
    return not os.environ.get(NO_SOLUTIONS_VARIABLE)


@cache
def asset(name: str) -> str:
    """A style sheet or script from this folder, wrapped in its tag so an output stands alone."""
    tag = "style" if name.endswith(".css") else "script"
    return f"<{tag}>{(files(__name__) / name).read_text(encoding='utf-8')}</{tag}>"
