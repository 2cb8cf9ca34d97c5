"""What the browser sends for typing, double clicks, keys, and presses on a chart."""

import pytest

from estimation.charts import parts
from support.stage import Stage, tag

FIGURE = parts.figure(
    [parts.dots([2, 8], [10, 30], parts.POSTERIOR)],
    "",
    xaxis=parts.axis((0, 10)),
    yaxis=parts.axis((0, 40)),
)


@pytest.fixture
def stage(new_page):
    return Stage(new_page(has_touch=True, permissions=["clipboard-read", "clipboard-write"]))


def button(name, **attributes):
    return tag("button", "Press", name=name, **attributes)


@pytest.mark.parametrize("key", ["Enter", "Tab"])
def test_text_is_provisional_until_it_is_committed(stage, key):
    stage.show(tag("input", type="text", name="box", value=""))
    box = stage.page.locator("input")
    box.press_sequentially("1e")
    stage.page.wait_for_function("events.length")
    stage.show(tag("input", type="text", name="box", value="other"))
    assert box.input_value() == "1e"
    box.press(key)
    assert stage.events == [("box", "1e", "typing"), ("box", "1e", "final")]
    stage.show(tag("input", type="text", name="box", value="other"))
    assert box.input_value() == "other"


@pytest.mark.parametrize(
    ("second", "sent"),
    [(button("first"), 2), (button("other"), 1), (button("first", data_once=True), 1)],
)
def test_a_double_click_does_not_press_what_took_the_button_s_place(stage, second, sent):
    stage.show(button("first"))
    stage.page.locator("button").click()
    stage.show(second)
    stage.page.mouse.down(click_count=2)
    stage.page.mouse.up(click_count=2)
    assert stage.events == [("first", "", "final")] * sent


@pytest.mark.parametrize("zoomed", [False, True])
def test_a_drag_on_a_chart_is_sent_in_the_data_s_units(stage, zoomed):
    stage.chart(FIGURE, name="points", data_drag=True, zoomed=zoomed)
    start, end = (
        (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        for box in (each.bounding_box() for each in stage.page.locator("path.point").all())
    )
    per_pixel = [6 / (end[0] - start[0]), 20 / (start[1] - end[1])]

    def assert_sent(*expected):
        name, value, manner = stage.events[-1]
        numbers = [float(each) for each in value.split(",")]
        assert (name, manner) == ("points", expected[-1])
        assert numbers[:4] == pytest.approx(expected[:4], abs=0.15)
        assert numbers[4:] == pytest.approx(per_pixel, rel=1e-3)

    stage.page.mouse.click(*start)
    assert_sent(2, 10, 2, 10, "final")
    stage.page.mouse.down()
    stage.page.mouse.move(*end)
    assert_sent(2, 10, 8, 30, "dragging")
    stage.page.mouse.up()
    assert_sent(2, 10, 8, 30, "final")

    touch = stage.page.context.new_cdp_session(stage.page)
    for kind, points in (("touchStart", [end]), ("touchMove", [start]), ("touchEnd", [])):
        points = [{"x": x, "y": y} for x, y in points]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    stage.page.wait_for_function("events.length >= 4 && !events.at(-1).dragging")
    assert_sent(8, 30, 2, 10, "final")


def test_keys_press_buttons_unless_a_control_has_the_focus(stage):
    stage.show(
        button("next", data_keys="ArrowRight PageDown"),
        button("undo", data_keys="Control+z"),
        button("redo", data_keys="Control+Shift+z"),
        tag("input", type="text", name="box"),
    )
    for chord in ("PageDown", "z", "Meta+z", "Control+Shift+Z", "Alt+ArrowRight", "ArrowRight"):
        stage.page.keyboard.press(chord)
    stage.page.locator("input").press("ArrowRight")
    assert [name for name, *_ in stage.events] == ["next", "undo", "redo", "next"]


def test_escape_and_a_click_elsewhere_dismiss_a_menu(stage):
    menu = tag("div", "Inside", class_="menu")
    view = tag("div", button("share", data_dismiss=True), menu, class_="tools")
    stage.show(view)
    stage.page.get_by_text("Inside").click()
    assert not stage.events
    for count, act in enumerate(
        (
            lambda: stage.page.keyboard.press("Escape"),
            lambda: stage.page.mouse.dblclick(300, 500),
            stage.page.locator("button").click,
        ),
        1,
    ):
        act()
        assert stage.events == [("share", "", "final")] * count
        stage.show(view)


def test_copy_works_without_the_clipboard_interface(stage):
    stage.page.evaluate(
        "window.clipboard = navigator.clipboard; delete Navigator.prototype.clipboard"
    )
    stage.show(button("copy", data_copy="two\nlines"))
    stage.page.locator("button").click()
    stage.page.wait_for_selector("[data-done]")
    assert stage.page.evaluate("clipboard.readText()") == "two\nlines"
