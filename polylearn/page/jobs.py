"""What the page's worker may ask of Python. Details and results travel as JSON."""

import json
from pathlib import Path

from polylearn.page import absent
from polylearn.page.output import Send
from polylearn.page.running import Notebook


class Jobs:
    """Made once for each worker."""

    def __init__(self, send: Send) -> None:
        absent.install()
        self.send, self.notebook = send, Notebook(send)

    def do(self, name: str, details: str) -> str:
        """Run a cell, or take one of the steps in ``own_file``."""
        if name == "run":
            self.notebook.run(json.loads(details))
            return "{}"
        self.send("started")
        from polylearn.page import own_file  # Loaded late, so that no exercise waits for it.

        try:
            return json.dumps(getattr(own_file, name)(json.loads(details)))
        except (ValueError, TypeError) as error:
            return json.dumps({"problem": str(error)})
        except MemoryError:
            return json.dumps({"problem": "This is too large for the page. Use JupyterLab."})

    def add_file(self, name: str, content: memoryview) -> None:
        """Put a file of the reader's where cells can open it by its name."""
        if not Path(name).is_dir():
            Path(name).write_bytes(content)
        self.notebook.forget()
