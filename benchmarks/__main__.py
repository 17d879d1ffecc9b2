"""Run the benchmarks, or the named sections of them, and print Markdown.

A section is a module here whose ``run()`` prints its tables. Each runs in a fresh process.
"""

import argparse
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

# These lean on BLAS, so they run with one thread and again with the default.
RUN_TWICE = ["validation", "fits", "subjects"]
RUN_ONCE = ["importing", "reading", "explorers", "book", "page", "course", "homework", "fairness"]
RUN_ONCE += ["drawing", "exams"]
RUN_ONCE += ["study", "ways_in"]  # these need the dependency group "benchmarks"

THREAD_SETTINGS = ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"]
PINNED_PROCESSOR = ["OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"]  # these slow a current NumPy


def run_section(name: str, one_thread: bool) -> bool:
    """Whether the section ran, and its answers agreed."""
    unset = THREAD_SETTINGS + PINNED_PROCESSOR
    environment = {key: value for key, value in os.environ.items() if key not in unset}
    environment |= dict.fromkeys(THREAD_SETTINGS if one_thread else [], "1")
    threads = ", one BLAS thread" if one_thread else ", default threads"
    print(f"\n## {name.capitalize()}{threads if name in RUN_TWICE else ''}\n", flush=True)
    command = [sys.executable, "-X", "utf8", "-c", f"from benchmarks.{name} import run; run()"]
    return subprocess.run(command, env=environment, cwd=Path(__file__).parents[1]).returncode == 0


def main() -> int:
    known = [name for name in RUN_TWICE + RUN_ONCE if find_spec(f"benchmarks.{name}")]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(known)}; all by default")
    sections = parser.parse_args().sections or known
    if unknown := set(sections) - set(known):
        parser.error(f"no section named {', '.join(unknown)}; choose from {', '.join(known)}")
    passed = [
        run_section(name, one_thread)
        for name in sections
        for one_thread in ([True, False] if name in RUN_TWICE else [False])
    ]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
