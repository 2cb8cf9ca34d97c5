"""Where a visitor stands in the lessons, and the link that leads there."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from estimation.dashboard.lessons.lesson import Lesson, Step
from estimation.dashboard.lessons.registry import LESSONS
from estimation.dashboard.runtime.page import Address
from estimation.dashboard.widgets.entries import Entry
from estimation.errors import InputError, quoted
from estimation.tables.pasted import read_number

_ALL = "all"  # the index, in a link
COURSE = [(lesson, place) for lesson in LESSONS for place in range(len(lesson.steps))]


@dataclass(frozen=True)
class Progress:
    lesson: Lesson = LESSONS[0]
    place: int = 0
    steps: Mapping[type[Step], Step] = field(default_factory=dict)  # those that were worked on
    message: str = ""
    browsing: bool = False  # whether the index is on show

    @property
    def step(self) -> Step:
        kind = self.lesson.steps[self.place]
        return self.steps.get(kind) or kind()

    def at(self, lesson: Lesson, place: int = 0, message: str = "") -> Self:
        return replace(self, lesson=lesson, place=place, message=message, browsing=False)

    def with_step(self, step: Step) -> Self:
        return replace(self, steps={**self.steps, type(step): step})

    @property
    def address(self) -> Address:
        """The guess stays out of it, so that whoever follows a link is asked too."""
        if self.browsing:
            return {"lesson": _ALL}
        step = self.step
        moved = {
            each.path: f"{step[each]:.15g}" for each in step.sliders if step[each] != each.start
        }
        number = {"step": str(self.place + 1)} if self.place else {}
        return {"lesson": self.lesson.key} | number | moved

    def following(self, address: Address) -> Self:
        """As near to `address` as there is, with a word on what in it was wrong."""
        key, number = address.get("lesson", LESSONS[0].key), address.get("step", "1")
        if key == _ALL:
            return replace(self, browsing=True)
        lesson = next((each for each in LESSONS if each.key == key), None)
        if lesson is None:
            message = f"There is no lesson {quoted(key)}. This is the first lesson."
            return self.at(LESSONS[0], 0, message)
        if number not in [str(place + 1) for place in range(len(lesson.steps))]:
            message = f"There is no step {quoted(number)} in this lesson. This is its first step."
            return self.at(lesson, 0, message)
        kind = lesson.steps[int(number) - 1]
        entries, problems = {}, []
        for slider in kind.sliders:
            if slider.path in address:
                try:
                    entries[slider.path] = Entry(read_number(address[slider.path], slider.field))
                except InputError as error:
                    problems.append(f"The link's “{slider.label}” was not used. {error.message}")
        there = self.at(lesson, int(number) - 1, " ".join(problems))
        linked = there.with_step(kind(entries))
        return there if linked.address == there.address else linked
