"""An explorer in JupyterLab: ipywidgets controls, and frames computed on demand."""

import atexit
import sys
from typing import Any

import ipywidgets as widgets
from IPython.display import display
from traitlets import Int

from polylearn.explore._engine.controls import PLAY_INTERVAL_MS, Control, Slider
from polylearn.explore._engine.declaration import Declaration
from polylearn.web import ROOT_CLASSES, asset

# Colab's page knows only ipywidgets 7, even once pip has installed 8 behind it. Where widgets are
# not usable, explorers take the form that they have in the book.
USABLE = int(widgets.__version__.partition(".")[0]) >= 8 and "google.colab" not in sys.modules
ASLEEP = (
    "<b>This is asleep</b>, because Python has stopped since the cell last ran. "
    "To wake it, choose <b>Kernel ▸ Restart Kernel and Run All Cells</b>. "
    "If you closed the terminal, first run <code>polylearn start</code> again."
)


# ipywidgets echoes each move back to the browser, and the frame would queue behind that echo.
class _Slider(widgets.SelectionSlider):  # type: ignore[misc]
    index = Int().tag(sync=True, echo_update=False)


class _Buttons(widgets.ToggleButtons):  # type: ignore[misc]
    index = Int(allow_none=True).tag(sync=True, echo_update=False)


def show(live: Any, description: str) -> None:
    """Display a widget, under a notice that appears only once the widget has lost its kernel."""
    if not USABLE:
        raise ImportError(
            "This needs ipywidgets 8, which Colab cannot show. Use JupyterLab, and if you are "
            "there already, upgrade ipywidgets and restart the kernel."
        )
    notice = f'{asset("lab.css")}{asset("lab.js")}<div class="pl-asleep" hidden>{ASLEEP}</div>'
    display({"text/html": notice}, raw=True)
    atexit.register(live.close)  # the page notices a restart by itself, but not a shutdown
    bundle = _classed(live, "pl-live")._repr_mimebundle_()
    display(bundle | {"text/plain": description}, raw=True)


def widget(explorer: Declaration) -> Any:
    """The live explorer."""
    rows = [_row(control) for control in explorer.controls.values()]
    inputs = [row.children[0] for row in rows]
    # Layers and readout share one widget, so a move costs one message and they never disagree.
    moving = _classed(widgets.HTML(explorer.moving_html(explorer.start)), "pl-moving")

    def redraw(_change: object) -> None:
        moving.value = explorer.moving_html(tuple(each.index for each in inputs))

    for each in inputs:
        each.observe(redraw, "index")
    view = _classed(widgets.Box([widgets.HTML(explorer.still_html()), moving]), "pl-view")
    whole = widgets.VBox([widgets.HTML(explorer.heading_html()), *rows, view])
    return _classed(whole, f"{ROOT_CLASSES} pl-explorer")


def _row(control: Control) -> Any:
    settings = {"options": control.labels, "index": control.start, "description": control.label}
    if isinstance(control, Slider):
        row = [_Slider(**settings)]
        if control.play:
            last = len(control.values) - 1
            play = widgets.Play(
                value=control.start, max=last, interval=PLAY_INTERVAL_MS, show_repeat=False
            )
            widgets.jslink((play, "value"), (row[0], "index"))
            row.append(play)
    else:
        row = [_Buttons(**settings, style={"button_width": "auto"})]
    return _classed(widgets.HBox(row), "pl-control")


def _classed(box: Any, classes: str) -> Any:
    for name in classes.split():
        box.add_class(name)
    return box
