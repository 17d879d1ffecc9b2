"""One small table, saved in the many ways that people and programs save one."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from polylearn import read_table
from polylearn.datasets.reader import list_columns

FILES = sorted((Path(__file__).parent / "files").glob("*.csv"))
LOAD, STRETCH = [1200, 1850, 2400, 12500], [3.5, 4.25, 6, 21.5]
ROWS = "1200,3.5\n1850,4.25\n2400,6.0\n12500,21.5\n"
CLEAN = "load,stretch\n" + ROWS
RIGS = "rig,load,stretch\na,1200,3.5\nb,1850,4.25\nc,2400,6.0\nd,12500,21.5\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def each_line(template, text=ROWS):
    lines = [line.split(",") for line in text.splitlines()]
    return "".join(template.format(*cells, n=n) + "\n" for n, cells in enumerate(lines, 1))


FORMS = {
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "Markdown": "```\n| load | stretch |\n|---|--:|\n" + each_line("| {} | {} |") + "```\n",
    "sep line": "sep=;\n" + SEMICOLONS,
    "spaces around": each_line(" {} , {} ", CLEAN),
    "all quoted": each_line('"{}", "{}"', CLEAN),
    "trailing separators": each_line("{},{},,", CLEAN) + ",,,\n",
    "trailing separator on data": "load,stretch\n" + each_line("{},{},"),
    "trailing separator on names": "load,stretch,\n" + ROWS,
    "leading separator": each_line(",{},{}", CLEAN),
    "title with a comma": "Cable trial, second run\n" + CLEAN,
    "padded title": "Cable trial,\n,\n" + CLEAN,
    "export details": "Exported by,Ana\nRows,4\nDate,2024-03-01\n\n" + CLEAN,
    "export details over labels": "Operator,Ana,\nRun,7,\n,,\n" + RIGS,
    "title with a number": "2024\n" + CLEAN,
    "units": "load,stretch\nN,mm\n" + ROWS,
    "units in brackets": "rig,load,stretch\n,[N],[%]\n" + each_line("r{n},{},{}"),
    "no units": "load,stretch\n-,-\n" + ROWS,
    "code fence": f"```csv\n{CLEAN}```\n",
    "dates as day counts": "date,load,stretch\n" + each_line("4535{n},{},{}"),
    "codes with digits": "a;b;c;load;stretch\n"
    + each_line("1_a;2_b;10:30;{};{}").replace(".", ","),
    "group names": "Input,Output\n" + CLEAN,
    "survey questions": "load,stretch\nHow heavy?,How long?\n" + ROWS,
    "commented header": "# by NumPy\n# load,stretch\n" + ROWS,
    "commented header, spaces": "# load stretch\n" + each_line("{} {}"),
    "commented header, percent": "% load stretch\n" + each_line("{} {}"),
    "settings below": CLEAN + "\nScan speed,600\nSlit,2\nOperator,Ana\n",
    "settings below, padded": CLEAN + ",\nScan speed,600\n",
    "summary in German": RIGS + "Mittelwert,4487.5,8.81\nStandardabweichung,5364,8.52\n",
    "standard error": RIGS + "Mean,4487.5,8.81\nStd. Deviation,5364,8.52\nSEM,2682,4.26\n",
    "numbering in German": "Lfd. Nr.,load,stretch\n" + each_line("{n},{},{}"),
    "numbering in French": "N°,load,stretch\n" + each_line("{n},{},{}"),
    "comments among rows": CLEAN.replace("2400", "# 2000,5.0\n# new gauge\n2400"),
    "repeated header": CLEAN.replace("2400", "load,stretch\n2400"),
    "section heading": CLEAN.replace("2400", "Second day\n2400"),
    "footnotes": CLEAN + "\nSource: rig 2, March 2024\nChecked by Ana\n",
    "total": RIGS + "Total,17950,35.25\n",
    "total and mean": RIGS + "\nSum:,17950,35.25\nMean,4487.5,8.81\nMax,12500,21.5\n",
    "total on top": RIGS.replace("a,1200", "All,17950,35.25\na,1200"),
    "subtotals": RIGS.replace("c,", "Subtotal,3050,7.75\nc,") + "Subtotal,14900,27.5\n",
    "total in a column of numbers": CLEAN + "Total,35.25\n",
    "a person named Max": RIGS.replace("b,", "Max,"),
    "a grade named average": RIGS.replace("b,", "average,").replace("\nd,", "\naverage,"),
    "write.table": '"load" "stretch"\n' + each_line('"{n}" {} {}'),
    "write.table with names": "load\tstretch\n" + each_line("rig {n}\t{}\t{}"),
    "write.table with commas": '"load","stretch"\n' + each_line('"{n}",{},{}'),
    "pandas index": "Unnamed: 0,load,stretch\n" + each_line("{n},{},{}"),
    "id": "load,Sample ID,stretch\n" + each_line("{},70{n},{}"),
    "numbering": "#,load,stretch\n" + each_line("{n},{},{}"),
    "tabs typed to line up": CLEAN.replace(",", "\t\t").replace("12500\t", "12500"),
    "one space": each_line("{} {}", CLEAN),
    "right-aligned": each_line("{:>8}{:>10}", CLEAN),
    "left-aligned": "Cable trial 2\n\n" + each_line("{:<8}{:<10}", CLEAN),
    "aligned phrases": "test rig     load  stretch\n" + each_line("north rig {:>7} {:>8}"),
    "aligned with decimal commas": each_line("{:>8}{:>10}", CLEAN).replace(".", ","),
    "commas in names": "load;stretch;rig, if known\n" + each_line("{};{};a").replace(".", ","),
    "thousands points": SEMICOLONS.replace("1200", "1.200").replace("12500", "12.500"),
    "thousands spaces": SEMICOLONS.replace("1200", "1 200").replace("12500", "12\u202f500"),
    "thousands apostrophes": CLEAN.replace("1200", "1'200").replace("12500", "12’500"),
    "dollars": "load,stretch\n" + each_line("${},{}"),
    "euros": "load;stretch\n" + each_line("{} €;{}").replace(".", ","),
    "percent": "load,stretch\n" + each_line("{},{}%"),
    "a note of two lines": RIGS.replace("b,", '"one,\ntwo",'),
    "inches in a label": RIGS.replace("b,", '5" bolt,'),
    "notes on some rows": "load,stretch,note\n" + ROWS.replace("4.25", "4.25,slipped"),
    "nearly empty column": "load,stretch,spare\n" + each_line("{},{},").replace("6.0,", "6.0,7"),
}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_the_ten_files_give_one_line(path):
    table = read_table(path, 1 if path.stem == "no_header" else "stretch")
    slope, intercept = np.polyfit(table.X.squeeze(axis=1), table.y, 1)
    assert (intercept, slope) == pytest.approx((1.735090113, 0.001592614702), rel=1e-9)
    dropped = {"title_and_stars": [3], "question_marks": [8], "from_r": [8]}
    assert table.dropped_rows == dropped.get(path.stem, [])


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(form):
    table = read_table(FORMS[form].encode(), "stretch")
    assert table.feature_names == ["load"]
    assert (table.X.ravel().tolist(), table.y.tolist()) == (LOAD, STRETCH)
    assert table.dropped_rows == []


@pytest.mark.parametrize("form", FORMS.keys() - {"survey questions"})
def test_columns_are_listed_without_a_target(form):
    assert {"load", "stretch"} <= set(list_columns(FORMS[form].encode()))


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *[("Länge °C", e) for e in ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"]],
        *[(name, "cp1252") for name in ["Größe", "año", "d (µm)", "T °C", "coût €", "cost £", "é"]],
    ],
)
def test_encodings(name, encoding):
    assert read_table(CLEAN.replace("stretch", name).encode(encoding), name).y.tolist() == STRETCH


def test_an_unusual_encoding_can_be_named():
    content = CLEAN.replace("stretch", "długość").encode("cp1250")
    with pytest.raises(ValueError, match="encoding="):
        read_table(content, "długość")
    assert read_table(content, "długość", encoding="cp1250").y.tolist() == STRETCH


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *[(cell, -2.5) for cell in ["−2.5", "–2.5", "(2.5)", "2.5-", "-$2.50", "($2.50)", "$-2.5"]],
        *[(cell, 2.5) for cell in ["+2.5", "２．５", "25e-1", ".25E+01", "0.25D+01", "'2.5"]],
        *[(cell, -2.5) for cell in ["\u200e-2.5", "-     2.50 €", "$   (2.50)", "-٢٫٥"]],
        *[(cell, 12) for cell in ["12.-", "Fr. 12.–", "12.--", "12 руб."]],
        *[(cell, 0) for cell in [" $-   ", " -   € "]],
        ("12,34,567.5", 1234567.5),
        ("1,234,567", 1234567),
    ],
)
def test_spellings(cell, value):
    assert read_table(f'{CLEAN}7,"{cell}"\n'.encode(), "stretch").y[-1] == value


def test_the_last_column_is_the_last_with_something_in_it():
    assert read_table(FORMS["trailing separators"].encode(), -1).y.tolist() == STRETCH


def test_a_dash_for_no_cents_is_no_minus_sign():
    assert read_table(b"x;y\n1;12,-\n2;13,50\n4;7,50-\n", "y").y.tolist() == [12, 13.5, -7.5]


@pytest.mark.parametrize(
    ("text", "y"),
    [
        ("x;y\n3,5;1,200\n4;1,025", [1.2, 1.025]),
        ("x;y\n0,125;1,200\n4;1,850", [1.2, 1.85]),
        ("x;y\n3.5;1.200\n4;1.025", [1.2, 1.025]),
        ("x,y\n3.5,1.200\n4,2", [1.2, 2]),
    ],
)
def test_three_decimals_that_the_file_bears_out(text, y):
    assert read_table(text.encode(), "y").y.tolist() == y


def test_the_centre_point_of_an_experiment_is_data():
    text = "run,a,b,y\nA,10,1,5\nB,30,1,7\nC,10,3,6\nD,30,3,9\nE,20,2,8\n"
    assert read_table(text.encode(), "y").y.tolist() == [5, 7, 6, 9, 8]


@pytest.mark.parametrize(
    "cell",
    [
        *["", " ", "NA", "n/a", "NaN", "NULL", ".", "-", "?", ".a", "+9.90000000E+37", "9.91E37"],
        *["#DIV/0!", "#VALEUR!", "#¡DIV/0!", "#¿NOMBRE?", "#Н/Д", "#NV", "Fehler:502"],
    ],
)
def test_missing_values_drop_the_row(cell):
    table = read_table(CLEAN.replace("4.25", cell).encode(), "stretch")
    assert (table.y.tolist(), table.dropped_rows) == ([3.5, 6, 21.5], [3])


def test_a_gap_in_aligned_text_stays_in_its_column():
    text = """\
