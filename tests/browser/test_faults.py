"""Whatever goes wrong on the way, controls, chart, numbers and link end up agreeing."""

import pytest
from playwright.sync_api import expect

from support.server import Server
from support.visitor import Visitor

# Stands between the page and its socket, and can hold or lose what passes.
WIRE = """
window.wire = { replies: "pass", requests: "pass", held: [] };
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    wire.socket = this;
    this.addEventListener("message", (event) => {
      if (wire.replies === "pass") return;
      event.stopImmediatePropagation();
      if (wire.replies === "hold") wire.held.push(event.data);
    });
  }
  send(message) {
    if (wire.requests === "pass") super.send(message);
  }
};
"""


class Wire:
    def __init__(self, page):
        self._page = page
        page.add_init_script(WIRE)

    def set(self, direction, treatment):
        self._page.evaluate(f"wire.{direction} = '{treatment}'")

    def deliver(self):
        self._page.evaluate("""() => {
          wire.replies = "pass";
          for (const data of wire.held)
            wire.socket.dispatchEvent(new MessageEvent("message", { data }));
        }""")

    def drop(self):
        self._page.evaluate("wire.socket.close()")


@pytest.fixture
def wired(new_page, server):
    page = new_page()
    wire = Wire(page)
    page.goto(server.url)
    return Visitor(page).arrive(), wire


def assert_all_agree(visitor):
    """Gives α, which is then the same in slider, box, numbers, chart and link."""
    visitor.settle()
    expect(visitor.page.locator(".banner")).to_be_empty()
    alpha, beta = (float(visitor.typed(f"prior.{name}")) for name in ("alpha", "beta"))
    peak = (alpha + 6) / (alpha + beta + 8)
    assert float(visitor.control("prior.alpha").get_attribute("aria-valuetext")) == alpha
    assert visitor.number("map") == pytest.approx(peak, abs=6e-4)
    assert f"MAP {visitor.shown('map')}" in " ".join(
        visitor.page.locator(".js-plotly-plot text").all_text_contents()
    )
    assert (visitor.linked_scenario.prior.alpha, visitor.linked_scenario.prior.beta) == (
        alpha,
        beta,
    )
    return alpha


def sweep(visitor):
    visitor.grab("prior.alpha", 0.45)
    visitor.slide("prior.alpha", 1)
    visitor.page.mouse.up()


def test_the_connection_drops_in_mid_drag(wired):
    visitor, wire = wired
    visitor.grab("prior.alpha", 0.45)
    visitor.slide("prior.alpha", 0.6)
    wire.drop()
    visitor.slide("prior.alpha", 1)
    visitor.page.mouse.up()
    assert assert_all_agree(visitor) == 100


def test_the_server_restarts_under_an_open_page(visit):
    with Server() as server:
        visitor = visit(server.url)
        visitor.type("prior.beta", "5")
        server.stop()
        sweep(visitor)
        expect(visitor.page.locator(".banner")).to_contain_text("Out of date")
        server.start()
        assert assert_all_agree(visitor) == 100
        assert visitor.typed("prior.beta") == "5"


@pytest.mark.parametrize("lost", ["replies", "requests"])
def test_messages_are_lost(wired, lost):
    visitor, wire = wired
    wire.set(lost, "lose")
    sweep(visitor)
    expect(visitor.page.locator(".banner")).to_contain_text("Out of date")
    wire.set(lost, "pass")
    assert assert_all_agree(visitor) == 100


def test_replies_come_late(wired):
    visitor, wire = wired
    wire.set("replies", "hold")
    sweep(visitor)
    expect(visitor.page.locator(".banner")).to_contain_text("Out of date")
    wire.deliver()
    assert assert_all_agree(visitor) == 100


def test_an_example_is_chosen_while_replies_are_in_flight(wired):
    visitor, wire = wired
    wire.set("replies", "hold")
    sweep(visitor)
    visitor.control("example").select_option("asthma")
    visitor.page.wait_for_timeout(200)
    wire.deliver()
    visitor.settle()
    assert (visitor.typed("prior.shape"), visitor.shown("mle")) == ("3", "1.50")
    assert visitor.linked_scenario.model.name == "poisson"


def test_back_and_forward(visit):
    visitor = visit()
    visitor.type("prior.alpha", "5")
    visitor.type("prior.alpha", "9")
    visitor.go("compare")
    for move, alpha in (
        ("back", "9"),
        ("back", "5"),
        ("back", "2"),
        ("forward", "5"),
        ("forward", "9"),
    ):
        visitor.page.evaluate(f"history.{move}()")
        expect(visitor.control("prior.alpha:typed")).to_have_value(alpha)
        assert assert_all_agree(visitor) == int(alpha)


def test_two_tabs_keep_their_own(visit):
    first = visit()
    second = Visitor(first.page.context.new_page())
    second.page.goto(first.page.url)
    second.arrive().type("prior.alpha", "30")
    first.page.bring_to_front()
    first.type("prior.alpha", "4")
    assert assert_all_agree(first) == 4
    second.page.bring_to_front()
    assert assert_all_agree(second) == 30


def test_a_link_opens_on_another_replica(visit, server):
    visitor = visit()
    visitor.type("prior.alpha", "6")
    with Server() as replica:
        assert assert_all_agree(visit(visitor.page.url.replace(server.url, replica.url))) == 6
