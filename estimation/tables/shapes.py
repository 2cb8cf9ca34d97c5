"""The shapes that data come in, each as a model declares it in its `layouts`."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from estimation.fields import Number
from estimation.models.base import AMOUNT, COUNT, LABEL, MEASUREMENT, OUTCOME
from estimation.tables.names import Hint
from estimation.tables.profile import Profile

OUTCOMES, TOTALS = {"value": OUTCOME}, {"value": COUNT, "trials": COUNT}
COUNTS, RATES = {"value": COUNT}, {"value": COUNT, "exposure": AMOUNT}
DURATIONS, LIFETIMES = {"value": AMOUNT}, {"value": AMOUNT, "event": OUTCOME}
MEASUREMENTS, LABELS = {"value": MEASUREMENT}, {"value": LABEL}


class Candidate(NamedTuple):
    """One way to read a table as data."""

    shape: Mapping[str, Number]
    columns: Mapping[str, Profile]
    beside: tuple[Profile, ...] = ()  # further columns of values, one for each group


def each_as(
    shape: Mapping[str, Number], values: Iterable[Profile], **others: Profile
) -> Iterator[Candidate]:
    return (Candidate(shape, {"value": value, **others}) for value in values)


def named(columns: Iterable[Profile], hint: Hint) -> list[Profile]:
    return [each for each in columns if hint in each.hints]
