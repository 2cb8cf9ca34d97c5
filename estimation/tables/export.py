"""Columns to CSV that is safe to open in a spreadsheet."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from estimation.tables.cells import is_number

if TYPE_CHECKING:
    from estimation.tables.table import Table

_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_NEGATIVE = r"-[0-9]+(?:[.,][0-9]+)?"  # the commonest case, which is quick to clear
_is_negative = re.compile(_NEGATIVE).fullmatch
_CELLS_A_PIECE = 60_000


def write_csv(
    header: Sequence[str], columns: Sequence[Iterable[object]], *, decimal: str | None = "."
) -> str:
    """None and NaN are left empty. With a decimal comma, semicolons separate the cells."""
    mark = decimal or "."
    texts = ((_cell(value, mark) for value in column) for column in columns)
    names = [_cell(name, mark) for name in header]
    return _lines([names, *zip(*texts, strict=True)], ";" if mark == "," else ",")


def extended(table: "Table", added: Callable[[slice], Mapping[str, Any]]) -> Iterator[str]:
    """A table as CSV, piece by piece, with the arrays that `added` gives for each run of rows."""
    mark = table.layout.decimal or "."
    separator = ";" if mark == "," or table.layout.separator == ";" else ","
    size = _CELLS_A_PIECE // (len(table.columns) + 8) + 1
    for start in range(0, len(table), size):
        part, kept = slice(start, start + size), np.zeros(len(table), dtype=bool)
        kept[part] = True
        rows, new = table.only(kept, ""), added(part)
        if not start:
            yield _lines([[_cell(name, mark) for name in (*table.columns, *new)]], separator)
        given = (_cells(rows.text(name), mark) for name in table.columns)
        worked_out = (
            _numbers(each, mark) if each.dtype.kind == "f" else _cells(each.tolist(), mark)
            for each in new.values()
        )
        yield _lines(zip(*given, *worked_out, strict=True), separator)


def guarded_cells(table: "Table") -> int:
    """How many of a table's cells are written with an apostrophe before them."""
    from estimation.tables import arrays  # here, as writing plain lists needs no Arrow

    count = sum(map(_is_formula, table.columns))
    for texts in map(table.texts, table.columns):
        marked = texts.filter(arrays.matching(texts, r"(?s)\s*[-=+@\t\r].*"))
        count += sum(
            map(_is_formula, marked.filter(~arrays.matching(marked, _NEGATIVE)).to_pylist())
        )
    return count


def _lines(rows: Iterable[Iterable[str]], separator: str) -> str:
    output = io.StringIO()
    csv.writer(output, delimiter=separator).writerows(rows)
    return output.getvalue()


def _numbers(values: Any, decimal: str) -> list[str]:
    return [
        text.replace(".", decimal) if text != "nan" else "" for text in map(str, values.tolist())
    ]


def _cells(values: Iterable[object], decimal: str) -> list[str]:
    return [_cell(value, decimal) for value in values]


def _cell(value: object, decimal: str) -> str:
    if isinstance(value, float | np.floating):
        return "" if math.isnan(value) else _cell(str(value).replace(".", decimal), decimal)
    text = "" if value is None else str(value)
    return f"'{text}" if _is_formula(text) else text


def _is_formula(text: str) -> bool:
    marked = text.startswith(_FORMULA) or text.lstrip().startswith(_FORMULA)
    return marked and not _is_negative(text) and not is_number(text)
