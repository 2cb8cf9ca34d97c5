"""A file or pasted cells to a Table."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from estimation.errors import InputError, quoted
from estimation.file_limits import BROWSER_LIMIT, MEGABYTE
from estimation.tables.layout import Layout
from estimation.tables.structure import find_structure
from estimation.tables.table import Table
from estimation.tables.text import read_text
from estimation.tables.workbook import SIGNATURES, read_workbook

_AUTOMATIC = Layout()


def read_table(
    source: bytes | Path,
    name: str,
    layout: Layout = _AUTOMATIC,
    *,
    limit: int = BROWSER_LIMIT,
    progress: Callable[[float, str], None] | None = None,
) -> Table:
    """Read text or a workbook, told apart by content. `name` is only for messages."""

    def advance(fraction: float) -> None:
        if progress:
            progress(fraction, f"Reading {name}")

    advance(0.0)
    data = _bytes(source, name, limit)
    if not data:
        raise InputError("The file is empty.")
    sheets: tuple[str, ...] = ()
    if data.startswith(SIGNATURES):
        grid, settled, sheets = read_workbook(data, layout, advance)
    else:
        grid, settled = read_text(data, replace(layout, sheet=None), advance)
    del data
    structure = find_structure(grid, settled)
    if len(sheets) > 1 and layout.sheet is None:
        structure.notes.insert(0, f"Read the sheet {quoted(settled.sheet)}, of {len(sheets)}.")
    table = Table(name, grid, structure, settled, sheets)
    advance(1.0)
    return table


def _bytes(source: bytes | Path, name: str, limit: int) -> bytes:
    too_large = InputError(f"{quoted(name)} is larger than the limit of {limit / MEGABYTE:g} MB.")
    if isinstance(source, Path):
        try:
            if source.stat().st_size > limit:
                raise too_large
            with source.open("rb") as file:
                source = file.read(limit + 1)  # a pipe states no size
        except OSError as error:
            raise InputError(f"{quoted(name)} cannot be read: {error.strerror}.") from None
    if len(source) > limit:
        raise too_large
    return source
