import pytest
from scipy import stats

from support.visitor import link_to


def test_a_hypothesis_follows_the_pointer_before_it_is_released(visit):
    groups = [{"successes": 7, "trials": 10}]
    visitor = visit(link_to({"model": "binomial", "groups": groups, "view": {"tab": "hypothesis"}}))
    box, mouse = visitor.control("hypothesis:chart").bounding_box(), visitor.page.mouse
    mouse.move(box["x"] + box["width"] / 2, box["y"] + 80)
    mouse.down()
    mouse.move(box["x"] + 0.75 * box["width"], box["y"] + 80, steps=4)
    line = float(visitor.settle().typed("view.null"))
    assert line == pytest.approx(0.75, abs=0.03)
    below = 100 * stats.beta(8, 4).cdf(line)
    assert visitor.number("null.posterior") == pytest.approx(below, abs=0.06)
    mouse.up()