site         a     b      y
north rig  1.5    20    300
south            21     301
old south  3.5          302
east       4.5    23    303
"""
    table = read_table(text.encode(), "y", "b")
    assert (table.X.ravel().tolist(), table.y.tolist()) == ([20, 21, 23], [300, 301, 303])
    assert table.dropped_rows == [4]


def test_aligned_names_go_by_where_they_stand():
    text = """\
maker     item     a     b y
Acme  big bolt   1.5  20.5 7
Acme Ltd   nut  12.5  21.5 8
"""
    table = read_table(text.encode(), "y", "a")
    assert (table.X.ravel().tolist(), table.y.tolist()) == ([1.5, 12.5], [7, 8])


def test_a_short_row_is_never_shifted():
    table = read_table(b"a,b,c\n1,20,300\n21,301\n3,22,302\n4,23,303\n", "b", "a")
    assert (table.y.tolist(), table.dropped_rows) == ([20, 22, 23], [3])


def test_a_printed_data_frame():
    frame = pd.DataFrame({"rig": ["a b", "c", "d e f", "g"], "load": LOAD, "stretch": STRETCH})
    table = read_table(frame.to_string().encode(), "stretch")
    assert (table.X.ravel().tolist(), table.y.tolist()) == (LOAD, STRETCH)


def test_line_numbers_hold_far_down_a_file():
    rows = [f"r,{i},{i / 4}" for i in range(3000)]
    rows[499] = '"two\nlines",499,124.75'
    rows[1700] = "\nr,1700,"
    table = read_table("\n".join(["Title", "rig,x,y", *rows]).encode(), "y")
    assert table.dropped_rows == [1705]
    assert table.y.tolist() == [i / 4 for i in range(3000) if i != 1700]


def test_an_upload_can_be_read_twice():
    upload = io.BytesIO(RIGS.encode())
    assert list_columns(upload) == ["rig", "load", "stretch"]
    assert read_table(upload, " STRETCH ").y.tolist() == STRETCH
    assert read_table(upload.getbuffer(), -1, ["Load"]).y.tolist() == STRETCH


def test_what_is_left_out_is_told(capsys):
    content = (RIGS + "e,,5\nTotal,17950,40.25\n").encode()
    read_table(content, "stretch")
    assert capsys.readouterr() == (
        "Dropped 1 incomplete row: line 6.\n"
        "Skipped line 7: a summary of other rows.\n"
        "Left out rig (not numbers).\n"
        "polylearn.Study(file, target) can use text, dates and incomplete rows.\n",
        "",
    )
    read_table(content, "stretch", quiet=True)
    read_table(CLEAN.encode(), "stretch")
    assert capsys.readouterr() == ("", "")


def test_south_dakota_is_not_a_standard_deviation():
    table = read_table(b"state,x,y\nRI,1,2\nSD,1,1\nTN,2,3\nTX,3,4\n", "y")
    assert table.y.tolist() == [2, 1, 3, 4]


def test_years_can_be_names():
    table = read_table(b"land,1990,2000\na,1,2\nb,5,3\n", "2000")
    assert (table.feature_names, table.y.tolist()) == (["1990"], [2, 3])


def test_figures_above_the_names_are_not_data():
    assert read_table(f"Range,0,100\n{RIGS}".encode(), "stretch").y.tolist() == STRETCH


def test_a_long_file_with_decimal_commas_and_labels():
    rows = "".join(f"sample {i};{i},5;{i % 7},25\n" for i in range(12_000))
    table = read_table(f"name;x;y\n{rows}Total;;1\n".encode(), "y")
    assert table.X.ravel().tolist() == [i + 0.5 for i in range(12_000)]
    assert table.y.tolist() == [i % 7 + 0.25 for i in range(12_000)]
    assert (table.left_out, table.dropped_rows) == ({"name": "not numbers"}, [])


def test_a_count_with_a_meaning_is_a_feature():
    content = ("day,load,stretch\n" + each_line("{n},{},{}")).encode()
    assert read_table(content, "stretch").feature_names == ["day", "load"]


def test_columns_of_one_name_are_told_apart():
    content = ("x,x,y\n" + each_line("{n},{},{}")).encode()
    assert read_table(content, "y").feature_names == ["x (column 0)", "x (column 1)"]
    assert read_table(content, "y", "x (column 1)").X.ravel().tolist() == LOAD
    with pytest.raises(ValueError, match=r"no column named 'x'.*'x \(column 1\)'"):
        read_table(content, "y", "x")


def test_a_first_column_that_counts_is_an_input_where_nothing_has_a_name():
    table = read_table(FILES[0].with_name("counting_input.tsv"), 2)
    assert (table.X[:, 0].tolist(), table.left_out) == (list(range(11)), {})
