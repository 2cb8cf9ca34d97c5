"""The Regression page."""

from collections.abc import Iterator, Sized
from dataclasses import replace

from estimation import links
from estimation.dashboard import widgets
from estimation.dashboard.importer.saved import is_saved, saved_for
from estimation.dashboard.importer.source import ask_again, is_same
from estimation.dashboard.regression import address as short_address
from estimation.dashboard.regression import own_table
from estimation.dashboard.regression.controls import controls, examples
from estimation.dashboard.regression.results import results
from estimation.dashboard.regression.study import Study
from estimation.dashboard.regression.toolbar import toolbar
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.runtime.page import Address, File, Page, Screen
from estimation.dashboard.runtime.routes import REGRESSION
from estimation.dashboard.widgets.qr_code import qr_code
from estimation.errors import InputError
from estimation.formatting import counted
from estimation.regression import wording
from estimation.regression.examples import EXAMPLES
from estimation.regression.scenario import RegressionScenario

_TAB = "tab"


class RegressionPage(Page[Study]):
    route = REGRESSION
    parameters = (links.PARAMETER, _TAB, *short_address.PARAMETERS)

    def start(self) -> Study:
        key, example = next(iter(EXAMPLES.items()))
        return Study.of(example.scenario, example=key)

    def open(self, state: Study, address: Address, handed: object = None) -> Study:
        tab = address.get(_TAB, "")[:20]
        try:
            if links.PARAMETER not in address:
                return replace(short_address.read(state, address), tab=tab)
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
        if state.to_restore or state.private:
            link = short_address.write(state)
        else:
            link = {links.PARAMETER: state.link} if state.link else {}
        return link | ({_TAB: state.tab} if link and state.tab else {})

    def take(self, state: Study, file: File, screen: Screen[Study]) -> Study:
        if not is_saved(file, screen):
            return own_table.taking(state, file, screen)
        try:
            scenario = RegressionScenario.from_json(saved_for(REGRESSION, file, screen))
        except InputError as error:
            return state.saying(f"The file could not be opened. {error}")
        study = self._in_place_of(state, scenario, private=True, saved_in=file.name)
        if state.awaited and is_same(state.awaited.source.file.name, file):
            return replace(study.set_as(state.awaited.settings), tab=state.tab)
        return study

    def files(self, state: Study) -> Iterator[File]:
        if state.table:
            yield state.table.source.file
            yield from self.files(state.table.before) if state.table.before else ()

    def bulk(self, state: Study) -> Iterator[Sized]:
        yield from (state.data.remembered("cells", state.data.x.T.ravel), state.data.y)

    def tools(self, state: Study, screen: Screen[Study]) -> Child:
        return toolbar(state, screen)

    def view(self, state: Study, screen: Screen[Study]) -> Child:
        if state.awaited:
            return _bench(
                state,
                examples(replace(state, example="")),
                ask_again(state.awaited.source.file.name),
            )
        address = {} if state.private else self.address(screen.settled)
        # An example's rows would make the code too fine to scan from the back of a room.
        scanned = (
            short_address.write(screen.settled) | {_TAB: state.tab}
            if state.example and address
            else address
        )
        sidebar = [controls(state, screen), qr_code(scanned, screen)]
        if state.table and not state.table.account:  # it has given no rows yet
            return _bench(state, sidebar, own_table.table_tab(state, state.table, screen))
        problem = state.problem and widgets.notice(
            f"{state.problem} This is the last valid result."
        )
        heading = _heading(state, linked=bool(address))
        return _bench(state, sidebar, [problem or None, results(state, screen)], heading)


def _heading(state: Study, *, linked: bool) -> Child:
    if state.story:
        title, line = state.story.question, state.story.story
    else:
        file = state.to_restore and state.to_restore.source.file.name
        unkept = "The address does not hold these points, so Save before you reload."
        origin = f"From {file}." if file else "Your own points." if linked else unkept
        title, line = (
            wording.question(state.draft),
            f"{origin} {counted(len(state.draft.rows), 'row')} used.",
        )
    return element("header.topic", element("h2", title), element("p.story-line", line))


def _bench(state: Study, sidebar: Child, content: Child, heading: Child = None) -> Child:
    outdated = heading and state.problem and not (state.table and state.table.error)
    return element(
        ".bench.regression",
        element(".controls", sidebar, role="group", aria_label="Controls"),
        element(
            "section.results.outdated" if outdated else "section.results",
            heading,
            widgets.message(state.message, lambda: state.saying("")),
            content,
            aria_label="Results",
        ),
    )
