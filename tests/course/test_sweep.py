"""Every explorer that a lesson shows, at every setting of its controls."""

import re
import warnings

import numpy as np

from tests.course.lessons import explorers


def sweep(explorer):
    """Check each frame, and each control's effect on the picture."""
    pictures = {}
    for position in explorer.positions():
        where = f"{explorer.title} at {position}"
        with warnings.catch_warnings(action="error"):
            frame = explorer.frame_at(position)
            *layers, readout = frame.written(explorer.stages)
        for marks in frame.marks:
            assert all(np.isfinite(mark.coordinates).all() for mark in marks), where
        assert frame.numbers or frame.sentence, where
        assert not re.search(r"\b(nan|inf)\b", "".join(readout)), where
        pictures[position] = hash(str(layers))

    start = explorer.start
    for i, control in enumerate(explorer.controls.values()):
        along = {pictures[*start[:i], j, *start[i + 1 :]] for j in range(len(control.values))}
        assert len(along) > 1, f"{control.label} does not change {explorer.title}"
    again = explorer.frame_at(start).written(explorer.stages)[:-1]
    assert hash(str(again)) == pictures[start], f"{explorer.title} is not a pure function"


def test_every_frame_is_sound(lesson):
    for explorer in explorers(lesson):
        sweep(explorer)


def test_controls_and_panels_are_described_in_words(lesson):
    for explorer in explorers(lesson):
        assert all(re.search("[A-Za-z]{3}", c.label) for c in explorer.controls.values())
        assert all(len(panel.alt) > 20 for panel in explorer.panels)
