"""One browser tab's pages: it applies events to their states, and draws the one on show."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple
from urllib.parse import urlencode

from estimation.charts.frames import Frames
from estimation.dashboard.runtime.effects import (
    AskForFile,
    Chrome,
    Download,
    Redo,
    Undo,
    Upload,
    Visit,
)
from estimation.dashboard.runtime.elements import Action, Beat, Element, actions_in
from estimation.dashboard.runtime.history import History
from estimation.dashboard.runtime.page import Address, File, Page, Screen
from estimation.dashboard.runtime.routes import Route
from estimation.dashboard.runtime.shelf import Shelved
from estimation.dashboard.runtime.shell import shell


class _Gesture(NamedTuple):
    """A drag, or a spell of typing. `state` is what it would come to if it ended now."""

    action: Action
    state: Any
    dragging: bool


class Session:
    def __init__(self) -> None:
        self.url = ""  # the host sets these two
        self.progress: Callable[[float, str], None] = lambda share, text: None
        self.chrome = Chrome()
        self.page: Page[Any]
        self.revision = 0  # goes up whenever the drawing may have changed
        self._histories: dict[Route, History] = {}
        self._gesture: _Gesture | None = None
        self._actions: dict[str, Action] | None = None  # None once the drawing is out of date
        self._handed: dict[Route, object] = {}
        self._contents: dict[File, bytes | str] = {}
        self._shelved: Shelved[tuple[dict[File, bytes | str], list[list[Any]]]] | None = None
        self._memos: dict[Route, dict[str, tuple[object, Any]]] = {}
        self._frames = Frames()  # of the last drawing

    @property
    def history(self) -> History:
        self._fetch()
        return self._histories[self.page.route]

    @property
    def state(self) -> Any:
        return self._gesture.state if self._gesture else self.history.present.state

    @property
    def dragging(self) -> bool:
        return bool(self._gesture and self._gesture.dragging)

    @property
    def address(self) -> Address:
        """What the address bar should hold. It waits for a drag to end: each write is history."""
        typing = self._gesture and not self._gesture.dragging
        present = self._histories[self.page.route].present  # its address is never put away
        return self.page.address(self.state) if typing else present.address

    @property
    def bytes_held(self) -> int:
        """Roughly, of the uploads and the long arrays that the pages now show."""
        bulk = (each.present.bulk for each in self._histories.values())
        return sum(map(len, self._contents.values())) + 8 * sum(map(len, chain(*bulk)))

    def arrive(self, page: Page[Any], address: Address) -> bool:
        """Show `page`, and follow `address` if it has moved. Says whether it had."""
        self._fetch()
        if self._histories and page.route is not self.page.route:
            self._end_gesture()
        self.page = page
        self._changed()
        handed = self._handed.pop(page.route, None)
        if page.route not in self._histories:
            state = page.open(page.start(), address, handed) if address or handed else page.start()
            self._histories[page.route] = History.starting(page, state)
            return bool(address)
        if not handed and address in ({}, self.address):
            return False
        self._end_gesture()
        recalled = None if handed else self.history.recall(address)
        self._move(self.history.then(recalled or page.open(self.state, address, handed)))
        return True

    def act(
        self, name: str, value: str, *, dragging: bool = False, typing: bool = False
    ) -> Download | Visit | None:
        """Apply one event, and give what the browser must do about it."""
        going_on = self._gesture and self._gesture.action.name == name
        if self._gesture and going_on and not isinstance(self._gesture.action, Beat):
            action: Action | None = self._gesture.action
        else:
            if not going_on:
                self._end_gesture()
            if self._actions is None:
                self.draw()
            action = (self._actions or {}).get(name)
        if action is None:
            return None
        outcome = action.handle(value)
        present = self.history.present.state
        self._gesture = None
        self._changed()
        if (dragging or typing) and isinstance(outcome, type(present) | None):
            self._gesture = _Gesture(action, outcome or present, dragging)
            return None
        return self.apply(outcome)

    def apply(self, outcome: object) -> Download | Visit | None:
        """Carry out what a handler gave."""
        self._end_gesture()
        self._changed()
        match outcome:
            case Visit(route=route, handed=handed):
                self._handed[route] = handed
                self.chrome = Chrome(self.chrome.presenting)
                return outcome
            case Download() | None:
                return outcome
            case AskForFile():
                self.chrome = Chrome(self.chrome.presenting, asking=outcome)
            case Chrome():
                self.chrome = outcome
            case Undo():
                self._move(self.history.undone())
            case Redo():
                self._move(self.history.redone())
            case Upload(name, content):
                self.chrome = Chrome(self.chrome.presenting)
                file = File(name, secrets.token_hex(8))
                self._contents[file] = content
                self._commit(self.page.take(self.state, file, self._screen()))
            case _:
                self._commit(outcome)
        return None

    def step_back(self) -> bool:
        """Give up the latest change, and say whether there was one."""
        history, start = self.history, self.page.start()
        if not self._gesture and not history.past and history.present.state == start:
            return False
        if not self._gesture:
            earlier = history.undone() if history.past else History.starting(self.page, start)
            history = replace(earlier, future=())
        self._gesture = None
        self._move(history)
        return True

    def put_away(self) -> None:
        """Free all that can be worked out again, and compress the rest until it is next needed."""
        self._actions = None
        self._memos.clear()
        self._frames = self._frames.next().next()  # which leaves only the axes
        if not self._gesture and not self._shelved:
            histories = self._histories
            self._shelved = Shelved((self._contents, [each.states for each in histories.values()]))
            self._contents = {}
            self._histories = {route: each.holding(None) for route, each in histories.items()}

    def draw(self) -> Element:
        screen = self._screen()
        view = shell(self.history, self.state, screen)
        self._frames, under_way = screen.frames, self._gesture and self._gesture.action
        if under_way and not isinstance(under_way, Beat):
            return view  # any other control will end the gesture, and need a new drawing
        self._actions = actions_in(view)
        if under_way and under_way.name not in self._actions:  # the beat has run its course
            self._end_gesture()
            return self.draw()
        return view

    def link_to(self, visit: Visit) -> str:
        left = self._histories.get(visit.route)
        address = visit.address or (left.present.address if left and not visit.handed else {})
        return f"{visit.route.address}?{urlencode(address)}"

    def _fetch(self) -> None:
        if self._shelved:
            contents, states = self._shelved.fetch()
            self._contents |= contents
            pairs = zip(self._histories.items(), states, strict=True)
            self._histories = {route: each.holding(own) for (route, each), own in pairs}
            self._shelved = None

    def _screen(self) -> Screen[Any]:
        self._fetch()
        route = self.page.route
        return Screen(
            settled=self.history.present.state,
            dragged=self._gesture.action.name if self._gesture and self.dragging else "",
            chrome=self.chrome,
            url=self.url,
            frames=self._frames.next(steady=self.dragging).within(route.key),
            progress=lambda share, text: self.progress(share, text),  # that of the run under way
            contents=self._contents,
            memos=self._memos.setdefault(route, {}),
        )

    def _move(self, history: History) -> None:
        self._histories[self.page.route] = history
        self._changed()

    def _changed(self) -> None:
        self._actions = None
        self.revision += 1

    def _end_gesture(self) -> None:
        if gesture := self._gesture:
            self._gesture = None
            self._commit(gesture.state)

    def _commit(self, state: Any) -> None:
        """Make `state` the present one, and drop the uploads that no page needs any more."""
        self._move(self.history.then(state))
        needed = {
            file
            for history in self._histories.values()
            for file in history.page.files(history.present.state)
        }
        for file in self._contents.keys() - needed:
            del self._contents[file]
            for memos in self._memos.values():
                memos.clear()
