"""The model and the columns that a table most likely calls for, for the user to confirm."""

from collections.abc import Iterable, Iterator

from estimation.models import MODELS, Model
from estimation.scenario import MAX_GROUPS
from estimation.tables import cells, tallies
from estimation.tables.censoring import censoring_role
from estimation.tables.names import PLAIN_CENSORING, SUCCESS_LABEL, Hint
from estimation.tables.profile import Profile
from estimation.tables.selection import Selection, number_settings
from estimation.tables.shapes import (
    COUNTS,
    DURATIONS,
    LABELS,
    LIFETIMES,
    MEASUREMENTS,
    OUTCOMES,
    RATES,
    TOTALS,
    Candidate,
    each_as,
    named,
)
from estimation.tables.table import Table


def propose(table: Table, *, grouped: bool = False) -> tuple[type[Model], Selection]:
    """The model that `table` suits best, and its columns. `grouped` is as for `suggest`.

    >>> from estimation.tables import read_table
    >>> model, selection = propose(read_table(b"page,visitors,orders\\nA,90,4\\nB,80,9\\n"))
    >>> model.name, selection.columns, selection.group
    ('binomial', {'value': 'orders', 'trials': 'visitors'}, 'page')
    """
    shape = next((candidate.shape for candidate in _candidates(table)), LABELS)
    models = [model for model in MODELS.values() if shape in model.layouts]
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
    candidate = next((each for each in _candidates(table) if each.shape in model.layouts), None)
    if candidate is None:
        usable = [each for each in table.profiles if not (each.numbers_rows or each.is_group)]
        return Selection({"value": (usable or table.profiles)[0].name})
    columns = {role: column.name for role, column in candidate.columns.items()}
    if candidate.beside:
        return Selection({"value": (columns["value"], *(each.name for each in candidate.beside))})
    totals = candidate.shape in (TOTALS, RATES)
    others = [each for each in table.profiles if each.name not in columns.values()]
    group = _group(others, totals=totals, grouped=grouped)
    if grouped and group is None and candidate.shape == COUNTS:
        group = row_labels(each for each in others if not (each.is_numeric or each.is_calendar))
    each_row = grouped and totals and group is None and len(table) <= MAX_GROUPS
    return Selection(columns, group, _success(candidate), each_row)


def suits(table: Table, model: type[Model]) -> bool:
    """Whether `table` has columns that could hold the data of `model`.

    >>> from estimation import Poisson
    >>> from estimation.tables import read_table
    >>> suits(read_table(b"length\\n1.5\\n2.25\\n"), Poisson)
    False
    """
    return any(candidate.shape in model.layouts for candidate in _candidates(table))


def row_labels(columns: Iterable[Profile]) -> str | None:
    """The column that names the rows: one of names, or else one of line numbers or dates."""
    naming = [each for each in columns if each.could_name_rows or not each.is_quantity]
    naming = [each for each in naming if not each.is_outcome and 1 < each.distinct <= MAX_GROUPS]
    naming.sort(key=lambda each: (each.repeats, each.is_numeric))
    return naming[0].name if naming else None


