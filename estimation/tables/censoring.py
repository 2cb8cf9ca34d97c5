"""Columns that mark which durations ended in an event, and which were only cut short."""

from estimation.errors import quoted
from estimation.tables.account import Account
from estimation.tables.names import (
    CENSORED_LABEL,
    EITHER_WAY,
    EVENT_LABEL,
    PLAIN_CENSORING,
    Hint,
    hints,
)
from estimation.tables.profile import Profile
from estimation.tables.question import Answer, Question
from estimation.tables.selection import Part, Selection
from estimation.tables.table import Table

_MEANS = {"event": "1 where the event was seen", "censored": "1 where no event was seen"}


def censoring_role(column: Profile) -> str | None:
    """The role of a column that marks which durations ended in an event; else None."""
    labels = column.main_labels
    censored = any(map(CENSORED_LABEL.fullmatch, labels))
    if (censored or len(labels) <= 2) and any(map(EVENT_LABEL.fullmatch, labels)):
        return "event"
    if censored and not column.is_group:
        return "censored"
    if set(labels) == {"1", "2"} and column.hints & {Hint.EVENT, Hint.CENSORED}:
        return "event"  # as R has it, with 2 for an event
    flag = column.is_outcome or (0 < column.distinct <= 3 and PLAIN_CENSORING.search(column.name))
    if flag and Hint.CENSORED in column.hints:
        return "censored"
    return "event" if column.is_outcome and Hint.EVENT in column.hints else None


def _could_mark(column: Profile) -> bool:
    coded = Hint.EVENT in column.hints and 1 < column.distinct <= 3 and not column.dates
    return (column.is_outcome or set(column.labels) == {"1", "2"} or coded) and not column.is_group


def check_censoring(
    table: Table, selection: Selection, parts: dict[str, Part], account: Account
) -> None:
    """Ask before counting every duration as an event, if another column may say otherwise."""
    for role, opposite, hint in (
        ("event", "censored", Hint.CENSORED),
        ("censored", "event", Hint.EVENT),
    ):
        if role in parts:
            name = parts[role].columns[0]
            contrary = hints(name) & {Hint.EVENT, Hint.CENSORED} == {hint}
            doubtful = EITHER_WAY.fullmatch(name)
            plain = selection.success is None and table.profile(name).is_outcome
            if plain and (contrary or doubtful):
                doubt = "Some files mean" if doubtful else "Its name suggests"
                account.add(
                    f"{quoted(name)} is read as {_MEANS[role]}. {doubt} the opposite.",
                    Answer(f"It is {_MEANS[opposite]}", opposite, name),
                )
            return
    if selection.all_events:
        return
    taken = [name for part in parts.values() for name in part.columns]
    taken += [table.find(name) for name in (selection.group, *dict(selection.where)) if name]
    others = [table.profile(name) for name in table.columns if name not in taken]
    marking = [each for each in others if censoring_role(each)]
    for column in (marking or [each for each in others if _could_mark(each)])[:1]:
        name = column.name
        asked = f"Does {quoted(name)} mark durations that were censored, ending with no event?"
        answers = [Answer(f"It is {means}", role, name) for role, means in _MEANS.items()]
        if not column.is_outcome or any(map(EVENT_LABEL.fullmatch, column.labels)):
            # The labels themselves say which way round it is.
            answers = [Answer("Yes, it does", censoring_role(column) or "event", name)]
        answers.append(Answer("No, every row is an event", "all_events", True))
        if marking:
            raise Question(asked, *answers)
        account.add(f"{asked} Every row was counted as an event.", *answers)
