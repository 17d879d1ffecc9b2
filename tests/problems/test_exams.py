"""`polylearn exam`, as an instructor runs it."""

import json
import re
import subprocess

import pytest
from bs4 import BeautifulSoup

from polylearn.course.cli import main
from polylearn.practice.problems import PROBLEMS
from tests.course.shipped import ROOT

[OWN] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/exams.md").read_text("utf-8"), re.S)
BY_NAME = {problem.name: problem for problem in PROBLEMS}


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "midterm"


def exam(folder, *options):
    main(["exam", str(folder), *map(str, options)])
    return files(folder)


def files(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.*")}


def parsed(content):
    return BeautifulSoup(content, "html.parser")


def names(key):
    return [code.text for code in parsed(key).select(".source code")]


def with_own(folder, source, *options):
    folder.mkdir(exist_ok=True)
    (folder / "mine.py").write_text(source, encoding="utf-8")
    return exam(folder, "--own", folder / "mine.py", *options)


def test_versions_share_their_problems_and_not_their_answers(folder):
    written = exam(folder, "--lessons", "1-7", "--versions", 4)
    keys = [written[f"private/{version}.html"] for version in "ABCD"]
    assert len({frozenset(names(key)) for key in keys}) == 1
    assert len({tuple(names(key)) for key in keys}) > 1
    problems = [BY_NAME[name] for name in names(keys[0])]
    assert len(set(problems)) == 10
    assert {problem.lesson for problem in problems} == set(range(1, 8))
    assert 2 <= sum(problem.judgement for problem in problems) <= 4
    first, second = (
        {part.code.text: part.select_one(".working b").text for part in parsed(key)("section")}
        for key in keys[:2]
    )
    assert all(first[name] != second[name] for name in first)


def test_the_key_fits_the_paper_and_the_paper_gives_nothing_away(folder):
    written = exam(folder, "--problems", len(PROBLEMS), "--versions", 1, "--multiple-choice")
    paper, key = parsed(written["papers/A.html"]), parsed(written["private/A.html"])
    letters = re.findall(r"\((\w)\)", key.select_one(".letters").text)
    assert len(set(letters)) > 2
    for asked, answered, letter in zip(paper("section"), key("section"), letters, strict=True):
        options = dict(zip("abcd", asked.select(".options li"), strict=True))
        assert asked.p.text == answered.p.text
        right = f"Answer: ({letter}) {options.pop(letter).text}"
        assert answered.select_one(".working b").text == right
        assert [dt.text for dt in answered("dt")] == [f"({a}) {o.text}" for a, o in options.items()]
        for telling in answered.select(".working p, dd, code"):
            assert telling.text not in paper.text
    assert json.loads(written["private/key.json"])["secret"] not in f"{paper}{key}"
    assert not paper("script") and not paper.select("[src], [href]")


def test_a_rerun_gives_the_same_papers_and_another_folder_does_not(folder, tmp_path):
    first = exam(folder, "--lessons", "5,8-9", "--problems", 4, "--versions", 2)
    (folder / "papers/B.html").unlink()
    assert exam(folder) == first
    more = exam(folder, "--versions", 28)
    assert all(more[name] == first[name] for name in first if name.endswith(".html"))
    assert "papers/AB.html" in more
    other = exam(tmp_path / "resit", "--lessons", "5,8-9", "--problems", 4, "--versions", 2)
    assert other["papers/A.html"] != first["papers/A.html"]


@pytest.mark.parametrize("change", [("--versions", 1), ("--lessons", "2-3"), ("--problems", 2)])
def test_the_key_to_a_printed_paper_is_not_lost_by_accident(folder, change):
    first = exam(folder, "--lessons", "1", "--problems", 3, "--versions", 2)
    with pytest.raises(SystemExit, match="add --replace"):
        exam(folder, *change)
    assert files(folder) == first
    after = exam(folder, *change, "--replace")
    assert after.get("private/B.html") != first["private/B.html"]


def test_a_problem_can_be_skipped(folder):
    unwanted = names(exam(folder, "--versions", 1)["private/A.html"])[0]
    after = names(exam(folder, "--skip", unwanted, "--replace")["private/A.html"])
    assert unwanted not in after and len(after) == 10


def test_nothing_reaches_git_or_the_book(folder, tmp_path):
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    with_own(folder, OWN, "--versions", 1)
    assert not subprocess.check_output(["git", "status", "--porcelain"], cwd=tmp_path)
    (tmp_path / "_toc.yml").touch()
    with pytest.raises(SystemExit, match="is published"):
        exam(tmp_path / "lessons" / "exam")
    with pytest.raises(SystemExit, match="holds other files"):
        exam(tmp_path)


def test_the_guides_own_problem_is_set_with_its_formulas(folder):
    written = with_own(folder, OWN, "--problems", 0, "--title", "<b>Q&A</b>")
    paper, key = parsed(written["papers/A.html"]), parsed(written["private/A.html"])
    assert paper.h1.text == "<b>Q&A</b>"
    assert "∑" in paper.math.text and key.msqrt and "$" not in key.body.text
    n, sse = map(int, re.search(r"On (\d+) rows.*=(\d+)", paper.section.text).groups())
    assert key.select_one(".working b").text == f"Answer: {(sse / n) ** 0.5:g}"
    sheet = parsed(written["papers/formulas.html"])
    assert len(sheet("math")) > 50 and not re.search(r"[$\\]", sheet.body.text)


def returning(expression):
    function = f"def mine(rng):\n    return {expression}"
    return f"from polylearn.practice import Question\n{function}\nPROBLEMS = [mine]"


def test_an_instructors_text_stays_text(folder):
    source = returning(r'Question(r"$5 or $10? <i>a</i> $\text{<u>b}$", ("a", "b"), [])')
    section = parsed(with_own(folder, source, "--problems", 0)["papers/A.html"]).section
    assert section.p.text == "$5 or $10? <i>a</i> <u>b"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def mine(rng): ...", "must list its functions"),
        (returning("1 / 0"), r"mine.py, line 3: ZeroDivisionError"),
        (returning("'What?'"), "mine must return a Question"),
        (returning("Question('?', (4, 'Sum.'), [])"), "must be two strings"),
        (returning("Question('?', ('4', 'Sum.'), [('4', 'Product.')])"), "the same answer"),
        (returning("Question('?', ('4', 'Sum.'), [])"), "cannot be multiple choice"),
        (returning("Question('$x^$', ('4', 'Sum.'), [('5', 'No.')])"), r"not valid LaTeX: \$x\^\$"),
    ],
)
def test_a_fault_in_an_instructors_file_is_named_and_nothing_is_written(folder, source, message):
    with pytest.raises(SystemExit, match=message):
        with_own(folder, source, "--problems", 0, "--multiple-choice")
    assert list(files(folder)) == ["mine.py"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--lessons", "7-1"), "give lessons from 1 to 13"),
        (("--lessons", "1-14"), "give lessons from 1 to 13"),
        (("--lessons", "ridge"), "give lessons from 1 to 13"),
        (("--lessons", "3", "--problems", 9), "have 3 problems"),
        (("--problems", 0), "would be empty"),
        (("--versions", 0), "from 1 to 1000"),
        (("--versions", 10**9), "from 1 to 1000"),
        (("--skip", "ridge"), "No problem is called ridge"),
        (("--own", "absent.py"), "is no .py file"),
    ],
)
def test_a_bad_option_is_named(folder, options, message, capsys):
    with pytest.raises(SystemExit) as stopped:
        exam(folder, *options)
    assert message in f"{stopped.value}{capsys.readouterr().err}"
    assert not folder.exists()
