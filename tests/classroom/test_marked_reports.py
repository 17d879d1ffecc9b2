"""The two marked reports give real figures, and their marks add up."""

import re

import numpy as np

import polylearn as pl
from tests.course.shipped import ROOT

TEXT = (ROOT / "lessons" / "marked-reports.md").read_text(encoding="utf-8")
WEAK, MIDDLING = (" ".join(part.replace(">", " ").split()) for part in TEXT.split("\n## ")[1:])


BIRDS = pl.datasets.columns("penguins")
WEIGHED = ~np.isnan(BIRDS["body_mass"])
LENGTHS = ["flipper_length", "bill_length", "bill_depth"]


def penguins(inputs, rows=slice(None)):
    X = {name: BIRDS[name][WEIGHED][rows] for name in inputs}
    return X, BIRDS["body_mass"][WEIGHED][rows]


def test_the_weak_reports_figures():
    X, y = penguins(LENGTHS)
    X = np.column_stack(list(X.values()))
    line, bendy = (pl.LeastSquares(degree).fit(X, y) for degree in (1, 6))
    first, last = (pl.rmse(y, model.predict(X)) for model in (line, bendy))
    assert f"from {first:.0f} g for degree 1 to **{last:.0f} g**" in WEAK
    assert f"R² is {1 - last**2 / y.var():.2f}" in WEAK
    assert f"coefficient is {line.coef_[0]:.0f}," in WEAK
    first, last = (pl.cross_validate(model, X, y).mse ** 0.5 for model in (line, bendy))
    assert last > 10_000 and f"degree 1 of about {round(first, -1):.0f} g" in WEAK


def test_the_middling_reports_figures():
    sealed = pl.fold_labels(WEIGHED.sum(), 5) == 0
    rows, (X_test, y_test) = (penguins([*LENGTHS, "species"], each) for each in (~sealed, sealed))
    linear, ridge = pl.Prepared(pl.LeastSquares()), pl.Prepared(pl.Ridge(degree=2, lam=10))
    first, second = (pl.cross_validate(model, *rows).mse ** 0.5 for model in (linear, ridge))
    assert f"were {first:.0f} g and {second:.0f} g" in MIDDLING
    assert f"**{pl.rmse(y_test, linear.fit(*rows).predict(X_test)):.0f} g**" in MIDDLING
    assert all(f"{linear.coefficients()[name]:.1f} for" in MIDDLING for name in LENGTHS)


def test_each_line_of_the_rubric_is_marked_and_the_totals_add_up():
    lesson = (ROOT / "lessons" / "14-your-project.ipynb").read_text(encoding="utf-8")
    for report in WEAK, MIDDLING:
        marks = dict(re.findall(r"\| (\w+) \| ([012]) \|", report))
        assert len(marks) == 7 and all(
            re.search(rf"\b{line}\W* \((lessons? )?\d", lesson) for line in marks
        )
        assert f"| **Total** | **{sum(map(int, marks.values()))}** |" in report
