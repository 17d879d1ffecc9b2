"""What is declared: controls, panels, and a pure function from the controls' values to a frame."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from html import escape

from polylearn.explore._engine.controls import Control, require_few_frames
from polylearn.explore._engine.frame import Frame
from polylearn.explore._engine.images import panel_grid
from polylearn.explore._engine.panel import Panel
from polylearn.explore._engine.stage import Stage
from polylearn.web import asset

Position = tuple[int, ...]


class Declaration:
    """An explorer's settings, frames and markup, which JupyterLab and the book both show."""

    def __init__(
        self,
        title: str,
        controls: Mapping[str, Control],
        panels: Sequence[Panel],
        frame: Callable[..., Frame],
    ) -> None:
        require_few_frames(math.prod(len(control.values) for control in controls.values()))
        self.title, self.controls, self.panels, self.frame = title, controls, panels, frame
        self.start = tuple(control.start for control in controls.values())
        # Made now, so that a mistake in the declaration fails the cell that holds it.
        self._first = self.frame_at(self.start)
        if len(self._first.marks) != len(panels):
            raise ValueError(
                f"The explorer has {len(panels)} panels but its frame has "
                f"{len(self._first.marks)} lists of marks. Give Frame one list for each panel."
            )

    def positions(self) -> Iterator[Position]:
        """Every setting, as an index into each control's values; the last control runs fastest."""
        return itertools.product(*(range(len(c.values)) for c in self.controls.values()))

    def frame_at(self, position: Position) -> Frame:
        """The frame at one setting of the controls."""
        chosen = zip(self.controls.items(), position, strict=True)
        return self.frame(**{name: control.values[i] for (name, control), i in chosen})

    @cached_property
    def stages(self) -> list[Stage]:
        """The panels, each drawn once."""
        return list(map(Panel.stage, self.panels, self._first.marks))

    def heading_html(self) -> str:
        """The title, and the style sheet that the rest relies on."""
        return f'{asset("explorer.css")}<div class="pl-title">{escape(self.title)}</div>'

    def still_html(self) -> str:
        """What never moves."""
        return panel_grid([stage.image for stage in self.stages])

    def moving_html(self, position: Position) -> str:
        """The layers and the readout at one setting."""
        *layers, readout = self.frame_at(position).written(self.stages)
        return (
            panel_grid(list(map(Stage.layer, self.stages, layers)))
            + f'<div class="pl-readout" aria-live="polite">{"".join(readout)}</div>'
        )
