"""Setting an assignment, and changing it afterwards."""

import json
import shutil
import subprocess

import nbformat
import numpy as np
import pytest
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient
from threadpoolctl import threadpool_limits

from polylearn.classroom import folder
from polylearn.classroom.leaks import leaking_column
from polylearn.course.cli import main
from polylearn.course.kernels import encryption
from tests.classroom.course import KETTLES, NAMES, Course
from tests.course.shipped import ROOT

END = KETTLES.splitlines()[-1]


def snapshot(place):
    return {path: path.read_bytes() for path in place.rglob("*") if path.is_file()}


def test_the_guides_solution_earns_full_marks_in_a_real_kernel(course):
    for path in course.folder.glob("*/*.ipynb"):
        nbformat.validate(json.loads(path.read_bytes()))
    notebook = nbformat.read(course.folder / "private/solution.ipynb", 4)
    first = next(cell for cell in notebook.cells if cell.cell_type == "code")
    first.source = first.source.replace('STUDENT = ""', 'STUDENT = "007"')
    client = NotebookClient(notebook, config=encryption(AsyncKernelManager))
    client.execute(cwd=course.folder / "private")
    nbformat.write(notebook, course.home / "tried.ipynb")
    row = course.mark(course.home / "tried.ipynb")["007"]
    assert (row["total"], row["out_of"], row["status"]) == ("6", "6", "marked")


def test_assigning_again_changes_nothing(course):
    (course.folder / "handout/kettles.ipynb").write_bytes(b"with my due date in it")
    before = snapshot(course.folder)
    course.assign()
    assert snapshot(course.folder) == before


@pytest.mark.parametrize("roster", [{"9": "Late"}, NAMES | {"9": "Late"}])
def test_a_late_student_changes_nobodys_table_or_work(course, roster, monkeypatch):
    key, data = (course.folder / "private/key.json").read_bytes(), course.open("007").data
    course.hand_in("early.ipynb", "007")
    # As if a new NumPy drew other numbers from the same seed.
    monkeypatch.setattr(
        np.random, "default_rng", lambda seed: np.random.Generator(np.random.SFC64(seed))
    )
    course.assign(roster)
    course.hand_in("late.ipynb", "9")
    assert (course.folder / "private/key.json").read_bytes() == key
    assert np.array_equal(course.open("007").data["seconds"], data["seconds"])
    marks = course.mark()
    assert list(marks) == [*NAMES, "9"] and marks["007"]["total"] == marks["9"]["total"] == "6"


def test_the_column_of_ids_is_remembered(tmp_path):
    course, roster = Course(tmp_path), tmp_path / "codes.csv"
    roster.write_text("id,name,code\n1,Ann,kq7x\n", encoding="utf-8")
    command = ["assign", str(course.source), str(course.folder), "--roster", str(roster)]
    main([*command, "--id-column", "code"])
    for later in "id\nr5tt\n", "id,code\n3,zp3m\n", "code,id\nkq7x,1\nzp3m,3\n":
        roster.write_text(later, encoding="utf-8")
        main(command)
    with pytest.raises(SystemExit, match="enrol everyone twice"):
        main([*command, "--id-column", "id"])
    course.hand_in("a.ipynb", "zp3m")
    names = {id_: row["name"] for id_, row in course.mark().items()}
    assert names == {"kq7x": "Ann", "r5tt": "", "zp3m": ""}


