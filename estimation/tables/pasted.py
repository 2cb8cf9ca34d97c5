"""Numbers and observations as people type or paste them. Each entry is read as a file's cell is."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from estimation.errors import InputError, quoted
from estimation.fields import Number, fields_of
from estimation.formatting import counted
from estimation.models.base import AMOUNT, COUNT, MEASUREMENT, OUTCOME
from estimation.models.rate import RateModel
from estimation.tables import cells

MAX_CHARACTERS = 2_000_000

# What parts the entries of a list, the surest first: a comma or a space can be inside a number.
_SEPARATORS = (r"\s*(?:[\n\t;]|, )\s*", r",?[ \n\t;]+", r"[\s;,]+")
_PLAIN = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")


class Pasted(NamedTuple):
    values: list[float]
    remark: str = ""  # on a reading that the user might not expect


def read_number(text: str, field: Number) -> float:
    """One number: 0.25, 0,25, 25%, 1/4 and 2.5e-1 are the same."""
    cell = text.strip()
    if not cell:
        raise InputError(f"{field.label} needs a number.")
    value = _value(cell, _decimal_mark([cell], field), field)
    return field.check(value / 100 if "%" in cell else value)


def read_numbers(text: str, field: Number) -> Pasted:
    """A list of numbers, or of outcomes such as HTTHH, parted in any of the usual ways."""
    lines = _lines(text.strip().strip("[]()"))
    remarks = []
    if len(lines) > 1 and not _looks_like_data(lines[0], field):
        remarks.append(heading_remark(lines.pop(0)))
    # Observations can be missing. A prior's values or weights cannot, and their 25% is 0.25.
    observed = field in (OUTCOME, COUNT, AMOUNT, MEASUREMENT)
    entries = _entries(lines, field)
    present = [cell for cell in entries if not (observed and cell.lower() in cells.MISSING)]
    if lost := len(entries) - len(present):
        remarks.append(_missing_remark(lost))
    if field is OUTCOME:
        return Pasted(_outcomes(present), " ".join(remarks))
    mark = _decimal_mark(present, field)
    values: list[float] = []
    try:
        for cell in present:
            value = _value(cell, mark, field)
            values.append(field.check(value / 100 if "%" in cell and not observed else value))
        if observed and (odd := cells.odd_unit(present)) is not None:
            del values[odd:]
            raise InputError(f"{quoted(present[odd])} is not in the others' unit. Use one unit.")
    except InputError as error:
        place = entries.index(present[len(values)]) + 1
        raise InputError(f"Entry {place}: {error.message}") from None
    if mark == "," and any("," in cell for cell in present):
        remarks.append("Commas were read as decimal marks.")
    elif (at := next((at for at, cell in enumerate(present) if re.search("[ %]", cell)), -1)) >= 0:
        remarks.append(f"{quoted(present[at])} was read as {values[at]:.15g}." * observed)
    return Pasted(values, " ".join(remarks).strip())


def _value(cell: str, mark: str, field: Number) -> float:
    if _PLAIN.fullmatch(cell) and mark == ".":
        return float(cell)
    parts = [part.strip() for part in cell.split("/", 1)]
    if len(cell) < 100 and all(mark in cells.marks_for(part) for part in parts):
        if field.whole and "%" in cell:
            raise InputError(f"{field.label} cannot be a percentage, as {quoted(cell)} is.")
        top, bottom, *_ = *(cells.number(part, mark) for part in parts), 1
        if bottom:
            return top / bottom
    raise InputError(f"{field.label} must be a number, not {quoted(cell)}.")


def _decimal_mark(entries: Sequence[str], field: Number) -> str:
    """The mark that most entries call for; a point, unless that is in real doubt."""
    marked = [cell for cell in entries if "," in cell or "." in cell]
    lead = sum(("." in marks) - ("," in marks) for marks in map(cells.marks_for, marked))
    if lead:
        return "." if lead > 0 else ","
    # The page itself prints counts and exposures with commas.
    large = field.whole or field in fields_of(RateModel).values()
    for cell in marked:
        round_number = field.scale == "logarithmic" and cell.endswith(",000")
        doubtful = "." in cell if field.whole else "," in cell and not (large or round_number)
        if doubtful and re.fullmatch(cells.TWO_WAYS, cell) and cells.is_number(cell):
            readings = f"{re.sub('[.,]', '', cell)} or {cell.replace(',', '.')}"
            raise InputError(f"{quoted(cell)} could mean {readings}. Write it as one of those.")
    return "."


def _entries(lines: Sequence[str], field: Number) -> list[str]:
    """The list, cut at the surest separators that leave nothing but cells."""
    text = "\n".join(lines)
    wrapped = any(line.endswith(",") and "," in line[:-1] and " " not in line for line in lines)
    surest = 2 if wrapped or field is OUTCOME else 0
    for separator in _SEPARATORS[surest:]:
        entries = [cell for each in re.split(separator, text) if (cell := each.removesuffix(","))]
        if all(map(_is_cell, set(entries))) and not (
            len(entries) == 1 and " " in text and "%" not in text
        ):
            break
    spaced = [cell for cell in entries if re.search(r"\d \d", cell)]
    if len(spaced) == len(entries) > 0 and all(re.match(r"\d{3} ", cell) for cell in spaced):
        raise InputError(
            f"{quoted(spaced[0])} could be one number or a list. Put a comma after each entry of a "
            "list, or write the number without spaces."
        )
    if len(entries) == 1 and "," in (cell := entries[0]):
        if field.whole and "." not in cells.marks_for(cell):
            return cell.split(",")
        raise InputError(
            f"{quoted(cell)} could be one number or a list. Put a space after each comma of a "
            "list, or write the number without a comma."
        )
    return entries


def _is_cell(text: str) -> bool:
    return text.lower() in cells.MISSING or all(
        cells.is_number(part.strip()) for part in text.split("/")
    )


def heading_remark(heading: str) -> str:
    return f"{quoted(heading)} was taken as a heading." if heading else ""


def write_numbers(values: Sequence[float]) -> str:
    """The text that `read_numbers` reads back."""
    return ", ".join(repr(value).removesuffix(".0") for value in values)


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
    # A line of several words is one name, unless each word is a number or a name of its own.
    words = [word for line in lines[len(lines) > 1 :] for word in line.split()]
    listing = all(word.isdecimal() or spelled(word) in known for word in words)
    spaced = len(lines) == 1 or (
        listing and not any(" " in line and spelled(line) in known for line in lines)
    )
    heading = ""
    if (
        spaced
        and len(lines) > 1
        and not any(word.isdecimal() or spelled(word) in known for word in lines[0].split())
        and len(words) > 1
    ):
        heading = lines.pop(0)
    delimiter = next((mark for mark in "\t;," if mark in unquoted), " " if spaced else "")
    entries = lines
    if delimiter and not (len(lines) == 1 and spelled(lines[0]) in known):
        try:
            rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"This list cannot be read: {error}.") from None
        entries = [cell.strip() for row in rows for cell in row if cell.strip()]
    names = list(map(spelled, entries))
    # Rolls typed without spaces, on one line or on several.
    runs = len(names) == len(lines) and all(len(name) > 1 and name not in known for name in names)
    letters = list(map(spelled, "".join(names))) if runs else []
    digits = all(name.isdecimal() and (len(names) == 1 or len(name) > 5) for name in names)
    if letters and (digits or set(letters) <= set(known)):
        names = letters
    elif not heading and len(lines) > 2 and names and names[0] not in known:
        numbered = not names[0].isdecimal() and all(map(str.isdecimal, names[1:]))
        heading = names.pop(0) if numbered or set(names[1:]) <= set(known) else ""
    return names, heading


def read_observed_labels(text: str, known: Sequence[str]) -> tuple[list[str], str]:
    """Like `read_labels`, without the missing ones; and a remark on what was left out."""
    names, heading = read_labels(text, known)
    present = {name for name in set(names) if name.lower() not in cells.MISSING_LABELS}
    coded = all(re.fullmatch(cells.CODE, name) for name in present)
    present |= {*known, *["NA"] * coded}
    kept = [name for name in names if name in present]
    return kept, f"{heading_remark(heading)} {_missing_remark(len(names) - len(kept))}".strip()


def _missing_remark(count: int) -> str:
    return f"Left out {counted(count, 'missing value')}." if count else ""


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


def _looks_like_data(line: str, field: Number) -> bool:
    first = re.split(r"[\s;,]", line)[0]
    if re.match(rf"[+−-]?[{cells.UNITS}]? ?[.,]?\d", line) or line.lower() in cells.MISSING:
        return True
    if field is not OUTCOME:
        return first.lower() in cells.MISSING and bool(re.search(r"\d", line))
    words = [word for word in _entries([line], field) if word.lower() not in cells.MISSING]
    return any(None not in cells.outcomes(each).values() for each in (words, "".join(words)))


def _outcomes(words: Sequence[str]) -> list[float]:
    if set(map(cells.folded, set(words))) == {"t"}:
        raise InputError("T alone could mean tails or true. Write the word, or 0 and 1.")
    letters = "".join(words).upper()
    for entries in (words, letters):
        # A run of nothing but T is a coin's.
        meanings = cells.outcomes({*entries, *"H" * (set(entries) == {"T"})})
        if None not in meanings.values():
            return [meanings[entry] or 0.0 for entry in entries]
    alone = (word for word in dict.fromkeys(words) if None in cells.outcomes([word]).values())
    odd = next((word for word in alone if None in cells.outcomes(word).values()), None)
    cause = f"{quoted(odd)} is not an outcome" if odd else "These outcomes mix several notations"
    raise InputError(f"{cause}. Use one of 1 and 0, H and T, yes and no, true and false.")
