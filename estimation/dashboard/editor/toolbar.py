"""What can be done with a scenario as a whole: open, save, share and pin it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from estimation import links
from estimation.charts.panel import MOST_IN_COLOUR
from estimation.dashboard import widgets
from estimation.dashboard.editor.share import share_menu
from estimation.dashboard.runtime.elements import Action, Child, Download, element
from estimation.dashboard.runtime.history import Snapshot
from estimation.dashboard.runtime.page import Visit
from estimation.errors import InputError
from estimation.file_limits import BROWSER_LIMIT
from estimation.scenario import Scenario

if TYPE_CHECKING:
    from estimation.dashboard.editor.workspace import Workspace


class Toolbar:
    def __init__(self, page: Workspace) -> None:
        self._page = page
        self._sharing = False

    def render(self) -> Child:
        page = self._page
        across = widgets.button(
            "scenario:across",
            f"Show in {page.sibling.title}",
            lambda: Visit(page.sibling, page.address()),
            "quiet",
            disabled=not page.link,
        )
        picker = element(
            "input.unseen",
            type="file",
            accept=".json,application/json",
            name=Action("scenario:open", self._open),
            data_limit=BROWSER_LIMIT,
        )
        url = f"{page.url}?{links.PARAMETER}={page.link}" if page.link else None
        files = [
            across,
            element("label.button", "Open", picker, title="Open a scenario file (.json)"),
            widgets.button("scenario:save", "Save", self._save, title="Save as a .json file"),
            widgets.switch("share", "Share", self._sharing, partial(setattr, self, "_sharing")),
            share_menu(page.analysis, url, page.draft.snapshot.private) if self._sharing else None,
        ]
        pin = widgets.switch("pin", "Pin", bool(page.pinned), self._pin)
        return [
            element(".row.backstage", files),
            pin if page.draft.model.kind != "simplex" else None,
        ]

    def _pin(self, on: bool) -> None:
        self._page.pinned = self._page.analysis.groups[:MOST_IN_COLOUR] if on else ()

    def _save(self) -> Download:
        return Download("scenario.json", "application/json", self._page.analysis.scenario.to_json())

    def _open(self, text: str) -> None:
        try:
            if len(text.encode()) > BROWSER_LIMIT:
                raise InputError("A file can be at most 50 MB here.")
            self._page.load(Snapshot(Scenario.from_json(text), private=True))
        except InputError as error:
            self._page.message = f"The file could not be opened. {error}"
