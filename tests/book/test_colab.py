"""Colab cannot be reached from here, but its kernel is known by a module that it has loaded."""

import subprocess
import sys

import pytest

SCRIPT = """
import sys, types
sys.modules["google.colab"] = types.ModuleType("google.colab")
import polylearn as pl
from polylearn.explore.start import hidden_pattern
hidden_pattern(pl.datasets.WIGGLY)._ipython_display_()
"""


@pytest.mark.slow
def test_with_ipywidgets_8_installed_an_explorer_still_takes_the_form_that_it_has_in_the_book():
    assert b'type="range"' in subprocess.check_output([sys.executable, "-X", "utf8", "-c", SCRIPT])
