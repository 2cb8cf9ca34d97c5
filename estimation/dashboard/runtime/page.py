"""What a page must be for the live panel to run it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from estimation.charts.frames import Frames
from estimation.dashboard.runtime.elements import Child
from estimation.dashboard.runtime.history import History
from estimation.dashboard.runtime.routes import Page


@dataclass(frozen=True)
class Visit:
    """What a handler returns to go to another page, opening it on `address` if one is given."""

    page: Page
    address: dict[str, str] | None = None


@dataclass(frozen=True)
class Dialog:
    """What a handler returns to have Streamlit show a dialog."""

    show: Callable[[], None]


class Screen(ABC):
    """One visitor's state of one page."""

    page: ClassVar[Page]
    parameters: ClassVar[tuple[str, ...]]  # the query parameters that it reads

    def __init__(self) -> None:
        self.frames = Frames()
        self.presenting = False
        self.dragged = ""  # the name of the control that sent the last event
        # These are set by whatever runs the screen.
        self.history = History()
        self.url = ""  # the page's own address, without a query
        self.progress: Callable[[float, str], None] = lambda share, step: None

    @abstractmethod
    def open(self, address: dict[str, str]) -> None:
        """Take on the state that these query parameters stand for."""

    @abstractmethod
    def address(self) -> dict[str, str]:
        """The query parameters that stand for the present state."""

    @abstractmethod
    def render(self) -> Child: ...

    def tools(self) -> Child:
        """What goes at the right of the top bar."""
        return None