def test_a_task_is_mended_only_through_the_folders_own_copy(course):
    course.hand_in("a.ipynb", "007")
    own, before = course.folder / "private/assignment.py", snapshot(course.folder)
    mended = KETTLES.replace("return line(data).coef_[0]", "return line(data).coef_[0] / 60")
    mended = mended.replace("how many seconds does", "how many minutes does")
    course.source.write_text(mended, encoding="utf-8")
    for source in course.source, "holdouts":
        with pytest.raises(SystemExit, match=r"another assignment.*assignment\.py"):
            course.assign(source=source)
    assert snapshot(course.folder) == before

    own.write_text(mended[: mended.index("@assignment.predictions")], encoding="utf-8")
    with pytest.raises(SystemExit, match="cannot now be added, dropped"):
        course.assign(source=own)
    own.write_text(mended, encoding="utf-8")
    course.assign(source=own)
    assert b"minutes does" in (course.folder / "handout/kettles.ipynb").read_bytes()
    assert [course.mark()["007"][f"task_{n}"] for n in (1, 2, 3)] == ["0", "1", "3"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("line(data).coef_[0]", "line(data).slope", r"line \d+: AttributeError"),
        ("line(data).coef_[0]", "line(data)", "slope gave.*That is a model"),
        ('else "no"', 'and False else "never"', "quick gave 'never'"),
        ('fit(data["seconds"], data["litres"])', "fit(*data.values())", "mistake in 'Read the"),
        ("rng.normal(0, 8,", "rng.normal(0, 8000,", "hardly beat the mean"),
        ("litres[40:]}", 'litres[40:], "y": seconds[40:]}', "Students would see it"),
        ("seconds[40:]", "seconds[41:]", "one number for each row"),
        (END, f"{END}\nforecast.alternative(lambda _, new: new['litres'])", "lost marks"),
        (END, f"{END}\nforecast.mistake('No.')(forecast)", "earned full marks: No"),
        ("def quick(", "def slope(", "a name of its own"),
        ("def draw(rng):", "def draw(rng)", "SyntaxError"),
        ("@assignment.number(points=2)", "@assignment.number", r"line \d+: TypeError"),
    ],
)
def test_an_authors_slip_is_named_and_nothing_is_written(tmp_path, old, new, words):
    course = Course(tmp_path)
    course.source.write_text(KETTLES.replace(old, new), encoding="utf-8")
    with pytest.raises(SystemExit, match=words):
        course.assign()
    assert not course.folder.exists()


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_sees_nothing_of_the_folder(course):
    course.hand_in("a.ipynb", "007")
    course.mark()
    subprocess.run(["git", "init", "-q"], cwd=course.home, check=True)
    seen = subprocess.check_output(["git", "status", "-s", "-uall"], cwd=course.home)
    assert b"kettles.py" in seen and b"week" not in seen


@pytest.mark.parametrize("place", ["lessons/week", "book/static/week", "polylearn/week"])
def test_a_folder_that_would_be_published_is_refused(tmp_path, place):
    course = Course(tmp_path)
    shutil.copy(ROOT / "_toc.yml", tmp_path)
    course.folder = tmp_path / place
    with pytest.raises(SystemExit, match="is published"):
        course.assign()
    assert not course.folder.exists()


def test_a_lost_or_damaged_key_is_not_replaced(course):
    key = course.folder / "private/key.json"
    key.write_bytes(b"{")
    with pytest.raises(SystemExit, match="damaged"):
        course.assign()
    assert key.read_bytes() == b"{"
    key.unlink()
    with pytest.raises(SystemExit, match=r"no private/key\.json"):
        course.assign()


@pytest.mark.parametrize("written", range(8))
def test_an_interrupted_assign_can_be_run_again(tmp_path, monkeypatch, written):
    course, turns, usual = Course(tmp_path), iter(range(written)), folder.write_whole

    def until_killed(path, content):
        if next(turns, None) is None:
            path.with_name(".0f.part").write_bytes(content[:9])
            raise KeyboardInterrupt
        usual(path, content)

    with monkeypatch.context() as patched, pytest.raises(SystemExit, match="same command again"):
        patched.setattr(folder, "write_whole", until_killed)
        course.assign({"007": "Ada"})
    course.source.write_text(KETTLES.replace("Homework: kettles", "Retitled"), encoding="utf-8")
    course.assign({"007": "Ada"})
    course.hand_in("a.ipynb", "007")
    assert course.mark()["007"]["total"] == "6"
    assert b"Retitled" in (course.folder / "handout/kettles.ipynb").read_bytes()


def with_draw(course, *lines):
    """Give the guide's assignment other `litres` and `seconds`."""
    body = "".join(f"    {line}\n" for line in lines)
    source = KETTLES.replace("    data = {", f"{body}    data = {{")
    course.source.write_text(f"from pathlib import Path\n{source}", encoding="utf-8")


