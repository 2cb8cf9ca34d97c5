"""The exchange between one browser tab and its session, the same on either channel.

The browser numbers its events and repeats each in every request until a reply acknowledges it.
Every reply describes the whole page, and is numbered too. So a request or a reply can be lost, late
or doubled, and the two sides still end up agreeing.
"""

import json
import secrets
from typing import Annotated, Any

import msgspec
import numpy as np

from estimation.dashboard.runtime.effects import Download, Visit
from estimation.dashboard.runtime.elements import Action
from estimation.dashboard.runtime.page import Address, Page
from estimation.dashboard.runtime.session import Session
from estimation.dashboard.runtime.transfers import Incoming, Outgoing
from estimation.dashboard.runtime.upload import too_large, uploaded
from estimation.file_limits import BROWSER_LIMIT

_FAILED = "Priorlab could not work that out, so the step was not taken. Your work is as it was."
_MORE = "download:more"
_Count = Annotated[int, msgspec.Meta(ge=0, le=2**53)]


class Event(msgspec.Struct):
    number: int
    name: str
    value: str = ""
    dragging: bool = False
    typing: bool = False  # half-typed: a final event will follow
    page: str = ""  # the one that was on the screen
    file: str = ""  # its name, if the value is a file's content
    size: _Count | None = None  # if the value is only a piece, the bytes of the whole
    start: _Count = 0  # and those before this piece

    def __post_init__(self) -> None:
        # Half a surrogate pair, which a browser can send, could not be sent back.
        self.value = self.value.encode(errors="replace").decode()
        self.file = self.file[-255:].encode(errors="replace").decode()

    @property
    def is_unfinished(self) -> bool:
        return self.start + len(self.value) * 3 // 4 < (self.size or 0) <= BROWSER_LIMIT


class Request(msgspec.Struct):
    token: str = ""
    events: Annotated[list[Event], msgspec.Meta(max_length=50)] = []
    url: Annotated[str, msgspec.Meta(pattern="^(https?://[!-~]{1,2000})?$")] = ""  # the page's own


def read_request(sent: object) -> Request:
    """From JSON or its parsed form. What is malformed asks for nothing."""
    try:
        return msgspec.convert(json.loads(sent) if isinstance(sent, str) else sent, Request)
    except (msgspec.ValidationError, ValueError, RecursionError):
        return Request()


class Conversation:
    def __init__(self, *, has_socket: bool = False) -> None:
        self.key = secrets.token_urlsafe(24)  # whoever has it can act as this tab
        self.session = Session()
        self._has_socket = has_socket
        self._effects: dict[int, dict[str, Any]] = {}  # what the browser is to do, by event
        self._acknowledged = self._serial = 0
        self._token = secrets.token_hex(4)
        self._view, self._drawn = msgspec.Raw(), -1  # the last drawing, and its revision
        self.incoming, self._outgoing = Incoming(), Outgoing()

    def arrive(self, page: Page[Any], address: Address) -> None:
        if self.session.arrive(page, address):
            self.incoming.drop()
            # Events that the browser still holds were not in that address: it must send them again.
            self._token, self._acknowledged = secrets.token_hex(4), 0

    def work_in(self, request: Request) -> list[Event]:
        """The events that will reach the page, unlike those that only carry a piece of a file."""
        news = self._news(request)
        return [each for each in news if each.name != _MORE and not each.is_unfinished]

    @property
    def is_drawn(self) -> bool:
        return self._drawn == self.session.revision

    def receive(self, sent: object) -> None:
        """Apply the events that are new."""
        request = read_request(sent)
        if not (news := self._news(request)):
            return
        self.session.url = request.url or self.session.url
        waiting = {event.number for event in request.events}
        self._effects = {n: effect for n, effect in self._effects.items() if n in waiting}
        for event in news:
            if event.number > self._acknowledged:
                self._acknowledged = event.number
                if effect := self._apply(event):
                    self._effects[event.number] = effect

    def reply(self) -> bytes:
        session = self.session
        if not self.is_drawn:
            self._view = msgspec.Raw(_ENCODER.encode(session.draw()))
            self._drawn = session.revision
        self._serial += 1
        reply = {
            "key": self.key,
            "socket": self._has_socket,
            "serial": self._serial,
            "token": self._token,
            "acknowledged": self._acknowledged,
            "dragging": session.dragging,
            "page": session.page.route.key,
            "address": session.address,
            "view": self._view,
            "effects": list(self._effects.items()),
        }
        return _ENCODER.encode(reply)

    def recover(self) -> bytes:
        """The reply after an unforeseen error: the nearest state that can be drawn, and a word."""
        self._effects[self._acknowledged] = {"say": _FAILED}
        while True:
            try:
                return self.reply()
            except Exception:
                if not self.session.step_back():
                    raise

    def _news(self, request: Request) -> list[Event]:
        events = request.events if request.token == self._token else []
        return [event for event in events if event.number > self._acknowledged]

    def _apply(self, event: Event) -> dict[str, Any] | None:
        session = self.session
        if event.name == _MORE:
            return self._outgoing.resume(event.value)
        if event.page not in ("", session.page.route.key) or (value := self._whole(event)) is None:
            return None
        if event.file and isinstance(value, bytes):
            effect = session.apply(uploaded(event.file, value))
        else:
            text = value if isinstance(value, str) else value.decode(errors="replace")
            effect = session.act(event.name, text, dragging=event.dragging, typing=event.typing)
        if isinstance(effect, Download):
            return self._outgoing.start(effect)
        return {"visit": session.link_to(effect)} if isinstance(effect, Visit) else None

    def _whole(self, event: Event) -> str | bytes | None:
        """The event's value, once it is all there."""
        if event.size is None:
            self.incoming.drop()  # an upload that something else follows was cancelled
            return event.value
        if event.size > BROWSER_LIMIT:
            self.session.apply(too_large(event.file or "The text", event.size))
            return None
        return self.incoming.add(event.start, event.size, event.value)


def _encode(value: Any) -> Any:
    if isinstance(value, Action):
        return value.name
    if isinstance(value, np.ndarray):
        return {"dtype": "f8", "bdata": value.astype("<f8", copy=False).tobytes()}  # as Base64
    return value.item()


_ENCODER = msgspec.json.Encoder(enc_hook=_encode)
