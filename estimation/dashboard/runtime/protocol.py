"""The exchange between one browser tab and its screens. No Streamlit here.

The browser numbers its events and repeats each in every request until a reply acknowledges it.
Every reply describes the whole page. So a request or a reply can be lost, late or doubled, and the
two sides still end up agreeing.
"""

import base64
import secrets
from collections.abc import Callable
from typing import Annotated, Any, TypeVar
from urllib.parse import urlencode

import msgspec
import numpy as np

from estimation.dashboard.runtime.elements import Action, Download, Drawing
from estimation.dashboard.runtime.history import History
from estimation.dashboard.runtime.page import Dialog, Screen, Visit
from estimation.dashboard.runtime.shell import shell

_Screen = TypeVar("_Screen", bound=Screen)


class Event(msgspec.Struct):
    number: int
    name: str
    value: str = ""
    dragging: bool = False
    page: str = ""  # the one that was on the screen

    def __post_init__(self) -> None:
        # Half a surrogate pair, which a browser can send, could not be sent back.
        self.value = self.value.encode(errors="replace").decode()


class Request(msgspec.Struct):
    token: str = ""
    events: Annotated[list[Event], msgspec.Meta(max_length=50)] = []


class Conversation:
    def __init__(self) -> None:
        self._screens: dict[type[Screen], Any] = {}
        self._handlers: dict[str, Callable[[str], object]] = {}
        self._effects: dict[int, dict[str, Any]] = {}  # what the browser is to do, by event
        self._history = History()  # shared, so that a scenario crosses to another page whole
        self._acknowledged = 0
        self._token = secrets.token_hex(4)
        self._addresses: dict[type[Screen], dict[str, str]] = {}

    def screen(self, kind: type[_Screen], address: dict[str, str]) -> _Screen:
        """This tab's screen of one page, following `address` if that has moved away from it."""
        if kind not in self._screens:
            self._screens[kind] = kind()
            self._screens[kind].history = self._history
        screen: _Screen = self._screens[kind]
        if address and address != self._addresses.get(kind):
            screen.open(address)
            screen.frames.dragging = False
            # Events that the browser still holds were not in that address: it must send them again.
            self._token, self._acknowledged = secrets.token_hex(4), 0
        return screen

    def attach(self, url: str, progress: Callable[[float, str], None]) -> None:
        """Every screen gets this run's, as a file opened on one page can be reread on another."""
        for screen in self._screens.values():
            screen.url, screen.progress = url, progress

    def receive(self, screen: Screen, sent: Any) -> object:
        """Apply the events that are new, and give what the last one's handler returned."""
        try:
            request = msgspec.convert(sent, Request)
        except msgspec.ValidationError:
            return None
        if request.token != self._token:
            return None
        waiting = {event.number for event in request.events}
        self._effects = {n: effect for n, effect in self._effects.items() if n in waiting}
        outcome: object = None
        fresh = [event for event in request.events if event.number > self._acknowledged]
        for place, event in enumerate(fresh):
            if place and not fresh[place - 1].dragging:
                self.reply(screen)  # the last event may have changed what the names refer to
            self._acknowledged = event.number
            handle = (
                self._handlers.get(event.name) if event.page in ("", screen.page.title) else None
            )
            screen.frames.dragging = event.dragging and handle is not None
            screen.dragged = event.name
            outcome = handle(event.value) if handle else None
            if isinstance(outcome, Download):
                self._effects[event.number] = {"save": outcome}
            elif isinstance(outcome, Visit):
                self._effects[event.number] = {"visit": self._link_to(outcome)}
            elif isinstance(outcome, Dialog):
                break
        return outcome

    def reply(self, screen: Screen) -> bytes:
        handlers: dict[str, Callable[[str], object]] = {}

        def encode(value: Any) -> Any:
            if isinstance(value, Action):
                handlers[value.name] = value.handle
                return value.name
            if isinstance(value, Drawing):
                return value.figure
            if isinstance(value, np.ndarray):
                packed = np.ascontiguousarray(value, dtype="<f8")
                return {"dtype": "f8", "bdata": base64.b64encode(packed.data).decode()}
            return value.item()

        reply = {
            "token": self._token,
            "acknowledged": self._acknowledged,
            "page": screen.page.title,
            "view": shell(screen),
            "dragging": screen.frames.dragging,
            "effects": list(self._effects.items()),
        }
        encoded = msgspec.json.encode(reply, enc_hook=encode)
        self._handlers = handlers
        return encoded

    def address(self, screen: Screen) -> dict[str, str]:
        """What the address bar should hold. It waits for a drag to end: each write is history."""
        if not screen.frames.dragging or type(screen) not in self._addresses:
            self._addresses[type(screen)] = screen.address()
        return self._addresses[type(screen)]

    def _link_to(self, visit: Visit) -> str:
        left = (held for kind, held in self._addresses.items() if kind.page is visit.page)
        return f"{visit.page.address}?{urlencode(visit.address or next(left, {}))}"
