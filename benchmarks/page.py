"""How Explore follows a drag in Chromium, beside a conventional Streamlit page."""

import asyncio
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks.drag_latency import CURVES, VIEWPORT, Slider, chromium
from tests.support.server import CHANNELS, Server, free_port

HERE = Path(__file__).parent
ALPHA = 'input[name="prior.alpha"]'


@contextmanager
def baseline_server():
    """Run from an empty folder, so that it has Streamlit's defaults and not our settings."""
    options = [
        "--server.address",
        "127.0.0.1",
        "--browser.gatherUsageStats",
        "false",
        "--server.port",
    ]
    with tempfile.TemporaryDirectory() as folder:
        yield Server(
            [sys.executable, "-m", "streamlit", "run", HERE / "baseline_app.py", *options],
            folder=folder,
        )


@contextmanager
def far_away(server):
    port = free_port()
    proxy = subprocess.Popen([sys.executable, HERE / "delay_proxy.py", str(port), str(server.port)])
    time.sleep(0.5)
    try:
        yield f"http://127.0.0.1:{port}/"
    finally:
        proxy.kill()


async def probe(browser, url, selector):
    """The median latency of isolated changes, and the median of three drags."""
    page = await browser.new_page(viewport=VIEWPORT)
    await page.goto(url)
    slider = await Slider.attach(page, selector)
    await slider.drag(1.0, rest=0.3)  # warms up the browser's compiler
    spans = await slider.changes(15, pause=0.2)
    drags = [await slider.drag(1.5, rest=0.4) for _ in range(3)]
    await page.close()
    latency = statistics.median(span["end"] - span["start"] for span in spans)
    rate = statistics.median(drag["updates_per_s"] for drag in drags)
    return (
        latency,
        f"{rate:.0f} redraws a second, {sum(drag['blank_frames'] for drag in drags)} blank frames",
    )


async def first_chart(browser, server):
    page = await browser.new_page(viewport=VIEWPORT)
    start = time.perf_counter()
    with server:
        await page.goto(server.url)
        await page.locator(CURVES).first.wait_for(state="attached", timeout=120_000)
        seconds = time.perf_counter() - start
    await page.close()
    return seconds


async def beside_baseline(browser, ours, theirs, label):
    latency, drag = await probe(browser, ours, ALPHA)
    slow, their_drag = await probe(browser, theirs, ".st-key-alpha")
    return [
        (f"Drag on Explore{label}", f"{drag}; conventional: {their_drag}"),
        (
            f"Input to paint{label}",
            f"{latency:.0f} ms against {slow:.0f} ms: {slow / latency:.1f}× lower",
        ),
    ]


async def run():
    async with chromium() as browser:
        with baseline_server() as baseline:
            own, theirs = [await first_chart(browser, each) for each in (Server(), baseline)]
            rows = [("Server start to first chart", f"{own:.2f} s against {theirs:.2f} s")]
            with Server() as ours, baseline:
                rows += await beside_baseline(browser, ours.url, baseline.url, "")
                with far_away(ours) as near, far_away(baseline) as far:
                    rows += await beside_baseline(browser, near, far, ", 80 ms round trip")
        with Server(CHANNELS["streamlit"]) as plain:
            latency, drag = await probe(browser, plain.url, ALPHA)
            rows.append(("Explore without the socket", f"{drag}; input to paint {latency:.0f} ms"))
    return rows


def measure():
    return asyncio.run(run())
