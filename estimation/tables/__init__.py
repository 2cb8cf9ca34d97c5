"""Users' files and pasted cells, to the data summaries that models take."""

from estimation.file_limits import BROWSER_LIMIT, COMMAND_LIMIT
from estimation.tables.export import write_csv
from estimation.tables.layout import DECIMALS, ENCODINGS, NO_HEADER, SEPARATORS, Layout
from estimation.tables.reader import read_table
from estimation.tables.selection import Selection, suggest, suits
from estimation.tables.summary import Reading, summarise
from estimation.tables.table import Table

__all__ = [
    "BROWSER_LIMIT",
    "COMMAND_LIMIT",
    "DECIMALS",
    "ENCODINGS",
    "NO_HEADER",
    "SEPARATORS",
    "Layout",
    "Reading",
    "Selection",
    "Table",
    "read_table",
    "suggest",
    "suits",
    "summarise",
    "write_csv",
]
