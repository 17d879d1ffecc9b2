"""What right, borrowed, sound and unsound answers to the shipped homework earn."""

import numpy as np

from benchmarks.measure import print_header, print_row
from tests.classroom.methods import SOUND, UNSOUND, WORKED, students


def run() -> None:
    print_header("Assignment", "Answers", "Share of", "Mean", "Lowest", "Highest")
    for name in WORKED:
        everyone = students(name, 200)
        shares = {
            ("the solution", "all points"): [s.share(s.solution) for s in everyone],
            ("worked independently", "the other tasks"): [
                s.share(s.by(WORKED[name])) for s in everyone
            ],
            ("a classmate's", "all points"): [
                s.share(everyone[i - 1].solution) for i, s in enumerate(everyone)
            ],
        }
        for kind, methods in ("sound", SOUND), ("unsound", UNSOUND):
            for label, method in methods[name].items():
                shares[f"{kind}: {label}", "predictions"] = [
                    s.prediction_share(method) for s in everyone
                ]
        for labels, values in shares.items():
            print_row([f"`{name}`", *labels, *(f"{f(values):.1%}" for f in (np.mean, min, max))])
