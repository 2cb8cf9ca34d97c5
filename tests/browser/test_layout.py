"""No text is printed over other text or cut off, on a projector or on a phone."""

import pytest

from estimation.dashboard.lessons.registry import LESSONS
from estimation.dashboard.runtime.routes import LESSONS as LESSONS_ROUTE
from estimation.dashboard.runtime.routes import ROUTES
from estimation.scenario.examples import EXAMPLES
from support.server import ROOT

FAULTS = (ROOT / "tests/support/layout.js").read_text(encoding="utf-8").rstrip().rstrip(";")
SIZES = {"projector": (1366, 768), "upright": (390, 844), "sideways": (844, 340)}
sizes = pytest.mark.parametrize("size", SIZES)


def arrive(visit, path, size):
    return visit(path, viewport=dict(zip(("width", "height"), SIZES[size], strict=True)))


def faults(visitor, where):
    visitor.settle()  # a chart is drawn again once it knows its size
    return [f"{where}: {fault}" for fault in visitor.page.evaluate(FAULTS)]


def test_the_check_sees_overprinted_and_clipped_text(visit):
    visitor = visit()
    visitor.page.add_style_tag(
        content=".sentence { margin-bottom: -50px } "
        ".card { width: 40px; flex: none !important; overflow: hidden; white-space: nowrap }"
    )
    found = " ".join(faults(visitor, ""))
    assert "overprinted: After 7 successes" in found
    assert "cut off: 0.348 to 0.933" in found


@sizes
@pytest.mark.parametrize(
    "route", [route for route in ROUTES if route is not LESSONS_ROUTE], ids=lambda route: route.key
)
def test_every_tab_and_example(visit, route, size):
    visitor = arrive(visit, route.address.removeprefix("./"), size)
    found = faults(visitor, "opening")
    for key in (
        visitor.control("example")
        .locator("option")
        .evaluate_all("all => all.map(each => each.value)")[::-1]
    ):
        visitor.choose("example", key)
        found += faults(visitor, key)
    for name in visitor.page.locator(".tabs button").evaluate_all(
        "all => all.map(each => each.name)"
    ):
        visitor.click(name)
        found += faults(visitor, name)
    assert found == []


@sizes
def test_every_lesson_step(visit, size):
    visitor, found = arrive(visit, "lessons", size), []
    for place, step in enumerate(step for lesson in LESSONS for step in lesson.steps):
        if place:
            visitor.click("step:next")
        if visitor.control("guess:0").count():
            visitor.click("guess:0")
        found += faults(visitor, step.title)
    assert found == []


@pytest.mark.parametrize("example", ["shop", "plants", "pumps"])
def test_compare_s_tables_are_whole_in_present(visit, example):
    visitor = visit("compare")
    visitor.choose("example", example)
    visitor.click("present")
    hidden = "tables => tables.map(table => table.scrollWidth - table.clientWidth)"
    assert set(visitor.page.locator(".scroll").evaluate_all(hidden)) == {0}
    assert faults(visitor, example) == []


def test_a_phone_on_its_side_shows_a_slider_beside_the_chart(visit):
    visitor = arrive(visit, "", "sideways")
    visitor.drag("groups.0.successes", 0.35, 0.1)
    assert visitor.number("mle") < 0.4


def test_the_focus_never_goes_under_the_chart_that_stays_in_view(visit):
    visitor = arrive(visit, "", "upright")
    visitor.page.locator(".tabs button").last.focus()
    while visitor.page.evaluate("document.activeElement.name") != "example":
        visitor.page.keyboard.press("Shift+Tab")
        assert visitor.page.evaluate("""() => {
          const { left, top, height } = document.activeElement.getBoundingClientRect();
          const main = document.querySelector('.main');
          const onTop = document.elementFromPoint(left + 2, top + height / 2);
          return main.contains(onTop) === main.contains(document.activeElement);
        }""")
    menu = visitor.page.locator("[data-testid=stMainMenu]")
    visitor.page.locator(".tabs button").last.focus()
    assert menu.bounding_box()["y"] < -20


@sizes
@pytest.mark.parametrize("example", ["coin", "die"])
def test_an_opened_tab_comes_into_view(visit, example, size):
    visitor = arrive(visit, "", size)
    visitor.choose("example", example)
    visitor.click("tab:prediction")
    for name in ("view.when", "view.observations"):
        assert visitor.control(name).evaluate("""control => {
          const { left, bottom } = control.getBoundingClientRect();
          return document.elementFromPoint(left + 8, bottom - 4) === control;
        }""")


def test_every_example_of_explore_fits_a_projector(visit):
    visitor, hidden = arrive(visit, "", "projector"), {}
    for key in EXAMPLES:
        visitor.choose("example", key)
        tabs = visitor.page.locator(".tabs").bounding_box()
        hidden[key] = tabs["y"] + tabs["height"] > SIZES["projector"][1]
    assert not any(hidden.values()), hidden
