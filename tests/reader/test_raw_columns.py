"""Every column of a file, whatever it holds."""

import pickle

import numpy as np
import pytest

import polylearn as pl
from polylearn.datasets.reader import ReadError, list_sheets, read_columns
from polylearn.study._columns.request import open_source

HOUSES = b"""\
Sales in spring
no,district,garden,pool,sold,area,spare,price
007,North,TRUE,false,01/03/2024,81.5,,$120
008,None,FALSE,,02/03/2024,NA,,$95
012,NA,TRUE,true,13/03/2024,60,,
013,ND,FALSE,true,,-999,,$80
Total,,,,,,,$295
"""


def test_each_column_comes_as_what_it_holds():
    raw = read_columns(HOUSES, missing=[-999])
    assert list(raw) == ["no", "district", "garden", "pool", "sold", "area", "spare", "price"]
    assert raw["district"].tolist() == ["North", "None", "", "ND"]
    assert (raw["garden"].dtype, raw["garden"].tolist()) == (bool, [True, False, True, False])
    np.testing.assert_array_equal(raw["pool"], [0, np.nan, 1, 1])
    assert raw["sold"].tolist() == ["01/03/2024", "02/03/2024", "13/03/2024", ""]
    np.testing.assert_array_equal(raw[" AREA"], [81.5, np.nan, 60, np.nan])
    np.testing.assert_array_equal(raw[-1], [120, 95, np.nan, 80])
    assert np.isnan(raw["spare"]).all()
    assert raw.text("no").tolist() == ["007", "008", "012", "013"]
    assert (raw.lines.tolist(), raw.skipped) == ([3, 4, 5, 6], {7: "a summary of other rows"})
    assert (raw.units, "Area" in raw, raw.get("rooms")) == ({"price": "$"}, True, None)


def test_a_doubt_stops_only_the_column_that_it_is_in():
    raw = read_columns(b"ticket,fare\n113803,53.1\nPC 17599,71.3\n373450,8.05\n")
    assert raw["fare"].tolist() == [53.1, 71.3, 8.05]
    assert raw.labels("ticket").tolist() == ["113803", "PC 17599", "373450"]
    with pytest.raises(ReadError, match="'PC 17599' on line 3"):
        raw["ticket"]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("area,district\n81.5,North", {"area": [81.5], "district": ["North"]}),
        ("shelf;urban\nGood, high;Yes\n", {"shelf": ["Good, high"], "urban": ["Yes"]}),
        ("district\nOld Town\nNorth\n", {"district": ["Old Town", "North"]}),
        ("sign,y\n+,1.5\n-,2.5\n", {"sign": ["+", "-"], "y": [1.5, 2.5]}),
    ],
)
def test_a_few_rows_that_lack_the_target(text, columns):
    raw = read_columns(text.encode(), "price")
    assert {name: values.tolist() for name, values in raw.items()} == columns


@pytest.mark.parametrize("separator", ",;\t")
def test_a_roster_stays_as_written(separator):
    rows = [["ID", "Name", "Group"], ["A17", "Nan Li", "Lab 1 a"], ["007", "Max", "Lab 2 a"]]
    rows += [["", "", ""], ["1e5", "Total", ""], ["010", "NA", "Lab 2 b"]]
    text = "Class list\n" + "\n".join(map(separator.join, rows))
    raw = read_columns(text.encode(), as_text=True)
    assert raw["id"].tolist() == ["A17", "007", "1e5", "010"]
    assert raw["name"].tolist() == ["Nan Li", "Max", "Total", "NA"]
    assert (raw.lines.tolist(), list_sheets(text.encode())) == ([3, 4, 6, 7], [])


def test_a_name_with_a_bare_comma_does_not_become_an_id():
    with pytest.raises(ReadError, match="Line 3 has 3 values"):
        read_columns(b"name,id\nAna,ab\nLee, Ann,cd\nBo,ef\n", as_text=True)


@pytest.mark.parametrize(
    ("text", "setting", "choices"),
    [
        ("x;y\n1;7\n5;3,400", "decimal", [".", ","]),
        ("x,y\n1,2\n2,lost\n3,5\n4,<1\n6,9", "missing", ["lost", "<1"]),
        ("x,y\n1,2.5\n2,4.5\n4,7.5\n7,14.5", "totals", ["skip", "keep"]),
        ("x,y\n1,2\n2,4\n4,7,5", "skip_lines", [4]),
        ("land,1990,2000\na,1,2\nb,5,3", "header", [1, False]),
    ],
)
def test_an_error_carries_the_setting_that_settles_it(text, setting, choices):
    with pytest.raises(ReadError, match=f"{setting}=") as caught:
        read_columns(text.encode())[-1]
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.setting, error.choices) == (setting, choices)
    assert "=" not in error.problem


def test_a_trailing_separator_makes_no_column():
    assert list(read_columns(b"x,y,\n1,2.5,\n3,4.5,\n")) == ["x", "y"]


def test_last_rows_with_a_word_for_a_number_are_rows():
    raw = read_columns(b"card,suit\n8,clubs\n9,clubs\n10,clubs\nJ,clubs\n\nSource,a pack\n")
    assert (raw.text("card").tolist(), raw.skipped) == (["8", "9", "10", "J"], {7: "a note"})


