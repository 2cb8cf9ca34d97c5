"""Users' files and pasted cells, to the data summaries that models take.

A name loads its module when it is first used, so that reading one typed number needs no Arrow.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from estimation.file_limits import BROWSER_LIMIT, COMMAND_LIMIT
from estimation.tables.layout import DECIMALS, ENCODINGS, NO_HEADER, SEPARATORS, Layout
from estimation.tables.question import Answer, Question

if TYPE_CHECKING:
    from estimation.tables.account import Reading
    from estimation.tables.export import write_csv
    from estimation.tables.proposal import propose, suggest, suits
    from estimation.tables.reader import read_table
    from estimation.tables.selection import Selection
    from estimation.tables.summary import summarise
    from estimation.tables.table import Table

_HOMES = {
    "write_csv": "export",
    "propose": "proposal",
    "suggest": "proposal",
    "suits": "proposal",
    "read_table": "reader",
    "Selection": "selection",
    "Reading": "account",
    "summarise": "summary",
    "Table": "table",
}

__all__ = [
    "BROWSER_LIMIT",
    "COMMAND_LIMIT",
    "DECIMALS",
    "ENCODINGS",
    "NO_HEADER",
    "SEPARATORS",
    "Answer",
    "Layout",
    "Question",
    "Reading",
    "Selection",
    "Table",
    "propose",
    "read_table",
    "suggest",
    "suits",
    "summarise",
    "write_csv",
]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
