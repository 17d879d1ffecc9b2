"""The page's pyplot, beside the real one."""

import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib.colors
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polylearn.explore._engine.figures import figure_html
from polylearn.explore._engine.sketch import sketch_of
from polylearn.page.absent import NotInPage
from polylearn.page.drawing import looks, svg
from polylearn.page.drawing.ticks import Axis
from polylearn.page.running import _copied
from tests.course.lessons import LESSONS, cells
from tests.page.beside_matplotlib import assert_alike, drawn, ours, real, words_in

START = "import numpy as np\nimport matplotlib.pyplot as plt\nx = np.arange(1.0, 9)\ny = x**2 % 7\n"
DRAWINGS = [
    "plt.plot(y); plt.plot(x, y, 'ro--', x, -y, 'k:', label='both'); plt.legend(loc='best')",
    "plt.plot(x, np.c_[y, 2 * y], label=['one', 'two'], lw=3, alpha=0.5); plt.legend()",
    "plt.plot([1, 2, None, 4], [1, np.nan, 3, 4], marker='s', ls='none', mfc='none', c='0.3')",
    "plt.scatter(x, y, 10 * x, y, marker='^'); plt.xlabel('$5 <b> & é'); plt.title('A ' * 40)",
    "plt.scatter(x[:, None], y, color=['red', 'C2'] * 4, edgecolors='k'); plt.legend(['rows'])",
    "plt.hist([*y, np.nan], bins=4, label='h'); plt.hist(x, [0, 2, 9], density=True); plt.legend()",
    "plt.bar(['b', 'a'], [3, -1], color=['r', 'g'], label='n'); plt.scatter(['a', 'c'], [1, 2])",
    "sizes = {'u': 1, 'v': 2}; plt.bar(sizes.keys(), sizes.values())",
    "plt.bar(x, y, width=0.3, bottom=1, align='edge'); plt.yscale('log'); plt.xlim(9, 0)",
    "plt.plot(x, y); plt.axhline(-3, c='gray', label='low'); plt.axvline(x=20); plt.legend()",
    "plt.fill_between(x, y, y + 1, alpha=0.2, label='a'); plt.fill_between(x, y, where=y > 1)",
    "plt.scatter(10**x, y); plt.xscale('log'); plt.yscale('log'); plt.ylim(0.5, 5); plt.grid(True)",
    "plt.semilogy(x, x, 'o'); plt.show(); plt.semilogx(x, y); plt.show(); plt.loglog(x, x**2)",
    "plt.scatter(x, y); plt.ylim(bottom=0); plt.show(); plt.figure(figsize=(3, 2)); plt.plot(5, 5)",
    "plt.plot(np.arange('2020-01', '2020-09', dtype='M8[M]'), y); plt.xticks(rotation=45)",
    "f, (a, b) = plt.subplots(1, 2, sharey=True); a.plot(x, y); b.plot(x, 9 * y); plt.title('b')",
    "f, axes = plt.subplots(2, 2); axes[1, 0].set(xlabel='u', xlim=(0, 3)); f.tight_layout()",
]


def in_page(source):
    return drawn(START + source, {}, ours)


@pytest.mark.parametrize("source", DRAWINGS)
def test_a_drawing_is_as_matplotlib_makes_it(source):
    assert_alike(in_page(source), drawn(START + source, {}, real))


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_every_drawing_of_the_course_is_as_matplotlib_makes_it(lesson, monkeypatch):
    monkeypatch.chdir(lesson.parent)
    folded = "".join(cell.source.partition("<details")[2] for cell in cells(lesson, "markdown"))
    blocks = re.findall(r"```python\n(.*?)```", folded, re.S)
    sources = [cell.source for cell in cells(lesson, "code")]
    sources += blocks if "plt." in "".join(blocks) else []
    variables = {"__name__": "__main__"}
    for source in sources if "plt." in "".join(sources) else []:
        before = _copied(variables)
        if reals := drawn(source, variables, real):
            after = dict(variables)
            variables.update(before)  # in place, for the functions that hold on to it
            assert_alike(drawn(source, variables, ours), reals)
            variables.update(after)
            assert all(axes.get_xlabel() or axes.get_ylabel() for axes in reals), source


def test_colours_are_matplotlibs():
    for name in [*matplotlib.colors.get_named_colors_mapping(), "C3", "0.25", "#AbC", (0, 1, 0.5)]:
        if "xkcd" not in name:
            wanted = matplotlib.colors.to_rgb(name)
            assert matplotlib.colors.to_rgb(looks.css(name)) == pytest.approx(wanted, abs=0.005)


