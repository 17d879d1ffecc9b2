"""Pyodide, its wheels and the editor: fetched once at their pinned versions, and then cached."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

SCRIPTS = Path(__file__).parents[1] / "web" / "page"
PINS = [SCRIPTS / "package.json", SCRIPTS / "wheels.txt", SCRIPTS / "precompile.mjs"]
PLATFORM = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]

# Some hosts do not know that a .mjs file is a script, and the browser would then refuse it.
PYODIDE = [
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
]


class Unavailable(Exception):
    """Why the page's Python cannot be had, and what to do about it."""


def fingerprint(content: bytes) -> str:
    """A part for a file's name that changes with its content, so no browser keeps a stale copy."""
    return hashlib.sha256(content).hexdigest()[:10]


def fetched() -> Path:
    """A folder that holds ``node_modules``, and in ``runtime`` what a reader's Python needs."""
    if not (shutil.which("npm") and shutil.which("node")):
        raise Unavailable("npm is not installed. Install Node.js with npm, and build again.")
    pins = b"".join(path.read_bytes() for path in PINS)
    folder = user_cache_path("polylearn", ensure_exists=True) / fingerprint(pins)
    if not folder.exists():
        # The folder appears whole or not at all, even if two builds run at once.
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            made = _fetch(Path(scratch, "made"))
            try:
                made.rename(folder)
            except OSError:
                if not folder.exists():
                    raise
    return folder


def _fetch(folder: Path) -> Path:
    runtime = folder / "runtime"
    runtime.mkdir(parents=True)
    shutil.copy(PINS[0], folder)
    _run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", cwd=folder)
    for name in PYODIDE:
        shutil.copy(folder / "node_modules/pyodide" / name, runtime / name.replace(".mjs", ".js"))
    wheels = ["--requirement", PINS[1], "--no-deps", "--only-binary", ":all:", *PLATFORM]
    _run(sys.executable, "-m", "pip", "download", *wheels, cwd=runtime)
    # A Node too old to run Pyodide costs only speed: the page compiles these for itself.
    with suppress(Unavailable):
        _run("node", shutil.copy(PINS[2], folder), cwd=folder)
    return folder


def bundle(fetched: Path, destination: Path) -> None:
    """Join the page's modules and the editor into ``page.js``, with ``page.css`` beside it."""
    modules = fetched / "node_modules"
    # The script is not a module, which a page opened from disk would refuse with an error.
    options = ["--bundle", "--minify", "--format=iife", f"--outdir={destination}"]
    esbuild = [modules / "esbuild/bin/esbuild", SCRIPTS / "page.js", *options]
    _run("node", *esbuild, cwd=fetched, NODE_PATH=str(modules))
    notices = [
        f"{path.parent.relative_to(modules).as_posix()}\n\n{path.read_text(encoding='utf-8')}"
        for path in sorted([*modules.glob("*/LICENSE"), *modules.glob("@*/*/LICENSE")])
    ]
    notices += [path.read_text(encoding="utf-8") for path in sorted(SCRIPTS.glob("licences/*"))]
    (destination / "licences.txt").write_text("\n\n".join(notices), encoding="utf-8")


def _run(program: str, *arguments: object, cwd: Path, **variables: str) -> None:
    done = subprocess.run(
        [shutil.which(program) or program, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | variables,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        lines = [line.strip() for line in done.stderr.splitlines() if line.strip()]
        cause = next((line for line in lines if "error" in line.lower()), "".join(lines[-1:]))
        raise Unavailable(f"a step failed ({cause}). Check the connection, and build again.")