@pytest.mark.parametrize("path", ['"data/offsets.csv"', 'Path(__file__).parent / "data" / NAME'])
def test_an_assignments_data_is_kept_so_that_private_alone_restores_it(tmp_path, path):
    course = Course(tmp_path)
    (tmp_path / "data").mkdir()
    (tmp_path / "data/offsets.csv").write_text("5\n", encoding="utf-8")
    with_draw(course, 'NAME = "offsets" + ".csv"', f"seconds += np.loadtxt({path})")
    course.assign({"007": "Ada"})
    assert not list(course.folder.glob("handout/**/*.csv"))

    restored = tmp_path / "restored"
    shutil.copytree(course.folder / "private", restored / "private")
    shutil.rmtree(tmp_path / "data")
    course.folder = restored
    course.assign({"9": "Late"}, source=restored / "private/assignment.py")
    assert course.open("9").data and course.open("007").data


@pytest.mark.parametrize(
    "path",
    [
        '"../offsets.csv"',
        'Path(__file__).parents[1] / "offsets.csv"',
        'r"{home}/offsets.csv"',
        'r"{home}/own/offsets.csv"',
        'Path(r"{home}") / "own/offsets.csv"',
    ],
)
def test_data_that_private_could_not_restore_is_refused(tmp_path, monkeypatch, path):
    course = Course(tmp_path)
    course.source = tmp_path / "own/kettles.py"
    course.source.parent.mkdir()
    monkeypatch.chdir(course.source.parent)
    for place in tmp_path, course.source.parent:
        (place / "offsets.csv").write_text("5\n", encoding="utf-8")
    with_draw(course, f"seconds += np.loadtxt({path.format(home=tmp_path)})")
    with pytest.raises(SystemExit, match=r"beside it, and open it as 'offsets\.csv'"):
        course.assign({"007": "Ada"})
    assert not course.folder.exists()


REAL = "pool = np.random.default_rng(0); x = pool.uniform(0.2, 1.7, 300).round(1)"
REAL += "; y = (200 * x + pool.normal(0, 30, 300)).round()"
CLASS = dict.fromkeys(map(str, range(12)), "")


def test_tables_that_hold_each_others_hidden_targets_are_refused(tmp_path):
    course = Course(tmp_path)
    with_draw(
        course, REAL, "rows = rng.permutation(300)[:140]", "litres, seconds = x[rows], y[rows]"
    )
    with pytest.raises(SystemExit, match="hidden targets are in another's `data`, under 'seconds'"):
        course.assign(CLASS)
    assert not course.folder.exists()


def test_a_leak_is_found_however_the_rows_fall():
    pool = np.random.default_rng(0)
    x = pool.uniform(0.2, 1.7, 300).round(1)  # so few values that near misses are common
    y = (200 * x + pool.normal(0, 30, 300)).round()

    def student(rows):
        return {"x": x[rows[:40]], "y": y[rows[:40]]}, {"x": x[rows[40:]]}, y[rows[40:]].tolist()

    for rng in map(np.random.default_rng, range(20)):
        assert leaking_column(student(rng.permutation(300)[:140]) for _ in range(6)) == "y"


@pytest.mark.parametrize(
    "lines",
    [
        [
            REAL,
            "rows = [*rng.permutation(200)[:40], *range(200, 300)]",
            "litres, seconds = x[rows], y[rows]",
        ],
        ["litres = litres.round(1)", "seconds = (200 * litres + rng.normal(0, 8, 140)).round()"],
        ["seconds = np.maximum(200 * litres + rng.normal(0, 8, 140), 120).round()"],
    ],
    ids=["set aside", "coincidences", "a floor"],
)
def test_tables_that_only_resemble_each_other_are_set(tmp_path, lines):
    course = Course(tmp_path)
    with_draw(course, *lines)
    course.assign(CLASS)
    assert course.open("11").data


def test_tables_are_solved_on_one_thread(tmp_path):
    course = Course(tmp_path)
    check = "    assert {pool['num_threads'] for pool in threadpool_info()} <= {1}\n    litres ="
    source = "from threadpoolctl import threadpool_info\n" + KETTLES.replace("    litres =", check)
    course.source.write_text(source, encoding="utf-8")
    with threadpool_limits(2):
        course.assign()
    assert course.open("007").data
