"""Redraws a second in every lesson step, with its answer revealed and its first slider dragged."""

import asyncio

from benchmarks.drag_latency import chromium
from benchmarks.views import SLIDERS, VIEWPORT, names, open_at, rates, settled
from estimation.dashboard.lessons.registry import LESSONS
from tests.support.server import Server

GO = "address => { history.pushState({}, '', address); dispatchEvent(new Event('popstate')); }"


async def step(page, address):
    before = await page.locator(".priorlab").inner_text()
    await page.evaluate(GO, address)  # far quicker than loading the page again
    await page.wait_for_function(
        "text => document.querySelector('.priorlab').innerText !== text", arg=before
    )
    for reveal in await page.locator('[name="guess:skip"]').all():
        await reveal.click()
        await settled(page)
    sliders = await names(page, SLIDERS)
    return await rates(page, sliders[0]) if sliders else "no slider"


async def run(url):
    rows = []
    async with chromium() as browser:
        page = await browser.new_page(viewport=VIEWPORT)
        await open_at(page, f"{url}lessons?lesson={LESSONS[-1].key}")
        for lesson in LESSONS:
            addresses = (f"?lesson={lesson.key}&step={n + 1}" for n in range(len(lesson.steps)))
            figures = [await step(page, address) for address in addresses]
            rows.append((f"{lesson.title}, step by step", "; ".join(figures)))
    return rows


def measure():
    with Server() as server:
        return asyncio.run(run(server.url))
