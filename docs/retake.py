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
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 700}
# Each slider, and the shares of its length to move between.
MOVES = [
    ("prior.beta", 0.437, 0.72),
    ("groups.0.successes", 0.7, 1),
    ("prior.beta", 0.72, 0.437),
    ("groups.0.successes", 1, 0.7),
]


def screen(visitor):
    return Image.open(io.BytesIO(visitor.settle().page.screenshot())).convert("RGB")


def photograph(visitor, name):
    visitor.page.mouse.move(0, 0)
    visitor.page.wait_for_timeout(700)  # for scrolling and fading to end
    screen(visitor).quantize(256, Image.Quantize.FASTOCTREE).save(
        PICTURES / f"{name}.png", optimize=True
    )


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
    photograph(teacher, "class-present")
    teacher.type("groups.0.trials", 1000)
    teacher.type("groups.0.successes", 700)
    print(teacher.view.locator("p.sentence").inner_text())
    teacher.click("present")
    teacher.click("pin")

    teacher.type("groups.0.successes", 9)
    teacher.type("groups.0.trials", 10)
    teacher.click("exercise:open")
    teacher.write("exercise.title", "A lucky coin?")
    teacher.write("exercise.question", "This coin came from my pocket. How often does it land heads?")
    teacher.write("exercise.parameter", "chance of heads")
    teacher.write("exercise.0", "heads")
    teacher.write("exercise.1", "flips")
    teacher.click("exercise.posterior")
    photograph(teacher, "class-exercise")
    teacher.click("exercise:close")
    teacher.click("present")
    teacher.click("qr")
    photograph(teacher, "class-code")

    student = visit(teacher.page.url, PHONE)
    photograph(student, "class-phone")
    student.write("guess", 0.9)
    photograph(student, "class-answer")
    print(student.text)


def first_test(visit):
    analyst = visit()
    analyst.go("compare")
    analyst.control("scenario:open").set_input_files(DOCS / "checkout.csv")
    analyst.control("table:use").wait_for()
    photograph(analyst, "test-preview")
    analyst.click("table:use")
    photograph(analyst.arrive(), "test-verdict")
    analyst.click("tab:pair")
    analyst.view.get_by_text("Lift", exact=True).first.click()
    analyst.settle().type("view.lift_margin", "5%")
    analyst.view.locator(".js-plotly-plot").last.evaluate("chart => chart.scrollIntoView()")
    photograph(analyst, "test-lift")
    print(analyst.text)


with Server() as server, sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=find_chromium(playwright), args=QUIET)

    def visit(url=server.url, size=LAPTOP):
        page = browser.new_page(viewport=size)
        page.goto(url)
        return Visitor(page).arrive()

    for walk in (first_class, first_test, animation):
        walk(visit)
