"""A page that edits a scenario."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from estimation import links
from estimation.analysis import Analysis
from estimation.charts.panel import Canvas
from estimation.dashboard import widgets
from estimation.dashboard.editor.draft import Draft
from estimation.dashboard.editor.pickers import pickers
from estimation.dashboard.editor.sidebar import Sidebar
from estimation.dashboard.editor.toolbar import Toolbar
from estimation.dashboard.runtime.elements import Child, Element, element
from estimation.dashboard.runtime.history import Origin, Snapshot
from estimation.dashboard.runtime.page import Screen
from estimation.dashboard.runtime.routes import COMPARE, Page
from estimation.dashboard.runtime.upload import ask_for_table
from estimation.dashboard.widgets.entries import Context
from estimation.errors import InputError
from estimation.inference.fit import Fit
from estimation.inference.priors.starting import plausible_range
from estimation.models import MODELS, Model
from estimation.scenario import Scenario
from estimation.scenario.examples import Example
from estimation.scenario.options import Display

if TYPE_CHECKING:
    from estimation.dashboard.importer.columns import Intake


class Workspace(Screen):
    parameters = (links.PARAMETER,)
    examples: ClassVar[Mapping[str, Example]]
    sibling: ClassVar[Page]  # the other page that can show the same scenario

    def __init__(self) -> None:
        super().__init__()
        self._drafts: dict[type[Model], Draft] = {}
        self._toolbar = Toolbar(self)
        self._intake: Intake | None = None  # while a file's columns are being chosen
        self.pinned: Sequence[Fit] = ()
        self.link: str | None = None
        self.choose_example(next(iter(self.examples)))

    @abstractmethod
    def results(self, context: Context) -> Child: ...

    @abstractmethod
    def controls(self, sidebar: Sidebar) -> Child: ...

    @property
    def analysis(self) -> Analysis:
        return self.draft.analysis

    @property
    def canvas(self) -> Canvas:
        return Canvas(self.analysis.scenario.display.interval, self.frames, self.pinned)

    def load(self, snapshot: Snapshot) -> None:
        """Start from `snapshot`, or raise InputError and change nothing."""
        self._turn_to(Draft(snapshot))

    def _turn_to(self, draft: Draft) -> None:
        self.draft = self._drafts[draft.model] = draft
        self.message, self.pinned, self._intake = "", (), None
        self.frames.clear()

    def choose_example(self, key: str) -> None:
        if key:
            self.load(Snapshot(self.examples[key].scenario))

    def choose_model(self, name: str) -> None:
        model = MODELS[name]
        if model in self._drafts:
            return self._turn_to(self._drafts[model])
        own = (each.scenario for each in self.examples.values() if each.scenario.model is model)
        return self.load(Snapshot(next(own, None) or Scenario.blank(model)))

    def open(self, address: dict[str, str]) -> None:
        try:
            self.load(self.history.recall(address[links.PARAMETER]))
        except InputError as error:
            self.message = f"The link could not be opened. {error}"

    def address(self) -> dict[str, str]:
        if (link := self.draft.snapshot.link) is None:
            return {}
        self.history.remember(link, self.draft.snapshot)
        return {links.PARAMETER: link}

    def tools(self) -> Child:
        return None if self._intake else self._toolbar.render()

    def render(self) -> Child:
        if self._intake:
            return self._intake.render(self._use_table, partial(setattr, self, "_intake", None))
        error = self.draft.settle()
        if not self.frames.dragging:
            self.link = self.draft.snapshot.link
        data = self.analysis.groups[0].data
        context = Context(plausible_range(data), error)
        controls = self.controls(Sidebar(self.draft, context, data, self.frames.dragging))
        results = _or_reason(lambda: self.results(context))
        choices, story = pickers(self)
        unplaced = (context.error and context.error.message) or "Mend the marked field."
        return element(
            ".bench",
            # The story comes last, so that no slider moves from under the hand when it goes.
            element(".controls", choices, controls, story, role="group", aria_label="Controls"),
            element(
                "section.results.outdated" if error else "section.results",
                self._message(),
                widgets.notice(f"{unplaced} This is the last valid result.") if error else None,
                results,
                aria_label="Results",
            ),
        )

    def _message(self) -> Element | None:
        if self.message:
            clear = partial(setattr, self, "message", "")
            dismiss = widgets.button("message:dismiss", "Dismiss", clear, "quiet")
            return widgets.notice(self.message, " ", dismiss)
        too_large = "This scenario is too large for a link (8 KB). Save it to keep it."
        return None if self.link else widgets.notice(too_large)

    def tabs(self, views: Mapping[str, Callable[[], Child]], default: str = "") -> Child:
        """Further views, of which at most one is open, and only that one computed."""
        choices = self.draft.choices
        opened = choices["tab"] if choices["tab"] in views else default
        buttons = [
            widgets.button(
                f"tab:{title}",
                title,
                partial(choices.update, tab="" if title == (default or opened) else title),
                aria_expanded=str(title == opened).lower(),
            )
            for title in views
        ]
        if not opened:
            return [element(".tabs", buttons), None]
        content = element(".tab.stack", _or_reason(views[opened]), name=f"content:{opened}")
        return [element(".tabs", buttons), content]

    def source(self) -> tuple[Child, Child]:
        """The way to bring one's own data, and where the present ones came from."""
        ask = partial(ask_for_table, self.take_table)
        opener = widgets.button("table:open", "Open a table…", ask, "quiet")
        if (origin := self.draft.origin) is None:
            return opener, None
        reopen = partial(setattr, self, "_intake", origin.intake)
        change = widgets.button("table:change", "Change", reopen, "quiet")
        return opener, widgets.hint([origin.account, " ", change])

    def take_table(self, content: bytes, name: str) -> None:
        from estimation.dashboard.importer.columns import (
            Intake,  # slow to import, and seldom needed
        )

        self._intake = Intake(content, name, self.draft.model, self, grouped=self.page is COMPARE)

    def _use_table(self, scenario: Scenario, origin: Origin) -> None:
        before, now = self.draft.origin, self.analysis.scenario
        # The same column, read in another way, is still what the user chose the prior for.
        if before and before[:2] == origin[:2] and scenario.model is now.model:
            with suppress(InputError):
                return self.load(Snapshot(replace(now, groups=scenario.groups), True, origin))
        scenario = replace(
            scenario, level=now.level, goal=now.goal, display=Display(now.display.interval)
        )
        try:
            return self.load(Snapshot(scenario, True, origin))
        except InputError as error:
            self.message, self._intake = f"These data could not be used. {error.message}", None


def _or_reason(view: Callable[[], Child]) -> Child:
    try:
        return view()
    except InputError as error:
        return widgets.notice(error.message)
