import pytest
from axe_playwright_python.sync_playwright import Axe

from estimation.dashboard.runtime.routes import ROUTES


def serious(visitor):
    found = Axe().run(visitor.page, context=".priorlab").response["violations"]
    return [
        (violation["id"], node["html"][:150])
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("page", ROUTES, ids=lambda page: page.title)
def test_axe_finds_nothing_serious(visit, page, scheme):
    visitor = visit(page.address.removeprefix("./"), color_scheme=scheme)
    assert serious(visitor) == []
    if scheme == "light":
        for tab in visitor.page.locator(".tabs button").all():
            tab.click()
            assert serious(visitor.settle()) == []


def test_the_keyboard_alone_is_enough(visit):
    visitor = visit()
    keyboard, reached = visitor.page.keyboard, []
    while "tab:steps" not in reached:
        keyboard.press("Tab")
        reached.append(visitor.page.evaluate("document.activeElement.getAttribute('name')"))
        assert len(reached) < 80
        if reached[-1] == "prior.alpha:typed":
            keyboard.type("12")
    keyboard.press("Enter")
    assert "Beta(12 + 7, 2 + 3) = Beta(19, 5)" in visitor.settle().text
    assert {"example", "share", "scenario:open", "prior.beta", "level"} <= set(reached)
    assert "0.818" in visitor.page.get_by_role("img").first.get_attribute("aria-label")
