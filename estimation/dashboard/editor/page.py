"""A page that edits a scenario."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sized
from dataclasses import replace
from itertools import islice
from typing import Any, ClassVar

from estimation import links
from estimation.dashboard import widgets
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.exercise import (
    about_guess,
    ask_for_guess,
    awaits_guess,
    exercise_section,
)
from estimation.dashboard.editor.heading import heading
from estimation.dashboard.editor.pickers import pickers
from estimation.dashboard.editor.toolbar import toolbar
from estimation.dashboard.editor.work import Work
from estimation.dashboard.importer import addresses
from estimation.dashboard.importer.preview import preview, taking
from estimation.dashboard.importer.saved import is_saved, saved_for
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.runtime.page import Address, File, Page, Screen
from estimation.dashboard.runtime.routes import COMPARE, EXPLORE, Route
from estimation.dashboard.widgets.qr_code import qr_code
from estimation.errors import InputError
from estimation.scenario import Scenario
from estimation.scenario.examples import Example


class ScenarioPage(Page[Work]):
    parameters = (links.PARAMETER, *addresses.PARAMETERS)
    examples: ClassVar[Mapping[str, Example]]
    sibling: ClassVar[Route]  # the other page that can show the same scenario

    @abstractmethod
    def controls(self, bench: Bench) -> Child: ...

    @abstractmethod
    def results(self, bench: Bench) -> Child: ...

    def start(self) -> Work:
        return Work.of(next(iter(self.examples.values())).scenario)

    def open(self, state: Work, address: Address, handed: object = None) -> Work:
        try:
            if not isinstance(handed, Work):
                intake = addresses.read(address, grouped=self.route is COMPARE)
                if intake and links.PARAMETER not in address:
                    return replace(state, intake=intake)
                handed = Work.of(links.decode(address.get(links.PARAMETER, "")))
                handed = replace(handed, intake=intake)
        except InputError as error:
            return state.saying(f"The link could not be opened. {error}")
        return self._in_place_of(state, replace(handed, message="", pinned=(), local={}))

    def _in_place_of(self, state: Work, other: Work) -> Work:
        if state.scenario != other.scenario and (state.has_own_data or state.has_own_prior):
            other = other.saying(
                "This has taken the place of what was here. Undo brings that back."
            )
        return state.giving_way_to(other)

    def address(self, state: Work) -> Address:
        link = {links.PARAMETER: state.link} if state.link else {}
        return link | (addresses.write(state.intake) if state.intake else {})

    def files(self, state: Work) -> Iterator[File]:
        if state.intake:
            yield state.intake.source.file
        # A look at another model does not cost the file, but only one is ever kept.
        origins = (work.origin for work in (state, *reversed([*state.aside.values()])))
        yield from islice((origin.file for origin in origins if origin), 1)

    def take(self, state: Work, file: File, screen: Screen[Work]) -> Work:
        if not is_saved(file, screen):
            return taking(state, file, screen, grouped=self.route is COMPARE)
        try:
            opened = Work.of(Scenario.from_json(saved_for(EXPLORE, file, screen)), private=True)
        except InputError as error:
            return state.saying(f"The file could not be opened. {error}")
        return state.giving_way_to(opened)

    def bulk(self, state: Work) -> Iterator[Sized]:
        for work in (state, *state.aside.values()):
            for group in work.draft.groups:
                yield group.data.text
                if group.data.observed.values is not None:
                    yield group.data.observed.values

    def tools(self, state: Work, screen: Screen[Work]) -> Child:
        if state.intake:
            return None
        return toolbar(state, screen, self.sibling, lambda: self._as_shown(state, screen))

    def _as_shown(self, state: Work, screen: Screen[Work]) -> Scenario:
        """The scenario, asking what the open tab answers with the values that it suggests."""

        def suggestions() -> dict[str, Any]:
            bench = Bench(state, Screen(state, memos=screen.memos))
            widgets.or_reason(lambda: self.results(bench))
            return bench.suggested

        scenario = state.scenario
        suggested = screen.memo("suggested", scenario, suggestions)
        return replace(scenario, questions=replace(scenario.questions, **suggested))

    def view(self, state: Work, screen: Screen[Work]) -> Child:
        if state.intake:
            return preview(state, state.intake, screen)
        bench = Bench(state, screen)
        controls = self.controls(bench)
        # A guess counts once the pointer is let go.
        secret = awaits_guess(state) or (screen.dragging and awaits_guess(screen.settled))
        results = widgets.or_reason(lambda: (ask_for_guess if secret else self.results)(bench))
        unplaced = (
            bench.context.error and bench.context.error.message
        ) or "Correct the marked field."
        too_large = "This scenario is too large for a link (8 KB). Save it to keep it."
        return element(
            ".bench",
            element(
                ".controls",
                pickers(state, self.examples),
                controls,
                exercise_section(state),
                qr_code(self.address(screen.settled), screen),
                role="group",
                aria_label="Controls",
            ),
            element(
                "section.results.outdated" if state.problem else "section.results",
                heading(state, secret=secret),
                None if secret else about_guess(state),
                widgets.message(state.message, lambda: state.saying("")),
                None if screen.settled.link else widgets.notice(too_large),
                widgets.notice(f"{unplaced} This is the last valid result.")
                if state.problem
                else None,
                results,
                aria_label="Results",
            ),
        )
