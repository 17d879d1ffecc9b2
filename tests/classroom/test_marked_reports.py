"""The two marked reports give real figures, and their marks add up."""

import re

import numpy as np

import polylearn as pl
from tests.course.shipped import ROOT

TEXT = (ROOT / "lessons" / "marked-reports.md").read_text(encoding="utf-8")
WEAK, MIDDLING = (" ".join(part.replace(">", " ").split()) for part in TEXT.split("\n## ")[1:])


def penguins():
    birds = pl.datasets.columns("penguins")
    columns = [birds[name] for name in ("flipper_length", "bill_length", "bill_depth")]
    columns += [birds["species"] == name for name in ("Chinstrap", "Gentoo")]
    weighed = ~np.isnan(birds["body_mass"])
    return np.column_stack(columns)[weighed], birds["body_mass"][weighed]


def test_the_weak_reports_figures():
    X, y = penguins()
    X = X[:, :3]
    line, bendy = (pl.LeastSquares(degree).fit(X, y) for degree in (1, 6))
    first, last = (pl.rmse(y, model.predict(X)) for model in (line, bendy))
    assert f"from {first:.0f} g for degree 1 to **{last:.0f} g**" in WEAK
    assert f"R² is {1 - last**2 / y.var():.2f}" in WEAK
    assert f"coefficient is {line.coef_[0]:.0f}," in WEAK
    first, last = (pl.cross_validate(model, X, y).mse ** 0.5 for model in (line, bendy))
    assert last > 10_000 and f"degree 1 of about {round(first, -1):.0f} g" in WEAK


def test_the_middling_reports_figures():
    holdout = pl.split(*penguins(), validation=0, test=0.2)
    rows, models = holdout.development, [pl.LeastSquares(), pl.Ridge(degree=2, lam=10)]
    linear, ridge = (pl.cross_validate(each, rows.X, rows.y).mse ** 0.5 for each in models)
    assert f"were {linear:.0f} g and {ridge:.0f} g" in MIDDLING
    model, test = pl.LeastSquares().fit(rows.X, rows.y), holdout.unseal()
    assert f"**{pl.rmse(test.y, model.predict(test.X)):.0f} g**" in MIDDLING
    assert all(f"{b:.1f} for" in MIDDLING for b in model.coef_[:3])


def test_each_line_of_the_rubric_is_marked_and_the_totals_add_up():
    lesson = (ROOT / "lessons" / "14-your-project.ipynb").read_text(encoding="utf-8")
    for report in WEAK, MIDDLING:
        marks = dict(re.findall(r"\| (\w+) \| ([012]) \|", report))
        assert len(marks) == 7 and all(f"| {line} |" in lesson for line in marks)
        assert f"| **Total** | **{sum(map(int, marks.values()))}** |" in report
