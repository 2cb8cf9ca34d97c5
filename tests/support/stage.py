"""The browser scripts on a bare page, with the test in the server's place."""

import base64
import io
from pathlib import Path

import msgspec
import numpy as np
import plotly
from PIL import Image

from support.server import ROOT

FOLDERS = (
    ROOT / "estimation/dashboard/runtime/browser",
    Path(plotly.__file__).parent / "package_data",
)
PAGE = """<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="style.css">
<body style="--st-text-color: #222; --st-background-color: #fff; --st-font: sans-serif">
<script src="plotly.min.js"></script>
<script type="module">
import mount from "./panel.js";
mount({ parentElement: document.body });
window.events = [];
let serial = 0;
const setStateValue = (_, request) =>
  events.push(...request.events.filter(({ number }) => number > (events.at(-1)?.number ?? 0)));
window.show = (text) => {
  const reply = { ...JSON.parse(text), serial: ++serial, acknowledged: events.at(-1)?.number ?? 0 };
  mount({ data: new TextEncoder().encode(JSON.stringify(reply)), setStateValue });
  return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
};
</script>"""


def _packed(value):
    if not isinstance(value, np.ndarray):
        return value.item()
    return {"dtype": "f8", "bdata": base64.b64encode(value.astype("<f8").tobytes()).decode()}


def tag(kind, *children, **attributes):
    named = {name.rstrip("_").replace("_", "-"): value for name, value in attributes.items()}
    return [kind, named, list(children)]


class Stage:
    def __init__(self, page):
        self.page = page
        page.route("**/*", self._serve)
        page.goto("http://127.0.0.1/", timeout=60_000)
        page.wait_for_function("Boolean(window.show)")

    @staticmethod
    def _serve(route):
        name = route.request.url.rpartition("/")[2]
        if not name:
            return route.fulfill(content_type="text/html", body=PAGE)
        return route.fulfill(path=next(each / name for each in FOLDERS if (each / name).exists()))

    def show(self, *children, dragging=False, zoomed=False):
        """Answer every event so far with these elements."""
        view = tag("div", *children, class_="presenting" * zoomed)
        reply = {"token": "", "page": "", "view": view, "effects": [], "dragging": dragging}
        self.page.evaluate("show", msgspec.json.encode(reply, enc_hook=_packed).decode())

    def chart(self, figure, *, dragging=False, zoomed=False, **attributes):
        size = "--height: 400px; width: 800px"
        chart = tag("div", class_="chart", figure=figure, style=size, **attributes)
        self.show(chart, dragging=dragging, zoomed=zoomed)

    def picture(self):
        shot = self.page.screenshot(clip=self.page.locator(".chart").bounding_box())
        return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB"), dtype=int)

    @property
    def events(self):
        """Those sent so far, as (name, value, manner)."""
        return [
            (
                each["name"],
                each["value"],
                next((manner for manner in ("dragging", "typing") if each.get(manner)), "final"),
            )
            for each in self.page.evaluate("events")
        ]
