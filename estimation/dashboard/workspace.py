"""A page that edits a scenario: its drafts, its link, its files and its examples."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from estimation import links
from estimation.analysis import Analysis
from estimation.charts.panel import MOST_IN_COLOUR, Canvas
from estimation.dashboard import widgets
from estimation.dashboard.draft import Draft
from estimation.dashboard.elements import Action, Child, Download, Element, element
from estimation.dashboard.entries import Context
from estimation.dashboard.navigation import Page
from estimation.dashboard.screen import Screen, Visit
from estimation.dashboard.share import share_menu
from estimation.dashboard.sidebar import Sidebar
from estimation.dashboard.upload import ask_for_table
from estimation.errors import InputError
from estimation.examples import Example
from estimation.inference.fit import Fit
from estimation.inference.starting import plausible_range
from estimation.models import MODELS, Model
from estimation.scenario import Scenario

if TYPE_CHECKING:
    from estimation.dashboard.intake import Intake

_FILE_LIMIT = 50_000_000
_MOST_REMEMBERED = 30


class Workspace(Screen):
    parameters = (links.PARAMETER,)
    examples: ClassVar[Mapping[str, Example]]
    sibling: ClassVar[Page]  # the other page that can show the same scenario

    def __init__(self) -> None:
        super().__init__()
        self._drafts: dict[type[Model], Draft] = {}
        self._left: dict[type[Model], Analysis] = {}  # the last valid result of each of those
        # A link holds less than its scenario may, so going back to one looks here first.
        self._visited: dict[str, tuple[Scenario, bool]] = {}
        self._fits_link = True
        self._sharing = False
        self._intake: Intake | None = None
        self._choosing_columns = False
        self.pinned: Sequence[Fit] = ()
        self.message = ""
        self.load(next(iter(self.examples.values())).scenario)

    def load(self, scenario: Scenario, *, private: bool = False) -> None:
        """Start from `scenario`, or raise InputError and change nothing."""
        self.analysis = self._left[scenario.model] = Analysis(scenario)
        self.draft = self._drafts[scenario.model] = Draft(scenario, private=private)
        self.message, self.pinned, self._choosing_columns = "", (), False
        self.frames.clear()

    def open(self, address: dict[str, str]) -> None:
        link = address[links.PARAMETER]
        try:
            scenario, private = self._visited.get(link) or (links.decode(link), False)
            self.load(scenario, private=private)
        except InputError as error:
            self.message = f"The link could not be opened. {error}"

    def address(self) -> dict[str, str]:
        link = self.link()
        if link is None:
            return {}
        self._visited[link] = self.analysis.scenario, self.private
        if len(self._visited) > _MOST_REMEMBERED:
            del self._visited[next(iter(self._visited))]
        return {links.PARAMETER: link}

    @property
    def private(self) -> bool:
        return any(group.data.private for group in self.draft.groups)

    def link(self) -> str | None:
        return links.encode(self.analysis.scenario, values=not self.private)

    @property
    def canvas(self) -> Canvas:
        return Canvas(self.analysis.scenario.view.interval, self.frames, self.pinned)

    @abstractmethod
    def results(self, context: Context) -> Child: ...

    @abstractmethod
    def controls(self, sidebar: Sidebar) -> Child: ...

    def render(self) -> Child:
        if self._intake and self._choosing_columns:
            return self._intake.render(
                self._use_table, partial(setattr, self, "_choosing_columns", False)
            )
        error = None
        try:
            self.analysis = self._left[self.draft.model] = Analysis(self.draft.read())
        except InputError as caught:
            error = caught
        data = self.analysis.groups[0].data
        context = Context(plausible_range(data), error)
        controls = self.controls(Sidebar(self.draft, context, data, self.frames.dragging))
        results = self.results(context)
        unplaced = (context.error and context.error.message) or "Mend the marked field."
        return element(
            ".bench",
            element(".controls", self._pickers(), controls, role="group", aria_label="Controls"),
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
            dismiss = widgets.button(
                "message:dismiss", "Dismiss", partial(setattr, self, "message", ""), "quiet"
            )
            return widgets.notice(self.message, " ", dismiss)
        if not self.frames.dragging:
            self._fits_link = self.link() is not None
        if not self._fits_link:
            return widgets.notice(
                "This scenario is too large for a link (8 KB). Save it to keep it."
            )
        return None

    def _pickers(self) -> Element:
        scenario = self.analysis.scenario
        current = next(
            (key for key, each in self.examples.items() if each.has_data_of(scenario)), ""
        )
        titles = {key: example.title for key, example in self.examples.items()}
        # Once the prior has moved, the example must be there to choose again.
        untouched = current and self.examples[current].scenario.prior == scenario.prior
        first = (
            {} if untouched else {"": f"{titles[current]}, changed" if current else "Choose one…"}
        )
        models = {name: model.title for name, model in MODELS.items()}
        return element(
            "section.pickers",
            widgets.labelled(
                "Example",
                widgets.select(
                    "example",
                    "Example",
                    first | titles,
                    current if untouched else "",
                    self._choose_example,
                ),
            ),
            widgets.labelled(
                "Model",
                widgets.select("model", "Model", models, scenario.model.name, self._choose_model),
            ),
            widgets.hint(self.examples[current].story) if current else None,
        )

    def _choose_example(self, key: str) -> None:
        if key:
            self.load(self.examples[key].scenario)

    def _choose_model(self, name: str) -> None:
        model = MODELS[name]
        if model in self._drafts:
            self.draft, self.analysis = self._drafts[model], self._left[model]
            self.pinned = ()
            self.frames.clear()
            return
        scenarios = (example.scenario for example in self.examples.values())
        self.load(
            next((each for each in scenarios if each.model is model), None) or Scenario.blank(model)
        )

    def source(self) -> tuple[Child, Child]:
        """Where the data came from, and the way to bring one's own."""
        open_table = widgets.button(
            "table:open", "Open a table…", lambda: ask_for_table(self.take_table), "quiet"
        )
        account = self.draft.account
        change = widgets.button(
            "table:change", "Change", partial(setattr, self, "_choosing_columns", True), "quiet"
        )
        return open_table, widgets.hint([account, " ", change]) if account else None

    def take_table(self, content: bytes, name: str) -> None:
        from estimation.dashboard.intake import Intake  # slow to import, and seldom needed

        self._intake, self._choosing_columns = Intake(content, name, self.draft.model, self), True

    def _use_table(self, scenario: Scenario, account: str) -> None:
        self.load(scenario, private=True)
        self.draft.account = account

    def tools(self) -> Child:
        if self._choosing_columns:
            return None
        picker = element(
            "input.unseen",
            type="file",
            accept=".json,application/json",
            name=Action("scenario:open", self._open_file),
            data_limit=_FILE_LIMIT,
        )
        pinnable = self.draft.model.kind != "simplex"
        across = f"Show in {self.sibling.title}"
        return [
            element(
                ".row.backstage",
                widgets.button(
                    "scenario:across",
                    across,
                    self._carry_across,
                    "quiet",
                    disabled=not self._fits_link,
                ),
                element("label.button", "Open", picker, title="Open a scenario file (.json)"),
                widgets.button(
                    "scenario:save", "Save", self._save, title="Save the scenario as a .json file"
                ),
                widgets.switch("share", "Share", self._sharing, partial(setattr, self, "_sharing")),
                self._share_menu() if self._sharing else None,
            ),
            widgets.switch("pin", "Pin", bool(self.pinned), self._pin) if pinnable else None,
        ]

    def _pin(self, on: bool) -> None:
        self.pinned = self.analysis.groups[:MOST_IN_COLOUR] if on else ()

    def _carry_across(self) -> Visit:
        return Visit(self.sibling, self.address())

    def _share_menu(self) -> Element:
        link = self.link()
        url = f"{self.url}?{links.PARAMETER}={link}" if link else None
        return share_menu(self.analysis, url, self.private)

    def _save(self) -> Download:
        return Download("scenario.json", "application/json", self.analysis.scenario.to_json())

    def _open_file(self, text: str) -> None:
        try:
            if len(text.encode(errors="replace")) > _FILE_LIMIT:
                raise InputError("A file can be at most 50 MB here.")
            self.load(Scenario.from_json(text), private=True)
        except InputError as error:
            self.message = f"The file could not be opened. {error}"

    def tabs(self, views: Mapping[str, Callable[[], Child]], default: str = "") -> Child:
        """Further views, of which at most one is open, and only that one computed."""
        choices = self.draft.choices
        opened = choices["tab"] if choices["tab"] in views else default
        buttons = [
            widgets.button(
                f"tab:{title}",
                title,
                partial(choices.__setitem__, "tab", "" if title == (default or opened) else title),
                aria_expanded=str(title == opened).lower(),
            )
            for title in views
        ]
        content = (
            element(".tab.stack", views[opened](), name=f"content:{opened}") if opened else None
        )
        return [element(".tabs", buttons), content]
