"""Columns to CSV that is safe to open in a spreadsheet."""

import csv
import io
import math
from collections.abc import Iterable, Sequence

import numpy as np

from estimation.tables.cells import is_number

_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def write_csv(
    header: Sequence[str], columns: Sequence[Iterable[object]], *, decimal: str | None = "."
) -> str:
    """None and NaN are left empty. With a decimal comma, semicolons separate the cells."""
    mark = decimal or "."
    output = io.StringIO()
    writer = csv.writer(output, delimiter=";" if mark == "," else ",")
    writer.writerow(_cell(name, mark) for name in header)
    texts = ((_cell(value, mark) for value in column) for column in columns)
    writer.writerows(zip(*texts, strict=True))
    return output.getvalue()


def _cell(value: object, decimal: str) -> str:
    if isinstance(value, float | np.floating):
        return "" if math.isnan(value) else _cell(str(value).replace(".", decimal), decimal)
    text = "" if value is None else str(value)
    formula = text.startswith(_FORMULA) or text.lstrip().startswith(_FORMULA)
    return f"'{text}" if formula and not is_number(text) else text
