"""An instructor's changes, tried on a small book whose lesson is the guide's examples."""

import base64
import copy
import os
import shutil
import subprocess
import sys
import zipfile

import nbformat
import numpy as np
import pytest
import yaml
from bs4 import BeautifulSoup
from matplotlib.image import imsave
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

from polylearn.course.refresh import KERNEL, refresh
from tests.book import guide
from tests.book.site import CONFIG, build, served
from tests.book.test_slides import EVERY_STEP, PROJECTOR
from tests.course.lessons import ROOT

TITLE = "Brakes & <tyres>"
REPOSITORY = "https://github.com/teacher/course"
IN_A_MODULE = "return np.mean(np.abs(y - predicted))"
IN_A_NOTEBOOK = "xylophone"
OWN_EXERCISE = f"""from polylearn.practice import Exercise
def doubled(x):
    {IN_A_NOTEBOOK} = 2
    return {IN_A_NOTEBOOK} * x
double = Exercise(doubled, lambda: [(1,), (3,)], ["Multiply."], "Good.")"""

pytestmark = pytest.mark.slow


def write_lesson(path, prose, *code):
    cells = [new_markdown_cell(prose), *map(new_code_cell, code)]
    for cell in cells:
        cell.metadata.slideshow = {"slide_type": "slide"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), path)


def rebuild(folder, lessons, solutions=True, url="", root="index", **options):
    config = copy.deepcopy(CONFIG) | {"title": TITLE}
    config["sphinx"]["config"]["polylearn_solutions"] = solutions
    config["repository"] = {"url": url, "branch": "main"}
    config["launch_buttons"] |= {
        "binderhub_url": "https://binder.example",
        "jupyterhub_url": "https://hub.example",
    }
    toc = {"format": "jb-book", "root": root, "chapters": [{"file": f} for f in lessons]}
    for name, settings in {"_config.yml": config, "_toc.yml": toc}.items():
        (folder / name).write_text(yaml.safe_dump(settings), encoding="utf-8")
    return build(folder, folder, "--keep-going", **options)


def new_course(parent):
    folder = parent / "mon cours d'été"
    shutil.copytree(ROOT / "book" / "static", folder / "book" / "static")
    (folder / "index.md").write_text("# Front\n", encoding="utf-8")
    (folder / "other.md").write_text("# Other\n", encoding="utf-8")
    return folder


def holding(html, text):
    """The published files that hold this text, with those inside archives."""
    found = [p for p in html.rglob("*") if p.is_file() and text.encode() in p.read_bytes()]
    for path in html.glob("_static/python/*.zip"):
        with zipfile.ZipFile(path) as archive:
            found += [path / n for n in archive.namelist() if text.encode() in archive.read(n)]
    return sorted(path.name for path in found)


@pytest.fixture(scope="module")
def editions(tmp_path_factory):
    """A book, and that book built again with a lesson dropped and the solutions left out."""
    folder = new_course(tmp_path_factory.mktemp("course"))
    for name in ["book/index.md", "docs/in-the-page.md"]:
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    (folder / "braking.csv").write_text(guide.TABLE, encoding="utf-8")
    (folder / "spare.csv").write_text("x,y\n1,2\n", encoding="utf-8")
    *cells, quiz = guide.CELLS
    # As the guide advises, one exercise lives in a module. Another is defined in the notebook.
    (folder / "brakes.py").write_text(f"import numpy as np\n{cells[2]}", encoding="utf-8")
    cells[2] = "from brakes import mae\nprint(len(rows), 'runs')"
    own = [OWN_EXERCISE, "def doubled(x): ...\ndouble.check(doubled)"]
    prose = "# Braking\nSee [the spare](spare.ipynb), or save {download}`this <braking.ipynb>`."
    prose += "\n\n![A picture that is taller than a slide](tall.png)"
    imsave(folder / "tall.png", np.zeros((1600, 1200)))
    write_lesson(folder / "braking.ipynb", prose, *cells, *own, quiz)
    write_lesson(folder / "spare.ipynb", "# Spare\n[Its table](spare.csv)")
    # Saved from JupyterLab, and never refreshed.
    saved = nbformat.read(folder / "braking.ipynb", 4)
    verdict = f'<div class="pl-check pl-waiting"><pre>{IN_A_MODULE}</pre></div>'
    saved.cells[4].outputs = [new_output("display_data", {"text/html": verdict})]
    nbformat.write(saved, folder / "braking.ipynb")

    run = rebuild(folder, ["spare", "braking"], root="book/index")
    assert run.returncode == 0 and "without encryption" not in run.stdout, run.stdout
    first = shutil.copytree(folder / "_build" / "html", folder.parent / "first")
    run = rebuild(folder, ["braking"], solutions=False, url=REPOSITORY, root="book/index")
    assert run.returncode == 0 and "move them to a module" in run.stdout, run.stdout
    return first, folder / "_build" / "html"


