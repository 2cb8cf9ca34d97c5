import base64
import json
import random
import zlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from estimation import InputError, Scenario, analyze, links
from estimation.scenario.examples import COMPARISONS, EXAMPLES

RELEASED = json.loads((Path(__file__).parent / "data" / "released-formats.json").read_text())


def packed(content):
    return base64.urlsafe_b64encode(zlib.compress(content)).decode()


@pytest.mark.parametrize(
    "example", [*EXAMPLES.values(), *COMPARISONS.values()], ids=lambda each: each.title
)
def test_examples_survive_links_and_files(example):
    scenario = example.scenario
    for copy in (links.decode(links.encode(scenario)), Scenario.from_json(scenario.to_json())):
        assert copy == scenario
        assert copy.values_held == scenario.values_held


@pytest.mark.parametrize("case", RELEASED, ids=lambda case: case["scenario"]["model"])
def test_what_a_release_wrote_still_opens_whole(case):
    written = json.dumps(case["scenario"])
    migrated = json.loads(written.replace('"tab": "Updating"', '"tab": "updating"'))
    assert links.decode(case["link"]).to_dict() == migrated
    assert Scenario.from_dict(case["scenario"]).to_dict() == migrated


def test_values_give_way_to_summaries_that_give_the_same_result():
    chance = random.Random(1)
    values = [1e9 + chance.gauss(0, 1e-3) for _ in range(5000)]
    prior = {"family": "normal_inverse_gamma", "mean": 1e9, "kappa": 1, "shape": 1, "scale": 1e-6}
    scenario = Scenario.from_dict(
        {"model": "normal", "prior": prior, "groups": [{"values": values}]}
    )
    link = links.encode(scenario)
    assert len(link) < 400
    assert links.decode(link).values_held == 0
    assert analyze(links.decode(link)).to_dict() == analyze(scenario).to_dict()


def test_a_scenario_past_8_kb_has_no_link():
    chance = random.Random(1)
    prior = {
        "family": "discrete",
        "values": [chance.random() for _ in range(3000)],
        "weights": [1] * 3000,
    }
    groups = [{"successes": 1, "trials": 2}]
    assert (
        links.encode(Scenario.from_dict({"model": "binomial", "prior": prior, "groups": groups}))
        is None
    )


def test_a_damaged_link_is_refused_or_unchanged():
    scenario = EXAMPLES["slots"].scenario
    link = links.encode(scenario)
    for place in range(len(link)):
        with pytest.raises(InputError, match="damaged"):
            links.decode(link[:place])
        try:
            assert links.decode(f"{link[:place]}x{link[place + 1 :]}") == scenario
        except InputError:
            continue


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("A" * 8193, "8 KB"),
        (packed(b" " * 5_000_000), "200 KB"),
        (packed(b"[" * 100_000), "not a scenario"),
        (packed(b'{"version": 2}'), "version 1"),
        ("héllo", "damaged"),
    ],
    ids=range(5),
)
def test_refusals_name_their_cause(link, cause):
    with pytest.raises(InputError, match=cause):
        links.decode(link)


ODD = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=4)
    | st.just(10**400),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["family", "a"]), inner)
    ),
    max_leaves=4,
)


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


@settings(derandomize=True, max_examples=600, deadline=None, database=None)
@given(st.sampled_from(RELEASED), st.integers(0, 1000), ODD)
def test_any_value_anywhere_gives_strict_json_or_a_refusal(case, choice, value):
    scenario = json.loads(json.dumps(case["scenario"]))
    every = list(places(scenario))
    holder, key = every[choice % len(every)]
    holder[key] = value
    try:
        result = analyze(scenario).to_dict()
    except InputError:
        return
    assert len(json.loads(json.dumps(result, allow_nan=False))["groups"]) == len(scenario["groups"])


def test_categories_keep_special_values_left_from_another_model():
    given = {"model": "categorical", "groups": [{"counts": [1, 2]}], "view": {"special": 7}}
    assert links.decode(links.encode(Scenario.from_dict(given))).to_dict()["view"] == {"special": 7}
