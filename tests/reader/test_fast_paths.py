"""Cutting and reading many cells at once gives what doing so one by one gives."""

import csv
from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from polylearn.datasets.reader import ReadError, read_columns
from polylearn.datasets.reader.column import Column
from polylearn.datasets.reader.parsing import read_plain
from polylearn.datasets.reader.text import TextFile

seeded = settings(max_examples=200, derandomize=True, deadline=None, database=None)
ODD_CELLS = ["", " ", "NA", "nan", "inf", "1e999", "1_2", "-", ".", "1.2.3", "2024-03-01", "é", "#"]
ODD_CELLS += ["7 ", " 7", "+7", "7.", "-.5", "1,200", "2,5", "1e3", "5%", "7-", "9" * 17, "1" * 260]
ODD_CELLS += [
    '"7"',
    '""',
    '"a;b,c"',
    '"a""b"',
    '"a\nb"',
    'a"b',
    ' "7"',
    '"7" ',
    "7\n",
    "7;7",
    "7,7",
]


def no_numbers(piece):
    return np.full(piece.count(b","), np.nan)


def outcome(content, **arguments):
    try:
        raw = read_columns(content, **arguments)
    except ReadError as error:
        return str(error)
    columns = {}
    for name in raw:
        try:
            columns[name] = repr(raw[name].tolist())
        except ReadError as error:
            columns[name] = str(error)
    texts = [raw.text(name).tolist() for name in raw]
    return columns, texts, raw.lines.tolist(), raw.skipped, raw.units, raw.is_short.tolist()


@seeded
@given(
    seed=st.integers(0, 2**32),
    separator=st.sampled_from(",;\t "),
    mark=st.sampled_from(".,"),
    odd=st.lists(st.sampled_from(ODD_CELLS), max_size=4),
    block_cells=st.integers(1, 60),
    skip=st.lists(st.integers(2, 16), max_size=2),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    padding=st.sampled_from(["", "", ">25", "<25"]),
)
def test_a_file_reads_the_same_without_them(
    seed, separator, mark, odd, block_cells, skip, end, padding
):
    random = np.random.default_rng(seed)
    values = random.normal(size=(15, 3)) * 10.0 ** random.integers(-2, 9, 3)
    styles = random.choice([".0f", ".1f", ".3f", ".12f", ".2e", ""], 3)
    cells = np.array([list(map(format, row, styles)) for row in values.tolist()], dtype=object)
    if separator != ",":
        cells = np.vectorize(lambda cell: cell.replace(".", mark), [object])(cells)
    cells.put(random.integers(0, cells.size, len(odd)), odd)
    padded = ([format(cell, padding) for cell in row] for row in ["abc", *cells])
    content = end.join(map(separator.join, padded)).encode()
    with patch("polylearn.datasets.reader.text.BLOCK_CELLS", block_cells):
        fast = outcome(content, separator=separator, skip_lines=skip)
    with (
        patch.object(TextFile, "_regular_cells", return_value=[]),
        patch("polylearn.datasets.reader.parsing._plain_numbers", no_numbers),
    ):
        assert fast == outcome(content, separator=separator, skip_lines=skip)


@seeded
@given(st.lists(st.tuples(*[st.sampled_from(ODD_CELLS)] * 2), min_size=1, max_size=3))
def test_lines_are_cut_as_the_csv_module_cuts_them(rows):
    text = "".join(";".join(row) + "\n" for row in rows)
    if cells := TextFile("x;y\n", ";", False)._regular_cells(text, text.count("\n"), 2):
        parsed = csv.reader(text.splitlines(True), delimiter=";", skipinitialspace=True)
        expected = [cell.strip() for row in parsed for cell in row]
        assert [cell.strip() for cell in cells] == expected


@seeded
@given(st.lists(st.text("0019.-+eE /:é", max_size=26), min_size=1, max_size=8))
def test_no_cell_is_given_a_number_that_python_would_not_give_it(cells):
    read_plain(column := Column("x", set(), "\n".join(cells)))
    values = column.numbers
    assert all(float(c) == v for c, v in zip(cells, values, strict=True) if not np.isnan(v))
