"""Many visitors on one server, speaking as the browser does on either channel. Loopback only."""

import asyncio
import base64
import json
import random
import time
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import msgspec
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from estimation import links

PATIENCE = 300
PIECE = 1_500_000


class Reply(msgspec.Struct):
    key: str = ""  # empty in a mere word on progress
    socket: bool = False
    token: str = ""
    acknowledged: int = 0
    address: dict[str, str] | None = None
    effects: list = []
    progress: list = []
    view: msgspec.Raw = msgspec.Raw()


def dial(port, path, subprotocols, **options):
    options = {"origin": f"http://127.0.0.1:{port}", "max_size": None} | options
    address = f"ws://127.0.0.1:{port}/{path}"
    return connect(address, subprotocols=subprotocols, proxy=None, ping_interval=None, **options)


class Student:
    """Does what panel.js does. Each has a β of their own, by which replies are told apart."""

    def __init__(self, stream, seat):
        self._stream, self.socket, self.beta = stream, None, 1000 + seat
        self._state = BackMsg().rerun_script
        self._widget = self._mark = ""
        self._arrived = asyncio.Event()
        self.reply, self.number, self.told = None, 0, set()

    async def listen(self):
        async for data in self._stream:
            message = ForwardMsg.FromString(data)
            element = message.delta.new_element
            assert not element.HasField("exception"), element.exception.message
            if message.HasField("navigation"):
                self._state.page_script_hash = message.navigation.page_script_hash
            elif message.HasField("page_info_changed"):
                self._state.query_string = message.page_info_changed.query_string
            elif element.HasField("progress"):
                self.told.add(element.progress.text)
            elif element.bidi_component.bytes:
                self._widget = element.bidi_component.id
                self._state.fragment_id = message.delta.fragment_id
                self._hear(element.bidi_component.bytes)

    async def listen_to_socket(self):
        with suppress(ConnectionClosed):
            async for data in self.socket:
                self._hear(data)

    def _hear(self, data):
        reply = msgspec.json.decode(data, type=Reply)
        self.told.update(reply.progress[1:])
        if reply.key:
            assert not self._mark or self._mark in data
            self.reply = reply
            self._arrived.set()

    async def enter(self, page=""):
        self._state.page_name = page
        await self._stream.send(BackMsg(rerun_script=self._state).SerializeToString())
        await self.answered()

    async def sign(self):
        await self.ask("prior.beta:typed", self.beta)
        self._mark = f'"aria-valuetext":"{self.beta}"'.encode()

    async def send(self, name, value="", **manner):
        self.number += 1
        event = {"number": self.number, "name": name, "value": str(value), **manner}
        request = {"token": self.reply.token, "events": [event]}
        if self.socket:
            return await self.socket.send(json.dumps(request))
        message = BackMsg(rerun_script=self._state)
        value = json.dumps({"request": request})
        message.rerun_script.widget_states.widgets.add(id=self._widget, json_value=value)
        return await self._stream.send(message.SerializeToString())

    async def answered(self):
        async with asyncio.timeout(PATIENCE):
            while not self.reply or self.reply.acknowledged < self.number:
                self._arrived.clear()
                await self._arrived.wait()

    async def ask(self, name, value="", **manner):
        await self.send(name, value, **manner)
        await self.answered()

    async def upload(self, name, content, share=1):
        """With a `share` under 1, stop part of the way."""
        for start in range(0, int(share * len(content)), PIECE):
            piece = base64.b64encode(content[start : start + PIECE]).decode()
            await self.ask("file", piece, file=name, start=start, size=len(content))

    async def download(self, name):
        """Gives how many lines the file has."""
        await self.ask(name)
        lines = 0
        while True:
            piece = dict(self.reply.effects)[self.number]["save"]
            lines += piece["text"].count("\n")
            if "ticket" not in piece:
                return lines
            await self.ask("download:more", piece["ticket"])

    @property
    def prior(self):
        """The prior that this student's address bar holds."""
        return links.decode(self.reply.address[links.PARAMETER]).prior

    async def work(self, seconds):
        """Change α once a second. Gives how long each reply took, from when it was due."""
        chance, waits = random.Random(self.beta), []
        start = time.perf_counter() + chance.random()
        for due in (start + second for second in range(seconds)):
            await asyncio.sleep(due - time.perf_counter())
            alpha = chance.randrange(500, 3000)
            await self.ask("prior.alpha:typed", alpha)
            waits.append(time.perf_counter() - due)
        assert (self.prior.alpha, self.prior.beta) == (alpha, self.beta)
        return waits

    async def drag(self, seconds, name="level", sweep=(0.5, 0.9), most_in_flight=8):
        """Drag at 60 Hz. Gives the replies a second, and the wait for a change after that."""
        start, seen = time.perf_counter(), set()
        while (elapsed := time.perf_counter() - start) < seconds:
            if self.number - self.reply.acknowledged < most_in_flight:
                position = sweep[0] + (sweep[1] - sweep[0]) * elapsed / seconds
                await self.send(name, round(position, 3), dragging=True)
            seen.add(self.reply.acknowledged)
            await asyncio.sleep(1 / 60)
        released = time.perf_counter()
        await self.ask("level", 0.91)
        assert b"91% HDI" in bytes(self.reply.view)
        assert self.prior.beta == self.beta
        return (len(seen) - 1) / seconds, time.perf_counter() - released


@asynccontextmanager
async def classroom(port, size, page="", *, signed=True):
    """Students on `page`, each on the socket if the server has one."""
    async with asyncio.TaskGroup() as listeners, AsyncExitStack() as connections:
        students = []
        for seat in range(size):
            stream = dial(port, "_stcore/stream", ["streamlit"])
            students.append(student := Student(await connections.enter_async_context(stream), seat))
            listeners.create_task(student.listen())
            await student.enter(page)
            if student.reply.socket:
                socket = dial(port, "live", ["priorlab", student.reply.key])
                student.socket = await connections.enter_async_context(socket)
                listeners.create_task(student.listen_to_socket())
            if signed:
                await student.sign()
        yield students
