"""The report, the explorers, the command and the form."""

import csv
import io
import re
import shutil
import subprocess
import sys
from base64 import b64decode
from datetime import UTC, datetime
from html import escape
from importlib.metadata import version
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

from polylearn import LeastSquares
from polylearn.course.cli import main
from polylearn.explore.capstone import ModelReport, Upload, model_choice, residual_checks, upload
from polylearn.explore.capstone.explorers import target_axis
from polylearn.explore.capstone.form import describe, predictions_csv
from polylearn.study import Study
from polylearn.study.report import Report
from polylearn.study.study import method_of
from polylearn.web import BOOK_VARIABLE
from tests.course.test_sweep import sweep
from tests.study.tables import LISTINGS, MARKUP, MONTHLY, as_file, houses, noisy, normal, said

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Study(LISTINGS, target="price"),
        lambda: Study(MONTHLY, target="level"),
        lambda: Study(normal(5), normal(5, seed=1)),
        lambda: Study(houses(), target="price", groups=np.arange(200) // 2, degree=2),
        lambda: Study(houses(), target="price", features="town"),
    ],
)
def test_every_picture_is_drawn_and_the_explorer_shows_the_reports_model(make):
    study = make()
    choice = model_choice(study)
    sweep(choice)
    sweep(residual_checks(study))
    place = study.choice.shapes.index(study.model.recipe.shape)
    lam = choice.frame_at((place, *choice.start[1:])).numbers.get("λ")
    assert f"is {study.model.recipe}, chosen" in said(study)
    assert lam is None or f"λ = {lam}, chosen" in said(study)
    page = ModelReport(study).page()
    assert set(re.findall(r'(?:src|href)="(\w+)', page)) == {"data"}


def test_a_long_name_is_left_off_an_axis_rather_than_cut():
    name = "compressive_strength_of_the_cube"
    for target, shown in [(name, "residual"), ("price", "residual of price")]:
        study = Study(houses().rename(columns={"price": target}), target=target)
        assert target_axis(method_of(study), "residual of ") == shown