def test_markers_land_where_their_ticks_say():
    source = "plt.scatter([10, 1000], [0, 4]); plt.xscale('log'); plt.xlim(1, 1e4); plt.ylim(5, -1)"
    [axes] = in_page(source)
    picture = svg.written(axes)
    texts = {each.text: each for each in ElementTree.fromstring(picture).findall(".//{*}text")}
    [first, second] = np.array(re.findall(r'"M(\d+) (\d+)m', picture), dtype=float)
    assert [first[0], second[0]] == [float(texts[label].get("x")) for label in ("10", "1000")]
    rise = float(texts["4"].get("y")) - float(texts["0"].get("y"))
    assert second[1] - first[1] == pytest.approx(rise, abs=1) and rise > 0


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.floats(-1e15, 1e15), st.floats(1e-9, 1e3), st.sampled_from(["linear", "log"]))
def test_ticks_say_their_own_values_at_any_size(low, spread, scale):
    low = abs(low) + 1e-30 if scale == "log" else low
    axis = Axis()
    axis.set_scale(scale)
    axis.set_limits(low, low + spread * (abs(low) + 1e-30))
    ticks = axis.ticks()
    assert 2 <= len(ticks) <= 9
    for place, label in ticks.items():
        plain = re.sub("^10(?=[^0-9,.×])", "1×10", label).replace("×10", "e").replace(",", "")
        value = float(plain.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")))
        assert abs(value - place) <= 0.01 * np.diff(list(ticks)).min() + 1e-12 * abs(place)


def test_a_crowd_stays_light_and_keeps_its_outlier():
    crowd = "x, y = np.random.default_rng(0).normal(size=(2, 30_000)); y[7] = 9; plt.ylim(-9, 9)\n"
    for call, most in [
        ("scatter(x, y)", 400_000),
        ("plot(np.sort(x), y)", 40_000),
        ("plot(x, y)", 20_000),
    ]:
        [axes] = in_page(f"{crowd}plt.{call}")
        marks = svg.written(axes).split("<svg")[2].partition("</svg>")[0]
        assert len(marks) < most and re.search(r"\d 0[m ]", marks)


def test_words_stay_text_and_the_picture_is_described():
    source = "plt.bar(['<a>', 'b'], [1, 2]); plt.axhline(1.5); plt.ylabel('\"mass\" & \\x07')"
    [axes], [real_axes] = in_page(source), drawn(START + source, {}, real)
    described = 'A plot of "mass" & \x07 against x: 2 bars, from <a> to b across and from 0 to 2 up'
    assert str(sketch_of(axes)) == f"{described}; a horizontal line at 1.50."
    for html in axes.figure._repr_html_(), figure_html(real_axes.figure):
        assert '<img alt="A plot of &quot;mass&quot; &amp;' in html
        assert "<a>" not in html and "%07" not in html and "%26lt;a%26gt;" in html
    assert {"2020", "2022"} <= set(words_in(in_page("plt.plot([2016, 2024], [0, 1])")[0]))


@pytest.mark.parametrize(
    "source",
    [
        "plt.boxplot(y)",
        "plt.gca().twinx()",
        "plt.gcf().savefig('a.png')",
        "plt.plot(x, y, drawstyle='steps')",
        "plt.plot(x, y)[0].set_color('red')",
        "plt.scatter(x, y, marker='h')",
        "plt.hist(y, cumulative=True)",
        "plt.yscale('symlog')",
    ],
)
def test_anything_else_is_an_error_that_names_jupyterlab(source):
    with pytest.raises(NotInPage, match="JupyterLab"):
        in_page(source)


@pytest.mark.parametrize(
    "source",
    ["plt.plot(x, y[1:])", "plt.scatter(x, y[1:])", "plt.plot(y, c='rde')", "plt.plot(y, alpha=2)"],
)
def test_what_matplotlib_refuses_is_refused(source):
    for pyplot in real, ours:
        with pytest.raises(ValueError):
            drawn(START + source, {}, pyplot)


def test_with_no_matplotlib_cells_draw_as_written_and_a_report_has_pictures(tmp_path):
    script = """if True:
        import importlib, json, pkgutil, sys
        from polylearn.page.jobs import Jobs
        jobs = Jobs(lambda *heard: print(json.dumps(heard), file=sys.__stdout__))
        for source in sys.argv[1:]:
            jobs.do("run", json.dumps([{"source": source}]))
        from polylearn import explore, practice
        for package in explore, practice:
            for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
                if not module.name.endswith(".lab"):
                    importlib.import_module(module.name)
    """
    sources = [
        "from matplotlib import pyplot as plt\nplt.title = 'a slip'",
        f"{START}for best in 9, 2:\n    plt.plot(x**best)\nplt.title('T')\nprint('best', best)",
        f"{START}for best in 9, 2:\n    plt.scater(x, y)\nprint('went on')",
        "import polylearn as pl\nfile = pl.datasets.path('food_spending')\n"
        "pl.ModelReport(pl.Study(file, 'food'))",
    ]
    # The cells take over __main__, so the script needs variables of its own.
    command = [sys.executable, "-c", f"exec({script!r}, {{}})", *sources]
    run = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert not run.stderr
    heard = [each for each in map(json.loads, run.stdout.splitlines()) if each[0] != "started"]
    printed, (_, picture), (_, error), lacking, (_, report) = heard
    assert printed == ["print", "best 2\n"] and picture.count("a line, from") == 2
    assert "does not have plt.scater" in error and "pyplot.py" not in error
    assert lacking == ["lacking"] and report.count("<img alt=") >= 2
