"""Whatever goes wrong on the way, controls, chart, numbers and link end up agreeing."""

import json

import pytest
from playwright.sync_api import expect

from support.server import CHANNELS, Server
from support.visitor import Visitor

# Stands between the page and its sockets, and can hold or lose what passes.
WIRE = """
window.wire = { replies: "pass", requests: "pass", held: [], sockets: {}, only: null };
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.channel = this.url.endsWith("/live") ? "socket" : "streamlit";
    wire.sockets[this.channel] = this;
    this.addEventListener("message", (event) => {
      if (wire.replies === "pass" || this.spared) return;
      event.stopImmediatePropagation();
      if (wire.replies === "hold") wire.held.push([this, event.data]);
    });
  }
  get spared() {
    return wire.only && wire.only !== this.channel;
  }
  send(message) {
    if (wire.requests === "pass" || this.spared) super.send(message);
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
          for (const [socket, data] of wire.held)
            socket.dispatchEvent(new MessageEvent("message", { data }));
        }""")

    def drop(self, channel):
        self._page.evaluate(f"wire.sockets.{channel}.close()")


@pytest.fixture(scope="module", params=CHANNELS)
def channel(request):
    return request.param


@pytest.fixture(scope="module")
def server(browser, channel):
    with Server(CHANNELS[channel]) as running:
        yield running


@pytest.fixture
def wired(new_page, server, channel):
    page = new_page()
    wire = Wire(page)
    page.goto(server.url)
    visitor = Visitor(page).arrive()
    if channel == "socket":
        page.wait_for_selector("[data-channel=socket]")
    return visitor, wire


with_socket = pytest.mark.parametrize("channel", ["socket"], indirect=True)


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


@pytest.mark.parametrize("both", [False, True])
def test_the_connection_drops_in_mid_drag(wired, channel, both):
    visitor, wire = wired
    visitor.grab("prior.alpha", 0.45)
    visitor.slide("prior.alpha", 0.6)
    for each in {channel, "streamlit"} if both else {channel}:
        wire.drop(each)
    visitor.slide("prior.alpha", 1)
    visitor.page.mouse.up()
    assert assert_all_agree(visitor) == 100


def test_the_server_restarts_under_an_open_page(visit, channel):
    with Server(CHANNELS[channel]) as server:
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
        expect(visitor.control("prior.alpha:typed")).to_have_value(alpha, timeout=20_000)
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


def test_a_file_arrives_whole_though_the_connection_drops(wired, channel):
    visitor, wire = wired
    values = [1, 0, 0, 0] * 400_000
    scenario = {"model": "binomial", "groups": [{"values": values}]}
    file = {"name": "a.json", "mimeType": "text/plain", "buffer": json.dumps(scenario).encode()}
    wire.set("replies", "lose")
    visitor.control("scenario:open").set_input_files(file)
    expect(visitor.page.locator(".banner")).to_contain_text("Sending the file")
    wire.drop(channel)
    wire.set("replies", "pass")
    assert visitor.settle().number("mle") == 0.25
    assert json.loads(visitor.download("scenario:save"))["groups"][0]["values"] == values


@with_socket
def test_the_socket_stays_open_but_passes_nothing(wired):
    visitor, wire = wired
    visitor.page.evaluate("wire.only = 'socket'")
    wire.set("requests", "lose")
    sweep(visitor)
    assert assert_all_agree(visitor) == 100


@with_socket
def test_a_rerun_by_streamlit_undoes_nothing(wired):
    visitor, wire = wired
    visitor.type("prior.alpha", "5")
    visitor.page.evaluate("wire.only = 'streamlit'")
    wire.set("replies", "hold")
    visitor.page.keyboard.press("r")
    visitor.page.wait_for_function("wire.held.length > 3")
    wire.deliver()
    visitor.type("prior.beta", "3")
    assert assert_all_agree(visitor) == 5
