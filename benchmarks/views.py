"""Redraws a second in every live view, chart by chart. ONLY=word picks views by their names."""

import asyncio
import os

from benchmarks.drag_latency import SWEEP, Slider, chromium
from estimation.scenario.examples import COMPARISONS, EXAMPLES
from tests.support.server import Server
from tests.support.visitor import link_to

ANY_MARK = ":is(.scatterlayer, .barlayer, .painted + div) path"
VIEWPORT = {"width": 1400, "height": 1100}  # so that a tab's charts are in sight too


def example(key, **changes):
    page, examples = ("", EXAMPLES) if key in EXAMPLES else ("compare", COMPARISONS)
    return page + link_to(examples[key].content | changes)


def many_groups(count):
    groups = [
        {"successes": 20 + number * 7 % 23, "trials": 150 + number} for number in range(count)
    ]
    return example("shop", groups=groups)


LAPLACE = {"family": "laplace", "location": 0.4, "scale": 0.2}
DRAWS = {"tab": "updating", "drawn": 100, "truth": [0.6]}
# An address, the control to drag there, and perhaps the part of its track to sweep.
VIEWS = {
    "Explore, categories": (example("die"), "prior.alpha.0"),
    "Explore, discrete prior": (example("loaded"), "prior.values.1"),
    "Explore, two groups": (example("slots"), "prior.alpha"),
    "Explore, contours": (example("gaussian"), "prior.kappa"),
    "Explore, non-conjugate prior": (example("coin", prior=LAPLACE), "prior.location"),
    "Explore, non-conjugate prior's Sensitivity": (
        example("coin", prior=LAPLACE, view={"tab": "sensitivity"}),
        "prior.location",
    ),
    "Explore, 100 draws": (example("coin", view=DRAWS), "prior.alpha"),
    "Compare, ten groups": (example("pumps"), "prior.shape"),
    "Compare, 71 groups": (many_groups(71), "prior.alpha"),
    "Compare, 200 groups": (many_groups(200), "prior.alpha"),
    "Compare, eight schools' spread": (example("schools", view={"tab": "pooling"}), "spread"),
    "Compare, 71 pooled groups' spread": (example("rats", view={"tab": "pooling"}), "spread"),
    "Compare, 71 pooled groups' data": (example("rats"), "groups.0.successes"),
    "Density, contours": ("density?example=iris", "bandwidth"),
    "Density, classes": ("density?tab=classification&method=kde", "bandwidth"),
    "Density, missing values": ("density?example=tips&tab=missing&method=kde", "bandwidth"),
    # The chart changes only when another row is flagged, which is rare at low thresholds.
    "Density, many outliers": ("density?example=bills&tab=outliers", "threshold", (0.7, 0.98)),
    "Density, regions": ("density?example=iris&tab=classification&method=kde", "bandwidth"),
    "Regression, degree": ("regression", "degree"),
}
# Every tab of these is opened, and the page's first slider and the tab's own are dragged.
PAGES = {"Explore": "", "Compare": "compare", "Density": "density", "Regression": "regression"}
SLIDERS = "input[type=range], .chart[data-drag]"


async def settled(page):
    await page.wait_for_selector(".priorlab[aria-busy=false]")


async def open_at(page, url):
    await page.goto(url)
    await page.locator(ANY_MARK).first.wait_for(state="attached", timeout=120_000)


async def names(page, selector):
    return await page.locator(selector).evaluate_all("all => all.map(e => e.getAttribute('name'))")


async def rates(page, name, sweep=SWEEP):
    """Redraws a second in each chart that one control moves."""
    control = page.locator(f'[name="{name}"]').first
    slider = await Slider.attach(page, f'[name="{name}"]', ANY_MARK)
    # A slider with few positions cannot ask for many redraws, so it is swept faster.
    positions = await control.evaluate("each => (each.max - each.min) / each.step || 100")
    seconds = min(max((sweep[1] - sweep[0]) * positions / 60, 0.3), 1.2)
    drag = await slider.drag(seconds, rest=0.1, sweep=sweep)
    figures = ", ".join(f"{rate:.0f}" for rate in drag["by_chart"]) or "no chart moves"
    few = f" ({positions + 1:.0f} positions)" if positions < 25 else ""
    # A chart can also lag the page because most positions leave it as it was.
    replies = drag["replies_per_s"]
    is_still = not few and any(0 < rate < 0.8 * replies for rate in drag["by_chart"])
    return figures + few + f" (of {replies:.0f} replies)" * is_still


async def tabs(page, url, title):
    await open_at(page, url)
    seen = set(await names(page, SLIDERS))
    for tab in await names(page, ".tabs button"):
        await open_at(page, url)
        button = page.locator(f'[name="{tab}"]')
        if await button.get_attribute("aria-expanded") != "true":
            await button.click()
            await settled(page)
        label, sliders = await button.inner_text(), await names(page, SLIDERS)
        own = [name for name in sliders[1:] if name not in seen][:1]
        for name in sliders[:1] + own if await page.locator(".chart").count() else []:
            yield f"{title}, {label}: `{name}`", await rates(page, name)


async def run(url, only):
    rows = []
    async with chromium() as browser:
        page = await browser.new_page(viewport=VIEWPORT)
        await open_at(page, url)
        await rates(page, "prior.alpha")  # warms up the browser's compiler
        for title, path in PAGES.items():
            if only in title:
                rows += [row async for row in tabs(page, url + path, title)]
        for label, (path, *control) in VIEWS.items():
            if only in label:
                await open_at(page, url + path)
                rows.append((label, await rates(page, *control)))
    return rows


def measure():
    with Server() as server:
        return asyncio.run(run(server.url, os.environ.get("ONLY", "")))
