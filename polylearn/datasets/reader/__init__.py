"""Read a table as people really save one, and never guess in silence.

A file passes through these modules in turn:

    source      its bytes, within the limits
    text        rows of cells from CSV and its kin, or from ``aligned`` text
    workbook    rows of cells from a spreadsheet
    header      which row names the columns, and where the data starts
    grid        the text of each ``column`` below it
    parsing     the numbers in that text (``spelling`` knows how people write one)
    rows        which rows are data, and which are notes or summaries
    raw         all of that in one call, which gives every column
    read        a table of numbers from those, less the columns whose ``names`` mark them as labels
"""

from polylearn.datasets.reader.raw import Columns, list_columns, read_columns
from polylearn.datasets.reader.read import read_table
from polylearn.datasets.reader.source import ReadError
from polylearn.datasets.reader.workbook import list_sheets

__all__ = ["Columns", "ReadError", "list_columns", "list_sheets", "read_columns", "read_table"]
