import re
import subprocess
import sys

import nbformat
import pytest
import zmq
from jupyter_client.manager import KernelManager
from jupyterlab.labapp import LabApp

from polylearn._support.version import VERSION
from polylearn.course.cli import COMMANDS, main
from polylearn.course.edition import current_edition
from polylearn.course.kernels import encryption
from polylearn.course.refresh import CHECK_TAG
from tests.course.lessons import LESSONS, ROOT


@pytest.fixture
def launched(monkeypatch, tmp_path):
    """The options that JupyterLab would be given. The browser tests start the real one."""
    options = []
    monkeypatch.setattr(LabApp, "launch_instance", options.extend)
    monkeypatch.chdir(tmp_path)
    return options


def test_starting_again_adds_what_is_missing_and_keeps_the_students_work(
    launched, tmp_path, capsys
):
    folder = tmp_path / "mes leçons"
    main(["start", str(folder)])
    edited, deleted = (folder / lesson.name for lesson in LESSONS[:2])
    edited.write_bytes(b"my answers")
    deleted.unlink()
    main(["start", str(folder)])
    assert edited.read_bytes() == b"my answers"
    assert deleted.read_bytes() == current_edition()[deleted.name]
    assert (folder / ".gitignore").read_text(encoding="utf-8").endswith("\n*\n")
    assert "fresh copy" in capsys.readouterr().out


def test_an_options_value_is_not_taken_for_the_folder(launched, tmp_path):
    main(["start", "--port", "8899", "--no-browser"])
    assert launched[-2:] == ["--port=8899", "--no-browser"]
    assert [path.name for path in tmp_path.iterdir()] == ["my-lessons"]


def test_a_file_in_the_folders_place_is_named_and_kept(launched, tmp_path):
    (tmp_path / "notes").write_bytes(b"mine")
    with pytest.raises(SystemExit, match="notes is a file"):
        main(["start", "notes"])
    assert (tmp_path / "notes").read_bytes() == b"mine"


def test_the_originals_are_not_taken_for_a_students_folder(launched):
    with pytest.raises(SystemExit, match="the course's originals"):
        main(["start", str(ROOT / "lessons")])


def test_every_link_leads_somewhere_inside_the_students_folder(launched, tmp_path):
    main(["start"])
    folder = tmp_path / "my-lessons"
    for lesson in LESSONS:
        cells = nbformat.read(folder / lesson.name, as_version=4).cells
        prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
            assert ".." not in link and (folder / link).is_file(), f"{lesson.name}: {link}"
    assert b"[ridge.py](source/ridge.py)" in (folder / "05-ridge.ipynb").read_bytes()
    ridge = (ROOT / "polylearn" / "ridge.py").read_bytes()
    assert (folder / "source" / "ridge.py").read_bytes().endswith(ridge)


def test_the_version_is_the_projects(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"polylearn {VERSION}\n"


def test_only_start_loads_jupyterlab():
    modules = ", ".join(f"polylearn.course.{name}" for name in {"cli", *COMMANDS} - {"start"})
    script = f"import sys, {modules}; assert 'jupyter_server' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(("curve", "policy"), [(True, "auto"), (False, "disabled")])
def test_kernels_are_encrypted_where_zeromq_can(monkeypatch, curve, policy):
    monkeypatch.setattr(zmq, "has", lambda feature: curve)
    assert KernelManager(config=encryption(KernelManager)).transport_encryption == policy


def notebook_of(path, *sources):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    return path


def test_refresh_keeps_printed_figures_and_strips_the_rest(tmp_path):
    path = notebook_of(tmp_path / "a.ipynb", "print(6 * 7)", "import ipywidgets as w; w.HTML()")
    main(["refresh", str(tmp_path)])
    printed, drawn = nbformat.read(path, as_version=4).cells
    assert (printed.outputs[0].text, printed.metadata.tags) == ("42\n", [CHECK_TAG])
    assert (drawn.outputs, drawn.metadata) == ([], {})


@pytest.mark.parametrize(
    ("source", "cause"),
    [("1 / 0", "ZeroDivision"), ("import warnings; warnings.warn('x')", "warns")],
)
def test_refresh_leaves_a_faulty_notebook_as_it_was(tmp_path, source, cause):
    path = notebook_of(tmp_path / "a.ipynb", "print(1)", source)
    before = path.read_bytes()
    with pytest.raises(SystemExit, match=cause):
        main(["refresh", str(path)])
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "content", [b"", b'{"cells": [', b"[]", b'{"a": 1}', b'{"nbformat": 4}', b"\xff\xfe", b"x,y\n"]
)
def test_refresh_names_a_file_that_is_no_notebook(tmp_path, content):
    (tmp_path / "a.ipynb").write_bytes(content)
    with pytest.raises(SystemExit, match=r"a\.ipynb was left as it was\. It is not a notebook"):
        main(["refresh", str(tmp_path)])
