import asyncio
from concurrent.futures import ThreadPoolExecutor

from support.classroom import classroom
from support.server import Server


def test_visitors_at_once_each_end_on_their_own_values():
    async def lesson(port):
        async with classroom(port, 12) as students:
            await asyncio.gather(*(student.work(2) for student in students))
            await asyncio.gather(*(student.drag(1) for student in students))
            return [student.prior.beta for student in students]

    # In a thread, as Playwright holds this one's event loop once a browser test has run.
    with Server() as server, ThreadPoolExecutor() as pool:
        assert pool.submit(asyncio.run, lesson(server.port)).result() == list(range(1000, 1012))
