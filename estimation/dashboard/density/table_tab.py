"""The Table tab: how the file is read, and what came of that."""

from dataclasses import replace
from functools import partial

from estimation.dashboard import widgets
from estimation.dashboard.density.state import Desk
from estimation.dashboard.density.study import Study
from estimation.dashboard.importer.source import Source
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.runtime.page import Screen
from estimation.errors import InputError


def closer(desk: Desk) -> Child:
    close = partial(desk.without, desk.current)
    return element(".row", widgets.button("table:close", "Close this file", close, data_once=True))


def reading(desk: Desk, screen: Screen[Desk]) -> Child:
    source = desk.setup.source
    return element(
        "section",
        element("h2", "How to read the file"),
        [source.controls(screen, partial(_read_as, desk)), closer(desk)]
        if source
        else widgets.hint("Open a table of your own to set this."),
    )


def preview(desk: Desk, study: Study | None, screen: Screen[Desk]) -> Child:
    source = desk.setup.source
    if study is None:
        return source.preview(screen, partial(_read_as, desk)) if source else None
    table, problem = study.table, None
    notes = [f"Left out, {reason}: {count:,}." for reason, count in table.left_out.items()]
    try:
        study.spreads  # noqa: B018
        notes += study.notes
    except InputError as error:
        problem = problem_with(desk, error)
    first = zip(map(str, table.row_numbers[:8]), *table.preview(8).values(), strict=True)
    proceed = partial(replace, desk, tab="fits")
    use = widgets.button(
        "table:use", "Fit these columns", proceed, "primary", disabled=bool(problem)
    )
    return element(
        ".stack",
        element("h2.heading", table.name),
        source.preview(screen, partial(_read_as, desk))
        if source
        else widgets.table("Preview", ["Row", *table.columns], first, explain=False),
        problem or (widgets.notice(study.warning) if study.warning else None),
        widgets.notes([*notes, *table.notes]),
        element(".row", use),
    )


def _read_as(desk: Desk, source: Source) -> Desk:
    return desk.choosing(source=source)


def problem_with(desk: Desk, error: InputError) -> Child:
    source = desk.setup.source
    return (
        source.problem(error, partial(_read_as, desk)) if source else widgets.notice(error.message)
    )
