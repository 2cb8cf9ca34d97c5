"""A monkey at the controls. FUZZ=0:200 runs more seeds."""

import os
import random

import pytest

from estimation import analyze, links
from estimation.dashboard.compare.page import Compare
from estimation.dashboard.explore.page import Explore
from support.tab import Tab

FIRST, LAST = map(int, os.environ.get("FUZZ", "0:4").split(":"))
TEXTS = [
    *["0", "1", "2", "3", "0.5", "0.05", "7", "40", "1000", "-1", "0.999", "1e-9", "1e12", "1e13"],
    *["1e50", "-1e50", "1e-50", "1e999", "nan", "inf", "", " ", "1,5", "1,000", "1/0", "50%", "٣"],
    *["HTTHH", "1 0 1", "1, 3, 6, 5, 2, 1", "4.1\n5.3\n4.8", "2 2 2", "0 0 0", "a, b, c", "a, a"],
    *['"x, y", z', "<b>x</b>", "=1+1", "\ud800", "\0", "1e9 1000000000.001 1000000000.002"],
]
SLOW_OR_ELSEWHERE = ("page.", "share:", "table:", "scenario:across", "content:")


def poke(tab, chance):
    controls = [
        node
        for node in tab.elements()
        if "name" in node[1]
        and not node[1].get("disabled")
        and not node[1]["name"].startswith(SLOW_OR_ELSEWHERE)
    ]
    tag, attributes, children = chance.choice(controls)
    dragging = False
    if chance.random() < 0.03:
        value = chance.choice(TEXTS)  # what no honest browser would send
    elif attributes.get("type") == "range":
        low, high = attributes["min"], attributes["max"]
        value = chance.choice([low, high, chance.uniform(low, high), chance.uniform(low, high)])
        value = round(value) if attributes["step"] == 1 else value
        dragging = chance.random() < 0.3
    elif tag == "select":
        value = chance.choice(children)[1]["value"]
    elif tag in ("input", "textarea"):
        value = chance.choice(TEXTS)
    else:
        value = attributes.get("value", "")
    tab.send(attributes["name"], value, dragging=dragging)
    if tab.problems and chance.random() < 0.8 and tab.named(attributes["name"]):
        tab.send(attributes["name"], attributes.get("value") or "")
    return dragging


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
