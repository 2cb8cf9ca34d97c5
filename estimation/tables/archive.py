"""Refuse a small workbook that would fill the memory once it is opened."""

import io
import re
import zipfile
from array import array
from collections import deque
from collections.abc import Iterator, Sequence

from estimation.errors import InputError
from estimation.file_limits import BROWSER_CELLS

MAX_UNPACKED = 400 * 10**6
_PIECE = 2**20

_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})([0-9]{1,10})"[^<>/]*>')
_SHARED = re.compile(rb't="s"[^<>]*>\s*<(?:\w+:)?v>([0-9]{1,10})<')


def check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        _check_bytes(sum(part.file_size for part in parts))
        shared = array("I")
        for part in sorted(parts, key=lambda part: "sharedStrings" not in part.filename):
            if "sharedStrings" in part.filename:
                for xml in pieces(archive, part, b"t>"):
                    continued, *texts = map(len, re.split(rb"<(?:\w+:)?si\b", xml))
                    if shared:
                        shared[-1] += continued
                    shared.extend(texts)
            elif "worksheets/" in part.filename:
                _check_sheet(pieces(archive, part, b"row>"), shared)
            else:
                deque(pieces(archive, part, b""), 0)  # fails on a part that understates its size


def pieces(
    archive: zipfile.ZipFile, part: zipfile.ZipInfo, end: bytes, size: int = _PIECE
) -> Iterator[bytes]:
    """A part of the archive, a piece at a time, cut after `end`."""
    rest = b""
    with archive.open(part) as file:
        while more := file.read(size):
            rest += more
            if (last := rest.rfind(end)) >= 0:
                yield rest[: last + len(end)]
                rest = rest[last + len(end) :]
    yield rest


def check_area(rows: int, columns: int) -> None:
    if rows * columns > BROWSER_CELLS:
        raise InputError(
            f"A sheet spans {rows:,} rows and {columns:,} columns, and the limit is "
            f"{BROWSER_CELLS:,} cells. Clear any stray cells, or save the sheet as CSV."
        )


def _check_sheet(sheet: Iterator[bytes], shared: Sequence[int]) -> None:
    # Opening a sheet fills its whole rectangle, and copies shared text into every cell.
    letters, row, size = set[bytes](), b"0", 0
    for xml in sheet:
        if found := _CELL.findall(xml):
            letters.update(column for column, _ in found)
            row = found[-1][1]
        check_area(int(row), max(map(_column_number, letters), default=0))
        size += sum(
            shared[index] for index in map(int, _SHARED.findall(xml)) if index < len(shared)
        )
        _check_bytes(size)


def _column_number(letters: bytes) -> int:
    return _column_number(letters[:-1]) * 26 + letters[-1] - ord("A") + 1 if letters else 0


def _check_bytes(size: int) -> None:
    if size > MAX_UNPACKED:
        limit = f"{MAX_UNPACKED // 10**6} MB"
        raise InputError(f"The workbook unpacks to more than {limit}. Save the sheet as CSV.")
