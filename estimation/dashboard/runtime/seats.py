"""Each open tab has a seat: its conversation, which both channels reach, one event at a time."""

import logging
import threading
import time
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from estimation.dashboard.runtime import memory
from estimation.dashboard.runtime.page import Address, Page
from estimation.dashboard.runtime.protocol import Conversation, Event, Request
from estimation.file_limits import MEGABYTE

_LARGE = 2 * MEGABYTE  # a visitor who holds more takes turns with others who do
_SMALL = MEGABYTE // 10  # a compressed file above this is large too, if it was long to read
_LONG_SECONDS = 0.5
# The most that reading a file, and then a job on it, add to the server's memory.
_ROOM_TO_READ, _ROOM_TO_WORK = 550 * MEGABYTE, 350 * MEGABYTE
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
        self.last_turn = 0.0
        self._unpacks_large = self._is_put_away = False

    def arrive(self, page: Page[Any], address: Address) -> None:
        with self._lock:
            self.conversation.arrive(page, address)

    def exchange(self, request: Request, progress: Callable[[float, str], None]) -> Answer:
        with self._lock:
            work = self.conversation.work_in(request)
            brings_file = any((event.size or 0) > _SMALL for event in work)
            if not (brings_file or self._is_big_job(work)):
                return self._answer(request, progress)
        with memory.turn(partial(progress, 0)), self._lock:
            self._make_room(_ROOM_TO_READ if brings_file or self._is_put_away else _ROOM_TO_WORK)
            held, started = self.conversation.session.bytes_held, time.thread_time()
            self._is_put_away, self.last_turn = False, time.monotonic()
            answer = self._answer(request, progress)
            was_long = time.thread_time() - started > _LONG_SECONDS
            if brings_file:
                self._unpacks_large = was_long
            if was_long or self.conversation.session.bytes_held < held:
                memory.give_back()
            return answer

    def _answer(self, request: Request, progress: Callable[[float, str], None]) -> Answer:
        session = self.conversation.session
        session.progress = progress
        arriving = len(self.conversation.incoming)
        try:
            self.conversation.receive(request)
            reply = self.conversation.reply()
        except Exception:  # a fault of ours must not cost a visitor their work
            logging.getLogger("priorlab").exception("A step could not be carried out.")
            reply = self.conversation.recover()
        if arriving > _LARGE and not self.conversation.incoming:  # finished, or cancelled
            memory.give_back()
        return Answer(reply, None if session.dragging else session.address)

    @property
    def _is_large(self) -> bool:
        held = self.conversation.session.bytes_held
        return self._is_put_away or held > (_SMALL if self._unpacks_large else _LARGE)

    def _is_big_job(self, work: list[Event]) -> bool:
        """A drag is not one, as pages keep drags light."""
        is_light = self.conversation.is_drawn and all(
            event.dragging and not self._is_put_away for event in work
        )
        return not is_light and self._is_large

    def _make_room(self, room: int) -> None:
        """Put away what others have worked out from large files, the longest unused first."""
        others = [seat for seat in list(SEATS.values()) if seat.last_turn and seat is not self]
        for seat in sorted(others, key=lambda seat: seat.last_turn):
            if memory.spare() >= room:
                return
            if seat._is_large and not seat._is_put_away and seat._lock.acquire(timeout=1):
                seat.conversation.session.put_away()
                seat._is_put_away = True
                seat._lock.release()
                memory.give_back()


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

    memory.set_up()
    threading.Thread(target=sweep, name="Priorlab sweeper", daemon=True).start()


def _clear_seats(patience: float) -> bool:
    """Says whether memory is worth giving back, which stalls everyone for a moment."""
    cleared, now = [], time.monotonic()
    for seat in list(SEATS.values()):
        if seat.is_taken():
            seat.last_taken = now
        elif now - seat.last_taken > patience and SEATS.pop(seat.key, None) is not None:
            seat.on_leaving()
            cleared.append(seat)
    return bool(cleared) and (not SEATS or any(seat.last_turn for seat in cleared))
