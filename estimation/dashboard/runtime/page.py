"""What a page is: one immutable state, events that give the next, and a view that only reads."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sized
from copy import copy
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, NamedTuple, TypeAlias, TypeVar

from estimation.charts.frames import Frames
from estimation.dashboard.runtime.effects import Chrome
from estimation.dashboard.runtime.elements import Child
from estimation.dashboard.runtime.routes import Route
from estimation.errors import InputError

State = TypeVar("State")
_Result = TypeVar("_Result")
Address: TypeAlias = dict[str, str]  # query parameters


class File(NamedTuple):
    """Stands for an upload in a state, which so can outlive the content."""

    name: str
    key: str = ""


@dataclass(frozen=True)
class Screen(Generic[State]):
    """What the runtime knows at one drawing, beside the page's state."""

    settled: State  # the state before the drag or the typing that is under way
    dragged: str = ""  # the name of the control that is being dragged
    chrome: Chrome = field(default_factory=Chrome)
    url: str = ""  # the page's own address, without a query
    frames: Frames = field(default_factory=Frames)
    progress: Callable[[float, str], None] = lambda share, text: None
    contents: Mapping[File, bytes | str] = field(default_factory=dict)  # the files still held
    memos: dict[str, tuple[object, Any]] = field(default_factory=dict)

    @property
    def dragging(self) -> bool:
        return bool(self.dragged)

    def memo(self, name: str, key: object, compute: Callable[[], _Result]) -> _Result:
        """What `compute` gives or refuses, worked out again only when `key` has changed."""
        if name not in self.memos or self.memos[name][0] != key:
            self.memos.pop(name, None)  # never two large results at once
            try:
                self.memos[name] = key, compute()
            except InputError as error:
                self.memos[name] = key, copy(error)  # without the frames that it holds
        result: _Result = self.memos[name][1]
        if isinstance(result, InputError):
            raise copy(result)
        return result


class Page(ABC, Generic[State]):
    """Holds nothing of any visitor's. `State` is a frozen dataclass, which may cache results.

    Each control's handler gives the next state, an effect, or None for no change. All through a
    drag or a spell of typing, the handler is the one drawn before it began. So a half-typed value
    leaves no trace, and the whole gesture is one step to undo.
    """

    route: ClassVar[Route]
    parameters: ClassVar[tuple[str, ...]]  # the query parameters that it reads

    @abstractmethod
    def start(self) -> State: ...

    @abstractmethod
    def open(self, state: State, address: Address, handed: object = None) -> State:
        """The state that `address` stands for; if there is none, `state` with the reason."""

    @abstractmethod
    def address(self, state: State) -> Address: ...

    @abstractmethod
    def view(self, state: State, screen: Screen[State]) -> Child: ...

    def tools(self, state: State, screen: Screen[State]) -> Child:
        """What goes at the right of the top bar."""
        return None

    def take(self, state: State, file: File, screen: Screen[State]) -> State:
        """The state once a file has arrived."""
        return state

    def files(self, state: State) -> Iterable[File]:
        """The uploads that `state` needs. After an event, all others are dropped."""
        return ()

    def bulk(self, state: State) -> Iterable[Sized]:
        """The long arrays and texts in `state`, which limit how far back Undo reaches."""
        return ()
