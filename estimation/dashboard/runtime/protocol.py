"""The exchange between one browser tab and its session. No Streamlit here.

The browser numbers its events and repeats each in every request until a reply acknowledges it.
Every reply describes the whole page. So a request or a reply can be lost, late or doubled, and the
two sides still end up agreeing.
"""

import base64
import secrets
from typing import Annotated, Any

import msgspec
import numpy as np

from estimation.dashboard.runtime.effects import AskForFile, Download, Visit
from estimation.dashboard.runtime.elements import Action
from estimation.dashboard.runtime.page import Address, Page
from estimation.dashboard.runtime.session import Session


class Event(msgspec.Struct):
    number: int
    name: str
    value: str = ""
    dragging: bool = False
    typing: bool = False  # half-typed: a final event will follow
    page: str = ""  # the one that was on the screen

    def __post_init__(self) -> None:
        # Half a surrogate pair, which a browser can send, could not be sent back.
        self.value = self.value.encode(errors="replace").decode()


class Request(msgspec.Struct):
    token: str = ""
    events: Annotated[list[Event], msgspec.Meta(max_length=50)] = []


class Conversation:
    def __init__(self) -> None:
        self.session = Session()
        self._effects: dict[int, dict[str, Any]] = {}  # what the browser is to do, by event
        self._acknowledged = 0
        self._token = secrets.token_hex(4)

    def arrive(self, page: Page[Any], address: Address) -> None:
        if self.session.arrive(page, address):
            # Events that the browser still holds were not in that address: it must send them again.
            self._token, self._acknowledged = secrets.token_hex(4), 0

    def receive(self, sent: Any) -> bool:
        """Apply the events that are new. Says whether the host is to ask for a file."""
        try:
            request = msgspec.convert(sent, Request)
        except msgspec.ValidationError:
            return False
        if request.token != self._token:
            return False
        waiting = {event.number for event in request.events}
        self._effects = {n: effect for n, effect in self._effects.items() if n in waiting}
        session = self.session
        for event in request.events:
            if event.number <= self._acknowledged:
                continue
            self._acknowledged = event.number
            if event.page not in ("", session.page.route.key):
                continue
            effect = session.act(
                event.name, event.value, dragging=event.dragging, typing=event.typing
            )
            if isinstance(effect, Download):
                self._effects[event.number] = {"save": effect}
            elif isinstance(effect, Visit):
                self._effects[event.number] = {"visit": session.link_to(effect)}
            elif isinstance(effect, AskForFile):
                return True
        return False

    def reply(self) -> bytes:
        view = self.session.draw()
        reply = {
            "dragging": self.session.dragging,
            "token": self._token,
            "acknowledged": self._acknowledged,
            "page": self.session.page.route.key,
            "view": view,
            "effects": list(self._effects.items()),
        }
        return msgspec.json.encode(reply, enc_hook=_encode)


def _encode(value: Any) -> Any:
    if isinstance(value, Action):
        return value.name
    if isinstance(value, np.ndarray):
        packed = np.ascontiguousarray(value, dtype="<f8")
        return {"dtype": "f8", "bdata": base64.b64encode(packed.data).decode()}
    return value.item()
