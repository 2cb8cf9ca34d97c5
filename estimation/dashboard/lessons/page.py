"""The Lessons page: the way through the lessons, and the frame around a step."""

from functools import partial

from estimation import links
from estimation.dashboard import widgets
from estimation.dashboard.lessons.lesson import Lesson, Question, Scene, Step
from estimation.dashboard.lessons.registry import LESSONS
from estimation.dashboard.runtime.elements import Action, Child, Element, element
from estimation.dashboard.runtime.page import Screen, Visit
from estimation.dashboard.runtime.routes import EXPLORE
from estimation.dashboard.runtime.routes import LESSONS as PAGE
from estimation.errors import quoted


class Lessons(Screen):
    page = PAGE
    parameters = ("lesson", "step")

    def __init__(self) -> None:
        super().__init__()
        self._steps: dict[type[Step], Step] = {}
        self._go(LESSONS[0])

    def _go(self, lesson: Lesson, place: int = 0) -> None:
        self.lesson, self.place, self.message = lesson, place, ""
        self.frames.clear()

    @property
    def step(self) -> Step:
        kind = self.lesson.steps[self.place]
        if kind not in self._steps:
            self._steps[kind] = kind()
            self._steps[kind].canvas.frames = self.frames
        return self._steps[kind]

    def open(self, address: dict[str, str]) -> None:
        key, number = address.get("lesson", LESSONS[0].key), address.get("step", "1")
        lesson = next((each for each in LESSONS if each.key == key), None)
        if lesson and number in [str(place + 1) for place in range(len(lesson.steps))]:
            self._go(lesson, int(number) - 1)
            return
        self._go(LESSONS[0])
        missing = (
            f"step {quoted(number)} in “{lesson.title}”" if lesson else f"lesson {quoted(key)}"
        )
        self.message = f"There is no {missing}. This is the first lesson."

    def address(self) -> dict[str, str]:
        return {"lesson": self.lesson.key} | ({"step": str(self.place + 1)} if self.place else {})

    def tools(self) -> Child:
        step = self.step
        pin = widgets.switch("pin", "Pin", bool(step.canvas.pinned), self._pin)
        return [
            widgets.button("step:reset", "Reset step", self._reset, "quiet"),
            pin if step.pinnable and step.revealed else None,
        ]

    def _pin(self, on: bool) -> None:
        self.step.canvas.pinned = self.step.analysis().groups if on else ()

    def _reset(self) -> None:
        del self._steps[type(self.step)]
        self.frames.clear()

    def render(self) -> Child:
        step = self.step
        scene = step.scene()
        step.revealed = step.revealed or scene.question is None
        finding = element("p.finding", widgets.explained(scene.finding), data_number="finding")
        return element(
            ".lessons",
            element("nav", map(self._link, LESSONS), aria_label="Lessons"),
            widgets.notice(self.message) if self.message else None,
            element(
                "section.lesson",
                element(
                    ".story",
                    element("p.muted", f"{self.lesson.title} · {self._progress()}"),
                    element("h2", step.title, aria_live="polite"),
                    element("p", widgets.explained(scene.text)),
                    self._question(scene.question) if scene.question else None,
                    finding if step.revealed else None,
                ),
                self._stage(scene),
                aria_label=self.lesson.title,
            ),
            self._footer(),
        )

    def _progress(self) -> str:
        return f"step {self.place + 1} of {len(self.lesson.steps)}"

    def _link(self, lesson: Lesson) -> Element:
        return element(
            "a",
            element("b", str(LESSONS.index(lesson) + 1)),
            element("span", f" {lesson.title}"),
            title=lesson.title,
            href=f"{PAGE.address}?lesson={lesson.key}",
            name=Action(f"lesson:{lesson.key}", lambda _: self._go(lesson)),
            aria_current="true" if lesson is self.lesson else None,
        )

    def _stage(self, scene: Scene) -> Element:
        return element(
            ".stage",
            widgets.chart(scene.figure),
            element(".levers", scene.controls, role="group", aria_label="Controls"),
            scene.numbers,
            scene.working if self.step.revealed else None,
        )

    def _question(self, question: Question) -> Element:
        step = self.step
        # Once the controls have changed the question, the guess no longer answers it.
        chosen = step.guess[1] if step.guess and step.guess[0] == question else None
        options = [
            widgets.button(
                f"guess:{place}",
                [text, " ✓" if step.revealed and place == question.right else ""],
                partial(self._guess, (question, place)),
                "right"
                if step.revealed and place == question.right
                else "mine" * (place == chosen),
                aria_disabled="true" if step.revealed else None,
            )
            for place, text in enumerate(question.options)
        ]
        skip = widgets.button("guess:skip", "Just show me", partial(self._guess, None), "quiet")
        verdict = "Right." if chosen == question.right else "Not quite."
        return element(
            ".question",
            element("p", element("b", "Guess: "), widgets.explained(question.text)),
            element(
                ".row",
                options,
                None if step.revealed else skip,
                element("b", "" if chosen is None else verdict, role="status", data_number="mark"),
            ),
            role="group",
            aria_label="Guess",
        )

    def _guess(self, guess: tuple[Question, int] | None) -> None:
        if not self.step.revealed:
            self.step.guess, self.step.revealed = guess, True
            self.frames.clear()

    def _footer(self) -> Element:
        course = [(each, place) for each in LESSONS for place in range(len(each.steps))]
        here = course.index((self.lesson, self.place))
        last = self.place == len(self.lesson.steps) - 1

        def move(name: str, label: str, to: int, style: str = "") -> Element:
            there = course[min(max(to, 0), len(course) - 1)]
            disabled = not 0 <= to < len(course)
            return widgets.button(name, label, partial(self._go, *there), style, disabled=disabled)

        dots = [
            widgets.button(
                f"step:{place + 1}",
                str(place + 1),
                partial(self._go, self.lesson, place),
                "dot",
                title=kind.title,
                aria_label=f"Step {place + 1}: {kind.title}",
                aria_current="step" if place == self.place else None,
            )
            for place, kind in enumerate(self.lesson.steps)
        ]
        onward = "primary" if self.step.revealed and not last else ""
        return element(
            ".onward.row",
            move("step:back", "Back", here - 1),
            dots,
            move("step:next", "Next lesson" if last else "Next", here + 1, onward),
            widgets.button(
                "lesson:explore",
                "Open this in Explore",
                self._explore,
                "away.primary" if last else "away.quiet",
            ),
            role="group",
            aria_label="Steps",
        )

    def _explore(self) -> Visit:
        link = links.encode(self.step.scenario())
        assert link, "A lesson's scenario is small."
        return Visit(EXPLORE, {links.PARAMETER: link})
