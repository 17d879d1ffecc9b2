"""A term on a hub: an instructor publishes by the workflow, and students follow the book's link."""

import contextlib
import html
import json
import os
import re
import shlex
import socket
import sys

import nbformat
import pytest
import yaml
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from polylearn.course.refresh import KERNEL, refresh
from tests.book import guide
from tests.browser import driver, student
from tests.copies import commit, needs, repository_at, run

pytestmark = [pytest.mark.slow, needs("uv", "git", "npm")]

REPOSITORY, HUB = "https://github.com/teacher/course", "https://hub.invalid"
LESSON = f"course/lessons/{student.LESSON.name}"
# A hub that was set up some terms ago, and that installing the course must leave alone.
ON_THE_HUB = """
    jupyterhub==5.2.1 nbgitpuller==1.2.2 jupyterlab==4.2.7 notebook==7.2.3
    jupyter-server==2.14.2 jupyter-client==8.6.3 ipykernel==6.29.5
"""


def write_notebook(path, prose, *code):
    cells = [new_markdown_cell(prose), *map(new_code_cell, code)]
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), path)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """An instructor's repository, with a lesson and a homework sheet of their own."""
    course = repository_at(tmp_path_factory.mktemp("teacher"))
    lessons = course / "lessons"
    (lessons / "braking.csv").write_text(guide.TABLE, encoding="utf-8")
    write_notebook(lessons / "15-braking.ipynb", "# Braking\nMeasured in 1998.", *guide.CELLS)
    refresh([lessons / "15-braking.ipynb"])
    sheet = "%matplotlib inline", "raise NotImplementedError"
    write_notebook(lessons / "homework-1.ipynb", "# Homework\nWorth **25** points.", *sheet)

    config, contents = (
        yaml.safe_load((course / name).read_bytes()) for name in ("_config.yml", "_toc.yml")
    )
    config["repository"]["url"], config["launch_buttons"]["jupyterhub_url"] = REPOSITORY, HUB
    contents["parts"][0]["chapters"].append({"file": "lessons/15-braking"})
    for name, settings in {"_config.yml": config, "_toc.yml": contents}.items():
        (course / name).write_text(yaml.safe_dump(settings), encoding="utf-8")
    commit(course)
    return course


@pytest.fixture(scope="module")
def site(course):
    """The folder that the workflow would upload, made by the workflow's own commands."""
    workflow = yaml.safe_load((course / ".github" / "workflows" / "book.yml").read_bytes())
    *steps, upload = workflow["jobs"]["build"]["steps"]
    for command in (step["run"] for step in steps if "run" in step):
        run(*shlex.split(command), cwd=course, UV_PYTHON=sys.executable, PYTEST_ADDOPTS="-n0")
    return course / upload["with"]["path"]


@pytest.fixture(scope="module")
def programs(course, tmp_path_factory):
    """Jupyter with the course installed over it, by the command that Binder uses."""
    folder = tmp_path_factory.mktemp("environment")
    run("uv", "venv", "--seed", "--python", sys.executable, folder, cwd=course)
    run("uv", "pip", "install", "--python", folder, *ON_THE_HUB.split(), cwd=folder)
    run(folder / "bin" / "pip", "install", "-r", ".binder/requirements.txt", cwd=course)
    run("npm", "install", "--prefix", folder, "configurable-http-proxy@5", cwd=folder)
    return folder / "bin"


def free_addresses(count):
    with contextlib.ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [f"http://127.0.0.1:{each.getsockname()[1]}" for each in held]


@pytest.fixture(scope="module")
def hub(course, programs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hub")
    public, private, proxy = free_addresses(3)
    # Git takes the instructor's folder for the repository's address, and can reach nothing else.
    git = {"GIT_CONFIG_KEY_0": f"url.{course}.insteadOf", "GIT_CONFIG_VALUE_0": REPOSITORY}
    git |= {"GIT_CONFIG_COUNT": "1", "GIT_ALLOW_PROTOCOL": "file"}
    settings = {
        "JupyterHub": {
            "bind_url": public,
            "hub_bind_url": private,
            "authenticator_class": "dummy",
            "spawner_class": "simple",
        },
        "Authenticator": {"allow_all": True},
        "ConfigurableHTTPProxy": {"api_url": proxy},
        "SimpleLocalProcessSpawner": {"home_dir_template": f"{folder}/{{username}}"},
        "Spawner": {"args": driver.SERVER_OPTIONS, "environment": git, "http_timeout": 120},
    }
    (folder / "hub.json").write_text(json.dumps(settings), encoding="utf-8")
    path = f"{programs}:{programs.parent}/node_modules/.bin:{os.environ['PATH']}"
    command = [programs / "jupyterhub", "--config", "hub.json"]
    with driver.server(command, folder, lambda log: "JupyterHub is now running" in log, PATH=path):
        yield public


def test_installing_the_course_leaves_the_hubs_own_jupyter_alone(programs):
    installed = run(programs / "pip", "freeze", cwd=programs).replace("_", "-").split()
    assert set(ON_THE_HUB.split()) <= set(installed)


def test_an_instructors_own_notebooks_pass_the_workflow(site):
    assert "How far to stop?" in (site / "lessons" / "15-braking.html").read_text(encoding="utf-8")
    assert not list(site.rglob("homework-1*"))


def test_two_students_launch_a_lesson_and_keep_their_work_through_an_update(
    browser, course, site, hub
):
    published = (site / "lessons" / f"{student.LESSON.stem}.html").read_text(encoding="utf-8")
    link = hub + html.unescape(re.search(f'href="{HUB}(/.*?)"', published)[1])
    pages = {}
    for name in ("ada", "bo"):
        page = pages[name] = browser.new_page(viewport={"width": 1280, "height": 1000})
        page.goto(link)
        page.get_by_label("Username").fill(name)
        page.get_by_role("button", name="Sign in").click()
        driver.wait_for_kernel(page, LESSON)
        assert driver.run_all(page) == []
        student.move_a_slider(page)
        student.answer(page, "((y - p) ** 2).mean() ** 0.5", "Correct", remark=f"{name} wrote this")
        driver.save(page)

    notebook = nbformat.read(course / "lessons" / student.LESSON.name, as_version=4)
    notebook.cells[0].source += "\n\nCorrected in week 5."
    nbformat.write(notebook, course / "lessons" / student.LESSON.name)
    commit(course)

    for name, page in pages.items():
        page.goto(link)
        driver.wait_for_kernel(page, LESSON)
        text = page.evaluate("jupyterapp.shell.currentWidget.model.toString()")
        assert "Corrected in week 5." in text
        assert re.findall(r"# (\w+) wrote this", text) == [name]

    # The same hub offers Notebook 7, which wants the arrow keys for itself.
    page.goto(f"{hub}/user/{name}/notebooks/{LESSON}")
    driver.wait_for_kernel(page, LESSON)
    assert driver.run_all(page) == []
    student.move_a_slider(page)
    for page in pages.values():
        page.close()
