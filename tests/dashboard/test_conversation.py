import json

import pytest

from estimation.dashboard.explore.page import Explore
from estimation.dashboard.runtime.protocol import read_request
from estimation.dashboard.runtime.seats import Seat
from support.tab import Tab


def request(tab, *events):
    numbered = [{"number": number, "name": name, "value": value} for number, name, value in events]
    return {"token": tab.reply["token"], "events": numbered}


def deliver(tab, sent):
    tab.conversation.receive(sent)
    tab.refresh()


def test_an_event_that_comes_twice_acts_once():
    tab = Tab(Explore)
    add = (1, "groups:add", "")
    deliver(tab, request(tab, add))
    deliver(tab, request(tab, add, (2, "groups.1.name", "Second")))
    assert [fit.name for fit in tab.state.analysis.groups] == ["A", "Second"]
    assert tab.reply["acknowledged"] == 2


def test_an_event_meets_the_page_that_the_one_before_it_made():
    tab = Tab(Explore)
    deliver(
        tab,
        request(
            tab,
            (1, "example", "asthma"),
            (2, "prior.alpha:typed", "9"),
            (3, "prior.shape:typed", "4"),
        ),
    )
    assert str(tab.state.analysis.scenario.prior) == "Gamma(4, 5)"


def test_a_request_meant_for_another_server_is_not_applied():
    before_restart, after = Tab(Explore), Tab(Explore)
    deliver(after, request(before_restart, (1, "groups:add", "")))
    assert len(after.state.analysis.groups) == 1


def test_a_download_is_offered_until_it_is_acknowledged():
    tab = Tab(Explore)
    save, pin = (1, "scenario:save", ""), (2, "pin", "")
    deliver(tab, request(tab, save))
    deliver(tab, request(tab, save, pin))
    assert json.loads(tab.reply["effects"][0][1]["save"]["text"])["model"] == "binomial"
    deliver(tab, request(tab, (3, "pin", "")))
    assert tab.reply["effects"] == []


@pytest.mark.parametrize(
    "events", [7, [7], [{}], [{"number": "1", "name": "pin"}], [{"number": 1, "name": "pin"}] * 51]
)
def test_a_malformed_request_changes_nothing(events):
    tab = Tab(Explore)
    before = tab.reply
    deliver(tab, {"token": before["token"], "events": events})
    assert tab.reply == before | {"serial": before["serial"] + 1}


def test_an_event_from_another_page_or_a_vanished_control_changes_nothing():
    tab = Tab(Explore)
    before = tab.address
    elsewhere = {"number": 1, "name": "prior.alpha:typed", "value": "33", "page": "compare"}
    late_beat = {"number": 2, "name": "updating:beat", "dragging": True}
    deliver(tab, {"token": tab.reply["token"], "events": [elsewhere, late_beat]})
    assert (tab.address, tab.reply["acknowledged"]) == (before, 2)
    assert not tab.session.dragging


def test_a_fault_in_a_view_takes_back_the_step_and_keeps_the_work():
    class Faulty(Explore):
        def results(self, bench):
            assert bench.scenario.prior.beta != 13
            return super().results(bench)

    tab = Tab(Faulty)
    tab.type("prior.alpha", "5")
    seat = Seat(tab.conversation, lambda: True, lambda: None)
    answer = seat.exchange(read_request(request(tab, (2, "prior.beta:typed", "13"))), print)
    assert "the step was not taken" in json.loads(answer.reply)["effects"][0][1]["say"]
    assert (str(tab.state.scenario.prior), answer.address) == ("Beta(5, 2)", tab.address)
