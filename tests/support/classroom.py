"""Many visitors on one server, speaking Streamlit's own websocket protocol. Loopback only."""

import asyncio
import json
import random
import time
from contextlib import asynccontextmanager

import msgspec
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from estimation import links

PATIENCE = 60


class Reply(msgspec.Struct):
    token: str
    acknowledged: int
    view: msgspec.Raw


class Student:
    """Does what panel.js does. Each has a β of their own, by which replies are told apart."""

    def __init__(self, socket, seat):
        self._socket, self.beta = socket, 1000 + seat
        self._state = BackMsg().rerun_script
        self._widget = ""
        self._arrived = asyncio.Event()
        self.reply, self.number = None, 0

    async def listen(self):
        async for data in self._socket:
            message = ForwardMsg.FromString(data)
            element = message.delta.new_element
            assert not element.HasField("exception"), element.exception.message
            if message.HasField("navigation"):
                self._state.page_script_hash = message.navigation.page_script_hash
            elif message.HasField("page_info_changed"):
                self._state.query_string = message.page_info_changed.query_string
            elif element.bidi_component.bytes:
                self._widget, self._state.fragment_id = (
                    element.bidi_component.id,
                    message.delta.fragment_id,
                )
                self.reply = msgspec.json.decode(element.bidi_component.bytes, type=Reply)
                if self.reply.acknowledged:
                    assert f'"aria-valuetext":"{self.beta}"'.encode() in bytes(self.reply.view)
                self._arrived.set()

    async def enter(self):
        await self._socket.send(BackMsg(rerun_script=self._state).SerializeToString())
        await self.answered()
        await self.send("prior.beta:typed", self.beta)
        await self.answered()

    async def send(self, name, value, dragging=False):
        self.number += 1
        event = {"number": self.number, "name": name, "value": str(value), "dragging": dragging}
        message = BackMsg(rerun_script=self._state)
        request = json.dumps({"request": {"token": self.reply.token, "events": [event]}})
        message.rerun_script.widget_states.widgets.add(id=self._widget, json_value=request)
        await self._socket.send(message.SerializeToString())

    async def answered(self, in_flight=0):
        async with asyncio.timeout(PATIENCE):
            while not self.reply or self.reply.acknowledged < self.number - in_flight:
                self._arrived.clear()
                await self._arrived.wait()

    @property
    def prior(self):
        """The prior that this student's address bar holds."""
        return links.decode(self._state.query_string.partition("=")[2]).prior

    async def work(self, seconds):
        """Change α once a second. Gives how long each reply took."""
        chance, waits = random.Random(self.beta), []
        start = time.perf_counter() + chance.random()
        for second in range(seconds):
            await asyncio.sleep(start + second - time.perf_counter())
            alpha, sent = chance.randrange(500, 3000), time.perf_counter()
            await self.send("prior.alpha:typed", alpha)
            await self.answered()
            waits.append(time.perf_counter() - sent)
        assert (self.prior.alpha, self.prior.beta) == (alpha, self.beta)
        return waits

    async def drag(self, seconds, most_in_flight=4):
        """Drag the level at 60 Hz. Gives the replies a second, and the wait after letting go."""
        start, seen = time.perf_counter(), set()
        while (elapsed := time.perf_counter() - start) < seconds:
            if self.number - self.reply.acknowledged < most_in_flight:
                await self.send("level", round(0.5 + 0.4 * elapsed / seconds, 3), dragging=True)
            seen.add(self.reply.acknowledged)
            await asyncio.sleep(1 / 60)
        released = time.perf_counter()
        await self.send("level", 0.91)
        await self.answered()
        assert b"91% HDI" in bytes(self.reply.view)
        assert self.prior.beta == self.beta
        return (len(seen) - 1) / seconds, time.perf_counter() - released


@asynccontextmanager
async def classroom(port, size):
    async with asyncio.TaskGroup() as listeners:
        address = f"ws://127.0.0.1:{port}/_stcore/stream"
        sockets = [
            await connect(address, subprotocols=["streamlit"], proxy=None, ping_interval=None)
            for _ in range(size)
        ]
        try:
            students = [Student(socket, seat) for seat, socket in enumerate(sockets)]
            for student in students:
                listeners.create_task(student.listen())
            await asyncio.gather(*(student.enter() for student in students))
            yield students
        finally:
            await asyncio.gather(*(socket.close() for socket in sockets))
