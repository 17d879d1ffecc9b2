"""Copies of the course, as a student or an instructor would have them."""

import os
import shutil
import subprocess

import pytest

from tests.course.shipped import ROOT

FIRST_RELEASE, SECOND_RELEASE = "9a55622", "3a0c225"


def unpack_release(release, folder, *paths):
    """Put a release's files, or some of them, in the folder."""
    command = ["git", "archive", "--output", folder / "all.zip", release, *paths]
    if not shutil.which("git") or subprocess.run(command, cwd=ROOT).returncode:
        pytest.skip(f"this copy's history does not reach back to {release}")
    shutil.unpack_archive(folder / "all.zip", folder)
    return folder


def needs(*programs):
    missing = [name for name in programs if not shutil.which(name)]
    return pytest.mark.skipif(bool(missing), reason=f"not on PATH: {', '.join(missing)}")


def run(*command, cwd, **variables):
    """Run a command that must succeed, outside the tests' own environment."""
    environment = os.environ | {"VIRTUAL_ENV": "", "UV_PYTHON_DOWNLOADS": "never"} | variables
    done = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", errors="replace"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def commit(repository):
    settings = ["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    run("git", "add", ".", cwd=repository)
    run("git", *settings, "commit", "-m", "The course", cwd=repository)


def repository_at(folder):
    """A git repository of the working tree, so that uncommitted changes are tested too."""
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", "--initial-branch=main", cwd=folder)
    commit(folder)
    return folder
