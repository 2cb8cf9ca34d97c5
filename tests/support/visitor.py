"""A person at a real browser."""

import shutil
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from estimation import Scenario, links

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def find_chromium(playwright):
    """Chromium or Chrome on the PATH, or else the one that Playwright installed."""
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    candidates = [*map(shutil.which, names), playwright.chromium.executable_path]
    return next((path for path in candidates if path and Path(path).exists()), None)


def link_to(scenario):
    return f"?{links.PARAMETER}={links.encode(Scenario.from_dict(scenario))}"


class Visitor:
    """`view` is the page, or the frame in it that holds the dashboard."""

    def __init__(self, page, view=None):
        self.page, self.view = page, view or page

    def arrive(self):
        self.view.wait_for_selector(".priorlab .js-plotly-plot", timeout=60_000)
        return self.settle()

    def settle(self):
        """Wait until every event has been answered and drawn."""
        self.view.wait_for_selector(".priorlab[aria-busy=false]")
        self.view.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done, 30)))")
        return self

    def control(self, name):
        return self.view.locator(f'.priorlab [name="{name}"]').first

    def click(self, name):
        self.control(name).click()
        self.settle()

    def go(self, page):
        self.click(f"page.{page}")
        self.view.wait_for_selector(f'[name="page.{page}"][aria-current]')
        self.arrive()

    def choose(self, name, value):
        self.control(name).select_option(value)
        self.settle()

    def write(self, name, text):
        self.control(name).fill(str(text))
        self.control(name).blur()
        self.settle()

    def type(self, path, value):
        self.write(f"{path}:typed", value)

    def typed(self, path):
        return self.control(f"{path}:typed").input_value()

    def slide(self, name, share, steps=5):
        """Move the mouse to a share of a slider's length. The button stays as it is."""
        self.control(name).scroll_into_view_if_needed()
        box = self.control(name).bounding_box()
        x = box["x"] + 8 + share * (box["width"] - 16)
        self.page.mouse.move(x, box["y"] + box["height"] / 2, steps=steps)

    def grab(self, name, share):
        self.slide(name, share, steps=1)
        self.page.mouse.down()

    def release(self):
        self.page.mouse.up()
        self.settle()

    def drag(self, name, start, end):
        self.grab(name, start)
        self.slide(name, end)
        self.release()

    def upload(self, file, opener="table:open"):
        self.click(opener)
        self.control("file").set_input_files(file)
        self.view.wait_for_selector("dialog", state="detached")
        self.view.wait_for_selector('[name="table.decimal"]')
        self.settle()

    def download(self, name):
        with self.page.expect_download() as waiting:
            self.control(name).click()
        return Path(waiting.value.path()).read_bytes()

    def shown(self, name):
        return self.view.locator(f'[data-number="{name}"]').first.inner_text()

    def number(self, name):
        return float(self.shown(name).replace("−", "-").replace(",", "").rstrip("%"))

    @property
    def text(self):
        return self.view.locator(".priorlab").inner_text()

    @property
    def curves(self):
        paths = self.view.locator(".scatterlayer path.js-line, path.curve")
        return paths.evaluate_all("paths => paths.map(path => path.getAttribute('d'))")

    @property
    def linked_scenario(self):
        query = parse_qs(urlsplit(self.view.evaluate("location.href")).query)
        return links.decode(query[links.PARAMETER][0])
