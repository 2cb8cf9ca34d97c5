"""What can be done with a scenario as a whole: open, save, share and keep its curves."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import msgspec

from estimation import links
from estimation.dashboard import widgets
from estimation.dashboard.editor.share import share_menu
from estimation.dashboard.editor.work import Work
from estimation.dashboard.runtime.effects import Download, Visit
from estimation.dashboard.runtime.elements import Child
from estimation.dashboard.runtime.page import Screen
from estimation.dashboard.runtime.routes import Route
from estimation.dashboard.widgets.toolbar import file_tools
from estimation.file_limits import BROWSER_LIMIT
from estimation.scenario import Scenario

_MANY_VALUES = 100_000  # more do not each get a line of a saved file


def toolbar(
    work: Work, screen: Screen[Work], sibling: Route, shown: Callable[[], Scenario]
) -> Child:
    """`shown` gives the scenario with all that the open tab suggests."""

    def save() -> Download | Work:
        if work.problem:
            return work.saying("Nothing was saved. Correct the marked field first.")
        return scenario_file(shown())

    across = widgets.button(
        "scenario:across", f"Show in {sibling.title}", lambda: handed_to(sibling, work), "quiet"
    )
    files = file_tools(save, lambda: share_menu(work, shown, screen.url), screen.chrome, across)
    pin = widgets.button(
        "pin",
        "Keep curve",
        lambda: replace(work, pinned=() if work.pinned else tuple(work.analysis.groups)),
        title="Leave a faint copy of the posterior on the chart, to compare with",
        aria_pressed=str(bool(work.pinned)).lower(),
    )
    return [files, None if work.draft.categories.members else pin]


def scenario_file(scenario: Scenario) -> Download:
    """A file that Open can take again."""
    file = partial(Download, "scenario.json", "application/json")
    if scenario.rows_held < _MANY_VALUES:
        return file(scenario.to_json())
    if 2 * scenario.rows_held < BROWSER_LIMIT:  # a digit and a comma at the least
        for rows in (True, False)[: 1 + bool(scenario.values_held)]:
            compact = msgspec.json.encode(scenario.to_dict(rows=rows))
            if len(compact) <= BROWSER_LIMIT:
                return file(compact.decode())
    return file(
        msgspec.json.encode(scenario.to_dict(values=False)).decode(),
        "With every single value the file would be too large to open. "
        "It holds their summaries, which give the same estimates.",
    )


def handed_to(route: Route, work: Work) -> Visit:
    """Open `work` on another page, whole, even if no link can hold it."""
    return Visit(route, {links.PARAMETER: work.link} if work.link else None, work)
