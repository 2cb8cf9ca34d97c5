"""What there is to say about a reading: which rows were used, and what was made of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle

import numpy as np

from estimation.errors import quoted
from estimation.formatting import counted
from estimation.scenario import Group
from estimation.scenario.provenance import Provenance
from estimation.tables.grid import Mask
from estimation.tables.question import Answer
from estimation.tables.rows import Rows


@dataclass(frozen=True)
class Reading:
    """What `summarise` gives: the `groups`, how many rows were `used`, and why others were not.

    `answers` holds, for the `notes` that ask something, the ways to settle it.

    >>> Reading((), 9, {"blank": 1}, ()).sentence
    'Used 9 rows and left out 1: 1 blank.'
    """

    groups: tuple[Group, ...]
    used: int
    left_out: dict[str, int]  # each reason follows its count in the sentence
    notes: tuple[str, ...]
    answers: dict[str, tuple[Answer, ...]] = field(default_factory=dict)
    unit: str = "row"  # “value” where each group has a column
    source: Provenance | None = None  # for the scenario

    @property
    def sentence(self) -> str:
        used = f"Used {counted(self.used, self.unit)}"
        if not self.left_out:
            return f"{used} and left none out."
        return f"{used} and left out {sum(self.left_out.values()):,}: {reasons(self.left_out)}."


class Account:
    """A reading in the making. `complete` has a row for each column of values."""

    def __init__(self, table: Rows, value_columns: int = 1) -> None:
        self.notes = list(table.notes)
        self.answers: dict[str, tuple[Answer, ...]] = {}
        self.left_out = Counter(table.left_out)
        self.complete = np.ones((value_columns, len(table)), bool)

    def add(self, note: str, *answers: Answer) -> None:
        self.notes.append(note)
        if answers:
            self.answers[note] = answers

    def require(self, names: Sequence[str], absent: Mask) -> None:
        """Leave out what these columns lack. `absent` runs through them one after another."""
        for name, lacking, complete in zip(
            cycle(names), cycle(absent.reshape(len(names), -1)), self.complete
        ):
            if lost := int((complete & lacking).sum()):
                self.left_out[f"with no value in {quoted(name)}"] += lost
            complete &= ~lacking

    def reading(self, groups: Sequence[Group] = (), source: Provenance | None = None) -> Reading:
        used, unit = int(self.complete.sum()), "value" if len(self.complete) > 1 else "row"
        notes = tuple(self.notes)
        return Reading(tuple(groups), used, dict(self.left_out), notes, self.answers, unit, source)


def reasons(left_out: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in left_out.items())
