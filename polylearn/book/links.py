"""Links to pages that the table of contents leaves out."""

from typing import Any

from sphinx.addnodes import pending_xref
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging


class UnlinkDroppedPages(SphinxPostTransform):
    """Keep such a link's words and drop the link. Any other broken link is still a warning."""

    default_priority = 8  # MyST resolves links at 9.

    def run(self, **_: Any) -> None:
        for link in list(self.document.findall(pending_xref)):
            if link["reftype"] == "myst" and self._is_dropped(link):
                message = "%s is not in the book, so the link to it is plain text"
                logging.getLogger(__name__).info(message, link["reftarget"], location=link)
                link.replace_self(link[0].children)

    def _is_dropped(self, link: pending_xref) -> bool:
        target: str = link["reftarget"]
        if link["refdomain"] == "doc":  # MyST found the file.
            return target not in self.env.found_docs
        return target.partition("#")[0].endswith(".ipynb")
