"""What cannot be read for certain gets a message, and the message's advice works."""

import io
import subprocess
import sys

import pytest

from polylearn import read_table
from polylearn.datasets.reader import source

XY = "x,y\n1,2.5\n2,4.5\n4,7.5\n"
NAMED = "n,x,y\na,1,2.5\nb,2,4.5\nc,4,7.5\n"
Y = [2.5, 4.5, 7.5]
NO_NUMBERS = ["10²", "²", "Ⅳ", "三", "½", "1_2"]


@pytest.mark.parametrize(
    ("text", "message", "argument", "y"),
    [
        (
            'x,y\n1,"1,200"\n5,"3,400"',
            "'1,200' on line 2.*decimal=",
            {"decimal": "."},
            [1200, 3400],
        ),
        ("x;y\n1;7\n5;3,400", "'3,400' on line 3.*decimal=", {"decimal": ","}, [7, 3.4]),
        ("x;y\n1;1.200\n5;3.400", "'1.200' on line 2.*decimal=", {"decimal": ","}, [1200, 3400]),
        ("x\ty\n1\t850\n5\t1.200", "'1.200' on line 3.*decimal=", {"decimal": ","}, [850, 1200]),
        ("x;y\n3,5;1,200\n4;1,850", "'1,200' on line 2.*decimal=", {"decimal": "."}, [1200, 1850]),
        ("x;y\n3.5;1.200\n4;1.850", "'1.200' on line 2.*decimal=", {"decimal": ","}, [1200, 1850]),
        (
            "x;y\n0,125;850\n4;1,200\n5;1,255",
            "'1,200' on line 3.*decimal=",
            {"decimal": "."},
            [850, 1200, 1255],
        ),
        ("x,y\n<1,<0.5\n" + XY[4:], "'<0.5' on line 2", {"missing": ["<1", "<0.5"]}, Y),
        (XY + "\n2.33,4.83\n1.53,2.52\n", "Line 6 holds the means", {"totals": "skip"}, Y),
        (NAMED + "Yhteensä,7,14.5\n", "Line 5 holds the sums", {"totals": "skip"}, Y),
        (NAMED + "Átlag,2.3333,4.8333\nSzórás,1.5,2.5", "5 holds the means", {"totals": "skip"}, Y),
        (NAMED + "Mean,2.33,4.83\nCV,65,52", "6 stands below .* line 5", {"totals": "skip"}, Y),
        (XY + "5,9.o\n", r"'9.o' on line 5.*missing=\['9.o'\]", {"missing": ["9.o"]}, Y),
        (XY + "5,<0.1\n", "'<0.1' on line 5.*missing=", {"missing": "<0.1"}, Y),
        (XY + "5,inf\n", "'inf' on line 5", {"missing": ["inf"]}, Y),
        *[(XY + f"5,{c}\n", f"{c!r} on line 5", {"skip_lines": [5]}, Y) for c in NO_NUMBERS],
        (XY + '5,"9,5"\n', "'9,5' on line 5", {"skip_lines": [5]}, Y),
        (XY + "5,9,5\n", r"Line 5 has 3 values.*skip_lines=\[5\]", {"skip_lines": [5]}, Y),
        (XY + "7,14.5\n", "Line 5 holds the sums.*totals=", {"totals": "skip"}, Y),
        (XY + "7,14.5\n", "Line 5 holds the sums.*totals=", {"totals": "keep"}, [*Y, 14.5]),
        (XY + "\nu,v\n8,9\n", "'v' on line 6", {"skip_lines": range(6, 8)}, Y),
        (XY.replace("2,4", '"\n2,4'), "Line 3 opens a quote", {"skip_lines": [3]}, Y),
        ("n,x,y\na,1,2\nb,5,3\nMean,9,9", "Line 4 is labelled", {"totals": "skip"}, [2, 3]),
        ("0,1\n1.5,2.5\n2.5,4.5\n4.5,7.5", "Line 1 .*header=1", {"header": 1}, Y),
        ("0,1\n1.5,2.5\n2.5,4.5\n4.5,7.5", "header=False", {"header": False}, [1, *Y]),
        ("land,1990,2000\na,1,2\nb,5,3", "Line 1 .*header=1", {"header": 1}, [2, 3]),
        ("1.o,9\n" + XY[4:], "Line 1 .*header=False", {"header": False, "missing": "1.o"}, Y),
        (XY.replace(",", ":"), "separator=", {"separator": ":"}, Y),
    ],
)
def test_doubt_is_named_and_an_argument_settles_it(text, message, argument, y):
    with pytest.raises(ValueError, match=message):
        read_table(text.encode(), -1)
    assert read_table(text.encode(), -1, **argument).y.tolist() == y


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("x,y\n", "no rows of data"),
        ("x,y\none,two\n", "no rows of numbers"),
        ("y\n1\n2\n", "only one column"),
        ("x,y\n1,2,5\n2,4,5\n3,7,25\n", "Line 2 has 3 values"),
        ("x,y\n1200,2,5\n1850,4,5\n", "Line 2 has 3 values"),
        ("run time y\n1 2\n3 5\n", "3 names for 2 columns"),
        (",y\n1,2.5\n2,4.5\n", r"No column is left.*row labels"),
        ("x,y\n1,$2\n2,€3\n", r"'\$2' on line 2 but '€3' on line 3"),
        ("x,y\n1,12%\n2,0.5\n", "'12%' on line 2 but '0.5' on line 3"),
        ("x,y\n1,yes\n2,no\n", "not a column of numbers: it has 'yes' on line 2"),
        ("x,y\na,1\nb,2\n", r"No column is left.*x \(not numbers\)"),
        ("x,z,y\n1,,5\n,2,6\n", "No row has a value in every column"),
    ],
)
def test_files_that_hold_no_usable_table(text, message):
    with pytest.raises(ValueError, match=message):
        read_table(text.encode(), "y")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target": "yy"}, "Did you mean 'y'.*'x', 'y'"),
        ({"target": 2}, "no column at position 2"),
        ({"target": ["y"]}, "by its name"),
        ({"features": ["x", "y"]}, "cannot also be a feature"),
        ({"features": ["x", 0]}, "twice"),
        ({"features": []}, "features is empty"),
        ({"decimal": "comma"}, "decimal is '.' or ','"),
        ({"separator": "tab"}, "one character"),
        ({"encoding": "klingon"}, "as klingon text"),
        ({"header": 0}, "count from 1"),
        ({"skip_lines": 2}, r"such as \[1, 2\]"),
        ({"path": "absent.csv"}, "no file 'absent.csv'"),
        ({"path": "."}, "is a folder"),
        ({"path": io.StringIO(XY)}, "'rb'"),
        ({"path": b"\x89PNG\r\n\x1a\n" + bytes(range(256))}, "cannot be read"),
    ],
)
def test_misuse(arguments, message):
    with pytest.raises((ValueError, TypeError, OSError), match=message):
        read_table(**{"path": XY.encode(), "target": "y", **arguments})


def test_a_code_for_missing_matches_however_it_is_spelled():
    table = read_table((XY + "5,-999.0\n").encode(), "y", missing=[-999])
    assert (table.y.tolist(), table.dropped_rows) == (Y, [5])


def test_a_file_past_the_limit_is_refused_unread():
    class Huge(io.BytesIO):
        def seek(self, *_):
            return source.MOST_BYTES + 1

        def read(self, *_):
            pytest.fail("The file was read.")

    with pytest.raises(ValueError, match="limit is 500 MB"):
        read_table(Huge(), "y")


def test_too_many_cells_are_refused(monkeypatch):
    monkeypatch.setattr(source, "MOST_CELLS", 5000)
    with pytest.raises(ValueError, match="limit is 5,000 cells"):
        read_table((XY + "3,4\n" * 3000).encode(), "y")


def test_importing_polylearn_loads_no_reader_library():
    code = "import sys, polylearn; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "polylearn" in loaded
    assert not {"chardet", "python_calamine"} & set(loaded)