@pytest.mark.parametrize("groups", [None, np.arange(200) // 5])
def test_the_regression_table_is_that_of_statsmodels(groups):
    table = houses()
    report = Report(Study(table, target="price", groups=groups, degree=1))
    words, (_, *rows) = report.sections["A regression table for plain straight lines"]
    how = {} if groups is None else {"cov_type": "cluster", "cov_kwds": {"groups": groups}}
    fit = ols("price ~ area + town + garden", table).fit(**how)
    [area] = [row for row in rows if row[0] == "area"]
    assert list(map(float, area[1:3])) == pytest.approx([fit.params.area, fit.bse.area], rel=5e-3)
    assert ("clustered" in words) == (groups is not None)
    assert "not the coefficients of the model that was tested" in words


def test_a_small_tables_report_has_its_coverage_the_version_and_the_seed():
    text = said(Study(houses(30), target="price", seed=7, degree=1))
    assert 23 <= int(re.findall(r"held (\d+) of these 30", text)[0]) <= 30
    assert f"polylearn {version('polylearn')}, with seed 7" in text


@pytest.mark.parametrize("rows", [8, 400])
def test_noise_is_not_sold_as_a_model_and_a_tiny_table_says_how_little_it_shows(rows):
    text = said(Study(normal(rows), normal(rows, seed=1)))
    assert re.search("Do not rely on it|could be luck|No model that uses", text)
    for caveat in ["This method", "a real effect can be missed", "could hide one"]:
        assert (caveat in text) == (rows == 8)


@pytest.mark.parametrize("rows", [12, 2000])
def test_a_slip_of_the_finger_is_named(rows):
    x = np.linspace(0, 10, rows)
    y = noisy(2 * x)
    assert "slip" not in said(Study(x, y))
    y[5] = 4321
    text = said(Study(as_file(pd.DataFrame({"x": x, "y": y})), target="y"))
    assert "“y” is 4321 in 1 row" in text and "Line 7, whose target is 4321," in text


def test_inputs_that_move_together_are_pointed_out():
    a, b = normal(2, 400)
    table = {"a": a, "twin": a + b / 2, "apart": normal(400, seed=3)}
    text = said(Study(table, noisy(3 * sum(table.values())), degree=1))
    assert re.search("Each of (“a”, “twin”|“twin”, “a”) moves closely", text)


def test_users_text_stays_text_in_the_report_and_the_explorers():
    table = houses().rename(columns={"area": MARKUP, "price": f"{MARKUP}!"})
    study = Study(table.replace("Centre", "<b>costly"), target=f"{MARKUP}!", name=MARKUP)
    checks, page = residual_checks(study), ModelReport(study).page()
    readouts = "".join(map(checks.moving_html, checks.positions()))
    for html in (page, checks.still_html(), model_choice(study).still_html()):
        # Had matplotlib taken $x$ for maths, the name would be in pieces.
        assert re.search(f"<text[^>]*>[^<]*{re.escape(escape(MARKUP))}", unquote(html))
    assert escape(MARKUP) in readouts
    assert "<b>cost" not in unquote(page + readouts)


def test_users_text_stays_text_in_the_predictions():
    new = "=name;low;area;town;garden\n=1+1;-2,5;100,5;@Centre;TRUE\n007;3;99;Köln;FALSE\n"
    content = predictions_csv(Study(houses(), target="price"), new.encode())
    head, first, second = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    assert head[:2] == ["'=name", "low (given)"] and head[5:] == [
        "predicted",
        "low",
        "high",
        "note",
    ]
    assert first[:5] == ["'=1+1", "-2,5", "100,5", "'@Centre", "TRUE"]
    assert second[:4] == ["007", "3", "99", "Köln"] and "Köln" in second[-1]


def test_a_study_its_report_and_its_predictions_need_only_numpy():
    code = f"""
import sys
sys.modules.update(dict.fromkeys(["matplotlib", "pandas", "ipywidgets", "IPython", "sklearn"]))
from polylearn.study import Study, report
study = Study({str(LISTINGS)!r}, target="price")
assert "price in listings.csv" in repr(report.Report(study))
assert len(study.forecast({str(LISTINGS)!r})[0]) == 120
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_command_writes_a_report_and_predictions_beside_their_inputs(tmp_path, capsys):
    shutil.copy(LISTINGS, "for sale.v2.csv")
    (tmp_path / "new.tsv").write_text(
        "town\tarea\tgarden\tgarage area\nCentre\t100\tTrue\t\n", "utf-8"
    )
    main(["study", "for sale.v2.csv", "--target", "price", "--predict", "new.tsv"])
    assert "typical miss" in capsys.readouterr().out
    assert "price in for sale.v2.csv" in (tmp_path / "for sale.v2-report.html").read_text("utf-8")
    [row] = pd.read_csv("new-predictions.csv").itertuples()
    assert (
        row.low
        < row.predicted
        == Study(LISTINGS, target="price").predict("new.tsv").round(3)[0]
        < row.high
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--target", "town"], "not a column of numbers.*Choose another"),
        (["--target", "price", "--predict", "absent.csv"], "absent.csv"),
        (["--target", "price", "--predict", str(MONTHLY)], "no column named “area”"),
    ],
)
def test_the_command_names_what_is_wrong(options, cause):
    with pytest.raises(SystemExit, match=cause):
        main(["study", str(LISTINGS), "--out", ".", *options])


def uploaded(content, form=None, button="file", name="mine.csv"):
    form = form or Upload()
    file = {"name": name, "type": "", "size": len(content), "content": memoryview(content)}
    getattr(form, button).value = [file | {"last_modified": datetime.now(UTC)}]
    return form


def test_the_form_saves_and_offers_the_same_report_and_predictions(tmp_path):
    (tmp_path / "mine-report.html").write_text("my notes", "utf-8")
    form = uploaded(as_file(houses()[["area", "garden", "price", "town"]]))
    assert form.target.value == "price" and "town" not in form.target.options
    form.choose.click()
    form.test.click()
    uploaded(as_file(houses(3)), form, "new_rows", "../new.csv")
    report, predictions = map(
        b64decode, re.findall('base64,(.*?)"', form.saved.value + form.predicted.value)
    )
    assert (
        report
        == (tmp_path / "mine-report-2.html").read_bytes()
        == ModelReport(form.study).page().encode()
    )
    assert predictions == (tmp_path / "new-predictions.csv").read_bytes()
    assert (tmp_path / "mine-report.html").read_text("utf-8") == "my notes"


def test_what_a_missing_value_does_is_among_an_inputs_effects():
    x = normal(300)
    is_missing = np.arange(300) % 3 == 0
    table = {"x": np.where(is_missing, np.nan, x), "y": np.where(is_missing, 80, 50 + 3 * x)}
    [mean] = re.findall(r"(\S+) where it is missing", said(Study(table, target="y")))
    assert float(mean) == pytest.approx(80, abs=0.5)


def test_the_form_suggests_the_price_and_not_its_log():
    assert describe(LISTINGS.read_bytes())["target"] == "price"


def test_the_form_offers_each_sheet_of_a_workbook():
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        pd.DataFrame({"About": ["Our sales"]}).to_excel(writer, sheet_name="Cover", index=False)
        houses().to_excel(writer, sheet_name="Houses", index=False)
        pd.read_csv(MONTHLY).to_excel(writer, sheet_name="Levels", index=False)
    form = uploaded(book.getvalue())
    assert (form.sheet.options, form.sheet.value) == (("Cover", "Houses", "Levels"), "Houses")
    form.sheet.value = "Levels"
    form.choose.click()
    assert "the latest" in repr(form.study) and form.study.table.target_name == "level"


def test_each_message_names_a_field_that_settles_it():
    lines = [f"{i % 7 + 1},{i}00;{'lost' if i == 4 else 3 * i}" for i in range(1, 10)]
    form = uploaded("\n".join(["x;y", *lines]).encode())
    for field, label, value in [
        ("missing", "Missing codes", "lost"),
        ("decimal", "Decimal mark", ","),
    ]:
        form.choose.click()
        assert label in form.note.value and "=" not in form.note.value.partition(">")[2]
        getattr(form, field).value = value
    form.choose.click()
    assert form.study.table.X.max() == 7.6


def test_new_columns_clear_the_results_and_a_second_test_is_pointed_out():
    form = uploaded(LISTINGS.read_bytes())
    for inputs, warned in [(["area"], False), (["town"], True)]:
        form.inputs.value = inputs
        assert form.study is None and form.test.disabled and not form.saved.value
        form.choose.click()
        form.test.click()
        assert (upload.RETESTED in form.note.value) == warned


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"x,y\n1,2\n2,3\n3,5\n", "has 3 rows"),
        (b"a,b\nx,y\nz,w\n", "No column holds"),
    ],
)
def test_a_bad_file_gets_calm_text_and_leaves_nothing_of_the_last(content, cause):
    form = uploaded(LISTINGS.read_bytes())
    form.choose.click()
    if not uploaded(content, form).choose.disabled:
        form.choose.click()
    assert cause in form.note.value
    assert form.results.children == () and form.test.disabled


def test_the_book_gets_a_note_in_place_of_the_widget(monkeypatch):
    shown = []
    monkeypatch.setenv(BOOK_VARIABLE, "1")
    monkeypatch.setattr(upload, "display", lambda bundle, raw: shown.append(bundle))
    Upload()._ipython_display_()
    assert set(shown[0]) == {"text/html", "text/plain"}
    assert upload.BOOK_NOTE in shown[0]["text/html"]


def test_a_report_explains_only_what_it_shows():
    x = np.arange(1.0, 31)
    table = {"x": x, "y": 3 * x + np.random.default_rng(0).normal(size=30)}
    text = said(Study(table, target="y", model=LeastSquares()))
    assert "fitted without it (cross-validation)" in text
    assert "inside the ranges seen" in text
    assert "Logs are natural" not in text
