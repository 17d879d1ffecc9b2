"""Lab 3: its printouts against statsmodels, and its explorers against theory."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from polylearn.explore import inference
from tests.course.inside import readout, variables
from tests.course.lessons import ROOT, cells, explorers

LAB = ROOT / "lessons" / "lab-3-regression-table.ipynb"


def quoted(name):
    """The numbers in the printout that a cell quotes, as they are written."""
    [cell] = [cell for cell in cells(LAB, "markdown") if cell.id == name]
    return re.findall(r"(?<![\w<.-])-?\d[\d.e-]*", cell.source.split("```")[1])


def test_our_table_is_the_one_that_r_prints():
    table = variables("lab-3").table
    lines = np.column_stack([table.coef, table.standard_error, table.t]).ravel()
    s, freedom = table.residual_standard_error, table.degrees_of_freedom
    ours = [*lines, s, freedom, table.r2, table.adjusted_r2, table.f, 1, freedom]
    for value, text in zip(ours, quoted("r-printout")[:-1], strict=True):
        assert round(value, len(text.partition(".")[2])) == float(text)


def test_the_statsmodels_printout_is_quoted_truly():
    printed = str(
        smf.ols("mpg ~ horsepower", pd.DataFrame(variables("lab-3").cars)).fit().summary()
    )
    assert set(quoted("statsmodels-printout")) <= set(re.findall(r"-?\d[\d.e-]*", printed))


def test_the_bootstrap_is_the_one_to_believe():
    lab = variables("lab-3")
    robust = smf.ols("mpg ~ horsepower", pd.DataFrame(lab.cars)).fit(cov_type="HC3").bse.iloc[1]
    assert round(robust, 4) == 0.0075 and robust > 1.1 * lab.table.standard_error[1]


def test_the_year_needs_clustered_errors():
    cars = pd.DataFrame(variables("lab-3").cars)
    model = smf.ols("mpg ~ weight + year", cars)
    robust = model.fit(cov_type="HC3")
    clustered = model.fit(cov_type="cluster", cov_kwds={"groups": cars["year"]}, use_t=True)
    narrow, wide = (fit.conf_int().loc["year"].to_numpy() for fit in (robust, clustered))
    assert list(wide.round(2)) == [0.51, 1] and np.ptp(narrow) < np.ptp(wide) / 2
    assert "P>|z|" in str(robust.summary())


def test_luck_follows_the_t_distribution():
    explorer = explorers(LAB)[0]
    for rows in (4, 10, 100):
        for t in (0.25, 2, 4, 5):
            freedom, share = readout(explorer, t, rows).values()
            assert share == pytest.approx(2 * stats.t.sf(t, freedom), abs=0.01)
    assert readout(explorer, 4, 4)["share as far from 0"] > 0.05


def test_each_kind_of_error_repairs_what_the_lab_says():
    explorer = explorers(LAB)[1]
    worlds, ways = (control.values for control in explorer.controls.values())
    independent, fan, groups, series = (
        [next(iter(readout(explorer, world=world, way=way).values())) for way in ways]
        for world in worlds
    )
    assert independent == pytest.approx([95] * 3, abs=3)
    assert fan[0] < 85 and fan[1] >= 92
    for plain, robust, clustered in (groups, series):
        assert max(plain, robust) < 85 and clustered >= 91


def test_the_best_of_many_is_significant_as_often_as_any_of_them():
    explorer = explorers(LAB)[2]
    for count in inference.CANDIDATES:
        [same], [fresh] = (readout(explorer, count, way).values() for way in ("the same", "fresh"))
        assert same == pytest.approx(100 * (1 - 0.95**count), abs=4)
        assert fresh == pytest.approx(5, abs=2)
