"""A visitor's table: choosing its columns, and how it is read."""

from dataclasses import replace
from functools import partial

from estimation.charts.parts import shortened
from estimation.charts.regression.curve import MOST_POINTS
from estimation.dashboard import widgets
from estimation.dashboard.importer.source import Source, is_same
from estimation.dashboard.regression.study import OwnTable, Study
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.runtime.page import File, Screen
from estimation.errors import InputError, quoted
from estimation.formatting import plain
from estimation.regression.data import Rows
from estimation.regression.penalties import PENALTIES
from estimation.regression.scenario import RegressionScenario
from estimation.tables import Layout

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
    return _afresh(study, data, own)


def _afresh(study: Study, data: Rows, own: OwnTable) -> Study:
    """On another y. What the user has set stays, and the rest takes its units."""
    fresh = Study.of(RegressionScenario(data, level=study["level"]), private=True, table=own)
    for name in study.chosen - {"rows"}:
        fresh = fresh.with_entry(name, study.entries[name])
    summary = data.summary(1)
    closest = int(abs(summary.target @ summary.design).argmax())
    known = study.knows_sigma and "sigma" in study.chosen
    fresh = replace(fresh, column=closest, family=study.family, knows_sigma=known, tab="table")
    if not known and ("width" not in study.chosen or study.family not in PENALTIES):
        return fresh
    return fresh.saying(
        f"Your {'σ' if known else 'prior'} is as you set it. Check that it suits "
        f"{quoted(data.response)}, whose standard deviation is {plain(data.spread, 2)}."
    )


def taking(study: Study, file: File, screen: Screen[Study]) -> Study:
    """A file that the page had asked for is read as it was before, with every setting."""
    wanted, study = study.to_restore, study.table.before or study if study.table else study
    blank = replace(study, table=None, awaited=None)
    if wanted and wanted.source.file not in screen.contents:
        source, settings = wanted
        own = OwnTable(replace(source, file=file), settings.response, settings.columns)
        # Under another name it may be another table, whose rows must not be left out unasked.
        if is_same(source.file.name, file) or (settings.columns and source.layout == Layout()):
            again = read(blank, own, screen)
            if again.table and again.table.account:
                return replace(again.set_as(settings), tab=study.tab)
    return read(blank, OwnTable(Source(file), before=study), screen)


def column_controls(study: Study, own: OwnTable, screen: Screen[Study]) -> Child:
    try:
        table = own.source.table(screen)
    except InputError:
        return widgets.hint(f"The Table tab says how to correct {quoted(own.source.file.name)}.")
    from estimation.tables.regression import unsuitable

    names = [each.name for each in table.profiles if not unsuitable(each)][:_MOST_OFFERED]
    chosen = own.columns or ()

    def predict(name: str) -> Study:
        swapped = (own.response if each == name else each for each in chosen)
        columns = tuple(filter(None, swapped)) or None
        return read(study, replace(own, response=name, columns=columns), screen)

    def use(*columns: str) -> Study:
        return read(study, replace(own, columns=columns), screen)

    def toggle(name: str, on: bool) -> Study:
        return use(*(each for each in names if (on if each == name else each in chosen)))

    switches = [
        widgets.switch(
            f"table.x.{place}",
            shortened(name, 24),
            name in chosen,
            partial(toggle, name),
        )
        for place, name in enumerate(names)
        if name != own.response
    ]
    responses = {name: shortened(name) for name in names}
    alone = {"": f"{len(chosen)} columns, chosen below" if len(chosen) > 1 else "Choose…"} | {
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
        proposed = OwnTable(source, before=own.before)
        return read(study, replace(own, source=source) if kept else proposed, screen)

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
    cancel = widgets.button("table:cancel", "Cancel", lambda: own.before)
    return element(
        ".aside",
        element(".stack", own.source.controls(screen, put), cancel if own.before else release),
        element(
            ".stack",
            problem or widgets.notes(own.account * (not own.error)),
            own.source.preview(screen, put),
        ),
    )
