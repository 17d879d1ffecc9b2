"""Updates in mid-term: unedited files follow the course, and edited ones are never touched."""

import errno
import json
import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_notebook, new_output

from polylearn.course.edition import current_edition
from polylearn.course.updates import fingerprint, update
from tests.copies import SECOND_RELEASE, unpack_release

NAME, BESIDE = "01-a.ipynb", "01-a (new edition).ipynb"


def notebook(source):
    return nbformat.writes(new_notebook(cells=[new_code_cell(source, id="only")])).encode()


def files(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*.*")}


def run_and_save(path):
    """What JupyterLab on Windows leaves after Shift+Enter through every cell."""
    saved = nbformat.read(path, as_version=4)
    saved.metadata.language_info = {"name": "python", "version": "3.13.1"}
    for cell in saved.cells:
        if cell.cell_type == "code":
            cell.update(execution_count=7, outputs=[new_output("stream", text="42")])
    saved.cells.append(new_code_cell())
    path.write_bytes(nbformat.writes(saved).replace("\n", "\r\n").encode())


def test_running_a_lesson_is_no_edit(tmp_path):
    update(tmp_path, {NAME: notebook("old")})
    run_and_save(tmp_path / NAME)
    saved = files(tmp_path)
    assert update(tmp_path, {NAME: notebook("old")}) == [] and files(tmp_path) == saved
    [news] = update(tmp_path, {NAME: notebook("new")})
    assert news.startswith(f"Updated {NAME}") and files(tmp_path) == {NAME: notebook("new")}


def test_the_new_edition_goes_beside_an_edited_lesson_once(tmp_path):
    update(tmp_path, {NAME: notebook("old")})
    (tmp_path / NAME).write_bytes(notebook("mine"))
    assert update(tmp_path, {NAME: notebook("old")}) == []
    [news] = update(tmp_path, {NAME: notebook("new")})
    assert BESIDE in news and files(tmp_path) == {NAME: notebook("mine"), BESIDE: notebook("new")}
    update(tmp_path, {NAME: notebook("newer")})
    assert files(tmp_path) == {NAME: notebook("mine"), BESIDE: notebook("newer")}
    (tmp_path / BESIDE).unlink()
    assert update(tmp_path, {NAME: notebook("newer")}) == []
    assert files(tmp_path) == {NAME: notebook("mine")}


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["publish", "edit", "run"]), max_size=8), st.randoms())
def test_no_work_is_lost_and_every_edition_arrives(tmp_path_factory, events, random):
    folder, work = tmp_path_factory.mktemp("term"), {}
    for week, event in enumerate(["publish", *events]):
        if event == "publish":
            update(folder, {NAME: notebook(f"week {week}")})
            assert notebook(f"week {week}") in files(folder).values()
            assert work.items() <= files(folder).items()
            continue
        path = folder / random.choice(sorted(files(folder)))
        if event == "edit":
            path.write_bytes(notebook(f"my answer {week}"))
        else:
            run_and_save(path)
        if b"my answer" in path.read_bytes():
            work[path.name] = path.read_bytes()


def test_a_folder_of_the_first_release_is_updated(released_lessons, tmp_path):
    folder = shutil.copytree(released_lessons, tmp_path / "my-lessons")
    edited, run = sorted(folder.glob("*.ipynb"))[:2]
    edited.write_bytes(mine := notebook("mine"))
    run_and_save(run)
    edition = current_edition() | {edited.name: notebook("new"), run.name: notebook("new")}
    update(folder, edition)
    assert edited.read_bytes() == mine
    assert [path.name for path in folder.rglob("*new edition*")] == [
        "00-start-here (new edition).ipynb"
    ]
    for name in edition.keys() - {edited.name}:
        assert fingerprint(name, (folder / name).read_bytes()) == fingerprint(name, edition[name])


def test_a_folder_that_the_second_release_made_gains_the_labs_and_reviews(tmp_path):
    unpack_release(SECOND_RELEASE, tmp_path)
    script = (
        "from pathlib import Path; from polylearn.course import edition, updates; "
        "updates.update(Path('mine'), edition.current_edition())"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    folder, edition = tmp_path / "mine", current_edition()
    new = {"lab-1-look-first.ipynb", "review-1.ipynb", "formulas.md"}
    assert not new & files(folder).keys()
    (folder / "05-ridge.ipynb").write_bytes(mine := notebook("mine"))
    run_and_save(folder / "06-lasso.ipynb")

    update(folder, edition)
    assert (folder / "05-ridge.ipynb").read_bytes() == mine
    edition["05-ridge (new edition).ipynb"] = edition.pop("05-ridge.ipynb")
    assert new < edition.keys() and len(list(folder.rglob("*new edition*"))) == 1
    for name, content in edition.items():
        assert fingerprint(name, (folder / name).read_bytes()) == fingerprint(name, content)


def test_a_record_in_format_1_is_understood(tmp_path):
    (tmp_path / ".polylearn").mkdir()
    record = {
        "format": 1,
        "given": {"01-a.ipynb": ["e3b6c1e945b52f8a"], "a.csv": ["daff832f802000e6"]},
    }
    (tmp_path / ".polylearn" / "editions.json").write_bytes(json.dumps(record).encode())
    (tmp_path / NAME).write_bytes(notebook("old"))
    (tmp_path / "a.csv").write_bytes(b"x\r\n1\r\n")
    edition = {NAME: notebook("new"), "a.csv": b"x\n2\n"}
    update(tmp_path, edition)
    assert files(tmp_path) == edition


@pytest.mark.parametrize(
    ("record", "cause"), [(json.dumps({"format": 2}), "newer polylearn"), ("{", "Delete it")]
)
def test_a_record_that_cannot_be_read_stops_the_update(tmp_path, record, cause):
    update(tmp_path, {NAME: notebook("old")})
    (tmp_path / ".polylearn" / "editions.json").write_text(record, encoding="utf-8")
    with pytest.raises(ValueError, match=cause):
        update(tmp_path, {NAME: notebook("new")})
    assert files(tmp_path) == {NAME: notebook("old")}


def test_a_broken_notebook_is_kept_and_a_whole_one_goes_beside_it(tmp_path):
    edition = {NAME: notebook("old")}
    update(tmp_path, edition)
    (tmp_path / NAME).write_bytes(half := notebook("mine")[:99])
    [news] = update(tmp_path, edition)
    assert "damage" in news and files(tmp_path) == {NAME: half, BESIDE: notebook("old")}
    assert update(tmp_path, edition) == []


def test_a_full_disk_leaves_the_old_edition_whole_and_the_next_start_finishes(tmp_path):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    update(tmp_path, {NAME: notebook("old")})
    with pytest.MonkeyPatch.context() as patch, pytest.raises(OSError, match=f"No space.*{NAME}"):
        patch.setattr(os, "fsync", full)
        update(tmp_path, {NAME: notebook("new")})
    assert files(tmp_path) == {NAME: notebook("old")} and not list(tmp_path.rglob("*.part"))
    update(tmp_path, {NAME: notebook("new")})
    assert files(tmp_path) == {NAME: notebook("new")}
