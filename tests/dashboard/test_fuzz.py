"""A monkey at the controls. FUZZ=0:200 runs more seeds."""

import importlib
import os
import random
import re

import pytest

from estimation import analyze, links
from estimation.dashboard.compare.page import Compare
from estimation.dashboard.explore.page import Explore
from estimation.dashboard.runtime.routes import ROUTES
from support.server import ROOT
from support.tab import Tab

FIRST, LAST = map(int, os.environ.get("FUZZ", "0:4").split(":"))
TEXTS = [
    *["0", "1", "2", "3", "0.5", "0.05", "7", "40", "1000", "-1", "0.999", "1e-9", "1e12", "1e13"],
    *["1e50", "-1e50", "1e-50", "1e999", "nan", "inf", "", " ", "1,5", "1,000", "1/0", "50%", "٣"],
    *["HTTHH", "1 0 1", "1, 3, 6, 5, 2, 1", "4.1\n5.3\n4.8", "2 2 2", "0 0 0", "a, b, c", "a, a"],
    *['"x, y", z', "<b>x</b>", "=1+1", "\ud800", "\0", "1e9 1000000000.001 1000000000.002"],
]
SLOW_OR_ELSEWHERE = ("page.", "share:", "table:", "scenario:across", "content:")


def poke(tab, chance, shunned=SLOW_OR_ELSEWHERE):
    controls = [
        node
        for node in tab.elements()
        if "name" in node[1]
        and not node[1].get("disabled")
        and not node[1]["name"].startswith(shunned)
    ]
    tag, attributes, children = chance.choice(controls)
    dragging = typing = False
    if chance.random() < 0.03:
        value = chance.choice(TEXTS)  # what no honest browser would send
    elif attributes.get("type") == "range":
        low, high = attributes["min"], attributes["max"]
        value = chance.choice([low, high, chance.uniform(low, high), chance.uniform(low, high)])
        value = round(value) if attributes["step"] == 1 else value
        dragging = chance.random() < 0.3
    elif "data-drag" in attributes:
        value = ",".join(str(chance.uniform(0.001, 2)) for _ in range(6))
    elif tag == "select":
        value = chance.choice(children)[1]["value"]
    elif tag in ("input", "textarea"):
        value, typing = chance.choice(TEXTS), chance.random() < 0.2
    else:
        value = attributes.get("value", "")
    tab.send(attributes["name"], value, dragging=dragging, typing=typing)
    if tab.problems and chance.random() < 0.8 and tab.named(attributes["name"]):
        tab.send(attributes["name"], attributes.get("value") or "")
    return dragging


def every_page():
    """Each script in pages/ names its class."""
    for route in ROUTES:
        source = (ROOT / route.script).read_text(encoding="utf-8")
        module, name = re.search(r"from (\S+\.page) import (\w+)", source).groups()
        yield pytest.param(getattr(importlib.import_module(module), name), id=route.key)


@pytest.mark.parametrize("seed", range(FIRST, (FIRST + LAST + 1) // 2))
@pytest.mark.parametrize("page", list(every_page()))
def test_drawing_changes_nothing_and_undoing_restores_the_start(page, seed):
    chance = random.Random(seed)
    tab = Tab(page)
    start, address = tab.state, tab.address
    for _ in range(25):
        poke(tab, chance, (*SLOW_OR_ELSEWHERE, "undo", "redo", "download"))
        state, drawn = repr(tab.state), tab.text()
        tab.refresh()
        assert (repr(tab.state), tab.text()) == (state, drawn)
    end, steps = tab.state, 0
    while not tab.named("undo")[1].get("disabled"):
        tab.send("undo")
        steps += 1
    assert (repr(tab.state), tab.address) == (repr(page().start()), address)
    assert tab.state == start
    for _ in range(steps):
        tab.send("redo")
    assert repr(tab.state) == repr(end)


@pytest.mark.parametrize("seed", range(FIRST, (FIRST + LAST + 1) // 2))
@pytest.mark.parametrize("page", list(every_page()))
def test_a_tab_that_is_put_away_after_every_step_shows_what_another_does(page, seed):
    tabs, chances = (Tab(page), Tab(page)), (random.Random(seed), random.Random(seed))
    for _ in range(25):
        for tab, chance in zip(tabs, chances, strict=True):
            poke(tab, chance, (*SLOW_OR_ELSEWHERE, "download"))
        tabs[0].session.put_away()
        assert (tabs[0].text(), tabs[0].session.address) == (tabs[1].text(), tabs[1].address)


@pytest.mark.parametrize("seed", range(FIRST, LAST))
@pytest.mark.parametrize("page", [Explore, Compare])
def test_any_sequence_of_input_leaves_a_page_whose_link_gives_its_result(page, seed):
    chance = random.Random(seed)
    tab = Tab(page)
    tab.send("example", chance.choice(list(page.examples)))
    for step in range(120):
        if not poke(tab, chance) and step % 20 == 0 and tab.address:
            reopened = analyze(links.decode(tab.address[links.PARAMETER]))
            assert reopened.to_dict() == tab.state.analysis.to_dict()
