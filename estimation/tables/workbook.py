"""A workbook's sheet to rows of cells."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import cast

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from estimation.errors import InputError, quoted
from estimation.tables.archive import check_archive, check_area
from estimation.tables.cells import folded
from estimation.tables.grid import Grid, batched
from estimation.tables.slices import slices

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


def sheet_names(data: bytes) -> tuple[str, ...]:
    """A workbook's sheets, the visible ones first."""
    with _refusing_damage():
        if data.startswith(_ZIP):
            check_archive(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda each: each.visible != SheetVisibleEnum.Visible)
        return tuple(each.name for each in sheets)


def read_sheet(
    data: bytes, name: str, decimal: str, limit: int, advance: Callable[[float], None]
) -> Grid:
    """A typed number has no decimal mark, so it is written with the one that text cells use."""
    with _refusing_damage():
        return Grid(batched(_rows(data, name, decimal, advance)), limit)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"This workbook is damaged, or not Excel's: {quoted(error)}.") from None


def find_sheet(wanted: str, names: tuple[str, ...]) -> str:
    for name in names:
        if folded(name) == folded(wanted):
            return name
    raise InputError(f"There is no sheet {quoted(wanted)}, only {', '.join(map(quoted, names))}.")


def _rows(
    data: bytes, name: str, decimal: str, advance: Callable[[float], None]
) -> Iterator[list[str]]:
    done = 0
    for content in slices(data, name) if data.startswith(_ZIP) else [data]:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if not sheet.start or not sheet.end:
            continue
        check_area(sheet.end[0] + 1, sheet.end[1] + 1)
        # A slice's rows keep their numbers, where the file gives any, but not their indent.
        skipped = done if sheet.start[0] >= done else 0
        indent = [] if content is data else [""] * sheet.start[1]
        rows = cast(Iterator[list[object]], sheet.iter_rows(preserve_errors=True))
        for row in islice(rows, skipped, None):
            if not done % 10_000:
                advance(
                    done / (done + 300_000) if content is not data else done / (sheet.end[0] + 1)
                )
            done += 1
            yield indent + [_text(cell, decimal) for cell in row]


def _text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.value if isinstance(cell, CellError) else str(cell).replace("\0", "")
