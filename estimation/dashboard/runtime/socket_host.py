"""A websocket of our own, which carries the same exchange without a run of Streamlit's script."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

import msgspec
from starlette import status
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from estimation.dashboard.runtime.protocol import read_request
from estimation.dashboard.runtime.seats import SEATS, Seat
from estimation.file_limits import MEGABYTE

PROTOCOL = "priorlab"
MOST_BYTES = 8 * MEGABYTE  # in a message
MOST_MESSAGES = 1000  # in a second; no pointer comes near it
_LEAST_PAUSE = 1 / 150  # between two replies to one tab
_QUICK_SECONDS = 0.02
_BEAT_SECONDS = 0.3


class SocketHost:
    is_serving = False  # under `streamlit run app.py` there is none

    def __init__(self) -> None:
        SocketHost.is_serving = True
        self.route = WebSocketRoute("/{base:path}live", self._serve)  # under any sub-path
        self._sockets: dict[str, asyncio.Task[None]] = {}
        self._workers = ThreadPoolExecutor(max_workers=1000, thread_name_prefix="Priorlab")
        # Threads that compute at once slow each other down. So quick work goes in single file,
        # in the order of asking, and slow work is left to run beside it.
        self._lane = asyncio.Lock()

    async def _serve(self, socket: WebSocket) -> None:
        # The key comes as a subprotocol, because addresses end up in logs.
        key = "".join(socket.scope["subprotocols"][1:])
        origin = socket.headers.get("origin", "")
        if key not in SEATS or urlsplit(origin).netloc != socket.headers.get("host"):
            return await socket.close(status.WS_1008_POLICY_VIOLATION)
        await socket.accept(PROTOCOL)
        if earlier := self._sockets.get(key):
            earlier.cancel()
        newest: asyncio.Queue[str] = asyncio.Queue(1)
        listening = asyncio.create_task(_listen(socket, newest))
        answering = self._sockets[key] = asyncio.create_task(self._answer(socket, key, newest))
        try:
            await asyncio.wait([listening, answering], return_when=asyncio.FIRST_COMPLETED)
            with suppress(WebSocketDisconnect, RuntimeError):  # it may be closed already
                await socket.close(listening.result() if listening.done() else 1000)
            if answering.done():
                with suppress(WebSocketDisconnect, asyncio.CancelledError):
                    answering.result()  # so that a fault is logged
        finally:
            listening.cancel()
            answering.cancel()
            if self._sockets.get(key) is answering:
                del self._sockets[key]

    async def _answer(self, socket: WebSocket, key: str, newest: asyncio.Queue[str]) -> None:
        while True:
            message = await newest.get()
            if key not in SEATS:
                return
            due = time.monotonic() + _LEAST_PAUSE
            await socket.send_bytes(await self._work(socket, SEATS[key], message, newest))
            await asyncio.sleep(due - time.monotonic())

    async def _work(
        self, socket: WebSocket, seat: Seat, message: str, newest: asyncio.Queue[str]
    ) -> bytes:
        progress: list[float | str] = []

        def report(share: float, text: str) -> None:
            progress[:] = float(share), text

        async with self._lane:
            request = read_request(message if newest.empty() else newest.get_nowait())
            work = asyncio.wrap_future(self._workers.submit(seat.exchange, request, report))
            await asyncio.wait([work], timeout=_QUICK_SECONDS)
        while not work.done():
            await asyncio.wait([work], timeout=_BEAT_SECONDS)
            if not work.done():
                await socket.send_bytes(msgspec.json.encode({"progress": progress}))
        return work.result().reply


async def _listen(socket: WebSocket, newest: asyncio.Queue[str]) -> int:
    """Keep only the newest request, as it repeats all that is unanswered. Gives why it ended."""
    second, count = 0, 0
    while (message := (await socket.receive()).get("text")) is not None:
        now = int(time.monotonic())
        second, count = now, count * (now == second) + 1
        if len(message) > MOST_BYTES:
            return status.WS_1009_MESSAGE_TOO_BIG
        if count > MOST_MESSAGES:
            return status.WS_1008_POLICY_VIOLATION
        if newest.full():
            newest.get_nowait()
        newest.put_nowait(message)
    return status.WS_1003_UNSUPPORTED_DATA
