"""Numbers, observations and priors as people type or paste them."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from estimation.errors import InputError, quoted
from estimation.fields import Number
from estimation.models.base import OUTCOME

MAX_CHARACTERS = 2_000_000

_DECIMAL = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,4})?"
_NUMBER = re.compile(rf"({_DECIMAL}) *(%|/ *({_DECIMAL}))?", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_DECIMAL_COMMA = re.compile(r"[+-]?\d*,\d+([eE][+-]?\d+)? *%?")
_OUTCOME_PAIRS = (
    ("1", "0"), ("h", "t"), ("heads", "tails"), ("head", "tail"), ("true", "false"), ("t", "f"),
    ("yes", "no"), ("y", "n"), ("success", "failure"), ("s", "f"), ("win", "loss"), ("w", "l"),
    ("pass", "fail"), ("1.0", "0.0"),
)  # fmt: skip


class Pasted(NamedTuple):
    values: list[float]
    remark: str = ""  # on a reading that the user might not expect


def read_number(text: str, field: Number) -> float:
    """One number: 0.25, 0,25, 25%, 1/4 and 2.5e-1 are the same."""
    cleaned = text.strip().replace("−", "-")
    if not cleaned:
        raise InputError(f"{field.label} needs a number.")
    if "," in cleaned:
        cleaned = _without_commas(cleaned, field)
    match = _NUMBER.fullmatch(cleaned) if len(cleaned) < 100 else None
    divisor = 0 if not match else 100 if match[2] == "%" else float(match[3] or 1)
    if not match or not divisor:
        raise InputError(f"{field.label} must be a number, not {quoted(text)}.")
    return field.check(float(match[1]) / divisor)


def _without_commas(text: str, field: Number) -> str:
    thousands, decimal = _THOUSANDS.fullmatch(text), _DECIMAL_COMMA.fullmatch(text)
    if thousands and decimal and not field.whole:
        readings = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise InputError(f"{quoted(text)} could mean {readings}. Write it as one of those.")
    return text.replace(",", "" if thousands else "." if decimal else ",")


def read_numbers(text: str, field: Number) -> Pasted:
    """A list of numbers, or of outcomes such as HTTHH, parted in any of the usual ways."""
    lines = _lines(text.strip().strip("[]()"))
    remark = ""
    if len(lines) > 1 and not _looks_like_data(lines[0], field):
        remark = heading_remark(lines.pop(0))
    cells = _cells(lines)
    if field is OUTCOME:
        return Pasted(_outcomes(cells), remark)
    wrapped = any(line.endswith(",") and "," in line[:-1] and " " not in line for line in lines)
    if len(cells) == 1:
        cells = _lone_cell(cells[0], field)
    # A comma among other separators is inside a number, unless that reading makes no sense.
    if wrapped or not all(
        "," not in cell or _THOUSANDS.fullmatch(cell) or _DECIMAL_COMMA.fullmatch(cell)
        for cell in cells
    ):
        cells = [part for cell in cells for part in cell.split(",") if part]
    elif any(_DECIMAL_COMMA.fullmatch(cell) and not _THOUSANDS.fullmatch(cell) for cell in cells):
        cells = [cell.replace(",", ".") for cell in cells]
        remark = f"{remark} Commas were read as decimal marks.".strip()
    values: list[float] = []
    try:
        values.extend(read_number(cell, field) for cell in cells)
    except InputError as error:
        raise InputError(f"Entry {len(values) + 1}: {error.message}") from None
    return Pasted(values, remark)


def heading_remark(heading: str) -> str:
    return f"{quoted(heading)} was taken as a heading." if heading else ""


def write_numbers(values: Sequence[float]) -> str:
    """The text that `read_numbers` reads back."""
    return ", ".join(repr(value).removesuffix(".0") for value in values)


def _lone_cell(cell: str, field: Number) -> list[str]:
    """With no other separator, commas part the entries; one between digits might not."""
    if _THOUSANDS.fullmatch(cell) or (not field.whole and _DECIMAL_COMMA.fullmatch(cell)):
        raise InputError(
            f"{quoted(cell)} could be one number or a list. Put a space after each comma of a "
            "list, or write the number without a comma."
        )
    return [part for part in cell.split(",") if part]


def read_labels(text: str, known: Sequence[str] = ()) -> tuple[list[str], str]:
    """A list of category names, and the heading above them if they had one.

    A name takes the spelling of a `known` one that differs from it only in letter case.
    """
    lines = _lines(text)
    folded = Counter(label.casefold() for label in known)
    spelling = {label.casefold(): label for label in known if folded[label.casefold()] == 1}

    def spelled(cell: str) -> str:
        return spelling.get(cell.casefold(), cell)

    unquoted = re.sub(r'"[^"]*"', "", text)
    delimiter = next((mark for mark in "\t;," if mark in unquoted), " " if len(lines) == 1 else "")
    cells = lines
    if delimiter and not (len(lines) == 1 and spelled(lines[0]) in known):
        try:
            rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"This list cannot be read: {error}.") from None
        cells = [cell.strip() for row in rows for cell in row if cell.strip()]
    names, heading = list(map(spelled, cells)), ""
    if len(names) == 1 and names[0] not in known:
        letters = list(map(spelled, names[0]))
        names = letters if names[0].isdecimal() or set(letters) <= set(known) else names
    elif len(lines) > 2 and names and names[0] not in known:
        numbered = not names[0].isdecimal() and all(map(str.isdecimal, names[1:]))
        heading = names.pop(0) if numbered or set(names[1:]) <= set(known) else ""
    return names, heading


def write_labels(labels: Sequence[str]) -> str:
    """The text that `read_labels` reads back."""
    return ", ".join(
        '"' + label.replace('"', '""') + '"' if set(label) & set('",;\t') else label
        for label in labels
    )


def _lines(text: str) -> list[str]:
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            "At most 2 million characters can be pasted here. Open the data as a file."
        )
    lines = [line for raw in text.splitlines() if (line := raw.strip())]
    if len(lines) > 1 and any("\t" in line for line in lines):
        raise InputError("These cells have several columns. Paste one, or use “Open a table”.")
    return lines


def _cells(lines: Sequence[str]) -> list[str]:
    return [cell for cell in re.split(r",?[\s;]+", " ".join(lines) + " ") if cell]


def _looks_like_data(line: str, field: Number) -> bool:
    if (numeric := bool(re.match(r"[+−-]?[.,]?\d", line))) or field is not OUTCOME:
        return numeric
    try:
        _outcomes(_cells([line]) * 2 if line.casefold() != "t" else ["h"])
    except InputError:
        return False
    return True


def _outcomes(cells: Sequence[str]) -> list[float]:
    words = [word for cell in cells for word in cell.casefold().split(",") if word]
    if set(words) == {"t"}:
        raise InputError("T alone could mean tails or true. Write the word, or 0 and 1.")
    for candidates in (words, list("".join(words))):
        seen = set(candidates)
        for success, failure in _OUTCOME_PAIRS:
            if seen <= {success, failure}:
                return [float(word == success) for word in candidates]
    known = {word for pair in _OUTCOME_PAIRS for word in pair}
    odd = next((word for word in words if word not in known and not set(word) <= known), None)
    cause = f"{quoted(odd)} is not an outcome" if odd else "These outcomes mix several notations"
    raise InputError(f"{cause}. Use one of 1 and 0, H and T, yes and no, true and false.")
