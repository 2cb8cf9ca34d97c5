"""Numbers, observations and priors as people type or paste them."""

import ast
import csv
import io
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from estimation.distributions import FAMILIES, Family, read_prior
from estimation.errors import InputError, quoted
from estimation.fields import Number, Several, fields_of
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
    heading: str = ""  # a first line that was taken as the column's name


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
    lines = _lines(text)
    heading = ""
    if len(lines) > 1 and not _looks_like_data(lines[0], field):
        heading = lines.pop(0)
    cells = _cells(lines)
    if field is OUTCOME:
        return Pasted(_outcomes(cells), heading)
    if len(cells) == 1:
        cells = _lone_cell(cells[0], field)
    # A comma among other separators is inside a number, unless that reading makes no sense.
    if not all(
        "," not in cell or _THOUSANDS.fullmatch(cell) or _DECIMAL_COMMA.fullmatch(cell)
        for cell in cells
    ):
        cells = [part for cell in cells for part in cell.split(",") if part]
    elif any(_DECIMAL_COMMA.fullmatch(cell) and not _THOUSANDS.fullmatch(cell) for cell in cells):
        cells = [cell.replace(",", " " if field.whole else ".") for cell in cells]
        cells = " ".join(cells).split()
    values: list[float] = []
    try:
        values.extend(read_number(cell, field) for cell in cells)
    except InputError as error:
        raise InputError(f"Entry {len(values) + 1}: {error.message}") from None
    return Pasted(values, heading)


def _lone_cell(cell: str, field: Number) -> list[str]:
    """With no other separator, commas part the entries; one between digits might not."""
    if _THOUSANDS.fullmatch(cell) or (not field.whole and _DECIMAL_COMMA.fullmatch(cell)):
        raise InputError(
            f"{quoted(cell)} could be one number or a list. Put a space after each comma of a "
            "list, or write the number without a comma."
        )
    return [part for part in cell.split(",") if part]


def read_labels(text: str, known: Sequence[str] = ()) -> tuple[list[str], str]:
    """A list of category names, and the heading above them if they had one."""
    lines = _lines(text)
    spelling = {label.casefold(): label for label in known}
    delimiter = next((mark for mark in "\t;," if mark in text), " " if len(lines) == 1 else "\n")
    if delimiter == "\n" or (len(lines) == 1 and lines[0].casefold() in spelling):
        cells = lines
    else:
        try:
            rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"This list cannot be read: {error}.") from None
        cells = [cell.strip() for row in rows for cell in row if cell.strip()]
    lone = cells[0].casefold() if len(cells) == 1 else ""
    if lone not in spelling and lone and (lone.isdecimal() or set(lone) <= spelling.keys()):
        cells = list(cells[0])
    heading = ""
    if len(lines) > 2 and cells[0].casefold() not in spelling:
        rest = {cell.casefold() for cell in cells[1:]}
        if rest <= spelling.keys() or (not cells[0].isdecimal() and all(map(str.isdecimal, rest))):
            heading = cells.pop(0)
    return [spelling.setdefault(cell.casefold(), cell) for cell in cells], heading


def write_labels(labels: Sequence[str]) -> str:
    """The text that `read_labels` reads back."""

    def cell(label: str) -> str:
        output = io.StringIO()
        csv.writer(output, lineterminator="").writerow([label])
        return output.getvalue()

    return ", ".join(map(cell, labels))


def _lines(text: str) -> list[str]:
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            "At most 2 million characters can be pasted here. Open the data as a file."
        )
    lines = [line for raw in text.strip().strip("[]()").splitlines() if (line := raw.strip())]
    if len(lines) > 1 and any("\t" in line for line in lines):
        raise InputError("These cells have several columns. Paste one, or use “Open a table”.")
    return lines


def _cells(lines: Sequence[str]) -> list[str]:
    return [cell for cell in re.split(r",?[\s;]+", " ".join(lines) + " ") if cell]


def _looks_like_data(line: str, field: Number) -> bool:
    if field is not OUTCOME:
        return bool(re.match(r"[+−-]?[.,]?\d", line))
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


def read_prior_call(text: str) -> Family:
    """A prior written as a call, such as beta(2, 2) or discrete([0.5, 0.6], weights=[4, 1])."""
    try:
        # Parsed only: nothing in the text is ever run.
        call = _call_as_json(ast.parse(text.strip().replace("−", "-"), mode="eval").body)
    except InputError:
        raise
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise InputError(f"{quoted(text)} is not a prior. Write one like beta(2, 2).") from None
    return read_prior(call)


def _call_as_json(node: ast.expr) -> Any:
    if isinstance(node, ast.List | ast.Tuple):
        return [_call_as_json(entry) for entry in node.elts]
    if isinstance(node, ast.Name):
        return {"family": node.id.lower()}
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Name):
        return ast.literal_eval(node)
    name = node.func.id.lower()
    if name not in FAMILIES:
        return {"family": name}
    fields = fields_of(FAMILIES[name])
    values = [_call_as_json(argument) for argument in node.args]
    if len(values) > 1 and [type(field) for field in fields.values()] == [Several]:
        values = [values]  # dirichlet(1, 1, 1)
    named = {str(keyword.arg): _call_as_json(keyword.value) for keyword in node.keywords}
    if len(values) > len(fields) or named.keys() & list(fields)[: len(values)]:
        raise InputError(f"{name} takes {', '.join(fields) or 'nothing'}.")
    return {**dict(zip(fields, values, strict=False)), **named, "family": name}
