import pytest

from estimation import Beta
from estimation.dashboard.lessons.registry import LESSONS

OVERFLOW = """() => {
  const main = document.querySelector('[data-testid=stMain]').parentElement;
  return [main.scrollWidth - main.clientWidth, main.scrollHeight - main.clientHeight];
}"""


def heading(visitor, text):
    visitor.page.get_by_role("heading", name=text).wait_for()
    visitor.settle()


def test_the_picture_follows_a_drag_before_the_button_is_let_go(visit):
    visitor = visit("lessons")
    before = visitor.curves
    visitor.grab("share", 0.2)
    visitor.slide("share", 1)
    visitor.settle()
    assert visitor.number("score") == 0
    assert visitor.curves != before
    visitor.release()


def test_reload_back_and_forward_restore_the_lesson_and_its_step(visit):
    visitor = visit("lessons?lesson=slots")
    visitor.click("step:next")
    visitor.page.wait_for_url("**/lessons?lesson=slots&step=2")
    visitor.page.go_back()
    heading(visitor, "Two machines, one number each")
    visitor.page.go_forward()
    heading(visitor, "The posteriors tell them apart")
    visitor.page.reload()
    heading(visitor, "The posteriors tell them apart")


def test_a_bad_link_says_so(visit):
    text = visit("lessons?lesson=nope").text
    assert "There is no lesson “nope”" in text
    assert "Which die rolled this?" in text


def test_a_step_can_be_done_by_keyboard_and_opened_in_explore(visit):
    visitor = visit("lessons?lesson=flat&step=2")
    visitor.control("guess:1").press("Enter")
    visitor.settle()
    assert visitor.shown("mark") == "Right."
    visitor.control("prior.alpha").press("Home")
    visitor.settle()
    assert visitor.number("map") == visitor.number("mle") == 0.8
    visitor.control("step:open").press("Enter")
    visitor.page.wait_for_selector('[name="prior.beta"]')
    assert visitor.linked_scenario.prior == Beta(1, 1)


@pytest.mark.parametrize("presenting", [False, True])
def test_every_step_fits_a_projector(visit, presenting):
    visitor = visit("lessons")
    if presenting:
        visitor.click("present")
    for place, step in enumerate(step for lesson in LESSONS for step in lesson.steps):
        if place:
            visitor.click("step:next")
        if visitor.control("guess:0").count():
            visitor.click("guess:0")
        assert visitor.page.evaluate(OVERFLOW) == [0, 0], step.title


def test_in_present_the_keys_step_even_after_a_drag(visit):
    visitor = visit("lessons?lesson=slots")
    visitor.click("present")
    visitor.page.keyboard.press("ArrowRight")
    heading(visitor, "The posteriors tell them apart")
    visitor.drag("groups.1.successes", 0.62, 0.2)
    visitor.page.keyboard.press("PageDown")
    heading(visitor, "Certainty has to be earned")
    visitor.page.keyboard.press("PageUp")
    heading(visitor, "The posteriors tell them apart")
    visitor.control("groups.1.successes").press("ArrowLeft")
    visitor.page.keyboard.press("Escape")
    visitor.page.wait_for_selector(".presenting", state="detached")
    assert visitor.typed("groups.1.successes") == "59"


@pytest.mark.parametrize(("width", "height"), [(390, 844), (844, 340)])
def test_on_a_phone_next_brings_the_heading_into_view(visit, width, height):
    visitor = visit("lessons?step=2", viewport={"width": width, "height": height})
    visitor.click("guess:0")
    visitor.control("step:next").scroll_into_view_if_needed()
    title = visitor.page.locator(".lesson h2")
    assert title.bounding_box()["y"] < 0
    visitor.click("step:next")
    assert 0 <= title.bounding_box()["y"] < height / 2


def test_a_link_sets_the_sliders(visit):
    visitor = visit("lessons?lesson=flat&step=2&prior.alpha=1")
    assert visitor.number("map") == 0.8
