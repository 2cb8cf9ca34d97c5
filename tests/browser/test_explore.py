import json

import pytest
from scipy import stats

from estimation import Beta, Binomial, fit
from estimation.scenario.examples import EXAMPLES
from support.visitor import link_to


def assert_numbers_are_the_library_s(visitor):
    alpha, beta = (float(visitor.typed(f"prior.{name}")) for name in ("alpha", "beta"))
    successes, trials = (int(visitor.typed(f"groups.0.{name}")) for name in ("successes", "trials"))
    result = fit(Binomial(successes, trials), Beta(alpha, beta))
    assert visitor.number("mle") == pytest.approx(result.mle, abs=6e-4)
    assert visitor.number("map") == pytest.approx(result.map, abs=6e-4)
    ends = [float(end) for end in visitor.shown("hdi").split(" to ")]
    assert ends == pytest.approx(result.posterior.hdi()[0], abs=6e-4)
    assert visitor.number("median") == pytest.approx(
        stats.beta(alpha + successes, beta + trials - successes).median(), abs=6e-4
    )


def test_curves_and_numbers_follow_a_drag_before_it_ends(visit):
    visitor = visit()
    history, seen = visitor.page.evaluate("history.length"), {str(visitor.curves)}
    visitor.grab("prior.alpha", 0.45)
    for share in (0.55, 0.7, 0.85):
        visitor.slide("prior.alpha", share)
        visitor.settle()
        seen.add(str(visitor.curves))
        flags = visitor.page.locator(".textpoint text").all_text_contents()
        assert f"MAP {visitor.shown('map')}" in [flag.strip() for flag in flags]
        assert_numbers_are_the_library_s(visitor)
    assert len(seen) == 4
    assert visitor.page.evaluate("history.length") == history
    visitor.release()
    assert visitor.linked_scenario.prior.alpha == float(visitor.typed("prior.alpha")) > 20


@pytest.mark.parametrize("end", [0.2, 0.6, 1])
def test_the_flags_keep_their_text_after_a_drag(visit, end):
    visitor = visit()
    visitor.grab("prior.alpha", 0.45)
    visitor.slide("prior.alpha", end)
    visitor.settle()
    visitor.release()
    flags = [flag.strip() for flag in visitor.page.locator(".textpoint text").all_text_contents()]
    assert {f"MAP {visitor.shown('map')}", f"MLE {visitor.shown('mle')}"} <= set(flags)


def test_arrow_keys(visit):
    visitor = visit()
    visitor.control("groups.0.successes").focus()
    for _ in range(3):
        visitor.page.keyboard.press("ArrowLeft")
    visitor.page.wait_for_timeout(400)  # the keys rest, and the link is written
    assert_numbers_are_the_library_s(visitor.settle())
    assert visitor.linked_scenario.groups[0].data.successes == 4


def test_touch_at_phone_width(visit):
    visitor = visit(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    assert (
        visitor.page.evaluate(
            "document.querySelector('[data-testid=stMain]').parentElement.scrollWidth"
        )
        <= 390
    )
    box = visitor.control("prior.beta").bounding_box()
    touch = visitor.page.context.new_cdp_session(visitor.page)
    for kind, share in (("touchStart", 0.44), ("touchMove", 0.6), ("touchMove", 0.8)):
        point = {"x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        visitor.settle()
    assert float(visitor.typed("prior.beta")) > 10
    assert_numbers_are_the_library_s(visitor)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert visitor.settle().linked_scenario.prior.beta > 10


def test_every_example_fits_a_projector(visit):
    visitor = visit()
    for example in EXAMPLES:
        visitor.choose("example", example)
        box = visitor.page.locator(".tabs").bounding_box()
        assert box["y"] + box["height"] <= 768, example


def test_the_link_restores_the_scenario_anywhere(visit):
    visitor = visit()
    visitor.write("groups.0.values", "HTTHH")
    visitor.click("groups:add")
    visitor.type("level", "80%")
    elsewhere = visit(visitor.page.url)
    assert elsewhere.control("groups.0.values").input_value() == "1, 0, 0, 1, 1"
    assert elsewhere.text == visitor.text
    assert "80% HDI" in elsewhere.text


def test_a_message_stands_beside_the_field_and_the_rest_stays(visit):
    visitor = visit()
    visitor.type("prior.alpha", "3")
    visitor.type("groups.0.successes", "50")
    field = visitor.page.locator(".field", has=visitor.page.locator('[name="groups.0.successes"]'))
    assert "50 successes in 10 trials" in field.inner_text()
    assert (visitor.typed("prior.alpha"), visitor.typed("groups.0.successes")) == ("3", "50")
    assert "damaged" in visit("?s=eJwlzc0Kwj").text


def test_switching_page_and_back_loses_nothing(visit):
    visitor = visit()
    visitor.type("prior.alpha", "7")
    visitor.type("prior.beta", "oops")
    visitor.go("compare")
    visitor.go("explore")
    assert (visitor.typed("prior.alpha"), visitor.typed("prior.beta")) == ("7", "oops")
    assert visitor.linked_scenario.prior == Beta(7, 2)


def test_a_saved_file_opens_again(visit, tmp_path):
    visitor = visit()
    visitor.choose("example", "loaded")
    (file := tmp_path / "coin.json").write_bytes(visitor.download("scenario:save"))
    assert json.loads(file.read_text())["prior"]["family"] == "discrete"
    other = visit()
    other.control("scenario:open").set_input_files(file)
    other.page.get_by_text("0.09375").wait_for()
    assert other.shown("map") == "0.500"


def test_play_runs_to_the_end(visit):
    visitor = visit(
        link_to(
            {"model": "binomial", "groups": [{"values": [1, 1, 0]}], "view": {"tab": "Updating"}}
        )
    )
    visitor.click("updating:play")
    visitor.page.get_by_text("After 1 observation:").wait_for()
    visitor.page.get_by_role("button", name="Play").wait_for()
    assert visitor.shown("step").startswith("After 3 observations: MLE 0.667")


def test_pin_and_present(visit):
    visitor = visit()
    height = visitor.page.locator("[data-number=map]").bounding_box()["height"]
    traces = "document.querySelector('.js-plotly-plot').data"
    thickest = f"Math.max(...{traces}.map(trace => trace.line?.width ?? 0))"
    line = visitor.page.evaluate(thickest)
    visitor.click("pin")
    visitor.click("present")
    visitor.drag("prior.beta", 0.45, 0.8)
    assert "Kept" in visitor.text
    assert not visitor.control("example").is_visible()
    assert visitor.page.locator("[data-number=map]").bounding_box()["height"] > 1.2 * height
    assert visitor.page.evaluate(thickest) > 1.5 * line


def test_a_category_keeps_its_count_while_its_name_is_retyped(visit):
    visitor = visit()
    visitor.choose("example", "die")
    visitor.control("labels").press("End")
    visitor.page.keyboard.press("Backspace")
    visitor.page.wait_for_timeout(900)
    visitor.page.keyboard.type("six\n")
    data = visitor.settle().linked_scenario.groups[0].data
    assert (data.labels[-1], data.counts) == ("six", (2, 1, 1, 0, 1, 1))


@pytest.mark.parametrize(
    ("example", "slider"), [("coin", "groups.0.successes"), ("loaded", "prior.values.1")]
)
def test_a_slider_stays_where_it_is_while_it_is_dragged(visit, example, slider):
    visitor = visit()
    visitor.choose("example", example)
    before = visitor.control(slider).bounding_box()
    visitor.drag(slider, 0.7, 0.2)
    assert visitor.control(slider).bounding_box() == before
