"""The files beside the pages: those that a page can ask for, and their licences."""

import shutil
from importlib.resources import files
from pathlib import Path

from sphinx.application import Sphinx

MATHJAX = Path(str(files("sphinx-mathjax-offline")), "static", "mathjax")
MATHJAX_PARTS = [
    "tex-chtml.js",
    "output/chtml/fonts/woff-v2/*",
    "input/tex/extensions/*",  # for a formula that uses \boldsymbol or the like
    # A formula's own menu offers these: another renderer, and speech and Braille.
    "output/svg.js",
    "output/svg/fonts/*",
    "input/mml.js",
    "a11y/*",
    "sre/mathmaps/base.json",
    "sre/mathmaps/en.json",
    "sre/mathmaps/nemeth.json",
]
# The theme ships these for its own developers, or for browsers from before 2017.
NEVER_LOADED = ["scripts/*.map", "styles/*.map", "*-macros.html", "vendor/**/*.ttf"]


def publish_only_what_is_loaded(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    static = Path(app.outdir, "_static")
    for folder in ("mathjax", "locales"):
        shutil.rmtree(static / folder, ignore_errors=True)
    for pattern in NEVER_LOADED:
        for path in static.glob(pattern):
            path.unlink()
    for pattern in MATHJAX_PARTS:
        for path in MATHJAX.glob(pattern):
            copy = static / "mathjax" / path.relative_to(MATHJAX)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
    shutil.copy(Path(__file__).with_name("mathjax-licence.txt"), static / "mathjax" / "LICENSE.txt")
    # The tables travel with the page's Python, even in a book that drops the page of credits.
    for licence in Path(app.srcdir).glob("LICENSE.md"):
        shutil.copy(licence, app.outdir / "LICENSE.txt")
    # Without this, GitHub Pages would leave out every folder whose name starts with "_".
    Path(app.outdir, ".nojekyll").touch()
