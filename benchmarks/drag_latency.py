"""Measure how quickly a Plotly SVG chart follows a slider, in a real browser.

latency        From the event that commits a value (`input` on a range input,
               `pointerup` on st.slider, which sends nothing earlier) to the end of
               the first rendered frame in which a curve's SVG path differs. This is
               main-thread paint; compositing and the display are not included.
updates_per_s  Rendered frames showing new curves, per second, while the button is
               held during a continuous drag (mouse events at 60 Hz).
by_chart       The same for each chart in sight that the drag or its release changes.
replies_per_s  Replies that the page drew, whether or not they changed a curve.
blank_frames   Frames in that drag with no curves at all (a remount flicker).
settle_ms      From releasing that drag to the last curve change (0 if none followed).
"""

import asyncio
import random
import time
from collections import Counter
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

from tests.support.visitor import QUIET, find_chromium

VIEWPORT = {"width": 1400, "height": 900}
CURVES = ".js-plotly-plot .scatterlayer path.js-line, path.curve"
TIMEOUT_MS = 20_000
SWEEP = 0.1, 0.9  # of a slider's track

# The curves are compared in a ResizeObserver callback: it runs after every
# requestAnimationFrame callback and just before paint, so it sees what the frame shows.
PROBE = """(curves) => {
  if (window.__probe) return;
  const probe = window.__probe =
    {paints: [], charts: [], blanks: [], input: [], pointerup: [], drawn: [], onpaint: null};
  // Plotly's own traces lie hidden under the painter's.
  const shapes = () => [...document.querySelectorAll('.chart, .stPlotlyChart')].map(chart =>
    [...(chart.querySelector('.painted + div') ?? chart).querySelectorAll(curves)]
      .map(p => p.getAttribute('d') + p.getAttribute('transform')).join(''));
  for (const type of ['input', 'pointerup', 'drawn'])
    addEventListener(type, () => probe[type].push(performance.now()), true);

  const afterPaint = new MessageChannel();
  afterPaint.port1.onmessage = () => { probe.paints.push(performance.now()); probe.onpaint?.(); };
  const tick = document.body.appendChild(document.createElement('div'));
  tick.style.cssText = 'position:fixed;visibility:hidden;contain:strict;height:1px;width:1px';
  let last = shapes();
  new ResizeObserver(() => {
    const now = shapes();
    if (!now.some(Boolean)) return probe.blanks.push(performance.now());
    const changed = [...now.keys()].filter(place => now[place] !== last[place]);
    last = now;
    for (const place of changed) probe.charts.push([place, performance.now()]);
    if (changed.length) afterPaint.port2.postMessage(0);
  }).observe(tick);
  (function frame() {
    tick.style.width = tick.style.width === '1px' ? '2px' : '1px';
    requestAnimationFrame(frame);
  })();
}"""
CLEAR = "() => { for (const k in __probe) if (k !== 'onpaint') __probe[k] = []; }"
IN_SIGHT = """() => [...document.querySelectorAll('.chart')].map(chart => {
  const box = chart.getBoundingClientRect();
  return box.bottom > 0 && box.top < innerHeight;
})"""
NEXT_PAINT = """([event, timeout]) => new Promise(done => {
  __probe.onpaint = () => {
    const start = __probe[event][0], end = __probe.paints.find(t => t > start);
    if (end) done({start, end});
  };
  __probe.onpaint();
  setTimeout(() => done(null), timeout);
})"""


@asynccontextmanager
async def chromium():
    async with async_playwright() as playwright:
        path = find_chromium(playwright)
        yield await playwright.chromium.launch(executable_path=path, args=QUIET)