def text_of(path):
    return path.read_text(encoding="utf-8")


def test_the_guides_lesson_is_published(editions):
    for name in ["braking.html", "braking.slides.html"]:
        page = text_of(editions[0] / name)
        assert "How far to stop?" in page and "12 runs" in page and IN_A_MODULE in page


def test_solutions_are_left_out_of_every_file(editions):
    first, second = editions
    everywhere = {"braking.html", "braking.ipynb", "braking.slides.html", "searchindex.js"}
    stem = IN_A_NOTEBOOK[:-1]  # as the search index has it
    assert set(holding(first, stem)) == everywhere
    assert holding(second, stem) == []
    assert holding(second, IN_A_MODULE) == ["brakes.py"]  # The page's checker needs it.
    assert "Hint 1 of 2" in text_of(second / "braking.html")


def test_without_solutions_the_page_checks_what_it_can_and_explains_the_rest(editions, browser):
    with served(editions[1].parents[1]) as address, browser.new_page() as page:
        page.goto(f"{address}braking.html")
        for name, code, reply in [
            ("mae", "mae.check(lambda y, p: abs(y - p).mean())", "Correct"),
            ("double", "double.check(lambda x: 2 * x)", "cannot check this exercise"),
        ]:
            cell = page.locator(".cell", has_text=f"{name}.check(")
            cell.get_by_role("textbox").fill(code)
            cell.get_by_role("button", name="Run").click()
            expect(cell).to_contain_text(reply, timeout=90_000)


def test_a_dropped_lesson_leaves_nothing_behind(editions):
    first, second = editions
    names = {path.name for path in first.rglob("spare.*")}
    assert names == {"spare.html", "spare.slides.html", "spare.ipynb", "spare.csv"}
    assert not list(second.rglob("spare.*"))
    assert 'href="spare.html"' in text_of(first / "braking.html")
    assert "See the spare, or save" in text_of(second / "braking.html")


def test_the_front_page_leads_to_whichever_lesson_is_first(editions):
    for html, first in zip(editions, ["spare", "braking"], strict=True):
        front = BeautifulSoup(text_of(html / "book" / "index.html"), "html.parser")
        assert front.select_one(".sd-card strong a")["href"] == f"../{first}.html"


def test_an_authors_picture_fits_its_slide(editions, browser):
    with browser.new_page(viewport=PROJECTOR) as page:
        page.goto((editions[0] / "braking.slides.html").as_uri())
        page.wait_for_function("Reveal.isReady()")
        first = page.evaluate(EVERY_STEP)[0]
    assert first["fits"] and first["type"] >= 24 and 250 < first["picture"] < 999


def test_the_repository_gives_links_and_launch_buttons(editions):
    before, after = (text_of(html / "braking.html") for html in editions)
    assert "binder.example" not in before
    assert f'href="{REPOSITORY}"' in after
    assert "binder.example/v2/gh/teacher/course/main?urlpath=lab/tree/braking.ipynb" in after
    assert "https://hub.example/hub/user-redirect/git-pull?repo=" in after
    front = BeautifulSoup(text_of(editions[1] / "book" / "index.html"), "html.parser")
    assert front.select(f'article a[href="{REPOSITORY}"]')


def test_a_changed_title_is_followed_everywhere(editions):
    html = editions[0]
    assert all(name.endswith(".py") for name in holding(html, CONFIG["title"]))
    for name, parts in {
        "book/index.html": ["title", "article h1", ".logo__title"],
        "braking.html": ["title", ".logo__title"],
        "braking.slides.html": ["title"],
    }.items():
        page = BeautifulSoup(text_of(html / name), "html.parser")
        assert [part for part in parts if TITLE not in page.select_one(part).text] == [], name


def test_a_cell_that_fails_stops_the_build_and_is_shown(tmp_path):
    folder = new_course(tmp_path)
    write_lesson(folder / "rows.ipynb", "# Rows", "open('rows.csv').close()")
    run = rebuild(folder, ["rows"])
    assert run.returncode != 0 and "CellExecutionError" in run.stdout and "rows.csv" in run.stdout


def test_no_assignment_is_published_from_any_host(tmp_path):
    folder, secret = new_course(tmp_path), "def draw(rng"
    shipped = "polylearn/classroom/assignments/holdouts.py"
    for name in [shipped, "homework.py"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / shipped, folder / name)
    assert secret in text_of(folder / shipped)
    prose = f"# Week 2\n[Ours]({shipped}) and {{download}}`mine <homework.py>`."
    write_lesson(folder / "week.ipynb", prose, "import homework")
    address = "https://git.example.edu/teacher/course"
    run = rebuild(folder, ["week"], url=address)
    assert run.returncode == 0, run.stdout
    html = folder / "_build" / "html"
    assert holding(html, secret) == holding(html, "legval2d") == []
    page = BeautifulSoup(text_of(html / "week.html"), "html.parser")
    assert "Ours and mine." in page.article.text
    assert page.select(f'a[href="{address}"] .fa-git-alt')
    assert page.select('a[href^="https://binder.example/v2/git/https"]')


