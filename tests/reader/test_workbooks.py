import io
import shutil
import subprocess
from datetime import date, timedelta
from pathlib import Path

import openpyxl
import pytest

from polylearn import read_table
from polylearn.datasets.reader import ReadError, list_columns, list_sheets, read_columns, source

TABLE = [["x", "y"], [1, 1.125], [2, 4.375], [4, 0.1 + 0.7]]
Y = pytest.approx([1.125, 4.375, 0.8], rel=1e-15)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def test_a_table_away_from_the_corner_keeps_its_row_numbers():
    rows = [[], [None, None, "Trial"], [], *([None, None, *row] for row in TABLE)]
    table = read_table(workbook(a=[*rows, [], [None, None, 5, "#DIV/0!"]]), "y")
    assert (table.y, table.feature_names, table.left_out) == (Y, ["x"], {})
    assert table.dropped_rows == [9]


def test_dates_and_booleans_are_not_numbers():
    rows = [["day", "ok", "x", "y"], *([date(2024, 3, x), x > 1, x, y] for x, y in TABLE[1:])]
    assert read_table(workbook(a=rows), "y").left_out == {"day": "not numbers", "ok": "not numbers"}


def test_a_number_that_excel_turned_into_a_date():
    with pytest.raises(ValueError, match="'2024-05-03' on line 5"):
        read_table(workbook(a=[*TABLE, [5, date(2024, 5, 3)]]), "y")


def test_numbers_stored_as_text_beside_real_ones():
    assert read_table(workbook(a=[*TABLE, [5, "2,5"]]), "y").y[[0, -1]].tolist() == [1.125, 2.5]
    with pytest.raises(ValueError, match=r"'1,200' on line 5.*decimal="):
        read_table(workbook(a=[*TABLE, [5, "1,200"]]), "y")


def test_text_in_one_column_settles_the_mark_in_another():
    content = workbook(a=[["x", "y"], ["2,5", "1.200"], ["3,5", "4.700"]])
    assert read_table(content, "y").y.tolist() == [1200, 4700]


def test_numbers_as_names():
    content = workbook(a=[["sample", 400.5, 410, "fat"], ["a", 1, 2, 3.5], ["b", 4, 6, 5.5]])
    assert read_table(content, "fat").feature_names == ["400.5", "410"]


def test_the_sheet_is_the_only_one_that_can_be_meant():
    content = workbook(notes=[["About y"]], empty=[], other=[["u", "v"], [1, 5]], data=TABLE)
    assert read_table(content, "y").y == Y
    assert list_columns(content, sheet=2) == ["u", "v"]


def test_two_likely_sheets_need_a_choice():
    content = workbook(first=TABLE[:3], second=TABLE)
    with pytest.raises(ValueError, match=r"'first', 'second'.*sheet="):
        read_table(content, "y")
    with pytest.raises(ValueError, match="no sheet 'third'"):
        read_table(content, "y", sheet="third")
    assert read_table(content, "y", sheet="Second").y == Y


def test_a_damaged_workbook():
    with pytest.raises(ValueError, match="cannot be opened as a workbook"):
        read_table(workbook(a=TABLE)[:900], "y")


def test_a_workbook_that_unpacks_past_the_limit(monkeypatch):
    content = workbook(a=TABLE * 300)
    monkeypatch.setattr(source, "MOST_BYTES", 2 * len(content))
    with pytest.raises(ValueError, match="Unpacked, the workbook"):
        read_table(content, "y")


def test_a_stray_cell_far_away():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["BZ1000000"] = 1
    book.save(file)
    with pytest.raises(ValueError, match="1,000,000 rows and 78 columns"):
        read_table(file, 0)


def test_raw_columns_and_the_list_of_sheets():
    rows = [["id", "day", "ok", "y"], ["007", date(2024, 3, 1), True, 1.125], [12, None, False, 2]]
    content = workbook(empty=[], data=rows)
    raw = read_columns(content)
    assert list_sheets(content) == ["empty", "data"]
    assert (raw["day"].tolist(), raw["ok"].tolist()) == (["2024-03-01", ""], [True, False])
    assert (raw.text("id").tolist(), raw.text("y").tolist()) == (["007", "12"], ["1.125", "2"])


def test_blocks_side_by_side_are_named_after_their_headings():
    path = Path(__file__).parent / "files" / "blocks_side_by_side.xlsx"
    table = read_table(path, "d=3 mm stretch", quiet=True)
    names = [f"d={d} mm {name}" for d in (2, 3, 4) for name in ("load", "stretch")]
    assert table.feature_names == names[:3] + names[4:]
    assert table.y[:3].tolist() == [0.45, 0.9, 1.2]


@pytest.mark.parametrize("value", [1e12, -1e12, 1e20, -1e20, 1e300])
@pytest.mark.parametrize("style", ["[h]:mm:ss", "yyyy-mm-dd"])
def test_an_impossible_date_or_time_never_shows_a_raw_error(value, style):
    book, file = openpyxl.load_workbook(io.BytesIO(workbook(a=TABLE))), io.BytesIO()
    book.active["A4"], book.active["A4"].number_format = value, style
    book.save(file)
    try:
        assert read_table(file, "y").X.ravel().tolist() == [1, 2, value]
    except ReadError as error:
        assert "formatted as a date" in str(error) or "on line 4" in str(error)


def in_percent():
    book = openpyxl.Workbook()
    book.active.append(["A cover sheet"])
    sheet = book.create_sheet("runs & more")
    for row, (share, minutes) in enumerate(
        [("off", "took"), (0.07, 19), (0.125, 75), (1, 1500)], 2
    ):
        sheet.cell(row, 3, share).number_format = "0%" if row % 2 else "0.0%"
        took = sheet.cell(row, 4, minutes if row == 2 else timedelta(minutes=minutes))
        took.number_format = "[h]:mm:ss"
        sheet.cell(row, 5, "label" if row == 2 else 2.5 * row).number_format = '0.0"%"'
        sheet.cell(row, 6, "twice" if row == 2 else f"=2*C{row}").number_format = "0%"
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def assert_read_as_shown(content):
    raw = read_columns(content)
    assert (raw["off"].tolist(), raw["took"].tolist()) == ([7, 12.5, 100], [19, 75, 1500])
    assert (raw.text("off").tolist(), raw["label"][0]) == (["7%", "12.5%", "100%"], 7.5)
    return raw


def test_a_percent_is_what_the_cell_shows_as_in_a_text_file():
    assert assert_read_as_shown(in_percent()).units == {"off": "%", "took": "min"}


@pytest.mark.slow
def test_percent_time_and_formula_cells_as_libreoffice_saves_them(tmp_path):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not on PATH")
    (tmp_path / "runs.xlsx").write_bytes(in_percent())
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved"]
    subprocess.run([*command, "runs.xlsx"], cwd=tmp_path, check=True, capture_output=True)
    assert assert_read_as_shown(tmp_path / "saved" / "runs.xlsx")["twice"].tolist() == [14, 25, 200]
