"""What a lesson is: a few steps, each with one idea, a picture and something to move."""

from abc import ABC, abstractmethod
from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, ClassVar, Self, TypeAlias

from estimation.analysis import Analysis, analyze
from estimation.charts.panel import Canvas
from estimation.charts.parts import Figure
from estimation.dashboard.editor.toolbar import handed_to
from estimation.dashboard.editor.work import Work
from estimation.dashboard.runtime.effects import Visit
from estimation.dashboard.runtime.elements import Child, Element, element
from estimation.dashboard.runtime.routes import EXPLORE, Route
from estimation.dashboard.widgets.entries import Entry
from estimation.dashboard.widgets.slider_scales import Linear
from estimation.distributions import Family
from estimation.fields import Number
from estimation.inference.fit import Fit
from estimation.models import Model
from estimation.scenario import Group, Scenario, default_name

Put: TypeAlias = Callable[["Step"], object]  # gives the page's state with this step changed


@dataclass(frozen=True)
class Question:
    text: str
    options: tuple[str, ...]
    right: int  # its place among the options

    @classmethod
    def banded(cls, text: str, value: float, limits: Mapping[str, float]) -> Self:
        """Each option holds the values from the limit before it to just under its own."""
        return cls(text, tuple(limits), bisect(list(limits.values()), value))


@dataclass(frozen=True)
class Scene:
    """One drawing of a step. While a `question` is open, `finding` and `working` are held back."""

    text: str
    figure: Figure
    finding: str
    question: Question | None = None
    numbers: Child = None  # under the picture from the start
    working: Child = None  # under the picture with the finding


@dataclass(frozen=True)
class Slider:
    """A number that stays from `low` to `high`, where the lesson's words hold."""

    path: str  # its name in a link
    label: str
    start: float
    low: float
    high: float
    hue: str = ""
    whole: bool = False
    logarithmic: bool = False
    step: float | None = None  # by default, a hundredth to a thousandth of the range

    @property
    def field(self) -> Number:
        scale: Any = "logarithmic" if self.logarithmic else "linear"
        return Number(self.label, "", self.low, self.high, self.whole, scale, (self.low, self.high))

    def control(self, entry: Entry, put: Callable[[Entry], object]) -> Element:
        scale = Linear(self.low, self.high, self.step) if self.step else None
        return element(f".part.{self.hue}", entry.control(self.path, self.field, put, scale=scale))


@dataclass(frozen=True)
class Step(ABC):
    """One visitor's state of one step. Steps share nothing, so each opens on its own example."""

    title: ClassVar[str]
    sliders: ClassVar[tuple[Slider, ...]]
    opens_in: ClassVar[Route] = EXPLORE
    pinnable: ClassVar[bool] = False  # whether its picture draws `Canvas.pinned`

    entries: Mapping[str, Entry] = field(default_factory=dict)  # of the sliders that have moved
    revealed: bool = False  # until then, the picture must not give the answer away
    guess: tuple[Question, int] | None = None
    pinned: tuple[Fit, ...] = ()

    def __getitem__(self, slider: Slider) -> Any:
        return self.entry(slider).value

    def entry(self, slider: Slider) -> Entry:
        return self.entries.get(slider.path, Entry(slider.start))

    def moved(self, slider: Slider, entry: Entry) -> Self:
        return replace(self, entries={**self.entries, slider.path: entry})

    def controls(self, put: Put) -> Child:
        def move(slider: Slider, entry: Entry) -> object:
            return put(self.moved(slider, entry))

        return [each.control(self.entry(each), partial(move, each)) for each in self.sliders]

    @abstractmethod
    def scene(self, canvas: Canvas) -> Scene: ...

    @abstractmethod
    def visit(self) -> Visit:
        """To the page that it `opens_in`, with the present values."""


class ScenarioStep(Step):
    """A step about data and a prior, which Explore or Compare can show."""

    @abstractmethod
    def scenario(self) -> Scenario: ...

    @cached_property
    def analysis(self) -> Analysis:
        return analyze(self.scenario())

    def visit(self) -> Visit:
        return handed_to(self.opens_in, Work.of(self.scenario()))


@dataclass(frozen=True)
class Lesson:
    key: str  # its name in a link
    title: str
    summary: str  # one line, for the index
    steps: Sequence[type[Step]]


def scenario_of(prior: Family, *data: Model) -> Scenario:
    groups = (Group(default_name(place), each) for place, each in enumerate(data))
    return Scenario(tuple(groups), prior)


def order(first: float, second: float) -> int:
    """0 if the first is greater, 1 if the second is, and 2 if only rounding parts them."""
    if abs(first - second) <= 1e-12 * max(abs(first), abs(second)):
        return 2
    return int(second > first)
