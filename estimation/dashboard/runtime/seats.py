"""Each open tab has a seat: its conversation, which both channels reach, one event at a time."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from typing import Any, NamedTuple

from estimation.dashboard.runtime import memory
from estimation.dashboard.runtime.page import Address, Page
from estimation.dashboard.runtime.protocol import Conversation, Request
from estimation.file_limits import MEGABYTE

_LARGE = 2 * MEGABYTE  # a visitor who holds more takes turns with others who do
_LONG_SECONDS = 0.3  # a big job that took longer has probably left memory to give back
_SWEEPS = 12  # in the time for which a seat is kept


class Answer(NamedTuple):
    reply: bytes
    address: Address | None  # None during a drag


class Seat:
    def __init__(
        self,
        conversation: Conversation,
        is_taken: Callable[[], bool],
        on_leaving: Callable[[], object],
    ) -> None:
        self.conversation, self.key = conversation, conversation.key
        self.is_taken, self.on_leaving = is_taken, on_leaving
        self.last_taken = time.monotonic()
        self._lock = threading.Lock()

    def arrive(self, page: Page[Any], address: Address) -> None:
        with self._lock:
            self.conversation.arrive(page, address)

    def exchange(self, request: Request, progress: Callable[[float, str], None]) -> Answer:
        with self._lock, ExitStack() as stack:
            session = self.conversation.session
            session.progress = progress
            held = session.bytes_held
            if big := self.conversation.weight(request) > _LARGE:
                stack.enter_context(memory.turn(lambda text: progress(0, text)))
            started = time.monotonic()
            self.conversation.receive(request)
            reply = self.conversation.reply()
            self.last_taken = time.monotonic()
            if big and (self.last_taken - started > _LONG_SECONDS or session.bytes_held < held):
                memory.give_back()
            return Answer(reply, None if session.dragging else session.address)


SEATS: dict[str, Seat] = {}


def keep(seat: Seat, seconds: float) -> Seat:
    """Hold `seat` until it has stood empty for nearly `seconds`."""
    SEATS[seat.key] = seat
    _start_sweeping(seconds / _SWEEPS)
    return seat


@cache
def _start_sweeping(pause: float) -> None:
    """Streamlit drops a closed tab's session only when another visitor comes."""

    def sweep() -> None:
        while True:
            time.sleep(pause)
            if _clear_seats((_SWEEPS - 2) * pause):
                memory.give_back()

    threading.Thread(target=sweep, name="Priorlab sweeper", daemon=True).start()


def _clear_seats(patience: float) -> bool:
    count, now = 0, time.monotonic()
    for seat in list(SEATS.values()):
        if seat.is_taken():
            seat.last_taken = now
        elif now - seat.last_taken > patience and SEATS.pop(seat.key, None):
            seat.on_leaving()
            count += 1
    return count > 0
