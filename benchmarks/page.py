"""How the pages follow a drag in Chromium, beside a conventional Streamlit page."""

import asyncio
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.async_api import async_playwright

from benchmarks.drag_latency import CURVES, VIEWPORT, Slider
from estimation.dashboard.lessons.registry import LESSONS
from estimation.scenario.examples import COMPARISONS, EXAMPLES
from tests.support.server import Server, free_port
from tests.support.visitor import QUIET, find_chromium, link_to

HERE = Path(__file__).parent
ANY_MARK = ".js-plotly-plot :is(path.js-line, path.js-fill, .point path, path.point)"


def example(key, tab="", **changes):
    page, content = (
        ("", EXAMPLES[key].content) if key in EXAMPLES else ("compare", COMPARISONS[key].content)
    )
    return page + link_to(
        content
        | {
            "view": {
                "tab": tab,
                "drawn": 100 * (tab == "Updating"),
                "truth": [0.6] * (tab == "Updating"),
            }
        }
        | changes
    )


def many_groups(count):
    groups = [
        {"successes": 20 + number * 7 % 23, "trials": 150 + number} for number in range(count)
    ]
    return example("shop", groups=groups)


VIEWS = {
    "Explore, categories": (example("die"), "prior.alpha.0"),
    "Explore, discrete prior": (example("loaded"), "prior.values.1"),
    "Explore, two groups": (example("slots"), "prior.alpha"),
    "Explore, contours": (example("gaussian"), "prior.kappa"),
    "Explore, non-conjugate prior": (
        example("coin", prior={"family": "laplace", "location": 0.4, "scale": 0.2}),
        "prior.location",
    ),
    "Explore with Updating": (example("coin", "Updating"), "prior.alpha"),
    "Explore with Prediction": (example("coin", "Prediction"), "prior.alpha"),
    "Explore with Sensitivity": (example("coin", "Sensitivity"), "prior.alpha"),
    "Compare": (example("shop"), "prior.alpha"),
    "Compare, two groups' difference": (example("shop", "Two groups"), "prior.alpha"),
    "Compare, ten groups": (example("pumps"), "prior.shape"),
    "Compare, 71 groups": (many_groups(71), "prior.alpha"),
    "Compare, eight schools' spread": (example("schools", "pooling"), "spread"),
    "Compare, 71 pooled groups' spread": (example("rats", "pooling"), "spread"),
    "Compare, 71 pooled groups' data": (example("rats", "pooling"), "groups.0.successes"),
    "Compare, 200 groups": (many_groups(200), "prior.alpha"),
    "Density, one column": ("density", "bandwidth"),
    "Density, contours": ("density?example=iris", "bandwidth"),
    "Density, outliers": ("density?tab=outliers", "threshold"),
    "Density, quantisation": ("density?tab=quantisation", "k"),
    "Density, classes": ("density?tab=classification&method=kde", "bandwidth"),
    "Density, missing values": ("density?example=tips&tab=missing&method=kde", "bandwidth"),
    "Density, regions": ("density?example=iris&tab=classification&method=kde", "bandwidth"),
}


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


async def probe(browser, url, selector, changes=0, curves=CURVES):
    """The median latency of isolated changes, and the median of three drags."""
    page = await browser.new_page(viewport=VIEWPORT)
    await page.goto(url)
    slider = await Slider.attach(page, selector, curves)
    await slider.drag(1.0, rest=0.3)  # warms up the browser's compiler
    spans = await slider.changes(changes) if changes else []
    drags = [await slider.drag(rest=0.3) for _ in range(3)]
    await page.close()
    latency = statistics.median(span["end"] - span["start"] for span in spans) if spans else None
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
        await page.locator(CURVES).first.wait_for(state="attached")
        seconds = time.perf_counter() - start
    await page.close()
    return seconds


async def beside_baseline(browser, ours, theirs, label):
    latency, drag = await probe(browser, ours, 'input[name="prior.alpha"]', 30)
    slow, their_drag = await probe(browser, theirs, ".st-key-alpha", 30)
    return [
        (f"Drag on Explore{label}", f"{drag}; conventional: {their_drag}"),
        (
            f"Input to paint{label}",
            f"{latency:.0f} ms against {slow:.0f} ms: {slow / latency:.1f}× lower",
        ),
    ]


async def lessons(browser, url):
    """One drag on the first slider of every step, with its answer revealed."""
    rates = {}
    for lesson in LESSONS:
        for number in range(1, len(lesson.steps) + 1):
            page = await browser.new_page(viewport=VIEWPORT)
            await page.goto(f"{url}lessons?lesson={lesson.key}&step={number}")
            await page.locator(ANY_MARK).first.wait_for(state="attached")
            for reveal in await page.get_by_role("button", name="Just show me").all():
                await reveal.click()
            first = page.locator("input[type=range]").first
            if await first.count():
                slider = await Slider.attach(page, "input[type=range]", ANY_MARK)
                # A slider with few positions cannot ask for many redraws, so it is swept faster.
                positions = await first.evaluate("each => (each.max - each.min) / each.step")
                await slider.drag(0.7, rest=0.1)
                drag = await slider.drag(min(max(0.8 * positions / 60, 0.3), 1.5), rest=0.1)
                rates[f"{lesson.key}, step {number}"] = drag["updates_per_s"]
            await page.close()
    slow = ", ".join(f"{step}: {rate:.0f}" for step, rate in rates.items() if round(rate) < 20)
    middle = statistics.median(rates.values())
    return f"Lessons, {len(rates)} steps", f"{middle:.0f} at the median; under 20: {slow or 'none'}"


async def run(views):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=find_chromium(playwright), args=QUIET
        )
        with baseline_server() as baseline:
            starts = [
                [await first_chart(browser, each) for each in (Server(), baseline)]
                for _ in range(3)
            ]
            own, theirs = map(statistics.median, zip(*starts, strict=True))
            rows = [("Server start to first chart", f"{own:.2f} s against {theirs:.2f} s")]
            with Server() as ours, baseline:
                rows += await beside_baseline(browser, ours.url, baseline.url, "")
                with far_away(ours) as near, far_away(baseline) as far:
                    rows += await beside_baseline(browser, near, far, ", 80 ms round trip")
                for label, (path, name) in views.items():
                    selector = f'input[name="{name}"]'
                    rows.append(
                        (
                            label,
                            (await probe(browser, ours.url + path, selector, curves=ANY_MARK))[1],
                        )
                    )
                rows.append(await lessons(browser, ours.url))
    return rows


def measure():
    return asyncio.run(run(VIEWS))
