"""Pictures that were pasted into a Markdown cell, which the notebook keeps as attachments."""

from pathlib import Path
from typing import Any
from urllib.parse import unquote

from docutils import nodes
from docutils.utils import get_source_line
from sphinx.transforms import SphinxTransform

from polylearn.book import cells

SCHEME = "attachment:"


class EmbedAttachments(SphinxTransform):
    """MyST-NB would look for a file of that name. One that is not attached is still a warning."""

    default_priority = 800  # Sphinx collects the pictures at 880.

    def apply(self, **_: Any) -> None:
        page = Path(self.env.doc2path(self.env.docname))
        for image in self.document.findall(nodes.image):
            if page.suffix != ".ipynb" or not image["uri"].startswith(SCHEME):
                continue
            cell = cells.notebook_cells(page)[get_source_line(image)[1] // cells.LINES_PER_CELL - 1]
            forms = cell.get("attachments", {}).get(unquote(image["uri"].removeprefix(SCHEME)), {})
            for media_type, content in forms.items():
                image["uri"] = f"data:{media_type};base64,{''.join(content)}"
