"""The capstone's upload control, in real JupyterLab."""

import csv

import numpy as np
import openpyxl
import pytest
from playwright.sync_api import expect

from tests.browser.driver import (
    cell_showing,
    open_lesson,
    run_all,
    save,
    shut_down_kernel,
    started_course,
    wait_for_kernel,
)

MARKUP = "<b>cost</b> $x$"
PATIENCE_MS = 60_000
pytestmark = pytest.mark.slow


def downloaded(page, cell, name):
    with page.expect_download() as download:
        cell.get_by_role("link", name=f"Download {name}").click()
    assert download.value.suggested_filename == name
    return download.value.path().read_text(encoding="utf-8")


def upload(page, cell, path, button="Upload"):
    with page.expect_file_chooser() as chooser:
        cell.get_by_role("button", name=button).click()
    chooser.value.set_files(path)


def test_a_student_uploads_a_file_and_gets_a_report(browser, tmp_path):
    rng = np.random.default_rng(0)
    remark = "fine" * 25_000  # takes the file past Jupyter's usual limit of 10 MB
    lines = [
        f"site {i // 6};{(x - 5) ** 2 + rng.normal():.2f};{x:.2f};{remark}".replace(".", ",")
        for i, x in enumerate(rng.uniform(0, 10, 120))
    ]
    file = tmp_path / "my données.csv"
    file.write_text("\n".join([f"site;yield;{MARKUP};remark", *lines]), encoding="utf-8")

    with started_course(tmp_path) as address, browser.new_page() as page:
        page.set_viewport_size({"width": 1300, "height": 1400})
        open_lesson(page, address, "10-capstone.ipynb")
        assert run_all(page) == []
        cell = cell_showing(page, "Upload")
        note = cell.locator(".pl-note[role=status]")
        upload(page, cell, file)
        expect(note).to_contain_text("Read my données.csv", timeout=PATIENCE_MS)
        expect(cell.get_by_label("Target").locator("option")).to_have_text(["yield", MARKUP])

        cell.get_by_label("Target").select_option(label="yield")
        cell.get_by_label("Groups").select_option(label="site")
        cell.get_by_role("button", name="Choose a model").click()
        expect(cell.locator(".pl-summary")).to_contain_text("left out: remark", timeout=PATIENCE_MS)
        cell.get_by_role("button", name=MARKUP).click()
        expect(cell.locator(".pl-sentence").last).to_contain_text(MARKUP, timeout=PATIENCE_MS)

        cell.get_by_role("button", name="Test and report").click()
        report = cell.locator(".pl-report:visible")
        expect(report).to_contain_text("yield in my données.csv", timeout=PATIENCE_MS)
        expect(report).to_contain_text("20 groups")
        expect(report.get_by_role("rowheader", name=MARKUP).first).to_be_visible()
        expect(cell.locator("b", has_text="cost")).to_have_count(0)
        expect(cell.locator("mjx-container")).to_have_count(0)
        assert "20 groups" in downloaded(page, cell, "my données-report.html")

        new = tmp_path / "new.csv"
        new.write_text(f"{MARKUP}\n2\n", encoding="utf-8")
        upload(page, cell, new, "Predict a file")
        [row] = csv.DictReader(downloaded(page, cell, "new-predictions.csv").splitlines())
        assert float(row["low"]) < 9 < float(row["high"])

        workbook = openpyxl.Workbook()
        workbook.active.title = "First"
        for sheet, x in [(workbook.active, 1), (workbook.create_sheet("Second"), 5)]:
            sheet.append([MARKUP])
            sheet.append([x])
        workbook.save(tmp_path / "sheets.xlsx")
        for _ in range(2):  # The same file again starts again at its first sheet.
            upload(page, cell, tmp_path / "sheets.xlsx", "Predict a file")
            [row] = csv.DictReader(downloaded(page, cell, "sheets-predictions.csv").splitlines())
            assert float(row["low"]) < 16 < float(row["high"])
            cell.get_by_label("Sheet to predict").select_option(label="Second")
            [row] = csv.DictReader(downloaded(page, cell, "sheets-predictions-2.csv").splitlines())
            assert float(row["low"]) < 0 < float(row["high"])
        assert [path.read_bytes() for path in tmp_path.glob(f"*/{file.name}")] == [
            file.read_bytes()
        ]

        save(page)
        page.reload()
        wait_for_kernel(page, "10-capstone.ipynb")
        cell = cell_showing(page, "Upload")
        other = tmp_path / "other.csv"
        other.write_text("x,y\n" + "".join(f"{x},{x * x % 7}\n" for x in range(40)), "utf-8")
        upload(page, cell, other)
        expect(note).to_contain_text("Read other.csv", timeout=PATIENCE_MS)
        expect(report).to_have_count(0)
        cell.get_by_role("button", name="Choose a model").click()
        cell.get_by_role("button", name="Test and report").click(timeout=PATIENCE_MS)
        expect(report).to_contain_text("y in other.csv", timeout=PATIENCE_MS)

        shut_down_kernel(page)
        open_lesson(page, address, "10-capstone.ipynb")
        cell_showing(page, "Upload").get_by_text("The report on my données.csv, made").click()
        expect(report).to_contain_text("20 groups")
