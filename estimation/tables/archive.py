"""Refuse a small workbook that would fill the memory once it is opened."""

import io
import re
import zipfile

from estimation.errors import InputError

MAX_UNPACKED = 400 * 10**6
MAX_CELLS = 20 * 10**6  # in the rectangle from A1 to the last row and column in use

_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})([0-9]{1,10})"[^<>/]*>')
_SHARED = re.compile(rb't="s"[^<>]*>\s*<(?:\w+:)?v>([0-9]{1,10})<')


def check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        _check_bytes(sum(part.file_size for part in parts))
        shared: list[int] = []
        for part in sorted(parts, key=lambda part: "sharedStrings" not in part.filename):
            # Reading to the stated end fails on a part that understates its size.
            with archive.open(part) as file:
                xml = file.read(part.file_size + 1)
            if "sharedStrings" in part.filename:
                shared = [len(text) for text in re.split(rb"<(?:\w+:)?si\b", xml)[1:]]
            elif "worksheets/" in part.filename:
                _check_sheet(xml, shared)


def check_area(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"A sheet spans {rows:,} rows and {columns:,} columns, and the limit is "
            f"{MAX_CELLS:,} cells. Clear any stray cells, or save the sheet as CSV."
        )


def _check_sheet(xml: bytes, shared: list[int]) -> None:
    # Opening a sheet fills its whole rectangle, and copies shared text into every cell.
    letters, row = set(), b"0"
    for cell in _CELL.finditer(xml):
        letters.add(cell[1])
        row = cell[2]
    check_area(int(row), max(map(_column_number, letters), default=0))
    uses = (int(use[1]) for use in _SHARED.finditer(xml))
    _check_bytes(sum(shared[index] for index in uses if index < len(shared)))


def _column_number(letters: bytes) -> int:
    return _column_number(letters[:-1]) * 26 + letters[-1] - ord("A") + 1 if letters else 0


def _check_bytes(size: int) -> None:
    if size > MAX_UNPACKED:
        limit = f"{MAX_UNPACKED // 10**6} MB"
        raise InputError(f"The workbook unpacks to more than {limit}. Save the sheet as CSV.")
