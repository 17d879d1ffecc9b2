"""The form for a reader's own file, beside the same study made outside the browser."""

import csv
from html import unescape

import nbformat
import numpy as np
import openpyxl
import pytest

from polylearn.study import Study
from polylearn.study.report import Report
from tests.page.tabs import PHONE, eventually
from tests.page.test_reading import NOTEBOOK, PRINTS, assert_accessible

pytestmark = pytest.mark.slow

PICK, PREDICT = "[aria-label='Pick a file']", "[aria-label='Predict a file']"
CHOOSE, TEST = ".pl-form .pl-run:nth-child(1)", ".pl-form .pl-run:nth-child(2)"
NEW_SHEET = ".pl-form > div > .pl-field select"
MARKUP = "<img src=x>"


@pytest.fixture
def houses(tmp_path):
    """A workbook with a cover sheet, a category, and a column whose name looks like markup."""
    rng = np.random.default_rng(0)
    workbook = openpyxl.Workbook()
    workbook.active.append(["Sales of houses"])
    sheet = workbook.create_sheet("Sales")
    sheet.append(["area", MARKUP, "price"])
    for area, place in zip(rng.uniform(40, 200, 120), ["Côte", "Centre"] * 60, strict=True):
        sheet.append([area, place, 1.5 * area + 60 * (place == "Centre") + rng.normal(0, 9)])
    workbook.save(tmp_path / "houses.xlsx")
    return tmp_path / "houses.xlsx"


def test_a_workbook_gives_the_report_and_predictions_of_jupyter(tabs, lesson, houses, tmp_path):
    study = Study(houses, target="price", sheet="Sales")
    headline = Report(study).sections["The result"][0]
    new, wrong = tmp_path / "new.csv", tmp_path / "words.csv"
    new.write_text(f"area;{MARKUP}\n80,5;Côte\n150,5;Centre\n", encoding="utf-8")
    wrong.write_text("a,b\nyes,no\nno,yes\n", encoding="utf-8")
    with tabs(PHONE) as tab:
        tab.open(lesson)
        tab.upload(PICK, wrong)
        tab.wait_for(".pl-form > .pl-note", "number")
        assert tab.of(CHOOSE, "e.hidden")
        tab.upload(PICK, houses)
        tab.wait_for(".pl-form", "Read houses.xlsx")
        tab.click(CHOOSE)
        assert "Model report" not in tab.wait_for(".pl-form", "Test only once")
        tab.click(TEST)
        assert headline in tab.wait_for(".pl-form .pl-report")
        assert MARKUP in tab.text(".pl-form .pl-report") and not tab.of("[src='x']", "!!e")
        assert_accessible(tab)
        saved = tab.download("[download='houses-report.html']").read_text(encoding="utf-8")
        assert saved.startswith("<!doctype html>") and "houses.xlsx" in saved

        # The file, the choices and the report outlive a reload and a Stop.
        tab.open(lesson)
        assert headline in tab.text(".pl-form .pl-report")
        tab.write(PRINTS, "while True: pass")
        tab.click(f"{PRINTS} .pl-run")
        tab.click(f"{PRINTS} .pl-status button")
        assert headline in tab.run("#cell-report")
        tab.upload(PREDICT, new)
        tab.wait_for(".pl-form", "new-predictions.csv")
        text = tab.download("[download='new-predictions.csv']").read_text(encoding="utf-8-sig")
        predicted = [float(row["predicted"]) for row in csv.DictReader(text.splitlines())]
        assert predicted == pytest.approx(study.predict(new), rel=1e-5)
        both = "open('houses.xlsx', 'rb').read(2), open('new.csv').read(4)"
        assert tab.run(PRINTS, both).strip() == "(b'PK', 'area')"
        form = nbformat.read(tab.download(NOTEBOOK), 4).cells[-3]
        assert headline in unescape(form.outputs[0].data["text/html"])

        tab.upload(PREDICT, houses)  # Its first sheet is the cover.
        eventually(lambda: not tab.of(NEW_SHEET, "e.parentElement.hidden"))
        tab.finish(".pl-form")
        assert "predictions.csv" not in tab.text(".pl-form")
        tab.of(
            NEW_SHEET,
            "(e.selectedIndex = 1, e.dispatchEvent(new Event('change', {bubbles: true})))",
        )
        tab.wait_for(".pl-form", "houses-predictions.csv")

        tab.click(".pl-form summary")
        tab.click(".pl-boxes input")
        assert not tab.text(".pl-form .pl-report") and tab.of(TEST, "e.hidden")
        assert not tab.run("#cell-report")
        tab.click(CHOOSE)
        tab.wait_for(".pl-form", "Test only once")
        tab.click(TEST)
        tab.wait_for(".pl-form", "tested on this file before")

        tab.click(".pl-form [aria-label='Remove houses.xlsx']")
        tab.wait_for(".pl-form", "Pick a CSV")
        assert not tab.text(".pl-form .pl-report")
        lost = tab.run(PRINTS, "pl.read_table('houses.xlsx', 'price')").splitlines()[-1]
        assert "There is no file" in lost and "Add a file" in lost and "/home" not in lost
        tab.open(lesson)
        assert tab.text(".pl-work .pl-files").split()[::2] == ["new.csv", "words.csv"]
