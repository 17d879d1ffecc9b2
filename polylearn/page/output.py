"""What a cell prints, shows and raises, sent to the page as it happens."""

import io
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from time import monotonic
from typing import Any

from polylearn.page.absent import NotInPage

Send = Callable[..., object]

MOST_CHARACTERS, MOST_LINES = 50_000, 1000
MOST_DISPLAYS = 50  # Any more are shown as text.
CUT_OFF = "\n… The rest is cut off: this cell prints too much to show.\n"
# Past this many, a flush waits its turn: thousands of messages would freeze the page.
PROMPT_FLUSHES, SECONDS_BETWEEN_FLUSHES = 200, 0.1

# The figures that pyplot has yet to show, by number, and where the running cell's output goes.
open_figures: dict[int, Any] = {}
_running: list["Output"] = []


class Output(io.TextIOBase):
    """A cell's ``sys.stdout``. It sends whole lines, and drops whatever is past the limits.

    With no ``send`` it is that of a cell above, which shows nothing.
    """

    def __init__(self, send: Send | None) -> None:
        self.send, self._waiting = send, ""
        self._characters, self._lines = MOST_CHARACTERS, MOST_LINES
        self._displays, self._flushes, self._last_sent = MOST_DISPLAYS, PROMPT_FLUSHES, 0.0

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Take all that the block prints and draws. As in Jupyter, figures are shown at its end."""
        _running.append(self)
        try:
            with redirect_stdout(self), redirect_stderr(self):
                yield
        finally:
            try:
                show_figures()
            finally:
                _running.pop()._send_waiting()

    def write(self, text: str) -> int:
        if self._characters >= 0:
            kept = "\n".join(text[: self._characters].split("\n")[: self._lines + 1])
            self._characters -= len(kept)
            self._lines -= kept.count("\n")
            if kept != text:
                kept, self._characters = kept + CUT_OFF, -1
            self._waiting += kept
            if "\n" in kept:
                self._send_waiting()
        return len(text)

    def flush(self) -> None:
        self._flushes -= 1
        if self._flushes >= 0 or monotonic() - self._last_sent > SECONDS_BETWEEN_FLUSHES:
            self._send_waiting()

    def _send_waiting(self) -> None:
        if self._waiting and self.send:
            self.send("print", self._waiting)
        self._waiting, self._last_sent = "", monotonic()

    def show(self, *values: Any) -> None:
        """Show values as Jupyter would."""
        for value in values:
            if value is None or self.send is None:
                continue
            if hasattr(type(value), "_repr_html_") and self._displays > 0:
                self._displays -= 1
                self._send_waiting()
                self.send("html", value._repr_html_())
            elif hasattr(type(value), "_ipython_display_"):
                raise NotInPage("the widgets that explorers use")
            else:
                self.write(f"{value!r}\n")


def show_figures() -> None:
    """Show each open figure that has axes, and close them all."""
    figures = [figure for _, figure in sorted(open_figures.items()) if figure.axes]
    open_figures.clear()
    _running[-1].show(*figures)


def explained(error: BaseException) -> str:
    """The traceback, less the frames that run the cell, and those of what the page lacks."""
    report = traceback.TracebackException.from_exception(error)
    own = [i for i, frame in enumerate(report.stack) if frame.filename.startswith("<cell")]
    if own and isinstance(error, NotInPage):
        del report.stack[own[-1] + 1 :]
    del report.stack[: own[0] if own else None]
    text = "".join(report.format()).replace(f"{NotInPage.__module__}.", "")
    return text.replace(".. Did you mean", ". Did you mean")[-MOST_CHARACTERS:]
