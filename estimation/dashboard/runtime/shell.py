"""The frame around every page."""

from functools import partial

from estimation.dashboard import widgets
from estimation.dashboard.runtime.elements import Action, Element, element
from estimation.dashboard.runtime.page import Screen, Visit
from estimation.dashboard.runtime.routes import PAGES, Page


def shell(screen: Screen) -> Element:
    content = screen.render()
    present = widgets.switch(
        "present", "Present", screen.presenting, partial(setattr, screen, "presenting")
    )
    return element(
        ".shell.presenting" if screen.presenting else ".shell",
        element(
            "header.bar",
            element("h1.brand", "Priorlab"),
            element("nav", [_link(page, screen.page) for page in PAGES], aria_label="Pages"),
            element(".tools", screen.tools(), present),
        ),
        content,
    )


def _link(page: Page, current: Page) -> Element:
    action = Action(
        f"page.{page.title.lower()}", lambda _: Visit(page) if page != current else None
    )
    here = "page" if page == current else None
    return element("a", page.title, href=page.address, name=action, aria_current=here)
