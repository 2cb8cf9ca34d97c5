"""A visitor's table: choosing its columns, and how it is read."""

from dataclasses import replace

from estimation.charts.parts import shortened
from estimation.charts.regression.curve import MOST_POINTS
from estimation.dashboard import widgets
from estimation.dashboard.importer.source import Source
from estimation.dashboard.regression.study import OwnTable, Study
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.runtime.page import Screen
from estimation.errors import InputError, quoted
from estimation.regression.scenario import RegressionScenario

_MOST_OFFERED = 200  # columns


def read(study: Study, own: OwnTable, screen: Screen[Study]) -> Study:
    """The study on the table's rows; if there are none, on the old ones, with the reason."""
    from estimation.tables.regression import read_rows  # loads Arrow

    try:
        data, reading = read_rows(own.source.table(screen), own.response, own.columns)
    except InputError as error:
        return replace(study, table=replace(own, error=error.with_traceback(None)), tab="table")
    account = (reading.sentence, *reading.notes)
    own = OwnTable(own.source, data.response, data.columns, account)
    if study.table and study.table.account and study.data.response == data.response:
        return replace(study.with_data(data), table=own)
    fresh = Study.of(RegressionScenario(data, level=study["level"]), private=True, table=own)
    summary = data.summary(1)
    closest = int(abs(summary.target @ summary.design).argmax())
    return replace(fresh, column=closest, family=study.family, tab="table").saying(
        f"The prior's width and σ start afresh, in the units of {quoted(data.response)}."
    )


def column_controls(study: Study, own: OwnTable, screen: Screen[Study]) -> Child:
    try:
        table = own.source.table(screen)
    except InputError:
        return widgets.hint(f"The Table tab says how to mend {quoted(own.source.file.name)}.")
    from estimation.tables.regression import unsuitable

    names = [each.name for each in table.profiles if not unsuitable(each)][:_MOST_OFFERED]
    chosen = own.columns or ()

    def predict(name: str) -> Study:
        swapped = (own.response if each == name else each for each in chosen)
        columns = tuple(filter(None, swapped)) or None
        return read(study, replace(own, response=name, columns=columns), screen)

    def use(*columns: str) -> Study:
        return read(study, replace(own, columns=columns), screen)

    switches = [
        widgets.switch(
            f"table.x.{place}",
            shortened(name, 24),
            name in chosen,
            lambda on, name=name: use(  # type: ignore[misc]
                *(each for each in names if (on if each == name else each in chosen))
            ),
        )
        for place, name in enumerate(names)
        if name != own.response
    ]
    responses = {name: shortened(name) for name in names}
    alone = {"": "Only one…"} | {
        key: text for key, text in responses.items() if key != own.response
    }
    return [
        widgets.labelled(
            "Predict", widgets.select("table.y", "Predict", responses, own.response or "", predict)
        ),
        widgets.labelled(
            "From",
            widgets.select(
                "table.x",
                "Predict from one column",
                alone,
                chosen[0] if len(chosen) == 1 else "",
                lambda name: use(name) if name else None,
            ),
        ),
        element(".row.choices", switches, role="group", aria_label="Predict from"),
        widgets.hint(own.account[0]) if own.account and not own.error else None,
    ]


def table_tab(study: Study, own: OwnTable, screen: Screen[Study]) -> Child:
    def put(source: Source) -> Study:
        try:
            names = source.table(screen).columns
        except InputError:
            names = ()
        kept = own.response in names and set(own.columns or ()) <= set(names)
        return read(study, replace(own, source=source) if kept else OwnTable(source), screen)

    try:
        own.source.table(screen)
        problem = own.error and own.source.problem(own.error, put)
    except InputError:
        problem = None  # the preview gives it
    release = widgets.button(
        "table:release",
        "Edit these points by hand",
        lambda: replace(study, table=None, tab=""),
        disabled=bool(own.error) or len(study.data) > MOST_POINTS,
    )
    return element(
        ".aside",
        element(".stack", own.source.controls(screen, put), release),
        element(
            ".stack",
            problem or widgets.notes(own.account * (not own.error)),
            own.source.preview(screen, put),
        ),
    )
