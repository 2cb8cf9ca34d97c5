"""What the text of a cell means: a number, an outcome, or nothing.

Files, pasted lists and boxes all read by this grammar. It needs no library.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence

MISSING_LABELS = ("", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "\\n")
# These can be real answers in a column of labels, but never in one of outcomes or numbers.
MISSING_OUTCOMES = (*MISSING_LABELS, "missing", "-", "--", "–", "—", ".", "..", "?")
MISSING = (*MISSING_OUTCOMES, "none")

CODE = "[A-Z]{2,5}"  # among labels that are all like EU and APAC, NA is one more

_YES = ("true", "yes", "t", "y", "wahr", "ja", "vrai", "oui", "verdadero", "sí", "예")
_NO = ("false", "no", "f", "n", "falsch", "nein", "faux", "non", "falso", "아니오", "아니요")
TRUTHS = dict.fromkeys(_YES, 1.0) | dict.fromkeys(_NO, 0.0)
# Each is a success and its failure, but only in a column that holds nothing else.
PAIRS = (
    ("h", "t"), ("heads", "tails"), ("head", "tail"), ("success", "failure"), ("s", "f"),
    ("win", "loss"), ("w", "l"), ("pass", "fail"),
)  # fmt: skip

DATE = (
    r"(?:[0-9]{4}-[0-9]{2}|[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.]"
    r"(?:[0-9]{2}|[0-9]{4})|[0-9]{1,2}[- ][A-Za-z]{3,9}[- ][0-9]{2,4}|[A-Za-z]{3,9} [0-9]{1,2}, "
    r"[0-9]{4})(?:[ T][0-9]{1,2}:.*)?"
)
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
    if re.fullmatch("-?(?:0|[1-9][0-9]{0,14})(?:[.,]0{0,2}|[.]0+)?", text):
        return float(text.replace(",", "."))
    return TRUTHS.get(text, text)


def outcomes(labels: Iterable[str]) -> dict[str, float | None]:
    """Each of a column's labels as 1 or 0; None for one that is out of place among the others."""
    meanings = {label: meaning(label) for label in labels}
    plain = {label: float(each) if each in (0, 1) else None for label, each in meanings.items()}
    paired = (
        {label: {success: 1.0, failure: 0.0}.get(folded(label)) for label in meanings}
        for success, failure in PAIRS
    )
    return min([plain, *paired], key=lambda reading: [*reading.values()].count(None))


def number(cell: str, decimal: str) -> float:
    """The value of a cell that is a number under this decimal mark."""
    kept = re.sub(f"[^-0-9eE{decimal}]", "", cell.replace("−", "-"))
    return float(kept.replace(",", "."))


def odd_unit(numbers: Sequence[str]) -> int | None:
    """The place of the first number that is not in the unit of the first that has one."""
    units = ["".join(re.findall(f"[{UNITS}]", cell)) for cell in numbers]
    unit = next(filter(None, units), "")
    # A bare 0.5 beside 50% is on another scale; a bare 5 beside $5 is not.
    allowed = (unit,) if unit == "%" else (unit, "")
    return next((place for place, each in enumerate(units) if each not in allowed), None)
