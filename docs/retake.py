"""Retakes the manual's pictures, by following its walkthroughs: `python -m docs.retake`."""

import io
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.support.server import Server
from tests.support.visitor import QUIET, Visitor, find_chromium

DOCS = Path(__file__).parent
PICTURES = DOCS / "pictures"
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 760}
# Each slider, and the shares of its length to move between.
MOVES = [
    ("prior.beta", 0.437, 0.72),
    ("groups.0.successes", 0.36, 0.5),
    ("prior.beta", 0.72, 0.437),
    ("groups.0.successes", 0.5, 0.36),
]


def screen(visitor):
    return Image.open(io.BytesIO(visitor.settle().page.screenshot())).convert("RGB")


def still(visitor):
    """The top of the page, once nothing moves."""
    visitor.page.mouse.move(1, 1)
    visitor.page.mouse.wheel(0, -2000)
    visitor.page.wait_for_timeout(700)
    return screen(visitor)


def save(name, *pictures):
    """Side by side, in few colours to keep the file small."""
    gap, (width, height) = 40, pictures[0].size
    row = Image.new("RGB", (len(pictures) * (width + gap) - gap, height), "lightgrey")
    for place, picture in enumerate(pictures):
        row.paste(picture, (place * (width + gap), 0))
    row.quantize(256, Image.Quantize.FASTOCTREE).save(PICTURES / f"{name}.png", optimize=True)


def animation(visit):
    visitor, frames = visit(), []
    for name, start, end in MOVES:
        visitor.grab(name, start)
        for share in np.linspace(start, end, 14 if "prior" in name else 4):
            visitor.slide(name, share, steps=1)
            frames.append((screen(visitor), 70 if "prior" in name else 260))
        visitor.release()
    palette = frames[8][0].quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each, _ in frames)
    durations = [1200, *(duration for _, duration in frames[1:])]
    first.save(PICTURES / "drag.gif", save_all=True, append_images=rest, duration=durations, loop=0)


def first_class(visit):
    teacher = visit()
    teacher.click("present")
    teacher.click("pin")
    teacher.type("prior.alpha", 20)
    teacher.type("prior.beta", 20)
    save("class-present", still(teacher))
    teacher.type("groups.0.trials", 1000)
    teacher.type("groups.0.successes", 700)

    teacher.page.keyboard.press("Escape")
    teacher.type("groups.0.successes", 8)
    teacher.type("groups.0.trials", 10)
    teacher.click("exercise:open")
    teacher.write("exercise.title", "A lucky coin?")
    teacher.write(
        "exercise.question", "This coin came from my pocket. How often does it land heads?"
    )
    teacher.write("exercise.parameter", "chance of heads")
    teacher.write("exercise.0", "heads")
    teacher.write("exercise.1", "flips")
    teacher.click("exercise.posterior")
    save("class-exercise", still(teacher))
    teacher.click("exercise:close")

    student = visit(teacher.page.url, PHONE)
    before = still(student)
    student.write("guess", 0.5)
    save("class-phones", before, still(student))


def first_test(visit):
    analyst = visit()
    analyst.go("compare")
    analyst.control("scenario:open").set_input_files(DOCS / "checkout.csv")
    analyst.control("table:use").wait_for()
    save("test-preview", still(analyst))
    analyst.click("table:use")
    save("test-verdict", still(analyst.arrive()))
    analyst.click("tab:pair")
    analyst.view.get_by_text("Lift", exact=True).first.click()
    analyst.settle().type("view.lift_margin", "5%")
    save("test-lift", still(analyst))


with Server() as server, sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=find_chromium(playwright), args=QUIET)

    def visit(url=server.url, size=LAPTOP):
        page = browser.new_page(viewport=size)
        page.goto(url)
        return Visitor(page).arrive()

    for walk in (first_class, first_test, animation):
        walk(visit)