def _candidates(table: Table) -> Iterator[Candidate]:
    """Every way to read the table as data, the likeliest first."""
    columns = [each for each in table.profiles if each.present]
    outcomes = [each for each in columns[::-1] if each.is_outcome or _clear_success(each)]
    quantities = [each for each in columns if each.is_quantity and not each.is_outcome]
    quantities.sort(key=_dullness)
    counts = [each for each in columns if each.is_count]
    counted = [each for each in counts if Hint.MEASUREMENT not in each.hints]
    amounts = [each for each in quantities if each.low >= 0]
    amounts.sort(key=lambda each: Hint.DURATION not in each.hints)
    labels = [each for each in columns if not (each.numbers_rows or each.is_calendar)]
    labels.sort(key=lambda each: (each.is_group, each.is_numeric, not each.repeats))
    words = [each for each in labels if not (each.is_numeric or each.is_group)]
    two_words = [each for each in words if len(each.main_labels) == 2]
    markers = [(role, each) for each in columns if (role := censoring_role(each))]
    exposures = named(amounts, Hint.EXPOSURE)[:3]
    totals = list(tallies.totals(table, counted))

    # First the readings that several columns bear out.
    for role, marker in markers:
        plain = PLAIN_CENSORING.search(marker.name)
        durations = amounts if plain else named(amounts, Hint.DURATION)
        yield from each_as(LIFETIMES, _without(marker, durations), **{role: marker})
    if len(arms := named(columns, Hint.ARM)) > 1 and len(arms) >= len(labels):
        if all(each.mostly(each.outcomes) for each in arms):
            yield Candidate(OUTCOMES, {"value": arms[0]}, tuple(arms[1:]))
        if all(each.is_numeric for each in arms):
            yield Candidate(MEASUREMENTS, {"value": arms[0]}, tuple(arms[1:]))
    yield from tallies.frequencies(table, counted, outcomes, labels)
    yield from (candidate for likely, candidate in totals if likely)
    for exposure in exposures:
        yield from each_as(RATES, _without(exposure, named(counts, Hint.EVENTS)), exposure=exposure)

    # Then single columns: by their names, and then by their cells alone.
    yield from each_as(OUTCOMES, named(outcomes + two_words, Hint.SUCCESS))
    yield from each_as(COUNTS, (each for each in named(counted, Hint.EVENTS) if each.high > 1))
    measured = named(quantities, Hint.MEASUREMENT)
    yield from each_as(OUTCOMES, (each for each in outcomes if not measured or each is columns[-1]))
    yield from each_as(LABELS, named(labels, Hint.CATEGORY) if len(labels) == 1 else ())
    yield from each_as(DURATIONS, (each for each in named(amounts, Hint.DURATION) if each.skewed))
    small = all(each in counted and each.low <= 1 and each.high < 50 for each in quantities)
    yield from each_as(COUNTS if small else MEASUREMENTS, quantities)
    yield from each_as(OUTCOMES, outcomes)
    yield from each_as(LABELS, labels)

    # The rest are never the best reading, but serve a model that the user has chosen.
    yield from (candidate for _, candidate in totals)
    yield from each_as(OUTCOMES, two_words)
    for role, marker in markers:
        yield from each_as(LIFETIMES, _without(marker, amounts), **{role: marker})
    for exposure in exposures:
        yield from each_as(RATES, _without(exposure, counts), exposure=exposure)
    yield from each_as(COUNTS, counts)
    yield from each_as(DURATIONS, amounts)
    numeric = (each for each in columns if each.is_numeric and not each.is_group)
    yield from each_as(MEASUREMENTS, [*quantities, *numeric])


def _dullness(column: Profile) -> tuple[bool, ...]:
    hints = column.hints
    return (
        column.distinct == 1,
        column.percentage,
        Hint.MEASUREMENT not in hints,
        Hint.TRIALS in hints,
    )


def _without(taken: Profile, columns: list[Profile]) -> list[Profile]:
    return [each for each in columns if each is not taken]


def _group(others: list[Profile], *, totals: bool, grouped: bool) -> str | None:
    splitting = [each for each in others if 1 < each.distinct <= MAX_GROUPS]
    if groups := [each for each in splitting if each.is_group]:
        return min(groups, key=lambda each: Hint.IDENTIFIER in each.hints).name
    text = [each for each in splitting if not (each.is_numeric or each.is_calendar)]
    text = [each for each in text if not each.is_outcome]
    if totals:
        undated = [each for each in splitting if grouped or not each.is_calendar]
        return text[0].name if text else row_labels(undated)
    # Beside the values and an identifier, a lone column of repeated labels can only be groups.
    alone = sum(not each.numbers_rows for each in others) == 1
    text = [each for each in text if each.repeats]
    return text[0].name if text and (grouped or alone) else None


def _success(candidate: Candidate) -> str | None:
    return _clear_success(candidate.columns["value"]) if candidate.shape == OUTCOMES else None


def _clear_success(column: Profile) -> str | None:
    """A wrong guess would reverse the result, so only a clear name is proposed."""
    labels = column.main_labels
    clear = [each for each in labels if SUCCESS_LABEL.fullmatch(each)]
    # With strays, a success label would turn them into failures unseen.
    stray = column.is_outcome and column.outcomes < column.present
    plain = all(cells.meaning(each) in (0, 1) for each in labels)
    return clear[0] if len(clear) == 1 and len(labels) == 2 and not (stray or plain) else None
