"""Finding the exercises and quizzes that the package holds."""

import importlib
import pkgutil
import re

import pytest

import polylearn.practice
from tests.course.shipped import LESSONS


def every(kind):
    return [
        pytest.param(value, id=f"{module.name}.{name}")
        for module in pkgutil.iter_modules(polylearn.practice.__path__)
        for name, value in vars(
            importlib.import_module(f"polylearn.practice.{module.name}")
        ).items()
        if type(value) is kind
    ]


def shipped(kind):
    """Those that the course's own rules bind: an instructor's module is its author's."""
    text = "".join(lesson.read_text(encoding="utf-8") for lesson in LESSONS)
    modules = re.findall(r"practice import (\w+) as", text)
    return [each for each in every(kind) if each.id.partition(".")[0] in modules]
