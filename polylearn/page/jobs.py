"""What the page's worker may ask of Python. Details and results travel as JSON."""

import json
from pathlib import Path
from typing import Any

from polylearn.page import absent
from polylearn.page.needs import Cell, needed
from polylearn.page.output import Send
from polylearn.page.running import Notebook


class Jobs:
    """Made once for each worker."""

    def __init__(self, send: Send) -> None:
        absent.install()
        self.send, self.notebook = send, Notebook(send)

    def do(self, name: str, details: str) -> str:
        """Do the job of this name. Any that is not listed here is a step in ``own_file``."""
        return json.dumps(self._result(name, json.loads(details)))

    def _result(self, name: str, details: Any) -> Any:
        if name == "run":
            self.notebook.run(details)
            return _used(details)
        if name == "uses":
            return [_used(details[: i + 1]) for i in range(len(details))]
        self.send("started")
        # These are loaded late, so that no exercise waits for them.
        if name == "page":
            from polylearn.page.printable import printable

            return printable(**details)
        from polylearn.page import own_file

        try:
            return getattr(own_file, name)(details)
        except (ValueError, TypeError, OSError) as error:
            return {"problem": str(error)}
        except MemoryError:
            return {"problem": "This is too large for the page. Use JupyterLab."}

    def put_file(self, name: str, content: memoryview | None) -> None:
        """Put a file of the reader's where cells can open it by its name, or take it away."""
        if content is None:
            Path(name).unlink(missing_ok=True)
        elif not Path(name).is_dir():
            Path(name).write_bytes(content)
        self.notebook.forget()


def _used(cells: list[dict[str, Any]]) -> list[int]:
    """The numbers of the cells that the last one's result is made from, its own among them."""
    *above, cell = [Cell(number, **each) for number, each in enumerate(cells, 1)]
    return [each.number for each in (*needed(above, Cell(cell.number, cell.source)), cell)]
