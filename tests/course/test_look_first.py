"""The lab on looking: its checks judge pictures alike with either pyplot, and its claims hold."""

import inspect

import numpy as np
import pytest

import polylearn as pl
from polylearn.explore.looking import three_troubles
from polylearn.practice import looking
from polylearn.practice._engine.drawing import Drawing
from tests.course.lessons import ROOT, cells
from tests.page.beside_matplotlib import imported_as_pyplot, ours, real

DRAWINGS = {name: each for name, each in vars(looking).items() if isinstance(each, Drawing)}
LABELS = "plt.xlabel('a'); plt.ylabel('b')"
FIT = f"f = pl.LeastSquares(degree).fit(x, y).predict; plt.scatter(x, y); {LABELS}"
RESIDUALS = "e = y - predicted; plt.xlabel('predictions'); plt.ylabel('y - prediction')"
PANELS = "p = pl.LeastSquares(1).fit(x, y).predict(x); _, (a, b) = plt.subplots(1, 2)"
NAMES = "plt.xlabel(x_name); plt.ylabel(y_name)"
# An exercise, the body of an answer, and words that its verdict must hold.
ANSWERS = [
    ("scatter", f"plt.figure(); plt.plot(x, y, 'r.'); {NAMES}; plt.title('Cars')", "Correct"),
    ("scatter", "a = plt.subplots()[1]; a.scatter(x, y); a.set_xlabel(x_name)", "y axis a label"),
    ("scatter", f"plt.plot(x, y); {NAMES}", "Use `scatter`"),
    ("scatter", f"plt.scatter(x, y); plt.show(); {NAMES}", "more than one picture"),
    ("scatter", "plt.scatter(x, y); plt.xlabel(y_name); plt.ylabel(x_name)", "other's axis"),
    ("scatter", "plt.scatter(x, y); plt.xlabel('x_name'); plt.ylabel('y_name')", "no quotes"),
    ("scatter", "plt.scatter(x, y); plt.xlabel = x_name", "x axis a label, by calling"),
    ("scatter", f"plt.scatter(x, y); {NAMES}; plt.ylim(0, 30)", "hide some"),
    ("scatter", f"plt.scatter(x[:9], y[:9]); {NAMES}", "392 points"),
    ("scatter", "return x, y", "drew nothing"),
    ("scatter", "plt.scatter(x, y[1:])", "same size"),
    ("histogram", f"plt.hist(y - predicted, bins, ec='k'); plt.axvline(0); {LABELS}", "Correct"),
    ("histogram", "plt.hist(predicted, bins)", "wrong values"),
    ("curve", f"{FIT}; g = np.sort(x); plt.plot(g, f(g))", "Correct"),
    (
        "curve",
        f"{FIT}; g = np.linspace(x.max() + 1, x.min() - 1, 99); plt.plot(g, f(g))",
        "Correct",
    ),
    ("curve", f"{FIT}; g = np.linspace(2000, 3000); plt.plot(g, f(g))", "stops short"),
    ("curve", f"{FIT}; g = np.linspace(x.min(), x.max(), 2); plt.plot(g, f(g))", "corners"),
    ("curve", f"{FIT}; plt.plot(np.sort(x), np.sort(f(x)))", "not the fitted curve"),
    ("curve", f"{FIT}; plt.plot(x[::-1], f(x[::-1]))", "doubles back"),
    ("residuals", f"{RESIDUALS}; plt.scatter(predicted, e); plt.plot(y, 0 * y)", "Correct"),
    ("residuals", f"{RESIDUALS}; plt.scatter(predicted, e)", "horizontal line at 0"),
    ("residuals", f"{RESIDUALS}; plt.scatter(e, predicted)", "swapped"),
    ("residuals", f"{RESIDUALS}; plt.scatter(predicted, e**2)", "heights are wrong"),
    ("growth", "plt.scatter(hours, count); plt.xscale('log')", "x axis should have a linear"),
    (
        "both",
        f"{PANELS}; a.plot(x, y, 'o', x, p); b.scatter(p, y - p); b.axhline()\n"
        "    for each in a, b: each.set(xlabel='u', ylabel='v')",
        "Correct",
    ),
    ("both", f"{PANELS}; plt.scatter(x, y); plt.plot(x, p)", "panel 1. Nothing"),
    ("both", f"{PANELS}; a.scatter(x, y); plt.plot(x, p)", "on the last panel"),
    ("both", f"{PANELS}; a.xlabel('x')", "a call of its own"),
    ("growth", "plt.set(yscale='log')", "a call of its own"),
    ("growth", f"plt.plot(hours, count, 'o-'); plt.yscale('log'); {LABELS}", "Correct"),
    ("scatter", f"plt.plot(x, y, 'o-'); {NAMES}", "Use `scatter`"),
    ("scatter", "plt.scatter(x, y, xlabel=x_name)", "a call of its own"),
    ("both", f"{PANELS}; a.plot(x, y, 'o', x, p); b.scatter(p, y - p)", "line at 0"),
    ("both", "plt.scatter(x, y)", "needs 2 panels"),
]


@pytest.fixture(params=[ours, pytest.param(real, marks=pytest.mark.slow)], ids=["page", "real"])
def plt(request, monkeypatch):
    monkeypatch.setattr(looking, "plt", request.param)
    with imported_as_pyplot(request.param):
        yield request.param
    assert not request.param.get_fignums()


def defined(source, name, plt):
    names = {"np": np, "pl": pl, "plt": plt}
    exec(source, names)
    return names[name]


@pytest.mark.parametrize("name", DRAWINGS)
def test_the_solution_passes_the_stub_waits_and_each_mistake_is_named(name, plt):
    exercise = DRAWINGS[name]
    lab = cells(ROOT / "lessons" / "lab-1-look-first.ipynb", "code")
    [stub] = [cell.source for cell in lab if f"practice.{name}.check" in cell.source]
    function = exercise.solution.__name__
    waiting = exercise.check(defined(stub.rpartition("\n")[0], function, plt))
    assert waiting.state == "waiting"
    verdict = exercise.check(defined(waiting.solution, function, plt))
    assert verdict and '<img alt="A plot of' in verdict._repr_html_()
    for explanation, wrong in exercise.mistakes.items():
        assert exercise.check(wrong).message == explanation


@pytest.mark.parametrize(("name", "body", "words"), ANSWERS)
def test_an_answer_is_judged_by_what_it_draws(name, body, words, plt):
    arguments = ", ".join(inspect.signature(DRAWINGS[name].solution).parameters)
    attempt = defined(f"def attempt({arguments}):\n    {body}", "attempt", plt)
    assert words in repr(DRAWINGS[name].check(attempt))


def test_no_trouble_takes_r2_below_what_the_lab_says():
    explorer = three_troubles()
    scores = [float(explorer.frame_at(each).numbers["R²"]) for each in explorer.positions()]
    for x, y in map(looking.mystery, "ABCD"):
        scores.append(pl.r2(y, pl.LeastSquares(1).fit(x, y).predict(x)))
    assert min(scores) > 0.99


def test_the_ten_dearest_cars_are_cadillac_convertibles():
    used = pl.datasets.columns("used_cars")
    dear = used["price"] > 52000
    assert [*zip(used["make"][dear], used["body"][dear], strict=True)] == [
        ("Cadillac", "convertible")
    ] * 10
