"""Tables whose rows are already counted up: frequencies, and successes beside their trials."""

from collections.abc import Iterator
from functools import cache
from itertools import permutations

import numpy as np

from estimation.numerics import Array
from estimation.scenario import MAX_GROUPS
from estimation.tables import arrays
from estimation.tables.names import Hint
from estimation.tables.profile import Profile, strays
from estimation.tables.shapes import (
    COUNTS,
    DURATIONS,
    LABELS,
    MEASUREMENTS,
    OUTCOMES,
    TOTALS,
    Candidate,
    each_as,
    named,
)
from estimation.tables.table import Table

_LONGEST = 5_000  # rows of a frequency table
_COUNTED = {Hint.SUCCESS, Hint.EVENTS, Hint.FAILURE}


def frequencies(
    table: Table, counts: list[Profile], outcomes: list[Profile], labels: list[Profile]
) -> Iterator[Candidate]:
    """Tables in which a row stands for many: no two rows are alike but for their counts."""
    first = table.profiles[0]
    # Alone beside their counts, 1, 2, 3… are the faces of a die.
    faces = [] if Hint.IDENTIFIER in first.hints or first.is_calendar else [first]
    for count in counts if len(table) <= _LONGEST else ():
        others = [each for each in labels if each is not count]
        others = others or [each for each in faces if each is not count]
        numeric = [each for each in others if each.is_quantity and each not in outcomes]
        hinted = count.hints & {Hint.FREQUENCY, Hint.TRIALS}
        if others == [first] and Hint.EVENTS in first.hints and _is_run(first):
            yield Candidate(COUNTS, {"value": first, "count": count})
        if count.is_outcome or not hinted or not others or len(numeric) > 1:
            continue
        keys = [each for each in table.profiles if each in others or each.is_calendar]
        if len(set(zip(*(table.text(each.name) for each in keys), strict=True))) < len(table):
            continue
        # Beside “n”, zeros and ones are outcomes only if groups have a row for each.
        paired = len(keys) == 1 or all(each.repeats for each in keys)
        varied = (
            each for each in outcomes if each.distinct > 1 and (paired or not each.is_numeric)
        )
        yield from each_as(OUTCOMES, [] if numeric else varied, count=count)
        # Beside another count, “n” is the number of trials.
        trials = Hint.TRIALS in hinted and any(each.is_quantity for each in others)
        if Hint.FREQUENCY not in hinted or trials or named(numeric, Hint.SUCCESS):
            continue
        measured = (each for each in numeric if Hint.MEASUREMENT in each.hints or not each.is_count)
        yield from each_as(COUNTS, named(numeric, Hint.EVENTS), count=count)
        yield from each_as(MEASUREMENTS, measured, count=count)
        yield from each_as(
            LABELS, numeric or [each for each in others[::-1] if not each.is_group], count=count
        )
        for shape in (COUNTS, MEASUREMENTS, DURATIONS):
            yield from each_as(shape, numeric, count=count)


def _is_run(column: Profile) -> bool:
    """Whether a column holds 0, 1, 2, 3… once each."""
    return column.low == 0 and column.counts == column.distinct == column.high + 1 > 3


def totals(table: Table, counts: list[Profile]) -> Iterator[tuple[bool, Candidate]]:
    """Successes beside their trials or failures, and whether that is more than a possibility."""
    spread = table.only(np.arange(len(table)) % (len(table) // _LONGEST + 1) == 0, "")

    @cache
    def numbers(column: Profile) -> Array:
        return arrays.parse(spread.texts(column.name), column.decimal)

    def is_share(share: Profile) -> bool:
        """Whether a column is one count as a percentage of another, whatever it is called."""
        others = [each for each in counts[:6] if each is not share]
        return any(
            whole.high != 100
            and (abs(numbers(share) - 100 * numbers(part) / numbers(whole)) <= 0.5).all()
            for part, whole in permutations(others, 2)
            if whole.low > 0 and part.high >= 5
        )

    def is_within(part: Profile, whole: Profile) -> bool:
        above = np.count_nonzero(numbers(part) > numbers(whole))
        below = np.count_nonzero(numbers(part) < numbers(whole))
        return bool(above <= strays(len(spread)) and below > 2 * above)

    # 10 is 20% of 50, and 50% of 20: only the smaller is taken for the percentage.
    small = [each for each in table.profiles if each.is_quantity and 1 < each.high <= 100]
    small = [each for each in small[:12] if Hint.TRIALS not in each.hints]
    share = next(filter(is_share, sorted(small, key=lambda each: each.high)), None)
    counts = [each for each in counts if each is not share]
    rest = [each for each in table.profiles if each not in (*counts, share) and not each.percentage]
    # One row for each user, with 0 or 1 beside a count of visits, is not totals.
    by_user = any(each.is_outcome for each in named(table.profiles, Hint.SUCCESS))
    hinted = sorted(counts, key=lambda each: not each.hints & {*_COUNTED, Hint.TRIALS})[:12]
    pairs = [pair for pair in permutations(hinted, 2) if not pair[1].is_outcome]
    for value, whole in sorted(pairs, key=_appeal, reverse=True):
        trials, success = Hint.TRIALS in whole.hints, Hint.SUCCESS in value.hints
        if Hint.FAILURE in whole.hints and not trials:
            if success and Hint.FAILURE not in value.hints:
                yield True, Candidate(TOTALS, {"value": value, "failures": whole})
        elif is_within(value, whole):
            bare = (
                len(counts) == 2
                and _only_name_rows(table, rest)
                and Hint.EXPOSURE not in whole.hints
            )
            likely = trials or (success and not whole.hints) or bare
            rare = value.is_outcome and trials and whole.low >= 10 and len(table) <= MAX_GROUPS
            if rare or not value.is_outcome:
                yield (
                    likely and (rare or not by_user),
                    Candidate(TOTALS, {"value": value, "trials": whole}),
                )


def _appeal(pair: tuple[Profile, ...]) -> tuple[float, ...]:
    value, whole = pair
    return (
        Hint.TRIALS in whole.hints,
        Hint.SUCCESS in value.hints,
        Hint.TRIALS not in value.hints,
        bool(value.hints & _COUNTED),
        -value.high,
    )


def _only_name_rows(table: Table, others: list[Profile]) -> bool:
    """Whether these columns do no more than name the rows of a short table."""
    names = [
        each
        for each in others
        if not (each.repeats or each.is_numeric or each.numbers_rows or each.is_calendar)
    ]
    short = len(table) <= (MAX_GROUPS if names else 12)
    return short and bool(others) and not any(each.is_quantity for each in others)
