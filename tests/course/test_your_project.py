"""Lesson 14: its neighbours against scikit-learn's, and its choice on other folds."""

import re

import numpy as np
import pytest
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import polylearn as pl
from polylearn.datasets import WORKED
from polylearn.explore import project
from tests.course.inside import readout, variables
from tests.course.lessons import ROOT, cells, run_cell

SEEDS = range(1, 21)


@pytest.mark.parametrize("k", [1, 5, 40])
def test_the_neighbours_are_scikit_learns(k):
    rows, neighbours = WORKED.sample(80), variables("14").Neighbours
    theirs = make_pipeline(StandardScaler(), KNeighborsRegressor(k))
    X = np.random.default_rng(k).normal(size=(80, 3)) * [1, 100, 0]
    expected = theirs.fit(X[:60], rows.y[:60]).predict(X[60:])
    assert neighbours(k).fit(X[:60], rows.y[:60]).predict(X[60:]) == pytest.approx(expected)

    folds = KFold(10, shuffle=True, random_state=0)
    expected = pl.rmse(rows.y, cross_val_predict(theirs, rows.X[:, None], rows.y, cv=folds))
    found = readout(project.vary_k(neighbours, rows.X, rows.y, [1, 5, 40]), k)
    assert found["cross-validated RMSE"] == pytest.approx(expected, abs=0.005)
    assert (found["training RMSE"] == 0) == (k == 1)


def test_measuring_a_penguin_pays_on_any_folds():
    lesson = variables("14")
    for seed in SEEDS:
        baseline, linear, quadratic = (
            pl.cross_validate(pl.Prepared(model), X, lesson.y, seed=seed).mse ** 0.5
            for model, X in list(lesson.candidates.values())[:3]
        )
        assert linear < 0.75 * baseline and linear == pytest.approx(quadratic, rel=0.03)


def test_the_error_of_the_neighbours_is_a_u_on_other_samples():
    neighbours = variables("14").Neighbours
    for seed in SEEDS:
        rows = WORKED.sample(80, seed)
        few, some, many = (
            pl.cross_validate(neighbours(k), rows.X[:, None], rows.y).mse for k in (1, 10, 70)
        )
        assert some < min(few, many)


def test_cruise_control_goes_with_expensive_makes():
    cars = pl.datasets.columns("used_cars")
    makes = [cars["make"] == make for make in np.unique(cars["make"])[1:]]
    X = np.column_stack([cars["cruise_control"] == "yes", *makes])
    alone, given = (pl.LeastSquares().fit(X[:, :k], cars["price"]).coef_[0] for k in (1, 6))
    assert given < alone / 2


def test_the_error_curves_are_drawn_only_as_far_as_the_slider():
    rows = WORKED.sample(80)
    explorer = project.vary_k(variables("14").Neighbours, rows.X, rows.y, [1, 5, 40])
    for k in (1, 5, 40):
        assert max(np.max(mark.coordinates[0]) for mark in explorer.frame(k).marks[1]) == k


def template_cell(name):
    lesson = ROOT / "lessons" / "14-your-project.ipynb"
    [cell] = [c for kind in ("code", "markdown") for c in cells(lesson, kind) if c.id == name]
    return cell.source


def test_the_first_step_reads_a_file_with_something_missing_in_every_column(tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text(
        "town,sold,size\nAyr,2020-01-31,1\n,2020-02-28,2\nEly,,2\nAyr,2020-03-31,\n", "utf-8"
    )
    source = template_cell("a84ffc18").replace('pl.datasets.path("used_cars")', repr(str(path)))
    printed, _ = run_cell(source, {"np": np, "pl": pl})
    counts = [re.findall(r"(\d) missing, (\d) values", line) for line in printed.splitlines()]
    assert counts == [[("1", "2")], [("1", "3")], [("1", "2")]]


@pytest.mark.parametrize(
    ("new", "name", "source", "target"),
    [
        ("A row", "used_cars", "make", "price"),
        ("A group", "gapminder", "gdp_per_person", "life_expectancy"),
        ("A later date", "weather", "wind", "highest"),
    ],
)
def test_the_templates_ways_to_seal_and_fold_run_as_written(new, name, source, target):
    [line] = [line for line in template_cell("project-seal").splitlines() if f"**{new}" in line]
    seal, folds = re.findall("`(.*?)`", line.partition("Seal")[2])[:2]
    table = pl.read_columns(pl.datasets.path(name))
    g, t = table.get("country"), table.get("date")
    names = {"np": np, "pl": pl, "n": len(table[target]), "g": g, "t": t}
    sealed = eval(seal, names)
    assert sealed.mean() == pytest.approx(0.2, abs=0.01)
    assert g is None or not set(g[sealed]) & set(g[~sealed])
    assert t is None or t[sealed].min() > t[~sealed].max()

    X, y = {source: table[source][~sealed]}, table[target][~sealed]
    folds = eval(folds, names | {"sealed": sealed, "y": y})
    assert pl.cross_validate(pl.Prepared(pl.LeastSquares()), X, y, folds).mse < 1.1 * y.var()


@pytest.mark.slow
def test_the_way_for_few_groups_is_honest_on_the_versions_of_a_car():
    X = pl.datasets.columns("used_cars")
    y, g = X.pop("price"), np.column_stack([X["make"], X["body"], X["cylinders"]])
    assert len(set(zip(X["body"], X["doors"], strict=True))) == len(set(X["body"]))
    models = {log: pl.Prepared(pl.Ridge(lam=1), log_target=log) for log in (False, True)}
    names = {"np": np, "pl": pl, "n": len(y), "X": X, "y": y, "g": g, "models": models}
    [line] = [line for line in template_cell("project-seal").splitlines() if "few groups" in line]
    names["folds"] = eval(re.findall("`(.*?)`", line)[1], names)
    step = template_cell("project-test")
    [function] = re.findall("```python(.*?)```", step, re.DOTALL)
    [call] = re.findall("Call `(.*?)`", step)
    run_cell(function + call, names)
    assert names["caught"].mean() == pytest.approx(0.9, abs=0.05)

    # Take these 25 versions for the population, and draw other tables from them.
    version = np.unique(g, axis=0, return_inverse=True)[1].ravel()
    assert version.max() + 1 == 25
    squares = (y - names["predicted"]) ** 2
    sums, counts = np.bincount(version, squares), np.bincount(version)

    def coverage(groups, level):
        caught = []
        for drawn in np.random.default_rng(0).integers(25, size=(300, groups)):
            doubt = pl.bootstrap(
                lambda s, n: s.sum() / n.sum(), sums[drawn], counts[drawn], resamples=500
            )
            low, high = doubt.interval(level)
            caught.append(low <= squares.mean() <= high)
        return np.mean(caught)

    [level] = set(re.findall(r"interval\((.*?)\)", step))
    assert coverage(5, 0.9) < 0.8
    assert 0.88 < coverage(25, float(level)) < 0.98
