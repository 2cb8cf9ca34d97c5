"""A class on one server process. Any error, or a reply with another's state, stops the run."""

import asyncio
import os

import numpy as np
import psutil

from tests.support.classroom import classroom
from tests.support.server import Server

SECONDS = int(os.environ.get("CLASS_SECONDS", "300"))
LARGER_CLASSES = (125, 150, 175, 200, 250, 300)


async def steady(server, size, seconds):
    """The 95th percentile of the waits, and the server's megabytes at each fifth of the time."""
    process, sizes = psutil.Process(server.process.pid), []

    async def watch():
        for _ in range(5):
            await asyncio.sleep(seconds / 5)
            sizes.append(process.memory_info().rss / 2**20)

    async with classroom(server.port, size) as students:
        _, *waits = await asyncio.gather(watch(), *(student.work(seconds) for student in students))
    return 1000 * np.percentile(waits, 95), sizes


async def all_dragging(server):
    async with classroom(server.port, 100) as students:
        rates, waits = np.transpose(
            await asyncio.gather(*(student.drag(10) for student in students))
        )
    return (
        f"{np.median(rates):.1f} replies a second each; all right {waits.max():.1f} s after release"
    )


def measure():
    with Server() as server:
        wait, sizes = asyncio.run(steady(server, 100, SECONDS))
    yield (
        f"100 visitors, a change a second for {SECONDS} s: 95% of replies within",
        f"{wait:.0f} ms",
    )
    yield (
        "The server's memory at each fifth of that",
        ", ".join(f"{size:.0f}" for size in sizes) + " MB",
    )
    with Server() as server:
        yield "100 visitors all dragging for 10 s", asyncio.run(all_dragging(server))
    for size in LARGER_CLASSES:
        with Server() as server:
            wait, _ = asyncio.run(steady(server, size, 20))
        yield f"{size} visitors for 20 s: 95% of replies within", f"{wait:,.0f} ms"
        if wait > 250:
            break
