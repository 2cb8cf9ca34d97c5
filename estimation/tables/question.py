"""What a file leaves open, with the answers that would settle it."""

from collections.abc import Sequence
from typing import NamedTuple

from estimation.errors import InputError, quoted


class Answer(NamedTuple):
    """`setting` is a field of `Layout` or `Selection`, or the role of a column."""

    text: str
    setting: str
    value: str | int | bool

    @classmethod
    def leaving_out(cls, row: int) -> "Answer":
        return cls(f"Leave out row {row}", "leave_out", str(row))

    @classmethod
    def missing(cls, cell: str) -> "Answer":
        return cls(f"Take {quoted(cell)} for a missing value", "missing", cell)


class Question(InputError):
    """The file can be read in more than one way. Any of `answers` settles it.

    >>> Question("Is a blank 0?", Answer("Yes", "blank_is_zero", True)).answers[0].setting
    'blank_is_zero'
    """

    def __init__(self, message: str, *answers: Answer) -> None:
        super().__init__(message)
        self.answers = answers
        self.args = (message, *answers)


def listed(names: Sequence[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + more
