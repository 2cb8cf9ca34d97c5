"""A file, a DataFrame or pasted cells to a Table."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Protocol

import pyarrow as pa

from estimation.errors import InputError, quoted
from estimation.file_limits import BROWSER_LIMIT
from estimation.tables import workbook
from estimation.tables.columnar import PARQUET, read_frame, read_parquet
from estimation.tables.formats import load
from estimation.tables.layout import Layout
from estimation.tables.table import Table
from estimation.tables.text import read_text

_AUTOMATIC = Layout()


class DataFrame(Protocol):
    """A pandas DataFrame, described so that pandas need not be imported."""

    @property
    def iloc(self) -> object: ...


class SheetError(InputError):
    """A workbook's sheet cannot be read. Another of its `sheets` may be the one that is wanted."""

    sheets: tuple[str, ...] = ()


def read_table(
    source: bytes | Path | str | DataFrame,
    name: str = "",
    layout: Layout = _AUTOMATIC,
    *,
    limit: int = BROWSER_LIMIT,
    progress: Callable[[float, str], None] | None = None,
) -> Table:
    """Read text, a workbook or Parquet, told apart by content; or a pandas DataFrame.

    `source` is a path, a file's bytes or the frame, and `name` is only for messages. `layout`
    overrides how it is read. `limit` is the largest file in bytes. `progress` is called with the
    share that is done and a few words.

    >>> read_table(b"arm;spent\\nA;1,5\\nB;2,25\\n").numbers("spent").tolist()
    [1.5, 2.25]
    """
    if isinstance(source, str):
        source = Path(source)
    name = name or (source.name if isinstance(source, Path) else "the table")

    def advance(fraction: float) -> None:
        if progress:
            progress(fraction, f"Reading {name}")

    advance(0.0)
    decimal = layout.decimal or "."
    typed = replace(layout, encoding=None, separator=None, decimal=decimal)
    named = replace(typed, sheet=None, header=1 if layout.header is None else layout.header)
    if not isinstance(source, bytes | Path):
        if not hasattr(source, "iloc") or not hasattr(source, "columns"):
            raise InputError("A table is read from a path, from bytes or from a pandas DataFrame.")
        table = Table(name, read_frame(source, decimal, limit), named)
    elif (data := load(source, name, limit)).startswith(workbook.SIGNATURES):
        table = _read_workbook(data, name, typed, limit, advance)
    elif data.startswith(PARQUET) and b"\0" in data[:1000]:
        table = Table(name, read_parquet(data, decimal, limit, advance), named)
    else:
        grid, settled = read_text(data, layout, limit, advance)
        del data
        table = Table(name, grid, settled)
    table.asked = layout
    pa.default_memory_pool().release_unused()
    advance(1.0)
    return table


def _read_workbook(
    data: bytes, name: str, layout: Layout, limit: int, advance: Callable[[float], None]
) -> Table:
    """The chosen sheet, or else the first that is more than a cover."""
    sheets = workbook.sheet_names(data)
    covers, problems = [], []
    for sheet in sheets if layout.sheet is None else [workbook.find_sheet(layout.sheet, sheets)]:
        try:
            grid = workbook.read_sheet(data, sheet, layout.decimal or ".", limit, advance)
            if not grid.filled.any():
                continue
            table = Table(name, grid, replace(layout, sheet=sheet), sheets)
        except InputError as error:
            problems.append(f"Sheet {quoted(sheet)}: {error.message}")
            continue
        if len(sheets) == 1 or layout.sheet is not None or not table.is_cover():
            return table
        covers.append(table)
    if covers:
        return max(covers, key=lambda cover: len(cover) * len(cover.columns))
    refusal = SheetError(problems[0] if problems else "The sheet is empty.")
    refusal.sheets = sheets
    raise refusal
