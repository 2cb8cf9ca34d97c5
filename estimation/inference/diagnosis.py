"""Whether a group's rows look like its model, and whether one or two of them decide the result.

No prior has a say here: rows are judged by the other rows, under Jeffreys's prior.
"""

import math
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy import special

from estimation.errors import InputError
from estimation.inference.histogram import histogram
from estimation.inference.update import Belief, update
from estimation.models import Model, Rows
from estimation.numerics import Array, Interval
from estimation.wording.checks import Finding, NamedRow

_BY_CHANCE = 0.002  # how often each test fails rows that do come from the model
_LEAST_GAP = 0.03  # with very many rows, a misfit too small to see would still fail a test
_FEWEST = 4  # rows, to judge another by


class Diagnosis(NamedTuple):
    finding: Finding
    furthest: NamedRow | None = None  # if it is too far out
    deciding: tuple[NamedRow, ...] = ()
    rest: Model | None = None  # the data without the deciding rows
    ordinary: Interval = (0.0, 0.0)  # the range of the other rows


# While a prior is dragged the rows stay the same, and going through them is the slow part.
_latest: WeakKeyDictionary[Rows, tuple[dict[str, Any], Diagnosis]] = WeakKeyDictionary()


def diagnose(data: Model) -> Diagnosis | None:
    """None if there are no rows that could tell against the model."""
    if data.rows is None:
        return None
    fields, found = _latest.get(data.rows, ({}, None))
    if fields != data.to_dict() and (rows := data.telling_rows):
        found = _diagnose(data, rows)
        _latest[data.rows] = data.to_dict(), found
    return found


def _diagnose(data: Model, rows: Rows) -> Diagnosis:
    misses = np.abs(data.residuals(rows))
    suspects = _largest(misses, 3)
    # Among rows of unlike size, the least likely need not be the one that pulls hardest.
    unlikely = suspects[0] if rows.sizes is None else int((misses**2 / rows.sizes).argmax())
    finding, furthest = Finding.FITS, None
    if data.measured_dispersion > 1:
        finding = Finding.DISPERSED
    elif data.contradiction:
        finding = Finding.CONTRADICTED
    elif rows.size <= _FEWEST:
        finding = Finding.TOO_FEW
    elif rows.times[unlikely] == 1 and _is_far(rows, unlikely, _without(data, rows, [unlikely])):
        finding, furthest = Finding.FAR_ROW, _named(rows, unlikely)
    elif _has_other_shape(data, rows):
        finding = Finding.OTHER_SHAPE
    for number in (2, 1):
        chosen, following = suspects[:number], suspects[number : number + 1]
        if rows.size < number + _FEWEST or not following or (rows.times[chosen] != 1).any():
            continue
        if misses[following[0]] > 0.7 * misses[chosen[-1]]:  # a long tail, not one or two rows
            continue
        rest = _without(data, rows, chosen)
        if rest and _sway(rows, chosen, rest) and all(_is_far(rows, each, rest) for each in chosen):
            named = tuple(_named(rows, each) for each in chosen)
            if finding in (Finding.FITS, Finding.OTHER_SHAPE):
                finding, furthest = Finding.FAR_ROW, named[0]
            return Diagnosis(finding, furthest, named, rest, _range(np.delete(rows.scaled, chosen)))
    return Diagnosis(finding, furthest, ordinary=_range(rows.scaled))


def _largest(numbers: Array, most: int) -> list[int]:
    places = np.argpartition(numbers, -most)[-most:] if len(numbers) > most else range(len(numbers))
    return sorted(map(int, places), key=lambda place: (-numbers[place], place))


def _range(values: Array) -> Interval:
    return float(values.min()), float(values.max())


def _named(rows: Rows, place: int) -> NamedRow:
    size = None if rows.sizes is None else float(rows.sizes[place])
    return NamedRow(rows.line(place), float(rows.value[place]), size)


def _without(data: Model, rows: Rows, places: list[int]) -> Model | None:
    kept = np.ones(len(rows.value), dtype=bool)
    kept[places] = False
    try:
        return data.with_rows(rows.where(kept))
    except InputError:  # the other waits all took no time
        return None


def _reference(data: Model) -> Belief | None:
    plain = data.with_fields(dispersion=1) if data.dispersion != 1 else data
    return update(data.jeffreys, plain).posterior  # type: ignore[arg-type]


def _is_far(rows: Rows, place: int, rest: Model | None) -> bool:
    """Whether the other rows make it all but impossible that any row lies so far out."""
    if rest is None:
        return False
    if not (belief := _reference(rest)):
        return rest.size >= 5 * _FEWEST  # they are all equal, which a few can be by rounding
    _, value, size = _named(rows, place)
    ends = np.array([value - 0.5 if rest.layouts[-1]["value"].whole else value, value])
    below, at_most = rest.row_cdf(ends, np.array(size or 1.0), belief)
    # Waits end at any moment, and one that is rounded to 0 is no surprise.
    tail = 1 - below if rest.about_waits else min(at_most, 1 - below)
    return bool(2 * rows.size * tail < _BY_CHANCE)


def _sway(rows: Rows, places: list[int], rest: Model) -> bool:
    """Whether these rows move the estimate by a standard error of the others, or more."""
    if not rest.size or (not rest.estimates[0] and rest.about_waits):
        return False
    low, high = rest.confidence(0.6827) or (0, 0)
    chosen = rows.where(np.isin(np.arange(len(rows.value)), places))
    pulls = np.abs(rest.residuals(chosen)) / rest.size
    error = (high - low) / 2
    return bool(
        pulls.min() >= error / 2 and math.hypot(*pulls) >= error * max(1, 5 / rows.size**0.5)
    )


def _has_other_shape(data: Model, rows: Rows) -> bool:
    """Pearson's test on the histogram, with bins joined until each expects five rows."""
    if not (belief := _reference(data)):
        return False
    _, observed, expected = histogram(data, rows, belief)
    seen, due = np.cumsum(observed), np.cumsum(expected)
    ends, reached = [], 0.0
    for place, total in enumerate(due):
        if total - reached >= 5 and due[-1] - total >= 5:
            ends.append(place)
            reached = total
    if not ends:
        return False
    misses, sizes = (np.diff([0, *each[ends], each[-1]]) for each in (seen - due, due))
    chance = special.chdtrc(len(ends), (misses**2 / sizes).sum())
    return bool(chance < _BY_CHANCE and np.abs(seen - due).max() > _LEAST_GAP * seen[-1])
