"""What a lesson is: a few steps, each with one idea, a picture and something to move."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from estimation.analysis import Analysis
from estimation.charts.panel import Canvas
from estimation.charts.parts import Figure
from estimation.dashboard.runtime.elements import Child, Element, element
from estimation.dashboard.widgets.entries import Context, Entry
from estimation.distributions import Family
from estimation.fields import Number
from estimation.models import Model
from estimation.scenario import Group, Scenario, default_name


@dataclass(frozen=True)
class Question:
    text: str
    options: tuple[str, ...]
    right: int  # its place among the options


@dataclass(frozen=True)
class Scene:
    """One drawing of a step. While a `question` is open, `finding` and `working` are held back."""

    text: str
    figure: Figure
    controls: Child
    finding: str
    question: Question | None = None
    numbers: Child = None  # under the picture from the start
    working: Child = None  # under the picture with the finding


class Step(ABC):
    """One visitor's state of one step. Steps share nothing, so each opens on its own example."""

    title: ClassVar[str]
    pinnable: ClassVar[bool] = False  # whether its picture draws `Canvas.pinned`

    def __init__(self) -> None:
        self.canvas = Canvas()
        self.revealed = False  # until then, the picture must not give the answer away
        self.guess: tuple[Question, int] | None = None

    @abstractmethod
    def scenario(self) -> Scenario:
        """The present values, as Explore would show them."""

    @abstractmethod
    def scene(self) -> Scene: ...

    def analysis(self) -> Analysis:
        return Analysis(self.scenario())


@dataclass(frozen=True)
class Lesson:
    key: str  # its name in a link
    title: str
    steps: Sequence[type[Step]]


class Slider(Entry):
    """A number that stays from `low` to `high`, where the lesson's words hold."""

    def __init__(
        self,
        path: str,
        label: str,
        value: float,
        low: float,
        high: float,
        *,
        hue: str = "",
        whole: bool = False,
        logarithmic: bool = False,
    ) -> None:
        field = Number(
            label, "", low, high, whole, "logarithmic" if logarithmic else "linear", (low, high)
        )
        super().__init__(field, value)
        self._path, self._hue = path, hue

    def render(self) -> Element:
        return element(f".part.{self._hue}", self.control(self._path, Context()))


def scenario_of(prior: Family, *data: Model) -> Scenario:
    groups = (Group(default_name(place), each) for place, each in enumerate(data))
    return Scenario(tuple(groups), prior)


def order(first: float, second: float) -> int:
    """0 if the first is greater, 1 if the second is, and 2 if only rounding parts them."""
    if abs(first - second) <= 1e-12 * max(abs(first), abs(second)):
        return 2
    return int(second > first)
