"""The model and the columns that a table most likely calls for, for the user to confirm."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import permutations
from typing import NamedTuple

import numpy as np

from estimation.fields import Number
from estimation.models import MODELS, Model
from estimation.models.base import AMOUNT, COUNT, LABEL, MEASUREMENT, OUTCOME
from estimation.scenario import MAX_GROUPS
from estimation.tables import arrays, cells
from estimation.tables.censoring import censoring_role
from estimation.tables.names import SUCCESS_LABEL, Hint
from estimation.tables.profile import Profile, strays
from estimation.tables.selection import Selection, number_settings
from estimation.tables.table import Table

_OUTCOMES, _TOTALS = {"value": OUTCOME}, {"value": COUNT, "trials": COUNT}
_COUNTS, _RATES = {"value": COUNT}, {"value": COUNT, "exposure": AMOUNT}
_DURATIONS, _LIFETIMES = {"value": AMOUNT}, {"value": AMOUNT, "event": OUTCOME}
_MEASUREMENTS, _LABELS = {"value": MEASUREMENT}, {"value": LABEL}


class _Reading(NamedTuple):
    layout: Mapping[str, Number]
    columns: Mapping[str, Profile]
    beside: tuple[Profile, ...] = ()  # further columns of values, one for each group


def propose(table: Table, *, grouped: bool = False) -> tuple[type[Model], Selection]:
    """The model that `table` suits best, and its columns. `grouped` is as for `suggest`.

    >>> from estimation.tables import read_table
    >>> model, selection = propose(read_table(b"page,visitors,orders\\nA,90,4\\nB,80,9\\n"))
    >>> model.name, selection.columns, selection.group
    ('binomial', {'value': 'orders', 'trials': 'visitors'}, 'page')
    """
    layout = next((reading.layout for reading in _readings(table)), _LABELS)
    models = [model for model in MODELS.values() if layout in model.layouts]
    model = min(models, key=lambda model: len(number_settings(model)))
    return model, suggest(table, model, grouped=grouped)


def suggest(table: Table, model: type[Model], *, grouped: bool = False) -> Selection:
    """The columns of `table` that suit `model` best, judged by their names and all their cells.

    With `grouped` it looks harder for a way to split the rows into groups.

    >>> from estimation import Poisson
    >>> from estimation.tables import read_table
    >>> suggest(read_table(b"id,calls\\n7,3\\n8,0\\n"), Poisson).columns
    {'value': 'calls'}
    """
    reading = next((each for each in _readings(table) if each.layout in model.layouts), None)
    if reading is None:
        usable = [each for each in table.profiles if not (each.numbers_rows or each.is_group)]
        return Selection({"value": (usable or table.profiles)[0].name})
    columns = {role: column.name for role, column in reading.columns.items()}
    if reading.beside:
        return Selection({"value": (columns["value"], *(each.name for each in reading.beside))})
    totals = reading.layout in (_TOTALS, _RATES)
    others = [each for each in table.profiles if each.name not in columns.values()]
    group = _group(others, totals=totals, grouped=grouped)
    if grouped and group is None and reading.layout == _COUNTS:
        group = row_labels(each for each in others if not (each.is_numeric or each.is_calendar))
    each_row = grouped and totals and group is None and len(table) <= MAX_GROUPS
    return Selection(columns, group, _success(reading), each_row)


def suits(table: Table, model: type[Model]) -> bool:
    """Whether `table` has columns that could hold the data of `model`.

    >>> from estimation import Poisson
    >>> from estimation.tables import read_table
    >>> suits(read_table(b"length\\n1.5\\n2.25\\n"), Poisson)
    False
    """
    return any(reading.layout in model.layouts for reading in _readings(table))


def row_labels(columns: Iterable[Profile]) -> str | None:
    """The column that names the rows: one of names, or else one of line numbers or dates."""
    naming = [each for each in columns if not each.is_quantity and not each.is_outcome]
    naming = [each for each in naming if 1 < each.distinct <= MAX_GROUPS]
    naming.sort(key=lambda each: (each.repeats, each.is_numeric))
    return naming[0].name if naming else None


def _readings(table: Table) -> Iterator[_Reading]:
    """Every way to read the table as data, the likeliest first."""
    columns = [each for each in table.profiles if each.present]
    outcomes = [each for each in columns[::-1] if each.is_outcome or _clear_success(each)]
    quantities = [each for each in columns if each.is_quantity and not each.is_outcome]
    quantities.sort(
        key=lambda each: (
            each.distinct == 1,
            each.percentage,
            Hint.MEASUREMENT not in each.hints,
            Hint.TRIALS in each.hints,
        )
    )
    counts = [each for each in columns if each.is_count]
    tallies = [each for each in counts if Hint.MEASUREMENT not in each.hints]
    amounts = [each for each in quantities if each.low >= 0]
    labels = [each for each in columns if not (each.numbers_rows or each.is_calendar)]
    labels.sort(key=lambda each: (each.is_group, each.is_numeric, not each.repeats))

    def single(layout: Mapping[str, Number], values: Iterable[Profile]) -> Iterator[_Reading]:
        return (_Reading(layout, {"value": value}) for value in values)

    lifetimes = [
        _Reading(_LIFETIMES, {"value": value, role: marker})
        for value in sorted(amounts, key=lambda each: Hint.DURATION not in each.hints)
        for marker in columns
        if marker is not value and (role := censoring_role(marker))
    ]
    yield from (
        each for each in lifetimes
        if Hint.DURATION in each.columns["value"].hints or "censor" in _marker(each).name.lower()
    )  # fmt: skip
    yield from _frequencies(table, tallies, outcomes, labels)
    totals = list(_totals(table, tallies))
    yield from (reading for sure, reading in totals if sure)
    rates = [
        _Reading(_RATES, {"value": value, "exposure": exposure})
        for value in sorted(counts, key=lambda each: Hint.EVENTS not in each.hints)
        for exposure in _named(amounts, Hint.EXPOSURE)
        if exposure is not value
    ]
    yield from (each for each in rates if Hint.EVENTS in each.columns["value"].hints)
    if len(arms := _named(columns, Hint.ARM)) > 1 and len(arms) >= len(labels):
        if all(each.mostly(each.outcomes) for each in arms):
            yield _Reading(_OUTCOMES, {"value": arms[0]}, tuple(arms[1:]))
        if all(each.is_numeric for each in arms):
            yield _Reading(_MEASUREMENTS, {"value": arms[0]}, tuple(arms[1:]))
    pairs = [
        each
        for each in labels
        if len(each.main_labels) == 2 and not (each.is_numeric or each.is_group)
    ]
    yield from single(_OUTCOMES, _named(outcomes + pairs, Hint.SUCCESS))
    yield from single(_COUNTS, (each for each in _named(tallies, Hint.EVENTS) if each.high > 1))
    yield from single(
        _OUTCOMES,
        (
            each
            for each in outcomes
            if not _named(quantities, Hint.MEASUREMENT) or each is columns[-1]
        ),
    )
    yield from single(_LABELS, (each for each in _named(labels, Hint.CATEGORY) if len(labels) == 1))
    yield from single(_DURATIONS, (each for each in _named(amounts, Hint.DURATION) if each.skewed))
    if quantities and all(
        each in tallies and each.low <= 1 and each.high < 50 for each in quantities
    ):
        yield from single(_COUNTS, quantities)
    yield from single(_MEASUREMENTS, quantities)
    yield from single(_OUTCOMES, outcomes)
    yield from single(_LABELS, labels)
    # The rest are never the best reading, but serve a model that the user has chosen.
    yield from (reading for _, reading in totals)
    yield from single(
        _OUTCOMES,
        (
            each
            for each in labels
            if len(each.main_labels) == 2 and not each.is_numeric and not each.is_group
        ),
    )
    yield from lifetimes + rates
    yield from single(_COUNTS, counts)
    yield from single(_DURATIONS, sorted(amounts, key=lambda each: Hint.DURATION not in each.hints))
    yield from single(
        _MEASUREMENTS, (each for each in columns if each.is_numeric and not each.is_group)
    )


def _frequencies(
    table: Table, counts: list[Profile], outcomes: list[Profile], labels: list[Profile]
) -> Iterator[_Reading]:
    """Tables in which a row stands for many: no two rows are alike but for their counts."""
    for count in counts if len(table) <= 5_000 else ():
        named = Hint.FREQUENCY in count.hints
        others = [each for each in labels if each is not count]
        # Alone beside their counts, 1, 2, 3… are the faces of a die.
        first = table.profiles[0]
        if (
            not others
            and first is not count
            and not (Hint.IDENTIFIER in first.hints or first.is_calendar)
        ):
            others = [first]
        if count.is_outcome or not (named or Hint.TRIALS in count.hints) or not others:
            continue
        keys = [each for each in table.profiles if each in others or each.is_calendar]
        if len(set(zip(*(table.text(each.name) for each in keys), strict=True))) < len(table):
            continue
        if (
            len(numeric := [each for each in others if each.is_quantity and each not in outcomes])
            > 1
        ):
            continue
        for value in [] if numeric else outcomes:
            # Beside “n”, zeros and ones are outcomes only if groups have a row for each.
            paired = len(keys) == 1 or all(each.repeats for each in keys)
            if value.distinct > 1 and (paired or not value.is_numeric):
                yield _Reading(_OUTCOMES, {"value": value, "count": count})
        # Beside another count, “n” is the number of trials.
        if not named or (Hint.TRIALS in count.hints and any(each.is_quantity for each in others)):
            continue
        for value in _named(numeric, Hint.EVENTS):
            yield _Reading(_COUNTS, {"value": value, "count": count})
        for value in numeric:
            if Hint.MEASUREMENT in value.hints or not value.is_count:
                yield _Reading(_MEASUREMENTS, {"value": value, "count": count})
        value = (numeric or [each for each in others if not each.is_group][::-1] or others)[0]
        if not value.is_group and not (numeric and Hint.SUCCESS in value.hints):
            yield _Reading(_LABELS, {"value": value, "count": count})
            for layout in (_COUNTS, _MEASUREMENTS, _DURATIONS) if numeric else ():
                yield _Reading(layout, {"value": value, "count": count})


def _totals(table: Table, counts: list[Profile]) -> Iterator[tuple[bool, _Reading]]:
    """Successes beside their trials or failures, and whether that is more than a possibility."""
    named = {Hint.SUCCESS, Hint.EVENTS, Hint.FAILURE}

    def appeal(pair: tuple[Profile, ...]) -> tuple[float, ...]:
        value, whole = pair
        return (
            Hint.TRIALS in whole.hints,
            Hint.SUCCESS in value.hints,
            Hint.TRIALS not in value.hints,
            bool(value.hints & named),
            -value.high,
        )

    has_names = len(table) <= MAX_GROUPS and any(
        not (each.repeats or each.is_numeric or each.numbers_rows or each.is_calendar)
        for each in table.profiles
    )
    by_user = any(each.is_outcome and Hint.SUCCESS in each.hints for each in table.profiles)
    hinted = sorted(counts, key=lambda each: not each.hints & {*named, Hint.TRIALS})[:12]
    pairs = [pair for pair in permutations(hinted, 2) if not pair[1].is_outcome]
    for value, whole in sorted(pairs, key=appeal, reverse=True):
        opposed = Hint.FAILURE in whole.hints and Hint.TRIALS not in whole.hints
        if opposed and Hint.SUCCESS in value.hints and Hint.FAILURE not in value.hints:
            yield True, _Reading(_TOTALS, {"value": value, "failures": whole})
        elif not opposed and _is_within(table, value, whole):
            trials = Hint.TRIALS in whole.hints
            # A short table of names with two counts each, in any language.
            short = (len(table) <= 12 or has_names) and len(counts) == 2 < len(table.columns)
            short &= not any(
                each.is_quantity and each not in counts and not each.percentage
                for each in table.profiles
            )
            likely = trials or (Hint.SUCCESS in value.hints and not whole.hints) or short
            # One row for each user, with 0 or 1 beside a count of visits, is not totals.
            rare = value.is_outcome and trials and whole.low >= 10 and len(table) <= MAX_GROUPS
            sure = likely and (rare or not (by_user or value.is_outcome))
            sure &= trials or Hint.EXPOSURE not in whole.hints
            if sure or not value.is_outcome:
                yield sure, _Reading(_TOTALS, {"value": value, "trials": whole})


def _is_within(table: Table, part: Profile, whole: Profile) -> bool:
    mark = table.layout.decimal or "."
    parts, wholes = (arrays.parse(table.texts(each.name), mark) for each in (part, whole))
    above, below = np.count_nonzero(parts > wholes), np.count_nonzero(parts < wholes)
    return bool(above <= strays(len(table)) and below > 2 * above)


def _named(columns: Iterable[Profile], hint: Hint) -> list[Profile]:
    return [each for each in columns if hint in each.hints]


def _marker(reading: _Reading) -> Profile:
    return next(each for role, each in reading.columns.items() if role != "value")


def _group(others: list[Profile], *, totals: bool, grouped: bool) -> str | None:
    splitting = [each for each in others if 1 < each.distinct <= MAX_GROUPS]
    if named := [each for each in splitting if each.is_group]:
        return named[0].name
    text = [each for each in splitting if not (each.is_numeric or each.is_calendar)]
    text = [each for each in text if not each.is_outcome]
    if totals:
        undated = [each for each in splitting if grouped or not each.is_calendar]
        return text[0].name if text else row_labels(undated)
    # Beside the values and an identifier, a lone column of repeated labels can only be groups.
    alone = sum(not each.numbers_rows for each in others) == 1
    text = [each for each in text if each.repeats]
    return text[0].name if text and (grouped or alone) else None


def _success(reading: _Reading) -> str | None:
    return _clear_success(reading.columns["value"]) if reading.layout == _OUTCOMES else None


def _clear_success(column: Profile) -> str | None:
    """A wrong guess would reverse the result, so only a clear name is proposed."""
    labels = column.main_labels
    clear = [each for each in labels if SUCCESS_LABEL.fullmatch(each)]
    # With strays, a success label would turn them into failures unseen.
    stray = column.is_outcome and column.outcomes < column.present
    plain = all(cells.meaning(each) in (0, 1) for each in labels)
    return clear[0] if len(clear) == 1 and len(labels) == 2 and not (stray or plain) else None