class Slider:
    """Drives one slider with real mouse events.

    They go over CDP: Playwright's own mouse runs extra page scripts on every dragged move.
    """

    def __init__(self, page, cdp, track, native):
        self.page, self.cdp, self.track, self.native = page, cdp, track, native
        self.x, self.y, self.held = track["x"], track["y"] + track["height"] / 2, False

    @classmethod
    async def attach(cls, page, selector, curves=CURVES):
        await page.locator(curves).first.wait_for(state="attached", timeout=120_000)
        target = page.locator(selector).first
        is_input = await target.evaluate("el => el.matches('input[type=range], .chart')")
        field = target if is_input else target.locator("input[type=range]").first
        # st.slider hides a range input inside its thumb; the track is the first wide ancestor.
        native = await field.evaluate("el => !!el.closest('[data-testid=stSlider]')")
        track = await field.evaluate(
            """(el, native) => {
              el.scrollIntoView({block: 'nearest'});
              if (native) el = el.parentElement;
              while (el.getBoundingClientRect().width < 60) el = el.parentElement;
              return el.getBoundingClientRect().toJSON();
            }""",
            native,
        )
        await page.evaluate(PROBE, curves)
        return cls(page, await page.context.new_cdp_session(page), track, native)

    async def _mouse(self, kind, **extra):
        button = "left" if self.held or extra else "none"
        event = {
            "type": kind,
            "x": self.x,
            "y": self.y,
            "button": button,
            "buttons": int(self.held),
        }
        await self.cdp.send("Input.dispatchMouseEvent", event | extra)

    async def move(self, fraction):
        self.x = self.track["x"] + fraction * self.track["width"]
        await self._mouse("mouseMoved")

    async def press(self):
        self.held = True
        await self._mouse("mousePressed", clickCount=1)

    async def release(self):
        self.held = False
        await self._mouse("mouseReleased", clickCount=1)

    async def grab(self, fraction, rest=1.0):
        """Click the thumb to `fraction`, let the app settle, then press on it."""
        await self.move(fraction)
        await self.press()
        await self.release()
        await self.settle(rest)
        await self.press()

    async def settle(self, rest):
        await asyncio.sleep(rest)
        await self.page.wait_for_selector(".priorlab[aria-busy=true]", state="detached")

    async def changes(self, count, pause=0.3):
        """Make isolated changes; return {start, end} in page time, or None, for each."""
        rng, spans = random.Random(0), []
        event = "pointerup" if self.native else "input"
        await self.grab(0.5)
        for i in range(count):
            await self.page.evaluate(CLEAR)
            await self.move(rng.uniform(0.1, 0.45) + 0.45 * (i % 2))
            if self.native:
                await self.release()
            spans.append(await self.page.evaluate(NEXT_PAINT, [event, TIMEOUT_MS]))
            await asyncio.sleep(pause + rng.uniform(0, 0.017))  # do not lock on to the frame clock
            if self.native:
                await self.press()
        await self.release()
        return spans

    async def drag(self, seconds=2.0, rest=1.0, sweep=SWEEP):
        """Sweep along part of the track without waiting for the page, as a hand would."""
        first, last = sweep
        await self.grab(first, rest)
        await self.page.evaluate(CLEAR)
        start = await self.page.evaluate("performance.now()")
        steps, began, moves = round(seconds * 60), time.perf_counter(), []
        for i in range(1, steps + 1):
            moves.append(asyncio.create_task(self.move(first + (last - first) * i / steps)))
            await asyncio.sleep(max(0, began + i / 60 - time.perf_counter()))
        await asyncio.gather(*moves)
        await self.release()
        await self.settle(rest)
        log = await self.page.evaluate("({...__probe, onpaint: null})")
        end = log["pointerup"][-1]
        in_sight = await self.page.evaluate(IN_SIGHT)
        redraws = Counter(place for place, when in log["charts"] if when <= end)
        moved = {place for place, _ in log["charts"] if in_sight[place:][:1] == [True]}
        return {
            "by_chart": [1000 * redraws[place] / (end - start) for place in sorted(moved)],
            "updates_per_s": round(1000 * sum(t <= end for t in log["paints"]) / (end - start), 1),
            "replies_per_s": 1000 * sum(t <= end for t in log["drawn"]) / (end - start),
            "blank_frames": sum(t <= end for t in log["blanks"]),
            "settle_ms": round(max([end, *log["paints"]]) - end, 1),
        }
