"""The frame around every page."""

from dataclasses import replace
from typing import Any

from estimation.dashboard.runtime.effects import Redo, Undo, Visit
from estimation.dashboard.runtime.elements import Action, Element, button, element
from estimation.dashboard.runtime.history import History
from estimation.dashboard.runtime.page import Screen
from estimation.dashboard.runtime.routes import ROUTES, Route
from estimation.dashboard.runtime.upload import file_dialog


def shell(history: History, state: Any, screen: Screen[Any]) -> Element:
    page, chrome = history.page, screen.chrome
    present = button(
        "present",
        "Present",
        lambda: replace(chrome, presenting=not chrome.presenting, menu=""),
        aria_pressed=str(chrome.presenting).lower(),
        data_keys="Escape" if chrome.presenting else None,
    )
    can_undo = history.past or state is not screen.settled
    steps = [
        button("undo", "Undo", Undo, "quiet", disabled=not can_undo, data_keys="Control+z"),
        button("redo", "Redo", Redo, "quiet", disabled=not history.future, data_keys="Control+y"),
    ]
    return element(
        ".shell.presenting" if chrome.presenting else ".shell",
        element(
            "header.bar",
            element("h1.brand", "Priorlab"),
            element("nav", [_link(route, page.route) for route in ROUTES], aria_label="Pages"),
            element(".tools", element(".row", steps), page.tools(state, screen), present),
        ),
        page.view(state, screen),
        file_dialog(chrome, chrome.asking) if chrome.asking else None,
    )


def _link(route: Route, current: Route) -> Element:
    action = Action(f"page.{route.key}", lambda _: None if route is current else Visit(route))
    here = "page" if route is current else None
    return element("a", route.title, href=route.address, name=action, aria_current=here)
