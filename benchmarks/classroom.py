"""A class on one server process. Any error, or a reply with another's state, stops the run."""

import asyncio
import os

import numpy as np
import psutil

from tests.support.classroom import classroom
from tests.support.server import CHANNELS, Server

SECONDS = int(os.environ.get("CLASS_SECONDS", "10"))
CLASSES = {"socket": (100, 150, 175, 200, 225, 250, 300, 400), "streamlit": (25, 50, 75, 100)}
# Each with the positions that it sweeps. The prior moves two curves, and the level none.
DRAGS = {"the level": ("level", (0.5, 0.9)), "α": ("prior.alpha", (20, 170))}


async def steady(server, size):
    """The 95th percentile of the waits, and the server's megabytes at the end."""
    async with classroom(server.port, size) as students:
        waits = await asyncio.gather(*(student.work(SECONDS) for student in students))
        megabytes = psutil.Process(server.process.pid).memory_info().rss / 2**20
    return 1000 * np.percentile(waits, 95), megabytes


async def all_dragging(server, slider):
    async with classroom(server.port, 30) as students:
        drags = (each.drag(5, *slider) for each in students)
        rates, waits = np.transpose(await asyncio.gather(*drags))
    return (
        f"{np.median(rates):.1f} replies a second each, and {rates.min():.1f} at the least; "
        f"all right {waits.max():.1f} s after release"
    )


def measure():
    for channel, sizes in CLASSES.items():
        without = ", without the socket" * (channel != "socket")
        with Server(CHANNELS[channel]) as server:
            for label, slider in DRAGS.items():
                figures = asyncio.run(all_dragging(server, slider))
                yield f"30 visitors all dragging {label}{without}", figures
            for size in sizes:
                wait, megabytes = asyncio.run(steady(server, size))
                yield (
                    f"{size} visitors, a change a second for {SECONDS} s{without}",
                    f"95% of replies within {wait:,.0f} ms; {megabytes:.0f} MB",
                )
                if wait > 250:
                    break
