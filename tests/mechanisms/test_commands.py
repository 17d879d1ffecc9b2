import nbformat
import pytest
from jupyterlab.labapp import LabApp

from polylearn.course.cli import main
from polylearn.course.refresh import CHECK_TAG
from tests.course.lessons import LESSONS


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
    assert deleted.read_bytes() == LESSONS[1].read_bytes()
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
