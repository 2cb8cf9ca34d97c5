"""Retakes the README's picture: `python -m docs.animate`."""

import io
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.support.server import Server
from tests.support.visitor import QUIET, Visitor, find_chromium

# Each slider, and the shares of its length to move between.
MOVES = [
    ("prior.beta", 0.437, 0.72),
    ("groups.0.successes", 0.7, 1),
    ("prior.beta", 0.72, 0.437),
    ("groups.0.successes", 1, 0.7),
]

with Server() as server, sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=find_chromium(playwright), args=QUIET)
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(server.url)
    visitor, frames = Visitor(page).arrive(), []
    for name, start, end in MOVES:
        visitor.grab(name, start)
        for share in np.linspace(start, end, 14 if "prior" in name else 4):
            visitor.slide(name, share, steps=1)
            visitor.settle()
            frame = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            frames.append((frame, 70 if "prior" in name else 260))
        visitor.release()

palette = frames[8][0].quantize(128, Image.Quantize.FASTOCTREE)
first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame, _ in frames)
durations = [1200, *(duration for _, duration in frames[1:])]
first.save(
    Path(__file__).with_name("drag.gif"),
    save_all=True,
    append_images=rest,
    duration=durations,
    loop=0,
)
