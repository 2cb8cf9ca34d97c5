"""A column as numbers, with the decimal mark, units and placeholders that it uses."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from estimation.errors import InputError, quoted
from estimation.numerics import Array
from estimation.tables import arrays, cells
from estimation.tables.grid import Texts
from estimation.tables.layout import DECIMALS
from estimation.tables.question import Answer
from estimation.tables.rows import Rows

_MARKS = {".": "point", ",": "comma"}
DATE_ADVICE = "For durations, add a column that holds each end date less its start date."
# Cells that hold an observation, so that leaving them out would bias the result.
_NOT_QUITE_NUMBERS = {
    cells.DATE: f"is a date, not a number. {DATE_ADVICE}",
    r"\d+:\d\d(?::\d\d)?(?:\.\d+)?": "is a time, not a number. Write it in one unit, as seconds.",
    r"\d[\d.,]* ?\+|> ?\d[\d.,]*": "is a bound, not a number. For a duration that was cut short, "
    "write the number alone, and mark its row in a column of censoring.",
}


def read_numbers(table: Rows, column: str, *, whole: bool) -> tuple[Array, list[str]]:
    texts = table.texts(column)
    decimal = table.layout.decimal or arrays.decimal_mark(texts)
    decimal = decimal or _unproven_mark(table, column, texts, whole)
    numbers = arrays.parse(texts, decimal)
    bad = ~np.isfinite(numbers)
    bad[bad] = ~arrays.among(texts.filter(bad), (*cells.MISSING, *table.layout.missing))
    if bad.any():
        raise _unreadable(table, column, int(np.argmax(bad)), decimal)
    if table.layout.missing:
        named = pa.array([each.strip() for each in table.layout.missing], pa.string())
        values = arrays.parse(named, decimal)
        values = np.where(np.isnan(values), arrays.parse(named, "."), values)
        numbers[np.isin(numbers, values) | np.isinf(numbers)] = np.nan
    if whole and (shares := arrays.containing(texts, "%") & ~np.isnan(numbers)).any():
        complaint = "is a percentage, not a count. Choose the column that holds the counts."
        raise table.error(column, int(np.argmax(shares)), complaint)
    return numbers, _notes_on(table, column, texts, numbers)


def _unproven_mark(table: Rows, column: str, texts: Texts, whole: bool) -> str:
    """The decimal mark where no cell proves it: the usual one, if there is no real doubt."""
    doubtful = arrays.containing(texts, ".,")
    marked = texts.filter(doubtful)
    doubtful[doubtful] = arrays.matching(marked, cells.TWO_WAYS) & arrays.matching(
        marked, cells.NUMBER["."]
    )
    if not doubtful.any():
        return "."
    row = int(np.argmax(doubtful))
    separator = table.layout.separator
    if "," in str(texts[row]):
        clear = whole or separator == ","
    else:
        clear = separator == "," or not (whole or separator == ";")
    if not clear:
        complaint = "could hold a decimal mark or a thousands separator. Set the decimal mark."
        answers = (Answer(text, "decimal", mark) for mark, text in DECIMALS.items())
        raise table.error(column, row, complaint, *answers)
    return "."


def _unreadable(table: Rows, column: str, row: int, decimal: str) -> InputError:
    cell = table.cell(column, row)
    marks = cells.marks_for(cell)
    if decimal in marks:
        return table.error(column, row, "is too large a number.")
    if marks:
        complaint = (
            f"is not a number with a decimal {_MARKS[decimal]}. "
            f"Correct it, or set the decimal mark to {_MARKS[marks[0]]}."
        )
        return table.error(column, row, complaint)
    for pattern, complaint in _NOT_QUITE_NUMBERS.items():
        if re.fullmatch(pattern, cell):
            return table.error(column, row, complaint)
    return table.stray(column, row, "is not a number.")


def _notes_on(table: Rows, column: str, texts: Texts, numbers: Array) -> list[str]:
    """Say what was made of commas and units. Units that differ are an error."""
    special = arrays.containing(texts, f", {cells.UNITS}")
    rows = np.flatnonzero(special & ~np.isnan(numbers))
    if not len(rows):
        return []
    known = np.flatnonzero(~np.isnan(numbers))
    units = pc.replace_substring_regex(texts.take(known), f"[^{cells.UNITS}]+", "")
    kinds = units.unique().to_pylist()
    if (odd := cells.odd_unit(kinds)) is not None:
        complaint = f"is not in {next(filter(None, kinds))}, as other cells are. Use one unit."
        raise table.error(column, known[pc.index(units, kinds[odd]).as_py()], complaint)
    example = f"{quoted(texts[rows[0]])} was read as {numbers[rows[0]]:.15g}"
    return [f"In {quoted(table.find(column))}, {example}, and the others likewise."]


def suspected_placeholder(numbers: Array) -> float | None:
    """The least or greatest value, if it recurs and stands far from all the others."""
    values, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    if len(values) < 3:
        return None
    for end, rest in ((0, values[1:]), (-1, values[:-1])):
        gap = abs(values[end] / 2 - rest[end] / 2)
        low, high = np.quantile(rest / 2, [0.1, 0.9])
        # Among a few values, any gap looks wide. Below positive ones, a narrower gap tells.
        widths = 10 if len(rest) < 5 else 0.25 if values[end] < 0 <= rest[0] else 2
        if counts[end] >= 3 and gap / widths > high - low:
            return float(values[end])
    return None
