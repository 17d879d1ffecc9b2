"""Read a table as people really save one, and never guess in silence.

A file passes through these modules in turn:

    source      its bytes, within the limits
    text        rows of cells from CSV and its kin (cut by ``separator`` or ``aligned``)
    workbook    rows of cells from a spreadsheet (``percent`` finds those shown as that)
    header      which row names the columns, and where the data starts
    grid        the ``cells`` below it, and the numbers among them that are ``plain``
    columns     the numbers in each column (``spelling`` and ``units`` know how people write one)
    rows        which rows are data, and which are notes (``totals`` and ``foot`` find summaries)
    raw         all of that in one call, which gives every column
    read        a table of numbers from those (``choice`` picks them, passing over
                ``identifiers``, and ``report`` tells of the rest)
"""

from polylearn.datasets.reader.error import ReadError
from polylearn.datasets.reader.raw import Columns, list_columns, list_sheets, read_columns
from polylearn.datasets.reader.read import read_table

__all__ = ["Columns", "ReadError", "list_columns", "list_sheets", "read_columns", "read_table"]
