"""A workbook's sheet to rows of cells."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import cast

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from estimation.errors import InputError, quoted
from estimation.tables.archive import check_archive, check_area
from estimation.tables.cells import folded
from estimation.tables.grid import Grid
from estimation.tables.layout import Layout

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
SIGNATURES = (_ZIP, _OLD_EXCEL)
_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


def read_workbook(
    data: bytes, layout: Layout, advance: Callable[[float], None]
) -> tuple[Grid, Layout, tuple[str, ...]]:
    """The chosen sheet, or else the first that holds anything, and the names of all."""
    # A typed number has no decimal mark, so it is written with the one that text cells use.
    decimal = layout.decimal or "."
    try:
        if data.startswith(_ZIP):
            check_archive(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda each: each.visible != SheetVisibleEnum.Visible)
        names = tuple(each.name for each in sheets)
        for name in names if layout.sheet is None else [_named(layout.sheet, names)]:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.end:
                check_area(sheet.end[0] + 1, sheet.end[1] + 1)
                grid = Grid(_rows(sheet, decimal, advance))
                settled = replace(layout, encoding=None, separator=None, decimal=decimal)
                return grid, replace(settled, sheet=name), names
    except PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"This workbook is damaged, or not Excel's: {quoted(error)}.") from None
    raise InputError(f"The {'workbook' if layout.sheet is None else 'sheet'} is empty.")


def _named(wanted: str, names: tuple[str, ...]) -> str:
    for name in names:
        if folded(name) == folded(wanted):
            return name
    raise InputError(f"There is no sheet {quoted(wanted)}, only {', '.join(map(quoted, names))}.")


def _rows(
    sheet: CalamineSheet, decimal: str, advance: Callable[[float], None]
) -> Iterator[list[str]]:
    height = sheet.total_height + 1
    rows = cast(Iterator[list[object]], sheet.iter_rows(preserve_errors=True))
    for index, row in enumerate(rows):
        if not index % 10_000:
            advance(index / height)
        yield [_text(cell, decimal) for cell in row]


def _text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.value if isinstance(cell, CellError) else str(cell)
