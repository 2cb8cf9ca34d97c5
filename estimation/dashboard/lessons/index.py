"""The ways from one lesson to another: a row of numbers, and the index of them all."""

from dataclasses import replace
from urllib.parse import urlencode

from estimation.dashboard import widgets
from estimation.dashboard.lessons.lesson import Lesson
from estimation.dashboard.lessons.progress import Progress
from estimation.dashboard.lessons.registry import LESSONS
from estimation.dashboard.runtime import routes
from estimation.dashboard.runtime.elements import Action, Child, Element, element


def numbers(state: Progress) -> Element:
    """Only the open lesson shows its title."""
    links = [
        _link(
            f"lesson:{lesson.key}",
            state.at(lesson),
            [element("b", str(number)), element("span", f" {lesson.title}")],
            title=lesson.title,
            aria_current="true" if lesson is state.lesson else None,
        )
        for number, lesson in enumerate(LESSONS, 1)
    ]
    everything = widgets.button("index", "All lessons", lambda: replace(state, browsing=True))
    return element("nav", everything, links, aria_label="Lessons")


def index(state: Progress) -> Element:
    back = widgets.button(
        "index", "Back to the lesson", lambda: replace(state, browsing=False), data_keys="Escape"
    )
    return element(
        "section.index",
        element(".spread", element("h2", "All lessons", name="heading", data_arrive=True), back),
        element("ol", [_entry(state, *each) for each in enumerate(LESSONS, 1)]),
    )


def _entry(state: Progress, number: int, lesson: Lesson) -> Element:
    steps = [
        _link(
            f"lesson:{lesson.key}:{place + 1}",
            state.at(lesson, place),
            kind.title,
            aria_current="step" if kind is type(state.step) else None,
        )
        for place, kind in enumerate(lesson.steps)
    ]
    title = element("b", str(number)), f" {lesson.title}"
    return element(
        "li",
        element("h3", _link(f"lesson:{lesson.key}", state.at(lesson), title)),
        element("p.muted", lesson.summary),
        element("ol", [element("li", each) for each in steps]),
    )


def _link(name: str, there: Progress, label: Child, **attributes: str | None) -> Element:
    href = f"{routes.LESSONS.address}?{urlencode(there.address)}"
    return element("a", label, href=href, name=Action(name, lambda _: there), **attributes)
