"""How long ``import polylearn`` takes, beside ``import numpy``."""

import os
import subprocess
import sys

from benchmarks.measure import duration, print_header, print_row

REPEATS = 15


def import_time(module: str) -> float:
    """Timed inside a fresh interpreter, which may keep compiled files as it does for users."""
    code = f"import time; t = time.perf_counter(); import {module}; print(time.perf_counter() - t)"
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    return float(subprocess.check_output([sys.executable, "-c", code], env=environment))


def run() -> None:
    pairs = [(import_time("polylearn"), import_time("numpy")) for _ in range(REPEATS)]
    ours, numpy = map(min, zip(*pairs, strict=True))
    print_header("`import polylearn`", "`import numpy`", "Ratio")
    print_row([duration(ours), duration(numpy), f"{ours / numpy:.2f}x"])
