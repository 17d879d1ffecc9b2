"""A study of the reader's own file, with no code: upload it, pick columns, press two buttons."""

from base64 import b64encode
from collections.abc import Callable
from datetime import datetime
from html import escape
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from polylearn._saving.files import write_whole
from polylearn.datasets.reader import list_sheets
from polylearn.explore._engine import lab
from polylearn.explore.capstone.explorers import model_choice, residual_checks
from polylearn.explore.capstone.form import RETESTED, describe, predictions_from, study_from
from polylearn.explore.capstone.report import ModelReport
from polylearn.study import Study
from polylearn.web import ROOT_CLASSES, asset, in_book

TITLE = "Study your own file"
INVITATION = "Pick a CSV, text or Excel file. On Binder or a hub, keep it under 10 MB."
PICK = (
    "Pick the target. If you select no inputs, the study picks them and says why. Hold Ctrl or ⌘ "
    "to select several, or to unselect one."
)
BOOK_NOTE = "In JupyterLab, an upload button appears here. Download this lesson to use it."
BLANK = {"text/html": "", "text/plain": ""}
# A saved notebook keeps no widget, so the cell's output gets a copy of the report. After the
# browser reloads, Python can no longer change that copy. So it is dated, and a live form hides it.
COPY = (
    "<style>.jp-OutputArea:has(.pl-live:not(.jupyter-widgets-disconnected)) .pl-copy"
    " {{ display: none; }}</style>"
    '<details class="pl-copy"><summary>The report on {name}, made {made}</summary>'
    "{report}</details>"
)
MARKS = [("as the file shows", None), ("point: 1.5", "."), ("comma: 1,5", ",")]


