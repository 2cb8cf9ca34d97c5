"""Scenarios whose results were computed with mpmath at 60 digits and confirmed in R."""

import json
from pathlib import Path

import numpy as np
import pytest

from estimation import analyze

CASES = json.loads((Path(__file__).parent / "data" / "reference-cases.json").read_text())


def at(result, path):
    for key in path.split("."):
        result = result[int(key) if key.isdigit() else key]
    return result


def tolerance(path, expected, case):
    if path.endswith("log_evidence"):
        return 1e-6
    if ".parameters." not in path:
        return np.maximum(1e-6 * np.abs(expected), 1e-12)
    parameter = path.rpartition(".")[0]
    # Where the standard deviation is infinite, the median stands in for it.
    spread = case["expect"].get(f"{parameter}.sd") or case["expect"][f"{parameter}.median"]
    return 1e-6 * spread + 2e-14 * np.abs(expected)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_reference_case(case):
    result = json.loads(json.dumps(analyze(case["scenario"]).to_dict(), allow_nan=False))
    for path, expected in case["expect"].items():
        actual = at(result, path)
        if expected is None:
            assert actual is None, path
            assert at(result, path.partition(".parameters")[0])["notes"], path
        else:
            assert np.shape(actual) == np.shape(expected), path
            error = np.abs(np.subtract(actual, expected))
            assert np.all(error <= tolerance(path, expected, case)), (path, actual, expected)