@pytest.mark.parametrize("target", [None, "area"])
@pytest.mark.parametrize("labels", [["North", "South", "North"], ["1/2/22", "2/2/22", "3/2/22"]])
def test_a_first_row_with_a_word_for_its_number_is_a_row(labels, target):
    content = "place,area\n{},lost\n{},3.3\n{},10.3\n".format(*labels).encode()
    raw = read_columns(content, target)
    assert (raw.names, raw.text("area").tolist()) == (["place", "area"], ["lost", "3.3", "10.3"])


def test_years_with_one_left_out_are_not_taken_for_data():
    with pytest.raises(ReadError, match="header=1"):
        read_columns(b"land,1990,1991,1992,1994,1995\na,1,2,7,3,5\nb,5,3,1,1,8\n")


def test_a_list_with_unnamed_row_labels():
    raw = read_columns(b",id,name\n0,007,Ana\n1,008,Bo\n", as_text=True)
    assert raw["id"].tolist() == ["007", "008"]


def test_the_columns_are_a_dictionary_that_a_model_takes():
    X = pl.read_columns(b"town,size,price\nAyr,1,5\n,2,6\nEly,,7\nAyr,6,8\n")
    y = X.pop("Price")
    X["half"] = X["size"] / 2
    assert (list(X), "price" in X) == (["town", "size", "half"], False)
    assert np.unique(X["town"]).tolist() == ["", "Ayr", "Ely"]
    assert pl.Prepared(pl.Ridge(lam=1e-9)).fit(X, y).predict(X) == pytest.approx([5, 6, 7, 8])


def column(cells, separator=","):
    lines = [f'"{cell}"{separator}{i}' for i, cell in enumerate(cells)]
    return "\n".join([f"x{separator}y", *lines]).encode()


@pytest.mark.parametrize("copies", [1, 800])
@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["144,800 km", "6,500 km", ""], [144_800, 6_500, np.nan], "km"),
        (["8GB", "16 GB", "0"], [8, 16, 0], "GB"),
        (["1 year", "2.5 Years", "n/a"], [1, 2.5, np.nan], "year"),
        (["-3,5 °C", "12 °C", "0,25°C"], [-3.5, 12, 0.25], "°C"),
        (["80 m²", "75 m²", "120 m²"], [80, 75, 120], "m²"),
        (["1:02:30", "0:19:00", "1 day, 0:01:00"], [62.5, 19, 1441], "min"),
        (["1h 30m", "2 hours 5 mins", "45 min"], [90, 125, 45], "min"),
        (["19:30", "7:15", "61:00"], [19.5, 7.25, 61], "hours or minutes"),
    ],
)
def test_a_column_with_one_unit_is_numbers(cells, values, unit, copies):
    raw = read_columns(column(cells * copies), totals="keep")
    np.testing.assert_array_equal(raw["x"], values * copies)
    assert (raw.units, raw.text("x").tolist()) == ({"x": unit}, cells * copies)


@pytest.mark.parametrize(
    ("cells", "why"),
    [
        (["8GB", "1TB", "16GB"], "mixed units"),
        (["1.5k", "800", "2k"], "mixed units"),
        (["5 mW", "5 MW", "7 mW"], "mixed units"),
        (["50-", "55-", "60-"], "not numbers"),
        (["1st", "2nd", "3rd"], "not numbers"),
        (["12A", "3B", "7C"], "not numbers"),
        (["4WD", "FWD", "2WD"], "not numbers"),
        (["3 May", "9 May", "11 May"], "not numbers"),
        (["2 Oak", "7 Elm", "9 Ash", "1 Yew"], "not numbers"),
    ],
)
def test_anything_less_stays_text(cells, why):
    assert read_columns(column(2 * cells))["x"].tolist() == 2 * cells
    with pytest.raises(ReadError, match=why):
        pl.read_table(column(cells), "y")
    with pytest.raises(ReadError, match="'x'"):
        pl.read_table(column(cells), "x")


@pytest.mark.parametrize("copies", [1, 800])
@pytest.mark.parametrize(
    "cells",
    [
        ["1.5", "lost", "NA", "-999.0"],
        ["12%", "0.5", "7%"],
        ["5 km", "9 km", ""],
        ["50-", "55-", "60-"],
        ["true", "NA", "false"] + ["true"] * 20,
    ],
)
def test_text_in_a_dictionary_is_read_as_in_a_file(cells, copies):
    here = open_source({"x": cells * copies}, missing=[-999])["x"]
    there = open_source(column(cells * copies), missing=[-999], totals="keep")["x"]
    np.testing.assert_array_equal(here.numbers, there.numbers)
    assert (here.strays, here.units) == (there.strays, there.units)
    assert None not in there.strays and bool(here.doubt) == bool(there.doubt)


@pytest.mark.parametrize(("slip", "cause"), [("ask", "'ask' on line 5"), ("2 miles", "one unit")])
def test_a_slip_does_not_turn_amounts_into_categories(slip, cause):
    with pytest.raises(ReadError, match=cause):
        read_columns(column(["5 km", "9 km", "12 km", slip]))["x"]


@pytest.mark.parametrize("first", [0, 1, 4])
def test_a_note_beside_the_table_is_not_part_of_it(first, capsys):
    notes = [""] * first + ["Average", "7.5"] + [""] * 9
    rows = ["x,y", *(f"{i % 3},{i * i}" for i in range(8))]
    content = "\n".join(f"{row},,{note}" for row, note in zip(rows, notes, strict=False)).encode()
    table = pl.read_table(content, "y")
    assert (table.feature_names, len(table), list(read_columns(content))) == (["x"], 8, ["x", "y"])
    assert "column 3 (a note beside the table)" in capsys.readouterr().out
