"""The Density page."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from urllib.parse import urlencode

from estimation import tables
from estimation.dashboard import widgets
from estimation.dashboard.density import table_tab
from estimation.dashboard.density.address import (
    PARAMETERS,
    address_of,
    as_saved,
    opened,
    read_saved,
)
from estimation.dashboard.density.classification import CLASSIFICATION
from estimation.dashboard.density.controls import data_controls, topic_controls
from estimation.dashboard.density.examples import EXAMPLES
from estimation.dashboard.density.fits import FITS
from estimation.dashboard.density.missing import MISSING_VALUES
from estimation.dashboard.density.outliers import OUTLIERS
from estimation.dashboard.density.quantisation import QUANTISATION
from estimation.dashboard.density.state import TABLE, Desk, Setup
from estimation.dashboard.density.study import Study
from estimation.dashboard.density.topic import Finding, Topic
from estimation.dashboard.importer.saved import is_saved, saved_for
from estimation.dashboard.importer.source import Source, ask_again, is_same
from estimation.dashboard.runtime.effects import Download
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.runtime.page import Address, File, Page, Screen
from estimation.dashboard.runtime.routes import DENSITY
from estimation.dashboard.widgets import toolbar
from estimation.dashboard.widgets.qr_code import qr_code
from estimation.errors import InputError, quoted
from estimation.formatting import counted
from estimation.tables.export import extended, guarded_cells

TOPICS = {
    "fits": FITS,
    "outliers": OUTLIERS,
    "missing": MISSING_VALUES,
    "quantisation": QUANTISATION,
    "classification": CLASSIFICATION,
}
_MOST_HELD = 2 * tables.BROWSER_LIMIT  # so that no file can push out the one before it


class DensityPage(Page[Desk]):
    route = DENSITY
    parameters = PARAMETERS

    def start(self) -> Desk:
        return opened(Desk(), {})

    def open(self, state: Desk, address: Address, handed: object = None) -> Desk:
        state = opened(state, address)
        return state if state.tab in (*TOPICS, TABLE) else replace(state, tab="fits")

    def address(self, state: Desk) -> Address:
        return address_of(state)

    def files(self, state: Desk) -> Iterator[File]:
        held = 0
        for setup in reversed(list(state.setups.values())):
            if setup.source and (held := held + setup.size) <= _MOST_HELD:
                yield setup.source.file

    def take(self, state: Desk, file: File, screen: Screen[Desk]) -> Desk:
        content, key = screen.contents[file], f"file:{file.key}"
        if is_saved(file, screen):
            try:
                return self.open(state, read_saved(saved_for(DENSITY, file, screen)))
            except InputError as error:
                return state.saying(f"The file could not be opened. {error}")
        awaited = state.setup.source
        if awaited and awaited.file not in screen.contents:
            setup = replace(state.setup, source=replace(awaited, file=file), size=len(content))
            same = is_same(awaited.file.name, file)
            restored = (state.without(state.current) if same else state).showing(key, setup)
            # Under another name it may be another table, whose rows must not be left out unasked.
            with suppress(InputError):
                fits = set(_table(restored, screen).columns) >= set(setup.columns or ())
                if fits and (same or setup.columns or awaited.layout == tables.Layout()):
                    return restored
        added = state.showing(key, Setup(Source(file), len(content), method=state.setup.method))
        try:
            _table(added, screen)
        except InputError as error:
            return added.showing(state.current).saying(
                f"{quoted(file.name)} could not be read. {error} "
                "To change how it is read, choose it under Data."
            )
        return replace(added, tab=TABLE)

    def tools(self, state: Desk, screen: Screen[Desk]) -> Child:
        def save() -> Download | Desk:
            if wrong := [each.problem for each in state.setup.entries.values() if each.problem]:
                return state.saying(f"Nothing was saved. {wrong[0]}")
            return Download("density.json", "application/json", as_saved(state))

        def share() -> Child:
            return toolbar.link_to_copy(f"{screen.url}?{urlencode(address_of(state))}")

        return toolbar.file_tools(save, share, screen.chrome)

    def view(self, state: Desk, screen: Screen[Desk]) -> Child:
        source, topic, study = state.setup.source, TOPICS.get(state.tab), None
        controls: Child
        results: Child
        if source and source.file not in screen.contents:
            controls, results = (
                element("section", table_tab.closer(state)),
                ask_again(source.file.name),
            )
        else:
            with suppress(InputError):  # the preview says why
                study = Study(state, _table(state, screen), screen)
            if study and topic:
                controls = topic_controls(study, topic, every_fit=topic is FITS)
                try:
                    results = _results(study, topic)
                except InputError as error:
                    results = table_tab.problem_with(state, error)
            else:
                controls, results = (
                    table_tab.reading(state, screen),
                    table_tab.preview(state, study, screen),
                )
        titles = {key: each.title for key, each in TOPICS.items()} | {TABLE: "Table"}
        tabs = [
            widgets.button(
                f"tab:{key}",
                title,
                partial(replace, state, tab=key),
                aria_expanded=str(key == state.tab).lower(),
            )
            for key, title in titles.items()
        ]
        message = widgets.message(state.message, lambda: state.saying(""))
        return element(
            ".bench.density",
            element(
                ".controls",
                data_controls(state, study),
                controls,
                qr_code(address_of(screen.settled), screen),
                role="group",
                aria_label="Controls",
            ),
            element(
                "section.results",
                element(".tabs", tabs),
                message,
                results,
                aria_label="Results",
                data_title=f"{study.table.name} · {topic.title}" if study and topic else None,
            ),
        )


def _table(desk: Desk, screen: Screen[Desk]) -> tables.Table:
    source = desk.setup.source
    return source.table(screen) if source else EXAMPLES[desk.current].table


def _results(study: Study, topic: Topic) -> Child:
    study.spreads  # noqa: B018
    if not isinstance(finding := topic.find(study), Finding):
        return finding
    notes, table = list(dict.fromkeys(finding.notes)), study.table
    if len(study.names) > 2:
        notes.append(f"The numbers use all {len(study.names)} columns; the chart shows two.")
    if outside := finding.plane.outside:
        notes.append(f"The chart leaves out {counted(outside, 'far row')}.")
    if guarded := study.keep("read", "guarded", None, lambda _: guarded_cells(table)):
        notes.append(
            f"The download puts an apostrophe before {counted(guarded, 'cell')} that a "
            "spreadsheet would otherwise run as a formula."
        )

    def download() -> Download | Desk:
        try:
            pieces = extended(table, topic.added(study))
        except InputError as error:
            return study.desk.saying(error.message)
        return Download.spreadsheet(f"{PurePath(table.name).stem}-{study.desk.tab}", pieces)

    button = widgets.button("download", "Download the table with these results", download)
    waiting = "Let go of the slider to update the results."
    return [
        element(
            "p.verdict" if study.behind else "p.verdict.decided",
            waiting if study.behind else finding.sentence,
            data_number="sentence",
        ),
        element(".stack.warnings", widgets.notice(study.warning) if study.warning else ()),
        element(".main", widgets.chart(finding.figure), name=f"chart:{study.desk.tab}"),
        element(".findings.stack", finding.aside, element(".row.backstage", button)),
        widgets.notes(notes),
    ]
