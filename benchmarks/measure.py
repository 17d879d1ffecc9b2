"""Time a call beside its peers, check that they agree, and print the row of a table."""

import subprocess
import sys
import tracemalloc
from collections.abc import Callable, Iterable
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

SECONDS_EACH = 0.4


class Timed(NamedTuple):
    seconds: float
    answer: Any


def timed(call: Callable[[], Any]) -> Timed:
    """The best wall time of repeated calls: at least three, unless they are slow."""
    times: list[float] = []
    while sum(times) < SECONDS_EACH or (len(times) < 3 and sum(times) < 2):
        start = perf_counter()
        answer = call()
        times.append(perf_counter() - start)
    return Timed(min(times), answer)


def peak_bytes(call: Callable[[], Any]) -> int:
    """The most memory that Python and NumPy held for the call at any one moment."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def peak_megabytes(status: str) -> float:
    """A process's peak memory, from its status under Linux, which gives it in KiB."""
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def in_a_process(code: str, *words: object) -> tuple[float, float]:
    """The seconds and the peak megabytes of a fresh Python that runs this line of code."""
    code += "; print(open('/proc/self/status').read())"
    start = perf_counter()
    printed = subprocess.check_output([sys.executable, "-c", code, *map(str, words)])
    return perf_counter() - start, peak_megabytes(printed.decode(errors="replace"))


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def print_row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*titles: str) -> None:
    print_row(titles)
    print("|" + "---|" * len(titles))


def print_comparison_header() -> None:
    print_header("Work", "polylearn", "Peer", "Its time", "Speed-up", "Answers differ by")


def compare(work: str, ours: Timed, peer: str, theirs: Timed, within: float) -> None:
    """Print one row. The answers must agree ``within`` this share of the largest of them."""
    difference = np.abs(ours.answer - theirs.answer).max() / np.abs(theirs.answer).max()
    ratio = theirs.seconds / ours.seconds
    speed_up = f"{ratio:,.0f}x" if ratio >= 100 else f"{ratio:.3g}x"
    times = duration(ours.seconds), duration(theirs.seconds)
    print_row([work, times[0], peer, times[1], speed_up, f"{difference:.0e}"])
    if not difference <= within:
        raise AssertionError(f"{work}: {peer} differs by {difference:.1e}, more than {within:.0e}")
