"""Random scenarios from the whole permitted range, against mpmath.

For a longer run, name the seeds: SWEEP=0:5000 pytest tests/sweep
"""

import json
import os

import numpy as np
import pytest

from estimation import InputError, analyze
from tests.sweep.oracle import Audit
from tests.sweep.scenarios import PAIRS, scenario

SEEDS = range(*map(int, os.environ.get("SWEEP", f"0:{len(PAIRS)}").split(":")))
REFUSALS = ("no probability to the range", "High must be greater", "too far", "can be at most")


def result_of(given):
    """The result as strict JSON, or None if the scenario is refused for a stated reason."""
    try:
        return json.loads(json.dumps(analyze(given).to_dict(), allow_nan=False))
    except InputError as error:
        if any(reason in error.message for reason in REFUSALS):
            return None
        raise


@pytest.mark.parametrize("seed", SEEDS)
def test_result_agrees_with_mpmath(seed):
    given = scenario(seed)
    if result := result_of(given):
        assert Audit(given, result).faults == [], given


@pytest.mark.parametrize("seed", SEEDS)
def test_every_missing_value_has_a_note(seed):
    # This needs no oracle, so it can afford many more scenarios.
    for given in map(scenario, range(12 * seed, 12 * seed + 12)):
        if result := result_of(given):
            group = result["groups"][0]
            assert "null" not in json.dumps(group) or group["notes"], given


@pytest.mark.parametrize("key", ["map", "mean", "median", "sd", "equal_tailed", "hdi"])
def test_oracle_notices_an_error_just_past_the_stated_accuracy(key):
    given = {
        "model": "poisson",
        "level": 0.9,
        "prior": {"family": "laplace", "location": 1, "scale": 2},
        "groups": [{"events": 9, "exposure": 2}],
    }
    result = result_of(given)
    estimate = result["groups"][0]["parameters"][0]
    estimate[key] = np.add(estimate[key], 3e-6 * estimate["sd"]).tolist()
    assert [fault[0].split()[0] for fault in Audit(given, result).faults][:1] == [key]