class Upload:
    """An upload button and column pickers. Leave one as the last line of a cell to show it.

    ``study`` is None until a model has been chosen.
    """

    def __init__(self) -> None:
        wide = {"style": {"description_width": "8em"}, "layout": {"width": "min(28em, 98%)"}}
        self.file = widgets.FileUpload(description="Upload")
        self.sheet = widgets.Dropdown(description="Sheet", **wide)
        self.decimal = widgets.Dropdown(description="Decimal mark", options=MARKS, **wide)
        self.missing = widgets.Text(
            description="Missing codes", placeholder="-999; lost", continuous_update=False, **wide
        )
        self.target = widgets.Dropdown(description="Target", **wide)
        self.inputs = widgets.SelectMultiple(description="Inputs", rows=5, **wide)
        self.without = widgets.SelectMultiple(description="Leave out", rows=3, **wide)
        self.categories = widgets.SelectMultiple(description="Categories", rows=3, **wide)
        self.group = widgets.Dropdown(description="Groups", **wide)
        self.time = widgets.Dropdown(description="Time", **wide)
        self.choose = widgets.Button(description="Choose a model")
        self.test = widgets.Button(description="Test and report")
        self.new_rows = widgets.FileUpload(description="Predict a file")
        self.new_sheet = widgets.Dropdown(description="Sheet to predict", **wide)
        self.note, self.saved = widgets.HTML(_note(INVITATION)), widgets.HTML()
        self.predicted = widgets.HTML()
        self.results = widgets.VBox()

        self._reading = [self.sheet, self.decimal, self.missing]
        self._lists = [self.inputs, self.without, self.categories]
        self._picking = [self.target, *self._lists, self.group, self.time]
        buttons = widgets.HBox(
            [self.choose, self.test, self.new_rows], layout={"flex_flow": "wrap"}
        )
        self._form = widgets.VBox([*self._reading, *self._picking, buttons, self.new_sheet])
        self._form.layout.display = "none"
        self.study: Study | None = None
        self._name, self._where, self._content, self._is_busy = "", "", b"", False
        self._new_name, self._new_content = "", b""
        self._tested: dict[bytes, list[Any]] = {}
        self._copy: Any = None  # the cell's own output, which a saved notebook keeps

        self.file.observe(self._calmly(self._open), "value")
        self.new_rows.observe(self._calmly(self._open_new_rows), "value")
        self.new_sheet.observe(self._calmly(self._predict), "value")
        for field in self._reading:
            field.observe(self._calmly(self._offer_columns), "value")
        for field in self._picking:
            field.observe(self._calmly(self._forget), "value")
        self.choose.on_click(self._calmly(self._choose))
        self.test.on_click(self._calmly(self._test))

    def _open(self) -> None:
        name, self._content = _uploaded(self.file)
        self._name, self._where = _keep(name, self._content)
        self.sheet.options, self.decimal.index, self.missing.value = (), 0, ""
        self.target.options = ()
        self._form.layout.display = None
        self._offer_columns()

    def _offer_columns(self) -> None:
        self._forget()
        self.choose.disabled = True
        self.sheet.layout.display = None if len(self.sheet.options) > 1 else "none"
        file = describe(self._content, self.sheet.value, self.decimal.value, self.missing.value)
        self.sheet.options, self.sheet.value = file["sheets"], file["sheet"]
        self.sheet.layout.display = None if len(file["sheets"]) > 1 else "none"
        # A new decimal mark or code leaves the same columns, and so the same picks.
        if (file["columns"], file["targets"]) != ([*self.inputs.options], [*self.target.options]):
            named = [(name, name) for name in file["columns"]]
            self.target.options = self.categories.options = file["targets"]
            self.inputs.options = self.without.options = file["columns"]
            self.group.options = [("none: rows are independent", None), *named]
            self.time.options = [("let the study judge", None), ("none: shuffle", False), *named]
            self.target.value, self.group.index, self.time.index = file["target"], 0, 0
            for field in self._lists:
                field.value = ()
        self.choose.disabled = False
        self._say(f"Read {self._name}. {self._where} {PICK}")

    def _choose(self) -> None:
        self._forget()
        self._say("Comparing models…")
        study = study_from(
            self._content,
            self._name,
            target=self.target.value,
            sheet=self.sheet.value,
            decimal=self.decimal.value,
            missing=self.missing.value,
            features=self.inputs.value,
            without=self.without.value,
            categories=self.categories.value,
            groups=self.group.value,
            time=self.time.value,
        )
        summary = widgets.HTML(f'<pre class="pl-summary">{escape(repr(study))}</pre>')
        explorers = [lab.widget(show(study)) for show in (model_choice, residual_checks)]
        self.results.children = [summary, *explorers]
        self.study, self.test.disabled = study, False
        self._say("Try other columns freely. Test only once you have settled.")

    def _test(self) -> None:
        if self.study is None:
            return
        self._say("Testing…")
        report = ModelReport(self.study)
        html, made = report._repr_html_(), f"{datetime.now():%Y-%m-%d %H:%M}"
        self.results.children = [widgets.HTML(html)]
        folded = COPY.format(name=escape(self._name), made=made, report=html)
        self._keep_copy({"text/html": folded, "text/plain": repr(report)})
        self.test.disabled, self.new_rows.disabled = True, False
        picked = [field.value for field in self._reading + self._picking]
        self._say("" if self._tested.setdefault(self._content, picked) == picked else RETESTED)
        self.saved.value = _offer(self._name, "report.html", report.page().encode())

    def _open_new_rows(self) -> None:
        self._new_name, self._new_content = _uploaded(self.new_rows)
        self.predicted.value, self.new_sheet.layout.display = "", "none"
        sheets = list_sheets(self._new_content)
        self.new_sheet.options, self.new_sheet.value = sheets, next(iter(sheets), None)
        self.new_sheet.layout.display = None if len(sheets) > 1 else "none"
        self._predict()

    def _predict(self) -> None:
        if self.study is None:
            return
        self.predicted.value = ""
        name, sheet = self._new_name, self.new_sheet.value
        rows = predictions_from(self.study, self._new_content, sheet, self.decimal.value)
        self.predicted.value = _offer(name, "predictions.csv", rows)
        self._say(f"Predicted {name}. Its last column, note, marks rows unlike those fitted.")

    def _forget(self) -> None:
        """Results must never stay on show beside columns that they were not made from."""
        self.study, self.results.children, self.saved.value = None, (), ""
        self.predicted.value, self.new_sheet.layout.display = "", "none"
        self.test.disabled = self.new_rows.disabled = True
        self._keep_copy(BLANK)
        self._say(PICK)

    def _keep_copy(self, bundle: dict[str, str]) -> None:
        if self._copy is not None:
            self._copy.update(bundle, raw=True)

    def _calmly(self, step: Callable[[], None]) -> Callable[[object], None]:
        """An error in a widget's callback would go to a log that no student reads."""

        def callback(_event: object) -> None:
            if self._is_busy:  # a step that fills in the fields must not set off another
                return
            self._is_busy = True
            try:
                step()
            except (ValueError, TypeError, MemoryError) as error:
                self._say(str(error))
            finally:
                self._is_busy = False

        return callback

    def _say(self, text: str) -> None:
        self.note.value = _note(text)

    def __repr__(self) -> str:
        return f"Upload: {TITLE} (run this cell to use it)"

    def _ipython_display_(self) -> None:
        heading = f'{asset("explorer.css")}{asset("report.css")}<div class="pl-title">{TITLE}</div>'
        if in_book():
            form = f'<div class="pl-upload">{_note(BOOK_NOTE)}</div>'
            page = f'<div class="{ROOT_CLASSES} pl-explorer">{heading}{form}</div>'
            display({"text/html": page, "text/plain": repr(self)}, raw=True)
            return
        parts = [widgets.HTML(heading), self.file, self._form, self.note]
        parts += [self.saved, self.predicted, self.results]
        lab.show(widgets.VBox(parts, _dom_classes=ROOT_CLASSES.split()), repr(self))
        self._copy = display(BLANK, raw=True, display_id=True)


def _uploaded(button: Any) -> tuple[str, bytes]:
    """The button is emptied, or it would not notice the same file again."""
    [file], button.value = button.value, ()
    return PureWindowsPath(file["name"]).name, bytes(file["content"])


def _keep(name: str, content: bytes) -> tuple[str, str]:
    """Save a file beside the notebook, replacing none. Gives its name there, and what to say."""
    wanted = Path(name)
    paths = (wanted.with_stem(wanted.stem + f"-{n}" * (n > 1)) for n in count(1))
    try:
        path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
        write_whole(path, content)
    except OSError as error:
        return name, f"It could not be saved beside this notebook: {error.strerror}."
    return path.name, "It is saved beside this notebook."


def _offer(source: str, kind: str, content: bytes) -> str:
    """A link that downloads what was made from the file ``source``."""
    name, where = map(escape, _keep(f"{Path(source).stem}-{kind}", content))
    address = f"data:application/octet-stream;base64,{b64encode(content).decode()}"
    link = f'<a download="{name}" href="{address}">Download {name}</a>'
    return f'<div class="pl-note">{link}. {where}</div>'


def _note(text: str) -> str:
    return f'<div class="pl-note" role="status">{escape(text)}</div>'
