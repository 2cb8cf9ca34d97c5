"""What can be done with a scenario as a whole: open, save, share and keep its curves."""

from dataclasses import replace

from estimation import links
from estimation.dashboard import widgets
from estimation.dashboard.editor.share import share_menu
from estimation.dashboard.editor.work import Work
from estimation.dashboard.runtime.effects import Download, Visit
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.runtime.page import Screen
from estimation.dashboard.runtime.routes import Route
from estimation.dashboard.widgets.toolbar import menu, open_button, save_button


def toolbar(work: Work, screen: Screen[Work], sibling: Route) -> Child:
    def save() -> Download | Work:
        if work.problem:
            return work.saying(
                "Nothing was saved. Mend the marked field, or the file would lack it."
            )
        return Download("scenario.json", "application/json", work.scenario.to_json())

    files = [
        widgets.button(
            "scenario:across", f"Show in {sibling.title}", lambda: handed_to(sibling, work), "quiet"
        ),
        open_button(),
        save_button(save),
        menu("share", "Share", screen.chrome, lambda: share_menu(work, screen.url)),
    ]
    pin = widgets.button(
        "pin",
        "Keep curve",
        lambda: replace(work, pinned=() if work.pinned else tuple(work.analysis.groups)),
        title="Leave a faint copy of the posterior on the chart, to compare with",
        aria_pressed=str(bool(work.pinned)).lower(),
    )
    return [element(".row.backstage", files), None if work.draft.categories.members else pin]


def handed_to(route: Route, work: Work) -> Visit:
    """Open `work` on another page, whole, even if no link can hold it."""
    return Visit(route, {links.PARAMETER: work.link} if work.link else None, work)
