"""Files in and out, and turns for the big ones."""

import base64
import json
import threading

import numpy as np
import pytest

from estimation import Scenario
from estimation.dashboard.density.page import DensityPage
from estimation.dashboard.editor import toolbar
from estimation.dashboard.explore.page import Explore
from estimation.dashboard.runtime import memory, seats
from estimation.dashboard.runtime.effects import Download
from estimation.dashboard.runtime.protocol import Event, Request
from estimation.dashboard.runtime.transfers import Outgoing
from estimation.errors import InputError
from estimation.file_limits import BROWSER_LIMIT
from support.tab import Tab

FILE = json.dumps({"model": "binomial", "groups": [{"name": "Zoë", "values": [1, 0, 0, 0]}]})
CONTENT = FILE.encode()


def send_piece(tab, start, end, content=CONTENT, **changes):
    tab.number += 1
    piece = base64.b64encode(content[start:end]).decode()
    event = {"number": tab.number, "name": "file", "value": piece, "file": "a.json"}
    event |= {"start": start, "size": len(content), **changes}
    tab.conversation.receive({"token": tab.reply["token"], "events": [event]})
    tab.refresh()


def test_a_file_opens_when_its_last_piece_is_there():
    tab = Tab(Explore)
    assert tab.send("table:open")
    send_piece(tab, 0, 30)
    assert tab.number_shown("mle") == "0.700"
    send_piece(tab, 30, None)
    assert tab.number_shown("mle") == "0.250"
    assert not tab.named("file:cancel")


def test_a_scenario_saved_by_notepad_opens():
    tab = Tab(Explore)
    send_piece(tab, 0, None, FILE.encode("utf-8-sig"))
    assert tab.number_shown("mle") == "0.250"


def test_a_cancelled_upload_is_dropped():
    tab = Tab(Explore)
    tab.send("table:open")
    send_piece(tab, 0, 30)
    assert not tab.send("file:cancel")
    send_piece(tab, 30, None)
    assert tab.number_shown("mle") == "0.700"


def test_a_file_past_the_limit_is_refused_by_its_size():
    tab = Tab(Explore)
    send_piece(tab, 0, 0, size=BROWSER_LIMIT + 1)
    assert "a.json is too large" in tab.problems[0]
    assert "at most 50 MB" in tab.problems[0]


def test_a_download_goes_in_pieces():
    rows = (digit * 900_000 for digit in "01234")
    outgoing = Outgoing()
    pieces = [outgoing.start(Download.spreadsheet("rows", rows))["save"]]
    while "ticket" in pieces[-1]:
        pieces.append(outgoing.resume(pieces[-1]["ticket"])["save"])
    assert len(pieces) == 3
    whole = "".join(piece["text"] for piece in pieces)
    assert whole == "\ufeff" + "".join(digit * 900_000 for digit in "01234")
    assert "interrupted" in outgoing.resume(pieces[0]["ticket"])["say"]


def test_a_download_that_fails_says_why():
    def rows():
        yield "x\n"
        raise InputError("Row 2 is wrong.")

    assert Outgoing().start(Download.spreadsheet("rows", rows())) == {"say": "Row 2 is wrong."}


@pytest.mark.parametrize(("limit", "whole"), [(3_000_000, True), (1_000_000, False), (9999, False)])
def test_whatever_save_writes_can_be_opened(monkeypatch, limit, whole):
    monkeypatch.setattr(toolbar, "BROWSER_LIMIT", limit)
    values = np.random.default_rng(0).normal(size=120_000)
    scenario = Scenario.from_dict({"model": "normal", "groups": [{"values": values.tolist()}]})
    file = toolbar.scenario_file(scenario)
    assert len(file.text.encode()) <= limit
    data = Scenario.from_json(file.text).groups[0].data
    assert data.mean == pytest.approx(values.mean())
    assert (data.values is not None, not file.note) == (whole, whole)


def test_big_jobs_take_turns_in_order_and_say_so():
    order, told, jobs = [], [], []

    def job(name, waiting):
        with memory.turn(lambda text: (told.append(text), waiting.set())):
            order.append(name)

    with memory.turn(told.append):
        for name in ("second", "third"):
            jobs.append(threading.Thread(target=job, args=(name, waiting := threading.Event())))
            jobs[-1].start()
            waiting.wait()
        order.append("first")
    for each in jobs:
        each.join()
    assert order == ["first", "second", "third"]
    assert "Waiting for a turn. Large files ahead of yours: 2." in told


def test_a_visitor_whose_results_were_put_away_goes_on_as_before(monkeypatch):
    monkeypatch.setattr(memory, "spare", lambda: 0)
    monkeypatch.setattr(seats, "SEATS", {})
    monkeypatch.setattr(seats, "_LARGE", 1000)
    table = "x\n" + "\n".join(map(str, np.random.default_rng(0).normal(size=8000)))
    tabs, results = [Tab(DensityPage), Tab(DensityPage)], []
    for tab in tabs:
        seat = seats.SEATS[tab.conversation.key] = seats.Seat(tab.conversation, bool, bool)
        piece = base64.b64encode(table.encode()).decode()
        event = Event(1, "file", piece, file="a.csv", size=len(table))
        seat.exchange(Request(tab.reply["token"], [event]), lambda *_: None)
        tab.number = 1
        tab.refresh()
    assert [bool(tab.session._memos) for tab in tabs] == [False, True]
    for tab in tabs:
        tab.send("tab:outliers")
        results.append(tab.download("download"))
    assert results[0] == results[1]
    assert results[0].count("\n") == 8001


def test_a_file_can_arrive_while_the_last_one_is_put_away():
    tab = Tab(Explore)
    tab.upload(b"won\n1\n0\n1\n1\n")
    tab.send("table:use")
    tab.session.put_away()
    tab.upload(b"won\n1\n0\n0\n0\n0\n")
    tab.send("table:use")
    assert tab.number_shown("mle") == "0.200"
    tab.session.put_away()
    tab.send("undo")
    tab.send("undo")
    assert tab.state.scenario.groups[0].data.values.tolist() == [1, 0, 1, 1]
