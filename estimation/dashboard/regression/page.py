"""The Regression page."""

import codecs
from collections.abc import Iterator, Sized
from dataclasses import replace

from estimation import links
from estimation.dashboard import widgets
from estimation.dashboard.importer.source import Source
from estimation.dashboard.regression import own_table
from estimation.dashboard.regression.controls import controls
from estimation.dashboard.regression.results import results
from estimation.dashboard.regression.study import OwnTable, Study
from estimation.dashboard.regression.toolbar import toolbar
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.runtime.page import Address, File, Page, Screen
from estimation.dashboard.runtime.routes import REGRESSION
from estimation.dashboard.widgets.qr_code import qr_code
from estimation.errors import InputError
from estimation.regression import wording
from estimation.regression.examples import EXAMPLES
from estimation.regression.scenario import RegressionScenario

_TAB = "tab"


class RegressionPage(Page[Study]):
    route = REGRESSION
    parameters = (links.PARAMETER, _TAB)

    def start(self) -> Study:
        key, example = next(iter(EXAMPLES.items()))
        return Study.of(example.scenario, example=key)

    def open(self, state: Study, address: Address, handed: object = None) -> Study:
        tab = address.get(_TAB, "")[:20]
        if links.PARAMETER not in address:
            return replace(state, tab=tab)
        try:
            scenario = links.decode_regression(address[links.PARAMETER])
        except InputError as error:
            return state.saying(f"The link could not be opened. {error}")
        return self._in_place_of(state, scenario, tab=tab)

    def _in_place_of(self, state: Study, scenario: RegressionScenario, **rest: object) -> Study:
        same = (key for key, each in EXAMPLES.items() if each.scenario.data == scenario.data)
        study = Study.of(scenario, example=next(same, ""), **rest)
        if state.example or state.data == scenario.data:
            return study
        return study.saying("This has taken the place of what was here. Undo brings that back.")

    def address(self, state: Study) -> Address:
        link = {links.PARAMETER: state.link} if not state.private and state.link else {}
        return link | ({_TAB: state.tab} if link and state.tab else {})

    def take(self, state: Study, file: File, screen: Screen[Study]) -> Study:
        content = screen.contents[file]
        saved = content.encode(errors="replace") if isinstance(content, str) else content
        saved = saved.removeprefix(codecs.BOM_UTF8)
        if not file.name.lower().endswith(".json") and saved[:1] != b"{":
            return own_table.read(replace(state, table=None), OwnTable(Source(file)), screen)
        try:
            return self._in_place_of(state, RegressionScenario.from_json(saved), private=True)
        except InputError as error:
            return state.saying(f"The file could not be opened. {error}")

    def files(self, state: Study) -> Iterator[File]:
        if state.table:
            yield state.table.source.file

    def bulk(self, state: Study) -> Iterator[Sized]:
        yield from (state.data.remembered("cells", state.data.x.T.ravel), state.data.y)

    def tools(self, state: Study, screen: Screen[Study]) -> Child:
        return toolbar(state, screen)

    def view(self, state: Study, screen: Screen[Study]) -> Child:
        address, story = self.address(screen.settled), state.story
        unread = state.table and state.table.error
        heading = story.question if story else wording.title(state.draft)
        unkept = "The address does not hold these rows, so Save before you reload."
        line = story.story if story else "Your own points." if address else unkept
        return element(
            ".bench.regression",
            element(
                ".controls",
                controls(state, screen),
                qr_code(address, screen),
                role="group",
                aria_label="Controls",
            ),
            element(
                "section.results" + ".outdated" * bool(state.problem and not unread),
                None
                if state.table and not state.table.account
                else element("header.topic", element("h2", heading), element("p.story-line", line)),
                widgets.message(state.message, lambda: state.saying("")),
                widgets.notice(f"{state.problem} This is the last valid result.")
                if state.problem and not (state.table and not state.table.account)
                else None,
                results(state, screen),
                aria_label="Results",
            ),
        )