def test_text_that_arrives_in_chunks_is_shown_as_it_was_printed(tmp_path):
    folder = new_course(tmp_path)
    code = r"for chunk in ['a ', ' b', '\n', 'c']: print(chunk, end='', flush=True)"
    write_lesson(folder / "rows.ipynb", "# Rows", code)
    assert rebuild(folder, ["rows"]).returncode == 0
    page = BeautifulSoup(text_of(folder / "_build" / "html" / "rows.html"), "html.parser")
    assert [block.text for block in page.select(".cell_output pre")] == ["a  b\nc\n"]


def test_pictures_and_maths_that_jupyterlab_shows_are_in_the_book(tmp_path):
    folder, pasted = new_course(tmp_path), []
    prose = r'# Lab|<img src="dot.png" alt="Dot">|\begin{align} a &= b \end{align}|So $$x^2$$ is.'
    cells = [new_markdown_cell(prose.replace("|", "\n\n"))]
    for size in 2, 3:  # Each cell has its own attachments, whose names may repeat.
        imsave(folder / "dot.png", np.zeros((size, size)))
        pasted.append(base64.b64encode((folder / "dot.png").read_bytes()).decode())
        attachments = {"my dot.png": {"image/png": pasted[-1]}}
        cells.append(new_markdown_cell("![Dot](attachment:my%20dot.png)", attachments=attachments))
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), folder / "lab.ipynb")
    run = rebuild(folder, ["lab"])
    assert run.returncode == 0, run.stdout
    html = folder / "_build" / "html"
    article = BeautifulSoup(text_of(html / "lab.html"), "html.parser").article
    file, *embedded = (image["src"] for image in article.select("img"))
    assert (html / file).is_file() and [src.partition(",")[2] for src in embedded] == pasted
    assert len(article.select(".math")) == 2 and "$" not in article.text


def test_a_mistyped_link_fails_the_build(tmp_path):
    folder = new_course(tmp_path)
    targets = ["glosary.md#bias", "05-rigde.ipynb", "05-rigde.ipynb#recap", "polylearn/rigde.py"]
    links = " ".join(f"[this]({target})" for target in targets)
    (folder / "index.md").write_text(f"# Front\n{links}\n", encoding="utf-8")
    run = rebuild(folder, ["other"])
    assert run.returncode != 0
    assert [target for target in targets if f"not found: '{target}'" not in run.stdout] == []


def test_a_quoted_false_does_not_publish_the_solutions(tmp_path):
    run = rebuild(new_course(tmp_path), ["other"], solutions="false")
    assert run.returncode != 0 and "with no quotes" in run.stdout


def test_an_instructors_lesson_and_sheet_pass_the_tests_that_gate_publishing(tmp_path):
    unwanted = shutil.ignore_patterns(".*", "_build", "__pycache__", "my-lessons")
    course = shutil.copytree(ROOT, tmp_path / "course", ignore=unwanted)

    def pytest_says(*options):
        run = subprocess.run(
            [sys.executable, "-m", "pytest", "-q", "-n0", *options],
            cwd=course,
            env=os.environ | {"PYTHONPATH": str(course), "PYTHONHASHSEED": "0"},
            capture_output=True,
            encoding="utf-8",
        )
        assert run.returncode == 0, run.stdout
        return {line for line in run.stdout.splitlines() if "::" in line}

    ours = pytest_says("--collect-only")
    lesson = course / "lessons" / "15-braking.ipynb"
    lesson.with_name("braking.csv").write_text(guide.TABLE, encoding="utf-8")
    write_lesson(lesson, "# 15. Braking\nIt takes **99.9** metres.", *guide.CELLS)
    write_lesson(lesson.with_name("sheet.ipynb"), "# Homework 1", "slope = ____")
    refresh([lesson])
    toc = yaml.safe_load(text_of(course / "_toc.yml"))
    toc["parts"][0]["chapters"].append({"file": "lessons/15-braking"})
    (course / "_toc.yml").write_text(yaml.safe_dump(toc), encoding="utf-8")

    # The only new tests run the lesson's cells: none of our rules binds either notebook.
    added = pytest_says("--collect-only") - ours
    assert {test.partition("::")[0] for test in added} == {"lessons/15-braking.ipynb"}
    pytest_says(lesson, "tests/book")
