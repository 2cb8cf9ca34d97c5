"""Delimited text to rows of cells."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

import chardet

from estimation.errors import InputError, quoted
from estimation.tables.cells import NUMBER, is_number
from estimation.tables.grid import MAX_COLUMNS, Grid, batched, check_size
from estimation.tables.header import COMMENT, SAMPLE
from estimation.tables.layout import Layout
from estimation.tables.question import Answer, Question

_ASCII = bytes(range(128))
_LONGEST_LINE = 2**22
_NOT_TEXT = "If it is CSV or plain text, choose its encoding."
_SPACED = re.compile(r"\W*[0-9]{1,2} [0-9]{3}")  # 1 200 may be one number; 120 200 is likelier two
_NEVER = "\x1f"  # stands for the separator of a file that has none
# A number that fills its line, or its place between other separators: its commas are its own.
_WHOLE_CELL = re.compile(rf"(?<![^;|\t]) *(?:{NUMBER[',']}|{NUMBER['.']}) *(?![^;|\t\r\n])")


def read_text(
    data: bytes, layout: Layout, limit: int, advance: Callable[[float], None]
) -> tuple[Grid, Layout]:
    encoding = layout.encoding or _encoding(data)
    try:
        encoding = codecs.lookup(encoding).name.removesuffix("-sig")
        buffer = io.BytesIO(data)
        stream = io.TextIOWrapper(buffer, encoding.replace("utf-8", "utf-8-sig"), newline="")
    except (LookupError, ValueError):
        raise InputError(f"There is no text encoding called {quoted(encoding)}.") from None

    def batches() -> Iterator[list[str]]:
        stream.seek(0)
        while batch := stream.readlines(2**20):
            advance(buffer.tell() / len(data))
            if len(batch[-1]) > _LONGEST_LINE:
                raise InputError(f"A line can have at most {_LONGEST_LINE:,} characters.")
            yield batch

    try:
        head = stream.read(2**18)
        if "\0" in head:
            raise InputError(f"The file is not text: it has NUL bytes in it. {_NOT_TEXT}")
        separator = _separator(head, layout) if layout.separator is None else layout.separator
        rows = _checked(_reader(chain.from_iterable(batches()), separator, strict=True))
        if separator in ("\t", " ") and _has_row_names(head, separator):
            rows = chain([["", *next(rows)]], rows)
        grid = Grid(batched(rows), limit)
        return grid, replace(layout, encoding=encoding, separator=separator, sheet=None)
    except UnicodeError:
        raise InputError(f"The file is not {encoding} text. Choose another encoding.") from None


def _encoding(data: bytes) -> str:
    # Lines of plain ASCII, and lines that repeat a label, drown the few that tell. The
    # first line stays: without any ordinary text, a lone £ passes for Thai.
    plain = data.isascii()
    lines = () if plain else (line for line in io.BytesIO(data) if not line.isascii())
    telling: dict[bytes, bytes] = {}
    for line in chain([io.BytesIO(data).readline()], islice(lines, 20_000)):
        telling.setdefault(line.translate(None, _ASCII), line)
    found = chardet.detect(
        data[:1000] if plain else b"".join(telling.values()),
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO,
        prefer_superset=not plain,
        compat_names=False,
    )
    return "utf-8" if found["encoding"] in (None, "ascii") else str(found["encoding"])


def _has_row_names(head: str, separator: str) -> bool:
    """R writes a quoted name before each row, and no heading above those names."""
    lines = head[: csv.field_size_limit() // 2].splitlines()[:3]
    if len(lines) < 3 or not all(line.startswith('"') for line in lines):
        return False
    names, *rows = _reader(lines, separator)
    named = all(len(row) == len(names) + 1 and row[-1] for row in rows)
    return named and len(names) > 1 and any(map(is_number, rows[0]))


def _reader(lines: Iterable[str], separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator or _NEVER, skipinitialspace=True, strict=strict)


def _checked(rows: Iterator[list[str]]) -> Iterator[list[str]]:
    done = 0
    try:
        for row in rows:
            done += 1
            if len(row) > MAX_COLUMNS:
                check_size(done, len(row), 0, 0)
            yield row
    except csv.Error as error:
        cause = "a quotation mark that is not closed at the end of its cell"
        if "limit" in str(error):
            cause = f"a cell of more than {csv.field_size_limit():,} characters, or {cause}"
        raise InputError(f"Row {done + 1} has {cause}. Mend it, or change the separator.") from None


def _separator(head: str, layout: Layout) -> str:
    """The separator that divides the most rows alike."""
    if stated := re.match(r'"?sep=([^"\r\n])"?[\r\n]', head):
        return stated[1]
    # Half the limit on a cell's size keeps a wrong separator from running into it.
    lines = io.StringIO(head[: csv.field_size_limit() // 2], newline="").readlines()
    lines = [line for line in lines[(layout.header or 1) - 1 :] if line.strip()]
    lines = ([line for line in lines if not re.match(COMMENT, line)] or lines)[:SAMPLE]
    masked = [_WHOLE_CELL.sub("0", line) for line in lines]
    scores = {each: _score(lines, masked, each) for each in "\t;|,"}
    # Below a name with no comma, lines such as 1,5 are one column, whatever the title holds.
    bare = [index for index, line in enumerate(masked) if line.strip() == "0"]
    if 2 * len(bare) >= len(lines) > 0 and "," not in masked[max(bare[0] - 1, 0)]:
        scores[","] = 0
    if any(scores.values()):
        return max(scores, key=scores.__getitem__)
    if lines and all("," in line and is_number(line.strip()) for line in lines):
        if layout.decimal is None:
            raise _one_or_two(lines[0], ",", Answer("One number", "decimal", ","))
        return ""
    if _has_row_names(head, " "):
        return " "
    rows = list(_reader((line.strip() for line in lines), " "))
    aligned = len({len(row) for row in rows}) == 1 and len(rows[0]) > 1
    if (
        aligned
        and all(is_number(line.strip()) for line in lines)
        and any(map(_SPACED.match, lines))
    ):
        raise _one_or_two(lines[0], " ", Answer("One number", "separator", ""))
    return " " if aligned and any(map(is_number, rows[-1])) else ""


def _one_or_two(line: str, separator: str, one: Answer) -> Question:
    message = f"{quoted(line)} could be one number or two. Set the separator or the decimal mark."
    return Question(message, one, Answer("Two numbers", "separator", separator))


def _score(lines: list[str], masked: list[str], separator: str) -> int:
    """It grows with the rows that `separator` divides alike; 0 if it only occurs in passing."""
    rows = list(_reader(lines, separator))
    divided = [row for row in rows if len(row) > 1]
    if not divided:
        return 0
    # A few rows make a table only if they hold numbers and all the other lines are its title.
    below_titles = len(rows) - rows.index(divided[0])
    numeric = any(is_number(cell.strip()) for row in divided for cell in row)
    if 2 * len(divided) < (below_titles if numeric else len(rows)):
        return 0
    if len(rows[0]) == 1 and len(divided) == 1:
        return 0
    rows = [row for row in _reader(masked, separator) if len(row) > 1]
    # A separator that only indents or pads the rows loses to any that divides them.
    lengths = Counter(len(row) for row in rows if sum(bool(cell.strip()) for cell in row) > 1)
    return max(lengths.values(), default=0) + bool(rows)
