"""Read a table as people really save one, and never guess in silence.

A file passes through these modules in turn:

    source      its bytes, within the limits
    text        rows of cells from CSV and its kin (cut by ``separator`` or ``aligned``)
    workbook    rows of cells from a spreadsheet
    header      which row names the columns, and where the data starts
    grid        the cells below it, column by column
    columns     the numbers in each column (``spelling`` knows how people write one)
    rows        which rows are data, and which are notes (``totals`` and ``foot`` find summaries)
    choice      the target and the features
    report      what was left out, in words
"""

from polylearn.datasets.reader.read import list_columns, read_table

__all__ = ["list_columns", "read_table"]
