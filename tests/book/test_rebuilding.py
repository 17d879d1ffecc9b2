"""A rebuild runs only what it must, and gives the same files as a build from nothing."""

import os
import re
import shutil

import nbformat
import pytest

from tests.book.site import build
from tests.book.test_adapting import new_course, rebuild, text_of, write_lesson
from tests.course.lessons import ROOT

pytestmark = pytest.mark.slow

# Each run signs a log, which is hidden so that it is no data file.
SIGN = "print('{}', file=open('.runs', 'a'))"
USES = "import mine, polylearn\nprint(mine.WORD, open('rows.csv').read(), polylearn.WORD)"
DRAWS = (
    'from IPython.display import SVG\nSVG(\'<svg xmlns="http://www.w3.org/2000/svg" id="{}"/>\')'
)


class Course:
    """Two lessons, with a copy of the library that can be changed."""

    def __init__(self, parent):
        self.folder = new_course(parent)
        self.html = self.folder / "_build" / "html"
        self.library = shutil.copytree(ROOT / "polylearn", parent / "library" / "polylearn")
        self.environment = os.environ | {"PYTHONPATH": str(self.library.parent)}
        with (self.library / "__init__.py").open("a", encoding="utf-8") as file:
            file.write("WORD = 'apricot'\n")
        for name, text in {"mine.py": "WORD = 'banana'", "rows.csv": "cherry", "a.csv": ""}.items():
            (self.folder / name).write_text(text, encoding="utf-8")
        write_lesson(self.folder / "one.ipynb", "# One\n[x](two.ipynb#part)", SIGN.format(1), USES)
        reference = "# Front\n```{eval-rst}\n.. autofunction:: polylearn.mse\n```"
        (self.folder / "index.md").write_text(reference, encoding="utf-8")
        prose = "# Two\n## Part\nA zebra, and [a file](a.csv)."
        write_lesson(self.folder / "two.ipynb", prose, SIGN.format(2), DRAWS.format("first"))

    def change(self, name, old, new):
        """The file keeps its date, as it does when it is restored from a copy."""
        path = self.folder / name
        before = path.stat()
        assert old in text_of(path)
        path.write_text(text_of(path).replace(old, new), encoding="utf-8")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def build(self, lessons=("one", "two"), **settings):
        """Returns the lessons that ran."""
        log = self.folder / ".runs"
        log.write_bytes(b"")
        run = rebuild(self.folder, lessons, env=self.environment, **settings)
        assert run.returncode == 0, run.stdout
        return sorted(map(int, text_of(log).split()))

    def assert_equals_a_clean_build(self):
        clean = self.folder.parent / "clean"
        shutil.rmtree(clean, ignore_errors=True)
        assert build(self.folder, clean, env=self.environment).returncode == 0
        ours, theirs = contents(self.html), contents(clean / "_build" / "html")
        assert [name for name in ours | theirs if ours.get(name) != theirs.get(name)] == []


def contents(html):
    files = (path for path in html.rglob("*") if path.is_file())
    random_name = re.compile(rb"pl-[0-9a-f]{32}")
    return {str(path.relative_to(html)): random_name.sub(b"", path.read_bytes()) for path in files}


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    assert course.build() == [1, 2]
    return course


def test_an_edit_runs_at_most_its_own_lesson(course):
    course.change("two.ipynb", "A zebra, and [a file](a.csv)", "A giraffe")
    assert course.build() == []
    assert "giraffe" in text_of(course.html / "two.slides.html")

    course.change("two.ipynb", "first", "second")
    course.change("index.md", "mse", "rmse")
    assert course.build() == [2]

    # The cache would bring back the cells' tags as they were.
    notebook = nbformat.read(course.folder / "two.ipynb", 4)
    for cell in notebook.cells:
        cell.metadata = {"tags": ["remove-input"]}
    nbformat.write(notebook, course.folder / "two.ipynb")
    assert course.build() == [2]
    course.assert_equals_a_clean_build()

    # The broken link is in the other lesson, and it stays an error until it is mended.
    course.change("two.ipynb", "## Part", "## Piece")
    for _ in range(2):
        run = rebuild(course.folder, ["one", "two"], env=course.environment)
        assert run.returncode != 0 and "'part'" in run.stdout


def test_a_change_to_anything_else_shows(course):
    for name, old, new in [
        (course.library / "__init__.py", "apricot", "avocado"),
        ("mine.py", "banana", "blackberry"),
        ("rows.csv", "cherry", "coconut"),
    ]:
        course.change(name, old, new)
        course.build()
        assert new in text_of(course.html / "one.html")

    course.change("one.ipynb", "#part", "")
    assert course.build(["one"]) == []
    assert not list(course.html.rglob("two.*"))
    course.assert_equals_a_clean_build()
