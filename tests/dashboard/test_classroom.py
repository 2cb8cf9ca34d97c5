import asyncio

from support.classroom import classroom
from support.server import Server


def test_visitors_at_once_each_end_on_their_own_values():
    async def lesson(port):
        async with classroom(port, 12) as students:
            await asyncio.gather(*(student.work(2) for student in students))
            await asyncio.gather(*(student.drag(1) for student in students))
            return [student.prior.beta for student in students]

    with Server() as server:
        assert asyncio.run(lesson(server.port)) == list(range(1000, 1012))
