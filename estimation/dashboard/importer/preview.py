"""From a file to a scenario: the user checks how it was read, and says which column is what."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from estimation import tables
from estimation.dashboard import widgets
from estimation.dashboard.editor.work import Work
from estimation.dashboard.importer.adoption import adopted, has_chosen_prior, with_edits
from estimation.dashboard.importer.columns import column_controls
from estimation.dashboard.importer.intake import Choice, Intake, Origin
from estimation.dashboard.importer.source import Source, asking, is_same
from estimation.dashboard.runtime.effects import AskForFile
from estimation.dashboard.runtime.elements import Child, Element, element
from estimation.dashboard.runtime.page import File, Screen
from estimation.errors import InputError, quoted
from estimation.tables import Answer, Question
from estimation.tables.provenance import settings_of
from estimation.tables.question import listed

_SHOWN_GROUPS = 8


def taking(work: Work, file: File, screen: Screen[Work], *, grouped: bool) -> Work:
    """The preview of a file. One that the page had asked for again is read as it was before."""
    waiting = work.intake
    if (
        waiting
        and waiting.source.file not in screen.contents
        and is_same(waiting.source.file.name, file)
    ):
        return replace(work, intake=replace(waiting, source=replace(waiting.source, file=file)))
    source = work.draft.source
    if source and not _is_held(work, screen) and is_same(source.file, file):
        with suppress(InputError):
            again = _as_before(work, file, grouped=grouped)
            if again.choice and again.choice.suits(again.source.table(screen)):
                return replace(work, intake=again, message="")
    preferred = work.draft.model if has_chosen_prior(work) else None
    return replace(work, intake=Intake(Source(file), grouped, preferred), message="")


def origin_line(work: Work, screen: Screen[Work]) -> Child:
    """Which file the data are from, and the way back to its preview."""
    source, origin = work.draft.source, work.origin
    if source is None:
        return None
    counting = f", counting {quoted(source.success)}" if source.success else ""
    named = f"{quoted(source.metric)} in {source.file}" if source.metric else source.file
    if origin is None or not _is_held(work, screen):
        again = widgets.button("table:again", "Open it again…", AskForFile, "quiet")
        return widgets.hint([f"From {named}{counting}. The file is no longer held. ", again])

    def change() -> Work:
        return replace(
            work, intake=_as_before(work, origin.file, grouped=len(work.draft.groups) > 1)
        )

    button = widgets.button("table:change", "Change", change, "quiet")
    return widgets.hint([" ".join([f"From {named}{counting}.", *origin.account, ""]), button])


def preview(work: Work, intake: Intake, screen: Screen[Work]) -> Element:
    def put(intake: Intake) -> Work:
        return replace(work, intake=intake)

    def put_source(source: Source) -> Work:
        return put(replace(intake, source=source))

    source = intake.source
    holds: Child = None
    account: Child = None
    use: Callable[[], object] | None = None
    with suppress(InputError):  # the source's own preview says why
        table = source.table(screen)
        choice = intake.chosen(table, screen)
        holds = column_controls(
            table,
            choice,
            screen,
            lambda new: put(replace(intake, choice=new)),
            grouped=intake.grouped,
        )
        account, use = _account(work, intake, table, choice, screen)
    ready = use if not source.mistyped else None
    controls = element(
        ".controls",
        element("section.likelihood", element("h2", "What it holds"), holds) if holds else None,
        element(
            "section", element("h2", "How to read the file"), source.controls(screen, put_source)
        ),
        role="group",
        aria_label="Controls",
    )
    buttons = [
        widgets.button(
            "table:use", "Use these data", ready or (lambda: None), "primary", disabled=not ready
        ),
        widgets.button("table:cancel", "Cancel", lambda: replace(work, intake=None, message="")),
    ]
    heading = element(".spread", element("h2.heading", source.file.name), element(".row", buttons))
    results = element(
        "section.results",
        widgets.message(work.message, lambda: work.saying("")),
        # What needs an answer comes before the rows, and on a phone all this before the controls.
        element(".topic", element(".stack", heading, element(".stack", account))),
        element(
            ".topic",
            element(".stack", element("h3", "The file"), source.preview(screen, put_source)),
        ),
        aria_label="Preview",
    )
    return element(".bench.intake", controls, results, name="intake")


def _account(
    work: Work, intake: Intake, table: "tables.Table", choice: Choice, screen: Screen[Work]
) -> tuple[Child, Callable[[], object] | None]:
    """What the table comes to, and the handler that uses it; or why it cannot be used yet."""

    def answer(answer: Answer) -> Work:
        return replace(work, intake=intake.answered(answer, choice))

    try:
        reading = intake.reading(table, screen)
    except InputError as error:
        answers = error.answers if isinstance(error, Question) else ()
        return asking("table", error.message, answers, answer), None
    assert reading.source
    groups, source = reading.groups, reading.source
    if intake.same_table:
        groups, source = with_edits(work, groups, source)

    def use() -> Work:
        origin = Origin(intake.source.file, (reading.sentence, *reading.notes))
        try:
            return replace(adopted(work, groups, source), origin=origin)
        except InputError as error:
            return work.saying(error.message)

    def forget_edits() -> Work:
        return replace(work, intake=replace(intake, same_table=False))

    removed = [each.name for each in reading.groups if source.renamed.get(each.name, "") is None]
    back = widgets.button(
        "table:as_in_file", "Use the groups as the file has them", forget_edits, "quiet"
    )
    more = len(groups) - _SHOWN_GROUPS
    rows = [[group.name, str(group.data)] for group in groups[:_SHOWN_GROUPS]]
    return [
        element("p.verdict.decided", reading.sentence),
        [
            asking(f"table.note.{place}", note, reading.answers.get(note, ()), answer)
            for place, note in enumerate(reading.notes)
        ],
        widgets.notice(f"Still left out, as you chose: {listed(removed)}. ", back)
        if removed
        else None,
        widgets.table("Groups", ["Group", "Data"], rows),
        widgets.hint(f"And {more} more.") if more > 0 else None,
    ], use


def _as_before(work: Work, file: File, *, grouped: bool) -> Intake:
    assert work.draft.source
    layout, selection = settings_of(work.draft.source)
    choice = Choice.of(work.draft.model, selection)._replace(settings=work.draft.settings)
    return Intake(Source(file, layout), grouped, work.draft.model, choice, same_table=True)


def _is_held(work: Work, screen: Screen[Work]) -> bool:
    return work.origin is not None and work.origin.file in screen.contents
