"""Columns that mark which durations ended in an event, and which were only cut short."""

from estimation.errors import quoted
from estimation.tables.meaning import Account
from estimation.tables.names import CENSORED_LABEL, EVENT_LABEL, Hint, hints
from estimation.tables.profile import Profile
from estimation.tables.question import Answer, Question
from estimation.tables.selection import Part, Selection
from estimation.tables.table import Table

_MEANS = {"event": "1 where the event was seen", "censored": "1 where no event was seen"}


def censoring_role(column: Profile) -> str | None:
    """The role of a column that marks which durations ended in an event; else None."""
    labels = column.main_labels
    if len(labels) <= 2 and any(map(EVENT_LABEL.fullmatch, labels)):
        return "event"
    if any(map(CENSORED_LABEL.fullmatch, labels)) and not column.is_group:
        return "censored"
    if set(labels) == {"1", "2"} and column.hints & {Hint.EVENT, Hint.CENSORED}:
        return "event"  # as R has it, with 2 for an event
    if column.is_outcome and Hint.CENSORED in column.hints:
        return "censored"
    return "event" if column.is_outcome and Hint.EVENT in column.hints else None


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
            if hints(name) & {Hint.EVENT, Hint.CENSORED} == {hint} and selection.success is None:
                account.add(
                    f"{quoted(name)} is read as {_MEANS[role]}. Its name suggests the opposite.",
                    Answer(f"It is {_MEANS[opposite]}", opposite, name),
                )
            return
    if selection.all_events:
        return
    taken = [name for part in parts.values() for name in part.columns]
    taken += [table.find(name) for name in (selection.group, *dict(selection.where)) if name]
    others = [table.profile(name) for name in table.columns if name not in taken]
    marking = [each for each in others if censoring_role(each)]
    two_valued = [each for each in others if each.is_outcome or set(each.labels) == {"1", "2"}]
    for column in (marking or [each for each in two_valued if not each.is_group])[:1]:
        name = column.name
        asked = f"Does {quoted(name)} mark durations that were censored, ending with no event?"
        answers = [Answer(f"It is {means}", role, name) for role, means in _MEANS.items()]
        if not column.is_outcome:  # the labels themselves say which way round it is
            answers = [Answer("Yes, it does", censoring_role(column) or "event", name)]
        answers.append(Answer("No, every row is an event", "all_events", True))
        if marking:
            raise Question(asked, *answers)
        account.add(f"{asked} Every row was counted as an event.", *answers)
