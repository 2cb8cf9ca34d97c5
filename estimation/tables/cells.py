"""What the text of a cell means: a number, an outcome, or nothing."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]

from estimation.numerics import Array
from estimation.tables.grid import Mask, Texts

MISSING_LABELS = ("", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "\\n")
# These can be real answers in a column of labels, but never in one of numbers.
MISSING = (*MISSING_LABELS, "none", "missing", "-", "--", "–", "—", ".", "..", "?")

_YES = ("true", "yes", "t", "y", "wahr", "ja", "vrai", "oui", "verdadero", "sí", "예")
_NO = ("false", "no", "f", "n", "falsch", "nein", "faux", "non", "falso", "아니오", "아니요")
TRUTHS = dict.fromkeys(_YES, 1.0) | dict.fromkeys(_NO, 0.0)

UNITS = "$€£¥₩₹%"
_GAPS = " \u00a0\u202f\u2009'’"


def _grammar(decimal: str, thousands: str) -> str:
    """A pattern that means the same to Python and to Arrow."""
    grouped = f"[1-9][0-9]{{0,2}}(?:[{thousands}{_GAPS}][0-9]{{3}})+"
    lakhs = f"[1-9][0-9]?(?:[{thousands}][0-9]{{2}})+[{thousands}][0-9]{{3}}"
    digits = f"(?:(?:[0-9]+|{grouped}|{lakhs})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    bare, unit, gap = f"{digits}(?:[eE][-+−]?[0-9]+)?", f"[{UNITS}]", f"[{_GAPS}]?"
    return f"(?:[-+−]?(?:{unit}{gap}{bare}|{bare}(?:{gap}{unit})?)|{unit}{gap}[-−]{bare})"


NUMBER = {".": _grammar(".", ","), ",": _grammar(",", ".")}
ANY_NUMBER = "|".join(NUMBER.values())
_NUMBER = {mark: re.compile(pattern) for mark, pattern in NUMBER.items()}
# A number that is a thousand times larger under one decimal mark than under the other.
TWO_WAYS = "[^0-9.,]*[1-9][0-9]{0,2}[.,][0-9]{3}[^0-9.,]*"


def marks_for(cell: str) -> list[str]:
    """The decimal marks under which a cell is a number."""
    return [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(cell)]


def is_number(cell: str) -> bool:
    return bool(marks_for(cell))


def is_value(cell: str) -> bool:
    """Whether a cell is plainly a number or an outcome. A single letter could be anything."""
    return (len(cell) > 1 and cell.lower() in TRUTHS) or is_number(cell)


def is_word(cell: str) -> bool:
    """Whether a cell is text that would be out of place among numbers or outcomes."""
    return cell.lower() not in MISSING and not is_value(cell)


def folded(text: str) -> str:
    """Text without the differences that a reader would not count."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def meaning(cell: str) -> float | str:
    """What to compare an outcome by, so that Yes, TRUE, 1 and 1.0 are all the same."""
    text = folded(cell)
    if re.fullmatch("-?[0-9]{1,15}(?:[.,]0{0,2}|[.]0+)?", text):
        return float(text.replace(",", "."))
    return TRUTHS.get(text, text)


def matching(texts: Texts, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def among(texts: Texts, spellings: Iterable[str]) -> Mask:
    """Which cells are one of `spellings`, in any letter case."""
    wanted = pc.utf8_lower(pa.array([each.strip() for each in spellings], pa.string()))
    return as_mask(pc.is_in(pc.utf8_lower(texts), wanted))


def as_mask(flags: Texts) -> Mask:
    return np.array(flags.to_numpy(zero_copy_only=False), bool)


def decimal_mark(texts: Texts) -> str | None:
    """The mark that most cells call for; None if they all read under both."""
    marked = texts.filter(pc.match_substring_regex(texts, "[.,]"))
    lead = int(matching(marked, NUMBER["."]).sum()) - int(matching(marked, NUMBER[","]).sum())
    return "." if lead > 0 else "," if lead < 0 else None


def parse(texts: Texts, decimal: str) -> Array:
    """The cells as numbers, with NaN for all that are not."""
    numbers = np.full(len(texts), np.nan)
    # Most cells are plain, and need no tidying.
    plain = matching(texts, f"-?[0-9]+(?:[{decimal}][0-9]+)?")
    others = ~plain
    others[others] = matching(texts.filter(others), NUMBER[decimal])
    tidied = pc.replace_substring(texts.filter(others), "−", "-")
    tidied = pc.replace_substring_regex(tidied, f"[^-0-9eE{decimal}]", "")
    for places, cells in ((plain, texts.filter(plain)), (others, tidied)):
        pointed = cells if decimal == "." else pc.replace_substring(cells, ",", ".")
        numbers[places] = pointed.cast(pa.float64()).to_numpy()
    return numbers
