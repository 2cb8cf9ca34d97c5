"""The Lessons page: the way through the lessons, and the frame around a step."""

from dataclasses import replace
from functools import partial
from urllib.parse import urlencode

from estimation.charts.panel import Canvas
from estimation.dashboard import widgets
from estimation.dashboard.lessons import index
from estimation.dashboard.lessons.lesson import Question, ScenarioStep
from estimation.dashboard.lessons.progress import COURSE, Progress
from estimation.dashboard.lessons.registry import LESSONS
from estimation.dashboard.runtime import routes
from estimation.dashboard.runtime.elements import Child, Element, element
from estimation.dashboard.runtime.page import Address, Page, Screen
from estimation.dashboard.widgets.qr_code import qr_code
from estimation.dashboard.widgets.toolbar import copy_button

_PATHS = {slider.path for lesson in LESSONS for step in lesson.steps for slider in step.sliders}


class Lessons(Page[Progress]):
    route = routes.LESSONS
    parameters = ("lesson", "step", *sorted(_PATHS))

    def start(self) -> Progress:
        return Progress()

    def open(self, state: Progress, address: Address, handed: object = None) -> Progress:
        return state.following(address)

    def address(self, state: Progress) -> Address:
        return state.address

    def tools(self, state: Progress, screen: Screen[Progress]) -> Child:
        link = copy_button("share:link", "Copy link", f"{screen.url}?{urlencode(state.address)}")
        reset = widgets.button(
            "step:reset", "Reset step", lambda: state.with_step(type(state.step)()), "quiet"
        )
        return [
            None if state.browsing else element(".row", reset, _pin(state)),
            element(".row.backstage", link),
        ]

    def view(self, state: Progress, screen: Screen[Progress]) -> Child:
        if state.browsing:
            return element(".lessons", index.index(state))
        step, lesson = state.step, state.lesson
        frames = screen.frames.within(f"{lesson.key}/{state.place}/{step.revealed}")
        scene = step.scene(Canvas(frames=frames, pinned=step.pinned))
        revealed = step.revealed or not scene.question
        finding = element("p.finding", widgets.explained(scene.finding), data_number="finding")
        # A new name makes it a new element, which the browser brings into view.
        heading = element("h2", step.title, name=f"{lesson.key}/{state.place}", data_arrive=True)
        story = element(
            ".narrative",
            element("p.muted", f"{lesson.title} · step {state.place + 1} of {len(lesson.steps)}"),
            element("", heading, aria_live="polite"),
            element("p", widgets.explained(scene.text)),
            _question(state, scene.question) if scene.question else None,
            finding if revealed else None,
        )
        stage = element(
            ".stage",
            widgets.chart(scene.figure),
            element(".levers", step.controls(state.with_step), role="group", aria_label="Controls"),
            scene.numbers,
            scene.working if revealed else None,
        )
        return element(
            ".lessons",
            index.numbers(state),
            widgets.message(state.message, lambda: replace(state, message="")),
            element("section.lesson", story, stage, aria_label=lesson.title),
            _footer(state, screen, revealed),
        )


def _pin(state: Progress) -> Element | None:
    step = state.step
    if not (isinstance(step, ScenarioStep) and step.pinnable):
        return None
    return widgets.switch(
        "pin",
        "Keep curve",
        bool(step.pinned),
        lambda on: state.with_step(replace(step, pinned=tuple(step.analysis.groups) if on else ())),
    )


def _question(state: Progress, question: Question) -> Element:
    step = state.step

    def answer(guess: tuple[Question, int] | None) -> Progress | None:
        return None if step.revealed else state.with_step(replace(step, guess=guess, revealed=True))

    # Once the controls have changed the question, the guess no longer answers it.
    chosen = step.guess[1] if step.guess and step.guess[0] == question else None
    right = question.right if step.revealed else None
    options = [
        widgets.button(
            f"guess:{place}",
            [text, " ✓" * (place == right)],
            partial(answer, (question, place)),
            "right" if place == right else "mine" * (place == chosen),
            aria_disabled="true" if step.revealed else None,
        )
        for place, text in enumerate(question.options)
    ]
    skip = widgets.button("guess:skip", "Just show me", partial(answer, None), "quiet")
    verdict = "" if chosen is None else "Right." if chosen == right else "Not quite."
    mark = element("b", verdict, role="status", data_number="mark")
    return element(
        ".guess",
        element("p", element("b", "Guess: "), widgets.explained(question.text)),
        element(".row", options, None if step.revealed else skip, mark),
        role="group",
        aria_label="Guess",
    )


def _footer(state: Progress, screen: Screen[Progress], revealed: bool) -> Element:
    step, lesson = state.step, state.lesson
    here, last = COURSE.index((lesson, state.place)), state.place == len(lesson.steps) - 1

    def move(name: str, label: str, to: int, keys: str, style: str = "") -> Element:
        return widgets.button(
            name,
            label,
            lambda: state.at(*COURSE[to]),
            style,
            disabled=not 0 <= to < len(COURSE),
            data_keys=keys if screen.chrome.presenting else None,
        )

    dots = [
        widgets.button(
            f"step:{place + 1}",
            str(place + 1),
            partial(state.at, lesson, place),
            "dot",
            title=kind.title,
            aria_label=f"Step {place + 1}: {kind.title}",
            aria_current="step" if place == state.place else None,
        )
        for place, kind in enumerate(lesson.steps)
    ]
    onward = "primary" if revealed and not last else ""
    away = f"Open this in {step.opens_in.title}"
    return element(
        ".onward.row",
        move("step:back", "Back", here - 1, "ArrowLeft ArrowUp PageUp"),
        dots,
        move(
            "step:next",
            "Next lesson" if last else "Next",
            here + 1,
            "ArrowRight ArrowDown PageDown",
            onward,
        ),
        widgets.button("step:open", away, step.visit, "away.primary" if last else "away.quiet"),
        qr_code(screen.settled.address, screen),
        role="group",
        aria_label="Steps",
    )
