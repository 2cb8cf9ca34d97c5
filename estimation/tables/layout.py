"""How a file is to be read, and the choices that a user has."""

import re
from dataclasses import dataclass

from estimation.errors import InputError, quoted

# Each choice, with its name for a control.
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp949": "Korean (CP949)",
    "cp1252": "Western (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp874": "Thai (Windows-874)",
    "mac-roman": "Western (Mac)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB18030)",
    "cp950": "Traditional Chinese (Big5)",
    "utf-16-le": "UTF-16 without a byte-order mark",
}
SEPARATORS = {
    "\t": "Tab",
    ";": "Semicolon",
    "|": "Bar",
    ",": "Comma",
    " ": "Spaces",
    "": "None (one column)",
}
DECIMALS = {".": "Point (1,234.5)", ",": "Comma (1.234,5)"}
NO_HEADER = 0


@dataclass(frozen=True)
class Layout:
    """What is left at None is settled from the file."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: int | None = None  # the row of column names, counted from 1; or NO_HEADER
    sheet: str | None = None
    missing: tuple[str, ...] = ()  # placeholders, beside the usual spellings
    keep_all: bool = False  # take rows that look like units, totals or remarks as data
    leave_out: str = ""  # rows by their numbers, such as "32, 40-45"

    def __post_init__(self) -> None:
        if self.separator and (len(self.separator) > 1 or self.separator in '"\r\n'):
            raise InputError(f"{quoted(self.separator)} cannot separate cells. Give one character.")
        if self.decimal not in (None, *DECIMALS):
            raise InputError(f"The decimal mark is a point or a comma, not {quoted(self.decimal)}.")
        if self.header is not None and self.header < 0:
            raise InputError("The header row is counted from 1, and 0 means that there is none.")
        spans(self.leave_out)


def spans(rows: str) -> list[tuple[int, int]]:
    """The first and last row of each entry in a list such as "32, 40-45"."""
    found = []
    for entry in re.sub(r"\s*[-–]\s*", "-", rows).replace(",", " ").replace(";", " ").split():
        match = re.fullmatch("([0-9]{1,9})(?:-([0-9]{1,9}))?", entry)
        if not match or not 0 < int(match[1]) <= int(match[2] or match[1]):
            raise InputError(f"Rows to leave out are written like 32, 40-45; not {quoted(entry)}.")
        found.append((int(match[1]), int(match[2] or match[1])))
    return found
