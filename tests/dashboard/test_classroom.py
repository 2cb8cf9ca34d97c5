"""A real server, with visitors who speak its protocol."""

import asyncio
import json
import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from estimation.dashboard.runtime.socket_host import MOST_BYTES, MOST_MESSAGES
from support.classroom import classroom, dial
from support.server import CHANNELS, Server


def run(lesson):
    # In a thread, as Playwright holds this one's event loop once a browser test has run.
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, lesson).result()


@pytest.fixture(scope="module")
def port():
    with Server(kept_seconds=1) as server:
        yield server.port


async def lesson(port):
    async with classroom(port, 12) as students:
        await asyncio.gather(*(student.work(2) for student in students))
        await asyncio.gather(*(student.drag(1) for student in students))
        return [(student.prior.beta, bool(student.socket)) for student in students]


def test_visitors_at_once_each_end_on_their_own_values(port):
    assert run(lesson(port)) == [(beta, True) for beta in range(1000, 1012)]


def test_the_same_without_the_socket():
    with Server(CHANNELS["streamlit"]) as server:
        assert run(lesson(server.port)) == [(beta, False) for beta in range(1000, 1012)]


async def admits(port, key, **options):
    try:
        async with dial(port, "live", ["priorlab", key], **options):
            return True
    except InvalidStatus:
        return False


def test_the_socket_needs_the_tab_s_key_and_the_page_s_origin(port):
    async def attempts():
        async with classroom(port, 1) as [student]:
            key = student.reply.key
            assert len(key) >= 32
            assert not await admits(port, secrets.token_urlsafe(24))
            for origin in (None, "null", f"http://127.0.0.1:{port + 1}"):
                assert not await admits(port, key, origin=origin)
            assert await admits(port, key)
            await student.socket.wait_closed()  # a tab has one socket

    run(attempts())


@pytest.mark.parametrize(
    ("messages", "code"),
    [([" " * (MOST_BYTES + 1)], 1009), (["{}"] * 50 * MOST_MESSAGES, 1008), ([b"{}"], 1003)],
    ids=["large", "many", "binary"],
)
def test_the_socket_closes_past_its_limits_and_the_tab_goes_on(port, messages, code):
    async def attempt():
        async with classroom(port, 1) as [student]:
            socket, student.socket = student.socket, None
            with pytest.raises(ConnectionClosed):  # noqa: PT012
                for message in messages:
                    await socket.send(message)
                await socket.wait_closed()
                await socket.send("{}")
            assert socket.close_code == code
            await student.ask("prior.alpha:typed", 7)
            assert student.prior.alpha == 7

    run(attempt())


def test_nonsense_on_the_socket_changes_nothing(port):
    async def attempt():
        async with classroom(port, 1) as [student]:
            for message in ("", "[" * 100_000, '{"events": 7}', json.dumps("\ud800")):
                await student.socket.send(message)
                await asyncio.sleep(0.02)
            await student.ask("groups.0.name", "\ud800")
            assert (student.prior.alpha, student.prior.beta) == (2, 1000)

    run(attempt())


def test_a_seat_is_cleared_after_its_tab_closes_with_no_other_traffic(port):
    async def attempt():
        async with classroom(port, 1) as [student]:
            await asyncio.sleep(1.5)
            await student.ask("prior.alpha:typed", 7)  # an idle tab keeps its seat
        for _ in range(100):
            if not await admits(port, student.reply.key):
                return True
            await asyncio.sleep(0.2)
        return False

    assert run(attempt())
