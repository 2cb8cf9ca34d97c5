"""The server's memory when visitors bring the largest files, and after they have left."""

import asyncio
import io
import os
import threading
import time

import numpy as np
import psutil
import pyarrow as pa
from pyarrow import csv

from estimation.file_limits import BROWSER_LIMIT, MEGABYTE
from tests.support.classroom import classroom
from tests.support.server import Server

VISITORS = 5
# With 120, as deployed, the wait after the last visitor is the full three minutes.
KEPT_SECONDS = int(os.environ.get("KEPT_SECONDS", "12"))
# What a visitor presses on each page, after opening the file and before the download.
ERRANDS = {"": (["table:use"], "scenario:save"), "density": (["tab:outliers"], "download")}


def largest_table():
    """Four measurements and a group, cut off at the limit."""
    random, rows, file = np.random.default_rng(0), 1_700_000, io.BytesIO()
    columns = {name: random.normal(50, 10, rows).round(4) for name in ("value", "x", "y", "z")}
    table = pa.table(columns | {"group": random.choice(["a", "b", "c"], rows)})
    csv.write_csv(table, file, csv.WriteOptions(quoting_style="none"))
    content = file.getvalue()
    return content[: content.rindex(b"\n", 0, BROWSER_LIMIT) + 1]


def densest_scenario():
    """As many values as a file can hold."""
    flips = np.random.default_rng(0).choice([b"0,", b"1,"], BROWSER_LIMIT // 2 - 100).tobytes()
    return b'{"model": "binomial", "groups": [{"values": [' + flips + b"1]}]}"


class Gauge:
    """Watches a server's megabytes."""

    def __init__(self, server):
        self._process, self.peak = psutil.Process(server.process.pid), 0
        threading.Thread(target=self._watch, args=[server.process], daemon=True).start()

    def now(self):
        return self._process.memory_info().rss / MEGABYTE

    def _watch(self, process):
        while process.poll() is None:
            try:
                self.peak = max(self.peak, self.now())
            except psutil.NoSuchProcess:
                return
            time.sleep(0.02)


async def errands(port, page, content, count):
    """Says whether anyone was told to wait."""
    presses, download = ERRANDS[page]
    is_table = not content.startswith(b"{")

    async def errand(student):
        await student.upload("large.csv" if is_table else "large.json", content)
        for name in presses * is_table:
            await student.ask(name)
        await student.download(download)

    async with classroom(port, count, page, signed=False) as students:
        await asyncio.gather(*map(errand, students))
        return any("Waiting for a turn" in text for each in students for text in each.told)


async def changes_of_mind(port, content, gauge):
    """What stays after four uploads that are cancelled, and after three that replace each other."""
    async with classroom(port, 1, signed=False) as [student]:
        before = gauge.now()
        for _ in range(4):
            await student.upload("large.csv", content, share=0.9)
            await student.ask("file:cancel")
        cancelled = gauge.now() - before
        sizes = []
        for _ in range(3):
            await student.upload("large.csv", content)
            sizes.append(gauge.now())
        return cancelled, sizes


def measure():
    content = largest_table()
    small = content[: content.rindex(b"\n", 0, 20_000) + 1]
    for page in ERRANDS:
        with Server(kept_seconds=KEPT_SECONDS) as server:
            asyncio.run(errands(server.port, page, small, 1))  # loads the libraries
            gauge, started = Gauge(server), time.perf_counter()
            idle = gauge.now()
            told = asyncio.run(errands(server.port, page, content, VISITORS))
            yield (
                f"{VISITORS} visitors at once open 50 MB and download, {page.title() or 'Explore'}",
                f"{gauge.peak:,.0f} MB at the peak; {time.perf_counter() - started:.0f} s in all; "
                f"those waiting were {'told' if told else 'not told'}",
            )
            time.sleep(1.5 * KEPT_SECONDS)
            yield (
                f"{1.5 * KEPT_SECONDS:.0f} s after they left, with data kept for {KEPT_SECONDS} s",
                f"{gauge.now():.0f} MB, against {idle:.0f} MB when idle",
            )
            if not page:
                cancelled, sizes = asyncio.run(changes_of_mind(server.port, content, gauge))
                yield "After four uploads of 45 MB were cancelled", f"{cancelled:+.0f} MB"
                yield (
                    "After each of three uploads of 50 MB, each replacing the last",
                    ", ".join(f"{size:.0f}" for size in sizes) + " MB",
                )
    with Server(kept_seconds=KEPT_SECONDS) as server:
        gauge = Gauge(server)
        asyncio.run(errands(server.port, "", densest_scenario(), VISITORS))
        yield (
            f"{VISITORS} visitors at once open and save a scenario of 26 million values",
            f"{gauge.peak:,.0f} MB at the peak",
        )
